//! Which globals, and which members of constant buffers, the finished code uses.

use rustc_hash::FxHashSet;

use crate::ir::{GlobalId, Module, Op};

#[derive(Default)]
pub struct Usage {
    /// `None` is the global itself, and `WHOLE` all its members.
    used: FxHashSet<(GlobalId, Option<u32>)>,
}

const WHOLE: u32 = u32::MAX;

impl Usage {
    pub fn of(module: &Module) -> Usage {
        let (cx, mut usage) = (&module.cx, Usage::default());
        for (_, function) in module.functions.iter() {
            function.walk(function.body, &mut |_, inst| {
                usage.used.extend(
                    inst.args
                        .iter()
                        .filter_map(|arg| Some((arg.as_global()?, None))),
                );
                if inst.op == Op::Load
                    && let Some(buffer) = function
                        .operands_of(inst.args[0], Op::Load)
                        .and_then(|it| it[0].as_global())
                {
                    let member = inst.args.get(1).and_then(|&index| cx.constants.bits(index));
                    usage
                        .used
                        .insert((buffer, Some(member.map_or(WHOLE, |member| member as u32))));
                }
            });
        }
        usage
    }

    pub fn has(&self, global: GlobalId) -> bool {
        self.used.contains(&(global, None))
    }

    pub fn has_member(&self, buffer: GlobalId, member: u32) -> bool {
        [member, WHOLE]
            .into_iter()
            .any(|member| self.used.contains(&(buffer, Some(member))))
    }
}

//! Finds the globals that a module's code uses, and the members of constant buffers that it reads.
//!
//! This runs on the finished IR, so a use in code that was optimised away does not count. A global
//! is used if any instruction has it as an operand. A member is read by a pair of loads:
//!
//! ```text
//! %buffer = load @Frame        the global, which gives the resource
//! %value  = load %buffer, 2u   member 2 of the buffer; without the index, every member
//! ```

use rustc_hash::FxHashSet;

use crate::ir::{GlobalId, Module, Op};

/// One way in which the code can use a global.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum GlobalUse {
    /// Some instruction has the global as an operand.
    Operand,
    /// The global is a buffer, and the code loads from the member with this index.
    Member(u32),
    /// The global is a buffer, and the code loads from it without a constant index.
    AllMembers,
}

/// The globals and the constant-buffer members that a module uses.
#[derive(Default)]
pub struct Usage {
    uses: FxHashSet<(GlobalId, GlobalUse)>,
}

impl Usage {
    /// Scans every function of `module`.
    pub fn of(module: &Module) -> Usage {
        let mut uses = FxHashSet::default();
        for (_, function) in module.functions.iter() {
            function.walk(function.body, &mut |_, inst| {
                for operand in &inst.args {
                    if let Some(global) = operand.as_global() {
                        uses.insert((global, GlobalUse::Operand));
                    }
                }

                // Match the pair of loads above: this load reads from the result of a load of a
                // global.
                if inst.op == Op::Load
                    && let Some(handle_operands) = function.operands_of(inst.args[0], Op::Load)
                    && let Some(buffer) = handle_operands[0].as_global()
                {
                    let index = inst.args.get(1);
                    let members = match index.and_then(|&index| module.cx.constants.bits(index)) {
                        Some(member) => GlobalUse::Member(member as u32),
                        None => GlobalUse::AllMembers,
                    };
                    uses.insert((buffer, members));
                }
            });
        }
        Usage { uses }
    }

    /// Whether the code uses `global` in any way.
    pub fn has(&self, global: GlobalId) -> bool {
        self.uses.contains(&(global, GlobalUse::Operand))
    }

    /// Whether the code reads the field of a constant buffer that has the index `member`.
    pub fn has_member(&self, buffer: GlobalId, member: u32) -> bool {
        self.uses.contains(&(buffer, GlobalUse::Member(member)))
            || self.uses.contains(&(buffer, GlobalUse::AllMembers))
    }
}

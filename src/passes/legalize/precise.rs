//! Spreads `precise` backwards from each store that has it, to every float op that the stored value depends on.

use crate::base::Result;
use crate::ir::{Context, Flags, Function, GlobalKind, Inst, Op};
use crate::passes::analysis::{Dependences, Slice, is_groupshared, is_local_variable};
use crate::passes::context::PassContext;
use crate::target::Options;

fn is_root(cx: &Context, inst: &Inst) -> bool {
    let kind = || inst.args[1].as_global().map(|id| &cx.globals[id].kind);
    inst.flags.contains(Flags::PRECISE)
        || inst.op == Op::Store
            && matches!(kind(), Some(GlobalKind::Output(output)) if output.precise)
}

pub fn is_used(cx: &Context, function: &Function, options: &Options) -> bool {
    options.ieee_strict || function.insts.iter().any(|(_, inst)| is_root(cx, inst))
}

pub fn run(unit: &mut PassContext) -> Result<()> {
    let (cx, everything) = (&*unit.cx, unit.options.ieee_strict);
    if !is_used(cx, unit.function, unit.options) {
        return Ok(());
    }
    let function = &mut *unit.function;
    let feeding = Slice::of(function, Dependences::DataAndControl, &[], |inst| {
        is_root(cx, inst)
    });
    for id in function.insts.ids() {
        let inst = &function.insts[id];
        let is_float = |value| {
            cx.type_of(function, value)
                .as_numeric()
                .is_some_and(|(scalar, _)| scalar.is_float())
        };
        let precise = match inst.op {
            Op::Binary(_)
            | Op::Compare(_)
            | Op::Math(_)
            | Op::Derivative(_)
            | Op::Wave(_)
            | Op::Convert => {
                (everything || feeding.has(id))
                    && inst
                        .args
                        .iter()
                        .copied()
                        .chain([inst.result()])
                        .any(is_float)
            }
            // Its work is done, and the variable may now be promoted.
            Op::Store
                if is_local_variable(cx, function, inst.args[1])
                    || is_groupshared(cx, inst.args[1]) =>
            {
                false
            }
            _ => continue,
        };
        function.insts[id].flags.set(Flags::PRECISE, precise);
    }
    Ok(())
}

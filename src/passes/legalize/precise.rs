//! Spreads `precise` from each store that has it to every float op that feeds the stored value.
//!
//! In HLSL a variable or an output is `precise`, but in the targets an operation is:
//!
//! ```text
//! %0: float = mul %a, %b                  %0: float = mul.precise %a, %b
//! %1: float = add %0, %c          ->      %1: float = add.precise %0, %c
//! store.precise %1, %v                    store %1, %v
//! ```
//!
//! The pass takes the backward [`Slice`] of the precise stores, and flags the float ops in it.
//! Under `-Gis` it flags every float op.

use crate::base::Result;
use crate::ir::{Context, Flags, Function, GlobalKind, Inst, Op};
use crate::passes::analysis::{Dependences, Slice, is_groupshared, is_local_variable};
use crate::passes::context::PassContext;
use crate::target::Options;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let cx = &*pass.cx;
    let function = &mut *pass.function;
    if !is_used(cx, function, pass.options) {
        return Ok(());
    }

    let feeds_precise = Slice::of(function, Dependences::DataAndControl, &[], |inst| {
        demands_precise(cx, inst)
    });
    for id in function.insts.ids() {
        let inst = &function.insts[id];
        if can_be_precise(inst.op) {
            let is_needed = pass.options.ieee_strict || feeds_precise.has_inst(id);
            let is_precise = is_needed && involves_floats(cx, function, inst);
            function.insts[id].flags.set(Flags::PRECISE, is_precise);
        } else if inst.op == Op::Store
            && (is_local_variable(cx, function, inst.args[1]) || is_groupshared(cx, inst.args[1]))
        {
            // The store's flag has done its work. Without it, the variable can be promoted.
            function.insts[id].flags.remove(Flags::PRECISE);
        }
    }
    Ok(())
}

/// Whether anything in `function` has to be precise.
pub fn is_used(cx: &Context, function: &Function, options: &Options) -> bool {
    options.ieee_strict
        || function
            .insts
            .iter()
            .any(|(_, inst)| demands_precise(cx, inst))
}

/// Whether `inst` has the flag, or stores to a `precise` output.
fn demands_precise(cx: &Context, inst: &Inst) -> bool {
    if inst.flags.contains(Flags::PRECISE) {
        return true;
    }
    if inst.op == Op::Store
        && let Some(global) = inst.args[1].as_global()
        && let GlobalKind::Output(output) = &cx.globals[global].kind
    {
        return output.precise;
    }
    false
}

fn can_be_precise(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(_)
            | Op::Compare(_)
            | Op::Math(_)
            | Op::Derivative(_)
            | Op::Wave(_)
            | Op::Convert
    )
}

/// Whether an operand or the result of `inst` has float elements.
fn involves_floats(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let is_float = |value| match cx.type_of(function, value).as_numeric() {
        Some((element, _)) => element.is_float(),
        None => false,
    };
    inst.args.iter().any(|&arg| is_float(arg)) || is_float(inst.result())
}

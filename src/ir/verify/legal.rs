//! Checks that a function is *legal*: that the passes have removed everything which the back ends
//! do not handle, such as calls, statics and resources of unknown origin.
//!
//! The documentation of [`crate::ir`] lists these rules under "What the back ends get".

use super::{VerifyResult, describe_problem, ensure};
use crate::ir::{Context, Emit, Function, GlobalKind, Image, Inst, Op, Operands, Value};
use crate::types::Ty;

/// Checks a function that has been through all the passes, and reports its first illegal
/// instruction.
pub fn verify_legal(cx: &Context, function: &Function) -> VerifyResult {
    let mut outcome = Ok(());
    function.walk(function.body, &mut |_, inst| {
        if outcome.is_ok()
            && let Err(problem) = check_inst(cx, function, inst)
        {
            outcome = Err(describe_problem(cx, function, inst, &problem));
        }
    });
    outcome
}

fn check_inst(cx: &Context, function: &Function, inst: &Inst) -> VerifyResult {
    for &arg in &inst.args {
        check_operand(cx, function, arg)?;
    }
    for result in inst.results.iter() {
        check_result(cx, inst, function.locals[result].ty)?;
    }
    check_op(cx, function, inst)
}

fn check_operand(cx: &Context, function: &Function, operand: Value) -> VerifyResult {
    if let Some(id) = operand.as_global() {
        match cx.globals[id].kind {
            GlobalKind::Static => return Err("a static is left".into()),
            GlobalKind::Bundle(_) => return Err("a bundle is left".into()),
            _ => {}
        }
    }

    // A resource must not be a block's parameter or an undefined constant.
    let ty = cx.type_of(function, operand);
    if cx.types.contents(ty).has_resources {
        let is_result = function.producer(operand).is_some();
        ensure(is_result, "a resource has no source")?;
    }
    Ok(())
}

/// Checks that a result of type `ty` holds no resource, unless it is a single resource that comes
/// straight from a global, a descriptor heap or inline SPIR-V.
fn check_result(cx: &Context, inst: &Inst, ty: Ty) -> VerifyResult {
    let contents_ty = ty.referent().unwrap_or(ty);
    if !cx.types.contents(contents_ty).has_resources {
        return Ok(());
    }

    let is_source = match inst.op {
        Op::HeapResource | Op::Inline(_) => true,
        Op::Load => inst.args[0].as_global().is_some(),
        _ => false,
    };
    let is_single_resource = cx.types.as_resource(ty).is_some();
    ensure(
        is_source && is_single_resource,
        "a resource is not resolved",
    )
}

fn check_op(cx: &Context, function: &Function, inst: &Inst) -> VerifyResult {
    match inst.op {
        // An inline SPIR-V instruction may take a reference, so a module that has any may keep an
        // `Access`.
        Op::Access if cx.inline.instructions.iter().next().is_some() => Ok(()),
        Op::Call(_) | Op::Access | Op::NonUniform | Op::Emit(Emit::Append) => {
            Err("only the shared passes know this op".into())
        }
        Op::Extract | Op::Insert if !cx.type_of(function, inst.args[0]).is_short_vector() => {
            let is_constant = cx.constants.bits(inst.args[1]).is_some();
            ensure(is_constant, "the index is not constant")
        }
        Op::Image(Image::Load, operands) => {
            let Some(position) = operands.position(Operands::OFFSET) else {
                return Ok(());
            };
            let is_constant = inst.args[position].as_constant().is_some();
            ensure(is_constant, "the offset is not constant")
        }
        _ => Ok(()),
    }
}

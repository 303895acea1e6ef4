//! The questions about resource values that every step of resolving them asks, and the error for a
//! resource that cannot be resolved.

use crate::base::{Code, Diagnostic};
use crate::ir::{Context, Function, Inst, Loc, Op, Value};
use crate::passes::context::error_at;

/// Whether a value is a resource, or a struct or an array with a resource inside.
pub fn holds_resources(cx: &Context, function: &Function, value: Value) -> bool {
    let ty = cx.type_of(function, value);
    !ty.is_numeric() && cx.types.contents(ty).has_resources
}

/// Whether an instruction that gives a resource takes it from a global or from the descriptor heap.
pub fn is_source(inst: &Inst) -> bool {
    match inst.op {
        Op::HeapResource => true,
        Op::Load => inst.args[0].as_global().is_some(),
        _ => false,
    }
}

/// Whether an instruction only passes its operands on, into a composite, out of one or to a phi.
pub fn only_moves(inst: &Inst) -> bool {
    matches!(inst.op, Op::Construct | Op::Extract | Op::Insert) || !inst.phi_inputs().is_empty()
}

/// The error for a resource at `loc` that cannot be traced to its source.
pub fn cannot_resolve(cx: &Context, loc: Loc, reason: &str, help: &str) -> Box<Diagnostic> {
    let message = "cannot tell which resource this is";
    let error = Diagnostic::error(Code::UnresolvedResource, loc.span, message)
        .label(reason)
        .help(help);
    error_at(cx, loc, error)
}

/// The error for a resource variable that was never assigned.
pub fn used_before_set(cx: &Context, loc: Loc) -> Box<Diagnostic> {
    let reason = "it is used before it is set";
    cannot_resolve(cx, loc, reason, "assign it a global resource first")
}

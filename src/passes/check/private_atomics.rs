//! Rejects an atomic operation on memory that belongs to one thread.
//!
//! ```text
//! void bump(inout uint count) { InterlockedAdd(count, 1); }
//!
//! uint local = 0;
//! bump(local);        error: an atomic operation needs memory that threads share
//! ```
//!
//! Only after inlining is it known what a parameter such as `count` refers to. The check shares its
//! walk over the function with [the check of stages](super::stages).

use crate::base::{Code, Diagnostic};
use crate::ir::{Context, Function, GlobalKind, Inst, Op, Value};

/// The error for `inst`, if it is an atomic operation on private memory.
pub fn diagnose(cx: &Context, function: &Function, inst: &Inst) -> Option<Diagnostic> {
    let Op::Atomic(_) = inst.op else {
        return None;
    };
    let root = inst.args[inst.op.place_start()?];
    let name = private_variable_name(cx, function, root)?;

    let message = "an atomic operation needs memory that threads share";
    let help = "give it a `groupshared` variable or an element of a writable resource; \
                `inout` passes a copy";
    let error = Diagnostic::error(Code::PrivateAtomic, inst.loc.span, message)
        .label(format!("this is `{name}`, which belongs to one thread"))
        .help(help);
    Some(error)
}

/// The name of the variable at the root of a place, if it is a local variable or something that the
/// pipeline passes, such as a ray's payload.
fn private_variable_name<'c>(cx: &'c Context, function: &Function, root: Value) -> Option<&'c str> {
    if let Some(id) = root.as_global() {
        let global = &cx.globals[id];
        return match global.kind {
            GlobalKind::Pipeline(_) => Some(&global.name),
            _ => None,
        };
    }
    match function.producer(root)?.op {
        Op::Var(name) => Some(&cx.names[name]),
        _ => None,
    }
}

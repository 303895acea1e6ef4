//! The verifier, which checks that IR obeys the rules in the documentation of [`crate::ir`].
//!
//! Debug builds run it after lowering and after every pass. Whatever it finds is a bug in the
//! compiler and never in the shader, so it returns a plain message and no diagnostic.
//!
//! - [`structure`] checks blocks, control flow and the visibility of values.
//! - [`signature`] checks the operand and result types of every other op.
//! - [`legal`] checks the further promises that the passes make to the back ends.

mod legal;
mod math_signature;
mod signature;
mod structure;
#[cfg(test)]
mod tests;

pub use legal::verify_legal;
pub use structure::verify_function;

use super::{Context, Function, Inst, Module, Value};

/// A message lists the types of at most this many operands, and of as many results.
const MAX_LISTED_TYPES: usize = 16;

/// The outcome of a check. The error says which rule is broken.
type VerifyResult = Result<(), String>;

/// Checks every function of a module, and stops at the first broken rule.
pub fn verify(module: &Module) -> VerifyResult {
    for (_, function) in module.functions.iter() {
        verify_function(&module.cx, &module.functions, function)?;
    }
    Ok(())
}

/// Fails with the message `problem` unless `condition` is true.
fn ensure(condition: bool, problem: &str) -> VerifyResult {
    if condition {
        Ok(())
    } else {
        Err(problem.into())
    }
}

/// Adds to `problem` the instruction's op, its types and its offset in the source.
fn describe_problem(cx: &Context, function: &Function, inst: &Inst, problem: &str) -> String {
    let type_name = |value: Value| cx.types.name(cx.type_of(function, value));
    let args = inst.args.iter().copied();
    let results = inst.results.iter().map(Value::from);
    let arg_types: Vec<_> = args.take(MAX_LISTED_TYPES).map(type_name).collect();
    let result_types: Vec<_> = results.take(MAX_LISTED_TYPES).map(type_name).collect();
    format!(
        "{problem}: {:?} of {arg_types:?} giving {result_types:?}, at {}",
        inst.op, inst.loc.span.start
    )
}

//! What the builder simplifies before it appends an instruction.

use super::{Builder, Op, Value};
use crate::types::Ty;

/// A value equal to the op's result, if there is a simpler one.
pub fn fold(builder: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    let constant = op == Op::Construct && args.iter().all(|arg| arg.as_constant().is_some());
    constant.then(|| builder.cx.constants.composite(ty, args))
}

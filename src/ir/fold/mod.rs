//! What the builder simplifies before it appends an instruction. Every rule is exact, so `precise` need not be known.

mod arithmetic;
mod composite;
mod constant;

use super::{Args, Builder, Function, Op, Value};
use crate::types::Ty;

/// A value equal to the op's result, if there is a simpler one.
pub fn fold(builder: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    match op {
        Op::Bitcast if !ty.is_numeric() => None,
        Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Select | Op::Convert | Op::Bitcast => {
            constant::evaluate(builder, op, args, ty)
                .or_else(|| arithmetic::simplify(builder, op, args, ty))
        }
        Op::Construct => composite::construct(builder, args, ty),
        Op::Extract => composite::extract(builder, args[0], args[1], ty),
        Op::Insert => composite::insert(builder, args[0], args[1], args[2], ty),
        Op::Swizzle(lanes) => composite::swizzle(builder, args[0], &lanes[..ty.lanes().into()], ty),
        Op::NonUniform => args[0].as_constant().map(Value::from),
        Op::Access if args.len() == 1 && builder.ty(args[0]) == ty => Some(args[0]),
        _ => through_access(builder.function, op, args).map(|args| builder.emit(op, &args, ty)),
    }
}

/// The op's operands with its place written out in full, if the root is an `Access`.
pub fn through_access(function: &Function, op: Op, args: &[Value]) -> Option<Args> {
    let root = op.place_start()?;
    let place = function.operands_of(args[root], Op::Access)?;
    Some(
        [&args[..root], place, &args[root + 1..]]
            .into_iter()
            .flatten()
            .copied()
            .collect(),
    )
}

#[cfg(test)]
mod tests;

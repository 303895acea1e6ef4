//! The peephole rules that the builder tries before it appends an instruction.
//!
//! ```text
//! mul 2, 3                            ->      6               (constant.rs)
//! add %i, 0                           ->      %i              (arithmetic.rs)
//! extract (construct %x, %y), 1u      ->      %y              (composite.rs)
//! load (access @lights, %i), 0u       ->      load @lights, %i, 0u
//! ```
//!
//! Each rule returns the value that replaces the instruction, or `None` if it does not apply. A
//! rule may append simpler instructions to compute that value. Every rule is exact, even for NaNs
//! and signed zeros, so none needs to know whether the code is `precise`.

mod arithmetic;
mod composite;
mod constant;
#[cfg(test)]
mod tests;

use super::{Args, Builder, Function, Op, Value};
use crate::types::Ty;

/// Returns a simpler value that equals the result of `op`, if there is one. `ty` is the result's
/// type.
pub fn fold(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    match op {
        // A cast of a resource is left for the pass that resolves resources.
        Op::Bitcast if !ty.is_numeric() => None,
        Op::Binary(_) | Op::Compare(_) | Op::Math(_) | Op::Select | Op::Convert | Op::Bitcast => {
            constant::evaluate(b, op, args, ty).or_else(|| arithmetic::simplify(b, op, args, ty))
        }
        Op::Construct => composite::fold_construct(b, args, ty),
        Op::Extract => composite::fold_extract(b, args[0], args[1], ty),
        Op::Insert => composite::fold_insert(b, args[0], args[1], args[2], ty),
        Op::Swizzle(lanes) => composite::fold_swizzle(b, args[0], &lanes[..ty.lanes().into()], ty),
        // A constant index is the same in every thread.
        Op::NonUniform if args[0].as_constant().is_some() => Some(args[0]),
        // An access with no indices is the reference that it was given.
        Op::Access if args.len() == 1 && b.ty(args[0]) == ty => Some(args[0]),
        _ => {
            let expanded_args = expand_access(b.function, op, args)?;
            Some(b.emit(op, &expanded_args, ty))
        }
    }
}

/// If `op` accesses memory through the result of an `Access`, returns its operands with that result
/// replaced by the operands of the `Access`.
pub fn expand_access(function: &Function, op: Op, args: &[Value]) -> Option<Args> {
    let root_position = op.place_start()?;
    let accessed_place = function.operands_of(args[root_position], Op::Access)?;

    let mut expanded_args = Args::from_slice(&args[..root_position]);
    expanded_args.extend_from_slice(accessed_place);
    expanded_args.extend_from_slice(&args[root_position + 1..]);
    Some(expanded_args)
}

//! Identities of float arithmetic that ignore NaNs, infinities and the sign of zero, for ops that are not `precise`.
//!
//! DXC applies these too. That shows, because a resource whose value is multiplied by zero loses its register.

use crate::ir::{Binary, Builder, Math, Op, Value};
use crate::types::Ty;

pub fn simplify(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    let is_float = matches!(op, Op::Binary(_) | Op::Math(_)) && ty.element().is_float();
    let constants = args
        .iter()
        .filter(|arg| arg.as_constant().is_some())
        .count();
    if !is_float || constants == 0 || constants == args.len() {
        return None;
    }
    let number = |at: usize| {
        Some(
            ty.element()
                .decode_float(b.cx.constants.splat_bits(*args.get(at)?)?),
        )
    };
    let arg = |at: usize| Some(args[at]);
    match (op, number(0), number(1), number(2)) {
        (Op::Binary(Binary::Add), Some(0.0), ..) => arg(1),
        (Op::Binary(Binary::Add), _, Some(0.0), _) => arg(0),
        (
            Op::Binary(Binary::Mul | Binary::Div)
            | Op::Math(Math::Dot | Math::Cross | Math::MatrixMul),
            Some(0.0),
            ..,
        )
        | (
            Op::Binary(Binary::Mul) | Op::Math(Math::Dot | Math::Cross | Math::MatrixMul),
            _,
            Some(0.0),
            _,
        ) => Some(b.cx.constants.zero(ty)),
        (Op::Math(Math::Mad), Some(0.0), ..) | (Op::Math(Math::Mad), _, Some(0.0), _) => arg(2),
        (Op::Math(Math::Lerp), _, _, Some(0.0)) | (Op::Math(Math::Pow), _, Some(1.0), _) => arg(0),
        (Op::Math(Math::Lerp), _, _, Some(1.0)) => arg(1),
        _ => None,
    }
}

/// `base` to a constant whole power, by squaring, if that takes as few multiplications as FXC would spend on it.
///
/// Unlike `exp2(log2(base) * exponent)`, this is defined for a negative base.
pub fn whole_power(b: &mut Builder, base: Value, exponent: Value) -> Option<Value> {
    let ty = b.ty(base);
    let power = ty
        .element()
        .decode_float(b.cx.constants.splat_bits(exponent)?);
    let magnitude = power.abs() as u32;
    if f64::from(magnitude) != power.abs() {
        return None;
    }
    let one = b.int(ty, 1);
    let Some(squarings) = magnitude.checked_ilog2() else {
        return Some(one);
    };
    let lanes = u32::from(ty.lanes());
    let allowed = if power < 0.0 {
        lanes + 1
    } else {
        2 * lanes + 1
    };
    if squarings + magnitude.count_ones() - 1 > allowed {
        return None;
    }
    let mut product = one;
    let mut square = base;
    for bit in 0..=squarings {
        if magnitude >> bit & 1 != 0 {
            product = b.binary(Binary::Mul, product, square);
        }
        square = b.binary(Binary::Mul, square, square);
    }
    Some(if power < 0.0 {
        b.binary(Binary::Div, one, product)
    } else {
        product
    })
}

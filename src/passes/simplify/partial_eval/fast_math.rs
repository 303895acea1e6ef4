//! Simplifies float arithmetic in ways that are not exact, and that the builder therefore never
//! does by itself.
//!
//! ```text
//! mul %x, 0.0         ->      0.0
//! pow %x, 3.0         ->      %square = mul %x, %x
//!                             mul %x, %square
//! ```

use crate::ir::identities::{self, Pattern, Replacement, Representation};
use crate::ir::{Binary, Builder, Op, Value};
use crate::types::Ty;

/// The simpler value that one of the [float identities](identities::simplify_float) gives for an op
/// with a result of type `ty`. The op must not be `precise`.
pub fn apply_identity(b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Option<Value> {
    if !matches!(op, Op::Binary(_) | Op::Math(_)) || !ty.element().is_float() {
        return None;
    }
    // If every operand is a constant, the builder computes the exact result.
    let constant_count = args.iter().filter_map(|arg| arg.as_constant()).count();
    if constant_count == 0 || constant_count == args.len() {
        return None;
    }

    let matches = |pattern| match pattern {
        Pattern::IsZero(position) => splat_number(b, args[position], ty) == Some(0.0),
        Pattern::IsOne(position) => splat_number(b, args[position], ty) == Some(1.0),
        // Only the identities of integers use these.
        Pattern::IsAllOnes(_) | Pattern::AreSame => false,
    };
    match identities::simplify_float(op, Representation::Ir, matches)? {
        Replacement::Operand(position) => Some(args[position]),
        Replacement::Zero => Some(b.cx.constants.zero(ty)),
    }
}

/// Computes `pow(base, exponent)` by repeated squaring, if the exponent is a constant integer and
/// that takes no more multiplications than FXC would spend on it.
///
/// Unlike `exp2(log2(base) * exponent)`, this is defined for a negative base.
pub fn expand_integer_power(b: &mut Builder, base: Value, exponent: Value) -> Option<Value> {
    let ty = b.ty(base);
    let exponent = splat_number(b, exponent, ty)?;
    let magnitude = exponent.abs() as u32;
    if f64::from(magnitude) != exponent.abs() {
        return None;
    }
    let one = b.int(ty, 1);
    if magnitude == 0 {
        return Some(one);
    }

    // The allowance is the one by which DXC imitates FXC, in `CanUseFxcMulOnlyPatternForPow`.
    let squarings = magnitude.ilog2();
    let multiplications = squarings + magnitude.count_ones() - 1;
    let lanes = u32::from(ty.lanes());
    let allowed = if exponent < 0.0 {
        lanes + 1
    } else {
        2 * lanes + 1
    };
    if multiplications > allowed {
        return None;
    }

    // The builder folds the product with one, and the last square is left as dead code.
    let mut product = one;
    let mut square = base;
    for bit in 0..=squarings {
        if (magnitude >> bit) & 1 != 0 {
            product = b.binary(Binary::Mul, product, square);
        }
        square = b.binary(Binary::Mul, square, square);
    }
    if exponent < 0.0 {
        product = b.binary(Binary::Div, one, product);
    }
    Some(product)
}

/// The number in every component of a constant whose elements are those of `ty`.
fn splat_number(b: &Builder, value: Value, ty: Ty) -> Option<f64> {
    let bits = b.cx.constants.splat_bits(value)?;
    Some(ty.element().decode_float(bits))
}

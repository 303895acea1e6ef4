//! Intrinsics that take a float apart by its bits: `frexp` and `isnormal`.

use super::{equals, with_constant};
use crate::ir::{Binary, Builder, Math, Value};
use crate::types::{Scalar, Ty};

// A 32-bit float is a sign, 8 bits of exponent and 23 of fraction.
const FRACTION_BITS: i64 = 23;
const FRACTION_MASK: i64 = (1 << FRACTION_BITS) - 1;
const EXPONENT_MASK: i64 = 0x7f80_0000;
/// The exponent's bits in a 16-bit float.
const HALF_EXPONENT_MASK: i64 = 0x7c00;
/// The bits of 0.5, which has the exponent that `frexp` gives every mantissa.
const ONE_HALF: i64 = 0x3f00_0000;

/// `argument == 0 ? 0 : otherwise`. Both results of `frexp(0)` are zero.
fn zero_for_zero(b: &mut Builder, argument: Value, otherwise: Value) -> Value {
    let is_zero = equals(b, argument, 0);
    let zero = b.int(b.ty(otherwise), 0);
    b.select(is_zero, zero, otherwise)
}

/// The mantissa of `frexp`, from 0.5 up to 1. It has the argument's sign in Vulkan, and none in
/// Direct3D.
pub fn mantissa<const IS_SIGNED: bool>(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let bits = b.bitcast(args[0], Scalar::I32);
    let mask = if IS_SIGNED {
        !EXPONENT_MASK
    } else {
        FRACTION_MASK
    };
    let fraction = with_constant(b, Binary::And, bits, mask);
    let mantissa = with_constant(b, Binary::Or, fraction, ONE_HALF);
    let mantissa = b.bitcast(mantissa, Scalar::F32);
    zero_for_zero(b, args[0], mantissa)
}

/// The exponent of `frexp`: the power of two by which the mantissa must be multiplied.
pub fn exponent(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let bits = b.bitcast(args[0], Scalar::I32);
    let biased = with_constant(b, Binary::And, bits, EXPONENT_MASK);
    let unbiased = with_constant(b, Binary::Sub, biased, ONE_HALF);
    let exponent = with_constant(b, Binary::Shr, unbiased, FRACTION_BITS);
    let exponent = b.convert(exponent, Scalar::F32);
    zero_for_zero(b, args[0], exponent)
}

/// `isnormal`. An exponent of all zeros or all ones marks zero, a denormal, infinity or NaN.
pub fn is_normal(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (float, mask) = match b.ty(args[0]).element() {
        Scalar::F16 => (Scalar::F16, HALF_EXPONENT_MASK),
        _ => (Scalar::F32, EXPONENT_MASK),
    };
    let value = b.convert(args[0], float);
    let is_signed = false;
    let bits = b.bitcast(value, float.integer(is_signed));
    let exponent = with_constant(b, Binary::And, bits, mask);
    let is_all_zeros = equals(b, exponent, 0);
    let is_all_ones = equals(b, exponent, mask);
    let is_abnormal = b.binary(Binary::Or, is_all_zeros, is_all_ones);
    b.math(Math::Not, &[is_abnormal])
}

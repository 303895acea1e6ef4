//! Evaluates an elementwise op on constant scalars.
//!
//! The type checker's constant expressions and the IR's constant folding both come here, so they
//! always agree. A scalar is passed as its bits in a `u64`, beside its [`Scalar`] type.
//!
//! Each operation decodes its operands to a wider type (`i128` or `f64`), computes in that type,
//! and encodes the result. The encoding wraps an integer and rounds a float to its own width.

use std::cmp::Ordering;

use super::{Binary, Compare, Math, Op};
use crate::types::Scalar;

/// What `firstbitlow` and `firstbithigh` give if there is no such bit.
const NO_BIT: u32 = u32::MAX;

/// Evaluates `op` on operands of type `from`, and returns the bits of its result of type `to`.
///
/// Returns `None` if the op is not elementwise, or has no single answer at compile time, like an
/// integer division by zero. The type checker's literal types are treated as 64-bit types.
pub fn scalar(op: Op, from: Scalar, to: Scalar, args: &[u64]) -> Option<u64> {
    match (op, args) {
        (Op::Binary(op), &[left, right]) if from.is_float() => float_binary(op, from, left, right),
        (Op::Binary(op), &[left, right]) => integer_binary(op, from, left, right),
        (Op::Compare(op), &[left, right]) => Some(compare(op, from, left, right).into()),
        (Op::Select, &[0, _, when_false]) => Some(when_false),
        (Op::Select, &[_, when_true, _]) => Some(when_true),
        (Op::Convert, &[bits]) => Some(convert(from, to, bits)),
        (Op::Bitcast, &[bits]) if from.bits() == to.bits() => Some(bits),
        (Op::Math(op), _) if from.is_float() => float_math(op, from, args),
        (Op::Math(op), _) => integer_math(op, from, args),
        _ => None,
    }
}

/// The number that the bits of an integer or a `bool` stand for.
fn decode_integer(ty: Scalar, bits: u64) -> i128 {
    if ty.is_signed() {
        ty.decode_int(bits).into()
    } else {
        bits.into()
    }
}

/// Rounds `number` to the precision of the float type `ty`.
pub(super) fn round_to(ty: Scalar, number: f64) -> f64 {
    ty.decode_float(ty.encode_float(number))
}

fn compare(op: Compare, ty: Scalar, left: u64, right: u64) -> bool {
    let order: Option<Ordering> = if ty.is_float() {
        ty.decode_float(left).partial_cmp(&ty.decode_float(right))
    } else {
        Some(decode_integer(ty, left).cmp(&decode_integer(ty, right)))
    };
    let Some(order) = order else {
        // An operand is a NaN.
        return op == Compare::Ne;
    };
    match op {
        Compare::Eq => order.is_eq(),
        Compare::Ne => order.is_ne(),
        Compare::Lt => order.is_lt(),
        Compare::Le => order.is_le(),
        Compare::Gt => order.is_gt(),
        Compare::Ge => order.is_ge(),
    }
}

fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    if from.is_float() {
        convert_float(from.decode_float(bits), to)
    } else {
        convert_integer(decode_integer(from, bits), to)
    }
}

fn convert_integer(number: i128, to: Scalar) -> u64 {
    if !to.is_float() {
        to.encode_int(number as i64)
    } else if to.bits() == 32 {
        // Going through a double would round twice.
        (number as f32).to_bits().into()
    } else {
        to.encode_float(number as f64)
    }
}

fn convert_float(number: f64, to: Scalar) -> u64 {
    if to.is_float() {
        return to.encode_float(number);
    }
    if to == Scalar::Bool {
        return (number != 0.0).into();
    }

    // Direct3D saturates to the integer's range, and converts a NaN to zero, as Rust's `as` does.
    let magnitude_bits = to.bits() - u32::from(to.is_signed());
    let largest: i128 = (1 << magnitude_bits) - 1;
    let smallest = if to.is_signed() { -largest - 1 } else { 0 };
    to.encode_int((number as i128).clamp(smallest, largest) as i64)
}

fn integer_binary(op: Binary, ty: Scalar, left: u64, right: u64) -> Option<u64> {
    // In HLSL, a shift uses only the low bits of its count.
    let shift_count = right as u32 & (ty.bits() - 1);
    let left = decode_integer(ty, left);
    let right = decode_integer(ty, right);

    let result = match op {
        Binary::Add => left + right,
        Binary::Sub => left - right,
        Binary::Mul => left.wrapping_mul(right),
        Binary::Div => left.checked_div(right)?,
        Binary::Rem => left.checked_rem(right)?,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::Shl => left << shift_count,
        Binary::Shr => left >> shift_count,
    };
    Some(ty.encode_int(result as i64))
}

fn float_binary(op: Binary, ty: Scalar, left: u64, right: u64) -> Option<u64> {
    let left = ty.decode_float(left);
    let right = ty.decode_float(right);

    // A double is wide enough that rounding its result gives what the narrower type would compute.
    let result = match op {
        Binary::Add => left + right,
        Binary::Sub => left - right,
        Binary::Mul => left * right,
        Binary::Div => left / right,
        Binary::Rem => left % right,
        Binary::And | Binary::Or | Binary::Xor | Binary::Shl | Binary::Shr => return None,
    };
    Some(ty.encode_float(result))
}

/// Evaluates a function of integers or `bool`s.
fn integer_math(op: Math, ty: Scalar, args: &[u64]) -> Option<u64> {
    let operand = |index: usize| args.get(index).map(|&bits| decode_integer(ty, bits));
    let x = operand(0)?;
    let x_bits = args[0];

    let result = match op {
        Math::Neg => -x,
        Math::Not if ty == Scalar::Bool => x ^ 1,
        Math::Not => !x,
        Math::Abs => x.abs(),
        Math::Min => x.min(operand(1)?),
        Math::Max => x.max(operand(1)?),
        Math::Mad => x.wrapping_mul(operand(1)?).wrapping_add(operand(2)?),
        Math::Clamp => x.max(operand(1)?).min(operand(2)?),
        Math::ReverseBits => (x_bits.reverse_bits() >> (u64::BITS - ty.bits())).into(),

        // The results of these do not have the type `ty`, so they are returned as bits.
        Math::CountBits => return Some(x_bits.count_ones().into()),
        Math::FirstBitLow => return Some(first_bit_low(x_bits).into()),
        Math::FirstBitHigh => return Some(first_bit_high(x).into()),
        Math::F16ToF32 => return Some(convert(Scalar::F16, Scalar::F32, x_bits & 0xffff)),
        Math::MakeDouble => return Some(x_bits | (args.get(1)? << 32)),
        _ => return None,
    };
    Some(ty.encode_int(result as i64))
}

fn first_bit_low(bits: u64) -> u32 {
    if bits == 0 {
        NO_BIT
    } else {
        bits.trailing_zeros()
    }
}

/// The position of the highest one, or of the highest zero in a negative number.
fn first_bit_high(number: i128) -> u32 {
    let searched = if number < 0 { !number } else { number };
    searched.checked_ilog2().unwrap_or(NO_BIT)
}

/// Evaluates a function of floats. Rust's methods such as `sin` call the system's C library, whose
/// results differ between Windows and Linux, so the `libm` crate computes those functions.
fn float_math(op: Math, ty: Scalar, args: &[u64]) -> Option<u64> {
    let operand = |index: usize| args.get(index).map(|&bits| ty.decode_float(bits));
    let x = operand(0)?;
    let x_bits = args[0];
    let sign_bit = 1 << (ty.bits() - 1);

    let result = match op {
        Math::Min => x.min(operand(1)?),
        Math::Max => x.max(operand(1)?),
        Math::Mad => round_to(ty, x * operand(1)?) + operand(2)?,
        Math::Fma => libm::fma(x, operand(1)?, operand(2)?),
        Math::Saturate => saturate(x),
        Math::Clamp => x.max(operand(1)?).min(operand(2)?),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Round => x.round_ties_even(),
        Math::Trunc => x.trunc(),
        Math::Frac => x - x.floor(),
        Math::Fmod => x % operand(1)?,
        Math::Sqrt => x.sqrt(),
        Math::Rsqrt => x.sqrt().recip(),
        Math::Exp => libm::exp(x),
        Math::Exp2 => libm::exp2(x),
        Math::Log => libm::log(x),
        Math::Log2 => libm::log2(x),
        // A GPU computes `exp2(y * log2(x))`, which has no answer for any other operands.
        Math::Pow if x > 0.0 || (x == 0.0 && operand(1)? > 0.0) => libm::pow(x, operand(1)?),
        Math::Sin => libm::sin(x),
        Math::Cos => libm::cos(x),
        Math::Tan => libm::tan(x),
        Math::Asin => libm::asin(x),
        Math::Acos => libm::acos(x),
        Math::Atan => libm::atan(x),
        Math::Atan2 => libm::atan2(x, operand(1)?),
        Math::Sinh => libm::sinh(x),
        Math::Cosh => libm::cosh(x),
        Math::Tanh => libm::tanh(x),
        Math::Lerp => {
            let difference = round_to(ty, operand(1)? - x);
            x + round_to(ty, operand(2)? * difference)
        }
        Math::SmoothStep => {
            let t = saturate((operand(2)? - x) / (operand(1)? - x));
            t * t * (3.0 - 2.0 * t)
        }

        // These change only the sign bit.
        Math::Neg => return Some(x_bits ^ sign_bit),
        Math::Abs => return Some(x_bits & !sign_bit),

        // The results of these do not have the type `ty`, so they are returned as bits.
        Math::IsNan => return Some(x.is_nan().into()),
        Math::IsInf => return Some(x.is_infinite().into()),
        // GPUs differ in which way they round, so only an exact conversion is evaluated.
        Math::F32ToF16 if round_to(Scalar::F16, x) == x => {
            return Some(Scalar::F16.encode_float(x));
        }
        Math::DoubleLow => return Some(x_bits & 0xffff_ffff),
        Math::DoubleHigh => return Some(x_bits >> 32),
        _ => return None,
    };
    Some(ty.encode_float(result))
}

/// Clamps to the range from 0 to 1. A NaN becomes 0.
fn saturate(number: f64) -> f64 {
    if number > 0.0 { number.min(1.0) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Scalar::*;

    fn ints(op: Op, ty: Scalar, args: &[i64]) -> Option<i64> {
        let args: Vec<u64> = args.iter().map(|&number| ty.encode_int(number)).collect();
        scalar(op, ty, ty, &args).map(|bits| ty.decode_int(bits))
    }

    fn float_to(to: Scalar, number: f64) -> i64 {
        to.decode_int(convert(F32, to, F32.encode_float(number)))
    }

    #[test]
    fn integers_wrap_at_their_own_width() {
        assert_eq!(
            ints(Op::Binary(Binary::Add), I16, &[32767, 1]),
            Some(-32768)
        );
        assert_eq!(ints(Op::Binary(Binary::Mul), U64, &[-1, -1]), Some(1));
        assert_eq!(
            ints(Op::Binary(Binary::Div), I32, &[i32::MIN.into(), -1]),
            Some(i32::MIN.into())
        );
        assert_eq!(
            ints(Op::Binary(Binary::Shl), LiteralInt, &[1, 40]),
            Some(1 << 40)
        );
    }

    #[test]
    fn the_type_decides_the_sign() {
        assert_eq!(ints(Op::Binary(Binary::Shr), I32, &[-8, 1]), Some(-4));
        assert_eq!(
            ints(Op::Binary(Binary::Shr), U32, &[-8, 1]),
            Some(0x7fff_fffc)
        );
        assert_eq!(ints(Op::Binary(Binary::Rem), I32, &[-7, 3]), Some(-1));
        assert_eq!(ints(Op::Compare(Compare::Lt), U64, &[-1, 1]), Some(0));
        assert_eq!(ints(Op::Math(Math::FirstBitHigh), I32, &[-8]), Some(2));
        assert_eq!(ints(Op::Math(Math::FirstBitHigh), U32, &[-8]), Some(31));
    }

    #[test]
    fn integer_division_by_zero_has_no_answer() {
        assert_eq!(ints(Op::Binary(Binary::Div), U32, &[1, 0]), None);
        assert_eq!(ints(Op::Binary(Binary::Rem), I64, &[1, 0]), None);
    }

    #[test]
    fn only_not_equal_holds_of_a_nan() {
        let nan = F32.encode_float(f64::NAN);
        for &op in Compare::ALL {
            assert_eq!(
                scalar(Op::Compare(op), F32, Bool, &[nan, nan]),
                Some((op == Compare::Ne).into())
            );
        }
    }

    #[test]
    fn floats_truncate_and_saturate_into_integers() {
        assert_eq!(
            [-1.9, 3e10, f64::NAN].map(|number| float_to(I32, number)),
            [-1, i32::MAX.into(), 0]
        );
        assert_eq!(
            [-1.9, 3e10].map(|number| float_to(U32, number)),
            [0, u32::MAX.into()]
        );
    }

    #[test]
    fn a_long_integer_rounds_to_float_once() {
        let just_over_half_way = (1 << 60) + (1 << 36) + 1;
        assert_eq!(
            F32.decode_float(convert(U64, F32, just_over_half_way)),
            ((1u64 << 60) + (1 << 37)) as f64
        );
    }
}

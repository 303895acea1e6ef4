//! Elementwise ops on constant scalars. The checker and the IR both fold through here.

use std::cmp::Ordering;

use super::{Binary, Compare, Math, Op};
use crate::types::Scalar;

/// The bits of `op`'s result, of type `to`, for operands of type `from`. `None` when it has no one answer at compile
/// time, as a division by zero has not. The checker's literal types work as 64-bit ones.
pub fn scalar(op: Op, from: Scalar, to: Scalar, args: &[u64]) -> Option<u64> {
    match (op, args) {
        (Op::Binary(op), &[left, right]) if from.is_float() => float_binary(op, from, left, right),
        (Op::Binary(op), &[left, right]) => integer_binary(op, from, left, right),
        (Op::Compare(op), &[left, right]) => Some(holds(op, order(from, left, right)).into()),
        (Op::Select, &[condition, when_true, when_false]) => Some(if condition != 0 {
            when_true
        } else {
            when_false
        }),
        (Op::Convert, &[bits]) => Some(convert(from, to, bits)),
        (Op::Bitcast, &[bits]) => (from.bits() == to.bits()).then_some(bits),
        (Op::Math(op), _) if from.is_float() => float_math(op, from, args),
        (Op::Math(op), _) => integer_math(op, from, args),
        _ => None,
    }
}

/// An integer or `bool` constant as the number that it stands for.
fn integer(ty: Scalar, bits: u64) -> i128 {
    if ty.is_signed() {
        ty.decode_int(bits).into()
    } else {
        bits.into()
    }
}

fn order(ty: Scalar, left: u64, right: u64) -> Option<Ordering> {
    if ty.is_float() {
        ty.decode_float(left).partial_cmp(&ty.decode_float(right))
    } else {
        Some(integer(ty, left).cmp(&integer(ty, right)))
    }
}

fn holds(op: Compare, order: Option<Ordering>) -> bool {
    order.map_or(op == Compare::Ne, |order| match op {
        Compare::Eq => order.is_eq(),
        Compare::Ne => order.is_ne(),
        Compare::Lt => order.is_lt(),
        Compare::Le => order.is_le(),
        Compare::Gt => order.is_gt(),
        Compare::Ge => order.is_ge(),
    })
}

fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    if !from.is_float() {
        return match integer(from, bits) {
            // Going through a double would round twice.
            number if to.is_float() && to.bits() == 32 => (number as f32).to_bits().into(),
            number if to.is_float() => to.encode_float(number as f64),
            number => to.encode_int(number as i64),
        };
    }
    let number = from.decode_float(bits);
    if to.is_float() {
        to.encode_float(number)
    } else if to == Scalar::Bool {
        (number != 0.0).into()
    } else {
        // Direct3D saturates, and takes a NaN to zero.
        let end = 1 << (to.bits() - u32::from(to.is_signed()));
        to.encode_int((number as i128).clamp(if to.is_signed() { -end } else { 0 }, end - 1) as i64)
    }
}

fn integer_binary(op: Binary, ty: Scalar, left: u64, right: u64) -> Option<u64> {
    let count = right as u32 & (ty.bits() - 1);
    let (left, right) = (integer(ty, left), integer(ty, right));
    let result = match op {
        Binary::Add => left + right,
        Binary::Sub => left - right,
        Binary::Mul => left.wrapping_mul(right),
        Binary::Div => left.checked_div(right)?,
        Binary::Rem => left.checked_rem(right)?,
        Binary::And => left & right,
        Binary::Or => left | right,
        Binary::Xor => left ^ right,
        Binary::Shl => left << count,
        Binary::Shr => left >> count,
    };
    Some(ty.encode_int(result as i64))
}

/// A double is wide enough that rounding its result gives the narrower type's own.
fn float_binary(op: Binary, ty: Scalar, left: u64, right: u64) -> Option<u64> {
    let (left, right) = (ty.decode_float(left), ty.decode_float(right));
    Some(ty.encode_float(match op {
        Binary::Add => left + right,
        Binary::Sub => left - right,
        Binary::Mul => left * right,
        Binary::Div => left / right,
        Binary::Rem => left % right,
        Binary::And | Binary::Or | Binary::Xor | Binary::Shl | Binary::Shr => return None,
    }))
}

fn integer_math(op: Math, ty: Scalar, args: &[u64]) -> Option<u64> {
    let arg = |index: usize| args.get(index).map(|&bits| integer(ty, bits));
    let (x, bits) = (arg(0)?, args[0]);
    let position = |found: Option<u32>| Some(found.unwrap_or(u32::MAX).into());
    let result = match op {
        Math::Neg => -x,
        Math::Not if ty == Scalar::Bool => x ^ 1,
        Math::Not => !x,
        Math::Abs => x.abs(),
        Math::Min => x.min(arg(1)?),
        Math::Max => x.max(arg(1)?),
        Math::Mad => x.wrapping_mul(arg(1)?).wrapping_add(arg(2)?),
        Math::Clamp => x.max(arg(1)?).min(arg(2)?),
        Math::ReverseBits => (bits.reverse_bits() >> (64 - ty.bits())).into(),
        Math::CountBits => return Some(bits.count_ones().into()),
        Math::FirstBitLow => return position((bits != 0).then(|| bits.trailing_zeros())),
        Math::FirstBitHigh => return position(if x < 0 { !x } else { x }.checked_ilog2()),
        Math::F16ToF32 => return Some(convert(Scalar::F16, Scalar::F32, bits & 0xffff)),
        Math::MakeDouble => return Some(bits | args.get(1)? << 32),
        _ => return None,
    };
    Some(ty.encode_int(result as i64))
}

fn float_math(op: Math, ty: Scalar, args: &[u64]) -> Option<u64> {
    let arg = |index: usize| args.get(index).map(|&bits| ty.decode_float(bits));
    let rounded = |number: f64| ty.decode_float(ty.encode_float(number));
    let saturate = |number: f64| if number > 0.0 { number.min(1.0) } else { 0.0 };
    let (x, bits, sign) = (arg(0)?, args[0], 1 << (ty.bits() - 1));
    Some(ty.encode_float(match op {
        Math::Neg => return Some(bits ^ sign),
        Math::Abs => return Some(bits & !sign),
        Math::Min => x.min(arg(1)?),
        Math::Max => x.max(arg(1)?),
        Math::Mad => rounded(x * arg(1)?) + arg(2)?,
        Math::Fma => x.mul_add(arg(1)?, arg(2)?),
        Math::Saturate => saturate(x),
        Math::Clamp => x.max(arg(1)?).min(arg(2)?),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Round => x.round_ties_even(),
        Math::Trunc => x.trunc(),
        Math::Frac => x - x.floor(),
        Math::Fmod => x % arg(1)?,
        Math::Sqrt => x.sqrt(),
        Math::Rsqrt => x.sqrt().recip(),
        Math::Exp => x.exp(),
        Math::Exp2 => x.exp2(),
        Math::Log => x.ln(),
        Math::Log2 => x.log2(),
        // A GPU computes `exp2(y * log2(x))`, which has no answer for the other operands.
        Math::Pow if x > 0.0 || x == 0.0 && arg(1)? > 0.0 => x.powf(arg(1)?),
        Math::Sin => x.sin(),
        Math::Cos => x.cos(),
        Math::Tan => x.tan(),
        Math::Asin => x.asin(),
        Math::Acos => x.acos(),
        Math::Atan => x.atan(),
        Math::Atan2 => x.atan2(arg(1)?),
        Math::Sinh => x.sinh(),
        Math::Cosh => x.cosh(),
        Math::Tanh => x.tanh(),
        Math::Lerp => x + rounded(arg(2)? * rounded(arg(1)? - x)),
        Math::SmoothStep => {
            let t = saturate((arg(2)? - x) / (arg(1)? - x));
            t * t * (3.0 - 2.0 * t)
        }
        Math::IsNan => return Some(x.is_nan().into()),
        Math::IsInf => return Some(x.is_infinite().into()),
        // GPUs differ in which way they round.
        Math::F32ToF16 => {
            return Some(Scalar::F16.encode_float(x))
                .filter(|&half| Scalar::F16.decode_float(half) == x);
        }
        Math::DoubleLow => return Some(bits & 0xffff_ffff),
        Math::DoubleHigh => return Some(bits >> 32),
        _ => return None,
    }))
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

//! Translates the IR's pure math functions.
//!
//! Most are one instruction, of SPIR-V itself or of its `GLSL.std.450` set. The rest are expanded
//! to a few instructions here.

use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op};

use super::arithmetic::{binary, pick_by_type};
use crate::ir::{Binary, Math};
use crate::spirv::module::{IdList, composite};
use crate::spirv::types::conversions::bitcast;
use crate::spirv::types::{Builder, TypedId};
use crate::types::{Scalar, Ty};

const FLOAT2: Ty = Ty::vector(Scalar::F32, 2);
const UINT2: Ty = Ty::vector(Scalar::U32, 2);

/// Applies a function to `args`. `ty` is the type of the result.
pub fn apply(b: &mut Builder, function: Math, args: &[TypedId], ty: Ty) -> TypedId {
    let element = args[0].ty.element();
    let ids: IdList = args.iter().map(|arg| arg.id).collect();

    // These two write one instruction with the function's own arguments.
    let core = |b: &mut Builder, op: Op| b.op(op, ty, &ids);
    let glsl = |b: &mut Builder, op: Glsl| b.glsl(op, ty, &ids);
    // The fourth choice is for `bool`, which none of the functions that use this takes.
    let by_type =
        |float, signed, unsigned| pick_by_type(element, [float, signed, unsigned, unsigned]);

    // The forms with an N treat a NaN as Direct3D does: given one, they return the other operand.
    let [float_min, float_max, float_clamp] = if b.spirv_options().finite_math {
        [Glsl::FMin, Glsl::FMax, Glsl::FClamp]
    } else {
        [Glsl::NMin, Glsl::NMax, Glsl::NClamp]
    };

    match function {
        Math::Neg if element.is_float() => core(b, Op::FNegate),
        Math::Neg => core(b, Op::SNegate),
        Math::Not if element == Scalar::Bool => core(b, Op::LogicalNot),
        Math::Not => core(b, Op::Not),
        Math::Abs => glsl(b, by_type(Glsl::FAbs, Glsl::SAbs, Glsl::SAbs)),
        Math::Min => glsl(b, by_type(float_min, Glsl::SMin, Glsl::UMin)),
        Math::Max => glsl(b, by_type(float_max, Glsl::SMax, Glsl::UMax)),
        Math::Clamp => glsl(b, by_type(float_clamp, Glsl::SClamp, Glsl::UClamp)),
        Math::Saturate => {
            let zero = b.splat(ty, 0);
            let one = b.splat(ty, 1);
            b.glsl(float_clamp, ty, &[args[0].id, zero, one])
        }
        Math::Mad if element.is_float() => {
            // As in DXC, the driver may not fuse it in one place and take it apart in another.
            let sum = glsl(b, Glsl::Fma);
            b.writer.decorate(sum.id, Decoration::NoContraction);
            sum
        }
        Math::Mad => {
            let product = binary(b, Binary::Mul, args[0], args[1]);
            binary(b, Binary::Add, product, args[2])
        }
        Math::Fma => glsl(b, Glsl::Fma),

        Math::Floor => glsl(b, Glsl::Floor),
        Math::Ceil => glsl(b, Glsl::Ceil),
        Math::Round => glsl(b, Glsl::RoundEven),
        Math::Trunc => glsl(b, Glsl::Trunc),
        Math::Frac => glsl(b, Glsl::Fract),
        Math::Fmod => core(b, Op::FRem),

        Math::Sqrt => glsl(b, Glsl::Sqrt),
        Math::Rsqrt => glsl(b, Glsl::InverseSqrt),
        Math::Exp => glsl(b, Glsl::Exp),
        Math::Exp2 => glsl(b, Glsl::Exp2),
        Math::Log => glsl(b, Glsl::Log),
        Math::Log2 => glsl(b, Glsl::Log2),
        Math::Pow => power(b, args[0], args[1], ty),

        Math::Sin => glsl(b, Glsl::Sin),
        Math::Cos => glsl(b, Glsl::Cos),
        Math::Tan => glsl(b, Glsl::Tan),
        Math::Asin => glsl(b, Glsl::Asin),
        Math::Acos => glsl(b, Glsl::Acos),
        Math::Atan => glsl(b, Glsl::Atan),
        Math::Atan2 => glsl(b, Glsl::Atan2),
        Math::Sinh => glsl(b, Glsl::Sinh),
        Math::Cosh => glsl(b, Glsl::Cosh),
        Math::Tanh => glsl(b, Glsl::Tanh),

        Math::Lerp => glsl(b, Glsl::FMix),
        Math::SmoothStep => glsl(b, Glsl::SmoothStep),
        Math::IsNan => core(b, Op::IsNan),
        Math::IsInf => core(b, Op::IsInf),

        Math::CountBits => core(b, Op::BitCount),
        Math::FirstBitLow => glsl(b, Glsl::FindILsb),
        Math::FirstBitHigh => glsl(b, by_type(Glsl::FindUMsb, Glsl::FindSMsb, Glsl::FindUMsb)),
        Math::ReverseBits => core(b, Op::BitReverse),

        Math::F16ToF32 => b.map_lanes(args[0], half_bits_to_float),
        Math::F32ToF16 => b.map_lanes(args[0], float_to_half_bits),
        Math::MakeDouble => make_double(b, args[0], args[1]),
        Math::DoubleLow => b.map_lanes(args[0], |b, double| word_of_double(b, double, 0)),
        Math::DoubleHigh => b.map_lanes(args[0], |b, double| word_of_double(b, double, 1)),

        Math::Any => core(b, Op::Any),
        Math::All => core(b, Op::All),
        Math::Dot => core(b, Op::Dot),
        Math::Length => glsl(b, Glsl::Length),
        Math::Normalize => glsl(b, Glsl::Normalize),
        Math::Cross => glsl(b, Glsl::Cross),
        Math::Reflect => glsl(b, Glsl::Reflect),
        Math::Refract => glsl(b, Glsl::Refract),

        Math::MatrixMul => matrix_product(b, args[0], args[1], ty),
        Math::Transpose => core(b, Op::Transpose),
        Math::Determinant => glsl(b, Glsl::Determinant),
    }
}

/// `pow(x, 2)` becomes `x * x`. The exponent may have become a constant only through inlining, so
/// this is looked for here.
fn power(b: &mut Builder, base: TypedId, exponent: TypedId, ty: Ty) -> TypedId {
    let scalar_exponent = composite::splatted_scalar(&b.writer, exponent.id).unwrap_or(exponent.id);
    let two = b.splat(Ty::scalar(base.ty.element()), 2);
    if scalar_exponent == two {
        return binary(b, Binary::Mul, base, base);
    }
    b.glsl(Glsl::Pow, ty, &[base.id, exponent.id])
}

/// `f16tof32` of one lane. SPIR-V unpacks two halves at once, and only the low one is wanted.
fn half_bits_to_float(b: &mut Builder, bits: TypedId) -> TypedId {
    let pair = b.glsl(Glsl::UnpackHalf2x16, FLOAT2, &[bits.id]);
    b.extract(pair, 0)
}

/// `f32tof16` of one lane. SPIR-V packs two halves at once, so the high one is a zero.
fn float_to_half_bits(b: &mut Builder, float: TypedId) -> TypedId {
    let zero = b.splat(Ty::FLOAT, 0);
    let pair = b.construct(FLOAT2, &[float.id, zero]);
    b.glsl(Glsl::PackHalf2x16, Ty::UINT, &[pair.id])
}

/// `asdouble`: each lane of the result is made of one lane of `low` and one of `high`.
fn make_double(b: &mut Builder, low: TypedId, high: TypedId) -> TypedId {
    let mut high_words = b.scalars(high).into_iter();
    b.map_lanes(low, |b, low_word| {
        let high_word = high_words.next().expect("the operands have the same shape");
        let words = b.construct(UINT2, &[low_word.id, high_word.id]);
        bitcast(b, words, Ty::scalar(Scalar::F64))
    })
}

/// The low word of a `double` for an `index` of 0, and the high word for 1.
fn word_of_double(b: &mut Builder, double: TypedId, index: u32) -> TypedId {
    let words = bitcast(b, double, UINT2);
    b.extract(words, index)
}

/// `mul`. Each SPIR-V matrix is the transpose of HLSL's, so the operands change places.
fn matrix_product(b: &mut Builder, left: TypedId, right: TypedId, ty: Ty) -> TypedId {
    let op = match (left.ty.is_matrix(), right.ty.is_matrix()) {
        (true, true) => Op::MatrixTimesMatrix,
        (true, false) => Op::VectorTimesMatrix,
        (false, _) => Op::MatrixTimesVector,
    };
    b.op(op, ty, &[right.id, left.id])
}

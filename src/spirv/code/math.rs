//! The IR's pure functions, most of them as rows of GLSL.std.450.

use rspirv::spirv::{Decoration, GlslStd450Op as Glsl, Op};

use crate::ir::{Binary, Math};
use crate::spirv::module::composite;
use crate::spirv::module::writer::Words;
use crate::spirv::types::arithmetic::{binary, bitcast, by_class};
use crate::spirv::types::builder::{Builder, Typed};
use crate::types::{Scalar, Ty};

const FLOAT2: Ty = Ty::vector(Scalar::F32, 2);
const UINT2: Ty = Ty::vector(Scalar::U32, 2);

pub fn emit(b: &mut Builder, function: Math, args: &[Typed], ty: Ty) -> Typed {
    let (x, element) = (args[0], args[0].ty.element());
    let ids: Words = args.iter().map(|arg| arg.id).collect();
    let numeric = |[float, signed, unsigned]: [Glsl; 3]| {
        by_class(element, [float, signed, unsigned, unsigned])
    };
    // The N forms treat a NaN as Direct3D does.
    let [min, max, clamp] = if b.spirv().finite_math {
        [Glsl::FMin, Glsl::FMax, Glsl::FClamp]
    } else {
        [Glsl::NMin, Glsl::NMax, Glsl::NClamp]
    };
    let glsl = match function {
        Math::Neg => {
            return b.op(
                if element.is_float() {
                    Op::FNegate
                } else {
                    Op::SNegate
                },
                ty,
                &ids,
            );
        }
        Math::Not => {
            return b.op(
                if element == Scalar::Bool {
                    Op::LogicalNot
                } else {
                    Op::Not
                },
                ty,
                &ids,
            );
        }
        Math::Abs => numeric([Glsl::FAbs, Glsl::SAbs, Glsl::SAbs]),
        Math::Min => numeric([min, Glsl::SMin, Glsl::UMin]),
        Math::Max => numeric([max, Glsl::SMax, Glsl::UMax]),
        Math::Clamp => numeric([clamp, Glsl::SClamp, Glsl::UClamp]),
        Math::Saturate => {
            let (zero, one) = (b.splat(ty, 0), b.splat(ty, 1));
            return b.glsl(clamp, ty, &[x.id, zero, one]);
        }
        Math::Mad if !element.is_float() => {
            let product = binary(b, Binary::Mul, x, args[1]);
            return binary(b, Binary::Add, product, args[2]);
        }
        // As in DXC, the driver may not take it apart in one place and fuse it in another.
        Math::Mad => {
            let sum = b.glsl(Glsl::Fma, ty, &ids);
            b.w.mark(sum.id, Decoration::NoContraction);
            return sum;
        }
        Math::Fma => Glsl::Fma,
        Math::Floor => Glsl::Floor,
        Math::Ceil => Glsl::Ceil,
        Math::Round => Glsl::RoundEven,
        Math::Trunc => Glsl::Trunc,
        Math::Frac => Glsl::Fract,
        Math::Fmod => return b.op(Op::FRem, ty, &ids),
        Math::Sqrt => Glsl::Sqrt,
        Math::Rsqrt => Glsl::InverseSqrt,
        Math::Exp => Glsl::Exp,
        Math::Exp2 => Glsl::Exp2,
        Math::Log => Glsl::Log,
        Math::Log2 => Glsl::Log2,
        // The exponent may have become constant only by inlining.
        Math::Pow
            if composite::splatted(&b.w, ids[1]).unwrap_or(ids[1])
                == b.splat(Ty::scalar(element), 2) =>
        {
            return binary(b, Binary::Mul, x, x);
        }
        Math::Pow => Glsl::Pow,
        Math::Sin => Glsl::Sin,
        Math::Cos => Glsl::Cos,
        Math::Tan => Glsl::Tan,
        Math::Asin => Glsl::Asin,
        Math::Acos => Glsl::Acos,
        Math::Atan => Glsl::Atan,
        Math::Atan2 => Glsl::Atan2,
        Math::Sinh => Glsl::Sinh,
        Math::Cosh => Glsl::Cosh,
        Math::Tanh => Glsl::Tanh,
        Math::Lerp => Glsl::FMix,
        Math::SmoothStep => Glsl::SmoothStep,
        Math::IsNan => return b.op(Op::IsNan, ty, &ids),
        Math::IsInf => return b.op(Op::IsInf, ty, &ids),
        Math::CountBits => return b.op(Op::BitCount, ty, &ids),
        Math::FirstBitLow => Glsl::FindILsb,
        Math::FirstBitHigh => numeric([Glsl::FindUMsb, Glsl::FindSMsb, Glsl::FindUMsb]),
        Math::ReverseBits => return b.op(Op::BitReverse, ty, &ids),
        Math::F16ToF32 => {
            return b.each_lane(x, |b, lane| {
                let halves = b.glsl(Glsl::UnpackHalf2x16, FLOAT2, &[lane.id]);
                b.part(halves, 0)
            });
        }
        Math::F32ToF16 => {
            return b.each_lane(x, |b, lane| {
                let zero = b.splat(Ty::FLOAT, 0);
                let halves = b.compose(FLOAT2, &[lane.id, zero]);
                b.glsl(Glsl::PackHalf2x16, Ty::UINT, &[halves.id])
            });
        }
        Math::MakeDouble => {
            let mut highs = b.scalars(args[1]).into_iter();
            return b.each_lane(x, |b, low| {
                let words = b.compose(
                    UINT2,
                    &[low.id, highs.next().expect("both have one shape").id],
                );
                bitcast(b, words, Ty::scalar(Scalar::F64))
            });
        }
        Math::DoubleLow | Math::DoubleHigh => {
            return b.each_lane(x, |b, lane| {
                let words = bitcast(b, lane, UINT2);
                b.part(words, (function == Math::DoubleHigh).into())
            });
        }
        Math::Any => return b.op(Op::Any, ty, &ids),
        Math::All => return b.op(Op::All, ty, &ids),
        Math::Dot => return b.op(Op::Dot, ty, &ids),
        Math::Length => Glsl::Length,
        Math::Normalize => Glsl::Normalize,
        Math::Cross => Glsl::Cross,
        Math::Reflect => Glsl::Reflect,
        Math::Refract => Glsl::Refract,
        Math::MatrixMul => {
            // Each SPIR-V matrix is the transpose of HLSL's, so the operands change places.
            let op = match (x.ty.is_matrix(), args[1].ty.is_matrix()) {
                (true, true) => Op::MatrixTimesMatrix,
                (true, false) => Op::VectorTimesMatrix,
                (false, _) => Op::MatrixTimesVector,
            };
            return b.op(op, ty, &[ids[1], ids[0]]);
        }
        Math::Transpose => return b.op(Op::Transpose, ty, &ids),
        Math::Determinant => Glsl::Determinant,
    };
    b.glsl(glsl, ty, &ids)
}

//! The table of intrinsic functions. It is sorted by name, and overloads are neighbours.
//!
//! A row has a name, the element types that `T` may be, the parameters, the result, and the steps
//! that compute it. [`super::signature`] explains those. For example:
//!
//! ```text
//! row("dot", Numbers, &[T, T], T1, &[Each(geometry::dot)]).on(Vectors)
//! ```
//!
//! says that `dot` takes two vectors of one numeric type, returns a scalar of that type, and is
//! written out by `geometry::dot`. A `void` row has no result. `.since(4)` needs shader model 6.4,
//! and `.only(Dxil)` exists on one target. `.since(PACKED_DOT.model.0)` takes that number from the
//! IR's own table of features.
//!
//! An `Each` step gets a matrix one row at a time, and a `Whole` step gets it whole. A `Native`
//! step is an op of DXIL, with a function that writes it out for SPIR-V. The rows of `printf` and
//! of most `vk::` functions do not list all their parameters, because the checker has code for
//! each.

use super::expansions::{bits, floats, geometry, numeric, packed};
use super::signature::Elements::{
    self, Any, Floats, FloatsAndDouble, Integers, NarrowIntegers, NarrowSigned, Numbers, Unsigned,
    Width,
};
use super::signature::Shapes::{self, Matrices, Pairs, Product, Squares, Vectors};
use super::signature::Step::{self, ByTarget, Each, Native, Perform, Whole};
use super::signature::{Intrinsic, Passing, Slot, SlotShape};
use crate::ir::Reduction::{self, Sum};
use crate::ir::availability::{
    ATTRIBUTE_AT_VERTEX, BARRIER_BY_FLAGS, PACKED_BYTES, PACKED_DOT, WAVE_PARTITIONS,
};
use crate::ir::{
    Atomic, Barrier, Binary, Builder, Derivative, Direct3d, Interpolant, Math, Op, Value, Vulkan,
    Wave,
};
use crate::target::ShaderModel;
use crate::target::Target::{Dxil, Spirv};
use crate::types::Scalar::{Bool, F16, F32, F64, I16, I32, PackedI8, PackedU8, U16, U32, U64};

/// The overloads of a name.
pub fn named(name: &str) -> &'static [Intrinsic] {
    let from_first = &TABLE[TABLE.partition_point(|row| row.name < name)..];
    let count = from_first.iter().take_while(|row| row.name == name).count();
    &from_first[..count]
}

// `T` has the element type and the shape of the call. `T3` has that element type and three lanes.
const T: Slot = Slot::GENERIC;
const T1: Slot = T.lanes(1);
const T3: Slot = T.lanes(3);
const T4: Slot = T.lanes(4);
const OUT: Slot = T.passed(Passing::Out);

// A plural has the shape of the call and an element type of its own. The rest are fixed types.
const BOOLS: Slot = T.of(Bool);
const INTS: Slot = T.of(I32);
const UINTS: Slot = T.of(U32);
const FLOATS: Slot = T.of(F32);
const DOUBLES: Slot = T.of(F64);
const BOOL: Slot = BOOLS.lanes(1);
const UINT: Slot = UINTS.lanes(1);
const FLAGS: Slot = UINT.passed(Passing::Constant);
const ADDRESS: Slot = T1.of(U64);
const UINT4: Slot = UINTS.lanes(4);
const SIGNED_BYTES: Slot = T1.of(PackedI8);
const UNSIGNED_BYTES: Slot = T1.of(PackedU8);

// An atomic takes the memory to change, and may give back the value that was there.
const DESTINATION: Slot = T1.passed(Passing::Destination);
const ORIGINAL: Slot = T1.passed(Passing::Out);

// The types that an atomic's destination may have.
const INTEGER_MEMORY: Elements = Elements::Atomic {
    integers: true,
    float: false,
};
const FLOAT_MEMORY: Elements = Elements::Atomic {
    integers: false,
    float: true,
};
const ANY_MEMORY: Elements = Elements::Atomic {
    integers: true,
    float: true,
};

const fn void(
    name: &'static str,
    elements: Elements,
    params: &'static [Slot],
    steps: &'static [Step],
) -> Intrinsic {
    Intrinsic {
        name,
        elements,
        shapes: Shapes::Any,
        params,
        result: None,
        model: ShaderModel(0),
        only: None,
        steps,
    }
}

const fn row(
    name: &'static str,
    elements: Elements,
    params: &'static [Slot],
    result: Slot,
    steps: &'static [Step],
) -> Intrinsic {
    Intrinsic {
        result: Some(result),
        ..void(name, elements, params, steps)
    }
}

const fn math(op: Math) -> Step {
    Step::Op(Op::Math(op))
}

const fn wave(op: Wave) -> Step {
    Step::Op(Op::Wave(op))
}

const fn derivative(op: Derivative) -> Step {
    Step::Op(Op::Derivative(op))
}

const fn atomic(op: Atomic) -> Step {
    Step::Atomic(op)
}

// A constant parameter cannot be a `Barrier`, so `barrier` takes its bits.
const SYNC: u8 = Barrier::SYNC.bits();
const GROUP: u8 = Barrier::GROUP_MEMORY.bits();
const DEVICE: u8 = Barrier::DEVICE_MEMORY.bits();

fn barrier<const BITS: u8>(builder: &mut Builder, _: &[Value]) {
    builder.perform(Op::Barrier(Barrier::from_bits_retain(BITS)), &[]);
}

const fn interpolate(at: Interpolant) -> Step {
    Step::Op(Op::Interpolate(at))
}

const BITCAST: &[Step] = &[Each(bits::reinterpret)];

#[rustfmt::skip]
pub static TABLE: &[Intrinsic] = &[
    row("AddUint64", Any, &[UINTS, UINTS], UINTS, &[Each(bits::add_uint64)]).on(Pairs),
    void("AllMemoryBarrier", Any, &[], &[Perform(barrier::<{ GROUP | DEVICE }>)]),
    void("AllMemoryBarrierWithGroupSync", Any, &[], &[Perform(barrier::<{ GROUP | DEVICE | SYNC }>)]),
    void("Barrier", Any, &[FLAGS, FLAGS], &[Step::Barrier]).since(BARRIER_BY_FLAGS.model.0),
    row("CheckAccessFullyMapped", Any, &[UINT], BOOL, &[Step::Op(Op::IsFullyMapped)]),
    row("D3DCOLORtoUBYTE4", Any, &[FLOATS.lanes(4)], INTS.lanes(4), &[Each(numeric::color_to_bytes)]),
    void("DeviceMemoryBarrier", Any, &[], &[Perform(barrier::<DEVICE>)]),
    void("DeviceMemoryBarrierWithGroupSync", Any, &[], &[Perform(barrier::<{ DEVICE | SYNC }>)]),
    row("EvaluateAttributeAtSample", Floats, &[T, UINT], T, &[interpolate(Interpolant::Sample)]),
    row("EvaluateAttributeCentroid", Floats, &[T], T, &[interpolate(Interpolant::Centroid)]),
    row("EvaluateAttributeSnapped", Floats, &[T, INTS.lanes(2)], T, &[interpolate(Interpolant::Snapped)]),
    row("GetAttributeAtVertex", Numbers, &[T, UINT], T, &[interpolate(Interpolant::Vertex)]).since(ATTRIBUTE_AT_VERTEX.model.0),
    row("GetRenderTargetSampleCount", Any, &[], UINT, &[Step::Op(Op::Direct3d(Direct3d::RenderTargetSamples))]).only(Dxil),
    row("GetRenderTargetSamplePosition", Any, &[INTS.lanes(1)], FLOATS.lanes(2), &[Step::Op(Op::Direct3d(Direct3d::RenderTargetSamplePosition))]).only(Dxil),
    void("GroupMemoryBarrier", Any, &[], &[Perform(barrier::<GROUP>)]),
    void("GroupMemoryBarrierWithGroupSync", Any, &[], &[Perform(barrier::<{ GROUP | SYNC }>)]),
    void("InterlockedAdd", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::Add)]),
    void("InterlockedAdd", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Add)]),
    void("InterlockedAnd", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::And)]),
    void("InterlockedAnd", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::And)]),
    void("InterlockedCompareExchange", INTEGER_MEMORY, &[DESTINATION, T1, T1, ORIGINAL], &[atomic(Atomic::CompareExchange)]),
    void("InterlockedCompareExchangeFloatBitwise", FLOAT_MEMORY, &[DESTINATION, T1, T1, ORIGINAL], &[atomic(Atomic::CompareExchange)]).only(Dxil),
    void("InterlockedCompareStore", INTEGER_MEMORY, &[DESTINATION, T1, T1], &[atomic(Atomic::CompareExchange)]),
    void("InterlockedCompareStoreFloatBitwise", FLOAT_MEMORY, &[DESTINATION, T1, T1], &[atomic(Atomic::CompareExchange)]).only(Dxil),
    void("InterlockedExchange", ANY_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Exchange)]),
    void("InterlockedMax", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::Max)]),
    void("InterlockedMax", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Max)]),
    void("InterlockedMin", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::Min)]),
    void("InterlockedMin", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Min)]),
    void("InterlockedOr", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::Or)]),
    void("InterlockedOr", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Or)]),
    void("InterlockedXor", INTEGER_MEMORY, &[DESTINATION, T1], &[atomic(Atomic::Xor)]),
    void("InterlockedXor", INTEGER_MEMORY, &[DESTINATION, T1, ORIGINAL], &[atomic(Atomic::Xor)]),
    row("IsHelperLane", Any, &[], BOOL, &[Step::Op(Op::IsHelperLane)]),
    row("NonUniformResourceIndex", Any, &[T], T, &[Each(numeric::non_uniform)]),
    row("QuadAll", Any, &[BOOL], BOOL, &[wave(Wave::QuadAll)]),
    row("QuadAny", Any, &[BOOL], BOOL, &[wave(Wave::QuadAny)]),
    row("QuadReadAcrossDiagonal", Numbers, &[T], T, &[wave(Wave::QuadReadAcrossDiagonal)]),
    row("QuadReadAcrossX", Numbers, &[T], T, &[wave(Wave::QuadReadAcrossX)]),
    row("QuadReadAcrossY", Numbers, &[T], T, &[wave(Wave::QuadReadAcrossY)]),
    row("QuadReadLaneAt", Numbers, &[T, UINT], T, &[wave(Wave::QuadReadLaneAt)]),
    row("WaveActiveAllEqual", Any, &[T], BOOLS, &[wave(Wave::AllEqual)]),
    row("WaveActiveAllTrue", Any, &[BOOL], BOOL, &[wave(Wave::AllTrue)]),
    row("WaveActiveAnyTrue", Any, &[BOOL], BOOL, &[wave(Wave::AnyTrue)]),
    row("WaveActiveBallot", Any, &[BOOL], UINT4, &[wave(Wave::Ballot)]),
    row("WaveActiveBitAnd", Unsigned, &[T], T, &[wave(Wave::Active(Reduction::And))]),
    row("WaveActiveBitOr", Unsigned, &[T], T, &[wave(Wave::Active(Reduction::Or))]),
    row("WaveActiveBitXor", Unsigned, &[T], T, &[wave(Wave::Active(Reduction::Xor))]),
    row("WaveActiveCountBits", Any, &[BOOL], UINT, &[wave(Wave::ActiveCountBits)]),
    row("WaveActiveMax", Numbers, &[T], T, &[wave(Wave::Active(Reduction::Max))]),
    row("WaveActiveMin", Numbers, &[T], T, &[wave(Wave::Active(Reduction::Min))]),
    row("WaveActiveProduct", Numbers, &[T], T, &[wave(Wave::Active(Reduction::Product))]),
    row("WaveActiveSum", Numbers, &[T], T, &[wave(Wave::Active(Sum))]),
    row("WaveGetLaneCount", Any, &[], UINT, &[wave(Wave::GetLaneCount)]),
    row("WaveGetLaneIndex", Any, &[], UINT, &[wave(Wave::GetLaneIndex)]),
    row("WaveIsFirstLane", Any, &[], BOOL, &[wave(Wave::IsFirstLane)]),
    row("WaveMatch", Numbers, &[T], UINT4, &[Whole(numeric::wave_match)]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixBitAnd", Integers, &[T, UINT4], T, &[wave(Wave::MultiPrefix(Reduction::And))]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixBitOr", Integers, &[T, UINT4], T, &[wave(Wave::MultiPrefix(Reduction::Or))]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixBitXor", Integers, &[T, UINT4], T, &[wave(Wave::MultiPrefix(Reduction::Xor))]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixCountBits", Any, &[BOOL, UINT4], UINT, &[wave(Wave::MultiPrefixCountBits)]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixProduct", Numbers, &[T, UINT4], T, &[wave(Wave::MultiPrefix(Reduction::Product))]).since(WAVE_PARTITIONS.model.0),
    row("WaveMultiPrefixSum", Numbers, &[T, UINT4], T, &[wave(Wave::MultiPrefix(Sum))]).since(WAVE_PARTITIONS.model.0),
    row("WavePrefixCountBits", Any, &[BOOL], UINT, &[wave(Wave::PrefixCountBits)]),
    row("WavePrefixProduct", Numbers, &[T], T, &[wave(Wave::Prefix(Reduction::Product))]),
    row("WavePrefixSum", Numbers, &[T], T, &[wave(Wave::Prefix(Sum))]),
    row("WaveReadLaneAt", Any, &[T, UINT], T, &[wave(Wave::ReadLaneAt)]),
    row("WaveReadLaneFirst", Any, &[T], T, &[wave(Wave::ReadLaneFirst)]),
    row("abs", Numbers, &[T], T, &[Each(numeric::abs)]),
    row("acos", Floats, &[T], T, &[math(Math::Acos)]),
    row("all", Any, &[BOOLS], BOOL, &[Whole(numeric::all)]),
    row("and", Any, &[BOOLS, BOOLS], BOOLS, &[Step::Op(Op::Binary(Binary::And))]),
    row("any", Any, &[BOOLS], BOOL, &[Whole(numeric::any)]),
    row("asdouble", Any, &[UINTS, UINTS], DOUBLES, &[math(Math::MakeDouble)]),
    row("asfloat", Width(32), &[T], FLOATS, BITCAST),
    row("asfloat16", Width(16), &[T], T.of(F16), BITCAST).since(2),
    row("asin", Floats, &[T], T, &[math(Math::Asin)]),
    row("asint", Width(32), &[T], INTS, BITCAST),
    row("asint16", Width(16), &[T], T.of(I16), BITCAST).since(2),
    row("asuint", Width(32), &[T], UINTS, BITCAST),
    void("asuint", Any, &[DOUBLES, OUT.of(U32), OUT.of(U32)], &[math(Math::DoubleLow), math(Math::DoubleHigh)]),
    row("asuint16", Width(16), &[T], T.of(U16), BITCAST).since(2),
    row("atan", Floats, &[T], T, &[math(Math::Atan)]),
    row("atan2", Floats, &[T, T], T, &[math(Math::Atan2)]),
    row("ceil", Floats, &[T], T, &[math(Math::Ceil)]),
    row("clamp", Numbers, &[T, T, T], T, &[math(Math::Clamp)]),
    void("clip", Any, &[FLOATS], &[Perform(numeric::clip)]),
    row("cos", Floats, &[T], T, &[math(Math::Cos)]),
    row("cosh", Floats, &[T], T, &[math(Math::Cosh)]),
    row("countbits", Integers, &[T], UINTS, &[Each(bits::count)]),
    row("cross", Floats, &[T3, T3], T3, &[math(Math::Cross)]),
    row("ddx", Floats, &[T], T, &[derivative(Derivative::X)]),
    row("ddx_coarse", Floats, &[T], T, &[derivative(Derivative::CoarseX)]),
    row("ddx_fine", Floats, &[T], T, &[derivative(Derivative::FineX)]),
    row("ddy", Floats, &[T], T, &[derivative(Derivative::Y)]),
    row("ddy_coarse", Floats, &[T], T, &[derivative(Derivative::CoarseY)]),
    row("ddy_fine", Floats, &[T], T, &[derivative(Derivative::FineY)]),
    row("degrees", Floats, &[T], T, &[Each(numeric::degrees)]),
    row("determinant", Floats, &[T], T1, &[Whole(geometry::determinant)]).on(Squares),
    row("distance", Floats, &[T, T], T1, &[Each(geometry::distance)]).on(Vectors),
    row("dot", Numbers, &[T, T], T1, &[Each(geometry::dot)]).on(Vectors),
    row("dot2add", Any, &[T.of(F16).lanes(2), T.of(F16).lanes(2), FLOATS.lanes(1)], FLOATS.lanes(1), &[Native(Direct3d::Dot2Add, geometry::dot2_add)]).since(PACKED_DOT.model.0),
    row("dot4add_i8packed", Any, &[UINT, UINT, INTS.lanes(1)], INTS.lanes(1), &[Native(Direct3d::Dot4Add, packed::dot4_add)]).since(PACKED_DOT.model.0),
    row("dot4add_u8packed", Any, &[UINT, UINT, UINT], UINT, &[Native(Direct3d::Dot4Add, packed::dot4_add)]).since(PACKED_DOT.model.0),
    row("dst", Numbers, &[T4, T4], T4, &[Each(geometry::dst)]),
    row("exp", Floats, &[T], T, &[math(Math::Exp)]),
    row("exp2", Floats, &[T], T, &[math(Math::Exp2)]),
    row("f16tof32", Any, &[UINTS], FLOATS, &[math(Math::F16ToF32)]),
    row("f32tof16", Any, &[FLOATS], UINTS, &[math(Math::F32ToF16)]),
    row("faceforward", Floats, &[T, T, T], T, &[Each(geometry::face_forward)]).on(Vectors),
    row("firstbithigh", Integers, &[T], UINTS, &[Each(bits::first_high)]),
    row("firstbitlow", Integers, &[T], UINTS, &[Each(bits::first_low)]),
    row("floor", Floats, &[T], T, &[math(Math::Floor)]),
    row("fma", Any, &[DOUBLES, DOUBLES, DOUBLES], DOUBLES, &[math(Math::Fma)]),
    row("fmod", Floats, &[T, T], T, &[ByTarget { dxil: numeric::fmod_by_fraction, spirv: numeric::fmod }]),
    row("frac", Floats, &[T], T, &[math(Math::Frac)]),
    row("frexp", Any, &[FLOATS, OUT.of(F32)], FLOATS, &[ByTarget { dxil: floats::mantissa::<false>, spirv: floats::mantissa::<true> }, Each(floats::exponent)]),
    row("fwidth", Floats, &[T], T, &[Each(numeric::fwidth)]),
    row("isfinite", Floats, &[T], BOOLS, &[Native(Direct3d::IsFinite, numeric::is_finite)]),
    row("isinf", Floats, &[T], BOOLS, &[math(Math::IsInf)]),
    row("isnan", Floats, &[T], BOOLS, &[math(Math::IsNan)]),
    row("isnormal", Floats, &[T], BOOLS, &[Native(Direct3d::IsNormal, floats::is_normal)]),
    row("ldexp", Floats, &[T, T], T, &[Each(numeric::ldexp)]),
    row("length", Floats, &[T], T1, &[Each(geometry::length)]).on(Vectors),
    row("lerp", Floats, &[T, T, T], T, &[math(Math::Lerp)]),
    row("lit", Floats, &[T1, T1, T1], T4, &[Each(geometry::lit)]),
    row("log", Floats, &[T], T, &[math(Math::Log)]),
    row("log10", Floats, &[T], T, &[Each(numeric::log10)]),
    row("log2", Floats, &[T], T, &[math(Math::Log2)]),
    row("mad", Numbers, &[T, T, T], T, &[math(Math::Mad)]),
    row("max", Numbers, &[T, T], T, &[math(Math::Max)]),
    row("min", Numbers, &[T, T], T, &[math(Math::Min)]),
    row("modf", Floats, &[T, OUT], T, &[Each(numeric::signed_fraction), math(Math::Trunc)]),
    row("msad4", Any, &[UINT, UINTS.lanes(2), UINT4], UINT4, &[Each(packed::masked_differences)]),
    row("mul", Numbers, &[T, T], T, &[Whole(geometry::mul)]).on(Product),
    row("normalize", Floats, &[T], T, &[Each(geometry::normalize)]).on(Vectors),
    row("or", Any, &[BOOLS, BOOLS], BOOLS, &[Step::Op(Op::Binary(Binary::Or))]),
    row("pack_clamp_s8", NarrowSigned, &[T4], SIGNED_BYTES, &[Native(Direct3d::PackClampSigned, packed::pack_clamped::<-128, 127>)]).since(PACKED_BYTES.model.0),
    row("pack_clamp_u8", NarrowSigned, &[T4], UNSIGNED_BYTES, &[Native(Direct3d::PackClampUnsigned, packed::pack_clamped::<0, 255>)]).since(PACKED_BYTES.model.0),
    row("pack_s8", NarrowIntegers, &[T4], SIGNED_BYTES, &[Native(Direct3d::Pack, packed::pack)]).since(PACKED_BYTES.model.0),
    row("pack_u8", NarrowIntegers, &[T4], UNSIGNED_BYTES, &[Native(Direct3d::Pack, packed::pack)]).since(PACKED_BYTES.model.0),
    row("pow", Floats, &[T, T], T, &[Each(numeric::pow)]),
    void("printf", Any, &[], &[Step::Print]).only(Spirv),
    row("radians", Floats, &[T], T, &[Each(numeric::radians)]),
    row("rcp", FloatsAndDouble, &[T], T, &[Each(numeric::reciprocal)]),
    row("reflect", Floats, &[T, T], T, &[Each(geometry::reflect)]).on(Vectors),
    row("refract", Floats, &[T, T, T1], T, &[Each(geometry::refract)]).on(Vectors),
    row("reversebits", Integers, &[T], T, &[Each(bits::reverse)]),
    row("round", Floats, &[T], T, &[math(Math::Round)]),
    row("rsqrt", Floats, &[T], T, &[math(Math::Rsqrt)]),
    row("saturate", FloatsAndDouble, &[T], T, &[math(Math::Saturate)]),
    row("select", Any, &[BOOLS, T, T], T, &[Step::Op(Op::Select)]),
    row("sign", Numbers, &[T], INTS, &[Each(numeric::sign)]),
    row("sin", Floats, &[T], T, &[math(Math::Sin)]),
    void("sincos", Floats, &[T, OUT, OUT], &[math(Math::Sin), math(Math::Cos)]),
    row("sinh", Floats, &[T], T, &[math(Math::Sinh)]),
    row("smoothstep", Floats, &[T, T, T], T, &[math(Math::SmoothStep)]),
    row("sqrt", Floats, &[T], T, &[math(Math::Sqrt)]),
    row("step", Floats, &[T, T], T, &[Each(numeric::step)]),
    row("tan", Floats, &[T], T, &[math(Math::Tan)]),
    row("tanh", Floats, &[T], T, &[math(Math::Tanh)]),
    row("transpose", Any, &[T], Slot { shape: SlotShape::Transposed, ..T }, &[Whole(geometry::transpose)]).on(Matrices),
    row("trunc", Floats, &[T], T, &[math(Math::Trunc)]),
    row("unpack_s8s16", Any, &[SIGNED_BYTES], T4.of(I16), &[Native(Direct3d::Unpack, packed::unpack)]).since(PACKED_BYTES.model.0),
    row("unpack_s8s32", Any, &[SIGNED_BYTES], T4.of(I32), &[Native(Direct3d::Unpack, packed::unpack)]).since(PACKED_BYTES.model.0),
    row("unpack_u8u16", Any, &[UNSIGNED_BYTES], T4.of(U16), &[Native(Direct3d::Unpack, packed::unpack)]).since(PACKED_BYTES.model.0),
    row("unpack_u8u32", Any, &[UNSIGNED_BYTES], UINT4, &[Native(Direct3d::Unpack, packed::unpack)]).since(PACKED_BYTES.model.0),
    void("vk::RawBufferLoad", Any, &[ADDRESS], &[Step::AddressLoad]).only(Spirv),
    void("vk::RawBufferStore", Any, &[ADDRESS], &[Step::AddressStore]).only(Spirv),
    row("vk::ReadClock", Any, &[FLAGS], T1.of(U64), &[Step::Op(Op::Vulkan(Vulkan::Clock))]).only(Spirv),
    void("vk::ext_execution_mode", Any, &[FLAGS], &[Step::Mode(Vulkan::ExecutionMode)]).only(Spirv),
    void("vk::ext_execution_mode_id", Any, &[FLAGS], &[Step::Mode(Vulkan::ExecutionModeId)]).only(Spirv),
    void("vk::reinterpret_pointer_cast", Any, &[], &[Step::PointerCast { is_checked: false }]).only(Spirv),
    void("vk::static_pointer_cast", Any, &[], &[Step::PointerCast { is_checked: true }]).only(Spirv),
];

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_sorted_for_its_binary_search() {
        for pair in super::TABLE.windows(2) {
            assert!(
                pair[0].name <= pair[1].name,
                "{} is before {}",
                pair[0].name,
                pair[1].name
            );
        }
    }
}

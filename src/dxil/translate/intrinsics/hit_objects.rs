//! Translates the ops of shader execution reordering.
//!
//! A hit object is one SSA value of the opaque type `%dx.types.HitObject`. Payloads and attributes
//! pass through stack variables, as they do for `TraceRay`:
//!
//! ```text
//! hit.GetWorldRayOrigin().y       dx.op.hitObject_StateVector.f32(WorldRayOrigin, %hit, 1)
//! hit.GetAttributes(a)            dx.op.hitObject_Attributes.struct.A(%hit, %copy)
//!                                 load each scalar of a from %copy
//! MaybeReorderThread(hit)         dx.op.maybeReorderThread(%hit, undef, 0)
//! ```

use smallvec::smallvec;

use super::call_with_struct;
use super::rays::{call_with_payload, copy_to_stack, read_each_scalar};
use crate::base::Code;
use crate::dxil::abi::{TypeConverter, VectorLayout};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{HIT_OBJECT, I32, VOID};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::unflattened::UnflattenedPointer;
use crate::dxil::translate::{ScalarizedOperand, op_arguments};
use crate::ir::HitOp;
use crate::target::Majorness;
use crate::types::Ty;

/// A local root table is read in words of this many bytes.
const ROOT_CONSTANT_BYTES: u64 = 4;

/// Translates an op whose first result has the type `result`, and returns the scalars of all its
/// results.
pub fn translate_hit_op(
    b: &mut Builder,
    converter: &mut TypeConverter,
    hit_op: HitOp,
    operands: &mut [ScalarizedOperand],
    result: Ty,
) -> Lanes {
    for operand in &mut *operands {
        if operand.ty == Ty::HIT_OBJECT && b.module.is_undef(operand.lanes[0]) {
            operand.lanes[0] = unset_hit_object(b);
        }
    }

    let op = dxil_op(hit_op);
    match hit_op {
        HitOp::MakeNop | HitOp::MakeMiss | HitOp::FromQuery | HitOp::WithShaderTableIndex => {
            let arguments = op_arguments(b, operands);
            smallvec![b.call_op(op, VOID, HIT_OBJECT, &arguments)]
        }
        HitOp::FromQueryWithAttributes => {
            let (attributes, others) = operands.split_last().expect("the op has attributes");
            let copy = copy_to_stack(b, converter, attributes);
            smallvec![call_with_struct(b, op, HIT_OBJECT, others, copy.base)]
        }
        HitOp::Trace => {
            let (payload, others) = operands.split_last().expect("the op has a payload");
            let copy = copy_to_stack(b, converter, payload);
            let mut lanes: Lanes =
                smallvec![call_with_struct(b, op, HIT_OBJECT, others, copy.base)];
            lanes.extend(copy.load(b));
            lanes
        }
        HitOp::Invoke => call_with_payload(b, converter, op, operands),
        HitOp::ReorderByHit | HitOp::ReorderByHint | HitOp::ReorderByHitAndHint => {
            reorder(b, hit_op, operands);
            Lanes::new()
        }
        HitOp::Attributes => {
            let layout = VectorLayout::LlvmVectors;
            let copy =
                UnflattenedPointer::allocate(b, converter, result, Majorness::default(), layout);
            call_with_struct(b, op, VOID, operands, copy.base);
            copy.load(b)
        }
        HitOp::RootConstant => smallvec![load_root_constant(b, operands)],
        _ => {
            let hit = op_arguments(b, operands);
            let column_type = I32;
            read_each_scalar(b, op, &hit, result, column_type)
        }
    }
}

/// Returns a stand-in for a hit object that was never set, which the validator allows no op to
/// take. Any live use of the stand-in is an error.
fn unset_hit_object(b: &mut Builder) -> Value {
    // Unlike `MakeNop`, this op is never merged with another call.
    let no_query = b.module.const_i32(0);
    let stand_in = b.call_op(Op::HitFromQuery, VOID, HIT_OBJECT, &[no_query]);
    let message = "this `dx::HitObject` is used before it is set";
    b.defer_error(stand_in, Code::DxilUnsetValue, message);
    stand_in
}

/// Calls `maybeReorderThread`, which always takes a hit object, a hint and the hint's width. As in
/// DXC, a missing hit object is a nop, and a missing hint is `undef` and has no bits.
fn reorder(b: &mut Builder, form: HitOp, operands: &[ScalarizedOperand]) {
    let mut arguments = op_arguments(b, operands);
    if form == HitOp::ReorderByHint {
        arguments.insert(0, b.call_op(Op::HitMakeNop, VOID, HIT_OBJECT, &[]));
    } else if form == HitOp::ReorderByHit {
        arguments.extend([b.module.undef(I32), b.module.const_i32(0)]);
    }
    b.call_op(Op::MaybeReorderThread, VOID, VOID, &arguments);
}

/// Translates `LoadLocalRootTableConstant`, whose operands are a hit object and a byte offset.
fn load_root_constant(b: &mut Builder, operands: &[ScalarizedOperand]) -> Value {
    let arguments = op_arguments(b, operands);
    let call = b.call_op(Op::HitRootConstant, VOID, I32, &arguments);
    if let Some(offset) = b.module.as_const_bits(arguments[1])
        && !offset.is_multiple_of(ROOT_CONSTANT_BYTES)
    {
        let message = format!(
            "an offset in a local root table must be a multiple of {ROOT_CONSTANT_BYTES}, and \
             this is {offset}"
        );
        b.defer_error(call, Code::DxilOperand, message);
    }
    call
}

fn dxil_op(op: HitOp) -> Op {
    match op {
        HitOp::MakeNop => Op::HitMakeNop,
        HitOp::MakeMiss => Op::HitMakeMiss,
        HitOp::Trace => Op::HitTraceRay,
        HitOp::FromQuery => Op::HitFromQuery,
        HitOp::FromQueryWithAttributes => Op::HitFromQueryWithAttributes,
        HitOp::WithShaderTableIndex => Op::HitSetShaderTableIndex,
        HitOp::Invoke => Op::HitInvoke,
        HitOp::ReorderByHit | HitOp::ReorderByHint | HitOp::ReorderByHitAndHint => {
            Op::MaybeReorderThread
        }
        HitOp::Attributes => Op::HitAttributes,
        HitOp::RootConstant => Op::HitRootConstant,
        HitOp::IsMiss => Op::HitIsMiss,
        HitOp::IsHit => Op::HitIsHit,
        HitOp::IsNop => Op::HitIsNop,
        HitOp::RayFlags => Op::HitRayFlags,
        HitOp::TMin => Op::HitRayTMin,
        HitOp::TCurrent => Op::HitRayTCurrent,
        HitOp::WorldOrigin => Op::HitWorldRayOrigin,
        HitOp::WorldDirection => Op::HitWorldRayDirection,
        HitOp::ObjectOrigin => Op::HitObjectRayOrigin,
        HitOp::ObjectDirection => Op::HitObjectRayDirection,
        HitOp::ObjectToWorld => Op::HitObjectToWorld,
        HitOp::WorldToObject => Op::HitWorldToObject,
        HitOp::GeometryIndex => Op::HitGeometryIndex,
        HitOp::InstanceIndex => Op::HitInstanceIndex,
        HitOp::InstanceId => Op::HitInstanceID,
        HitOp::PrimitiveIndex => Op::HitPrimitiveIndex,
        HitOp::HitKind => Op::HitHitKind,
        HitOp::ShaderTableIndex => Op::HitShaderTableIndex,
    }
}

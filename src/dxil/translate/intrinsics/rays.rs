//! The ops of ray tracing pipelines and of ray queries.

use smallvec::smallvec;

use crate::dxil::abi::{TypeConverter, VectorLayout, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{I1, I32, Type, VOID};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::unflattened::UnflattenedPointer;
use crate::dxil::translate::{ScalarizedOperand, op_arguments};
use crate::ir::{Ray, RaySource, RayValue};
use crate::target::Majorness;
use crate::types::Shape;

/// Calls an op whose last argument points to a struct, and which is named after that struct.
pub fn call_with_struct(
    b: &mut Builder,
    op: Op,
    result: Type,
    operands: &[ScalarizedOperand],
    pointer: Value,
) -> Value {
    let mut arguments = op_arguments(b, operands);
    arguments.push(pointer);
    b.call_op(
        op,
        b.module.types.pointee(b.ty(pointer)),
        result,
        &arguments,
    )
}

/// Translates an operation that traces, reports or commits a ray or a hit, and returns the scalars
/// of its result.
pub fn translate_ray_op(
    b: &mut Builder,
    converter: &mut TypeConverter,
    op: Ray,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let (called, overload, result) = match op {
        Ray::Trace => (Op::TraceRay, VOID, VOID),
        Ray::Call => (Op::CallShader, VOID, VOID),
        Ray::ReportHit => (Op::ReportHit, VOID, I1),
        Ray::IgnoreHit => (Op::IgnoreHit, VOID, VOID),
        Ray::AcceptHit => (Op::AcceptHitAndEndSearch, VOID, VOID),
        Ray::NewQuery => (Op::AllocateRayQuery, VOID, I32),
        Ray::StartQuery => (Op::TraceRayInline, VOID, VOID),
        Ray::Proceed => (Op::Proceed, I1, I1),
        Ray::Abort => (Op::Abort, VOID, VOID),
        Ray::CommitTriangle => (Op::CommitTriangleHit, VOID, VOID),
        Ray::CommitProcedural => (Op::CommitProceduralHit, VOID, VOID),
    };
    if let (Ray::Trace | Ray::Call | Ray::ReportHit, [before @ .., passed]) = (op, operands) {
        let memory = UnflattenedPointer::allocate(
            b,
            converter,
            passed.ty,
            Majorness::default(),
            VectorLayout::LlvmVectors,
        );
        memory.store(b, &passed.lanes);
        let call = call_with_struct(b, called, result, before, memory.base);
        return if op == Ray::ReportHit {
            smallvec![call]
        } else {
            memory.load(b)
        };
    }
    let arguments = op_arguments(b, operands);
    let call = b.call_op(called, overload, result, &arguments);
    (result != VOID).then_some(call).into_iter().collect()
}

/// The ops for the pipeline's value, a candidate's and a committed hit's. Where there is no such value, the checker has
/// no name for it either.
fn readers(value: RayValue) -> [Op; 3] {
    use Op::*;
    match value {
        RayValue::DispatchIndex => [DispatchRaysIndex; 3],
        RayValue::DispatchSize => [DispatchRaysDimensions; 3],
        RayValue::HitKind => [HitKind; 3],
        RayValue::Flags => [RayFlags, QueryRayFlags, QueryRayFlags],
        RayValue::WorldOrigin => [WorldRayOrigin, QueryWorldRayOrigin, QueryWorldRayOrigin],
        RayValue::WorldDirection => [
            WorldRayDirection,
            QueryWorldRayDirection,
            QueryWorldRayDirection,
        ],
        RayValue::TMin => [RayTMin, QueryRayTMin, QueryRayTMin],
        RayValue::T => [RayTCurrent, CandidateRayT, CommittedRayT],
        RayValue::ObjectOrigin => [
            ObjectRayOrigin,
            CandidateObjectRayOrigin,
            CommittedObjectRayOrigin,
        ],
        RayValue::ObjectDirection => [
            ObjectRayDirection,
            CandidateObjectRayDirection,
            CommittedObjectRayDirection,
        ],
        RayValue::InstanceIndex => [
            InstanceIndex,
            CandidateInstanceIndex,
            CommittedInstanceIndex,
        ],
        RayValue::InstanceId => [InstanceID, CandidateInstanceID, CommittedInstanceID],
        RayValue::GeometryIndex => [
            GeometryIndex,
            CandidateGeometryIndex,
            CommittedGeometryIndex,
        ],
        RayValue::PrimitiveIndex => [
            PrimitiveIndex,
            CandidatePrimitiveIndex,
            CommittedPrimitiveIndex,
        ],
        RayValue::ObjectToWorld => [
            ObjectToWorld,
            CandidateObjectToWorld,
            CommittedObjectToWorld,
        ],
        RayValue::WorldToObject => [
            WorldToObject,
            CandidateWorldToObject,
            CommittedWorldToObject,
        ],
        RayValue::Status => [CommittedStatus, CandidateType, CommittedStatus],
        RayValue::HitGroupOffset => [
            CommittedContribution,
            CandidateContribution,
            CommittedContribution,
        ],
        RayValue::Barycentrics => [
            CommittedBarycentrics,
            CandidateBarycentrics,
            CommittedBarycentrics,
        ],
        RayValue::IsFrontFace => [CommittedFrontFace, CandidateFrontFace, CommittedFrontFace],
        RayValue::IsNonOpaque => [CandidateNonOpaque; 3],
    }
}

/// Reads a value of the current ray or hit. Each scalar is a call of its own, which takes the query
/// if there is one, then a row and a column if there are any.
pub fn read_ray_value(
    b: &mut Builder,
    source: RaySource,
    value: RayValue,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let (op, ty, query) = (
        readers(value)[source as usize],
        value.ty(),
        op_arguments(b, operands),
    );
    let (scalar, (_, columns)) = (register_type(ty.element()), ty.shape().grid());
    let read = |lane: u8| {
        let mut arguments = query.clone();
        arguments.extend(
            ty.is_matrix()
                .then(|| b.module.const_i32((lane / columns).into())),
        );
        arguments.extend((ty.shape() != Shape::Scalar).then(|| b.module.const_i8(lane % columns)));
        b.call_op(op, scalar, scalar, &arguments)
    };
    (0..ty.lanes()).map(read).collect()
}

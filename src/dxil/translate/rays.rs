//! The ops of ray tracing pipelines and of ray queries.

use smallvec::smallvec;

use super::exposed::Exposed;
use super::{Operand, arguments};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{I1, I32, VOID};
use crate::dxil::llvm::{Type, Value};
use crate::dxil::mirror::{Form, TypeMirror};
use crate::dxil::ops::Op;
use crate::ir::{Ray, RaySource, RayValue};
use crate::target::Majorness;
use crate::types::Shape;

/// Calls an op whose last argument points to a struct, and which is named after that struct.
pub fn call_with_struct(
    b: &mut Builder,
    op: Op,
    result: Type,
    operands: &[Operand],
    pointer: Value,
) -> Value {
    let mut arguments = arguments(b, operands);
    arguments.push(pointer);
    b.call(
        op,
        b.module.types.pointee(b.ty(pointer)),
        result,
        &arguments,
    )
}

pub fn ray(b: &mut Builder, mirror: &mut TypeMirror, op: Ray, operands: &[Operand]) -> Lanes {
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
        let memory = Exposed::allocate(b, mirror, passed.ty, Majorness::default(), Form::Vectors);
        memory.store(b, &passed.lanes);
        let call = call_with_struct(b, called, result, before, memory.root);
        return if op == Ray::ReportHit {
            smallvec![call]
        } else {
            memory.load(b)
        };
    }
    let arguments = arguments(b, operands);
    let call = b.call(called, overload, result, &arguments);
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

/// Each scalar is a call of its own, which takes the query if there is one, then a row and a column if there are any.
pub fn value(b: &mut Builder, source: RaySource, value: RayValue, operands: &[Operand]) -> Lanes {
    let (op, ty, query) = (
        readers(value)[source as usize],
        value.ty(),
        arguments(b, operands),
    );
    let (scalar, (_, columns)) = (super::register_type(ty.element()), ty.shape().grid());
    let read = |lane: u8| {
        let mut arguments = query.clone();
        arguments.extend(
            ty.is_matrix()
                .then(|| b.module.int((lane / columns).into())),
        );
        arguments.extend((ty.shape() != Shape::Scalar).then(|| b.module.byte(lane % columns)));
        b.call(op, scalar, scalar, &arguments)
    };
    (0..ty.lanes()).map(read).collect()
}

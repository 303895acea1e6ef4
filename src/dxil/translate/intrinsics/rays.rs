//! Translates the ops of ray tracing pipelines and of ray queries.
//!
//! In the IR a payload goes into `TraceRay` as a value and comes back as one. DXIL passes a
//! pointer, so the payload is copied through a stack variable. A ray query is an `i32` that each of
//! its ops takes. The values of a ray or a hit are read one scalar at a time:
//!
//! ```text
//! TraceRay(scene, …, payload)     store each scalar of the payload in %copy
//!                                 dx.op.traceRay.struct.Payload(%scene, …, %copy)
//!                                 load each scalar of the payload from %copy
//! query.Proceed()                 dx.op.rayQuery_Proceed(%query)
//! WorldRayOrigin().y              dx.op.worldRayOrigin(1)
//! ```
//!
//! A call of an op gives two types: the op's *overload*, which ends the name of its function and is
//! `VOID` if the op has only one form, and then the result.

use smallvec::smallvec;

use super::call_with_struct;
use crate::base::Code;
use crate::dxil::abi::{TypeConverter, VectorLayout, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{I1, I8, I32, Type, VOID};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::unflattened::UnflattenedPointer;
use crate::dxil::translate::{ScalarizedOperand, op_arguments};
use crate::ir::{Ray, RaySource, RayValue, ray_flags};
use crate::target::Majorness;
use crate::types::{Shape, Ty};

/// Translates an operation that traces, reports or commits a ray or a hit, and returns the scalars
/// of its result.
pub fn translate_ray_op(
    b: &mut Builder,
    converter: &mut TypeConverter,
    op: Ray,
    operands: &[ScalarizedOperand],
) -> Lanes {
    match op {
        Ray::Trace => call_with_payload(b, converter, Op::TraceRay, operands),
        Ray::Call => call_with_payload(b, converter, Op::CallShader, operands),
        Ray::ReportHit => {
            let (attributes, others) = operands.split_last().expect("a hit has attributes");
            let copy = copy_to_stack(b, converter, attributes);
            smallvec![call_with_struct(b, Op::ReportHit, I1, others, copy.base)]
        }
        Ray::IgnoreHit => call_without_result(b, Op::IgnoreHit, operands),
        Ray::AcceptHit => call_without_result(b, Op::AcceptHitAndEndSearch, operands),

        Ray::NewQuery => smallvec![allocate_query(b, operands)],
        Ray::StartQuery => call_without_result(b, Op::TraceRayInline, operands),
        Ray::Proceed => call_with_result(b, Op::Proceed, I1, I1, operands),
        Ray::Abort => call_without_result(b, Op::Abort, operands),
        Ray::CommitTriangle => call_without_result(b, Op::CommitTriangleHit, operands),
        Ray::CommitProcedural => call_without_result(b, Op::CommitProceduralHit, operands),
    }
}

/// Allocates a ray query. The operands are its ray flags and, unless they are 0, its query flags.
fn allocate_query(b: &mut Builder, operands: &[ScalarizedOperand]) -> Value {
    let arguments = op_arguments(b, operands);
    let &[of_ray, of_query] = arguments.as_slice() else {
        return b.call_op(Op::AllocateRayQuery, VOID, I32, &arguments);
    };
    let query = b.call_op(Op::AllocateRayQuery2, VOID, I32, &arguments);

    // The checker's diagnostic for this can be turned off, and the validator's cannot.
    let bits = |flags| b.module.as_const_bits(flags).unwrap_or(0) as u32;
    if ray_flags::are_in_conflict(bits(of_ray), bits(of_query)) {
        b.defer_error(query, Code::DxilOperand, ray_flags::CONFLICT);
    }
    query
}

fn call_without_result(b: &mut Builder, op: Op, operands: &[ScalarizedOperand]) -> Lanes {
    let arguments = op_arguments(b, operands);
    b.call_op(op, VOID, VOID, &arguments);
    Lanes::new()
}

fn call_with_result(
    b: &mut Builder,
    op: Op,
    overload: Type,
    result: Type,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let arguments = op_arguments(b, operands);
    smallvec![b.call_op(op, overload, result, &arguments)]
}

/// Calls an op that runs other shaders on the payload in its last operand. Returns the scalars that
/// those shaders have left in the payload.
pub(super) fn call_with_payload(
    b: &mut Builder,
    converter: &mut TypeConverter,
    op: Op,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let (payload, others) = operands.split_last().expect("the op has a payload");
    let copy = copy_to_stack(b, converter, payload);
    call_with_struct(b, op, VOID, others, copy.base);
    copy.load(b)
}

/// Stores a payload or hit attributes in a new stack variable.
pub(super) fn copy_to_stack<'a>(
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    value: &ScalarizedOperand,
) -> UnflattenedPointer<'a> {
    let layout = VectorLayout::LlvmVectors;
    let copy = UnflattenedPointer::allocate(b, converter, value.ty, Majorness::default(), layout);
    copy.store(b, &value.lanes);
    copy
}

/// Reads a value of the current ray or hit. `operands` holds the ray query, if there is one.
pub fn read_ray_value(
    b: &mut Builder,
    source: RaySource,
    value: RayValue,
    operands: &[ScalarizedOperand],
) -> Lanes {
    let [of_pipeline, of_candidate, of_committed] = reading_ops(value);
    let op = match source {
        RaySource::Pipeline => of_pipeline,
        RaySource::Candidate => of_candidate,
        RaySource::Committed => of_committed,
    };
    let query = op_arguments(b, operands);
    let column_type = I8;
    read_each_scalar(b, op, &query, value.ty(), column_type)
}

/// Reads a value of type `ty` with one call of `op` for each scalar. The arguments are `source`,
/// then a matrix's row, and then a matrix's column or a vector's component as a `column_type`.
pub(super) fn read_each_scalar(
    b: &mut Builder,
    op: Op,
    source: &[Value],
    ty: Ty,
    column_type: Type,
) -> Lanes {
    let scalar_type = register_type(ty.element());
    let (rows, columns) = ty.shape().grid();

    let mut lanes = Lanes::new();
    for row in 0..rows {
        for column in 0..columns {
            let mut arguments = Lanes::from_slice(source);
            if ty.is_matrix() {
                arguments.push(b.module.const_i32(row.into()));
            }
            if ty.shape() != Shape::Scalar {
                arguments.push(b.module.const_scalar(column_type, column.into()));
            }
            lanes.push(b.call_op(op, scalar_type, scalar_type, &arguments));
        }
    }
    lanes
}

/// Returns the three ops that read a value: from the pipeline, from a query's candidate hit, and
/// from a query's committed hit.
///
/// Where one of those sources lacks the value, the row repeats another op. That entry is never
/// used, because the checker has no intrinsic for it.
#[rustfmt::skip]
fn reading_ops(value: RayValue) -> [Op; 3] {
    use Op::*;
    use RayValue as V;

    match value {
        V::DispatchIndex => [DispatchRaysIndex; 3],
        V::DispatchSize => [DispatchRaysDimensions; 3],
        V::HitKind => [HitKind; 3],
        V::Flags => [RayFlags, QueryRayFlags, QueryRayFlags],
        V::WorldOrigin => [WorldRayOrigin, QueryWorldRayOrigin, QueryWorldRayOrigin],
        V::WorldDirection => [WorldRayDirection, QueryWorldRayDirection, QueryWorldRayDirection],
        V::TMin => [RayTMin, QueryRayTMin, QueryRayTMin],
        V::T => [RayTCurrent, CandidateRayT, CommittedRayT],
        V::ObjectOrigin => [ObjectRayOrigin, CandidateObjectRayOrigin, CommittedObjectRayOrigin],
        V::ObjectDirection =>
            [ObjectRayDirection, CandidateObjectRayDirection, CommittedObjectRayDirection],
        V::InstanceIndex => [InstanceIndex, CandidateInstanceIndex, CommittedInstanceIndex],
        V::InstanceId => [InstanceID, CandidateInstanceID, CommittedInstanceID],
        V::GeometryIndex => [GeometryIndex, CandidateGeometryIndex, CommittedGeometryIndex],
        V::PrimitiveIndex => [PrimitiveIndex, CandidatePrimitiveIndex, CommittedPrimitiveIndex],
        V::ObjectToWorld => [ObjectToWorld, CandidateObjectToWorld, CommittedObjectToWorld],
        V::WorldToObject => [WorldToObject, CandidateWorldToObject, CommittedWorldToObject],
        V::Status => [CommittedStatus, CandidateType, CommittedStatus],
        V::HitGroupOffset => [CommittedContribution, CandidateContribution, CommittedContribution],
        V::Barycentrics => [CommittedBarycentrics, CandidateBarycentrics, CommittedBarycentrics],
        V::IsFrontFace => [CommittedFrontFace, CandidateFrontFace, CommittedFrontFace],
        V::IsNonOpaque => [CandidateNonOpaque; 3],
    }
}

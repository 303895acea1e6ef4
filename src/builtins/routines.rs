//! The table of *routines*: the built-in functions and methods through which a shader drives the
//! pipeline, such as `TraceRay`, `DispatchMesh`, a stream's `Append` and a ray query's `Proceed`.
//!
//! Unlike an intrinsic, a routine is not generic over numbers and shapes. Each row has one
//! signature, and the few rows that share a name differ in their number of parameters.

use super::tessellation::{Factors, Summary};
use crate::ir::availability::{
    CURRENT_RAY, DISPATCH_MESH, GEOMETRY_INDEX, MESH_OUTPUT, RAY_QUERY, TRACE_RAY,
};
use crate::ir::{Emit, HitOp, Op, Ray, RaySource, RayValue};
use crate::target::{ShaderModel, Target};
use crate::types::{Object, Scalar, Shape, Ty};

#[derive(Clone, Copy, Debug)]
pub struct Routine {
    pub name: &'static str,
    pub receiver: Receiver,
    pub params: &'static [Param],
    pub result: Ty,
    pub action: Action,
    /// The oldest shader model that has the routine.
    pub model: ShaderModel,
}

impl Routine {
    /// The target that has the routine, if only one does.
    pub fn only_target(&self) -> Option<Target> {
        match self.receiver {
            Receiver::HitObject | Receiver::HitObjectType | Receiver::DxNamespace => {
                Some(Target::Dxil)
            }
            _ => None,
        }
    }
}

/// The kind of object that a routine is a method of, or else the scope that declares the routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// The routine is a free function.
    None,
    /// A geometry shader's output stream.
    Stream,
    /// A `RayQuery`.
    Query,
    /// A `dx::HitObject`.
    HitObject,
    /// The routine is a static function of `dx::HitObject`.
    HitObjectType,
    /// The routine is a function in the namespace `dx`.
    DxNamespace,
    /// An input, an output or the records of a work graph's node. [`super::nodes`] has the rows.
    Node,
}

impl Receiver {
    /// What stands before the routine's name in a call, where the object has a typical name.
    pub fn prefix(self) -> &'static str {
        match self {
            Receiver::None => "",
            Receiver::Stream => "stream.",
            Receiver::Query => "query.",
            Receiver::HitObject => "hit.",
            Receiver::HitObjectType => "dx::HitObject::",
            Receiver::DxNamespace => "dx::",
            Receiver::Node => "node.",
        }
    }
}

/// The type and the direction of a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    In(Ty),
    Out(Ty),
    /// A `RaytracingAccelerationStructure`.
    Structure,
    /// A `RayDesc`, whose fields become an operand each.
    Ray,
    /// The element of the stream.
    Vertex,
    /// Any struct of numbers.
    Data,
    /// An `inout` struct of numbers. The op takes its value, and gives its new value.
    Payload,
    /// An `out` struct of numbers, whose value the op gives.
    OutData,
    /// A `RayQuery` with any flags.
    Query,
    /// A `dx::HitObject`.
    HitObject,
}

/// What lowering does for a call.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// One op, whose operands are the object, if there is one, and the arguments.
    Op(Op),
    /// As `Op`, and the matrix that the op gives is then transposed.
    Transposed(Op),
    /// As `Op`, and the op's result is then assigned to the object.
    Update(Op),
    /// One of the `Process…TessFactors` functions.
    Factors(Factors),
}

/// The free function with this name.
pub fn function(name: &str) -> Option<&'static Routine> {
    TABLE
        .iter()
        .find(|row| row.receiver == Receiver::None && row.name == name)
}

/// The functions that can be called on a stream, a ray query or a hit object.
pub fn methods(object: Object) -> impl Iterator<Item = &'static Routine> + Clone {
    let receivers: &[Receiver] = match object {
        Object::Stream(..) => &[Receiver::Stream],
        Object::RayQuery(..) => &[Receiver::Query],
        Object::Hit => &[Receiver::HitObject, Receiver::HitObjectType],
        Object::Patch { .. } | Object::Pointer(..) | Object::Node(..) => &[],
    };
    TABLE
        .iter()
        .filter(move |row| receivers.contains(&row.receiver))
}

/// The rows that have the name and the receiver of `routine`, which is one of them.
pub fn overloads(routine: &Routine) -> impl Iterator<Item = &'static Routine> {
    TABLE
        .iter()
        .filter(|row| row.receiver == routine.receiver && row.name == routine.name)
}

const UINT: Param = Param::In(Ty::UINT);
const FLOAT: Param = Param::In(Ty::FLOAT);

/// A routine that is one op, and is new in shader model 6.`minor`.
pub(super) const fn row(
    name: &'static str,
    receiver: Receiver,
    params: &'static [Param],
    op: Op,
    minor: u8,
) -> Routine {
    let result = match op {
        Op::RayValue(_, value) => value.ty(),
        Op::Hit(op) => op.result(),
        Op::Ray(Ray::Proceed | Ray::ReportHit) => Ty::BOOL,
        _ => Ty::VOID,
    };
    Routine {
        name,
        receiver,
        params,
        result,
        action: Action::Op(op),
        model: ShaderModel(minor),
    }
}

/// A function of the ray tracing pipeline.
const fn pipeline(name: &'static str, params: &'static [Param], op: Ray) -> Routine {
    row(name, Receiver::None, params, Op::Ray(op), TRACE_RAY.model.0)
}

/// A method of a ray query.
const fn query(name: &'static str, params: &'static [Param], op: Ray) -> Routine {
    row(
        name,
        Receiver::Query,
        params,
        Op::Ray(op),
        RAY_QUERY.model.0,
    )
}

/// A function that reads a value of the ray that the pipeline is tracing.
const fn current(name: &'static str, value: RayValue) -> Routine {
    let minor = if matches!(value, RayValue::GeometryIndex) {
        GEOMETRY_INDEX.model.0
    } else {
        CURRENT_RAY.model.0
    };
    row(
        name,
        Receiver::None,
        &[],
        Op::RayValue(RaySource::Pipeline, value),
        minor,
    )
}

/// A method that reads a value of a ray query's candidate hit.
const fn candidate(name: &'static str, value: RayValue) -> Routine {
    row(
        name,
        Receiver::Query,
        &[],
        Op::RayValue(RaySource::Candidate, value),
        RAY_QUERY.model.0,
    )
}

/// A method that reads a value of a ray query's committed hit, or of its ray.
const fn committed(name: &'static str, value: RayValue) -> Routine {
    row(
        name,
        Receiver::Query,
        &[],
        Op::RayValue(RaySource::Committed, value),
        RAY_QUERY.model.0,
    )
}

/// A routine of shader execution reordering.
const fn hit(
    name: &'static str,
    receiver: Receiver,
    params: &'static [Param],
    op: HitOp,
) -> Routine {
    row(
        name,
        receiver,
        params,
        Op::Hit(op),
        op.availability().model.0,
    )
}

/// A method that reads a value of a hit object.
const fn of_hit(name: &'static str, op: HitOp) -> Routine {
    hit(name, Receiver::HitObject, &[], op)
}

/// A method that gives nothing, and replaces its object by the result of `plain`.
const fn updating(plain: Routine) -> Routine {
    let Action::Op(op) = plain.action else {
        panic!("only an op updates an object")
    };
    Routine {
        result: Ty::VOID,
        action: Action::Update(op),
        ..plain
    }
}

/// The `4x3` form of a routine that gives a `3x4` matrix.
const fn transposed(plain: Routine) -> Routine {
    let Action::Op(op) = plain.action else {
        panic!("only an op is transposed")
    };
    Routine {
        result: Ty::matrix(Scalar::F32, 4, 3),
        action: Action::Transposed(op),
        ..plain
    }
}

const fn factors(name: &'static str, params: &'static [Param], factors: Factors) -> Routine {
    Routine {
        name,
        receiver: Receiver::None,
        params,
        result: Ty::VOID,
        action: Action::Factors(factors),
        model: ShaderModel(0),
    }
}

const fn floats(lanes: u16) -> Ty {
    Ty::numeric(Scalar::F32, Shape::of_lanes(lanes))
}

/// The parameters of a `Process…TessFactors`, given how many lanes each kind has. The raw edges and
/// the inside's scale go in. The rounded edges, the rounded inside and the unrounded inside come
/// out.
const fn factor_params(edges: u16, scales: u16, inside: u16) -> [Param; 5] {
    let inside = Param::Out(floats(inside));
    [
        Param::In(floats(edges)),
        Param::In(floats(scales)),
        Param::Out(floats(edges)),
        inside,
        inside,
    ]
}

#[rustfmt::skip]
pub static TABLE: &[Routine] = {
    use Factors::{Axes, Whole};
    use RayValue::*;
    use Summary::{Average, Max, Min};
    use Receiver::{DxNamespace, HitObject, HitObjectType};
    const TRACE: &[Param] = &[Param::Structure, UINT, UINT, UINT, UINT, UINT, Param::Ray, Param::Payload];
    const TRIANGLE: &[Param] = &factor_params(3, 1, 1);
    const QUAD: &[Param] = &factor_params(4, 1, 2);
    const QUAD_2D: &[Param] = &factor_params(4, 2, 2);
    &[
        row("Append", Receiver::Stream, &[Param::Vertex], Op::Emit(Emit::Append), 0),
        row("RestartStrip", Receiver::Stream, &[], Op::Emit(Emit::EndStrip), 0),
        row("SetMeshOutputCounts", Receiver::None, &[UINT, UINT], Op::Emit(Emit::MeshCounts), MESH_OUTPUT.model.0),
        row("DispatchMesh", Receiver::None, &[UINT, UINT, UINT, Param::Data], Op::Emit(Emit::DispatchMesh), DISPATCH_MESH.model.0),
        factors("ProcessIsolineTessFactors", &[FLOAT, FLOAT, Param::Out(Ty::FLOAT), Param::Out(Ty::FLOAT)], Factors::Isoline),
        factors("ProcessTriTessFactorsAvg", TRIANGLE, Whole(Average)),
        factors("ProcessTriTessFactorsMax", TRIANGLE, Whole(Max)),
        factors("ProcessTriTessFactorsMin", TRIANGLE, Whole(Min)),
        factors("ProcessQuadTessFactorsAvg", QUAD, Whole(Average)),
        factors("ProcessQuadTessFactorsMax", QUAD, Whole(Max)),
        factors("ProcessQuadTessFactorsMin", QUAD, Whole(Min)),
        factors("Process2DQuadTessFactorsAvg", QUAD_2D, Axes(Average)),
        factors("Process2DQuadTessFactorsMax", QUAD_2D, Axes(Max)),
        factors("Process2DQuadTessFactorsMin", QUAD_2D, Axes(Min)),
        pipeline("TraceRay", TRACE, Ray::Trace),
        pipeline("CallShader", &[UINT, Param::Payload], Ray::Call),
        pipeline("ReportHit", &[FLOAT, UINT, Param::Data], Ray::ReportHit),
        pipeline("IgnoreHit", &[], Ray::IgnoreHit),
        pipeline("AcceptHitAndEndSearch", &[], Ray::AcceptHit),
        current("DispatchRaysIndex", DispatchIndex),
        current("DispatchRaysDimensions", DispatchSize),
        current("HitKind", HitKind),
        current("RayFlags", Flags),
        current("WorldRayOrigin", WorldOrigin),
        current("WorldRayDirection", WorldDirection),
        current("RayTMin", TMin),
        current("RayTCurrent", T),
        current("ObjectRayOrigin", ObjectOrigin),
        current("ObjectRayDirection", ObjectDirection),
        current("InstanceIndex", InstanceIndex),
        current("InstanceID", InstanceId),
        current("GeometryIndex", GeometryIndex),
        current("PrimitiveIndex", PrimitiveIndex),
        current("ObjectToWorld", ObjectToWorld),
        current("ObjectToWorld3x4", ObjectToWorld),
        transposed(current("ObjectToWorld4x3", ObjectToWorld)),
        current("WorldToObject", WorldToObject),
        current("WorldToObject3x4", WorldToObject),
        transposed(current("WorldToObject4x3", WorldToObject)),
        query("TraceRayInline", &[Param::Structure, UINT, UINT, Param::Ray], Ray::StartQuery),
        query("Proceed", &[], Ray::Proceed),
        query("Abort", &[], Ray::Abort),
        query("CommitNonOpaqueTriangleHit", &[], Ray::CommitTriangle),
        query("CommitProceduralPrimitiveHit", &[FLOAT], Ray::CommitProcedural),
        committed("RayFlags", Flags),
        committed("WorldRayOrigin", WorldOrigin),
        committed("WorldRayDirection", WorldDirection),
        committed("RayTMin", TMin),
        candidate("CandidateType", Status),
        candidate("CandidateProceduralPrimitiveNonOpaque", IsNonOpaque),
        candidate("CandidateTriangleRayT", T),
        candidate("CandidateTriangleBarycentrics", Barycentrics),
        candidate("CandidateTriangleFrontFace", IsFrontFace),
        candidate("CandidateObjectRayOrigin", ObjectOrigin),
        candidate("CandidateObjectRayDirection", ObjectDirection),
        candidate("CandidateInstanceIndex", InstanceIndex),
        candidate("CandidateInstanceID", InstanceId),
        candidate("CandidateInstanceContributionToHitGroupIndex", HitGroupOffset),
        candidate("CandidateGeometryIndex", GeometryIndex),
        candidate("CandidatePrimitiveIndex", PrimitiveIndex),
        candidate("CandidateObjectToWorld3x4", ObjectToWorld),
        transposed(candidate("CandidateObjectToWorld4x3", ObjectToWorld)),
        candidate("CandidateWorldToObject3x4", WorldToObject),
        transposed(candidate("CandidateWorldToObject4x3", WorldToObject)),
        committed("CommittedStatus", Status),
        committed("CommittedRayT", T),
        committed("CommittedTriangleBarycentrics", Barycentrics),
        committed("CommittedTriangleFrontFace", IsFrontFace),
        committed("CommittedObjectRayOrigin", ObjectOrigin),
        committed("CommittedObjectRayDirection", ObjectDirection),
        committed("CommittedInstanceIndex", InstanceIndex),
        committed("CommittedInstanceID", InstanceId),
        committed("CommittedInstanceContributionToHitGroupIndex", HitGroupOffset),
        committed("CommittedGeometryIndex", GeometryIndex),
        committed("CommittedPrimitiveIndex", PrimitiveIndex),
        committed("CommittedObjectToWorld3x4", ObjectToWorld),
        transposed(committed("CommittedObjectToWorld4x3", ObjectToWorld)),
        committed("CommittedWorldToObject3x4", WorldToObject),
        transposed(committed("CommittedWorldToObject4x3", WorldToObject)),
        hit("MaybeReorderThread", DxNamespace, &[Param::HitObject], HitOp::ReorderByHit),
        hit("MaybeReorderThread", DxNamespace, &[UINT, UINT], HitOp::ReorderByHint),
        hit("MaybeReorderThread", DxNamespace, &[Param::HitObject, UINT, UINT], HitOp::ReorderByHitAndHint),
        hit("MakeNop", HitObjectType, &[], HitOp::MakeNop),
        hit("MakeMiss", HitObjectType, &[UINT, UINT, Param::Ray], HitOp::MakeMiss),
        hit("FromRayQuery", HitObjectType, &[Param::Query], HitOp::FromQuery),
        hit("FromRayQuery", HitObjectType, &[Param::Query, UINT, Param::Data], HitOp::FromQueryWithAttributes),
        hit("TraceRay", HitObjectType, TRACE, HitOp::Trace),
        hit("Invoke", HitObjectType, &[Param::HitObject, Param::Payload], HitOp::Invoke),
        hit("GetAttributes", HitObject, &[Param::OutData], HitOp::Attributes),
        hit("LoadLocalRootTableConstant", HitObject, &[UINT], HitOp::RootConstant),
        updating(hit("SetShaderTableIndex", HitObject, &[UINT], HitOp::WithShaderTableIndex)),
        of_hit("GetShaderTableIndex", HitOp::ShaderTableIndex),
        of_hit("IsMiss", HitOp::IsMiss),
        of_hit("IsHit", HitOp::IsHit),
        of_hit("IsNop", HitOp::IsNop),
        of_hit("GetRayFlags", HitOp::RayFlags),
        of_hit("GetRayTMin", HitOp::TMin),
        of_hit("GetRayTCurrent", HitOp::TCurrent),
        of_hit("GetWorldRayOrigin", HitOp::WorldOrigin),
        of_hit("GetWorldRayDirection", HitOp::WorldDirection),
        of_hit("GetObjectRayOrigin", HitOp::ObjectOrigin),
        of_hit("GetObjectRayDirection", HitOp::ObjectDirection),
        of_hit("GetObjectToWorld3x4", HitOp::ObjectToWorld),
        transposed(of_hit("GetObjectToWorld4x3", HitOp::ObjectToWorld)),
        of_hit("GetWorldToObject3x4", HitOp::WorldToObject),
        transposed(of_hit("GetWorldToObject4x3", HitOp::WorldToObject)),
        of_hit("GetGeometryIndex", HitOp::GeometryIndex),
        of_hit("GetInstanceIndex", HitOp::InstanceIndex),
        of_hit("GetInstanceID", HitOp::InstanceId),
        of_hit("GetPrimitiveIndex", HitOp::PrimitiveIndex),
        of_hit("GetHitKind", HitOp::HitKind),
    ]
};

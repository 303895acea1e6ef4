//! The tables of system values: where each is allowed, how it appears there, and its numbers.
//!
//! One semantic can mean different things at different points of the pipeline. `SV_PrimitiveID` is
//! read by an op in a hull shader, is packed into the signature of a pixel shader, and is an error
//! in a vertex shader. DXIL calls such a place a signature point, and calls the meaning there an
//! interpretation. DXC's `docs/DXIL.rst` has the whole table.

use crate::dxil::ops::Op;
use crate::ir::{Rate, SystemValue};
use crate::target::Stage;

/// The three signatures that an entry point can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureKind {
    Input,
    Output,
    /// The patch constants that a hull shader writes and a domain shader reads, or a mesh shader's
    /// primitives.
    PatchConstOrPrim,
}

impl SignatureKind {
    /// The kinds in the order in which metadata and the container list them.
    pub const ALL: [SignatureKind; 3] = [
        SignatureKind::Input,
        SignatureKind::Output,
        SignatureKind::PatchConstOrPrim,
    ];
}

/// A signature point: a place in the pipeline that decides what a semantic means. DXIL's points
/// that treat every semantic alike are one variant here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SigPoint {
    VertexInput,
    /// A vertex or a control point, on its way from one stage to the next.
    InterStage,
    PatchConstant,
    /// What the pipeline tells an invocation of this stage about itself, such as a thread's id.
    Invocation(Stage),
    GeometryOutput,
    MeshVertex,
    MeshPrimitive,
    PixelInput,
    PixelOutput,
}

impl SigPoint {
    /// Returns the signature point of an input or an output of a stage. Its `rate` says what it has
    /// one value for: each vertex, each primitive, the whole patch, or one run of the shader.
    pub fn of(stage: Stage, is_output: bool, rate: Rate) -> SigPoint {
        match (stage, is_output, rate) {
            (.., Rate::Patch) => SigPoint::PatchConstant,
            (.., Rate::Primitive) => SigPoint::MeshPrimitive,
            (Stage::Vertex, false, _) => SigPoint::VertexInput,
            (Stage::Pixel, false, _) => SigPoint::PixelInput,
            (Stage::Pixel, true, _) => SigPoint::PixelOutput,
            (Stage::Geometry, true, _) => SigPoint::GeometryOutput,
            (Stage::Mesh, true, _) => SigPoint::MeshVertex,
            (Stage::Vertex | Stage::Hull | Stage::Domain, true, _) | (.., Rate::Vertex) => {
                SigPoint::InterStage
            }
            _ => SigPoint::Invocation(stage),
        }
    }
}

/// How a semantic appears in a signature at one signature point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SemanticInterpretation {
    /// The element is packed as plain data, even if its name is a system value's.
    Arbitrary,
    /// The element is packed as a system value.
    SystemValue,
    /// The element is packed as a value that the rasteriser generates.
    SystemGenerated,
    /// The element holds clip or cull distances.
    ClipCull,
    /// The element holds tessellation factors.
    TessFactor,
    /// A render target takes the row that its semantic index names.
    Target,
    /// The element is in the signature, but in no row.
    NotPacked,
    /// The element is in the signature but in no row, and this op reads it.
    Shadow(Op),
    /// The value has no element, and this op reads it.
    NotInSignature(Op),
    /// The value has no element, and is always zero.
    Zero,
}

/// Returns how a semantic appears at a signature point, or `None` where DXIL does not allow it.
/// `system` is `None` for a semantic of the user's own. The semantic's shader model and indices
/// have already been checked.
pub fn interpretation(
    system: Option<SystemValue>,
    point: SigPoint,
) -> Option<SemanticInterpretation> {
    match (system, point) {
        (Some(system), _) => system_value_interpretation(system, point),
        (None, SigPoint::Invocation(_) | SigPoint::PixelOutput) => None,
        (None, _) => Some(SemanticInterpretation::Arbitrary),
    }
}

fn system_value_interpretation(
    system: SystemValue,
    point: SigPoint,
) -> Option<SemanticInterpretation> {
    use SemanticInterpretation::{
        Arbitrary, ClipCull, NotInSignature, NotPacked, Shadow, SystemGenerated, Zero,
    };
    use SigPoint::*;
    use Stage::{Amplification, Compute, Domain, Geometry, Hull, Mesh, Node};
    use SystemValue::*;

    let between_stages = matches!(point, InterStage | GeometryOutput | PixelInput);
    let in_thread_group = matches!(point, Invocation(Compute | Mesh | Amplification | Node));

    let interpretation = match (system, point) {
        // Where these values have no effect on the pipeline, they are plain data.
        (
            Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance,
            VertexInput | PatchConstant,
        ) => Arbitrary,
        (InstanceId, _) if between_stages => Arbitrary,

        // The draw call.
        (VertexId | InstanceId, VertexInput) => SemanticInterpretation::SystemValue,
        (StartVertexLocation, VertexInput) => NotInSignature(Op::StartVertexLocation),
        (StartInstanceLocation, VertexInput) => NotInSignature(Op::StartInstanceLocation),
        (ViewId, VertexInput | PixelInput | Invocation(Hull | Domain | Geometry | Mesh)) => {
            NotInSignature(Op::ViewID)
        }

        // Values on their way to the rasteriser.
        (Position | RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate, _)
            if between_stages =>
        {
            SemanticInterpretation::SystemValue
        }
        (ClipDistance | CullDistance, _) if between_stages || point == MeshVertex => ClipCull,

        // Tessellation and geometry shaders.
        (TessFactor | InsideTessFactor, PatchConstant) => SemanticInterpretation::TessFactor,
        (OutputControlPointId, Invocation(Hull)) => NotInSignature(Op::OutputControlPointID),
        (DomainLocation, Invocation(Domain)) => NotInSignature(Op::DomainLocation),
        (PrimitiveId, Invocation(Hull | Domain)) => NotInSignature(Op::PrimitiveID),
        (PrimitiveId, Invocation(Geometry)) => Shadow(Op::PrimitiveID),
        (GsInstanceId, Invocation(Geometry)) => NotInSignature(Op::GsInstanceID),

        // A mesh shader's outputs.
        (Position, MeshVertex) => SemanticInterpretation::SystemValue,
        (
            RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate,
            MeshPrimitive,
        ) => SemanticInterpretation::SystemValue,
        (CullPrimitive, MeshPrimitive) => NotPacked,

        // A pixel shader's inputs, two of which a geometry shader may supply.
        (PrimitiveId | IsFrontFace, GeometryOutput | PixelInput) => SystemGenerated,
        (CullPrimitive, PixelInput) => Zero,
        (SampleIndex, PixelInput) => Shadow(Op::SampleIndex),
        (Coverage, PixelInput) => NotInSignature(Op::Coverage),
        (InnerCoverage, PixelInput) => NotInSignature(Op::InnerCoverage),
        (Barycentrics, PixelInput) => NotPacked,

        // A pixel shader's outputs.
        (Target, PixelOutput) => SemanticInterpretation::Target,
        (Coverage | Depth | DepthGreaterEqual | DepthLessEqual | StencilRef, PixelOutput) => {
            NotPacked
        }

        // The ids of a thread and of its group.
        (DispatchThreadId, _) if in_thread_group => NotInSignature(Op::ThreadId),
        (GroupId, _) if in_thread_group => NotInSignature(Op::GroupId),
        (GroupThreadId, _) if in_thread_group => NotInSignature(Op::ThreadIdInGroup),
        (GroupIndex, _) if in_thread_group => NotInSignature(Op::FlattenedThreadIdInGroup),

        _ => return None,
    };
    Some(interpretation)
}

/// The type that each row of a system value must have in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SemanticType {
    /// One float.
    Float,
    /// A vector of this many floats.
    FloatVector(u8),
    /// Any number of floats.
    AnyFloats,
    /// One unsigned integer.
    Uint,
    /// One `bool`.
    Bool,
    Any,
}

/// The numbers and the type of a system value in a signature.
pub struct SemanticInfo {
    /// DXIL's `SemanticKind`, which metadata and the `PSV0` part use.
    pub semantic_kind: u8,
    /// Direct3D's `D3D_NAME`, which the signature parts use.
    pub d3d_name: u32,
    pub allowed_type: SemanticType,
}

/// Looks up a system value that can be in a signature. `None` is an arbitrary semantic.
#[rustfmt::skip]
pub fn semantic_info(system: Option<SystemValue>) -> SemanticInfo {
    use SemanticType::*;
    use SystemValue::*;

    let row = |semantic_kind, d3d_name, allowed_type| {
        SemanticInfo { semantic_kind, d3d_name, allowed_type }
    };
    match system {
        //                          SemanticKind  D3D_NAME  type
        Some(VertexId)               => row(1,    6,        Uint),
        Some(InstanceId)             => row(2,    8,        Uint),
        Some(Position)               => row(3,    1,        FloatVector(4)),
        Some(RenderTargetArrayIndex) => row(4,    4,        Uint),
        Some(ViewportArrayIndex)     => row(5,    5,        Uint),
        Some(ClipDistance)           => row(6,    2,        AnyFloats),
        Some(CullDistance)           => row(7,    3,        AnyFloats),
        Some(PrimitiveId)            => row(10,   7,        Uint),
        Some(SampleIndex)            => row(12,   10,       Uint),
        Some(IsFrontFace)            => row(13,   9,        Uint),
        Some(Coverage)               => row(14,   66,       Uint),
        Some(Target)                 => row(16,   64,       Any),
        Some(Depth)                  => row(17,   65,       Float),
        Some(DepthLessEqual)         => row(18,   68,       Float),
        Some(DepthGreaterEqual)      => row(19,   67,       Float),
        Some(StencilRef)             => row(20,   69,       Uint),
        // The `D3D_NAME`s of the two tessellation factors depend on the domain.
        Some(TessFactor)             => row(25,   0,        Float),
        Some(InsideTessFactor)       => row(26,   0,        Float),
        Some(Barycentrics)           => row(28,   23,       FloatVector(3)),
        Some(ShadingRate)            => row(29,   24,       Uint),
        Some(CullPrimitive)          => row(30,   25,       Bool),
        _                            => row(0,    0,        Any),
    }
}

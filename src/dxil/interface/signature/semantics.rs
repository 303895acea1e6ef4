//! What each system value is in DXIL, at each place where a stage can have it.

use crate::dxil::ops::Op;
use crate::ir::{Rate, SystemValue};
use crate::target::Stage;

/// The three signatures that an entry point can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureKind {
    Input,
    Output,
    /// The patch constants that a hull shader writes and a domain shader reads, or a mesh shader's primitives.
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
    /// What the pipeline tells an invocation of this stage about itself.
    Invocation(Stage),
    GeometryOutput,
    MeshVertex,
    MeshPrimitive,
    PixelInput,
    PixelOutput,
}

impl SigPoint {
    /// Returns the signature point of an input or an output of a stage.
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
    SystemValue,
    /// The value is made by the rasteriser.
    SystemGenerated,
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
/// Lowering has checked the semantic's shader model and indices.
pub fn interpretation(
    system: Option<SystemValue>,
    point: SigPoint,
) -> Option<SemanticInterpretation> {
    use SigPoint::*;
    use Stage::{Amplification, Compute, Domain, Geometry, Hull, Mesh};
    use SystemValue::*;
    let Some(system) = system else {
        return (!matches!(point, Invocation(_) | PixelOutput))
            .then_some(SemanticInterpretation::Arbitrary);
    };
    let (on_the_way, in_group) = (
        matches!(point, InterStage | GeometryOutput | PixelInput),
        matches!(point, Invocation(Compute | Mesh | Amplification)),
    );
    Some(match (system, point) {
        (
            Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance,
            VertexInput | PatchConstant,
        ) => SemanticInterpretation::Arbitrary,
        (VertexId | InstanceId, VertexInput) => SemanticInterpretation::SystemValue,
        (StartVertexLocation, VertexInput) => {
            SemanticInterpretation::NotInSignature(Op::StartVertexLocation)
        }
        (StartInstanceLocation, VertexInput) => {
            SemanticInterpretation::NotInSignature(Op::StartInstanceLocation)
        }
        (ViewId, VertexInput | PixelInput | Invocation(Hull | Domain | Geometry | Mesh)) => {
            SemanticInterpretation::NotInSignature(Op::ViewID)
        }
        (InstanceId, _) if on_the_way => SemanticInterpretation::Arbitrary,
        (Position | RenderTargetArrayIndex | ViewportArrayIndex, _) if on_the_way => {
            SemanticInterpretation::SystemValue
        }
        (ShadingRate, _) if on_the_way => SemanticInterpretation::SystemValue,
        (ClipDistance | CullDistance, _) if on_the_way || point == MeshVertex => {
            SemanticInterpretation::ClipCull
        }
        (TessFactor | InsideTessFactor, PatchConstant) => SemanticInterpretation::TessFactor,
        (OutputControlPointId, Invocation(Hull)) => {
            SemanticInterpretation::NotInSignature(Op::OutputControlPointID)
        }
        (DomainLocation, Invocation(Domain)) => {
            SemanticInterpretation::NotInSignature(Op::DomainLocation)
        }
        (PrimitiveId, Invocation(Hull | Domain)) => {
            SemanticInterpretation::NotInSignature(Op::PrimitiveID)
        }
        (PrimitiveId, Invocation(Geometry)) => SemanticInterpretation::Shadow(Op::PrimitiveID),
        (GsInstanceId, Invocation(Geometry)) => {
            SemanticInterpretation::NotInSignature(Op::GsInstanceID)
        }
        (Position, MeshVertex) => SemanticInterpretation::SystemValue,
        (
            RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate,
            MeshPrimitive,
        ) => SemanticInterpretation::SystemValue,
        (CullPrimitive, MeshPrimitive) => SemanticInterpretation::NotPacked,
        (CullPrimitive, PixelInput) => SemanticInterpretation::Zero,
        (PrimitiveId | IsFrontFace, GeometryOutput | PixelInput) => {
            SemanticInterpretation::SystemGenerated
        }
        (SampleIndex, PixelInput) => SemanticInterpretation::Shadow(Op::SampleIndex),
        (Coverage, PixelInput) => SemanticInterpretation::NotInSignature(Op::Coverage),
        (InnerCoverage, PixelInput) => SemanticInterpretation::NotInSignature(Op::InnerCoverage),
        (Barycentrics, PixelInput) => SemanticInterpretation::NotPacked,
        (Target, PixelOutput) => SemanticInterpretation::Target,
        (Coverage | Depth | DepthGreaterEqual | DepthLessEqual | StencilRef, PixelOutput) => {
            SemanticInterpretation::NotPacked
        }
        (DispatchThreadId, _) if in_group => SemanticInterpretation::NotInSignature(Op::ThreadId),
        (GroupId, _) if in_group => SemanticInterpretation::NotInSignature(Op::GroupId),
        (GroupThreadId, _) if in_group => {
            SemanticInterpretation::NotInSignature(Op::ThreadIdInGroup)
        }
        (GroupIndex, _) if in_group => {
            SemanticInterpretation::NotInSignature(Op::FlattenedThreadIdInGroup)
        }
        _ => return None,
    })
}

/// The types that a system value may have in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SemanticType {
    /// This many floats, or any number for 0.
    Floats(u8),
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
pub fn semantic_info(system: Option<SystemValue>) -> SemanticInfo {
    use SystemValue::*;
    let (kind, name, form) = match system {
        Some(VertexId) => (1, 6, SemanticType::Uint),
        Some(InstanceId) => (2, 8, SemanticType::Uint),
        Some(Position) => (3, 1, SemanticType::Floats(4)),
        Some(RenderTargetArrayIndex) => (4, 4, SemanticType::Uint),
        Some(ViewportArrayIndex) => (5, 5, SemanticType::Uint),
        Some(ClipDistance) => (6, 2, SemanticType::Floats(0)),
        Some(CullDistance) => (7, 3, SemanticType::Floats(0)),
        Some(PrimitiveId) => (10, 7, SemanticType::Uint),
        Some(SampleIndex) => (12, 10, SemanticType::Uint),
        Some(IsFrontFace) => (13, 9, SemanticType::Uint),
        Some(Coverage) => (14, 66, SemanticType::Uint),
        Some(Target) => (16, 64, SemanticType::Any),
        Some(Depth) => (17, 65, SemanticType::Floats(1)),
        Some(DepthLessEqual) => (18, 68, SemanticType::Floats(1)),
        Some(DepthGreaterEqual) => (19, 67, SemanticType::Floats(1)),
        Some(StencilRef) => (20, 69, SemanticType::Uint),
        // The names of these two depend on the domain.
        Some(TessFactor) => (25, 0, SemanticType::Floats(1)),
        Some(InsideTessFactor) => (26, 0, SemanticType::Floats(1)),
        Some(Barycentrics) => (28, 23, SemanticType::Floats(3)),
        Some(ShadingRate) => (29, 24, SemanticType::Uint),
        Some(CullPrimitive) => (30, 25, SemanticType::Bool),
        _ => (0, 0, SemanticType::Any),
    };
    SemanticInfo {
        semantic_kind: kind,
        d3d_name: name,
        allowed_type: form,
    }
}

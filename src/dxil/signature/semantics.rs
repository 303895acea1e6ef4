//! What each system value is in DXIL, at each place where a stage can have it.

use crate::dxil::ops::Op;
use crate::ir::{Rate, SystemValue};
use crate::target::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
    /// The patch constants that a hull shader writes and a domain shader reads, or a mesh shader's primitives.
    Patch,
}

impl Side {
    pub const ALL: [Side; 3] = [Side::Input, Side::Output, Side::Patch];
}

/// The places that differ in what a semantic means there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexInput,
    /// A vertex or a control point, on its way from one stage to the next.
    Between,
    PatchConstant,
    /// What the pipeline tells an invocation of this stage about itself.
    Invocation(Stage),
    GeometryOutput,
    MeshVertex,
    MeshPrimitive,
    PixelInput,
    PixelOutput,
}

impl Point {
    pub fn of(stage: Stage, is_output: bool, rate: Rate) -> Point {
        match (stage, is_output, rate) {
            (.., Rate::Patch) => Point::PatchConstant,
            (.., Rate::Primitive) => Point::MeshPrimitive,
            (Stage::Vertex, false, _) => Point::VertexInput,
            (Stage::Pixel, false, _) => Point::PixelInput,
            (Stage::Pixel, true, _) => Point::PixelOutput,
            (Stage::Geometry, true, _) => Point::GeometryOutput,
            (Stage::Mesh, true, _) => Point::MeshVertex,
            (Stage::Vertex | Stage::Hull | Stage::Domain, true, _) | (.., Rate::Vertex) => {
                Point::Between
            }
            _ => Point::Invocation(stage),
        }
    }
}

/// How a semantic appears in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Packed as plain data, even if its name is a system value's.
    Arbitrary,
    System,
    /// Made by the rasteriser.
    Generated,
    Distance,
    /// A tessellation factor.
    Factor,
    /// It takes the row that its index names.
    Target,
    /// In the signature, but in no row.
    Unpacked,
    /// In the signature, in no row, and read by this op.
    Shadow(Op),
    /// Not in the signature: read by this op.
    Absent(Op),
    /// Not in the signature, and always zero.
    Zero,
}

/// `None` where DXIL has no such semantic. Lowering has checked its shader model and its indices.
pub fn role(system: Option<SystemValue>, point: Point) -> Option<Role> {
    use Point::*;
    use Stage::{Amplification, Compute, Domain, Geometry, Hull, Mesh};
    use SystemValue::*;
    let Some(system) = system else {
        return (!matches!(point, Invocation(_) | PixelOutput)).then_some(Role::Arbitrary);
    };
    let (on_the_way, in_group) = (
        matches!(point, Between | GeometryOutput | PixelInput),
        matches!(point, Invocation(Compute | Mesh | Amplification)),
    );
    Some(match (system, point) {
        (
            Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance,
            VertexInput | PatchConstant,
        ) => Role::Arbitrary,
        (VertexId | InstanceId, VertexInput) => Role::System,
        (StartVertexLocation, VertexInput) => Role::Absent(Op::StartVertexLocation),
        (StartInstanceLocation, VertexInput) => Role::Absent(Op::StartInstanceLocation),
        (ViewId, VertexInput | PixelInput | Invocation(Hull | Domain | Geometry | Mesh)) => {
            Role::Absent(Op::ViewID)
        }
        (InstanceId, _) if on_the_way => Role::Arbitrary,
        (Position | RenderTargetArrayIndex | ViewportArrayIndex, _) if on_the_way => Role::System,
        (ShadingRate, _) if on_the_way => Role::System,
        (ClipDistance | CullDistance, _) if on_the_way || point == MeshVertex => Role::Distance,
        (TessFactor | InsideTessFactor, PatchConstant) => Role::Factor,
        (OutputControlPointId, Invocation(Hull)) => Role::Absent(Op::OutputControlPointID),
        (DomainLocation, Invocation(Domain)) => Role::Absent(Op::DomainLocation),
        (PrimitiveId, Invocation(Hull | Domain)) => Role::Absent(Op::PrimitiveID),
        (PrimitiveId, Invocation(Geometry)) => Role::Shadow(Op::PrimitiveID),
        (GsInstanceId, Invocation(Geometry)) => Role::Absent(Op::GsInstanceID),
        (Position, MeshVertex) => Role::System,
        (
            RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate,
            MeshPrimitive,
        ) => Role::System,
        (CullPrimitive, MeshPrimitive) => Role::Unpacked,
        (CullPrimitive, PixelInput) => Role::Zero,
        (PrimitiveId | IsFrontFace, GeometryOutput | PixelInput) => Role::Generated,
        (SampleIndex, PixelInput) => Role::Shadow(Op::SampleIndex),
        (Coverage, PixelInput) => Role::Absent(Op::Coverage),
        (InnerCoverage, PixelInput) => Role::Absent(Op::InnerCoverage),
        (Barycentrics, PixelInput) => Role::Unpacked,
        (Target, PixelOutput) => Role::Target,
        (Coverage | Depth | DepthGreaterEqual | DepthLessEqual | StencilRef, PixelOutput) => {
            Role::Unpacked
        }
        (DispatchThreadId, _) if in_group => Role::Absent(Op::ThreadId),
        (GroupId, _) if in_group => Role::Absent(Op::GroupId),
        (GroupThreadId, _) if in_group => Role::Absent(Op::ThreadIdInGroup),
        (GroupIndex, _) if in_group => Role::Absent(Op::FlattenedThreadIdInGroup),
        _ => return None,
    })
}

/// The types that a system value may have in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// This many floats, or any number for 0.
    Floats(u8),
    /// One unsigned integer.
    Count,
    /// One `bool`.
    Flag,
    Any,
}

pub struct Facts {
    /// Its number in metadata and in the pipeline state.
    pub kind: u8,
    /// Its number in a signature part, which is Direct3D's `D3D_NAME`.
    pub name: u32,
    pub form: Form,
}

/// Only of a system value that can be in a signature.
pub fn facts(system: Option<SystemValue>) -> Facts {
    use SystemValue::*;
    let (kind, name, form) = match system {
        Some(VertexId) => (1, 6, Form::Count),
        Some(InstanceId) => (2, 8, Form::Count),
        Some(Position) => (3, 1, Form::Floats(4)),
        Some(RenderTargetArrayIndex) => (4, 4, Form::Count),
        Some(ViewportArrayIndex) => (5, 5, Form::Count),
        Some(ClipDistance) => (6, 2, Form::Floats(0)),
        Some(CullDistance) => (7, 3, Form::Floats(0)),
        Some(PrimitiveId) => (10, 7, Form::Count),
        Some(SampleIndex) => (12, 10, Form::Count),
        Some(IsFrontFace) => (13, 9, Form::Count),
        Some(Coverage) => (14, 66, Form::Count),
        Some(Target) => (16, 64, Form::Any),
        Some(Depth) => (17, 65, Form::Floats(1)),
        Some(DepthLessEqual) => (18, 68, Form::Floats(1)),
        Some(DepthGreaterEqual) => (19, 67, Form::Floats(1)),
        Some(StencilRef) => (20, 69, Form::Count),
        // The names of these two depend on the domain.
        Some(TessFactor) => (25, 0, Form::Floats(1)),
        Some(InsideTessFactor) => (26, 0, Form::Floats(1)),
        Some(Barycentrics) => (28, 23, Form::Floats(3)),
        Some(ShadingRate) => (29, 24, Form::Count),
        Some(CullPrimitive) => (30, 25, Form::Flag),
        _ => (0, 0, Form::Any),
    };
    Facts { kind, name, form }
}

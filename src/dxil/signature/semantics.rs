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
            (Stage::Vertex | Stage::Hull | Stage::Domain, true, _) | (.., Rate::Vertex) => Point::Between,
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

/// The role of a semantic and the first shader model 6.N that allows it there.
pub fn role(system: Option<SystemValue>, point: Point) -> Option<(Role, u8)> {
    use Point::*;
    use Stage::{Amplification, Compute, Domain, Geometry, Hull, Mesh};
    use SystemValue::*;
    let Some(system) = system else {
        return (!matches!(point, Invocation(_) | PixelOutput)).then_some((Role::Arbitrary, 0));
    };
    let (on_the_way, in_group) = (
        matches!(point, Between | GeometryOutput | PixelInput),
        matches!(point, Invocation(Compute | Mesh | Amplification)),
    );
    Some(match (system, point) {
        (
            Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance,
            VertexInput | PatchConstant,
        ) => (Role::Arbitrary, 0),
        (VertexId | InstanceId, VertexInput) => (Role::System, 0),
        (StartVertexLocation, VertexInput) => (Role::Absent(Op::StartVertexLocation), 8),
        (StartInstanceLocation, VertexInput) => (Role::Absent(Op::StartInstanceLocation), 8),
        (ViewId, VertexInput | PixelInput | Invocation(Hull | Domain | Geometry | Mesh)) => {
            (Role::Absent(Op::ViewID), 1)
        }
        (InstanceId, _) if on_the_way => (Role::Arbitrary, 0),
        (Position | RenderTargetArrayIndex | ViewportArrayIndex, _) if on_the_way => (Role::System, 0),
        (ShadingRate, _) if on_the_way => (Role::System, 4),
        (ClipDistance | CullDistance, _) if on_the_way || point == MeshVertex => (Role::Distance, 0),
        (TessFactor | InsideTessFactor, PatchConstant) => (Role::Factor, 0),
        (OutputControlPointId, Invocation(Hull)) => (Role::Absent(Op::OutputControlPointID), 0),
        (DomainLocation, Invocation(Domain)) => (Role::Absent(Op::DomainLocation), 0),
        (PrimitiveId, Invocation(Hull | Domain)) => (Role::Absent(Op::PrimitiveID), 0),
        (PrimitiveId, Invocation(Geometry)) => (Role::Shadow(Op::PrimitiveID), 0),
        (GsInstanceId, Invocation(Geometry)) => (Role::Absent(Op::GsInstanceID), 0),
        (Position, MeshVertex) => (Role::System, 0),
        (RenderTargetArrayIndex | ViewportArrayIndex | PrimitiveId | ShadingRate, MeshPrimitive) => (Role::System, 0),
        (CullPrimitive, MeshPrimitive) => (Role::Unpacked, 0),
        (CullPrimitive, PixelInput) => (Role::Zero, 0),
        (PrimitiveId | IsFrontFace, GeometryOutput | PixelInput) => (Role::Generated, 0),
        (SampleIndex, PixelInput) => (Role::Shadow(Op::SampleIndex), 0),
        (Coverage, PixelInput) => (Role::Absent(Op::Coverage), 0),
        (InnerCoverage, PixelInput) => (Role::Absent(Op::InnerCoverage), 0),
        (Barycentrics, PixelInput) => (Role::Unpacked, 1),
        (Target, PixelOutput) => (Role::Target, 0),
        (Coverage | Depth | DepthGreaterEqual | DepthLessEqual | StencilRef, PixelOutput) => (Role::Unpacked, 0),
        (DispatchThreadId, _) if in_group => (Role::Absent(Op::ThreadId), 0),
        (GroupId, _) if in_group => (Role::Absent(Op::GroupId), 0),
        (GroupThreadId, _) if in_group => (Role::Absent(Op::ThreadIdInGroup), 0),
        (GroupIndex, _) if in_group => (Role::Absent(Op::FlattenedThreadIdInGroup), 0),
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
    pub highest_index: u32,
}

/// Only of a system value that can be in a signature.
pub fn facts(system: Option<SystemValue>) -> Facts {
    use SystemValue::*;
    let (kind, name, form, highest_index) = match system {
        Some(VertexId) => (1, 6, Form::Count, 0),
        Some(InstanceId) => (2, 8, Form::Count, 0),
        Some(Position) => (3, 1, Form::Floats(4), 0),
        Some(RenderTargetArrayIndex) => (4, 4, Form::Count, 0),
        Some(ViewportArrayIndex) => (5, 5, Form::Count, 0),
        Some(ClipDistance) => (6, 2, Form::Floats(0), u32::MAX),
        Some(CullDistance) => (7, 3, Form::Floats(0), u32::MAX),
        Some(PrimitiveId) => (10, 7, Form::Count, 0),
        Some(SampleIndex) => (12, 10, Form::Count, 0),
        Some(IsFrontFace) => (13, 9, Form::Count, 0),
        Some(Coverage) => (14, 66, Form::Count, 0),
        Some(Target) => (16, 64, Form::Any, 7),
        Some(Depth) => (17, 65, Form::Floats(1), 0),
        Some(DepthLessEqual) => (18, 68, Form::Floats(1), 0),
        Some(DepthGreaterEqual) => (19, 67, Form::Floats(1), 0),
        Some(StencilRef) => (20, 69, Form::Count, 0),
        // The names of these two depend on the domain.
        Some(TessFactor) => (25, 0, Form::Floats(1), 3),
        Some(InsideTessFactor) => (26, 0, Form::Floats(1), 1),
        Some(Barycentrics) => (28, 23, Form::Floats(3), 1),
        Some(ShadingRate) => (29, 24, Form::Count, 0),
        Some(CullPrimitive) => (30, 25, Form::Flag, 0),
        _ => (0, 0, Form::Any, u32::MAX),
    };
    Facts { kind, name, form, highest_index }
}

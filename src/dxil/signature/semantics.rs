//! What each system value is in DXIL, at each place where a stage can have it.

use crate::dxil::ops::Op;
use crate::ir::SystemValue;
use crate::target::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Input,
    Output,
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
    /// It takes the row that its index names.
    Target,
    /// In the signature, but in no row.
    Unpacked,
    /// In the signature, in no row, and read by this op.
    Shadow(Op),
    /// Not in the signature: read by this op.
    Absent(Op),
}

/// The role of a semantic and the first shader model 6.N that allows it there.
pub fn role(system: Option<SystemValue>, stage: Stage, side: Side) -> Option<(Role, u8)> {
    use Side::{Input, Output};
    use Stage::{Compute, Pixel, Vertex};
    use SystemValue::*;
    let between_stages = matches!((stage, side), (Vertex, Output) | (Pixel, Input));
    let Some(system) = system else {
        return (between_stages || stage == Vertex).then_some((Role::Arbitrary, 0));
    };
    Some(match (system, stage, side) {
        (Position | RenderTargetArrayIndex | ViewportArrayIndex | ClipDistance | CullDistance, Vertex, Input) => {
            (Role::Arbitrary, 0)
        }
        (VertexId | InstanceId, Vertex, Input) => (Role::System, 0),
        (StartVertexLocation, Vertex, Input) => (Role::Absent(Op::StartVertexLocation), 8),
        (StartInstanceLocation, Vertex, Input) => (Role::Absent(Op::StartInstanceLocation), 8),
        (ViewId, Vertex | Pixel, Input) => (Role::Absent(Op::ViewID), 1),
        (InstanceId, ..) if between_stages => (Role::Arbitrary, 0),
        (Position | RenderTargetArrayIndex | ViewportArrayIndex, ..) if between_stages => (Role::System, 0),
        (ShadingRate, ..) if between_stages => (Role::System, 4),
        (ClipDistance | CullDistance, ..) if between_stages => (Role::Distance, 0),
        (PrimitiveId | IsFrontFace, Pixel, Input) => (Role::Generated, 0),
        (SampleIndex, Pixel, Input) => (Role::Shadow(Op::SampleIndex), 0),
        (Coverage, Pixel, Input) => (Role::Absent(Op::Coverage), 0),
        (InnerCoverage, Pixel, Input) => (Role::Absent(Op::InnerCoverage), 0),
        (Barycentrics, Pixel, Input) => (Role::Unpacked, 1),
        (Target, Pixel, Output) => (Role::Target, 0),
        (Coverage | Depth | DepthGreaterEqual | DepthLessEqual | StencilRef, Pixel, Output) => (Role::Unpacked, 0),
        (DispatchThreadId, Compute, Input) => (Role::Absent(Op::ThreadId), 0),
        (GroupId, Compute, Input) => (Role::Absent(Op::GroupId), 0),
        (GroupThreadId, Compute, Input) => (Role::Absent(Op::ThreadIdInGroup), 0),
        (GroupIndex, Compute, Input) => (Role::Absent(Op::FlattenedThreadIdInGroup), 0),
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
        Some(Barycentrics) => (28, 23, Form::Floats(3), 1),
        Some(ShadingRate) => (29, 24, Form::Count, 0),
        _ => (0, 0, Form::Any, u32::MAX),
    };
    Facts { kind, name, form, highest_index }
}

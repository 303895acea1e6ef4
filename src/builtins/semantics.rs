//! Which stages read and write each system value, and the type it must have.

use crate::ir::SystemValue;
use crate::target::{ShaderModel, Stages};
use crate::types::{Scalar, Ty};

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub inputs: Stages,
    pub outputs: Stages,
    /// The widest type. A declaration may have fewer lanes, or another element of the same class.
    pub ty: Ty,
    /// The highest semantic index.
    pub last_index: u32,
    pub model: ShaderModel,
}

pub fn system_value(semantic: &str) -> Option<SystemValue> {
    SystemValue::ALL.iter().copied().find(|known| known.name().eq_ignore_ascii_case(semantic))
}

/// `TEXCOORD3` as `TEXCOORD` and 3.
pub fn split_index(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|character: char| character.is_ascii_digit());
    (name, if name.len() == semantic.len() { 0 } else { semantic[name.len()..].parse().unwrap_or(u32::MAX) })
}

pub fn rule(value: SystemValue) -> Rule {
    use SystemValue::*;
    let (none, vertex, pixel, groups) = (Stages::empty(), Stages::VERTEX, Stages::PIXEL, Stages::GROUPS);
    let (float4, uint3, any_index) = (Ty::vector(Scalar::F32, 4), Ty::vector(Scalar::U32, 3), u32::MAX);
    let (inputs, outputs, ty, last_index, minor) = match value {
        Position => (pixel, vertex, float4, 0, 0),
        ClipDistance | CullDistance => (pixel, vertex, float4, any_index, 0),
        VertexId => (vertex, none, Ty::UINT, 0, 0),
        InstanceId => (vertex, none, Ty::UINT, 0, 0),
        StartVertexLocation | StartInstanceLocation => (vertex, none, Ty::UINT, 0, 8),
        PrimitiveId | SampleIndex | InnerCoverage => (pixel, none, Ty::UINT, 0, 0),
        RenderTargetArrayIndex | ViewportArrayIndex => (pixel, vertex, Ty::UINT, 0, 0),
        ViewId => (vertex | pixel, none, Ty::UINT, 0, 1),
        ShadingRate => (pixel, vertex, Ty::UINT, 0, 4),
        IsFrontFace => (pixel, none, Ty::BOOL, 0, 0),
        Coverage => (pixel, pixel, Ty::UINT, 0, 0),
        Barycentrics => (pixel, none, Ty::vector(Scalar::F32, 3), 1, 1),
        Target => (none, pixel, float4, 7, 0),
        Depth | DepthGreaterEqual | DepthLessEqual => (none, pixel, Ty::FLOAT, 0, 0),
        StencilRef => (none, pixel, Ty::UINT, 0, 0),
        DispatchThreadId | GroupId | GroupThreadId => (groups, none, uint3, 0, 0),
        OutputControlPointId | DomainLocation | TessFactor | InsideTessFactor | GsInstanceId | CullPrimitive => {
            (none, none, Ty::UINT, 0, 0)
        }
        GroupIndex => (groups, none, Ty::UINT, 0, 0),
    };
    Rule { inputs, outputs, ty, last_index, model: ShaderModel(minor) }
}

/// Whether the value passes like any other semantic where it has no meaning of its own, as `SV_Position` does into a
/// vertex shader.
pub fn is_ordinary(value: SystemValue, stage: Stages, output: bool) -> bool {
    use SystemValue::*;
    match value {
        Position | ClipDistance | CullDistance | RenderTargetArrayIndex | ViewportArrayIndex => {
            stage == Stages::VERTEX && !output
        }
        InstanceId => stage == if output { Stages::VERTEX } else { Stages::PIXEL },
        _ => false,
    }
}

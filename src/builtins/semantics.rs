//! Where each system value, such as `SV_Position`, may be used, and the type that it must have.
//!
//! A stage is too coarse a unit for that. `SV_PrimitiveID` may be a hull shader's parameter, but
//! not a member of its input vertices. So the rules speak of [`SignaturePoints`], as DXIL does.

use crate::ir::SystemValue;
use crate::target::{ShaderModel, Stages};
use crate::types::{Scalar, Ty};

bitflags::bitflags! {
    /// The places where a value enters or leaves a stage.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct SignaturePoints: u32 {
        const VERTEX_INPUT = 1;
        const VERTEX_OUTPUT = 1 << 1;
        /// One vertex of the primitive or the patch that a geometry, a hull or a domain shader
        /// gets.
        const INCOMING_VERTEX = 1 << 2;
        const HULL_INPUT = 1 << 3;
        const HULL_OUTPUT = 1 << 4;
        /// A parameter of a hull shader's patch constant function.
        const PATCH_INPUT = 1 << 5;
        const PATCH_OUTPUT = 1 << 6;
        const DOMAIN_INPUT = 1 << 7;
        const DOMAIN_OUTPUT = 1 << 8;
        const GEOMETRY_INPUT = 1 << 9;
        const GEOMETRY_OUTPUT = 1 << 10;
        const PIXEL_INPUT = 1 << 11;
        const PIXEL_OUTPUT = 1 << 12;
        /// A parameter of a compute or an amplification shader.
        const COMPUTE_INPUT = 1 << 13;
        const MESH_INPUT = 1 << 14;
        const MESH_VERTEX = 1 << 15;
        const MESH_PRIMITIVE = 1 << 16;
    }
}

impl SignaturePoints {
    /// The inputs of the stages that run in thread groups.
    pub const GROUP_INPUTS: SignaturePoints =
        SignaturePoints::COMPUTE_INPUT.union(SignaturePoints::MESH_INPUT);
    /// The points at which only the pipeline gives values, so every semantic is a system value.
    pub const SYSTEM_ONLY: SignaturePoints = SignaturePoints::GROUP_INPUTS
        .union(SignaturePoints::HULL_INPUT)
        .union(SignaturePoints::PATCH_INPUT)
        .union(SignaturePoints::GEOMETRY_INPUT);
    /// The points that a vertex passes on its way to the pixel shader, apart from a mesh shader's.
    const RASTERIZED: SignaturePoints = SignaturePoints::VERTEX_OUTPUT
        .union(SignaturePoints::INCOMING_VERTEX)
        .union(SignaturePoints::HULL_OUTPUT)
        .union(SignaturePoints::DOMAIN_OUTPUT)
        .union(SignaturePoints::GEOMETRY_OUTPUT)
        .union(SignaturePoints::PIXEL_INPUT);

    /// The stages that have one of these points as an output or, if not `is_output`, as an input.
    fn stages(self, is_output: bool) -> Stages {
        use SignaturePoints as P;
        // Each stage, with its input points and its output points.
        #[rustfmt::skip]
        let table = [
            (Stages::VERTEX, P::VERTEX_INPUT, P::VERTEX_OUTPUT),
            (Stages::HULL, P::INCOMING_VERTEX | P::HULL_INPUT | P::PATCH_INPUT, P::HULL_OUTPUT | P::PATCH_OUTPUT),
            (Stages::DOMAIN, P::INCOMING_VERTEX | P::DOMAIN_INPUT, P::DOMAIN_OUTPUT),
            (Stages::GEOMETRY, P::INCOMING_VERTEX | P::GEOMETRY_INPUT, P::GEOMETRY_OUTPUT),
            (Stages::PIXEL, P::PIXEL_INPUT, P::PIXEL_OUTPUT),
            (Stages::COMPUTE | Stages::AMPLIFICATION | Stages::NODE, P::COMPUTE_INPUT, P::empty()),
            (Stages::MESH, P::MESH_INPUT, P::MESH_VERTEX | P::MESH_PRIMITIVE),
        ];
        let mut stages = Stages::empty();
        for (stage, inputs, outputs) in table {
            if self.intersects(if is_output { outputs } else { inputs }) {
                stages |= stage;
            }
        }
        stages
    }
}

/// The rules for one system value.
#[derive(Clone, Copy, Debug)]
pub struct SemanticRule {
    /// Where it may be used.
    pub points: SignaturePoints,
    /// The stages that may have it as an input.
    pub inputs: Stages,
    /// The stages that may have it as an output.
    pub outputs: Stages,
    /// Where it has no meaning of its own and is passed like any other semantic, as `SV_Position`
    /// is into a vertex shader.
    pub ordinary: SignaturePoints,
    /// The widest type. A declaration may have fewer lanes, or another element of the same class.
    pub ty: Ty,
    /// The highest semantic index. If that is above 0, the value may be declared as an array.
    pub last_index: u32,
    /// The oldest shader model that has it.
    pub model: ShaderModel,
}

/// The system value that a semantic names, whatever its case. The index must have been split off.
pub fn system_value(semantic: &str) -> Option<SystemValue> {
    if !semantic.get(..3)?.eq_ignore_ascii_case("SV_") {
        return None;
    }
    let mut values = SystemValue::ALL.iter().copied();
    values.find(|value| value.name().eq_ignore_ascii_case(semantic))
}

/// The system value that Direct3D 9 meant by a semantic at this point, which `-Gec` brings back.
pub fn modern_name(semantic: &str, point: SignaturePoints) -> Option<&'static str> {
    const LEGACY: [(&str, SignaturePoints, SystemValue); 4] = [
        (
            "POSITION",
            SignaturePoints::VERTEX_OUTPUT,
            SystemValue::Position,
        ),
        ("VPOS", SignaturePoints::PIXEL_INPUT, SystemValue::Position),
        ("COLOR", SignaturePoints::PIXEL_OUTPUT, SystemValue::Target),
        ("DEPTH", SignaturePoints::PIXEL_OUTPUT, SystemValue::Depth),
    ];
    for (old_name, old_point, value) in LEGACY {
        if old_point == point && old_name.eq_ignore_ascii_case(semantic) {
            return Some(value.name());
        }
    }
    None
}

/// Splits `TEXCOORD3` into `TEXCOORD` and 3. No digits mean 0, and too many give `u32::MAX`.
pub fn split_index(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|character: char| character.is_ascii_digit());
    let index = match &semantic[name.len()..] {
        "" => 0,
        digits => digits.parse().unwrap_or(u32::MAX),
    };
    (name, index)
}

/// The rules for `value`.
pub fn rule(value: SystemValue) -> SemanticRule {
    use SignaturePoints as P;
    use SystemValue::*;
    const AS_INPUT: bool = false;
    const AS_OUTPUT: bool = true;
    let float3 = Ty::vector(Scalar::F32, 3);
    let float4 = Ty::vector(Scalar::F32, 4);
    let uint3 = Ty::vector(Scalar::U32, 3);
    // Where a patch's constants are passed, and where a stage is told which primitive it has.
    let constants = P::PATCH_OUTPUT | P::DOMAIN_INPUT;
    let of_primitive = P::HULL_INPUT | P::PATCH_INPUT | P::DOMAIN_INPUT | P::GEOMETRY_INPUT;

    // The columns are the points, the widest type, the highest semantic index, and the N of the
    // oldest shader model 6.N.
    let (points, ty, last_index, minor) = match value {
        Position => (P::RASTERIZED | P::MESH_VERTEX, float4, 0, 0),
        ClipDistance | CullDistance => (P::RASTERIZED | P::MESH_VERTEX, float4, u32::MAX, 0),
        VertexId | InstanceId => (P::VERTEX_INPUT, Ty::UINT, 0, 0),
        StartVertexLocation | StartInstanceLocation => (P::VERTEX_INPUT, Ty::UINT, 0, 8),
        PrimitiveId => (
            of_primitive | P::GEOMETRY_OUTPUT | P::PIXEL_INPUT | P::MESH_PRIMITIVE,
            Ty::UINT,
            0,
            0,
        ),
        SampleIndex | InnerCoverage => (P::PIXEL_INPUT, Ty::UINT, 0, 0),
        RenderTargetArrayIndex | ViewportArrayIndex => {
            (P::RASTERIZED | P::MESH_PRIMITIVE, Ty::UINT, 0, 0)
        }
        ViewId => (
            of_primitive | P::VERTEX_INPUT | P::PIXEL_INPUT | P::MESH_INPUT,
            Ty::UINT,
            0,
            1,
        ),
        ShadingRate => (P::RASTERIZED | P::MESH_PRIMITIVE, Ty::UINT, 0, 4),
        IsFrontFace => (P::GEOMETRY_OUTPUT | P::PIXEL_INPUT, Ty::BOOL, 0, 0),
        Coverage => (P::PIXEL_INPUT | P::PIXEL_OUTPUT, Ty::UINT, 0, 0),
        Barycentrics => (P::PIXEL_INPUT, float3, 1, 1),
        Target => (P::PIXEL_OUTPUT, float4, 7, 0),
        Depth | DepthGreaterEqual | DepthLessEqual => (P::PIXEL_OUTPUT, Ty::FLOAT, 0, 0),
        StencilRef => (P::PIXEL_OUTPUT, Ty::UINT, 0, 0),
        DispatchThreadId | GroupId | GroupThreadId => (P::GROUP_INPUTS, uint3, 0, 0),
        GroupIndex => (P::GROUP_INPUTS, Ty::UINT, 0, 0),
        OutputControlPointId => (P::HULL_INPUT, Ty::UINT, 0, 0),
        DomainLocation => (P::DOMAIN_INPUT, float3, 0, 0),
        TessFactor => (constants, Ty::FLOAT, 3, 0),
        InsideTessFactor => (constants, Ty::FLOAT, 1, 0),
        GsInstanceId => (P::GEOMETRY_INPUT, Ty::UINT, 0, 0),
        CullPrimitive => (P::MESH_PRIMITIVE | P::PIXEL_INPUT, Ty::BOOL, 0, 0),
    };
    let ordinary = match value {
        Position | ClipDistance | CullDistance | RenderTargetArrayIndex | ViewportArrayIndex => {
            constants | P::VERTEX_INPUT
        }
        InstanceId => P::RASTERIZED,
        _ => P::empty(),
    };
    SemanticRule {
        points,
        inputs: points.stages(AS_INPUT),
        outputs: points.stages(AS_OUTPUT),
        ordinary,
        ty,
        last_index,
        model: ShaderModel(minor),
    }
}

/// Whether one of these stages passes the value like any other semantic.
pub fn is_ordinary(value: SystemValue, stages: Stages, is_output: bool) -> bool {
    rule(value).ordinary.stages(is_output).intersects(stages)
}

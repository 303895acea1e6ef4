//! Maps Direct3D's system values, the `SV_` semantics, to Vulkan's built-in variables.
//!
//! A semantic is not a system value everywhere. `SV_Position` into a vertex shader is an ordinary
//! vertex attribute, and `SV_InstanceID` out of one is just a number for the next stage.
//!
//! A *varying* is one input or output. Its *rate* is `Patch` for a patch constant, and `Vertex` if
//! it is an array with an element for each vertex or control point.

use rspirv::spirv::{BuiltIn, Capability};

use super::builtins::BuiltInVariable;
use super::stage_varying::{PRE_RASTERIZER_STAGES, StageSide};
use crate::ir::{Interpolation, Rate, SystemValue, Varying};
use crate::target::Stage;
use crate::types::{Scalar, Ty};

const UINT3: Ty = Ty::vector(Scalar::U32, 3);
const FLOAT3: Ty = Ty::vector(Scalar::F32, 3);
const FLOAT4: Ty = Ty::vector(Scalar::F32, 4);

/// The built-in variable for a varying's semantic, or `None` if the varying takes a location.
/// `spirv_minor` is the N of SPIR-V 1.N.
pub fn builtin_for(varying: &Varying, side: StageSide, spirv_minor: u8) -> Option<BuiltInVariable> {
    use BuiltIn::*;
    use BuiltInVariable as Var;
    use SystemValue as Sv;

    let system = varying.system?;
    if !has_system_meaning(system, varying.rate, side) {
        return None;
    }
    let is_pixel = side.stage == Stage::Pixel;
    let variable = match system {
        Sv::Target => return None,

        Sv::VertexId => Var::uint(VertexIndex),
        Sv::InstanceId => Var::uint(InstanceIndex),
        Sv::StartVertexLocation => Var::BASE_VERTEX,
        Sv::StartInstanceLocation => Var::BASE_INSTANCE,
        Sv::ViewId => Var::uint(ViewIndex).needing(Capability::MultiView),

        // The number given to `Var::array` is the least length of the array.
        Sv::TessFactor => Var::array(TessLevelOuter, Ty::FLOAT, 4),
        Sv::InsideTessFactor => Var::array(TessLevelInner, Ty::FLOAT, 2),
        Sv::OutputControlPointId | Sv::GsInstanceId => Var::uint(InvocationId),
        Sv::DomainLocation => Var::new(TessCoord, FLOAT3),

        Sv::Position if is_pixel => Var::new(FragCoord, FLOAT4),
        Sv::Position => Var::new(Position, FLOAT4),
        Sv::ClipDistance => {
            Var::array(ClipDistance, Ty::FLOAT, 1).needing(Capability::ClipDistance)
        }
        Sv::CullDistance => {
            Var::array(CullDistance, Ty::FLOAT, 1).needing(Capability::CullDistance)
        }
        Sv::PrimitiveId if is_pixel => Var::uint(PrimitiveId).needing(Capability::Geometry),
        Sv::PrimitiveId => Var::uint(PrimitiveId),
        Sv::RenderTargetArrayIndex => layer_or_viewport(Layer, side.stage, spirv_minor),
        Sv::ViewportArrayIndex => layer_or_viewport(ViewportIndex, side.stage, spirv_minor),
        Sv::ShadingRate => {
            let builtin = if is_pixel {
                ShadingRateKHR
            } else {
                PrimitiveShadingRateKHR
            };
            Var::uint(builtin).needing(Capability::FragmentShadingRateKHR)
        }
        Sv::CullPrimitive => {
            Var::new(CullPrimitiveEXT, Ty::BOOL).needing(Capability::MeshShadingEXT)
        }

        Sv::IsFrontFace => Var::new(FrontFacing, Ty::BOOL),
        Sv::SampleIndex => Var::uint(SampleId).needing(Capability::SampleRateShading),
        Sv::Coverage => Var::array(SampleMask, Ty::UINT, 1),
        Sv::InnerCoverage => {
            Var::new(FullyCoveredEXT, Ty::BOOL).needing(Capability::FragmentFullyCoveredEXT)
        }
        Sv::Barycentrics => {
            let builtin = match varying.interpolation {
                Some(Interpolation::NoPerspective(_)) => BaryCoordNoPerspKHR,
                _ => BaryCoordKHR,
            };
            Var::new(builtin, FLOAT3).needing(Capability::FragmentBarycentricKHR)
        }
        Sv::Depth | Sv::DepthGreaterEqual | Sv::DepthLessEqual => Var::new(FragDepth, Ty::FLOAT),
        Sv::StencilRef => Var::uint(FragStencilRefEXT).needing(Capability::StencilExportEXT),

        Sv::DispatchThreadId => Var::new(GlobalInvocationId, UINT3),
        Sv::GroupId => Var::new(WorkgroupId, UINT3),
        Sv::GroupThreadId => Var::new(LocalInvocationId, UINT3),
        Sv::GroupIndex => Var::uint(LocalInvocationIndex),
    };
    Some(variable)
}

/// Whether the pipeline itself gives or takes the value here. If not, it is an ordinary varying.
fn has_system_meaning(system: SystemValue, rate: Rate, side: StageSide) -> bool {
    use SystemValue as Sv;
    let is_vertex_input = side.stage == Stage::Vertex && side.is_input;
    let meets_rasterizer = if side.is_input {
        side.stage == Stage::Pixel
    } else {
        PRE_RASTERIZER_STAGES.has(side.stage)
    };

    match system {
        Sv::VertexId | Sv::InstanceId => is_vertex_input,
        Sv::StartVertexLocation | Sv::StartInstanceLocation | Sv::ViewId => true,
        Sv::TessFactor | Sv::InsideTessFactor => true,

        // Any other input of a vertex shader is a vertex attribute, and any other patch constant is
        // the shader's own data.
        _ if is_vertex_input || rate == Rate::Patch => false,

        Sv::PrimitiveId => side.stage != Stage::Vertex && rate != Rate::Vertex,
        Sv::IsFrontFace => side.stage == Stage::Pixel,
        // Between other stages, a value that only the rasterizer heeds is an ordinary one.
        Sv::RenderTargetArrayIndex | Sv::ViewportArrayIndex => meets_rasterizer,
        Sv::ShadingRate => meets_rasterizer && side.stage != Stage::Domain && rate != Rate::Vertex,
        _ => true,
    }
}

/// `Layer` or `ViewportIndex`, with its capability. They began as outputs of geometry shaders. An
/// extension gave them to the earlier stages, and SPIR-V 1.5 took that in under other names.
fn layer_or_viewport(builtin: BuiltIn, stage: Stage, spirv_minor: u8) -> BuiltInVariable {
    let is_layer = builtin == BuiltIn::Layer;
    let variable = BuiltInVariable::uint(builtin);
    let capability = match stage {
        Stage::Mesh => return variable,
        Stage::Pixel | Stage::Geometry if is_layer => Capability::Geometry,
        Stage::Pixel | Stage::Geometry => Capability::MultiViewport,
        _ if spirv_minor < 5 => Capability::ShaderViewportIndexLayerEXT,
        _ if is_layer => Capability::ShaderLayer,
        _ => Capability::ShaderViewportIndex,
    };
    variable.needing(capability)
}

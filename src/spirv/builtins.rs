//! Which inputs and outputs are Vulkan's built-in variables, and the types that Vulkan gives those.

use rspirv::spirv::{BuiltIn, Capability};

use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Interpolation, SystemValue, Varying};
use crate::target::Stage;
use crate::types::{Scalar, Ty};

#[derive(Clone, Copy)]
pub struct Spec {
    pub builtin: BuiltIn,
    /// Of the variable, or of its elements.
    pub ty: Ty,
    /// All the varyings that name it share one array, with an element for each of their scalars.
    pub is_array: bool,
    pub needs: Option<Capability>,
}

impl Spec {
    pub const fn new(builtin: BuiltIn, ty: Ty, needs: Option<Capability>) -> Spec {
        Spec { builtin, ty, is_array: false, needs }
    }

    const fn array(builtin: BuiltIn, ty: Ty, needs: Option<Capability>) -> Spec {
        Spec { builtin, ty, is_array: true, needs }
    }
}

pub const BASE_VERTEX: Spec = Spec::new(BuiltIn::BaseVertex, Ty::UINT, Some(Capability::DrawParameters));
pub const BASE_INSTANCE: Spec = Spec::new(BuiltIn::BaseInstance, Ty::UINT, Some(Capability::DrawParameters));

/// The only stage that has a variable, if there is one, and whether it is an input.
type Side = (Option<Stage>, bool);

const VERTEX_INPUT: Side = (Some(Stage::Vertex), true);

/// The names in `[[vk::builtin]]`.
const NAMED: [(&str, Spec, Side); 7] = [
    ("PointSize", Spec::new(BuiltIn::PointSize, Ty::FLOAT, None), (Some(Stage::Vertex), false)),
    ("HelperInvocation", Spec::new(BuiltIn::HelperInvocation, Ty::BOOL, None), (Some(Stage::Pixel), true)),
    ("BaseVertex", BASE_VERTEX, VERTEX_INPUT),
    ("BaseInstance", BASE_INSTANCE, VERTEX_INPUT),
    ("DrawIndex", Spec::new(BuiltIn::DrawIndex, Ty::UINT, Some(Capability::DrawParameters)), VERTEX_INPUT),
    ("DeviceIndex", Spec::new(BuiltIn::DeviceIndex, Ty::UINT, Some(Capability::DeviceGroup)), (None, true)),
    (
        "ViewportMaskNV",
        Spec::array(BuiltIn::ViewportMaskNV, Ty::INT, Some(Capability::ShaderViewportMaskNV)),
        (Some(Stage::Vertex), false),
    ),
];

/// Where a varying stands, and the N of SPIR-V 1.N.
#[derive(Clone, Copy)]
pub struct Site {
    pub stage: Stage,
    pub is_input: bool,
    pub version: u8,
}

/// `None` for a varying that has a location.
pub fn spec(varying: &Varying, site: Site, span: Span) -> Result<Option<Spec>> {
    let Some(name) = &varying.builtin else {
        return Ok(varying.system.and_then(|system| for_system_value(system, varying.interpolation, site)));
    };
    let message = match NAMED.iter().find(|row| row.0 == name) {
        Some(&(_, spec, (stage, is_input))) if is_input == site.is_input && stage.is_none_or(|s| s == site.stage) => {
            return Ok(Some(spec));
        }
        Some(_) => {
            let side = if site.is_input { "input" } else { "output" };
            format!("`{name}` cannot be an {side} of a {} shader", site.stage.name())
        }
        None => format!("`{name}` is not a built-in variable that `[[vk::builtin]]` can name"),
    };
    Err(Diagnostic::error(Code::VulkanBuiltIn, span, message).into())
}

fn for_system_value(system: SystemValue, interpolation: Option<Interpolation>, site: Site) -> Option<Spec> {
    use BuiltIn::*;
    use SystemValue as Sv;
    let (is_pixel, from_vertex_buffer) = (site.stage == Stage::Pixel, site.stage == Stage::Vertex && site.is_input);
    let uint = |builtin, needs| Spec::new(builtin, Ty::UINT, needs);
    let uint3 = |builtin| Spec::new(builtin, Ty::vector(Scalar::U32, 3), None);
    let routing = |in_pixel, in_core| match site.version {
        _ if is_pixel => Some(in_pixel),
        5.. => Some(in_core),
        _ => Some(Capability::ShaderViewportIndexLayerEXT),
    };
    Some(match system {
        Sv::VertexId if from_vertex_buffer => uint(VertexIndex, None),
        Sv::InstanceId if from_vertex_buffer => uint(InstanceIndex, None),
        Sv::StartVertexLocation => BASE_VERTEX,
        Sv::StartInstanceLocation => BASE_INSTANCE,
        Sv::ViewId => uint(ViewIndex, Some(Capability::MultiView)),
        _ if from_vertex_buffer => return None,
        Sv::VertexId | Sv::InstanceId | Sv::Target => return None,
        Sv::PrimitiveId | Sv::IsFrontFace if !is_pixel => return None,
        Sv::Position => Spec::new(if is_pixel { FragCoord } else { Position }, Ty::vector(Scalar::F32, 4), None),
        Sv::ClipDistance => Spec::array(ClipDistance, Ty::FLOAT, Some(Capability::ClipDistance)),
        Sv::CullDistance => Spec::array(CullDistance, Ty::FLOAT, Some(Capability::CullDistance)),
        Sv::PrimitiveId => uint(PrimitiveId, Some(Capability::Geometry)),
        Sv::RenderTargetArrayIndex => uint(Layer, routing(Capability::Geometry, Capability::ShaderLayer)),
        Sv::ViewportArrayIndex => {
            uint(ViewportIndex, routing(Capability::MultiViewport, Capability::ShaderViewportIndex))
        }
        Sv::ShadingRate => uint(
            if is_pixel { ShadingRateKHR } else { PrimitiveShadingRateKHR },
            Some(Capability::FragmentShadingRateKHR),
        ),
        Sv::IsFrontFace => Spec::new(FrontFacing, Ty::BOOL, None),
        Sv::SampleIndex => uint(SampleId, Some(Capability::SampleRateShading)),
        Sv::Coverage => Spec::array(SampleMask, Ty::UINT, None),
        Sv::InnerCoverage => Spec::new(FullyCoveredEXT, Ty::BOOL, Some(Capability::FragmentFullyCoveredEXT)),
        Sv::Barycentrics => {
            let is_linear = matches!(interpolation, Some(Interpolation::NoPerspective(_)));
            let builtin = if is_linear { BaryCoordNoPerspKHR } else { BaryCoordKHR };
            Spec::new(builtin, Ty::vector(Scalar::F32, 3), Some(Capability::FragmentBarycentricKHR))
        }
        Sv::Depth | Sv::DepthGreaterEqual | Sv::DepthLessEqual => Spec::new(FragDepth, Ty::FLOAT, None),
        Sv::StencilRef => uint(FragStencilRefEXT, Some(Capability::StencilExportEXT)),
        Sv::DispatchThreadId => uint3(GlobalInvocationId),
        Sv::GroupId => uint3(WorkgroupId),
        Sv::GroupThreadId => uint3(LocalInvocationId),
        Sv::OutputControlPointId
        | Sv::DomainLocation
        | Sv::TessFactor
        | Sv::InsideTessFactor
        | Sv::GsInstanceId
        | Sv::CullPrimitive => return None,
        Sv::GroupIndex => uint(LocalInvocationIndex, None),
    })
}

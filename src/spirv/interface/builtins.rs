//! Which inputs and outputs are Vulkan's built-in variables, and the types that Vulkan gives those.

use rspirv::spirv::{BuiltIn, Capability};

use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Interpolation, Rate, SystemValue, Varying};
use crate::target::{Stage, Stages};
use crate::types::{Scalar, Ty};

#[derive(Clone, Copy)]
pub struct Spec {
    pub builtin: BuiltIn,
    /// Of the variable, or of its elements.
    pub ty: Ty,
    /// The least length of an array. All the varyings that name it share it, with an element for each of their scalars.
    pub length: Option<u32>,
    pub needs: Option<Capability>,
}

impl Spec {
    pub const fn new(builtin: BuiltIn, ty: Ty, needs: Option<Capability>) -> Spec {
        Spec {
            builtin,
            ty,
            length: None,
            needs,
        }
    }

    const fn array(builtin: BuiltIn, ty: Ty, length: u32, needs: Option<Capability>) -> Spec {
        Spec {
            builtin,
            ty,
            length: Some(length),
            needs,
        }
    }

    /// Whether two reads of it may differ: a ray tracing shader can move to another wave, and so on.
    pub fn is_volatile(self, stage: Stage) -> bool {
        match self.builtin {
            BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => Stages::RAYS.has(stage),
            BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
            builtin => builtin == BuiltIn::HelperInvocation,
        }
    }
}

pub const BASE_VERTEX: Spec = Spec::new(
    BuiltIn::BaseVertex,
    Ty::UINT,
    Some(Capability::DrawParameters),
);
pub const BASE_INSTANCE: Spec = Spec::new(
    BuiltIn::BaseInstance,
    Ty::UINT,
    Some(Capability::DrawParameters),
);

/// The stages that take an array of vertices.
const TAKE_VERTICES: Stages = Stages::HULL.union(Stages::DOMAIN).union(Stages::GEOMETRY);
/// The stages that can be the last before the rasterizer.
pub const RASTERIZED: Stages = Stages::VERTEX
    .union(Stages::DOMAIN)
    .union(Stages::GEOMETRY)
    .union(Stages::MESH);

/// The names in `[[vk::builtin]]`, with the stages that have each as an input and as an output.
const NAMED: [(&str, Spec, Stages, Stages); 7] = {
    let (none, draws) = (
        Stages::empty(),
        Stages::VERTEX
            .union(Stages::MESH)
            .union(Stages::AMPLIFICATION),
    );
    let viewports = Spec::array(
        BuiltIn::ViewportMaskNV,
        Ty::INT,
        1,
        Some(Capability::ShaderViewportMaskNV),
    );
    [
        (
            "PointSize",
            Spec::new(BuiltIn::PointSize, Ty::FLOAT, None),
            TAKE_VERTICES.union(Stages::PIXEL),
            RASTERIZED.union(Stages::HULL),
        ),
        (
            "HelperInvocation",
            Spec::new(BuiltIn::HelperInvocation, Ty::BOOL, None),
            Stages::PIXEL,
            none,
        ),
        ("BaseVertex", BASE_VERTEX, Stages::VERTEX, none),
        ("BaseInstance", BASE_INSTANCE, Stages::VERTEX, none),
        (
            "DrawIndex",
            Spec::new(
                BuiltIn::DrawIndex,
                Ty::UINT,
                Some(Capability::DrawParameters),
            ),
            draws,
            none,
        ),
        (
            "DeviceIndex",
            Spec::new(
                BuiltIn::DeviceIndex,
                Ty::UINT,
                Some(Capability::DeviceGroup),
            ),
            Stages::all(),
            none,
        ),
        ("ViewportMaskNV", viewports, none, RASTERIZED),
    ]
};

/// Where a varying stands, and the N of SPIR-V 1.N.
#[derive(Clone, Copy)]
pub struct Site {
    pub stage: Stage,
    pub is_input: bool,
    pub version: u8,
}

/// What `[[vk::builtin]]` stands on must be the same kind of scalar as the variable.
pub fn check_type(spec: Spec, name: &str, written: Ty, span: Span) -> Result<()> {
    let kind = |ty: Ty| {
        (
            ty.lanes(),
            ty.element().is_float(),
            ty.element() == Scalar::Bool,
            ty.element().bits(),
        )
    };
    if kind(written) == kind(spec.ty) {
        return Ok(());
    }
    let message = format!(
        "the built-in variable `{name}` is a `{}`",
        spec.ty.element().name()
    );
    Err(Diagnostic::error(Code::VulkanBuiltIn, span, message).into())
}

/// Whether a pixel shader may declare it, to share a struct with the stage before, although Vulkan has no such input.
pub fn is_absent(spec: Spec, site: Site) -> bool {
    site.stage == Stage::Pixel
        && matches!(spec.builtin, BuiltIn::PointSize | BuiltIn::CullPrimitiveEXT)
}

/// `None` for a varying that has a location.
pub fn spec(varying: &Varying, site: Site, span: Span) -> Result<Option<Spec>> {
    let Some(name) = &varying.builtin else {
        return Ok(varying
            .system
            .and_then(|system| for_system_value(system, varying, site)));
    };
    let message = match NAMED.iter().find(|row| row.0 == name) {
        Some(&(_, spec, inputs, outputs))
            if (if site.is_input { inputs } else { outputs }).has(site.stage) =>
        {
            // `SPV_NV_mesh_shader` has the mask without the extension that brought it.
            let is_own = site.stage == Stage::Mesh && spec.builtin == BuiltIn::ViewportMaskNV;
            return Ok(Some(Spec {
                needs: spec.needs.filter(|_| !is_own),
                ..spec
            }));
        }
        Some(_) => {
            let side = if site.is_input { "input" } else { "output" };
            format!(
                "`{name}` cannot be an {side} of {}",
                site.stage.description()
            )
        }
        None => format!("`{name}` is not a built-in variable that `[[vk::builtin]]` can name"),
    };
    Err(Diagnostic::error(Code::VulkanBuiltIn, span, message).into())
}

/// A mesh shader's indices, of primitives with this type.
pub fn indices(corners: Ty, is_nv: bool) -> Spec {
    use BuiltIn::*;
    let builtin = [
        PrimitivePointIndicesEXT,
        PrimitiveLineIndicesEXT,
        PrimitiveTriangleIndicesEXT,
    ];
    if is_nv {
        Spec::array(PrimitiveIndicesNV, Ty::UINT, 1, None)
    } else {
        Spec::new(
            builtin[usize::from(corners.lanes()) - 1],
            Ty::vector(Scalar::U32, corners.lanes()),
            None,
        )
    }
}

fn for_system_value(system: SystemValue, varying: &Varying, site: Site) -> Option<Spec> {
    use BuiltIn::*;
    use SystemValue as Sv;
    let (is_pixel, from_vertex_buffer) = (
        site.stage == Stage::Pixel,
        site.stage == Stage::Vertex && site.is_input,
    );
    // Between the other stages, what only the rasterizer heeds is an ordinary value.
    let meets_rasterizer = if site.is_input {
        is_pixel
    } else {
        RASTERIZED.has(site.stage)
    };
    let uint = |builtin, needs| Spec::new(builtin, Ty::UINT, needs);
    let uint3 = |builtin| Spec::new(builtin, Ty::vector(Scalar::U32, 3), None);
    let routing = |in_geometry, in_core| match (site.stage, site.version) {
        (Stage::Mesh, _) => None,
        (Stage::Pixel | Stage::Geometry, _) => Some(in_geometry),
        (_, 5..) => Some(in_core),
        _ => Some(Capability::ShaderViewportIndexLayerEXT),
    };
    Some(match system {
        Sv::VertexId if from_vertex_buffer => uint(VertexIndex, None),
        Sv::InstanceId if from_vertex_buffer => uint(InstanceIndex, None),
        Sv::StartVertexLocation => BASE_VERTEX,
        Sv::StartInstanceLocation => BASE_INSTANCE,
        Sv::ViewId => uint(ViewIndex, Some(Capability::MultiView)),
        Sv::TessFactor => Spec::array(TessLevelOuter, Ty::FLOAT, 4, None),
        Sv::InsideTessFactor => Spec::array(TessLevelInner, Ty::FLOAT, 2, None),
        _ if from_vertex_buffer || varying.rate == Rate::Patch => return None,
        Sv::VertexId | Sv::InstanceId | Sv::Target => return None,
        Sv::PrimitiveId if site.stage == Stage::Vertex || varying.rate == Rate::Vertex => {
            return None;
        }
        Sv::IsFrontFace if !is_pixel => return None,
        Sv::RenderTargetArrayIndex | Sv::ViewportArrayIndex | Sv::ShadingRate
            if !meets_rasterizer =>
        {
            return None;
        }
        Sv::ShadingRate if site.stage == Stage::Domain || varying.rate == Rate::Vertex => {
            return None;
        }
        Sv::Position => Spec::new(
            if is_pixel { FragCoord } else { Position },
            Ty::vector(Scalar::F32, 4),
            None,
        ),
        Sv::ClipDistance => Spec::array(ClipDistance, Ty::FLOAT, 1, Some(Capability::ClipDistance)),
        Sv::CullDistance => Spec::array(CullDistance, Ty::FLOAT, 1, Some(Capability::CullDistance)),
        Sv::PrimitiveId => uint(PrimitiveId, is_pixel.then_some(Capability::Geometry)),
        Sv::RenderTargetArrayIndex => uint(
            Layer,
            routing(Capability::Geometry, Capability::ShaderLayer),
        ),
        Sv::ViewportArrayIndex => uint(
            ViewportIndex,
            routing(Capability::MultiViewport, Capability::ShaderViewportIndex),
        ),
        Sv::ShadingRate => uint(
            if is_pixel {
                ShadingRateKHR
            } else {
                PrimitiveShadingRateKHR
            },
            Some(Capability::FragmentShadingRateKHR),
        ),
        Sv::CullPrimitive => {
            Spec::new(CullPrimitiveEXT, Ty::BOOL, Some(Capability::MeshShadingEXT))
        }
        Sv::OutputControlPointId | Sv::GsInstanceId => uint(InvocationId, None),
        Sv::DomainLocation => Spec::new(TessCoord, Ty::vector(Scalar::F32, 3), None),
        Sv::IsFrontFace => Spec::new(FrontFacing, Ty::BOOL, None),
        Sv::SampleIndex => uint(SampleId, Some(Capability::SampleRateShading)),
        Sv::Coverage => Spec::array(SampleMask, Ty::UINT, 1, None),
        Sv::InnerCoverage => Spec::new(
            FullyCoveredEXT,
            Ty::BOOL,
            Some(Capability::FragmentFullyCoveredEXT),
        ),
        Sv::Barycentrics => {
            let is_linear = matches!(varying.interpolation, Some(Interpolation::NoPerspective(_)));
            let builtin = if is_linear {
                BaryCoordNoPerspKHR
            } else {
                BaryCoordKHR
            };
            Spec::new(
                builtin,
                Ty::vector(Scalar::F32, 3),
                Some(Capability::FragmentBarycentricKHR),
            )
        }
        Sv::Depth | Sv::DepthGreaterEqual | Sv::DepthLessEqual => {
            Spec::new(FragDepth, Ty::FLOAT, None)
        }
        Sv::StencilRef => uint(FragStencilRefEXT, Some(Capability::StencilExportEXT)),
        Sv::DispatchThreadId => uint3(GlobalInvocationId),
        Sv::GroupId => uint3(WorkgroupId),
        Sv::GroupThreadId => uint3(LocalInvocationId),
        Sv::GroupIndex => uint(LocalInvocationIndex, None),
    })
}

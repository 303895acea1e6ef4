//! The rules that ray tracing pipelines and ray queries share: for ray flags, and for transforms.

use rspirv::spirv::{Capability, Op, RayFlags};

use crate::ir::ray_flags;
use crate::spirv::module::extensions;
use crate::spirv::types::{Builder, TypedId};
use crate::types::{Scalar, Ty};

/// Asks for the capabilities that some ray flags need. Flags that are not constant ask for none.
pub fn need_flag_capabilities(b: &mut Builder, flags: TypedId) {
    let flags = flags.constant_bits.unwrap_or(0) as u32;
    if flags & ray_flags::FORCE_OMM_2_STATE != 0 {
        b.writer
            .need_capability(Capability::RayTracingOpacityMicromapEXT);
        b.writer.need_extension(extensions::OPACITY_MICROMAP);
    }
    let skips_primitives = RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR;
    if flags & skips_primitives.bits() != 0 {
        b.writer
            .need_capability(Capability::RayTraversalPrimitiveCullingKHR);
    }
}

/// The type in which Vulkan gives a ray's value that has the type `ty` in the IR. The two differ
/// only for a transform, which is a `float3x4` in the IR and has a row for each axis in Vulkan.
pub fn vulkan_type(ty: Ty) -> Ty {
    if ty.is_matrix() {
        Ty::matrix(Scalar::F32, 4, 3)
    } else {
        ty
    }
}

/// Turns a value of [`vulkan_type`] into one of the IR's type `ty`.
pub fn from_vulkan(b: &mut Builder, value: TypedId, ty: Ty) -> TypedId {
    if ty.is_matrix() {
        b.op(Op::Transpose, ty, &[value.id])
    } else {
        value
    }
}

//! Tables of what each capability needs: an extension, or a target environment that is new enough.

use rspirv::spirv::Capability;

use super::extensions;
use crate::base::{Code, Diagnostic, Requirement, Span};
use crate::target::TargetEnv;

/// The extension that introduced a capability.
#[derive(Clone, Copy)]
pub struct ProvidingExtension {
    pub name: &'static str,
    /// The N of the SPIR-V 1.N that made the extension part of the core, if any version has.
    core_since: Option<u8>,
}

impl ProvidingExtension {
    /// Whether a module for this environment must declare the extension to use the capability.
    pub fn is_needed_in(self, env: TargetEnv) -> bool {
        self.core_since
            .is_none_or(|minor| env.spirv_minor() < minor)
    }
}

/// The extension that a capability comes from, if this table knows one.
#[rustfmt::skip]
pub fn providing_extension(capability: Capability) -> Option<ProvidingExtension> {
    use Capability::*;
    let (name, core_since) = match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(3)),
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(3)),
        DeviceGroup => ("SPV_KHR_device_group", Some(3)),
        MultiView => ("SPV_KHR_multiview", Some(3)),
        DenormPreserve
        | DenormFlushToZero
        | SignedZeroInfNanPreserve => ("SPV_KHR_float_controls", Some(4)),
        ShaderNonUniform | RuntimeDescriptorArray => ("SPV_EXT_descriptor_indexing", Some(5)),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(5)),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", Some(5)),
        DemoteToHelperInvocation => (extensions::DEMOTE_TO_HELPER, Some(6)),

        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        ShaderClockKHR => ("SPV_KHR_shader_clock", None),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        FragmentShaderPixelInterlockEXT
        | FragmentShaderSampleInterlockEXT
        | FragmentShaderShadingRateInterlockEXT => ("SPV_EXT_fragment_shader_interlock", None),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", None),
        ComputeDerivativeGroupQuadsKHR
        | ComputeDerivativeGroupLinearKHR => (extensions::COMPUTE_DERIVATIVES, None),
        DescriptorHeapEXT => ("SPV_EXT_descriptor_heap", None),
        CooperativeMatrixKHR => ("SPV_KHR_cooperative_matrix", None),
        QuadControlKHR => ("SPV_KHR_quad_control", None),
        MeshShadingEXT => (extensions::MESH_SHADER, None),
        MeshShadingNV => (extensions::NV_MESH_SHADER, None),
        RayQueryKHR => ("SPV_KHR_ray_query", None),
        RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        RayTracingNV => (extensions::NV_RAY_TRACING, None),
        _ => return None,
    };
    Some(ProvidingExtension { name, core_since })
}

/// A capability that old target environments lack, with or without an extension.
struct VersionRule {
    capability: Capability,
    /// The N of the first SPIR-V 1.N that has the capability.
    spirv_minor: u8,
    /// The value of `-fspv-target-env` that selects that version.
    target_env: &'static str,
    message: &'static str,
}

const VERSION_RULES: [VersionRule; 4] = [
    VersionRule {
        capability: Capability::GroupNonUniform,
        spirv_minor: 3,
        target_env: "vulkan1.1",
        message: "wave operations need Vulkan 1.1",
    },
    VersionRule {
        capability: Capability::VulkanMemoryModel,
        spirv_minor: 3,
        target_env: "vulkan1.1",
        message: "Vulkan's memory model needs Vulkan 1.1",
    },
    VersionRule {
        capability: Capability::RayTracingKHR,
        spirv_minor: 4,
        target_env: "vulkan1.1spirv1.4",
        message: "ray tracing shaders need SPIR-V 1.4",
    },
    VersionRule {
        capability: Capability::MeshShadingEXT,
        spirv_minor: 4,
        target_env: "vulkan1.1spirv1.4",
        message: "`SPV_EXT_mesh_shader` needs SPIR-V 1.4",
    },
];

/// The error for using a capability at `span`, if the target environment does not have it.
pub fn environment_error(capability: Capability, env: TargetEnv, span: Span) -> Option<Diagnostic> {
    // No version of Vulkan has `Linkage`, so this error names no version that would cure it.
    if capability == Capability::Linkage && env != TargetEnv::Universal1_5 {
        let message = "Vulkan cannot load a library that exports functions or has no entry point";
        let help = "compile with `-fspv-target-env=universal1.5`, for a linker";
        return Some(Diagnostic::error(Code::NeedsTargetEnv, span, message).help(help));
    }

    let rule = VERSION_RULES
        .iter()
        .find(|rule| rule.capability == capability)?;
    if env.spirv_minor() >= rule.spirv_minor {
        return None;
    }
    let error = Diagnostic::error(Code::NeedsTargetEnv, span, rule.message)
        .help(format!(
            "compile with `-fspv-target-env={}` or later",
            rule.target_env
        ))
        .requires(Requirement::SpirvVersion(rule.spirv_minor));
    Some(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn requirement(capability: Capability, env: TargetEnv) -> Option<Option<Requirement>> {
        environment_error(capability, env, Span::NONE).map(|error| error.requirement)
    }

    #[test]
    fn an_old_environment_is_told_the_version_that_it_needs() {
        let waves = Capability::GroupNonUniform;
        let rays = Capability::RayTracingKHR;
        let needs = |minor| Some(Some(Requirement::SpirvVersion(minor)));
        assert_eq!(requirement(waves, TargetEnv::Vulkan1_0), needs(3));
        assert_eq!(requirement(waves, TargetEnv::Vulkan1_1), None);
        assert_eq!(requirement(rays, TargetEnv::Vulkan1_1), needs(4));
        assert_eq!(requirement(rays, TargetEnv::Vulkan1_1Spirv1_4), None);
    }

    #[test]
    fn no_version_of_vulkan_cures_the_error_for_linkage() {
        assert_eq!(
            requirement(Capability::Linkage, TargetEnv::Vulkan1_3),
            Some(None)
        );
        assert_eq!(
            requirement(Capability::Linkage, TargetEnv::Universal1_5),
            None
        );
    }
}

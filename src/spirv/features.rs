//! The capabilities that a module uses, and the extensions and the SPIR-V version that they call for.

use rspirv::spirv::Capability;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::{SpirvOptions, TargetEnv};

pub const DEMOTE: &str = "SPV_EXT_demote_to_helper_invocation";
pub const HLSL_FUNCTIONALITY: &str = "SPV_GOOGLE_hlsl_functionality1";
const COMPUTE_DERIVATIVES: &str = "SPV_KHR_compute_shader_derivatives";
const NV_COMPUTE_DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";

/// The N of SPIR-V 1.N.
pub fn minor_version(env: TargetEnv) -> u8 {
    match env {
        TargetEnv::Vulkan1_0 => 0,
        TargetEnv::Vulkan1_1 => 3,
        TargetEnv::Vulkan1_1Spirv1_4 => 4,
        TargetEnv::Vulkan1_2 | TargetEnv::Universal1_5 => 5,
        TargetEnv::Vulkan1_3 => 6,
    }
}

/// The extension that a capability comes from, and the minor version that took it in, if one has.
fn origin(capability: Capability) -> Option<(&'static str, Option<u8>)> {
    use Capability::*;
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", Some(3)),
        DrawParameters => ("SPV_KHR_shader_draw_parameters", Some(3)),
        DeviceGroup => ("SPV_KHR_device_group", Some(3)),
        MultiView => ("SPV_KHR_multiview", Some(3)),
        ShaderNonUniform | RuntimeDescriptorArray => ("SPV_EXT_descriptor_indexing", Some(5)),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", Some(5)),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", None),
        ShaderClockKHR => ("SPV_KHR_shader_clock", None),
        DemoteToHelperInvocation => (DEMOTE, Some(6)),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", None),
        ShaderViewportMaskNV => ("SPV_NV_viewport_array2", None),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", None),
        FragmentFullyCoveredEXT => ("SPV_EXT_fragment_fully_covered", None),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", None),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", None),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", None)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", None),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => (COMPUTE_DERIVATIVES, None),
        _ => return None,
    })
}

/// Whether `-fspv-extension` names the extension. `KHR` stands for all of Khronos's own.
pub fn is_listed(options: &SpirvOptions, extension: &str) -> bool {
    options.extensions.iter().any(|listed| listed == extension || listed == "KHR" && extension.starts_with("SPV_KHR_"))
}

/// Each with the place that first needed it.
#[derive(Default)]
pub struct Features {
    capabilities: Vec<(Capability, Span)>,
    extensions: Vec<(&'static str, Span)>,
}

impl Features {
    pub fn need(&mut self, capability: Capability, span: Span) {
        if self.capabilities.iter().all(|known| known.0 != capability) {
            self.capabilities.push((capability, span));
        }
    }

    pub fn need_extension(&mut self, name: &'static str, span: Span) {
        if self.extensions.iter().all(|known| known.0 != name) {
            self.extensions.push((name, span));
        }
    }

    /// What the module declares, or an error at the first use of something that the options rule out.
    pub fn resolve(&mut self, options: &SpirvOptions) -> Result<(Vec<Capability>, Vec<&'static str>)> {
        let version = minor_version(options.env);
        for (capability, span) in self.capabilities.clone() {
            if capability == Capability::GroupNonUniform && version < 3 {
                let error = Diagnostic::error(Code::NeedsTargetEnv, span, "wave operations need Vulkan 1.1");
                return Err(error.help("compile with `-fspv-target-env=vulkan1.1` or later").into());
            }
            match origin(capability) {
                Some((COMPUTE_DERIVATIVES, _)) if is_listed(options, NV_COMPUTE_DERIVATIVES) => {
                    self.need_extension(NV_COMPUTE_DERIVATIVES, span);
                }
                Some((name, core)) if core.is_none_or(|core| version < core) => self.need_extension(name, span),
                _ => {}
            }
        }
        // As in DXC, the list does not govern what `IsHelperLane` and `-fspv-reflect` ask for by name.
        let is_allowed = |name: &str| {
            options.extensions.is_empty() || is_listed(options, name) || name == DEMOTE || name.contains("GOOGLE")
        };
        if let Some(&(name, span)) = self.extensions.iter().find(|needed| !is_allowed(needed.0)) {
            let message = format!("this needs `{name}`, which `-fspv-extension` does not list");
            let error = Diagnostic::error(Code::NeedsExtension, span, message);
            return Err(error.help(format!("add `-fspv-extension={name}`")).into());
        }
        Ok((self.capabilities.iter().map(|row| row.0).collect(), self.extensions.iter().map(|row| row.0).collect()))
    }
}

//! The capabilities that a module uses, and the extensions and the SPIR-V version that they call for.

use indexmap::IndexSet;
use rspirv::spirv::{Capability, Word};

use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::InlineSpirv;
use crate::target::{SpirvOptions, TargetEnv};

const DEMOTE: &str = SpirvOptions::DEMOTE_EXTENSION;
pub const HLSL_FUNCTIONALITY: &str = "SPV_GOOGLE_hlsl_functionality1";
pub const DECORATE_STRING: &str = "SPV_GOOGLE_decorate_string";
pub const NV_RAY_TRACING: &str = "SPV_NV_ray_tracing";
const MESHES: &str = "SPV_EXT_mesh_shader";
const NV_MESHES: &str = "SPV_NV_mesh_shader";
const COMPUTE_DERIVATIVES: &str = "SPV_KHR_compute_shader_derivatives";
const NV_COMPUTE_DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";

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
        FragmentShaderPixelInterlockEXT
        | FragmentShaderSampleInterlockEXT
        | FragmentShaderShadingRateInterlockEXT => ("SPV_EXT_fragment_shader_interlock", None),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", None),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", None),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            (COMPUTE_DERIVATIVES, None)
        }
        QuadControlKHR => ("SPV_KHR_quad_control", None),
        DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve => {
            ("SPV_KHR_float_controls", Some(4))
        }
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", Some(5)),
        MeshShadingEXT => (MESHES, None),
        MeshShadingNV => (NV_MESHES, None),
        RayQueryKHR => ("SPV_KHR_ray_query", None),
        RayTracingKHR => ("SPV_KHR_ray_tracing", None),
        RayTracingNV => (NV_RAY_TRACING, None),
        _ => return None,
    })
}

/// What to say if the target environment is too old for a capability, or of the wrong kind.
fn env_error(capability: Capability, env: TargetEnv, span: Span) -> Option<Diagnostic> {
    let (version, in_1_1, in_1_4) = (
        env.spirv_minor(),
        "vulkan1.1` or later",
        "vulkan1.1spirv1.4` or later",
    );
    let (message, wanted) = match capability {
        Capability::GroupNonUniform if version < 3 => ("wave operations need Vulkan 1.1", in_1_1),
        Capability::VulkanMemoryModel if version < 3 => {
            ("Vulkan's memory model needs Vulkan 1.1", in_1_1)
        }
        Capability::RayTracingKHR if version < 4 => ("ray tracing shaders need SPIR-V 1.4", in_1_4),
        Capability::MeshShadingEXT if version < 4 => {
            ("`SPV_EXT_mesh_shader` needs SPIR-V 1.4", in_1_4)
        }
        Capability::Linkage if env != TargetEnv::Universal1_5 => (
            "Vulkan cannot load a library that exports functions or has no entry point",
            "universal1.5`, for a linker",
        ),
        _ => return None,
    };
    let error = Diagnostic::error(Code::NeedsTargetEnv, span, message)
        .help(format!("compile with `-fspv-target-env={wanted}"));
    Some(match capability {
        Capability::Linkage => error,
        Capability::RayTracingKHR | Capability::MeshShadingEXT => {
            error.requires(crate::base::Requirement::SpirvVersion(4))
        }
        _ => error.requires(crate::base::Requirement::SpirvVersion(3)),
    })
}

/// Whether mesh shaders use NVIDIA's extension. As in DXC, they do if it is asked for or if the newer one cannot be had.
pub fn has_nv_meshes(options: &SpirvOptions) -> bool {
    !is_listed(options, MESHES) && (is_listed(options, NV_MESHES) || options.env.spirv_minor() < 4)
}

/// Whether `-fspv-extension` names the extension. `KHR` stands for all of Khronos's own.
pub fn is_listed(options: &SpirvOptions, extension: &str) -> bool {
    options
        .extensions
        .iter()
        .any(|listed| listed == extension || listed == "KHR" && extension.starts_with("SPV_KHR_"))
}

/// Each with the place that first needed it.
#[derive(Default)]
pub struct Features {
    capabilities: Vec<(Capability, Span)>,
    extensions: Vec<(&'static str, Span)>,
    /// What inline SPIR-V asks for, which no option rules out.
    inline_capabilities: Vec<Word>,
    inline_extensions: Vec<String>,
    /// For each thing that inline SPIR-V uses, the capabilities of which it needs one.
    choices: IndexSet<Vec<Capability>>,
}

impl Features {
    pub fn take_inline(&mut self, inline: &InlineSpirv) {
        (self.inline_capabilities, self.inline_extensions) =
            (inline.capabilities.clone(), inline.extensions.clone());
    }

    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.iter().any(|known| known.0 == capability)
            || self.inline_capabilities.contains(&(capability as Word))
    }

    pub fn need(&mut self, capability: Capability, span: Span) {
        if self.capabilities.iter().all(|known| known.0 != capability) {
            self.capabilities.push((capability, span));
        }
    }

    /// The one that suits the options best is declared, unless the module has another by the end.
    pub fn need_one_of(&mut self, choices: Vec<Capability>) {
        self.choices.insert(choices);
    }

    pub fn need_extension(&mut self, name: &'static str, span: Span) {
        if self.extensions.iter().all(|known| known.0 != name) {
            self.extensions.push((name, span));
        }
    }

    /// What the module declares, or an error at the first use of something that the options rule out.
    pub fn resolve(
        &mut self,
        options: &SpirvOptions,
    ) -> Result<(IndexSet<Word>, IndexSet<String>)> {
        let version = options.env.spirv_minor();
        for (capability, span) in self.capabilities.clone() {
            if let Some(error) = env_error(capability, options.env, span) {
                return Err(error.into());
            }
            match origin(capability) {
                Some((COMPUTE_DERIVATIVES, _)) if is_listed(options, NV_COMPUTE_DERIVATIVES) => {
                    self.need_extension(NV_COMPUTE_DERIVATIVES, span);
                }
                Some((name, core)) if core.is_none_or(|core| version < core) => {
                    self.need_extension(name, span)
                }
                _ => {}
            }
        }
        let is_foreign = |choice| {
            origin(choice)
                .is_some_and(|(name, _)| name.starts_with("SPV_NV_") && !is_listed(options, name))
        };
        let unfitness = |&choice: &Capability| {
            (
                choice == Capability::Kernel,
                env_error(choice, options.env, Span::NONE).is_some(),
                is_foreign(choice),
                choice,
            )
        };
        for choices in std::mem::take(&mut self.choices) {
            if !choices.iter().any(|&choice| self.has(choice)) {
                self.inline_capabilities.extend(
                    choices
                        .into_iter()
                        .min_by_key(unfitness)
                        .map(|choice| choice as Word),
                );
            }
        }
        let written = self
            .inline_capabilities
            .iter()
            .filter_map(|&number| origin(Capability::from_u32(number)?));
        let implied = written
            .filter(|(_, core)| core.is_none_or(|core| version < core))
            .map(|(name, _)| name.into());
        let inline: IndexSet<String> = self
            .inline_extensions
            .iter()
            .cloned()
            .chain(implied)
            .collect();
        // As in DXC, the list does not govern what `IsHelperLane` and `-fspv-reflect` ask for by name.
        let is_exempt =
            |name: &str| name == DEMOTE || name.contains("GOOGLE") || inline.contains(name);
        let is_allowed = |name: &str| {
            options.extensions.is_empty() || is_listed(options, name) || is_exempt(name)
        };
        if let Some(&(name, span)) = self.extensions.iter().find(|needed| !is_allowed(needed.0)) {
            let message = format!("this needs `{name}`, which `-fspv-extension` does not list");
            let error = Diagnostic::error(Code::NeedsExtension, span, message);
            return Err(error.help(format!("add `-fspv-extension={name}`")).into());
        }
        let capabilities = self
            .capabilities
            .iter()
            .map(|row| row.0 as Word)
            .chain(self.inline_capabilities.iter().copied());
        Ok((
            capabilities.collect(),
            self.extensions
                .iter()
                .map(|row| row.0.into())
                .chain(inline)
                .collect(),
        ))
    }
}

//! The names of SPIR-V extensions, and the choices among them that `-fspv-extension` makes.

use rspirv::spirv::Capability;

use crate::target::SpirvOptions;

pub const COMPUTE_DERIVATIVES: &str = "SPV_KHR_compute_shader_derivatives";
pub const DECORATE_STRING: &str = "SPV_GOOGLE_decorate_string";
pub const DEMOTE_TO_HELPER: &str = SpirvOptions::DEMOTE_EXTENSION;
pub const EARLY_AND_LATE_TESTS: &str = "SPV_AMD_shader_early_and_late_fragment_tests";
pub const HLSL_FUNCTIONALITY: &str = "SPV_GOOGLE_hlsl_functionality1";
pub const MAXIMAL_RECONVERGENCE: &str = "SPV_KHR_maximal_reconvergence";
pub const MESH_SHADER: &str = "SPV_EXT_mesh_shader";
pub const NON_SEMANTIC_INFO: &str = "SPV_KHR_non_semantic_info";
pub const NV_COMPUTE_DERIVATIVES: &str = "SPV_NV_compute_shader_derivatives";
pub const NV_MESH_SHADER: &str = "SPV_NV_mesh_shader";
pub const NV_RAY_TRACING: &str = "SPV_NV_ray_tracing";
pub const OPACITY_MICROMAP: &str = "SPV_EXT_opacity_micromap";
pub const UNTYPED_POINTERS: &str = "SPV_KHR_untyped_pointers";
pub const USER_TYPE: &str = "SPV_GOOGLE_user_type";

/// Whether an extension is named as those in Khronos's registry are, which all start with `SPV_`.
pub fn has_registry_name(extension: &str) -> bool {
    extension.starts_with("SPV_")
}

/// Whether `-fspv-extension` names the extension. The value `KHR` names all of Khronos's own.
pub fn is_listed(options: &SpirvOptions, extension: &str) -> bool {
    let names_it = |listed: &String| {
        listed == extension || (listed == "KHR" && extension.starts_with("SPV_KHR_"))
    };
    options.extensions.iter().any(names_it)
}

/// Whether mesh and amplification shaders use NVIDIA's extension in place of `SPV_EXT_mesh_shader`.
/// As in DXC, they do if it is asked for, or if the SPIR-V version is too old for the other.
pub fn uses_nv_mesh_shaders(options: &SpirvOptions) -> bool {
    if is_listed(options, MESH_SHADER) {
        return false;
    }
    is_listed(options, NV_MESH_SHADER) || options.env.spirv_minor() < 4
}

/// Whether ray tracing stages use NVIDIA's extension in place of `SPV_KHR_ray_tracing`. As in DXC,
/// they do only if it is asked for.
pub fn uses_nv_ray_tracing(options: &SpirvOptions) -> bool {
    is_listed(options, NV_RAY_TRACING)
}

/// The capability that the stages of a ray tracing pipeline need.
pub fn ray_tracing_capability(options: &SpirvOptions) -> Capability {
    if uses_nv_ray_tracing(options) {
        Capability::RayTracingNV
    } else {
        Capability::RayTracingKHR
    }
}

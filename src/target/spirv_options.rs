//! The options that apply only to SPIR-V. Each field's comment names the flag that sets it.

use super::RegisterClass;

/// The environment that will load the module, which `-fspv-target-env` names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TargetEnv {
    #[default]
    Vulkan1_0,
    Vulkan1_1,
    Vulkan1_1Spirv1_4,
    Vulkan1_2,
    Universal1_5,
    Vulkan1_3,
}

impl TargetEnv {
    /// The environment's version of SPIR-V, as the N of 1.N.
    pub fn spirv_minor(self) -> u8 {
        match self {
            TargetEnv::Vulkan1_0 => 0,
            TargetEnv::Vulkan1_1 => 3,
            TargetEnv::Vulkan1_1Spirv1_4 => 4,
            TargetEnv::Vulkan1_2 | TargetEnv::Universal1_5 => 5,
            TargetEnv::Vulkan1_3 => 6,
        }
    }
}

/// How SPIR-V buffers are packed: the `-fvk-use-*-layout` flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VulkanLayout {
    /// DXC's default: std140 and std430, with vectors aligned only as their scalars are.
    #[default]
    Relaxed,
    /// `-fvk-use-dx-layout` packs as Direct3D does.
    Direct3D,
    /// `-fvk-use-gl-layout` packs by strict std140 and std430.
    OpenGl,
    /// `-fvk-use-scalar-layout` aligns everything as its scalars.
    Scalar,
}

/// One `-fvk-{b,t,u,s}-shift`, which adds `amount` to the bindings of a class of registers.
#[derive(Clone, Copy, Debug, Hash)]
pub struct BindingShift {
    pub class: RegisterClass,
    pub amount: u32,
    /// The register space that it applies to, or `None` for all of them.
    pub space: Option<u32>,
}

/// Where a Vulkan descriptor lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
}

/// One `-fvk-bind-register`, which gives a register its descriptor.
#[derive(Clone, Copy, Debug, Hash)]
pub struct BoundRegister {
    pub class: RegisterClass,
    pub register: u32,
    pub space: u32,
    pub descriptor: Descriptor,
}

/// The settings of the `-fspv-*` and `-fvk-*` flags.
#[derive(Clone, Debug, Default, Hash)]
pub struct SpirvOptions {
    /// `-fspv-target-env`.
    pub env: TargetEnv,
    /// `-fvk-use-dx-layout`, `-fvk-use-gl-layout` or `-fvk-use-scalar-layout`.
    pub layout: VulkanLayout,
    /// `-fspv-extension`: the only extensions that may be used. When it is empty, any may.
    pub extensions: Vec<String>,
    /// The `-fvk-*-shift` flags in order. The last one for a register's own space counts, and
    /// failing that the last one for `all`.
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`: resources without a register are shifted too.
    pub shift_unregistered: bool,
    /// The `-fvk-bind-register` flags. If there are any, every resource must be placed by one.
    pub bound_registers: Vec<BoundRegister>,
    /// `-fvk-bind-globals` places the buffer of global uniforms.
    pub globals: Option<Descriptor>,
    /// `-fvk-bind-resource-heap` places `ResourceDescriptorHeap`.
    pub resource_heap: Option<Descriptor>,
    /// `-fvk-bind-sampler-heap` places `SamplerDescriptorHeap`.
    pub sampler_heap: Option<Descriptor>,
    /// `-fvk-bind-counter-heap` places the counters of the heap's buffers.
    pub counter_heap: Option<Descriptor>,
    /// `-fspv-use-descriptor-heap`: the heaps are those of `SPV_EXT_descriptor_heap`, and not
    /// arrays with a binding.
    pub native_heaps: bool,
    /// `-fspv-flatten-resource-arrays`: each element is a variable with a binding of its own.
    pub flatten_resource_arrays: bool,
    /// `-fspv-preserve-bindings`: unused resources are declared.
    pub preserve_bindings: bool,
    /// `-fspv-preserve-interface`: unused inputs are declared.
    pub preserve_interface: bool,
    /// `-fvk-stage-io-order=alpha`: locations are numbered in the order of their semantics.
    pub alphabetical_locations: bool,
    /// `-fvk-invert-y`: the Y of the position that is written is negated.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`: a pixel shader's `SV_Position.w` is w, and not Vulkan's 1/w.
    pub reciprocal_position_w: bool,
    /// `-fvk-support-nonzero-base-vertex`: `SV_VertexID` counts from 0.
    pub subtract_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`: `SV_InstanceID` counts from 0.
    pub subtract_base_instance: bool,
    /// `-fspv-use-unknown-image-format`: storage images are declared without a format.
    pub unknown_image_format: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-fspv-use-legacy-buffer-matrix-order`: a matrix in a byte-address buffer is row-major,
    /// whatever its type says.
    pub raw_matrices_by_row: bool,
    /// `-fspv-reflect`: semantics, counters and HLSL's type names are decorated.
    pub reflect: bool,
    /// `-fspv-entrypoint-name`: what the module calls the entry point.
    pub entry_name: Option<String>,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-max-id`: it is an error if the module's bound on its result ids exceeds this.
    pub max_id: Option<u32>,
    /// `-ffinite-math-only`: `min`, `max` and `clamp` need not look after NaNs.
    pub finite_math: bool,
}

impl SpirvOptions {
    pub const DEMOTE_EXTENSION: &str = "SPV_EXT_demote_to_helper_invocation";

    /// Whether `discard` can demote a pixel to a helper invocation, which writes nothing but runs
    /// on so that its neighbours' derivatives stay valid. That needs SPIR-V 1.6, or the extension
    /// to be listed. If not, `discard` ends the invocation.
    pub fn demotes(&self) -> bool {
        self.env.spirv_minor() >= 6
            || self
                .extensions
                .iter()
                .any(|listed| listed == Self::DEMOTE_EXTENSION)
    }
}

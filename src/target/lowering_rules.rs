//! The ways in which the same HLSL is lowered to different IR for each target.
//!
//! Some differences come from what the target can express, and the others from what DXC does for
//! that target. Lowering reads a field of [`LoweringRules`], and does not ask which target it is
//! compiling for. A field is `true` for a target on which the first sentence of its comment holds.

use super::Target;

/// The choices in lowering that differ between DXIL and SPIR-V.
#[derive(Debug)]
pub struct LoweringRules {
    /// The back end takes the IR's `Direct3d` ops. Otherwise an intrinsic that maps to such an op
    /// is expanded into ops that both targets have.
    pub has_direct3d_ops: bool,
    /// The back end takes the capabilities, extensions and decorations of `[[vk::ext_…]]`.
    pub has_spirv_attributes: bool,
    /// A loop with `[unroll(N)]` stops after N iterations whatever its condition says, as it does
    /// in DXC's DXIL.
    pub unroll_count_ends_loop: bool,
    /// An `out` or `inout` argument in writable memory is always passed by reference and never
    /// copied, as it is in DXC's SPIR-V.
    pub passes_arguments_by_reference: bool,
    /// A storage image or a typed buffer has a format, which by default follows from its element.
    pub has_image_formats: bool,
    /// The `-fvk-use-*-layout` and `-fspv-use-legacy-buffer-matrix-order` flags decide how buffers
    /// are laid out. Otherwise structured and byte-address buffers are tightly packed.
    pub has_vulkan_layouts: bool,
    /// A byte-address buffer can load and store 16-bit numbers. Otherwise it moves only whole
    /// 32-bit words.
    pub has_16_bit_raw_access: bool,
    /// A byte-address buffer can load and store a long vector at once. Otherwise it moves one
    /// component at a time.
    pub has_long_raw_access: bool,
    /// Only a library can keep a call of a `[noinline]` function. In any other DXIL the validator
    /// allows a call to pass nothing but scalars, and the translators to Vulkan refuse most calls.
    pub calls_need_a_library: bool,
    /// A pass may have to delay a `discard`, unless the options let it make a helper lane.
    pub may_defer_discard: bool,
}

const DXIL: LoweringRules = LoweringRules {
    has_direct3d_ops: true,
    has_spirv_attributes: false,
    unroll_count_ends_loop: true,
    passes_arguments_by_reference: false,
    has_image_formats: false,
    has_vulkan_layouts: false,
    has_16_bit_raw_access: true,
    has_long_raw_access: true,
    calls_need_a_library: true,
    may_defer_discard: false,
};

const SPIRV: LoweringRules = LoweringRules {
    has_direct3d_ops: false,
    has_spirv_attributes: true,
    unroll_count_ends_loop: false,
    passes_arguments_by_reference: true,
    has_image_formats: true,
    has_vulkan_layouts: true,
    has_16_bit_raw_access: false,
    has_long_raw_access: false,
    calls_need_a_library: false,
    may_defer_discard: true,
};

impl LoweringRules {
    pub fn of(target: Target) -> &'static LoweringRules {
        match target {
            Target::Dxil => &DXIL,
            Target::Spirv => &SPIRV,
        }
    }
}

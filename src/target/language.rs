//! The rules of HLSL that depend on the target.
//!
//! DXC's two back ends accept slightly different languages, and hlslc follows each. Semantic
//! analysis asks this table for a rule, and not which target it is compiling for.

use super::Target;

/// How one target treats the constructs on which the targets differ.
pub(crate) struct LanguageRules {
    /// Whether `[[vk::…]]` attributes have a meaning. If not, they are ignored without a warning.
    pub has_vulkan_attributes: bool,
    /// Whether `[branch]` and `[flatten]` may stand on one statement. They are then only hints, and
    /// the first one counts.
    pub allows_conflicting_branch_hints: bool,
    /// Whether a `?:` with a constant condition keeps both sides if either may have a side effect.
    /// DXC's SPIR-V translates both, and a call on the dead side, such as `IncrementCounter`, may
    /// reserve a binding for a buffer's hidden counter.
    pub keeps_dead_conditional_side: bool,
    /// Whether the functions of a library have mangled names, which spell out their parameters'
    /// types.
    pub mangles_library_names: bool,

    /// Whether the last of several `register(…)` on one resource counts. If not, the first does.
    pub last_register_wins: bool,
    /// Whether a member of `$Globals` is refused if its `register(…)` names a space.
    pub refuses_space_on_global_constant: bool,
    /// Whether `-flegacy-resource-reservation` applies, which cannot reserve an unbounded array.
    pub has_legacy_resource_reservation: bool,

    /// Whether the resources in any global struct are *numbered together*: they take their
    /// registers or bindings as one group, and not each as a global of its own. If not, only a
    /// struct of textures and samplers is such a group.
    pub groups_all_struct_resources: bool,
    /// Whether resources that are numbered together take one run of numbers from their variable's
    /// first `register(…)`. If not, each register class has its own `register(…)` and its own run.
    pub struct_resources_share_register: bool,
    /// Whether a short array of resources in a struct or a `cbuffer` is bound element by element.
    pub splits_member_resource_arrays: bool,
}

const DXIL: LanguageRules = LanguageRules {
    has_vulkan_attributes: false,
    allows_conflicting_branch_hints: false,
    keeps_dead_conditional_side: false,
    mangles_library_names: true,
    last_register_wins: true,
    refuses_space_on_global_constant: true,
    has_legacy_resource_reservation: true,
    groups_all_struct_resources: true,
    struct_resources_share_register: false,
    splits_member_resource_arrays: true,
};

const SPIRV: LanguageRules = LanguageRules {
    has_vulkan_attributes: true,
    allows_conflicting_branch_hints: true,
    keeps_dead_conditional_side: true,
    mangles_library_names: false,
    last_register_wins: false,
    refuses_space_on_global_constant: false,
    has_legacy_resource_reservation: false,
    groups_all_struct_resources: false,
    struct_resources_share_register: true,
    splits_member_resource_arrays: false,
};

impl Target {
    /// Returns this target's row of the table.
    pub(crate) fn language_rules(self) -> &'static LanguageRules {
        match self {
            Target::Dxil => &DXIL,
            Target::Spirv => &SPIRV,
        }
    }
}

//! What a resource's declaration says about how the resource is to be bound.

use crate::target::RegisterClass;
use crate::types::{Coherence, StructId};

/// The register, the attributes and the context of a resource's declaration. Each back end assigns
/// whatever the source leaves open.
#[derive(Clone, Debug, Default)]
pub struct Binding {
    /// The 3 of `register(t3, space1)`.
    pub register: Option<u32>,
    /// The `t` of `register(t3, space1)`, which need not be the class that the resource's type has.
    /// It decides which shift, such as `-fvk-t-shift`, applies to a Vulkan binding.
    pub written_class: Option<RegisterClass>,
    /// The 1 of `register(t3, space1)`.
    pub space: Option<u32>,
    pub origin: BufferOrigin,
    /// If the resource is declared between the braces of a `cbuffer` or a `tbuffer`, the struct of
    /// that buffer's members.
    pub block: Option<StructId>,
    /// If the resource is a part of a struct or an array variable, and is numbered together with
    /// the other parts, the position of that variable among the source's globals.
    pub part_of: Option<usize>,
    pub coherence: Coherence,
    /// The arguments of `[[vk::binding(binding, set)]]`.
    pub vulkan: Option<(u32, Option<u32>)>,
    /// The argument of `[[vk::counter_binding]]`.
    pub counter_binding: Option<u32>,
    /// The argument of `[[vk::image_format]]`.
    pub image_format: Option<String>,
    /// The argument of `[[vk::input_attachment_index]]`.
    pub input_attachment: Option<u32>,
    /// Whether the resource has `[[vk::combinedImageSampler]]`.
    pub combined_sampler: bool,
}

impl Binding {
    /// Whether the resource is a variable inside a struct or a `cbuffer`. In DXC's DXIL, such a
    /// resource exists only if it is used.
    pub fn is_member(&self) -> bool {
        let is_variable_in_block = self.block.is_some() && self.origin == BufferOrigin::Variable;
        self.part_of.is_some() || is_variable_in_block
    }
}

/// The kind of declaration from which a resource comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BufferOrigin {
    /// A variable of a resource type.
    #[default]
    Variable,
    /// A `cbuffer` or a `tbuffer` block.
    Block,
    /// The implicit constant buffer `$Globals`. In the order of the resources, it stands where its
    /// first member is declared.
    Globals,
    /// A variable with `[[vk::push_constant]]`, when the target is SPIR-V.
    PushConstant,
    /// A buffer with `[[vk::shader_record_ext]]`, when the target is SPIR-V.
    ShaderRecord,
}

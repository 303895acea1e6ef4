//! Turns a resource's `register(…)` annotations and Vulkan attributes into its [`Binding`].
//!
//! A binding holds only what the source asks for. The back ends assign the rest.

use super::DeclChecker;
use super::annotations::RegisterAnnotation;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Attribute;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::tree::Attributes;
use crate::target::RegisterClass;
use crate::types::{Dimension, Resource, ResourceKind};

impl DeclChecker<'_, '_, '_> {
    /// Returns the `register(…)` that counts for a resource that is not part of a struct. If a
    /// register has the wrong class, it is reported and none counts.
    pub(super) fn choose_register(
        &mut self,
        registers: &[RegisterAnnotation],
        resource: Resource,
    ) -> Option<RegisterAnnotation> {
        for register in registers {
            if let Some(slot) = register.slot
                && !slot
                    .class()
                    .is_some_and(|class| accepts_register_class(resource, class))
            {
                let letter = resource.register_class().letter();
                let message = format!("a `{}` needs a `{letter}` register", resource.name());
                self.cx.report(Diagnostic::error(
                    Code::InvalidAnnotation,
                    register.span,
                    message,
                ));
                return None;
            }
        }

        if self.cx.target_rules.last_register_wins {
            registers.last().copied()
        } else {
            registers.first().copied()
        }
    }
}

/// Whether DXC lets a resource name a register of this class. The resource is placed in its own
/// class all the same.
fn accepts_register_class(resource: Resource, class: RegisterClass) -> bool {
    let accepts_any_class = matches!(
        resource.kind,
        ResourceKind::AccelerationStructure
            | ResourceKind::SubpassInput
            | ResourceKind::SubpassInputMs
    );
    if accepts_any_class {
        return true;
    }

    // Direct3D 9 had textures and samplers in the same registers.
    let is_texture = resource
        .dimension()
        .is_some_and(|dimension| dimension != Dimension::Buffer);
    if resource.is_sampler() || (is_texture && !resource.is_writable()) {
        return matches!(class, RegisterClass::S | RegisterClass::T);
    }
    class == resource.register_class()
}

/// Returns the last of the registers that names this class, or that names only a space.
pub fn last_register_of_class(
    registers: &[RegisterAnnotation],
    class: RegisterClass,
) -> Option<RegisterAnnotation> {
    let applies = |register: &RegisterAnnotation| match register.slot {
        Some(slot) => slot.letter == class.letter(),
        None => true,
    };
    registers.iter().copied().rfind(applies)
}

/// Returns the binding that a `register(…)` and Vulkan's attributes ask for.
pub fn make_binding(
    register: Option<RegisterAnnotation>,
    attributes: Attributes,
    origin: BufferOrigin,
) -> Binding {
    let mut binding = Binding {
        origin,
        counter_binding: attributes.integer(Attribute::CounterBinding),
        image_format: attributes.text(Attribute::ImageFormat),
        input_attachment: attributes.integer(Attribute::InputAttachmentIndex),
        combined_sampler: attributes.has(Attribute::CombinedImageSampler),
        ..Binding::default()
    };

    if let Some(register) = register {
        binding.space = register.space;
        if let Some(slot) = register.slot {
            binding.register = Some(slot.number);
            binding.written_class = slot.class();
        }
    }

    if let Some(given) = attributes.get(Attribute::Binding) {
        let number = given.integers[0];
        let descriptor_set = given.integers.get(1).copied();
        binding.vulkan = Some((number, descriptor_set));
    }
    binding
}

/// Returns the kind of buffer that `[[vk::push_constant]]` or `[[vk::shader_record_ext]]` asks for.
pub fn vulkan_buffer_origin(attributes: Attributes) -> Option<BufferOrigin> {
    if attributes.has(Attribute::PushConstant) {
        Some(BufferOrigin::PushConstant)
    } else if attributes.has(Attribute::ShaderRecord) {
        Some(BufferOrigin::ShaderRecord)
    } else {
        None
    }
}

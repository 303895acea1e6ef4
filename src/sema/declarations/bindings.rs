//! Turns a resource's `register(…)` and Vulkan attributes into its binding.

use super::DeclChecker;
use super::annotations::RegisterAnnotation;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Attribute;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::tree::Attributes;
use crate::target::RegisterClass;
use crate::types::{Dimension, Resource, ResourceKind};

/// Returns the binding that a `register(…)` and Vulkan's attributes ask for.
pub fn make_binding(
    register: Option<RegisterAnnotation>,
    attributes: Attributes,
    origin: BufferOrigin,
) -> Binding {
    Binding {
        register: register
            .and_then(|register| register.slot)
            .map(|(_, number)| number),
        written_class: register
            .and_then(|register| register.slot)
            .and_then(|(letter, _)| class_of(letter)),
        space: register.and_then(|register| register.space),
        origin,
        block: None,
        part_of: None,
        coherent: false,
        vulkan: attributes
            .get(Attribute::Binding)
            .map(|given| (given.integers[0], given.integers.get(1).copied())),
        counter_binding: attributes.integer(Attribute::CounterBinding),
        image_format: attributes.text(Attribute::ImageFormat),
        input_attachment: attributes.integer(Attribute::InputAttachmentIndex),
        combined_sampler: attributes.has(Attribute::CombinedImageSampler),
    }
}

/// Returns the kind of buffer that `[[vk::push_constant]]` or a shader record's attribute asks for.
pub fn vulkan_origin(attributes: Attributes) -> Option<BufferOrigin> {
    let origins = [
        (Attribute::PushConstant, BufferOrigin::PushConstant),
        (Attribute::ShaderRecord, BufferOrigin::ShaderRecord),
    ];
    origins
        .into_iter()
        .find(|row| attributes.has(row.0))
        .map(|row| row.1)
}

/// Returns the last of the registers that names this class, or that names only a space.
pub fn register_for(
    registers: &[RegisterAnnotation],
    class: RegisterClass,
) -> Option<RegisterAnnotation> {
    registers
        .iter()
        .rfind(|register| {
            register
                .slot
                .is_none_or(|(letter, _)| letter == class.letter())
        })
        .copied()
}

fn class_of(letter: char) -> Option<RegisterClass> {
    [
        RegisterClass::B,
        RegisterClass::S,
        RegisterClass::T,
        RegisterClass::U,
    ]
    .into_iter()
    .find(|class| class.letter() == letter)
}

/// Whether DXC lets a resource name a register of this class. It is placed in its own class all the
/// same.
fn may_name(resource: Resource, class: RegisterClass) -> bool {
    let is_texture = resource
        .dimension()
        .is_some_and(|dimension| dimension != Dimension::Buffer);
    match resource.kind {
        ResourceKind::AccelerationStructure
        | ResourceKind::SubpassInput
        | ResourceKind::SubpassInputMs => true,
        // Direct3D 9 had textures and samplers in the same registers.
        _ if resource.is_sampler() || is_texture && !resource.is_writable() => {
            matches!(class, RegisterClass::S | RegisterClass::T)
        }
        _ => class == resource.register_class(),
    }
}

impl DeclChecker<'_, '_, '_> {
    /// Returns the `register(…)` that counts for a lone resource, and reports one of the wrong
    /// class.
    pub(super) fn choose_register(
        &mut self,
        registers: &[RegisterAnnotation],
        resource: Resource,
    ) -> Option<RegisterAnnotation> {
        for register in registers {
            if let Some((letter, _)) = register.slot
                && !class_of(letter).is_some_and(|class| may_name(resource, class))
            {
                let message = format!(
                    "a `{}` needs a `{}` register",
                    resource.name(),
                    resource.register_class().letter()
                );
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

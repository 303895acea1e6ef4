//! Refuses a `[[vk::…]]` attribute on the wrong kind of global, such as `[[vk::image_format]]` on a
//! sampler. Without `-spirv` these attributes have been dropped, so nothing is refused.

use crate::base::Code;
use crate::builtins::attributes::Attribute;
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::declarations::variables::VariableDecl;
use crate::syntax::ast::Modifiers;
use crate::types::{Resource, ResourceKind};

impl DeclChecker<'_, '_, '_> {
    /// Refuses a global that has a Vulkan attribute which is meant for another kind of variable.
    pub fn validate_vulkan_attributes(&mut self, variable: &VariableDecl) -> CheckResult<()> {
        for given in variable.attributes.0 {
            if let Some(expected) = self.unmet_attribute_requirement(given.attribute, variable) {
                let message = format!("`[[{}]]` is for {expected}", given.attribute.name());
                return self.cx.error(Code::InvalidAttribute, given.span, message);
            }
        }
        Ok(())
    }

    /// Describes the kind of variable that `attribute` is for, unless `variable` is of that kind.
    fn unmet_attribute_requirement(
        &self,
        attribute: Attribute,
        variable: &VariableDecl,
    ) -> Option<&'static str> {
        let types = self.types();
        let ty = variable.qualified.ty;
        let resource = types.as_resource(types.innermost(ty));
        let is_static = variable.modifiers.contains(Modifiers::STATIC);
        let is_uniform = !is_static && !variable.modifiers.contains(Modifiers::GROUPSHARED);

        let (is_met, expected) = match attribute {
            Attribute::Binding if variable.attributes.has(Attribute::StorageClass) => return None,
            Attribute::Binding => {
                let is_in_globals_buffer =
                    is_uniform && !self.cx.in_buffer_block() && !types.contents(ty).has_resources;
                (
                    !is_in_globals_buffer,
                    "a resource, and this is a member of `$Globals`, \
                     which `-fvk-bind-globals` places",
                )
            }
            Attribute::CounterBinding => (
                resource.is_some_and(can_have_counter),
                "a writable structured buffer",
            ),
            Attribute::ImageFormat => (
                resource.is_some_and(is_image),
                "a texture or a typed buffer",
            ),
            Attribute::CombinedImageSampler => (
                resource.is_some_and(|resource| is_image(resource) || resource.is_sampler()),
                "a texture or a sampler",
            ),
            Attribute::InputAttachmentIndex => (
                is_uniform && resource.is_some_and(is_subpass_input),
                "a `SubpassInput` that is not `static`",
            ),
            Attribute::PushConstant => (
                resource.is_none_or(|buffer| buffer.kind == ResourceKind::ConstantBuffer),
                "a struct or a `ConstantBuffer`",
            ),
            Attribute::ConstantId => (is_uniform, "a global that is not `static`"),
            Attribute::BuiltinInput => (
                is_static && variable.qualified.is_const,
                "a `static const` variable",
            ),
            Attribute::BuiltinOutput => (is_static, "a `static` variable"),
            _ => return None,
        };
        if is_met { None } else { Some(expected) }
    }
}

fn can_have_counter(resource: Resource) -> bool {
    resource.is_structured() && resource.is_writable()
}

/// Whether a resource is a texture or a typed buffer.
fn is_image(resource: Resource) -> bool {
    resource.dimension().is_some()
}

fn is_subpass_input(resource: Resource) -> bool {
    matches!(
        resource.kind,
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
    )
}

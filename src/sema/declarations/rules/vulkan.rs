//! The globals that each of Vulkan's attributes can stand on. Without `-spirv` there are no such
//! attributes.

use crate::base::Code;
use crate::builtins::attributes::Attribute;
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::declarations::variables::VariableDecl;
use crate::syntax::ast::Modifiers;
use crate::types::{Resource, ResourceKind};

impl DeclChecker<'_, '_, '_> {
    /// What the variable would have to be for the attribute to have a meaning, unless it is that.
    fn wanted_subject(
        &self,
        attribute: Attribute,
        variable: &VariableDecl,
    ) -> Option<&'static str> {
        let types = self.types();
        let resource = types.as_resource(types.innermost(variable.qualified.ty));
        let is_static = variable.modifiers.contains(Modifiers::STATIC);
        let is_uniform = !is_static && !variable.modifiers.contains(Modifiers::GROUPSHARED);
        let is_image = |resource: Resource| resource.dimension().is_some();
        let (suits, subject) = match attribute {
            Attribute::Binding => (
                !is_uniform
                    || self.cx.in_buffer_block()
                    || types.contents(variable.qualified.ty).has_resources,
                "a resource, and this is a member of `$Globals`, which `-fvk-bind-globals` places",
            ),
            Attribute::CounterBinding => (
                resource.is_some_and(|buffer| buffer.is_structured() && buffer.is_writable()),
                "a writable structured buffer",
            ),
            Attribute::ImageFormat => (
                resource.is_some_and(is_image),
                "a texture or a typed buffer",
            ),
            Attribute::CombinedImageSampler => (
                resource.is_some_and(|it| is_image(it) || it.is_sampler()),
                "a texture or a sampler",
            ),
            Attribute::InputAttachmentIndex => (
                is_uniform
                    && resource.is_some_and(|it| {
                        matches!(
                            it.kind,
                            ResourceKind::SubpassInput | ResourceKind::SubpassInputMs
                        )
                    }),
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
        (!suits).then_some(subject)
    }

    /// Refuses a global that has a Vulkan attribute which is meant for another kind of variable.
    pub fn validate_vulkan_attributes(&mut self, variable: &VariableDecl) -> CheckResult<()> {
        for given in variable.attributes.0 {
            if let Some(subject) = self.wanted_subject(given.attribute, variable) {
                let message = format!("`[[{}]]` is for {subject}", given.attribute.name());
                return self.cx.error(Code::InvalidAttribute, given.span, message);
            }
        }
        Ok(())
    }
}

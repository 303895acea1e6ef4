//! Declares *uniforms*: the globals that the application sets.
//!
//! Only a resource is a global of the typed tree. So the name of a uniform is an alias of an
//! expression that reads one or more resources:
//!
//! ```text
//! Texture2D albedo;                   the resource itself
//! float4 tint;                        a field of `$Globals`, or of the enclosing `cbuffer`
//! [[vk::push_constant]] Args args;    the contents of a constant buffer of its own
//! Material material;                  if it holds resources, a value assembled from its parts
//! ```

use super::DeclChecker;
use super::annotations::Annotations;
use super::bindings::{make_binding, vulkan_buffer_origin};
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::context::CheckResult;
use crate::sema::model::{Entity, GLOBAL_SCOPE};
use crate::sema::tree::{Attributes, Expr, ExprKind, Global, Storage};
use crate::syntax::ast::Ident;
use crate::target::LanguageVersion;
use crate::types::{Access, Resource, ResourceKind, Scalar, Ty, TyKind};

/// The attributes of inline SPIR-V that decorate a variable.
const DECORATIONS: [Attribute; 3] = [
    Attribute::Decorate,
    Attribute::DecorateId,
    Attribute::DecorateString,
];

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares a global that the application sets.
    pub(super) fn declare_uniform_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
    ) -> CheckResult<()> {
        let annotations = self.check_annotations(variable.declarator.annotations);
        self.validate_uniform_annotations(&variable, &annotations);

        // A resource, or an array of resources that is bound as a whole. For DXIL, a short array in
        // a `cbuffer` is *split* instead, so that each element is bound by itself.
        let element = self.types().innermost(variable.qualified.ty);
        let is_split =
            self.cx.in_buffer_block() && self.is_split_resource_array(variable.qualified.ty);
        if let Some(resource) = self.types().as_resource(element)
            && !is_split
        {
            let value = self.add_uniform_resource(&variable, resource, &annotations)?;
            return self.declare_uniform_name(&variable, value);
        }

        self.cx
            .refuse_long_vectors(element, "a constant buffer", variable.name.span)?;

        // A push constant or a shader record.
        let reason = "the application sets a global unless it is `static`";
        self.warn_of_ignored_initializer(&mut variable, reason)?;
        if let Some(origin) = vulkan_buffer_origin(variable.attributes) {
            let value = self.add_push_constant(&variable, origin)?;
            return self.declare_uniform_name(&variable, value);
        }

        // An opaque inline SPIR-V type. As in DXC, it still takes up a register of its buffer.
        if matches!(self.types().kind(element), TyKind::Spirv(_))
            && !self.cx.model.is_storable(element)
        {
            self.add_buffer_member(&variable, Ty::vector(Scalar::U32, 4), &annotations);
            self.note_requirements(variable.attributes);
            self.declare_global_with_storage(&variable, Storage::Opaque);
            return Ok(());
        }

        // A struct or an array whose resources are bound one by one.
        self.require_settable_type(element, variable.name.span)?;
        if self.types().contents(element).has_resources {
            let value = self.split_struct_of_resources(&variable, &annotations)?;
            return self.declare_uniform_name(&variable, value);
        }

        // Plain data, in a constant buffer.
        self.validate_global_constant_space(&annotations);
        let member = self.add_buffer_member(&variable, variable.qualified.ty, &annotations);
        // Under `-Gec` in HLSL 2016 the shader may assign to a uniform, so it gets a static copy.
        if self.cx.options.backward_compatible && !self.cx.is_at_least(LanguageVersion::V2017) {
            let copy = Storage::Static {
                init: Some(member),
                has_effects: false,
            };
            self.declare_global_with_storage(&variable, copy);
            return Ok(());
        }
        self.declare_uniform_name(&variable, member)
    }

    /// Applies a uniform's attributes, and declares its name as an alias of `value`.
    fn declare_uniform_name(
        &mut self,
        variable: &VariableDecl<'a>,
        value: &'a Expr<'a>,
    ) -> CheckResult<()> {
        let attributes = variable.attributes;
        if let ExprKind::Global(id) = value.kind {
            self.cx.model.program.globals[id].attributes = attributes;
        } else {
            // Such a uniform has no variable of its own, and DXC does not decorate it either.
            for given in attributes.0 {
                if DECORATIONS.contains(&given.attribute) {
                    let message = "a decoration is ignored on a uniform that is not one resource";
                    self.cx.report(Diagnostic::warning(
                        Warning::IgnoredAttributes,
                        given.span,
                        message,
                    ));
                }
            }
        }
        // The SPIR-V capabilities and extensions among the attributes hold for the whole module.
        self.note_requirements(attributes);

        // As in DXC, a member of a `cbuffer` in a namespace is also found without the namespace.
        if self.cx.in_buffer_block() && self.cx.position.scope != GLOBAL_SCOPE {
            let members = &mut self.cx.model.buffers.members_in_namespaces;
            members.entry(variable.name.name).or_insert(value);
        }
        self.cx.declare_name(variable.name, Entity::Alias(value));
        Ok(())
    }

    /// Refuses a type that holds an object which no buffer can store, such as a `RayQuery`.
    fn require_settable_type(&mut self, ty: Ty, span: Span) -> CheckResult<()> {
        if !self.types().contents(ty).has_objects || self.cx.model.is_storable(ty) {
            return Ok(());
        }
        let message = format!(
            "the application cannot set a `{}`",
            self.cx.model.type_name(ty)
        );
        let help = if self.types().holds_hit_object(ty) {
            "keep a `dx::HitObject` in a local variable"
        } else {
            "make it `static`"
        };
        let diagnostic = Diagnostic::error(Code::InvalidDeclaration, span, message);
        self.cx.fail(diagnostic.help(help))
    }

    /// Adds the global for a variable that is a `resource` or an array of them, and returns an
    /// expression for it.
    fn add_uniform_resource(
        &mut self,
        variable: &VariableDecl,
        resource: Resource,
        annotations: &Annotations,
    ) -> CheckResult<&'a Expr<'a>> {
        let ty = variable.qualified.ty;
        let origin = vulkan_buffer_origin(variable.attributes).unwrap_or(BufferOrigin::Variable);
        if origin == BufferOrigin::ShaderRecord {
            let is_array = self.types().innermost(ty) != ty;
            if is_array || resource.kind != ResourceKind::ConstantBuffer {
                let message = "a shader record is one constant buffer";
                return self
                    .cx
                    .error(Code::InvalidDeclaration, variable.name.span, message);
            }
        }

        let register = self.choose_register(&annotations.registers, resource);
        let mut binding = make_binding(register, variable.attributes, origin);
        binding.coherence = variable.qualified.coherence;
        Ok(self.add_resource_global(variable.name, ty, binding))
    }

    /// Wraps a struct that is a push constant or a shader record in a `ConstantBuffer`, and returns
    /// an expression for the buffer's contents.
    fn add_push_constant(
        &mut self,
        variable: &VariableDecl,
        origin: BufferOrigin,
    ) -> CheckResult<&'a Expr<'a>> {
        let ty = variable.qualified.ty;
        let span = variable.name.span;
        if self.types().as_struct(ty).is_none() || self.types().contents(ty).has_resources {
            let message = "a push constant is a struct of numbers";
            return self.cx.error(Code::InvalidDeclaration, span, message);
        }

        let resource = Resource::new(ResourceKind::ConstantBuffer, Access::Read, ty);
        let buffer_type = self.cx.model.program.types.resource(resource);
        let register = None;
        let binding = make_binding(register, variable.attributes, origin);
        let buffer = self.add_resource_global(variable.name, buffer_type, binding);
        Ok(self.cx.rvalue(ExprKind::Contents(buffer), ty, span))
    }

    /// Adds a resource or a constant buffer to the program's globals, and returns an expression for
    /// it. No name is declared.
    pub(super) fn add_resource_global(
        &mut self,
        name: Ident,
        ty: Ty,
        mut binding: Binding,
    ) -> &'a Expr<'a> {
        binding.block = self.cx.open_buffers.last().map(|block| block.id);
        let coherence = binding.coherence;

        let program = &mut self.cx.model.program;
        let id = program.globals.push(Global {
            name: name.name,
            ty,
            storage: Storage::Resource(Box::new(binding)),
            attributes: Attributes::default(),
            is_const: true,
            coherence,
            precise: false,
            span: name.span,
        });

        // For a buffer of matrices, keep what decided their majorness.
        let resource_type = program.types.innermost(ty);
        if let Some(&source) = self.cx.model.buffers.element_majorness.get(&resource_type) {
            program.element_majorness.insert(id, source);
        }
        self.cx.rvalue(ExprKind::Global(id), ty, name.span)
    }
}

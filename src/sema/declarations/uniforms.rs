//! Declares the globals that the application sets: resources, push constants, and the members of
//! constant buffers.

use super::DeclChecker;
use super::bindings::{make_binding, vulkan_origin};
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Attribute;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::context::CheckResult;
use crate::sema::model::{Entity, GLOBAL_SCOPE};
use crate::sema::tree::{Attributes, Expr, ExprKind, Global, Storage};
use crate::syntax::ast::Ident;
use crate::target::LanguageVersion;
use crate::types::{Access, Resource, ResourceKind, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Adds a resource or a constant buffer to the program's globals, and returns an expression for
    /// it.
    pub(super) fn add_resource_global(
        &mut self,
        name: Ident,
        ty: Ty,
        binding: Binding,
    ) -> &'a Expr<'a> {
        let block = self.cx.open_buffers.last().map(|block| block.id);
        let (is_coherent, storage) = (
            binding.coherent,
            Storage::Resource(Box::new(Binding { block, ..binding })),
        );
        let id = self.cx.model.program.globals.push(Global {
            name: name.name,
            ty,
            storage,
            attributes: Attributes::default(),
            is_const: true,
            is_coherent,
            precise: false,
            span: name.span,
        });
        let source = self
            .cx
            .model
            .buffers
            .element_majorness
            .get(&self.types().innermost(ty));
        self.cx
            .model
            .program
            .element_majorness
            .extend(source.map(|&source| (id, source)));
        self.cx.rvalue(ExprKind::Global(id), ty, name.span)
    }

    /// Declares a global that the application sets.
    pub(super) fn declare_uniform_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
        attributes: Attributes<'a>,
    ) -> CheckResult<()> {
        let annotations = self.check_annotations(variable.declarator.annotations);
        self.validate_uniform_annotations(&variable, &annotations);
        let innermost = self.types().innermost(variable.qualified.ty);
        let is_split =
            self.cx.in_buffer_block() && self.is_split_resource_array(variable.qualified.ty);
        let value =
            if let Some(resource) = self.types().as_resource(innermost).filter(|_| !is_split) {
                let origin = vulkan_origin(attributes).unwrap_or(BufferOrigin::Variable);
                if origin == BufferOrigin::ShaderRecord
                    && (resource.kind != ResourceKind::ConstantBuffer
                        || innermost != variable.qualified.ty)
                {
                    return self.cx.error(
                        Code::InvalidDeclaration,
                        variable.name.span,
                        "a shader record is one constant buffer",
                    );
                }
                let register = self.choose_register(&annotations.registers, resource);
                let coherent = variable.qualified.is_coherent;
                self.add_resource_global(
                    variable.name,
                    variable.qualified.ty,
                    Binding {
                        coherent,
                        ..make_binding(register, attributes, origin)
                    },
                )
            } else {
                self.warn_of_ignored_initializer(
                    &mut variable,
                    "the application sets a global unless it is `static`",
                )?;
                if let Some(origin) = vulkan_origin(attributes) {
                    self.push_constant(&variable, attributes, origin)?
                } else if self.types().contents(innermost).has_objects
                    && !self.cx.model.is_storable(innermost)
                {
                    let message = format!(
                        "the application cannot set a `{}`",
                        self.cx.model.type_name(innermost)
                    );
                    return self.cx.fail(
                        Diagnostic::error(Code::InvalidDeclaration, variable.name.span, message)
                            .help("make it `static`"),
                    );
                } else if self.types().contents(innermost).has_resources {
                    self.split_struct_of_resources(&variable, &annotations, attributes)?
                } else {
                    self.validate_global_constant_space(&annotations);
                    let member = self.add_buffer_member(
                        &variable,
                        variable.qualified.ty,
                        &annotations,
                        attributes,
                    );
                    // Under `-Gec` in HLSL 2016, the shader may change its own copy.
                    if self.cx.options.backward_compatible
                        && !self.cx.is_at_least(LanguageVersion::V2017)
                    {
                        let copy = self.add_global(
                            &variable,
                            Storage::Static {
                                init: Some(member),
                                has_effects: false,
                            },
                        );
                        self.cx.declare_name(variable.name, Entity::Global(copy));
                        return Ok(());
                    }
                    member
                }
            };
        let mut decorations = [
            Attribute::Decorate,
            Attribute::DecorateId,
            Attribute::DecorateString,
        ]
        .into_iter();
        if let ExprKind::Global(id) = value.kind {
            self.cx.model.program.globals[id].attributes = attributes;
        } else if let Some(given) = decorations.find_map(|decoration| attributes.get(decoration)) {
            return self.cx.fail(Diagnostic::unsupported(
                given.span,
                "a decoration on a uniform that is not one resource",
            ));
        }
        self.note_requirements(attributes);
        if self.cx.in_buffer_block() && self.cx.position.scope != GLOBAL_SCOPE {
            self.cx
                .model
                .buffers
                .members_in_namespaces
                .entry(variable.name.name)
                .or_insert(value);
        }
        self.cx.declare_name(variable.name, Entity::Alias(value));
        Ok(())
    }

    fn push_constant(
        &mut self,
        variable: &VariableDecl,
        attributes: Attributes,
        origin: BufferOrigin,
    ) -> CheckResult<&'a Expr<'a>> {
        let (element, span) = (variable.qualified.ty, variable.name.span);
        if self.types().as_struct(element).is_none() || self.types().contents(element).has_resources
        {
            return self.cx.error(
                Code::InvalidDeclaration,
                span,
                "a push constant is a struct of numbers",
            );
        }
        let ty = self.cx.model.program.types.resource(Resource::new(
            ResourceKind::ConstantBuffer,
            Access::Read,
            element,
        ));
        let buffer =
            self.add_resource_global(variable.name, ty, make_binding(None, attributes, origin));
        Ok(self.cx.rvalue(ExprKind::Contents(buffer), element, span))
    }
}

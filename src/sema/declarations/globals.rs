//! Declares the variables outside functions and structs. A variable's keywords and attributes
//! decide its storage.

use super::DeclChecker;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::Attribute;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::Entity;
use crate::sema::tree::{Attributes, Global, GlobalId, Storage};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::Ty;

/// The SPIR-V storage class that a global's attributes give it.
fn storage_class(attributes: Attributes) -> Option<u32> {
    const INPUT: u32 = 1;
    const OUTPUT: u32 = 3;
    let built_in = |attribute, class| attributes.has(attribute).then_some(class);
    attributes
        .integer(Attribute::StorageClass)
        .or(built_in(Attribute::BuiltinInput, INPUT))
        .or(built_in(Attribute::BuiltinOutput, OUTPUT))
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Adds a variable with this storage to the program's globals. The caller declares its name.
    pub(super) fn add_global(
        &mut self,
        variable: &VariableDecl<'a>,
        storage: Storage<'a>,
    ) -> GlobalId {
        let is_const = variable.qualified.is_const
            || !matches!(
                storage,
                Storage::Static { .. } | Storage::GroupShared | Storage::Inline(_)
            );
        let (Ident { name, span }, precise) = (
            variable.name,
            variable.modifiers.contains(Modifiers::PRECISE),
        );
        self.cx.model.program.globals.push(Global {
            name,
            ty: variable.qualified.ty,
            storage,
            attributes: variable.attributes,
            is_const,
            is_coherent: variable.qualified.is_coherent,
            precise,
            span,
        })
    }

    /// Declares the variables of one declaration in a namespace or a `cbuffer`.
    pub(super) fn declare_global_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: Attributes<'a>,
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Global);
        self.for_each_variable(written, declarators, |this, variable| {
            let variable = VariableDecl {
                attributes,
                ..variable
            };
            this.validate_vulkan_attributes(&variable)?;
            this.cx.check_global_name(variable.name)?;
            match variable.declarator.name.ok_or(ErrorReported)? {
                path if !path.qualifiers().is_empty() => {
                    this.define_qualified_static(variable, path)
                }
                _ if variable.qualified.ty == Ty::STRING => this.string_variable(variable),
                _ if let Some(class) = storage_class(attributes) => {
                    this.inline_variable(variable, class)
                }
                _ if variable.modifiers.contains(Modifiers::GROUPSHARED) => {
                    this.groupshared_variable(variable)
                }
                _ if attributes.has(Attribute::ConstantId) => {
                    this.specialization_constant(variable, attributes)
                }
                _ if variable.modifiers.contains(Modifiers::STATIC) => {
                    this.declare_static_variable(variable, None)
                }
                _ => this.declare_uniform_variable(variable, attributes),
            }
        })
    }

    fn inline_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
        storage_class: u32,
    ) -> CheckResult<()> {
        self.warn_of_ignored_initializer(
            &mut variable,
            "the variable's storage class gives it its value",
        )?;
        let id = self.add_global(&variable, Storage::Inline(storage_class));
        self.cx.declare_name(variable.name, Entity::Global(id));
        Ok(())
    }

    fn string_variable(&mut self, variable: VariableDecl<'a>) -> CheckResult<()> {
        let Some(init) = variable
            .declarator
            .init
            .filter(|_| !variable.modifiers.contains(Modifiers::EXTERN))
        else {
            let message =
                "a `string` is a constant, so it needs an initializer and cannot be `extern`";
            return self
                .cx
                .error(Code::InvalidDeclaration, variable.name.span, message);
        };
        let text = self.expressions().check_initializer(init, Ty::STRING)?;
        self.cx.declare_name(variable.name, Entity::Alias(text));
        Ok(())
    }

    /// Checks the initializer of a variable that cannot use one, and warns that it is ignored for
    /// this `reason`.
    pub(super) fn warn_of_ignored_initializer(
        &mut self,
        variable: &mut VariableDecl<'a>,
        reason: &str,
    ) -> CheckResult<()> {
        if let Some(init) = self.check_variable_initializer(variable)? {
            let message = format!(
                "the initializer of `{}` is ignored",
                &self.cx.symbols[variable.name.name]
            );
            self.cx.report(
                Diagnostic::warning(Warning::IgnoredInitializer, init.span, message).note(reason),
            );
        }
        Ok(())
    }

    fn groupshared_variable(&mut self, mut variable: VariableDecl<'a>) -> CheckResult<()> {
        self.warn_of_ignored_initializer(&mut variable, "groupshared memory starts undefined")?;
        if !self.cx.model.is_storable(variable.qualified.ty) {
            return self.cx.error(
                Code::InvalidDeclaration,
                variable.name.span,
                "groupshared memory holds only numbers",
            );
        }
        let id = self.add_global(&variable, Storage::GroupShared);
        self.cx.declare_name(variable.name, Entity::Global(id));
        Ok(())
    }

    fn specialization_constant(
        &mut self,
        mut variable: VariableDecl<'a>,
        attributes: Attributes,
    ) -> CheckResult<()> {
        debug_assert!(self.cx.target_rules.has_vulkan_attributes);
        let init = self
            .check_variable_initializer(&mut variable)?
            .filter(|init| self.cx.model.underlying_scalar(init.ty).is_some());
        let (Some(default), Some(id)) = (
            init.and_then(|init| self.evaluator().evaluate(init)),
            attributes.integer(Attribute::ConstantId),
        ) else {
            return self.cx.error(
                Code::InvalidDeclaration,
                variable.name.span,
                "a specialization constant is a scalar with a constant initializer",
            );
        };
        let id = self.add_global(
            &variable,
            Storage::Specialization {
                id,
                default: default[0].1,
            },
        );
        self.cx.declare_name(variable.name, Entity::Global(id));
        Ok(())
    }
}

//! Declares the variables outside functions and structs.
//!
//! A variable's type, keywords and attributes decide its storage. Unlike in C, a global without any
//! keyword is a *uniform*, which the application sets and the shader only reads. `uniforms` and
//! `statics` declare the two common kinds of global, and this file declares the rest.

use super::DeclChecker;
use super::inline_spirv::spirv_storage_class;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::Attribute;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::Entity;
use crate::sema::tree::{Attributes, Global, GlobalId, Storage};
use crate::syntax::ast::{self, Modifiers};
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares the variables of one declaration in a namespace or a `cbuffer`.
    pub(super) fn declare_global_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        attributes: Attributes<'a>,
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Global);
        self.for_each_variable(written, declarators, |this, mut variable| {
            this.note_requirements_of_typedef(written, variable.qualified.ty);
            variable.attributes = attributes;
            this.declare_global_variable(variable)
        })
    }

    /// Sends one global to the check for its kind of storage.
    fn declare_global_variable(&mut self, variable: VariableDecl<'a>) -> CheckResult<()> {
        self.validate_vulkan_attributes(&variable)?;
        self.cx.check_global_name(variable.name)?;
        let path = variable.declarator.name.ok_or(ErrorReported)?;

        if !path.qualifiers().is_empty() {
            self.define_qualified_static(variable, path)
        } else if variable.qualified.ty == Ty::STRING {
            self.declare_string_constant(variable)
        } else if let Some(storage_class) = spirv_storage_class(variable.attributes) {
            let enclosing_block = None;
            self.declare_inline_spirv_variable(variable, storage_class, enclosing_block)
        } else if variable.modifiers.contains(Modifiers::GROUPSHARED) {
            self.declare_groupshared_variable(variable)
        } else if let Some(id) = variable.attributes.integer(Attribute::ConstantId) {
            self.declare_specialization_constant(variable, id)
        } else if variable.modifiers.contains(Modifiers::STATIC) {
            let enclosing_block = None;
            self.declare_static_variable(variable, enclosing_block)
        } else {
            self.declare_uniform_variable(variable)
        }
    }

    /// Declares `string name = "text";`. The name is an alias of the text, and has no storage.
    fn declare_string_constant(&mut self, variable: VariableDecl<'a>) -> CheckResult<()> {
        let init = match variable.declarator.init {
            Some(init) if !variable.modifiers.contains(Modifiers::EXTERN) => init,
            _ => {
                let message =
                    "a `string` is a constant, so it needs an initializer and cannot be `extern`";
                return self
                    .cx
                    .error(Code::InvalidDeclaration, variable.name.span, message);
            }
        };
        let text = self.expressions().check_initializer(init, Ty::STRING)?;
        self.cx.declare_name(variable.name, Entity::Alias(text));
        Ok(())
    }

    fn declare_groupshared_variable(&mut self, mut variable: VariableDecl<'a>) -> CheckResult<()> {
        self.warn_of_ignored_initializer(&mut variable, "groupshared memory starts undefined")?;
        if !self.holds_numbers_or_spirv_types(variable.qualified.ty) {
            let message = "groupshared memory holds only numbers";
            return self
                .cx
                .error(Code::InvalidDeclaration, variable.name.span, message);
        }
        self.declare_global_with_storage(&variable, Storage::GroupShared);
        Ok(())
    }

    /// Declares a variable with `[[vk::constant_id(id)]]`. Its initializer is its default value.
    fn declare_specialization_constant(
        &mut self,
        mut variable: VariableDecl<'a>,
        id: u32,
    ) -> CheckResult<()> {
        debug_assert!(self.cx.target_rules.has_vulkan_attributes);
        let init = self.check_variable_initializer(&mut variable)?;
        let Some(default) = init.and_then(|init| self.evaluate_scalar_initializer(init)) else {
            let message = "a specialization constant is a scalar with a constant initializer";
            return self
                .cx
                .error(Code::InvalidDeclaration, variable.name.span, message);
        };
        self.declare_global_with_storage(&variable, Storage::Specialization { id, default });
        Ok(())
    }

    /// Checks the initializer of a variable that cannot use one, and warns that it is ignored for
    /// this `reason`. The initializer still gives an array its length.
    pub(super) fn warn_of_ignored_initializer(
        &mut self,
        variable: &mut VariableDecl<'a>,
        reason: &str,
    ) -> CheckResult<()> {
        if let Some(init) = self.check_variable_initializer(variable)? {
            let name = &self.cx.symbols[variable.name.name];
            let message = format!("the initializer of `{name}` is ignored");
            let warning = Diagnostic::warning(Warning::IgnoredInitializer, init.span, message);
            self.cx.report(warning.note(reason));
        }
        Ok(())
    }

    /// Adds a variable with this storage to the program's globals, and declares its name.
    pub(super) fn declare_global_with_storage(
        &mut self,
        variable: &VariableDecl<'a>,
        storage: Storage<'a>,
    ) {
        let id = self.add_global(variable, storage);
        self.cx.declare_name(variable.name, Entity::Global(id));
    }

    /// Adds a variable with this storage to the program's globals. The caller declares its name.
    pub(super) fn add_global(
        &mut self,
        variable: &VariableDecl<'a>,
        storage: Storage<'a>,
    ) -> GlobalId {
        let is_storage_writable = matches!(
            storage,
            Storage::Static { .. } | Storage::GroupShared | Storage::Inline(..)
        );
        self.cx.model.program.globals.push(Global {
            name: variable.name.name,
            ty: variable.qualified.ty,
            storage,
            attributes: variable.attributes,
            is_const: variable.qualified.is_const || !is_storage_writable,
            coherence: variable.qualified.coherence,
            precise: variable.modifiers.contains(Modifiers::PRECISE),
            span: variable.name.span,
        })
    }
}

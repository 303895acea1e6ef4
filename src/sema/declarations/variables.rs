//! The steps that the declarations of all variables and fields share.
//!
//! A declaration such as `static const float a = 1, b[2] = {2, 3};` has one base type, and a
//! *declarator* for each variable: `a = 1` and `b[2] = {2, 3}`. This file works out the type of
//! each variable, including an `auto` one, and checks its initializer.

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Warning};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, QualifiedType};
use crate::sema::tree::{Attributes, Expr, ExprKind};
use crate::syntax::ast::{self, Ident, Modifiers, TypeKind};
use crate::types::{Ty, TyKind};

/// One variable or field of a declaration, with its type resolved.
#[derive(Clone, Copy)]
pub struct VariableDecl<'a> {
    /// The variable's name, which is empty for an unnamed bit-field.
    pub name: Ident,
    /// The variable's type, with the dimensions of its declarator.
    pub qualified: QualifiedType,
    /// The keywords of the whole declaration, such as `static`.
    pub modifiers: Modifiers,
    pub declarator: &'a ast::Declarator<'a>,
    /// Whether the type depends on a template's parameters.
    pub is_dependent: bool,
    /// The attributes of a variable. They are empty for a field.
    pub attributes: Attributes<'a>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves the type of each declarator, and runs `declare` on the variable. It goes on after
    /// an error, and fails at the end if anything has failed.
    pub fn for_each_variable(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        mut declare: impl FnMut(&mut Self, VariableDecl<'a>) -> CheckResult<()>,
    ) -> CheckResult<()> {
        // The parser takes the `x` of `static x;` for a type without declarators.
        if declarators.is_empty()
            && let Some(name) = written.plain_name()
            && !self.is_known_type_name(name)
        {
            return Err(self.report_missing_type(name));
        }

        // Resolve the base type once, since it may define a struct. `auto` has no base type.
        let is_auto = self.is_auto(written);
        let (base, is_base_dependent) = if is_auto {
            (Ok(Ty::VOID.into()), false)
        } else {
            self.tracking_dependence(|this| this.resolve_type(written))
        };
        if declarators.is_empty() && base.is_ok() {
            self.warn_if_nothing_is_declared(written);
        }

        let mut outcome = base.map(drop);
        for declarator in declarators {
            let name = self.declarator_name(declarator);
            let (qualified, is_declarator_dependent) = self.tracking_dependence(|this| {
                if is_auto {
                    this.deduce_auto_type(written, declarator)
                } else {
                    this.apply_dimensions(base?, declarator.dimensions)
                }
            });

            let declared = qualified.and_then(|qualified| {
                let variable = VariableDecl {
                    name,
                    qualified,
                    modifiers: written.modifiers,
                    declarator,
                    is_dependent: is_base_dependent || is_declarator_dependent,
                    attributes: Attributes::default(),
                };
                declare(self, variable)
            });
            if declared.is_err() {
                self.declare_invalid_variable(name);
                outcome = declared;
            }
        }
        outcome
    }

    /// Reports a variable that is declared without a type. Its later uses report nothing more.
    fn report_missing_type(&mut self, name: Ident) -> ErrorReported {
        let invalid = DeclaredName {
            entity: Entity::Invalid,
            span: name.span,
        };
        self.cx.bind_name(name.name, invalid);

        let message = format!("expected a type before `{}`", &self.cx.symbols[name.name]);
        self.cx
            .report(Diagnostic::error(Code::NotAType, name.span, message))
    }

    /// Warns of a declaration without declarators, such as `float;`, unless its type is one that
    /// declares names itself, as `struct S { … };` does.
    fn warn_if_nothing_is_declared(&mut self, written: &ast::Type) {
        let declares_nothing = match written.kind {
            TypeKind::Named(_) => true,
            TypeKind::Struct(record) => record.name.is_none(),
            _ => false,
        };
        if declares_nothing {
            let message = "this declares nothing";
            let warning = Diagnostic::warning(Warning::MissingDeclarations, written.span, message);
            self.cx.report(warning.help("give it a name"));
        }
    }

    /// Returns the name in a declarator, or the empty name if it has none.
    fn declarator_name(&mut self, declarator: &ast::Declarator) -> Ident {
        match declarator.name {
            Some(path) => path.ident,
            None => Ident {
                name: self.cx.symbols.intern(""),
                span: declarator.span,
            },
        }
    }

    /// Makes sure that the name of a variable whose declaration failed is declared, so that its
    /// uses report nothing more.
    fn declare_invalid_variable(&mut self, name: Ident) {
        if self
            .cx
            .lookup_innermost(name.name, LookupFilter::Anything)
            .is_none()
        {
            self.cx.declare_name(name, Entity::Invalid);
        }
    }

    /// Whether a type is `auto`. That is not a keyword, so the source may have a type of that name.
    fn is_auto(&mut self, written: &ast::Type<'a>) -> bool {
        let Some(name) = written.plain_name() else {
            return false;
        };
        &self.cx.symbols[name.name] == "auto" && !self.is_known_type_name(name)
    }

    /// Returns the type of an `auto` variable, which is that of its initializer.
    fn deduce_auto_type(
        &mut self,
        written: &ast::Type<'a>,
        declarator: &ast::Declarator<'a>,
    ) -> CheckResult<QualifiedType> {
        let init = match declarator.init {
            Some(init) if declarator.dimensions.is_empty() => init,
            _ => {
                let message = "an `auto` variable is a name with an initializer";
                return self
                    .cx
                    .error(Code::InvalidDeclaration, declarator.span, message);
            }
        };

        // The initializer is checked again when the variable is declared. This check is tentative
        // so that no warning appears twice, and is repeated only to report an error.
        let value = match self.tentatively(|this| this.expressions().check_expression(init)) {
            Ok(value) => value,
            Err(_) => self.expressions().check_expression(init)?,
        };

        // Of the keywords before `auto`, only these qualify the type. A literal's type becomes
        // `int` or `float`.
        let qualifiers = ast::Type {
            modifiers: written.modifiers
                & (Modifiers::CONST | Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT),
            pack_matrix: None,
            ..*written
        };
        self.apply_qualifiers(value.ty.concrete().into(), &qualifiers)
    }

    /// Checks a variable's initializer, if it has one, and checks that its type is complete. An
    /// array without a length gets one from the initializer.
    pub(super) fn check_variable_initializer(
        &mut self,
        variable: &mut VariableDecl<'a>,
    ) -> CheckResult<Option<&'a Expr<'a>>> {
        let ty = variable.qualified.ty;
        let span = variable.name.span;

        let Some(written) = variable.declarator.init else {
            if let TyKind::Spirv(index) = self.types().kind(ty)
                && self.types().spirv_type(index).result_of.is_some()
            {
                let message = "a `vk::ext_result_id` needs an initializer, whose result it names";
                return self.cx.error(Code::InvalidDeclaration, span, message);
            }
            // A static member may have the type of its own struct, whose definition has not ended.
            let is_own_struct = !self.cx.in_function() && self.cx.enclosing_struct() == Some(ty);
            if !is_own_struct {
                self.require_complete(ty, span)?;
            }
            return Ok(None);
        };

        let init = self.expressions().check_initializer(written, ty)?;
        variable.qualified.ty = init.ty;
        // As in DXC, the items of a list get no warning.
        if !matches!(written.kind, ast::ExprKind::List(_)) {
            self.cx
                .warn_of_coherence_change(init, variable.qualified.coherence);
        }
        let init = self.cx.with_coherence(init, variable.qualified.coherence);
        self.require_complete(variable.qualified.ty, span)?;
        Ok(Some(init))
    }

    /// Returns the value of a `const` scalar or enum with a constant initializer. Such a variable
    /// needs no storage.
    pub(super) fn as_scalar_constant(
        &self,
        variable: &VariableDecl,
        init: Option<&'a Expr<'a>>,
    ) -> Option<&'a Expr<'a>> {
        let init = init?;
        if !variable.qualified.is_const {
            return None;
        }
        let bits = self.evaluate_scalar_initializer(init)?;
        Some(self.cx.rvalue(ExprKind::Constant(bits), init.ty, init.span))
    }

    /// Returns the bits of an initializer, if it is a scalar or an enum whose value is known.
    pub(super) fn evaluate_scalar_initializer(&self, init: &Expr) -> Option<u64> {
        match self.cx.model.underlying_scalar(init.ty) {
            Some(_) => self.evaluator().evaluate_scalar(init),
            None => None,
        }
    }
}

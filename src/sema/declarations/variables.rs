//! What the declarations of all variables and fields share: the declarators, `auto`, and the
//! initializer.

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Warning};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, QualifiedType};
use crate::sema::tree::{Attributes, Expr, ExprKind};
use crate::syntax::ast::{self, Ident, Modifiers, TypeKind};
use crate::types::Ty;

/// One declarator with the type that it gives.
#[derive(Clone, Copy)]
pub struct VariableDecl<'a> {
    pub name: Ident,
    pub qualified: QualifiedType,
    pub modifiers: Modifiers,
    pub declarator: &'a ast::Declarator<'a>,
    /// Its type depends on a template's parameters.
    pub is_dependent: bool,
    /// Of a global.
    pub attributes: Attributes<'a>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves the type of each declarator, and runs `declare` on the variable. A name whose
    /// declaration fails is still declared, so that its uses report nothing more.
    pub fn for_each_variable(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        mut declare: impl FnMut(&mut Self, VariableDecl<'a>) -> CheckResult<()>,
    ) -> CheckResult<()> {
        if let (Some(ident), []) = (written.plain_name(), declarators)
            && self
                .cx
                .try_resolve_name(ident.name, LookupFilter::TypeOrNamespace)
                .is_none()
        {
            self.cx.bind_name(
                ident.name,
                DeclaredName {
                    entity: Entity::Invalid,
                    span: ident.span,
                },
            );
            return self.cx.error(
                Code::NotAType,
                ident.span,
                format!("expected a type before `{}`", &self.cx.symbols[ident.name]),
            );
        }
        let is_deduced = self.is_auto(written);
        let (base, is_dependent) = self.tracking_dependence(|this| {
            if is_deduced {
                Ok(Ty::VOID.into())
            } else {
                this.resolve_type(written)
            }
        });
        let names_nothing = matches!(
            written.kind,
            TypeKind::Named(_) | TypeKind::Struct(ast::Struct { name: None, .. })
        );
        if declarators.is_empty() && names_nothing && base.is_ok() {
            self.cx.report(
                Diagnostic::warning(
                    Warning::MissingDeclarations,
                    written.span,
                    "this declares nothing",
                )
                .help("give it a name"),
            );
        }
        declarators
            .iter()
            .fold(base.map(drop), |outcome, declarator| {
                let name = declarator.name.map_or_else(
                    || Ident {
                        name: self.cx.symbols.intern(""),
                        span: declarator.span,
                    },
                    |path| path.ident,
                );
                let (qualified, has_dependent_part) =
                    self.tracking_dependence(|this| match is_deduced {
                        true => this.deduced_type(written, declarator),
                        false => {
                            base.and_then(|base| this.apply_dimensions(base, declarator.dimensions))
                        }
                    });
                let (is_dependent, modifiers) =
                    (is_dependent || has_dependent_part, written.modifiers);
                let declared = qualified.and_then(|qualified| {
                    declare(
                        self,
                        VariableDecl {
                            name,
                            qualified,
                            modifiers,
                            declarator,
                            is_dependent,
                            attributes: Attributes::default(),
                        },
                    )
                });
                if declared.is_err()
                    && self
                        .cx
                        .lookup_innermost(name.name, LookupFilter::Anything)
                        .is_none()
                {
                    self.cx.declare_name(name, Entity::Invalid);
                }
                declared.and(outcome)
            })
    }

    fn is_auto(&mut self, written: &ast::Type<'a>) -> bool {
        let Some(Ident { name, .. }) = written.plain_name() else {
            return false;
        };
        &self.cx.symbols[name] == "auto"
            && self
                .cx
                .try_resolve_name(name, LookupFilter::TypeOrNamespace)
                .is_none()
    }

    /// The type of an `auto` variable. Its initializer is checked again when it is declared.
    fn deduced_type(
        &mut self,
        written: &ast::Type<'a>,
        declarator: &ast::Declarator<'a>,
    ) -> CheckResult<QualifiedType> {
        let Some(init) = declarator.init.filter(|_| declarator.dimensions.is_empty()) else {
            return self.cx.error(
                Code::InvalidDeclaration,
                declarator.span,
                "an `auto` variable is a name with an initializer",
            );
        };
        let value = self
            .tentatively(|this| this.expressions().check_expression(init))
            .or_else(|_| self.expressions().check_expression(init))?;
        let modifiers = written.modifiers & (Modifiers::CONST | Modifiers::GLOBALLYCOHERENT);
        self.apply_qualifiers(
            value.ty.concrete().into(),
            &ast::Type {
                modifiers,
                pack_matrix: None,
                ..*written
            },
        )
    }

    /// Checks a variable's initializer, if it has one, and that its type is complete. An array
    /// without a length gets one from the initializer.
    pub(super) fn check_variable_initializer(
        &mut self,
        variable: &mut VariableDecl<'a>,
    ) -> CheckResult<Option<&'a Expr<'a>>> {
        let mut init = variable
            .declarator
            .init
            .map(|init| {
                self.expressions()
                    .check_initializer(init, variable.qualified.ty)
            })
            .transpose()?;
        if let Some(init) = &mut init {
            variable.qualified.ty = init.ty;
            *init = self.cx.with_coherence(init, variable.qualified.is_coherent);
        }
        // A static member may be of its own struct, whose definition has not ended.
        if self.cx.in_function()
            || self.cx.enclosing_struct() != Some(variable.qualified.ty)
            || init.is_some()
        {
            self.require_complete(variable.qualified.ty, variable.name.span)?;
        }
        Ok(init)
    }

    /// Returns the value of a `const` scalar or enum with a constant initializer. Such a variable
    /// needs no storage.
    pub(super) fn as_scalar_constant(
        &self,
        variable: &VariableDecl,
        init: Option<&'a Expr<'a>>,
    ) -> Option<&'a Expr<'a>> {
        let init = init.filter(|init| {
            variable.qualified.is_const && self.cx.model.underlying_scalar(init.ty).is_some()
        })?;
        Some(self.cx.rvalue(
            ExprKind::Constant(self.evaluator().evaluate(init)?[0].1),
            init.ty,
            init.span,
        ))
    }
}

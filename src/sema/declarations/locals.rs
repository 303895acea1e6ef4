//! Declares the variables of a function's blocks.

use rustc_hash::FxHashSet;

use super::DeclChecker;
use super::rules::DeclarationKind;
use super::variables::VariableDecl;
use crate::base::{Code, Span};
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::{DeclaredName, Entity};
use crate::sema::tree::{Local, LocalId, Stmt};
use crate::syntax::ast::{self, Modifiers};
use crate::types::Ty;

/// Where in its function a local variable is being declared. The body's checker keeps this up to
/// date.
#[derive(Default)]
pub struct LocalSite {
    /// The innermost statement round the current one that is not a declaration.
    pub enclosing_statement: Option<Span>,
    /// Whether the declaration is the first clause of a `for`, and outlives the loop, as it does
    /// before HLSL 2021.
    pub declares_loop_variable: bool,
    /// The variables of such declarations. Another declaration in their block may take their name.
    loop_variables: FxHashSet<LocalId>,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares the variables of one declaration in a function, and appends their initializations
    /// to `out`.
    pub(super) fn declare_local_variables(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &'a [ast::Declarator<'a>],
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Local);
        self.for_each_variable(written, declarators, |this, variable| {
            if let Some(annotation) = variable
                .declarator
                .annotations
                .iter()
                .find(|annotation| !matches!(annotation.kind, ast::ExprKind::Name(_)))
            {
                return this.cx.error(
                    Code::InvalidAnnotation,
                    annotation.span,
                    "a local variable has no register or offset",
                );
            }
            this.cx
                .require_plain_name(variable.declarator.name.ok_or(ErrorReported)?)?;
            if variable.modifiers.contains(Modifiers::STATIC) {
                this.declare_static_variable(variable, Some(out))
            } else {
                this.local_variable(variable, site, out)
            }
        })
    }

    fn local_variable(
        &mut self,
        mut variable: VariableDecl<'a>,
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let (name, is_const) = (variable.name, variable.qualified.is_const);
        let precise = variable.modifiers.contains(Modifiers::PRECISE);
        let id = self.cx.model.program.locals.push(Local {
            name: Some(name.name),
            ty: variable.qualified.ty,
            is_const,
            is_written: false,
            is_coherent: variable.qualified.is_coherent,
            precise,
            span: name.span,
            scope: site.enclosing_statement,
        });
        self.body
            .dependent_locals
            .extend(variable.is_dependent.then_some(id));
        // As in C, the name is in scope in its own initializer.
        if let Some(earlier) = self.cx.bind_name(
            name.name,
            DeclaredName {
                entity: Entity::Local(id),
                span: name.span,
            },
        ) {
            let is_loop_variable = matches!(earlier.entity, Entity::Local(earlier) if site.loop_variables.contains(&earlier));
            if !is_loop_variable && !site.declares_loop_variable {
                self.cx.report_redefinition(name, earlier);
            }
        }
        if site.declares_loop_variable {
            site.loop_variables.insert(id);
        }
        let init = self
            .check_variable_initializer(&mut variable)
            .inspect_err(|_| {
                let ty = self.cx.model.program.locals[id].ty;
                let is_usable =
                    !is_const && (ty.is_numeric() || self.types().part_count(ty).is_some());
                if !is_usable {
                    self.cx.model.program.locals[id].ty = Ty::ERROR;
                }
            })?;
        self.cx.model.program.locals[id].ty = variable.qualified.ty;
        if let Some(constant) = self.as_scalar_constant(&variable, init) {
            self.cx.bind_name(
                name.name,
                DeclaredName {
                    entity: Entity::Alias(constant),
                    span: name.span,
                },
            );
            return Ok(());
        }
        if let Some(leaves) = init
            .filter(|_| is_const)
            .and_then(|init| self.evaluator().evaluate(init))
        {
            self.body.constant_locals.insert(id, leaves);
        }
        out.push(Stmt::Declare(id, init));
        Ok(())
    }
}

//! Members of struct templates that are defined outside them, as in
//! `template <class T> int Lanes<T[2]>::count() {…}`.
//!
//! The arguments after the struct's name say whether the member belongs to the primary template or
//! to one of its partial specializations. The definition is then replayed for each instance of that
//! one, with the parameters of its first `template <…>` bound. What is left is an ordinary
//! definition, or a member template that is declared like any other.

use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    DeclaredName, Entity, LookupFilter, OutOfLineDefinition, PendingBody, ScopeId,
    TemplateArgument, TemplateId, TemplatePattern, TemplateSite, TemplatedDecl, Term,
};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, DeclKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns a scope inside `parent` in which the parameters of the site's earlier headers name
    /// their arguments.
    pub(super) fn bind_headers(
        &mut self,
        site: TemplateSite<'a>,
        parent: ScopeId,
        span: Span,
    ) -> CheckResult<ScopeId> {
        let mut scope = parent;
        for &(params, args) in site.headers {
            scope = self
                .cx
                .model
                .scopes
                .create_for_parameters(scope, site.definition_point);
            for (param, &arg) in params.iter().zip(args) {
                self.in_scope(scope, |this| this.bind_param(param, Some(arg), span))?;
            }
        }
        Ok(scope)
    }

    /// Returns the outermost struct round the declared name that depends on the pattern's
    /// parameters.
    pub(super) fn dependent_owner(
        &mut self,
        pattern: TemplatePattern<'a>,
        name: &ast::Path<'a>,
    ) -> Option<ast::Path<'a>> {
        let owners: Vec<_> =
            std::iter::successors(name.outer(self.cx.bump), |path| path.outer(self.cx.bump))
                .collect();
        owners
            .into_iter()
            .rev()
            .find(|owner| owner.args().is_some() && self.is_dependent_path(pattern, owner))
    }

    /// Keeps the definition of a member of the struct template `owner`, and applies it to the
    /// instances so far.
    pub(super) fn add_out_of_line_member(
        &mut self,
        owner: &ast::Path<'a>,
        site: TemplateSite<'a>,
        pattern: TemplatePattern<'a>,
        declaration: &'a ast::Decl<'a>,
    ) -> CheckResult<()> {
        let Resolution::Declared(Entity::Template(id)) =
            self.resolve_path(owner, LookupFilter::Template)?
        else {
            return self.cx.error(
                Code::TemplateArguments,
                owner.span(),
                "this is not a struct template",
            );
        };
        let terms = self.argument_terms(id, pattern, owner.args().unwrap_or(&[]));
        let is_own_param = |(position, term): (usize, &Term)| matches!(*term, Term::Param(index) if index == position);
        let is_primary =
            terms.len() == pattern.params.len() && terms.iter().enumerate().all(is_own_param);
        let specialization = if is_primary {
            None
        } else {
            self.find_partial_specialization(id, terms, owner.span())?
        };
        if !is_primary && specialization.is_none() {
            let message =
                "neither the template nor any of its partial specializations has these arguments";
            return self
                .cx
                .error(Code::TemplateArguments, owner.span(), message);
        }
        let definition = OutOfLineDefinition {
            site,
            pattern,
            declaration,
        };
        let members = self
            .cx
            .model
            .templates
            .out_of_line_members
            .entry((id, specialization))
            .or_default();
        members.definitions.push(definition);
        members
            .instances
            .clone()
            .into_iter()
            .try_for_each(|args| self.replay(definition, args))
    }

    /// Gives a new instance the members that have been defined so far, and notes it for those to
    /// come.
    pub(super) fn define_out_of_line_members(
        &mut self,
        id: TemplateId,
        specialization: Option<usize>,
        args: &'a [TemplateArgument],
    ) -> CheckResult<()> {
        let members = self
            .cx
            .model
            .templates
            .out_of_line_members
            .entry((id, specialization))
            .or_default();
        members.instances.push(args);
        members
            .definitions
            .clone()
            .into_iter()
            .try_for_each(|definition| self.replay(definition, args))
    }

    fn replay(
        &mut self,
        definition: OutOfLineDefinition<'a>,
        args: &'a [TemplateArgument],
    ) -> CheckResult<()> {
        let OutOfLineDefinition {
            site,
            pattern,
            declaration,
        } = definition;
        let span = declaration.span;
        let headers = self
            .cx
            .bump
            .alloc_slice_copy(&[site.headers, &[(pattern.params, args)]].concat());
        let site = TemplateSite { headers, ..site };
        if let DeclKind::Template(params, inner) = declaration.kind {
            return self.check_template_header(site, params, inner, span);
        }
        let name = pattern.templated.name().ok_or(ErrorReported)?;
        let lexical = self.bind_headers(site, site.scope, span)?;
        let owner = self
            .in_scope(lexical, |this| this.resolve_qualifier(name))?
            .ok_or(ErrorReported)?;
        let scope = self.bind_headers(site, owner, span)?;
        match pattern.templated {
            TemplatedDecl::Function(written, attributes) => {
                let signature = self.in_scope(scope, |this| {
                    this.check_function_signature(written, attributes)
                });
                let id = self.in_scope(owner, |this| this.redeclare_or_add(signature, true))?;
                if self.cx.model.templates.specialized_methods.contains(&id) {
                    return Ok(());
                }
                self.attach_body(id, PendingBody { written, scope })
            }
            TemplatedDecl::Variable(..)
                if self
                    .cx
                    .model
                    .templates
                    .specialized_statics
                    .contains(&(owner, name.ident.name)) =>
            {
                Ok(())
            }
            TemplatedDecl::Variable(ty, declarator) => self.in_scope(scope, |this| {
                this.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    this.define_static_member(variable, owner)
                })
            }),
            TemplatedDecl::Struct(written) => {
                self.define_nested_struct(written, name, owner, scope)
            }
            TemplatedDecl::Alias(..) => unreachable!("an alias has a plain name"),
        }
    }

    fn define_nested_struct(
        &mut self,
        written: &'a ast::Struct<'a>,
        name: &ast::Path<'a>,
        owner: ScopeId,
        scope: ScopeId,
    ) -> CheckResult<()> {
        let declared =
            self.cx
                .model
                .scopes
                .declared_in(owner, name.ident.name, LookupFilter::TypeOrNamespace);
        let Some(
            declared @ DeclaredName {
                entity: Entity::Type(qualified),
                ..
            },
        ) = declared
        else {
            return Err(self.cx.report_unknown_qualified_name(name, owner));
        };
        match self.types().as_struct(qualified.ty) {
            Some(id) if self.cx.model.records[id].scope.is_none() => {
                self.define_struct(id, qualified.ty, written, scope)
            }
            _ => Err(self.cx.report_redefinition(name.ident, declared)),
        }
    }
}

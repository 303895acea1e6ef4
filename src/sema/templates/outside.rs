//! Members of struct templates that are defined outside them, as in `template <class T> int Lanes<T[2]>::count() {…}`.
//!
//! The arguments after the struct's name say whether the member belongs to the primary template or to one of its
//! partial specializations. The definition is then replayed for each instance of that one, with the parameters of its first
//! `template <…>` bound. What is left is an ordinary definition, or a member template that is declared like any other.

use super::terms::Term;
use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::{Code, Span};
use crate::sema::functions::Source;
use crate::sema::names::Meaning;
use crate::sema::scopes::{Declared, Entity, ScopeId, Wanted};
use crate::sema::{Checked, Checker, Reported};
use crate::syntax::ast::{self, DeclKind, TemplateParam};

/// The parameters of one `template <…>` with their arguments.
type Header<'a> = (&'a [TemplateParam<'a>], &'a [Argument]);

/// Where a declaration after `template <…>` stands.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub scope: ScopeId,
    /// See [`crate::sema::scopes::Scope::horizon`].
    pub horizon: u32,
    /// The earlier headers of a definition that is being replayed.
    pub headers: &'a [Header<'a>],
    /// It follows `template <>`, so it replaces a member template of one instance.
    pub is_specialization: bool,
    /// The attributes before the first `template`.
    pub attributes: &'a [ast::Attribute<'a>],
}

#[derive(Clone, Copy)]
struct Definition<'a> {
    context: Context<'a>,
    pattern: Pattern<'a>,
    /// What follows the header of the struct's parameters.
    declaration: &'a ast::Decl<'a>,
}

/// The definitions for one primary template or partial specialization, and the instances that they apply to.
#[derive(Default)]
pub struct OutsideMembers<'a> {
    definitions: Vec<Definition<'a>>,
    /// The arguments of its own parameters in each instance.
    instances: Vec<&'a [Argument]>,
}

impl<'a> Checker<'a, '_> {
    /// A scope inside `parent` in which the parameters of the context's headers stand for their arguments.
    pub(super) fn with_headers(
        &mut self,
        context: Context<'a>,
        parent: ScopeId,
        span: Span,
    ) -> Checked<ScopeId> {
        let mut scope = parent;
        for &(params, args) in context.headers {
            scope = self.parameter_scope(scope, context.horizon);
            for (param, &arg) in params.iter().zip(args) {
                self.in_scope(scope, |this| this.bind_param(param, Some(arg), span))?;
            }
        }
        Ok(scope)
    }

    /// The outermost struct round the declared name that depends on the pattern's parameters.
    pub(super) fn dependent_owner(
        &mut self,
        pattern: Pattern<'a>,
        name: &ast::Path<'a>,
    ) -> Option<ast::Path<'a>> {
        let owners: Vec<_> =
            std::iter::successors(name.outer(self.bump), |path| path.outer(self.bump)).collect();
        owners
            .into_iter()
            .rev()
            .find(|owner| owner.args().is_some() && self.is_dependent_path(pattern, owner))
    }

    pub(super) fn add_outside_member(
        &mut self,
        owner: &ast::Path<'a>,
        context: Context<'a>,
        pattern: Pattern<'a>,
        declaration: &'a ast::Decl<'a>,
    ) -> Checked<()> {
        let Meaning::Declared(Entity::Template(id)) = self.path(owner, Wanted::Template)? else {
            return self.error(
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
            self.specialization_written_as(id, terms, owner.span())?
        };
        if !is_primary && specialization.is_none() {
            let message =
                "neither the template nor any of its partial specializations has these arguments";
            return self.error(Code::TemplateArguments, owner.span(), message);
        }
        let definition = Definition {
            context,
            pattern,
            declaration,
        };
        let members = self
            .templates
            .outside_members
            .entry((id, specialization))
            .or_default();
        members.definitions.push(definition);
        members
            .instances
            .clone()
            .into_iter()
            .try_for_each(|args| self.replay(definition, args))
    }

    /// Gives a new instance the members that have been defined so far, and notes it for those to come.
    pub(super) fn define_outside_members(
        &mut self,
        id: TemplateId,
        specialization: Option<usize>,
        args: &'a [Argument],
    ) -> Checked<()> {
        let members = self
            .templates
            .outside_members
            .entry((id, specialization))
            .or_default();
        members.instances.push(args);
        members
            .definitions
            .clone()
            .into_iter()
            .try_for_each(|definition| self.replay(definition, args))
    }

    fn replay(&mut self, definition: Definition<'a>, args: &'a [Argument]) -> Checked<()> {
        let Definition {
            context,
            pattern,
            declaration,
        } = definition;
        let span = declaration.span;
        let headers = self
            .bump
            .alloc_slice_copy(&[context.headers, &[(pattern.params, args)]].concat());
        let context = Context { headers, ..context };
        if let DeclKind::Template(params, inner) = declaration.kind {
            return self.templated(context, params, inner, span);
        }
        let name = pattern.subject.name().ok_or(Reported)?;
        let lexical = self.with_headers(context, context.scope, span)?;
        let owner = self
            .in_scope(lexical, |this| this.qualifier(name))?
            .ok_or(Reported)?;
        let scope = self.with_headers(context, owner, span)?;
        match pattern.subject {
            Subject::Function(written, attributes) => {
                let signature =
                    self.in_scope(scope, |this| this.function_signature(written, attributes));
                let id = self.in_scope(owner, |this| this.join_or_add(signature, true))?;
                if self.templates.specialized_methods.contains(&id) {
                    return Ok(());
                }
                self.attach_body(id, Source { written, scope })
            }
            Subject::Variable(..)
                if self
                    .templates
                    .specialized_statics
                    .contains(&(owner, name.ident.name)) =>
            {
                Ok(())
            }
            Subject::Variable(ty, declarator) => self.in_scope(scope, |this| {
                this.each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    this.define_static_member(variable, owner)
                })
            }),
            Subject::Struct(written) => self.define_nested_struct(written, name, owner, scope),
            Subject::Alias(..) => unreachable!("an alias has a plain name"),
        }
    }

    fn define_nested_struct(
        &mut self,
        written: &'a ast::Struct<'a>,
        name: &ast::Path<'a>,
        owner: ScopeId,
        scope: ScopeId,
    ) -> Checked<()> {
        let declared = self
            .scopes
            .own(owner, name.ident.name, Wanted::TypeOrNamespace);
        let Some(
            declared @ Declared {
                entity: Entity::Type(qualified),
                ..
            },
        ) = declared
        else {
            return Err(self.unknown_qualified_name(name, owner));
        };
        match self.program.types.as_struct(qualified.ty) {
            Some(id) if self.records[id].scope.is_none() => {
                self.define_struct(id, qualified.ty, written, scope)
            }
            _ => Err(self.redefinition(name.ident, declared)),
        }
    }
}

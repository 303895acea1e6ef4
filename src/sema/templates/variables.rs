//! Instances of variable templates, and the static members that are defined outside their struct template.

use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::Span;
use crate::sema::scopes::{Entity, ScopeId};
use crate::sema::{Checked, Checker, Reported};
use crate::syntax::ast::TemplateArg;

impl<'a> Checker<'a, '_> {
    /// What `name<args>` stands for.
    pub(in crate::sema) fn variable_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> Checked<Entity<'a>> {
        let (given, declared) = (self.written_arguments(written)?, self.templates[id].declared);
        let (scope, args) = self.bind(declared, &given, span)?;
        if let Some(&known) = self.templates.variables.get(&(id, args)) {
            return Ok(known);
        }
        let origin = self.new_origin(span)?;
        let (pattern, scope) = self.specialization(id, args, span)?.unwrap_or((declared, scope));
        let Subject::Variable(ty, declarator) = pattern.subject else {
            unreachable!("a variable specializes a variable")
        };
        let mut made = Err(Reported);
        self.under_origin(origin, |this| {
            this.in_scope(scope, |this| {
                this.each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    made = this.static_entity(variable, None);
                    made.map(drop)
                })
            })
        })?;
        self.templates.variables.insert((id, args), made?);
        made
    }

    /// Gives one instance's member its value, from the definition of a static member.
    pub(super) fn define_instance_member(
        &mut self,
        pattern: Pattern<'a>,
        (record, args): (ScopeId, &[Argument]),
    ) -> Checked<()> {
        let Subject::Variable(ty, declarator) = pattern.subject else { unreachable!("a static is a variable") };
        let scope = self.rebind(Pattern { scope: record, ..pattern }, args, declarator.span)?;
        self.in_scope(scope, |this| {
            this.each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                this.define_static_member(variable, record)
            })
        })
    }
}

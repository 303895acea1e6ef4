//! Instances of variable templates.

use super::{Subject, TemplateId};
use crate::base::Span;
use crate::sema::scopes::Entity;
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
        let (given, declared) = (
            self.written_arguments(id, written)?,
            self.templates[id].declared,
        );
        let (scope, args) = self.bind(declared, &given, span)?;
        if let Some(&known) = self.templates.variables.get(&(id, args)) {
            return Ok(known);
        }
        let origin = self.new_origin(span)?;
        let (pattern, scope) = match self.specialization(id, args, span)? {
            Some(chosen) => (chosen.pattern, chosen.scope),
            None => (declared, scope),
        };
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
}

//! Instances of variable templates.

use crate::base::Span;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{Entity, TemplateId, TemplatedDecl};
use crate::syntax::ast::TemplateArg;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns what `name<args>` of a variable template refers to, and defines that variable the
    /// first time.
    pub fn instantiate_variable(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<Entity<'a>> {
        let (given, declared) = (
            self.resolve_written_arguments(id, written)?,
            self.cx.model.templates[id].declared,
        );
        let (scope, args) = self.bind_parameters(declared, &given, span)?;
        if let Some(&known) = self.cx.model.templates.variable_instances.get(&(id, args)) {
            return Ok(known);
        }
        let instantiation = self.cx.new_instantiation(span)?;
        let (pattern, scope) = match self.choose_specialization(id, args, span)? {
            Some(chosen) => (chosen.pattern, chosen.scope),
            None => (declared, scope),
        };
        let TemplatedDecl::Variable(ty, declarator) = pattern.templated else {
            unreachable!("a variable specializes a variable")
        };
        let mut made = Err(ErrorReported);
        self.in_instantiation(instantiation, |this| {
            this.in_scope(scope, |this| {
                this.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    made = this.define_static(variable, None);
                    made.map(drop)
                })
            })
        })?;
        self.cx
            .model
            .templates
            .variable_instances
            .insert((id, args), made?);
        made
    }
}

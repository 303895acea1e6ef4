//! Makes the instances of variable templates.
//!
//! ```text
//! template <class T> static const T pi = 3.14159;
//! float r = pi<float>;    // defines `static const float pi = 3.14159;` at this first use
//! ```
//!
//! Unlike a struct, an instance is defined as soon as it is named, from the specialization that
//! matches or else from the primary template.

use crate::base::Span;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{Entity, TemplateId, TemplatedDecl};
use crate::syntax::ast::TemplateArg;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns what `name<written>` refers to, where the name is that of variable template `id`.
    /// The first use of some arguments defines the variable.
    pub fn instantiate_variable(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<Entity<'a>> {
        let given = self.resolve_written_arguments(id, written)?;
        let primary = self.cx.model.templates[id].declared;
        let bound = self.bind_parameters(primary, &given, span)?;
        let key = (id, bound.args);
        if let Some(&instance) = self.cx.model.templates.variable_instances.get(&key) {
            return Ok(instance);
        }

        let instantiation = self.cx.new_instantiation(span)?;
        let (templated, scope) = match self.choose_specialization(id, bound.args, span)? {
            Some(chosen) => (chosen.pattern.templated, chosen.bound.scope),
            None => (primary.templated, bound.scope),
        };
        let instance = self.in_instantiation(instantiation, |this| {
            this.in_scope(scope, |this| this.define_variable_instance(templated))
        })?;
        self.cx
            .model
            .templates
            .variable_instances
            .insert(key, instance);
        Ok(instance)
    }

    /// Checks a variable template's declaration in the current scope, which binds its parameters.
    fn define_variable_instance(
        &mut self,
        templated: TemplatedDecl<'a>,
    ) -> CheckResult<Entity<'a>> {
        let TemplatedDecl::Variable(ty, declarator) = templated else {
            unreachable!("only a variable specializes a variable")
        };

        // There is one declarator, so the closure runs once unless the type has an error.
        let mut instance = None;
        self.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
            let enclosing_block = None;
            instance = Some(this.define_static(variable, enclosing_block)?);
            Ok(())
        })?;
        instance.ok_or(ErrorReported)
    }
}

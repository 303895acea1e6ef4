//! Makes the instances of variable templates.
//!
//! ```text
//! template <class T> static const T pi = 3.14159;
//! float r = pi<float>;    // defines `static const float pi = 3.14159;` at this first use
//! ```
//!
//! Unlike a struct, an instance is defined as soon as it is named, from the specialization that
//! matches or else from the primary template.

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::expressions::BodyState;
use crate::sema::model::{Entity, TemplateArgument, TemplateId, TemplatedDecl};
use crate::syntax::ast::{Modifiers, TemplateArg};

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
        let key = self.written_key(id, &given);
        if let Some(&instance) = self.cx.model.templates.variable_instances.get(&key) {
            return Ok(instance);
        }
        let instance = self.find_or_make_variable_instance(id, &given, span)?;
        self.cx
            .model
            .templates
            .variable_instances
            .insert(key, instance);
        Ok(instance)
    }

    /// Returns the instance of variable template `id` whose leading arguments are `given`.
    fn find_or_make_variable_instance(
        &mut self,
        id: TemplateId,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> CheckResult<Entity<'a>> {
        let primary = self.cx.model.templates[id].declared;
        let bound = self.bind_parameters(primary, given, span)?;
        let key = (id, bound.args);
        if let Some(&instance) = self.cx.model.templates.variable_instances.get(&key) {
            return Ok(instance);
        }

        let instantiation = self.cx.new_instantiation(span)?;
        let (templated, scope) = match self.choose_specialization(id, bound.args, span)? {
            Some(chosen) => (chosen.pattern.templated, chosen.bound.scope),
            None => (primary.templated, bound.scope),
        };
        let instance = self.outside_tentative_check(|this| {
            this.in_instantiation(instantiation, |this| {
                this.in_scope(scope, |this| this.define_variable_instance(templated, span))
            })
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
        use_span: Span,
    ) -> CheckResult<Entity<'a>> {
        let TemplatedDecl::Variable(ty, declarator) = templated else {
            unreachable!("only a variable specializes a variable")
        };

        // A specialization need not repeat `static`.
        let is_specialization = templated.specialization_args().is_some();
        if !is_specialization && !ty.modifiers.contains(Modifiers::STATIC) {
            let message = "a variable template must be `static`";
            let error = Diagnostic::error(Code::TemplateArguments, use_span, message);
            return self
                .cx
                .fail(error.related(declarator.span, "declared here"));
        }

        // The initializer does not belong to the function or the `sizeof` that names the variable.
        let mut checker = DeclChecker {
            cx: self.cx,
            body: &mut BodyState::default(),
        };
        // There is one declarator, so the closure runs once unless the type has an error.
        let mut instance = None;
        checker.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
            let enclosing_block = None;
            instance = Some(this.define_static(variable, enclosing_block)?);
            Ok(())
        })?;
        instance.ok_or(ErrorReported)
    }
}

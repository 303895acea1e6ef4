//! Checks the bodies that wait for a call: those of function templates' instances, and of the
//! methods of struct templates' instances.
//!
//! A call only queues its callee. The queue is emptied after each top-level declaration, so a chain
//! of instances that call each other does not deepen the checker's own stack.
//!
//! ```text
//! template <class T> T twice(T x);
//! float f() { return twice(1.0f); }    // queues twice<float>, which has no body yet
//! template <class T> T twice(T x) { return x + x; }
//! ```
//!
//! A function that has no body when its turn comes is set aside, as above, and is tried once more
//! at the end of the file.

use crate::sema::bodies::check_function_body;
use crate::sema::context::{Checker, MOST_SHOWN_INSTANTIATIONS};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{InstantiationId, PendingBody, TemplatedDecl};
use crate::sema::tree::FunctionId;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the bodies that calls have queued, and those that they queue in turn.
    pub fn check_queued_bodies(&mut self) {
        let errors_before = self.cx.diagnostics.error_count();
        while let Some((id, instantiation)) = self.cx.queued_bodies.pop() {
            // Each call queues the function, so its body may have been checked by now.
            if self.cx.model.program.functions[id].definition.is_none() {
                self.in_instantiation(instantiation, |this| {
                    this.check_queued_body(id, instantiation);
                });
            }

            // A template that calls ever more instances of itself would repeat its error in each.
            // So the queue is dropped after a few errors.
            if self.cx.diagnostics.error_count() > errors_before + MOST_SHOWN_INSTANTIATIONS {
                self.cx.queued_bodies.clear();
            }
        }
    }

    /// Checks the bodies that were called before they were defined. This runs at the end of the
    /// file.
    pub fn check_bodies_awaiting_definition(&mut self) {
        self.cx.queued_bodies = std::mem::take(&mut self.cx.model.templates.awaiting_definition);
        self.check_queued_bodies();
    }

    /// Checks the body of one called function, or sets the function aside if it has no body yet.
    fn check_queued_body(&mut self, id: FunctionId, instantiation: InstantiationId) {
        // A method has a pending body of its own. An instance takes its body from its template.
        let pending = self.cx.model.pending_bodies.remove(&id);
        match pending.or_else(|| self.body_from_template(id)) {
            Some(body) => check_function_body(self.cx, id, body),
            None => self
                .cx
                .model
                .templates
                .awaiting_definition
                .push((id, instantiation)),
        }
    }

    /// Returns the body of a function template's instance, with a scope that binds the template's
    /// parameters. It returns `None` if `id` is no instance, or its template is not defined yet.
    fn body_from_template(&mut self, id: FunctionId) -> Option<PendingBody<'a>> {
        let &(template, args) = self.cx.model.templates.function_instance_keys.get(&id)?;
        let definition = self.cx.model.templates[template].defined?;
        let TemplatedDecl::Function(written, _) = definition.templated else {
            return None;
        };
        let span = self.cx.model.program.functions[id].name.span;
        let scope = self.rebind_parameters(definition, args, span).ok()?;
        Some(PendingBody { written, scope })
    }
}

//! Checks the bodies that wait for a call: those of function templates' instances, and of the
//! methods of struct templates' instances.
//!
//! A call only queues its callee. As in DXC, the bodies are checked at the end of the file, so they
//! see the definitions and the specializations that come after the call:
//!
//! ```text
//! template <class T> int size() { return Size<T>::value; }
//! int f() { return size<Light>(); }           // queues size<Light>
//! template <> struct Size<Light> { … };       // which uses this
//! ```
//!
//! The queue also keeps a chain of instances that call each other off the checker's own stack.

use crate::sema::bodies::check_function_body;
use crate::sema::context::{Checker, MOST_SHOWN_INSTANTIATIONS};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{PendingBody, QueuedBody, TemplatedDecl};
use crate::sema::tree::{FunctionId, GlobalId};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the bodies that the file's calls have queued, in the order of those calls.
    pub fn check_queued_bodies(&mut self) {
        for queued in std::mem::take(&mut self.cx.model.templates.queued_bodies) {
            let globals_before = self.cx.model.program.globals.len();
            self.check_body_and_callees(queued);

            // The statics that these bodies have instantiated must get their values before any
            // initializer that makes the call.
            let program = &mut self.cx.model.program;
            for index in globals_before..program.globals.len() {
                let id = GlobalId::new(index);
                program.instantiated_before.insert(id, queued.next_global);
            }
        }
    }

    /// Checks one queued body, and those that it queues in turn.
    fn check_body_and_callees(&mut self, first: QueuedBody) {
        let errors_before = self.cx.diagnostics.error_count();
        let mut next = Some(first);
        while let Some(queued) = next {
            self.in_instantiation(queued.instantiation, |this| {
                this.check_queued_body(queued.function);
            });

            // A template that calls ever more instances of itself would repeat its error in each.
            // So the queue is dropped after a few errors.
            let queue = &mut self.cx.model.templates.queued_bodies;
            if self.cx.diagnostics.error_count() > errors_before + MOST_SHOWN_INSTANTIATIONS {
                queue.clear();
            }
            next = queue.pop();
        }
    }

    /// Checks the body of one called function, unless it has been checked or was never defined.
    fn check_queued_body(&mut self, id: FunctionId) {
        if self.cx.model.program.functions[id].definition.is_some() {
            return;
        }
        // A method has a pending body of its own. An instance takes its body from its template.
        let pending = self.cx.model.pending_bodies.remove(&id);
        if let Some(body) = pending.or_else(|| self.body_from_template(id)) {
            check_function_body(self.cx, id, body);
        }
    }

    /// Returns the body of a function template's instance, with a scope that binds the template's
    /// parameters. It returns `None` if `id` is no instance, or its template has no definition.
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

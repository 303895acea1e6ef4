//! Declares functions and methods, and decides when their bodies are checked.
//!
//! Declaring a function checks only its signature. Its body is kept as syntax, and is called
//! *pending* until it is checked:
//!
//! - A free function's body is checked right after its declaration.
//! - A method's body is checked at the end of its struct, because it can use later members.
//! - A body in a template's instance is checked only if the function is called.

use super::DeclChecker;
use crate::sema::bodies::check_function_body;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::model::{
    DeclaredName, Entity, LookupFilter, NameMeaning, Overload, OverloadSetId, PendingBody,
};
use crate::sema::tree::FunctionId;
use crate::syntax::ast::{self, Ident};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares a function in the current scope, or in the scope that qualifies its name, as in
    /// `void S::f() { … }`. Its body is left pending.
    pub(super) fn declare_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<FunctionId> {
        let qualifier = self.resolve_qualifier(&written.name)?;
        // A qualified name cannot introduce a function.
        let must_exist = qualifier.is_some();

        let outer = self
            .cx
            .enter_scope(qualifier.unwrap_or(self.cx.position.scope));
        let function = self.check_function_signature(written, attributes);
        let declared = self.redeclare_or_add(function, must_exist);
        let scope = self.cx.position.scope;
        self.cx.leave_scope(outer);

        let id = declared?;
        self.cx
            .log_name(written.name.ident, NameMeaning::DeclaresFunction(id));
        self.attach_body(id, PendingBody { written, scope })?;
        Ok(id)
    }

    /// Declares a prototype in a block. As in C++, it declares a function of the enclosing
    /// namespace, and within the block it hides the other functions of that name.
    pub(super) fn declare_local_prototype(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        let namespace = self.cx.current_namespace();
        let id = self.in_scope(namespace, |this| this.declare_function(written, attributes))?;

        // Add the function to the block's own overload set, unless the prototype is repeated.
        let name = written.name.ident;
        let overload = Overload::Function(id);
        let set = match self.innermost_overload_set(name) {
            Some(set) if self.cx.model.scopes.overloads[set].contains(overload) => set,
            _ => self.cx.add_overload(name, overload),
        };
        self.cx.model.scopes.overloads[set].has_local_prototypes = true;
        Ok(())
    }

    /// Returns the functions that the innermost block or scope itself declares under `name`.
    pub(super) fn innermost_overload_set(&self, name: Ident) -> Option<OverloadSetId> {
        // This filter accepts all functions, and passes over a variable or a struct of that name.
        self.cx
            .lookup_innermost(name.name, LookupFilter::Template)?
            .functions()
    }

    /// Makes the body in `source`, if there is one, the pending body of function `id`. It fails if
    /// the function has a body already.
    pub fn attach_body(&mut self, id: FunctionId, source: PendingBody<'a>) -> CheckResult<()> {
        if source.written.body.is_none() {
            return Ok(());
        }

        let name = source.written.name.ident;
        let function = &mut self.cx.model.program.functions[id];
        let has_body = function.definition.is_some()
            || self.cx.model.pending_bodies.insert(id, source).is_some();
        if has_body {
            // The report uses only the span. Any entity but an invalid one would do.
            let earlier = DeclaredName {
                entity: Entity::Namespace(source.scope),
                span: function.name.span,
            };
            return Err(self.cx.report_redefinition(name, earlier));
        }

        // From now on, diagnostics point at the definition and not at a prototype.
        function.name = name;
        Ok(())
    }

    /// Checks a function's pending body now, unless it lies in a template's instance and so waits
    /// for a call.
    pub(super) fn check_pending_body(&mut self, id: FunctionId) {
        let model = &mut self.cx.model;
        let Some(&source) = model.pending_bodies.get(&id) else {
            return;
        };
        if model.scopes[source.scope].is_instance {
            return;
        }

        model.pending_bodies.remove(&id);
        check_function_body(self.cx, id, source);
    }
}

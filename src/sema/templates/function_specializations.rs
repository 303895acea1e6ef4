//! Checks the explicit specialization of a function: a declaration that starts with `template <>`.
//!
//! ```text
//! template <class T> T zero();
//! template <> float zero() { … }            // replaces the instance zero<float>
//!
//! template <class T> struct Box { T get(); };
//! template <> int Box<int>::get() { … }     // replaces a method of the instance Box<int>
//! ```
//!
//! 1. The signature is checked like that of any function.
//! 2. Each template with the name has its arguments deduced from that signature, which includes the
//!    result type. It matches if the instance has the very same signature.
//! 3. A matching method of a struct is the target. Otherwise the target is the instance of the most
//!    specialized template that matches.
//! 4. The target is cut off from its template, and gets the specialization's body.

use super::call_deduction::GivenTypes;
use super::ordering::{ComparedTypes, TemplateInstance};
use crate::base::Code;
use crate::sema::bodies::check_function_body;
use crate::sema::context::CheckResult;
use crate::sema::declarations::{DeclChecker, has_same_params};
use crate::sema::model::{Overload, PendingBody, TemplateId};
use crate::sema::tree::{Function, FunctionId};
use crate::syntax::ast::{self, Segment};
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks an explicit specialization of a function of the current scope.
    pub(super) fn specialize_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        let signature = self.check_function_signature(written, attributes);
        let id = self.find_specialized_function(written.name.last(), &signature)?;

        // An instance no longer takes its body from its template. As a specialization, it also
        // serves the arguments that differ from its own only in majorness.
        if let Some((template, args)) = self.cx.model.templates.function_instance_keys.remove(&id) {
            let key = (template, self.without_layout_keywords(args));
            self.cx
                .model
                .templates
                .function_specializations
                .insert(key, id);
        }

        self.merge_redeclaration(id, signature)?;
        let scope = self.cx.position.scope;
        self.attach_body(id, PendingBody { written, scope })?;

        // The body depends on no parameter, so it is checked whether or not it is called.
        if let Some(body) = self.cx.model.pending_bodies.remove(&id) {
            check_function_body(self.cx, id, body);
        }
        Ok(())
    }

    /// Returns the method or the instance that a specialization with this name and signature
    /// replaces. A method is marked as specialized, and loses the body from its struct's template.
    fn find_specialized_function(
        &mut self,
        name: Segment<'a>,
        signature: &Function<'a>,
    ) -> CheckResult<FunctionId> {
        let overloads = self.redeclaration_candidates(name.ident, signature.params)?;
        let templates = overloads
            .iter()
            .filter_map(|overload| overload.as_template());
        self.cx
            .count_deductions(templates.count(), name.ident.span)?;

        let param_types: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
        let mut method = None;
        let mut instances = Vec::new();
        for overload in overloads {
            match overload {
                Overload::Template(template) => {
                    if let Some(function) =
                        self.instance_with_signature(template, name, signature, &param_types)
                    {
                        instances.push(TemplateInstance { template, function });
                    }
                }
                Overload::Function(id) => {
                    let function = &self.cx.model.program.functions[id];
                    if name.args.is_none()
                        && !function.is_free
                        && has_same_params(function, signature)
                    {
                        method = Some(id);
                    }
                }
            }
        }

        if let Some(method) = method {
            self.cx.model.pending_bodies.remove(&method);
            self.cx.model.templates.specialized_methods.insert(method);
            return Ok(method);
        }
        if let Some(instance) = self.most_specialized(&instances, ComparedTypes::WholeSignature) {
            return Ok(instance);
        }

        let how_many = if instances.is_empty() {
            "no"
        } else {
            "more than one"
        };
        let spelling = &self.cx.symbols[name.ident.name];
        let message = format!("{how_many} template `{spelling}` has this signature");
        self.cx
            .error(Code::TemplateArguments, name.ident.span, message)
    }

    /// Returns the instance of `template` that has exactly this signature, if there is one.
    /// `param_types` are the types of the signature's parameters.
    fn instance_with_signature(
        &mut self,
        template: TemplateId,
        name: Segment<'a>,
        signature: &Function<'a>,
        param_types: &[Ty],
    ) -> Option<FunctionId> {
        let given = GivenTypes {
            args: param_types,
            result: Some(signature.result),
        };
        let id = self
            .instantiate_function(template, name, given, name.ident.span)
            .ok()?;

        let instance = &self.cx.model.program.functions[id];
        if !has_same_params(instance, signature) || instance.result != signature.result {
            return None;
        }
        Some(id)
    }
}

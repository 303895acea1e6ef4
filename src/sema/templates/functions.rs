//! Instances of function templates. A call makes the signature, and the body is checked after the
//! current declaration.

use crate::base::{Code, Span};
use crate::sema::bodies::check_function_body;
use crate::sema::calls::{CallMismatch, CallSite};
use crate::sema::context::{CheckResult, Checker, ErrorReported, MOST_SHOWN_INSTANTIATIONS};
use crate::sema::declarations::{DeclChecker, has_same_params};
use crate::sema::model::{Overload, PendingBody, TemplateId, TemplatedDecl};
use crate::sema::tree::FunctionId;
use crate::syntax::ast;
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Deduces a function template's arguments from a call, and returns the instance. Only its
    /// signature is checked.
    pub fn instantiate_for_call(
        &mut self,
        id: TemplateId,
        site: CallSite<'_, 'a>,
    ) -> Result<FunctionId, CallMismatch> {
        let types: Vec<Ty> = site.args.iter().map(|arg| arg.ty).collect();
        self.deduced_instance(id, site.name, &types, None, site.span)
    }

    fn deduced_instance(
        &mut self,
        id: TemplateId,
        name: ast::Segment<'a>,
        types: &[Ty],
        result: Option<Ty>,
        span: Span,
    ) -> Result<FunctionId, CallMismatch> {
        let pattern = self.cx.model.templates[id].declared;
        let TemplatedDecl::Function(written, attributes) = pattern.templated else {
            unreachable!("an overload is a function")
        };
        let explicit = self
            .resolve_written_arguments(id, name.args.unwrap_or(&[]))
            .map_err(|ErrorReported| CallMismatch::Invalid)?;
        let found = self.deduce_call(id, &explicit, types, result)?;
        let (function, args) = self.tentatively(|this| {
            let (scope, args) = this.bind_parameters(pattern, &found, span)?;
            let specialized = this
                .cx
                .model
                .templates
                .function_specializations
                .get(&(id, this.without_majorness(args)));
            let known = specialized
                .or(this.cx.model.templates.function_instances.get(&(id, args)))
                .copied();
            Ok((
                known.ok_or_else(|| {
                    this.in_scope(scope, |this| {
                        this.check_function_signature(written, attributes)
                    })
                }),
                args,
            ))
        })?;
        Ok(function.unwrap_or_else(|signature| {
            let function = self.cx.model.program.functions.push(signature);
            self.cx
                .model
                .templates
                .function_instances
                .insert((id, args), function);
            self.cx
                .model
                .templates
                .function_instance_keys
                .insert(function, (id, args));
            function
        }))
    }

    /// Checks an explicit specialization of a function: `template <> T f<…>(…) { … }`.
    pub(super) fn specialize_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        let (name, signature) = (
            written.name.last(),
            self.check_function_signature(written, attributes),
        );
        let types: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
        let overloads = self.redeclaration_candidates(name.ident, signature.params)?;
        self.cx.count_deductions(
            overloads
                .iter()
                .filter_map(|overload| overload.as_template())
                .count(),
            name.ident.span,
        )?;
        let mut method = None;
        let mut instances = Vec::new();
        for overload in overloads {
            match overload {
                Overload::Template(template) => {
                    let result = Some(signature.result);
                    if let Ok(id) =
                        self.deduced_instance(template, name, &types, result, name.ident.span)
                        && has_same_params(&self.cx.model.program.functions[id], &signature)
                        && self.cx.model.program.functions[id].result == signature.result
                    {
                        instances.push((template, id));
                    }
                }
                Overload::Function(id) => {
                    let function = &self.cx.model.program.functions[id];
                    if name.args.is_none()
                        && !function.is_free
                        && has_same_params(function, &signature)
                    {
                        method = Some(id);
                    }
                }
            }
        }
        if let Some(method) = method {
            self.cx.model.pending_bodies.remove(&method);
            self.cx.model.templates.specialized_methods.insert(method);
        }
        let Some(id) = method.or_else(|| self.most_specialized(&instances, None)) else {
            let count = if instances.is_empty() {
                "no"
            } else {
                "more than one"
            };
            let message = format!(
                "{count} template `{}` has this signature",
                &self.cx.symbols[name.ident.name]
            );
            return self
                .cx
                .error(Code::TemplateArguments, name.ident.span, message);
        };
        if let Some((template, args)) = self.cx.model.templates.function_instance_keys.remove(&id) {
            self.cx
                .model
                .templates
                .function_specializations
                .insert((template, self.without_majorness(args)), id);
        }
        self.merge_redeclaration(id, signature)?;
        self.attach_body(
            id,
            PendingBody {
                written,
                scope: self.cx.position.scope,
            },
        )?;
        if let Some(source) = self.cx.model.pending_bodies.remove(&id) {
            check_function_body(self.cx, id, source);
        }
        Ok(())
    }

    /// Checks the bodies that calls have queued, and those that they queue in turn.
    pub fn check_queued_bodies(&mut self) {
        let errors = self.cx.diagnostics.error_count();
        while let Some((id, instantiation)) = self.cx.queued_bodies.pop() {
            if self.cx.model.program.functions[id].definition.is_none() {
                self.in_instantiation(instantiation, |this| {
                    match this
                        .cx
                        .model
                        .pending_bodies
                        .remove(&id)
                        .or_else(|| this.instance_source(id))
                    {
                        Some(source) => check_function_body(this.cx, id, source),
                        None => this
                            .cx
                            .model
                            .templates
                            .awaiting_definition
                            .push((id, instantiation)),
                    }
                });
            }
            // A template that calls ever more instances of itself would repeat its error in each.
            if self.cx.diagnostics.error_count() > errors + MOST_SHOWN_INSTANTIATIONS {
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

    /// The body of a function template's instance.
    fn instance_source(&mut self, id: FunctionId) -> Option<PendingBody<'a>> {
        let &(template, args) = self.cx.model.templates.function_instance_keys.get(&id)?;
        let pattern = self.cx.model.templates[template].defined?;
        let TemplatedDecl::Function(written, _) = pattern.templated else {
            return None;
        };
        let scope = self
            .rebind_parameters(pattern, args, self.cx.model.program.functions[id].name.span)
            .ok()?;
        Some(PendingBody { written, scope })
    }
}

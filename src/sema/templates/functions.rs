//! Instances of function templates. A call makes the signature, and the body is checked after the current declaration.

use super::{SHOWN_ORIGINS, Subject, TemplateId};
use crate::base::{Code, Span};
use crate::sema::calls::Site;
use crate::sema::functions::{Source, has_same_params};
use crate::sema::overloads::{Misfit, Overload};
use crate::sema::tree::FunctionId;
use crate::sema::{Checked, Checker, Reported};
use crate::syntax::ast;
use crate::types::Ty;

impl<'a> Checker<'a, '_> {
    /// The instance that a call selects. Only its signature is checked.
    pub(in crate::sema) fn function_instance(
        &mut self,
        id: TemplateId,
        site: Site<'_, 'a>,
    ) -> Result<FunctionId, Misfit> {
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
    ) -> Result<FunctionId, Misfit> {
        let pattern = self.templates[id].declared;
        let Subject::Function(written, attributes) = pattern.subject else {
            unreachable!("an overload is a function")
        };
        let explicit = self
            .written_arguments(id, name.args.unwrap_or(&[]))
            .map_err(|Reported| Misfit::Invalid)?;
        let found = self.deduce_call(id, &explicit, types, result)?;
        let (function, args) = self.trial(|this| {
            let (scope, args) = this.bind(pattern, &found, span)?;
            let specialized = this
                .templates
                .specialized
                .get(&(id, this.without_majorness(args)));
            let known = specialized
                .or(this.templates.functions.get(&(id, args)))
                .copied();
            Ok((
                known.ok_or_else(|| {
                    this.in_scope(scope, |this| this.function_signature(written, attributes))
                }),
                args,
            ))
        })?;
        Ok(function.unwrap_or_else(|signature| {
            let function = self.program.functions.push(signature);
            self.templates.functions.insert((id, args), function);
            self.templates.made_from.insert(function, (id, args));
            function
        }))
    }

    /// `template<> T f<…>(…) { … }`
    pub(super) fn specialize_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<()> {
        let (name, signature) = (
            written.name.last(),
            self.function_signature(written, attributes),
        );
        let types: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
        let overloads = self.own_overloads(name.ident, signature.params)?;
        self.count_deductions(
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
                        && has_same_params(&self.program.functions[id], &signature)
                        && self.program.functions[id].result == signature.result
                    {
                        instances.push((template, id));
                    }
                }
                Overload::Function(id) => {
                    let function = &self.program.functions[id];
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
            self.templates.sources.remove(&method);
            self.templates.specialized_methods.insert(method);
        }
        let Some(id) = method.or_else(|| self.most_specialized(&instances, None)) else {
            let count = if instances.is_empty() {
                "no"
            } else {
                "more than one"
            };
            let message = format!(
                "{count} template `{}` has this signature",
                &self.symbols[name.ident.name]
            );
            return self.error(Code::TemplateArguments, name.ident.span, message);
        };
        if let Some((template, args)) = self.templates.made_from.remove(&id) {
            self.templates
                .specialized
                .insert((template, self.without_majorness(args)), id);
        }
        self.join(id, signature)?;
        self.attach_body(
            id,
            Source {
                written,
                scope: self.scopes.position.scope,
            },
        )?;
        if let Some(source) = self.templates.sources.remove(&id) {
            self.check_body(id, source);
        }
        Ok(())
    }

    /// Notes that a function is called, so that its body is checked if it has waited for that.
    pub(in crate::sema) fn want_body(&mut self, id: FunctionId, span: Span) {
        let function = &self.program.functions[id];
        if function.definition.is_none()
            && !function.is_free
            && !self.body.is_unevaluated
            && let Ok(origin) = self.new_origin(span)
        {
            self.templates.wanted.push((id, origin));
        }
    }

    pub(in crate::sema) fn check_wanted_bodies(&mut self) {
        let errors = self.diagnostics.error_count();
        while let Some((id, origin)) = self.templates.wanted.pop() {
            if self.program.functions[id].definition.is_none() {
                self.under_origin(origin, |this| {
                    match this
                        .templates
                        .sources
                        .remove(&id)
                        .or_else(|| this.instance_source(id))
                    {
                        Some(source) => this.check_body(id, source),
                        None => this.templates.awaited.push((id, origin)),
                    }
                });
            }
            // A template that calls ever more instances of itself would repeat its error in each.
            if self.diagnostics.error_count() > errors + SHOWN_ORIGINS {
                self.templates.wanted.clear();
            }
        }
    }

    pub(in crate::sema) fn check_awaited_bodies(&mut self) {
        self.templates.wanted = std::mem::take(&mut self.templates.awaited);
        self.check_wanted_bodies();
    }

    /// The body of a function template's instance.
    fn instance_source(&mut self, id: FunctionId) -> Option<Source<'a>> {
        let &(template, args) = self.templates.made_from.get(&id)?;
        let pattern = self.templates[template].defined?;
        let Subject::Function(written, _) = pattern.subject else {
            return None;
        };
        let scope = self
            .rebind(pattern, args, self.program.functions[id].name.span)
            .ok()?;
        Some(Source { written, scope })
    }
}

//! Checks the arguments that are written after a template's name, and binds its parameters to them.

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::expressions::TypeOrValue;
use crate::sema::model::{
    DeclaredName, Entity, LookupFilter, ScopeId, TemplateArgument, TemplateId, TemplateName,
    TemplatePattern,
};
use crate::sema::tree::ExprKind;
use crate::syntax::ast::{self, Ident, TemplateArg, TemplateParam, TemplateParamKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks a template argument that is a type or a constant integer.
    pub fn resolve_template_argument(
        &mut self,
        written: TemplateArg<'a>,
    ) -> CheckResult<TemplateArgument> {
        let (qualified, span) = match written {
            TemplateArg::Type(ty) => (self.resolve_type_lazily(ty)?, ty.span),
            TemplateArg::Expr(expr) => match self.expressions().check_type_or_value(expr)? {
                TypeOrValue::Type(ty) => (ty, expr.span),
                TypeOrValue::Value(value) => {
                    return self
                        .expressions()
                        .require_constant_integer(value, "a template argument")
                        .map(TemplateArgument::Value);
                }
            },
        };
        if qualified.is_coherent {
            let fault =
                Diagnostic::unsupported(span, "`globallycoherent` in a template's argument");
            return self
                .cx
                .fail(fault.help("write the keyword inside the template"));
        }
        Ok(TemplateArgument::Type(qualified))
    }

    /// Checks a written argument for `param`. A template's name alone is a template only where the
    /// parameter asks for one.
    pub(super) fn resolve_argument_for(
        &mut self,
        param: Option<&TemplateParam<'a>>,
        written: TemplateArg<'a>,
    ) -> CheckResult<TemplateArgument> {
        let (
            Some(TemplateParam {
                kind: TemplateParamKind::Template,
                ..
            }),
            TemplateArg::Expr(expr),
        ) = (param, written)
        else {
            return self.resolve_template_argument(written);
        };
        let resolution = match expr.kind {
            ast::ExprKind::Name(name) => self.resolve_name(
                Ident {
                    name,
                    span: expr.span,
                },
                LookupFilter::Template,
            )?,
            ast::ExprKind::Path(path) if path.args().is_none() => {
                self.resolve_path(path, LookupFilter::Template)?
            }
            _ => return self.resolve_template_argument(written),
        };
        match resolution.as_template() {
            Some(template) => Ok(TemplateArgument::Template(template)),
            None => self.resolve_template_argument(written),
        }
    }

    /// Returns a template argument as diagnostics and the names of instances spell it.
    pub(super) fn spell_argument(&self, argument: TemplateArgument) -> String {
        match argument {
            TemplateArgument::Type(qualified) => self.cx.model.type_name(qualified.ty),
            TemplateArgument::Value(number) => number.to_string(),
            TemplateArgument::Template(TemplateName::Declared(id)) => {
                self.cx.symbols[self.cx.model.templates[id].name.name].into()
            }
            TemplateArgument::Template(TemplateName::Builtin(generic)) => generic.name(),
        }
    }

    /// Creates a scope in which each parameter names its argument, or its default where it has
    /// none. Returns the scope and all the arguments.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: TemplatePattern<'a>,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> CheckResult<(ScopeId, &'a [TemplateArgument])> {
        if given.len() > pattern.params.len() {
            return self.cx.error(
                Code::TemplateArguments,
                span,
                format!(
                    "the template takes {} arguments, not {}",
                    pattern.params.len(),
                    given.len()
                ),
            );
        }
        let scope = self
            .cx
            .model
            .scopes
            .create_for_parameters(pattern.scope, pattern.definition_point);
        let bind_each = |this: &mut Self| -> CheckResult<Vec<TemplateArgument>> {
            pattern
                .params
                .iter()
                .enumerate()
                .map(|(index, param)| {
                    this.bind_param(param, given.get(index).copied().flatten(), span)
                })
                .collect()
        };
        Ok((
            scope,
            self.cx
                .bump
                .alloc_slice_copy(&self.in_scope(scope, bind_each)?),
        ))
    }

    /// Declares one parameter in the current scope as a name for its argument or its default, and
    /// returns that argument.
    pub(super) fn bind_param(
        &mut self,
        param: &TemplateParam<'a>,
        given: Option<TemplateArgument>,
        span: Span,
    ) -> CheckResult<TemplateArgument> {
        let default = || {
            param
                .default
                .map(|default| self.resolve_argument_for(Some(param), default))
        };
        let argument = given.map(Ok).or_else(default).transpose()?;
        let value_type = match param.kind {
            TemplateParamKind::Value(written) => Some(self.resolve_type(written)?.ty),
            TemplateParamKind::Type | TemplateParamKind::Template => None,
        };
        let (entity, argument) = match (argument, param.kind) {
            (Some(TemplateArgument::Type(ty)), TemplateParamKind::Type) => {
                (Entity::Type(ty), TemplateArgument::Type(ty))
            }
            (
                Some(argument @ TemplateArgument::Template(template)),
                TemplateParamKind::Template,
            ) => match template {
                TemplateName::Declared(id) => (Entity::Template(id), argument),
                TemplateName::Builtin(generic) => (Entity::BuiltinTemplate(generic), argument),
            },
            (Some(TemplateArgument::Value(number)), _)
                if let Some(ty) = value_type
                    && let Some(scalar) = self
                        .cx
                        .model
                        .underlying_scalar(ty)
                        .filter(|scalar| !scalar.is_float()) =>
            {
                let bits = scalar.encode_int(number);
                (
                    Entity::Alias(self.cx.rvalue(ExprKind::Constant(bits), ty, param.span)),
                    TemplateArgument::Value(scalar.decode_int(bits)),
                )
            }
            _ => {
                let name = param.name.map_or("_", |name| &self.cx.symbols[name.name]);
                let wanted = match param.kind {
                    TemplateParamKind::Type => "a type",
                    TemplateParamKind::Value(_) => "an integer",
                    TemplateParamKind::Template => "a template",
                };
                let fault = if argument.is_none() {
                    "has no argument".into()
                } else {
                    format!("must be {wanted}")
                };
                let message = format!("the template parameter `{name}` {fault}");
                return self.cx.fail(
                    Diagnostic::error(Code::TemplateArguments, span, message)
                        .related(param.span, "declared here"),
                );
            }
        };
        if let Some(name) = param.name {
            self.cx.bind_name(
                name.name,
                DeclaredName {
                    entity,
                    span: name.span,
                },
            );
        }
        Ok(argument)
    }

    /// Checks the arguments that are written after the name of template `id`.
    pub(super) fn resolve_written_arguments(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
    ) -> CheckResult<Vec<Option<TemplateArgument>>> {
        let params = self.cx.model.templates[id].declared.params;
        written
            .iter()
            .enumerate()
            .map(|(index, &arg)| self.resolve_argument_for(params.get(index), arg).map(Some))
            .collect()
    }

    /// Creates a scope that binds the parameters of `pattern` to the complete arguments of a known
    /// instance.
    pub(super) fn rebind_parameters(
        &mut self,
        pattern: TemplatePattern<'a>,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<ScopeId> {
        Ok(self
            .bind_parameters(
                pattern,
                &args.iter().copied().map(Some).collect::<Vec<_>>(),
                span,
            )?
            .0)
    }

    /// Returns a copy of the arguments without `row_major` and `column_major`, for comparing with a
    /// specialization's.
    pub(super) fn without_majorness(&self, args: &[TemplateArgument]) -> &'a [TemplateArgument] {
        self.cx
            .bump
            .alloc_slice_fill_iter(args.iter().map(|arg| arg.without_majorness()))
    }
}

//! Binds a template's parameters to arguments, which is how this checker does substitution.
//!
//! The template's syntax is never rewritten. Each parameter is declared in a new scope as a name
//! for its argument, and the syntax is then checked in that scope:
//!
//! ```text
//! template <class T, int N = sizeof(T)> struct Row;
//! Row<float>    // a scope with `typedef float T;` and `static const int N = 4;`
//! ```
//!
//! The parameters are bound from left to right, so that a default argument or the type of a value
//! parameter can use the earlier ones. A *pattern* is the syntax of one declaration of a template.

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    DeclaredName, Entity, ScopeId, TemplateArgument, TemplateName, TemplatePattern,
};
use crate::sema::tree::ExprKind;
use crate::syntax::ast::{TemplateParam, TemplateParamKind};
use crate::types::Ty;

/// The parameters of a template, bound for one instance.
#[derive(Clone, Copy)]
pub(super) struct BoundParameters<'a> {
    /// The scope in which each parameter names its argument.
    pub scope: ScopeId,
    /// The argument of each parameter, with the defaults filled in and the values converted.
    pub args: &'a [TemplateArgument],
}

/// What the name of one parameter refers to, and the argument that this stands for.
struct ParamBinding<'a> {
    entity: Entity<'a>,
    argument: TemplateArgument,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Binds each parameter of `pattern` to its `given` argument, or to its default where that is
    /// `None` or missing. `span` is the use of the template.
    pub(super) fn bind_parameters(
        &mut self,
        pattern: TemplatePattern<'a>,
        given: &[Option<TemplateArgument>],
        span: Span,
    ) -> CheckResult<BoundParameters<'a>> {
        let most = pattern.params.len();
        if given.len() > most {
            let message = format!("the template takes {most} arguments, not {}", given.len());
            return self.cx.error(Code::TemplateArguments, span, message);
        }

        let scope = self.create_parameter_scope(pattern);
        let mut args = Vec::with_capacity(pattern.params.len());
        self.in_scope(scope, |this| {
            for (index, param) in pattern.params.iter().enumerate() {
                let given = given.get(index).copied().flatten();
                args.push(this.bind_param(param, given, span)?);
            }
            Ok(())
        })?;

        let args = self.cx.bump.alloc_slice_copy(&args);
        Ok(BoundParameters { scope, args })
    }

    /// Binds the parameters of `pattern` to the complete arguments of an existing instance, and
    /// returns their scope. A template's definition needs this, because it may give the parameters
    /// other names than its first declaration did.
    pub(super) fn rebind_parameters(
        &mut self,
        pattern: TemplatePattern<'a>,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<ScopeId> {
        let given: Vec<_> = args.iter().copied().map(Some).collect();
        Ok(self.bind_parameters(pattern, &given, span)?.scope)
    }

    /// Creates an empty scope for the parameters of `pattern`, inside the scope that declares it.
    pub(super) fn create_parameter_scope(&mut self, pattern: TemplatePattern) -> ScopeId {
        let scopes = &mut self.cx.model.scopes;
        scopes.create_for_parameters(pattern.scope, pattern.definition_point)
    }

    /// Declares one parameter in the current scope as a name for its `given` argument, or else for
    /// its default. Returns that argument.
    pub(super) fn bind_param(
        &mut self,
        param: &TemplateParam<'a>,
        given: Option<TemplateArgument>,
        span: Span,
    ) -> CheckResult<TemplateArgument> {
        let mut argument = given;
        if given.is_none()
            && let Some(default) = param.default
        {
            // A default may name its own template, so it counts towards the limit on nesting.
            let instantiation = self.cx.new_instantiation(span)?;
            argument = Some(self.in_instantiation(instantiation, |this| {
                this.resolve_argument_for(Some(param), default)
            })?);
        }

        let binding = match param.kind {
            TemplateParamKind::Type => type_binding(argument),
            TemplateParamKind::Template(_) => template_binding(argument),
            TemplateParamKind::Value(written) => {
                let ty = self.resolve_type(written)?.ty;
                self.value_binding(argument, ty, param.span)
            }
        };
        let Some(ParamBinding { entity, argument }) = binding else {
            return Err(self.report_unbound_param(param, argument, span));
        };

        if let Some(ident) = param.name {
            let span = ident.span;
            self.cx.bind_name(ident.name, DeclaredName { entity, span });
        }
        Ok(argument)
    }

    /// Returns a parameter's name for a diagnostic, or `_` if it has none.
    pub(super) fn spell_template_param(&self, param: &TemplateParam) -> &str {
        match param.name {
            Some(ident) => &self.cx.symbols[ident.name],
            None => "_",
        }
    }

    /// Returns the binding of a value parameter of type `ty`, which is a constant of that type. It
    /// returns `None` unless the argument is a value and `ty` is an integer, `bool` or an enum.
    fn value_binding(
        &self,
        argument: Option<TemplateArgument>,
        ty: Ty,
        param_span: Span,
    ) -> Option<ParamBinding<'a>> {
        let TemplateArgument::Value(number) = argument? else {
            return None;
        };
        let scalar = self.cx.model.underlying_scalar(ty)?;
        if scalar.is_float() {
            return None;
        }

        // The value is converted, so that `-1` and `0xFFFFFFFF` for a `uint` give one instance.
        let bits = scalar.encode_int(number);
        let constant = self.cx.rvalue(ExprKind::Constant(bits), ty, param_span);
        Some(ParamBinding {
            entity: Entity::Alias(constant),
            argument: TemplateArgument::Value(scalar.decode_int(bits)),
        })
    }

    /// Reports a parameter whose argument is missing or of the wrong kind.
    fn report_unbound_param(
        &mut self,
        param: &TemplateParam,
        argument: Option<TemplateArgument>,
        span: Span,
    ) -> ErrorReported {
        let problem = match param.kind {
            _ if argument.is_none() => "has no argument",
            TemplateParamKind::Type => "must be a type",
            TemplateParamKind::Value(_) => "must be an integer",
            TemplateParamKind::Template(_) => "must be a template",
        };
        let name = self.spell_template_param(param);
        let message = format!("the template parameter `{name}` {problem}");
        let diagnostic = Diagnostic::error(Code::TemplateArguments, span, message);
        self.cx
            .report(diagnostic.related(param.span, "declared here"))
    }
}

/// Returns the binding of a type parameter, if the argument is a type.
fn type_binding<'a>(argument: Option<TemplateArgument>) -> Option<ParamBinding<'a>> {
    let argument = argument?;
    let TemplateArgument::Type(qualified) = argument else {
        return None;
    };
    let entity = Entity::Type(qualified);
    Some(ParamBinding { entity, argument })
}

/// Returns the binding of a template template parameter, if the argument is a template.
fn template_binding<'a>(argument: Option<TemplateArgument>) -> Option<ParamBinding<'a>> {
    let argument = argument?;
    let entity = match argument {
        TemplateArgument::Template(TemplateName::Declared(id)) => Entity::Template(id),
        TemplateArgument::Template(TemplateName::Builtin(builtin)) => {
            Entity::BuiltinTemplate(builtin)
        }
        TemplateArgument::Type(_) | TemplateArgument::Value(_) => return None,
    };
    Some(ParamBinding { entity, argument })
}

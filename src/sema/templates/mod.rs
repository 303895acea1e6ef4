//! Declares templates and makes their instances. A template is kept as syntax, and checked again for each instance in a
//! scope that binds its parameters.

mod deduction;
mod functions;
mod ordering;
mod outside;
mod terms;
mod types;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};

use self::outside::{Context, OutsideMembers};
use super::builtin_types::Generic;
use super::expressions::TypeOrValue;
use super::functions::Source;
use super::names::{Builtin, Meaning};
use super::overloads::{Misfit, Overload};
use super::scopes::{Declared, Entity, ScopeId, Wanted};
use super::tree::FunctionId;
use super::type_syntax::Qualified;
use super::{Checked, Checker, Reported};
use crate::base::{Arena, Code, Diagnostic, Id, Span, Symbol, limits};
use crate::syntax::ast::{
    self, DeclKind, Ident, TemplateArg, TemplateParam, TemplateParamKind, TypeKind,
};

pub type TemplateId = Id<Template<'static>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Qualified),
    Value(i64),
    Template(TemplateName),
}

impl Argument {
    /// The order of a matrix in memory has no say in the choice of a specialization.
    fn without_majorness(self) -> Argument {
        match self {
            Argument::Type(qualified) => Argument::Type(Qualified {
                majorness: None,
                ..qualified
            }),
            Argument::Value(_) | Argument::Template(_) => self,
        }
    }
}

/// A template without arguments, as a template template parameter takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateName {
    Declared(TemplateId),
    Builtin(Generic),
}

impl TemplateName {
    fn of(meaning: Meaning) -> Option<TemplateName> {
        match meaning {
            Meaning::Declared(Entity::Template(id)) => Some(TemplateName::Declared(id)),
            Meaning::Builtin(Builtin::Generic(generic))
            | Meaning::Declared(Entity::BuiltinTemplate(generic)) => {
                Some(TemplateName::Builtin(generic))
            }
            _ => None,
        }
    }
}

/// A declaration with the parameters that it is written in.
#[derive(Clone, Copy)]
pub struct Pattern<'a> {
    pub params: &'a [TemplateParam<'a>],
    pub subject: Subject<'a>,
    pub scope: ScopeId,
    /// See [`super::scopes::Scope::horizon`].
    horizon: u32,
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Function(&'a ast::Function<'a>, &'a [ast::Attribute<'a>]),
    Struct(&'a ast::Struct<'a>),
    Alias(&'a ast::Type<'a>, &'a [ast::Dimension<'a>]),
    Variable(&'a ast::Type<'a>, &'a ast::Declarator<'a>),
}

pub struct Template<'a> {
    pub name: Ident,
    /// The declaration that has the default arguments, or else the first.
    pub declared: Pattern<'a>,
    defined: Option<Pattern<'a>>,
    specializations: types::Specializations<'a>,
    /// The terms of a function template, once they have been needed.
    signature: Option<terms::Signature<'a>>,
}

/// Why an instance is being made.
#[derive(Clone, Copy)]
struct Origin {
    span: Span,
    parent: Option<Id<Origin>>,
    depth: u32,
}

/// A diagnostic shows this many of the instances that led to it.
const SHOWN_ORIGINS: usize = 4;

#[derive(Default)]
pub struct Templates<'a> {
    declared: Arena<Template<'a>, Template<'static>>,
    types: FxHashMap<(TemplateId, &'a [Argument]), Qualified>,
    functions: FxHashMap<(TemplateId, &'a [Argument]), FunctionId>,
    /// The explicit specializations of functions, by their arguments without majorness.
    specialized: FxHashMap<(TemplateId, &'a [Argument]), FunctionId>,
    variables: FxHashMap<(TemplateId, &'a [Argument]), Entity<'a>>,
    /// What each function instance was made from, unless it has been specialized.
    made_from: FxHashMap<FunctionId, (TemplateId, &'a [Argument])>,
    pub sources: FxHashMap<FunctionId, Source<'a>>,
    /// By the struct template, and the position of its partial specialization if they belong to one.
    outside_members: FxHashMap<(TemplateId, Option<usize>), OutsideMembers<'a>>,
    /// The members of instances that `template <>` has defined, and that a later general definition leaves alone.
    specialized_methods: FxHashSet<FunctionId>,
    specialized_statics: FxHashSet<(ScopeId, Symbol)>,
    /// Called, and to be checked after the current declaration.
    wanted: Vec<(FunctionId, Id<Origin>)>,
    /// Called before the template had a body.
    awaited: Vec<(FunctionId, Id<Origin>)>,
    origins: Arena<Origin>,
    origin: Option<Id<Origin>>,
    /// While a candidate is tried, its errors only rule it out. This holds the first.
    trial: Option<Option<String>>,
}

impl Templates<'_> {
    pub fn is_trying(&self) -> bool {
        self.trial.is_some()
    }

    /// The diagnostic with the instances that led to it, unless it is to be dropped.
    pub fn in_context(&mut self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if let Some(fault) = self
            .trial
            .as_mut()
            .filter(|_| diagnostic.kind != crate::base::DiagnosticKind::Error(Code::LimitExceeded))
        {
            if diagnostic.is_error() {
                fault.get_or_insert(diagnostic.message);
            }
            return None;
        }
        let origins = std::iter::successors(self.origin, |&origin| self.origins[origin].parent)
            .take(SHOWN_ORIGINS);
        Some(origins.fold(diagnostic, |diagnostic, origin| {
            diagnostic.related(self.origins[origin].span, "in the template used here")
        }))
    }
}

impl<'a> std::ops::Index<TemplateId> for Templates<'a> {
    type Output = Template<'a>;

    fn index(&self, id: TemplateId) -> &Template<'a> {
        &self.declared[id]
    }
}

impl<'a> Subject<'a> {
    fn has_body(self) -> bool {
        match self {
            Subject::Function(function, _) => function.body.is_some(),
            Subject::Struct(record) => record.members.is_some(),
            Subject::Alias(..) | Subject::Variable(..) => true,
        }
    }

    fn name(self) -> Option<&'a ast::Path<'a>> {
        match self {
            Subject::Function(function, _) => Some(&function.name),
            Subject::Struct(record) => record.name.as_ref(),
            Subject::Variable(_, declarator) => declarator.name,
            Subject::Alias(..) => None,
        }
    }

    /// The arguments after the name of a specialization of a struct or a variable.
    fn specialized(self) -> Option<&'a [TemplateArg<'a>]> {
        if matches!(self, Subject::Function(..)) {
            None
        } else {
            self.name()?.args()
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template_argument(&mut self, written: TemplateArg<'a>) -> Checked<Argument> {
        let (qualified, span) = match written {
            TemplateArg::Type(ty) => (self.resolve_type_lazily(ty)?, ty.span),
            TemplateArg::Expr(expr) => match self.type_or_value(expr)? {
                TypeOrValue::Type(ty) => (ty, expr.span),
                TypeOrValue::Value(value) => {
                    return self
                        .integer_of(value, "a template argument")
                        .map(Argument::Value);
                }
            },
        };
        if qualified.is_coherent {
            let fault =
                Diagnostic::unsupported(span, "`globallycoherent` in a template's argument");
            return self.fail(fault.help("write the keyword inside the template"));
        }
        Ok(Argument::Type(qualified))
    }

    /// A written argument for `param`. A template's name alone is a template only where the parameter asks for one.
    fn argument_for(
        &mut self,
        param: Option<&TemplateParam<'a>>,
        written: TemplateArg<'a>,
    ) -> Checked<Argument> {
        let (
            Some(TemplateParam {
                kind: TemplateParamKind::Template,
                ..
            }),
            TemplateArg::Expr(expr),
        ) = (param, written)
        else {
            return self.template_argument(written);
        };
        let meaning = match expr.kind {
            ast::ExprKind::Name(name) => self.name(
                Ident {
                    name,
                    span: expr.span,
                },
                Wanted::Template,
            )?,
            ast::ExprKind::Path(path) if path.args().is_none() => {
                self.path(path, Wanted::Template)?
            }
            _ => return self.template_argument(written),
        };
        match TemplateName::of(meaning) {
            Some(template) => Ok(Argument::Template(template)),
            None => self.template_argument(written),
        }
    }

    fn spell_argument(&self, argument: Argument) -> String {
        match argument {
            Argument::Type(qualified) => self.type_name(qualified.ty),
            Argument::Value(number) => number.to_string(),
            Argument::Template(TemplateName::Declared(id)) => {
                self.symbols[self.templates[id].name.name].into()
            }
            Argument::Template(TemplateName::Builtin(generic)) => generic.name(),
        }
    }

    /// Runs `check` on an operand of `sizeof` or `__decltype`, which calls nothing and changes nothing.
    pub(super) fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (call_count, effects) = (self.body.calls.len(), self.body.effects);
        let was_unevaluated = std::mem::replace(&mut self.body.is_unevaluated, true);
        let result = check(self);
        self.body.is_unevaluated = was_unevaluated;
        self.body.calls.truncate(call_count);
        self.body.effects = effects;
        result
    }

    /// Runs `attempt` with its errors turned into the result.
    pub(super) fn trial<T>(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Result<T, Misfit> {
        let outer = self.templates.trial.replace(None);
        let result = attempt(self);
        match std::mem::replace(&mut self.templates.trial, outer).flatten() {
            Some(fault) => Err(Misfit::Other(fault)),
            None => result.map_err(|Reported| Misfit::Invalid),
        }
    }

    /// Runs `check`, and tells whether it used anything that depends on a template's parameters.
    #[inline]
    pub(super) fn noting_dependence<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let uses = self.scopes.position.dependent_uses;
        let result = check(self);
        (result, self.scopes.position.dependent_uses != uses)
    }

    fn new_origin(&mut self, span: Span) -> Checked<Id<Origin>> {
        let parent = self.templates.origin;
        let depth = parent.map_or(1, |parent| self.templates.origins[parent].depth + 1);
        let counts = [
            (limits::TEMPLATE_DEPTH, u64::from(depth)),
            (
                limits::TEMPLATE_INSTANCES,
                self.templates.origins.len() as u64,
            ),
        ];
        match counts
            .into_iter()
            .find(|&(limit, count)| !limit.allows(count))
        {
            Some((limit, _)) => self.fail(limit.exceeded(span)),
            None => Ok(self.templates.origins.push(Origin {
                span,
                parent,
                depth,
            })),
        }
    }

    fn under_origin<T>(&mut self, origin: Id<Origin>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.templates.origin.replace(origin);
        let result = check(self);
        self.templates.origin = outer;
        result
    }

    pub(super) fn template(
        &mut self,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> Checked<()> {
        self.require_2021("templates", span)?;
        let context = Context {
            scope: self.scopes.position.scope,
            horizon: self.scopes.horizon(),
            headers: &[],
            is_specialization: false,
            attributes: outer_attributes,
        };
        let outcome = self.templated(context, params, inner, span);
        self.scopes.clock += 1;
        outcome
    }

    /// What follows the last `template <…>` of a declaration, and its name.
    fn subject(
        &mut self,
        mut declaration: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> Checked<(Subject<'a>, &'a ast::Path<'a>)> {
        while let DeclKind::Template(_, inner) = declaration.kind {
            declaration = inner;
        }
        let attributes = if declaration.attributes.is_empty() {
            outer_attributes
        } else {
            declaration.attributes
        };
        match declaration.kind {
            DeclKind::Function(function) => {
                Ok((Subject::Function(function, attributes), &function.name))
            }
            DeclKind::Variables(
                ast::Type {
                    kind:
                        TypeKind::Struct(
                            record @ ast::Struct {
                                name: Some(name), ..
                            },
                        ),
                    ..
                },
                [],
            ) => Ok((Subject::Struct(record), name)),
            DeclKind::Typedef(
                ty,
                [
                    ast::Declarator {
                        name: Some(name),
                        dimensions,
                        ..
                    },
                ],
            ) if name.as_plain().is_some() => Ok((Subject::Alias(ty, dimensions), *name)),
            DeclKind::Variables(
                ty,
                [
                    declarator @ ast::Declarator {
                        name: Some(name), ..
                    },
                ],
            ) if name.as_plain().is_none() || ty.modifiers.contains(ast::Modifiers::STATIC) => {
                Ok((Subject::Variable(ty, declarator), *name))
            }
            DeclKind::Error => Err(Reported),
            _ => self.fail(Diagnostic::unsupported(
                span,
                "templates of anything but a function, a struct, an alias or a static",
            )),
        }
    }

    /// Handles one `template <params>` and the declaration after it, which may start with another.
    fn templated(
        &mut self,
        context: Context<'a>,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        span: Span,
    ) -> Checked<()> {
        let (subject, path) = self.subject(inner, context.attributes, span)?;
        let lexical = self.with_headers(context, context.scope, span)?;
        let pattern = Pattern {
            params,
            subject,
            scope: lexical,
            horizon: context.horizon,
        };
        if !params.is_empty()
            && let Some(owner) = self.dependent_owner(pattern, path)
        {
            return self.in_scope(lexical, |this| {
                this.add_outside_member(&owner, context, pattern, inner)
            });
        }
        if let DeclKind::Template(inner_params, innermost) = inner.kind {
            if !params.is_empty() {
                let message =
                    "no struct in the declared name has the parameters of this `template`";
                return self.error(Code::TemplateArguments, span, message);
            }
            return self.templated(
                Context {
                    is_specialization: true,
                    ..context
                },
                inner_params,
                innermost,
                span,
            );
        }
        let qualifier = self.in_scope(lexical, |this| this.qualifier(path))?;
        let owner = qualifier.unwrap_or(context.scope);
        let pattern = Pattern {
            scope: self.with_headers(context, owner, span)?,
            ..pattern
        };
        self.in_scope(owner, |this| match subject {
            _ if subject.specialized().is_some() => {
                this.add_specialization(path, qualifier, pattern)
            }
            Subject::Function(function, attributes) if params.is_empty() => {
                this.specialize_function(function, attributes)
            }
            Subject::Function(..) if path.args().is_some() => {
                let message =
                    "a function template cannot be partially specialized; overload it instead";
                this.error(Code::TemplateArguments, path.span(), message)
            }
            Subject::Variable(ty, declarator) if params.is_empty() && qualifier.is_some() => {
                this.templates
                    .specialized_statics
                    .insert((owner, path.ident.name));
                this.each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    this.define_static_member(variable, owner)
                })
            }
            _ if qualifier.is_some() => {
                this.define_member_template(path, pattern, context.is_specialization)
            }
            _ => this.declare_template(path.ident, pattern),
        })
    }

    fn add_specialization(
        &mut self,
        path: &ast::Path<'a>,
        qualifier: Option<ScopeId>,
        pattern: Pattern<'a>,
    ) -> Checked<()> {
        let meaning = match qualifier {
            Some(owner) => self
                .scopes
                .member(owner, path.ident.name, Wanted::Template)
                .map(|found| found.entity),
            None if let Meaning::Declared(entity) = self.name(path.ident, Wanted::Template)? => {
                Some(entity)
            }
            None => None,
        };
        let Some(Entity::Template(id)) = meaning else {
            return self.error(
                Code::TemplateArguments,
                path.span(),
                "this is not a struct template",
            );
        };
        if std::mem::discriminant(&pattern.subject)
            != std::mem::discriminant(&self.templates[id].declared.subject)
        {
            return self.error(
                Code::TemplateArguments,
                path.span(),
                "this specializes another kind of template",
            );
        }
        self.templates.declared[id].specializations.push(pattern);
        Ok(())
    }

    /// The template of the current scope that `pattern` declares again, among those that are `eligible`.
    fn earlier_template(
        &mut self,
        name: Ident,
        pattern: Pattern<'a>,
        eligible: impl Fn(&Template) -> bool,
    ) -> Checked<Option<TemplateId>> {
        match self
            .scopes
            .here(name.name, Wanted::Template)
            .map(|earlier| earlier.entity)
        {
            Some(Entity::Template(id)) => {
                let earlier = &self.templates[id];
                let is_same_kind = std::mem::discriminant(&earlier.declared.subject)
                    == std::mem::discriminant(&pattern.subject)
                    && earlier.declared.params.len() == pattern.params.len();
                Ok((is_same_kind && eligible(earlier)).then_some(id))
            }
            Some(Entity::Functions(set)) => {
                let mut templates = self.templates_in(set);
                self.count_comparisons(templates.len(), name.span)?;
                templates.retain(|&id| eligible(&self.templates[id]));
                self.count_deductions(templates.len(), name.span)?;
                Ok(templates
                    .into_iter()
                    .find(|&id| self.redeclares(id, pattern)))
            }
            _ => Ok(None),
        }
    }

    /// Gives its body to a template that the current struct or namespace has declared.
    fn define_member_template(
        &mut self,
        path: &ast::Path<'a>,
        pattern: Pattern<'a>,
        is_specialization: bool,
    ) -> Checked<()> {
        let Some(id) = self.earlier_template(path.ident, pattern, |_| true)? else {
            let message = format!(
                "no earlier template `{}` has this signature",
                &self.symbols[path.ident.name]
            );
            return self.error(Code::InvalidDeclaration, path.ident.span, message);
        };
        let template = &mut self.templates.declared[id];
        if is_specialization || template.defined.is_none() {
            template.defined = pattern.subject.has_body().then_some(pattern);
        }
        Ok(())
    }

    fn declare_template(&mut self, name: Ident, pattern: Pattern<'a>) -> Checked<()> {
        let defined = pattern.subject.has_body().then_some(pattern);
        let is_eligible = |earlier: &Template| earlier.defined.is_none() || defined.is_none();
        if let Some(id) = self.earlier_template(name, pattern, is_eligible)? {
            let template = &mut self.templates.declared[id];
            template.defined = template.defined.or(defined);
            let count_defaults = |it: Pattern| {
                it.params
                    .iter()
                    .filter(|param| param.default.is_some())
                    .count()
            };
            if count_defaults(template.declared) == 0 && count_defaults(pattern) > 0 {
                template.declared = pattern;
            }
            return Ok(());
        }
        let template = Template {
            name,
            declared: pattern,
            defined,
            specializations: Default::default(),
            signature: None,
        };
        let id = self.templates.declared.push(template);
        match pattern.subject {
            Subject::Function(..) => _ = self.add_overload(name, Overload::Template(id)),
            _ => self.declare(name, Entity::Template(id)),
        }
        Ok(())
    }

    /// An empty scope for the parameters of a template that is declared in `parent`.
    fn parameter_scope(&mut self, parent: ScopeId, horizon: u32) -> ScopeId {
        let id = self.scopes.create(parent);
        let scope = &mut self.scopes[id];
        scope.is_instance = true;
        scope.binds_parameters = true;
        scope.horizon = Some(horizon);
        id
    }

    /// A scope in which each parameter stands for its argument, or for its default where it has none.
    pub(super) fn bind(
        &mut self,
        pattern: Pattern<'a>,
        given: &[Option<Argument>],
        span: Span,
    ) -> Checked<(ScopeId, &'a [Argument])> {
        if given.len() > pattern.params.len() {
            return self.error(
                Code::TemplateArguments,
                span,
                format!(
                    "the template takes {} arguments, not {}",
                    pattern.params.len(),
                    given.len()
                ),
            );
        }
        let scope = self.parameter_scope(pattern.scope, pattern.horizon);
        let bind_each = |this: &mut Self| -> Checked<Vec<Argument>> {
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
            self.bump
                .alloc_slice_copy(&self.in_scope(scope, bind_each)?),
        ))
    }

    fn bind_param(
        &mut self,
        param: &TemplateParam<'a>,
        given: Option<Argument>,
        span: Span,
    ) -> Checked<Argument> {
        let default = || {
            param
                .default
                .map(|default| self.argument_for(Some(param), default))
        };
        let argument = given.map(Ok).or_else(default).transpose()?;
        let value_type = match param.kind {
            TemplateParamKind::Value(written) => Some(self.resolve_type(written)?.ty),
            TemplateParamKind::Type | TemplateParamKind::Template => None,
        };
        let (entity, argument) = match (argument, param.kind) {
            (Some(Argument::Type(ty)), TemplateParamKind::Type) => {
                (Entity::Type(ty), Argument::Type(ty))
            }
            (Some(argument @ Argument::Template(template)), TemplateParamKind::Template) => {
                match template {
                    TemplateName::Declared(id) => (Entity::Template(id), argument),
                    TemplateName::Builtin(generic) => (Entity::BuiltinTemplate(generic), argument),
                }
            }
            (Some(Argument::Value(number)), _)
                if let Some(ty) = value_type
                    && let Some(scalar) =
                        self.constant_scalar(ty).filter(|scalar| !scalar.is_float()) =>
            {
                let bits = scalar.encode_int(number);
                (
                    Entity::Alias(self.value(
                        super::tree::ExprKind::Constant(bits),
                        ty,
                        param.span,
                    )),
                    Argument::Value(scalar.decode_int(bits)),
                )
            }
            _ => {
                let name = param.name.map_or("_", |name| &self.symbols[name.name]);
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
                return self.fail(
                    Diagnostic::error(Code::TemplateArguments, span, message)
                        .related(param.span, "declared here"),
                );
            }
        };
        if let Some(name) = param.name {
            self.scopes.declare(
                name.name,
                Declared {
                    entity,
                    span: name.span,
                },
            );
        }
        Ok(argument)
    }

    /// The arguments that are written after the name of template `id`.
    fn written_arguments(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
    ) -> Checked<Vec<Option<Argument>>> {
        let params = self.templates[id].declared.params;
        written
            .iter()
            .enumerate()
            .map(|(index, &arg)| self.argument_for(params.get(index), arg).map(Some))
            .collect()
    }

    fn rebind(&mut self, pattern: Pattern<'a>, args: &[Argument], span: Span) -> Checked<ScopeId> {
        Ok(self
            .bind(
                pattern,
                &args.iter().copied().map(Some).collect::<Vec<_>>(),
                span,
            )?
            .0)
    }
}

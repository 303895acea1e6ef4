//! Declares templates and makes their instances. A template is kept as syntax, and checked again for each instance in a
//! scope that binds its parameters.

mod deduction;
mod functions;
mod outline;
mod types;
mod variables;

use rustc_hash::FxHashMap;

use super::expressions::TypeOrValue;
use super::functions::Source;
use super::names::Meaning;
use super::overloads::{Misfit, Overload};
use super::scopes::{Declared, Entity, ScopeId, Wanted};
use super::tree::FunctionId;
use super::type_syntax::Qualified;
use super::{Checked, Checker, Reported};
use crate::base::{Arena, Code, Diagnostic, Id, Span, Symbol, limits};
use crate::syntax::ast::{self, DeclKind, Ident, TemplateArg, TemplateParam, TypeKind};
use crate::types::Ty;

pub type TemplateId = Id<Template<'static>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Qualified),
    Value(i64),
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
    /// The first declaration, which has the default arguments.
    pub declared: Pattern<'a>,
    defined: Option<Pattern<'a>>,
    specializations: types::Specializations<'a>,
    /// The static members that are defined outside it.
    statics: Vec<Pattern<'a>>,
    /// The methods that are defined outside it, by name.
    methods: FxHashMap<Symbol, Vec<Pattern<'a>>>,
    /// The scope and the arguments of each struct that is made from it, and not from a specialization.
    instances: Vec<(ScopeId, &'a [Argument])>,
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
    /// The instance of each method that its struct template only declares.
    pub owners: FxHashMap<FunctionId, Ty>,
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
        if let Some(fault) =
            self.trial.as_mut().filter(|_| diagnostic.kind != crate::base::Kind::Error(Code::LimitExceeded))
        {
            if diagnostic.is_error() {
                fault.get_or_insert(diagnostic.message);
            }
            return None;
        }
        let origins = std::iter::successors(self.origin, |&origin| self.origins[origin].parent).take(SHOWN_ORIGINS);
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

    /// The arguments after the name of a specialization.
    fn specialized(self) -> Option<&'a [TemplateArg<'a>]> {
        match self {
            Subject::Struct(record) => record.name?.args(),
            Subject::Variable(_, declarator) => declarator.name?.args(),
            Subject::Function(..) | Subject::Alias(..) => None,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template_argument(&mut self, written: TemplateArg<'a>) -> Checked<Argument> {
        let (qualified, span) = match written {
            TemplateArg::Type(ty) => (self.resolve_type(ty)?, ty.span),
            TemplateArg::Expr(expr) => match self.type_or_value(expr)? {
                TypeOrValue::Type(ty) => (ty, expr.span),
                TypeOrValue::Value(value) => return self.integer_of(value, "a template argument").map(Argument::Value),
            },
        };
        if qualified.is_coherent {
            let fault = Diagnostic::unsupported(span, "`globallycoherent` in a template's argument");
            return self.fail(fault.help("write the keyword inside the template"));
        }
        Ok(Argument::Type(qualified))
    }

    /// Runs `attempt` with its errors turned into the result.
    pub(super) fn trial<T>(&mut self, attempt: impl FnOnce(&mut Self) -> Checked<T>) -> Result<T, Misfit> {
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
            (limits::TEMPLATE_INSTANCES, self.templates.origins.len() as u64),
        ];
        match counts.into_iter().find(|&(limit, count)| !limit.allows(count)) {
            Some((limit, _)) => self.fail(limit.exceeded(span)),
            None => Ok(self.templates.origins.push(Origin { span, parent, depth })),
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
        let attributes = if inner.attributes.is_empty() { outer_attributes } else { inner.attributes };
        let (subject, path) = match inner.kind {
            DeclKind::Function(function) => (Subject::Function(function, attributes), &function.name),
            DeclKind::Variables(
                ast::Type { kind: TypeKind::Struct(record @ ast::Struct { name: Some(name), .. }), .. },
                [],
            ) => (Subject::Struct(record), name),
            DeclKind::Typedef(ty, [ast::Declarator { name: Some(name), dimensions, .. }]) => {
                (Subject::Alias(ty, dimensions), *name)
            }
            DeclKind::Variables(ty, [declarator @ ast::Declarator { name: Some(name), .. }])
                if !name.qualifiers().is_empty() || ty.modifiers.contains(ast::Modifiers::STATIC) =>
            {
                (Subject::Variable(ty, declarator), *name)
            }
            DeclKind::Error => return Err(Reported),
            _ => {
                return self.fail(Diagnostic::unsupported(
                    span,
                    "templates of anything but a function, a struct, an alias or a static",
                ));
            }
        };
        let pattern = Pattern { params, subject, scope: self.scopes.position.scope, horizon: self.scopes.horizon() };
        let outcome = match (subject, path.outer(self.bump)) {
            (Subject::Variable(ty, declarator), Some(_)) if params.is_empty() && path.args().is_none() => {
                self.global_variables(ty, std::slice::from_ref(declarator), Default::default())
            }
            (Subject::Function(..) | Subject::Variable(..), Some(owner))
                if owner.args().is_some() && !params.is_empty() =>
            {
                self.add_extra(&owner, pattern)
            }
            _ if subject.specialized().is_some() => self.add_extra(path, pattern),
            _ => {
                let scope = self.qualifier(path)?.unwrap_or(pattern.scope);
                self.in_scope(scope, |this| match subject {
                    Subject::Function(function, attributes) if params.is_empty() => {
                        this.specialize_function(function, attributes)
                    }
                    _ => this.declare_template(path.ident, Pattern { scope, ..pattern }),
                })
            }
        };
        self.scopes.clock += 1;
        outcome
    }

    fn add_extra(&mut self, path: &ast::Path<'a>, pattern: Pattern<'a>) -> Checked<()> {
        let Meaning::Declared(Entity::Template(id)) = self.path(path, Wanted::Template)? else {
            return self.error(Code::TemplateArguments, path.span(), "this is not a struct template");
        };
        let is_variable = |pattern: Pattern| matches!(pattern.subject, Subject::Variable(..));
        let is_specialization = pattern.subject.specialized().is_some();
        if is_specialization && is_variable(pattern) != is_variable(self.templates[id].declared) {
            return self.error(Code::TemplateArguments, path.span(), "this specializes another kind of template");
        }
        let template = &mut self.templates.declared[id];
        match pattern.subject {
            _ if is_specialization => template.specializations.push(pattern),
            Subject::Function(written, _) => template.methods.entry(written.name.ident.name).or_default().push(pattern),
            _ => {
                template.statics.push(pattern);
                template
                    .instances
                    .clone()
                    .into_iter()
                    .try_for_each(|instance| self.define_instance_member(pattern, instance))?;
            }
        }
        Ok(())
    }

    fn declare_template(&mut self, name: Ident, pattern: Pattern<'a>) -> Checked<()> {
        let defined = pattern.subject.has_body().then_some(pattern);
        let awaits_this = |this: &Self, id: TemplateId| {
            this.templates[id].defined.is_none() && outline::look_alike(this.templates[id].declared, pattern)
        };
        let earlier = match self.scopes.here(name.name, Wanted::Template).map(|earlier| earlier.entity) {
            Some(Entity::Template(id)) => Some(id).filter(|&id| defined.is_none() || awaits_this(self, id)),
            Some(Entity::Functions(set)) => {
                let templates = self.templates_in(set);
                self.count_comparisons(templates.len(), name.span)?;
                templates
                    .into_iter()
                    .find(|&id| awaits_this(self, id) || outline::repeats(self.templates[id].declared, pattern))
            }
            _ => None,
        };
        if let Some(id) = earlier {
            self.templates.declared[id].defined = self.templates[id].defined.or(defined);
            return Ok(());
        }
        let id = self.templates.declared.push(Template {
            name,
            declared: pattern,
            defined,
            specializations: Default::default(),
            statics: Vec::new(),
            methods: FxHashMap::default(),
            instances: Vec::new(),
        });
        match pattern.subject {
            Subject::Function(..) => _ = self.add_overload(name, Overload::Template(id)),
            _ => self.declare(name, Entity::Template(id)),
        }
        Ok(())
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
                format!("the template takes {} arguments, not {}", pattern.params.len(), given.len()),
            );
        }
        let scope = self.scopes.create(pattern.scope);
        (self.scopes[scope].is_instance, self.scopes[scope].horizon) = (true, Some(pattern.horizon));
        let bind_each = |this: &mut Self| -> Checked<Vec<Argument>> {
            pattern
                .params
                .iter()
                .enumerate()
                .map(|(index, param)| this.bind_param(param, given.get(index).copied().flatten(), span))
                .collect()
        };
        Ok((scope, self.bump.alloc_slice_copy(&self.in_scope(scope, bind_each)?)))
    }

    fn bind_param(&mut self, param: &TemplateParam<'a>, given: Option<Argument>, span: Span) -> Checked<Argument> {
        let argument =
            given.map(Ok).or_else(|| param.default.map(|default| self.template_argument(default))).transpose()?;
        let value_type =
            param.value_type.map(|written| self.resolve_type(written)).transpose()?.map(|qualified| qualified.ty);
        let (entity, argument) = match (argument, value_type) {
            (Some(Argument::Type(ty)), None) => (Entity::Type(ty), Argument::Type(ty)),
            (Some(Argument::Value(number)), Some(ty))
                if let Some(scalar) = self.constant_scalar(ty).filter(|scalar| !scalar.is_float()) =>
            {
                let bits = scalar.encode_int(number);
                (
                    Entity::Alias(self.value(super::tree::ExprKind::Constant(bits), ty, param.span)),
                    Argument::Value(scalar.decode_int(bits)),
                )
            }
            _ => {
                let name = param.name.map_or("_", |name| &self.symbols[name.name]);
                let wanted = if value_type.is_some() { "an integer" } else { "a type" };
                let fault = if argument.is_none() { "has no argument".into() } else { format!("must be {wanted}") };
                let message = format!("the template parameter `{name}` {fault}");
                return self.fail(
                    Diagnostic::error(Code::TemplateArguments, span, message).related(param.span, "declared here"),
                );
            }
        };
        if let Some(name) = param.name {
            self.scopes.declare(name.name, Declared { entity, span: name.span });
        }
        Ok(argument)
    }

    fn written_arguments(&mut self, written: &[TemplateArg<'a>]) -> Checked<Vec<Option<Argument>>> {
        written.iter().map(|&arg| self.template_argument(arg).map(Some)).collect()
    }

    fn rebind(&mut self, pattern: Pattern<'a>, args: &[Argument], span: Span) -> Checked<ScopeId> {
        Ok(self.bind(pattern, &args.iter().copied().map(Some).collect::<Vec<_>>(), span)?.0)
    }
}

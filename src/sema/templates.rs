//! Declares templates and makes their instances. A template is kept as syntax, and checked again for each instance in a
//! scope that binds its parameters.

use rustc_hash::FxHashMap;

use super::calls::{Misfit, Site};
use super::deduction::Deduction;
use super::expressions::TypeOrValue;
use super::functions::{Source, has_same_params};
use super::names::Meaning;
use super::scopes::{Declared, Entity, Overload, ScopeId, Wanted};
use super::tree::{FunctionId, Table};
use super::type_syntax::Qualified;
use super::{Checked, Checker, Reported};
use crate::base::{Arena, Code, Diagnostic, Id, Span, limits};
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
}

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Function(&'a ast::Function<'a>, &'a [ast::Attribute<'a>]),
    Struct(&'a ast::Struct<'a>),
    Alias(&'a ast::Type<'a>, &'a [ast::Dimension<'a>]),
}

pub struct Template<'a> {
    pub name: Ident,
    /// The first declaration, which has the default arguments.
    pub declared: Pattern<'a>,
    defined: Option<Pattern<'a>>,
    /// A struct's specializations, and the methods defined outside it.
    extras: Vec<Pattern<'a>>,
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
    declared: Table<Template<'static>, Template<'a>>,
    types: FxHashMap<(TemplateId, &'a [Argument]), Qualified>,
    functions: FxHashMap<(TemplateId, &'a [Argument]), FunctionId>,
    /// What each function instance was made from, until its body is wanted.
    unwanted: FxHashMap<FunctionId, (TemplateId, &'a [Argument])>,
    pub sources: FxHashMap<FunctionId, Source<'a>>,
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
            Subject::Alias(..) => true,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template_argument(&mut self, written: TemplateArg<'a>) -> Checked<Argument> {
        match written {
            TemplateArg::Type(ty) => self.resolve_type(ty).map(Argument::Type),
            TemplateArg::Expr(expr) => match self.type_or_value(expr)? {
                TypeOrValue::Type(ty) => Ok(Argument::Type(ty)),
                TypeOrValue::Value(value) => self.integer_of(value, "a template argument").map(Argument::Value),
            },
        }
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

    pub(super) fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scopes.enter(scope);
        let result = check(self);
        self.scopes.restore(outer);
        result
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
            DeclKind::Error => return Err(Reported),
            _ => {
                return self
                    .fail(Diagnostic::unsupported(span, "templates of anything but a function, a struct or an alias"));
            }
        };
        let pattern = Pattern { params, subject, scope: self.scopes.position.scope };
        match (subject, path.qualifiers.last()) {
            (Subject::Function(..), Some(&owner)) if owner.args.is_some() && !params.is_empty() => self.add_extra(
                &ast::Path { qualifiers: &path.qualifiers[..path.qualifiers.len() - 1], last: owner, ..*path },
                pattern,
            ),
            (Subject::Struct(_), _) if path.last.args.is_some() => self.add_extra(path, pattern),
            _ => {
                let scope = self.qualifier(path)?.unwrap_or(pattern.scope);
                self.in_scope(scope, |this| match subject {
                    Subject::Function(function, attributes) if params.is_empty() => {
                        this.specialize_function(function, attributes)
                    }
                    _ => this.declare_template(path.last.ident, Pattern { scope, ..pattern }),
                })
            }
        }
    }

    fn add_extra(&mut self, path: &ast::Path<'a>, pattern: Pattern<'a>) -> Checked<()> {
        let Meaning::Declared(Entity::Template(id)) = self.path(path, Wanted::Template)? else {
            return self.error(Code::TemplateArguments, path.span, "this is not a struct template");
        };
        self.templates.declared[id].extras.push(pattern);
        Ok(())
    }

    fn declare_template(&mut self, name: Ident, pattern: Pattern<'a>) -> Checked<()> {
        let defined = pattern.subject.has_body().then_some(pattern);
        let awaits_this = |id: &TemplateId| {
            self.templates[*id].defined.is_none() && super::deduction::look_alike(self.templates[*id].declared, pattern)
        };
        let earlier = match self.scopes.here(name.name, Wanted::Template).map(|earlier| earlier.entity) {
            Some(Entity::Template(id)) => Some(id).filter(|id| defined.is_none() || awaits_this(id)),
            _ => self
                .own_overloads(name)
                .iter()
                .filter_map(|&known| if let Overload::Template(id) = known { Some(id) } else { None })
                .find(awaits_this),
        };
        if let Some(id) = earlier {
            self.templates.declared[id].defined = self.templates[id].defined.or(defined);
            return Ok(());
        }
        let id = self.templates.declared.push(Template { name, declared: pattern, defined, extras: Vec::new() });
        match pattern.subject {
            Subject::Function(..) => self.add_overload(name, Overload::Template(id)),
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
        self.scopes[scope].is_instance = true;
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

    /// `Name<args>` of a struct or an alias.
    pub(super) fn type_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> Checked<Qualified> {
        let (given, declared) = (self.written_arguments(written)?, self.templates[id].declared);
        let (scope, args) = self.bind(declared, &given, span)?;
        let known = self.templates.types.get(&(id, args)).copied();
        let is_settled = |known: &Qualified| {
            self.program.types.as_struct(known.ty).is_none_or(|id| self.records[id].scope.is_some())
        };
        if let Some(known) = known.filter(is_settled) {
            return Ok(known);
        }
        let origin = self.new_origin(span)?;
        self.under_origin(origin, |this| match declared.subject {
            Subject::Alias(ty, dimensions) => {
                let aliased = this.in_scope(scope, |this| {
                    this.resolve_type(ty).and_then(|element| this.with_dimensions(element, dimensions))
                })?;
                this.templates.types.insert((id, args), aliased);
                Ok(aliased)
            }
            _ => this.struct_instance(id, args, known.map(|known| known.ty), span).map(Qualified::from),
        })
    }

    fn struct_instance(&mut self, id: TemplateId, args: &'a [Argument], known: Option<Ty>, span: Span) -> Checked<Ty> {
        let ty = known.unwrap_or_else(|| {
            let spell = |arg: &Argument| match *arg {
                Argument::Type(qualified) => self.type_name(qualified.ty),
                Argument::Value(number) => number.to_string(),
            };
            let (name, list) = (self.templates[id].name, args.iter().map(spell).collect::<Vec<_>>().join(", "));
            // Names of nested instances would double at each level.
            let list = if list.len() > 256 { "…" } else { &list };
            self.program.types.declare_struct(format!("{}<{list}>", &self.symbols[name.name]), name.span).1
        });
        let record = self.program.types.as_struct(ty).expect("the instance is a struct");
        self.templates.types.insert((id, args), ty.into());
        self.records[record].instance_of = Some((id, args));
        let chosen = match (self.specialization(id, args, span)?, self.templates[id].defined) {
            (Some(specialized), _) => Some(specialized),
            (None, Some(pattern)) => Some((pattern, self.rebind(pattern, args, span)?)),
            (None, None) => None,
        };
        if let Some((Pattern { subject: Subject::Struct(written @ ast::Struct { members: Some(_), .. }), .. }, scope)) =
            chosen
        {
            // An error inside a struct is an error, even if a call is only being tried.
            let trial = self.templates.trial.take();
            let outcome = self.define_struct(record, ty, written, scope);
            self.templates.trial = trial;
            outcome?;
        }
        Ok(ty)
    }

    /// The most specific specialization that matches, with the scope that binds its parameters.
    fn specialization(
        &mut self,
        id: TemplateId,
        args: &[Argument],
        span: Span,
    ) -> Checked<Option<(Pattern<'a>, ScopeId)>> {
        let mut matches = Vec::new();
        for pattern in self.templates[id].extras.clone() {
            let Subject::Struct(ast::Struct {
                name: Some(ast::Path { last: ast::Segment { args: Some(written), .. }, .. }),
                ..
            }) = pattern.subject
            else {
                continue;
            };
            let mut deduction = Deduction::new(pattern, &[]);
            let bound = self.trial(|this| {
                written
                    .iter()
                    .zip(args)
                    .for_each(|(&written, &arg)| this.deduce_argument(&mut deduction, written, arg));
                let (scope, _) = this.bind(pattern, &deduction.found, span)?;
                let spelt = this.in_scope(scope, |this| this.written_arguments(written))?;
                Ok((this.bind(this.templates[id].declared, &spelt, span)?.1 == args).then_some(scope))
            });
            matches.extend(bound.ok().flatten().map(|scope| {
                ((pattern.params.len(), super::deduction::bare_params(pattern, written)), pattern, scope)
            }));
        }
        matches.sort_by_key(|&(vagueness, pattern, _)| (vagueness, !pattern.subject.has_body()));
        match matches[..] {
            [(first, ..), (second, rival, _), ..] if first == second && rival.subject.has_body() => {
                self.error(Code::TemplateArguments, span, "several specializations match these arguments equally well")
            }
            _ => Ok(matches.first().map(|&(_, pattern, scope)| (pattern, scope))),
        }
    }

    /// The instance that a call selects. Only its signature is checked.
    pub(super) fn function_instance(&mut self, id: TemplateId, site: Site<'_, 'a>) -> Result<FunctionId, Misfit> {
        let explicit = self.written_arguments(site.name.args.unwrap_or(&[])).map_err(|Reported| Misfit::Invalid)?;
        let types: Vec<Ty> = site.args.iter().map(|arg| arg.ty).collect();
        self.deduced_instance(id, &explicit, &types, site.span)
    }

    fn deduced_instance(
        &mut self,
        id: TemplateId,
        explicit: &[Option<Argument>],
        types: &[Ty],
        span: Span,
    ) -> Result<FunctionId, Misfit> {
        let pattern = self.templates[id].declared;
        let Subject::Function(written, attributes) = pattern.subject else { unreachable!("an overload is a function") };
        let found = self.deduce_call(pattern, written, explicit, types)?;
        let (function, args) = self.trial(|this| {
            let (scope, args) = this.bind(pattern, &found, span)?;
            let known = this.templates.functions.get(&(id, args)).copied();
            Ok((known.ok_or_else(|| this.in_scope(scope, |this| this.function_signature(written, attributes))), args))
        })?;
        Ok(function.unwrap_or_else(|signature| {
            let function = self.program.functions.push(signature);
            self.templates.functions.insert((id, args), function);
            self.templates.unwanted.insert(function, (id, args));
            function
        }))
    }

    /// `template<> T f<…>(…) { … }`
    fn specialize_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<()> {
        let (name, signature) = (written.name.last, self.function_signature(written, attributes));
        let explicit = self.written_arguments(name.args.unwrap_or(&[]))?;
        let types: Vec<Ty> = signature.params.iter().map(|param| param.ty).collect();
        let mut candidates: Vec<(usize, FunctionId)> = Vec::new();
        for overload in self.own_overloads(name.ident).to_vec() {
            candidates.extend(match overload {
                Overload::Template(id) => self
                    .deduced_instance(id, &explicit, &types, name.ident.span)
                    .ok()
                    .map(|found| (self.vagueness(id), found)),
                Overload::Function(method)
                    if self.templates.sources.remove(&method).is_some()
                        || name.args.is_none() && !self.program.functions[method].is_free =>
                {
                    Some((0, method))
                }
                _ => None,
            });
        }
        let is_same =
            |candidate: &(usize, FunctionId)| has_same_params(&self.program.functions[candidate.1], &signature);
        let Some((_, id)) = candidates.into_iter().filter(is_same).min() else {
            return self.error(
                Code::TemplateArguments,
                name.ident.span,
                format!("no template `{}` has this signature", &self.symbols[name.ident.name]),
            );
        };
        self.templates.unwanted.remove(&id);
        self.join(id, signature)?;
        self.attach_body(id, Source { written, scope: self.scopes.position.scope })?;
        if let Some(source) = self.templates.sources.remove(&id) {
            self.check_body(id, source);
        }
        Ok(())
    }

    /// Notes that a function is called, so that its body is checked if it has waited for that.
    pub(super) fn want_body(&mut self, id: FunctionId, span: Span) {
        let function = &self.program.functions[id];
        if function.definition.is_none()
            && !function.is_free
            && let Ok(origin) = self.new_origin(span)
        {
            self.templates.wanted.push((id, origin));
        }
    }

    pub(super) fn check_wanted_bodies(&mut self) {
        let errors = self.diagnostics.error_count();
        while let Some((id, origin)) = self.templates.wanted.pop() {
            if self.program.functions[id].definition.is_none() {
                self.under_origin(origin, |this| {
                    match this.templates.sources.remove(&id).or_else(|| this.instance_source(id)) {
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

    pub(super) fn check_awaited_bodies(&mut self) {
        self.templates.wanted = std::mem::take(&mut self.templates.awaited);
        self.check_wanted_bodies();
    }

    /// The body of a function template's instance, or of a method defined outside its struct template.
    fn instance_source(&mut self, id: FunctionId) -> Option<Source<'a>> {
        let function = self.program.functions[id];
        if let Some(&(template, args)) = self.templates.unwanted.get(&id) {
            let pattern = self.templates[template].defined?;
            let Subject::Function(written, _) = pattern.subject else { return None };
            return Some(Source { written, scope: self.rebind(pattern, args, function.name.span).ok()? });
        }
        let record = self.records[self.program.types.as_struct(function.this?)?];
        let (template, args) = record.instance_of?;
        self.templates[template].extras.clone().into_iter().find_map(|pattern| {
            let Subject::Function(written, attributes) = pattern.subject else { return None };
            (written.name.last.ident.name == function.name.name).then_some(())?;
            let scope = self.rebind(Pattern { scope: record.scope?, ..pattern }, args, function.name.span).ok()?;
            let signature = self.in_scope(scope, |this| this.function_signature(written, attributes));
            has_same_params(&signature, &function).then_some(Source { written, scope })
        })
    }
}

//! Calls of declared functions: finds the candidates, picks the cheapest, and converts the arguments.

use smallvec::SmallVec;

use super::conversion::Cost;
use super::names::{Builtin, Meaning};
use super::scopes::{Entity, GLOBAL_SCOPE, Overload, OverloadsId, Wanted};
use super::tree::{Argument, Call, Callee, Direction, Expr, ExprKind, FunctionId, Storage};
use super::{Checked, Checker, Reported, known};
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::builtins::signature::Intrinsic;
use crate::syntax::ast::{self, Ident, Segment};
use crate::types::Ty;

/// What a call asks of each argument.
pub type Params = SmallVec<[(Ty, Direction); 8]>;

/// Why a candidate does not fit a call.
#[derive(Clone, Debug)]
pub enum Misfit {
    Count {
        least: usize,
        most: usize,
    },
    Argument {
        index: usize,
        wanted: Ty,
    },
    Other(String),
    /// Its declaration had an error.
    Invalid,
}

/// A call as written, with its arguments checked.
#[derive(Clone, Copy)]
pub struct Site<'s, 'a> {
    pub name: Segment<'a>,
    /// It names a namespace or a struct before `::`.
    pub is_qualified: bool,
    /// An argument depends on a template's parameters.
    pub is_dependent: bool,
    pub object: Option<&'a Expr<'a>>,
    pub args: &'s [&'a Expr<'a>],
    /// Empty for an operator.
    pub written: &'s [ast::Expr<'a>],
    pub span: Span,
}

/// A candidate as an error shows it: its signature, its declaration, and why it does not fit.
pub type Rejected = (String, Span, Misfit);

/// Among equal costs a plain function beats a template, and a template beats one that is less specific.
type Rank = (Cost, usize);

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr<'a>,
        written: &[ast::Expr<'a>],
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        if let ast::ExprKind::Member(object, name) = callee.kind {
            let (object, args) = (self.expression(object), self.expressions(written));
            let (object, args) = (self.through_buffer(object?), args?);
            let site = Site {
                name: name.last,
                is_qualified: false,
                is_dependent: true,
                object: Some(object),
                args: &args,
                written,
                span,
            };
            if let Some(resource) = self.program.types.as_resource(object.ty) {
                return self.method_call(resource, site);
            }
            if let Some(builtin) = self.program.types.as_object(object.ty) {
                return self.object_call(builtin, site);
            }
            if self.program.types.as_struct(object.ty).is_none() {
                return Err(self.unknown_member(&self.type_name(object.ty), name.last.ident, None));
            }
            return match self.struct_member(object.ty, name)? {
                Entity::Functions(set) => self.function_call(set, site),
                _ => {
                    let member = self.member_access(object, name, callee.span)?;
                    self.call_value(member, &args, span)
                }
            };
        }
        if let ast::ExprKind::Name(name) = callee.kind
            && self.try_name(name, Wanted::Anything).is_none()
        {
            return self.call_by_arguments(Ident { name, span: callee.span }, written, span);
        }
        let named = self.named(callee);
        if let Ok(Some((meaning, name))) = named
            && meaning.is_type()
        {
            let ty = self.meaning_as_type(meaning, name)?.ty;
            return self.constructor(ty, written, matches!(meaning, Meaning::Builtin(_)), span);
        }
        let uses = self.scopes.dependent_uses;
        let args = self.expressions(written);
        let (named, args, is_dependent) = (named?, args?, self.scopes.dependent_uses != uses);
        let is_qualified = matches!(callee.kind, ast::ExprKind::Path(path) if !path.qualifiers.is_empty());
        let site = |name| Site { name, is_qualified, is_dependent, object: None, args: &args, written, span };
        match named {
            Some((Meaning::Builtin(Builtin::Intrinsics(rows)), name)) => self.intrinsic_call(rows, site(name)),
            Some((Meaning::Builtin(Builtin::Routine(row)), name)) => self.routine_call(row, site(name)),
            Some((Meaning::Declared(Entity::Functions(set)), name)) => self.function_call(set, site(name)),
            _ => {
                let value = self.expression(callee)?;
                self.call_value(value, &args, span)
            }
        }
    }

    /// A function that is not in sight may still be in the namespace of an argument's type.
    fn call_by_arguments(&mut self, ident: Ident, written: &[ast::Expr<'a>], span: Span) -> Checked<&'a Expr<'a>> {
        let (args, mut overloads) = (self.expressions(written), SmallVec::new());
        let site = Site {
            name: Segment { ident, args: None },
            is_qualified: false,
            is_dependent: true,
            object: None,
            args: args.as_deref().unwrap_or(&[]),
            written,
            span,
        };
        self.associated_overloads(site, &mut overloads);
        if overloads.is_empty() {
            return Err(self.unknown_name(ident, Wanted::Anything));
        }
        let set = self.scopes.overloads.push(overloads.into_vec());
        self.function_call(set, site)
    }

    fn call_value(&mut self, value: &'a Expr<'a>, args: &[&'a Expr<'a>], span: Span) -> Checked<&'a Expr<'a>> {
        self.overloaded_operator("()", value, args, span).unwrap_or_else(|| {
            self.error(
                Code::NotCallable,
                value.span,
                format!("this is a `{}`, which cannot be called", self.type_name(value.ty)),
            )
        })
    }

    /// A call of `operator…`, if the object's struct has one.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        object: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Option<Checked<&'a Expr<'a>>> {
        let scope = self.records[self.program.types.as_struct(object.ty)?].scope?;
        let ident = Ident { name: self.symbols.intern(&format!("operator{spelling}")), span };
        let Entity::Functions(set) = self.scopes.member(scope, ident.name, Wanted::Anything)?.entity else {
            return None;
        };
        Some(self.function_call(
            set,
            Site {
                name: Segment { ident, args: None },
                is_qualified: false,
                is_dependent: true,
                object: Some(object),
                args,
                written: &[],
                span,
            },
        ))
    }

    /// What it costs to pass the arguments to these parameters.
    pub(super) fn fit(&self, params: impl Iterator<Item = (Ty, Direction)>, args: &[&Expr]) -> Result<Cost, Misfit> {
        params.zip(args).enumerate().try_fold(0, |total: Cost, (index, ((wanted, direction), arg))| {
            let (inwards, outwards) =
                (|| self.conversion_cost(arg.ty, wanted), || self.conversion_cost(wanted, arg.ty));
            let is_base = || self.base_distance(arg.ty, wanted).is_some();
            let cost = match direction {
                _ if wanted == Ty::ERROR => return Err(Misfit::Invalid),
                Direction::In => inwards(),
                _ if is_base() => inwards(),
                Direction::Out => outwards(),
                Direction::InOut => outwards().and(inwards()),
            };
            cost.map(|cost| total.saturating_add(cost)).ok_or(Misfit::Argument { index, wanted })
        })
    }

    fn try_overload(&mut self, overload: Overload, site: Site<'_, 'a>) -> Result<(Rank, FunctionId), Misfit> {
        let (id, vagueness) = match overload {
            Overload::Function(_) if site.name.args.is_some() => {
                return Err(Misfit::Other("it is not a template".into()));
            }
            Overload::Function(id) => (id, 0),
            Overload::Template(template) => (self.function_instance(template, site)?, 1 + self.vagueness(template)),
        };
        let params = self.program.functions[id].params;
        let least = params.iter().take_while(|param| param.default.is_none()).count();
        if !(least..=params.len()).contains(&site.args.len()) {
            return Err(Misfit::Count { least, most: params.len() });
        }
        // Of a `const` method and its twin, an object that can change takes the twin.
        let is_mutable =
            site.object.map_or(self.body.this.is_some_and(|(_, is_const)| !is_const), |object| object.assignable);
        let constness = usize::from(self.program.functions[id].is_const == is_mutable);
        Ok((
            (self.fit(params.iter().map(|param| (param.ty, param.direction)), site.args)?, 2 * vagueness + constness),
            id,
        ))
    }

    /// The intrinsics with a declared function's name. As in DXC, one that fits is chosen however well the function does.
    fn rival_intrinsics(&mut self, site: Site) -> &'static [Intrinsic] {
        match self.builtin(site.name.ident.name) {
            Some(Builtin::Intrinsics(rows)) if !site.is_qualified => rows,
            _ => &[],
        }
    }

    /// The functions of this name in the namespaces of the arguments' types.
    fn associated_overloads(&mut self, site: Site, overloads: &mut SmallVec<[Overload; 8]>) {
        for arg in site.args.iter().filter(|arg| !arg.ty.is_numeric() && site.object.is_none()) {
            let record = self.program.types.as_struct(arg.ty).and_then(|id| self.records[id].scope);
            if let Some(home) = record.map(|scope| self.scopes.namespace_of(scope))
                && let Some(Entity::Functions(set)) =
                    self.scopes.own(home, site.name.ident.name, Wanted::Anything).map(|found| found.entity)
                && !overloads.starts_with(&self.scopes.overloads[set])
            {
                let unseen: SmallVec<[Overload; 8]> =
                    self.scopes.overloads[set].iter().copied().filter(|known| !overloads.contains(known)).collect();
                overloads.extend(unseen);
            }
        }
    }

    /// In a template, a function that follows it is found only through the namespace of an argument's type, and only
    /// if the call depends on the parameters. The built-in templates, such as `vector`, are in the global namespace.
    fn hide_late_overloads(&mut self, site: Site, overloads: &mut SmallVec<[Overload; 8]>) {
        let mut associated = SmallVec::new();
        if site.is_dependent && !site.is_qualified {
            self.associated_overloads(site, &mut associated);
            let types = &self.program.types;
            let is_built_in = |arg: &&Expr| !arg.ty.is_scalar() && types.as_struct(types.innermost(arg.ty)).is_none();
            if let Some(Entity::Functions(set)) =
                self.scopes.own(GLOBAL_SCOPE, site.name.ident.name, Wanted::Anything).map(|found| found.entity)
                && site.args.iter().any(is_built_in)
            {
                associated.extend_from_slice(&self.scopes.overloads[set]);
            }
        }
        let is_seen = |overload: &Overload| !self.scopes.is_late(*overload) || associated.contains(overload);
        if overloads.iter().any(is_seen) {
            overloads.retain(|overload| is_seen(overload));
        }
    }

    fn is_member(&self, overload: Overload) -> bool {
        match overload {
            Overload::Function(id) => !self.program.functions[id].is_free,
            Overload::Template(id) => self.scopes[self.templates[id].declared.scope].record.is_some(),
        }
    }

    fn function_call(&mut self, set: OverloadsId, site: Site<'_, 'a>) -> Checked<&'a Expr<'a>> {
        let mut overloads: SmallVec<[Overload; 8]> = self.scopes.overloads[set][..].into();
        let is_member = site.object.is_some() || overloads.iter().any(|&overload| self.is_member(overload));
        if !is_member && !site.is_qualified {
            self.associated_overloads(site, &mut overloads);
        }
        if !is_member && self.scopes[self.scopes.position.scope].is_instance {
            self.hide_late_overloads(site, &mut overloads);
        }
        let tried: SmallVec<[_; 4]> = overloads.iter().map(|&overload| self.try_overload(overload, site)).collect();
        let best = tried.iter().flatten().min().copied();
        let intrinsics = if is_member { &[] } else { self.rival_intrinsics(site) };
        if let Some(cost) = self.intrinsic_cost(intrinsics, site) {
            if let Some((_, id)) = best.filter(|&((declared, _), _)| declared <= cost) {
                let (signature, span) = self.describe(Overload::Function(id));
                let message = format!("this calls the intrinsic, and not `{signature}`");
                let warning =
                    Diagnostic::warning(Warning::HiddenByIntrinsic, site.span, message).related(span, "declared here");
                self.report(warning.help("give the function another name"));
            }
            return self.intrinsic_call(intrinsics, site);
        }
        if let Some(Builtin::Routine(row)) = self.builtin(site.name.ident.name).filter(|_| best.is_none() && !is_member)
            && self.routine_params(row, site).1.is_ok()
        {
            return self.routine_call(row, site);
        }
        let Some((rank, id)) = best else {
            let rejected = overloads.iter().zip(tried).filter_map(|(&overload, tried)| {
                let (signature, span) = self.describe(overload);
                Some((signature, span, tried.err()?))
            });
            return Err(self.no_match(site, rejected.collect()));
        };
        let rivals: Vec<FunctionId> =
            tried.iter().flatten().filter(|rival| rival.0 == rank && rival.1 != id).map(|rival| rival.1).collect();
        if !rivals.is_empty() {
            let message = format!("the call `{}` fits several functions equally well", self.spell_call(site));
            let diagnostic = [id].iter().chain(&rivals).fold(
                Diagnostic::error(Code::AmbiguousCall, site.span, message),
                |diagnostic, &rival| {
                    let (signature, span) = self.describe(Overload::Function(rival));
                    diagnostic.related(span, format!("`{signature}`"))
                },
            );
            return self.fail(diagnostic.help("cast the arguments to the types of the one that you mean"));
        }
        self.finish_call(id, site)
    }

    fn finish_call(&mut self, id: FunctionId, site: Site<'_, 'a>) -> Checked<&'a Expr<'a>> {
        let function = self.program.functions[id];
        let object = match (function.this, site.object) {
            (None, _) => None,
            (Some(owner), Some(object)) => Some(self.as_base(object, owner)),
            (Some(owner), None)
                if self
                    .body
                    .this
                    .is_some_and(|(this, _)| this == owner || self.base_distance(this, owner).is_some()) =>
            {
                let this = self.this(site.span)?;
                Some(self.as_base(this, owner))
            }
            _ => {
                return self.error(
                    Code::NeedsObject,
                    site.span,
                    format!("the method `{}` needs an object", &self.symbols[function.name.name]),
                );
            }
        };
        object.inspect(|object| self.note_write(object));
        let defaults = function.params[site.args.len()..].iter().filter_map(|param| param.default);
        let mut args: SmallVec<[&Expr; 8]> = site.args.iter().copied().chain(defaults).collect();
        for (arg, param) in args.iter_mut().zip(function.params) {
            if param.port.attributes.has(Attribute::Literal) {
                *arg = self.folded_scalar(arg)?;
            } else if param.is_shared() && !(arg.ty == param.ty && self.is_groupshared(arg)) {
                let message = format!("this parameter takes a `{}` in groupshared memory", self.type_name(param.ty));
                return self.fail(
                    Diagnostic::error(Code::TypeMismatch, arg.span, message).related(param.span, "declared here"),
                );
            } else if param.port.attributes.has(Attribute::Reference) {
                self.note_write(arg);
                self.body.synchronises = true;
            }
        }
        let params: Params = function.params.iter().map(|param| (param.ty, param.direction)).collect();
        self.body.calls.push((id, site.span));
        self.body.effects += 1;
        self.want_body(id, site.span);
        let call = self.call_node(
            Callee::Function(id),
            &params,
            known(function.result)?,
            Site { object, args: &args, ..site },
        )?;
        // A static method has no use for its object, which is evaluated all the same.
        let unused = site
            .object
            .filter(|unused| object.is_none() && unused.outwards().any(|part| matches!(part.kind, ExprKind::Call(_))));
        Ok(unused.map_or(call, |unused| self.value(ExprKind::Sequence(unused, call), call.ty, site.span)))
    }

    fn is_groupshared(&self, place: &'a Expr<'a>) -> bool {
        let is_whole = !matches!(place.kind, ExprKind::BitField { .. } | ExprKind::Swizzle(_, [_, _, ..]));
        is_whole
            && place.outwards().any(|part| match part.kind {
                ExprKind::Global(id) => matches!(self.program.globals[id].storage, Storage::GroupShared),
                ExprKind::Local(id) => self.body.shared.contains(&id),
                _ => false,
            })
    }

    /// The node for a call whose arguments are known to fit.
    pub(super) fn call_node(
        &mut self,
        callee: Callee,
        params: &[(Ty, Direction)],
        result: Ty,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        let mut args: SmallVec<[Argument; 8]> = SmallVec::new();
        for (index, (&(ty, direction), &arg)) in params.iter().zip(site.args).enumerate() {
            let expr = if direction == Direction::In {
                self.coerce(arg, ty)?
            } else {
                // A global resource may stand for an `inout` one. It is not written back.
                let is_global = arg.outwards().any(|part| matches!(part.kind, ExprKind::Global(_)));
                if arg.assignable
                    || !(is_global
                        && direction == Direction::InOut
                        && matches!(callee, Callee::Function(_))
                        && self.program.types.contents(ty).has_resources)
                {
                    self.require_assignable(arg, site.written.get(index))?;
                }
                if self.base_distance(arg.ty, ty).is_some() { self.as_base(arg, ty) } else { arg }
            };
            args.push(Argument { expr, ty, direction });
        }
        let call = self.bump.alloc(Call { callee, object: site.object, args: self.bump.alloc_slice_copy(&args) });
        Ok(self.value(ExprKind::Call(call), result, site.span))
    }

    fn describe(&self, overload: Overload) -> (String, Span) {
        match overload {
            Overload::Function(id) => {
                let function = &self.program.functions[id];
                let params: Params = function.params.iter().map(|param| (param.ty, param.direction)).collect();
                (
                    format!(
                        "{} {}",
                        self.type_name(function.result),
                        self.spell_params(&self.symbols[function.name.name], &params)
                    ),
                    function.name.span,
                )
            }
            Overload::Template(id) => {
                let name = self.templates[id].name;
                (format!("template {}", &self.symbols[name.name]), name.span)
            }
        }
    }

    pub(super) fn spell_params(&self, name: &str, params: &[(Ty, Direction)]) -> String {
        let spell = |&(ty, direction): &(Ty, Direction)| {
            format!("{}{}", ["", "out ", "inout "][direction as usize], self.type_name(ty))
        };
        format!("{name}({})", params.iter().map(spell).collect::<Vec<_>>().join(", "))
    }

    fn spell_call(&self, site: Site) -> String {
        let params: Params = site.args.iter().map(|arg| (arg.ty, Direction::In)).collect();
        self.spell_params(&self.symbols[site.name.ident.name], &params)
    }

    /// Reports that no candidate fits, and why each does not.
    pub(super) fn no_match(&mut self, site: Site, rejected: Vec<Rejected>) -> Reported {
        let message = format!("no function fits the call `{}`", self.spell_call(site));
        let mut diagnostic = Diagnostic::error(Code::NoMatchingCall, site.span, message);
        let is_alone = rejected.len() == 1;
        for (signature, span, misfit) in rejected {
            let reason = match misfit {
                Misfit::Invalid => return Reported,
                Misfit::Count { least, most } => {
                    let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
                    format!("it takes {wanted} argument{}, not {}", if most == 1 { "" } else { "s" }, site.args.len())
                }
                Misfit::Argument { index, wanted } => {
                    let (given, wanted) = (self.type_name(site.args[index].ty), self.type_name(wanted));
                    if is_alone {
                        diagnostic.primary.span = site.args[index].span;
                    }
                    format!("argument {} is `{given}`, which does not convert to `{wanted}`", index + 1)
                }
                Misfit::Other(reason) => reason,
            };
            diagnostic = match span {
                Span::NONE => diagnostic.note(format!("`{signature}` does not fit: {reason}")),
                _ if is_alone => diagnostic.label(reason).related(span, format!("the function is `{signature}`")),
                _ => diagnostic.related(span, format!("`{signature}` does not fit: {reason}")),
            };
        }
        self.report(diagnostic)
    }
}

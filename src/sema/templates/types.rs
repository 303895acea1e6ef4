//! Instances of struct and alias templates, and the choice among a struct's specializations.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::deduction::Deduction;
use super::outline::openness;
use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::{Code, Span};
use crate::sema::scopes::ScopeId;
use crate::sema::type_syntax::Qualified;
use crate::sema::{Checked, Checker};
use crate::syntax::ast::{self, TemplateArg};
use crate::types::Ty;

/// The specializations of one template. Once an explicit one has been tried, its arguments alone find it.
#[derive(Default)]
pub struct Specializations<'a> {
    /// Each, with its arguments if they are known.
    all: Vec<(Pattern<'a>, Option<&'a [Argument]>)>,
    /// The places of those whose arguments may be unknown, which each use must try.
    open: Vec<usize>,
    explicit: FxHashMap<&'a [Argument], SmallVec<[usize; 1]>>,
}

impl<'a> Specializations<'a> {
    pub fn push(&mut self, pattern: Pattern<'a>) {
        self.open.push(self.all.len());
        self.all.push((pattern, None));
    }

    /// The places of those that may match, in order.
    fn candidates(&mut self, args: &[Argument]) -> Vec<usize> {
        self.open.retain(|&place| self.all[place].1.is_none());
        let mut places: Vec<usize> =
            self.open.iter().chain(self.explicit.get(args).into_iter().flatten()).copied().collect();
        places.sort();
        places
    }

    fn note_arguments(&mut self, place: usize, args: &'a [Argument]) {
        let (pattern, known) = &mut self.all[place];
        if pattern.params.is_empty() && known.is_none() {
            *known = Some(args);
            self.explicit.entry(args).or_default().push(place);
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// `Name<args>` of a struct or an alias.
    pub(in crate::sema) fn type_instance(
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
            Subject::Variable(..) => this.error(Code::NotAType, span, "this is a variable, not a type"),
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
        let specialized = self.specialization(id, args, span)?;
        let chosen = match (specialized, self.templates[id].defined) {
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
        if let Some(scope) = self.records[record].scope.filter(|_| specialized.is_none()) {
            self.templates.declared[id].instances.push((scope, args));
            self.templates[id]
                .statics
                .clone()
                .into_iter()
                .try_for_each(|member| self.define_instance_member(member, (scope, args)))?;
        }
        Ok(ty)
    }

    /// The most specific specialization that matches, with the scope that binds its parameters.
    pub(super) fn specialization(
        &mut self,
        id: TemplateId,
        args: &[Argument],
        span: Span,
    ) -> Checked<Option<(Pattern<'a>, ScopeId)>> {
        let wanted = self.without_majorness(args);
        let (places, mut matches) = (self.templates.declared[id].specializations.candidates(wanted), Vec::new());
        self.count_deductions(places.len(), span)?;
        for place in places {
            let (pattern, known) = self.templates[id].specializations.all[place];
            let Some(written) = pattern.subject.specialized().filter(|_| known.is_none_or(|own| own == wanted)) else {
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
                let (_, own) = this.bind(this.templates[id].declared, &spelt, span)?;
                let own = this.without_majorness(own);
                this.templates.declared[id].specializations.note_arguments(place, own);
                Ok((own == wanted).then_some(scope))
            });
            matches.extend(
                bound
                    .ok()
                    .flatten()
                    .map(|scope| ((openness(pattern, written), !pattern.subject.has_body()), pattern, scope)),
            );
        }
        matches.sort_by(|first, second| first.0.cmp(&second.0));
        match &matches[..] {
            [(first, ..), (second, rival, _), ..] if first == second && rival.subject.has_body() => {
                self.error(Code::TemplateArguments, span, "several specializations match these arguments equally well")
            }
            _ => Ok(matches.first().map(|&(_, pattern, scope)| (pattern, scope))),
        }
    }

    /// The order of a matrix in memory has no say in the choice of a specialization.
    pub(super) fn without_majorness(&self, args: &[Argument]) -> &'a [Argument] {
        self.bump.alloc_slice_fill_iter(args.iter().map(|&arg| match arg {
            Argument::Type(qualified) => Argument::Type(Qualified { majorness: None, ..qualified }),
            Argument::Value(_) => arg,
        }))
    }
}

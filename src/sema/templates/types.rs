//! Instances of struct and alias templates, and the choice among a struct's specializations.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::deduction::Deduction;
use super::ordering::winner;
use super::terms::Term;
use super::{Argument, Pattern, Subject, TemplateId};
use crate::base::{Code, Span};
use crate::sema::records::Record;
use crate::sema::scopes::ScopeId;
use crate::sema::type_syntax::Qualified;
use crate::sema::{Checked, Checker};
use crate::syntax::ast::{self, TemplateArg};
use crate::types::{LinkArgument, StructId, Ty};

#[derive(Clone, Copy)]
struct Specialization<'a> {
    pattern: Pattern<'a>,
    /// The arguments after its name, once they have been needed.
    terms: Option<&'a [Term<'a>]>,
    /// The arguments of an explicit specialization, once it has been tried.
    known: Option<&'a [Argument]>,
}

/// A specialization that matches the arguments of an instance.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub pattern: Pattern<'a>,
    /// The scope that binds the specialization's own parameters to `args`.
    pub scope: ScopeId,
    args: &'a [Argument],
    /// Its position among the template's specializations.
    place: usize,
    terms: &'a [Term<'a>],
}

/// The specializations of one template. Once an explicit one has been tried, its arguments alone find it.
#[derive(Default)]
pub struct Specializations<'a> {
    all: Vec<Specialization<'a>>,
    /// The places of those whose arguments may be unknown, which each use must try.
    open: Vec<usize>,
    explicit: FxHashMap<&'a [Argument], SmallVec<[usize; 1]>>,
}

impl<'a> Specializations<'a> {
    pub fn push(&mut self, pattern: Pattern<'a>) {
        self.open.push(self.all.len());
        self.all.push(Specialization {
            pattern,
            terms: None,
            known: None,
        });
    }

    /// The places of those that may match, in order.
    fn candidates(&mut self, args: &[Argument]) -> Vec<usize> {
        self.open.retain(|&place| self.all[place].known.is_none());
        let mut places: Vec<usize> = self
            .open
            .iter()
            .chain(self.explicit.get(args).into_iter().flatten())
            .copied()
            .collect();
        places.sort();
        places
    }

    fn note_arguments(&mut self, place: usize, args: &'a [Argument]) {
        let Specialization { pattern, known, .. } = &mut self.all[place];
        if pattern.params.is_empty() && known.is_none() {
            *known = Some(args);
            self.explicit.entry(args).or_default().push(place);
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// `Name<args>` of a struct or an alias. As in C++, naming a struct does not yet [instantiate](Self::instantiate) it.
    pub(in crate::sema) fn type_instance(
        &mut self,
        id: TemplateId,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> Checked<Qualified> {
        let (given, declared) = (
            self.written_arguments(id, written)?,
            self.templates[id].declared,
        );
        let (scope, args) = self.bind(declared, &given, span)?;
        if let Some(&known) = self.templates.types.get(&(id, args)) {
            return Ok(known);
        }
        let instance = match declared.subject {
            Subject::Variable(..) => {
                return self.error(Code::NotAType, span, "this is a variable, not a type");
            }
            Subject::Alias(ty, dimensions) => {
                let origin = self.new_origin(span)?;
                let resolve = |this: &mut Self| {
                    this.resolve_type_lazily(ty)
                        .and_then(|element| this.with_dimensions(element, dimensions))
                };
                self.under_origin(origin, |this| this.in_scope(scope, resolve))?
            }
            Subject::Struct(_) | Subject::Function(..) => self.declare_instance(id, args).into(),
        };
        self.templates.types.insert((id, args), instance);
        Ok(instance)
    }

    fn declare_instance(&mut self, id: TemplateId, args: &'a [Argument]) -> Ty {
        let name = self.templates[id].name;
        let list = args
            .iter()
            .map(|&arg| self.spell_argument(arg))
            .collect::<Vec<_>>()
            .join(", ");
        // Names of nested instances would double at each level.
        let list = if list.len() > 256 { "…" } else { &list };
        let (record, ty) = self
            .program
            .types
            .declare_struct(format!("{}<{list}>", &self.symbols[name.name]), name.span);
        self.records[record].instance_of = Some((id, args));
        if self.needs_link_names() {
            let argument = |&argument: &Argument| match argument {
                Argument::Type(qualified) => LinkArgument::Type(qualified.ty),
                Argument::Value(number) => LinkArgument::Value(number),
                Argument::Template(_) => LinkArgument::Template(self.spell_argument(argument)),
            };
            let (arguments, declared) = (
                args.iter().map(argument).collect(),
                self.templates[id].declared,
            );
            let is_class = matches!(declared.subject, Subject::Struct(written) if written.is_class);
            self.note_link_name(
                ty,
                self.symbols[name.name].into(),
                Some(arguments),
                declared.scope,
                is_class,
            );
        }
        ty
    }

    /// Gives an instance of a struct template its members, if it has none yet and its template has a definition.
    /// Any other type is left as it is.
    #[inline]
    pub(in crate::sema) fn instantiate(&mut self, ty: Ty, span: Span) -> Checked<()> {
        let Some(record) = self.program.types.as_struct(ty) else {
            return Ok(());
        };
        let Record {
            scope: None,
            instance_of: Some((id, args)),
            ..
        } = self.records[record]
        else {
            return Ok(());
        };
        let origin = self.new_origin(span)?;
        self.under_origin(origin, |this| {
            this.define_instance(record, ty, id, args, span)
        })
    }

    fn define_instance(
        &mut self,
        record: StructId,
        ty: Ty,
        id: TemplateId,
        args: &'a [Argument],
        span: Span,
    ) -> Checked<()> {
        let (pattern, scope, place, own_args) = match (
            self.specialization(id, args, span)?,
            self.templates[id].defined,
        ) {
            (Some(chosen), _) => (
                chosen.pattern,
                chosen.scope,
                Some(chosen.place),
                chosen.args,
            ),
            (None, Some(pattern)) => (pattern, self.rebind(pattern, args, span)?, None, args),
            (None, None) => return Ok(()),
        };
        let Subject::Struct(
            written @ ast::Struct {
                members: Some(_), ..
            },
        ) = pattern.subject
        else {
            return Ok(());
        };
        // An error inside a struct is an error, even if a call is only being tried.
        let trial = self.templates.trial.take();
        let outcome = self
            .define_struct(record, ty, written, scope)
            .and_then(|()| self.define_outside_members(id, place, own_args));
        self.templates.trial = trial;
        outcome
    }

    fn specialization_terms(&mut self, id: TemplateId, place: usize) -> &'a [Term<'a>] {
        let Specialization { pattern, terms, .. } = self.templates[id].specializations.all[place];
        let terms = terms.unwrap_or_else(|| {
            self.argument_terms(id, pattern, pattern.subject.specialized().unwrap_or(&[]))
        });
        self.templates.declared[id].specializations.all[place].terms = Some(terms);
        terms
    }

    /// The position of the partial specialization that is defined with these arguments.
    pub(super) fn specialization_written_as(
        &mut self,
        id: TemplateId,
        terms: &[Term<'a>],
        span: Span,
    ) -> Checked<Option<usize>> {
        let places = self.templates[id].specializations.open.clone();
        self.count_deductions(places.len(), span)?;
        Ok(places.into_iter().find(|&place| {
            let own = self.specialization_terms(id, place);
            self.templates[id].specializations.all[place]
                .pattern
                .subject
                .has_body()
                && self.are_same_terms(own, terms, None)
        }))
    }

    /// The most specialized of the specializations that match.
    pub(super) fn specialization(
        &mut self,
        id: TemplateId,
        args: &[Argument],
        span: Span,
    ) -> Checked<Option<Match<'a>>> {
        let wanted = self.without_majorness(args);
        let places = self.templates.declared[id]
            .specializations
            .candidates(wanted);
        self.count_deductions(places.len(), span)?;
        let matches: Vec<Match> = places
            .into_iter()
            .filter_map(|place| self.match_specialization(id, place, args, span))
            .collect();
        let is_explicit = |candidate: Match| candidate.pattern.params.is_empty();
        let covers = |general: Match<'a>, special: Match<'a>| {
            is_explicit(special)
                || !is_explicit(general)
                    && self.covers(general.terms, general.pattern.params.len(), special.terms)
        };
        // Two that cover each other are one specialization, which may be declared before it is defined.
        let beats = |first: Match<'a>, second: Match<'a>| {
            covers(second, first) && (!covers(first, second) || !second.pattern.subject.has_body())
        };
        match winner(&matches, beats) {
            None if !matches.is_empty() => self.error(
                Code::TemplateArguments,
                span,
                "several specializations match these arguments equally well",
            ),
            chosen => Ok(chosen),
        }
    }

    fn match_specialization(
        &mut self,
        id: TemplateId,
        place: usize,
        args: &[Argument],
        span: Span,
    ) -> Option<Match<'a>> {
        let pattern = self.templates[id].specializations.all[place].pattern;
        let mut deduction = Deduction::new(pattern.params.len(), &[]);
        let mut terms: &[Term] = &[];
        if !pattern.params.is_empty() {
            terms = self.specialization_terms(id, place);
            let given: Vec<Term> = args.iter().copied().map(Term::Known).collect();
            if !self.deduce_all(&mut deduction, terms, &given) {
                return None;
            }
        }
        // What could not be deduced from must now give the same arguments. An error in it only rules the candidate out.
        let written = pattern.subject.specialized()?;
        let bound = self.trial(|this| {
            let (scope, own_args) = this.bind(pattern, &deduction.arguments(), span)?;
            let spelt = this.in_scope(scope, |this| this.written_arguments(id, written))?;
            let (_, spelt) = this.bind(this.templates[id].declared, &spelt, span)?;
            Ok((scope, own_args, this.without_majorness(spelt)))
        });
        let (scope, own_args, spelt) = bound.ok()?;
        self.templates.declared[id]
            .specializations
            .note_arguments(place, spelt);
        (spelt == self.without_majorness(args)).then_some(Match {
            pattern,
            scope,
            args: own_args,
            place,
            terms,
        })
    }

    pub(super) fn without_majorness(&self, args: &[Argument]) -> &'a [Argument] {
        self.bump
            .alloc_slice_fill_iter(args.iter().map(|arg| arg.without_majorness()))
    }
}

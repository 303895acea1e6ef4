//! Chooses the specialization of a struct or a variable template that matches a list of arguments.

use super::deduction::Deduction;
use super::ordering::unique_best;
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    ScopeId, Specialization, TemplateArgument, TemplateId, TemplatePattern, Term,
};

/// A specialization that matches the arguments of an instance.
#[derive(Clone, Copy)]
pub struct SpecializationMatch<'a> {
    pub pattern: TemplatePattern<'a>,
    /// The scope that binds the specialization's own parameters to `args`.
    pub scope: ScopeId,
    pub args: &'a [TemplateArgument],
    /// Its position among the template's specializations.
    pub place: usize,
    terms: &'a [Term<'a>],
}

impl<'a> DeclChecker<'a, '_, '_> {
    fn specialization_terms(&mut self, id: TemplateId, place: usize) -> &'a [Term<'a>] {
        let Specialization { pattern, terms, .. } =
            self.cx.model.templates[id].specializations.all[place];
        let terms = terms.unwrap_or_else(|| {
            self.argument_terms(
                id,
                pattern,
                pattern.templated.specialization_args().unwrap_or(&[]),
            )
        });
        self.cx.model.templates[id].specializations.all[place].terms = Some(terms);
        terms
    }

    /// Returns the index of the partial specialization that is defined with these arguments.
    pub(super) fn find_partial_specialization(
        &mut self,
        id: TemplateId,
        terms: &[Term<'a>],
        span: Span,
    ) -> CheckResult<Option<usize>> {
        let places = self.cx.model.templates[id].specializations.unhashed.clone();
        self.cx.count_deductions(places.len(), span)?;
        Ok(places.into_iter().find(|&place| {
            let own = self.specialization_terms(id, place);
            self.cx.model.templates[id].specializations.all[place]
                .pattern
                .templated
                .has_body()
                && self.are_same_terms(own, terms, None)
        }))
    }

    /// Returns the most specialized of the specializations that match `args`, or `None` if none
    /// matches.
    pub(super) fn choose_specialization(
        &mut self,
        id: TemplateId,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Option<SpecializationMatch<'a>>> {
        let wanted = self.without_majorness(args);
        let places = self.cx.model.templates[id]
            .specializations
            .candidates(wanted);
        self.cx.count_deductions(places.len(), span)?;
        let matches: Vec<SpecializationMatch> = places
            .into_iter()
            .filter_map(|place| self.match_specialization(id, place, args, span))
            .collect();
        let is_explicit = |candidate: SpecializationMatch| candidate.pattern.params.is_empty();
        let covers = |general: SpecializationMatch<'a>, special: SpecializationMatch<'a>| {
            is_explicit(special)
                || !is_explicit(general)
                    && self.is_at_least_as_general(
                        general.terms,
                        general.pattern.params.len(),
                        special.terms,
                    )
        };
        // Two that cover each other are one specialization, which may be declared before it is
        // defined.
        let beats = |first: SpecializationMatch<'a>, second: SpecializationMatch<'a>| {
            covers(second, first)
                && (!covers(first, second) || !second.pattern.templated.has_body())
        };
        match unique_best(&matches, beats) {
            None if !matches.is_empty() => self.cx.error(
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
        args: &[TemplateArgument],
        span: Span,
    ) -> Option<SpecializationMatch<'a>> {
        let pattern = self.cx.model.templates[id].specializations.all[place].pattern;
        let mut deduction = Deduction::new(pattern.params.len(), &[]);
        let mut terms: &[Term] = &[];
        if !pattern.params.is_empty() {
            terms = self.specialization_terms(id, place);
            let given: Vec<Term> = args.iter().copied().map(Term::Known).collect();
            if !self.deduce_all(&mut deduction, terms, &given) {
                return None;
            }
        }
        // What could not be deduced from must now give the same arguments. An error in it only
        // rules the candidate out.
        let written = pattern.templated.specialization_args()?;
        let bound = self.tentatively(|this| {
            let (scope, own_args) = this.bind_parameters(pattern, &deduction.arguments(), span)?;
            let spelt = this.in_scope(scope, |this| this.resolve_written_arguments(id, written))?;
            let (_, spelt) =
                this.bind_parameters(this.cx.model.templates[id].declared, &spelt, span)?;
            Ok((scope, own_args, this.without_majorness(spelt)))
        });
        let (scope, own_args, spelt) = bound.ok()?;
        self.cx.model.templates[id]
            .specializations
            .note_arguments(place, spelt);
        (spelt == self.without_majorness(args)).then_some(SpecializationMatch {
            pattern,
            scope,
            args: own_args,
            place,
            terms,
        })
    }
}

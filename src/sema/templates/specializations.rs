//! Chooses the specialization of a struct or a variable template that an instance is made from.
//!
//! ```text
//! template <class T>        struct Size;                  // the primary template
//! template <class T, int N> struct Size<vector<T, N> >;   // a partial specialization
//! template <>               struct Size<float2>;          // an explicit specialization
//!
//! Size<int>       matches no specialization, and uses the primary template
//! Size<int3>      matches the partial one, with T = int and N = 3
//! Size<float2>    matches both, and uses the explicit one
//! ```
//!
//! 1. Each specialization's own parameters are deduced from the instance's arguments.
//! 2. With those bound, the arguments after the specialization's name are checked as ordinary
//!    syntax, and must equal the instance's. This covers what deduction passes over, such as
//!    `typename T::type`. An error here only rules the specialization out (SFINAE).
//! 3. Among those that match, an explicit specialization wins, and else the most specialized one.
//!
//! A specialization's *pattern* is its syntax. Its *terms* are the arguments after its name, with
//! its own parameters left open.

use super::binding::BoundParameters;
use super::deduction::Deduction;
use super::ordering::unique_best;
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{Specialization, TemplateArgument, TemplateId, TemplatePattern, Term};

/// A specialization that matches the arguments of an instance.
#[derive(Clone, Copy)]
pub(super) struct SpecializationMatch<'a> {
    /// The index among the template's specializations.
    pub index: usize,
    pub pattern: TemplatePattern<'a>,
    /// The specialization's own parameters, bound to what was deduced for them.
    pub bound: BoundParameters<'a>,
    /// The arguments after the name of a partial specialization. An explicit one has no terms.
    terms: &'a [Term<'a>],
}

impl SpecializationMatch<'_> {
    /// Whether the specialization starts with `template <>`.
    fn is_explicit(&self) -> bool {
        self.pattern.params.is_empty()
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the specialization of template `id` that the instance with `args` is made from, or
    /// `None` for the primary template. It fails if no single match is the most specialized.
    pub(super) fn choose_specialization(
        &mut self,
        id: TemplateId,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Option<SpecializationMatch<'a>>> {
        let key = self.without_layout_keywords(args);
        let candidates = self.cx.model.templates[id].specializations.candidates(key);
        self.cx.count_deductions(candidates.len(), span)?;

        let mut matches = Vec::new();
        for index in candidates {
            if let Some(found) = self.match_specialization(id, index, args, span) {
                matches.push(found);
            }
        }
        if matches.is_empty() {
            return Ok(None);
        }

        let best = unique_best(&matches, |first, second| {
            self.is_better_match(&first, &second)
        });
        if best.is_none() {
            let message = "several specializations match these arguments equally well";
            return self.cx.error(Code::TemplateArguments, span, message);
        }
        Ok(best)
    }

    /// Returns the index of the partial specialization of template `id` that is defined with
    /// exactly these arguments after its name.
    pub(super) fn find_partial_specialization(
        &mut self,
        id: TemplateId,
        terms: &[Term<'a>],
        span: Span,
    ) -> CheckResult<Option<usize>> {
        // Only explicit specializations are ever hashed, so the partial ones are all in this list.
        let candidates = self.cx.model.templates[id].specializations.unhashed.clone();
        self.cx.count_deductions(candidates.len(), span)?;

        for index in candidates {
            let own_terms = self.specialization_terms(id, index);
            let pattern = self.specialization_at(id, index).pattern;
            if pattern.templated.has_body() && self.are_same_terms(own_terms, terms) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Tries one specialization of template `id` on the arguments of an instance.
    fn match_specialization(
        &mut self,
        id: TemplateId,
        index: usize,
        args: &[TemplateArgument],
        span: Span,
    ) -> Option<SpecializationMatch<'a>> {
        let pattern = self.specialization_at(id, index).pattern;

        // Deduce the specialization's own parameters. An explicit specialization has none.
        let mut deduction = Deduction::new(pattern.params.len());
        let mut terms: &[Term] = &[];
        if !pattern.params.is_empty() {
            terms = self.specialization_terms(id, index);
            let given: Vec<Term> = args.iter().copied().map(Term::Known).collect();
            if !self.deduce_all(&mut deduction, terms, &given) {
                return None;
            }
        }

        // Substitute them into the written arguments. Binding those to the primary template's
        // parameters fills in the defaults and converts the values.
        let written = pattern.templated.specialization_args()?;
        let substitution = self.substituting(|this| {
            let bound = this.bind_parameters(pattern, &deduction.arguments(), span)?;
            let given = this.in_scope(bound.scope, |this| {
                this.resolve_written_arguments(id, written)
            })?;
            let primary = this.cx.model.templates[id].declared;
            let substituted = this.bind_parameters(primary, &given, span)?.args;
            Ok((bound, this.without_layout_keywords(substituted)))
        });
        let (bound, substituted) = substitution.ok()?;

        // From now on, an explicit specialization is found by a hash of these arguments.
        let specializations = &mut self.cx.model.templates[id].specializations;
        specializations.note_arguments(index, substituted);

        if substituted != self.without_layout_keywords(args) {
            return None;
        }
        Some(SpecializationMatch {
            index,
            pattern,
            bound,
            terms,
        })
    }

    /// Whether `first` is to be chosen over `second`.
    fn is_better_match(
        &self,
        first: &SpecializationMatch<'a>,
        second: &SpecializationMatch<'a>,
    ) -> bool {
        if !self.match_covers(second, first) {
            return false;
        }
        // Two that cover each other are one specialization, which may be declared before it is
        // defined. The definition is the one to use.
        !self.match_covers(first, second) || !second.pattern.templated.has_body()
    }

    /// Whether `general` matches all the arguments that `special` does. Both have matched one
    /// instance, and an explicit specialization matches nothing else.
    fn match_covers(
        &self,
        general: &SpecializationMatch<'a>,
        special: &SpecializationMatch<'a>,
    ) -> bool {
        if special.is_explicit() {
            return true;
        }
        if general.is_explicit() {
            return false;
        }
        let param_count = general.pattern.params.len();
        self.partial_specialization_covers(general.terms, param_count, special.terms)
    }

    /// Returns the terms of the arguments after a specialization's name, which are built only once.
    fn specialization_terms(&mut self, id: TemplateId, index: usize) -> &'a [Term<'a>] {
        let Specialization { pattern, terms, .. } = *self.specialization_at(id, index);
        if let Some(terms) = terms {
            return terms;
        }
        let written = pattern.templated.specialization_args().unwrap_or(&[]);
        let terms = self.argument_terms(id, pattern, written);
        self.specialization_at(id, index).terms = Some(terms);
        terms
    }

    fn specialization_at(&mut self, id: TemplateId, index: usize) -> &mut Specialization<'a> {
        &mut self.cx.model.templates[id].specializations.all[index]
    }
}

//! Compares templates with each other: C++'s partial ordering, and whether two declarations declare
//! one template.
//!
//! One template is at least as specialized as another if the other's parameters can be deduced from
//! its terms. So `vector<T, 2>` is more specialized than `vector<T, N>`, and `Pair<T, int>` and
//! `Pair<int, T>` have no order.

use std::mem::discriminant;

use super::deduction::Deduction;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplateId, TemplatePattern, TemplatedDecl, Term};
use crate::syntax::ast::{self, Modifiers, TemplateParam};

/// The one of `candidates` that beats every other, if there is one.
pub fn unique_best<T: Copy>(candidates: &[T], mut beats: impl FnMut(T, T) -> bool) -> Option<T> {
    let mut best = 0;
    for challenger in 1..candidates.len() {
        if beats(candidates[challenger], candidates[best]) {
            best = challenger;
        }
    }
    let champion = *candidates.get(best)?;
    (0..candidates.len())
        .all(|other| other == best || beats(champion, candidates[other]))
        .then_some(champion)
}

/// Whether two lists have a type, a value or a template in the same places.
fn have_same_kinds<'a>(first: &[TemplateParam<'a>], second: &[TemplateParam<'a>]) -> bool {
    first.len() == second.len()
        && first
            .iter()
            .zip(second)
            .all(|(a, b)| discriminant(&a.kind) == discriminant(&b.kind))
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Whether a partial specialization with the terms `general` matches all that one with the
    /// terms `special` does.
    pub(super) fn is_at_least_as_general(
        &self,
        general: &[Term<'a>],
        param_count: usize,
        special: &[Term<'a>],
    ) -> bool {
        let mut deduction = Deduction::new(param_count, &[]);
        self.deduce_all(&mut deduction, general, special)
            && self.are_same_terms(general, special, Some(&deduction.found))
    }

    /// The same for function templates, by their first `count` parameters, or with `None` by their
    /// whole types.
    fn function_covers(
        &mut self,
        general: TemplateId,
        special: TemplateId,
        count: Option<usize>,
    ) -> bool {
        let [general_terms, special_terms] = [general, special].map(|id| {
            let signature = self.template_signature(id);
            match count {
                Some(count) => signature.params.iter().take(count).copied().collect(),
                None => [signature.params, &[signature.result]].concat(),
            }
        });
        let mut deduction =
            Deduction::new(self.cx.model.templates[general].declared.params.len(), &[]);
        if !self.deduce_all(&mut deduction, &general_terms, &special_terms) {
            return false;
        }
        // A parameter may go without an argument only if the compared types do not use it.
        let mut is_missing =
            |part| matches!(part, Term::Param(index) if deduction.found[index].is_none());
        !general_terms.iter().any(|term| term.any(&mut is_missing))
    }

    /// Returns the most specialized of function templates that fit equally well. A call compares
    /// only its first `argument_count` parameters.
    pub fn most_specialized<T: Copy>(
        &mut self,
        candidates: &[(TemplateId, T)],
        argument_count: Option<usize>,
    ) -> Option<T> {
        let beats = |(first, _), (second, _)| {
            self.function_covers(second, first, argument_count)
                && !self.function_covers(first, second, argument_count)
        };
        unique_best(candidates, beats).map(|(_, chosen)| chosen)
    }

    /// Whether `pattern` declares function template `id` again, whatever it calls the parameters.
    pub(super) fn redeclares_template(
        &mut self,
        id: TemplateId,
        pattern: TemplatePattern<'a>,
    ) -> bool {
        let earlier = self.cx.model.templates[id].declared;
        let (TemplatedDecl::Function(first, _), TemplatedDecl::Function(second, _)) =
            (earlier.templated, pattern.templated)
        else {
            return false;
        };
        let is_output = |param: &ast::Param| param.ty.modifiers.contains(Modifiers::OUT);
        let have_same_directions = first
            .params
            .iter()
            .zip(second.params)
            .all(|(a, b)| is_output(a) == is_output(b));
        if first.is_const != second.is_const
            || !have_same_directions
            || !have_same_kinds(earlier.params, pattern.params)
        {
            return false;
        }
        let first = self.template_signature(id);
        let second = self.build_signature_terms(pattern);
        self.are_same_terms(first.params, second.params, None)
            && self.are_same_terms(first.value_types, second.value_types, None)
            && self.is_same_term(first.result, second.result, None)
    }
}

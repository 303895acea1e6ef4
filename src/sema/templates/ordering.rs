//! C++'s partial ordering: finds the most specialized of several templates that all match.
//!
//! ```text
//! template <class T>        void f(T x);               // the most general
//! template <class T, int N> void f(vector<T, N> x);
//! template <class T>        void f(vector<T, 2> x);    // the most specialized: f(float2) calls it
//! ```
//!
//! A template's *terms* are its types as it writes them, with its parameters left open.
//!
//! 1. One template *covers* another if it matches all that the other does. To test that, its
//!    parameters are deduced from the other's terms. `vector<T, N>` covers `vector<U, 2>`, with
//!    `T = U` and `N = 2`.
//! 2. A template is *more specialized* than another if it is covered by it, and does not cover it.
//! 3. The winner must be more specialized than every other candidate. There may be none, since
//!    templates such as `Pair<T, int>` and `Pair<int, T>` have no order.

use super::deduction::Deduction;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplateId, Term};
use crate::sema::tree::FunctionId;

/// A function template, with the instance of it that matches a call or a declaration.
#[derive(Clone, Copy)]
pub struct TemplateInstance {
    pub template: TemplateId,
    pub function: FunctionId,
}

/// Which types of two function templates partial ordering compares.
#[derive(Clone, Copy)]
pub enum ComparedTypes {
    /// This many leading parameters, which are those that a call has arguments for.
    FirstParams(usize),
    /// All the parameters and the result, as an explicit specialization gives them.
    WholeSignature,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the instance whose template is more specialized than all the others, if any is.
    pub fn most_specialized(
        &mut self,
        candidates: &[TemplateInstance],
        compared: ComparedTypes,
    ) -> Option<FunctionId> {
        let best = unique_best(candidates, |first, second| {
            self.function_template_covers(second.template, first.template, compared)
                && !self.function_template_covers(first.template, second.template, compared)
        })?;
        Some(best.function)
    }

    /// Whether a partial specialization with the arguments `general` covers one with the arguments
    /// `special`. The former has `param_count` parameters.
    pub(super) fn partial_specialization_covers(
        &self,
        general: &[Term<'a>],
        param_count: usize,
        special: &[Term<'a>],
    ) -> bool {
        // Deduction passes over the non-deduced contexts, so the second step compares those.
        let mut deduction = Deduction::new(param_count);
        self.deduce_all(&mut deduction, general, special)
            && self.are_same_terms_after(&deduction.found, general, special)
    }

    /// Whether the function template `general` covers `special` in the `compared` types.
    fn function_template_covers(
        &mut self,
        general: TemplateId,
        special: TemplateId,
        compared: ComparedTypes,
    ) -> bool {
        let general_terms = self.compared_terms(general, compared);
        let special_terms = self.compared_terms(special, compared);

        let param_count = self.cx.model.templates[general].declared.params.len();
        let mut deduction = Deduction::new(param_count);
        if !self.deduce_all(&mut deduction, &general_terms, &special_terms) {
            return false;
        }

        // A parameter may go without an argument only if the compared types do not use it.
        let mut is_undeduced_param = |part| match part {
            Term::Param(index) => deduction.found[index].is_none(),
            _ => false,
        };
        !general_terms
            .iter()
            .any(|term| term.any(&mut is_undeduced_param))
    }

    /// Returns the terms of the `compared` types of a function template.
    fn compared_terms(&mut self, id: TemplateId, compared: ComparedTypes) -> Vec<Term<'a>> {
        let signature = self.template_signature(id);
        match compared {
            ComparedTypes::FirstParams(count) => {
                signature.params.iter().take(count).copied().collect()
            }
            ComparedTypes::WholeSignature => [signature.params, &[signature.result]].concat(),
        }
    }
}

/// Returns the candidate that `beats` every other, if there is one. The number of comparisons is
/// linear: one pass finds the only possible winner, and a second pass confirms it.
pub(super) fn unique_best<T: Copy>(
    candidates: &[T],
    mut beats: impl FnMut(T, T) -> bool,
) -> Option<T> {
    let mut best = *candidates.first()?;
    let mut best_index = 0;
    for (index, &challenger) in candidates.iter().enumerate().skip(1) {
        if beats(challenger, best) {
            best = challenger;
            best_index = index;
        }
    }

    for (index, &other) in candidates.iter().enumerate() {
        if index != best_index && !beats(best, other) {
            return None;
        }
    }
    Some(best)
}

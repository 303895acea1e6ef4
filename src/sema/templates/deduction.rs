//! Template argument deduction: finds the arguments that make a template's term equal a given type.
//!
//! ```text
//! template <class T, int N> T sum(vector<T, N> items[2]);
//!
//! pattern    Array(Instance(vector, [Param(0),     Param(1)]), Known(2))
//! given      Array(Instance(vector, [Known(float), Known(3)]), Known(2))    float3[2], unfolded
//! result     T = float, N = 3
//! ```
//!
//! A *term* is a type or a value as a tree, in which `Param(n)` is the template's parameter number
//! `n`. A type without parameters is one `Known` node, until it is *unfolded* to show its parts.
//!
//! The two terms are walked together from the outside in:
//!
//! - A parameter takes the part of the given term that it meets. If it meets a second part, the two
//!   must be the same.
//! - A `const` type, an array or an instance needs a given term of that form, and is matched part
//!   by part.
//! - A known term must equal the given one.
//! - A non-deduced context such as `N + 1` matches anything. The caller checks it later, once the
//!   parameters have arguments.
//!
//! Calls, specializations and partial ordering all use this. In partial ordering the given term
//! belongs to another template, whose parameters act as unique types and values.

use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplateArgument, Term};

/// The state of one deduction: the template arguments that matching has found so far.
#[derive(Clone)]
pub(super) struct Deduction<'a> {
    /// What each parameter has been found to be. In partial ordering it is a term of the other
    /// template, and otherwise it is known.
    pub found: Vec<Option<Term<'a>>>,
    /// How many leading parameters have explicit arguments, and so are not deduced.
    explicit_count: usize,
    /// The first disagreement about a parameter.
    pub conflict: Option<DeductionConflict<'a>>,
}

/// Two parts of the given terms that deduce different arguments for one parameter.
#[derive(Clone, Copy)]
pub(super) struct DeductionConflict<'a> {
    /// The position of the parameter.
    pub param: usize,
    pub first: Term<'a>,
    pub second: Term<'a>,
}

impl Deduction<'_> {
    /// Starts a deduction of all of a template's parameters.
    pub fn new(param_count: usize) -> Self {
        Deduction::with_explicit(param_count, &[])
    }

    /// Starts a deduction in which the leading parameters have these `explicit` arguments. Any
    /// surplus arguments are kept, so that binding the parameters reports them.
    pub fn with_explicit(param_count: usize, explicit: &[Option<TemplateArgument>]) -> Self {
        let mut found = vec![None; param_count.max(explicit.len())];
        for (slot, argument) in found.iter_mut().zip(explicit) {
            *slot = argument.map(Term::Known);
        }
        Deduction {
            found,
            explicit_count: explicit.len(),
            conflict: None,
        }
    }

    /// Returns the argument of each parameter, or `None` where no known one has been found.
    pub fn arguments(&self) -> Vec<Option<TemplateArgument>> {
        let as_argument = |term: &Option<Term>| match *term {
            Some(Term::Known(argument)) => Some(argument),
            _ => None,
        };
        self.found.iter().map(as_argument).collect()
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Deduces the parameters in `pattern` from `given`, and returns whether the two match.
    ///
    /// It goes on after a mismatch in one part, because a call may still convert the argument:
    /// `float4` for `vector<T, 3>` deduces `T = float`.
    pub(super) fn deduce(
        &self,
        deduction: &mut Deduction<'a>,
        pattern: Term<'a>,
        given: Term<'a>,
    ) -> bool {
        match (pattern, self.unfold_like(given, pattern)) {
            (Term::Computed(..), _) => true,
            (Term::Known(_), _) => self.is_same_term(pattern, given),
            (Term::Param(index), _) => self.deduce_param(deduction, index, given),
            (Term::Const(pattern), Term::Const(given)) => self.deduce(deduction, *pattern, *given),
            (Term::Array(pattern, pattern_length), Term::Array(given, given_length)) => {
                let lengths_match = match (pattern_length, given_length) {
                    (Some(pattern), Some(given)) => self.deduce(deduction, *pattern, *given),
                    (None, None) => true,
                    _ => false,
                };
                let elements_match = self.deduce(deduction, *pattern, *given);
                lengths_match && elements_match
            }
            // The arguments of an instance of another template say nothing.
            (Term::Instance(pattern, pattern_args), Term::Instance(given, given_args)) => {
                self.deduce(deduction, *pattern, *given)
                    && self.deduce_all(deduction, pattern_args, given_args)
            }
            _ => false,
        }
    }

    /// Deduces from each pair of a pattern and a given term, and returns whether all of them match.
    pub(super) fn deduce_all(
        &self,
        deduction: &mut Deduction<'a>,
        patterns: &[Term<'a>],
        given: &[Term<'a>],
    ) -> bool {
        let mut all_match = patterns.len() == given.len();
        for (&pattern, &given) in patterns.iter().zip(given) {
            all_match &= self.deduce(deduction, pattern, given);
        }
        all_match
    }

    /// Takes `given` as the argument of a parameter that has none yet. Returns false, and notes the
    /// conflict, if the parameter has been deduced to be something else.
    fn deduce_param(&self, deduction: &mut Deduction<'a>, param: usize, given: Term<'a>) -> bool {
        let first = *deduction.found[param].get_or_insert(given);
        if param < deduction.explicit_count || self.is_same_term(first, given) {
            return true;
        }
        deduction.conflict.get_or_insert(DeductionConflict {
            param,
            first,
            second: given,
        });
        false
    }
}

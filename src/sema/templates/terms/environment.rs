//! Says what the names of template parameters stand for while syntax is turned into terms.
//!
//! In a template's own declaration, each parameter stands for itself. When an alias or a default
//! argument of another template is *expanded*, that template's parameters stand for the terms of
//! the arguments that it was given:
//!
//! ```text
//! template <class U> using Twice = Pair<U, U>;
//! template <class T> void f(Twice<T[2]> x);    // T is Param(0), and in Twice, U is T[2]
//! ```
//!
//! Each level of such aliases may double a term, and an alias may even name itself. So the terms of
//! one declaration share a budget of nodes. Past it, all syntax gives [`UNKNOWN_TERM`].

use std::cell::Cell;

use crate::base::Symbol;
use crate::sema::context::Checker;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{TemplatePattern, Term, TermOperation};
use crate::syntax::ast::TemplateParam;

/// The term for syntax that has an error or is too large to keep. Nothing is deduced from it.
pub const UNKNOWN_TERM: Term = Term::Computed(TermOperation::Other, &[]);

/// The budget of one declaration.
const MOST_NODES: usize = 4096;

/// Expanding an alias or a default argument counts as this many nodes, which bounds the depth of
/// one that names itself.
const NODES_PER_EXPANSION: usize = 16;

/// The template parameters that are in scope, each with the term that it stands for.
#[derive(Clone, Copy)]
pub struct TermEnvironment<'e, 'a> {
    params: &'a [TemplateParam<'a>],
    /// The terms of the leading parameters. A default argument sees only the parameters before it.
    terms: &'e [Term<'a>],
    /// What is left of the declaration's budget.
    nodes_left: &'e Cell<usize>,
}

impl<'a> TermEnvironment<'_, 'a> {
    /// Takes `nodes` from the budget, and returns whether any of it is left.
    pub fn spend(self, nodes: usize) -> bool {
        let left = self.nodes_left.get().saturating_sub(nodes);
        self.nodes_left.set(left);
        left > 0
    }

    /// Returns the term that `name` stands for, if it is the name of a parameter.
    pub fn term_for(self, name: Symbol) -> Option<Term<'a>> {
        let has_name = |param: &TemplateParam| param.name.is_some_and(|ident| ident.name == name);
        let index = self.params.iter().position(has_name)?;
        let term = *self.terms.get(index)?;

        // The term is shared and not copied, but whatever walks the result visits it at each use.
        // So each use pays for all its nodes.
        // `any` visits the nodes one by one, and stops at the first that cannot be paid for.
        let is_over_budget = term.any(&mut |_| !self.spend(1));
        if is_over_budget {
            return Some(UNKNOWN_TERM);
        }
        Some(term)
    }
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Runs `build` in the scope that declares `pattern`, with a new budget. Each of the pattern's
    /// parameters stands for itself.
    pub(super) fn with_own_params<T>(
        &mut self,
        pattern: TemplatePattern<'a>,
        build: impl FnOnce(&mut Self, TermEnvironment<'_, 'a>) -> T,
    ) -> T {
        let terms: Vec<Term> = (0..pattern.params.len()).map(Term::Param).collect();
        let env = TermEnvironment {
            params: pattern.params,
            terms: &terms,
            nodes_left: &Cell::new(MOST_NODES),
        };
        let scope = self.create_parameter_scope(pattern);
        self.in_scope(scope, |this| build(this, env))
    }

    /// Runs `build` on a part of another template's declaration, in the scope that declares that
    /// `pattern`. Its leading parameters stand for `args`, and the budget is that of `outer`.
    pub(super) fn expand_template_part(
        &mut self,
        pattern: TemplatePattern<'a>,
        args: &[Term<'a>],
        outer: TermEnvironment<'_, 'a>,
        build: impl FnOnce(&mut Self, TermEnvironment<'_, 'a>) -> Term<'a>,
    ) -> Term<'a> {
        if !outer.spend(NODES_PER_EXPANSION) {
            return UNKNOWN_TERM;
        }
        let env = TermEnvironment {
            params: pattern.params,
            terms: args,
            nodes_left: outer.nodes_left,
        };
        let scope = self.create_parameter_scope(pattern);
        self.in_scope(scope, |this| build(this, env))
    }
}

//! Gathers the candidates of a call: the functions and function templates that it can see.
//!
//! They come from the overload set that the name refers to, and from the sets that
//! argument-dependent lookup adds. Inside a template, C++'s *two-phase lookup* then hides the
//! functions that are declared after the template, unless a dependent argument leads to them:
//!
//! ```text
//! struct S { int i; };
//! void f(float);
//! template <class T> void g(T x) { f(x); }
//! void f(int);
//! void f(S);
//!
//! g(1);       // calls f(float), because `int` has no namespace in which to find f(int)
//! g((S)0);    // calls f(S), which is in the namespace of S
//! ```
//!
//! Unlike in C++, nothing is hidden if that would leave no candidate.
//!
//! A call is not compared with all of a large set, but with a *shortlist*: the overloads that an
//! index of parameter types says could take its arguments.

use smallvec::{SmallVec, smallvec};

use crate::sema::calls::CallSite;
use crate::sema::context::CheckResult;
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{Overload, OverloadList, OverloadSetId, ShortlistKind};

/// The overload sets that one call draws on.
pub type OverloadSetIds = SmallVec<[OverloadSetId; 2]>;

/// Where a call's candidates come from.
pub struct CandidatePool {
    /// The set that the name refers to, and then the other sets in the arguments' namespaces.
    sets: OverloadSetIds,
    visibility: CandidateVisibility,
    /// Whether the candidates are members of a struct.
    pub is_member: bool,
    /// Whether all the sets are small, so that every shortlist has all the candidates.
    pub is_small: bool,
}

/// Which overloads of a [`CandidatePool`] the call can see.
enum CandidateVisibility {
    All,
    /// The call is in a template's instance. It sees the overloads that precede the template, and
    /// all those of the `dependent_sets`, which its dependent arguments lead to.
    TwoPhase {
        dependent_sets: OverloadSetIds,
    },
}

impl ExprChecker<'_, '_, '_> {
    /// Finds where the candidates come from, for a call whose name refers to `set`.
    pub(super) fn candidate_pool(
        &mut self,
        set: OverloadSetId,
        site: CallSite,
    ) -> CheckResult<CandidatePool> {
        let named = &self.cx.model.scopes.overloads[set];
        let is_member = site.object.is_some() || named.has_members;
        let mut sets: OverloadSetIds = smallvec![set];
        let mut visibility = CandidateVisibility::All;

        // As in C++, a member or a prototype in a block turns argument-dependent lookup off.
        if !is_member && !named.has_local_prototypes {
            let associated = self.argument_dependent_sets(site)?;
            sets.extend(associated.iter().copied().filter(|&other| other != set));
            if self.cx.in_template_instance() {
                visibility = self.visibility_in_instance(&sets, associated, site);
            }
        }

        let overloads = &self.cx.model.scopes.overloads;
        let is_small = sets.iter().all(|&set| overloads[set].is_small());
        Ok(CandidatePool {
            sets,
            visibility,
            is_member,
            is_small,
        })
    }

    /// Returns the visible candidates in the shortlists of the pool's sets, and counts them toward
    /// the work limit.
    pub(super) fn shortlist_candidates(
        &mut self,
        pool: &CandidatePool,
        site: CallSite,
        kind: ShortlistKind,
    ) -> CheckResult<OverloadList> {
        let model = &mut self.cx.model;
        let arg_types = site.args.iter().map(|arg| arg.ty);
        let mut candidates = model.shortlist_overloads(pool.sets[0], arg_types.clone(), kind);

        // A `using` declaration can put one function in several sets. It is listed for the first.
        for (index, &set) in pool.sets.iter().enumerate().skip(1) {
            let earlier_sets = &pool.sets[..index];
            for overload in model.shortlist_overloads(set, arg_types.clone(), kind) {
                let has_it = |&earlier| model.scopes.overloads[earlier].contains(overload);
                if !earlier_sets.iter().any(has_it) {
                    candidates.push(overload);
                }
            }
        }
        self.cx.count_comparisons(candidates.len(), site.span)?;

        if let CandidateVisibility::TwoPhase { dependent_sets } = &pool.visibility {
            candidates.retain(|&mut overload| {
                self.is_visible_in_instance(overload, &pool.sets, dependent_sets)
            });
        }
        Ok(candidates)
    }

    /// Decides which overloads of `sets` a call in a template's instance can see. `associated` has
    /// the sets that argument-dependent lookup found.
    fn visibility_in_instance(
        &self,
        sets: &[OverloadSetId],
        associated: OverloadSetIds,
        site: CallSite,
    ) -> CandidateVisibility {
        let dependent_sets = if site.is_dependent {
            associated
        } else {
            OverloadSetIds::new()
        };

        for &set in sets.iter().rev() {
            for &overload in &self.cx.model.scopes.overloads[set].all {
                if self.is_visible_in_instance(overload, sets, &dependent_sets) {
                    return CandidateVisibility::TwoPhase { dependent_sets };
                }
            }
        }
        // Functions that the template could not see are still better than none.
        CandidateVisibility::All
    }

    /// Whether an overload joined one of `sets` before the current template was defined, or is in
    /// one of the `dependent_sets`.
    fn is_visible_in_instance(
        &self,
        overload: Overload,
        sets: &[OverloadSetId],
        dependent_sets: &[OverloadSetId],
    ) -> bool {
        let overloads = &self.cx.model.scopes.overloads;
        let point = self.cx.definition_point();
        sets.iter()
            .any(|&set| overloads[set].is_visible_at(overload, point))
            || dependent_sets
                .iter()
                .any(|&set| overloads[set].contains(overload))
    }
}

//! Gathers the functions that a call could mean, and ranks each by how well the arguments fit it.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::sema::calls::CallSite;
use crate::sema::calls::mismatch::CallMismatch;
use crate::sema::context::CheckResult;
use crate::sema::conversions::{ConversionCost, LAST_RESORT};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{Overload, OverloadList, OverloadSetId, ShortlistKind};
use crate::sema::tree::{Direction, Expr, FunctionId, Param};

/// The cost of the arguments, whether the method's `const` differs from its object's, and whether
/// it is a template.
pub type CandidateRank = (ConversionCost, bool, bool);

/// The rank and the function of a candidate that fits a call, or why it does not fit.
type CandidateOutcome = Result<(CandidateRank, FunctionId), CallMismatch>;

/// The candidates that have been tried, each with its outcome.
pub type TriedCandidates = SmallVec<[(Overload, CandidateOutcome); 4]>;

/// The sets of overloads that one call draws on.
pub type OverloadSetIds = SmallVec<[OverloadSetId; 2]>;

/// Where a call's candidates come from.
pub struct CandidatePool {
    pub sets: OverloadSetIds,
    /// If a template's instance hides the functions that follow the template: the sets that it sees
    /// all the same.
    seen_late: Option<OverloadSetIds>,
}

impl<'a> ExprChecker<'a, '_, '_> {
    fn try_overload(&mut self, overload: Overload, site: CallSite<'_, 'a>) -> CandidateOutcome {
        let id = match overload {
            Overload::Function(_) if site.name.args.is_some() => {
                return Err(CallMismatch::Other("it is not a template".into()));
            }
            Overload::Function(id) => id,
            Overload::Template(template) => {
                self.declarations().instantiate_for_call(template, site)?
            }
        };
        let params = self.cx.model.program.functions[id].params;
        let least = params
            .iter()
            .take_while(|param| param.default.is_none())
            .count();
        if !(least..=params.len()).contains(&site.args.len()) {
            return Err(CallMismatch::Count {
                least,
                most: params.len(),
            });
        }
        // Of a `const` method and its twin, an object that can change takes the twin.
        let is_mutable = site.object.map_or(
            self.body.this.is_some_and(|object| !object.is_const),
            |object| object.assignable,
        );
        let differs_in_const = self.cx.model.program.functions[id].is_const == is_mutable;
        let cost = self.cx.model.argument_cost(
            params.iter().map(|param| (param.ty, param.direction)),
            site.args,
        )?;
        let writes_a_value = |(param, arg): (&Param, &&Expr)| {
            matches!(param.direction, Direction::Out | Direction::InOut)
                && arg.ty.is_numeric()
                && !arg.assignable
        };
        let is_last_resort = params.iter().zip(site.args).any(writes_a_value)
            || overload.as_template().is_some_and(|template| {
                self.declarations()
                    .needs_inexact_deduction(template, params, site)
            });
        let cost = cost.saturating_add(LAST_RESORT * ConversionCost::from(is_last_resort));
        Ok((
            (cost, differs_in_const, overload.as_template().is_some()),
            id,
        ))
    }

    fn is_seen(
        &self,
        overload: Overload,
        sets: &OverloadSetIds,
        seen_late: &OverloadSetIds,
    ) -> bool {
        sets.iter().any(|&set| {
            self.cx.model.scopes.overloads[set].is_visible_at(overload, self.cx.definition_point())
        }) || seen_late
            .iter()
            .any(|&set| self.cx.model.scopes.overloads[set].contains(overload))
    }

    /// Finds the sets that a call's candidates come from: `set`, and those in the arguments'
    /// namespaces.
    pub(super) fn candidate_pool(
        &mut self,
        set: OverloadSetId,
        is_member: bool,
        site: CallSite,
    ) -> CheckResult<CandidatePool> {
        let is_closed = is_member || self.cx.model.scopes.overloads[set].has_local_prototypes;
        let associated = if is_closed {
            OverloadSetIds::new()
        } else {
            self.argument_dependent_sets(site)?
        };
        let mut sets: OverloadSetIds = smallvec![set];
        sets.extend(associated.iter().copied().filter(|&other| other != set));
        let in_instance = !is_closed && self.cx.in_template_instance();
        // A function that follows a template is found only through an argument, and only if the
        // call depends on the template's parameters. But functions that the template could not see
        // are still better than none.
        let mut overloads = sets
            .iter()
            .rev()
            .flat_map(|&set| &self.cx.model.scopes.overloads[set].all);
        let seen_late = in_instance
            .then(|| {
                if site.is_dependent {
                    associated
                } else {
                    OverloadSetIds::new()
                }
            })
            .filter(|seen_late| {
                overloads.any(|&overload| self.is_seen(overload, &sets, seen_late))
            });
        Ok(CandidatePool { sets, seen_late })
    }

    fn candidates(
        &mut self,
        pool: &CandidatePool,
        site: CallSite,
        reach: ShortlistKind,
    ) -> CheckResult<OverloadList> {
        let types = site.args.iter().map(|arg| arg.ty);
        let mut candidates = self
            .cx
            .model
            .shortlist_overloads(pool.sets[0], types.clone(), reach);
        for (at, &set) in pool.sets.iter().enumerate().skip(1) {
            let more = self.cx.model.shortlist_overloads(set, types.clone(), reach);
            let is_new = |&overload: &Overload| {
                !pool.sets[..at]
                    .iter()
                    .any(|&earlier| self.cx.model.scopes.overloads[earlier].contains(overload))
            };
            candidates.extend(more.into_iter().filter(is_new));
        }
        self.cx.count_comparisons(candidates.len(), site.span)?;
        if let Some(seen_late) = &pool.seen_late {
            candidates.retain(|&mut overload| self.is_seen(overload, &pool.sets, seen_late));
        }
        Ok(candidates)
    }

    /// Ranks the candidates that `reach` selects. Trying a template may report an error, so one
    /// that was tried `before` keeps its outcome.
    pub(super) fn try_candidates(
        &mut self,
        pool: &CandidatePool,
        site: CallSite<'_, 'a>,
        reach: ShortlistKind,
        before: &[(Overload, CandidateOutcome)],
    ) -> CheckResult<TriedCandidates> {
        let candidates = self.candidates(pool, site, reach)?;
        let known: FxHashMap<_, _> = before
            .iter()
            .filter_map(|(overload, outcome)| Some((overload.as_template()?, outcome)))
            .collect();
        let templates = candidates
            .iter()
            .filter_map(|overload| overload.as_template());
        self.cx.count_deductions(
            templates.filter(|id| !known.contains_key(id)).count(),
            site.span,
        )?;
        let outcome =
            |overload: Overload| match overload.as_template().and_then(|id| known.get(&id)) {
                Some(&outcome) => (overload, outcome.clone()),
                None => (overload, self.try_overload(overload, site)),
            };
        Ok(candidates.into_iter().map(outcome).collect())
    }
}

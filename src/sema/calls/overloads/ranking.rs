//! Decides which candidates of a call are viable, and ranks those.
//!
//! A candidate is *viable* if it takes as many arguments as the call has, and each argument has an
//! implicit conversion to its parameter. A template first has its arguments deduced, and its
//! instance is then tried like any function.
//!
//! ```text
//! void f(float4 v);          // viable, by a splat: the best rank
//! void f(int i);             // viable, by a conversion of the element type
//! void f(float a, float b);  // not viable
//! float x; f(x);
//! ```
//!
//! C++ compares two candidates argument by argument. HLSL, as DXC defines it, gives each conversion
//! a cost by its rank and compares the sums. `sema::conversions` has the costs.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::candidates::CandidatePool;
use crate::sema::calls::{CallMismatch, CallSite, ParamType, check_argument_count};
use crate::sema::context::CheckResult;
use crate::sema::conversions::{ConversionCost, LAST_RESORT};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{Overload, ShortlistKind};
use crate::sema::tree::{Direction, Expr, FunctionId, Param};

/// How well a viable candidate fits a call. The lowest rank wins, and the fields are compared in
/// their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CandidateRank {
    /// The total cost of the arguments' implicit conversions.
    pub cost: ConversionCost,
    /// Whether the method is `const` and its object is not, or the reverse. So of two methods that
    /// differ only in `const`, an object that can change takes the one without it.
    differs_in_const: bool,
    /// Whether the candidate is a template's instance, which loses a tie to an ordinary function.
    is_template: bool,
}

/// A function that a call could mean. Candidates are ordered by their rank first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ViableCandidate {
    pub rank: CandidateRank,
    /// The function itself, or the instance that deduction made of a template.
    pub function: FunctionId,
}

/// A candidate that has been tried on a call.
pub struct TriedCandidate {
    pub overload: Overload,
    pub outcome: Result<ViableCandidate, CallMismatch>,
}

/// The candidates that have been tried on one call.
pub type TriedCandidates = SmallVec<[TriedCandidate; 4]>;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Tries each candidate in a *shortlist*: those of the pool that could take the arguments in
    /// the way that `kind` asks for.
    ///
    /// `earlier` has the results for a narrower shortlist. A template among them keeps its outcome,
    /// because to try it again could report an error twice.
    pub(super) fn try_candidates(
        &mut self,
        pool: &CandidatePool,
        site: CallSite<'_, 'a>,
        kind: ShortlistKind,
        earlier: &[TriedCandidate],
    ) -> CheckResult<TriedCandidates> {
        let candidates = self.shortlist_candidates(pool, site, kind)?;

        let mut template_outcomes = FxHashMap::default();
        for tried in earlier {
            if let Overload::Template(id) = tried.overload {
                template_outcomes.insert(id, &tried.outcome);
            }
        }
        let new_template_count = candidates
            .iter()
            .filter_map(|overload| overload.as_template())
            .filter(|id| !template_outcomes.contains_key(id))
            .count();
        self.cx.count_deductions(new_template_count, site.span)?;

        let mut tried = TriedCandidates::with_capacity(candidates.len());
        for overload in candidates {
            let outcome = if let Overload::Template(id) = overload
                && let Some(&outcome) = template_outcomes.get(&id)
            {
                outcome.clone()
            } else {
                self.try_candidate(overload, pool, site)
            };
            tried.push(TriedCandidate { overload, outcome });
        }
        Ok(tried)
    }

    /// Returns the rank of one candidate, or why it is not viable.
    fn try_candidate(
        &mut self,
        overload: Overload,
        pool: &CandidatePool,
        site: CallSite<'_, 'a>,
    ) -> Result<ViableCandidate, CallMismatch> {
        let function = match overload {
            Overload::Function(_) if site.name.args.is_some() => {
                return Err(CallMismatch::Other("it is not a template".into()));
            }
            Overload::Function(id) => id,
            Overload::Template(id) => self.declarations().instantiate_for_call(id, site)?,
        };

        let params = self.cx.model.program.functions[function].params;
        let required = params.iter().take_while(|param| param.default.is_none());
        check_argument_count(site.args.len(), required.count(), params.len())?;

        let param_types = params.iter().map(ParamType::from);
        let mut cost = self.cx.model.argument_cost(param_types, site.args)?;
        if self.is_last_resort(overload, pool, params, site) {
            if site.is_dependent && self.cx.is_substituting() {
                let reason = "an argument does not fit its parameter exactly";
                return Err(CallMismatch::Other(reason.into()));
            }
            cost = cost.saturating_add(LAST_RESORT);
        }

        // A `const` method with a mutable object differs, and so does the opposite pair.
        let is_const_method = self.cx.model.program.functions[function].is_const;
        let rank = CandidateRank {
            cost,
            differs_in_const: is_const_method == self.has_mutable_object(site),
            is_template: overload.as_template().is_some(),
        };
        Ok(ViableCandidate { rank, function })
    }

    /// Whether DXC would not consider a candidate at all. Here it is chosen only if no other
    /// candidate is viable, and never while arguments are substituted into a template.
    fn is_last_resort(
        &mut self,
        overload: Overload,
        pool: &CandidatePool,
        params: &[Param],
        site: CallSite<'_, 'a>,
    ) -> bool {
        let mut pairs = std::iter::zip(site.args, params);
        if pairs.any(|(arg, param)| self.misses_groupshared_param(arg, param)) {
            return true;
        }

        // DXC finds that a method writes to a value only when it generates the code.
        let writes_to_value = match (self.body.is_unevaluated, pool.is_member) {
            (true, true) => false,
            (true, false) => outputs_without_storage(params, site.args)
                .any(|arg| !self.types().contents(arg.ty).has_resources),
            (false, _) => outputs_without_storage(params, site.args).any(|arg| arg.ty.is_numeric()),
        };
        if writes_to_value {
            return true;
        }
        match overload {
            Overload::Template(id) => self
                .declarations()
                .needs_inexact_deduction(id, params, site),
            Overload::Function(_) => false,
        }
    }

    /// Whether the call has an object that may be changed: the one before the dot, or else `this`.
    fn has_mutable_object(&self, site: CallSite) -> bool {
        match site.object {
            Some(object) => object.assignable,
            None => self.body.this.is_some_and(|this| !this.is_const),
        }
    }
}

/// Returns the arguments of `out` and `inout` parameters that cannot be assigned to.
fn outputs_without_storage<'e>(
    params: &[Param],
    args: &[&'e Expr<'e>],
) -> impl Iterator<Item = &'e Expr<'e>> {
    std::iter::zip(params, args)
        .filter(|(param, arg)| param.direction != Direction::In && !arg.assignable)
        .map(|(_, &arg)| arg)
}

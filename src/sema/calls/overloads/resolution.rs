//! Picks the best viable candidate of a call, or reports why there is none.
//!
//! ```text
//! template <class T> T f(T x);
//! template <class T> T f(vector<T, 2> x);
//! float2 f(int2 x);
//! f(float2(1, 2));    // both templates match exactly, and the second is more specialized
//! ```
//!
//! 1. The candidates are tried and ranked. In a large overload set, those that could match exactly
//!    go first, and the rest are tried only if none of those does.
//! 2. A built-in function with the same name may take the call. As in DXC, an intrinsic that fits
//!    wins however well a declared function does. A pipeline function such as `TraceRay` wins only
//!    if no declared function is viable.
//! 3. Otherwise the viable candidate with the lowest rank is called.
//! 4. If several templates share that rank, partial ordering picks the most specialized. Any other
//!    tie makes the call ambiguous.

use super::candidates::CandidatePool;
use super::ranking::{CandidateRank, TriedCandidate, TriedCandidates, ViableCandidate};
use crate::base::{Diagnostic, Warning};
use crate::builtins::routines::Routine;
use crate::builtins::signature::Intrinsic;
use crate::sema::calls::{CallSite, CalleeSyntax};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::model::{BuiltinEntity, Overload, OverloadSetId, ShortlistKind};
use crate::sema::templates::{ComparedTypes, TemplateInstance};
use crate::sema::tree::{Expr, ExprKind, FunctionId};
use crate::types::Ty;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call whose name refers to the overloads in `set`, and builds its node.
    pub fn resolve_overloaded_call(
        &mut self,
        set: OverloadSetId,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        // A template can take a string literal, as an array of its characters.
        if site.args.iter().any(|arg| is_string_literal(arg))
            && !self.cx.model.templates_among(set).is_empty()
        {
            let args: ExprList = site
                .args
                .iter()
                .map(|arg| self.string_as_array(arg))
                .collect();
            return self.resolve_overloaded_call(set, site.with_args(&args));
        }

        let pool = self.candidate_pool(set, site)?;
        // A *shortlist* is the part of a large pool that is worth trying. A small pool is tried
        // whole the first time.
        let none_tried_yet = &[];
        let mut tried = self.try_candidates(&pool, site, ShortlistKind::Exact, none_tried_yet)?;
        if !pool.is_small && !viable(&tried).any(|candidate| candidate.rank.cost == 0) {
            tried = self.try_candidates(&pool, site, ShortlistKind::Convertible, &tried)?;
        }
        let best = viable(&tried).min();

        // No built-in function competes with a member.
        if !pool.is_member {
            if let Some(rows) = self.winning_intrinsic(best, site) {
                return self.check_intrinsic_call(rows, site);
            }
            if best.is_none()
                && let Some(row) = self.fitting_routine(site)
            {
                return self.check_routine_call(row, site);
            }
        }

        let Some(best) = best else {
            return Err(self.report_no_viable_candidate(&pool, &tried, site));
        };
        let function = self.break_tie(best, &pool, &tried, site)?;
        self.check_chosen_call(function, site)
    }

    /// Returns the rows of the intrinsic with the call's name, if it takes the call from the `best`
    /// declared function. It warns if that function fits at least as well.
    fn winning_intrinsic(
        &mut self,
        best: Option<ViableCandidate>,
        site: CallSite,
    ) -> Option<&'static [Intrinsic]> {
        let BuiltinEntity::Intrinsics(rows) = self.cx.lookup_builtin(site.name.ident.name)? else {
            return None;
        };
        let considers_intrinsics = match site.callee_syntax {
            CalleeSyntax::Plain => true,
            CalleeSyntax::Global => best.is_none(),
            CalleeSyntax::Qualified => false,
        };
        if !considers_intrinsics {
            return None;
        }
        let (_, intrinsic) = self.first_fitting_row(rows, site.args)?;

        if let Some(best) = best
            && best.rank.cost <= intrinsic.cost
        {
            let (signature, span) = self.describe_overload(Overload::Function(best.function));
            let message = format!("this calls the intrinsic, and not `{signature}`");
            let warning = Diagnostic::warning(Warning::HiddenByIntrinsic, site.span, message)
                .related(span, "declared here")
                .help("give the function another name");
            self.cx.report(warning);
        }
        Some(rows)
    }

    /// Returns the pipeline function with the call's name, if there is one and the call fits it.
    fn fitting_routine(&mut self, site: CallSite<'_, 'a>) -> Option<&'static Routine> {
        let BuiltinEntity::Routine(row) = self.cx.lookup_builtin(site.name.ident.name)? else {
            return None;
        };
        let params = self.routine_params(row, site);
        self.check_routine_arguments(row, &params, site.args).ok()?;
        Some(row)
    }

    /// Returns the function to call, given the `best` candidate and any others with its rank. It
    /// fails if the call is ambiguous.
    fn break_tie(
        &mut self,
        best: ViableCandidate,
        pool: &CandidatePool,
        tried: &[TriedCandidate],
        site: CallSite,
    ) -> CheckResult<FunctionId> {
        let is_rival =
            |other: &ViableCandidate| other.rank == best.rank && other.function != best.function;
        if !viable(tried).any(|other| is_rival(&other)) {
            return Ok(best.function);
        }

        let lists_candidates = self.should_list_candidates(pool);
        let templates = templates_with_rank(tried, best.rank);
        let compared = ComparedTypes::FirstParams(site.args.len());
        if let Some(instance) = self.declarations().most_specialized(&templates, compared) {
            return Ok(instance);
        }

        let mut tied = Vec::new();
        if lists_candidates {
            tied.push(best.function);
            tied.extend(viable(tried).filter(is_rival).map(|rival| rival.function));
        }
        Err(self.report_ambiguous_call(site, &tied))
    }

    /// Reports a call that has no viable candidate. `tried` covers only a shortlist, so the rest of
    /// the candidates are tried now, for their reasons.
    fn report_no_viable_candidate(
        &mut self,
        pool: &CandidatePool,
        tried: &[TriedCandidate],
        site: CallSite<'_, 'a>,
    ) -> ErrorReported {
        let mut all = TriedCandidates::new();
        if self.should_list_candidates(pool) {
            all = match self.try_candidates(pool, site, ShortlistKind::All, tried) {
                Ok(all) => all,
                Err(over_limit) => return over_limit,
            };
        }

        let mut rejected = Vec::new();
        for TriedCandidate { overload, outcome } in all {
            if let Err(mismatch) = outcome {
                rejected.push(self.reject_overload(overload, mismatch));
            }
        }
        self.report_no_match(site, rejected)
    }

    /// Whether an error should list the candidates. A large set is left out once there are more
    /// errors than anyone reads.
    fn should_list_candidates(&self, pool: &CandidatePool) -> bool {
        pool.is_small || self.cx.should_explain_errors()
    }
}

fn is_string_literal(expr: &Expr) -> bool {
    expr.ty == Ty::STRING && matches!(expr.kind, ExprKind::Text(_))
}

/// Returns the viable candidates among those that have been tried.
fn viable(tried: &[TriedCandidate]) -> impl Iterator<Item = ViableCandidate> {
    tried
        .iter()
        .filter_map(|tried| tried.outcome.as_ref().ok().copied())
}

/// Returns the viable templates that have this rank, each with its instance.
fn templates_with_rank(tried: &[TriedCandidate], rank: CandidateRank) -> Vec<TemplateInstance> {
    let mut instances = Vec::new();
    for candidate in tried {
        if let Overload::Template(template) = candidate.overload
            && let Ok(viable) = candidate.outcome
            && viable.rank == rank
        {
            let function = viable.function;
            instances.push(TemplateInstance { template, function });
        }
    }
    instances
}

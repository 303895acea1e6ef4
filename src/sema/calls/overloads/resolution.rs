//! Picks the function that a call means from its ranked candidates, or reports why there is none.

use super::candidates::{CandidateRank, TriedCandidates};
use crate::base::{Diagnostic, Warning};
use crate::builtins::signature::Intrinsic;
use crate::sema::calls::{CallSite, CalleeSyntax};
use crate::sema::context::CheckResult;
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::model::{BuiltinEntity, Overload, OverloadSetId, ShortlistKind};
use crate::sema::tree::{Expr, ExprKind, FunctionId};
use crate::types::Ty;

fn fitting(tried: &TriedCandidates) -> impl Iterator<Item = (CandidateRank, FunctionId)> {
    tried
        .iter()
        .filter_map(|(_, outcome)| outcome.as_ref().ok().copied())
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// The intrinsics with a declared function's name. As in DXC, one that fits is chosen however
    /// well the function does.
    fn rival_intrinsics(&mut self, site: CallSite) -> &'static [Intrinsic] {
        match self.cx.lookup_builtin(site.name.ident.name) {
            Some(BuiltinEntity::Intrinsics(rows))
                if site.callee_syntax != CalleeSyntax::Qualified =>
            {
                rows
            }
            _ => &[],
        }
    }

    /// Checks a call of the functions in `set`, of which it picks the one that fits best.
    pub fn resolve_overloaded_call(
        &mut self,
        set: OverloadSetId,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        // A template can take a string, as an array.
        if site
            .args
            .iter()
            .any(|arg| arg.ty == Ty::STRING && matches!(arg.kind, ExprKind::Text(_)))
            && !self.cx.model.templates_among(set).is_empty()
        {
            let args: ExprList = site
                .args
                .iter()
                .map(|arg| self.string_as_array(arg))
                .collect();
            return self.resolve_overloaded_call(
                set,
                CallSite {
                    args: &args,
                    ..site
                },
            );
        }
        let is_member = site.object.is_some() || self.cx.model.scopes.overloads[set].has_members;
        let pool = self.candidate_pool(set, is_member, site)?;
        let mut tried = self.try_candidates(&pool, site, ShortlistKind::Exact, &[])?;
        let is_whole = pool
            .sets
            .iter()
            .all(|&set| self.cx.model.scopes.overloads[set].is_small());
        if !is_whole && !fitting(&tried).any(|((cost, ..), _)| cost == 0) {
            tried = self.try_candidates(&pool, site, ShortlistKind::Convertible, &tried)?;
        }
        let best = fitting(&tried).min();
        let is_settled = is_member || site.callee_syntax == CalleeSyntax::Global && best.is_some();
        let intrinsics = if is_settled {
            &[]
        } else {
            self.rival_intrinsics(site)
        };
        if let Some(cost) = self.intrinsic_cost(intrinsics, site) {
            if let Some((_, id)) = best.filter(|&((declared, ..), _)| declared <= cost) {
                let (signature, span) = self.describe_overload(Overload::Function(id));
                let message = format!("this calls the intrinsic, and not `{signature}`");
                let warning = Diagnostic::warning(Warning::HiddenByIntrinsic, site.span, message)
                    .related(span, "declared here");
                self.cx
                    .report(warning.help("give the function another name"));
            }
            return self.check_intrinsic_call(intrinsics, site);
        }
        if let Some(BuiltinEntity::Routine(row)) = self
            .cx
            .lookup_builtin(site.name.ident.name)
            .filter(|_| best.is_none() && !is_member)
            && self.routine_params(row, site).1.is_ok()
        {
            return self.check_routine_call(row, site);
        }
        let lists_candidates = is_whole || self.cx.should_explain_errors();
        let Some((rank, id)) = best else {
            let all = if lists_candidates {
                self.try_candidates(&pool, site, ShortlistKind::All, &tried)?
            } else {
                TriedCandidates::new()
            };
            let rejected = all.into_iter().filter_map(|(overload, outcome)| {
                let (signature, span) = self.describe_overload(overload);
                Some((signature, span, outcome.err()?))
            });
            return Err(self.report_no_match(site, rejected.collect()));
        };
        let mut rivals = fitting(&tried)
            .filter(|rival| rival.0 == rank && rival.1 != id)
            .map(|rival| rival.1)
            .peekable();
        if rivals.peek().is_none() {
            return self.check_chosen_call(id, site);
        }
        let mut templates = Vec::new();
        for (overload, outcome) in &tried {
            if let (Overload::Template(template), &Ok((own_rank, instance))) = (*overload, outcome)
                && own_rank == rank
            {
                templates.push((template, instance));
            }
        }
        match self
            .declarations()
            .most_specialized(&templates, Some(site.args.len()))
        {
            Some(instance) => self.check_chosen_call(instance, site),
            None => Err(self.report_ambiguous_call(
                site,
                [id].into_iter().chain(rivals).filter(|_| lists_candidates),
            )),
        }
    }
}

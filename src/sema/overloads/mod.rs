//! Chooses among the functions of one name: gathers the candidates, and picks the cheapest.

mod associated;
mod report;
mod set;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

pub use report::Misfit;
pub use set::{Effort, Overload, OverloadSet, Overloads, OverloadsId, Reach};

use super::calls::{Naming, Site};
use super::conversion::{Cost, LAST_RESORT};
use super::initializers::Exprs;
use super::names::Builtin;
use super::tree::{Direction, Expr, ExprKind, FunctionId, Param};
use super::{Checked, Checker};
use crate::base::{Diagnostic, Warning};
use crate::builtins::signature::Intrinsic;
use crate::types::Ty;

/// The cost of the arguments, whether the method's `const` differs from its object's, and whether it is a template.
type Rank = (Cost, bool, bool);

type Outcome = Result<(Rank, FunctionId), Misfit>;
type Tried = SmallVec<[(Overload, Outcome); 4]>;
type Sets = SmallVec<[OverloadsId; 2]>;

/// Where a call's candidates come from.
struct Pool {
    sets: Sets,
    /// If a template's instance hides the functions that follow the template: the sets that it sees all the same.
    seen_late: Option<Sets>,
}

impl<'a> Checker<'a, '_> {
    /// What it costs to pass the arguments to these parameters.
    pub(super) fn fit(
        &self,
        params: impl Iterator<Item = (Ty, Direction)>,
        args: &[&Expr],
    ) -> Result<Cost, Misfit> {
        params.zip(args).enumerate().try_fold(
            0,
            |total: Cost, (index, ((wanted, direction), arg))| {
                let (inwards, outwards) = (
                    || self.conversion_cost(arg.ty, wanted),
                    || self.conversion_cost(wanted, arg.ty),
                );
                let is_base = || self.base_distance(arg.ty, wanted).is_some();
                let cost = match direction {
                    _ if wanted == Ty::ERROR => return Err(Misfit::Invalid),
                    Direction::In => inwards(),
                    _ if is_base() => inwards(),
                    Direction::Out => outwards(),
                    Direction::InOut => outwards().zip(inwards()).map(|(out, back)| out + back),
                };
                cost.map(|cost| total.saturating_add(cost))
                    .ok_or(Misfit::Argument { index, wanted })
            },
        )
    }

    fn try_overload(&mut self, overload: Overload, site: Site<'_, 'a>) -> Outcome {
        let id = match overload {
            Overload::Function(_) if site.name.args.is_some() => {
                return Err(Misfit::Other("it is not a template".into()));
            }
            Overload::Function(id) => id,
            Overload::Template(template) => self.function_instance(template, site)?,
        };
        let params = self.program.functions[id].params;
        let least = params
            .iter()
            .take_while(|param| param.default.is_none())
            .count();
        if !(least..=params.len()).contains(&site.args.len()) {
            return Err(Misfit::Count {
                least,
                most: params.len(),
            });
        }
        // Of a `const` method and its twin, an object that can change takes the twin.
        let is_mutable = site.object.map_or(
            self.body.this.is_some_and(|(_, is_const)| !is_const),
            |object| object.assignable,
        );
        let differs_in_const = self.program.functions[id].is_const == is_mutable;
        let cost = self.fit(
            params.iter().map(|param| (param.ty, param.direction)),
            site.args,
        )?;
        let writes_a_value = |(param, arg): (&Param, &&Expr)| {
            matches!(param.direction, Direction::Out | Direction::InOut)
                && arg.ty.is_numeric()
                && !arg.assignable
        };
        let is_last_resort = params.iter().zip(site.args).any(writes_a_value)
            || overload
                .as_template()
                .is_some_and(|template| self.converts_a_pattern(template, params, site));
        let cost = cost.saturating_add(LAST_RESORT * Cost::from(is_last_resort));
        Ok((
            (cost, differs_in_const, overload.as_template().is_some()),
            id,
        ))
    }

    /// The intrinsics with a declared function's name. As in DXC, one that fits is chosen however well the function does.
    fn rival_intrinsics(&mut self, site: Site) -> &'static [Intrinsic] {
        match self.builtin(site.name.ident.name) {
            Some(Builtin::Intrinsics(rows)) if site.naming != Naming::Qualified => rows,
            _ => &[],
        }
    }

    fn is_seen(&self, overload: Overload, sets: &Sets, seen_late: &Sets) -> bool {
        sets.iter()
            .any(|&set| self.scopes.overloads[set].had(overload, self.scopes.horizon()))
            || seen_late
                .iter()
                .any(|&set| self.scopes.overloads[set].contains(overload))
    }

    fn pool(&mut self, set: OverloadsId, is_member: bool, site: Site) -> Checked<Pool> {
        let is_closed = is_member || self.scopes.overloads[set].has_local_prototypes;
        let associated = if is_closed {
            Sets::new()
        } else {
            self.associated_sets(site)?
        };
        let mut sets: Sets = smallvec![set];
        sets.extend(associated.iter().copied().filter(|&other| other != set));
        let in_instance = !is_closed && self.scopes[self.scopes.position.scope].is_instance;
        // A function that follows a template is found only through an argument, and only if the call depends on the
        // template's parameters. But functions that the template could not see are still better than none.
        let mut overloads = sets
            .iter()
            .rev()
            .flat_map(|&set| &self.scopes.overloads[set].all);
        let seen_late = in_instance
            .then(|| {
                if site.is_dependent {
                    associated
                } else {
                    Sets::new()
                }
            })
            .filter(|seen_late| {
                overloads.any(|&overload| self.is_seen(overload, &sets, seen_late))
            });
        Ok(Pool { sets, seen_late })
    }

    fn candidates(&mut self, pool: &Pool, site: Site, reach: Reach) -> Checked<Overloads> {
        let types = site.args.iter().map(|arg| arg.ty);
        let mut candidates = self.shortlist(pool.sets[0], types.clone(), reach);
        for (at, &set) in pool.sets.iter().enumerate().skip(1) {
            let more = self.shortlist(set, types.clone(), reach);
            let is_new = |&overload: &Overload| {
                !pool.sets[..at]
                    .iter()
                    .any(|&earlier| self.scopes.overloads[earlier].contains(overload))
            };
            candidates.extend(more.into_iter().filter(is_new));
        }
        self.count_comparisons(candidates.len(), site.span)?;
        if let Some(seen_late) = &pool.seen_late {
            candidates.retain(|&mut overload| self.is_seen(overload, &pool.sets, seen_late));
        }
        Ok(candidates)
    }

    /// Trying a template may report an error, so one that was tried `before` keeps its outcome.
    fn try_candidates(
        &mut self,
        pool: &Pool,
        site: Site<'_, 'a>,
        reach: Reach,
        before: &[(Overload, Outcome)],
    ) -> Checked<Tried> {
        let candidates = self.candidates(pool, site, reach)?;
        let known: FxHashMap<_, _> = before
            .iter()
            .filter_map(|(overload, outcome)| Some((overload.as_template()?, outcome)))
            .collect();
        let templates = candidates
            .iter()
            .filter_map(|overload| overload.as_template());
        self.count_deductions(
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

    pub(super) fn function_call(
        &mut self,
        set: OverloadsId,
        site: Site<'_, 'a>,
    ) -> Checked<&'a Expr<'a>> {
        // A template can take a string, as an array.
        if site
            .args
            .iter()
            .any(|arg| arg.ty == Ty::STRING && matches!(arg.kind, ExprKind::Text(_)))
            && !self.templates_in(set).is_empty()
        {
            let args: Exprs = site
                .args
                .iter()
                .map(|arg| self.as_characters(arg))
                .collect();
            return self.function_call(
                set,
                Site {
                    args: &args,
                    ..site
                },
            );
        }
        let is_member = site.object.is_some() || self.scopes.overloads[set].has_members;
        let pool = self.pool(set, is_member, site)?;
        let mut tried = self.try_candidates(&pool, site, Reach::Exact, &[])?;
        let is_whole = pool
            .sets
            .iter()
            .all(|&set| self.scopes.overloads[set].is_small());
        if !is_whole && !fitting(&tried).any(|((cost, ..), _)| cost == 0) {
            tried = self.try_candidates(&pool, site, Reach::Convertible, &tried)?;
        }
        let best = fitting(&tried).min();
        let is_settled = is_member || site.naming == Naming::Global && best.is_some();
        let intrinsics = if is_settled {
            &[]
        } else {
            self.rival_intrinsics(site)
        };
        if let Some(cost) = self.intrinsic_cost(intrinsics, site) {
            if let Some((_, id)) = best.filter(|&((declared, ..), _)| declared <= cost) {
                let (signature, span) = self.describe(Overload::Function(id));
                let message = format!("this calls the intrinsic, and not `{signature}`");
                let warning = Diagnostic::warning(Warning::HiddenByIntrinsic, site.span, message)
                    .related(span, "declared here");
                self.report(warning.help("give the function another name"));
            }
            return self.intrinsic_call(intrinsics, site);
        }
        if let Some(Builtin::Routine(row)) = self
            .builtin(site.name.ident.name)
            .filter(|_| best.is_none() && !is_member)
            && self.routine_params(row, site).1.is_ok()
        {
            return self.routine_call(row, site);
        }
        let lists_candidates = is_whole || self.explains_errors();
        let Some((rank, id)) = best else {
            let all = if lists_candidates {
                self.try_candidates(&pool, site, Reach::All, &tried)?
            } else {
                Tried::new()
            };
            let rejected = all.into_iter().filter_map(|(overload, outcome)| {
                let (signature, span) = self.describe(overload);
                Some((signature, span, outcome.err()?))
            });
            return Err(self.no_match(site, rejected.collect()));
        };
        let mut rivals = fitting(&tried)
            .filter(|rival| rival.0 == rank && rival.1 != id)
            .map(|rival| rival.1)
            .peekable();
        if rivals.peek().is_none() {
            return self.finish_call(id, site);
        }
        let mut templates = Vec::new();
        for (overload, outcome) in &tried {
            if let (Overload::Template(template), &Ok((own_rank, instance))) = (*overload, outcome)
                && own_rank == rank
            {
                templates.push((template, instance));
            }
        }
        match self.most_specialized(&templates, Some(site.args.len())) {
            Some(instance) => self.finish_call(instance, site),
            None => Err(self.ambiguous_call(
                site,
                [id].into_iter().chain(rivals).filter(|_| lists_candidates),
            )),
        }
    }
}

fn fitting(tried: &Tried) -> impl Iterator<Item = (Rank, FunctionId)> {
    tried
        .iter()
        .filter_map(|(_, outcome)| outcome.as_ref().ok().copied())
}

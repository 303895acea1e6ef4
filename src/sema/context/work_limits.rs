//! Bounds the work of overload resolution and of template instantiation.
//!
//! A short source can ask for an enormous amount of either. So each is counted over the whole
//! translation unit, and passing a limit of `crate::base::limits` is an error.

use super::CheckContext;
use super::diagnostics::{CheckResult, ErrorReported};
use crate::base::Span;
use crate::base::limits::{self, Limit};
use crate::sema::model::{FEW_OVERLOADS, Instantiation, InstantiationId, OverloadWork};

impl CheckContext<'_, '_> {
    /// Counts candidates that are about to be compared with a call or a declaration, and fails once
    /// there have been too many.
    pub fn count_comparisons(&mut self, count: usize, span: Span) -> CheckResult<()> {
        self.spend(
            |work| &mut work.functions,
            limits::OVERLOADS_TRIED,
            count,
            span,
        )
    }

    /// Counts templates or specializations whose arguments are about to be deduced, and fails once
    /// there have been too many.
    pub fn count_deductions(&mut self, count: usize, span: Span) -> CheckResult<()> {
        self.spend(
            |work| &mut work.templates,
            limits::TEMPLATES_TRIED,
            count,
            span,
        )
    }

    fn spend(
        &mut self,
        total: fn(&mut OverloadWork) -> &mut u64,
        limit: Limit,
        count: usize,
        span: Span,
    ) -> CheckResult<()> {
        if count <= FEW_OVERLOADS {
            return Ok(());
        }
        let total = total(&mut self.model.overload_work);
        let before = std::mem::replace(total, *total + count as u64);
        match (limit.allows(before), limit.allows(*total)) {
            (_, true) => Ok(()),
            (true, false) => self.fail(limit.exceeded(span)),
            (false, false) => Err(ErrorReported),
        }
    }

    /// Records a use of a template at `span`, inside the current instantiation. It fails if
    /// instantiations are too many or too deeply nested.
    pub fn new_instantiation(&mut self, span: Span) -> CheckResult<InstantiationId> {
        let parent = self.instantiation;
        let depth = parent.map_or(1, |parent| {
            self.model.templates.instantiations[parent].depth + 1
        });
        let counts = [
            (limits::TEMPLATE_DEPTH, u64::from(depth)),
            (
                limits::TEMPLATE_INSTANCES,
                self.model.templates.instantiations.len() as u64,
            ),
        ];
        match counts
            .into_iter()
            .find(|&(limit, count)| !limit.allows(count))
        {
            Some((limit, _)) => self.fail(limit.exceeded(span)),
            None => Ok(self.model.templates.instantiations.push(Instantiation {
                span,
                parent,
                depth,
            })),
        }
    }
}

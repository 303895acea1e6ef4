//! Bounds the work of overload resolution and of template instantiation.
//!
//! A short source can ask for an enormous amount of either. So each is counted over the whole
//! translation unit, and passing a limit of `crate::base::limits` is an error.

use super::CheckContext;
use super::diagnostics::{CheckResult, ErrorReported};
use crate::base::Span;
use crate::base::limits::{self, Limit};
use crate::sema::model::{FEW_OVERLOADS, Instantiation, InstantiationId};

impl CheckContext<'_, '_> {
    /// Counts candidates that are about to be compared with a call or a declaration, and fails once
    /// there have been too many. A short list of candidates is not counted.
    pub fn count_comparisons(&mut self, count: usize, span: Span) -> CheckResult<()> {
        if count <= FEW_OVERLOADS {
            return Ok(());
        }
        let before = self.model.overload_work.functions;
        let after = before + count as u64;
        self.model.overload_work.functions = after;
        self.check_running_total(limits::OVERLOADS_TRIED, before, after, span)
    }

    /// Counts templates or specializations whose arguments are about to be deduced, and fails once
    /// there have been too many. A short list of them is not counted.
    pub fn count_deductions(&mut self, count: usize, span: Span) -> CheckResult<()> {
        if count <= FEW_OVERLOADS {
            return Ok(());
        }
        let before = self.model.overload_work.templates;
        let after = before + count as u64;
        self.model.overload_work.templates = after;
        self.check_running_total(limits::TEMPLATES_TRIED, before, after, span)
    }

    /// Fails if a total that has grown from `before` to `after` is over its limit. Only the step
    /// that crosses the limit reports an error.
    fn check_running_total(
        &mut self,
        limit: Limit,
        before: u64,
        after: u64,
        span: Span,
    ) -> CheckResult<()> {
        if !limit.allows(before) {
            return Err(ErrorReported);
        }
        self.check_limit(limit, after, span)
    }

    /// Records a use of a template at `span`, inside the current instantiation. It fails if
    /// instantiations are too many or too deeply nested.
    pub fn new_instantiation(&mut self, span: Span) -> CheckResult<InstantiationId> {
        let instantiations = &self.model.templates.instantiations;
        let count = instantiations.len() as u64;
        let parent = self.instantiation;
        let depth = match parent {
            Some(parent) => instantiations[parent].depth + 1,
            None => 1,
        };
        self.check_limit(limits::TEMPLATE_DEPTH, depth.into(), span)?;
        self.check_limit(limits::TEMPLATE_INSTANCES, count, span)?;

        // The parser bounds the depth of one expression. But each nested instantiation may start at
        // the bottom of another deep expression, and the stack has to hold them all.
        if parent.is_some() {
            let enclosing = self.expression_depth.into();
            self.check_limit(limits::TEMPLATE_EXPRESSION_DEPTH, enclosing, span)?;
        }

        let instantiation = Instantiation {
            span,
            parent,
            depth,
        };
        Ok(self.model.templates.instantiations.push(instantiation))
    }

    fn check_limit(&mut self, limit: Limit, count: u64, span: Span) -> CheckResult<()> {
        if limit.allows(count) {
            Ok(())
        } else {
            self.fail(limit.exceeded(span))
        }
    }
}

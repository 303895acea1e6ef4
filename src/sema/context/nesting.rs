//! Runs a nested check with one part of the [`CheckContext`] changed, and then restores that part.
//!
//! The nested check is a closure that needs the whole checker, and not only its context. So these
//! methods belong to a trait, which each of the three checkers implements.

use super::CheckContext;
use super::diagnostics::{CheckResult, ErrorReported};
use crate::sema::model::{InstantiationId, ScopeId};

/// A check whose errors only rule out a candidate, as in C++'s "substitution failure is not an
/// error" (SFINAE). They are not shown to the user.
#[derive(Default)]
pub struct TentativeCheck {
    /// The message of the first error. It is `None` after a failure if the check met something
    /// whose error had been reported before.
    pub first_error: Option<String>,
    /// Whether the check substitutes arguments into a template, so that its outcome decides which
    /// overload or specialization is chosen.
    pub is_substitution: bool,
}

/// What the checkers of declarations, bodies and expressions have in common.
pub trait Checker<'a, 'c>: Sized {
    /// Returns the context that the checker borrows.
    fn context(&mut self) -> &mut CheckContext<'a, 'c>;

    /// Runs `check` in `scope`, with the locals of the current function out of sight.
    fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context().enter_scope(scope);
        let result = check(self);
        self.context().leave_scope(outer);
        result
    }

    /// Runs `check` in a new block, so that the names that it declares end with it.
    fn in_block<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context().open_block();
        let result = check(self);
        self.context().close_block(outer);
        result
    }

    /// Runs `check` as a part of a template instantiation, which its diagnostics then point to.
    fn in_instantiation<T>(
        &mut self,
        instantiation: InstantiationId,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context().instantiation.replace(instantiation);
        let result = check(self);
        self.context().instantiation = outer;
        result
    }

    /// Runs `check` without showing its diagnostics. It has failed if it reports any error, even
    /// one that it recovers from. Only an exceeded limit is still shown.
    fn tentatively<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> CheckResult<T>,
    ) -> Result<T, TentativeCheck> {
        let outer = self.context().tentative.replace(TentativeCheck::default());
        let result = check(self);
        let finished = std::mem::replace(&mut self.context().tentative, outer).unwrap_or_default();

        match result {
            Ok(value) if finished.first_error.is_none() => Ok(value),
            _ => Err(finished),
        }
    }

    /// Runs `check`, which substitutes arguments into a template, tentatively. It must fail just
    /// where it does in DXC, so [`CheckContext::refuse_in_substitution`] takes effect.
    fn substituting<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> CheckResult<T>,
    ) -> Result<T, TentativeCheck> {
        self.tentatively(|this| {
            this.context().tentative = Some(TentativeCheck {
                first_error: None,
                is_substitution: true,
            });
            check(this)
        })
    }

    /// Runs `check`, which defines an instance of a template. As in C++, its errors are shown even
    /// in a tentative check, and it does not run if that check has failed already.
    fn outside_tentative_check<T>(
        &mut self,
        check: impl FnOnce(&mut Self) -> CheckResult<T>,
    ) -> CheckResult<T> {
        let suspended = self.context().tentative.take();
        let result = match suspended {
            Some(TentativeCheck {
                first_error: Some(_),
                ..
            }) => Err(ErrorReported),
            _ => check(self),
        };
        self.context().tentative = suspended;
        result
    }

    /// Runs `check`, and also returns whether it used anything that depends on a template's
    /// parameters.
    #[inline]
    fn tracking_dependence<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let uses_before = self.context().position.dependent_uses;
        let result = check(self);
        (
            result,
            self.context().position.dependent_uses != uses_before,
        )
    }
}

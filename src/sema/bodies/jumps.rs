//! Checks `break`, `continue` and `return`, and reports a `case` label that is out of place. Each
//! check appends its typed statement to `out`.

use super::{BodyChecker, Statements};
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::tree::Stmt;
use crate::syntax::ast;
use crate::types::Ty;

/// An enclosing statement that a `break` can leave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JumpTarget {
    Loop {
        /// Whether a `continue` that belongs to this loop has been seen.
        has_continue: bool,
    },
    Switch,
}

impl<'a> BodyChecker<'a, '_, '_> {
    pub(super) fn check_break(&mut self, span: Span, out: &mut Statements<'a>) -> CheckResult<()> {
        if self.jump_targets.is_empty() {
            let message = "`break` must be inside a loop or a `switch`";
            return self.cx.error(Code::MisplacedJump, span, message);
        }
        out.push(Stmt::Break);
        Ok(())
    }

    /// Checks a `continue`, and records it in the innermost loop.
    pub(super) fn check_continue(
        &mut self,
        span: Span,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        for target in self.jump_targets.iter_mut().rev() {
            if let JumpTarget::Loop { has_continue } = target {
                *has_continue = true;
                out.push(Stmt::Continue);
                return Ok(());
            }
        }

        let message = "`continue` must be inside a loop";
        self.cx.error(Code::MisplacedJump, span, message)
    }

    /// Checks a `return`, and converts its value to the function's result type.
    pub(super) fn check_return(
        &mut self,
        written: Option<&ast::Expr<'a>>,
        span: Span,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        let value = match written {
            Some(written) => Some(self.expressions().check_expression(written)?),
            None => None,
        };
        let result_type = reject_error_type(self.result_type)?;

        match (value, result_type) {
            (None, Ty::VOID) => out.push(Stmt::Return(None)),
            (None, _) => {
                let wanted = self.cx.model.type_name(result_type);
                let message = format!("this function must return a `{wanted}`");
                return self.cx.error(Code::InvalidReturn, span, message);
            }
            // As in C++, `return f();` is allowed if `f` returns nothing either.
            (Some(value), Ty::VOID) if value.ty == Ty::VOID => {
                out.push(Stmt::Expr(value));
                out.push(Stmt::Return(None));
            }
            (Some(value), Ty::VOID) => {
                let message = "a `void` function cannot return a value";
                return self.cx.error(Code::InvalidReturn, value.span, message);
            }
            (Some(value), _) => {
                // An entry of a descriptor heap takes its coherence from what receives it.
                self.cx
                    .warn_of_coherence_change(value, self.result_coherence);
                let value = self.cx.with_coherence(value, self.result_coherence);
                let value = self.cx.convert_implicitly(value, result_type)?;
                out.push(Stmt::Return(Some(value)));
            }
        }
        Ok(())
    }

    /// Reports a `case` or a `default` that is outside any `switch`, or inside a loop within one.
    #[cold]
    pub(super) fn report_misplaced_label(&mut self, span: Span) -> CheckResult<()> {
        if self.jump_targets.contains(&JumpTarget::Switch) {
            let feature = "a label inside a loop of its `switch`";
            return self.cx.fail(Diagnostic::unsupported(span, feature));
        }
        let message = "a label must be inside a `switch`";
        self.cx.error(Code::MisplacedJump, span, message)
    }
}

//! Checks `_Static_assert(condition, "message");`.

use super::DeclChecker;
use crate::base::{Code, Span};
use crate::sema::context::CheckResult;
use crate::sema::tree::ExprKind;
use crate::syntax::ast;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Fails unless the first of `args` is a constant other than zero. The message is optional.
    pub(super) fn check_static_assertion(
        &mut self,
        args: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<()> {
        const USAGE: &str = "`_Static_assert` takes a condition and a string";

        let (condition, explanation) = match args {
            [condition] => (condition, None),
            [condition, message] => match self.expressions().check_expression(message)?.kind {
                ExprKind::Text(text) => (condition, Some(text)),
                _ => return self.cx.error(Code::StaticAssertion, span, USAGE),
            },
            _ => return self.cx.error(Code::StaticAssertion, span, USAGE),
        };

        let value = self
            .expressions()
            .check_constant_integer(condition, "an asserted condition")?;
        if value != 0 {
            return Ok(());
        }

        let message = match explanation {
            Some(text) => format!("static assertion failed: {text}"),
            None => "static assertion failed".into(),
        };
        self.cx
            .error(Code::StaticAssertion, condition.span, message)
    }
}

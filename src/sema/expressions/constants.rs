//! Checks the expressions whose value the language needs at compile time, such as an array's
//! length.

use super::ExprChecker;
use crate::base::{Code, Diagnostic};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks an expression that must be a constant integer, and returns its value. `what` names it
    /// in the error.
    pub fn check_constant_integer(
        &mut self,
        written: &ast::Expr<'a>,
        what: &str,
    ) -> CheckResult<i64> {
        let expr = self.check_expression(written)?;
        self.require_constant_integer(expr, what)
    }

    /// Returns the value of a checked expression that must be a constant integer. `what` names it
    /// in the error.
    pub fn require_constant_integer(&mut self, expr: &'a Expr<'a>, what: &str) -> CheckResult<i64> {
        match self.evaluator().evaluate(expr).as_deref() {
            Some(&[(scalar, bits)]) if !scalar.is_float() => Ok(scalar.decode_int(bits)),
            Some(_) => self.cx.error(
                Code::TypeMismatch,
                expr.span,
                format!(
                    "{what} must be an integer, and this is `{}`",
                    self.cx.model.type_name(expr.ty)
                ),
            ),
            None => {
                let diagnostic = Diagnostic::error(
                    Code::NotConstant,
                    expr.span,
                    format!("{what} must be a constant"),
                );
                let is_uniform = expr
                    .outwards()
                    .any(|part| matches!(part.kind, ExprKind::Contents(_)));
                self.cx.fail(if is_uniform {
                    diagnostic
                        .help("a global is set by the application unless it is `static const`")
                } else {
                    diagnostic
                })
            }
        }
    }

    /// Returns a constant node for an expression that must be a scalar whose value is known.
    pub fn fold_to_scalar(&mut self, expr: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let expr = self.cx.build_conversion(expr, expr.ty.concrete());
        match self
            .cx
            .model
            .underlying_scalar(expr.ty)
            .and_then(|_| self.evaluator().evaluate(expr))
        {
            Some(leaves) => Ok(self
                .cx
                .rvalue(ExprKind::Constant(leaves[0].1), expr.ty, expr.span)),
            None => self.cx.error(
                Code::NotConstant,
                expr.span,
                "this must be a scalar that is known when the shader is compiled",
            ),
        }
    }
}

//! Checks the expressions whose value the language needs at compile time, such as an array's
//! length. `sema::constant_evaluation` computes the value, and this file reports it if there is
//! none.

use super::ExprChecker;
use crate::base::{Code, Diagnostic};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks an expression that must be a constant integer, and returns its value. `what` names it
    /// in the error, as in "a case label".
    pub fn check_constant_integer(
        &mut self,
        written: &ast::Expr<'a>,
        what: &str,
    ) -> CheckResult<i64> {
        let expr = self.check_expression(written)?;
        self.require_constant_integer(expr, what)
    }

    /// Like [`Self::check_constant_integer`], for an expression that has been checked.
    pub fn require_constant_integer(&mut self, expr: &'a Expr<'a>, what: &str) -> CheckResult<i64> {
        let Some(scalars) = self.evaluator().evaluate(expr) else {
            return self.cx.fail(not_constant_error(expr, what));
        };
        if let [(scalar, bits)] = scalars[..]
            && !scalar.is_float()
        {
            return Ok(scalar.decode_int(bits));
        }

        let given = self.cx.model.type_name(expr.ty);
        let message = format!("{what} must be an integer, and this is `{given}`");
        self.cx.error(Code::TypeMismatch, expr.span, message)
    }

    /// Returns a constant node for an expression that must be a scalar or an enum whose value is
    /// known. A literal becomes an `int` or a `float`.
    pub fn fold_to_scalar(&mut self, expr: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let expr = self.cx.build_conversion(expr, expr.ty.concrete());
        if self.cx.model.underlying_scalar(expr.ty).is_some()
            && let Some(bits) = self.evaluator().evaluate_scalar(expr)
        {
            return Ok(self.cx.rvalue(ExprKind::Constant(bits), expr.ty, expr.span));
        }

        let message = "this must be a scalar that is known when the shader is compiled";
        self.cx.error(Code::NotConstant, expr.span, message)
    }
}

#[cold]
fn not_constant_error<'a>(expr: &'a Expr<'a>, what: &str) -> Diagnostic {
    let message = format!("{what} must be a constant");
    let error = Diagnostic::error(Code::NotConstant, expr.span, message);

    // A global that is only `const` is a uniform, which lives in a constant buffer.
    let is_uniform = expr
        .outwards()
        .any(|part| matches!(part.kind, ExprKind::Contents(_)));
    if is_uniform {
        error.help("a global is set by the application unless it is `static const`")
    } else {
        error
    }
}

//! Checks an explicit cast, `(T)x`.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::tree::Expr;
use crate::syntax::ast;
use crate::types::Ty;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `(T)operand`.
    pub(super) fn check_cast(
        &mut self,
        cast: &ast::Cast<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let to = self
            .declarations()
            .resolve_type(cast.ty)
            .and_then(|element| {
                self.declarations()
                    .apply_dimensions(element, cast.dimensions)
            });
        let operand = self.check_expression(cast.operand)?;
        let to = to?;
        self.convert_explicitly(self.cx.with_coherence(operand, to.is_coherent), to.ty, span)
    }

    /// Converts an expression to a type as a cast does. It fails if no cast is allowed.
    pub(super) fn convert_explicitly(
        &mut self,
        expr: &'a Expr<'a>,
        to: Ty,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if to != Ty::VOID {
            self.declarations().require_complete(to, span)?;
        }
        if let Some(fault) = self.cx.model.cast_error(expr.ty, to) {
            let message = format!(
                "cannot cast `{}` to `{}`",
                self.cx.model.type_name(expr.ty),
                self.cx.model.type_name(to)
            );
            return self
                .cx
                .fail(Diagnostic::error(Code::InvalidCast, span, message).note(fault));
        }
        Ok(self.cx.bump.alloc(Expr {
            span,
            ..*self.cx.build_conversion(expr, to)
        }))
    }
}

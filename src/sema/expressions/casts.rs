//! Checks an explicit cast, `(T)x`. `sema::conversions` says which casts exist, and builds them.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::QualifiedType;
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
        // The operand is checked even if the type has an error.
        let to = self.resolve_cast_type(cast);
        let operand = self.check_expression(cast.operand)?;
        let to = to?;

        // An entry of a descriptor heap takes its coherence from the cast's type.
        let operand = self.cx.cast_coherence(operand, to.coherence);
        self.convert_explicitly(operand, to.ty, span)
    }

    /// Resolves the type in a cast's parentheses, which may have dimensions, as in `(float[4])v`.
    fn resolve_cast_type(&mut self, cast: &ast::Cast<'a>) -> CheckResult<QualifiedType> {
        let mut declarations = self.declarations();
        let element = declarations.resolve_type(cast.ty)?;
        declarations.apply_dimensions(element, cast.dimensions)
    }

    /// Converts an expression to a type as a cast does, and gives the result the cast's `span`. It
    /// fails if there is no such cast.
    pub(super) fn convert_explicitly(
        &mut self,
        expr: &'a Expr<'a>,
        to: Ty,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if to != Ty::VOID {
            self.declarations().require_complete(to, span)?;
        }
        if let Some(reason) = self.cx.model.cast_error(expr.ty, to) {
            let given = self.cx.model.type_name(expr.ty);
            let wanted = self.cx.model.type_name(to);
            let message = format!("cannot cast `{given}` to `{wanted}`");
            let error = Diagnostic::error(Code::InvalidCast, span, message).note(reason);
            return self.cx.fail(error);
        }

        let converted = self.cx.build_conversion(expr, to);
        Ok(self.cx.copy_with_span(converted, span))
    }
}

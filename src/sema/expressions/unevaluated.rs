//! Checks `sizeof`, which needs only the type of its operand and never evaluates it.

use super::ExprChecker;
use super::names::TypeOrValue;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::tree::Expr;
use crate::syntax::ast;
use crate::target::Majorness;
use crate::types::{LayoutRule, Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `sizeof(operand)`, where the operand may turn out to be a type.
    pub(super) fn check_size_of_operand(
        &mut self,
        operand: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let ty = match self.unevaluated(|this| this.check_type_or_value(operand))? {
            TypeOrValue::Type(qualified) => qualified.ty,
            TypeOrValue::Value(value) => value.ty,
        };
        self.size_of(ty, span)
    }

    /// Checks `sizeof(T)`, where the parser knows that `T` is a type.
    pub(super) fn check_size_of_type(
        &mut self,
        written: &ast::Type<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let qualified = self.declarations().resolve_type(written)?;
        self.size_of(qualified.ty, span)
    }

    /// Returns a `uint` constant with the number of bytes in a tightly packed `ty`.
    fn size_of(&mut self, ty: Ty, span: Span) -> CheckResult<&'a Expr<'a>> {
        self.declarations().require_complete(ty, span)?;
        if self.cx.model.program.is_unsound(ty) {
            return Err(ErrorReported);
        }
        if !self.cx.model.is_storable(ty) {
            let message = format!("`{}` has no size", self.cx.model.type_name(ty));
            let error = Diagnostic::error(Code::InvalidOperand, span, message)
                .note("only numbers, and structs and arrays of them, have one");
            return self.cx.fail(error);
        }

        let types = self.types();
        let layout = types.layout(ty, Majorness::default(), LayoutRule::Packed);
        let mut size = layout.size;

        // As in DXC, a min-precision scalar counts two bytes by itself or in an array, though it
        // takes four in a buffer.
        let innermost = types.innermost(ty);
        if innermost.is_scalar() && innermost.element().is_min_precision() {
            size /= 2;
        }
        Ok(self.cx.constant_expr(Scalar::U32, size.into(), span))
    }

    /// Runs `check` on an operand that is not evaluated, and then forgets the calls and the side
    /// effects that it recorded.
    pub fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let call_count = self.body.calls.len();
        let side_effect_count = self.body.side_effect_count;
        let was_unevaluated = std::mem::replace(&mut self.body.is_unevaluated, true);

        let result = check(self);

        self.body.is_unevaluated = was_unevaluated;
        self.body.calls.truncate(call_count);
        self.body.side_effect_count = side_effect_count;
        result
    }
}

//! Checks `sizeof` and `__decltype`, whose operands are never evaluated.

use super::ExprChecker;
use super::names::TypeOrValue;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast;
use crate::target::Majorness;
use crate::types::{LayoutRule, Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Runs `check` on an operand of `sizeof` or `__decltype`, which calls nothing and changes
    /// nothing.
    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (call_count, effects) = (self.body.calls.len(), self.body.side_effect_count);
        let was_unevaluated = std::mem::replace(&mut self.body.is_unevaluated, true);
        let result = check(self);
        self.body.is_unevaluated = was_unevaluated;
        self.body.calls.truncate(call_count);
        self.body.side_effect_count = effects;
        result
    }

    /// Checks `sizeof(operand)`, where the operand may turn out to be a type.
    pub(super) fn check_size_of_operand(
        &mut self,
        operand: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        match self.unevaluated(|this| this.check_type_or_value(operand))? {
            TypeOrValue::Type(qualified) => self.size_of(qualified.ty, span),
            TypeOrValue::Value(value) => self.size_of(value.ty, span),
        }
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

    fn size_of(&mut self, ty: Ty, span: Span) -> CheckResult<&'a Expr<'a>> {
        self.declarations().require_complete(ty, span)?;
        if !self.cx.model.is_storable(ty) {
            let message = format!("`{}` has no size", self.cx.model.type_name(ty));
            return self.cx.fail(
                Diagnostic::error(Code::InvalidOperand, span, message)
                    .note("only numbers, and structs and arrays of them, have one"),
            );
        }
        let mut size = self
            .types()
            .layout(ty, Majorness::default(), LayoutRule::Packed)
            .size;
        // As in DXC, a min-precision scalar counts two bytes by itself or in an array, though it
        // takes four in a buffer.
        let innermost = self.types().innermost(ty);
        if innermost.is_scalar() && innermost.element().is_min_precision() {
            size /= 2;
        }
        Ok(self.cx.constant_expr(Scalar::U32, size.into(), span))
    }

    /// Returns the type of `__decltype(operand)`. The name of a variable gives its declared type,
    /// `const` included.
    pub fn check_decltype(&mut self, operand: &ast::Expr<'a>) -> CheckResult<QualifiedType> {
        let value = self.unevaluated(|this| this.check_expression(operand))?;
        let is_const = match value.kind {
            _ if !matches!(
                operand.kind,
                ast::ExprKind::Name(_) | ast::ExprKind::Path(_)
            ) =>
            {
                false
            }
            ExprKind::Local(id) => self.cx.model.program.locals[id].is_const,
            ExprKind::Global(id) => self.cx.model.program.globals[id].is_const,
            ExprKind::Constant(_) => self.types().as_enum(value.ty).is_none(),
            _ => false,
        };
        Ok(QualifiedType {
            is_const,
            ..value.ty.concrete().into()
        })
    }
}

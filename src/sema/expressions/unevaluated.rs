//! Checks `sizeof` and `__decltype`, which need only the type of their operand and never evaluate
//! it.

use super::ExprChecker;
use super::names::TypeOrValue;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Expr, ExprKind};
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

    /// Returns the type of `__decltype(operand)`. The name of a variable gives its declared type,
    /// `const` included.
    pub fn check_decltype(&mut self, operand: &ast::Expr<'a>) -> CheckResult<QualifiedType> {
        let value = self.unevaluated(|this| this.check_expression(operand))?;
        let is_name = matches!(
            operand.kind,
            ast::ExprKind::Name(_) | ast::ExprKind::Path(_)
        );

        let mut qualified = QualifiedType::from(value.ty.concrete());
        qualified.is_const = is_name && self.is_declared_const(value);
        Ok(qualified)
    }

    /// Whether `value`, which a name gave, is a variable that is declared `const`.
    fn is_declared_const(&self, value: &Expr) -> bool {
        match value.kind {
            ExprKind::Local(id) => self.cx.model.program.locals[id].is_const,
            ExprKind::Global(id) => self.cx.model.program.globals[id].is_const,
            // The name of a `const` scalar gives its value, and so does an enumerator.
            ExprKind::Constant(_) => self.types().as_enum(value.ty).is_none(),
            _ => false,
        }
    }

    /// Runs `check` on an operand that is not evaluated, and then forgets the calls and the side
    /// effects that it recorded.
    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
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

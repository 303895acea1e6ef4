//! Checks `=` and the compound assignments such as `+=`, which `++` and `--` become too.

use super::ExprChecker;
use super::operands::{OperatorClass, classify_operator};
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, BinaryOp};
use crate::types::{Scalar, Ty};

/// The value of a compound assignment as an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UpdateResult {
    /// The target after the update, as in `i += 1` and `++i`. It can be assigned to again.
    NewValue,
    /// The target's value before the update, as in `i++`.
    OldValue,
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `target = value`, or with an `op` a compound assignment such as `target += value`.
    pub(super) fn check_assignment(
        &mut self,
        op: Option<BinaryOp>,
        written_target: &ast::Expr<'a>,
        written_value: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        self.reject_type_as_target(written_target)?;

        // Both sides are checked before either failure is passed on.
        let target = self.check_expression(written_target);
        let value = self.check_expression(written_value)?;
        let target = target?;

        match op {
            None => self.assign(target, written_target, value, span),
            Some(op) => self.assign_with_operator(op, target, written_target, value, span),
        }
    }

    /// Refuses `float = 1`, which parses as an assignment but is a declaration without its name.
    fn reject_type_as_target(&mut self, written: &ast::Expr<'a>) -> CheckResult<()> {
        let Some(qualified) = self.resolve_if_type(written)? else {
            return Ok(());
        };

        // The name that was left out will be unknown at its next use, which is not reported again.
        self.body.expects_unknown_name = true;
        let name = self.cx.model.type_name(qualified.ty);
        let message = format!("expected a variable's name after `{name}`");
        self.cx.error(Code::NotAValue, written.span, message)
    }

    /// Checks a plain `=` whose sides have been checked.
    fn assign(
        &mut self,
        target: &'a Expr<'a>,
        written_target: &ast::Expr<'a>,
        value: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        // A cast is not an lvalue, but `(Part)whole = value` may assign to the start of `whole`.
        if let ExprKind::Cast(whole) = target.kind
            && self.is_leading_part(target.ty, whole.ty)
        {
            self.require_assignable(whole, Some(written_target))?;
            self.body.side_effect_count += 1;

            let value = self.cx.convert_implicitly(value, target.ty)?;
            let assignment = ExprKind::Assign(target, value);
            return Ok(self.cx.rvalue(assignment, target.ty, span));
        }

        self.require_assignable(target, Some(written_target))?;
        self.body.side_effect_count += 1;

        // An entry of a descriptor heap takes its coherence from the target.
        let coherence = self.cx.model.declared_coherence(target).unwrap_or_default();
        self.cx.warn_of_coherence_change(value, coherence);
        let value = self.cx.with_coherence(value, coherence);
        let value = self.cx.convert_implicitly(value, target.ty)?;
        let assignment = ExprKind::Assign(target, value);
        // As in C++, the result is the target, so `(a = b) = c` is allowed.
        let assignable = true;
        Ok(self.cx.lvalue(assignment, target.ty, span, assignable))
    }

    /// Whether `whole` is a struct or an array whose first scalars have exactly the types of the
    /// scalars of `part`. A cast from one to the other then converts nothing.
    fn is_leading_part(&self, part: Ty, whole: Ty) -> bool {
        let model = &self.cx.model;
        !whole.is_numeric()
            && model.is_storable(whole)
            && !self.types().contents(whole).has_bit_fields
            && model.leaf_types(whole).starts_with(&model.leaf_types(part))
    }

    /// Checks `target op= value`, overloaded or built in, whose sides have been checked.
    fn assign_with_operator(
        &mut self,
        op: BinaryOp,
        target: &'a Expr<'a>,
        written_target: &ast::Expr<'a>,
        value: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if !target.ty.is_numeric() {
            let spelling = format!("{}=", op.spelling());
            if let Some(call) = self.try_overloaded_operator(&spelling, target, &[value], span) {
                return call;
            }
        }

        self.require_assignable(target, Some(written_target))?;
        self.check_compound_assignment(op, target, value, UpdateResult::NewValue, span)
    }

    /// Checks the built-in `target op= value`, for a target that is known to be assignable.
    pub(super) fn check_compound_assignment(
        &mut self,
        op: BinaryOp,
        target: &'a Expr<'a>,
        value: &'a Expr<'a>,
        result: UpdateResult,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let (Op::Binary(binary), class) = classify_operator(op) else {
            unreachable!("a comparison has no assigning form")
        };
        let spelling = op.spelling();

        let target_type = self.numeric_operand_type(target, spelling, class.operand_rule())?;
        let value_type = self.numeric_operand_type(value, spelling, class.operand_rule())?;
        if target_type.element() == Scalar::Bool && class != OperatorClass::Bitwise {
            let message = format!("a `bool` cannot be updated with `{spelling}`");
            let error = Diagnostic::error(Code::InvalidOperand, span, message)
                .help("use `|=`, `&=` or `^=`");
            return self.cx.fail(error);
        }

        // The operation has the target's shape. A shift's count takes its element type without a
        // warning about precision.
        let scalar = class.operation_scalar(target_type.element(), value_type.element());
        let mut operand = value;
        if class == OperatorClass::Shift {
            let count_type = value_type.with_element(scalar);
            operand = self.cx.build_conversion(operand, count_type);
        }
        let operation_type = target_type.with_element(scalar);
        let operand = self.cx.convert_implicitly(operand, operation_type)?;

        self.body.side_effect_count += 1;
        let gives_old = result == UpdateResult::OldValue;
        let update = ExprKind::Update {
            target,
            op: binary,
            operand,
            gives_old,
        };
        Ok(self.cx.lvalue(update, target.ty, span, !gives_old))
    }
}

//! Checks the unary and the binary operators, whose operands have been checked already.
//!
//! A struct may overload an operator, which is then a call. Otherwise the operands must be numbers
//! or enums, and are converted to the type that the operator computes in.

use super::ExprChecker;
use super::assignments::UpdateResult;
use super::operands::{OperandRule, OperatorClass, classify_operator};
use crate::base::{Code, Span};
use crate::ir::{Math, Op};
use crate::sema::context::CheckResult;
use crate::sema::tree::Expr;
use crate::syntax::ast::{self, BinaryOp, UnaryOp};
use crate::target::LanguageVersion;
use crate::types::{Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a prefix or a postfix operator. `written` is the syntax of its operand.
    pub(super) fn check_unary(
        &mut self,
        op: UnaryOp,
        operand: &'a Expr<'a>,
        written: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if self.types().as_struct(operand.ty).is_some()
            && let Some(call) = self.try_overloaded_operator(op.spelling(), operand, &[], span)
        {
            return call;
        }

        let rule = match op {
            UnaryOp::Complement => OperandRule::IntegersOnly,
            _ => OperandRule::AnyNumber,
        };
        let ty = self.numeric_operand_type(operand, op.spelling(), rule)?;
        let promoted = match ty.element() {
            Scalar::Bool => ty.with_element(Scalar::I32),
            _ => ty,
        };

        match op {
            UnaryOp::Plus => {
                let converted = self.cx.build_conversion(operand, promoted);
                // `+x` is the value of `x`, and cannot be assigned to.
                Ok(self.cx.rvalue(converted.kind, converted.ty, span))
            }
            UnaryOp::Negate => Ok(self.build_unary(Math::Neg, operand, promoted, span)),
            UnaryOp::Complement => Ok(self.build_unary(Math::Not, operand, promoted, span)),
            // The IR's `Not` inverts bits, which for a `bool` is the logical negation.
            UnaryOp::Not => {
                let booleans = ty.with_element(Scalar::Bool);
                Ok(self.build_unary(Math::Not, operand, booleans, span))
            }
            UnaryOp::PreIncrement
            | UnaryOp::PreDecrement
            | UnaryOp::PostIncrement
            | UnaryOp::PostDecrement => {
                self.require_assignable(operand, Some(written))?;
                self.check_increment(op, operand, span)
            }
        }
    }

    /// Converts `operand` to `ty`, and applies `math` to it.
    fn build_unary(
        &mut self,
        math: Math,
        operand: &'a Expr<'a>,
        ty: Ty,
        span: Span,
    ) -> &'a Expr<'a> {
        let operand = self.cx.build_conversion(operand, ty);
        self.build_operator(Op::Math(math), &[operand], ty, span)
    }

    /// Checks `++` or `--` as `target += 1` or `target -= 1`.
    fn check_increment(
        &mut self,
        op: UnaryOp,
        target: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let step = match op {
            UnaryOp::PreIncrement | UnaryOp::PostIncrement => BinaryOp::Add,
            _ => BinaryOp::Sub,
        };
        let result = match op {
            UnaryOp::PostIncrement | UnaryOp::PostDecrement => UpdateResult::OldValue,
            _ => UpdateResult::NewValue,
        };
        let one = self.cx.constant_expr(Scalar::LiteralInt, 1, span);
        self.check_compound_assignment(step, target, one, result, span)
    }

    /// Checks a binary operator that is not an assignment.
    pub(super) fn check_binary(
        &mut self,
        op: BinaryOp,
        mut left: &'a Expr<'a>,
        mut right: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let (ir_op, class) = classify_operator(op);
        let spelling = op.spelling();
        let is_comparison = matches!(ir_op, Op::Compare(_));

        if !left.ty.is_numeric() {
            if let Some(call) = self.try_overloaded_operator(spelling, left, &[right], span) {
                return call;
            }
            // Two values of one `enum class` can be compared, though they are not numbers.
            if is_comparison
                && left.ty == right.ty
                && let Some(scalar) = self.cx.model.underlying_scalar(left.ty)
            {
                left = self.cx.build_conversion(left, Ty::scalar(scalar));
                right = self.cx.build_conversion(right, Ty::scalar(scalar));
            }
        }

        let left_type = self.numeric_operand_type(left, spelling, class.operand_rule())?;
        let right_type = self.numeric_operand_type(right, spelling, class.operand_rule())?;
        if class == OperatorClass::Logical && self.cx.is_at_least(LanguageVersion::V2021) {
            return self.check_short_circuit(op, left, right, span);
        }

        // Find the type that the operator computes in.
        let shapes = (left_type.shape(), right_type.shape());
        let shape = self.require_common_shape(left, right, shapes, spelling, span)?;
        let scalar = if left.ty == right.ty || class == OperatorClass::Shift {
            class.operation_scalar(left_type.element(), right_type.element())
        } else {
            class.operation_scalar(
                scalar_beside_other_type(left, left_type),
                scalar_beside_other_type(right, right_type),
            )
        };
        let ty = Ty::numeric(scalar, shape);
        if op == BinaryOp::Rem && scalar == Scalar::F64 {
            let message = "`%` takes no doubles";
            return self.cx.error(Code::InvalidOperand, span, message);
        }

        let operands = [
            self.convert_operand(left, ty),
            self.convert_operand(right, ty),
        ];
        if is_comparison {
            let booleans = ty.with_element(Scalar::Bool);
            return Ok(self.build_operator(ir_op, &operands, booleans, span));
        }
        let result = self.build_operator(ir_op, &operands, ty, span);

        // As in DXC, two values of one enum, such as flags, combine to that enum.
        let is_one_enum = left.ty == right.ty && !left.ty.is_numeric();
        if is_one_enum && class != OperatorClass::Logical {
            return Ok(self.cx.build_conversion(result, left.ty));
        }
        Ok(result)
    }
}

/// Returns the element type that `operand` counts as when the other operand has a different type.
/// `numeric` is the operand's type as a number.
///
/// DXC takes an enum for an `int` there, whatever its underlying type. An enum of 64 bits keeps its
/// width here.
fn scalar_beside_other_type(operand: &Expr, numeric: Ty) -> Scalar {
    let is_enum = !operand.ty.is_numeric();
    if is_enum && numeric.element().bits() <= 32 {
        Scalar::I32
    } else {
        numeric.element()
    }
}

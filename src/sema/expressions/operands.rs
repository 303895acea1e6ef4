//! The rules that the built-in operators share: which operands they take, and the type that they
//! compute in.
//!
//! An operator works on each element. Its operands are first converted to one type, whose shape and
//! scalar are found separately:
//!
//! ```text
//! int3 * float      shape: 3 and 1 give 3      scalar: int and float give float      float3
//! ```

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::{Binary, Compare, Op};
use crate::sema::constant_evaluation::fold_scalar_op;
use crate::sema::context::CheckResult;
use crate::sema::conversions::{common_scalar, common_shape};
use crate::sema::tree::{Expr, ExprKind, Leaves};
use crate::syntax::ast::BinaryOp;
use crate::types::{Scalar, Shape, Ty};

/// The groups of binary operators that treat their operands alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperatorClass {
    Arithmetic,
    Shift,
    Bitwise,
    Equality,
    Order,
    Logical,
}

/// The element types that an operator takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OperandRule {
    AnyNumber,
    /// Integers and `bool`, but no floats.
    IntegersOnly,
}

/// Returns the IR's operation for a binary operator, and the operator's class.
pub fn classify_operator(op: BinaryOp) -> (Op, OperatorClass) {
    match op {
        BinaryOp::Add => (Op::Binary(Binary::Add), OperatorClass::Arithmetic),
        BinaryOp::Sub => (Op::Binary(Binary::Sub), OperatorClass::Arithmetic),
        BinaryOp::Mul => (Op::Binary(Binary::Mul), OperatorClass::Arithmetic),
        BinaryOp::Div => (Op::Binary(Binary::Div), OperatorClass::Arithmetic),
        BinaryOp::Rem => (Op::Binary(Binary::Rem), OperatorClass::Arithmetic),
        BinaryOp::Shl => (Op::Binary(Binary::Shl), OperatorClass::Shift),
        BinaryOp::Shr => (Op::Binary(Binary::Shr), OperatorClass::Shift),
        BinaryOp::BitAnd => (Op::Binary(Binary::And), OperatorClass::Bitwise),
        BinaryOp::BitOr => (Op::Binary(Binary::Or), OperatorClass::Bitwise),
        BinaryOp::BitXor => (Op::Binary(Binary::Xor), OperatorClass::Bitwise),
        BinaryOp::Eq => (Op::Compare(Compare::Eq), OperatorClass::Equality),
        BinaryOp::Ne => (Op::Compare(Compare::Ne), OperatorClass::Equality),
        BinaryOp::Lt => (Op::Compare(Compare::Lt), OperatorClass::Order),
        BinaryOp::Le => (Op::Compare(Compare::Le), OperatorClass::Order),
        BinaryOp::Gt => (Op::Compare(Compare::Gt), OperatorClass::Order),
        BinaryOp::Ge => (Op::Compare(Compare::Ge), OperatorClass::Order),
        BinaryOp::And => (Op::Binary(Binary::And), OperatorClass::Logical),
        BinaryOp::Or => (Op::Binary(Binary::Or), OperatorClass::Logical),
    }
}

impl OperatorClass {
    pub fn operand_rule(self) -> OperandRule {
        match self {
            Self::Shift | Self::Bitwise => OperandRule::IntegersOnly,
            _ => OperandRule::AnyNumber,
        }
    }

    /// Returns the element type that the operator computes in, given those of its operands.
    pub fn operation_scalar(self, left: Scalar, right: Scalar) -> Scalar {
        let scalar = match self {
            Self::Logical => Scalar::Bool,
            // A shift has the type of its left operand. If only that one is a literal, it becomes
            // `uint` when shifted by a `uint`, and otherwise `int`.
            Self::Shift if left.is_literal() && !right.is_literal() => match right {
                Scalar::U32 => Scalar::U32,
                _ => Scalar::I32,
            },
            Self::Shift => left,
            _ => common_scalar(left, right),
        };

        let promotes_bool = matches!(self, Self::Arithmetic | Self::Shift | Self::Order);
        if scalar == Scalar::Bool && promotes_bool {
            Scalar::I32
        } else {
            scalar
        }
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns the numeric type of an operand, and refuses an operand that breaks `rule`.
    /// `spelling` is the operator, for the error.
    pub(super) fn numeric_operand_type(
        &mut self,
        operand: &Expr,
        spelling: &str,
        rule: OperandRule,
    ) -> CheckResult<Ty> {
        let expected = match self.cx.model.as_numeric_type(operand.ty) {
            Some(ty) if rule == OperandRule::IntegersOnly && ty.element().is_float() => "integers",
            Some(ty) => return Ok(ty),
            None => "numbers",
        };

        let given = self.cx.model.type_name(operand.ty);
        let message = format!("`{spelling}` takes {expected}, and this is `{given}`");
        self.cx.error(Code::InvalidOperand, operand.span, message)
    }

    /// Returns the shape that two operands are converted to, and refuses `shapes` that do not fit
    /// each other. The operands themselves and the operator's `spelling` are for the error.
    pub(super) fn require_common_shape(
        &mut self,
        left: &Expr,
        right: &Expr,
        shapes: (Shape, Shape),
        spelling: &str,
        span: Span,
    ) -> CheckResult<Shape> {
        if let Some(shape) = common_shape(shapes.0, shapes.1) {
            return Ok(shape);
        }

        let left_name = self.cx.model.type_name(left.ty);
        let right_name = self.cx.model.type_name(right.ty);
        let message = format!("`{spelling}` cannot combine `{left_name}` and `{right_name}`");
        let mut error = Diagnostic::error(Code::InvalidOperand, span, message)
            .related(left.span, left_name)
            .related(right.span, right_name);
        if spelling == "*" {
            error = error.help("`*` is elementwise; the matrix product is `mul(a, b)`");
        }
        self.cx.fail(error)
    }

    /// Converts an operand to the type that an operator computes in. Only a truncation gets a
    /// warning.
    pub(super) fn convert_operand(&mut self, operand: &'a Expr<'a>, ty: Ty) -> &'a Expr<'a> {
        if operand.ty.is_numeric() && operand.ty.lanes() > ty.lanes() {
            self.cx.warn_of_lossy_conversion(operand, ty);
        }
        self.cx.build_conversion(operand, ty)
    }

    /// Builds the node that applies `op` to operands that have been converted.
    ///
    /// Scalar constants are folded at once, because the 64-bit types of literals exist only in the
    /// checker.
    pub(super) fn build_operator(
        &self,
        op: Op,
        operands: &[&'a Expr<'a>],
        ty: Ty,
        span: Span,
    ) -> &'a Expr<'a> {
        let kind = match fold_operator(op, operands, ty) {
            Some(bits) => ExprKind::Constant(bits),
            None => ExprKind::Apply(op, self.cx.bump.alloc_slice_copy(operands)),
        };
        self.cx.rvalue(kind, ty, span)
    }
}

/// Returns the bits of an operator's result, if all its operands are scalar constants.
fn fold_operator(op: Op, operands: &[&Expr], result: Ty) -> Option<u64> {
    let mut constants = Leaves::new();
    for operand in operands {
        let ExprKind::Constant(bits) = operand.kind else {
            return None;
        };
        constants.push((operand.ty.element(), bits));
    }
    fold_scalar_op(op, &constants, result.element())
}

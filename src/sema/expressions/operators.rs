//! Checks the unary and binary operators, and finds the type that each computes in.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::{Binary, Compare, Math, Op};
use crate::sema::constant_evaluation::fold_scalar_op;
use crate::sema::context::CheckResult;
use crate::sema::conversions::{common_scalar, common_shape};
use crate::sema::tree::{Expr, ExprKind, Leaves};
use crate::syntax::ast::{self, BinaryOp, UnaryOp};
use crate::target::LanguageVersion;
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

/// The element type that an operator works in.
pub fn operation_scalar(class: OperatorClass, left: Scalar, right: Scalar) -> Scalar {
    let scalar = match class {
        OperatorClass::Logical => Scalar::Bool,
        OperatorClass::Shift if left.is_literal() && !right.is_literal() => {
            Scalar::I32.integer(right != Scalar::U32)
        }
        OperatorClass::Shift => left,
        _ => common_scalar(left, right),
    };
    if scalar == Scalar::Bool
        && matches!(
            class,
            OperatorClass::Arithmetic | OperatorClass::Shift | OperatorClass::Order
        )
    {
        Scalar::I32
    } else {
        scalar
    }
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Builds an operator's node. Scalar constants are folded at once, because literal types exist
    /// only while they are.
    pub(super) fn build_operator(
        &self,
        op: Op,
        operands: &[&'a Expr<'a>],
        ty: Ty,
        span: Span,
    ) -> &'a Expr<'a> {
        let leaf = |operand: &&Expr| {
            if let ExprKind::Constant(bits) = operand.kind {
                Some((operand.ty.element(), bits))
            } else {
                None
            }
        };
        let leaves = || operands.iter().filter_map(leaf).collect::<Leaves>();
        let is_constant = operands.iter().all(|operand| leaf(operand).is_some());
        match is_constant
            .then(|| fold_scalar_op(op, &leaves(), ty.element()))
            .flatten()
        {
            Some(bits) => self.cx.rvalue(ExprKind::Constant(bits), ty, span),
            None => self.cx.rvalue(
                ExprKind::Apply(op, self.cx.bump.alloc_slice_copy(operands)),
                ty,
                span,
            ),
        }
    }

    /// Returns the numeric type of an operand of the operator `spelling`, and refuses any other
    /// operand.
    pub(super) fn numeric_operand_type(
        &mut self,
        operand: &Expr,
        spelling: &str,
        needs_integer: bool,
    ) -> CheckResult<Ty> {
        let needs = match self.cx.model.as_numeric_type(operand.ty) {
            Some(ty) if needs_integer && ty.element().is_float() => "integers",
            Some(ty) => return Ok(ty),
            None => "numbers",
        };
        self.cx.error(
            Code::InvalidOperand,
            operand.span,
            format!(
                "`{spelling}` takes {needs}, and this is `{}`",
                self.cx.model.type_name(operand.ty)
            ),
        )
    }

    /// Checks a prefix or a postfix operator.
    pub(super) fn check_unary(
        &mut self,
        op: UnaryOp,
        written: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let operand = self.check_expression(written)?;
        if self.types().as_struct(operand.ty).is_some()
            && let Some(call) = self.try_overloaded_operator(op.spelling(), operand, &[], span)
        {
            return call;
        }
        let ty = self.numeric_operand_type(operand, op.spelling(), op == UnaryOp::Complement)?;
        let number = if ty.element() == Scalar::Bool {
            ty.with_element(Scalar::I32)
        } else {
            ty
        };
        let (math, ty) = match op {
            UnaryOp::Plus => {
                return Ok(self.cx.bump.alloc(Expr {
                    assignable: false,
                    span,
                    ..*self.cx.build_conversion(operand, number)
                }));
            }
            UnaryOp::Negate => (Math::Neg, number),
            UnaryOp::Complement => (Math::Not, number),
            UnaryOp::Not => (Math::Not, ty.with_element(Scalar::Bool)),
            _ => {
                let step = if matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement) {
                    BinaryOp::Add
                } else {
                    BinaryOp::Sub
                };
                self.require_assignable(operand, Some(written))?;
                let gives_old = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
                return self.check_compound_assignment(
                    step,
                    operand,
                    self.cx.constant_expr(Scalar::LiteralInt, 1, span),
                    gives_old,
                    span,
                );
            }
        };
        let operand = self.cx.build_conversion(operand, ty);
        Ok(self.build_operator(Op::Math(math), &[operand], ty, span))
    }

    /// Returns the shape that two operands are converted to, and reports shapes that do not fit
    /// each other.
    pub(super) fn require_common_shape(
        &mut self,
        left: &Expr,
        right: &Expr,
        shapes: (Shape, Shape),
        spelling: &str,
        span: Span,
    ) -> CheckResult<Shape> {
        common_shape(shapes.0, shapes.1).ok_or_else(|| {
            let (first, second) = (
                self.cx.model.type_name(left.ty),
                self.cx.model.type_name(right.ty),
            );
            let message = format!("`{spelling}` cannot combine `{first}` and `{second}`");
            let diagnostic = Diagnostic::error(Code::InvalidOperand, span, message)
                .related(left.span, first)
                .related(right.span, second);
            self.cx.report(if spelling == "*" {
                diagnostic.help("`*` is elementwise; the matrix product is `mul(a, b)`")
            } else {
                diagnostic
            })
        })
    }

    /// Checks a binary operator whose operands have been checked.
    pub(super) fn check_binary(
        &mut self,
        op: BinaryOp,
        mut left: &'a Expr<'a>,
        mut right: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let ((ir_op, class), spelling) = (classify_operator(op), op.spelling());
        if !left.ty.is_numeric() {
            if let Some(call) = self.try_overloaded_operator(spelling, left, &[right], span) {
                return call;
            }
            // Two values of one `enum class` compare, though they are not numbers.
            if let (Some(scalar), Op::Compare(_), true) = (
                self.cx.model.underlying_scalar(left.ty),
                ir_op,
                left.ty == right.ty,
            ) {
                (left, right) = (
                    self.cx.build_conversion(left, Ty::scalar(scalar)),
                    self.cx.build_conversion(right, Ty::scalar(scalar)),
                );
            }
        }
        let needs_integer = matches!(class, OperatorClass::Shift | OperatorClass::Bitwise);
        let (first, second) = (
            self.numeric_operand_type(left, spelling, needs_integer)?,
            self.numeric_operand_type(right, spelling, needs_integer)?,
        );
        if class == OperatorClass::Logical && self.cx.is_at_least(LanguageVersion::V2021) {
            return self.check_short_circuit(op, left, right, span);
        }
        let shape = self.require_common_shape(
            left,
            right,
            (first.shape(), second.shape()),
            spelling,
            span,
        )?;
        // Beside another type, DXC takes an enum for an `int` whatever its base. One of 64 bits
        // keeps its width here.
        let element = |operand: &Expr, number: Ty| {
            let is_mixed_enum =
                !operand.ty.is_numeric() && left.ty != right.ty && class != OperatorClass::Shift;
            if is_mixed_enum && number.element().bits() <= 32 {
                Scalar::I32
            } else {
                number.element()
            }
        };
        let ty = Ty::numeric(
            operation_scalar(class, element(left, first), element(right, second)),
            shape,
        );
        if op == BinaryOp::Rem && ty.element() == Scalar::F64 {
            return self
                .cx
                .error(Code::InvalidOperand, span, "`%` takes no doubles");
        }
        // As in DXC, flags of one enum combine to that enum.
        let enumeration = Some(left.ty).filter(|&same| same == right.ty && !same.is_numeric());
        let (left, right) = (
            self.convert_operand(left, ty),
            self.convert_operand(right, ty),
        );
        if matches!(ir_op, Op::Compare(_)) {
            return Ok(self.build_operator(
                ir_op,
                &[left, right],
                ty.with_element(Scalar::Bool),
                span,
            ));
        }
        Ok(self.cx.build_conversion(
            self.build_operator(ir_op, &[left, right], ty, span),
            enumeration
                .filter(|_| class != OperatorClass::Logical)
                .unwrap_or(ty),
        ))
    }

    /// Converts an operand to the type that an operator computes in. Only a truncation is worth a
    /// warning.
    pub(super) fn convert_operand(&mut self, operand: &'a Expr<'a>, ty: Ty) -> &'a Expr<'a> {
        if operand.ty.is_numeric() && operand.ty.lanes() > ty.lanes() {
            self.cx.warn_of_lossy_conversion(operand, ty);
        }
        self.cx.build_conversion(operand, ty)
    }
}

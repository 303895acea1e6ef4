//! Checks `?:`, and the `&&` and `||` of HLSL 2021.
//!
//! Before HLSL 2021 these operators work on each element of a vector, and evaluate every operand.
//! From HLSL 2021 on they take a scalar condition and short-circuit, and all three become an
//! [`ExprKind::Choose`]:
//!
//! ```text
//! a && b    is    a ? b : false
//! a || b    is    a ? true : b
//! ```

use std::cmp::Ordering;

use super::ExprChecker;
use super::operands::OperandRule;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::conversions::common_scalar;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::BinaryOp;
use crate::target::LanguageVersion;
use crate::types::{Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks HLSL 2021's `&&` or `||`, whose operands have been checked and are numbers.
    pub(super) fn check_short_circuit(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let is_and = op == BinaryOp::And;
        for operand in [left, right] {
            if operand.ty.is_numeric() && operand.ty.lanes() > 1 {
                let replacement = if is_and { "and(a, b)" } else { "or(a, b)" };
                return self.report_non_scalar_condition(operand, op.spelling(), replacement);
            }
        }

        let left = self.cx.build_conversion(left, Ty::BOOL);
        let right = self.cx.build_conversion(right, Ty::BOOL);
        if is_and {
            let constant_false = self.cx.constant_expr(Scalar::Bool, 0, span);
            Ok(self.fold_or_build_choice(left, right, constant_false, span))
        } else {
            let constant_true = self.cx.constant_expr(Scalar::Bool, 1, span);
            Ok(self.fold_or_build_choice(left, constant_true, right, span))
        }
    }

    /// Checks `test ? then : otherwise`, whose operands have been checked.
    pub fn check_conditional(
        &mut self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let short_circuits = self.cx.is_at_least(LanguageVersion::V2021);
        let test_type = self.numeric_operand_type(test, "?:", OperandRule::AnyNumber)?;
        let is_202x = self.cx.is_at_least(LanguageVersion::V202x);
        if is_202x && let Some(scalar) = scalar_by_cpp_rules(then.ty, otherwise.ty) {
            // Here DXC lets a vector be the condition, and tests its first element.
            let test = self.cx.convert_implicitly(test, Ty::BOOL)?;
            let then = self.convert_operand(then, Ty::scalar(scalar));
            let otherwise = self.convert_operand(otherwise, Ty::scalar(scalar));
            return Ok(self.choose_between_numbers(test, then, otherwise, span));
        }
        if short_circuits && test_type.lanes() > 1 {
            return self.report_non_scalar_condition(test, "?:", "select(condition, a, b)");
        }
        let Some((then_type, otherwise_type)) = self.numeric_side_types(then, otherwise) else {
            return self.check_non_numeric_conditional(test, then, otherwise, span);
        };

        // The two sides give the result its scalar, and all three operands give it its shape.
        let shapes = (then_type.shape(), otherwise_type.shape());
        let shape = self.require_common_shape(then, otherwise, shapes, "?:", span)?;
        let shapes = (shape, test_type.shape());
        let shape = self.require_common_shape(then, test, shapes, "?:", span)?;
        let scalar = common_scalar(then_type.element(), otherwise_type.element());
        let ty = Ty::numeric(scalar, shape);

        let condition_type = if short_circuits {
            Ty::BOOL
        } else {
            ty.with_element(Scalar::Bool)
        };
        let test = self.convert_operand(test, condition_type);
        let then = self.convert_operand(then, ty);
        let otherwise = self.convert_operand(otherwise, ty);
        if !short_circuits {
            return Ok(self.build_operator(Op::Select, &[test, then, otherwise], ty, span));
        }
        Ok(self.choose_between_numbers(test, then, otherwise, span))
    }

    /// Builds a `?:` of numbers that short-circuits, from operands that have been converted.
    fn choose_between_numbers(
        &self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        // For SPIR-V, DXC translates both sides even if the test is constant, and a call on the
        // dead side may reserve a binding for a counter.
        if self.cx.target_rules.keeps_dead_conditional_side
            && (then.may_have_effects() || otherwise.may_have_effects())
        {
            return self.build_choice(test, then, otherwise, span);
        }
        self.fold_or_build_choice(test, then, otherwise, span)
    }

    /// Returns the types of both sides of a `?:` as numbers. Two values of one enum are not taken
    /// as numbers, so that the result has the enum's type.
    fn numeric_side_types(&self, then: &Expr, otherwise: &Expr) -> Option<(Ty, Ty)> {
        if then.ty == otherwise.ty && !then.ty.is_numeric() {
            return None;
        }
        let then_type = self.cx.model.as_numeric_type(then.ty)?;
        let otherwise_type = self.cx.model.as_numeric_type(otherwise.ty)?;
        Some((then_type, otherwise_type))
    }

    /// Checks a `?:` of structs, arrays, resources or enums, which short-circuits in every version.
    /// It has the type of `then` if `otherwise` converts to that, and else the type of `otherwise`.
    fn check_non_numeric_conditional(
        &mut self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let ty = match self.cx.model.conversion_cost(otherwise.ty, then.ty) {
            Some(_) => then.ty,
            None => otherwise.ty,
        };

        let test = self.cx.convert_to_condition(test)?;
        let then = self.cx.convert_implicitly(then, ty)?;
        let otherwise = self.cx.convert_implicitly(otherwise, ty)?;
        Ok(self.fold_or_build_choice(test, then, otherwise, span))
    }

    /// Returns the side that a constant `test` chooses, or else a node that chooses at run time.
    fn fold_or_build_choice(
        &self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let chosen = match test.kind {
            ExprKind::Constant(0) => otherwise,
            ExprKind::Constant(_) => then,
            _ => return self.build_choice(test, then, otherwise, span),
        };
        // The new node differs only in that it cannot be assigned to, like any other `?:`.
        self.cx.rvalue(chosen.kind, chosen.ty, chosen.span)
    }

    fn build_choice(
        &self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        let choice = ExprKind::Choose {
            test,
            then,
            otherwise,
        };
        self.cx.rvalue(choice, then.ty, span)
    }

    /// Reports a vector or a matrix as a condition of the operator `spelling`. `replacement` is the
    /// intrinsic that takes one.
    #[cold]
    fn report_non_scalar_condition<T>(
        &mut self,
        operand: &Expr,
        spelling: &str,
        replacement: &str,
    ) -> CheckResult<T> {
        let given = self.cx.model.type_name(operand.ty);
        let message = format!("`{spelling}` needs a scalar in HLSL 2021, and this is `{given}`");
        let help =
            format!("write `{replacement}`, which works on each element, or pass `-HV 2018`");
        let error = Diagnostic::error(Code::VectorCondition, operand.span, message).help(help);
        self.cx.fail(error)
    }
}

/// Returns the type of an HLSL 202x `?:` whose sides have these types, if C++'s rules give it. They
/// do for two scalars. Narrow integers that differ become `int`, and then the wider type wins.
fn scalar_by_cpp_rules(then: Ty, otherwise: Ty) -> Option<Scalar> {
    if !then.is_scalar() || !otherwise.is_scalar() {
        return None;
    }
    let sides = [then.element(), otherwise.element()];
    if sides.iter().all(|side| side.is_min_precision()) {
        return None;
    }
    // An integer takes the type of the float beside it, and every float ranks above it.
    if sides[0].is_float() != sides[1].is_float() {
        return Some(sides[0].max(sides[1]));
    }
    if then == otherwise
        || sides
            .iter()
            .any(|side| side.is_float() || side.is_min_precision())
    {
        return Some(common_scalar(sides[0], sides[1]));
    }

    let [first, second] = sides.map(|side| match side {
        Scalar::Bool | Scalar::I16 | Scalar::U16 => Scalar::I32,
        _ => side,
    });
    match first.bits().cmp(&second.bits()) {
        Ordering::Less => Some(second),
        Ordering::Equal => Some(common_scalar(first, second)),
        Ordering::Greater => Some(first),
    }
}

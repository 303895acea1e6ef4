//! Checks `?:`, and the `&&` and `||` of HLSL 2021, which evaluate only the operands that they
//! need.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::Op;
use crate::sema::context::CheckResult;
use crate::sema::conversions::common_scalar;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::BinaryOp;
use crate::target::LanguageVersion;
use crate::types::{Scalar, Ty};

impl<'a> ExprChecker<'a, '_, '_> {
    fn needs_scalar<T>(&mut self, operand: &Expr, spelling: &str, instead: &str) -> CheckResult<T> {
        let message = format!(
            "`{spelling}` needs a scalar in HLSL 2021, and this is `{}`",
            self.cx.model.type_name(operand.ty)
        );
        let help = format!("write `{instead}`, which works on each element, or pass `-HV 2018`");
        self.cx
            .fail(Diagnostic::error(Code::VectorCondition, operand.span, message).help(help))
    }

    /// Checks HLSL 2021's `&&` or `||`, which takes scalars and may skip its right operand.
    pub(super) fn check_short_circuit(
        &mut self,
        op: BinaryOp,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let is_and = op == BinaryOp::And;
        if let Some(wide) = [left, right]
            .into_iter()
            .find(|operand| operand.ty.is_numeric() && operand.ty.lanes() > 1)
        {
            return self.needs_scalar(
                wide,
                op.spelling(),
                if is_and { "and(a, b)" } else { "or(a, b)" },
            );
        }
        let (test, rest) = (
            self.cx.build_conversion(left, Ty::BOOL),
            self.cx.build_conversion(right, Ty::BOOL),
        );
        let decided = self.cx.constant_expr(Scalar::Bool, (!is_and).into(), span);
        Ok(if is_and {
            self.choose(test, rest, decided, span)
        } else {
            self.choose(test, decided, rest, span)
        })
    }

    fn choose(
        &self,
        test: &'a Expr<'a>,
        then: &'a Expr<'a>,
        otherwise: &'a Expr<'a>,
        span: Span,
    ) -> &'a Expr<'a> {
        match test.kind {
            ExprKind::Constant(truth) => self.cx.bump.alloc(Expr {
                assignable: false,
                ..*if truth != 0 { then } else { otherwise }
            }),
            _ => self.cx.rvalue(
                ExprKind::Choose {
                    test,
                    then,
                    otherwise,
                },
                then.ty,
                span,
            ),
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
        let (test_shape, is_lazy) = (
            self.numeric_operand_type(test, "?:", false)?.shape(),
            self.cx.is_at_least(LanguageVersion::V2021),
        );
        if is_lazy && test_shape.count() > 1 {
            return self.needs_scalar(test, "?:", "select(condition, a, b)");
        }
        let sides = self
            .cx
            .model
            .as_numeric_type(then.ty)
            .zip(self.cx.model.as_numeric_type(otherwise.ty))
            .filter(|_| then.ty.is_numeric() || then.ty != otherwise.ty);
        let Some((first, second)) = sides else {
            let ty = if self
                .cx
                .model
                .conversion_cost(otherwise.ty, then.ty)
                .is_some()
            {
                then.ty
            } else {
                otherwise.ty
            };
            let (test, then, otherwise) = (
                self.cx.convert_to_condition(test)?,
                self.cx.convert_implicitly(then, ty)?,
                self.cx.convert_implicitly(otherwise, ty)?,
            );
            return Ok(self.choose(test, then, otherwise, span));
        };
        let shape = self.require_common_shape(
            then,
            otherwise,
            (first.shape(), second.shape()),
            "?:",
            span,
        )?;
        let shape = self.require_common_shape(then, test, (shape, test_shape), "?:", span)?;
        let ty = Ty::numeric(common_scalar(first.element(), second.element()), shape);
        let test = self.convert_operand(
            test,
            if is_lazy {
                Ty::BOOL
            } else {
                ty.with_element(Scalar::Bool)
            },
        );
        let (then, otherwise) = (
            self.convert_operand(then, ty),
            self.convert_operand(otherwise, ty),
        );
        Ok(
            if is_lazy
                && self.cx.target_rules.keeps_dead_conditional_side
                && (then.may_have_effects() || otherwise.may_have_effects())
            {
                // DXC translates both sides even if the test is constant, and a call may set a
                // counter's binding aside.
                self.cx.rvalue(
                    ExprKind::Choose {
                        test,
                        then,
                        otherwise,
                    },
                    ty,
                    span,
                )
            } else if is_lazy {
                self.choose(test, then, otherwise, span)
            } else {
                self.build_operator(Op::Select, &[test, then, otherwise], ty, span)
            },
        )
    }
}

//! Builds the typed tree for a conversion that is known to be allowed, and folds it for a constant.

use super::literal_range::LiteralRange;
use crate::ir::Op;
use crate::sema::constant_evaluation::convert_leaf;
use crate::sema::context::CheckContext;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Scalar, Ty};

impl<'a> CheckContext<'a, '_> {
    /// Returns `expr` converted to `to`. The caller knows that the conversion is allowed.
    #[inline]
    pub fn build_conversion(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        if expr.ty == to {
            expr
        } else {
            self.conversion(expr, to)
        }
    }

    fn conversion(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let (from, span) = (expr.ty, expr.span);
        // SPIR-V keeps the side that a constant test rules out, but not under a conversion, where
        // DXC folds it away.
        if let ExprKind::Choose {
            test:
                &Expr {
                    kind: ExprKind::Constant(truth),
                    ..
                },
            then,
            otherwise,
        } = expr.kind
            && let chosen @ Expr {
                kind: ExprKind::Constant(_),
                ..
            } = if truth != 0 { then } else { otherwise }
        {
            return self.build_conversion(chosen, to);
        }
        if let (ExprKind::Constant(bits), Some(source)) =
            (expr.kind, self.model.underlying_scalar(from))
            && let Some(target) = self
                .model
                .underlying_scalar(to)
                .or(to.as_numeric().map(|numeric| numeric.0))
            && let Some((_, bits)) = convert_leaf((source, bits), target)
        {
            let is_whole = self.model.underlying_scalar(to).is_some();
            let constant = self.rvalue(
                ExprKind::Constant(bits),
                if is_whole { to } else { Ty::scalar(target) },
                span,
            );
            return if is_whole {
                constant
            } else {
                self.rvalue(ExprKind::Cast(constant), to, span)
            };
        }
        if from.is_numeric() && to.is_numeric() {
            let expr = if from.element().is_literal() {
                self.retyped_literal(expr, to.element())
            } else {
                expr
            };
            let keeps_place = expr.assignable
                && from.is_vector()
                && from.element() == to.element()
                && !to.is_matrix()
                && to.lanes() <= from.lanes();
            let kind = if keeps_place {
                ExprKind::Swizzle(expr, &[0, 1, 2, 3][..to.lanes().into()])
            } else {
                ExprKind::Cast(expr)
            };
            return if expr.ty == to {
                expr
            } else {
                self.lvalue(kind, to, span, keeps_place)
            };
        }
        if from.is_numeric() && from.element().is_literal() {
            // Each part of an aggregate is converted from the literal's whole value.
            let whole = match expr.kind {
                _ if !from.element().is_float() => LiteralRange::of(&[expr]).narrowest_type(),
                ExprKind::Constant(_) => Scalar::F64,
                _ => Scalar::F32,
            };
            let whole = self.build_conversion(expr, from.with_element(whole));
            return self.rvalue(ExprKind::Cast(whole), to, span);
        }
        if Some(from) == self.model.builtins.heap_entry_type {
            return self.retyped_descriptor(expr, to);
        }
        match self.model.program.types.as_resource(from) {
            Some(buffer)
                if buffer.holds_constants()
                    && self.model.program.types.as_resource(to).is_none() =>
            {
                self.build_conversion(
                    self.rvalue(ExprKind::Contents(expr), buffer.element, span),
                    to,
                )
            }
            _ if self.model.base_distance(from, to).is_some() => self.base_subobject(expr, to),
            _ => self.rvalue(ExprKind::Cast(expr), to, span),
        }
    }

    fn retyped_descriptor(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let kind = match expr.kind {
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: self.build_conversion(then, to),
                otherwise: self.build_conversion(otherwise, to),
            },
            ExprKind::HeapEntry { .. } => expr.kind,
            _ => ExprKind::Cast(expr),
        };
        self.rvalue(kind, to, expr.span)
    }

    /// An expression of a literal type is computed in 32 bits. So that its literals lose nothing,
    /// the wanted type is pushed down to them: through choices and copies always, and through
    /// arithmetic when it is 64 bits wide.
    fn retyped_literal(&mut self, expr: &'a Expr<'a>, scalar: Scalar) -> &'a Expr<'a> {
        let (literal, bump) = (expr.ty.element(), self.bump);
        let mut retype = |part: &'a Expr<'a>| match part.ty.as_numeric() {
            Some((element, _)) if element.is_literal() => {
                self.build_conversion(part, part.ty.with_element(scalar))
            }
            _ => part,
        };
        let widens = scalar.bits() == 64 && scalar.is_float() == literal.is_float();
        let kind = match expr.kind {
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: retype(then),
                otherwise: retype(otherwise),
            },
            ExprKind::Swizzle(whole, lanes) => ExprKind::Swizzle(retype(whole), lanes),
            ExprKind::Cast(part)
                if part
                    .ty
                    .as_numeric()
                    .is_some_and(|(element, _)| element == literal) =>
            {
                ExprKind::Cast(retype(part))
            }
            ExprKind::Apply(op, operands) if op == Op::Select || widens => ExprKind::Apply(
                op,
                bump.alloc_slice_fill_iter(operands.iter().map(|operand| retype(operand))),
            ),
            _ => return expr,
        };
        self.rvalue(kind, expr.ty.with_element(scalar), expr.span)
    }
}

//! Builds the typed tree for a conversion that is known to be allowed.
//!
//! Most conversions become an [`ExprKind::Cast`]. These do not, or not only:
//!
//! ```text
//! (float)1                  is folded to the constant 1.0
//! (float2)v                 is the swizzle `v.xy` if `v` is a variable, so it can be assigned to
//! (double)(c ? 0.1 : 0.2)   is `c ? 0.1L : 0.2L`, so that the literals keep their precision
//! (Base)derived             is the field that holds the base
//! (S)constantBuffer         is the buffer's contents
//! (Texture2D)heap[i]        is the same entry of the heap, with the resource's type
//! ```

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
            self.convert_to_other_type(expr, to)
        }
    }

    fn convert_to_other_type(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        // For SPIR-V, a `?:` keeps the side that a constant test rules out. But DXC folds that side
        // away under a conversion.
        if let Some(chosen) = chosen_constant(expr) {
            return self.build_conversion(chosen, to);
        }
        if let Some(folded) = self.convert_constant(expr, to) {
            return folded;
        }

        let from = expr.ty;
        if from.is_numeric() && to.is_numeric() {
            self.convert_numeric(expr, to)
        } else if from.is_numeric() && from.element().is_literal() {
            self.convert_literal_to_non_numeric(expr, to)
        } else if Some(from) == self.model.builtins.heap_entry_type {
            self.convert_heap_entry(expr, to)
        } else {
            self.convert_non_numeric(expr, to)
        }
    }

    /// Folds the conversion of a scalar constant to an enum or a numeric type. Any other conversion
    /// gives `None`.
    fn convert_constant(&self, expr: &Expr, to: Ty) -> Option<&'a Expr<'a>> {
        let ExprKind::Constant(bits) = expr.kind else {
            return None;
        };
        let constant = (self.model.underlying_scalar(expr.ty)?, bits);

        if let Some(scalar) = self.model.underlying_scalar(to) {
            let (_, bits) = convert_leaf(constant, scalar)?;
            return Some(self.rvalue(ExprKind::Constant(bits), to, expr.span));
        }

        // A vector or a matrix is a splat of the converted scalar.
        let (scalar, _) = to.as_numeric()?;
        let (_, bits) = convert_leaf(constant, scalar)?;
        let element = self.constant_expr(scalar, bits, expr.span);
        Some(self.rvalue(ExprKind::Cast(element), to, expr.span))
    }

    /// Converts between two numeric types.
    fn convert_numeric(&mut self, mut expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let from = expr.ty;
        if from.element().is_literal() {
            expr = self.retype_literals(expr, to.element());
        }
        if expr.ty == to {
            return expr;
        }

        let only_truncates_vector = from.is_vector()
            && from.element() == to.element()
            && !to.is_matrix()
            && to.lanes() <= from.lanes();
        let stays_assignable = expr.assignable && only_truncates_vector;
        let kind = if stays_assignable {
            ExprKind::Swizzle(expr, self.bump.alloc_slice_fill_iter(0..to.lanes()))
        } else {
            ExprKind::Cast(expr)
        };
        self.lvalue(kind, to, expr.span, stays_assignable)
    }

    /// Converts an expression of a literal type to a type such as a struct or an array. Each part
    /// of that is converted from the literal's whole value, so the literal first gets a type that
    /// holds it.
    fn convert_literal_to_non_numeric(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let scalar = if !expr.ty.element().is_float() {
            LiteralRange::of(&[expr]).narrowest_type()
        } else if let ExprKind::Constant(_) = expr.kind {
            Scalar::F64
        } else {
            Scalar::F32
        };
        let typed = self.build_conversion(expr, expr.ty.with_element(scalar));
        self.rvalue(ExprKind::Cast(typed), to, expr.span)
    }

    /// Gives an entry of a descriptor heap, or a choice between entries, the resource type `to`.
    fn convert_heap_entry(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let kind = match expr.kind {
            ExprKind::HeapEntry { .. } => expr.kind,
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: self.build_conversion(then, to),
                otherwise: self.build_conversion(otherwise, to),
            },
            _ => ExprKind::Cast(expr),
        };
        self.rvalue(kind, to, expr.span)
    }

    /// Converts from or to a struct, an array, an enum or a resource.
    fn convert_non_numeric(&mut self, expr: &'a Expr<'a>, to: Ty) -> &'a Expr<'a> {
        let types = &self.model.program.types;
        if let Some(buffer) = types.as_resource(expr.ty)
            && buffer.holds_constants()
            && types.as_resource(to).is_none()
        {
            let contents = self.deref_constant_buffer(expr);
            return self.build_conversion(contents, to);
        }

        if self.model.base_distance(expr.ty, to).is_some() {
            return self.base_subobject(expr, to);
        }
        self.rvalue(ExprKind::Cast(expr), to, expr.span)
    }

    /// Pushes the element type `scalar` down to the literals in `expr`, which has a literal type.
    ///
    /// Such an expression would otherwise be computed in 32 bits, and its literals could lose some.
    /// The type always goes through choices, swizzles and splats, and goes through arithmetic if it
    /// is 64 bits wide. Any other expression is returned as it is.
    fn retype_literals(&mut self, expr: &'a Expr<'a>, scalar: Scalar) -> &'a Expr<'a> {
        let literal = expr.ty.element();
        let widens = scalar.bits() == 64 && scalar.is_float() == literal.is_float();

        let kind = match expr.kind {
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: self.retype_operand(then, scalar),
                otherwise: self.retype_operand(otherwise, scalar),
            },
            ExprKind::Swizzle(whole, lanes) => {
                ExprKind::Swizzle(self.retype_operand(whole, scalar), lanes)
            }
            ExprKind::Cast(operand)
                if operand.ty.is_numeric() && operand.ty.element() == literal =>
            {
                ExprKind::Cast(self.retype_operand(operand, scalar))
            }
            ExprKind::Apply(op, operands) if op == Op::Select || widens => {
                ExprKind::Apply(op, self.retype_operands(operands, scalar))
            }
            _ => return expr,
        };
        self.rvalue(kind, expr.ty.with_element(scalar), expr.span)
    }

    fn retype_operands(&mut self, operands: &[&'a Expr<'a>], scalar: Scalar) -> &'a [&'a Expr<'a>] {
        let retyped = self.bump.alloc_slice_copy(operands);
        for operand in retyped.iter_mut() {
            *operand = self.retype_operand(operand, scalar);
        }
        retyped
    }

    /// Converts the elements of `operand` to `scalar` if they have a literal type.
    fn retype_operand(&mut self, operand: &'a Expr<'a>, scalar: Scalar) -> &'a Expr<'a> {
        if operand.ty.is_numeric() && operand.ty.element().is_literal() {
            self.build_conversion(operand, operand.ty.with_element(scalar))
        } else {
            operand
        }
    }
}

/// If `expr` is a `?:` whose test is a constant, returns the chosen side if that is a constant too.
fn chosen_constant<'a>(expr: &Expr<'a>) -> Option<&'a Expr<'a>> {
    let ExprKind::Choose {
        test,
        then,
        otherwise,
    } = expr.kind
    else {
        return None;
    };
    let chosen = match test.kind {
        ExprKind::Constant(0) => otherwise,
        ExprKind::Constant(_) => then,
        _ => return None,
    };
    match chosen.kind {
        ExprKind::Constant(_) => Some(chosen),
        _ => None,
    }
}

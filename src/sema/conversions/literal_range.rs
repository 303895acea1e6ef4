//! Finds the type that integer literals take where nothing else gives them one.
//!
//! Before HLSL 202x a literal has 64 bits and adapts to its context. `firstbithigh(0x80000000)` has
//! no such context, so the values themselves decide, as they do in DXC.

use crate::ir::Op;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::Scalar;

/// The smallest range that holds the values of some integer literals, and also 0.
#[derive(Clone, Copy, Default)]
pub struct LiteralRange {
    least: i64,
    greatest: i64,
}

impl LiteralRange {
    /// Returns the range of the integer literals that the expressions can evaluate to, such as both
    /// of those in `test ? 1 : 0xFFFFFFFF`.
    pub fn of(exprs: &[&Expr]) -> LiteralRange {
        let mut range = LiteralRange::default();
        for expr in exprs {
            range.include(expr);
        }
        range
    }

    /// Widens the range to hold the literals of `expr`. It looks through splats, swizzles and
    /// choices, but not through arithmetic.
    fn include(&mut self, expr: &Expr) {
        if !expr.ty.is_numeric() || expr.ty.element() != Scalar::LiteralInt {
            return;
        }
        match expr.kind {
            ExprKind::Constant(bits) => {
                let value = bits.cast_signed();
                self.least = self.least.min(value);
                self.greatest = self.greatest.max(value);
            }
            ExprKind::Cast(inner) | ExprKind::Swizzle(inner, _) => self.include(inner),
            ExprKind::Choose {
                then, otherwise, ..
            }
            | ExprKind::Apply(Op::Select, &[_, then, otherwise]) => {
                self.include(then);
                self.include(otherwise);
            }
            _ => {}
        }
    }

    pub fn has_negatives(self) -> bool {
        self.least < 0
    }

    /// Returns the first of `int`, `uint` and `int64_t` that holds the whole range.
    pub fn narrowest_type(self) -> Scalar {
        if i32::try_from(self.least).is_ok() && i32::try_from(self.greatest).is_ok() {
            Scalar::I32
        } else if !self.has_negatives() && u32::try_from(self.greatest).is_ok() {
            Scalar::U32
        } else {
            Scalar::I64
        }
    }
}

//! Notes which structured buffers get a counter, in the order in which DXC gives them one.
//!
//! In Vulkan a counter takes a binding of its own. DXC gives a `RWStructuredBuffer` a counter the
//! first time that it steps the counter or copies the buffer, before it removes dead code. In this
//! shader `data` has a counter that nothing uses, so the counter of `list` is at binding 3, not 2:
//!
//! ```text
//! RWStructuredBuffer<uint> data : register(u0);
//! RWStructuredBuffer<uint> list : register(u1);
//! void clear(RWStructuredBuffer<uint> b) { b[0] = 0; }
//! void main() { clear(data); list.IncrementCounter(); }
//! ```
//!
//! Functions are lowered in the order in which DXC translates them, so the counters are met in the
//! same order.

use super::function_lowerer::FunctionLowerer;
use crate::ir::Value;
use crate::sema::tree::{Expr, ExprKind};

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// The value of an expression that is assigned, passed or returned.
    pub fn copied_value(&mut self, expr: &Expr<'a>) -> Value {
        self.reserve_counter(expr);
        self.value(expr)
    }

    /// Reserves a binding for a counter, if `expr` names a global buffer that can have one, or an
    /// element of a global array of such buffers.
    pub fn reserve_counter(&mut self, mut expr: &Expr<'a>) {
        let resource = self.b.cx.types.as_resource(expr.ty);
        if !resource.is_some_and(|buffer| buffer.is_structured() && buffer.is_writable()) {
            return;
        }
        while let ExprKind::Index(whole, _) | ExprKind::Cast(whole) = expr.kind {
            expr = whole;
        }
        if let ExprKind::Global(id) = expr.kind
            && let Some(global) = self.module.global(self.b.cx, id).as_global()
        {
            self.b.cx.reservations.counters.insert(global);
        }
    }
}

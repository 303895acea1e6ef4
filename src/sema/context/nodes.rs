//! Allocates the expression nodes of the typed tree. Nothing here can fail.

use super::CheckContext;
use crate::base::Span;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Scalar, Ty};

impl<'a> CheckContext<'a, '_> {
    /// Allocates an expression that cannot be assigned to.
    pub fn rvalue(&self, kind: ExprKind<'a>, ty: Ty, span: Span) -> &'a Expr<'a> {
        self.lvalue(kind, ty, span, false)
    }

    /// Allocates an expression that names storage, such as a variable or a part of one. It can be
    /// assigned to only if it is `assignable`.
    pub fn lvalue(&self, kind: ExprKind<'a>, ty: Ty, span: Span, assignable: bool) -> &'a Expr<'a> {
        self.bump.alloc(Expr {
            kind,
            ty,
            span,
            assignable,
        })
    }

    /// Allocates a scalar constant. `bits` is the value as `scalar` encodes it.
    pub fn constant_expr(&self, scalar: Scalar, bits: u64, span: Span) -> &'a Expr<'a> {
        self.rvalue(ExprKind::Constant(bits), Ty::scalar(scalar), span)
    }

    /// Returns the part of `object` that has the type `base`. The object's type is `base` or
    /// derives from it.
    pub fn base_subobject(&self, mut object: &'a Expr<'a>, base: Ty) -> &'a Expr<'a> {
        while let Some(next) = self.model.base_of(object.ty).filter(|_| object.ty != base) {
            object = self.lvalue(
                ExprKind::Field(object, 0),
                next,
                object.span,
                object.assignable,
            );
        }
        object
    }

    /// Returns the struct in a `ConstantBuffer<T>` or a `TextureBuffer<T>`. Any other value is
    /// returned as it is.
    pub fn deref_constant_buffer(&self, object: &'a Expr<'a>) -> &'a Expr<'a> {
        match self.model.program.types.as_resource(object.ty) {
            Some(buffer) if buffer.holds_constants() => {
                self.rvalue(ExprKind::Contents(object), buffer.element, object.span)
            }
            _ => object,
        }
    }

    /// Returns `member`, preceded by `object` if that may have side effects. A static member has no
    /// use for its object, which is evaluated all the same.
    pub fn after_evaluating(&self, object: &'a Expr<'a>, member: &'a Expr<'a>) -> &'a Expr<'a> {
        if !object.may_have_effects() {
            return member;
        }
        self.lvalue(
            ExprKind::Sequence(object, member),
            member.ty,
            object.span.to(member.span),
            member.assignable,
        )
    }
}

//! Allocates the expression nodes of the typed tree. Nothing here checks anything or can fail.

use super::CheckContext;
use crate::base::Span;
use crate::sema::tree::{Expr, ExprKind};
use crate::types::{Scalar, Ty};

/// The index of the field in which a derived struct holds its base.
const BASE_FIELD: u32 = 0;

impl<'a> CheckContext<'a, '_> {
    /// Allocates an expression that cannot be assigned to.
    pub fn rvalue(&self, kind: ExprKind<'a>, ty: Ty, span: Span) -> &'a Expr<'a> {
        let assignable = false;
        self.lvalue(kind, ty, span, assignable)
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

    /// Allocates a copy of `expr` that stands at another place in the source. The copy shares the
    /// operands of the original.
    pub fn copy_with_span(&self, expr: &Expr<'a>, span: Span) -> &'a Expr<'a> {
        self.bump.alloc(Expr { span, ..*expr })
    }

    /// Returns the part of `object` that has the type `base`. The object's type is `base` or
    /// derives from it.
    pub fn base_subobject(&self, mut object: &'a Expr<'a>, base: Ty) -> &'a Expr<'a> {
        while object.ty != base
            && let Some(direct_base) = self.model.base_of(object.ty)
        {
            let field = ExprKind::Field(object, BASE_FIELD);
            object = self.lvalue(field, direct_base, object.span, object.assignable);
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

    /// Returns the expression for `object.member`, where the member is static. The member has no
    /// use for the object, which is still evaluated first if it may have side effects.
    pub fn after_evaluating(&self, object: &'a Expr<'a>, member: &'a Expr<'a>) -> &'a Expr<'a> {
        if !object.may_have_effects() {
            return member;
        }
        let sequence = ExprKind::Sequence(object, member);
        let span = object.span.to(member.span);
        self.lvalue(sequence, member.ty, span, member.assignable)
    }
}

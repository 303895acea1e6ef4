//! Checks `whole[index]` of an array, a vector, a matrix, a resource or a descriptor heap.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::{BuiltinEntity, LookupFilter, Model};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, Path};
use crate::types::{Dimension, Object, Resource, ResourceKind, Scalar, Shape, Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// An `int` or a `uint`.
    fn index(&mut self, index: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        if index.ty == Ty::INT {
            Ok(index)
        } else {
            self.cx.convert_implicitly(index, Ty::UINT)
        }
    }

    /// Checks `whole[index]`.
    pub(super) fn check_subscript(
        &mut self,
        whole: &ast::Expr<'a>,
        index: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let ast::ExprKind::Name(name) = whole.kind
            && let Some(Resolution::Builtin(BuiltinEntity::Heap)) =
                self.cx.try_resolve_name(name, LookupFilter::Anything)
        {
            return self.heap_entry(index, span);
        }
        if let ast::ExprKind::Index(planes, plane) = whole.kind
            && let ast::ExprKind::Member(object, name) = planes.kind
            && matches!(&self.cx.symbols[name.ident.name], "mips" | "sample")
        {
            let (object, plane, index) = (
                self.check_expression(object),
                self.check_expression(plane),
                self.check_expression(index),
            );
            return self.plane_subscript(object?, name, plane?, index?, span);
        }
        let (whole, index) = (self.check_expression(whole), self.check_expression(index));
        let whole = self.string_as_array(whole?);
        self.element(whole, index?, span)
    }

    /// Returns a string as an array of its bytes and a final zero. HLSL has no `char`, so they are
    /// `int`. Anything else is returned as it is.
    pub fn string_as_array(&mut self, expr: &'a Expr<'a>) -> &'a Expr<'a> {
        let (ExprKind::Text(text), Ty::STRING) = (expr.kind, expr.ty) else {
            return expr;
        };
        let character = |byte: u8| {
            self.cx.constant_expr(
                Scalar::I32,
                Scalar::I32.encode_int(byte.cast_signed().into()),
                expr.span,
            )
        };
        let characters: Vec<_> = text.bytes().chain([0]).map(character).collect();
        let ty = self
            .cx
            .model
            .program
            .types
            .array(Ty::INT, Some(characters.len() as u32));
        self.cx.rvalue(
            ExprKind::Construct(self.cx.bump.alloc_slice_copy(&characters)),
            ty,
            expr.span,
        )
    }

    fn heap_entry(&mut self, index: &ast::Expr<'a>, span: Span) -> CheckResult<&'a Expr<'a>> {
        let index = self.check_expression(index)?;
        let index = self.cx.convert_implicitly(index, Ty::UINT)?;
        let types = &mut self.cx.model.program.types;
        let ty = *self
            .cx
            .model
            .builtins
            .heap_entry_type
            .get_or_insert_with(|| types.declare_struct("descriptor".into(), span).1);
        Ok(self.cx.rvalue(
            ExprKind::HeapEntry {
                index,
                coherent: false,
            },
            ty,
            span,
        ))
    }

    /// `object.mips[plane][at]` and `object.sample[plane][at]`.
    fn plane_subscript(
        &mut self,
        object: &'a Expr<'a>,
        name: &Path<'a>,
        plane: &'a Expr<'a>,
        at: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let planes = |image: Resource| match image.dimension()? {
            dimension if dimension.is_multisampled() => Some("sample"),
            dimension => (dimension != Dimension::Buffer && !image.is_writable()).then_some("mips"),
        };
        match self
            .types()
            .as_resource(object.ty)
            .filter(|&image| planes(image) == Some(&self.cx.symbols[name.ident.name]))
        {
            Some(image) => {
                let plane = self.cx.convert_implicitly(plane, Ty::INT)?;
                self.texel(object, image, at, Some(plane), span)
            }
            None => {
                let planes = self.check_member_access(object, name, object.span.to(name.span()))?;
                let plane = self.element(planes, plane, span)?;
                self.element(plane, at, span)
            }
        }
    }

    fn element(
        &mut self,
        whole: &'a Expr<'a>,
        index: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        // A row of a matrix's corner is a part of the matrix.
        if let (ExprKind::Cast(matrix), Some((scalar, Shape::Matrix(_, columns)))) =
            (whole.kind, whole.ty.as_numeric())
            && matrix.assignable
            && matrix.ty.is_matrix()
            && matrix.ty.element() == scalar
            && matrix.ty.lanes() > 1
        {
            let row = self.element(matrix, index, span)?;
            return Ok(self
                .cx
                .build_conversion(row, Ty::numeric(scalar, Shape::Vector(columns))));
        }
        let (ty, assignable) = match self.types().kind(whole.ty) {
            TyKind::Numeric(scalar, Shape::Vector(_)) => (Ty::scalar(scalar), whole.assignable),
            TyKind::Numeric(scalar, Shape::Matrix(_, columns)) => (
                Ty::numeric(scalar, Shape::Vector(columns)),
                whole.assignable,
            ),
            TyKind::Array(element, _) => (element, whole.assignable),
            TyKind::Object(Object::Patch { point, .. }) => (point, false),
            TyKind::Resource(buffer) if buffer.kind == ResourceKind::Structured => {
                (buffer.element, buffer.is_writable())
            }
            TyKind::Resource(image) => return self.texel(whole, image, index, None, span),
            TyKind::Struct(_)
                if let Some(call) = self.try_overloaded_operator("[]", whole, &[index], span) =>
            {
                return call;
            }
            _ => return self.not_indexable(whole),
        };
        let index = self.index(index)?;
        self.note_index(whole.ty, index);
        Ok(self
            .cx
            .lvalue(ExprKind::Index(whole, index), ty, span, assignable))
    }

    fn texel(
        &mut self,
        image: &'a Expr<'a>,
        resource: Resource,
        at: &'a Expr<'a>,
        plane: Option<&'a Expr<'a>>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let Some(dimension) = resource
            .dimension()
            .filter(|dimension| !dimension.is_cube())
        else {
            return self.not_indexable(image);
        };
        let is_signed = at
            .ty
            .as_numeric()
            .is_some_and(|(scalar, _)| scalar.is_signed());
        let at = self.cx.convert_implicitly(
            at,
            Ty::vector(Scalar::I32.integer(is_signed), dimension.coordinates()),
        )?;
        Ok(self.cx.lvalue(
            ExprKind::Texel { image, at, plane },
            resource.element,
            span,
            resource.is_writable(),
        ))
    }

    fn not_indexable<T>(&mut self, whole: &Expr) -> CheckResult<T> {
        let diagnostic = Diagnostic::error(
            Code::NotIndexable,
            whole.span,
            format!("`{}` cannot be indexed", self.cx.model.type_name(whole.ty)),
        );
        self.cx.fail(
            match self
                .types()
                .as_resource(whole.ty)
                .map(|resource| resource.kind)
            {
                Some(ResourceKind::ByteAddress) => {
                    diagnostic.help("use `Load` and `Store`, with an offset in bytes")
                }
                _ => diagnostic,
            },
        )
    }

    /// Notes a constant index that is out of range. It is an error only in code that can run, since
    /// a template or a macro may guard it with `if (N > 3)`.
    fn note_index(&mut self, whole: Ty, index: &Expr) {
        self.body.has_out_of_range_index |=
            self.cx.model.out_of_range_error(whole, index).is_some();
    }
}

impl Model<'_> {
    /// Returns the error for a constant index that lies outside an array, a vector or a matrix.
    pub fn out_of_range_error(&self, whole: Ty, index: &Expr) -> Option<Diagnostic> {
        let ExprKind::Constant(bits) = index.kind else {
            return None;
        };
        let position = index.ty.element().decode_int(bits);
        let count = self.program.types.part_count(whole)?;
        if (0..count.into()).contains(&position) {
            return None;
        }
        // A literal index has been converted to `uint`, and the source says `-1`.
        let message = format!(
            "index {} is out of range for `{}`",
            position as i32,
            self.type_name(whole)
        );
        Some(
            Diagnostic::error(Code::NotIndexable, index.span, message)
                .label(format!("the last is {}", count - 1)),
        )
    }
}

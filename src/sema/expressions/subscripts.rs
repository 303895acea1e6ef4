//! Checks `whole[index]`.
//!
//! Two forms are recognized by their syntax, because what stands before the last bracket is not a
//! value:
//!
//! - `ResourceDescriptorHeap[index]` and `SamplerDescriptorHeap[index]`.
//! - `texture.mips[plane][at]` and `texture.sample[plane][at]`. A *plane* is one mip level or one
//!   sample.
//!
//! In any other subscript, the type of `whole` decides. It may be an array, a vector, a matrix, a
//! patch, a buffer, a texture, a string, or a struct with an `operator[]`.

use super::ExprChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::{BuiltinEntity, LookupFilter, Model};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, Path};
use crate::types::{
    Coherence, Dimension, Object, Resource, ResourceKind, Scalar, Shape, Ty, TyKind,
};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `whole[index]`. Every operand is checked, even after one has failed.
    pub(super) fn check_subscript(
        &mut self,
        whole: &ast::Expr<'a>,
        index: &ast::Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if self.names_descriptor_heap(whole) {
            let index = self.check_expression(index)?;
            return self.index_heap(index, span);
        }

        if let ast::ExprKind::Index(planes, plane) = whole.kind
            && let ast::ExprKind::Member(object, name) = planes.kind
            && matches!(&self.cx.symbols[name.ident.name], "mips" | "sample")
        {
            let object = self.check_expression(object);
            let plane = self.check_expression(plane);
            let index = self.check_expression(index);
            return self.index_plane(object?, name, plane?, index?, span);
        }

        let whole = self.check_expression(whole);
        let index = self.check_expression(index);
        let whole = self.string_as_array(whole?);
        self.index_value(whole, index?, span)
    }

    fn names_descriptor_heap(&mut self, written: &ast::Expr<'a>) -> bool {
        let ast::ExprKind::Name(name) = written.kind else {
            return false;
        };
        let resolution = self.cx.try_resolve_name(name, LookupFilter::Anything);
        matches!(resolution, Some(Resolution::Builtin(BuiltinEntity::Heap)))
    }

    /// Returns a string literal as an array of its bytes and a final zero. HLSL has no `char`, so
    /// they are `int`. Any other expression is returned as it is.
    pub fn string_as_array(&mut self, expr: &'a Expr<'a>) -> &'a Expr<'a> {
        let (ExprKind::Text(text), Ty::STRING) = (expr.kind, expr.ty) else {
            return expr;
        };

        let mut characters = Vec::with_capacity(text.len() + 1);
        for byte in text.bytes().chain([0]) {
            let bits = Scalar::I32.encode_int(byte.cast_signed().into());
            characters.push(self.cx.constant_expr(Scalar::I32, bits, expr.span));
        }

        let length = characters.len() as u32;
        let ty = self.cx.model.program.types.array(Ty::INT, Some(length));
        let array = ExprKind::Construct(self.cx.bump.alloc_slice_copy(&characters));
        self.cx.rvalue(array, ty, expr.span)
    }

    /// Returns an entry of a descriptor heap. It has a placeholder type, until a conversion says
    /// which resource it is.
    fn index_heap(&mut self, index: &'a Expr<'a>, span: Span) -> CheckResult<&'a Expr<'a>> {
        let index = self.cx.convert_implicitly(index, Ty::UINT)?;

        let model = &mut self.cx.model;
        let placeholder = *model.builtins.heap_entry_type.get_or_insert_with(|| {
            let (_, ty) = model
                .program
                .types
                .declare_struct("descriptor".into(), span);
            ty
        });

        let entry = ExprKind::HeapEntry {
            index,
            coherence: Coherence::Plain,
        };
        Ok(self.cx.rvalue(entry, placeholder, span))
    }

    /// Checks `object.name[plane][at]`, where the name is `mips` or `sample`.
    fn index_plane(
        &mut self,
        object: &'a Expr<'a>,
        name: &Path<'a>,
        plane: &'a Expr<'a>,
        at: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some(texture) = self.types().as_resource(object.ty)
            && planes_member(texture) == Some(&self.cx.symbols[name.ident.name])
        {
            let plane = self.cx.convert_implicitly(plane, Ty::INT)?;
            return self.index_texel(object, texture, at, Some(plane), span);
        }

        // The name is that of an ordinary member, with two ordinary subscripts.
        let member = self.check_member_access(object, name, object.span.to(name.span()))?;
        let row = self.index_value(member, plane, span)?;
        self.index_value(row, at, span)
    }

    /// Checks a subscript whose operands have been checked.
    fn index_value(
        &mut self,
        whole: &'a Expr<'a>,
        index: &'a Expr<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        // `((float3x3)m)[i]` becomes `m[i].xyz`, so that it can be assigned to.
        if let Some((matrix, row_type)) = as_truncated_matrix(whole) {
            let row = self.index_value(matrix, index, span)?;
            return Ok(self.cx.build_conversion(row, row_type));
        }

        let (ty, assignable) = match self.types().kind(whole.ty) {
            TyKind::Numeric(scalar, Shape::Vector(_)) => (Ty::scalar(scalar), whole.assignable),
            TyKind::Numeric(scalar, Shape::Matrix(_, columns)) => {
                let row_type = Ty::numeric(scalar, Shape::Vector(columns));
                (row_type, whole.assignable)
            }
            TyKind::Array(element, _) => (element, whole.assignable),
            // The control points of a patch are read-only.
            TyKind::Object(Object::Patch { point, .. }) => (point, false),
            TyKind::Resource(buffer) if buffer.kind == ResourceKind::Structured => {
                (buffer.element, buffer.is_writable())
            }
            TyKind::Object(Object::Node(object, _))
                if object.has_indexed_records() || object.array_element().is_some() =>
            {
                return self.check_node_subscript(whole, index, span);
            }
            TyKind::Resource(image) => return self.index_texel(whole, image, index, None, span),
            TyKind::Struct(_) => {
                return match self.try_overloaded_operator("[]", whole, &[index], span) {
                    Some(call) => call,
                    None => self.report_not_indexable(whole),
                };
            }
            _ => return self.report_not_indexable(whole),
        };

        // An index is an `int` or a `uint`, and any other type is converted to `uint`.
        let index = match index.ty {
            Ty::INT => index,
            _ => self.cx.convert_implicitly(index, Ty::UINT)?,
        };

        // A constant index that is out of range is an error only in code that can run, since a
        // template or a macro may guard it with `if (N > 3)`. The body's checker decides that.
        if self.cx.model.out_of_range_error(whole.ty, index).is_some() {
            self.body.has_out_of_range_index = true;
        }

        let element = ExprKind::Index(whole, index);
        Ok(self.cx.lvalue(element, ty, span, assignable))
    }

    /// Checks `image[at]` of a texture or a typed buffer. `resource` describes the image's type.
    fn index_texel(
        &mut self,
        image: &'a Expr<'a>,
        resource: Resource,
        at: &'a Expr<'a>,
        plane: Option<&'a Expr<'a>>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let dimension = match resource.dimension() {
            Some(dimension) if !dimension.is_cube() => dimension,
            _ => return self.report_not_indexable(image),
        };

        let scalar = match at.ty.as_numeric() {
            Some((scalar, _)) if scalar.is_signed() => Scalar::I32,
            _ => Scalar::U32,
        };
        let coordinates = Ty::vector(scalar, dimension.coordinates());
        let at = self.cx.convert_implicitly(at, coordinates)?;

        let texel = ExprKind::Texel { image, at, plane };
        let assignable = resource.is_writable();
        Ok(self.cx.lvalue(texel, resource.element, span, assignable))
    }

    #[cold]
    fn report_not_indexable<T>(&mut self, whole: &Expr) -> CheckResult<T> {
        let message = format!("`{}` cannot be indexed", self.cx.model.type_name(whole.ty));
        let mut error = Diagnostic::error(Code::NotIndexable, whole.span, message);
        if let Some(resource) = self.types().as_resource(whole.ty)
            && resource.kind == ResourceKind::ByteAddress
        {
            error = error.help("use `Load` and `Store`, with an offset in bytes");
        }
        self.cx.fail(error)
    }
}

/// Returns the name of the member that selects a plane of `texture`, if it has planes.
fn planes_member(texture: Resource) -> Option<&'static str> {
    let dimension = texture.dimension()?;
    if dimension.is_multisampled() {
        Some("sample")
    } else if dimension != Dimension::Buffer && !texture.is_writable() {
        Some("mips")
    } else {
        None
    }
}

/// If `expr` only casts an assignable matrix to a smaller one, returns the original matrix and the
/// type of a row of the smaller one.
fn as_truncated_matrix<'a>(expr: &Expr<'a>) -> Option<(&'a Expr<'a>, Ty)> {
    if let ExprKind::Cast(matrix) = expr.kind
        && let Some((scalar, Shape::Matrix(_, columns))) = expr.ty.as_numeric()
        && matrix.assignable
        && matrix.ty.is_matrix()
        && matrix.ty.element() == scalar
        && matrix.ty.lanes() > 1
    {
        return Some((matrix, Ty::numeric(scalar, Shape::Vector(columns))));
    }
    None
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

        // A literal index has been converted to `uint`, but `-1` should be shown as it is written.
        let shown = position as i32;
        let name = self.type_name(whole);
        let message = format!("index {shown} is out of range for `{name}`");
        let error = Diagnostic::error(Code::NotIndexable, index.span, message);
        Some(error.label(format!("the last is {}", count - 1)))
    }
}

//! Parts of values: members, swizzles and subscripts.

use smallvec::SmallVec;

use super::names::{Builtin, Meaning};
use super::scopes::{Declared, Entity, Member, Wanted};
use super::tree::{Expr, ExprKind};
use super::{Checked, Checker, known};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::methods;
use crate::syntax::ast::{self, Ident, Path};
use crate::target::LanguageVersion;
use crate::types::{Dimension, Object, Resource, ResourceKind, Scalar, Shape, Ty, TyKind};

type Lanes = SmallVec<[u8; 4]>;

/// `zyx` or `bgr`, as positions.
fn vector_lanes(name: &str) -> Option<Lanes> {
    ["xyzw", "rgba"].iter().find_map(|set| {
        name.bytes()
            .map(|letter| {
                set.bytes()
                    .position(|known| known == letter)
                    .map(|lane| lane as u8)
            })
            .collect()
    })
}

/// `_m00_m21` or `_11_32`, as rows and columns.
fn matrix_entries(name: &str) -> Option<SmallVec<[(u8, u8); 4]>> {
    let entry = |text: &str| match *text.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    };
    name.strip_prefix('_')?.split('_').map(entry).collect()
}

/// The positions that a swizzle names, or why it names none.
fn swizzle_lanes(name: &str, shape: Shape) -> Result<Lanes, String> {
    let (rows, columns) = shape.grid();
    let lanes = if let Shape::Matrix(..) = shape {
        let entries = matrix_entries(name)
            .ok_or("a matrix's elements are `_m00` to `_m33`, or `_11` to `_44`")?;
        let position = |(row, column): (u8, u8)| {
            (row < rows && column < columns).then_some(row * columns + column)
        };
        entries
            .into_iter()
            .map(position)
            .collect::<Option<Lanes>>()
            .ok_or_else(|| format!("it has {rows} rows and {columns} columns"))?
    } else {
        let lanes = vector_lanes(name)
            .ok_or("a swizzle takes all its letters from `xyzw`, or all from `rgba`")?;
        let available = || {
            format!(
                "it has only `{}`, or `{}`",
                &"xyzw"[..columns.into()],
                &"rgba"[..columns.into()]
            )
        };
        Some(lanes)
            .filter(|lanes| lanes.iter().all(|&lane| lane < columns))
            .ok_or_else(available)?
    };
    if lanes.len() > 4 {
        Err("a swizzle names at most four elements".into())
    } else {
        Ok(lanes)
    }
}

impl<'a> Checker<'a, '_> {
    /// A constant buffer stands for the struct in it.
    pub(super) fn through_buffer(&self, object: &'a Expr<'a>) -> &'a Expr<'a> {
        match self.program.types.as_resource(object.ty) {
            Some(buffer) if buffer.holds_constants() => {
                self.value(ExprKind::Contents(object), buffer.element, object.span)
            }
            _ => object,
        }
    }

    /// What a struct declares under a name, which may be qualified by one of its bases.
    pub(super) fn struct_member(&mut self, object: Ty, name: &Path<'a>) -> Checked<Entity<'a>> {
        let ident = name.ident;
        let own_scope = self.record_scope(object, name.span())?;
        // As in C++, the base in `object.Base::member` is sought in the object's struct, and then where the access stands.
        let scope = match self.trial(|this| this.in_scope(own_scope, |this| this.qualifier(name))) {
            Ok(scope) => scope,
            Err(_) => self.qualifier(name)?,
        };
        let scope = scope.unwrap_or(own_scope);
        let is_own = self.scopes[scope]
            .record
            .is_some_and(|owner| self.is_or_derives_from(object, owner));
        match self
            .scopes
            .member(scope, ident.name, Wanted::Anything)
            .filter(|_| is_own)
        {
            Some(Declared { entity, .. }) => Ok(entity),
            None if self.has_invalid_members(object) => Err(super::Reported),
            None => Err(self.unknown_member(
                &self.type_name(object),
                ident,
                Some(own_scope).filter(|_| is_own),
            )),
        }
    }

    pub(super) fn member_access(
        &mut self,
        object: &'a Expr<'a>,
        name: &Path<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let ident = name.ident;
        if object.ty.is_numeric() {
            return self.swizzle(object, ident, span);
        }
        let object = self.through_buffer(object);
        match self.program.types.kind(object.ty) {
            TyKind::Struct(_) => match self.struct_member(object.ty, name)? {
                Entity::Member(member) => self.field(object, member, span),
                other => self
                    .meaning_as_value(Meaning::Declared(other), ident)
                    .map(|it| self.after_object(object, it)),
            },
            TyKind::Resource(resource)
                if methods::of(resource).any(|method| method.name == &self.symbols[ident.name]) =>
            {
                self.error(
                    Code::NotAValue,
                    ident.span,
                    format!(
                        "`{}` is a method, so it must be called",
                        &self.symbols[ident.name]
                    ),
                )
            }
            TyKind::Object(Object::Patch { count, .. })
                if &self.symbols[ident.name] == "Length" =>
            {
                Ok(self.constant(Scalar::U32, count.into(), span))
            }
            TyKind::Array(_, Some(length))
                if &self.symbols[ident.name] == "Length"
                    && !self.is_at_least(LanguageVersion::V2017) =>
            {
                Ok(self.constant(Scalar::U32, length.into(), span))
            }
            _ => Err(self.unknown_member(&self.type_name(object.ty), ident, None)),
        }
    }

    /// A static member has no use for its object, which is evaluated all the same.
    pub(super) fn after_object(&self, object: &'a Expr<'a>, member: &'a Expr<'a>) -> &'a Expr<'a> {
        if !object.may_have_effects() {
            return member;
        }
        self.place(
            ExprKind::Sequence(object, member),
            member.ty,
            object.span.to(member.span),
            member.assignable,
        )
    }

    pub(super) fn field(
        &mut self,
        object: &'a Expr<'a>,
        member: &Member,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        let (object, ty) = (self.as_base(object, member.owner), known(member.ty)?);
        let (field, assignable) = (
            ExprKind::Field(object, member.field),
            object.assignable && !member.is_const,
        );
        if let Some(inner) = member.inner {
            return self.field(self.place(field, ty, span, assignable), inner, span);
        }
        let Some((offset, width)) = member.bits else {
            return Ok(self.place(field, ty, span, assignable));
        };
        let unit = self.place(
            field,
            self.program.types.part(member.owner, member.field),
            span,
            assignable,
        );
        Ok(self.place(
            ExprKind::BitField {
                unit,
                offset,
                width,
            },
            ty,
            span,
            assignable,
        ))
    }

    fn swizzle(&mut self, whole: &'a Expr<'a>, ident: Ident, span: Span) -> Checked<&'a Expr<'a>> {
        let name = &self.symbols[ident.name];
        match swizzle_lanes(name, whole.ty.shape()) {
            Ok(lanes) => {
                let distinct =
                    (1..lanes.len()).all(|index| !lanes[..index].contains(&lanes[index]));
                let ty = Ty::vector(whole.ty.element(), lanes.len() as u8);
                Ok(self.place(
                    ExprKind::Swizzle(whole, self.bump.alloc_slice_copy(&lanes)),
                    ty,
                    span,
                    whole.assignable && distinct,
                ))
            }
            Err(reason) => {
                let message = format!("`{}` has no swizzle `{name}`", self.type_name(whole.ty));
                let diagnostic =
                    Diagnostic::error(Code::InvalidSwizzle, ident.span, message).note(reason);
                // A mixture of the two alphabets, or GLSL's third, has one plain reading.
                let lane = |letter| {
                    ["xyzw", "rgba", "stpq"]
                        .iter()
                        .find_map(|set| set.find(letter))
                };
                let respelt: Option<String> = name
                    .chars()
                    .map(|letter| Some(char::from(b"xyzw"[lane(letter)?])))
                    .collect();
                self.fail(
                    match respelt.filter(|respelt| swizzle_lanes(respelt, whole.ty.shape()).is_ok())
                    {
                        Some(respelt) => diagnostic.suggest(
                            format!("did you mean `{respelt}`?"),
                            ident.span,
                            respelt,
                        ),
                        None => diagnostic,
                    },
                )
            }
        }
    }

    /// An `int` or a `uint`.
    fn index(&mut self, index: &'a Expr<'a>) -> Checked<&'a Expr<'a>> {
        if index.ty == Ty::INT {
            Ok(index)
        } else {
            self.coerce(index, Ty::UINT)
        }
    }

    pub(super) fn subscript(
        &mut self,
        whole: &ast::Expr<'a>,
        index: &ast::Expr<'a>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
        if let ast::ExprKind::Name(name) = whole.kind
            && let Some(Meaning::Builtin(Builtin::Heap)) = self.try_name(name, Wanted::Anything)
        {
            return self.heap_entry(index, span);
        }
        if let ast::ExprKind::Index(planes, plane) = whole.kind
            && let ast::ExprKind::Member(object, name) = planes.kind
            && matches!(&self.symbols[name.ident.name], "mips" | "sample")
        {
            let (object, plane, index) = (
                self.expression(object),
                self.expression(plane),
                self.expression(index),
            );
            return self.plane_subscript(object?, name, plane?, index?, span);
        }
        let (whole, index) = (self.expression(whole), self.expression(index));
        let whole = self.as_characters(whole?);
        self.element(whole, index?, span)
    }

    /// A string as an array of its bytes and a final zero. HLSL has no `char`, so they are `int`. Anything else stays.
    pub(super) fn as_characters(&mut self, expr: &'a Expr<'a>) -> &'a Expr<'a> {
        let (ExprKind::Text(text), Ty::STRING) = (expr.kind, expr.ty) else {
            return expr;
        };
        let character = |byte: u8| {
            self.constant(
                Scalar::I32,
                Scalar::I32.encode_int(byte.cast_signed().into()),
                expr.span,
            )
        };
        let characters: Vec<_> = text.bytes().chain([0]).map(character).collect();
        let ty = self
            .program
            .types
            .array(Ty::INT, Some(characters.len() as u32));
        self.value(
            ExprKind::Construct(self.bump.alloc_slice_copy(&characters)),
            ty,
            expr.span,
        )
    }

    fn heap_entry(&mut self, index: &ast::Expr<'a>, span: Span) -> Checked<&'a Expr<'a>> {
        let index = self.expression(index)?;
        let index = self.coerce(index, Ty::UINT)?;
        let types = &mut self.program.types;
        let ty = *self
            .builtins
            .descriptor
            .get_or_insert_with(|| types.declare_struct("descriptor".into(), span).1);
        Ok(self.value(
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
    ) -> Checked<&'a Expr<'a>> {
        let planes = |image: Resource| match image.dimension()? {
            dimension if dimension.is_multisampled() => Some("sample"),
            dimension => (dimension != Dimension::Buffer && !image.is_writable()).then_some("mips"),
        };
        match self
            .program
            .types
            .as_resource(object.ty)
            .filter(|&image| planes(image) == Some(&self.symbols[name.ident.name]))
        {
            Some(image) => {
                let plane = self.coerce(plane, Ty::INT)?;
                self.texel(object, image, at, Some(plane), span)
            }
            None => {
                let planes = self.member_access(object, name, object.span.to(name.span()))?;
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
    ) -> Checked<&'a Expr<'a>> {
        // A row of a matrix's corner is a part of the matrix.
        if let (ExprKind::Cast(matrix), Some((scalar, Shape::Matrix(_, columns)))) =
            (whole.kind, whole.ty.as_numeric())
            && matrix.assignable
            && matrix.ty.is_matrix()
            && matrix.ty.element() == scalar
            && matrix.ty.lanes() > 1
        {
            let row = self.element(matrix, index, span)?;
            return Ok(self.converted(row, Ty::numeric(scalar, Shape::Vector(columns))));
        }
        let (ty, assignable) = match self.program.types.kind(whole.ty) {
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
                if let Some(call) = self.overloaded_operator("[]", whole, &[index], span) =>
            {
                return call;
            }
            _ => return self.not_indexable(whole),
        };
        let index = self.index(index)?;
        self.note_index(whole.ty, index);
        Ok(self.place(ExprKind::Index(whole, index), ty, span, assignable))
    }

    fn texel(
        &mut self,
        image: &'a Expr<'a>,
        resource: Resource,
        at: &'a Expr<'a>,
        plane: Option<&'a Expr<'a>>,
        span: Span,
    ) -> Checked<&'a Expr<'a>> {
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
        let at = self.coerce(
            at,
            Ty::vector(Scalar::I32.integer(is_signed), dimension.coordinates()),
        )?;
        Ok(self.place(
            ExprKind::Texel { image, at, plane },
            resource.element,
            span,
            resource.is_writable(),
        ))
    }

    fn not_indexable<T>(&mut self, whole: &Expr) -> Checked<T> {
        let diagnostic = Diagnostic::error(
            Code::NotIndexable,
            whole.span,
            format!("`{}` cannot be indexed", self.type_name(whole.ty)),
        );
        self.fail(
            match self
                .program
                .types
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
}

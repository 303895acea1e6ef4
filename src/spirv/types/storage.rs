//! The types that values have in buffers, and the conversions to and from them. Majorness has an effect only here.

use std::ops::Range;
use std::rc::Rc;

use rspirv::spirv::{Decoration, Op, Word};
use rustc_hash::FxHashMap;

use super::arithmetic::convert;
use super::builder::{Builder, Typed, is_flat, is_single_row, is_spirv_matrix, struct_name};
use super::inline_decorations;
use crate::base::{Code, Diagnostic, Result};
use crate::spirv::module::composite;
use crate::spirv::module::writer::{Id, Words};
use crate::target::Majorness;
use crate::types::{LayoutRule, Scalar, StructId, Ty, TyKind};

/// How memory holds a value.
#[derive(Clone)]
pub enum Form {
    /// In the value's own type.
    Value,
    /// A scalar or a vector of `bool`, as `uint`.
    Numbers,
    /// An array of the elements, of a matrix's rows or of a vector's lanes.
    Array(Word, Rc<Form>),
    /// An array of a matrix's columns.
    Columns(Word, Rc<Form>),
    /// For each field, its member and that member's form. A field that takes no room has no member.
    Struct(Word, Rc<[Option<(u32, Form)>]>),
}

/// The type of one column of a matrix.
pub fn column_of(matrix: Ty) -> Ty {
    Ty::vector(matrix.element(), matrix.shape().grid().0)
}

impl Form {
    /// Of a scalar or a vector outside the shader, where there is no `bool`.
    pub fn flat(element: Scalar) -> Form {
        if element == Scalar::Bool {
            Form::Numbers
        } else {
            Form::Value
        }
    }

    pub fn type_id(&self, b: &mut Builder, ty: Ty) -> Word {
        match *self {
            Form::Value => b.ty(ty),
            Form::Numbers => b.ty(ty.with_element(Scalar::U32)),
            Form::Array(id, _) | Form::Columns(id, _) | Form::Struct(id, _) => id,
        }
    }

    /// Whether it differs from the value's type in decorations alone.
    fn is_congruent(&self, b: &Builder, ty: Ty) -> bool {
        let part = |index| b.cx.types.part(ty, index);
        match self {
            Form::Value => true,
            Form::Numbers | Form::Columns(..) => false,
            Form::Array(_, element) => {
                !is_flat(ty) && !is_spirv_matrix(ty) && element.is_congruent(b, part(0))
            }
            Form::Struct(_, members) => (0..).zip(&**members).all(|(index, member)| {
                member
                    .as_ref()
                    .is_some_and(|(_, form)| form.is_congruent(b, part(index)))
            }),
        }
    }

    /// An array is converted in one instruction where SPIR-V can. A struct is not, so that unused members drop out.
    fn copies_logically(&self, b: &Builder, ty: Ty) -> bool {
        b.version() >= 4
            && !ty.is_numeric()
            && matches!(self, Form::Array(..))
            && self.is_congruent(b, ty)
    }

    /// Whether the module has room for converting an array element by element. If it has not, that is reported.
    fn is_convertible(&self, b: &mut Builder, ty: Ty) -> bool {
        !matches!(self, Form::Array(..)) || b.w.has_room(b.cx.types.contents(ty).leaves)
    }

    /// The value that `stored` stands for.
    pub fn decode(&self, b: &mut Builder, ty: Ty, stored: Word) -> Typed {
        if self.copies_logically(b, ty) {
            return b.op(Op::CopyLogical, ty, &[stored]);
        }
        if !self.is_convertible(b, ty) {
            return b.undefined(ty);
        }
        let types = &b.cx.types;
        let part = |b: &mut Builder, form: &Form, ty: Ty, index: u32| {
            let type_id = form.type_id(b, ty);
            let part = composite::extract(&mut b.w, type_id, stored, index);
            form.decode(b, ty, part)
        };
        let count = types.part_count(ty).unwrap_or(0);
        let parts: Words = match self {
            Form::Value => return Typed::new(stored, ty),
            Form::Numbers => {
                return convert(
                    b,
                    Typed::new(stored, ty.with_element(Scalar::U32)),
                    Scalar::Bool,
                );
            }
            Form::Array(_, element) => (0..count)
                .map(|index| part(b, element, types.part(ty, 0), index).id)
                .collect(),
            Form::Columns(_, column) => {
                let count = ty.shape().grid().1.into();
                let columns: Vec<Typed> = (0..count)
                    .map(|index| part(b, column, column_of(ty), index))
                    .collect();
                transposed(b, &columns)
            }
            Form::Struct(_, members) => (0..)
                .zip(&**members)
                .map(|(index, member)| match member {
                    Some((member, form)) => part(b, form, types.part(ty, index), *member).id,
                    None => b.undefined(types.part(ty, index)).id,
                })
                .collect(),
        };
        b.compose(ty, &parts)
    }

    /// What memory holds for `value`.
    pub fn encode(&self, b: &mut Builder, value: Typed) -> Word {
        let type_id = self.type_id(b, value.ty);
        if self.copies_logically(b, value.ty) {
            return b.w.emit(Op::CopyLogical, type_id, vec![Id(value.id)]);
        }
        if !self.is_convertible(b, value.ty) {
            return composite::undefined(&mut b.w, type_id);
        }
        let part = |b: &mut Builder, form: &Form, index: u32| {
            let part = b.part(value, index);
            form.encode(b, part)
        };
        let count = b.cx.types.part_count(value.ty).unwrap_or(0);
        let parts: Words = match self {
            Form::Value => return value.id,
            Form::Numbers => return convert(b, value, Scalar::U32).id,
            Form::Array(_, element) => (0..count).map(|index| part(b, element, index)).collect(),
            Form::Columns(_, column) => {
                let rows: Vec<Typed> = (0..count).map(|index| b.part(value, index)).collect();
                let columns = transposed(b, &rows);
                columns
                    .into_iter()
                    .map(|id| column.encode(b, Typed::new(id, column_of(value.ty))))
                    .collect()
            }
            Form::Struct(_, members) => (0..)
                .zip(&**members)
                .filter_map(|(index, member)| Some(part(b, &member.as_ref()?.1, index)))
                .collect(),
        };
        composite::construct(&mut b.w, type_id, &parts)
    }
}

/// The vectors of the first lanes of `vectors`, of their second lanes, and so on.
fn transposed(b: &mut Builder, vectors: &[Typed]) -> Words {
    let (ty, grid) = (
        vectors[0].ty,
        vectors
            .iter()
            .map(|&vector| b.scalars(vector))
            .collect::<Vec<_>>(),
    );
    let across = |lane: usize| {
        grid.iter()
            .map(|scalars| scalars[lane].id)
            .collect::<Words>()
    };
    (0..ty.lanes().into())
        .map(|lane| b.vector(ty.element(), &across(lane)).id)
        .collect()
}

/// A type under a layout.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Laid {
    pub ty: Ty,
    pub majorness: Majorness,
    pub rule: LayoutRule,
    /// The next member lies in the rest of this one's last register.
    shares_tail: bool,
    /// A bit for each byte of a register at which it may start. Only `Relaxed430` looks at it.
    phases: u16,
}

impl Laid {
    /// At the start of a buffer.
    pub fn new(ty: Ty, majorness: Majorness, rule: LayoutRule) -> Laid {
        Laid {
            ty,
            majorness,
            rule,
            shares_tail: false,
            phases: 1,
        }
    }

    /// A part that lies at each of these offsets.
    fn part(self, ty: Ty, offsets: impl Iterator<Item = u32>) -> Laid {
        let phases = offsets.take(16).fold(0, |phases, offset| {
            phases | self.phases.rotate_left(offset % 16)
        });
        Laid {
            ty,
            phases: if self.rule == LayoutRule::Relaxed430 {
                phases
            } else {
                1
            },
            ..self
        }
    }

    /// The elements of an array with this stride.
    pub fn elements(self, ty: Ty, length: Option<u32>, stride: u32) -> Laid {
        self.part(
            ty,
            (0..length.unwrap_or(u32::MAX)).map(|index| index.wrapping_mul(stride)),
        )
    }

    /// DXC keeps a vector within 16 bytes of its struct, but Vulkan wants it within 16 bytes of the buffer.
    fn straddles(self) -> bool {
        let (size, last_phase) = (
            self.ty.element().bytes() * u32::from(self.ty.lanes()),
            self.phases.ilog2(),
        );
        is_flat(self.ty) && last_phase > 0 && last_phase + size > 16
    }
}

/// The buffer types that have been declared.
#[derive(Default)]
pub struct Storage {
    forms: FxHashMap<Laid, Form>,
}

impl Storage {
    pub fn form(&mut self, b: &mut Builder, laid: Laid) -> Result<Form> {
        if let Some(known) = self.forms.get(&laid) {
            return Ok(known.clone());
        }
        let types = &b.cx.types;
        let form = match types.kind(laid.ty) {
            TyKind::Numeric(..) if laid.straddles() => lanes(b, laid.ty),
            TyKind::Numeric(..) if laid.ty.is_matrix() => matrix(b, laid),
            TyKind::Numeric(element, _) => Form::flat(element),
            TyKind::Array(ty, length) => {
                let stride = types.layout(laid.ty, laid.majorness, laid.rule).stride;
                let element = self.form(b, laid.elements(ty, length, stride))?;
                let id = element.type_id(b, ty);
                Form::Array(strided_array(b, id, length, stride), element.into())
            }
            TyKind::Struct(id) => self.declare_struct(b, id, laid, struct_name(types, id))?,
            TyKind::Spirv(_) => Form::Value,
            other => unreachable!("no buffer holds {other:?}"),
        };
        self.forms.insert(laid, form.clone());
        Ok(form)
    }

    /// A struct type of its own, which the caller may make a block.
    pub fn declare_struct(
        &mut self,
        b: &mut Builder,
        id: StructId,
        laid: Laid,
        name: &str,
    ) -> Result<Form> {
        let (types, rule) = (&b.cx.types, laid.rule);
        let (fields, layout) = (&types[id].fields, types.struct_layout(id, rule));
        let by_offset = types.fields_by_offset(id, rule);

        let mut forms: Vec<Option<Form>> = vec![None; fields.len()];
        for (position, &(index, Range { start: offset, end })) in by_offset.iter().enumerate() {
            let (field, next) = (
                &fields[index],
                by_offset.get(position + 1).map(|&(next, _)| next),
            );
            if !types.may_start_at(offset, field.ty, field.majorness, rule) {
                let message = format!(
                    "`{}` cannot start at byte {offset} in this layout",
                    field.name
                );
                return Err(Diagnostic::error(Code::VulkanOffset, field.span, message).into());
            }
            if let Some(next) = next.filter(|&next| layout.offsets[next] < end) {
                let message = format!("`{}` overlaps `{}`", fields[next].name, field.name);
                let error = Diagnostic::error(Code::VulkanOffset, fields[next].span, message);
                return Err(error
                    .related(
                        field.span,
                        format!("this takes bytes {offset} to {}", end - 1),
                    )
                    .into());
            }
            let shares_tail = rule == LayoutRule::Registers
                && next.map_or(laid.shares_tail, |next| {
                    layout.offsets[next] < end.next_multiple_of(16)
                });
            let member = Laid {
                majorness: field.majorness,
                shares_tail,
                ..laid.part(field.ty, [offset].into_iter())
            };
            forms[index] = Some(self.form(b, member)?);
        }

        let present = || {
            forms
                .iter()
                .enumerate()
                .filter_map(|(index, form)| Some((index, form.as_ref()?)))
        };
        let members: Vec<Word> = present()
            .map(|(index, form)| form.type_id(b, fields[index].ty))
            .collect();
        let made = b.struct_type(&members, name);
        for (member, (index, form)) in (0..).zip(present()) {
            let field = &fields[index];
            b.w.name_member(made, member, &field.name);
            inline_decorations::decorate_field(b, made, member, id, index as u32);
            b.w.decorate_member(
                made,
                member,
                Decoration::Offset,
                Some(layout.offsets[index]),
            );
            decorate_member(
                b,
                made,
                member,
                form,
                Laid {
                    ty: field.ty,
                    majorness: field.majorness,
                    ..laid
                },
            );
        }
        let mut numbers = 0..;
        Ok(Form::Struct(
            made,
            forms
                .into_iter()
                .map(|form| form.and_then(|form| Some((numbers.next()?, form))))
                .collect(),
        ))
    }
}

/// A vector, or a matrix of one row or column, that lies where Vulkan allows only an array of scalars.
fn lanes(b: &mut Builder, ty: Ty) -> Form {
    let (element, lane) = (ty.element(), Form::flat(ty.element()));
    let lane_id = lane.type_id(b, Ty::scalar(element));
    let array = strided_array(b, lane_id, Some(ty.lanes().into()), element.bytes());
    if is_single_row(ty) {
        Form::Columns(array, lane.into())
    } else {
        Form::Array(array, lane.into())
    }
}

fn matrix(
    b: &mut Builder,
    Laid {
        ty,
        majorness,
        rule,
        shares_tail,
        ..
    }: Laid,
) -> Form {
    let (element, (rows, columns)) = (ty.element(), ty.shape().grid());
    let layout = b.cx.types.layout(ty, majorness, rule);
    if is_flat(ty) && layout.stride == element.bytes() {
        return Form::flat(element);
    }
    // To the validator a matrix of contiguous rows takes all of its last stride, but an array ends with its last element.
    if is_spirv_matrix(ty) && !(shares_tail && majorness == Majorness::Row) {
        return Form::Value;
    }
    let (count, length) = if majorness == Majorness::Row {
        (rows, columns)
    } else {
        (columns, rows)
    };
    let vector = Ty::vector(element, length);
    let is_aligned = b.cx.types.layout(vector, majorness, rule).align <= layout.align;
    let form = if is_aligned {
        Form::flat(element)
    } else {
        lanes(b, vector)
    };
    let vector = form.type_id(b, vector);
    let array = strided_array(b, vector, Some(count.into()), layout.stride);
    if majorness == Majorness::Row {
        Form::Array(array, form.into())
    } else {
        Form::Columns(array, form.into())
    }
}

pub fn strided_array(b: &mut Builder, element: Word, length: Option<u32>, stride: u32) -> Word {
    let id = match length.map(|length| b.uint(length)) {
        Some(length) => {
            b.w.declare(Op::TypeArray, None, vec![Id(element), Id(length)])
        }
        None => b.w.declare(Op::TypeRuntimeArray, None, vec![Id(element)]),
    };
    b.w.decorate(id, Decoration::ArrayStride, stride);
    id
}

/// Says of a member what its type cannot: its precision, and the layout of a matrix in it.
pub fn decorate_member(b: &mut Builder, block: Word, member: u32, mut form: &Form, laid: Laid) {
    let mut ty = laid.ty;
    while let (Form::Array(_, element), TyKind::Array(inner, _)) = (form, b.cx.types.kind(ty)) {
        (form, ty) = (element, inner);
    }
    if b.is_relaxed(ty) {
        b.w.decorate_member(block, member, Decoration::RelaxedPrecision, None);
    }
    if is_spirv_matrix(ty) && matches!(form, Form::Value) {
        let stride = b.cx.types.layout(ty, laid.majorness, laid.rule).stride;
        let order = if laid.majorness == Majorness::Row {
            Decoration::ColMajor
        } else {
            Decoration::RowMajor
        };
        b.w.decorate_member(block, member, Decoration::MatrixStride, Some(stride));
        b.w.decorate_member(block, member, order, None);
    }
}

//! Declares the types that values have in buffers, with their offsets and strides.
//!
//! [`crate::types`] decides where each byte lies. This file finds SPIR-V types that describe those
//! bytes and that Vulkan accepts, and returns them as a [`MemoryForm`]. It is the only part of the
//! back end on which the majorness of a matrix has an effect.
//!
//! Most types keep their shape. A vector or a matrix becomes an array when SPIR-V's own vectors and
//! matrices cannot lie where it does:
//!
//! ```text
//! cbuffer C { column_major float1x3 m; }    one float in each of three registers: float[3]
//! cbuffer C { column_major int2x3 m; }      SPIR-V has no integer matrices: int2[3]
//! ```

use std::ops::Range;
use std::rc::Rc;

use rspirv::spirv::{Decoration, Op, Word};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::memory_form::{MemoryForm, StoredField};
use super::shapes::{is_scalar_or_vector, is_single_row, is_spirv_matrix};
use super::value_types::struct_name;
use crate::base::{Code, Diagnostic, Result};
use crate::spirv::module::Id;
use crate::target::Majorness;
use crate::types::{Field, LayoutRule, StructId, Ty, TyKind, Types};

/// The size of a constant buffer's register. This file calls any aligned 16 bytes a *register*.
const REGISTER_BYTES: u32 = 16;

/// A type, with everything about its place in a buffer that decides its form there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LaidOutType {
    ty: Ty,
    majorness: Majorness,
    rule: LayoutRule,
    /// Whether the next member lies in the rest of this one's last register.
    shares_last_register: bool,
    /// Where in a register the value may start: bit N is set for byte N. Several bits are set
    /// inside an array whose stride is not whole registers. Only `Relaxed430` tracks this: it is
    /// std430, except that a vector only has to avoid crossing a register's boundary.
    start_bytes: u16,
}

/// The value of [`LaidOutType::start_bytes`] for a value that starts a register.
const STARTS_REGISTER: u16 = 1;

impl LaidOutType {
    /// A type at the start of a buffer.
    pub fn new(ty: Ty, majorness: Majorness, rule: LayoutRule) -> LaidOutType {
        LaidOutType {
            ty,
            majorness,
            rule,
            shares_last_register: false,
            start_bytes: STARTS_REGISTER,
        }
    }

    /// The elements, of the type `ty`, of an array that lies here.
    pub fn elements(self, ty: Ty, length: Option<u32>, stride: u32) -> LaidOutType {
        // The positions within a register repeat after as many elements as it has bytes. Only an
        // offset's remainder by the register's size counts, so wrapping does no harm.
        let count = length.unwrap_or(u32::MAX).min(REGISTER_BYTES);
        self.part_at(ty, (0..count).map(|index| index.wrapping_mul(stride)))
    }

    /// A part of the type `ty` that occurs at each of these offsets from the start of this value.
    fn part_at(self, ty: Ty, offsets: impl IntoIterator<Item = u32>) -> LaidOutType {
        let mut start_bytes = STARTS_REGISTER;
        if self.rule == LayoutRule::Relaxed430 {
            start_bytes = 0;
            for offset in offsets {
                // Each possible start moves on by the offset, and wraps into the next register.
                start_bytes |= self.start_bytes.rotate_left(offset % REGISTER_BYTES);
            }
        }
        LaidOutType {
            ty,
            start_bytes,
            ..self
        }
    }

    /// Whether this is a vector that may start inside one register and run on into the next, which
    /// Vulkan forbids. DXC prevents that for offsets from the start of the vector's own struct, but
    /// Vulkan counts from the start of the buffer.
    fn straddles_registers(self) -> bool {
        let size = self.ty.element().bytes() * u32::from(self.ty.lanes());
        // This is the position of the highest bit that is set.
        let latest_start = self.start_bytes.ilog2();
        is_scalar_or_vector(self.ty) && latest_start > 0 && latest_start + size > REGISTER_BYTES
    }
}

/// The buffer types that have been declared, so that each is declared once.
#[derive(Default)]
pub struct BufferTypes {
    forms: FxHashMap<LaidOutType, MemoryForm>,
}

impl BufferTypes {
    /// How a buffer holds this type. It fails if Vulkan does not allow a field's offset.
    pub fn form(&mut self, b: &mut Builder, laid_out: LaidOutType) -> Result<MemoryForm> {
        if let Some(known) = self.forms.get(&laid_out) {
            return Ok(known.clone());
        }

        let types = &b.cx.types;
        let ty = laid_out.ty;
        let form = match types.kind(ty) {
            TyKind::Numeric(..) if ty.is_long_vector() || laid_out.straddles_registers() => {
                scalar_array_form(b, ty)
            }
            TyKind::Numeric(..) if ty.is_matrix() => matrix_form(b, laid_out),
            TyKind::Numeric(element, _) => MemoryForm::of_external(element),
            TyKind::Array(element_type, length) => {
                let stride = types.layout(ty, laid_out.majorness, laid_out.rule).stride;
                let element = self.form(b, laid_out.elements(element_type, length, stride))?;
                let element_id = element.type_id(b, element_type);
                MemoryForm::Array {
                    type_id: strided_array_type(b, element_id, length, stride),
                    element: Rc::new(element),
                }
            }
            TyKind::Struct(id) => self.declare_struct(b, id, laid_out, struct_name(types, id))?,
            TyKind::Spirv(_) => MemoryForm::Plain,
            other => unreachable!("no buffer holds {other:?}"),
        };
        self.forms.insert(laid_out, form.clone());
        Ok(form)
    }

    /// Declares a new struct type that nothing else shares, so the caller may make it a `Block`.
    pub fn declare_struct(
        &mut self,
        b: &mut Builder,
        id: StructId,
        laid_out: LaidOutType,
        name: &str,
    ) -> Result<MemoryForm> {
        let field_forms = self.field_forms(b, id, laid_out)?;
        Ok(struct_form(b, id, laid_out.rule, name, field_forms))
    }

    /// The form of each field of a struct, or `None` for a field that takes no room. The fields are
    /// visited in the order of their offsets, which `packoffset` and `[[vk::offset]]` can change.
    fn field_forms(
        &mut self,
        b: &mut Builder,
        id: StructId,
        laid_out: LaidOutType,
    ) -> Result<Vec<Option<MemoryForm>>> {
        let types = &b.cx.types;
        let fields = &types[id].fields;
        let by_offset = types.fields_by_offset(id, laid_out.rule);

        let mut forms = vec![None; fields.len()];
        for (position, (index, bytes)) in by_offset.iter().enumerate() {
            let field = &fields[*index];
            check_alignment(types, field, bytes.start, laid_out.rule)?;

            // The last field shares its last register if the whole struct does.
            let mut is_followed_closely = laid_out.shares_last_register;
            if let Some((next_index, next_bytes)) = by_offset.get(position + 1) {
                if next_bytes.start < bytes.end {
                    return Err(overlap_error(field, bytes, &fields[*next_index]));
                }
                is_followed_closely = laid_out.rule == LayoutRule::Registers
                    && next_bytes.start < bytes.end.next_multiple_of(REGISTER_BYTES);
            }

            let member = LaidOutType {
                majorness: field.majorness,
                shares_last_register: is_followed_closely,
                ..laid_out.part_at(field.ty, [bytes.start])
            };
            forms[*index] = Some(self.form(b, member)?);
        }
        Ok(forms)
    }
}

fn check_alignment(types: &Types, field: &Field, offset: u32, rule: LayoutRule) -> Result<()> {
    if types.may_start_at(offset, field.ty, field.majorness, rule) {
        return Ok(());
    }
    let message = format!(
        "`{}` cannot start at byte {offset} in this layout",
        field.name
    );
    Err(Diagnostic::error(Code::VulkanOffset, field.span, message).into())
}

/// The error for a field `next` that starts within the `bytes` of `field`.
fn overlap_error(field: &Field, bytes: &Range<u32>, next: &Field) -> Box<Diagnostic> {
    let message = format!("`{}` overlaps `{}`", next.name, field.name);
    let note = format!("this takes bytes {} to {}", bytes.start, bytes.end - 1);
    Diagnostic::error(Code::VulkanOffset, next.span, message)
        .related(field.span, note)
        .into()
}

/// Declares a struct type with a member for each field that has a form, in the fields' order.
fn struct_form(
    b: &mut Builder,
    id: StructId,
    rule: LayoutRule,
    name: &str,
    field_forms: Vec<Option<MemoryForm>>,
) -> MemoryForm {
    let types = &b.cx.types;
    let fields = &types[id].fields;

    let mut member_types = Vec::with_capacity(fields.len());
    let mut stored_fields = Vec::with_capacity(fields.len());
    for (field, form) in fields.iter().zip(field_forms) {
        let Some(form) = form else {
            stored_fields.push(None);
            continue;
        };
        let member = member_types.len() as u32;
        member_types.push(form.type_id(b, field.ty));
        stored_fields.push(Some(StoredField { member, form }));
    }
    let type_id = b.struct_type(&member_types, name);

    let layout = types.struct_layout(id, rule);
    for (index, field) in fields.iter().enumerate() {
        let Some(StoredField { member, form }) = &stored_fields[index] else {
            continue;
        };
        b.writer.name_member(type_id, *member, &field.name);
        b.add_field_decorations(type_id, *member, id, index as u32);
        b.writer
            .decorate_member_with(type_id, *member, Decoration::Offset, layout.offsets[index]);
        let laid_out = LaidOutType::new(field.ty, field.majorness, rule);
        decorate_member(b, type_id, *member, form, laid_out);
    }

    MemoryForm::Struct {
        type_id,
        fields: stored_fields.into(),
    }
}

/// The form of a vector, or of a matrix of one row or one column, that lies where Vulkan allows
/// only an array of scalars.
fn scalar_array_form(b: &mut Builder, ty: Ty) -> MemoryForm {
    let scalar = ty.element();
    let lane = Rc::new(MemoryForm::of_external(scalar));
    let lane_id = lane.type_id(b, Ty::scalar(scalar));
    let type_id = strided_array_type(b, lane_id, Some(ty.lanes().into()), scalar.bytes());
    if is_single_row(ty) {
        MemoryForm::Columns {
            type_id,
            column: lane,
        }
    } else {
        MemoryForm::Array {
            type_id,
            element: lane,
        }
    }
}

/// The form of a matrix: SPIR-V's own type if that fits, and else an array of rows or of columns.
fn matrix_form(b: &mut Builder, matrix: LaidOutType) -> MemoryForm {
    let LaidOutType {
        ty,
        majorness,
        rule,
        ..
    } = matrix;
    let scalar = ty.element();
    let layout = b.cx.types.layout(ty, majorness, rule);
    let is_row_major = majorness == Majorness::Row;

    let is_contiguous_vector = is_scalar_or_vector(ty) && layout.stride == scalar.bytes();
    if is_contiguous_vector {
        return MemoryForm::of_external(scalar);
    }
    // To the validator, a matrix of contiguous rows takes all of its last stride, and so would
    // overlap a member in the same register. An array ends with its last element.
    let would_overlap = is_row_major && matrix.shares_last_register;
    if is_spirv_matrix(ty) && !would_overlap {
        return MemoryForm::Plain;
    }

    let (rows, columns) = ty.shape().grid();
    let (vector_count, vector_type) = if is_row_major {
        (rows, Ty::vector(scalar, columns))
    } else {
        (columns, Ty::vector(scalar, rows))
    };
    let is_aligned = b.cx.types.layout(vector_type, majorness, rule).align <= layout.align;
    let vector = Rc::new(if is_aligned {
        MemoryForm::of_external(scalar)
    } else {
        scalar_array_form(b, vector_type)
    });

    let vector_id = vector.type_id(b, vector_type);
    let type_id = strided_array_type(b, vector_id, Some(vector_count.into()), layout.stride);
    if is_row_major {
        MemoryForm::Array {
            type_id,
            element: vector,
        }
    } else {
        MemoryForm::Columns {
            type_id,
            column: vector,
        }
    }
}

/// Declares a new array type with an `ArrayStride`. Without a length it is a runtime array.
pub fn strided_array_type(
    b: &mut Builder,
    element: Word,
    length: Option<u32>,
    stride: u32,
) -> Word {
    let (op, operands) = match length {
        Some(length) => (Op::TypeArray, vec![Id(element), Id(b.uint(length))]),
        None => (Op::TypeRuntimeArray, vec![Id(element)]),
    };
    let id = b.writer.declare_distinct(op, None, operands);
    b.writer.decorate_with(id, Decoration::ArrayStride, stride);
    id
}

/// Decorates a member with what its type cannot say: its precision, and the layout of the matrix
/// that it is or that it is an array of.
pub fn decorate_member(
    b: &mut Builder,
    struct_type: Word,
    member: u32,
    mut form: &MemoryForm,
    laid_out: LaidOutType,
) {
    let types = &b.cx.types;
    let mut ty = laid_out.ty;
    while let MemoryForm::Array { element, .. } = form
        && let TyKind::Array(element_type, _) = types.kind(ty)
    {
        form = element;
        ty = element_type;
    }

    if b.is_min_precision(ty) {
        b.writer
            .decorate_member(struct_type, member, Decoration::RelaxedPrecision);
    }
    if is_spirv_matrix(ty) && matches!(form, MemoryForm::Plain) {
        let stride = types.layout(ty, laid_out.majorness, laid_out.rule).stride;
        // An HLSL row is a SPIR-V column, so the two name the same order by opposite words.
        let order = if laid_out.majorness == Majorness::Row {
            Decoration::ColMajor
        } else {
            Decoration::RowMajor
        };
        b.writer
            .decorate_member_with(struct_type, member, Decoration::MatrixStride, stride);
        b.writer.decorate_member(struct_type, member, order);
    }
}

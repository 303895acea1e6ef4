//! Describes how memory holds a value, and converts between the value and what is stored.
//!
//! A SPIR-V type with offsets and strides is a different type from the one without, and memory that
//! the application sees cannot hold a `bool`. So a value changes type on its way to and from
//! memory:
//!
//! ```text
//! struct S { bool flag; column_major int2x3 m; };
//!
//! as a value     struct { bool, array of 2 rows of int3 }
//! in a buffer    struct { uint, array of 3 columns of int2 }, with offsets and a stride
//! ```
//!
//! A [`MemoryForm`] is a tree with the shape of the type, which says what happens at each level.
//! [`MemoryForm::decode`] follows a load, and [`MemoryForm::encode`] comes before a store.

use std::rc::Rc;

use rspirv::spirv::{Op, Word};

use super::builder::{Builder, TypedId, TypedIds};
use super::conversions::convert;
use super::shapes::{column_type, is_scalar_or_vector, is_spirv_matrix};
use crate::spirv::module::{Id, IdList, composite};
use crate::types::{Scalar, Ty, Types};

/// How memory holds a value of some IR type. Each `type_id` is the SPIR-V type in memory.
#[derive(Clone)]
pub enum MemoryForm {
    /// In the value's own type.
    Plain,
    /// A scalar or a vector of `bool`, held as `uint`.
    BoolAsUint,
    /// As an array of an array's elements, of a matrix's rows, or of a vector's lanes.
    Array {
        type_id: Word,
        element: Rc<MemoryForm>,
    },
    /// As an array of a matrix's columns.
    Columns {
        type_id: Word,
        column: Rc<MemoryForm>,
    },
    /// As a struct. `fields` is indexed by the IR's fields, and has `None` for a field that takes
    /// no room and so has no member.
    Struct {
        type_id: Word,
        fields: Rc<[Option<StoredField>]>,
    },
}

/// Where a field of an IR struct is in the SPIR-V struct, and how it is held there.
#[derive(Clone)]
pub struct StoredField {
    pub member: u32,
    pub form: MemoryForm,
}

impl MemoryForm {
    /// The form of a scalar or a vector in memory that is seen from outside the shader.
    pub fn of_external(element: Scalar) -> MemoryForm {
        if element == Scalar::Bool {
            MemoryForm::BoolAsUint
        } else {
            MemoryForm::Plain
        }
    }

    /// The SPIR-V type in which this form holds a value of the type `ty`.
    pub fn type_id(&self, b: &mut Builder, ty: Ty) -> Word {
        match *self {
            MemoryForm::Plain => b.type_id(ty),
            MemoryForm::BoolAsUint => b.type_id(ty.with_element(Scalar::U32)),
            MemoryForm::Array { type_id, .. }
            | MemoryForm::Columns { type_id, .. }
            | MemoryForm::Struct { type_id, .. } => type_id,
        }
    }

    /// The number of members in the SPIR-V struct, or 0 if the form is not a struct.
    pub fn member_count(&self) -> u32 {
        match self {
            MemoryForm::Struct { fields, .. } => fields.iter().flatten().count() as u32,
            _ => 0,
        }
    }

    /// Converts what was loaded from memory into a value of the type `ty`.
    pub fn decode(&self, b: &mut Builder, ty: Ty, stored: Word) -> TypedId {
        if self.uses_copy_logical(b, ty) {
            return b.op(Op::CopyLogical, ty, &[stored]);
        }
        if !self.has_room_to_convert(b, ty) {
            return b.undefined(ty);
        }

        let types = &b.cx.types;
        let mut parts = IdList::new();
        match self {
            MemoryForm::Plain => return TypedId::new(stored, ty),
            MemoryForm::BoolAsUint => {
                let numbers = TypedId::new(stored, ty.with_element(Scalar::U32));
                return convert(b, numbers, Scalar::Bool);
            }
            MemoryForm::Array { element, .. } => {
                for index in 0..types.part_count(ty).unwrap_or(0) {
                    parts.push(element.decode_part(b, types.part(ty, 0), stored, index).id);
                }
            }
            MemoryForm::Columns { column, .. } => {
                let (_, column_count) = ty.shape().grid();
                let mut columns = TypedIds::new();
                for index in 0..column_count.into() {
                    columns.push(column.decode_part(b, column_type(ty), stored, index));
                }
                parts = transpose(b, &columns);
            }
            MemoryForm::Struct { fields, .. } => {
                for (index, field) in (0..).zip(fields.iter()) {
                    let field_type = types.part(ty, index);
                    let value = match field {
                        Some(field) => field.form.decode_part(b, field_type, stored, field.member),
                        None => b.undefined(field_type),
                    };
                    parts.push(value.id);
                }
            }
        }
        b.construct(ty, &parts)
    }

    /// Extracts a part in this form from a loaded composite, and decodes the part.
    fn decode_part(&self, b: &mut Builder, ty: Ty, stored_whole: Word, index: u32) -> TypedId {
        let type_id = self.type_id(b, ty);
        let stored = composite::extract(&mut b.writer, type_id, stored_whole, index);
        self.decode(b, ty, stored)
    }

    /// Converts a value into what memory holds for it.
    pub fn encode(&self, b: &mut Builder, value: TypedId) -> Word {
        let type_id = self.type_id(b, value.ty);
        if self.uses_copy_logical(b, value.ty) {
            return b.writer.emit(Op::CopyLogical, type_id, vec![Id(value.id)]);
        }
        if !self.has_room_to_convert(b, value.ty) {
            return composite::undefined(&mut b.writer, type_id);
        }

        let part_count = b.cx.types.part_count(value.ty).unwrap_or(0);
        let mut parts = IdList::new();
        match self {
            MemoryForm::Plain => return value.id,
            MemoryForm::BoolAsUint => return convert(b, value, Scalar::U32).id,
            MemoryForm::Array { element, .. } => {
                for index in 0..part_count {
                    let part = b.extract(value, index);
                    parts.push(element.encode(b, part));
                }
            }
            MemoryForm::Columns { column, .. } => {
                let rows: TypedIds = (0..part_count)
                    .map(|index| b.extract(value, index))
                    .collect();
                for id in transpose(b, &rows) {
                    parts.push(column.encode(b, TypedId::new(id, column_type(value.ty))));
                }
            }
            MemoryForm::Struct { fields, .. } => {
                for (index, field) in (0..).zip(fields.iter()) {
                    if let Some(field) = field {
                        let part = b.extract(value, index);
                        parts.push(field.form.encode(b, part));
                    }
                }
            }
        }
        composite::construct(&mut b.writer, type_id, &parts)
    }

    /// Whether one `OpCopyLogical`, which SPIR-V has from 1.4, does the conversion. It is used only
    /// for arrays. A struct is converted field by field, so that unused fields drop out.
    fn uses_copy_logical(&self, b: &Builder, ty: Ty) -> bool {
        b.spirv_minor() >= 4
            && !ty.is_numeric()
            && matches!(self, MemoryForm::Array { .. })
            && self.matches_logically(&b.cx.types, ty)
    }

    /// Whether the type in memory differs from the value's type in decorations alone.
    fn matches_logically(&self, types: &Types, ty: Ty) -> bool {
        match self {
            MemoryForm::Plain => true,
            MemoryForm::BoolAsUint | MemoryForm::Columns { .. } => false,
            MemoryForm::Array { element, .. } => {
                let value_is_array = !is_scalar_or_vector(ty) && !is_spirv_matrix(ty);
                value_is_array && element.matches_logically(types, types.part(ty, 0))
            }
            MemoryForm::Struct { fields, .. } => {
                (0..).zip(fields.iter()).all(|(index, field)| match field {
                    Some(field) => field.form.matches_logically(types, types.part(ty, index)),
                    None => false,
                })
            }
        }
    }

    /// Whether the module has enough ids left to convert an array element by element. If it has
    /// not, the writer defers an error.
    fn has_room_to_convert(&self, b: &mut Builder, ty: Ty) -> bool {
        match self {
            MemoryForm::Array { .. } => b.writer.has_room_for_ids(b.cx.types.contents(ty).leaves),
            _ => true,
        }
    }
}

/// Turns rows into columns, or columns into rows.
fn transpose(b: &mut Builder, vectors: &[TypedId]) -> IdList {
    let ty = vectors[0].ty;
    let grid: Vec<TypedIds> = vectors.iter().map(|&vector| b.scalars(vector)).collect();

    let mut transposed = IdList::new();
    for lane in 0..usize::from(ty.lanes()) {
        let across: IdList = grid.iter().map(|scalars| scalars[lane].id).collect();
        transposed.push(b.vector(ty.element(), &across).id);
    }
    transposed
}

//! Describes the type of a field from its LLVM type and its annotation.
//!
//! Neither is enough alone. These two fields have the same LLVM type, and only the annotation tells
//! which levels of array are the matrix:
//!
//! ```text
//! row_major float2x4 m[3];     [3 x [2 x <4 x float>]]     MatrixRows, 2 by 4, 3 elements
//! float4 v[3][2];              [3 x [2 x <4 x float>]]     Vector, 1 by 4, 6 elements
//! ```
//!
//! The members of a struct are described once for each [`Packing`], and shared by all its uses.
//! Inner structs are described first, from a work list, so nothing here recurses on a type. The
//! arithmetic wraps, as DXC's does, which matters only for a damaged module.

use std::num::Wrapping;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Reflector;
use super::description::{Member, Type, TypeClass};
use super::type_names::{ScalarDescription, object_type, struct_name};
use crate::reader::ReadError;
use crate::reader::bitcode::{Type as LlvmType, TypeId};
use crate::reader::metadata::FieldAnnotation;

/// The size of a constant buffer's register in bytes.
pub const REGISTER_BYTES: u32 = 16;

pub fn round_to_register(bytes: u32) -> u32 {
    bytes.wrapping_add(REGISTER_BYTES - 1) & !(REGISTER_BYTES - 1)
}

/// Where the offsets of a struct's members come from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    /// The annotations have the offsets in a constant buffer.
    Registers,
    /// The LLVM type has the offsets in a structured buffer.
    Structured,
}

/// A type with its size in a constant buffer, without padding at the end.
pub struct SizedType {
    pub ty: Type,
    pub size: u32,
}

/// What is left of a type without its levels of array.
pub struct Innermost {
    pub element: TypeId,
    pub dimensions: usize,
}

/// What every use of a struct has in common.
#[derive(Clone, Default)]
struct StructSummary {
    members: Range<usize>,
    scalar_count: u32,
    /// The size in a constant buffer, which is where the last member ends.
    size: u32,
}

/// The structs that have been described, and their members.
pub struct TypeTable<'r, 'a> {
    reflector: &'r Reflector<'a>,
    structs: FxHashMap<(TypeId, Packing), StructSummary>,
    members: Vec<Member>,
}

impl Reflector<'_> {
    pub(super) fn without_arrays(&self, ty: TypeId) -> Result<Innermost, ReadError> {
        let mut innermost = Innermost {
            element: ty,
            dimensions: 0,
        };
        while let LlvmType::Array { element, .. } = self.module.types[innermost.element] {
            innermost.element = element;
            innermost.dimensions += 1;
        }
        // Callers look at the name of a struct, so that is paid for here too.
        let name = self.module.types[innermost.element].struct_name();
        self.spend(1 + innermost.dimensions + name.unwrap_or_default().len())?;
        Ok(innermost)
    }
}

impl<'r, 'a> TypeTable<'r, 'a> {
    pub(super) fn new(reflector: &'r Reflector<'a>) -> Self {
        TypeTable {
            reflector,
            structs: FxHashMap::default(),
            members: Vec::new(),
        }
    }

    pub fn into_members(self) -> Vec<Member> {
        self.members
    }

    /// Describes the type of a variable, with all the structs in it.
    pub fn describe(
        &mut self,
        ty: TypeId,
        field: &FieldAnnotation,
        packing: Packing,
    ) -> Result<SizedType, ReadError> {
        // A struct stays on the list until all the structs in it are done. None contains itself.
        let mut pending = Vec::from_iter(self.new_struct_in(ty, packing)?);
        while let Some(&outer) = pending.last() {
            if self.structs.contains_key(&(outer, packing)) {
                pending.pop();
                continue;
            }
            let length_before = pending.len();
            for (field_type, _) in self.reflector.annotated_fields(outer) {
                pending.extend(self.new_struct_in(field_type, packing)?);
            }
            if pending.len() == length_before {
                let summary = self.describe_members(outer, packing)?;
                self.structs.insert((outer, packing), summary);
            }
        }
        self.describe_field(ty, field, packing)
    }

    /// Returns the struct that `ty` is, or is an array of, unless it has been described.
    fn new_struct_in(&self, ty: TypeId, packing: Packing) -> Result<Option<TypeId>, ReadError> {
        let element = self.reflector.without_arrays(ty)?.element;
        let is_struct = matches!(self.llvm_type(element), LlvmType::Struct { .. });
        if is_struct && !self.structs.contains_key(&(element, packing)) {
            return Ok(Some(element));
        }
        Ok(None)
    }

    fn llvm_type(&self, ty: TypeId) -> &'a LlvmType {
        &self.reflector.module.types[ty]
    }

    /// Adds the members of a struct whose inner structs have been described.
    fn describe_members(
        &mut self,
        id: TypeId,
        packing: Packing,
    ) -> Result<StructSummary, ReadError> {
        let reflector = self.reflector;
        let mut summary = StructSummary::default();
        let annotation = reflector.metadata.annotations.get(&id);
        if annotation.is_none_or(|annotation| annotation.size == 0) {
            return Ok(summary);
        }

        let mut members = Vec::new();
        for (index, (field_type, field)) in reflector.annotated_fields(id).enumerate() {
            let SizedType { mut ty, size } = self.describe_field(field_type, field, packing)?;
            if ty.class == TypeClass::Object {
                continue;
            }
            ty.offset = match packing {
                Packing::Registers => field.offset.unwrap_or(u32::MAX),
                Packing::Structured => reflector.layouts.field_offsets(id)[index],
            };
            summary.size = ty.offset.wrapping_add(size);

            // An empty struct adds no scalar, but each element of an array of them adds one.
            let is_struct = matches!(self.llvm_type(field_type), LlvmType::Struct { .. });
            if !is_struct || ty.columns > 0 {
                let factors =
                    [ty.rows, ty.columns, ty.elements].map(|count| Wrapping(count.max(1)));
                let scalars: Wrapping<u32> = factors.into_iter().product();
                summary.scalar_count = summary.scalar_count.wrapping_add(scalars.0);
            }

            if !field.bit_fields.is_empty() {
                ty.members = self.add_bit_fields(&ty, &field.bit_fields)?;
            }
            let name = reflector.copy_name(field.name)?;
            members.push(Member { name, ty });
        }
        summary.members = self.add_members(members);
        Ok(summary)
    }

    /// Adds the bit-fields of an integer. Each starts where the one before it ends.
    fn add_bit_fields(
        &mut self,
        integer: &Type,
        bit_fields: &[FieldAnnotation],
    ) -> Result<Range<usize>, ReadError> {
        let mut members = Vec::new();
        let mut offset = 0_u32;
        for bit_field in bit_fields {
            members.push(Member {
                name: self.reflector.copy_name(bit_field.name)?,
                ty: Type {
                    name: self.reflector.copy_name(&integer.name)?,
                    class: TypeClass::BitField,
                    columns: bit_field.bit_width,
                    offset,
                    members: 0..0,
                    ..*integer
                },
            });
            offset = offset.wrapping_add(bit_field.bit_width);
        }
        Ok(self.add_members(members))
    }

    fn add_members(&mut self, members: Vec<Member>) -> Range<usize> {
        let start = self.members.len();
        self.members.extend(members);
        start..self.members.len()
    }

    /// Describes the type of a field, whose struct, if it has one, has been described.
    fn describe_field(
        &self,
        field_type: TypeId,
        field: &FieldAnnotation,
        packing: Packing,
    ) -> Result<SizedType, ReadError> {
        let has_native_16bit = self.reflector.metadata.has_native_16bit();
        let scalar = ScalarDescription::of(field.component_type, has_native_16bit);
        let innermost = self.reflector.without_arrays(field_type)?.element;
        let mut ty = annotated_shape(field, scalar);
        ty.elements = self.element_count(field_type, &ty);

        if ty.class == TypeClass::Scalar {
            match self.llvm_type(innermost) {
                // Older modules have no annotation for a vector.
                LlvmType::Vector { length, .. } => {
                    ty.class = TypeClass::Vector;
                    ty.columns = *length as u32;
                }
                LlvmType::Struct { .. } | LlvmType::Opaque { .. } => {
                    return Ok(self.struct_or_object(innermost, ty, packing));
                }
                _ => {}
            }
        }
        ty.name = scalar.type_name(&ty);
        let size = numeric_size(&ty, scalar.bytes);
        Ok(SizedType { ty, size })
    }

    /// Completes `ty`, which is the LLVM struct `id` or an array of it.
    fn struct_or_object(&self, id: TypeId, mut ty: Type, packing: Packing) -> SizedType {
        let llvm_name = self.llvm_type(id).struct_name().unwrap_or_default();
        if let Some(variable_type) = object_type(llvm_name) {
            ty.class = TypeClass::Object;
            ty.variable_type = variable_type as u32;
            ty.rows = 0;
            ty.columns = 0;
            return SizedType { ty, size: 0 };
        }

        let summary = self.structs.get(&(id, packing)).cloned();
        let summary = summary.unwrap_or_default();
        ty.name = struct_name(llvm_name).to_owned();
        ty.class = TypeClass::Struct;
        ty.columns = summary.scalar_count;
        ty.members = summary.members;
        let earlier_elements = ty.elements.saturating_sub(1);
        let start_of_last = earlier_elements.wrapping_mul(round_to_register(summary.size));
        let size = start_of_last.wrapping_add(summary.size);
        SizedType { ty, size }
    }

    /// Multiplies the lengths of the levels of array that are not part of the vector or the matrix
    /// `shape`. Returns 0 if there is none.
    fn element_count(&self, mut ty: TypeId, shape: &Type) -> u32 {
        let mut elements = 0_u32;
        while let LlvmType::Array { element, length } = *self.llvm_type(ty) {
            if shape.class != TypeClass::Scalar && self.is_storage_of(ty, shape) {
                break;
            }
            elements = elements.max(1).wrapping_mul(length as u32);
            ty = element;
        }
        elements
    }

    /// Whether `ty` is one way to store the vector or the matrix `shape`. A vector is an LLVM
    /// vector or an array. A matrix is an array of those, or one of those with all its components.
    fn is_storage_of(&self, mut ty: TypeId, shape: &Type) -> bool {
        let (register_count, _) = registers_and_components(shape);
        let allowed_levels = if register_count == 1 { 1 } else { 2 };
        let mut components = 1_u64;
        for _ in 0..allowed_levels {
            if let LlvmType::Array { element, length } | LlvmType::Vector { element, length } =
                *self.llvm_type(ty)
            {
                components = components.saturating_mul(length);
                ty = element;
            }
        }
        let has_more_levels = matches!(
            self.llvm_type(ty),
            LlvmType::Array { .. } | LlvmType::Vector { .. }
        );
        !has_more_levels && components == u64::from(shape.rows) * u64::from(shape.columns)
    }
}

/// Starts a type as the matrix or the vector that its annotation says, or else as a scalar.
fn annotated_shape(field: &FieldAnnotation, scalar: ScalarDescription) -> Type {
    let (class, rows, columns) = match field.matrix {
        Some(matrix) if matrix.is_row_major => (TypeClass::MatrixRows, matrix.rows, matrix.columns),
        Some(matrix) => (TypeClass::MatrixColumns, matrix.rows, matrix.columns),
        None if field.vector_size > 0 => (TypeClass::Vector, 1, field.vector_size),
        None => (TypeClass::Scalar, 1, 1),
    };
    Type {
        name: String::new(),
        class,
        variable_type: scalar.variable_type as u32,
        rows,
        columns,
        elements: 0,
        offset: 0,
        members: 0..0,
    }
}

/// How many vectors a scalar, a vector or a matrix is stored as, and how long each is.
fn registers_and_components(ty: &Type) -> (u32, u32) {
    match ty.class {
        TypeClass::MatrixColumns => (ty.columns, ty.rows),
        _ => (ty.rows, ty.columns),
    }
}

/// The size in a constant buffer of a scalar, a vector, a matrix or an array of those. Each vector
/// starts a register, and one with three or four 64-bit components takes two.
fn numeric_size(ty: &Type, scalar_bytes: u32) -> u32 {
    let (vectors, components) = registers_and_components(ty);
    let stride = if scalar_bytes == 8 && components > 2 {
        2 * REGISTER_BYTES
    } else {
        REGISTER_BYTES
    };
    let vectors = Wrapping(vectors) * Wrapping(ty.elements.max(1));
    let start_of_last = Wrapping(stride) * (vectors - Wrapping(1));
    (start_of_last + Wrapping(scalar_bytes) * Wrapping(components)).0
}

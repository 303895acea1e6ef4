//! Loads and stores in memory that another shader or function sees: payloads, hit attributes, and
//! the parameters of exported functions.
//!
//! Both sides must agree on the layout of such memory. So it is not flattened into arrays of
//! scalars, but keeps the types and the indices that DXC gives it:
//!
//! ```text
//! struct P { float3 color; int depth; };      %struct.P = type { <3 x float>, i32 }
//!
//! p.depth = n;                                %0 = getelementptr %p, 0, 1
//!                                             store i32 %n, %0
//! float3 c = p.color;                         %1 = getelementptr %p, 0, 0
//!                                             %2 = load <3 x float>, %1
//!                                             extractelement %2, 0 … extractelement %2, 2
//! ```
//!
//! A struct, an array or a matrix is loaded and stored part by part.

use smallvec::{SmallVec, smallvec};

use super::atomics::PointerAtomic;
use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{TypeConverter, VectorLayout, memory_scalar};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{Type, TypeKind};
use crate::dxil::llvm::{BinaryOp, Value};
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::Atomic;
use crate::target::Majorness;
use crate::types::{Ty, TyKind, Types};

/// A pointer to a typed value in memory that keeps its struct and array types. No instruction is
/// made for the pointer until the value is accessed.
#[derive(Clone)]
pub struct UnflattenedPointer<'a> {
    types: &'a Types,
    /// The pointer to the whole variable.
    pub base: Value,
    /// The indices from the variable down to the value, or to the matrix that the value lies in.
    indices: SmallVec<[Value; 4]>,
    /// The type of the value.
    ty: Ty,
    /// The majorness of the matrix that the value is, holds in an array, or lies in.
    majorness: Majorness,
    /// Where the value lies in its matrix, if it is a row or a scalar of one.
    in_matrix: Option<MatrixPosition>,
    /// A constant index on the way that was out of range. Any access is then an error.
    index_out_of_range: Option<i64>,
}

/// A position within a matrix in memory.
#[derive(Clone)]
struct MatrixPosition {
    matrix_type: Ty,
    /// How many scalars come before the position, in the order of the matrix's majorness.
    offset: LinearOffset,
}

impl<'a> UnflattenedPointer<'a> {
    /// Wraps a pointer to a whole variable of type `ty`.
    pub fn new(types: &'a Types, base: Value, ty: Ty, majorness: Majorness) -> Self {
        UnflattenedPointer {
            types,
            base,
            indices: SmallVec::new(),
            ty: enum_to_integer(types, ty),
            majorness,
            in_matrix: None,
            index_out_of_range: None,
        }
    }

    /// Makes a new stack variable of type `ty`.
    pub fn allocate(
        b: &mut Builder,
        converter: &mut TypeConverter<'a>,
        ty: Ty,
        majorness: Majorness,
        layout: VectorLayout,
    ) -> Self {
        let llvm_type = converter.convert_as(&mut b.module, ty, layout);
        let base = b.alloca(llvm_type);
        UnflattenedPointer::new(converter.hlsl_types, base, ty, majorness)
    }

    /// Returns the pointer to the part that an access path leads to.
    pub fn follow_path(&self, b: &mut Builder, path: &[Value]) -> Self {
        let mut pointer = self.clone();
        for &index in path {
            pointer = pointer.part(b, index);
        }
        pointer
    }

    /// Loads every scalar of the value, in logical order. A native vector stays whole.
    pub fn load(&self, b: &mut Builder) -> Lanes {
        if !self.is_one_llvm_value(b) {
            return self.parts(b).iter().flat_map(|part| part.load(b)).collect();
        }

        let (pointer, llvm_type) = self.materialize(b);
        let load = b.load(llvm_type, pointer);
        self.check_bounds(b, load);

        let scalar = self.ty.element();
        let mut lanes = extract_elements(b, load);
        for lane in &mut lanes {
            *lane = scalars::convert(b, *lane, memory_scalar(scalar), scalar);
        }
        lanes
    }

    /// Stores the scalars or the native vectors of a value, skipping the parts that are undefined.
    pub fn store(&self, b: &mut Builder, values: &[Value]) {
        if !self.is_one_llvm_value(b) {
            let components;
            let mut values = values;
            if self.ty.is_vector() {
                components = b.scalarize(values.into());
                values = &components;
            }
            for part in self.parts(b) {
                let count = self.types.contents(part.ty).leaves as usize;
                let (own, rest) = b.split_components(values, count);
                part.store(b, own);
                values = rest;
            }
            return;
        }
        if values.iter().all(|&value| b.module.is_undef(value)) {
            return;
        }

        let scalar = self.ty.element();
        let lanes: Lanes = values
            .iter()
            .map(|&value| scalars::convert(b, value, scalar, memory_scalar(scalar)))
            .collect();
        let (pointer, llvm_type) = self.materialize(b);
        let value = build_vector(b, llvm_type, &lanes);
        let store = b.store(pointer, value);
        self.check_bounds(b, store);
    }

    /// Performs an atomic operation on the scalar, and returns the old value.
    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[ScalarizedOperand]) -> Value {
        let atomic = PointerAtomic::new(b, op, operands);
        let (pointer, _) = self.materialize(b);
        let instruction = atomic.append(b, pointer);
        self.check_bounds(b, instruction);
        atomic.old_value(b, instruction)
    }

    /// Returns the pointer to the field, element, row or component that `index` picks.
    fn part(&self, b: &mut Builder, mut index: Value) -> Self {
        let mut part = self.clone();

        // A constant index out of range is replaced by 0, so that the code stays well formed.
        let mut position = b.module.as_const_bits(index).unwrap_or(0);
        if position >= self.types.part_count(self.ty).unwrap_or(1).into() {
            part.index_out_of_range = Some(b.module.as_const_signed(index).unwrap_or(0));
            index = b.module.const_i32(0);
            position = 0;
        }
        part.ty = enum_to_integer(self.types, self.types.part(self.ty, position as u32));

        // Within a matrix, the indices of the row and the column add up to one offset.
        if self.ty.is_matrix() {
            part.in_matrix = Some(MatrixPosition {
                matrix_type: self.ty,
                offset: LinearOffset::default(),
            });
        }
        if let Some(in_matrix) = &mut part.in_matrix {
            let (rows, columns) = in_matrix.matrix_type.shape().grid();
            let (row_stride, column_stride) = match self.majorness {
                Majorness::Row => (columns, 1),
                Majorness::Column => (1, rows),
            };
            let picks_row = self.ty.is_matrix();
            let stride = if picks_row { row_stride } else { column_stride };
            in_matrix.offset.add_scaled(b, index, stride.into());
            return part;
        }

        if let Some(id) = self.types.as_struct(self.ty) {
            part.majorness = self.types[id].fields[position as usize].majorness;
        }
        part.indices.push(index);
        part
    }

    /// Returns the pointers to all the value's fields, elements, rows or components.
    fn parts(&self, b: &mut Builder) -> Vec<Self> {
        let count = self.types.part_count(self.ty).unwrap_or(0);
        let mut parts = Vec::with_capacity(count as usize);
        for position in 0..count {
            let index = b.module.const_i32(position);
            parts.push(self.part(b, index));
        }
        parts
    }

    /// Returns the LLVM type that `indices` lead to from the whole variable.
    fn llvm_type_at(&self, b: &Builder, indices: &[Value]) -> Type {
        let types = &b.module.types;
        let mut ty = types.pointee(b.ty(self.base));
        for &index in indices {
            ty = match &types[ty] {
                TypeKind::Struct(_, members) => {
                    members[b.module.as_const_bits(index).unwrap_or(0) as usize]
                }
                array_or_vector => array_or_vector.contained_types()[0],
            };
        }
        ty
    }

    /// Whether one instruction loads or stores the whole value. That is so for a scalar, and for a
    /// vector that is an LLVM vector in this memory.
    fn is_one_llvm_value(&self, b: &Builder) -> bool {
        if self.ty.is_vector() && self.in_matrix.is_none() {
            let llvm_type = self.llvm_type_at(b, &self.indices);
            return matches!(b.module.types[llvm_type], TypeKind::Vector(..));
        }
        self.ty.is_scalar()
    }

    /// Appends the instructions that compute the pointer to a scalar or an LLVM vector. Returns the
    /// pointer and the type that it points to.
    fn materialize(&self, b: &mut Builder) -> (Value, Type) {
        let zero = b.module.const_i32(0);
        let mut indices = self.indices.clone();
        if let Some(in_matrix) = &self.in_matrix {
            let offset = in_matrix.offset.materialize(b);
            let matrix_type = self.llvm_type_at(b, &indices);
            if let TypeKind::Array(..) = b.module.types[matrix_type] {
                indices.push(offset);
            } else {
                // The LLVM type is a struct that holds an array of rows. The scalars fill it in the
                // order of the majorness, whatever rows the type seems to have.
                let (_, columns) = in_matrix.matrix_type.shape().grid();
                let row = b.binary_imm(BinaryOp::UDiv, offset, columns.into());
                let column = b.binary_imm(BinaryOp::URem, offset, columns.into());
                indices.extend([zero, row, column]);
            }
        }

        let pointee = self.llvm_type_at(b, &indices);
        if indices.is_empty() {
            return (self.base, pointee);
        }
        let operands = [&[self.base, zero], indices.as_slice()].concat();
        (b.gep(pointee, &operands), pointee)
    }

    /// Defers an error on the instruction that accesses the value, if an index was out of range.
    fn check_bounds(&self, b: &mut Builder, instruction: Value) {
        if let Some(index) = self.index_out_of_range {
            let message = format!("index {index} is out of range");
            b.defer_error(instruction, Code::DxilOperand, message);
        }
    }
}

/// Replaces an enum by its underlying integer type. A prototype has the checker's types, in which
/// enums have not been replaced yet.
fn enum_to_integer(types: &Types, ty: Ty) -> Ty {
    match types.kind(ty) {
        TyKind::Enum(id) => Ty::scalar(types[id].underlying),
        _ => ty,
    }
}

/// Returns the elements of an LLVM vector. A scalar or a native vector is returned as it is.
pub fn extract_elements(b: &mut Builder, value: Value) -> Lanes {
    if b.is_native_vector(value) {
        smallvec![value]
    } else {
        b.elements(value)
    }
}

/// Returns the scalar or the LLVM vector of type `ty` that has these elements.
pub fn build_vector(b: &mut Builder, ty: Type, elements: &[Value]) -> Value {
    let elements = b.undefs_to_zero(elements);
    if b.is_native_vector_type(ty) || b.module.types.as_vector(ty).is_none() {
        b.join(&elements)
    } else {
        b.build_vector(ty, &elements)
    }
}

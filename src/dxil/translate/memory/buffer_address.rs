//! Finds where a value lies in a constant, structured or byte-address buffer.
//!
//! An access path becomes a byte offset, by the buffer's layout rule. In a structured buffer the
//! first index picks the element, and the offset counts from the start of that element:
//!
//! ```text
//! struct Light { float3 position; float weights[4]; };
//!
//! StructuredBuffer<Light> lights;     lights[i].weights[j]    element i, byte j * 4 + 12
//! ConstantBuffer<Light> light;        light.weights[j]        byte j * 16 + 16
//! ```
//!
//! [`super::buffers`] makes the loads and the stores at such an address.

use smallvec::SmallVec;

use super::offset::LinearOffset;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::Value;
use crate::dxil::translate::ScalarizedOperand;
use crate::target::Majorness;
use crate::types::{LayoutRule, REGISTER, Resource, Shape, Ty, TyKind, Types};

/// The address of a typed value in a constant, structured or byte-address buffer.
pub struct BufferAddress<'a> {
    pub(super) types: &'a Types,
    pub(super) handle: Value,
    pub(super) resource: Resource,
    /// The index of the element, if the buffer is structured.
    pub(super) element_index: Option<Value>,
    /// The offset in bytes from the start of the buffer, or of the element if there is one.
    pub(super) offset: LinearOffset,
    /// The type of the value at this address.
    pub(super) ty: Ty,
    /// The majorness of the value, if it is a matrix or an array of matrices.
    pub(super) majorness: Majorness,
    /// The distance in bytes between the components, if the value is a row of a matrix. They are
    /// not adjacent in a column-major matrix.
    component_stride: Option<u32>,
}

impl<'a> BufferAddress<'a> {
    /// Returns the address of a `ty` at a byte offset in a byte-address buffer.
    pub fn raw(
        b: &mut Builder,
        types: &'a Types,
        buffer: &ScalarizedOperand,
        byte_offset: Value,
        ty: Ty,
    ) -> BufferAddress<'a> {
        let mut address = BufferAddress::start_of(types, buffer);
        address.ty = ty;
        address.offset.add_scaled(b, byte_offset, 1);
        address
    }

    /// Returns the address of the first word that a buffer's `Load(position)` reads. `position` is
    /// the index of an element in a structured buffer, and a byte offset otherwise.
    pub fn of_load(
        b: &mut Builder,
        types: &'a Types,
        buffer: &ScalarizedOperand,
        position: Value,
    ) -> BufferAddress<'a> {
        let mut address = BufferAddress::start_of(types, buffer);
        address.ty = Ty::UINT;
        if address.resource.is_structured() {
            address.element_index = Some(b.undef_to_zero(position));
        } else {
            address.offset.add_scaled(b, position, 1);
        }
        address
    }

    /// Follows an access path as far as the buffer can be addressed, and also returns the rest of
    /// the path.
    pub fn from_path<'p>(
        b: &mut Builder,
        types: &'a Types,
        buffer: &ScalarizedOperand,
        mut path: &'p [Value],
    ) -> (BufferAddress<'a>, &'p [Value]) {
        let mut address = BufferAddress::start_of(types, buffer);
        if address.resource.is_structured() {
            address.element_index = Some(b.undef_to_zero(path[0]));
            path = &path[1..];
        }

        while let &[index, ref rest @ ..] = path {
            let constant_index = b.module.as_const_bits(index);
            if let Some(stride) = address.stride() {
                // A constant buffer can be indexed at run time only by whole registers, which have
                // `REGISTER` (16) bytes.
                let is_within_register =
                    address.resource.holds_constants() && stride % REGISTER != 0;
                if constant_index.is_none() && is_within_register {
                    break;
                }
                // Step into the first part, and then move on by `index` parts.
                address = address.part(0);
                address.offset.add_scaled(b, index, stride);
            } else {
                // The index of a struct's field is a constant.
                address = address.part(constant_index.unwrap_or(0) as u32);
            }
            path = rest;
        }
        (address, path)
    }

    /// Returns the address of a buffer's first byte, with the type that the buffer holds.
    fn start_of(types: &'a Types, buffer: &ScalarizedOperand) -> BufferAddress<'a> {
        let resource = types
            .as_resource(buffer.ty)
            .expect("a buffer has a resource's type");
        BufferAddress {
            types,
            handle: buffer.lanes[0],
            resource,
            element_index: None,
            offset: LinearOffset::default(),
            ty: resource.element,
            majorness: resource.majorness,
            component_stride: None,
        }
    }

    fn layout_rule(&self) -> LayoutRule {
        if self.resource.holds_constants() {
            LayoutRule::Registers
        } else {
            LayoutRule::Packed
        }
    }

    /// Returns the distance in bytes between the value's parts: an array's elements, a matrix's
    /// rows or a vector's components. A struct has no stride.
    pub(super) fn stride(&self) -> Option<u32> {
        match self.types.kind(self.ty) {
            TyKind::Numeric(_, Shape::Matrix(..)) => {
                let (row_stride, _) = self.matrix_strides();
                Some(row_stride)
            }
            TyKind::Numeric(scalar, _) => Some(self.component_stride.unwrap_or(scalar.bytes())),
            TyKind::Array(..) => {
                let layout = self
                    .types
                    .layout(self.ty, self.majorness, self.layout_rule());
                Some(layout.stride)
            }
            _ => None,
        }
    }

    /// Returns the distances in bytes from a scalar of a matrix to the scalar in the next row, and
    /// to the scalar in the next column.
    fn matrix_strides(&self) -> (u32, u32) {
        self.types
            .matrix_steps(self.ty, self.majorness, self.layout_rule())
    }

    /// Returns the address of the field, element, row or component at `position`.
    fn part(&self, position: u32) -> BufferAddress<'a> {
        let mut majorness = self.majorness;
        let offset_of_part = match self.types.as_struct(self.ty) {
            Some(id) => {
                majorness = self.types[id].fields[position as usize].majorness;
                self.types.struct_layout(id, self.layout_rule()).offsets[position as usize]
            }
            None => position * self.stride().unwrap_or(0),
        };

        let mut component_stride = None;
        if self.ty.is_matrix() {
            let (_, column_stride) = self.matrix_strides();
            component_stride = Some(column_stride);
        }

        BufferAddress {
            offset: self.offset.plus(offset_of_part),
            ty: self.types.part(self.ty, position),
            majorness,
            component_stride,
            ..*self
        }
    }

    /// Visits the address of each scalar, vector and matrix in the value, in the order of its
    /// fields and elements.
    pub(super) fn visit_numeric_parts(&self, visit: &mut impl FnMut(&BufferAddress<'a>)) {
        if self.ty.is_numeric() {
            visit(self);
            return;
        }
        for position in 0..self.types.part_count(self.ty).unwrap_or(0) {
            self.part(position).visit_numeric_parts(visit);
        }
    }

    /// Returns the distance in bytes from this address to each component of a scalar, a vector or a
    /// matrix. A matrix goes row by row, whatever its majorness.
    pub(super) fn component_offsets(&self) -> SmallVec<[u32; 16]> {
        let (row_stride, column_stride) = if self.ty.is_matrix() {
            self.matrix_strides()
        } else {
            (0, self.stride().unwrap_or(0))
        };

        let (rows, columns) = self.ty.shape().grid();
        let mut offsets = SmallVec::new();
        for row in 0..u32::from(rows) {
            for column in 0..u32::from(columns) {
                offsets.push(row * row_stride + column * column_stride);
            }
        }
        offsets
    }
}

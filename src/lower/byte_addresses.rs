//! Loads and stores values of any type in untyped memory: a byte-address buffer, or the memory at a
//! Vulkan device address.
//!
//! One instruction moves one scalar or vector. So a value is taken apart into the scalars and
//! vectors that lie together in memory, and each gets its offset from the layout rules:
//!
//! ```text
//! struct S { uint id; float2x2 m; };
//! buffer.Load<S>(at)      loads a uint at `at`, and the columns of `m` at `at + 4` and `at + 12`
//! ```
//!
//! A matrix value is always its rows, so a column-major matrix is transposed on the way.

use super::cast::build_composite;
use super::half_words;
use crate::ir::{Args, Binary, Builder, Op, Value, Vulkan};
use crate::target::{LoweringRules, Majorness, Options};
use crate::types::{LayoutRule, ResourceKind, Scalar, Shape, Ty, TyKind};

/// A byte in untyped memory, and how the value that starts there is laid out.
#[derive(Clone, Copy)]
pub struct ByteAddress {
    memory: UntypedMemory,
    /// The byte is at `base + offset`.
    base: Value,
    offset: u32,
    layout_rule: LayoutRule,
    /// The order of a matrix here. A field of a struct has its own.
    majorness: Majorness,
    /// Every matrix lies row by row, whatever it declares.
    forces_row_major: bool,
    /// For a row of a column-major matrix: the bytes from one of its lanes to the next.
    lane_stride: Option<u32>,
    /// See [`LoweringRules::has_long_raw_access`].
    has_long_access: bool,
}

#[derive(Clone, Copy)]
enum UntypedMemory {
    /// The base is an offset in this byte-address buffer.
    Buffer {
        buffer: Value,
        /// See [`LoweringRules::has_16_bit_raw_access`].
        has_16_bit_access: bool,
    },
    /// The base is a device address that has this alignment.
    Device { base_alignment: u32 },
}

impl ByteAddress {
    /// The byte at `offset` in a byte-address buffer.
    pub fn in_buffer(
        buffer: Value,
        offset: Value,
        majorness: Majorness,
        options: &Options,
    ) -> Self {
        let rules = LoweringRules::of(options.target);
        let forces_row_major = rules.has_vulkan_layouts && options.spirv.raw_matrices_by_row;
        ByteAddress {
            memory: UntypedMemory::Buffer {
                buffer,
                has_16_bit_access: rules.has_16_bit_raw_access,
            },
            base: offset,
            offset: 0,
            layout_rule: LayoutRule::Packed,
            majorness: if forces_row_major {
                Majorness::Row
            } else {
                majorness
            },
            forces_row_major,
            lane_stride: None,
            has_long_access: rules.has_long_raw_access,
        }
    }

    /// The byte at a device address, where values are laid out as in a storage buffer. `alignment`
    /// is a constant.
    pub fn on_device(
        b: &Builder,
        address: Value,
        alignment: Value,
        majorness: Majorness,
        options: &Options,
    ) -> Self {
        let alignment =
            b.cx.constants
                .bits(alignment)
                .expect("the checker folds an alignment");
        let is_push_constant = false;
        let layout_rule = LayoutRule::for_buffer(
            ResourceKind::ByteAddress,
            is_push_constant,
            options.spirv.layout,
        );
        ByteAddress {
            memory: UntypedMemory::Device {
                base_alignment: alignment as u32,
            },
            base: address,
            offset: 0,
            layout_rule,
            majorness,
            forces_row_major: false,
            lane_stride: None,
            has_long_access: false,
        }
    }

    /// What a `vk::BufferPointer<ty, alignment>` points at. An alignment of 0 is the type's own.
    pub fn of_pointee(
        b: &mut Builder,
        pointer: Value,
        ty: Ty,
        alignment: u32,
        options: &Options,
    ) -> Self {
        let natural_alignment =
            b.cx.types
                .layout(ty, options.majorness, LayoutRule::Packed)
                .align;
        let alignment = b.uint(if alignment == 0 {
            natural_alignment
        } else {
            alignment
        });
        ByteAddress::on_device(b, pointer, alignment, options.majorness, options)
    }

    /// The address of a field, an element, a row or a lane of the `composite` behind a pointer.
    /// Only a field's index need be a constant. Unlike [`Self::stored_part`], which goes by the
    /// order in memory, this indexes a matrix by its rows, as the source does.
    pub fn indexed(self, b: &mut Builder, composite: Ty, index: Value) -> ByteAddress {
        let types = &b.cx.types;
        let mut lane_stride = None;
        // The arms are for a struct, a matrix, a vector and an array.
        let stride = match types.kind(composite) {
            TyKind::Struct(_) => {
                let field = b.cx.constants.bits(index).unwrap_or(0);
                return self.stored_part(b, composite, field as u32);
            }
            TyKind::Numeric(_, Shape::Matrix(..)) => {
                let (row_stride, column_stride) =
                    types.matrix_steps(composite, self.majorness, self.layout_rule);
                if self.majorness == Majorness::Column {
                    lane_stride = Some(column_stride);
                }
                row_stride
            }
            TyKind::Numeric(scalar, _) => self.lane_stride.unwrap_or(scalar.in_buffer().bytes()),
            _ => {
                types
                    .layout(composite, self.majorness, self.layout_rule)
                    .stride
            }
        };

        let index = b.convert(index, Scalar::Address);
        let stride_value = b.int(b.ty(self.base), stride.into());
        let distance = b.binary(Binary::Mul, index, stride_value);

        // With an unknown index, all that is known of the distance is that the stride divides it.
        let UntypedMemory::Device { base_alignment } = self.memory else {
            unreachable!("only what a pointer points at is indexed")
        };
        let known_distance = match b.cx.constants.bits(index) {
            // Only the low bits matter to an alignment, so the product may wrap.
            Some(index) => (index as u32).wrapping_mul(stride),
            None => stride,
        };
        ByteAddress {
            memory: UntypedMemory::Device {
                base_alignment: alignment_after(base_alignment, known_distance),
            },
            base: b.binary(Binary::Add, self.base, distance),
            lane_stride,
            ..self
        }
    }

    fn lane(self, b: &mut Builder, vector: Ty, lane: u32) -> ByteAddress {
        let lane = b.uint(lane);
        self.indexed(b, vector, lane)
    }

    /// The address of a field, an element, or one stored vector (a row or a column) of a matrix.
    fn stored_part(self, b: &Builder, composite: Ty, index: u32) -> ByteAddress {
        let types = &b.cx.types;
        let mut part = self;
        if let TyKind::Struct(id) = types.kind(composite) {
            part.offset += types.struct_layout(id, self.layout_rule).offsets[index as usize];
            if !self.forces_row_major {
                part.majorness = types[id].fields[index as usize].majorness;
            }
        } else {
            part.offset += index
                * types
                    .layout(composite, self.majorness, self.layout_rule)
                    .stride;
        }
        part
    }

    /// Computes the offset in the buffer, or the device address.
    pub fn byte(self, b: &mut Builder) -> Value {
        let offset = b.int(b.ty(self.base), self.offset.into());
        b.binary(Binary::Add, self.base, offset)
    }

    pub fn load(self, b: &mut Builder, ty: Ty) -> Value {
        if ty.is_matrix() && self.majorness == Majorness::Column {
            self.load_column_major(b, ty)
        } else if ty.is_vector() && self.lane_stride.is_some() {
            build_composite(b, ty, |b, lane, scalar| {
                self.lane(b, ty, lane).load(b, scalar)
            })
        } else if self.moves_at_once(ty) {
            // A `bool` or a min-precision number is stored as a whole word.
            let loaded = self.load_at_once(b, ty.with_element(ty.element().in_buffer()));
            b.convert(loaded, ty.element())
        } else if matches!(b.cx.types.kind(ty), TyKind::Spirv(_)) {
            self.load_at_once(b, ty)
        } else {
            build_composite(b, ty, |b, index, part| {
                self.stored_part(b, ty, index).load(b, part)
            })
        }
    }

    pub fn store(self, b: &mut Builder, value: Value) {
        let ty = b.ty(value);
        if ty.is_matrix() && self.majorness == Majorness::Column {
            self.store_column_major(b, value);
        } else if ty.is_vector() && self.lane_stride.is_some() {
            for lane in 0..ty.lanes() {
                let scalar = b.lane(value, lane);
                self.lane(b, ty, lane.into()).store(b, scalar);
            }
        } else if self.moves_at_once(ty) {
            let stored = b.convert(value, ty.element().in_buffer());
            self.store_at_once(b, stored);
        } else if matches!(b.cx.types.kind(ty), TyKind::Spirv(_)) {
            self.store_at_once(b, value);
        } else {
            for index in 0..b.cx.types.part_count(ty).unwrap_or(0) {
                let part = b.extract(value, index);
                self.stored_part(b, ty, index).store(b, part);
            }
        }
    }

    /// Whether `ty` is a scalar, or a vector that one op can load or store here.
    fn moves_at_once(self, ty: Ty) -> bool {
        ty.is_scalar() || ty.is_short_vector() || (ty.is_long_vector() && self.has_long_access)
    }

    fn load_column_major(self, b: &mut Builder, matrix_type: Ty) -> Value {
        let (row_count, column_count) = matrix_type.shape().grid();
        let column_type = Ty::vector(matrix_type.element(), row_count);
        let columns: Args = (0..column_count)
            .map(|index| {
                self.stored_part(b, matrix_type, index.into())
                    .load(b, column_type)
            })
            .collect();
        build_composite(b, matrix_type, |b, row, _| {
            let entries: Args = columns
                .iter()
                .map(|&column| b.lane(column, row as u16))
                .collect();
            b.vector(&entries)
        })
    }

    fn store_column_major(self, b: &mut Builder, matrix: Value) {
        let matrix_type = b.ty(matrix);
        let (row_count, column_count) = matrix_type.shape().grid();
        let rows: Args = (0..row_count)
            .map(|row| b.extract(matrix, row.into()))
            .collect();
        for index in 0..column_count {
            let entries: Args = rows.iter().map(|&row| b.lane(row, index)).collect();
            let column = b.vector(&entries);
            self.stored_part(b, matrix_type, index.into())
                .store(b, column);
        }
    }

    /// Loads a value that is not taken apart: a scalar, a vector or a `vk::SpirvType`.
    fn load_at_once(self, b: &mut Builder, ty: Ty) -> Value {
        let byte = self.byte(b);
        match self.memory {
            UntypedMemory::Buffer {
                buffer,
                has_16_bit_access,
            } => {
                if !has_16_bit_access && ty.element().bits() == 16 {
                    return half_words::load(b, buffer, byte, ty);
                }
                b.emit(Op::RawLoad, &[buffer, byte], ty)
            }
            UntypedMemory::Device { base_alignment } => {
                let alignment = b.uint(alignment_after(base_alignment, self.offset));
                b.emit(Op::Vulkan(Vulkan::AddressLoad), &[byte, alignment], ty)
            }
        }
    }

    /// Stores a value that is not taken apart: a scalar, a vector or a `vk::SpirvType`.
    fn store_at_once(self, b: &mut Builder, value: Value) {
        let byte = self.byte(b);
        match self.memory {
            UntypedMemory::Buffer {
                buffer,
                has_16_bit_access,
            } => {
                if !has_16_bit_access && b.ty(value).element().bits() == 16 {
                    half_words::store(b, buffer, byte, value);
                } else {
                    b.perform(Op::RawStore, &[buffer, byte, value]);
                }
            }
            UntypedMemory::Device { base_alignment } => {
                let alignment = b.uint(alignment_after(base_alignment, self.offset));
                b.perform(Op::Vulkan(Vulkan::AddressStore), &[byte, alignment, value]);
            }
        }
    }
}

/// The alignment of the address that is `distance` bytes after one with `alignment`: the greatest
/// power of two that divides both.
fn alignment_after(alignment: u32, distance: u32) -> u32 {
    1 << (alignment | distance).trailing_zeros()
}

//! `Load<T>` and `Store<T>`: takes a value apart into the scalars and vectors that lie together in memory.

use super::cast::build;
use super::half_words;
use crate::ir::{Args, Binary, Builder, Op, Value, Vulkan};
use crate::target::{Majorness, Options, Target};
use crate::types::{LayoutRule, ResourceKind, Scalar, Shape, Ty, TyKind};

/// A byte in a buffer, and how what starts there is laid out.
#[derive(Clone, Copy)]
pub struct Address {
    memory: Memory,
    base: Value,
    offset: u32,
    rule: LayoutRule,
    majorness: Majorness,
    /// Every matrix lies row by row, whatever it declares.
    is_by_rows: bool,
    /// The bytes between the lanes of a matrix's row, where its columns lie together.
    lane_step: Option<u32>,
}

#[derive(Clone, Copy)]
enum Memory {
    Buffer(Value, Target),
    /// The base is a device address with this alignment.
    Physical(u32),
}

impl Address {
    pub fn new(buffer: Value, base: Value, majorness: Majorness, options: &Options) -> Address {
        let is_by_rows = options.target == Target::Spirv && options.spirv.raw_matrices_by_row;
        let majorness = if is_by_rows {
            Majorness::Row
        } else {
            majorness
        };
        Address {
            memory: Memory::Buffer(buffer, options.target),
            base,
            offset: 0,
            rule: LayoutRule::Packed,
            majorness,
            is_by_rows,
            lane_step: None,
        }
    }

    /// A device address holds what a storage buffer would.
    pub fn physical(
        b: &Builder,
        base: Value,
        alignment: Value,
        majorness: Majorness,
        options: &Options,
    ) -> Address {
        let memory = Memory::Physical(
            b.cx.constants
                .bits(alignment)
                .expect("the checker folds an alignment") as u32,
        );
        Address {
            memory,
            base,
            offset: 0,
            rule: LayoutRule::for_buffer(ResourceKind::ByteAddress, false, options.spirv.layout),
            majorness,
            is_by_rows: false,
            lane_step: None,
        }
    }

    /// What a buffer pointer points at. An alignment of 0 is the type's own.
    pub fn pointee(
        b: &mut Builder,
        base: Value,
        ty: Ty,
        alignment: u32,
        options: &Options,
    ) -> Address {
        let natural =
            b.cx.types
                .layout(ty, options.majorness, LayoutRule::Packed)
                .align;
        let alignment = b.uint(if alignment == 0 { natural } else { alignment });
        Address::physical(b, base, alignment, options.majorness, options)
    }

    /// Of a part of a composite behind a pointer.
    pub fn indexed(self, b: &mut Builder, composite: Ty, index: Value) -> Address {
        let types = &b.cx.types;
        let (step, lane_step) = match types.kind(composite) {
            TyKind::Struct(_) => {
                return self.part(b, composite, b.cx.constants.bits(index).unwrap_or(0) as u32);
            }
            TyKind::Numeric(_, Shape::Matrix(..)) => {
                let (row, column) = types.matrix_steps(composite, self.majorness, self.rule);
                (row, (self.majorness == Majorness::Column).then_some(column))
            }
            TyKind::Numeric(scalar, _) => {
                (self.lane_step.unwrap_or(scalar.in_buffer().bytes()), None)
            }
            _ => (
                types.layout(composite, self.majorness, self.rule).stride,
                None,
            ),
        };
        let (index, bytes) = (
            b.convert(index, Scalar::Address),
            b.int(b.ty(self.base), step.into()),
        );
        let (distance, known) = (
            b.binary(Binary::Mul, index, bytes),
            b.cx.constants.bits(index),
        );
        let Memory::Physical(alignment) = self.memory else {
            unreachable!("only a pointer's target is indexed")
        };
        let moved = alignment | known.map_or(step, |index| (index as u32).wrapping_mul(step));
        let memory = Memory::Physical(1 << moved.trailing_zeros());
        Address {
            memory,
            base: b.binary(Binary::Add, self.base, distance),
            lane_step,
            ..self
        }
    }

    fn lane(self, b: &mut Builder, vector: Ty, lane: u32) -> Address {
        let lane = b.uint(lane);
        self.indexed(b, vector, lane)
    }

    /// The byte offset or the device address.
    pub fn byte(self, b: &mut Builder) -> Value {
        let offset = b.int(b.ty(self.base), self.offset.into());
        b.binary(Binary::Add, self.base, offset)
    }

    /// The alignment of what lies here, if the base has this one.
    fn alignment(self, b: &mut Builder, of_base: u32) -> Value {
        b.uint(1 << (of_base | self.offset).trailing_zeros())
    }

    /// Loads a value that one instruction can move: a scalar, a vector or a type of SPIR-V's own.
    fn load_piece(self, b: &mut Builder, ty: Ty) -> Value {
        let byte = self.byte(b);
        match self.memory {
            Memory::Buffer(buffer, Target::Spirv) if ty.element().bits() == 16 => {
                half_words::load(b, buffer, byte, ty)
            }
            Memory::Buffer(buffer, _) => b.emit(Op::RawLoad, &[buffer, byte], ty),
            Memory::Physical(alignment) => {
                let alignment = self.alignment(b, alignment);
                b.emit(Op::Vulkan(Vulkan::AddressLoad), &[byte, alignment], ty)
            }
        }
    }

    fn store_piece(self, b: &mut Builder, value: Value) {
        let byte = self.byte(b);
        match self.memory {
            Memory::Buffer(buffer, Target::Spirv) if b.ty(value).element().bits() == 16 => {
                half_words::store(b, buffer, byte, value);
            }
            Memory::Buffer(buffer, _) => b.perform(Op::RawStore, &[buffer, byte, value]),
            Memory::Physical(alignment) => {
                let alignment = self.alignment(b, alignment);
                b.perform(Op::Vulkan(Vulkan::AddressStore), &[byte, alignment, value]);
            }
        }
    }

    /// Of an element, a field, or one stored vector of a matrix.
    fn part(self, b: &Builder, composite: Ty, index: u32) -> Address {
        let types = &b.cx.types;
        let (offset, majorness) = match types.kind(composite) {
            TyKind::Struct(id) => (
                types.struct_layout(id, self.rule).offsets[index as usize],
                types[id].fields[index as usize].majorness,
            ),
            _ => (
                index * types.layout(composite, self.majorness, self.rule).stride,
                self.majorness,
            ),
        };
        Address {
            offset: self.offset + offset,
            majorness: if self.is_by_rows {
                Majorness::Row
            } else {
                majorness
            },
            ..self
        }
    }

    /// The rows and columns of a matrix whose columns lie together.
    fn by_columns(self, ty: Ty) -> Option<(u8, u8)> {
        match ty.as_numeric()? {
            (_, Shape::Matrix(rows, columns)) if self.majorness == Majorness::Column => {
                Some((rows, columns))
            }
            _ => None,
        }
    }

    pub fn load(self, b: &mut Builder, ty: Ty) -> Value {
        if let Some((rows, columns)) = self.by_columns(ty) {
            let stored: Args = (0..columns)
                .map(|column| {
                    self.part(b, ty, column.into())
                        .load(b, Ty::vector(ty.element(), rows))
                })
                .collect();
            return build(b, ty, |b, row, _| {
                let entries: Args = stored
                    .iter()
                    .map(|&column| b.lane(column, row as u8))
                    .collect();
                b.vector(&entries)
            });
        }
        if self.lane_step.is_some() && ty.is_vector() {
            return build(b, ty, |b, lane, scalar| {
                self.lane(b, ty, lane).load(b, scalar)
            });
        } else if matches!(b.cx.types.kind(ty), TyKind::Spirv(_)) {
            return self.load_piece(b, ty);
        } else if !ty.is_scalar() && !ty.is_vector() {
            return build(b, ty, |b, index, part| {
                self.part(b, ty, index).load(b, part)
            });
        }
        let loaded = self.load_piece(b, ty.with_element(ty.element().in_buffer()));
        b.convert(loaded, ty.element())
    }

    pub fn store(self, b: &mut Builder, value: Value) {
        let ty = b.ty(value);
        if let Some((rows, columns)) = self.by_columns(ty) {
            let rows: Args = (0..rows).map(|row| b.extract(value, row.into())).collect();
            for column in 0..columns {
                let entries: Args = rows.iter().map(|&row| b.lane(row, column)).collect();
                let stored = b.vector(&entries);
                self.part(b, ty, column.into()).store(b, stored);
            }
        } else if self.lane_step.is_some() && ty.is_vector() {
            for lane in 0..ty.lanes() {
                let scalar = b.lane(value, lane);
                self.lane(b, ty, lane.into()).store(b, scalar);
            }
        } else if ty.is_scalar() || ty.is_vector() {
            let stored = b.convert(value, ty.element().in_buffer());
            self.store_piece(b, stored);
        } else if matches!(b.cx.types.kind(ty), TyKind::Spirv(_)) {
            self.store_piece(b, value);
        } else {
            for index in 0..b.cx.types.part_count(ty).unwrap_or(0) {
                let part = b.extract(value, index);
                self.part(b, ty, index).store(b, part);
            }
        }
    }
}

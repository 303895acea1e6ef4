//! `Load<T>` and `Store<T>`: takes a value apart into the scalars and vectors that lie together in memory.

use super::cast::build;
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
}

#[derive(Clone, Copy)]
enum Memory {
    Buffer(Value),
    /// The base is a device address with this alignment.
    Physical(u32),
}

/// `bool` and the min-precision types take a whole word.
fn in_memory(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool | Scalar::MinU16 => Scalar::U32,
        Scalar::MinI16 => Scalar::I32,
        Scalar::MinF16 => Scalar::F32,
        _ => scalar,
    }
}

impl Address {
    pub fn new(buffer: Value, base: Value, majorness: Majorness, options: &Options) -> Address {
        let is_by_rows = options.target == Target::Spirv && options.spirv.raw_matrices_by_row;
        let majorness = if is_by_rows { Majorness::Row } else { majorness };
        Address { memory: Memory::Buffer(buffer), base, offset: 0, rule: LayoutRule::Packed, majorness, is_by_rows }
    }

    /// A device address holds what a storage buffer would.
    pub fn physical(b: &Builder, base: Value, alignment: Value, majorness: Majorness, options: &Options) -> Address {
        let memory = Memory::Physical(b.cx.constants.bits(alignment).expect("the checker folds an alignment") as u32);
        Address {
            memory,
            base,
            offset: 0,
            rule: LayoutRule::for_buffer(ResourceKind::ByteAddress, false, options.spirv.layout),
            majorness,
            is_by_rows: false,
        }
    }

    /// The ops that load and store a scalar or a vector here, and their first two operands.
    fn access(self, b: &mut Builder, element: Scalar) -> ([Op; 2], [Value; 2]) {
        let offset = b.int(b.ty(self.base), self.offset.into());
        let byte = b.binary(Binary::Add, self.base, offset);
        match self.memory {
            Memory::Buffer(buffer) => ([Op::RawLoad, Op::RawStore], [buffer, byte]),
            Memory::Physical(alignment) => {
                let alignment = (1 << (alignment | self.offset).trailing_zeros()).max(element.bytes());
                ([Vulkan::AddressLoad, Vulkan::AddressStore].map(Op::Vulkan), [byte, b.uint(alignment)])
            }
        }
    }

    /// Of an element, a field, or one stored vector of a matrix.
    fn part(self, b: &Builder, composite: Ty, index: u32) -> Address {
        let types = &b.cx.types;
        let (offset, majorness) = match types.kind(composite) {
            TyKind::Struct(id) => {
                (types.struct_layout(id, self.rule).offsets[index as usize], types[id].fields[index as usize].majorness)
            }
            _ => (index * types.layout(composite, self.majorness, self.rule).stride, self.majorness),
        };
        Address {
            offset: self.offset + offset,
            majorness: if self.is_by_rows { Majorness::Row } else { majorness },
            ..self
        }
    }

    /// The rows and columns of a matrix whose columns lie together.
    fn by_columns(self, ty: Ty) -> Option<(u8, u8)> {
        match ty.as_numeric()? {
            (_, Shape::Matrix(rows, columns)) if self.majorness == Majorness::Column => Some((rows, columns)),
            _ => None,
        }
    }

    pub fn load(self, b: &mut Builder, ty: Ty) -> Value {
        if let Some((rows, columns)) = self.by_columns(ty) {
            let stored: Args = (0..columns)
                .map(|column| self.part(b, ty, column.into()).load(b, Ty::vector(ty.element(), rows)))
                .collect();
            return build(b, ty, |b, row, _| {
                let entries: Args = stored.iter().map(|&column| b.lane(column, row as u8)).collect();
                b.vector(&entries)
            });
        }
        if !ty.is_scalar() && !ty.is_vector() {
            return build(b, ty, |b, index, part| self.part(b, ty, index).load(b, part));
        }
        let ([load, _], operands) = self.access(b, ty.element());
        let loaded = b.emit(load, &operands, ty.with_element(in_memory(ty.element())));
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
        } else if ty.is_scalar() || ty.is_vector() {
            let ([_, store], [first, second]) = self.access(b, ty.element());
            let stored = b.convert(value, in_memory(ty.element()));
            b.perform(store, &[first, second, stored]);
        } else {
            for index in 0..b.cx.types.part_count(ty).unwrap_or(0) {
                let part = b.extract(value, index);
                self.part(b, ty, index).store(b, part);
            }
        }
    }
}

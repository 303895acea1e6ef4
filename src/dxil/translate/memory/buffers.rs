//! Loads, stores and atomics in constant, structured and byte-address buffers.

use smallvec::{SmallVec, smallvec};

use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, overload_suffix};
use crate::dxil::llvm::types::{self, I1, I16, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, CastOp, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::Atomic;
use crate::target::Majorness;
use crate::types::{
    LayoutRule, REGISTER, Resource, ResourceKind, Scalar, Shape, Ty, TyKind, Types,
};

/// How many instructions back a load is looked for, when its status is wanted.
const NEARBY: usize = 64;

/// The address of a typed value in a constant, structured or byte-address buffer.
#[derive(Clone)]
pub struct BufferAddress<'a> {
    types: &'a Types,
    handle: Value,
    resource: Resource,
    /// Which element of a structured buffer.
    element: Option<Value>,
    bytes: LinearOffset,
    ty: Ty,
    majorness: Majorness,
    /// From lane to lane, when this is a row of a matrix.
    lane_step: Option<u32>,
}

impl<'a> BufferAddress<'a> {
    /// Returns the address of a `ty` at a byte offset in a byte-address buffer.
    pub fn raw(
        b: &mut Builder,
        types: &'a Types,
        buffer: &ScalarizedOperand,
        offset: Value,
        ty: Ty,
    ) -> BufferAddress<'a> {
        let mut place = BufferAddress {
            ty,
            ..BufferAddress::whole(types, buffer)
        };
        place.bytes.add_scaled(b, offset, 1);
        place
    }

    fn whole(types: &'a Types, buffer: &ScalarizedOperand) -> BufferAddress<'a> {
        let resource = types
            .as_resource(buffer.ty)
            .expect("a buffer has a resource's type");
        let (handle, bytes, ty, majorness) = (
            buffer.lanes[0],
            LinearOffset::default(),
            resource.element,
            resource.majorness,
        );
        BufferAddress {
            types,
            handle,
            resource,
            element: None,
            bytes,
            ty,
            majorness,
            lane_step: None,
        }
    }

    /// Follows an access path as far as the buffer can be addressed, and also returns the rest of
    /// the path. The components of a constant buffer's register cannot be indexed at run time.
    pub fn from_path<'p>(
        b: &mut Builder,
        types: &'a Types,
        buffer: &ScalarizedOperand,
        mut path: &'p [Value],
    ) -> (BufferAddress<'a>, &'p [Value]) {
        let mut place = BufferAddress::whole(types, buffer);
        if place.resource.is_structured() {
            (place.element, path) = (Some(b.undef_to_zero(path[0])), &path[1..]);
        }
        while let [index, rest @ ..] = path {
            match (b.module.as_const_bits(*index), place.step()) {
                (Some(position), None) => place = place.part(position as u32),
                (None, Some(step)) if place.resource.holds_constants() && step % REGISTER != 0 => {
                    break;
                }
                (_, step) => {
                    place = place.part(0);
                    place.bytes.add_scaled(b, *index, step.unwrap_or(0));
                }
            }
            path = rest;
        }
        (place, path)
    }

    fn rule(&self) -> LayoutRule {
        if self.resource.holds_constants() {
            LayoutRule::Registers
        } else {
            LayoutRule::Packed
        }
    }

    /// From one part to the next, unless this is a struct.
    fn step(&self) -> Option<u32> {
        match self.types.kind(self.ty) {
            TyKind::Numeric(_, Shape::Matrix(..)) => Some(self.matrix_steps().0),
            TyKind::Numeric(scalar, _) => Some(self.lane_step.unwrap_or(scalar.bytes())),
            TyKind::Array(..) => Some(
                self.types
                    .layout(self.ty, self.majorness, self.rule())
                    .stride,
            ),
            _ => None,
        }
    }

    fn matrix_steps(&self) -> (u32, u32) {
        self.types
            .matrix_steps(self.ty, self.majorness, self.rule())
    }

    fn part(&self, position: u32) -> BufferAddress<'a> {
        let (offset, majorness) = match self.types.as_struct(self.ty) {
            Some(id) => {
                let offset = self.types.struct_layout(id, self.rule()).offsets[position as usize];
                (offset, self.types[id].fields[position as usize].majorness)
            }
            None => (position * self.step().unwrap_or(0), self.majorness),
        };
        let (ty, lane_step) = (
            self.types.part(self.ty, position),
            self.ty.is_matrix().then(|| self.matrix_steps().1),
        );
        BufferAddress {
            bytes: self.bytes.plus(offset),
            ty,
            majorness,
            lane_step,
            ..*self
        }
    }

    /// Visits the scalars, vectors and matrices in this place, in logical order.
    fn each_numeric(&self, visit: &mut impl FnMut(&BufferAddress<'a>)) {
        if self.ty.is_numeric() {
            return visit(self);
        }
        (0..self.types.part_count(self.ty).unwrap_or(0))
            .for_each(|position| self.part(position).each_numeric(visit));
    }

    /// How far each lane of a numeric place is from its start.
    fn lane_offsets(&self) -> SmallVec<[u32; 16]> {
        let (down, across) = if self.ty.is_matrix() {
            self.matrix_steps()
        } else {
            (0, self.step().unwrap_or(0))
        };
        let (rows, columns) = self.ty.shape().grid();
        (0..rows.into())
            .flat_map(|row: u32| (0..columns.into()).map(move |at: u32| row * down + at * across))
            .collect()
    }

    /// The lanes of a numeric place in groups that one op can move, each with its offset.
    fn runs(&self, most: usize) -> Vec<(u32, SmallVec<[usize; 4]>)> {
        let (offsets, size) = (self.lane_offsets(), self.ty.element().bytes());
        let mut lanes: SmallVec<[usize; 16]> = (0..offsets.len()).collect();
        lanes.sort_by_key(|&lane| offsets[lane]);
        let adjacent = lanes.chunk_by(|&before, &after| offsets[before] + size == offsets[after]);
        adjacent
            .flat_map(|run| run.chunks(most))
            .map(|run| (offsets[run[0]], run.into()))
            .collect()
    }

    /// The two coordinates of the byte that is `offset` further on.
    fn coordinates(&self, b: &mut Builder, offset: u32) -> [Value; 2] {
        let bytes = self.bytes.plus(offset).materialize(b);
        self.element
            .map_or([bytes, b.module.undef(I32)], |element| [element, bytes])
    }

    /// The type that ops move this place's scalars in, and how many of those make one. Before shader model 6.3 a
    /// 64-bit scalar goes as two words.
    fn unit(&self, b: &Builder) -> (Type, usize) {
        let ty = register_type(self.ty.element().in_buffer());
        if types::bit_width(ty) == 64 && b.model.0 < 3 {
            (I32, 2)
        } else {
            (ty, 1)
        }
    }

    fn alignment(&self, b: &mut Builder) -> Value {
        let bytes = self.ty.element().bytes();
        b.module.const_i32(if self.element.is_some() {
            bytes
        } else {
            bytes.min(4)
        })
    }

    /// Loads the value at this address, and picks from it by the rest of the path that
    /// [`Self::from_path`] left.
    pub fn load(&self, b: &mut Builder, rest: &[Value]) -> Lanes {
        let mut lanes = Lanes::new();
        self.each_numeric(&mut |place| {
            let held = match place.resource.holds_constants() {
                true => place
                    .lane_offsets()
                    .iter()
                    .map(|&offset| place.load_constant(b, offset))
                    .collect(),
                false => place.load_numeric(b),
            };
            let scalar = place.ty.element();
            lanes.extend(
                held.into_iter()
                    .map(|lane| scalars::convert(b, lane, scalar.in_buffer(), scalar)),
            );
        });
        scalars::extract_path(b, self.types, self.ty, lanes, rest)
    }

    /// Loads of one register are equal instructions, so the builder makes them one.
    fn load_constant(&self, b: &mut Builder, offset: u32) -> Value {
        let scalar = self.ty.element().in_buffer();
        let ((register, within), ty) = (
            self.bytes.plus(offset).divide(REGISTER),
            register_type(scalar),
        );
        let index = register.materialize(b);
        if self.resource.kind == ResourceKind::TextureBuffer {
            return load_from_texels(b, self.handle, index, within, ty);
        }
        let lanes = (REGISTER / scalar.bytes()) as usize;
        let call = b.call_op_returning(Op::CBufferLoadLegacy, ty, &[self.handle, index], |b| {
            b.dx_struct_type(
                &format!(
                    "CBufRet{}{}",
                    overload_suffix(ty),
                    if lanes == 8 { ".8" } else { "" }
                ),
                &vec![ty; lanes],
            )
        });
        let size = self
            .types
            .layout(self.resource.element, self.majorness, LayoutRule::Registers)
            .size;
        if register.is_constant() && register.constant >= size.div_ceil(REGISTER).into() {
            b.defer_error(
                call,
                Code::DxilOperand,
                "this index lies outside the constant buffer",
            );
        }
        b.extract_value(call, (within / scalar.bytes()) as usize)
    }

    fn load_units(&self, b: &mut Builder, offset: u32, unit: Type, count: usize) -> Value {
        let [first, second] = self.coordinates(b, offset);
        if b.model.0 < 2 {
            return b.call_op_returning(Op::BufferLoad, unit, &[self.handle, first, second], |b| {
                b.res_ret_type(unit)
            });
        }
        let arguments = [
            self.handle,
            first,
            second,
            component_mask(b, count),
            self.alignment(b),
        ];
        b.call_op_returning(Op::RawBufferLoad, unit, &arguments, |b| {
            b.res_ret_type(unit)
        })
    }

    /// Returns the status of a load at an element's index or at a byte offset. It uses the load
    /// that was just made there, if there is one.
    pub fn status_at(
        b: &mut Builder,
        types: &Types,
        buffer: &ScalarizedOperand,
        position: Value,
    ) -> Value {
        let mut place = BufferAddress::raw(b, types, buffer, position, Ty::UINT);
        if place.resource.is_structured() {
            (place.element, place.bytes) =
                (Some(b.undef_to_zero(position)), LinearOffset::default());
        }
        let (first, recent) = (
            place.coordinates(b, 0)[0],
            b.module.blocks[b.block].body.iter().rev().take(NEARBY),
        );
        let loads_there = |&call: &Value| {
            matches!(
                b.module[call].kind,
                ValueKind::CallOp(Op::BufferLoad | Op::RawBufferLoad, _)
            ) && b.module.operands(call)[1..3] == [place.handle, first]
        };
        let call = recent
            .copied()
            .find(loads_there)
            .unwrap_or_else(|| place.load_units(b, 0, I32, 1));
        load_status(b, call)
    }

    fn load_numeric(&self, b: &mut Builder) -> Lanes {
        let ((unit, parts), ty) = (self.unit(b), register_type(self.ty.element().in_buffer()));
        let mut lanes: Lanes = smallvec![self.handle; self.ty.lanes().into()];
        for (offset, run) in self.runs(4 / parts) {
            let call = self.load_units(b, offset, unit, run.len() * parts);
            for (&lane, units) in run.iter().zip(
                b.extract_first_values(call, run.len() * parts)
                    .chunks(parts),
            ) {
                lanes[lane] = if let [low, high] = *units {
                    scalars::join_64(b, ty, low, high)
                } else {
                    units[0]
                };
            }
        }
        lanes
    }

    /// Stores the scalars of a value at this address.
    pub fn store(&self, b: &mut Builder, mut values: &[Value]) {
        self.each_numeric(&mut |place| {
            let (own, rest) = values.split_at(place.ty.lanes().into());
            place.store_numeric(b, own);
            values = rest;
        });
    }

    fn store_numeric(&self, b: &mut Builder, values: &[Value]) {
        let ((unit, parts), scalar) = (self.unit(b), self.ty.element());
        for (offset, run) in self.runs(4 / parts) {
            let mut arguments = vec![self.handle];
            arguments.extend(self.coordinates(b, offset));
            for &lane in &run {
                let value = b.require_defined(values[lane]);
                let value = scalars::convert(b, value, scalar, scalar.in_buffer());
                if parts == 2 {
                    arguments.extend(scalars::split_64(b, value))
                } else {
                    arguments.push(value)
                }
            }
            arguments.resize(7, b.module.undef(unit));
            arguments.push(component_mask(b, run.len() * parts));
            arguments.extend((b.model.0 >= 2).then(|| self.alignment(b)));
            b.call_op(
                if b.model.0 < 2 {
                    Op::BufferStore
                } else {
                    Op::RawBufferStore
                },
                unit,
                VOID,
                &arguments,
            );
        }
    }

    /// Performs an atomic operation at this address, and returns the old value.
    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[ScalarizedOperand]) -> Value {
        let coordinates = self.coordinates(b, 0);
        resource_atomic(b, op, self.handle, &coordinates, operands)
    }
}

/// Returns the status of a load as HLSL sees it. The raw status may be used only by
/// `CheckAccessFullyMapped`, so this is that op's answer.
pub fn load_status(b: &mut Builder, load: Value) -> Value {
    let raw = b.extract_value(load, 4);
    let mapped = b.call_op(Op::CheckAccessFullyMapped, I32, I1, &[raw]);
    b.cast(CastOp::ZExt, mapped, I32)
}

/// Returns the mask that selects the first `lanes` components of a load or a store.
pub fn component_mask(b: &mut Builder, lanes: usize) -> Value {
    b.module.const_i8((1 << lanes) - 1)
}

/// A texture buffer is read as a typed buffer with one `uint4` for each register.
fn load_from_texels(
    b: &mut Builder,
    handle: Value,
    register: Value,
    within: u32,
    ty: Type,
) -> Value {
    let unused = b.module.undef(I32);
    let texel = b.call_op_returning(Op::BufferLoad, I32, &[handle, register, unused], |b| {
        b.res_ret_type(I32)
    });
    let word = b.extract_value(texel, within as usize / 4);
    let bits = match types::bit_width(ty) {
        64 => {
            let high = b.extract_value(texel, within as usize / 4 + 1);
            return scalars::join_64(b, ty, word, high);
        }
        16 => {
            let shifted = b.binary_imm(BinaryOp::LShr, word, (within % 4 * 8).into());
            b.cast(CastOp::Trunc, shifted, I16)
        }
        _ => word,
    };
    b.cast(CastOp::Bitcast, bits, ty)
}

/// Performs an atomic operation in any writable resource. `operands` are the value and, for a
/// compare-exchange, the comparand.
pub fn resource_atomic(
    b: &mut Builder,
    op: Atomic,
    handle: Value,
    coordinates: &[Value],
    operands: &[ScalarizedOperand],
) -> Value {
    let scalar: Scalar = operands[0].ty.element();
    let unsigned = if scalar.is_signed() { 0 } else { 2 };
    let code = match op {
        Atomic::Add => Some(0),
        Atomic::And => Some(1),
        Atomic::Or => Some(2),
        Atomic::Xor => Some(3),
        Atomic::Min => Some(4 + unsigned),
        Atomic::Max => Some(5 + unsigned),
        Atomic::Exchange => Some(8),
        Atomic::CompareExchange => None,
    };
    let mut arguments = vec![handle];
    arguments.extend(code.map(|code| b.module.const_i32(code)));
    arguments.extend((0..3).map(|axis| {
        coordinates
            .get(axis)
            .copied()
            .unwrap_or_else(|| b.module.undef(I32))
    }));
    arguments.extend(operands.iter().rev().map(|operand| operand.as_integer(b)));
    let integer = types::same_width_integer(register_type(scalar));
    let call = b.call_op(
        if code.is_some() {
            Op::AtomicBinary
        } else {
            Op::AtomicCompareExchange
        },
        integer,
        integer,
        &arguments,
    );
    if scalar.bits() == 64 {
        b.require_model(call, 6, "a 64-bit atomic operation");
    }
    b.cast(CastOp::Bitcast, call, register_type(scalar))
}

/// Adds `step` to the hidden counter of a structured buffer.
pub fn update_counter(b: &mut Builder, handle: Value, step: i8) -> Value {
    let step = b.module.const_i8(step as u8);
    b.call_op(Op::BufferUpdateCounter, VOID, I32, &[handle, step])
}

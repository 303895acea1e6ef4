//! Byte-address buffers, and the lengths and counters of buffers.
//!
//! A byte-address buffer is an array of `uint`. A 64-bit atomic goes through a second variable on the same binding, whose
//! elements have that width. Lowering has already turned 16-bit accesses into accesses of words.

use rspirv::spirv::Op;

use crate::base::Result;
use crate::ir::Atomic;
use crate::spirv::interface::resources::{Handle, Resources, View};
use crate::spirv::module::writer::{Id, Literal, Words};
use crate::spirv::types::arithmetic::bitcast;
use crate::spirv::types::builder::{Builder, Typed};
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::storage::Form;
use crate::types::{Scalar, Ty};

/// The elements from `offset` on, in a view whose elements are of the type `unit`.
fn units(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    unit: Scalar,
    offset: Typed,
    count: u32,
) -> Result<Vec<Place>> {
    let view = if unit == Scalar::U32 {
        View::Own
    } else {
        View::Units(unit)
    };
    let block = resources.place(b, buffer, view, Ty::scalar(unit))?;
    let shift = unit.bytes().ilog2();
    let first = match offset.bits {
        Some(bits) => b.scalar(Scalar::U32, bits >> shift),
        None => {
            let (uint, shift) = (b.ty(Ty::UINT), b.uint(shift));
            Typed::new(
                b.w.shared(Op::ShiftRightLogical, uint, &[Id(offset.id), Id(shift)]),
                Ty::UINT,
            )
        }
    };
    let element = |step: u32| {
        let step = b.scalar(Scalar::U32, step.into());
        let index = b.scaled(first, 1, step);
        block.clone().within([b.uint(0), index.id], Form::Value)
    };
    Ok((0..count).map(element).collect())
}

/// How many words hold one lane of the type.
fn words_in_lane(ty: Ty) -> u8 {
    (ty.element().bits() / 32) as u8
}

pub fn load(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    offset: Typed,
    ty: Ty,
) -> Result<Typed> {
    let places = units(
        b,
        resources,
        buffer,
        Scalar::U32,
        offset,
        (words_in_lane(ty) * ty.lanes()).into(),
    )?;
    let words: Words = places.iter().map(|place| place.load(b).id).collect();
    if words.len() <= 4 {
        let bits = b.vector(Scalar::U32, &words);
        return Ok(bitcast(b, bits, ty));
    }
    let lane = |pair: &[_]| {
        let bits = b.vector(Scalar::U32, pair);
        bitcast(b, bits, Ty::scalar(ty.element())).id
    };
    let lanes: Words = words.chunks(2).map(lane).collect();
    Ok(b.compose(ty, &lanes))
}

pub fn store(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    offset: Typed,
    value: Typed,
) -> Result<()> {
    let each = words_in_lane(value.ty);
    let count = each * value.ty.lanes();
    let mut places = units(b, resources, buffer, Scalar::U32, offset, count.into())?.into_iter();
    let pieces = if count <= 4 {
        [value].into_iter().collect()
    } else {
        b.scalars(value)
    };
    for piece in pieces {
        let bits = bitcast(b, piece, Ty::vector(Scalar::U32, each * piece.ty.lanes()));
        b.scalars(bits)
            .into_iter()
            .zip(&mut places)
            .for_each(|(word, place)| place.store(b, word));
    }
    Ok(())
}

pub fn atomic(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    op: Atomic,
    offset: Typed,
    operands: &[Typed],
) -> Result<Typed> {
    let ty = operands[0].ty;
    let unit = if ty.element().bits() == 64 {
        Scalar::U64
    } else {
        Scalar::U32
    };
    let (place, unit_id) = (
        units(b, resources, buffer, unit, offset, 1)?.remove(0),
        b.ty(Ty::scalar(unit)),
    );
    let pointer = place.pointer(b, unit_id);
    let operands: Vec<Typed> = operands
        .iter()
        .map(|&operand| bitcast(b, operand, Ty::scalar(unit)))
        .collect();
    let old = place::atomic(
        b,
        op,
        ty.element().is_signed(),
        pointer,
        place::device_scope(b),
        &operands,
    )?;
    Ok(bitcast(b, old, ty))
}

pub fn length(b: &mut Builder, resources: &mut Resources, buffer: Handle) -> Result<Typed> {
    let (block, uint) = (resources.pointer(b, buffer, View::Own)?.0, b.ty(Ty::UINT));
    let elements = Typed::new(
        b.w.emit(Op::ArrayLength, uint, vec![Id(block), Literal(0)]),
        Ty::UINT,
    );
    let zero = b.scalar(Scalar::U32, 0);
    Ok(b.scaled(
        elements,
        if buffer.resource.is_structured() {
            1
        } else {
            4
        },
        zero,
    ))
}

/// Gives the lower of the counter's values before and after the step.
pub fn step_counter(
    b: &mut Builder,
    resources: &mut Resources,
    buffer: Handle,
    step: i64,
) -> Result<Typed> {
    let counter = resources
        .place(b, buffer, View::Counter, Ty::INT)?
        .within([b.uint(0)], Form::Value);
    let amount = b.scalar(Scalar::I32, Scalar::I32.encode_int(step));
    let before = counter.atomic(b, Atomic::Add, &[amount], Ty::INT)?;
    Ok(if step < 0 {
        b.op(Op::IAdd, Ty::UINT, &[before.id, amount.id])
    } else {
        bitcast(b, before, Ty::UINT)
    })
}

//! Arithmetic on the address in a `vk::BufferPointer`, without 64-bit integers.
//!
//! DXC's SPIR-V for a buffer pointer does not need the `shaderInt64` feature, which many mobile GPUs lack. So a
//! [`Scalar::Address`] is a `uint2` here, with the low half first, and `OpBitcast` makes a pointer of it.

use rspirv::spirv::{Op, Word};

use super::arithmetic;
use super::builder::{Builder, Typed};
use crate::ir::{Binary, Compare};
use crate::spirv::module::composite;
use crate::spirv::module::writer::{Id, Literal, ids};
use crate::types::{Scalar, Ty};

pub const ADDRESS: Ty = Ty::scalar(Scalar::Address);
pub const HALVES: Ty = Ty::vector(Scalar::U32, 2);

pub fn constant(b: &mut Builder, bits: u64) -> Typed {
    let low = b.uint(bits as u32);
    let high = b.uint((bits >> 32) as u32);
    join(b, low, high)
}

fn join(b: &mut Builder, low: Word, high: Word) -> Typed {
    Typed::new(b.compose(HALVES, &[low, high]).id, ADDRESS)
}

fn split(b: &mut Builder, address: Word) -> [Word; 2] {
    let uint = b.ty(Ty::UINT);
    [0, 1].map(|half| composite::extract(&mut b.w, uint, address, half))
}

/// An op on two `uint` that gives the low and the high word of its result.
fn widening(b: &mut Builder, op: Op, left: Word, right: Word) -> [Word; 2] {
    let uint = b.ty(Ty::UINT);
    let pair = b.w.global(Op::TypeStruct, None, &[Id(uint), Id(uint)]);
    let result = b.w.emit(op, pair, ids(&[left, right]));
    [0, 1].map(|word| {
        b.w.emit(Op::CompositeExtract, uint, vec![Id(result), Literal(word)])
    })
}

fn add_unless_zero(b: &mut Builder, sum: Word, term: Word) -> Word {
    if term == b.uint(0) {
        sum
    } else {
        b.op(Op::IAdd, Ty::UINT, &[sum, term]).id
    }
}

/// Lowering only adds offsets to an address, and multiplies an index by a stride.
pub fn binary(b: &mut Builder, op: Binary, left: Typed, right: Typed) -> Typed {
    let [left_low, left_high] = split(b, left.id);
    let [right_low, right_high] = split(b, right.id);
    let (low_op, high_terms) = match op {
        Binary::Add => (Op::IAddCarry, [left_high, right_high]),
        Binary::Mul => (
            Op::UMulExtended,
            [
                product(b, left_low, right_high),
                product(b, left_high, right_low),
            ],
        ),
        other => unreachable!("nothing applies {other:?} to an address"),
    };
    let [low, mut high] = widening(b, low_op, left_low, right_low);
    for term in high_terms {
        high = add_unless_zero(b, high, term);
    }
    join(b, low, high)
}

fn product(b: &mut Builder, left: Word, right: Word) -> Word {
    let zero = b.uint(0);
    if left == zero || right == zero {
        zero
    } else {
        b.op(Op::IMul, Ty::UINT, &[left, right]).id
    }
}

pub fn select(b: &mut Builder, condition: Word, when_true: Word, when_false: Word) -> Typed {
    let conditions = b.vector(Scalar::Bool, &[condition; 2]);
    b.op(Op::Select, ADDRESS, &[conditions.id, when_true, when_false])
}

pub fn from_number(b: &mut Builder, number: Typed) -> Typed {
    let scalar = number.ty.element();
    if scalar.is_float() || scalar.bits() == 64 {
        let wide = arithmetic::convert(b, number, Scalar::U64);
        return arithmetic::bitcast(b, wide, ADDRESS);
    }
    let low = arithmetic::convert(b, number, Scalar::U32).id;
    let high = if scalar.is_signed() {
        let sign_bit = b.uint(31);
        b.op(Op::ShiftRightArithmetic, Ty::UINT, &[low, sign_bit])
            .id
    } else {
        b.uint(0)
    };
    join(b, low, high)
}

pub fn to_number(b: &mut Builder, address: Typed, to: Scalar) -> Typed {
    if to.is_float() || to.bits() == 64 {
        let wide = arithmetic::bitcast(b, address, Ty::scalar(Scalar::U64));
        return arithmetic::convert(b, wide, to);
    }
    let [low, high] = split(b, address.id);
    if to == Scalar::Bool {
        let either = b.op(Op::BitwiseOr, Ty::UINT, &[low, high]);
        let zero = b.uint(0);
        return arithmetic::compare(b, Compare::Ne, either, zero);
    }
    arithmetic::convert(b, Typed::new(low, Ty::UINT), to)
}

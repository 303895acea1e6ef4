//! Computes with the address in a `vk::BufferPointer`, without 64-bit integers.
//!
//! DXC's SPIR-V for a buffer pointer does not need the `shaderInt64` feature, which many mobile
//! GPUs lack. So a [`Scalar::Address`] is a `uint2` here, with the low half first, and `OpBitcast`
//! makes a pointer of it.

use rspirv::spirv::{Op, Word};

use super::builder::{Builder, TypedId};
use super::shapes::{ADDRESS, ADDRESS_HALVES};
use crate::spirv::module::{Id, Literal, composite, id_operands};
use crate::types::{Scalar, Ty};

/// The two `uint` values that make up a 64-bit number.
#[derive(Clone, Copy)]
pub struct Halves {
    pub low: Word,
    pub high: Word,
}

pub fn join(b: &mut Builder, halves: Halves) -> TypedId {
    let vector = b.construct(ADDRESS_HALVES, &[halves.low, halves.high]);
    TypedId::new(vector.id, ADDRESS)
}

pub fn split(b: &mut Builder, address: TypedId) -> Halves {
    let uint = b.type_id(Ty::UINT);
    let low = composite::extract(&mut b.writer, uint, address.id, 0);
    let high = composite::extract(&mut b.writer, uint, address.id, 1);
    Halves { low, high }
}

/// Adds two addresses: the low halves with a carry, and then the high halves.
pub fn add(b: &mut Builder, left: TypedId, right: TypedId) -> TypedId {
    let left = split(b, left);
    let right = split(b, right);

    let mut sum = widening_op(b, Op::IAddCarry, left.low, right.low);
    sum.high = add_unless_zero(b, sum.high, left.high);
    sum.high = add_unless_zero(b, sum.high, right.high);
    join(b, sum)
}

/// Multiplies two addresses by long multiplication. The product of the two high halves lies
/// beyond 64 bits.
pub fn multiply(b: &mut Builder, left: TypedId, right: TypedId) -> TypedId {
    let left = split(b, left);
    let right = split(b, right);
    let low_by_high = multiply_unless_zero(b, left.low, right.high);
    let high_by_low = multiply_unless_zero(b, left.high, right.low);

    let mut product = widening_op(b, Op::UMulExtended, left.low, right.low);
    product.high = add_unless_zero(b, product.high, low_by_high);
    product.high = add_unless_zero(b, product.high, high_by_low);
    join(b, product)
}

/// Chooses one of two addresses. `OpSelect` gets a condition for each half.
pub fn select(b: &mut Builder, condition: Word, when_true: Word, when_false: Word) -> TypedId {
    let conditions = b.vector(Scalar::Bool, &[condition; 2]);
    b.op(Op::Select, ADDRESS, &[conditions.id, when_true, when_false])
}

/// Writes an op on two `uint`s whose result is a struct of a low and a high word.
fn widening_op(b: &mut Builder, op: Op, left: Word, right: Word) -> Halves {
    let uint = b.type_id(Ty::UINT);
    let writer = &mut b.writer;
    let pair_type = writer.declare(Op::TypeStruct, None, &[Id(uint), Id(uint)]);
    let pair = writer.emit(op, pair_type, id_operands(&[left, right]));
    let low = writer.emit(Op::CompositeExtract, uint, vec![Id(pair), Literal(0)]);
    let high = writer.emit(Op::CompositeExtract, uint, vec![Id(pair), Literal(1)]);
    Halves { low, high }
}

fn add_unless_zero(b: &mut Builder, sum: Word, term: Word) -> Word {
    if term == b.uint(0) {
        return sum;
    }
    b.op(Op::IAdd, Ty::UINT, &[sum, term]).id
}

fn multiply_unless_zero(b: &mut Builder, left: Word, right: Word) -> Word {
    let zero = b.uint(0);
    if left == zero || right == zero {
        return zero;
    }
    b.op(Op::IMul, Ty::UINT, &[left, right]).id
}

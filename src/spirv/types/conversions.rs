//! Converts scalars and vectors to other element types, by value or by their bits.
//!
//! An *address* is what a `vk::BufferPointer` holds. In SPIR-V it is a `uint2` of its two halves.

use rspirv::spirv::Op;

use super::addresses::{self, Halves};
use super::builder::{Builder, TypedId};
use super::shapes::ADDRESS;
use crate::types::{Scalar, Ty};

/// The same bits as another type of the same total width.
pub fn bitcast(b: &mut Builder, value: TypedId, to: Ty) -> TypedId {
    if b.type_id(value.ty) == b.type_id(to) {
        return TypedId::new(value.id, to);
    }
    match value.constant_bits {
        Some(bits) if to.is_scalar() => b.scalar(to.element(), bits),
        _ => b.op(Op::Bitcast, to, &[value.id]),
    }
}

/// The same number in each lane, as an HLSL cast to the element type `to` gives it.
pub fn convert(b: &mut Builder, value: TypedId, to: Scalar) -> TypedId {
    match (value.ty.element(), to) {
        (from, to) if from == to => value,
        (Scalar::Address, _) => address_to_number(b, value, to),
        (_, Scalar::Address) => number_to_address(b, value),
        (Scalar::Bool, _) => bool_to_number(b, value, to),
        (_, Scalar::Bool) => is_nonzero(b, value),
        _ => convert_number(b, value, to),
    }
}

fn bool_to_number(b: &mut Builder, value: TypedId, to: Scalar) -> TypedId {
    let ty = value.ty.with_element(to);
    let one = b.splat(ty, 1);
    let zero = b.splat(ty, 0);
    b.op(Op::Select, ty, &[value.id, one, zero])
}

/// Converts a number to `bool`. A NaN is true.
fn is_nonzero(b: &mut Builder, value: TypedId) -> TypedId {
    let op = if value.ty.element().is_float() {
        Op::FUnordNotEqual
    } else {
        Op::INotEqual
    };
    let zero = b.splat(value.ty, 0);
    b.op(op, value.ty.with_element(Scalar::Bool), &[value.id, zero])
}

/// Converts among floats and integers.
fn convert_number(b: &mut Builder, value: TypedId, to: Scalar) -> TypedId {
    let from = value.ty.element();
    let ty = value.ty.with_element(to);
    if from.is_float() == to.is_float() && from.bits() == to.bits() {
        return bitcast(b, value, ty);
    }

    let op = match (from.is_float(), to.is_float()) {
        (true, true) => Op::FConvert,
        (true, false) if to.is_signed() => Op::ConvertFToS,
        (true, false) => Op::ConvertFToU,
        (false, true) if from.is_signed() => Op::ConvertSToF,
        (false, true) => Op::ConvertUToF,
        (false, false) if from.is_signed() => Op::SConvert,
        // Narrowing extends no sign, so `OpSConvert` gives the signed result without a bitcast.
        (false, false) if to.is_signed() && to.bits() < from.bits() => Op::SConvert,
        (false, false) => {
            // Only an unsigned type can be the result of a zero extension.
            let is_signed = false;
            let unsigned = ty.with_element(to.integer(is_signed));
            let resized = b.op(Op::UConvert, unsigned, &[value.id]);
            return bitcast(b, resized, ty);
        }
    };
    b.op(op, ty, &[value.id])
}

/// Whether a conversion between an address and this type goes through `uint64_t`. For the other
/// types it works on the halves of the address, and so does not need the `Int64` capability.
fn needs_int64(scalar: Scalar) -> bool {
    scalar.is_float() || scalar.bits() == 64
}

fn number_to_address(b: &mut Builder, number: TypedId) -> TypedId {
    let from = number.ty.element();
    if needs_int64(from) {
        let wide = convert(b, number, Scalar::U64);
        return bitcast(b, wide, ADDRESS);
    }

    let low = convert(b, number, Scalar::U32).id;
    let high = if from.is_signed() {
        let sign_bit = b.uint(31);
        b.op(Op::ShiftRightArithmetic, Ty::UINT, &[low, sign_bit])
            .id
    } else {
        b.uint(0)
    };
    addresses::join(b, Halves { low, high })
}

fn address_to_number(b: &mut Builder, address: TypedId, to: Scalar) -> TypedId {
    if needs_int64(to) {
        let wide = bitcast(b, address, Ty::scalar(Scalar::U64));
        return convert(b, wide, to);
    }

    let Halves { low, high } = addresses::split(b, address);
    if to == Scalar::Bool {
        let either = b.op(Op::BitwiseOr, Ty::UINT, &[low, high]);
        return is_nonzero(b, either);
    }
    convert(b, TypedId::new(low, Ty::UINT), to)
}

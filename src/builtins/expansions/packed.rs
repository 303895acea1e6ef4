//! Intrinsics on four bytes that are packed into one word, with the first in the lowest bits.
//!
//! DXIL has ops of its own for most of these. The arithmetic here is for SPIR-V and for constants.

use super::{equals, with_constant};
use crate::ir::{Args, Binary, Builder, Math, Value};
use crate::types::{Scalar, Ty};

/// Shifts each of four lanes by a count of its own.
fn shift_lanes(b: &mut Builder, op: Binary, value: Value, counts: [i64; 4]) -> Value {
    let element = Ty::scalar(b.ty(value).element());
    let counts = counts.map(|count| b.int(element, count));
    let counts = b.vector(&counts);
    b.binary(op, value, counts)
}

/// The bytes of a word as a vector of four `element`s. Each byte is moved to the top of a copy of
/// the word and then back down, which extends its sign if `element` is signed.
fn bytes(b: &mut Builder, word: Value, element: Scalar) -> Value {
    let word = b.convert(word, Scalar::I32.integer(element.is_signed()));
    let copies = b.splat(word, 4);
    let at_top = shift_lanes(b, Binary::Shl, copies, [24, 16, 8, 0]);
    let extended = with_constant(b, Binary::Shr, at_top, 24);
    b.convert(extended, element)
}

/// `start op v.x op v.y op v.z op v.w`.
fn combine_lanes(b: &mut Builder, op: Binary, start: Value, vector: Value) -> Value {
    let mut result = start;
    for lane in 0..4 {
        let lane = b.lane(vector, lane);
        result = b.binary(op, result, lane);
    }
    result
}

/// `unpack_s8s32` and its kin.
pub fn unpack(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    bytes(b, args[0], ty.element())
}

/// `pack_s8` and `pack_u8`, which keep the low byte of each lane.
pub fn pack(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let words = b.convert(args[0], Scalar::U32);
    let low_bytes = with_constant(b, Binary::And, words, 0xff);
    let in_place = shift_lanes(b, Binary::Shl, low_bytes, [0, 8, 16, 24]);
    let zero = b.uint(0);
    combine_lanes(b, Binary::Or, zero, in_place)
}

/// `pack_clamp_s8` and `pack_clamp_u8`.
pub fn pack_clamped<const LEAST: i64, const MOST: i64>(
    b: &mut Builder,
    args: &[Value],
    ty: Ty,
) -> Value {
    let least = b.int(b.ty(args[0]), LEAST);
    let most = b.int(b.ty(args[0]), MOST);
    let clamped = b.math(Math::Clamp, &[args[0], least, most]);
    pack(b, &[clamped], ty)
}

/// `dot4add_i8packed` and `dot4add_u8packed`: the dot product of two words' bytes, plus a third.
pub fn dot4_add(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let left = bytes(b, args[0], ty.element());
    let right = bytes(b, args[1], ty.element());
    let products = b.binary(Binary::Mul, left, right);
    combine_lanes(b, Binary::Add, args[2], products)
}

/// `msad4(reference, source, start)`, the masked sum of absolute differences.
///
/// The source has eight bytes. Lane N compares the reference's four bytes with the source's from
/// byte N on, and adds the distances to `start[N]`. A reference byte of zero is left out.
pub fn masked_differences(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    // The lanes are signed so that they can be subtracted. The signs that this extends are masked
    // off again below, since the bytes themselves are unsigned.
    let reference = bytes(b, args[0], Scalar::I32);
    let is_masked = equals(b, reference, 0);
    let zero = b.int(b.ty(reference), 0);
    let mut source = Vec::with_capacity(8);
    for word in 0..2 {
        let word = b.lane(args[1], word);
        let bytes = bytes(b, word, Scalar::U32);
        for byte in 0..4 {
            source.push(b.lane(bytes, byte));
        }
    }
    let reference = with_constant(b, Binary::And, reference, 0xff);

    let mut sums = Args::new();
    for (lane, window) in (0..4).zip(source.windows(4)) {
        let window = b.vector(window);
        let window = b.convert(window, Scalar::I32);
        let difference = b.binary(Binary::Sub, reference, window);
        let distance = b.math(Math::Abs, &[difference]);
        let counted = b.select(is_masked, zero, distance);
        let counted = b.convert(counted, Scalar::U32);
        let start = b.lane(args[2], lane);
        sums.push(combine_lanes(b, Binary::Add, start, counted));
    }
    b.vector(&sums)
}

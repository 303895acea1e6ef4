//! Intrinsics on the bits of integers.
//!
//! The IR counts, finds and reverses bits only in 32-bit integers, as both targets do. A 64-bit
//! argument is split into two words whose results are combined, and a 16-bit one is extended.

use super::with_constant;
use crate::ir::{Args, Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Ty};

/// The low word of an integer, and the high word if it has 64 bits. A narrow one is extended with
/// zeros.
fn words(b: &mut Builder, value: Value) -> (Value, Option<Value>) {
    let element = b.ty(value).element();
    let is_signed = false;
    let unsigned = b.convert(value, element.integer(is_signed));
    let mut high = None;
    if element.bits() == 64 {
        let shifted = with_constant(b, Binary::Shr, unsigned, 32);
        high = Some(b.convert(shifted, Scalar::U32));
    }
    let low = b.convert(unsigned, Scalar::U32);
    (low, high)
}

/// `asfloat`, `asint`, `asuint` and their 16-bit forms.
pub fn reinterpret(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    b.bitcast(args[0], ty.element())
}

/// `countbits`.
pub fn count(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (low, high) = words(b, args[0]);
    let low_count = b.math(Math::CountBits, &[low]);
    let Some(high) = high else {
        return low_count;
    };
    let high_count = b.math(Math::CountBits, &[high]);
    b.binary(Binary::Add, low_count, high_count)
}

/// Finds a bit in each word with `search`, and lets `choose` pick one of the two positions.
///
/// A word with no such bit gives all ones. That is the greatest unsigned number and a negative
/// signed one, so `compared_as` is the type in which it loses to any real position.
fn find_bit(
    b: &mut Builder,
    search: Math,
    value: Value,
    choose: Math,
    compared_as: Scalar,
) -> Value {
    let (low, high) = words(b, value);
    let low_position = b.math(search, &[low]);
    let Some(high) = high else {
        return low_position;
    };
    // Setting bit 5 adds 32 to a position, and leaves all ones as they are.
    let within_high = b.math(search, &[high]);
    let high_position = with_constant(b, Binary::Or, within_high, 32);
    let low_position = b.convert(low_position, compared_as);
    let high_position = b.convert(high_position, compared_as);
    let chosen = b.math(choose, &[low_position, high_position]);
    b.convert(chosen, Scalar::U32)
}

/// `firstbitlow`.
pub fn first_low(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    find_bit(b, Math::FirstBitLow, args[0], Math::Min, Scalar::U32)
}

/// `firstbithigh`. In a signed number it finds the highest bit that differs from the sign.
pub fn first_high(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let mut value = args[0];
    let element = b.ty(value).element();
    // The op itself handles the sign of a 32-bit number.
    if element == Scalar::I32 {
        return b.emit(Op::Math(Math::FirstBitHigh), args, ty);
    }
    if element.is_signed() {
        // This inverts a negative number, so that the bit to find is a one.
        let sign = with_constant(b, Binary::Shr, value, i64::from(element.bits()) - 1);
        value = b.binary(Binary::Xor, value, sign);
    }
    find_bit(b, Math::FirstBitHigh, value, Math::Max, Scalar::I32)
}

/// `reversebits`.
pub fn reverse(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (low, high) = words(b, args[0]);
    let low = b.math(Math::ReverseBits, &[low]);
    let reversed = match high {
        None if ty.element().bits() == 32 => low,
        // The 16 bits have ended in the upper half of the word.
        None => with_constant(b, Binary::Shr, low, 16),
        // The two words change places.
        Some(high) => {
            let high = b.math(Math::ReverseBits, &[high]);
            let top = b.convert(low, Scalar::U64);
            let bottom = b.convert(high, Scalar::U64);
            let top = with_constant(b, Binary::Shl, top, 32);
            b.binary(Binary::Or, top, bottom)
        }
    };
    b.convert(reversed, ty.element())
}

/// `AddUint64`. Each pair of lanes is a low word and a high word, and a carry goes between them.
pub fn add_uint64(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let sums = b.binary(Binary::Add, args[0], args[1]);
    let has_wrapped = b.compare(Compare::Lt, sums, args[0]);
    let carries_out = b.convert(has_wrapped, Scalar::U32);
    let zero = b.uint(0);
    let mut carries_in = Args::new();
    for low_lane in (0..ty.lanes()).step_by(2) {
        carries_in.push(zero);
        carries_in.push(b.lane(carries_out, low_lane));
    }
    let carries_in = b.vector(&carries_in);
    b.binary(Binary::Add, sums, carries_in)
}

//! Intrinsics on bits and bytes. The IR counts bits only in 32-bit integers, so other widths are built from those.

use crate::ir::{Args, Binary, Builder, Compare, Math, Op, Value};
use crate::types::{Scalar, Ty};

fn with_constant(b: &mut Builder, op: Binary, value: Value, number: i64) -> Value {
    let constant = b.int(b.ty(value), number);
    b.binary(op, value, constant)
}

fn equals(b: &mut Builder, value: Value, number: i64) -> Value {
    let constant = b.int(b.ty(value), number);
    b.compare(Compare::Eq, value, constant)
}

/// The low word, and the high word of a 64-bit integer. A narrow one is extended with zeros.
fn words(b: &mut Builder, value: Value) -> (Value, Option<Value>) {
    let element = b.ty(value).element();
    let unsigned = b.convert(value, element.integer(false));
    let high = (element.bits() == 64).then(|| {
        let shifted = with_constant(b, Binary::Shr, unsigned, 32);
        b.convert(shifted, Scalar::U32)
    });
    (b.convert(unsigned, Scalar::U32), high)
}

pub fn reinterpret(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    b.bitcast(args[0], ty.element())
}

pub fn count(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (low, high) = words(b, args[0]);
    let low = b.math(Math::CountBits, &[low]);
    high.map_or(low, |high| {
        let high = b.math(Math::CountBits, &[high]);
        b.binary(Binary::Add, low, high)
    })
}

/// Finds a bit in each word. Setting bit 5 adds 32 to a position in the high word, and leaves "none" as all ones.
fn find(b: &mut Builder, op: Math, value: Value, choose: Math, compared_as: Scalar) -> Value {
    let (low, high) = words(b, value);
    let low = b.math(op, &[low]);
    high.map_or(low, |high| {
        let high = b.math(op, &[high]);
        let high = with_constant(b, Binary::Or, high, 32);
        let positions = [b.convert(low, compared_as), b.convert(high, compared_as)];
        let chosen = b.math(choose, &positions);
        b.convert(chosen, Scalar::U32)
    })
}

pub fn first_low(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    find(b, Math::FirstBitLow, args[0], Math::Min, Scalar::U32)
}

pub fn first_high(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (mut value, element) = (args[0], b.ty(args[0]).element());
    if element == Scalar::I32 {
        return b.emit(Op::Math(Math::FirstBitHigh), args, ty);
    }
    if element.is_signed() {
        let sign = with_constant(b, Binary::Shr, value, i64::from(element.bits()) - 1);
        value = b.binary(Binary::Xor, value, sign);
    }
    find(b, Math::FirstBitHigh, value, Math::Max, Scalar::I32)
}

pub fn reverse(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (low, high) = words(b, args[0]);
    let low = b.math(Math::ReverseBits, &[low]);
    let reversed = match high {
        None if ty.element().bits() == 32 => low,
        None => with_constant(b, Binary::Shr, low, 16),
        Some(high) => {
            let high = b.math(Math::ReverseBits, &[high]);
            let (top, bottom) = (b.convert(low, Scalar::U64), b.convert(high, Scalar::U64));
            let top = with_constant(b, Binary::Shl, top, 32);
            b.binary(Binary::Or, top, bottom)
        }
    };
    b.convert(reversed, ty.element())
}

/// Each pair of lanes is a low word and a high word.
pub fn add_uint64(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let sums = b.binary(Binary::Add, args[0], args[1]);
    let wrapped = b.compare(Compare::Lt, sums, args[0]);
    let (wrapped, zero) = (b.convert(wrapped, Scalar::U32), b.uint(0));
    let carries: Args = (0..ty.lanes())
        .map(|lane| {
            if lane % 2 == 1 {
                b.lane(wrapped, lane - 1)
            } else {
                zero
            }
        })
        .collect();
    let carries = b.vector(&carries);
    b.binary(Binary::Add, sums, carries)
}

const FRACTION_BITS: i64 = 23;
const EXPONENT_MASK: i64 = 0x7f80_0000;
/// The bits of 0.5.
const ONE_HALF: i64 = 0x3f00_0000;

fn zero_for_zero(b: &mut Builder, argument: Value, otherwise: Value) -> Value {
    let is_zero = equals(b, argument, 0);
    let zero = b.int(b.ty(otherwise), 0);
    b.select(is_zero, zero, otherwise)
}

/// The mantissa of `frexp`, which has the argument's sign in Vulkan and none in Direct3D.
pub fn mantissa<const IS_SIGNED: bool>(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let bits = b.bitcast(args[0], Scalar::I32);
    let kept = if IS_SIGNED {
        !EXPONENT_MASK
    } else {
        (1 << FRACTION_BITS) - 1
    };
    let fraction = with_constant(b, Binary::And, bits, kept);
    let scaled = with_constant(b, Binary::Or, fraction, ONE_HALF);
    let scaled = b.bitcast(scaled, Scalar::F32);
    zero_for_zero(b, args[0], scaled)
}

pub fn exponent(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let bits = b.bitcast(args[0], Scalar::I32);
    let biased = with_constant(b, Binary::And, bits, EXPONENT_MASK);
    let unbiased = with_constant(b, Binary::Sub, biased, ONE_HALF);
    let exponent = with_constant(b, Binary::Shr, unbiased, FRACTION_BITS);
    let exponent = b.convert(exponent, Scalar::F32);
    zero_for_zero(b, args[0], exponent)
}

pub fn is_normal(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let (float, mask) = if b.ty(args[0]).element() == Scalar::F16 {
        (Scalar::F16, 0x7c00)
    } else {
        (Scalar::F32, EXPONENT_MASK)
    };
    let value = b.convert(args[0], float);
    let bits = b.bitcast(value, float.integer(false));
    let exponent = with_constant(b, Binary::And, bits, mask);
    let (tiny, huge) = (equals(b, exponent, 0), equals(b, exponent, mask));
    let abnormal = b.binary(Binary::Or, tiny, huge);
    b.math(Math::Not, &[abnormal])
}

fn shift_lanes(b: &mut Builder, op: Binary, value: Value, counts: [i64; 4]) -> Value {
    let element = Ty::scalar(b.ty(value).element());
    let counts = counts.map(|count| b.int(element, count));
    let counts = b.vector(&counts);
    b.binary(op, value, counts)
}

/// The four bytes of a word, lowest first, extended as `element` is.
fn bytes(b: &mut Builder, word: Value, element: Scalar) -> Value {
    let word = b.convert(word, Scalar::I32.integer(element.is_signed()));
    let copies = b.splat(word, 4);
    let at_top = shift_lanes(b, Binary::Shl, copies, [24, 16, 8, 0]);
    let extended = with_constant(b, Binary::Shr, at_top, 24);
    b.convert(extended, element)
}

fn fold_lanes(b: &mut Builder, op: Binary, first: Value, vector: Value) -> Value {
    (0..4).fold(first, |so_far, lane| {
        let lane = b.lane(vector, lane);
        b.binary(op, so_far, lane)
    })
}

pub fn unpack(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    bytes(b, args[0], ty.element())
}

pub fn pack(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let words = b.convert(args[0], Scalar::U32);
    let low_bytes = with_constant(b, Binary::And, words, 0xff);
    let (placed, zero) = (
        shift_lanes(b, Binary::Shl, low_bytes, [0, 8, 16, 24]),
        b.uint(0),
    );
    fold_lanes(b, Binary::Or, zero, placed)
}

pub fn pack_clamped<const LEAST: i64, const MOST: i64>(
    b: &mut Builder,
    args: &[Value],
    ty: Ty,
) -> Value {
    let [least, most] = [LEAST, MOST].map(|bound| b.int(b.ty(args[0]), bound));
    let clamped = b.math(Math::Clamp, &[args[0], least, most]);
    pack(b, &[clamped], ty)
}

pub fn dot4_add(b: &mut Builder, args: &[Value], ty: Ty) -> Value {
    let (left, right) = (
        bytes(b, args[0], ty.element()),
        bytes(b, args[1], ty.element()),
    );
    let products = b.binary(Binary::Mul, left, right);
    fold_lanes(b, Binary::Add, args[2], products)
}

/// `msad4`: lane N sums the differences between the reference's bytes that are not zero and the source's from byte N on.
pub fn masked_differences(b: &mut Builder, args: &[Value], _: Ty) -> Value {
    let reference = bytes(b, args[0], Scalar::I32);
    let (masked, zero) = (equals(b, reference, 0), b.int(b.ty(reference), 0));
    let mut source = Vec::with_capacity(8);
    for word in 0..2 {
        let word = b.lane(args[1], word);
        let bytes = bytes(b, word, Scalar::U32);
        source.extend((0..4).map(|byte| b.lane(bytes, byte)));
    }
    let reference = with_constant(b, Binary::And, reference, 0xff);
    let sums = [0, 1, 2, 3].map(|lane| {
        let window = b.vector(&source[lane..lane + 4]);
        let window = b.convert(window, Scalar::I32);
        let difference = b.binary(Binary::Sub, reference, window);
        let distance = b.math(Math::Abs, &[difference]);
        let counted = b.select(masked, zero, distance);
        let (counted, start) = (b.convert(counted, Scalar::U32), b.lane(args[2], lane as u8));
        fold_lanes(b, Binary::Add, start, counted)
    });
    b.vector(&sums)
}

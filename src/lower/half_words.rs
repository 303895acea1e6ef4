//! Loads and stores 16-bit numbers in a byte-address buffer that can only move 32-bit words.
//!
//! In SPIR-V such a buffer is an array of `uint`. A view of it as 16-bit elements would need the
//! `storageBuffer16BitAccess` feature, which DXC's code does without. So a load reads the word
//! around the number, and shifts the number down.
//!
//! DXC stores a number by reading its word, changing one half and writing the word back, which can
//! undo another thread's store to the other half. Here a lone half is written with two atomics, and
//! two halves that fill a word are written with a plain store:
//!
//! ```text
//! a half3 at byte 4:    [x y] plain store    [z .] atomics
//! a half3 at byte 6:    [. x] atomics        [y z] plain store
//! ```

use super::function_lowerer::{IF_ARMS, NO_RESULTS};
use crate::ir::{Args, Atomic, Binary, Builder, Compare, Hint, Op, Value};
use crate::types::{Scalar, Ty};

const HALF_WORD_BYTES: u32 = 2;
const HALF_WORD_BITS: u32 = 16;
const LOG2_BITS_PER_BYTE: u32 = 3;

/// Loads a 16-bit scalar or vector of type `ty` from a byte offset.
pub fn load(b: &mut Builder, buffer: Value, offset: Value, ty: Ty) -> Value {
    let offset = b.convert(offset, Scalar::U32);
    let mut lanes = Args::new();
    for lane in 0..ty.lanes() {
        let position = locate(b, offset, lane);
        let word = b.emit(Op::RawLoad, &[buffer, position.word_offset], Ty::UINT);
        lanes.push(b.binary(Binary::Shr, word, position.shift));
    }
    let words = b.vector(&lanes);
    let halves = b.convert(words, Scalar::U16);
    b.bitcast(halves, ty.element())
}

/// Stores a 16-bit scalar or vector at a byte offset.
pub fn store(b: &mut Builder, buffer: Value, offset: Value, value: Value) {
    let offset = b.convert(offset, Scalar::U32);
    let halves = b.bitcast(value, Scalar::U16);
    let words = b.convert(halves, Scalar::U32);
    let lane_count = b.ty(value).lanes();
    let lanes: Args = (0..lane_count).map(|lane| b.lane(words, lane)).collect();
    if let [only] = lanes[..] {
        store_half(b, buffer, offset, 0, only);
        return;
    }

    // Which lanes share a word depends on whether the first lane starts one.
    let byte_in_word = with_constant(b, Binary::And, offset, HALF_WORD_BYTES);
    let zero = b.uint(0);
    let starts_word = b.compare(Compare::Eq, byte_in_word, zero);
    let outer_block = b.block;
    let (branch, arms) = b.open(Op::If(Hint::None), &[starts_word], NO_RESULTS, IF_ARMS);

    // It does, so the pairs start at lane 0.
    b.block = arms.at(0);
    store_pairs(b, buffer, offset, &lanes, 0);
    b.perform(Op::Exit(branch), &[]);

    // It does not, so lane 0 is stored alone, and the pairs start at lane 1.
    b.block = arms.at(1);
    store_half(b, buffer, offset, 0, lanes[0]);
    store_pairs(b, buffer, offset, &lanes, 1);
    b.perform(Op::Exit(branch), &[]);

    b.block = outer_block;
}

/// Stores the lanes from number `first` on, given that this lane starts a word.
fn store_pairs(b: &mut Builder, buffer: Value, offset: Value, lanes: &[Value], first: u16) {
    let mut lane = first;
    for pair in lanes[first.into()..].chunks(2) {
        if let [low, high] = *pair {
            let high = with_constant(b, Binary::Shl, high, HALF_WORD_BITS);
            let word = b.binary(Binary::Or, low, high);
            let word_offset = lane_offset(b, offset, lane);
            b.perform(Op::RawStore, &[buffer, word_offset, word]);
        } else {
            store_half(b, buffer, offset, lane, pair[0]);
        }
        lane += 2;
    }
}

/// Clears the half of a word that holds a lane with one atomic, and sets its `bits` with another.
fn store_half(b: &mut Builder, buffer: Value, offset: Value, lane: u16, bits: Value) {
    let HalfWordPosition { word_offset, shift } = locate(b, offset, lane);
    // The mask of the half to keep: the high one for a shift of 0, and the low one for 16.
    let high_half = b.uint(0xffff_0000);
    let other_half = b.binary(Binary::Shr, high_half, shift);
    let shifted_bits = b.binary(Binary::Shl, bits, shift);
    b.emit(
        Op::RawAtomic(Atomic::And),
        &[buffer, word_offset, other_half],
        Ty::UINT,
    );
    b.emit(
        Op::RawAtomic(Atomic::Or),
        &[buffer, word_offset, shifted_bits],
        Ty::UINT,
    );
}

/// Where a 16-bit number lies among 32-bit words.
struct HalfWordPosition {
    /// The byte offset of the word that holds the number.
    word_offset: Value,
    /// How many bits of that word are below the number: 0 or 16.
    shift: Value,
}

/// Finds one lane of the vector that starts at the byte `offset`.
fn locate(b: &mut Builder, offset: Value, lane: u16) -> HalfWordPosition {
    let byte = lane_offset(b, offset, lane);
    let word_offset = with_constant(b, Binary::And, byte, !0b11);
    let byte_in_word = with_constant(b, Binary::And, byte, HALF_WORD_BYTES);
    let shift = with_constant(b, Binary::Shl, byte_in_word, LOG2_BITS_PER_BYTE);
    HalfWordPosition { word_offset, shift }
}

fn lane_offset(b: &mut Builder, offset: Value, lane: u16) -> Value {
    with_constant(b, Binary::Add, offset, HALF_WORD_BYTES * u32::from(lane))
}

fn with_constant(b: &mut Builder, op: Binary, left: Value, right: u32) -> Value {
    let right = b.uint(right);
    b.binary(op, left, right)
}

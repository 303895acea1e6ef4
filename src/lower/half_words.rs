//! Loads and stores of 16-bit numbers in a byte-address buffer, for SPIR-V.
//!
//! Such a buffer is an array of `uint` in SPIR-V. A view of it as 16-bit elements would need the
//! `storageBuffer16BitAccess` feature, which DXC's code does without. So a load reads the word round the number.
//!
//! DXC stores a number by reading its word, changing one half and writing it back, which can undo another thread's store
//! to the other half. Here a lone half is written with two atomics, and two halves that fill a word with a plain store.

use crate::ir::{Args, Atomic, Binary, Builder, Compare, Hint, Op, Value};
use crate::types::{Scalar, Ty};

fn with_constant(b: &mut Builder, op: Binary, value: Value, constant: u32) -> Value {
    let constant = b.uint(constant);
    b.binary(op, value, constant)
}

/// The byte offset of the word that holds a lane, and how many bits above the start of that word the lane is.
fn locate(b: &mut Builder, offset: Value, lane: u8) -> (Value, Value) {
    let byte = with_constant(b, Binary::Add, offset, 2 * u32::from(lane));
    let word = with_constant(b, Binary::And, byte, !3);
    let odd_half = with_constant(b, Binary::And, byte, 2);
    (word, with_constant(b, Binary::Shl, odd_half, 3))
}

/// A scalar or a vector of type `ty` at a byte offset.
pub fn load(b: &mut Builder, buffer: Value, offset: Value, ty: Ty) -> Value {
    let offset = b.convert(offset, Scalar::U32);
    let mut lanes = Args::new();
    for lane in 0..ty.lanes() {
        let (word_offset, shift) = locate(b, offset, lane);
        let word = b.emit(Op::RawLoad, &[buffer, word_offset], Ty::UINT);
        lanes.push(b.binary(Binary::Shr, word, shift));
    }
    let words = b.vector(&lanes);
    let halves = b.convert(words, Scalar::U16);
    b.bitcast(halves, ty.element())
}

pub fn store(b: &mut Builder, buffer: Value, offset: Value, value: Value) {
    let offset = b.convert(offset, Scalar::U32);
    let halves = b.bitcast(value, Scalar::U16);
    let words = b.convert(halves, Scalar::U32);
    let lanes: Args = (0..b.ty(value).lanes())
        .map(|lane| b.lane(words, lane))
        .collect();
    if let [only] = lanes[..] {
        return store_half(b, buffer, offset, 0, only);
    }

    // Which lanes share a word depends on whether the first starts one.
    let odd_half = with_constant(b, Binary::And, offset, 2);
    let zero = b.uint(0);
    let starts_word = b.compare(Compare::Eq, odd_half, zero);
    let outer = b.block;
    let (branch, arms) = b.open(Op::If(Hint::None), &[starts_word], &[], 2);
    b.block = arms.at(0);
    store_pairs(b, buffer, offset, &lanes, 0);
    b.perform(Op::Exit(branch), &[]);
    b.block = arms.at(1);
    store_half(b, buffer, offset, 0, lanes[0]);
    store_pairs(b, buffer, offset, &lanes, 1);
    b.perform(Op::Exit(branch), &[]);
    b.block = outer;
}

/// Stores the lanes from `first` on, which starts a word.
fn store_pairs(b: &mut Builder, buffer: Value, offset: Value, lanes: &[Value], first: u8) {
    for (lane, pair) in (first..).step_by(2).zip(lanes[first.into()..].chunks(2)) {
        if let [low, high] = *pair {
            let high = with_constant(b, Binary::Shl, high, 16);
            let word = b.binary(Binary::Or, low, high);
            let word_offset = with_constant(b, Binary::Add, offset, 2 * u32::from(lane));
            b.perform(Op::RawStore, &[buffer, word_offset, word]);
        } else {
            store_half(b, buffer, offset, lane, pair[0]);
        }
    }
}

/// Clears the half of a word that holds a lane, and then sets its bits.
fn store_half(b: &mut Builder, buffer: Value, offset: Value, lane: u8, bits: Value) {
    let (word_offset, shift) = locate(b, offset, lane);
    let high_half = b.uint(0xffff_0000);
    let other_half = b.binary(Binary::Shr, high_half, shift);
    let placed = b.binary(Binary::Shl, bits, shift);
    b.emit(
        Op::RawAtomic(Atomic::And),
        &[buffer, word_offset, other_half],
        Ty::UINT,
    );
    b.emit(
        Op::RawAtomic(Atomic::Or),
        &[buffer, word_offset, placed],
        Ty::UINT,
    );
}

//! Writes out, as simpler IR, the intrinsics that the IR has no single op for.
//!
//! Most functions here are an [`Expansion`](super::signature::Expansion), which a row of the table
//! of intrinsics names. One takes the builder, the `in` arguments and the type of the result, and
//! returns the result. The checker has already converted the arguments to the parameters' types.
//! Unless its row says `Whole`, an expansion gets a matrix one row at a time, so it meets only
//! scalars and vectors. The builder folds constants, so a call with constant arguments gives one.

pub mod barriers;
pub mod bits;
pub mod floats;
pub mod geometry;
pub mod numeric;
pub mod packed;
pub mod tessellation;

use crate::ir::{Args, Binary, Builder, Compare, Value};
use crate::types::Shape;

/// `value op number`, with the number in every lane.
fn with_constant(b: &mut Builder, op: Binary, value: Value, number: i64) -> Value {
    let constant = b.int(b.ty(value), number);
    b.binary(op, value, constant)
}

/// `value == number`, for each lane.
fn equals(b: &mut Builder, value: Value, number: i64) -> Value {
    let constant = b.int(b.ty(value), number);
    b.compare(Compare::Eq, value, constant)
}

/// The rows of a matrix. A scalar or a vector is its own only row.
fn rows(b: &mut Builder, value: Value) -> Args {
    match b.ty(value).shape() {
        Shape::Matrix(rows, _) => (0..rows).map(|row| b.extract(value, row.into())).collect(),
        _ => Args::from_slice(&[value]),
    }
}

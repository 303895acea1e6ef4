//! Recognises an array that repeats the scalars of an array in read-only memory, as `(float[64])packed` does.
//!
//! Shaders use that cast to escape the padding of a constant buffer's arrays. An element can be read from the buffer.

use crate::ir::{Args, Binary, Builder, Op, Value};
use crate::types::{Scalar, TyKind};

pub struct View {
    /// The place of the array in memory.
    array: Args,
    /// How many elements of the view each of its elements holds.
    lanes: u32,
}

impl View {
    pub fn of(b: &Builder, value: Value) -> Option<View> {
        let parts = b
            .function
            .operands_of(value, Op::Construct)
            .filter(|parts| b.ty(parts[0]).is_numeric())?;
        let (array, _, lanes) = source(b, parts[0])?;
        let is_array = array.len() > 1
            && matches!(
                b.cx.types.kind(b.cx.place_type(b.function, array)),
                TyKind::Array(..)
            );
        let in_order = parts
            .iter()
            .zip(0..)
            .all(|(&part, at)| source(b, part) == Some((array, at, lanes)));
        (is_array && in_order && b.cx.is_read_only(b.function, array[0])).then(|| View {
            array: array.into(),
            lanes,
        })
    }

    pub fn element(&self, b: &mut Builder, index: Value) -> Value {
        let (index, lanes) = (b.convert(index, Scalar::U32), b.uint(self.lanes));
        let place: Args = self
            .array
            .iter()
            .copied()
            .chain([b.binary(Binary::Div, index, lanes)])
            .collect();
        let loaded = b.load(&place);
        if self.lanes == 1 {
            return loaded;
        }
        let lane = b.binary(Binary::Rem, index, lanes);
        b.extract_at(loaded, lane)
    }
}

/// What a part was loaded from, its position there, and how many such parts one load gives.
fn source<'b>(b: &'b Builder, part: Value) -> Option<(&'b [Value], u64, u32)> {
    let (loaded, lane, lanes) = match b.function.operands_of(part, Op::Extract) {
        Some(&[vector, lane]) if b.ty(vector).is_vector() => {
            (vector, b.cx.constants.bits(lane)?, b.ty(vector).lanes())
        }
        _ => (part, 0, 1),
    };
    let (&index, array) = b.function.operands_of(loaded, Op::Load)?.split_last()?;
    Some((
        array,
        b.cx.constants.bits(index)? * u64::from(lanes) + lane,
        lanes.into(),
    ))
}

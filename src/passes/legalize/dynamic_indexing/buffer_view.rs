//! Recognizes an array that only repeats, in order, the contents of an array in read-only memory.
//!
//! Shaders write such a cast to escape the padding of a constant buffer's arrays. The array need
//! not be copied to a variable to be indexed, because each element can be read from the buffer:
//!
//! ```text
//! cbuffer Weights { float4 packed[16]; }
//!
//! ((float[64])packed)[i]      ->      packed[i / 4][i % 4]
//! ```
//!
//! In the IR the cast is a `construct` of 64 extracts from 16 loads. It is a view if its nth
//! operand is the nth scalar of one array.

use crate::ir::{Args, Binary, Builder, Op, Value};
use crate::types::{Scalar, TyKind};

/// An array value whose elements can be read from an array in memory.
pub struct BufferView {
    /// The address of the array in memory.
    array: Args,
    /// How many elements of the view each element of that array holds.
    per_element: u32,
}

impl BufferView {
    /// The view that `value` is, if it is one.
    pub fn of(b: &Builder, value: Value) -> Option<BufferView> {
        let elements = b.function.operands_of(value, Op::Construct)?;
        if !b.ty(elements[0]).is_numeric() {
            return None;
        }
        let first = Origin::of(b, elements[0])?;

        // The array must lie inside a buffer or a global, so its address has at least one index.
        let is_array = first.array.len() > 1 && {
            let ty = b.cx.place_type(b.function, first.array);
            matches!(b.cx.types.kind(ty), TyKind::Array(..))
        };
        let is_in_order = elements.iter().zip(0..).all(|(&element, position)| {
            Origin::of(b, element) == Some(Origin { position, ..first })
        });
        if !is_array || !is_in_order || !b.cx.is_read_only(b.function, first.array[0]) {
            return None;
        }
        Some(BufferView {
            array: Args::from_slice(first.array),
            per_element: first.per_element,
        })
    }

    /// Appends the code that reads the view's element at `index`.
    pub fn load_element(&self, b: &mut Builder, index: Value) -> Value {
        let index = b.convert(index, Scalar::U32);
        let per_element = b.uint(self.per_element);

        let mut address = self.array.clone();
        address.push(b.binary(Binary::Div, index, per_element));
        let loaded = b.load(&address);
        if self.per_element == 1 {
            return loaded;
        }
        let component = b.binary(Binary::Rem, index, per_element);
        b.extract_at(loaded, component)
    }
}

/// Where in memory one element of a would-be view comes from.
#[derive(Clone, Copy, PartialEq)]
struct Origin<'f> {
    /// The address that was loaded from, without its last index.
    array: &'f [Value],
    /// The element's position in a view of that array.
    position: u64,
    /// How many such elements one load gives.
    per_element: u32,
}

impl<'f> Origin<'f> {
    /// The origin of a load, or of a component of a loaded vector, if its indices are constants.
    fn of(b: &'f Builder, element: Value) -> Option<Origin<'f>> {
        let mut loaded = element;
        let mut component = 0;
        let mut per_element = 1;
        if let Some(&[vector, index]) = b.function.operands_of(element, Op::Extract)
            && b.ty(vector).is_vector()
        {
            loaded = vector;
            component = b.cx.constants.bits(index)?;
            per_element = u32::from(b.ty(vector).lanes());
        }

        let (&index, array) = b.function.operands_of(loaded, Op::Load)?.split_last()?;
        Some(Origin {
            array,
            position: b.cx.constants.bits(index)? * u64::from(per_element) + component,
            per_element,
        })
    }
}

//! The names of the built-in scalars, vectors and matrices.

use crate::types::{Scalar, Shape, Ty};

/// Each scalar's name, its type without `-enable-16bit-types` if it has one, and its type with it.
const SCALARS: [(&str, Option<Scalar>, Scalar); 23] = {
    use Scalar::*;
    [
        ("float", Some(F32), F32),
        ("uint", Some(U32), U32),
        ("int", Some(I32), I32),
        ("bool", Some(Bool), Bool),
        ("half", Some(Half), F16),
        ("double", Some(F64), F64),
        ("dword", Some(U32), U32),
        ("min16float", Some(MinF16), NativeMinF16),
        ("min10float", Some(MinF10), NativeMinF10),
        ("min16int", Some(MinI16), NativeMinI16),
        ("min12int", Some(MinI12), NativeMinI12),
        ("min16uint", Some(MinU16), NativeMinU16),
        ("float16_t", None, F16),
        ("float32_t", Some(F32), F32),
        ("float64_t", Some(F64), F64),
        ("int16_t", None, I16),
        ("int32_t", Some(I32), I32),
        ("int64_t", Some(I64), I64),
        ("uint16_t", None, U16),
        ("uint32_t", Some(U32), U32),
        ("uint64_t", Some(U64), U64),
        ("int8_t4_packed", Some(PackedI8), PackedI8),
        ("uint8_t4_packed", Some(PackedU8), PackedU8),
    ]
};

/// The type that a name such as `half3x4` stands for.
pub fn numeric(name: &str, native_16bit: bool) -> Option<Ty> {
    let size = |digit: &u8| u16::from(digit - b'0');
    let (stem, shape) = match name.as_bytes() {
        [stem @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (stem, Shape::Matrix(size(rows), size(columns)))
        }
        [stem @ .., length @ b'1'..=b'4'] => (stem, Shape::Vector(size(length))),
        stem => (stem, Shape::Scalar),
    };
    let &(_, by_default, with_16bit) = SCALARS.iter().find(|(name, ..)| name.as_bytes() == stem)?;
    let scalar = if native_16bit {
        with_16bit
    } else {
        by_default?
    };
    Some(Ty::numeric(scalar, shape))
}

/// The names of the scalars, the vectors and the square matrices, for suggestions.
pub fn common() -> impl Iterator<Item = String> {
    let suffixes = ["", "2", "3", "4", "2x2", "3x3", "4x4"];
    SCALARS
        .iter()
        .flat_map(move |(name, ..)| suffixes.map(|suffix| format!("{name}{suffix}")))
}

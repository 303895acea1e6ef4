//! Says at which bits of a source variable each of its scalars is.
//!
//! DXIL keeps each scalar of a variable in an SSA value of its own. Debug information names such a
//! scalar as a piece: a range of bits in the variable, as if the variable were in memory.
//!
//! ```text
//! struct { float2 uv; int id; }        uv.x is bits 0..32, uv.y is 32..64, and id is 64..96
//! ```
//!
//! The layout follows C's rules, with matrices by rows. It is only a way to name scalars, and no
//! memory need have it. The debug nodes of types must give their members the same offsets.

use crate::dxil::llvm::{Module, Value};
use crate::target::Majorness;
use crate::types::{LayoutRule, Ty, Types};

const LAYOUT_RULE: LayoutRule = LayoutRule::Packed;

/// A range of bits in a variable.
#[derive(Clone, Copy)]
pub struct BitPiece {
    pub offset: u64,
    pub size: u64,
}

/// Returns the size that the debug information gives a type.
pub fn size_in_bits(types: &Types, ty: Ty) -> u64 {
    8 * u64::from(types.layout(ty, Majorness::Row, LAYOUT_RULE).size)
}

/// Returns the alignment that the debug information gives a type.
pub fn alignment_in_bits(types: &Types, ty: Ty) -> u64 {
    8 * u64::from(types.layout(ty, Majorness::Row, LAYOUT_RULE).align)
}

/// Returns the bit at which a field, an element, a row or a component starts in its composite.
pub fn part_offset(types: &Types, composite: Ty, index: u32) -> u64 {
    match types.as_struct(composite) {
        Some(id) => 8 * u64::from(types.struct_layout(id, LAYOUT_RULE).offsets[index as usize]),
        None => u64::from(index) * size_in_bits(types, types.part(composite, index)),
    }
}

/// Follows a path of indices into a variable of type `ty`. Returns the type of the part that the
/// path leads to, and the bit at which that part starts.
pub fn follow_path(types: &Types, mut ty: Ty, path: &[u32]) -> (Ty, u64) {
    let mut offset = 0;
    for &index in path {
        offset += part_offset(types, ty, index);
        ty = types.part(ty, index);
    }
    (ty, offset)
}

/// Returns one piece for each of `values`, given one for each of their scalars. A vector's piece
/// starts at its first element.
pub fn merge_vector_pieces(
    module: &Module,
    values: &[Value],
    mut scalar_pieces: &[BitPiece],
) -> Vec<BitPiece> {
    let mut merged = Vec::with_capacity(values.len());
    for &value in values {
        let length = match module.types.as_vector(module[value].ty) {
            Some((_, length)) => length,
            None => 1,
        };
        // An array of resources has values and no pieces.
        let Some((own, rest)) = scalar_pieces.split_at_checked(length as usize) else {
            break;
        };
        merged.push(BitPiece {
            offset: own[0].offset,
            size: own[0].size * u64::from(length),
        });
        scalar_pieces = rest;
    }
    merged
}

/// Appends the piece for each scalar of a value of type `ty` that starts at the bit `offset`.
pub fn collect_scalar_pieces(types: &Types, ty: Ty, offset: u64, pieces: &mut Vec<BitPiece>) {
    let Some(part_count) = types.part_count(ty) else {
        // A min-precision scalar takes 32 bits in the layout, but its SSA value has only 16.
        let size = ty.element().precision().into();
        pieces.push(BitPiece { offset, size });
        return;
    };
    // An array of resources, for example, has no scalars to describe.
    if !types.contents(ty).has_numbers {
        return;
    }
    for index in 0..part_count {
        let part_start = offset + part_offset(types, ty, index);
        collect_scalar_pieces(types, types.part(ty, index), part_start, pieces);
    }
}

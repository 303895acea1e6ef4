//! Indexes a vector or a matrix that is held as a list of scalars.
//!
//! A constant index only picks scalars from the list. A run-time index becomes a chain of selects:
//!
//! ```text
//! float3 v;   v[i]        %0 = icmp eq %i, 1
//!                         %1 = select %0, %v.y, %v.x
//!                         %2 = icmp eq %i, 2
//!                         %3 = select %2, %v.z, %1
//! ```
//!
//! An array that is indexed at run time does not come here, because a pass has moved it to memory.

use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::{Predicate, Value};
use crate::types::{Ty, Types};

/// Returns the scalars that an access path picks from `lanes`, which are the scalars of a `ty`.
pub fn extract_path(
    b: &mut Builder,
    types: &Types,
    mut ty: Ty,
    mut lanes: Lanes,
    path: &[Value],
) -> Lanes {
    for &index in path {
        let part_count = types.part_count(ty).unwrap_or(1) as usize;
        lanes = extract_part(b, &lanes, part_count, index);
        // All the parts of a vector or a matrix have the type of the first.
        ty = types.part(ty, 0);
    }
    lanes
}

/// Returns the part that `index` picks from a composite with `part_count` parts of one type. An
/// index out of range picks the last part if it is constant, and the first part otherwise.
fn extract_part(b: &mut Builder, composite: &[Value], part_count: usize, index: Value) -> Lanes {
    let width = composite.len() / part_count;
    if let Some(position) = b.module.as_const_bits(index) {
        let start = (position as usize).min(part_count - 1) * width;
        return composite[start..start + width].into();
    }

    let mut part = Lanes::new();
    for lane in 0..width {
        let mut picked = composite[lane];
        for position in 1..part_count {
            let is_picked = b.compare_imm(Predicate::Eq, index, position as u64);
            picked = b.select(is_picked, composite[position * width + lane], picked);
        }
        part.push(picked);
    }
    part
}

/// Replaces the component of `vector` that a run-time index picks, with one select for each
/// component.
pub fn insert_at_variable_index(b: &mut Builder, vector: &mut [Value], index: Value, new: Value) {
    for (position, component) in vector.iter_mut().enumerate() {
        let is_picked = b.compare_imm(Predicate::Eq, index, position as u64);
        *component = b.select(is_picked, new, *component);
    }
}

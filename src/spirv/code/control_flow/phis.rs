//! Writes the phis at the start of a merge block.
//!
//! The edges into one merge block may belong to exits that leave different constructs, as
//! [`crate::ir::exits`] explains. Each of those constructs gets its own phis: a flag that says
//! whether the exit is its own, and one phi for each of its results.

use rspirv::spirv::{Op, Word};

use crate::ir::exits::ConstructDepth;
use crate::spirv::module::{Id, IdList, IdOrigin, Writer, composite};
use crate::spirv::types::Builder;
use crate::types::{Scalar, Ty};

/// An edge into a merge block.
pub struct MergeEdge {
    /// The label of the block that the edge leaves.
    pub from: Word,
    /// The construct that the exit finally leaves.
    pub target: ConstructDepth,
    /// The results that the exit gives that construct.
    pub values: IdList,
}

/// One of a phi's inputs: the value that it has if control came from the block `from`.
#[derive(Clone, Copy)]
pub struct PhiInput {
    pub value: Word,
    pub from: Word,
}

/// Merges one value from each edge. If all edges bring the same value, no `OpPhi` is written.
pub fn phi(writer: &mut Writer, ty: Word, inputs: impl Iterator<Item = PhiInput> + Clone) -> Word {
    let mut values = inputs.clone().map(|input| input.value);
    let first = values.next().expect("a block with phis has an edge");
    if values.all(|value| value == first) {
        return first;
    }
    let operands = inputs.flat_map(|input| [Id(input.value), Id(input.from)]);
    writer.emit(Op::Phi, ty, operands.collect())
}

/// A `bool` that is true if the edge that was taken belongs to an exit from `target`.
pub fn exit_flag(b: &mut Builder, edges: &[MergeEdge], target: ConstructDepth) -> Word {
    let no = b.scalar(Scalar::Bool, 0).id;
    let yes = b.scalar(Scalar::Bool, 1).id;
    let ty = b.type_id(Ty::BOOL);
    let inputs = edges.iter().map(|edge| PhiInput {
        value: if edge.target == target { yes } else { no },
        from: edge.from,
    });
    phi(&mut b.writer, ty, inputs)
}

/// The results that the exits from `target` bring. They mean nothing if another edge was taken.
pub fn exit_values(writer: &mut Writer, edges: &[MergeEdge], target: ConstructDepth) -> IdList {
    let first = edges
        .iter()
        .find(|edge| edge.target == target)
        .expect("some edge has this target");
    let has_other_edges = edges.iter().any(|edge| edge.target != target);

    let mut merged = IdList::new();
    for (index, &first_value) in first.values.iter().enumerate() {
        let ty = writer.type_of(first_value);
        // The other edges need some value too. A constant is available on every edge, and using it
        // there may make the phi unnecessary.
        let is_constant = matches!(writer.origin(first_value), IdOrigin::ScalarConstant);
        let filler = if has_other_edges && !is_constant {
            composite::undefined(writer, ty)
        } else {
            first_value
        };
        let inputs = edges.iter().map(|edge| PhiInput {
            value: if edge.target == target {
                edge.values[index]
            } else {
                filler
            },
            from: edge.from,
        });
        merged.push(phi(writer, ty, inputs));
    }
    merged
}

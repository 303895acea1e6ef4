//! Finds the predecessors of every basic block.
//!
//! A block stores only the edges that leave it. To read the inputs of a phi, one needs the edges
//! that enter its block. All edges are therefore put into one list, sorted by their target with a
//! counting sort, so that the edges into one block are a slice of that list.

use std::ops::Index;

use super::instruction::{Block, Edge};
use super::module::Module;

/// The edges that lead to each block, each with the block that it comes from. Indexing by a block
/// gives its edges in the order of their source blocks.
#[derive(Default)]
pub struct IncomingEdges<'m> {
    /// Every edge with its source block, sorted by target.
    edges: Vec<(Block, &'m Edge)>,
    /// For each block's index, the position in `edges` of the first edge into the block. One more
    /// entry at the end holds the number of edges.
    starts: Vec<u32>,
}

impl Module {
    /// Collects the incoming edges of every block of every function.
    pub fn incoming_edges(&self) -> IncomingEdges<'_> {
        // Count the edges into each block.
        let mut unsorted = Vec::with_capacity(2 * self.blocks.len());
        let mut starts = vec![0; self.blocks.len() + 1];
        for source in self.blocks_in_order() {
            for edge in &self.blocks[source].terminator.edges {
                unsorted.push((source, edge));
                starts[edge.target.index()] += 1;
            }
        }

        // A running sum turns each count into the end of the block's slice.
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }

        // Filling each slice from its end leaves its entry in `starts` at its start.
        let mut edges = unsorted.clone();
        for (source, edge) in unsorted.into_iter().rev() {
            let start = &mut starts[edge.target.index()];
            *start -= 1;
            edges[*start as usize] = (source, edge);
        }
        IncomingEdges { edges, starts }
    }
}

impl<'m> Index<Block> for IncomingEdges<'m> {
    type Output = [(Block, &'m Edge)];

    fn index(&self, block: Block) -> &Self::Output {
        let start = self.starts[block.index()] as usize;
        let end = self.starts[block.index() + 1] as usize;
        &self.edges[start..end]
    }
}

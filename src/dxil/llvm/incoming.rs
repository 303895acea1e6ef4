//! The edges that lead to each block.

use std::ops::Index;

use super::instruction::{Block, Edge};
use super::module::Module;

/// The edges that lead to each block, each with the block that it comes from. Indexing by a block
/// gives its edges in the order of their source blocks.
#[derive(Default)]
pub struct IncomingEdges<'m> {
    edges: Vec<(Block, &'m Edge)>,
    /// Where each block's start, and then where the last block's end.
    starts: Vec<u32>,
}

impl Module {
    /// Collects the incoming edges of every block of every function.
    pub fn incoming_edges(&self) -> IncomingEdges<'_> {
        let (mut edges, mut targets, mut starts) =
            (Vec::new(), Vec::new(), vec![0; self.blocks.len() + 1]);
        for from in self.blocks_in_order() {
            for edge in &self.blocks[from].terminator.edges {
                edges.push((from, edge));
                targets.push(edge.target);
                starts[edge.target.index()] += 1;
            }
        }
        (1..starts.len()).for_each(|block| starts[block] += starts[block - 1]);
        // Each count is now where a block's edges end, and filling them backwards brings it to their start.
        for (edge, target) in edges.clone().into_iter().zip(targets).rev() {
            starts[target.index()] -= 1;
            edges[starts[target.index()] as usize] = edge;
        }
        IncomingEdges { edges, starts }
    }
}

impl<'m> Index<Block> for IncomingEdges<'m> {
    type Output = [(Block, &'m Edge)];

    fn index(&self, block: Block) -> &Self::Output {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

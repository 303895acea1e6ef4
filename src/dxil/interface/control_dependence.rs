//! Finds the branches that decide whether each block of a function runs.
//!
//! Block B *post-dominates* block A if every path from A to the return passes through B. Block B is
//! *control dependent* on A if B post-dominates a successor of A, but may be bypassed from A.
//!
//! ```text
//! entry:  br %c, then, merge
//! then:   br merge               depends on entry
//! merge:  ret                    depends on nothing
//! ```
//!
//! 1. Order the blocks in reverse postorder of the reversed control-flow graph.
//! 2. Find each block's immediate post-dominator, with the iterative algorithm that Cooper, Harvey
//!    and Kennedy give for dominators.
//! 3. For each edge from a block A, climb the post-dominator tree from the edge's target up to A's
//!    immediate post-dominator. Each block on the way depends on A.

use crate::base::IdMap;
use crate::dxil::llvm::{Block, BlockData, Function, IncomingEdges, Module, common_ancestor};

/// Stands for an immediate post-dominator that has not been found yet.
const UNKNOWN: usize = usize::MAX;

/// Returns, for each block, the blocks whose branches decide whether it runs.
pub fn control_dependences(
    module: &Module,
    function: &Function,
    incoming: &IncomingEdges,
) -> IdMap<BlockData, Vec<Block>> {
    let graph = OrderedGraph::new(module, function, incoming);
    let post_dominators = graph.immediate_post_dominators();

    let mut dependences: IdMap<BlockData, Vec<Block>> = IdMap::default();
    for (position, &branch) in graph.blocks.iter().enumerate() {
        for successor in graph.successors(position) {
            let mut dependent = successor;
            while dependent != post_dominators[position] {
                let branches = &mut dependences[graph.blocks[dependent]];
                if branches.last() == Some(&branch) {
                    // The climb from an earlier edge of this branch has covered the rest.
                    break;
                }
                branches.push(branch);
                dependent = post_dominators[dependent];
            }
        }
    }
    dependences
}

/// A function's control-flow graph, in which a block is known by its position in `blocks`.
struct OrderedGraph<'m> {
    module: &'m Module,
    /// The blocks in reverse postorder of the reversed graph. The exit is first, and every block
    /// comes after its post-dominators.
    blocks: Vec<Block>,
    positions: IdMap<BlockData, usize>,
}

impl<'m> OrderedGraph<'m> {
    fn new(module: &'m Module, function: &Function, incoming: &IncomingEdges) -> OrderedGraph<'m> {
        let exit = function
            .blocks
            .iter()
            .find(|&&block| module.blocks[block].terminator.edges.is_empty())
            .expect("a function has one return");
        let blocks = reverse_postorder_from_exit(*exit, incoming);

        let mut positions = IdMap::default();
        for (position, &block) in blocks.iter().enumerate() {
            positions[block] = position;
        }
        OrderedGraph {
            module,
            blocks,
            positions,
        }
    }

    fn successors(&self, position: usize) -> impl Iterator<Item = usize> {
        let edges = &self.module.blocks[self.blocks[position]].terminator.edges;
        edges.iter().map(|edge| self.positions[edge.target])
    }

    /// Returns the position of each block's immediate post-dominator. The exit's is the exit.
    fn immediate_post_dominators(&self) -> Vec<usize> {
        let mut post_dominators = vec![UNKNOWN; self.blocks.len()];
        post_dominators[0] = 0;

        let mut changed = true;
        while changed {
            changed = false;
            for position in 1..self.blocks.len() {
                let common = self
                    .successors(position)
                    .filter(|&successor| post_dominators[successor] != UNKNOWN)
                    .reduce(|left, right| common_ancestor(&post_dominators, left, right))
                    .unwrap_or(UNKNOWN);
                if post_dominators[position] != common {
                    post_dominators[position] = common;
                    changed = true;
                }
            }
        }
        post_dominators
    }
}

/// Searches depth first from `exit` against the direction of the edges, and returns the blocks that
/// it finds in reverse postorder.
fn reverse_postorder_from_exit(exit: Block, incoming: &IncomingEdges) -> Vec<Block> {
    let mut order = Vec::new();
    let mut seen = IdMap::<BlockData, bool>::default();
    // Each block on the search path, with the index of its next incoming edge to follow.
    let mut path = vec![(exit, 0)];
    while let Some((block, next_edge)) = path.pop() {
        seen[block] = true;
        let Some(&(predecessor, _)) = incoming[block].get(next_edge) else {
            order.push(block);
            continue;
        };
        path.push((block, next_edge + 1));
        if !seen[predecessor] {
            path.push((predecessor, 0));
        }
    }
    order.reverse();
    order
}

//! Finds the branches that decide whether each block of a function runs.

use crate::base::IdMap;
use crate::dxil::llvm::{Block, BlockData, Function, IncomingEdges, Module};

/// The blocks that lead to `last`, each before those that it was reached from, walking backwards.
fn backward_order(incoming: &IncomingEdges, last: Block) -> Vec<Block> {
    let (mut order, mut path, mut seen) = (
        Vec::new(),
        vec![(last, 0)],
        IdMap::<BlockData, bool>::default(),
    );
    while let Some((block, next)) = path.pop() {
        seen[block] = true;
        let Some(&(from, _)) = incoming[block].get(next) else {
            order.push(block);
            continue;
        };
        path.push((block, next + 1));
        path.extend((!seen[from]).then_some((from, 0)));
    }
    order.reverse();
    order
}

/// Returns, for each block, the blocks whose branches decide whether it runs. Post-dominators are
/// found as Cooper, Harvey and Kennedy find dominators.
pub fn control_dependences(
    module: &Module,
    function: &Function,
    incoming: &IncomingEdges,
) -> IdMap<BlockData, Vec<Block>> {
    let edges = |block: Block| &module.blocks[block].terminator.edges;
    let last = function
        .blocks
        .iter()
        .find(|&&block| edges(block).is_empty())
        .expect("a function has one return");
    let (order, mut positions) = (
        backward_order(incoming, *last),
        IdMap::<BlockData, usize>::default(),
    );
    order
        .iter()
        .enumerate()
        .for_each(|(position, &block)| positions[block] = position);
    let successors = |at: usize| edges(order[at]).iter().map(|edge| positions[edge.target]);

    const UNKNOWN: usize = usize::MAX;
    let (mut post_dominators, mut changed) = (vec![UNKNOWN; order.len()], true);
    post_dominators[0] = 0;
    while std::mem::take(&mut changed) {
        for at in 1..order.len() {
            let meet = |mut x: usize, mut y: usize| {
                while x != y {
                    (x, y) = (post_dominators[x.max(y)], x.min(y));
                }
                x
            };
            let met = successors(at)
                .filter(|&next| post_dominators[next] != UNKNOWN)
                .reduce(meet)
                .unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut post_dominators[at], met) != met;
        }
    }

    let mut controllers: IdMap<BlockData, Vec<Block>> = IdMap::default();
    for (at, &block) in order.iter().enumerate() {
        for mut next in successors(at) {
            while next != post_dominators[at] && controllers[order[next]].last() != Some(&block) {
                controllers[order[next]].push(block);
                next = post_dominators[next];
            }
        }
    }
    controllers
}

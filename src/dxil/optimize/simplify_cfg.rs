//! Tidies the control-flow graph: skips empty blocks, joins straight runs, and turns small branches into selects.
//!
//! Nothing here gives a loop a second back edge or a second way in, so lanes still meet where the source says.

use crate::base::IdMap;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::{
    AttachmentKind, BinaryOp, Block, BlockData, Edge, Terminator, Value, ValueKind,
};
use crate::dxil::ops::Effect;

/// The most instructions that may run for nothing, and the most selects, when a branch is removed.
const MOST_SPECULATED: usize = 4;
const MOST_SELECTS: usize = 8;

/// Simplifies the control-flow graph of every function. Without `make_selects`, no branch is
/// replaced by selects.
pub fn simplify_cfg(b: &mut Builder, make_selects: bool) {
    // The tables are indexed by the module's blocks, so making them anew for each function would
    // take quadratic time. No block is in two functions, so they need no clearing either.
    let mut graph = Graph {
        b,
        entries: IdMap::default(),
        is_header: IdMap::default(),
        seen: IdMap::default(),
    };
    for function in 0..graph.b.module.functions.len() {
        if !graph.b.module.functions[function].blocks.is_empty() {
            simplify_function(&mut graph, function, make_selects);
        }
    }
}

fn simplify_function(graph: &mut Graph, function: usize, make_selects: bool) {
    let mut order = std::mem::take(&mut graph.b.module.functions[function].blocks);
    graph.entries[order[0]] = 1;
    for &block in &order {
        graph.seen[block] = true;
        for edge in &graph.b.module.blocks[block].terminator.edges {
            graph.entries[edge.target] += 1;
            graph.is_header[edge.target] |= graph.seen[edge.target];
        }
    }

    // Inner branches come later, and must go first. Long runs are joined from the front, so that
    // nothing moves twice.
    for &block in order.iter().rev() {
        if make_selects {
            graph.speculate(block);
        }
        graph.absorb_successors(block, MOST_SPECULATED);
    }
    for &block in &order {
        graph.absorb_successors(block, usize::MAX);
    }
    for &block in order.iter().rev() {
        graph.skip_empty_blocks(block);
    }

    order.retain(|&block| graph.entries[block] > 0);
    graph.b.module.functions[function].blocks = order;
}

struct Graph<'a> {
    b: &'a mut Builder,
    /// How many edges lead to each block. A block that has gone has none.
    entries: IdMap<BlockData, u32>,
    is_header: IdMap<BlockData, bool>,
    /// The blocks whose edges have been counted. An edge to one of them is a loop's back edge.
    seen: IdMap<BlockData, bool>,
}

impl Graph<'_> {
    fn data(&mut self, block: Block) -> &mut BlockData {
        &mut self.b.module.blocks[block]
    }

    fn remove(&mut self, block: Block) -> BlockData {
        self.entries[block] = 0;
        std::mem::take(self.data(block))
    }

    /// Takes in each block that only this one leads to, if it has at most `longest` instructions.
    fn absorb_successors(&mut self, block: Block, longest: usize) {
        while let Some(target) = self
            .data(block)
            .terminator
            .as_jump()
            .map(|edge| edge.target)
        {
            if self.entries[target] != 1 || self.data(target).body.len() > longest {
                break;
            }
            let next = self.remove(target);
            let jump = std::mem::replace(&mut self.data(block).terminator, next.terminator);
            for (&phi, &input) in next.phis.iter().zip(&jump.edges[0].phi_inputs) {
                self.b.module.redefine(phi, ValueKind::Alias, &[input]);
            }
            self.data(block).body.extend(next.body);
        }
    }

    /// The edge that leaves `block`, if the block does nothing but what `allows` and then jumps forwards.
    fn way_through(&self, block: Block, allows: impl FnOnce(&[Value]) -> bool) -> Option<&Edge> {
        let data = &self.b.module.blocks[block];
        data.terminator.as_jump().filter(|edge| {
            data.phis.is_empty() && !self.is_header[edge.target] && allows(&data.body)
        })
    }

    fn skip_empty_blocks(&mut self, block: Block) {
        let count = self.data(block).terminator.edges.len();
        for position in 0..count {
            let edges = &self.b.module.blocks[block].terminator.edges;
            let skipped = edges[position].target;
            let Some(onward) = self.way_through(skipped, <[Value]>::is_empty).cloned() else {
                continue;
            };
            // All the edges from one block to another must give its phis the same inputs.
            let clashes = !onward.phi_inputs.is_empty()
                && (count > 2 || edges.iter().any(|edge| edge.target == onward.target));
            if !clashes {
                self.entries[skipped] -= 1;
                self.entries[onward.target] += u32::from(self.entries[skipped] > 0);
                self.data(block).terminator.edges[position] = onward;
            }
        }
    }

    fn is_harmless(&self, instruction: Value) -> bool {
        match self.b.module[instruction].kind {
            ValueKind::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => {
                let divisor = self.b.module.operands(instruction)[1];
                self.b.module.as_const_float(divisor).is_some()
                    || self
                        .b
                        .module
                        .as_const_signed(divisor)
                        .is_some_and(|divisor| divisor > 0)
            }
            ValueKind::Binary(_)
            | ValueKind::Compare(_)
            | ValueKind::Cast(_)
            | ValueKind::Select
            | ValueKind::ExtractValue(_) => true,
            ValueKind::CallOp(op, _) => op.effect() == Effect::Pure,
            _ => false,
        }
    }

    /// Runs both arms of a branch that does little, and selects between their results.
    fn speculate(&mut self, block: Block) -> Option<()> {
        let terminator = &self.b.module.blocks[block].terminator;
        let ([first, second], condition) = (
            <&[Edge; 2]>::try_from(&terminator.edges[..]).ok()?,
            terminator.operand?,
        );
        let pinned = !terminator.cases.is_empty()
            || matches!(
                terminator.attachment,
                Some((AttachmentKind::ControlFlowHint, _))
            );
        let cheap = |body: &[Value]| {
            let most = if pinned { 0 } else { MOST_SPECULATED };
            body.len() <= most && body.iter().all(|&each| self.is_harmless(each))
        };
        let onward = |edge: &Edge| {
            self.way_through(edge.target, cheap)
                .filter(|_| self.entries[edge.target] == 1)
                .cloned()
        };
        let (arms, [when_true, when_false]) = (
            [first.target, second.target],
            [onward(first)?, onward(second)?],
        );
        let pairs = || when_true.phi_inputs.iter().zip(&when_false.phi_inputs);
        let selects = pairs().filter(|(x, y)| x != y).count();
        if when_true.target != when_false.target || selects > if pinned { 0 } else { MOST_SELECTS }
        {
            return None;
        }

        let (mark, condition) = (
            self.b.cse_checkpoint(),
            self.b.module.resolve_alias(condition),
        );
        (self.b.block, self.b.precise) = (block, false);
        for arm in arms {
            let body = self.remove(arm).body;
            self.data(block).body.extend(body);
        }
        let inputs = pairs()
            .map(|(&x, &y)| self.b.select(condition, x, y))
            .collect();
        self.b.cse_rollback(mark);
        self.entries[when_true.target] -= 1;
        self.data(block).terminator = Terminator::jump(Edge {
            target: when_true.target,
            phi_inputs: inputs,
        });
        Some(())
    }
}

//! Simplifies the control-flow graph (CFG) of scalar code.
//!
//! Translation makes basic blocks for every `if`, loop and `switch`, and dead code removal leaves
//! many of them empty or nearly so. Three rewrites remove such blocks:
//!
//! 1. **Speculation.** If both arms of a branch are small and safe to run, run both, and choose
//!    between their results with selects.
//!
//!    ```text
//!    a:  br %c, b, c                             a:  %x = fmul %p, %q
//!    b:  %x = fmul %p, %q; br d           ->         %r = select %c, %x, %p
//!    c:  br d                                        br d
//!    d:  %r = phi [%x, b], [%p, c]
//!    ```
//!
//! 2. **Merging.** If a block jumps to a block that has no other predecessor, join the two.
//! 3. **Skipping.** If an edge leads to an empty block, point it at that block's successor.
//!
//! No rewrite gives a loop a second back edge or a second entry, so the lanes of a wave still
//! reconverge where the source says that they do.

use crate::base::IdMap;
use crate::dxil::builder::Builder;
use crate::dxil::llvm::{
    AttachmentKind, BinaryOp, Block, BlockData, Edge, Module, Terminator, Value, ValueKind,
    ValueList,
};
use crate::dxil::ops::Effect;

/// The most instructions that an arm may have if it is to run unconditionally.
const MAX_SPECULATED_INSTRUCTIONS: usize = 4;
/// The most selects that may replace one branch.
const MAX_SELECTS: usize = 8;

/// Simplifies the control-flow graph of every function. Without `make_selects`, no branch is
/// replaced by selects.
pub fn simplify_cfg(b: &mut Builder, make_selects: bool) {
    // The tables are indexed by the module's blocks, so making them anew for each function would
    // take quadratic time. No block is in two functions, so they need no clearing either.
    let function_count = b.module.functions.len();
    let mut simplifier = CfgSimplifier {
        b,
        make_selects,
        incoming_counts: IdMap::default(),
        is_loop_header: IdMap::default(),
        is_counted: IdMap::default(),
    };
    for function in 0..function_count {
        simplifier.simplify_function(function);
    }
}

struct CfgSimplifier<'a> {
    b: &'a mut Builder,
    make_selects: bool,
    /// How many edges lead to each block. An entry block counts one more, and a block that has been
    /// removed has none.
    incoming_counts: IdMap<BlockData, u32>,
    is_loop_header: IdMap<BlockData, bool>,
    /// The blocks whose edges have been counted. An edge to one of them is a loop's back edge.
    is_counted: IdMap<BlockData, bool>,
}

/// A two-way branch whose arms are single blocks that jump to the same block.
struct Diamond {
    condition: Value,
    /// The arm for true, and then the arm for false.
    arms: [Block; 2],
    /// The block where the arms meet.
    join: Block,
    /// The inputs that the arm for true gives to the phis of `join`.
    true_inputs: ValueList,
    /// The inputs that the arm for false gives to the phis of `join`.
    false_inputs: ValueList,
}

impl CfgSimplifier<'_> {
    /// Simplifies the function with this index.
    fn simplify_function(&mut self, function: usize) {
        if self.b.module.functions[function].is_declaration() {
            return;
        }
        let mut blocks = std::mem::take(&mut self.b.module.functions[function].blocks);
        self.count_edges(&blocks);

        // Inner branches come later, and must go first. Only short blocks are merged on the way,
        // because merging a long chain from its end would move its instructions again and again.
        for &block in blocks.iter().rev() {
            if self.make_selects
                && let Some(diamond) = self.find_small_diamond(block)
            {
                self.replace_with_selects(block, diamond);
            }
            self.merge_successors(block, MAX_SPECULATED_INSTRUCTIONS);
        }
        for &block in &blocks {
            self.merge_successors(block, usize::MAX);
        }
        for &block in blocks.iter().rev() {
            self.skip_empty_successors(block);
        }

        blocks.retain(|&block| self.incoming_counts[block] > 0);
        self.b.module.functions[function].blocks = blocks;
    }

    /// Counts the edges into each block of a function, and finds its loop headers.
    fn count_edges(&mut self, blocks: &[Block]) {
        self.incoming_counts[blocks[0]] = 1;
        for &block in blocks {
            self.is_counted[block] = true;
            for edge in &self.b.module.blocks[block].terminator.edges {
                self.incoming_counts[edge.target] += 1;
                if self.is_counted[edge.target] {
                    self.is_loop_header[edge.target] = true;
                }
            }
        }
    }

    fn block(&self, block: Block) -> &BlockData {
        &self.b.module.blocks[block]
    }

    fn block_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.b.module.blocks[block]
    }

    /// Removes a block from the graph, and returns what it held.
    fn remove_block(&mut self, block: Block) -> BlockData {
        self.incoming_counts[block] = 0;
        std::mem::take(self.block_mut(block))
    }

    /// Returns the edge that leaves `block`, if the block has no phis and ends in a jump to a block
    /// that is no loop header. Only such a block can be bypassed.
    fn plain_jump(&self, block: Block) -> Option<&Edge> {
        let data = self.block(block);
        let edge = data.terminator.as_jump()?;
        if !data.phis.is_empty() || self.is_loop_header[edge.target] {
            return None;
        }
        Some(edge)
    }

    /// Returns the branch that ends `block`, if selects can replace it.
    fn find_small_diamond(&self, block: Block) -> Option<Diamond> {
        let terminator = &self.block(block).terminator;
        let [true_edge, false_edge] = &terminator.edges[..] else {
            return None;
        };
        let condition = terminator.operand?;

        // A switch, or a branch with a hint, is removed only if it makes no difference at all.
        let is_switch = !terminator.cases.is_empty();
        let has_hint = matches!(
            terminator.attachment,
            Some((AttachmentKind::ControlFlowHint, _))
        );
        let (max_instructions, max_selects) = if is_switch || has_hint {
            (0, 0)
        } else {
            (MAX_SPECULATED_INSTRUCTIONS, MAX_SELECTS)
        };

        let true_exit = self.speculable_arm_exit(true_edge.target, max_instructions)?;
        let false_exit = self.speculable_arm_exit(false_edge.target, max_instructions)?;
        let input_pairs = true_exit.phi_inputs.iter().zip(&false_exit.phi_inputs);
        let select_count = input_pairs.filter(|(left, right)| left != right).count();
        if true_exit.target != false_exit.target || select_count > max_selects {
            return None;
        }
        Some(Diamond {
            condition,
            arms: [true_edge.target, false_edge.target],
            join: true_exit.target,
            true_inputs: true_exit.phi_inputs.clone(),
            false_inputs: false_exit.phi_inputs.clone(),
        })
    }

    /// Returns the edge that leaves an arm of a branch, if the arm can run unconditionally.
    fn speculable_arm_exit(&self, arm: Block, max_instructions: usize) -> Option<&Edge> {
        let exit = self.plain_jump(arm)?;
        let body = &self.block(arm).body;
        if self.incoming_counts[arm] != 1 || body.len() > max_instructions {
            return None;
        }
        for &instruction in body {
            if !is_safe_to_speculate(&self.b.module, instruction) {
                return None;
            }
        }
        Some(exit)
    }

    /// Moves both arms of the diamond into `block`, and selects between their results.
    fn replace_with_selects(&mut self, block: Block, diamond: Diamond) {
        for arm in diamond.arms {
            let body = self.remove_block(arm).body;
            self.block_mut(block).body.extend(body);
        }

        // The builder must not reuse these selects in a block that this one does not dominate.
        let checkpoint = self.b.cse_checkpoint();
        self.b.block = block;
        self.b.precise = false;
        let condition = self.b.module.resolve_alias(diamond.condition);
        let mut phi_inputs = ValueList::with_capacity(diamond.true_inputs.len());
        for (&if_true, &if_false) in diamond.true_inputs.iter().zip(&diamond.false_inputs) {
            phi_inputs.push(self.b.select(condition, if_true, if_false));
        }
        self.b.cse_rollback(checkpoint);

        // One edge takes the place of the two from the arms.
        self.incoming_counts[diamond.join] -= 1;
        self.block_mut(block).terminator = Terminator::jump(Edge {
            target: diamond.join,
            phi_inputs,
        });
    }

    /// Merges into `block` the block that it jumps to, for as long as that block has no other
    /// predecessor and at most `max_instructions`.
    fn merge_successors(&mut self, block: Block, max_instructions: usize) {
        while let Some(&Edge { target, .. }) = self.block(block).terminator.as_jump() {
            if self.incoming_counts[target] != 1 || self.block(target).body.len() > max_instructions
            {
                break;
            }

            let successor = self.remove_block(target);
            let merged = self.block_mut(block);
            merged.body.extend(successor.body);
            let jump = std::mem::replace(&mut merged.terminator, successor.terminator);

            // With one predecessor, each phi is just its one input.
            for (&phi, &input) in successor.phis.iter().zip(&jump.edges[0].phi_inputs) {
                self.b.module.redefine(phi, ValueKind::Alias, &[input]);
            }
        }
    }

    /// Points each edge from `block` to an empty block at that block's successor instead.
    fn skip_empty_successors(&mut self, block: Block) {
        let edge_count = self.block(block).terminator.edges.len();
        for position in 0..edge_count {
            let edges = &self.block(block).terminator.edges;
            let skipped = edges[position].target;
            if !self.block(skipped).body.is_empty() {
                continue;
            }
            let Some(onward) = self.plain_jump(skipped) else {
                continue;
            };

            // All the edges from one block to another must give its phis the same inputs. So an
            // edge with inputs must be the only one to its target. Only a two-way branch is checked
            // for that: in a larger switch, no edge is given inputs.
            if !onward.phi_inputs.is_empty()
                && (edge_count > 2 || edges.iter().any(|edge| edge.target == onward.target))
            {
                continue;
            }

            // The target gains an edge, unless the skipped block goes and its own edge with it.
            let onward = onward.clone();
            self.incoming_counts[skipped] -= 1;
            if self.incoming_counts[skipped] > 0 {
                self.incoming_counts[onward.target] += 1;
            }
            self.block_mut(block).terminator.edges[position] = onward;
        }
    }
}

/// Whether an instruction may run where the source would not have run it.
fn is_safe_to_speculate(module: &Module, instruction: Value) -> bool {
    match module[instruction].kind {
        // The divisor must be a constant. For integers it must be positive too, which rules out
        // both division by zero and overflow.
        ValueKind::Binary(BinaryOp::Div | BinaryOp::UDiv | BinaryOp::Rem | BinaryOp::URem) => {
            let divisor = module.operands(instruction)[1];
            module.as_const_float(divisor).is_some()
                || matches!(module.as_const_signed(divisor), Some(1..))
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

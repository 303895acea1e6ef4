//! Checks how a node's finished code uses the handles of its input, its outputs and its records.
//!
//! The validator has two rules. A handle comes straight from the op that made it, and so passes
//! through no phi. And no use of a set of records is *dominated* by their `OutputComplete`, which
//! means that every path to the use leads through that call:
//!
//! ```text
//! if (c) r = a.GetThreadNodeOutputRecords(1); else r = b.GetThreadNodeOutputRecords(1);
//! r.OutputComplete();         error: `r` depends on a branch
//! r.Get().x = 1;              error: the records have been sent
//! ```
//!
//! 1. Find each block's immediate dominator.
//! 2. Walk the tree of dominators, with the set of the records that have been completed on the way
//!    down, and check each instruction against that set.
//!
//! As in DXC, an `OutputComplete` is dropped if its records are complete already or were never set.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::{Code, IdMap};
use crate::dxil::builder::Builder;
use crate::dxil::llvm::types::{AddressSpace, TypeKind};
use crate::dxil::llvm::{Block, BlockData, Module, Value, ValueKind, common_ancestor};
use crate::dxil::ops::Op;

/// The handles of the records that have been completed, in the order of their completion.
type Completed = IndexSet<Value, FxBuildHasher>;

/// Defers an error on each instruction of the module that misuses a node's handle.
pub fn check_node_handles(b: &mut Builder) {
    let children = dominator_tree(&b.module);
    let functions = b.module.functions.iter();
    let entry_blocks = functions.filter_map(|function| function.blocks.first());

    // Each block that is still to be visited, with the size of `completed` after its dominator.
    let mut pending: Vec<(Block, usize)> = entry_blocks.map(|&block| (block, 0)).collect();
    let mut completed = Completed::default();
    while let Some((block, inherited)) = pending.pop() {
        while completed.len() > inherited {
            completed.pop();
        }
        let mut body = std::mem::take(&mut b.module.blocks[block].body);
        body.retain(|&mut instruction| check_instruction(b, instruction, &mut completed));
        b.module.blocks[block].body = body;

        for &child in &children[block] {
            pending.push((child, completed.len()));
        }
    }
}

/// Checks one instruction, and returns whether it stays in the code.
fn check_instruction(b: &mut Builder, instruction: Value, completed: &mut Completed) -> bool {
    let Some(handle) = used_handle(&b.module, instruction) else {
        return true;
    };
    let is_unset = b.module.is_undef(handle);
    if !is_unset && !matches!(b.module[handle].kind, ValueKind::CallOp(..)) {
        let message =
            "which node output or records this uses must be known when the shader is compiled";
        b.defer_error(instruction, Code::DxilOperand, message);
    } else if matches!(
        b.module[instruction].kind,
        ValueKind::CallOp(Op::OutputComplete, _)
    ) {
        return !is_unset && completed.insert(handle);
    } else if is_unset {
        let message = "this uses a node output or records that are never set";
        b.defer_error(instruction, Code::DxilUnsetValue, message);
    } else if completed.contains(&handle) {
        let message = "these records are used after their `OutputComplete`";
        b.defer_error(instruction, Code::DxilOperand, message);
    }
    true
}

/// Returns the node's handle that an instruction works on, or whose record it accesses.
fn used_handle(module: &Module, instruction: Value) -> Option<Value> {
    use Op::*;

    // The handle of a call follows its opcode, and the pointer of an access comes first.
    let operands = module.operands(instruction);
    match module[instruction].kind {
        ValueKind::CallOp(
            AllocateNodeOutputRecords
            | GetNodeRecordPtr
            | IncrementOutputCount
            | OutputComplete
            | GetInputRecordCount
            | FinishedCrossGroupSharing
            | BarrierByNodeRecordHandle
            | IndexNodeHandle
            | NodeOutputIsValid,
            _,
        ) => Some(operands[1]),
        ValueKind::Load | ValueKind::Store | ValueKind::AtomicRmw(_) | ValueKind::CmpXchg => {
            let pointer = operands[0];
            match module.types[module[pointer].ty] {
                TypeKind::Pointer(_, AddressSpace::NodeRecord) => {
                    used_handle(module, module.underlying_object(pointer))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Returns, for each block, the blocks that it is the immediate dominator of.
///
/// Translation puts a block after all its predecessors, apart from the ends of the loop that the
/// block heads, and those cannot change its dominator. So one pass is enough for the algorithm of
/// Cooper, Harvey and Kennedy, in which a block's dominator is its predecessors' common ancestor.
fn dominator_tree(module: &Module) -> IdMap<BlockData, Vec<Block>> {
    let incoming = module.incoming_edges();
    let blocks: Vec<Block> = module.blocks_in_order().collect();
    let mut positions: IdMap<BlockData, Option<usize>> = IdMap::default();
    // The position of each block's immediate dominator. An entry block has its own position.
    let mut dominators = Vec::with_capacity(blocks.len());
    let mut children: IdMap<BlockData, Vec<Block>> = IdMap::default();

    for (position, &block) in blocks.iter().enumerate() {
        let dominator = incoming[block]
            .iter()
            .filter_map(|&(predecessor, _)| positions[predecessor])
            .reduce(|left, right| common_ancestor(&dominators, left, right));
        if let Some(dominator) = dominator {
            children[blocks[dominator]].push(block);
        }
        dominators.push(dominator.unwrap_or(position));
        positions[block] = Some(position);
    }
    children
}

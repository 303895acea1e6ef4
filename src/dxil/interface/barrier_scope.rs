//! Tells from a barrier's flags which kinds of shader may contain the barrier.
//!
//! DXIL has four barrier ops, whose arguments after the opcode are:
//!
//! ```text
//! barrier                    (mode)
//! barrierByMemoryType        (memory type flags, semantic flags)
//! barrierByMemoryHandle      (resource handle,   semantic flags)
//! barrierByNodeRecordHandle  (record handle,     semantic flags)
//! ```

use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::barrier_flags::{
    ALL_MEMORY, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, NODE_INPUT_MEMORY,
    NODE_OUTPUT_MEMORY, REORDER_SCOPE,
};

/// The mode of `dx.op.barrier` that fences only device memory. It is the one mode that needs no
/// thread group.
pub const DEVICE_MEMORY_MODE: u32 = 2;

// The positions of the flags among a call's operands. Operand 0 is the opcode.
const MODE_OPERAND: usize = 1;
const MEMORY_TYPE_OPERAND: usize = 1;
const SEMANTICS_OPERAND: usize = 2;

/// Whether a call is a barrier on the input or output records of a work graph's node.
pub fn barrier_needs_node(module: &Module, call: Value) -> bool {
    names_memory_type(module, call, NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY)
}

/// Whether a call is a barrier that only a shader with thread groups can have.
pub fn barrier_needs_group(module: &Module, call: Value) -> bool {
    match module[call].kind {
        ValueKind::CallOp(Op::Barrier, _) => {
            flags_operand(module, call, MODE_OPERAND) != DEVICE_MEMORY_MODE
        }
        ValueKind::CallOp(
            Op::BarrierByMemoryType | Op::BarrierByMemoryHandle | Op::BarrierByNodeRecordHandle,
            _,
        ) => {
            names_memory_type(module, call, GROUP_SHARED_MEMORY)
                || flags_operand(module, call, SEMANTICS_OPERAND) & (GROUP_SYNC | GROUP_SCOPE) != 0
        }
        _ => false,
    }
}

/// Whether a call is a barrier with `REORDER_SCOPE`, which only a ray generation shader can have.
pub fn barrier_needs_reorder(module: &Module, call: Value) -> bool {
    matches!(
        module[call].kind,
        ValueKind::CallOp(Op::BarrierByMemoryType | Op::BarrierByMemoryHandle, _)
    ) && flags_operand(module, call, SEMANTICS_OPERAND) & REORDER_SCOPE != 0
}

/// Whether a call is a barrier that asks explicitly for one of `memory_types`. `ALL_MEMORY` does
/// not count as asking for any particular type.
fn names_memory_type(module: &Module, call: Value, memory_types: u32) -> bool {
    let ValueKind::CallOp(Op::BarrierByMemoryType, _) = module[call].kind else {
        return false;
    };
    let requested = flags_operand(module, call, MEMORY_TYPE_OPERAND);
    requested != ALL_MEMORY && requested & memory_types != 0
}

fn flags_operand(module: &Module, call: Value, position: usize) -> u32 {
    let operand = module.operands(call)[position];
    module
        .as_const_bits(operand)
        .expect("a barrier's flags are constants") as u32
}

//! Tells from a barrier's flags which kinds of shader may have it.

use crate::dxil::llvm::{Module, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::barrier_flags::{
    ALL_MEMORY, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, NODE_INPUT_MEMORY, NODE_OUTPUT_MEMORY,
};

/// The mode of `dx.op.barrier` that fences only device memory. It is the one mode that needs no
/// thread group.
pub const DEVICE_MEMORY_MODE: u32 = 2;

fn flags(module: &Module, call: Value, argument: usize) -> u32 {
    module
        .as_const_bits(module.operands(call)[1 + argument])
        .expect("a barrier's flags are constants") as u32
}

/// Whether the call is a barrier that asks for one of these kinds of memory by name. `ALL_MEMORY` names none.
fn names_memory(module: &Module, call: Value, kinds: u32) -> bool {
    if !matches!(
        module[call].kind,
        ValueKind::CallOp(Op::BarrierByMemoryType, _)
    ) {
        return false;
    }
    let memory = flags(module, call, 0);
    memory != ALL_MEMORY && memory & kinds != 0
}

/// Whether a call is a barrier on the input or output records of a work graph's node.
pub fn barrier_needs_node(module: &Module, call: Value) -> bool {
    names_memory(module, call, NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY)
}

/// Whether a call is a barrier that only a shader with thread groups can have.
pub fn barrier_needs_group(module: &Module, call: Value) -> bool {
    match module[call].kind {
        ValueKind::CallOp(Op::Barrier, _) => flags(module, call, 0) != DEVICE_MEMORY_MODE,
        ValueKind::CallOp(Op::BarrierByMemoryType | Op::BarrierByMemoryHandle, _) => {
            names_memory(module, call, GROUP_SHARED_MEMORY)
                || flags(module, call, 1) & (GROUP_SYNC | GROUP_SCOPE) != 0
        }
        _ => false,
    }
}

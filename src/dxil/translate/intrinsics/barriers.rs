//! Translates barriers to DXIL's three barrier ops.
//!
//! ```text
//! GroupMemoryBarrierWithGroupSync()       dx.op.barrier(9)
//! Barrier(UAV_MEMORY, DEVICE_SCOPE)       dx.op.barrierByMemoryType(1, 4)
//! Barrier(buffer, DEVICE_SCOPE)           dx.op.barrierByMemoryHandle(%buffer, 4)
//! ```

use crate::base::Code;
use crate::dxil::builder::Builder;
use crate::dxil::interface::{
    DEVICE_MEMORY_MODE, barrier_needs_group, barrier_needs_node, barrier_needs_reorder,
};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::VOID;
use crate::dxil::ops::Op;
use crate::dxil::shader_kind::{self, ShaderKinds};
use crate::ir::Barrier;
use crate::ir::availability::REORDER;

/// The bit of `dx.op.barrier`'s mode that makes the threads of a group wait for each other.
const SYNC_MODE: u32 = 1;
/// The bit of `dx.op.barrier`'s mode that fences groupshared memory.
const GROUP_MEMORY_MODE: u32 = 8;

/// Translates `GroupMemoryBarrier` and the other barriers from before shader model 6.8.
pub fn barrier_by_mode(b: &mut Builder, barrier: Barrier) {
    let mut mode = 0;
    if barrier.contains(Barrier::SYNC) {
        mode |= SYNC_MODE;
    }
    if barrier.contains(Barrier::DEVICE_MEMORY) {
        mode |= DEVICE_MEMORY_MODE;
    }
    if barrier.contains(Barrier::GROUP_MEMORY) {
        mode |= GROUP_MEMORY_MODE;
    }

    let mode = b.module.const_i32(mode);
    call_barrier(b, Op::Barrier, &[mode]);
}

/// Translates the `Barrier` intrinsic. `memory` holds constant flags, or the handle of a resource.
pub fn barrier_by_flags(b: &mut Builder, memory: Value, semantics: Value) {
    let op = if b.module.as_const_bits(memory).is_some() {
        Op::BarrierByMemoryType
    } else {
        Op::BarrierByMemoryHandle
    };
    call_barrier(b, op, &[memory, semantics]);
}

/// Calls a barrier op, and defers an error if the stage lacks what the barrier synchronizes. An
/// exported function has no stage, so it may have any barrier.
fn call_barrier(b: &mut Builder, op: Op, arguments: &[Value]) {
    let overload = VOID;
    let result = VOID;
    let call = b.call_op(op, overload, result, arguments);
    if barrier_needs_reorder(&b.module, call) {
        if b.stage.is_some_and(|stage| !REORDER.stages.has(stage)) {
            let message = "only a ray generation shader can have a barrier with `REORDER_SCOPE`";
            b.defer_error(call, Code::DxilUnavailable, message);
        }
        b.require_model(call, REORDER.model, "`REORDER_SCOPE`");
    }

    let may_have_group = (ShaderKinds::THREAD_GROUP | ShaderKinds::LIBRARY).includes(b.stage);
    if b.stage.is_some() && barrier_needs_node(&b.module, call) {
        let message = "only a node of a work graph has input and output records to fence";
        b.defer_error(call, Code::DxilUnavailable, message);
    } else if barrier_needs_group(&b.module, call) && !may_have_group {
        let shader = shader_kind::description(b.stage);
        let message = format!("this barrier needs a thread group, which {shader} does not have");
        b.defer_error(call, Code::DxilUnavailable, message);
    }
}

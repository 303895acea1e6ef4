//! Translates barriers to DXIL's four barrier ops.
//!
//! ```text
//! GroupMemoryBarrierWithGroupSync()       dx.op.barrier(9)
//! Barrier(UAV_MEMORY, DEVICE_SCOPE)       dx.op.barrierByMemoryType(1, 4)
//! Barrier(buffer, DEVICE_SCOPE)           dx.op.barrierByMemoryHandle(%buffer, 4)
//! Barrier(records, GROUP_SCOPE)           dx.op.barrierByNodeRecordHandle(%records, 2)
//! ```

use crate::base::Code;
use crate::dxil::builder::Builder;
use crate::dxil::interface::{
    DEVICE_MEMORY_MODE, barrier_needs_group, barrier_needs_node, barrier_needs_reorder,
};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::{I32, VOID};
use crate::dxil::ops::Op;
use crate::dxil::shader_kind::{self, ShaderKinds};
use crate::ir::Barrier;
use crate::ir::availability::REORDER;
use crate::ir::barrier_flags::{ALL_MEMORY, ALL_SEMANTICS, REORDER_SCOPE};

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

/// Translates the `Barrier` intrinsic. `memory` holds flags, or the handle of a resource or of a
/// node's records.
pub fn barrier_by_flags(b: &mut Builder, memory: Value, semantics: Value) {
    let are_valid = |flags, known: u32| {
        let bits = b.module.as_const_bits(flags);
        bits.is_some_and(|bits| bits & !u64::from(known) == 0)
    };
    let is_by_type = b.ty(memory) == I32;
    if !are_valid(semantics, ALL_SEMANTICS) || (is_by_type && !are_valid(memory, ALL_MEMORY)) {
        let none = b.module.const_i32(0);
        let call = b.call_op(Op::BarrierByMemoryType, VOID, VOID, &[none, none]);
        let message = "`Barrier` needs valid flags that are known when the shader is compiled";
        b.defer_error(call, Code::DxilOperand, message);
        return;
    }

    let op = if is_by_type {
        Op::BarrierByMemoryType
    } else if b.ty(memory) == b.handle_type() {
        Op::BarrierByMemoryHandle
    } else {
        Op::BarrierByNodeRecordHandle
    };
    let call = call_barrier(b, op, &[memory, semantics]);
    let flags = b.module.as_const_bits(semantics);
    if flags.is_some_and(|flags| flags & u64::from(REORDER_SCOPE) != 0) {
        b.require_model(call, REORDER.model, "`REORDER_SCOPE`");
    }
}

/// Calls a barrier op, and defers an error if the stage lacks what the barrier synchronizes. An
/// exported function has no stage, so it may have any barrier.
fn call_barrier(b: &mut Builder, op: Op, arguments: &[Value]) -> Value {
    let overload = VOID;
    let result = VOID;
    let call = b.call_op(op, overload, result, arguments);
    let may_reorder = b.stage.is_none_or(|stage| REORDER.stages.has(stage));
    if !may_reorder && barrier_needs_reorder(&b.module, call) {
        let message = "only a ray generation shader can have a barrier with `REORDER_SCOPE`";
        b.defer_error(call, Code::DxilUnavailable, message);
    }

    let may_have_group = (ShaderKinds::THREAD_GROUP | ShaderKinds::LIBRARY).includes(b.stage);
    let may_have_records = (ShaderKinds::NODE | ShaderKinds::LIBRARY).includes(b.stage);
    if !may_have_records && barrier_needs_node(&b.module, call) {
        let message = "only a node of a work graph has input and output records to fence";
        b.defer_error(call, Code::DxilUnavailable, message);
    } else if barrier_needs_group(&b.module, call) && !may_have_group {
        let shader = shader_kind::description(b.stage);
        let message = format!("this barrier needs a thread group, which {shader} does not have");
        b.defer_error(call, Code::DxilUnavailable, message);
    }
    call
}

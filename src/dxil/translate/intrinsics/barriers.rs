//! Translates barriers to DXIL's three barrier ops.

use crate::base::Code;
use crate::dxil::builder::Builder;
use crate::dxil::interface::{DEVICE_MEMORY_MODE, barrier_needs_group, barrier_needs_node};
use crate::dxil::llvm::Value;
use crate::dxil::llvm::types::VOID;
use crate::dxil::ops::Op;
use crate::dxil::shader_kind::{self, ShaderKinds};
use crate::ir::Barrier;

/// Translates `GroupMemoryBarrier` and the other barriers from before shader model 6.8.
pub fn barrier_by_mode(b: &mut Builder, barrier: Barrier) {
    let modes = [
        (Barrier::SYNC, 1),
        (Barrier::DEVICE_MEMORY, DEVICE_MEMORY_MODE),
        (Barrier::GROUP_MEMORY, 8),
    ];
    let mode = b.module.const_i32(
        modes
            .iter()
            .filter(|row| barrier.contains(row.0))
            .map(|row| row.1)
            .sum(),
    );
    call(b, Op::Barrier, &[mode]);
}

/// Translates the `Barrier` intrinsic. `memory` holds flags, or the handle of a resource.
pub fn barrier_by_flags(b: &mut Builder, memory: Value, semantics: Value) {
    let op = if b.module.as_const_bits(memory).is_some() {
        Op::BarrierByMemoryType
    } else {
        Op::BarrierByMemoryHandle
    };
    call(b, op, &[memory, semantics]);
}

fn call(b: &mut Builder, op: Op, arguments: &[Value]) {
    let call = b.call_op(op, VOID, VOID, arguments);
    if b.stage.is_some() && barrier_needs_node(&b.module, call) {
        b.defer_error(
            call,
            Code::DxilUnavailable,
            "only a node of a work graph has input and output records to fence",
        );
    } else if barrier_needs_group(&b.module, call)
        && !(ShaderKinds::THREAD_GROUP | ShaderKinds::LIBRARY).includes(b.stage)
    {
        let message = format!(
            "this barrier needs a thread group, which {} does not have",
            shader_kind::description(b.stage)
        );
        b.defer_error(call, Code::DxilUnavailable, message);
    }
}

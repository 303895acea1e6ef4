//! The three barrier operations, and the kinds of shader that may have each.

use super::builder::Builder;
use super::kind::{self, Kinds};
use super::llvm::types::VOID;
use super::llvm::{Kind, Module, Value};
use super::ops::Op;
use crate::base::Code;
use crate::ir::Barrier;
use crate::ir::barrier_flags::{
    ALL_MEMORY, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, NODE_INPUT_MEMORY, NODE_OUTPUT_MEMORY,
};

/// The mode of the one older barrier that needs no group.
const DEVICE_MODE: u32 = 2;

/// `GroupMemoryBarrier` and its kin.
pub fn by_mode(b: &mut Builder, barrier: Barrier) {
    let modes = [
        (Barrier::SYNC, 1),
        (Barrier::DEVICE_MEMORY, DEVICE_MODE),
        (Barrier::GROUP_MEMORY, 8),
    ];
    let mode = b.module.int(
        modes
            .iter()
            .filter(|row| barrier.contains(row.0))
            .map(|row| row.1)
            .sum(),
    );
    call(b, Op::Barrier, &[mode]);
}

/// `Barrier`. The memory is flags, or the handle of a resource.
pub fn by_flags(b: &mut Builder, memory: Value, semantics: Value) {
    let op = if b.module.bits(memory).is_some() {
        Op::BarrierByMemoryType
    } else {
        Op::BarrierByMemoryHandle
    };
    call(b, op, &[memory, semantics]);
}

fn call(b: &mut Builder, op: Op, arguments: &[Value]) {
    let call = b.call(op, VOID, VOID, arguments);
    if b.stage.is_some() && needs_node(&b.module, call) {
        b.refuse(
            call,
            Code::DxilUnavailable,
            "only a node of a work graph has input and output records to fence",
        );
    } else if needs_group(&b.module, call) && !(Kinds::GROUPS | Kinds::LIBRARY).has(b.stage) {
        let message = format!(
            "this barrier needs a thread group, which {} does not have",
            kind::described(b.stage)
        );
        b.refuse(call, Code::DxilUnavailable, message);
    }
}

fn flags(module: &Module, call: Value, argument: usize) -> u32 {
    module
        .bits(module.operands(call)[1 + argument])
        .expect("a barrier's flags are constants") as u32
}

/// Whether the call is a barrier that asks for one of these kinds of memory by name. `ALL_MEMORY` names none.
fn names_memory(module: &Module, call: Value, kinds: u32) -> bool {
    if !matches!(module[call].kind, Kind::Call(Op::BarrierByMemoryType, _)) {
        return false;
    }
    let memory = flags(module, call, 0);
    memory != ALL_MEMORY && memory & kinds != 0
}

pub fn needs_node(module: &Module, call: Value) -> bool {
    names_memory(module, call, NODE_INPUT_MEMORY | NODE_OUTPUT_MEMORY)
}

pub fn needs_group(module: &Module, call: Value) -> bool {
    match module[call].kind {
        Kind::Call(Op::Barrier, _) => flags(module, call, 0) != DEVICE_MODE,
        Kind::Call(Op::BarrierByMemoryType | Op::BarrierByMemoryHandle, _) => {
            names_memory(module, call, GROUP_SHARED_MEMORY)
                || flags(module, call, 1) & (GROUP_SYNC | GROUP_SCOPE) != 0
        }
        _ => false,
    }
}

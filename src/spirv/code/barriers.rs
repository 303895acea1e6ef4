//! Writes barriers: HLSL's `…MemoryBarrier…` intrinsics, and the one inside a hull shader.

use rspirv::spirv::{MemorySemantics, Op, Scope, Word};

use crate::ir::Barrier;
use crate::spirv::module::id_operands;
use crate::spirv::types::Builder;

pub fn barrier(b: &mut Builder, barrier: Barrier) {
    let mut scope = Scope::Workgroup;
    let mut semantics = MemorySemantics::empty();
    if barrier.contains(Barrier::GROUP_MEMORY) {
        semantics |= MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    }
    if barrier.contains(Barrier::DEVICE_MEMORY) {
        semantics |= MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::UNIFORM_MEMORY
            | MemorySemantics::IMAGE_MEMORY;
        scope = b.device_scope();
    }

    let operands = control_barrier_operands(b, scope, semantics);
    if barrier.contains(Barrier::SYNC) {
        b.writer
            .emit_void(Op::ControlBarrier, id_operands(&operands));
    } else if !semantics.is_empty() {
        // No thread waits, so there is no execution scope.
        b.writer
            .emit_void(Op::MemoryBarrier, id_operands(&operands[1..]));
    }
}

/// Waits until every thread of a hull shader has stored its control point.
pub fn control_point_barrier(b: &mut Builder) {
    let operands = if b.uses_vulkan_memory_model() {
        let semantics = MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::OUTPUT_MEMORY
            | MemorySemantics::MAKE_AVAILABLE
            | MemorySemantics::MAKE_VISIBLE;
        control_barrier_operands(b, Scope::Workgroup, semantics)
    } else {
        // The older memory model orders outputs at any barrier.
        control_barrier_operands(b, Scope::Invocation, MemorySemantics::empty())
    };
    b.writer
        .emit_void(Op::ControlBarrier, id_operands(&operands));
}

/// The ids of the execution scope, the memory scope and the memory semantics of a barrier at which
/// the whole thread group waits.
fn control_barrier_operands(
    b: &mut Builder,
    memory_scope: Scope,
    semantics: MemorySemantics,
) -> [Word; 3] {
    [
        b.uint(Scope::Workgroup as u32),
        b.uint(memory_scope as u32),
        b.uint(semantics.bits()),
    ]
}

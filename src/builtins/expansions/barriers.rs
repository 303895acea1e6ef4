//! Shader model 6.8's `Barrier(memory, semantics)` for a target that has only the older barriers.

use crate::ir::barrier_flags::{
    DEVICE_SCOPE, GROUP_SCOPE, GROUP_SHARED_MEMORY, GROUP_SYNC, REORDER_SCOPE, UAV_MEMORY,
};
use crate::ir::{Barrier, Builder, Op, Value};

/// Emits one of the older barriers that orders at least as much as the call asks. Those cannot name
/// a resource or a scope, so it fences every writable resource, for the whole device.
pub fn widened(builder: &mut Builder, args: &[Value]) {
    let flags = |value| builder.cx.constants.bits(value).map(|bits| bits as u32);
    // The first argument is constant flags, or else a writable resource.
    let memory = flags(args[0]).unwrap_or(UAV_MEMORY);
    let semantics = flags(args[1]).expect("lowering has checked that the flags are constants");
    let is_scoped = semantics & (GROUP_SCOPE | DEVICE_SCOPE | REORDER_SCOPE) != 0;
    let mut barrier = Barrier::empty();
    barrier.set(Barrier::SYNC, semantics & GROUP_SYNC != 0);
    barrier.set(
        Barrier::DEVICE_MEMORY,
        is_scoped && memory & UAV_MEMORY != 0,
    );
    barrier.set(
        Barrier::GROUP_MEMORY,
        is_scoped && memory & GROUP_SHARED_MEMORY != 0,
    );
    if !barrier.is_empty() {
        builder.perform(Op::Barrier(barrier), &[]);
    }
}

//! The flags of shader model 6.8's `Barrier(memory, semantics)`.

use crate::ir::{Barrier, Builder, Op, Value};

pub const UAV_MEMORY: u32 = 1;
pub const GROUP_SHARED_MEMORY: u32 = 2;
pub const NODE_INPUT_MEMORY: u32 = 4;
pub const NODE_OUTPUT_MEMORY: u32 = 8;
/// It means whatever memory the stage has.
pub const ALL_MEMORY: u32 = 15;

pub const GROUP_SYNC: u32 = 1;
pub const GROUP_SCOPE: u32 = 2;
pub const DEVICE_SCOPE: u32 = 4;
pub const ALL_SEMANTICS: u32 = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE;

/// One of the older barriers that orders at least as much. It fences every writable resource, for the whole device.
pub fn widened(builder: &mut Builder, args: &[Value]) {
    let flags = |value| builder.cx.constants.bits(value).map(|bits| bits as u32);
    let memory = flags(args[0]).unwrap_or(UAV_MEMORY);
    let semantics = flags(args[1]).expect("the checker folds the semantics");
    let is_scoped = semantics & (GROUP_SCOPE | DEVICE_SCOPE) != 0;
    let mut barrier = Barrier::empty();
    barrier.set(Barrier::SYNC, semantics & GROUP_SYNC != 0);
    barrier.set(Barrier::DEVICE_MEMORY, is_scoped && memory & UAV_MEMORY != 0);
    barrier.set(Barrier::GROUP_MEMORY, is_scoped && memory & GROUP_SHARED_MEMORY != 0);
    if !barrier.is_empty() {
        builder.perform(Op::Barrier(barrier), &[]);
    }
}

//! The flags that shader model 6.8's `Barrier(memory, semantics)` takes.
//!
//! HLSL and DXIL give them the same numbers.

// The flags of `memory`, which say whose accesses the barrier orders.

pub const UAV_MEMORY: u32 = 1;
pub const GROUP_SHARED_MEMORY: u32 = 2;
/// The input records of a work graph's node.
pub const NODE_INPUT_MEMORY: u32 = 4;
/// The output records of a work graph's node.
pub const NODE_OUTPUT_MEMORY: u32 = 8;
/// All four flags. This value stands for whichever of those kinds of memory the stage has.
pub const ALL_MEMORY: u32 = 15;

// The flags of `semantics`.

/// Every thread of the group waits until all have arrived.
pub const GROUP_SYNC: u32 = 1;
/// The accesses become visible to the thread group.
pub const GROUP_SCOPE: u32 = 2;
/// The accesses become visible to the whole device.
pub const DEVICE_SCOPE: u32 = 4;
/// The accesses become visible to the same thread after it has been reordered. This flag came with
/// shader model 6.9.
pub const REORDER_SCOPE: u32 = 8;
pub const ALL_SEMANTICS: u32 = GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE | REORDER_SCOPE;

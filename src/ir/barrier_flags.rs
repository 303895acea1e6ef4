//! The flags of shader model 6.8's `Barrier(memory, semantics)`, which HLSL and DXIL number alike.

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

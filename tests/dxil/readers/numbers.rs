//! The numbers that Direct3D and DXIL define, where more than one file of tests needs them.

/// The flags of the `SFI0` part, which name the device features that a shader needs.
pub mod feature {
    pub const NONE: u64 = 0;
    pub const DOUBLES: u64 = 0x1;
    pub const UAVS_64: u64 = 0x8;
    pub const MIN_PRECISION: u64 = 0x10;
    pub const DOUBLE_EXTENSIONS: u64 = 0x20;
    pub const TILED_RESOURCES: u64 = 0x100;
    pub const UAV_LOAD_ADDITIONAL_FORMATS: u64 = 0x800;
    pub const WAVE_OPS: u64 = 0x4000;
    pub const INT64: u64 = 0x8000;
    pub const NATIVE_16BIT: u64 = 0x4_0000;
    pub const RAYTRACING_TIER_1_1: u64 = 0x10_0000;
    pub const RESOURCE_HEAP_INDEXING: u64 = 0x200_0000;
}

/// DXIL's kinds of shader. `LIBRARY` is also the kind of a function that a library exports.
pub mod shader_kind {
    pub const PIXEL: u32 = 0;
    pub const COMPUTE: u32 = 5;
    pub const LIBRARY: u32 = 6;
    pub const RAY_GENERATION: u32 = 7;
    pub const INTERSECTION: u32 = 8;
    pub const ANY_HIT: u32 = 9;
    pub const CLOSEST_HIT: u32 = 10;
    pub const MISS: u32 = 11;
    pub const MESH: u32 = 13;
    pub const AMPLIFICATION: u32 = 14;
    pub const NODE: u32 = 15;
}

/// The index of the word that holds the flags in a serialized root signature.
pub const ROOT_FLAGS_WORD: usize = 5;

/// The root flag that marks a local root signature.
pub const LOCAL_ROOT_SIGNATURE: u32 = 0x80;

/// Packs a kind of shader and the shader model 6.`minor` into one word.
pub fn program_version(kind: u32, minor: u32) -> u32 {
    kind << 16 | 6 << 4 | minor
}

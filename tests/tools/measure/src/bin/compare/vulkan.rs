//! The raw values of Vulkan's enumerations, as a job for the runner holds them.

use crate::interface::WordType;

// `VkShaderStageFlagBits`.
pub const STAGE_VERTEX: u32 = 0x1;
pub const STAGE_FRAGMENT: u32 = 0x10;
pub const STAGE_COMPUTE: u32 = 0x20;

// `VkDescriptorType`.
pub const SAMPLER: i32 = 0;
pub const COMBINED_IMAGE_SAMPLER: i32 = 1;
pub const SAMPLED_IMAGE: i32 = 2;
pub const STORAGE_IMAGE: i32 = 3;
pub const UNIFORM_TEXEL_BUFFER: i32 = 4;
pub const STORAGE_TEXEL_BUFFER: i32 = 5;
pub const UNIFORM_BUFFER: i32 = 6;
pub const STORAGE_BUFFER: i32 = 7;

// `VkImageViewType`.
pub const VIEW_1D: i32 = 0;
pub const VIEW_2D: i32 = 1;
pub const VIEW_3D: i32 = 2;
pub const VIEW_CUBE: i32 = 3;
pub const VIEW_1D_ARRAY: i32 = 4;
pub const VIEW_2D_ARRAY: i32 = 5;
pub const VIEW_CUBE_ARRAY: i32 = 6;

// The enumerations that describe a sampler.
pub const FILTER_LINEAR: i32 = 1;
pub const ADDRESS_MODE_REPEAT: i32 = 0;
pub const COMPARE_OP_NEVER: i32 = 0;
pub const COMPARE_OP_LESS: i32 = 1;

// `VkFormat`.
const FORMAT_R32_UINT: i32 = 98;
const FORMAT_R32_SINT: i32 = 99;
const FORMAT_R32_SFLOAT: i32 = 100;
pub const FORMAT_D32_SFLOAT: i32 = 126;

/// Returns the `VkFormat` that has this many channels, each of 32 bits.
pub fn format(channel_type: WordType, channels: u32) -> i32 {
    let one_channel = match channel_type {
        WordType::Unsigned => FORMAT_R32_UINT,
        WordType::Signed => FORMAT_R32_SINT,
        WordType::Float | WordType::HalfPair => FORMAT_R32_SFLOAT,
    };
    // Vulkan lists those three formats again for two, three and four channels.
    one_channel + 3 * (channels as i32 - 1)
}

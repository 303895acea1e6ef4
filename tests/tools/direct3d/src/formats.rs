//! Translates the Vulkan formats that a job names to the DXGI formats that Direct3D takes.

use anyhow::{Result, bail};

use crate::api::*;

/// The format of a texel, or of an element of a buffer.
#[derive(Clone, Copy)]
pub struct ElementFormat {
    pub dxgi: DXGI_FORMAT,
    /// The size of one element in bytes.
    pub size: u32,
}

/// The columns are the value of a `VkFormat`, the DXGI format with the same channels, and the size
/// of an element in bytes.
const FORMATS: [(i32, DXGI_FORMAT, u32); 20] = [
    // `VK_FORMAT_UNDEFINED`. A job does not say whether such a buffer is raw or structured, or what
    // its stride is. vkd3d takes both from the shader, so a view of words serves for all.
    (0, DXGI_FORMAT_UNKNOWN, 4),
    (74, DXGI_FORMAT_R16_UINT, 2),
    (75, DXGI_FORMAT_R16_SINT, 2),
    (76, DXGI_FORMAT_R16_FLOAT, 2),
    (81, DXGI_FORMAT_R16G16_UINT, 4),
    (82, DXGI_FORMAT_R16G16_SINT, 4),
    (83, DXGI_FORMAT_R16G16_FLOAT, 4),
    (95, DXGI_FORMAT_R16G16B16A16_UINT, 8),
    (96, DXGI_FORMAT_R16G16B16A16_SINT, 8),
    (97, DXGI_FORMAT_R16G16B16A16_FLOAT, 8),
    (98, DXGI_FORMAT_R32_UINT, 4),
    (99, DXGI_FORMAT_R32_SINT, 4),
    (100, DXGI_FORMAT_R32_FLOAT, 4),
    (101, DXGI_FORMAT_R32G32_UINT, 8),
    (102, DXGI_FORMAT_R32G32_SINT, 8),
    (103, DXGI_FORMAT_R32G32_FLOAT, 8),
    (107, DXGI_FORMAT_R32G32B32A32_UINT, 16),
    (108, DXGI_FORMAT_R32G32B32A32_SINT, 16),
    (109, DXGI_FORMAT_R32G32B32A32_FLOAT, 16),
    // `VK_FORMAT_D32_SFLOAT`. A Direct3D shader reads a depth texture as plain floats.
    (126, DXGI_FORMAT_R32_FLOAT, 4),
];

impl ElementFormat {
    pub fn from_vulkan(vk_format: i32) -> Result<ElementFormat> {
        for (known, dxgi, size) in FORMATS {
            if known == vk_format {
                return Ok(ElementFormat { dxgi, size });
            }
        }
        bail!("the runner has no DXGI format for VkFormat {vk_format}")
    }

    /// Returns the `StructureByteStride` of a buffer's view, which is 0 if the view has a format.
    pub fn structure_stride(self) -> u32 {
        if self.dxgi == DXGI_FORMAT_UNKNOWN {
            self.size
        } else {
            0
        }
    }
}

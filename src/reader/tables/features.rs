//! Writes the note of the optional features that a shader needs, from the bits of its `SFI0` part.
//!
//! ```text
//! ; Note: shader requires additional functionality:
//! ;       Wave level operations
//! ```

use super::{Comment, Result};
use crate::base::ByteReader;
use crate::reader::ReadError;

/// The features that a device must have, from bit 0 on.
const REQUIRED_FEATURES: [&str; 33] = [
    "Double-precision floating point",
    "Raw and Structured buffers",
    "UAVs at every shader stage",
    "64 UAV slots",
    "Minimum-precision data types",
    "Double-precision extensions for 11.1",
    "Shader extensions for 11.1",
    "Comparison filtering for feature level 9",
    "Tiled resources",
    "PS Output Stencil Ref",
    "PS Inner Coverage",
    "Typed UAV Load Additional Formats",
    "Raster Ordered UAVs",
    "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    "Wave level operations",
    "64-Bit integer",
    "View Instancing",
    "Barycentrics",
    "Use native low precision",
    "Shading Rate",
    "Raytracing tier 1.1 features",
    "Sampler feedback",
    "64-bit Atomics on Typed Resources",
    "64-bit Atomics on Group Shared",
    "Derivatives in mesh and amplification shaders",
    "Resource descriptor heap indexing",
    "Sampler descriptor heap indexing",
    "Wave Matrix",
    "64-bit Atomics on Heap Resources",
    "Advanced Texture Ops",
    "Writeable MSAA Textures",
    "SampleCmp with gradient or bias",
    "Extended command info",
];

/// The flags that ask nothing of the device, from [`FIRST_OPTIONAL_BIT`] on.
const OPTIONAL_FLAGS: [&str; 2] = [
    "Function uses derivatives",
    "Function requires visible group",
];
const FIRST_OPTIONAL_BIT: u32 = 40;

const NAME_INDENT: usize = 7;

pub fn write(comment: &mut Comment, part: &[u8]) -> Result {
    let Some(bytes) = ByteReader::new(part).array() else {
        return Err(ReadError::damaged_part(b"SFI0"));
    };
    let bits = u64::from_le_bytes(bytes);
    if bits == 0 {
        return Ok(());
    }

    comment.blank_line()?;
    comment.line("Note: shader requires additional functionality:")?;
    write_names(comment, bits, &REQUIRED_FEATURES)?;

    let optional_bits = bits >> FIRST_OPTIONAL_BIT;
    if optional_bits != 0 {
        comment.line("Note: shader has optional feature flags set:")?;
        write_names(comment, optional_bits, &OPTIONAL_FLAGS)?;
    }
    Ok(())
}

/// Writes a line for each bit that is set and has a name, and then a blank line.
fn write_names(comment: &mut Comment, bits: u64, names: &[&str]) -> Result {
    for (bit, name) in names.iter().enumerate() {
        if bits & (1 << bit) != 0 {
            comment.indented_line(NAME_INDENT, name)?;
        }
    }
    comment.blank_line()
}

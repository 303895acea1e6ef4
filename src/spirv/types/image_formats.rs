//! Chooses the texel format that an image type declares.
//!
//! HLSL's types name no format, but Vulkan wants one on a storage image or a texel buffer. It comes
//! from `[[vk::image_format]]`, or else it is inferred from the element type as DXC infers it.

use rspirv::spirv::ImageFormat;

use super::builder::Builder;
use crate::base::{Code, Diagnostic, Result};
use crate::types::{Dimension, Resource, Scalar, Ty};

/// A format that `[[vk::image_format]]` can name.
struct NamedFormat {
    name: &'static str,
    format: ImageFormat,
    /// The type that a shader reads each channel as.
    sampled_type: Scalar,
    support: FormatSupport,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FormatSupport {
    Basic,
    /// The format needs the `StorageImageExtendedFormats` capability.
    Extended,
}

const fn row(
    name: &'static str,
    format: ImageFormat,
    sampled_type: Scalar,
    support: FormatSupport,
) -> NamedFormat {
    NamedFormat {
        name,
        format,
        sampled_type,
        support,
    }
}

const FORMATS: [NamedFormat; 41] = {
    use FormatSupport::{Basic, Extended};
    use ImageFormat::*;
    use Scalar::{F32, I32, I64, U32, U64};
    [
        row("rgba32f", Rgba32f, F32, Basic),
        row("rgba16f", Rgba16f, F32, Basic),
        row("r32f", R32f, F32, Basic),
        row("rgba8", Rgba8, F32, Basic),
        row("rgba8snorm", Rgba8Snorm, F32, Basic),
        row("rg32f", Rg32f, F32, Extended),
        row("rg16f", Rg16f, F32, Extended),
        row("r11g11b10f", R11fG11fB10f, F32, Extended),
        row("r16f", R16f, F32, Extended),
        row("rgba16", Rgba16, F32, Extended),
        row("rgb10a2", Rgb10A2, F32, Extended),
        row("rg16", Rg16, F32, Extended),
        row("rg8", Rg8, F32, Extended),
        row("r16", R16, F32, Extended),
        row("r8", R8, F32, Extended),
        row("rgba16snorm", Rgba16Snorm, F32, Extended),
        row("rg16snorm", Rg16Snorm, F32, Extended),
        row("rg8snorm", Rg8Snorm, F32, Extended),
        row("r16snorm", R16Snorm, F32, Extended),
        row("r8snorm", R8Snorm, F32, Extended),
        row("rgba32i", Rgba32i, I32, Basic),
        row("rgba16i", Rgba16i, I32, Basic),
        row("rgba8i", Rgba8i, I32, Basic),
        row("r32i", R32i, I32, Basic),
        row("rg32i", Rg32i, I32, Extended),
        row("rg16i", Rg16i, I32, Extended),
        row("rg8i", Rg8i, I32, Extended),
        row("r16i", R16i, I32, Extended),
        row("r8i", R8i, I32, Extended),
        row("rgba32ui", Rgba32ui, U32, Basic),
        row("rgba16ui", Rgba16ui, U32, Basic),
        row("rgba8ui", Rgba8ui, U32, Basic),
        row("r32ui", R32ui, U32, Basic),
        row("rgb10a2ui", Rgb10a2ui, U32, Extended),
        row("rg32ui", Rg32ui, U32, Extended),
        row("rg16ui", Rg16ui, U32, Extended),
        row("rg8ui", Rg8ui, U32, Extended),
        row("r16ui", R16ui, U32, Extended),
        row("r8ui", R8ui, U32, Extended),
        row("r64ui", R64ui, U64, Basic),
        row("r64i", R64i, I64, Basic),
    ]
};

/// Whether the format needs the `StorageImageExtendedFormats` capability.
pub fn is_extended(format: ImageFormat) -> bool {
    FORMATS
        .iter()
        .any(|row| row.format == format && row.support == FormatSupport::Extended)
}

/// The type that an image with such elements is read as. Vulkan has none narrower than 32 bits.
pub fn sampled_type(element: Scalar) -> Scalar {
    match element {
        Scalar::F16 | Scalar::MinF16 => Scalar::F32,
        Scalar::I16 | Scalar::MinI16 => Scalar::I32,
        Scalar::U16 | Scalar::MinU16 => Scalar::U32,
        other => other,
    }
}

/// The format of an image. `attribute` is the argument of its `[[vk::image_format]]`, if it has
/// one.
pub fn choose(b: &Builder, image: Resource, attribute: Option<&str>) -> Result<ImageFormat> {
    match attribute {
        Some(name) => parse(b, image, name),
        None => Ok(default_format(b, image)),
    }
}

/// The format of an image that has no `[[vk::image_format]]`.
pub fn default_format(b: &Builder, image: Resource) -> ImageFormat {
    let wants_format = image.is_writable() || image.dimension() == Some(Dimension::Buffer);
    if wants_format && !b.spirv_options().unknown_image_format {
        infer(image.element)
    } else {
        ImageFormat::Unknown
    }
}

/// Looks up the argument of `[[vk::image_format]]`, and checks that it suits the image's elements.
pub fn parse(b: &Builder, image: Resource, name: &str) -> Result<ImageFormat> {
    if name == "unknown" {
        return Ok(ImageFormat::Unknown);
    }
    let error = |message| Diagnostic::error(Code::ImageFormat, b.writer.span, message).into();
    let Some(row) = FORMATS
        .iter()
        .find(|row| row.name.eq_ignore_ascii_case(name))
    else {
        return Err(error(format!("`{name}` is not an image format")));
    };

    let element = image.element.element();
    if row.sampled_type != sampled_type(element) {
        let held = row.sampled_type.name();
        let declared = element.name();
        return Err(error(format!(
            "the format `{name}` holds `{held}`, not `{declared}`"
        )));
    }
    Ok(row.format)
}

/// The format that DXC infers from an element type. SPIR-V has no format of three channels.
fn infer(element: Ty) -> ImageFormat {
    use ImageFormat::*;
    let [one_channel, two_channels, four_channels] = match element.element() {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::MinF16 => [R16f, Rg16f, Rgba16f],
        Scalar::MinI16 => [R16i, Rg16i, Rgba16i],
        Scalar::MinU16 => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => return Unknown,
    };
    match element.lanes() {
        1 => one_channel,
        2 => two_channels,
        4 => four_channels,
        _ => Unknown,
    }
}

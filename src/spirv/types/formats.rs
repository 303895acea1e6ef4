//! Image types, and the format that each declares.

use rspirv::spirv::{Capability, Dim, ImageFormat, Op, Word};

use super::builder::Builder;
use crate::base::{Code, Diagnostic, Result};
use crate::spirv::module::writer::{Id, Literal};
use crate::types::{Dimension, Resource, ResourceKind, Scalar, Ty};

/// Each format's name in `[[vk::image_format]]`, what it is read as, and whether every device has it.
const FORMATS: [(&str, ImageFormat, Scalar, bool); 41] = {
    use ImageFormat::*;
    use Scalar::{F32, I32, I64, U32, U64};
    [
        ("rgba32f", Rgba32f, F32, true),
        ("rgba16f", Rgba16f, F32, true),
        ("r32f", R32f, F32, true),
        ("rgba8", Rgba8, F32, true),
        ("rgba8snorm", Rgba8Snorm, F32, true),
        ("rg32f", Rg32f, F32, false),
        ("rg16f", Rg16f, F32, false),
        ("r11g11b10f", R11fG11fB10f, F32, false),
        ("r16f", R16f, F32, false),
        ("rgba16", Rgba16, F32, false),
        ("rgb10a2", Rgb10A2, F32, false),
        ("rg16", Rg16, F32, false),
        ("rg8", Rg8, F32, false),
        ("r16", R16, F32, false),
        ("r8", R8, F32, false),
        ("rgba16snorm", Rgba16Snorm, F32, false),
        ("rg16snorm", Rg16Snorm, F32, false),
        ("rg8snorm", Rg8Snorm, F32, false),
        ("r16snorm", R16Snorm, F32, false),
        ("r8snorm", R8Snorm, F32, false),
        ("rgba32i", Rgba32i, I32, true),
        ("rgba16i", Rgba16i, I32, true),
        ("rgba8i", Rgba8i, I32, true),
        ("r32i", R32i, I32, true),
        ("rg32i", Rg32i, I32, false),
        ("rg16i", Rg16i, I32, false),
        ("rg8i", Rg8i, I32, false),
        ("r16i", R16i, I32, false),
        ("r8i", R8i, I32, false),
        ("rgba32ui", Rgba32ui, U32, true),
        ("rgba16ui", Rgba16ui, U32, true),
        ("rgba8ui", Rgba8ui, U32, true),
        ("r32ui", R32ui, U32, true),
        ("rgb10a2ui", Rgb10a2ui, U32, false),
        ("rg32ui", Rg32ui, U32, false),
        ("rg16ui", Rg16ui, U32, false),
        ("rg8ui", Rg8ui, U32, false),
        ("r16ui", R16ui, U32, false),
        ("r8ui", R8ui, U32, false),
        ("r64ui", R64ui, U64, true),
        ("r64i", R64i, I64, true),
    ]
};

/// What an image with such elements is read as. Vulkan has no narrower type for it than 32 bits.
pub fn sampled(element: Scalar) -> Scalar {
    match element {
        Scalar::F16 | Scalar::MinF16 => Scalar::F32,
        Scalar::I16 | Scalar::MinI16 => Scalar::I32,
        Scalar::U16 | Scalar::MinU16 => Scalar::U32,
        other => other,
    }
}

/// The format that DXC infers from an element type.
fn inferred(element: Ty) -> ImageFormat {
    use ImageFormat::*;
    let [one, two, four] = match element.element() {
        Scalar::F32 => [R32f, Rg32f, Rgba32f],
        Scalar::I32 => [R32i, Rg32i, Rgba32i],
        Scalar::U32 => [R32ui, Rg32ui, Rgba32ui],
        Scalar::MinF16 => [R16f, Rg16f, Rgba16f],
        Scalar::MinI16 => [R16i, Rg16i, Rgba16i],
        Scalar::MinU16 => [R16ui, Rg16ui, Rgba16ui],
        Scalar::I64 => [R64i, Unknown, Unknown],
        Scalar::U64 => [R64ui, Unknown, Unknown],
        _ => [Unknown; 3],
    };
    [one, two, Unknown, four][usize::from(element.lanes()) - 1]
}

/// `written` is the text of `[[vk::image_format]]`.
pub fn format(b: &Builder, image: Resource, written: Option<&str>) -> Result<ImageFormat> {
    let is_inferred = image.is_writable() || image.dimension() == Some(Dimension::Buffer);
    let name = match written {
        None if is_inferred && !b.spirv().unknown_image_format => {
            return Ok(inferred(image.element));
        }
        None | Some("unknown") => return Ok(ImageFormat::Unknown),
        Some(name) => name,
    };
    let message = match FORMATS.iter().find(|row| row.0.eq_ignore_ascii_case(name)) {
        Some(row) if row.2 == sampled(image.element.element()) => return Ok(row.1),
        Some(row) => format!(
            "the format `{name}` holds `{}`, not `{}`",
            row.2.name(),
            image.element.element().name()
        ),
        None => format!("`{name}` is not an image format"),
    };
    Err(Diagnostic::error(Code::ImageFormat, b.w.span, message).into())
}

pub fn image_type(b: &mut Builder, image: Resource, format: ImageFormat) -> Result<Word> {
    let (element, writable) = (sampled(image.element.element()), image.is_writable());
    let dimension = image.dimension();
    let (dim, needs): (_, &[Capability]) = match dimension {
        None => (Dim::DimSubpassData, &[Capability::InputAttachment]),
        Some(Dimension::Buffer) if writable => (Dim::DimBuffer, &[Capability::ImageBuffer]),
        Some(Dimension::Buffer) => (Dim::DimBuffer, &[Capability::SampledBuffer]),
        Some(Dimension::D1 | Dimension::D1Array) if writable => {
            (Dim::Dim1D, &[Capability::Image1D])
        }
        Some(Dimension::D1 | Dimension::D1Array) => (Dim::Dim1D, &[Capability::Sampled1D]),
        Some(Dimension::D2Ms) if writable => (Dim::Dim2D, &[Capability::StorageImageMultisample]),
        Some(Dimension::D2MsArray) if writable => (
            Dim::Dim2D,
            &[
                Capability::StorageImageMultisample,
                Capability::ImageMSArray,
            ],
        ),
        Some(Dimension::D2 | Dimension::D2Array | Dimension::D2Ms | Dimension::D2MsArray) => {
            (Dim::Dim2D, &[])
        }
        Some(Dimension::D3) => (Dim::Dim3D, &[]),
        Some(Dimension::Cube) => (Dim::DimCube, &[]),
        Some(Dimension::CubeArray) => (Dim::DimCube, &[Capability::SampledCubeArray]),
    };
    needs.iter().for_each(|&capability| b.w.need(capability));
    if FORMATS.iter().any(|row| row.1 == format && !row.3) {
        b.w.need(Capability::StorageImageExtendedFormats);
    }
    match element {
        Scalar::F64 => {
            return Err(Diagnostic::unsupported(b.w.span, "images of `double` in SPIR-V").into());
        }
        Scalar::I64 | Scalar::U64 => b.w.need(Capability::Int64ImageEXT),
        _ => {}
    }
    let multisampled = dimension.map_or(
        image.kind == ResourceKind::SubpassInputMs,
        Dimension::is_multisampled,
    );
    // HLSL does not say whether an image holds depths.
    let (depth, usage) = (
        2,
        if writable || dimension.is_none() {
            2
        } else {
            1
        },
    );
    let is_array = dimension.is_some_and(Dimension::is_array);
    let traits = [
        dim as Word,
        depth,
        is_array.into(),
        multisampled.into(),
        usage,
    ];
    let element = b.ty(Ty::scalar(element));
    let operands: Vec<_> = [Id(element)]
        .into_iter()
        .chain(traits.into_iter().chain([format as Word]).map(Literal))
        .collect();
    let stem = ["1d", "2d", "3d", "cube", "rect", "buffer", "subpass"][dim as usize];
    Ok(b.w.named_type(
        Op::TypeImage,
        &operands,
        &format!("type.{stem}.image{}", if is_array { ".array" } else { "" }),
    ))
}

pub fn sampled_image_type(b: &mut Builder, image: Word) -> Word {
    b.w.named_type(Op::TypeSampledImage, &[Id(image)], "type.sampled.image")
}

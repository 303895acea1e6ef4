//! Declares the `OpTypeImage` of a texture, a typed buffer or a subpass input, and the types of the
//! other descriptors that are opaque as an image is: samplers and acceleration structures.

use rspirv::spirv::{Capability, Dim, ImageFormat, Op, Word};

use super::builder::Builder;
use super::image_formats;
use crate::base::Result;
use crate::spirv::module::extensions::ray_tracing_capability;
use crate::spirv::module::{Id, Literal};
use crate::types::{Dimension, Resource, ResourceKind, Scalar, Ty};

/// The `Depth` operand that does not say whether the image holds depths. HLSL does not say either.
const DEPTH_UNKNOWN: Word = 2;

// The values of the `Sampled` operand.
const USED_WITH_SAMPLER: Word = 1;
const USED_WITHOUT_SAMPLER: Word = 2;

/// The type of an image with this format, under the name that DXC gives it.
pub fn image_type(b: &mut Builder, image: Resource, format: ImageFormat) -> Result<Word> {
    for &capability in dimension_capabilities(image) {
        b.writer.need_capability(capability);
    }
    if image_formats::is_extended(format) {
        b.writer
            .need_capability(Capability::StorageImageExtendedFormats);
    }
    let sampled_type = image_formats::sampled_type(image.element.element());
    match sampled_type {
        Scalar::F64 => return Err(b.unsupported("images of `double` in SPIR-V")),
        Scalar::I64 | Scalar::U64 => b.writer.need_capability(Capability::Int64ImageEXT),
        _ => {}
    }

    // Only a subpass input has no dimension.
    let dimension = image.dimension();
    let is_array = dimension.is_some_and(Dimension::is_array);
    let is_multisampled = match dimension {
        Some(dimension) => dimension.is_multisampled(),
        None => image.kind == ResourceKind::SubpassInputMs,
    };
    let usage = if image.is_writable() || dimension.is_none() {
        USED_WITHOUT_SAMPLER
    } else {
        USED_WITH_SAMPLER
    };
    let (dim, dim_name) = spirv_dimension(dimension);

    let operands = [
        Id(b.type_id(Ty::scalar(sampled_type))),
        Literal(dim as Word),
        Literal(DEPTH_UNKNOWN),
        Literal(is_array.into()),
        Literal(is_multisampled.into()),
        Literal(usage),
        Literal(format as Word),
    ];
    let suffix = if is_array { ".array" } else { "" };
    let name = format!("type.{dim_name}.image{suffix}");
    Ok(b.writer.named_type(Op::TypeImage, &operands, &name))
}

/// The type of an image that is combined with a sampler.
pub fn sampled_image_type(b: &mut Builder, image_type: Word) -> Word {
    b.writer.named_type(
        Op::TypeSampledImage,
        &[Id(image_type)],
        "type.sampled.image",
    )
}

pub fn sampler_type(b: &mut Builder) -> Word {
    b.writer.named_type(Op::TypeSampler, &[], "type.sampler")
}

pub fn acceleration_structure_type(b: &mut Builder) -> Word {
    // The type comes with either ray tracing pipelines or ray queries.
    let pipelines = ray_tracing_capability(b.spirv_options());
    if !b.writer.features.has(pipelines) {
        b.writer.need_capability(Capability::RayQueryKHR);
    }
    b.writer.named_type(
        Op::TypeAccelerationStructureKHR,
        &[],
        "accelerationStructureNV",
    )
}

/// The type of a resource that has no declaration to give it a format. It fails for a buffer.
pub fn opaque_type(b: &mut Builder, resource: Resource) -> Result<Word> {
    match resource.kind {
        ResourceKind::Sampler | ResourceKind::ComparisonSampler => Ok(sampler_type(b)),
        ResourceKind::AccelerationStructure => Ok(acceleration_structure_type(b)),
        ResourceKind::Image(_) | ResourceKind::SubpassInput | ResourceKind::SubpassInputMs => {
            let format = image_formats::default_format(b, resource);
            let image = image_type(b, resource, format)?;
            if resource.has_sampler {
                return Ok(sampled_image_type(b, image));
            }
            Ok(image)
        }
        _ => Err(b.unsupported("a buffer as a value or in a type of inline SPIR-V")),
    }
}

/// The `Dim` operand, and the word for it in the type's name.
fn spirv_dimension(dimension: Option<Dimension>) -> (Dim, &'static str) {
    use Dimension::*;
    match dimension {
        Some(Buffer) => (Dim::DimBuffer, "buffer"),
        Some(D1 | D1Array) => (Dim::Dim1D, "1d"),
        Some(D2 | D2Array | D2Ms | D2MsArray) => (Dim::Dim2D, "2d"),
        Some(D3) => (Dim::Dim3D, "3d"),
        Some(Cube | CubeArray) => (Dim::DimCube, "cube"),
        None => (Dim::DimSubpassData, "subpass"),
    }
}

/// The capabilities that an image needs for its dimension.
fn dimension_capabilities(image: Resource) -> &'static [Capability] {
    use Capability::*;
    let Some(dimension) = image.dimension() else {
        return &[InputAttachment];
    };
    let is_storage = image.is_writable();
    match dimension {
        Dimension::Buffer if is_storage => &[ImageBuffer],
        Dimension::Buffer => &[SampledBuffer],
        Dimension::D1 | Dimension::D1Array if is_storage => &[Image1D],
        Dimension::D1 | Dimension::D1Array => &[Sampled1D],
        Dimension::D2Ms if is_storage => &[StorageImageMultisample],
        Dimension::D2MsArray if is_storage => &[StorageImageMultisample, ImageMSArray],
        Dimension::CubeArray => &[SampledCubeArray],
        _ => &[],
    }
}

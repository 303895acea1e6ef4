//! Writes the table of resources and their registers.
//!
//! ```text
//! ; Resource Bindings:
//! ;
//! ; Name                                 Type  Format         Dim      ID      HLSL Bind  Count
//! ; ------------------------------ ---------- ------- ----------- ------- -------------- ------
//! ; Albedo                            texture     f32          2d      T0      t3,space1     1
//! ```

use super::comment::left_aligned;
use super::{Comment, Result};
use crate::reader::metadata::{ResourceLists, ResourceShape, StoredResource, UNBOUNDED};
use crate::target::RegisterClass;

const HEADING: [&str; 2] = [
    "Name                                 Type  Format         Dim      ID      HLSL Bind  Count",
    "------------------------------ ---------- ------- ----------- ------- -------------- ------",
];

/// The name of each of DXIL's `ComponentType`s, in the order of their numbers.
#[rustfmt::skip]
const TEXEL_FORMATS: [&str; 19] = [
    "invalid", "i1", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64", "snorm_f16",
    "unorm_f16", "snorm_f32", "unorm_f32", "snorm_f64", "unorm_f64", "p32i8", "p32u8",
];

pub fn write(comment: &mut Comment, resources: &ResourceLists) -> Result {
    comment.title("Resource Bindings:")?;
    for line in HEADING {
        comment.line(line)?;
    }
    for resource in resources.all() {
        comment.line(row(resource))?;
    }
    comment.blank_line()
}

fn row(resource: &StoredResource) -> String {
    let (class, prefix) = match resource.class {
        RegisterClass::B => ("cbuffer", "cb"),
        RegisterClass::S => ("sampler", "s"),
        RegisterClass::T => ("texture", "t"),
        RegisterClass::U => ("UAV", "u"),
    };
    let name = left_aligned(resource.name, 31);
    let format = format_name(resource);
    let dimension = dimension_name(resource);
    let id = format!("{}{}", prefix.to_uppercase(), resource.id);
    let mut register = format!("{prefix}{}", resource.lower_bound);
    if resource.space != 0 {
        register.push_str(&format!(",space{}", resource.space));
    }
    let count = match resource.range_size {
        UNBOUNDED => "unbounded".to_owned(),
        count => count.to_string(),
    };
    // No space parts the columns, so a text that fills its column touches the one before it.
    format!("{name}{class:>10}{format:>8}{dimension:>12}{id:>8}{register:>15}{count:>6}")
}

fn format_name(resource: &StoredResource) -> &'static str {
    match resource.shape {
        ResourceShape::CBuffer | ResourceShape::Sampler => "NA",
        ResourceShape::RawBuffer => "byte",
        ResourceShape::StructuredBuffer => "struct",
        _ => TEXEL_FORMATS
            .get(resource.component_type as usize)
            .unwrap_or(&TEXEL_FORMATS[0]),
    }
}

/// The shape of a texture, or the kind of access to a buffer that has no format.
fn dimension_name(resource: &StoredResource) -> String {
    use ResourceShape::*;

    let name = match resource.shape {
        CBuffer | Sampler => "NA",
        RawBuffer | StructuredBuffer if resource.class == RegisterClass::T => "r/o",
        RawBuffer | StructuredBuffer if resource.has_counter => "r/w+cnt",
        RawBuffer | StructuredBuffer => "r/w",
        TypedBuffer => "buf",
        TBuffer => "tbuffer",
        Texture1D => "1d",
        Texture1DArray => "1darray",
        Texture2D => "2d",
        Texture2DArray => "2darray",
        Texture2DMS => "2dMS",
        Texture2DMSArray => "2darrayMS",
        Texture3D => "3d",
        TextureCube => "cube",
        TextureCubeArray => "cubearray",
        AccelerationStructure => "ras",
        FeedbackTexture2D => "fbtex2d",
        FeedbackTexture2DArray => "fbtex2darray",
    };
    if matches!(resource.shape, Texture2DMS | Texture2DMSArray) && resource.sample_count != 0 {
        return format!("{name}{}", resource.sample_count);
    }
    name.to_owned()
}

//! Describes the resource of an `AnnotateHandle` call, as in `resource: RWTexture2D<4xF32>`.
//!
//! The call has two words. The first has the kind of resource in its low byte, and flags above it.
//! The second depends on the kind: it is a stride, a kind of feedback, or the type of a component
//! in one byte and their number in the next.

use std::fmt::{self, Formatter};

use super::write_if;

// The flags in the first word.
const IS_UAV: u32 = 1 << 12;
const IS_RASTERIZER_ORDERED: u32 = 1 << 13;
const IS_GLOBALLY_COHERENT: u32 = 1 << 14;
/// A sampler with this flag compares, and a structured buffer with it has a counter.
const COMPARES_OR_COUNTS: u32 = 1 << 15;
const IS_REORDER_COHERENT: u32 = 1 << 16;

/// What is printed of a resource besides its name.
#[derive(Clone, Copy)]
enum Details {
    None,
    /// Whether the sampler compares, which is the end of its name.
    Comparison,
    Access,
    AccessAndElement,
    AccessAndStride,
    Feedback,
}

/// The kinds of resource, by their numbers in DXIL.
const KINDS: [(&str, Details); 19] = [
    ("<invalid resource properties>", Details::None),
    ("Texture1D", Details::AccessAndElement),
    ("Texture2D", Details::AccessAndElement),
    ("Texture2DMS", Details::AccessAndElement),
    ("Texture3D", Details::AccessAndElement),
    ("TextureCube", Details::AccessAndElement),
    ("Texture1DArray", Details::AccessAndElement),
    ("Texture2DArray", Details::AccessAndElement),
    ("Texture2DMSArray", Details::AccessAndElement),
    ("TextureCubeArray", Details::AccessAndElement),
    ("TypedBuffer", Details::AccessAndElement),
    ("ByteAddressBuffer", Details::Access),
    ("StructuredBuffer", Details::AccessAndStride),
    ("CBuffer", Details::None),
    ("Sampler", Details::Comparison),
    ("TBuffer", Details::None),
    ("RTAccelerationStructure", Details::None),
    ("FeedbackTexture2D", Details::Feedback),
    ("FeedbackTexture2DArray", Details::Feedback),
];

/// The types of component, by their numbers in DXIL.
#[rustfmt::skip]
const COMPONENT_TYPES: [&str; 17] = [
    "<invalid CompType>", "I1", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "F32", "F64",
    "SNormF16", "UNormF16", "SNormF32", "UNormF32", "SNormF64", "UNormF64",
];

pub fn write_resource_properties(f: &mut Formatter, [flags, extra]: [u32; 2]) -> fmt::Result {
    let &(name, details) = KINDS.get(usize::from(flags as u8)).unwrap_or(&KINDS[0]);
    let has = |wanted: u32| flags & wanted == wanted;

    f.write_str("  resource: ")?;
    if let Details::Access | Details::AccessAndElement | Details::AccessAndStride = details
        && has(IS_UAV)
    {
        write_if(f, has(IS_GLOBALLY_COHERENT), "globallycoherent ")?;
        write_if(f, has(IS_REORDER_COHERENT), "reordercoherent ")?;
        f.write_str(if has(IS_RASTERIZER_ORDERED) {
            "ROV"
        } else {
            "RW"
        })?;
    }
    f.write_str(name)?;

    match details {
        Details::None | Details::Access => Ok(()),
        Details::Comparison => {
            write_if(f, has(COMPARES_OR_COUNTS), "Comparison")?;
            f.write_str("State")
        }
        Details::AccessAndElement => {
            let [component_type, count, ..] = extra.to_le_bytes();
            let component = COMPONENT_TYPES.get(usize::from(component_type));
            let component = component.unwrap_or(&COMPONENT_TYPES[0]);
            match count {
                0 | 1 => write!(f, "<{component}>"),
                _ => write!(f, "<{count}x{component}>"),
            }
        }
        Details::AccessAndStride => {
            write!(f, "<stride={extra}")?;
            write_if(f, has(IS_UAV | COMPARES_OR_COUNTS), ", counter")?;
            f.write_str(">")
        }
        Details::Feedback => f.write_str(match extra {
            0 => "<MinMip>",
            1 => "<MipRegionUsed>",
            _ => "<<invalid sampler feedback type>>",
        }),
    }
}

//! The types of resources (buffers, textures and samplers), and their names in HLSL.
//!
//! A resource's name is an optional access prefix and a stem. `RWTexture2D<unorm float4>` has the
//! access `Write`, the kind `Image(D2)`, the element `float4` and the norm `Unsigned`.

use super::Ty;
use crate::target::{Majorness, RegisterClass};

/// The type of a buffer, a texture or a sampler, with its template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    pub access: Access,
    /// The type that the resource holds, which is `void` for samplers and byte-address buffers.
    /// In the IR, an image's element is always a scalar or a vector.
    pub element: Ty,
    /// The majorness of an element that is a matrix or an array of matrices. For any other element
    /// it is the default.
    pub majorness: Majorness,
    /// The `snorm` or `unorm` modifier on the element.
    pub norm: Option<Norm>,
    /// The resource's integer template argument. No resource has more than one, so this field has
    /// two meanings, and `kind` tells which:
    ///
    /// - For `Texture2DMS<T, N>` and its array, it is the sample count N, or 0 if N is left out.
    /// - For a feedback texture, it is the kind of feedback: 0 for `SAMPLER_FEEDBACK_MIN_MIP`, and
    ///   1 for `SAMPLER_FEEDBACK_MIP_REGION_USED`.
    ///
    /// For any other resource it is 0.
    pub samples: u8,
    /// Whether this is one of Vulkan's combined image samplers, such as `vk::SampledTexture2D`.
    /// Such an image serves as its own sampler in an image op.
    pub has_sampler: bool,
}

/// What a resource is, apart from its access and its template arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Sampler,
    ComparisonSampler,
    /// A `cbuffer`, a `ConstantBuffer<T>`, `$Globals` or push constants. The element is a struct.
    ConstantBuffer,
    /// A `tbuffer` or a `TextureBuffer<T>`. It is packed like a constant buffer, but is bound to a
    /// `t` register.
    TextureBuffer,
    Structured,
    Append,
    Consume,
    ByteAddress,
    /// A texture, or a typed buffer such as `Buffer<float4>`.
    Image(Dimension),
    AccelerationStructure,
    /// `FeedbackTexture2D` or `FeedbackTexture2DArray`. Only Direct3D has these.
    Feedback(Dimension),
    /// `SubpassInput`. Only Vulkan has it.
    SubpassInput,
    /// `SubpassInputMS`. Only Vulkan has it.
    SubpassInputMs,
}

/// What a shader may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    /// Reading and writing, as the prefix `RW` allows.
    Write,
    /// Reading and writing in the order of rasterization: the prefix `RasterizerOrdered`.
    RasterOrdered,
}

/// A modifier which says that an image's channels are normalised integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    /// `snorm`.
    Signed,
    /// `unorm`.
    Unsigned,
}

/// The dimensionality of an image. `D2MsArray`, for example, is that of `Texture2DMSArray`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// A typed buffer.
    Buffer,
    D1,
    D1Array,
    D2,
    D2Array,
    D2Ms,
    D2MsArray,
    D3,
    Cube,
    CubeArray,
}

impl Dimension {
    pub fn is_array(self) -> bool {
        matches!(
            self,
            Dimension::D1Array | Dimension::D2Array | Dimension::D2MsArray | Dimension::CubeArray
        )
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Dimension::D2Ms | Dimension::D2MsArray)
    }

    pub fn is_cube(self) -> bool {
        matches!(self, Dimension::Cube | Dimension::CubeArray)
    }

    /// The number of components in a texel offset or a gradient.
    pub fn axes(self) -> u16 {
        match self {
            Dimension::Buffer | Dimension::D1 | Dimension::D1Array => 1,
            Dimension::D2 | Dimension::D2Array | Dimension::D2Ms | Dimension::D2MsArray => 2,
            Dimension::D3 | Dimension::Cube | Dimension::CubeArray => 3,
        }
    }

    /// The number of components in a coordinate, including the array layer.
    pub fn coordinates(self) -> u16 {
        self.axes() + u16::from(self.is_array())
    }

    /// The number of components in the image's size, including the layer count. A cube is sampled
    /// with three coordinates, but has only a width and a height.
    pub fn extents(self) -> u16 {
        self.coordinates() - u16::from(self.is_cube())
    }
}

/// How one kind of resource is named.
struct KindName {
    /// The name without an access prefix.
    stem: &'static str,
    kind: ResourceKind,
    /// Whether the kind also has `RW` and `RasterizerOrdered` forms.
    takes_prefix: bool,
}

#[rustfmt::skip]
const KIND_NAMES: [KindName; 23] = {
    use Dimension::*;
    use ResourceKind::*;

    const fn row(stem: &'static str, kind: ResourceKind, takes_prefix: bool) -> KindName {
        KindName { stem, kind, takes_prefix }
    }

    [
        //  stem                               kind                   takes a prefix
        row("SamplerState",                    Sampler,               false),
        row("SamplerComparisonState",          ComparisonSampler,     false),
        row("ConstantBuffer",                  ConstantBuffer,        false),
        row("TextureBuffer",                   TextureBuffer,         false),
        row("StructuredBuffer",                Structured,            true),
        row("AppendStructuredBuffer",          Append,                false),
        row("ConsumeStructuredBuffer",         Consume,               false),
        row("ByteAddressBuffer",               ByteAddress,           true),
        row("Buffer",                          Image(Buffer),         true),
        row("Texture1D",                       Image(D1),             true),
        row("Texture1DArray",                  Image(D1Array),        true),
        row("Texture2D",                       Image(D2),             true),
        row("Texture2DArray",                  Image(D2Array),        true),
        row("Texture2DMS",                     Image(D2Ms),           true),
        row("Texture2DMSArray",                Image(D2MsArray),      true),
        row("Texture3D",                       Image(D3),             true),
        row("TextureCube",                     Image(Cube),           false),
        row("TextureCubeArray",                Image(CubeArray),      false),
        row("RaytracingAccelerationStructure", AccelerationStructure, false),
        row("FeedbackTexture2D",               Feedback(D2),          false),
        row("FeedbackTexture2DArray",          Feedback(D2Array),     false),
        row("SubpassInput",                    SubpassInput,          false),
        row("SubpassInputMS",                  SubpassInputMs,        false),
    ]
};

const ACCESS_PREFIXES: [(&str, Access); 2] = [
    ("RW", Access::Write),
    ("RasterizerOrdered", Access::RasterOrdered),
];

/// The prefix of a combined image sampler's name. After it, `Cube` is spelt `CUBE`.
const SAMPLED_PREFIX: &str = "vk::Sampled";

/// Splits a name such as `RWTexture2D` into the access that its prefix gives, and its stem.
fn split_access_prefix(name: &str) -> (Access, &str) {
    for (prefix, access) in ACCESS_PREFIXES {
        if let Some(stem) = name.strip_prefix(prefix) {
            return (access, stem);
        }
    }
    (Access::Read, name)
}

impl Resource {
    /// Makes a resource type with no modifiers.
    pub fn new(kind: ResourceKind, access: Access, element: Ty) -> Resource {
        Resource {
            kind,
            access,
            element,
            majorness: Majorness::default(),
            norm: None,
            samples: 0,
            has_sampler: false,
        }
    }

    /// Looks up a built-in name such as `RWTexture2D`. The result's element is `void`, until the
    /// caller applies the template arguments.
    pub fn named(name: &str) -> Option<Resource> {
        if let Some(texture_name) = name.strip_prefix(SAMPLED_PREFIX)
            && texture_name.starts_with("Texture")
        {
            let mut texture = Resource::named(&texture_name.replace("CUBE", "Cube"))?;
            // `TextureBuffer` starts like a texture's name, but is not an image.
            if !matches!(texture.kind, ResourceKind::Image(_)) {
                return None;
            }
            texture.has_sampler = true;
            return Some(texture);
        }

        let (prefix_access, stem) = split_access_prefix(name);
        let row = KIND_NAMES.iter().find(|row| row.stem == stem)?;
        if prefix_access != Access::Read && !row.takes_prefix {
            return None;
        }
        let access = match row.kind {
            // These kinds are writable without a prefix.
            ResourceKind::Append | ResourceKind::Consume | ResourceKind::Feedback(_) => {
                Access::Write
            }
            _ => prefix_access,
        };
        Some(Resource::new(row.kind, access, Ty::VOID))
    }

    /// Every name that [`Resource::named`] accepts, except those of the combined image samplers.
    pub fn names() -> impl Iterator<Item = String> {
        let mut names = Vec::new();
        for row in &KIND_NAMES {
            if row.takes_prefix {
                for (prefix, _) in ACCESS_PREFIXES {
                    names.push(format!("{prefix}{}", row.stem));
                }
            }
            names.push(row.stem.to_owned());
        }
        names.into_iter()
    }

    /// The type's name without template arguments, such as `RWTexture2D`.
    pub fn name(self) -> String {
        let row = KIND_NAMES
            .iter()
            .find(|row| row.kind == self.kind)
            .expect("every kind has a name");
        if self.has_sampler {
            return format!("{SAMPLED_PREFIX}{}", row.stem.replace("Cube", "CUBE"));
        }
        for (prefix, access) in ACCESS_PREFIXES {
            if row.takes_prefix && access == self.access {
                return format!("{prefix}{}", row.stem);
            }
        }
        row.stem.to_owned()
    }

    pub fn is_writable(self) -> bool {
        self.access != Access::Read
    }

    pub fn is_sampler(self) -> bool {
        matches!(
            self.kind,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler
        )
    }

    /// Whether this is a constant buffer or a texture buffer. Either holds one struct, packed into
    /// 16-byte registers.
    pub fn holds_constants(self) -> bool {
        matches!(
            self.kind,
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
        )
    }

    /// Whether this is a structured buffer, counting append and consume buffers.
    pub fn is_structured(self) -> bool {
        matches!(
            self.kind,
            ResourceKind::Structured | ResourceKind::Append | ResourceKind::Consume
        )
    }

    /// The dimension of an image that has texels to read or write: a texture or a typed buffer.
    /// Other resources have none, so this is also the test for such an image.
    pub fn dimension(self) -> Option<Dimension> {
        match self.kind {
            ResourceKind::Image(dimension) => Some(dimension),
            _ => None,
        }
    }

    /// The dimension of the coordinates that the resource's methods take. Use this to size a
    /// coordinate, and [`dimension`](Self::dimension) to ask about texels.
    ///
    /// The two differ only for a feedback texture. It has no texels that a shader can access, but
    /// `WriteSamplerFeedback` takes a location in it.
    pub fn addressing(self) -> Option<Dimension> {
        match self.kind {
            ResourceKind::Image(dimension) | ResourceKind::Feedback(dimension) => Some(dimension),
            _ => None,
        }
    }

    /// The class of register (`b`, `t`, `u` or `s`) that Direct3D binds the resource to.
    pub fn register_class(self) -> RegisterClass {
        if self.is_sampler() {
            RegisterClass::S
        } else if self.is_writable() {
            RegisterClass::U
        } else if self.kind == ResourceKind::ConstantBuffer {
            RegisterClass::B
        } else {
            RegisterClass::T
        }
    }
}

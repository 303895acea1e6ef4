//! Buffers, textures and samplers as types.

use super::Ty;
use crate::target::{Majorness, RegisterClass};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource {
    pub kind: ResourceKind,
    pub access: Access,
    /// `void` for samplers and byte-address buffers. In the IR, an image's element is a scalar or a vector.
    pub element: Ty,
    /// Of an element that is a matrix or an array of them. Otherwise the default.
    pub majorness: Majorness,
    pub norm: Option<Norm>,
    /// The N of `Texture2DMS<T, N>`, the number of a feedback texture's type, or 0.
    pub samples: u8,
    /// Vulkan only: `vk::SampledTexture2D` and its kin. Such an image is its own sampler in an image op.
    pub has_sampler: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    Sampler,
    ComparisonSampler,
    /// `cbuffer`, `ConstantBuffer<T>`, `$Globals` and push constants. The element is a struct.
    ConstantBuffer,
    /// `tbuffer` and `TextureBuffer<T>`: the packing of a constant buffer in a `t` register.
    TextureBuffer,
    Structured,
    Append,
    Consume,
    ByteAddress,
    /// A texture or a typed buffer.
    Image(Dimension),
    AccelerationStructure,
    /// Direct3D only: `FeedbackTexture2D` and its array.
    Feedback(Dimension),
    /// Vulkan only.
    SubpassInput,
    /// Vulkan only.
    SubpassInputMs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    RasterOrdered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Norm {
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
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

    /// The components of an offset or a gradient.
    pub fn axes(self) -> u8 {
        match self {
            Dimension::Buffer | Dimension::D1 | Dimension::D1Array => 1,
            Dimension::D2 | Dimension::D2Array | Dimension::D2Ms | Dimension::D2MsArray => 2,
            Dimension::D3 | Dimension::Cube | Dimension::CubeArray => 3,
        }
    }

    /// The components of a coordinate, the array layer included.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.is_array())
    }

    /// The components of a size, the layer count included.
    pub fn extents(self) -> u8 {
        self.coordinates() - u8::from(self.is_cube())
    }
}

/// Each kind's name after its access prefix, and whether it comes in `RW` and `RasterizerOrdered` forms.
const NAMES: [(&str, ResourceKind, bool); 23] = {
    use Dimension::*;
    use ResourceKind::*;
    [
        ("SamplerState", Sampler, false),
        ("SamplerComparisonState", ComparisonSampler, false),
        ("ConstantBuffer", ConstantBuffer, false),
        ("TextureBuffer", TextureBuffer, false),
        ("StructuredBuffer", Structured, true),
        ("AppendStructuredBuffer", Append, false),
        ("ConsumeStructuredBuffer", Consume, false),
        ("ByteAddressBuffer", ByteAddress, true),
        ("Buffer", Image(Buffer), true),
        ("Texture1D", Image(D1), true),
        ("Texture1DArray", Image(D1Array), true),
        ("Texture2D", Image(D2), true),
        ("Texture2DArray", Image(D2Array), true),
        ("Texture2DMS", Image(D2Ms), true),
        ("Texture2DMSArray", Image(D2MsArray), true),
        ("Texture3D", Image(D3), true),
        ("TextureCube", Image(Cube), false),
        ("TextureCubeArray", Image(CubeArray), false),
        (
            "RaytracingAccelerationStructure",
            AccelerationStructure,
            false,
        ),
        ("FeedbackTexture2D", Feedback(D2), false),
        ("FeedbackTexture2DArray", Feedback(D2Array), false),
        ("SubpassInput", SubpassInput, false),
        ("SubpassInputMS", SubpassInputMs, false),
    ]
};

const PREFIXES: [(&str, Access); 2] = [
    ("RW", Access::Write),
    ("RasterizerOrdered", Access::RasterOrdered),
];

impl Resource {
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

    /// The resource that a name such as `RWTexture2D` stands for, still without an element.
    pub fn named(name: &str) -> Option<Resource> {
        if let Some(plain) = name
            .strip_prefix("vk::Sampled")
            .filter(|plain| plain.starts_with("Texture"))
        {
            let plain = plain.replace("CUBE", "Cube");
            return Some(Resource {
                has_sampler: true,
                ..Resource::named(&plain).filter(|it| it.dimension().is_some())?
            });
        }
        let prefixed = PREFIXES
            .iter()
            .find_map(|&(prefix, access)| Some((name.strip_prefix(prefix)?, access)));
        let (stem, access) = prefixed.unwrap_or((name, Access::Read));
        let &(_, kind, _) = NAMES
            .iter()
            .find(|row| row.0 == stem && (row.2 || access == Access::Read))?;
        let writes = matches!(
            kind,
            ResourceKind::Append | ResourceKind::Consume | ResourceKind::Feedback(_)
        );
        Some(Resource::new(
            kind,
            if writes { Access::Write } else { access },
            Ty::VOID,
        ))
    }

    /// Every name that `named` knows.
    pub fn names() -> impl Iterator<Item = String> {
        NAMES.iter().flat_map(|&(stem, _, writable)| {
            let prefixes = PREFIXES.iter().filter(move |_| writable).map(|row| row.0);
            prefixes
                .chain([""])
                .map(move |prefix| format!("{prefix}{stem}"))
        })
    }

    /// The name without template arguments.
    pub fn name(self) -> String {
        let &(stem, _, writable) = NAMES
            .iter()
            .find(|row| row.1 == self.kind)
            .expect("every kind has a name");
        let prefix = PREFIXES
            .iter()
            .find(|row| writable && row.1 == self.access)
            .map_or("", |row| row.0);
        if self.has_sampler {
            format!("vk::Sampled{}", stem.replace("Cube", "CUBE"))
        } else {
            format!("{prefix}{stem}")
        }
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

    /// Whether it holds one struct, packed in 16-byte registers.
    pub fn holds_constants(self) -> bool {
        matches!(
            self.kind,
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
        )
    }

    pub fn is_structured(self) -> bool {
        matches!(
            self.kind,
            ResourceKind::Structured | ResourceKind::Append | ResourceKind::Consume
        )
    }

    pub fn dimension(self) -> Option<Dimension> {
        match self.kind {
            ResourceKind::Image(dimension) => Some(dimension),
            _ => None,
        }
    }

    /// The dimension of an image, or of the one that a feedback texture stands for.
    pub fn addressing(self) -> Option<Dimension> {
        if let ResourceKind::Feedback(dimension) = self.kind {
            Some(dimension)
        } else {
            self.dimension()
        }
    }

    pub fn register_class(self) -> RegisterClass {
        match self.kind {
            _ if self.is_sampler() => RegisterClass::S,
            _ if self.is_writable() => RegisterClass::U,
            ResourceKind::ConstantBuffer => RegisterClass::B,
            _ => RegisterClass::T,
        }
    }
}

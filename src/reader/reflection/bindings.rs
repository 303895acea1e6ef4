//! Describes where each resource is bound, and what sort of resource it is, in Direct3D's numbers.

use super::Reflector;
use super::description::Binding;
use crate::dxil::ComponentType;
use crate::reader::ReadError;
use crate::reader::bitcode::Type;
use crate::reader::metadata::{ResourceShape, StoredResource, UNBOUNDED};
use crate::target::RegisterClass;

// The bits of `D3D_SHADER_INPUT_FLAGS`.
const USER_PACKED: u32 = 1;
const COMPARISON_SAMPLER: u32 = 2;
/// The position of two bits that hold the number of a texel's components, less one.
const TEXEL_COMPONENTS_SHIFT: u32 = 2;

/// The sample count of a view that is not multisampled.
const NOT_MULTISAMPLED: u32 = u32::MAX;

/// `D3D_SHADER_INPUT_TYPE`.
enum InputType {
    ConstantBuffer = 0,
    TextureBuffer = 1,
    Texture = 2,
    Sampler = 3,
    TypedUav = 4,
    Structured = 5,
    StructuredUav = 6,
    ByteAddress = 7,
    ByteAddressUav = 8,
    StructuredUavWithCounter = 11,
    AccelerationStructure = 12,
    FeedbackTexture = 13,
}

/// `D3D_RESOURCE_RETURN_TYPE`.
enum ReturnType {
    None = 0,
    UNorm = 1,
    SNorm = 2,
    Signed = 3,
    Unsigned = 4,
    Float = 5,
    Mixed = 6,
    Double = 7,
}

/// `D3D_SRV_DIMENSION`.
enum Dimension {
    Unknown = 0,
    Buffer = 1,
    Texture1D = 2,
    Texture1DArray = 3,
    Texture2D = 4,
    Texture2DArray = 5,
    Texture2DMS = 6,
    Texture2DMSArray = 7,
    Texture3D = 8,
    TextureCube = 9,
    TextureCubeArray = 10,
}

impl Reflector<'_> {
    pub(super) fn bindings(&self) -> Result<Vec<Binding>, ReadError> {
        let resources = self.metadata.resources.all();
        resources.map(|resource| self.binding(resource)).collect()
    }

    fn binding(&self, resource: &StoredResource) -> Result<Binding, ReadError> {
        // DXC follows FXC, which gives an unbounded array the count 0 unless it is of cbuffers.
        let count = match resource.range_size {
            UNBOUNDED if resource.class != RegisterClass::B => 0,
            size => size,
        };
        Ok(Binding {
            name: self.copy_name(resource.name)?,
            input_type: input_type(resource) as u32,
            register: resource.lower_bound,
            count,
            flags: self.input_flags(resource)?,
            return_type: return_type(resource) as u32,
            dimension: dimension(resource.shape) as u32,
            samples: self.samples(resource)?,
            space: resource.space,
            id: resource.id,
        })
    }

    fn input_flags(&self, resource: &StoredResource) -> Result<u32, ReadError> {
        use ResourceShape::*;

        let flags = match resource.shape {
            CBuffer | TBuffer => USER_PACKED,
            Sampler if resource.is_comparison_sampler => COMPARISON_SAMPLER,
            Sampler | RawBuffer | StructuredBuffer | AccelerationStructure => 0,
            FeedbackTexture2D | FeedbackTexture2DArray => 0,
            // The first field of a texture or a typed buffer has the type of a texel.
            _ => {
                let types = &self.module.types;
                let texel = types[self.without_arrays(resource.ty)?.element].member(0);
                match texel.map(|texel| &types[texel]) {
                    Some(&Type::Vector {
                        length: length @ 2..=4,
                        ..
                    }) => (length as u32 - 1) << TEXEL_COMPONENTS_SHIFT,
                    _ => 0,
                }
            }
        };
        Ok(flags)
    }

    fn samples(&self, resource: &StoredResource) -> Result<u32, ReadError> {
        use ResourceShape::*;

        if resource.sample_count != 0 {
            return Ok(resource.sample_count);
        }
        Ok(match resource.shape {
            StructuredBuffer => self.layouts.size(self.without_arrays(resource.ty)?.element),
            CBuffer | Sampler | RawBuffer | TBuffer | Texture2DMS | Texture2DMSArray => 0,
            _ => NOT_MULTISAMPLED,
        })
    }
}

/// DXIL does not record which structured buffers append or consume. They are those with a counter.
fn input_type(resource: &StoredResource) -> InputType {
    use ResourceShape::*;

    let is_uav = resource.class == RegisterClass::U;
    match resource.shape {
        CBuffer => InputType::ConstantBuffer,
        TBuffer => InputType::TextureBuffer,
        Sampler => InputType::Sampler,
        RawBuffer if is_uav => InputType::ByteAddressUav,
        RawBuffer => InputType::ByteAddress,
        StructuredBuffer if resource.has_counter => InputType::StructuredUavWithCounter,
        StructuredBuffer if is_uav => InputType::StructuredUav,
        StructuredBuffer => InputType::Structured,
        AccelerationStructure => InputType::AccelerationStructure,
        FeedbackTexture2D | FeedbackTexture2DArray => InputType::FeedbackTexture,
        _ if is_uav => InputType::TypedUav,
        _ => InputType::Texture,
    }
}

fn return_type(resource: &StoredResource) -> ReturnType {
    use ComponentType::*;
    use ResourceShape::{CBuffer, Sampler, TBuffer};

    if matches!(resource.shape, CBuffer | Sampler | TBuffer) {
        return ReturnType::None;
    }
    match ComponentType::from_number(resource.component_type) {
        Some(UNormF16 | UNormF32 | UNormF64) => ReturnType::UNorm,
        Some(SNormF16 | SNormF32 | SNormF64) => ReturnType::SNorm,
        Some(I16 | I32 | I64) => ReturnType::Signed,
        Some(U16 | U32 | U64 | PackedS8x32 | PackedU8x32) => ReturnType::Unsigned,
        Some(F16 | F32) => ReturnType::Float,
        Some(F64) => ReturnType::Double,
        Some(I1) | None => ReturnType::Mixed,
    }
}

fn dimension(shape: ResourceShape) -> Dimension {
    use ResourceShape::*;

    match shape {
        TypedBuffer | RawBuffer | StructuredBuffer => Dimension::Buffer,
        Texture1D => Dimension::Texture1D,
        Texture1DArray => Dimension::Texture1DArray,
        Texture2D | FeedbackTexture2D => Dimension::Texture2D,
        Texture2DArray | FeedbackTexture2DArray => Dimension::Texture2DArray,
        Texture2DMS => Dimension::Texture2DMS,
        Texture2DMSArray => Dimension::Texture2DMSArray,
        Texture3D => Dimension::Texture3D,
        TextureCube => Dimension::TextureCube,
        TextureCubeArray => Dimension::TextureCubeArray,
        CBuffer | Sampler | TBuffer | AccelerationStructure => Dimension::Unknown,
    }
}

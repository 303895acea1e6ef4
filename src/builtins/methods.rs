//! The table of resources' methods: which resources have each, its parameters, and what it does.
//!
//! One row serves many resource types, because a parameter is given as a [`Role`] and not as a
//! type. The role `Location` is a `float2` for a `Texture2D` and a `float4` for a
//! `TextureCubeArray`. The role also says which operand of the IR's image op the argument becomes.
//!
//! In the table, `.since(7)` needs shader model 6.7, and `.only(…)` exists on one target.

use crate::ir::{Atomic, Image, Operands};
use crate::target::{ShaderModel, Target};
use crate::types::{Dimension, Resource, ResourceKind, Scalar, Ty};

/// One overload of a method.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub name: &'static str,
    pub receivers: Receivers,
    /// The parameters. A role that makes no sense for a resource, such as a cube's offset, is left
    /// out for it.
    pub required: &'static [Role],
    /// The parameters that may follow. A call may stop after any of them.
    pub optional: &'static [Role],
    pub action: Action,
    /// The oldest shader model that has the method.
    pub model: ShaderModel,
    /// The target that has the method, if only one does.
    pub only: Option<Target>,
}

bitflags::bitflags! {
    /// The resource types, in groups whose members have the same methods.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Receivers: u32 {
        /// `Texture1D` and `Texture1DArray`.
        const LINES = 1;
        /// `Texture2D` and `Texture2DArray`.
        const PLANES = 1 << 1;
        /// `Texture3D`.
        const VOLUMES = 1 << 2;
        const CUBES = 1 << 3;
        const MULTISAMPLED = 1 << 4;
        const WRITABLE_MULTISAMPLED = 1 << 5;
        /// Typed buffers and writable textures.
        const UNFILTERED = 1 << 6;
        const STRUCTURED = 1 << 7;
        const WRITABLE_STRUCTURED = 1 << 8;
        const APPEND = 1 << 9;
        const CONSUME = 1 << 10;
        /// `ByteAddressBuffer`.
        const BYTES = 1 << 11;
        const WRITABLE_BYTES = 1 << 12;
        const SUBPASS = 1 << 13;
        const SUBPASS_MULTISAMPLED = 1 << 14;
        const FEEDBACK = 1 << 15;
    }
}

impl Receivers {
    /// The group of a resource. Samplers and constant buffers have no methods, and so no group.
    pub fn of(resource: Resource) -> Receivers {
        let by_access = |read, write| if resource.is_writable() { write } else { read };
        match resource.kind {
            ResourceKind::Image(Dimension::D2Ms | Dimension::D2MsArray) => {
                by_access(Self::MULTISAMPLED, Self::WRITABLE_MULTISAMPLED)
            }
            ResourceKind::Image(Dimension::Buffer) => Self::UNFILTERED,
            ResourceKind::Image(Dimension::D1 | Dimension::D1Array) => {
                by_access(Self::LINES, Self::UNFILTERED)
            }
            ResourceKind::Image(Dimension::D2 | Dimension::D2Array) => {
                by_access(Self::PLANES, Self::UNFILTERED)
            }
            ResourceKind::Image(Dimension::D3) => by_access(Self::VOLUMES, Self::UNFILTERED),
            ResourceKind::Image(Dimension::Cube | Dimension::CubeArray) => Self::CUBES,
            ResourceKind::Structured => by_access(Self::STRUCTURED, Self::WRITABLE_STRUCTURED),
            ResourceKind::Feedback(_) => Self::FEEDBACK,
            ResourceKind::Append => Self::APPEND,
            ResourceKind::Consume => Self::CONSUME,
            ResourceKind::ByteAddress => by_access(Self::BYTES, Self::WRITABLE_BYTES),
            ResourceKind::SubpassInput => Self::SUBPASS,
            ResourceKind::SubpassInputMs => Self::SUBPASS_MULTISAMPLED,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => Self::empty(),
            ResourceKind::ConstantBuffer
            | ResourceKind::TextureBuffer
            | ResourceKind::AccelerationStructure => Self::empty(),
        }
    }
}

/// What a parameter is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Sampler,
    ComparisonSampler,
    /// A sampler of either kind.
    AnySampler,
    /// The texture that a feedback texture stands for.
    Texture,
    /// Where to sample, in floats, with the array layer last.
    Location,
    /// A location without the array layer.
    Direction,
    /// A texel's coordinate, in integers.
    Texel,
    /// A texel's coordinate with its mip level last.
    TexelAndLevel,
    /// The depth that a comparison sampler compares with.
    Compare,
    Bias,
    /// The level of detail, as a float.
    Level,
    /// The number of a mip level.
    MipLevel,
    Ddx,
    Ddy,
    Offset,
    /// The least level of detail to use.
    Clamp,
    /// The index of a sample in a multisampled texel.
    Sample,
    /// The result for `CheckAccessFullyMapped`.
    Status,
    /// An element's index or a byte offset.
    Address,
    /// What is stored, of the call's value type.
    Value,
    /// The value that an atomic found.
    Original,
    // What `GetDimensions` gives.
    Width,
    Height,
    Depth,
    Levels,
    Samples,
    Count,
    Stride,
}

impl Role {
    /// Whether the parameter is `out`.
    pub fn is_out(self) -> bool {
        use Role::*;
        matches!(
            self,
            Status | Original | Width | Height | Depth | Levels | Samples | Count | Stride
        )
    }

    fn applies_to(self, resource: Resource) -> bool {
        // A resource without coordinates has no role that depends on this, so any value would do.
        let dimension = resource.addressing().unwrap_or(Dimension::Buffer);
        match self {
            Role::Sampler | Role::ComparisonSampler | Role::AnySampler => !resource.has_sampler,
            Role::Offset => !dimension.is_cube(),
            // These are the second and the third size. For an array, the last is its layer count.
            Role::Height => dimension.extents() > 1,
            Role::Depth => dimension.extents() > 2,
            _ => true,
        }
    }

    /// The type of a numeric role. The types of a sampler and of the value depend on more than the
    /// dimension, so the checker works those out.
    pub fn ty(self, dimension: Dimension) -> Ty {
        let axes = dimension.axes();
        let coordinates = dimension.coordinates();
        match self {
            Role::Location => Ty::vector(Scalar::F32, coordinates),
            Role::Direction | Role::Ddx | Role::Ddy => Ty::vector(Scalar::F32, axes),
            Role::Texel => Ty::vector(Scalar::I32, coordinates),
            Role::TexelAndLevel => Ty::vector(Scalar::I32, coordinates + 1),
            Role::Offset => Ty::vector(Scalar::I32, axes),
            Role::Compare | Role::Bias | Role::Level | Role::Clamp => Ty::FLOAT,
            Role::MipLevel | Role::Sample => Ty::INT,
            _ => Ty::UINT,
        }
    }

    /// The operand of the image op that the argument becomes, if any.
    pub fn operand(self) -> Operands {
        match self {
            Role::Sampler | Role::ComparisonSampler | Role::AnySampler => Operands::SAMPLER,
            Role::Location | Role::Direction | Role::Texel | Role::TexelAndLevel => {
                Operands::COORDINATE
            }
            Role::Texture => Operands::TEXTURE,
            Role::Compare => Operands::COMPARE,
            Role::Bias => Operands::BIAS,
            Role::Level | Role::MipLevel => Operands::LEVEL,
            Role::Ddx => Operands::DDX,
            Role::Ddy => Operands::DDY,
            Role::Offset => Operands::OFFSET,
            Role::Clamp => Operands::MIN_LEVEL,
            Role::Sample => Operands::SAMPLE,
            Role::Status => Operands::STATUS,
            _ => Operands::empty(),
        }
    }
}

/// What lowering does for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// One image op, with an operand for each argument.
    Image(Image),
    /// A comparison sample at mip level 0.
    SampleLevelZero,
    Dimensions,
    /// Loads an element of a structured buffer.
    LoadElement,
    /// Loads so many `uint` from a byte-address buffer or, with `None`, the template argument's
    /// type.
    LoadBytes(Option<u16>),
    /// Stores so many `uint` or, with `None`, a value of any type.
    StoreBytes(Option<u16>),
    /// An atomic operation on a scalar of this type in a byte-address buffer.
    Atomic(Atomic, Scalar),
    Increment,
    Decrement,
    Append,
    Consume,
}

impl Method {
    /// The parameters that the method has on this resource, and how many of them are required.
    pub fn roles(&self, resource: Resource) -> (impl Iterator<Item = Role> + Clone + use<>, usize) {
        let present = move |roles: &'static [Role]| {
            roles
                .iter()
                .copied()
                .filter(move |role| role.applies_to(resource))
        };
        (
            present(self.required).chain(present(self.optional)),
            present(self.required).count(),
        )
    }

    /// Whether the role is a scalar on every resource. A `Texture1D`'s location is not: it counts
    /// as a vector of one.
    pub fn takes_scalar(&self, role: Role) -> bool {
        use Role::*;
        match role {
            Compare | Bias | Level | MipLevel | Clamp | Sample | Address => true,
            Value => matches!(self.action, Action::Atomic(..)),
            _ => false,
        }
    }

    const fn only(self, target: Target) -> Method {
        Method {
            only: Some(target),
            ..self
        }
    }

    const fn since(self, minor: u8) -> Method {
        Method {
            model: ShaderModel(minor),
            ..self
        }
    }
}

const fn row(
    name: &'static str,
    receivers: Receivers,
    required: &'static [Role],
    optional: &'static [Role],
    action: Action,
) -> Method {
    Method {
        name,
        receivers,
        required,
        optional,
        action,
        model: ShaderModel(0),
        only: None,
    }
}

// The textures that have `Gather`, `SampleCmp`, `Sample`, and `Load` from a mip level.
const GATHERED: Receivers = Receivers::PLANES.union(Receivers::CUBES);
const COMPARED: Receivers = GATHERED.union(Receivers::LINES);
const SAMPLED: Receivers = COMPARED.union(Receivers::VOLUMES);
const MIPPED: Receivers = SAMPLED.difference(Receivers::CUBES);

const ANY_MULTISAMPLED: Receivers = Receivers::MULTISAMPLED.union(Receivers::WRITABLE_MULTISAMPLED);
const INDEXED: Receivers = Receivers::STRUCTURED.union(Receivers::WRITABLE_STRUCTURED);
const ANY_BYTES: Receivers = Receivers::BYTES.union(Receivers::WRITABLE_BYTES);

const fn gather(name: &'static str, required: &'static [Role], channel: Image) -> Method {
    row(
        name,
        GATHERED,
        required,
        &[Role::Offset, Role::Status],
        Action::Image(channel),
    )
}

/// A gather with an offset for each of its four texels.
const fn gather_apart(name: &'static str, required: &'static [Role], channel: Image) -> Method {
    row(
        name,
        Receivers::PLANES,
        required,
        &[Role::Status],
        Action::Image(channel),
    )
}

const fn feedback(
    name: &'static str,
    required: &'static [Role],
    optional: &'static [Role],
) -> Method {
    row(
        name,
        Receivers::FEEDBACK,
        required,
        optional,
        Action::Image(Image::Feedback),
    )
    .since(5)
    .only(Target::Dxil)
}

const fn atomic(name: &'static str, op: Atomic, scalar: Scalar) -> Method {
    let required: &[Role] = match op {
        Atomic::CompareExchange => &[Role::Address, Role::Value, Role::Value],
        _ => &[Role::Address, Role::Value],
    };
    let optional = &[Role::Original];
    row(
        name,
        Receivers::WRITABLE_BYTES,
        required,
        optional,
        Action::Atomic(op, scalar),
    )
}

/// A comparing exchange that does not give back what was there.
const fn compare_store(name: &'static str, scalar: Scalar) -> Method {
    Method {
        optional: &[],
        ..atomic(name, Atomic::CompareExchange, scalar)
    }
}

/// Each row has a name, the resources, the required and the optional parameters, and the action.
#[rustfmt::skip]
pub static TABLE: &[Method] = {
    use Image::{GatherAlpha, GatherBlue, GatherGreen, GatherRed};
    use Role::*;
    use Scalar::{F32, U32, U64};
    const SAMPLE: Action = Action::Image(Image::Sample);
    const LOAD: Action = Action::Image(Image::Load);
    const PLAIN: &[Role] = &[Sampler, Location];
    const COMPARING: &[Role] = &[ComparisonSampler, Location, Compare];
    const APART: &[Role] = &[Sampler, Location, Offset, Offset, Offset, Offset];
    const COMPARING_APART: &[Role] = &[ComparisonSampler, Location, Compare, Offset, Offset, Offset, Offset];
    &[
        row("Sample", SAMPLED, PLAIN, &[Offset, Clamp, Status], SAMPLE),
        row("SampleLevel", SAMPLED, &[Sampler, Location, Level], &[Offset, Status], SAMPLE),
        row("SampleBias", SAMPLED, &[Sampler, Location, Bias], &[Offset, Clamp, Status], SAMPLE),
        row("SampleGrad", SAMPLED, &[Sampler, Location, Ddx, Ddy], &[Offset, Clamp, Status], SAMPLE),
        row("SampleCmp", COMPARED, COMPARING, &[Offset, Clamp, Status], SAMPLE),
        row("SampleCmpLevelZero", COMPARED, COMPARING, &[Offset, Status], Action::SampleLevelZero),
        row("SampleCmpLevel", COMPARED, &[ComparisonSampler, Location, Compare, Level], &[Offset, Status], SAMPLE).since(7),
        row("SampleCmpBias", COMPARED, &[ComparisonSampler, Location, Compare, Bias], &[Offset, Clamp, Status], SAMPLE).since(8),
        row("SampleCmpGrad", COMPARED, &[ComparisonSampler, Location, Compare, Ddx, Ddy], &[Offset, Clamp, Status], SAMPLE).since(8),
        row("CalculateLevelOfDetail", SAMPLED, &[AnySampler, Direction], &[], Action::Image(Image::ClampedLod)),
        row("CalculateLevelOfDetailUnclamped", SAMPLED, &[AnySampler, Direction], &[], Action::Image(Image::UnclampedLod)),
        gather("Gather", PLAIN, GatherRed),
        gather("GatherRed", PLAIN, GatherRed),
        gather("GatherGreen", PLAIN, GatherGreen),
        gather("GatherBlue", PLAIN, GatherBlue),
        gather("GatherAlpha", PLAIN, GatherAlpha),
        gather("GatherCmp", COMPARING, GatherRed),
        gather("GatherCmpRed", COMPARING, GatherRed),
        gather("GatherCmpGreen", COMPARING, GatherGreen).only(Target::Dxil),
        gather("GatherCmpBlue", COMPARING, GatherBlue).only(Target::Dxil),
        gather("GatherCmpAlpha", COMPARING, GatherAlpha).only(Target::Dxil),
        gather_apart("GatherRed", APART, GatherRed),
        gather_apart("GatherGreen", APART, GatherGreen),
        gather_apart("GatherBlue", APART, GatherBlue),
        gather_apart("GatherAlpha", APART, GatherAlpha),
        gather_apart("GatherCmpRed", COMPARING_APART, GatherRed),
        gather_apart("GatherCmpGreen", COMPARING_APART, GatherGreen).only(Target::Dxil),
        gather_apart("GatherCmpBlue", COMPARING_APART, GatherBlue).only(Target::Dxil),
        gather_apart("GatherCmpAlpha", COMPARING_APART, GatherAlpha).only(Target::Dxil),
        row("GatherRaw", Receivers::PLANES, PLAIN, &[Offset, Status], Action::Image(Image::GatherRaw)).since(7).only(Target::Dxil),
        feedback("WriteSamplerFeedback", &[Texture, Sampler, Location], &[Clamp]),
        feedback("WriteSamplerFeedbackBias", &[Texture, Sampler, Location, Bias], &[Clamp]),
        feedback("WriteSamplerFeedbackGrad", &[Texture, Sampler, Location, Ddx, Ddy], &[Clamp]),
        feedback("WriteSamplerFeedbackLevel", &[Texture, Sampler, Location, Level], &[]),
        row("Load", MIPPED, &[TexelAndLevel], &[Offset, Status], LOAD),
        row("Load", Receivers::MULTISAMPLED, &[Texel, Sample], &[Offset, Status], LOAD),
        row("Load", Receivers::WRITABLE_MULTISAMPLED, &[Texel, Sample], &[Status], LOAD).since(7),
        row("Load", Receivers::UNFILTERED, &[Texel], &[Status], LOAD),
        row("Load", INDEXED, &[Address], &[], Action::LoadElement),
        row("Load", INDEXED, &[Address, Status], &[], Action::LoadElement).only(Target::Dxil),
        row("Load", ANY_BYTES, &[Address], &[], Action::LoadBytes(None)),
        row("Load", ANY_BYTES, &[Address, Status], &[], Action::LoadBytes(None)).only(Target::Dxil),
        row("Load2", ANY_BYTES, &[Address], &[], Action::LoadBytes(Some(2))),
        row("Load2", ANY_BYTES, &[Address, Status], &[], Action::LoadBytes(Some(2))).only(Target::Dxil),
        row("Load3", ANY_BYTES, &[Address], &[], Action::LoadBytes(Some(3))),
        row("Load3", ANY_BYTES, &[Address, Status], &[], Action::LoadBytes(Some(3))).only(Target::Dxil),
        row("Load4", ANY_BYTES, &[Address], &[], Action::LoadBytes(Some(4))),
        row("Load4", ANY_BYTES, &[Address, Status], &[], Action::LoadBytes(Some(4))).only(Target::Dxil),
        row("Store", Receivers::WRITABLE_BYTES, &[Address, Value], &[], Action::StoreBytes(None)),
        row("Store2", Receivers::WRITABLE_BYTES, &[Address, Value], &[], Action::StoreBytes(Some(2))),
        row("Store3", Receivers::WRITABLE_BYTES, &[Address, Value], &[], Action::StoreBytes(Some(3))),
        row("Store4", Receivers::WRITABLE_BYTES, &[Address, Value], &[], Action::StoreBytes(Some(4))),
        row("SubpassLoad", Receivers::SUBPASS, &[], &[], LOAD),
        row("SubpassLoad", Receivers::SUBPASS_MULTISAMPLED, &[Sample], &[], LOAD),
        row("GetSamplePosition", ANY_MULTISAMPLED, &[Sample], &[], Action::Image(Image::SamplePosition)),
        row("GetDimensions", SAMPLED.union(Receivers::UNFILTERED), &[Width, Height, Depth], &[], Action::Dimensions),
        row("GetDimensions", SAMPLED, &[MipLevel, Width, Height, Depth, Levels], &[], Action::Dimensions),
        row("GetDimensions", ANY_MULTISAMPLED, &[Width, Height, Depth, Samples], &[], Action::Dimensions),
        row("GetDimensions", INDEXED.union(Receivers::APPEND).union(Receivers::CONSUME), &[Count, Stride], &[], Action::Dimensions),
        row("GetDimensions", ANY_BYTES, &[Count], &[], Action::Dimensions),
        row("IncrementCounter", Receivers::WRITABLE_STRUCTURED, &[], &[], Action::Increment),
        row("DecrementCounter", Receivers::WRITABLE_STRUCTURED, &[], &[], Action::Decrement),
        row("Append", Receivers::APPEND, &[Value], &[], Action::Append),
        row("Consume", Receivers::CONSUME, &[], &[], Action::Consume),
        atomic("InterlockedAdd", Atomic::Add, U32),
        atomic("InterlockedAnd", Atomic::And, U32),
        atomic("InterlockedOr", Atomic::Or, U32),
        atomic("InterlockedXor", Atomic::Xor, U32),
        atomic("InterlockedMin", Atomic::Min, U32),
        atomic("InterlockedMax", Atomic::Max, U32),
        atomic("InterlockedExchange", Atomic::Exchange, U32),
        atomic("InterlockedCompareExchange", Atomic::CompareExchange, U32),
        compare_store("InterlockedCompareStore", U32),
        atomic("InterlockedAdd64", Atomic::Add, U64).since(6),
        atomic("InterlockedAnd64", Atomic::And, U64).since(6),
        atomic("InterlockedOr64", Atomic::Or, U64).since(6),
        atomic("InterlockedXor64", Atomic::Xor, U64).since(6),
        atomic("InterlockedMin64", Atomic::Min, U64).since(6),
        atomic("InterlockedMax64", Atomic::Max, U64).since(6),
        atomic("InterlockedExchange64", Atomic::Exchange, U64).since(6),
        atomic("InterlockedCompareExchange64", Atomic::CompareExchange, U64).since(6),
        compare_store("InterlockedCompareStore64", U64).since(6),
        atomic("InterlockedExchangeFloat", Atomic::Exchange, F32),
        atomic("InterlockedCompareExchangeFloatBitwise", Atomic::CompareExchange, F32),
        compare_store("InterlockedCompareStoreFloatBitwise", F32),
    ]
};

/// The methods that a resource has.
pub fn of(resource: Resource) -> impl Iterator<Item = &'static Method> + Clone {
    let receiver = Receivers::of(resource);
    TABLE
        .iter()
        .filter(move |method| method.receivers.intersects(receiver))
}

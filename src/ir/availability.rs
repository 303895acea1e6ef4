//! The stages and the first shader model that have each feature of HLSL.
//!
//! Three places need these facts. The table of intrinsics rejects a call in too old a shader model,
//! the check of stages rejects an op in the wrong stage, and the table of DXIL opcodes records what
//! Direct3D's validator demands. A feature is listed here when it concerns more than one of them.
//!
//! An HLSL intrinsic and the DXIL opcode of the same name do not always have the same availability.
//! Those differences are facts about DXIL, and stand in its table:
//!
//! - `IsHelperLane`, `QuadAny` and `QuadAll` are in every shader model, although their opcodes came
//!   with 6.6 and 6.7. The back end emulates them before that.
//! - The opcode of `HitKind` is valid in an intersection shader, but the intrinsic is not.
//! - DXIL has derivatives in compute, mesh and amplification shaders only from 6.6 on.
//! - DXIL counts an exported function as a stage.

use crate::target::{ShaderModel, Stages};

/// Where a feature can be used.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    /// The first shader model that has the feature. Only DXIL enforces it.
    pub model: ShaderModel,
    pub stages: Stages,
}

/// A feature that these stages have from shader model 6.`minor` on.
const fn since(minor: u8, stages: Stages) -> Feature {
    Feature {
        model: ShaderModel(minor),
        stages,
    }
}

const EVERY_STAGE: Stages = Stages::all();

// Arithmetic.

/// Vectors of more than four elements. From the same model on, DXIL computes on whole vectors.
pub const LONG_VECTORS: Feature = since(9, EVERY_STAGE);
/// DXIL's own `isfinite` and `isnormal`, and the 16-bit forms of those, `isnan` and `isinf`. For
/// older models they are emulated.
pub const FLOAT_CLASSES: Feature = since(9, EVERY_STAGE);

// Pixels and quads.

/// `discard` and `clip`.
pub const DISCARD: Feature = since(0, Stages::PIXEL);
/// `EvaluateAttributeAtSample`, `EvaluateAttributeCentroid` and `EvaluateAttributeSnapped`.
pub const INTERPOLATION: Feature = since(0, Stages::PIXEL);
/// `GetAttributeAtVertex`.
pub const ATTRIBUTE_AT_VERTEX: Feature = since(1, INTERPOLATION.stages);
/// Whatever needs threads in 2x2 quads: derivatives, and samples that choose their own mip level.
pub const QUADS: Feature = since(0, Stages::PIXEL.union(Stages::GROUPS));

// Mesh shading.

/// `SetMeshOutputCounts`, and a mesh shader's payload and outputs.
pub const MESH_OUTPUT: Feature = since(5, Stages::MESH);
/// `DispatchMesh`.
pub const DISPATCH_MESH: Feature = since(5, Stages::AMPLIFICATION);

// Ray tracing.

const HIT_STAGES: Stages = Stages::ANY_HIT.union(Stages::CLOSEST_HIT);
const TRACING_STAGES: Stages = Stages::RAY_GENERATION
    .union(Stages::CLOSEST_HIT)
    .union(Stages::MISS);

/// `TraceRay`.
pub const TRACE_RAY: Feature = since(3, TRACING_STAGES);
/// `CallShader`.
pub const CALL_SHADER: Feature = since(3, TRACING_STAGES.union(Stages::CALLABLE));
/// `ReportHit`.
pub const REPORT_HIT: Feature = since(3, Stages::INTERSECTION);
/// `AcceptHitAndEndSearch` and `IgnoreHit`.
pub const ACCEPT_OR_IGNORE_HIT: Feature = since(3, Stages::ANY_HIT);
/// `DispatchRaysIndex` and `DispatchRaysDimensions`.
pub const RAY_DISPATCH: Feature = since(3, Stages::RAYS);
/// `HitKind`.
pub const HIT_KIND: Feature = since(3, HIT_STAGES);
/// What describes the object that a ray meets, such as `InstanceID` and `ObjectToWorld`.
pub const HIT_OBJECT: Feature = since(3, HIT_STAGES.union(Stages::INTERSECTION));
/// `GeometryIndex`.
pub const GEOMETRY_INDEX: Feature = since(5, HIT_OBJECT.stages);
/// What describes the ray itself, such as `WorldRayOrigin` and `RayTCurrent`.
pub const CURRENT_RAY: Feature = since(3, HIT_OBJECT.stages.union(Stages::MISS));
/// `RayQuery` and its methods.
pub const RAY_QUERY: Feature = since(5, EVERY_STAGE);
/// The flags of opacity micromaps, such as the second argument of `RayQuery`.
pub const OPACITY_MICROMAPS: Feature = since(9, EVERY_STAGE);
/// `dx::HitObject` and its functions.
pub const DX_HIT_OBJECT: Feature = since(9, TRACING_STAGES);
/// `dx::MaybeReorderThread`, and a `Barrier` with `REORDER_SCOPE`.
pub const REORDER: Feature = since(9, Stages::RAY_GENERATION);

// Work graphs.

/// A node's input, outputs and records, and `GetRemainingRecursionLevels`.
pub const WORK_GRAPHS: Feature = since(8, Stages::NODE);

// Features of every stage.

/// `dot2add`, `dot4add_i8packed` and `dot4add_u8packed`.
pub const PACKED_DOT: Feature = since(4, EVERY_STAGE);
/// `WaveMatch` and the `WaveMultiPrefix…` intrinsics.
pub const WAVE_PARTITIONS: Feature = since(5, EVERY_STAGE);
/// The `pack_…` and `unpack_…` intrinsics.
pub const PACKED_BYTES: Feature = since(6, EVERY_STAGE);
/// A texel offset that is not a constant. Its low four bits count, as a signed number.
pub const VARIABLE_TEXEL_OFFSETS: Feature = since(7, EVERY_STAGE);
/// `Barrier`, which takes its kinds of memory and its scope as flags.
pub const BARRIER_BY_FLAGS: Feature = since(8, EVERY_STAGE);

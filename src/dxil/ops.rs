//! The rules for using each DXIL op: the stages and shader models in which the validator accepts
//! it, and the attributes that its function must have.
//!
//! The ops themselves are listed in `llvm/opcodes.rs`. The rules are apart from that table because
//! most of them come from HLSL's own, in `ir::availability`, and `llvm/` does not know the IR.

use super::llvm::FunctionAttributes;
pub use super::llvm::{Effect, Op};
use super::shader_kind::ShaderKinds;
use crate::ir::availability::{self as hlsl, Feature};
use crate::target::{ShaderModel, Stage};

/// The first shader model in which a thread group can take derivatives is 6.6.
const THREAD_GROUP_DERIVATIVES_MINOR: u8 = 6;

impl Op {
    /// Returns the N of 6.N, the first shader model that has the op in any kind of shader.
    pub fn model(self) -> u8 {
        self.availability().minor
    }

    /// Returns the kinds of shader that may use the op.
    pub fn kinds(self) -> ShaderKinds {
        self.availability().kinds
    }

    /// Returns the first shader model in which `stage` may use the op, or `None` if it never may.
    /// A function that a library exports has no stage.
    pub fn first_model(self, stage: Option<Stage>) -> Option<ShaderModel> {
        let Availability { mut minor, kinds } = self.availability();
        if !kinds.includes(stage) {
            return None;
        }
        if self.takes_derivatives() && ShaderKinds::THREAD_GROUP.includes(stage) {
            minor = minor.max(THREAD_GROUP_DERIVATIVES_MINOR);
        }
        Some(ShaderModel(minor))
    }

    /// Returns the attributes that the op's `dx.op` function is declared with.
    pub fn attributes(self) -> FunctionAttributes {
        match self.effect() {
            _ if self == Op::HitAttributes => FunctionAttributes::ArgumentMemoryOnly,
            Effect::Pure | Effect::Derivative => FunctionAttributes::ReadNone,
            Effect::ReadsConstants | Effect::Reads | Effect::ImplicitLevel => {
                FunctionAttributes::ReadOnly
            }
            Effect::Ends => FunctionAttributes::NoReturn,
            Effect::Wave | Effect::Allocates | Effect::Writes => FunctionAttributes::WritesMemory,
            Effect::Barrier => FunctionAttributes::NoDuplicate,
        }
    }

    /// Returns where the op is valid. Each row has some ops, and then their availability.
    #[rustfmt::skip]
    fn availability(self) -> Availability {
        use Op::*;
        match self {
            // These ops follow the rule of the HLSL feature that they implement.
            Sample | SampleBias | SampleCmp | CalculateLOD | DerivCoarseX | DerivCoarseY
            | DerivFineX | DerivFineY | QuadReadLaneAt | QuadReadAcross => QUADS,
            Discard => like(hlsl::DISCARD),
            EvalSnapped | EvalSampleIndex | EvalCentroid => like(hlsl::INTERPOLATION),
            AttributeAtVertex => like(hlsl::ATTRIBUTE_AT_VERTEX),
            InstanceID | InstanceIndex | ObjectRayOrigin | ObjectRayDirection | ObjectToWorld
            | WorldToObject | PrimitiveIndex => like(hlsl::HIT_OBJECT).or_exported(),
            HitKind => HIT_KIND,
            RayFlags | WorldRayOrigin | WorldRayDirection | RayTMin | RayTCurrent
            => like(hlsl::CURRENT_RAY).or_exported(),
            DispatchRaysIndex | DispatchRaysDimensions => like(hlsl::RAY_DISPATCH).or_exported(),
            IgnoreHit | AcceptHitAndEndSearch => like(hlsl::ACCEPT_OR_IGNORE_HIT),
            TraceRay => like(hlsl::TRACE_RAY).or_exported(),
            ReportHit => like(hlsl::REPORT_HIT).or_exported(),
            CallShader => like(hlsl::CALL_SHADER).or_exported(),
            Dot2AddHalf | Dot4AddI8Packed | Dot4AddU8Packed => like(hlsl::PACKED_DOT),
            WaveMatch | WaveMultiPrefix | WaveMultiPrefixBitCount => like(hlsl::WAVE_PARTITIONS),
            SetMeshOutputCounts | EmitIndices | GetMeshPayload | StoreVertexOutput
            | StorePrimitiveOutput => like(hlsl::MESH_OUTPUT),
            DispatchMesh => like(hlsl::DISPATCH_MESH),
            AllocateRayQuery | TraceRayInline | Proceed | Abort | CommitTriangleHit
            | CommitProceduralHit | CommittedStatus | CandidateType | CandidateObjectToWorld
            | CandidateWorldToObject | CommittedObjectToWorld | CommittedWorldToObject
            | CandidateNonOpaque | CandidateFrontFace | CommittedFrontFace | CandidateBarycentrics
            | CommittedBarycentrics | QueryRayFlags | QueryWorldRayOrigin | QueryWorldRayDirection
            | QueryRayTMin | CandidateRayT | CommittedRayT | CandidateInstanceIndex
            | CandidateInstanceID | CandidateGeometryIndex | CandidatePrimitiveIndex
            | CandidateObjectRayOrigin | CandidateObjectRayDirection | CommittedInstanceIndex
            | CommittedInstanceID | CommittedGeometryIndex | CommittedPrimitiveIndex
            | CommittedObjectRayOrigin | CommittedObjectRayDirection | CandidateContribution
            | CommittedContribution => like(hlsl::RAY_QUERY),
            AllocateRayQuery2 => like(hlsl::OPACITY_MICROMAPS),
            HitTraceRay | HitFromQuery | HitFromQueryWithAttributes | HitMakeMiss | HitMakeNop
            | HitInvoke | HitIsMiss | HitIsHit | HitIsNop | HitRayFlags | HitRayTMin
            | HitRayTCurrent | HitWorldRayOrigin | HitWorldRayDirection | HitObjectRayOrigin
            | HitObjectRayDirection | HitObjectToWorld | HitWorldToObject | HitGeometryIndex
            | HitInstanceIndex | HitInstanceID | HitPrimitiveIndex | HitHitKind
            | HitShaderTableIndex | HitSetShaderTableIndex | HitRootConstant | HitAttributes
            => like(hlsl::DX_HIT_OBJECT).or_exported(),
            MaybeReorderThread => like(hlsl::REORDER).or_exported(),
            GeometryIndex => like(hlsl::GEOMETRY_INDEX).or_exported(),
            Unpack4x8 | Pack4x8 => like(hlsl::PACKED_BYTES),
            RawBufferVectorLoad | RawBufferVectorStore | VectorReduceAnd | VectorReduceOr | FDot
            => ANY.since(hlsl::LONG_VECTORS.model.0),
            BarrierByMemoryType | BarrierByMemoryHandle => like(hlsl::BARRIER_BY_FLAGS),
            AllocateNodeOutputRecords | GetNodeRecordPtr | IncrementOutputCount | OutputComplete
            | GetInputRecordCount | FinishedCrossGroupSharing | BarrierByNodeRecordHandle
            | CreateNodeOutputHandle | IndexNodeHandle | AnnotateNodeHandle
            | CreateNodeInputRecordHandle | AnnotateNodeRecordHandle | NodeOutputIsValid
            | GetRemainingRecursionLevels => like(hlsl::WORK_GRAPHS),

            // The rest have no intrinsic of their own, or have one that is emulated in older shader
            // models, as `IsHelperLane` is. First come those that only need a certain stage.
            RenderTargetGetSamplePosition | RenderTargetGetSampleCount | SampleIndex | Coverage
            | InnerCoverage => PIXEL,
            ThreadId | GroupId | ThreadIdInGroup | FlattenedThreadIdInGroup => THREAD_GROUP,
            EmitStream | CutStream | GsInstanceID => GEOMETRY,
            LoadOutputControlPoint | LoadPatchConstant => TESSELLATION,
            DomainLocation => DOMAIN,
            StorePatchConstant | OutputControlPointID => HULL,
            PrimitiveID => PRIMITIVE_STAGES,

            // These ops came after shader model 6.0.
            ViewID => VIEW_STAGES.since(1),
            RawBufferLoad | RawBufferStore => ANY.since(2),
            CreateHandleForLib => ANY.since(3),
            WriteSamplerFeedback | WriteSamplerFeedbackBias => PIXEL.or_exported().since(5),
            WriteSamplerFeedbackLevel | WriteSamplerFeedbackGrad => ANY.since(5),
            AnnotateHandle | CreateHandleFromBinding | CreateHandleFromHeap | IsHelperLane
            => ANY.since(6),
            TextureGatherRaw | SampleCmpLevel | TextureStoreSample => ANY.since(7),
            QuadVote => QUADS.since(7),
            SampleCmpGrad => ANY.since(8),
            SampleCmpBias => QUADS.since(8),
            StartVertexLocation | StartInstanceLocation => VERTEX.since(8),

            // Every other op is valid everywhere.
            _ => ANY,
        }
    }
}

/// The shader models and the kinds of shader in which the validator accepts an op.
#[derive(Clone, Copy)]
struct Availability {
    /// The N of the first shader model, 6.N.
    minor: u8,
    kinds: ShaderKinds,
}

/// Returns the availability of an op that these kinds of shader have in every shader model.
const fn only_in(kinds: ShaderKinds) -> Availability {
    Availability { minor: 0, kinds }
}

/// Returns the availability of an op that is valid wherever HLSL has `feature`.
const fn like(feature: Feature) -> Availability {
    Availability {
        minor: feature.model.0,
        kinds: ShaderKinds::of_stages(feature.stages),
    }
}

impl Availability {
    /// Makes 6.`minor` the first shader model.
    const fn since(self, minor: u8) -> Availability {
        Availability { minor, ..self }
    }

    /// Allows more kinds of shader.
    const fn or(self, kinds: ShaderKinds) -> Availability {
        Availability {
            kinds: self.kinds.union(kinds),
            ..self
        }
    }

    /// Allows exported functions too. Using the op narrows the stages that such a function can be
    /// linked into.
    const fn or_exported(self) -> Availability {
        self.or(ShaderKinds::LIBRARY)
    }
}

const ANY: Availability = only_in(ShaderKinds::all());
const PIXEL: Availability = only_in(ShaderKinds::PIXEL);
const VERTEX: Availability = only_in(ShaderKinds::VERTEX);
const GEOMETRY: Availability = only_in(ShaderKinds::GEOMETRY);
const HULL: Availability = only_in(ShaderKinds::HULL);
const DOMAIN: Availability = only_in(ShaderKinds::DOMAIN);
const THREAD_GROUP: Availability = only_in(ShaderKinds::THREAD_GROUP);
const TESSELLATION: Availability = HULL.or(ShaderKinds::DOMAIN);
/// The stages that get the index of their primitive from an op.
const PRIMITIVE_STAGES: Availability = TESSELLATION.or(ShaderKinds::GEOMETRY);
/// The stages that can read `SV_ViewID`.
const VIEW_STAGES: Availability = PRIMITIVE_STAGES
    .or(ShaderKinds::VERTEX)
    .or(ShaderKinds::PIXEL)
    .or(ShaderKinds::MESH);
/// The kinds of shader whose threads can form 2x2 quads.
const QUADS: Availability = like(hlsl::QUADS).or_exported();
/// The validator accepts `HitKind` in an intersection shader, although HLSL does not.
const HIT_KIND: Availability = like(hlsl::HIT_KIND)
    .or(ShaderKinds::INTERSECTION)
    .or_exported();

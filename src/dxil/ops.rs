//! The `dx.op` operations. A call's operands give the function its type, so a row needs no signature.

use super::kind::Kinds;
use super::llvm::Attributes;
use crate::target::{ShaderModel, Stage};

/// What an op does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    /// It reads memory that cannot change while the shader runs.
    ReadsConstants,
    Reads,
    /// It takes differences across a quad.
    Derivative,
    /// It reads a texture at a level that derivatives choose.
    ImplicitLevel,
    /// It depends on which lanes of the wave are active.
    Wave,
    /// It makes something new each time, which need not be made if nothing uses it.
    Allocates,
    Writes,
    Barrier,
    /// It ends the shader.
    Ends,
}

const ANY: Kinds = Kinds::all();
const PIXEL: Kinds = Kinds::PIXEL;
const VERTEX: Kinds = Kinds::VERTEX;
const GEOMETRY: Kinds = Kinds::GEOMETRY;
const HULL: Kinds = Kinds::HULL;
const DOMAIN: Kinds = Kinds::DOMAIN;
const MESH: Kinds = Kinds::MESH;
const AMPLIFICATION: Kinds = Kinds::AMPLIFICATION;
const ANY_HIT: Kinds = Kinds::ANY_HIT;
const GROUPS: Kinds = Kinds::GROUPS;
const PATCHES: Kinds = HULL.union(DOMAIN);
const PRIMITIVES: Kinds = PATCHES.union(GEOMETRY);
const VIEWS: Kinds = PRIMITIVES.union(VERTEX).union(PIXEL).union(MESH);
// An exported function may use the rest too, and that narrows what it can be linked into.
const FEEDBACK: Kinds = Kinds::LIBRARY.union(PIXEL);
const QUADS: Kinds = FEEDBACK.union(GROUPS);
const RAYS: Kinds = Kinds::LIBRARY.union(Kinds::RAYS);
const INTERSECTION: Kinds = Kinds::LIBRARY.union(Kinds::INTERSECTION);
const HITS: Kinds = INTERSECTION.union(ANY_HIT).union(Kinds::CLOSEST_HIT);
const TRACED: Kinds = HITS.union(Kinds::MISS);
const CALLERS: Kinds = RAYS.difference(Kinds::INTERSECTION).difference(ANY_HIT);
const TRACERS: Kinds = CALLERS.difference(Kinds::CALLABLE);

macro_rules! ops {
    ($($name:ident = $number:literal, $class:literal, $effect:ident, $model:literal, $stages:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($name = $number,)*
        }

        impl Op {
            fn row(self) -> (&'static str, Effect, u8, Kinds) {
                match self {
                    $(Op::$name => ($class, Effect::$effect, $model, $stages),)*
                }
            }
        }
    };
}

// The number, the function that is called, the effect, the first shader model 6.N, and the stages.
ops! {
    LoadInput = 4, "loadInput", Pure, 0, ANY;
    StoreOutput = 5, "storeOutput", Writes, 0, ANY;
    FAbs = 6, "unary", Pure, 0, ANY;
    Saturate = 7, "unary", Pure, 0, ANY;
    IsNaN = 8, "isSpecialFloat", Pure, 0, ANY;
    IsInf = 9, "isSpecialFloat", Pure, 0, ANY;
    Cos = 12, "unary", Pure, 0, ANY;
    Sin = 13, "unary", Pure, 0, ANY;
    Tan = 14, "unary", Pure, 0, ANY;
    Acos = 15, "unary", Pure, 0, ANY;
    Asin = 16, "unary", Pure, 0, ANY;
    Atan = 17, "unary", Pure, 0, ANY;
    Hcos = 18, "unary", Pure, 0, ANY;
    Hsin = 19, "unary", Pure, 0, ANY;
    Htan = 20, "unary", Pure, 0, ANY;
    Exp = 21, "unary", Pure, 0, ANY;
    Frc = 22, "unary", Pure, 0, ANY;
    Log = 23, "unary", Pure, 0, ANY;
    Sqrt = 24, "unary", Pure, 0, ANY;
    Rsqrt = 25, "unary", Pure, 0, ANY;
    RoundEven = 26, "unary", Pure, 0, ANY;
    RoundDown = 27, "unary", Pure, 0, ANY;
    RoundUp = 28, "unary", Pure, 0, ANY;
    RoundToZero = 29, "unary", Pure, 0, ANY;
    Bfrev = 30, "unary", Pure, 0, ANY;
    Countbits = 31, "unaryBits", Pure, 0, ANY;
    FirstbitLo = 32, "unaryBits", Pure, 0, ANY;
    FirstbitHi = 33, "unaryBits", Pure, 0, ANY;
    FirstbitSHi = 34, "unaryBits", Pure, 0, ANY;
    FMax = 35, "binary", Pure, 0, ANY;
    FMin = 36, "binary", Pure, 0, ANY;
    IMax = 37, "binary", Pure, 0, ANY;
    IMin = 38, "binary", Pure, 0, ANY;
    UMax = 39, "binary", Pure, 0, ANY;
    UMin = 40, "binary", Pure, 0, ANY;
    FMad = 46, "tertiary", Pure, 0, ANY;
    Fma = 47, "tertiary", Pure, 0, ANY;
    IMad = 48, "tertiary", Pure, 0, ANY;
    UMad = 49, "tertiary", Pure, 0, ANY;
    Dot2 = 54, "dot2", Pure, 0, ANY;
    Dot3 = 55, "dot3", Pure, 0, ANY;
    Dot4 = 56, "dot4", Pure, 0, ANY;
    CreateHandle = 57, "createHandle", ReadsConstants, 0, ANY;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", ReadsConstants, 0, ANY;
    Sample = 60, "sample", ImplicitLevel, 0, QUADS;
    SampleBias = 61, "sampleBias", ImplicitLevel, 0, QUADS;
    SampleLevel = 62, "sampleLevel", ReadsConstants, 0, ANY;
    SampleGrad = 63, "sampleGrad", ReadsConstants, 0, ANY;
    SampleCmp = 64, "sampleCmp", ImplicitLevel, 0, QUADS;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", ReadsConstants, 0, ANY;
    TextureLoad = 66, "textureLoad", Reads, 0, ANY;
    TextureStore = 67, "textureStore", Writes, 0, ANY;
    BufferLoad = 68, "bufferLoad", Reads, 0, ANY;
    BufferStore = 69, "bufferStore", Writes, 0, ANY;
    BufferUpdateCounter = 70, "bufferUpdateCounter", Writes, 0, ANY;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", ReadsConstants, 0, ANY;
    GetDimensions = 72, "getDimensions", ReadsConstants, 0, ANY;
    TextureGather = 73, "textureGather", ReadsConstants, 0, ANY;
    TextureGatherCmp = 74, "textureGatherCmp", ReadsConstants, 0, ANY;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", ReadsConstants, 0, ANY;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", ReadsConstants, 0, PIXEL;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", ReadsConstants, 0, PIXEL;
    AtomicBinary = 78, "atomicBinOp", Writes, 0, ANY;
    AtomicCompareExchange = 79, "atomicCompareExchange", Writes, 0, ANY;
    Barrier = 80, "barrier", Barrier, 0, ANY;
    CalculateLOD = 81, "calculateLOD", ImplicitLevel, 0, QUADS;
    Discard = 82, "discard", Writes, 0, PIXEL;
    DerivCoarseX = 83, "unary", Derivative, 0, QUADS;
    DerivCoarseY = 84, "unary", Derivative, 0, QUADS;
    DerivFineX = 85, "unary", Derivative, 0, QUADS;
    DerivFineY = 86, "unary", Derivative, 0, QUADS;
    EvalSnapped = 87, "evalSnapped", Pure, 0, PIXEL;
    EvalSampleIndex = 88, "evalSampleIndex", Pure, 0, PIXEL;
    EvalCentroid = 89, "evalCentroid", Pure, 0, PIXEL;
    SampleIndex = 90, "sampleIndex", Pure, 0, PIXEL;
    Coverage = 91, "coverage", Pure, 0, PIXEL;
    InnerCoverage = 92, "innerCoverage", Pure, 0, PIXEL;
    ThreadId = 93, "threadId", Pure, 0, GROUPS;
    GroupId = 94, "groupId", Pure, 0, GROUPS;
    ThreadIdInGroup = 95, "threadIdInGroup", Pure, 0, GROUPS;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", Pure, 0, GROUPS;
    EmitStream = 97, "emitStream", Writes, 0, GEOMETRY;
    CutStream = 98, "cutStream", Writes, 0, GEOMETRY;
    GsInstanceID = 100, "gsInstanceID", Pure, 0, GEOMETRY;
    MakeDouble = 101, "makeDouble", Pure, 0, ANY;
    SplitDouble = 102, "splitDouble", Pure, 0, ANY;
    LoadOutputControlPoint = 103, "loadOutputControlPoint", Pure, 0, PATCHES;
    LoadPatchConstant = 104, "loadPatchConstant", Pure, 0, PATCHES;
    DomainLocation = 105, "domainLocation", Pure, 0, DOMAIN;
    StorePatchConstant = 106, "storePatchConstant", Writes, 0, HULL;
    OutputControlPointID = 107, "outputControlPointID", Pure, 0, HULL;
    PrimitiveID = 108, "primitiveID", Pure, 0, PRIMITIVES;
    WaveIsFirstLane = 110, "waveIsFirstLane", Wave, 0, ANY;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", Reads, 0, ANY;
    WaveGetLaneCount = 112, "waveGetLaneCount", Pure, 0, ANY;
    WaveAnyTrue = 113, "waveAnyTrue", Wave, 0, ANY;
    WaveAllTrue = 114, "waveAllTrue", Wave, 0, ANY;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", Wave, 0, ANY;
    WaveActiveBallot = 116, "waveActiveBallot", Wave, 0, ANY;
    WaveReadLaneAt = 117, "waveReadLaneAt", Wave, 0, ANY;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", Wave, 0, ANY;
    WaveActive = 119, "waveActiveOp", Wave, 0, ANY;
    WaveActiveBit = 120, "waveActiveBit", Wave, 0, ANY;
    WavePrefix = 121, "wavePrefixOp", Wave, 0, ANY;
    QuadReadLaneAt = 122, "quadReadLaneAt", Wave, 0, QUADS;
    QuadReadAcross = 123, "quadOp", Wave, 0, QUADS;
    LegacyF32ToF16 = 130, "legacyF32ToF16", Pure, 0, ANY;
    LegacyF16ToF32 = 131, "legacyF16ToF32", Pure, 0, ANY;
    WaveAllBitCount = 135, "waveAllOp", Wave, 0, ANY;
    WavePrefixBitCount = 136, "wavePrefixOp", Wave, 0, ANY;
    AttributeAtVertex = 137, "attributeAtVertex", Pure, 1, PIXEL;
    ViewID = 138, "viewID", Pure, 1, VIEWS;
    RawBufferLoad = 139, "rawBufferLoad", Reads, 2, ANY;
    RawBufferStore = 140, "rawBufferStore", Writes, 2, ANY;
    InstanceID = 141, "instanceID", Pure, 3, HITS;
    InstanceIndex = 142, "instanceIndex", Pure, 3, HITS;
    HitKind = 143, "hitKind", Pure, 3, HITS;
    RayFlags = 144, "rayFlags", Pure, 3, TRACED;
    DispatchRaysIndex = 145, "dispatchRaysIndex", Pure, 3, RAYS;
    DispatchRaysDimensions = 146, "dispatchRaysDimensions", Pure, 3, RAYS;
    WorldRayOrigin = 147, "worldRayOrigin", Pure, 3, TRACED;
    WorldRayDirection = 148, "worldRayDirection", Pure, 3, TRACED;
    ObjectRayOrigin = 149, "objectRayOrigin", Pure, 3, HITS;
    ObjectRayDirection = 150, "objectRayDirection", Pure, 3, HITS;
    ObjectToWorld = 151, "objectToWorld", Pure, 3, HITS;
    WorldToObject = 152, "worldToObject", Pure, 3, HITS;
    RayTMin = 153, "rayTMin", Pure, 3, TRACED;
    RayTCurrent = 154, "rayTCurrent", Reads, 3, TRACED;
    IgnoreHit = 155, "ignoreHit", Ends, 3, ANY_HIT;
    AcceptHitAndEndSearch = 156, "acceptHitAndEndSearch", Ends, 3, ANY_HIT;
    TraceRay = 157, "traceRay", Writes, 3, TRACERS;
    ReportHit = 158, "reportHit", Writes, 3, INTERSECTION;
    CallShader = 159, "callShader", Writes, 3, CALLERS;
    CreateHandleForLib = 160, "createHandleForLib", ReadsConstants, 3, ANY;
    PrimitiveIndex = 161, "primitiveIndex", Pure, 3, HITS;
    Dot2AddHalf = 162, "dot2AddHalf", Pure, 4, ANY;
    Dot4AddI8Packed = 163, "dot4AddPacked", Pure, 4, ANY;
    Dot4AddU8Packed = 164, "dot4AddPacked", Pure, 4, ANY;
    WaveMatch = 165, "waveMatch", Wave, 5, ANY;
    WaveMultiPrefix = 166, "waveMultiPrefixOp", Wave, 5, ANY;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", Wave, 5, ANY;
    SetMeshOutputCounts = 168, "setMeshOutputCounts", Writes, 5, MESH;
    EmitIndices = 169, "emitIndices", Writes, 5, MESH;
    GetMeshPayload = 170, "getMeshPayload", ReadsConstants, 5, MESH;
    StoreVertexOutput = 171, "storeVertexOutput", Writes, 5, MESH;
    StorePrimitiveOutput = 172, "storePrimitiveOutput", Writes, 5, MESH;
    DispatchMesh = 173, "dispatchMesh", Writes, 5, AMPLIFICATION;
    WriteSamplerFeedback = 174, "writeSamplerFeedback", Writes, 5, FEEDBACK;
    WriteSamplerFeedbackBias = 175, "writeSamplerFeedbackBias", Writes, 5, FEEDBACK;
    WriteSamplerFeedbackLevel = 176, "writeSamplerFeedbackLevel", Writes, 5, ANY;
    WriteSamplerFeedbackGrad = 177, "writeSamplerFeedbackGrad", Writes, 5, ANY;
    AllocateRayQuery = 178, "allocateRayQuery", Allocates, 5, ANY;
    TraceRayInline = 179, "rayQuery_TraceRayInline", Writes, 5, ANY;
    Proceed = 180, "rayQuery_Proceed", Writes, 5, ANY;
    Abort = 181, "rayQuery_Abort", Writes, 5, ANY;
    CommitTriangleHit = 182, "rayQuery_CommitNonOpaqueTriangleHit", Writes, 5, ANY;
    CommitProceduralHit = 183, "rayQuery_CommitProceduralPrimitiveHit", Writes, 5, ANY;
    CommittedStatus = 184, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateType = 185, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateObjectToWorld = 186, "rayQuery_StateMatrix", Reads, 5, ANY;
    CandidateWorldToObject = 187, "rayQuery_StateMatrix", Reads, 5, ANY;
    CommittedObjectToWorld = 188, "rayQuery_StateMatrix", Reads, 5, ANY;
    CommittedWorldToObject = 189, "rayQuery_StateMatrix", Reads, 5, ANY;
    CandidateNonOpaque = 190, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateFrontFace = 191, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedFrontFace = 192, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateBarycentrics = 193, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedBarycentrics = 194, "rayQuery_StateVector", Reads, 5, ANY;
    QueryRayFlags = 195, "rayQuery_StateScalar", Reads, 5, ANY;
    QueryWorldRayOrigin = 196, "rayQuery_StateVector", Reads, 5, ANY;
    QueryWorldRayDirection = 197, "rayQuery_StateVector", Reads, 5, ANY;
    QueryRayTMin = 198, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateRayT = 199, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedRayT = 200, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateInstanceIndex = 201, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateInstanceID = 202, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateGeometryIndex = 203, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidatePrimitiveIndex = 204, "rayQuery_StateScalar", Reads, 5, ANY;
    CandidateObjectRayOrigin = 205, "rayQuery_StateVector", Reads, 5, ANY;
    CandidateObjectRayDirection = 206, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedInstanceIndex = 207, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedInstanceID = 208, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedGeometryIndex = 209, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedPrimitiveIndex = 210, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedObjectRayOrigin = 211, "rayQuery_StateVector", Reads, 5, ANY;
    CommittedObjectRayDirection = 212, "rayQuery_StateVector", Reads, 5, ANY;
    GeometryIndex = 213, "geometryIndex", Pure, 5, HITS;
    CandidateContribution = 214, "rayQuery_StateScalar", Reads, 5, ANY;
    CommittedContribution = 215, "rayQuery_StateScalar", Reads, 5, ANY;
    AnnotateHandle = 216, "annotateHandle", Pure, 6, ANY;
    CreateHandleFromBinding = 217, "createHandleFromBinding", Pure, 6, ANY;
    CreateHandleFromHeap = 218, "createHandleFromHeap", Pure, 6, ANY;
    Unpack4x8 = 219, "unpack4x8", Pure, 6, ANY;
    Pack4x8 = 220, "pack4x8", Pure, 6, ANY;
    IsHelperLane = 221, "isHelperLane", Reads, 6, ANY;
    QuadVote = 222, "quadVote", Wave, 7, QUADS;
    TextureGatherRaw = 223, "textureGatherRaw", ReadsConstants, 7, ANY;
    SampleCmpLevel = 224, "sampleCmpLevel", ReadsConstants, 7, ANY;
    TextureStoreSample = 225, "textureStoreSample", Writes, 7, ANY;
    BarrierByMemoryType = 244, "barrierByMemoryType", Barrier, 8, ANY;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", Barrier, 8, ANY;
    SampleCmpGrad = 254, "sampleCmpGrad", ReadsConstants, 8, ANY;
    SampleCmpBias = 255, "sampleCmpBias", ImplicitLevel, 8, QUADS;
    StartVertexLocation = 256, "startVertexLocation", Pure, 8, VERTEX;
    StartInstanceLocation = 257, "startInstanceLocation", Pure, 8, VERTEX;
}

impl Op {
    pub fn class(self) -> &'static str {
        self.row().0
    }

    pub fn effect(self) -> Effect {
        self.row().1
    }

    pub fn takes_derivatives(self) -> bool {
        matches!(self.effect(), Effect::Derivative | Effect::ImplicitLevel)
    }

    pub fn is_wave(self) -> bool {
        self.effect() == Effect::Wave || matches!(self, Op::WaveGetLaneIndex | Op::WaveGetLaneCount)
    }

    pub fn model(self) -> u8 {
        self.row().2
    }

    pub fn kinds(self) -> Kinds {
        self.row().3
    }

    /// The first shader model that has the op in a stage or in an exported function, if any has.
    pub fn first_model(self, stage: Option<Stage>) -> Option<ShaderModel> {
        let derivatives_in_groups = if self.takes_derivatives() && GROUPS.has(stage) {
            6
        } else {
            0
        };
        self.kinds()
            .has(stage)
            .then_some(ShaderModel(self.model().max(derivatives_in_groups)))
    }

    pub fn attributes(self) -> Attributes {
        match self.effect() {
            Effect::Pure | Effect::Derivative => Attributes::Pure,
            Effect::ReadsConstants | Effect::Reads | Effect::ImplicitLevel => {
                Attributes::ReadsMemory
            }
            Effect::Ends => Attributes::NoReturn,
            Effect::Wave | Effect::Allocates | Effect::Writes => Attributes::WritesMemory,
            Effect::Barrier => Attributes::NoDuplicate,
        }
    }
}

//! The `dx.op` operations. A call's operands give the function its type, so a row needs no signature.

use super::llvm::FunctionAttributes;
use super::shader_kind::ShaderKinds;
use crate::ir::availability::{self, Feature};
use crate::target::{ShaderModel, Stage, Stages};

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

/// The shader models and the kinds of shader in which the validator accepts an op.
#[derive(Clone, Copy)]
struct Support {
    /// The N of the first shader model, 6.N.
    model: u8,
    kinds: ShaderKinds,
}

impl Support {
    const fn only(kinds: ShaderKinds) -> Support {
        Support { model: 0, kinds }
    }

    /// The support for an op that is valid wherever HLSL has the feature.
    const fn of(feature: Feature) -> Support {
        Support {
            model: feature.model.0,
            kinds: kinds_of(feature.stages),
        }
    }

    const fn since(self, model: u8) -> Support {
        Support { model, ..self }
    }

    const fn or(self, kinds: ShaderKinds) -> Support {
        Support {
            kinds: self.kinds.union(kinds),
            ..self
        }
    }

    /// An exported function may use the op too, which narrows what it can be linked into.
    const fn or_exported(self) -> Support {
        self.or(ShaderKinds::LIBRARY)
    }
}

/// DXIL's kinds for a set of stages. What every stage has, nodes and exported functions have too.
const fn kinds_of(stages: Stages) -> ShaderKinds {
    const PAIRS: [(Stages, ShaderKinds); 14] = [
        (Stages::VERTEX, ShaderKinds::VERTEX),
        (Stages::HULL, ShaderKinds::HULL),
        (Stages::DOMAIN, ShaderKinds::DOMAIN),
        (Stages::GEOMETRY, ShaderKinds::GEOMETRY),
        (Stages::PIXEL, ShaderKinds::PIXEL),
        (Stages::COMPUTE, ShaderKinds::COMPUTE),
        (Stages::MESH, ShaderKinds::MESH),
        (Stages::AMPLIFICATION, ShaderKinds::AMPLIFICATION),
        (Stages::RAY_GENERATION, ShaderKinds::RAY_GENERATION),
        (Stages::INTERSECTION, ShaderKinds::INTERSECTION),
        (Stages::ANY_HIT, ShaderKinds::ANY_HIT),
        (Stages::CLOSEST_HIT, ShaderKinds::CLOSEST_HIT),
        (Stages::MISS, ShaderKinds::MISS),
        (Stages::CALLABLE, ShaderKinds::CALLABLE),
    ];
    if stages.is_all() {
        return ShaderKinds::all();
    }
    let mut kinds = ShaderKinds::empty();
    let mut index = 0;
    while index < PAIRS.len() {
        let (stage, kind) = PAIRS[index];
        if stages.contains(stage) {
            kinds = kinds.union(kind);
        }
        index += 1;
    }
    kinds
}

// Facts about opcodes that have no intrinsic of their own, or whose intrinsic is emulated in older
// shader models, as `IsHelperLane` and `QuadAny` are.
const ANY: Support = Support::only(ShaderKinds::all());
const PIXEL: Support = Support::only(ShaderKinds::PIXEL);
const VERTEX: Support = Support::only(ShaderKinds::VERTEX);
const GEOMETRY: Support = Support::only(ShaderKinds::GEOMETRY);
const HULL: Support = Support::only(ShaderKinds::HULL);
const DOMAIN: Support = Support::only(ShaderKinds::DOMAIN);
const GROUPS: Support = Support::only(ShaderKinds::THREAD_GROUP);
const PATCHES: Support = HULL.or(ShaderKinds::DOMAIN);
const PRIMITIVES: Support = PATCHES.or(ShaderKinds::GEOMETRY);
const VIEWS: Support = PRIMITIVES
    .or(ShaderKinds::VERTEX)
    .or(ShaderKinds::PIXEL)
    .or(ShaderKinds::MESH);

// Facts that HLSL and DXIL share.
const DISCARD: Support = Support::of(availability::DISCARD);
const INTERPOLATION: Support = Support::of(availability::INTERPOLATION);
const ATTRIBUTE_AT_VERTEX: Support = Support::of(availability::ATTRIBUTE_AT_VERTEX);
const MESH_OUTPUT: Support = Support::of(availability::MESH_OUTPUT);
const DISPATCH_MESH: Support = Support::of(availability::DISPATCH_MESH);
const ACCEPT_OR_IGNORE_HIT: Support = Support::of(availability::ACCEPT_OR_IGNORE_HIT);
const RAY_QUERY: Support = Support::of(availability::RAY_QUERY);
const PACKED_DOT: Support = Support::of(availability::PACKED_DOT);
const WAVE_PARTITIONS: Support = Support::of(availability::WAVE_PARTITIONS);
const PACKED_BYTES: Support = Support::of(availability::PACKED_BYTES);
const BARRIER_BY_FLAGS: Support = Support::of(availability::BARRIER_BY_FLAGS);
const TRACE_RAY: Support = Support::of(availability::TRACE_RAY).or_exported();
const CALL_SHADER: Support = Support::of(availability::CALL_SHADER).or_exported();
const REPORT_HIT: Support = Support::of(availability::REPORT_HIT).or_exported();
const RAY_DISPATCH: Support = Support::of(availability::RAY_DISPATCH).or_exported();
const HIT_OBJECT: Support = Support::of(availability::HIT_OBJECT).or_exported();
const GEOMETRY_INDEX: Support = Support::of(availability::GEOMETRY_INDEX).or_exported();
const CURRENT_RAY: Support = Support::of(availability::CURRENT_RAY).or_exported();
const QUADS: Support = Support::of(availability::QUADS)
    .or(ShaderKinds::NODE)
    .or_exported();
/// The validator accepts the opcode in an intersection shader, although HLSL does not.
const HIT_KIND: Support = Support::of(availability::HIT_KIND)
    .or(ShaderKinds::INTERSECTION)
    .or_exported();

macro_rules! ops {
    ($($name:ident = $number:literal, $class:literal, $effect:ident, $support:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($name = $number,)*
        }

        impl Op {
            fn row(self) -> (&'static str, Effect, Support) {
                match self {
                    $(Op::$name => ($class, Effect::$effect, const { $support }),)*
                }
            }
        }
    };
}

// The number, the function that is called, the effect, and where the op is valid.
ops! {
    LoadInput = 4, "loadInput", Pure, ANY;
    StoreOutput = 5, "storeOutput", Writes, ANY;
    FAbs = 6, "unary", Pure, ANY;
    Saturate = 7, "unary", Pure, ANY;
    IsNaN = 8, "isSpecialFloat", Pure, ANY;
    IsInf = 9, "isSpecialFloat", Pure, ANY;
    Cos = 12, "unary", Pure, ANY;
    Sin = 13, "unary", Pure, ANY;
    Tan = 14, "unary", Pure, ANY;
    Acos = 15, "unary", Pure, ANY;
    Asin = 16, "unary", Pure, ANY;
    Atan = 17, "unary", Pure, ANY;
    Hcos = 18, "unary", Pure, ANY;
    Hsin = 19, "unary", Pure, ANY;
    Htan = 20, "unary", Pure, ANY;
    Exp = 21, "unary", Pure, ANY;
    Frc = 22, "unary", Pure, ANY;
    Log = 23, "unary", Pure, ANY;
    Sqrt = 24, "unary", Pure, ANY;
    Rsqrt = 25, "unary", Pure, ANY;
    RoundEven = 26, "unary", Pure, ANY;
    RoundDown = 27, "unary", Pure, ANY;
    RoundUp = 28, "unary", Pure, ANY;
    RoundToZero = 29, "unary", Pure, ANY;
    Bfrev = 30, "unary", Pure, ANY;
    Countbits = 31, "unaryBits", Pure, ANY;
    FirstbitLo = 32, "unaryBits", Pure, ANY;
    FirstbitHi = 33, "unaryBits", Pure, ANY;
    FirstbitSHi = 34, "unaryBits", Pure, ANY;
    FMax = 35, "binary", Pure, ANY;
    FMin = 36, "binary", Pure, ANY;
    IMax = 37, "binary", Pure, ANY;
    IMin = 38, "binary", Pure, ANY;
    UMax = 39, "binary", Pure, ANY;
    UMin = 40, "binary", Pure, ANY;
    FMad = 46, "tertiary", Pure, ANY;
    Fma = 47, "tertiary", Pure, ANY;
    IMad = 48, "tertiary", Pure, ANY;
    UMad = 49, "tertiary", Pure, ANY;
    Dot2 = 54, "dot2", Pure, ANY;
    Dot3 = 55, "dot3", Pure, ANY;
    Dot4 = 56, "dot4", Pure, ANY;
    CreateHandle = 57, "createHandle", ReadsConstants, ANY;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", ReadsConstants, ANY;
    Sample = 60, "sample", ImplicitLevel, QUADS;
    SampleBias = 61, "sampleBias", ImplicitLevel, QUADS;
    SampleLevel = 62, "sampleLevel", ReadsConstants, ANY;
    SampleGrad = 63, "sampleGrad", ReadsConstants, ANY;
    SampleCmp = 64, "sampleCmp", ImplicitLevel, QUADS;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", ReadsConstants, ANY;
    TextureLoad = 66, "textureLoad", Reads, ANY;
    TextureStore = 67, "textureStore", Writes, ANY;
    BufferLoad = 68, "bufferLoad", Reads, ANY;
    BufferStore = 69, "bufferStore", Writes, ANY;
    BufferUpdateCounter = 70, "bufferUpdateCounter", Writes, ANY;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", ReadsConstants, ANY;
    GetDimensions = 72, "getDimensions", ReadsConstants, ANY;
    TextureGather = 73, "textureGather", ReadsConstants, ANY;
    TextureGatherCmp = 74, "textureGatherCmp", ReadsConstants, ANY;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", ReadsConstants, ANY;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", ReadsConstants, PIXEL;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", ReadsConstants, PIXEL;
    AtomicBinary = 78, "atomicBinOp", Writes, ANY;
    AtomicCompareExchange = 79, "atomicCompareExchange", Writes, ANY;
    Barrier = 80, "barrier", Barrier, ANY;
    CalculateLOD = 81, "calculateLOD", ImplicitLevel, QUADS;
    Discard = 82, "discard", Writes, DISCARD;
    DerivCoarseX = 83, "unary", Derivative, QUADS;
    DerivCoarseY = 84, "unary", Derivative, QUADS;
    DerivFineX = 85, "unary", Derivative, QUADS;
    DerivFineY = 86, "unary", Derivative, QUADS;
    EvalSnapped = 87, "evalSnapped", Pure, INTERPOLATION;
    EvalSampleIndex = 88, "evalSampleIndex", Pure, INTERPOLATION;
    EvalCentroid = 89, "evalCentroid", Pure, INTERPOLATION;
    SampleIndex = 90, "sampleIndex", Pure, PIXEL;
    Coverage = 91, "coverage", Pure, PIXEL;
    InnerCoverage = 92, "innerCoverage", Pure, PIXEL;
    ThreadId = 93, "threadId", Pure, GROUPS;
    GroupId = 94, "groupId", Pure, GROUPS;
    ThreadIdInGroup = 95, "threadIdInGroup", Pure, GROUPS;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", Pure, GROUPS;
    EmitStream = 97, "emitStream", Writes, GEOMETRY;
    CutStream = 98, "cutStream", Writes, GEOMETRY;
    GsInstanceID = 100, "gsInstanceID", Pure, GEOMETRY;
    MakeDouble = 101, "makeDouble", Pure, ANY;
    SplitDouble = 102, "splitDouble", Pure, ANY;
    LoadOutputControlPoint = 103, "loadOutputControlPoint", Pure, PATCHES;
    LoadPatchConstant = 104, "loadPatchConstant", Pure, PATCHES;
    DomainLocation = 105, "domainLocation", Pure, DOMAIN;
    StorePatchConstant = 106, "storePatchConstant", Writes, HULL;
    OutputControlPointID = 107, "outputControlPointID", Pure, HULL;
    PrimitiveID = 108, "primitiveID", Pure, PRIMITIVES;
    WaveIsFirstLane = 110, "waveIsFirstLane", Wave, ANY;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", Reads, ANY;
    WaveGetLaneCount = 112, "waveGetLaneCount", Pure, ANY;
    WaveAnyTrue = 113, "waveAnyTrue", Wave, ANY;
    WaveAllTrue = 114, "waveAllTrue", Wave, ANY;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", Wave, ANY;
    WaveActiveBallot = 116, "waveActiveBallot", Wave, ANY;
    WaveReadLaneAt = 117, "waveReadLaneAt", Wave, ANY;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", Wave, ANY;
    WaveActive = 119, "waveActiveOp", Wave, ANY;
    WaveActiveBit = 120, "waveActiveBit", Wave, ANY;
    WavePrefix = 121, "wavePrefixOp", Wave, ANY;
    QuadReadLaneAt = 122, "quadReadLaneAt", Wave, QUADS;
    QuadReadAcross = 123, "quadOp", Wave, QUADS;
    LegacyF32ToF16 = 130, "legacyF32ToF16", Pure, ANY;
    LegacyF16ToF32 = 131, "legacyF16ToF32", Pure, ANY;
    WaveAllBitCount = 135, "waveAllOp", Wave, ANY;
    WavePrefixBitCount = 136, "wavePrefixOp", Wave, ANY;
    AttributeAtVertex = 137, "attributeAtVertex", Pure, ATTRIBUTE_AT_VERTEX;
    ViewID = 138, "viewID", Pure, VIEWS.since(1);
    RawBufferLoad = 139, "rawBufferLoad", Reads, ANY.since(2);
    RawBufferStore = 140, "rawBufferStore", Writes, ANY.since(2);
    InstanceID = 141, "instanceID", Pure, HIT_OBJECT;
    InstanceIndex = 142, "instanceIndex", Pure, HIT_OBJECT;
    HitKind = 143, "hitKind", Pure, HIT_KIND;
    RayFlags = 144, "rayFlags", Pure, CURRENT_RAY;
    DispatchRaysIndex = 145, "dispatchRaysIndex", Pure, RAY_DISPATCH;
    DispatchRaysDimensions = 146, "dispatchRaysDimensions", Pure, RAY_DISPATCH;
    WorldRayOrigin = 147, "worldRayOrigin", Pure, CURRENT_RAY;
    WorldRayDirection = 148, "worldRayDirection", Pure, CURRENT_RAY;
    ObjectRayOrigin = 149, "objectRayOrigin", Pure, HIT_OBJECT;
    ObjectRayDirection = 150, "objectRayDirection", Pure, HIT_OBJECT;
    ObjectToWorld = 151, "objectToWorld", Pure, HIT_OBJECT;
    WorldToObject = 152, "worldToObject", Pure, HIT_OBJECT;
    RayTMin = 153, "rayTMin", Pure, CURRENT_RAY;
    RayTCurrent = 154, "rayTCurrent", Reads, CURRENT_RAY;
    IgnoreHit = 155, "ignoreHit", Ends, ACCEPT_OR_IGNORE_HIT;
    AcceptHitAndEndSearch = 156, "acceptHitAndEndSearch", Ends, ACCEPT_OR_IGNORE_HIT;
    TraceRay = 157, "traceRay", Writes, TRACE_RAY;
    ReportHit = 158, "reportHit", Writes, REPORT_HIT;
    CallShader = 159, "callShader", Writes, CALL_SHADER;
    CreateHandleForLib = 160, "createHandleForLib", ReadsConstants, ANY.since(3);
    PrimitiveIndex = 161, "primitiveIndex", Pure, HIT_OBJECT;
    Dot2AddHalf = 162, "dot2AddHalf", Pure, PACKED_DOT;
    Dot4AddI8Packed = 163, "dot4AddPacked", Pure, PACKED_DOT;
    Dot4AddU8Packed = 164, "dot4AddPacked", Pure, PACKED_DOT;
    WaveMatch = 165, "waveMatch", Wave, WAVE_PARTITIONS;
    WaveMultiPrefix = 166, "waveMultiPrefixOp", Wave, WAVE_PARTITIONS;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", Wave, WAVE_PARTITIONS;
    SetMeshOutputCounts = 168, "setMeshOutputCounts", Writes, MESH_OUTPUT;
    EmitIndices = 169, "emitIndices", Writes, MESH_OUTPUT;
    GetMeshPayload = 170, "getMeshPayload", ReadsConstants, MESH_OUTPUT;
    StoreVertexOutput = 171, "storeVertexOutput", Writes, MESH_OUTPUT;
    StorePrimitiveOutput = 172, "storePrimitiveOutput", Writes, MESH_OUTPUT;
    DispatchMesh = 173, "dispatchMesh", Writes, DISPATCH_MESH;
    WriteSamplerFeedback = 174, "writeSamplerFeedback", Writes, PIXEL.or_exported().since(5);
    WriteSamplerFeedbackBias = 175, "writeSamplerFeedbackBias", Writes, PIXEL.or_exported().since(5);
    WriteSamplerFeedbackLevel = 176, "writeSamplerFeedbackLevel", Writes, ANY.since(5);
    WriteSamplerFeedbackGrad = 177, "writeSamplerFeedbackGrad", Writes, ANY.since(5);
    AllocateRayQuery = 178, "allocateRayQuery", Allocates, RAY_QUERY;
    TraceRayInline = 179, "rayQuery_TraceRayInline", Writes, RAY_QUERY;
    Proceed = 180, "rayQuery_Proceed", Writes, RAY_QUERY;
    Abort = 181, "rayQuery_Abort", Writes, RAY_QUERY;
    CommitTriangleHit = 182, "rayQuery_CommitNonOpaqueTriangleHit", Writes, RAY_QUERY;
    CommitProceduralHit = 183, "rayQuery_CommitProceduralPrimitiveHit", Writes, RAY_QUERY;
    CommittedStatus = 184, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateType = 185, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateObjectToWorld = 186, "rayQuery_StateMatrix", Reads, RAY_QUERY;
    CandidateWorldToObject = 187, "rayQuery_StateMatrix", Reads, RAY_QUERY;
    CommittedObjectToWorld = 188, "rayQuery_StateMatrix", Reads, RAY_QUERY;
    CommittedWorldToObject = 189, "rayQuery_StateMatrix", Reads, RAY_QUERY;
    CandidateNonOpaque = 190, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateFrontFace = 191, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedFrontFace = 192, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateBarycentrics = 193, "rayQuery_StateVector", Reads, RAY_QUERY;
    CommittedBarycentrics = 194, "rayQuery_StateVector", Reads, RAY_QUERY;
    QueryRayFlags = 195, "rayQuery_StateScalar", Reads, RAY_QUERY;
    QueryWorldRayOrigin = 196, "rayQuery_StateVector", Reads, RAY_QUERY;
    QueryWorldRayDirection = 197, "rayQuery_StateVector", Reads, RAY_QUERY;
    QueryRayTMin = 198, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateRayT = 199, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedRayT = 200, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateInstanceIndex = 201, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateInstanceID = 202, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateGeometryIndex = 203, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidatePrimitiveIndex = 204, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CandidateObjectRayOrigin = 205, "rayQuery_StateVector", Reads, RAY_QUERY;
    CandidateObjectRayDirection = 206, "rayQuery_StateVector", Reads, RAY_QUERY;
    CommittedInstanceIndex = 207, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedInstanceID = 208, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedGeometryIndex = 209, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedPrimitiveIndex = 210, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedObjectRayOrigin = 211, "rayQuery_StateVector", Reads, RAY_QUERY;
    CommittedObjectRayDirection = 212, "rayQuery_StateVector", Reads, RAY_QUERY;
    GeometryIndex = 213, "geometryIndex", Pure, GEOMETRY_INDEX;
    CandidateContribution = 214, "rayQuery_StateScalar", Reads, RAY_QUERY;
    CommittedContribution = 215, "rayQuery_StateScalar", Reads, RAY_QUERY;
    AnnotateHandle = 216, "annotateHandle", Pure, ANY.since(6);
    CreateHandleFromBinding = 217, "createHandleFromBinding", Pure, ANY.since(6);
    CreateHandleFromHeap = 218, "createHandleFromHeap", Pure, ANY.since(6);
    Unpack4x8 = 219, "unpack4x8", Pure, PACKED_BYTES;
    Pack4x8 = 220, "pack4x8", Pure, PACKED_BYTES;
    IsHelperLane = 221, "isHelperLane", Reads, ANY.since(6);
    QuadVote = 222, "quadVote", Wave, QUADS.since(7);
    TextureGatherRaw = 223, "textureGatherRaw", ReadsConstants, ANY.since(7);
    SampleCmpLevel = 224, "sampleCmpLevel", ReadsConstants, ANY.since(7);
    TextureStoreSample = 225, "textureStoreSample", Writes, ANY.since(7);
    BarrierByMemoryType = 244, "barrierByMemoryType", Barrier, BARRIER_BY_FLAGS;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", Barrier, BARRIER_BY_FLAGS;
    SampleCmpGrad = 254, "sampleCmpGrad", ReadsConstants, ANY.since(8);
    SampleCmpBias = 255, "sampleCmpBias", ImplicitLevel, QUADS.since(8);
    StartVertexLocation = 256, "startVertexLocation", Pure, VERTEX.since(8);
    StartInstanceLocation = 257, "startInstanceLocation", Pure, VERTEX.since(8);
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
        self.row().2.model
    }

    pub fn kinds(self) -> ShaderKinds {
        self.row().2.kinds
    }

    /// The first shader model that has the op in a stage or in an exported function, if any has.
    pub fn first_model(self, stage: Option<Stage>) -> Option<ShaderModel> {
        let derivatives_in_groups =
            if self.takes_derivatives() && ShaderKinds::THREAD_GROUP.includes(stage) {
                6
            } else {
                0
            };
        self.kinds()
            .includes(stage)
            .then_some(ShaderModel(self.model().max(derivatives_in_groups)))
    }

    pub fn attributes(self) -> FunctionAttributes {
        match self.effect() {
            Effect::Pure | Effect::Derivative => FunctionAttributes::ReadNone,
            Effect::ReadsConstants | Effect::Reads | Effect::ImplicitLevel => {
                FunctionAttributes::ReadOnly
            }
            Effect::Ends => FunctionAttributes::NoReturn,
            Effect::Wave | Effect::Allocates | Effect::Writes => FunctionAttributes::WritesMemory,
            Effect::Barrier => FunctionAttributes::NoDuplicate,
        }
    }
}

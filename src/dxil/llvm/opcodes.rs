//! The table of DXIL's own operations, or ops.
//!
//! LLVM has no instruction for a sine or a texture sample. DXIL writes each as a call of an
//! external function named `dx.op.CLASS.OVERLOAD`, whose first argument is the opcode:
//!
//! ```text
//! %1 = call float @dx.op.unary.f32(i32 13, float %0)      ; Sin
//! ```
//!
//! The ops of one class share that function, and the overload is the type that they work on. The
//! function gets its type from the operands of its first call, so the table has no signatures.
//!
//! The effects follow the attributes that DXC declares for each op.
//! An op that needs a certain stage or shader model must also be listed in `dxil::ops`.

/// What an op depends on or does, apart from its operands and its result. This decides whether a
/// call may be reused, moved or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The op has no effect, and equal operands give equal results.
    Pure,
    /// The op reads memory that cannot change while the shader runs.
    ReadsConstants,
    /// The op reads memory or state that can change.
    Reads,
    /// The op takes differences across a quad.
    Derivative,
    /// The op reads a texture at a mip level that derivatives choose.
    ImplicitLevel,
    /// The result depends on which lanes of the wave are active.
    Wave,
    /// Each call creates a new object. The call can be removed if nothing uses the object.
    Allocates,
    /// The op changes memory, an output or other state.
    Writes,
    /// The op synchronizes threads or memory.
    Barrier,
    /// The op ends the shader.
    Ends,
}

/// Defines [`Op`] and its accessors from rows of `Name = opcode, "class", Effect;`.
macro_rules! ops {
    ($($name:ident = $opcode:literal, $class:literal, $effect:ident;)*) => {
        /// A DXIL operation. The discriminant is its opcode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($name = $opcode,)*
        }

        impl Op {
            /// Returns the op's class, which is the `unary` in `dx.op.unary.f32`.
            pub fn class(self) -> &'static str {
                match self {
                    $(Op::$name => $class,)*
                }
            }

            pub fn effect(self) -> Effect {
                match self {
                    $(Op::$name => Effect::$effect,)*
                }
            }
        }
    };
}

ops! {
    // Inputs and outputs.
    LoadInput = 4, "loadInput", Pure;
    StoreOutput = 5, "storeOutput", Writes;

    // Arithmetic.
    FAbs = 6, "unary", Pure;
    Saturate = 7, "unary", Pure;
    IsNaN = 8, "isSpecialFloat", Pure;
    IsInf = 9, "isSpecialFloat", Pure;
    IsFinite = 10, "isSpecialFloat", Pure;
    IsNormal = 11, "isSpecialFloat", Pure;
    Cos = 12, "unary", Pure;
    Sin = 13, "unary", Pure;
    Tan = 14, "unary", Pure;
    Acos = 15, "unary", Pure;
    Asin = 16, "unary", Pure;
    Atan = 17, "unary", Pure;
    Hcos = 18, "unary", Pure;
    Hsin = 19, "unary", Pure;
    Htan = 20, "unary", Pure;
    Exp = 21, "unary", Pure;
    Frc = 22, "unary", Pure;
    Log = 23, "unary", Pure;
    Sqrt = 24, "unary", Pure;
    Rsqrt = 25, "unary", Pure;
    RoundEven = 26, "unary", Pure;
    RoundDown = 27, "unary", Pure;
    RoundUp = 28, "unary", Pure;
    RoundToZero = 29, "unary", Pure;
    Bfrev = 30, "unary", Pure;
    Countbits = 31, "unaryBits", Pure;
    FirstbitLo = 32, "unaryBits", Pure;
    FirstbitHi = 33, "unaryBits", Pure;
    FirstbitSHi = 34, "unaryBits", Pure;
    FMax = 35, "binary", Pure;
    FMin = 36, "binary", Pure;
    IMax = 37, "binary", Pure;
    IMin = 38, "binary", Pure;
    UMax = 39, "binary", Pure;
    UMin = 40, "binary", Pure;
    FMad = 46, "tertiary", Pure;
    Fma = 47, "tertiary", Pure;
    IMad = 48, "tertiary", Pure;
    UMad = 49, "tertiary", Pure;
    Dot2 = 54, "dot2", Pure;
    Dot3 = 55, "dot3", Pure;
    Dot4 = 56, "dot4", Pure;

    // Resources.
    CreateHandle = 57, "createHandle", ReadsConstants;
    CBufferLoadLegacy = 59, "cbufferLoadLegacy", ReadsConstants;
    Sample = 60, "sample", ImplicitLevel;
    SampleBias = 61, "sampleBias", ImplicitLevel;
    SampleLevel = 62, "sampleLevel", ReadsConstants;
    SampleGrad = 63, "sampleGrad", ReadsConstants;
    SampleCmp = 64, "sampleCmp", ImplicitLevel;
    SampleCmpLevelZero = 65, "sampleCmpLevelZero", ReadsConstants;
    TextureLoad = 66, "textureLoad", Reads;
    TextureStore = 67, "textureStore", Writes;
    BufferLoad = 68, "bufferLoad", Reads;
    BufferStore = 69, "bufferStore", Writes;
    BufferUpdateCounter = 70, "bufferUpdateCounter", Writes;
    CheckAccessFullyMapped = 71, "checkAccessFullyMapped", ReadsConstants;
    GetDimensions = 72, "getDimensions", ReadsConstants;
    TextureGather = 73, "textureGather", ReadsConstants;
    TextureGatherCmp = 74, "textureGatherCmp", ReadsConstants;
    Texture2DMSGetSamplePosition = 75, "texture2DMSGetSamplePosition", ReadsConstants;
    RenderTargetGetSamplePosition = 76, "renderTargetGetSamplePosition", ReadsConstants;
    RenderTargetGetSampleCount = 77, "renderTargetGetSampleCount", ReadsConstants;
    AtomicBinary = 78, "atomicBinOp", Writes;
    AtomicCompareExchange = 79, "atomicCompareExchange", Writes;

    // Barriers, derivatives and the pixel stage.
    Barrier = 80, "barrier", Barrier;
    CalculateLOD = 81, "calculateLOD", ImplicitLevel;
    // The lane goes on as a helper, so this does not end the shader.
    Discard = 82, "discard", Writes;
    DerivCoarseX = 83, "unary", Derivative;
    DerivCoarseY = 84, "unary", Derivative;
    DerivFineX = 85, "unary", Derivative;
    DerivFineY = 86, "unary", Derivative;
    EvalSnapped = 87, "evalSnapped", Pure;
    EvalSampleIndex = 88, "evalSampleIndex", Pure;
    EvalCentroid = 89, "evalCentroid", Pure;
    SampleIndex = 90, "sampleIndex", Pure;
    Coverage = 91, "coverage", Pure;
    InnerCoverage = 92, "innerCoverage", Pure;

    // Thread groups.
    ThreadId = 93, "threadId", Pure;
    GroupId = 94, "groupId", Pure;
    ThreadIdInGroup = 95, "threadIdInGroup", Pure;
    FlattenedThreadIdInGroup = 96, "flattenedThreadIdInGroup", Pure;

    // Geometry shaders.
    EmitStream = 97, "emitStream", Writes;
    CutStream = 98, "cutStream", Writes;
    GsInstanceID = 100, "gsInstanceID", Pure;

    // Doubles.
    MakeDouble = 101, "makeDouble", Pure;
    SplitDouble = 102, "splitDouble", Pure;

    // Tessellation.
    LoadOutputControlPoint = 103, "loadOutputControlPoint", Pure;
    LoadPatchConstant = 104, "loadPatchConstant", Pure;
    DomainLocation = 105, "domainLocation", Pure;
    StorePatchConstant = 106, "storePatchConstant", Writes;
    OutputControlPointID = 107, "outputControlPointID", Pure;
    PrimitiveID = 108, "primitiveID", Pure;

    // Waves and quads.
    WaveIsFirstLane = 110, "waveIsFirstLane", Wave;
    WaveGetLaneIndex = 111, "waveGetLaneIndex", Reads;
    WaveGetLaneCount = 112, "waveGetLaneCount", Pure;
    WaveAnyTrue = 113, "waveAnyTrue", Wave;
    WaveAllTrue = 114, "waveAllTrue", Wave;
    WaveActiveAllEqual = 115, "waveActiveAllEqual", Wave;
    WaveActiveBallot = 116, "waveActiveBallot", Wave;
    WaveReadLaneAt = 117, "waveReadLaneAt", Wave;
    WaveReadLaneFirst = 118, "waveReadLaneFirst", Wave;
    WaveActive = 119, "waveActiveOp", Wave;
    WaveActiveBit = 120, "waveActiveBit", Wave;
    WavePrefix = 121, "wavePrefixOp", Wave;
    QuadReadLaneAt = 122, "quadReadLaneAt", Wave;
    QuadReadAcross = 123, "quadOp", Wave;

    // Conversions of halves.
    LegacyF32ToF16 = 130, "legacyF32ToF16", Pure;
    LegacyF16ToF32 = 131, "legacyF16ToF32", Pure;

    // Counts of bits across a wave.
    WaveAllBitCount = 135, "waveAllOp", Wave;
    WavePrefixBitCount = 136, "wavePrefixOp", Wave;

    // Shader models 6.1 and 6.2.
    AttributeAtVertex = 137, "attributeAtVertex", Pure;
    ViewID = 138, "viewID", Pure;
    RawBufferLoad = 139, "rawBufferLoad", Reads;
    RawBufferStore = 140, "rawBufferStore", Writes;

    // Shader model 6.3: ray tracing and libraries.
    InstanceID = 141, "instanceID", Pure;
    InstanceIndex = 142, "instanceIndex", Pure;
    HitKind = 143, "hitKind", Pure;
    RayFlags = 144, "rayFlags", Pure;
    DispatchRaysIndex = 145, "dispatchRaysIndex", Pure;
    DispatchRaysDimensions = 146, "dispatchRaysDimensions", Pure;
    WorldRayOrigin = 147, "worldRayOrigin", Pure;
    WorldRayDirection = 148, "worldRayDirection", Pure;
    ObjectRayOrigin = 149, "objectRayOrigin", Pure;
    ObjectRayDirection = 150, "objectRayDirection", Pure;
    ObjectToWorld = 151, "objectToWorld", Pure;
    WorldToObject = 152, "worldToObject", Pure;
    RayTMin = 153, "rayTMin", Pure;
    // A hit that `ReportHit` accepts shortens the ray.
    RayTCurrent = 154, "rayTCurrent", Reads;
    IgnoreHit = 155, "ignoreHit", Ends;
    AcceptHitAndEndSearch = 156, "acceptHitAndEndSearch", Ends;
    TraceRay = 157, "traceRay", Writes;
    ReportHit = 158, "reportHit", Writes;
    CallShader = 159, "callShader", Writes;
    CreateHandleForLib = 160, "createHandleForLib", ReadsConstants;
    PrimitiveIndex = 161, "primitiveIndex", Pure;

    // Shader model 6.4.
    Dot2AddHalf = 162, "dot2AddHalf", Pure;
    Dot4AddI8Packed = 163, "dot4AddPacked", Pure;
    Dot4AddU8Packed = 164, "dot4AddPacked", Pure;

    // Shader model 6.5: wave partitions, mesh shaders and sampler feedback.
    WaveMatch = 165, "waveMatch", Wave;
    WaveMultiPrefix = 166, "waveMultiPrefixOp", Wave;
    WaveMultiPrefixBitCount = 167, "waveMultiPrefixBitCount", Wave;
    SetMeshOutputCounts = 168, "setMeshOutputCounts", Writes;
    EmitIndices = 169, "emitIndices", Writes;
    GetMeshPayload = 170, "getMeshPayload", ReadsConstants;
    StoreVertexOutput = 171, "storeVertexOutput", Writes;
    StorePrimitiveOutput = 172, "storePrimitiveOutput", Writes;
    DispatchMesh = 173, "dispatchMesh", Writes;
    WriteSamplerFeedback = 174, "writeSamplerFeedback", Writes;
    WriteSamplerFeedbackBias = 175, "writeSamplerFeedbackBias", Writes;
    WriteSamplerFeedbackLevel = 176, "writeSamplerFeedbackLevel", Writes;
    WriteSamplerFeedbackGrad = 177, "writeSamplerFeedbackGrad", Writes;

    // Shader model 6.5: ray queries and `GeometryIndex`.
    AllocateRayQuery = 178, "allocateRayQuery", Allocates;
    TraceRayInline = 179, "rayQuery_TraceRayInline", Writes;
    Proceed = 180, "rayQuery_Proceed", Writes;
    Abort = 181, "rayQuery_Abort", Writes;
    CommitTriangleHit = 182, "rayQuery_CommitNonOpaqueTriangleHit", Writes;
    CommitProceduralHit = 183, "rayQuery_CommitProceduralPrimitiveHit", Writes;
    CommittedStatus = 184, "rayQuery_StateScalar", Reads;
    CandidateType = 185, "rayQuery_StateScalar", Reads;
    CandidateObjectToWorld = 186, "rayQuery_StateMatrix", Reads;
    CandidateWorldToObject = 187, "rayQuery_StateMatrix", Reads;
    CommittedObjectToWorld = 188, "rayQuery_StateMatrix", Reads;
    CommittedWorldToObject = 189, "rayQuery_StateMatrix", Reads;
    CandidateNonOpaque = 190, "rayQuery_StateScalar", Reads;
    CandidateFrontFace = 191, "rayQuery_StateScalar", Reads;
    CommittedFrontFace = 192, "rayQuery_StateScalar", Reads;
    CandidateBarycentrics = 193, "rayQuery_StateVector", Reads;
    CommittedBarycentrics = 194, "rayQuery_StateVector", Reads;
    QueryRayFlags = 195, "rayQuery_StateScalar", Reads;
    QueryWorldRayOrigin = 196, "rayQuery_StateVector", Reads;
    QueryWorldRayDirection = 197, "rayQuery_StateVector", Reads;
    QueryRayTMin = 198, "rayQuery_StateScalar", Reads;
    CandidateRayT = 199, "rayQuery_StateScalar", Reads;
    CommittedRayT = 200, "rayQuery_StateScalar", Reads;
    CandidateInstanceIndex = 201, "rayQuery_StateScalar", Reads;
    CandidateInstanceID = 202, "rayQuery_StateScalar", Reads;
    CandidateGeometryIndex = 203, "rayQuery_StateScalar", Reads;
    CandidatePrimitiveIndex = 204, "rayQuery_StateScalar", Reads;
    CandidateObjectRayOrigin = 205, "rayQuery_StateVector", Reads;
    CandidateObjectRayDirection = 206, "rayQuery_StateVector", Reads;
    CommittedInstanceIndex = 207, "rayQuery_StateScalar", Reads;
    CommittedInstanceID = 208, "rayQuery_StateScalar", Reads;
    CommittedGeometryIndex = 209, "rayQuery_StateScalar", Reads;
    CommittedPrimitiveIndex = 210, "rayQuery_StateScalar", Reads;
    CommittedObjectRayOrigin = 211, "rayQuery_StateVector", Reads;
    CommittedObjectRayDirection = 212, "rayQuery_StateVector", Reads;
    GeometryIndex = 213, "geometryIndex", Pure;
    CandidateContribution = 214, "rayQuery_StateScalar", Reads;
    CommittedContribution = 215, "rayQuery_StateScalar", Reads;

    // Shader model 6.6.
    AnnotateHandle = 216, "annotateHandle", Pure;
    CreateHandleFromBinding = 217, "createHandleFromBinding", Pure;
    CreateHandleFromHeap = 218, "createHandleFromHeap", Pure;
    Unpack4x8 = 219, "unpack4x8", Pure;
    Pack4x8 = 220, "pack4x8", Pure;
    // `discard` makes a helper of the lane.
    IsHelperLane = 221, "isHelperLane", Reads;

    // Shader model 6.7.
    QuadVote = 222, "quadVote", Wave;
    TextureGatherRaw = 223, "textureGatherRaw", ReadsConstants;
    SampleCmpLevel = 224, "sampleCmpLevel", ReadsConstants;
    TextureStoreSample = 225, "textureStoreSample", Writes;

    // Shader model 6.8.
    AllocateNodeOutputRecords = 238, "allocateNodeOutputRecords", Writes;
    GetNodeRecordPtr = 239, "getNodeRecordPtr", Pure;
    IncrementOutputCount = 240, "incrementOutputCount", Writes;
    OutputComplete = 241, "outputComplete", Writes;
    GetInputRecordCount = 242, "getInputRecordCount", ReadsConstants;
    FinishedCrossGroupSharing = 243, "finishedCrossGroupSharing", Writes;
    BarrierByMemoryType = 244, "barrierByMemoryType", Barrier;
    BarrierByMemoryHandle = 245, "barrierByMemoryHandle", Barrier;
    BarrierByNodeRecordHandle = 246, "barrierByNodeRecordHandle", Barrier;
    CreateNodeOutputHandle = 247, "createNodeOutputHandle", Pure;
    IndexNodeHandle = 248, "indexNodeHandle", Pure;
    AnnotateNodeHandle = 249, "annotateNodeHandle", Pure;
    CreateNodeInputRecordHandle = 250, "createNodeInputRecordHandle", Pure;
    AnnotateNodeRecordHandle = 251, "annotateNodeRecordHandle", Pure;
    NodeOutputIsValid = 252, "nodeOutputIsValid", ReadsConstants;
    GetRemainingRecursionLevels = 253, "getRemainingRecursionLevels", ReadsConstants;
    SampleCmpGrad = 254, "sampleCmpGrad", ReadsConstants;
    SampleCmpBias = 255, "sampleCmpBias", ImplicitLevel;
    StartVertexLocation = 256, "startVertexLocation", Pure;
    StartInstanceLocation = 257, "startInstanceLocation", Pure;

    // Shader model 6.9: opacity micromaps and shader execution reordering.
    AllocateRayQuery2 = 258, "allocateRayQuery2", Allocates;
    HitTraceRay = 262, "hitObject_TraceRay", Writes;
    HitFromQuery = 263, "hitObject_FromRayQuery", Reads;
    HitFromQueryWithAttributes = 264, "hitObject_FromRayQueryWithAttrs", Reads;
    HitMakeMiss = 265, "hitObject_MakeMiss", Pure;
    HitMakeNop = 266, "hitObject_MakeNop", Pure;
    HitInvoke = 267, "hitObject_Invoke", Writes;
    MaybeReorderThread = 268, "maybeReorderThread", Writes;
    HitIsMiss = 269, "hitObject_StateScalar", Pure;
    HitIsHit = 270, "hitObject_StateScalar", Pure;
    HitIsNop = 271, "hitObject_StateScalar", Pure;
    HitRayFlags = 272, "hitObject_StateScalar", Pure;
    HitRayTMin = 273, "hitObject_StateScalar", Pure;
    HitRayTCurrent = 274, "hitObject_StateScalar", Pure;
    HitWorldRayOrigin = 275, "hitObject_StateVector", Pure;
    HitWorldRayDirection = 276, "hitObject_StateVector", Pure;
    HitObjectRayOrigin = 277, "hitObject_StateVector", Pure;
    HitObjectRayDirection = 278, "hitObject_StateVector", Pure;
    HitObjectToWorld = 279, "hitObject_StateMatrix", Pure;
    HitWorldToObject = 280, "hitObject_StateMatrix", Pure;
    HitGeometryIndex = 281, "hitObject_StateScalar", Pure;
    HitInstanceIndex = 282, "hitObject_StateScalar", Pure;
    HitInstanceID = 283, "hitObject_StateScalar", Pure;
    HitPrimitiveIndex = 284, "hitObject_StateScalar", Pure;
    HitHitKind = 285, "hitObject_StateScalar", Pure;
    HitShaderTableIndex = 286, "hitObject_StateScalar", Pure;
    HitSetShaderTableIndex = 287, "hitObject_SetShaderTableIndex", Pure;
    HitRootConstant = 288, "hitObject_LoadLocalRootTableConstant", Reads;
    HitAttributes = 289, "hitObject_Attributes", Writes;

    // Shader model 6.9: vectors.
    RawBufferVectorLoad = 303, "rawBufferVectorLoad", Reads;
    RawBufferVectorStore = 304, "rawBufferVectorStore", Writes;
    VectorReduceAnd = 309, "vectorReduce", Pure;
    VectorReduceOr = 310, "vectorReduce", Pure;
    FDot = 311, "dot", Pure;
}

impl Op {
    /// Whether the op needs derivatives, either as its result or to choose a mip level.
    pub fn takes_derivatives(self) -> bool {
        matches!(self.effect(), Effect::Derivative | Effect::ImplicitLevel)
    }

    /// Whether the op is a wave or quad operation. The two that ask for a lane's index and for the
    /// number of lanes count too, although they do not depend on which lanes are active.
    pub fn is_wave(self) -> bool {
        self.effect() == Effect::Wave || matches!(self, Op::WaveGetLaneIndex | Op::WaveGetLaneCount)
    }
}

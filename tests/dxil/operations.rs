//! Each resource method and wave intrinsic calls the DXIL operation that DXC calls for it.
//!
//! An operation is a function such as `@dx.op.sample.f32`, whose first operand is its opcode.

use super::readers::Assembly;

/// The minor version of the newest shader model.
const NEWEST_MODEL: u8 = 8;

/// The resources that the statements in this file may use.
const RESOURCES: &str = "
    struct S { float3 v; int64_t wide; min16float low; bool flag; };

    Texture1DArray<float2> lines;
    Texture2D plane;
    Texture3D<min16float4> volume;
    TextureCubeArray cubes;
    Texture2DMS<int4, 4> samples;
    Texture2D<float> depth;
    Buffer<uint64_t> wides;
    ByteAddressBuffer bytes;

    RWTexture2DArray<unorm float3> layers;
    RWTexture2D<int> counts;
    RWBuffer<double2> doubles;
    RWTexture2DMS<float> writableSamples;
    RWBuffer<uint64_t> totals;
    RWByteAddressBuffer raw;
    RasterizerOrderedTexture2D<float> ordered;
    AppendStructuredBuffer<S> appended;
    ConsumeStructuredBuffer<S> consumed;

    TextureBuffer<S> texels;
    ConstantBuffer<S> constants[2];
    SamplerState s;
    SamplerComparisonState c;";

/// Returns a pixel shader whose `statements` may compute the result `r` from the inputs `v` and
/// `u`.
fn pixel_shader(statements: &str) -> String {
    format!(
        "{RESOURCES}
        float4 main(float4 v : V, uint4 u : U) : SV_Target {{
            float4 r = 0;
            {statements}
            return r;
        }}"
    )
}

/// Checks each case in the first shader model that has the operation, and in the newest.
///
/// A case is the minor version of that first model, the statements for [`pixel_shader`], and a part
/// of the call that they must make.
#[track_caller]
fn assert_calls(cases: &[(u8, &str, &str)]) {
    for &(first_model, statements, call) in cases {
        for model in [first_model, NEWEST_MODEL] {
            let flags = format!("-T ps_6_{model} -HV 2018");
            let assembly = Assembly::of(&pixel_shader(statements), &flags);
            assert!(
                !assembly.instructions(call).is_empty(),
                "`{statements}` does not call `{call}`:\n{}",
                assembly.text
            );
        }
    }
}

#[test]
#[rustfmt::skip]
fn each_sample_and_gather_calls_its_operation() {
    assert_calls(&[
        (0, "r.xy = lines.Sample(s, v.xy, 3);",                 "sample.f32(i32 60,"),
        (0, "r = volume.SampleBias(s, v.xyz, 99);",             "sampleBias.f16(i32 61,"),
        (0, "r = cubes.SampleLevel(s, v, 1);",                  "sampleLevel.f32(i32 62,"),
        (0, "r = plane.SampleGrad(s, v.xy, v.z, v.w, 0, 1);",   "sampleGrad.f32(i32 63,"),
        (0, "r = depth.SampleCmp(c, v.xy, v.z);",               "sampleCmp.f32(i32 64,"),
        (0, "r = depth.SampleCmpLevelZero(c, v.xy, v.z);",      "sampleCmpLevelZero.f32(i32 65,"),
        (7, "r = depth.SampleCmpLevel(c, v.xy, v.z, v.w);",     "sampleCmpLevel.f32(i32 224,"),
        (8, "r = depth.SampleCmpGrad(c, v.xy, v.z, v.w, v.x);", "sampleCmpGrad.f32(i32 254,"),
        (8, "r = depth.SampleCmpBias(c, v.xy, v.z, v.w);",      "sampleCmpBias.f32(i32 255,"),
        (0, "r = plane.GatherBlue(s, v.xy, u.xy);",             "textureGather.f32(i32 73,"),
        (0, "r = cubes.GatherCmp(c, v, 0.5);",                  "textureGatherCmp.f32(i32 74,"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_load_and_store_calls_its_operation() {
    assert_calls(&[
        (0, "r = plane.Load(u.xyz, 1);",                  "textureLoad.f32(i32 66,"),
        (0, "r = samples.Load(u.xy, u.z);",               "textureLoad.i32(i32 66,"),
        (0, "layers[u.xyz] += v.xyz; ordered[u.xy] = 1;", "textureStore.f32(i32 67,"),
        (7, "writableSamples.sample[u.z][u.xy] = v.x;",   "textureStoreSample.f32(i32 225,"),
        (0, "r = wides[u.x];",                            "bufferLoad.i32(i32 68,"),
        (0, "doubles[u.x] = doubles[u.y].yx;",            "bufferStore.i32(i32 69,"),
        (0, "appended.Append(consumed.Consume());",       "bufferUpdateCounter(i32 70,"),
        (0, "r = texels.v.y + texels.wide + texels.low + texels.flag;",
            "bufferLoad.i32(i32 68,"),
        (0, "r = constants[u.x].v[u.y] + constants[1].wide + constants[0].low;",
            "cbufferLoadLegacy.i64(i32 59,"),
    ]);
}

#[test]
fn checking_the_status_of_a_sample_or_a_load_calls_its_operation() {
    const CHECK_ACCESS_FULLY_MAPPED: &str = "(i32 71,";
    let sample = "
        uint status;
        r = plane.Sample(s, v.xy, 0, 0, status);
        r.x = CheckAccessFullyMapped(status);";
    let load = "
        uint status;
        r = bytes.Load(u.x, status);
        r.x = CheckAccessFullyMapped(status);";
    assert_calls(&[
        (0, sample, CHECK_ACCESS_FULLY_MAPPED),
        (0, load, CHECK_ACCESS_FULLY_MAPPED),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_query_of_a_resource_calls_its_operation() {
    assert_calls(&[
        (0, "cubes.GetDimensions(u.x, r.x, r.y, r.z, r.w);", "getDimensions(i32 72,"),
        (0, "uint size;
             bytes.GetDimensions(size);
             samples.GetDimensions(r.x, r.y, r.z);
             r.w = size;",                                   "getDimensions(i32 72,"),
        (0, "r = plane.CalculateLevelOfDetail(s, v.xy);",    "calculateLOD.f32(i32 81,"),
        (0, "r.xy = samples.GetSamplePosition(u.x);",
            "texture2DMSGetSamplePosition(i32 75,"),
        (0, "r.xy = GetRenderTargetSamplePosition(GetRenderTargetSampleCount());",
            "renderTargetGetSamplePosition(i32 76,"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_atomic_and_barrier_calls_its_operation() {
    assert_calls(&[
        (0, "InterlockedMin(counts[u.xy], -1);",           "atomicBinOp.i32(i32 78,"),
        (6, "InterlockedMax(totals[u.x], 1);",             "atomicBinOp.i64(i32 78,"),
        (0, "raw.InterlockedCompareStore(u.x, u.y, u.z);", "atomicCompareExchange.i32(i32 79,"),
        (0, "DeviceMemoryBarrier();",             "barrier(i32 80, i32 2)"),
        (8, "Barrier(UAV_MEMORY, DEVICE_SCOPE);", "barrierByMemoryType(i32 244, i32 1, i32 4)"),
        (8, "Barrier(counts, DEVICE_SCOPE);",     "barrierByMemoryHandle(i32 245, "),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_intrinsic_of_pixel_shaders_calls_its_operation() {
    assert_calls(&[
        (0, "r = ddy_fine(v);",                          "unary.f32(i32 86,"),
        (0, "r = EvaluateAttributeSnapped(v, u.xy);",    "evalSnapped.f32(i32 87,"),
        (6, "if (v.x < 0) discard; r = IsHelperLane();", "isHelperLane.i1(i32 221)"),
        (0, "r = EvaluateAttributeAtSample(v.y, u.x) + EvaluateAttributeCentroid(v);",
            "evalSampleIndex.f32(i32 88,"),
        // The operands after the opcode are the input, its row, its column and the vertex.
        (1, "r = GetAttributeAtVertex(u.z, 2);",
            "attributeAtVertex.i32(i32 137, i32 1, i32 0, i8 2, i8 2)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn each_wave_and_quad_intrinsic_calls_its_operation() {
    // The last two operands of a reduction are its operator and whether it is unsigned.
    const UNSIGNED_MIN: &str = "i8 2, i8 1)";
    const SIGNED_PRODUCT: &str = "i8 1, i8 0)";
    assert_calls(&[
        (0, "r = WaveActiveBallot(v.x > 0);",    "waveActiveBallot(i32 116,"),
        (0, "r = WaveActiveMin(u.x);",           UNSIGNED_MIN),
        (0, "r = WavePrefixProduct(v.x);",       SIGNED_PRODUCT),
        (0, "r = WaveActiveBitXor(u.x);",        "waveActiveBit.i32(i32 120,"),
        (0, "r = QuadReadAcrossY(v.x > 0);",     "quadOp.f32(i32 123,"),
        (5, "r = WaveMatch(v.xy);",              "waveMatch.f32(i32 165,"),
        (5, "r = WaveMultiPrefixBitOr(u.x, u);", "waveMultiPrefixOp.i32(i32 166,"),
        (7, "r = QuadAll(v.x > 0);",             "quadVote.i1(i32 222,"),
        (0, "r = WaveActiveAllEqual(v) && WaveReadLaneAt(v.x > 0, 1);",
            "waveActiveAllEqual.f32(i32 115,"),
    ]);
}

#[test]
fn indexing_a_descriptor_heap_calls_its_operation() {
    let statements = "
        Texture2D t = ResourceDescriptorHeap[u.x];
        SamplerState h = SamplerDescriptorHeap[1];
        r = t.Sample(h, v.xy);";
    assert_calls(&[(6, statements, "createHandleFromHeap(i32 218,")]);
}

#[test]
fn before_shader_model_6_6_a_helper_lane_is_known_by_its_coverage() {
    let source = pixel_shader("if (v.x < 0) discard; r = IsHelperLane();");
    let assembly = Assembly::of(&source, "-T ps_6_0");
    assembly.assert_count("coverage.i32", 1);

    // `discard` sets a variable, which `IsHelperLane` reads.
    assembly.assert_count("store i32 1", 1);
    assembly.assert_count("load i32", 1);
}

#[test]
fn a_load_with_a_status_is_one_load() {
    let source = pixel_shader(
        "uint status;
        r = bytes.Load4(u.x, status);
        r += CheckAccessFullyMapped(status);",
    );
    Assembly::of(&source, "-T ps_6_0").assert_count("@dx.op.bufferLoad", 1);
}

#[test]
fn each_intrinsic_of_packed_arithmetic_is_one_operation() {
    let source = "
        RWBuffer<uint> b;

        [numthreads(1, 1, 1)]
        void main() {
            b[0] = dot4add_i8packed(b[0], b[1], 5) + dot2add(half2(b[2], 1), half2(b[3], 2), 3);
            b[1] = pack_clamp_s8(unpack_s8s16(b[4]));
        }";
    let assembly = Assembly::of(source, "-T cs_6_6 -enable-16bit-types");

    // The accumulator follows the opcode.
    assembly.assert_count("dot4AddPacked.i32(i32 163, i32 5,", 1);
    assembly.assert_count("dot2AddHalf.f32(i32 162, float 3.0", 1);

    // The mode follows the opcode: 1 unpacks signed bytes, and 2 clamps to signed bytes.
    assembly.assert_count("unpack4x8.i16(i32 219, i8 1,", 1);
    assembly.assert_count("pack4x8.i16(i32 220, i8 2,", 1);
}

#[test]
fn a_half_is_classified_in_16_bits_from_shader_model_6_9() {
    let source = "
        RWStructuredBuffer<half> b;
        [numthreads(1, 1, 1)] void main() { b[0] = isnan(b[1]); }";
    for (model, overload) in [("6_8", "f32"), ("6_9", "f16")] {
        let assembly = Assembly::of(source, &format!("-T cs_{model} -enable-16bit-types"));
        assembly.assert_has(&format!("isSpecialFloat.{overload}(i32 8,"));
    }
}

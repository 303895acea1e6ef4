//! Each resource and wave operation calls the op that DXC calls, from the first shader model that has it to the last.

use super::{assembly, lines};

const RESOURCES: &str = "
    struct S { float3 v; int64_t wide; min16float low; bool flag; };
    Texture1DArray<float2> lines; Texture2D plane; Texture3D<min16float4> volume; TextureCubeArray cubes;
    Texture2DMS<int4, 4> samples; Texture2D<float> depth; Buffer<uint64_t> wides; ByteAddressBuffer bytes;
    RWTexture2DArray<unorm float3> layers; RWTexture2D<int> counts; RWBuffer<double2> doubles;
    RWTexture2DMS<float> writableSamples; RWBuffer<uint64_t> totals; RWByteAddressBuffer raw;
    RasterizerOrderedTexture2D<float> ordered; AppendStructuredBuffer<S> appended; ConsumeStructuredBuffer<S> consumed;
    TextureBuffer<S> texels; ConstantBuffer<S> constants[2];
    SamplerState s; SamplerComparisonState c;";

/// The first shader model 6.N, statements that may set `r` from `v` and `u`, and part of the call that they must make.
const ROWS: &[(u8, &str, &str)] = &[
    (0, "r.xy = lines.Sample(s, v.xy, 3);", "sample.f32(i32 60,"),
    (
        0,
        "r = volume.SampleBias(s, v.xyz, 99);",
        "sampleBias.f16(i32 61,",
    ),
    (
        0,
        "r = cubes.SampleLevel(s, v, 1);",
        "sampleLevel.f32(i32 62,",
    ),
    (
        0,
        "r = plane.SampleGrad(s, v.xy, v.z, v.w, 0, 1);",
        "sampleGrad.f32(i32 63,",
    ),
    (
        0,
        "r = depth.SampleCmp(c, v.xy, v.z);",
        "sampleCmp.f32(i32 64,",
    ),
    (
        0,
        "r = depth.SampleCmpLevelZero(c, v.xy, v.z);",
        "sampleCmpLevelZero.f32(i32 65,",
    ),
    (
        7,
        "r = depth.SampleCmpLevel(c, v.xy, v.z, v.w);",
        "sampleCmpLevel.f32(i32 224,",
    ),
    (
        8,
        "r = depth.SampleCmpGrad(c, v.xy, v.z, v.w, v.x);",
        "sampleCmpGrad.f32(i32 254,",
    ),
    (
        8,
        "r = depth.SampleCmpBias(c, v.xy, v.z, v.w);",
        "sampleCmpBias.f32(i32 255,",
    ),
    (0, "r = plane.Load(u.xyz, 1);", "textureLoad.f32(i32 66,"),
    (0, "r = samples.Load(u.xy, u.z);", "textureLoad.i32(i32 66,"),
    (
        0,
        "layers[u.xyz] += v.xyz; ordered[u.xy] = 1;",
        "textureStore.f32(i32 67,",
    ),
    (
        7,
        "writableSamples.sample[u.z][u.xy] = v.x;",
        "textureStoreSample.f32(i32 225,",
    ),
    (0, "r = wides[u.x];", "bufferLoad.i32(i32 68,"),
    (
        0,
        "r = texels.v.y + texels.wide + texels.low + texels.flag;",
        "bufferLoad.i32(i32 68,",
    ),
    (
        0,
        "r = constants[u.x].v[u.y] + constants[1].wide + constants[0].low;",
        "cbufferLoadLegacy.i64(i32 59,",
    ),
    (
        0,
        "doubles[u.x] = doubles[u.y].yx;",
        "bufferStore.i32(i32 69,",
    ),
    (
        0,
        "appended.Append(consumed.Consume());",
        "bufferUpdateCounter(i32 70,",
    ),
    (
        0,
        "uint status; r = plane.Sample(s, v.xy, 0, 0, status); r.x = CheckAccessFullyMapped(status);",
        "(i32 71,",
    ),
    (
        0,
        "cubes.GetDimensions(u.x, r.x, r.y, r.z, r.w);",
        "getDimensions(i32 72,",
    ),
    (
        0,
        "uint size; bytes.GetDimensions(size); samples.GetDimensions(r.x, r.y, r.z); r.w = size;",
        "(i32 72,",
    ),
    (
        0,
        "r = plane.GatherBlue(s, v.xy, u.xy);",
        "textureGather.f32(i32 73,",
    ),
    (
        0,
        "r = cubes.GatherCmp(c, v, 0.5);",
        "textureGatherCmp.f32(i32 74,",
    ),
    (
        0,
        "r.xy = samples.GetSamplePosition(u.x);",
        "texture2DMSGetSamplePosition(i32 75,",
    ),
    (
        0,
        "InterlockedMin(counts[u.xy], -1);",
        "atomicBinOp.i32(i32 78,",
    ),
    (
        6,
        "InterlockedMax(totals[u.x], 1);",
        "atomicBinOp.i64(i32 78,",
    ),
    (
        0,
        "raw.InterlockedCompareStore(u.x, u.y, u.z);",
        "atomicCompareExchange.i32(i32 79,",
    ),
    (0, "DeviceMemoryBarrier();", "barrier(i32 80, i32 2)"),
    (
        8,
        "Barrier(UAV_MEMORY, DEVICE_SCOPE);",
        "barrierByMemoryType(i32 244, i32 1, i32 4)",
    ),
    (
        8,
        "Barrier(counts, DEVICE_SCOPE);",
        "barrierByMemoryHandle(i32 245, ",
    ),
    (
        0,
        "r = plane.CalculateLevelOfDetail(s, v.xy);",
        "calculateLOD.f32(i32 81,",
    ),
    (0, "r = ddy_fine(v);", "unary.f32(i32 86,"),
    (
        0,
        "r = EvaluateAttributeSnapped(v, u.xy);",
        "evalSnapped.f32(i32 87,",
    ),
    (
        0,
        "r = EvaluateAttributeAtSample(v.y, u.x) + EvaluateAttributeCentroid(v);",
        "evalSampleIndex.f32(i32 88,",
    ),
    (
        1,
        "r = GetAttributeAtVertex(u.z, 2);",
        "attributeAtVertex.i32(i32 137, i32 1, i32 0, i8 2, i8 2)",
    ),
    (
        0,
        "r.xy = GetRenderTargetSamplePosition(GetRenderTargetSampleCount());",
        "(i32 76,",
    ),
    (
        0,
        "uint status; r = bytes.Load(u.x, status); r.x = CheckAccessFullyMapped(status);",
        "(i32 71,",
    ),
    (
        0,
        "r = WaveActiveBallot(v.x > 0);",
        "waveActiveBallot(i32 116,",
    ),
    (
        0,
        "r = WaveActiveAllEqual(v) && WaveReadLaneAt(v.x > 0, 1);",
        "waveActiveAllEqual.f32(i32 115,",
    ),
    (0, "r = WaveActiveMin(u.x);", "i8 2, i8 1)"),
    (
        0,
        "r = WaveActiveBitXor(u.x);",
        "waveActiveBit.i32(i32 120,",
    ),
    (0, "r = WavePrefixProduct(v.x);", "i8 1, i8 0)"),
    (0, "r = QuadReadAcrossY(v.x > 0);", "quadOp.i32(i32 123,"),
    (5, "r = WaveMatch(v.xy);", "waveMatch.f32(i32 165,"),
    (
        5,
        "r = WaveMultiPrefixBitOr(u.x, u);",
        "waveMultiPrefixOp.i32(i32 166,",
    ),
    (
        6,
        "Texture2D t = ResourceDescriptorHeap[u.x]; SamplerState h = SamplerDescriptorHeap[1]; r = t.Sample(h, v.xy);",
        "(i32 218,",
    ),
    (
        6,
        "if (v.x < 0) discard; r = IsHelperLane();",
        "isHelperLane.i1(i32 221)",
    ),
    (7, "r = QuadAll(v.x > 0);", "quadVote.i1(i32 222,"),
];

fn shader(statements: &str) -> String {
    format!(
        "{RESOURCES}\nfloat4 main(float4 v : V, uint4 u : U) : SV_Target {{ float4 r = 0; {statements} return r; }}"
    )
}

#[test]
fn each_operation_calls_its_op() {
    for &(first, statements, call) in ROWS {
        for minor in [first, 8] {
            let text = assembly(&shader(statements), &format!("-T ps_6_{minor} -HV 2018"));
            assert!(
                !lines(&text, call).is_empty(),
                "`{statements}` does not call `{call}`:\n{text}"
            );
        }
    }
}

#[test]
fn a_helper_lane_is_known_by_its_coverage_before_shader_model_6_6() {
    let text = assembly(
        &shader("if (v.x < 0) discard; r = IsHelperLane();"),
        "-T ps_6_0",
    );
    assert_eq!(
        ["coverage.i32", "store i32 1", "load i32"].map(|what| lines(&text, what).len()),
        [1; 3],
        "{text}"
    );
}

#[test]
fn a_load_with_a_status_is_one_load() {
    let text = assembly(
        &shader("uint status; r = bytes.Load4(u.x, status); r += CheckAccessFullyMapped(status);"),
        "-T ps_6_0",
    );
    assert_eq!(lines(&text, "@dx.op.bufferLoad").len(), 1, "{text}");
}

#[test]
fn packed_arithmetic_is_one_op_each() {
    let source = "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() {
        b[0] = dot4add_i8packed(b[0], b[1], 5) + dot2add(half2(b[2], 1), half2(b[3], 2), 3);
        b[1] = pack_clamp_s8(unpack_s8s16(b[4]));
    }";
    let text = assembly(source, "-T cs_6_6 -enable-16bit-types");
    for call in [
        "dot4AddPacked.i32(i32 163, i32 5,",
        "(i32 162, float 3.0",
        "unpack4x8.i16(i32 219, i8 1,",
        "(i32 220, i8 2,",
    ] {
        assert_eq!(lines(&text, call).len(), 1, "`{call}` in {text}");
    }
}

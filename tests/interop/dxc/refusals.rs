//! Wrong shaders that would otherwise make a module. Each is refused at a line, with a message that names the cause.

use libtest_mimic::Trial;

use crate::support;

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(a_wrong_shader_is_refused_at_a_line),
        trial!(a_heap_needs_its_own_flag_where_flags_place_every_register),
        trial!(a_sum_that_is_never_started_is_a_warning_for_spirv),
        trial!(each_wrong_shader_is_refused_by_dxc, needs = ["dxc"]),
    ]
}

/// Flags, a shader, and words of the message.
#[rustfmt::skip]
const ROWS: &[(&str, &str, &str)] = &[
    // Values that are missing.
    ("-T ps_6_0", "float main(float x : X) : SV_Target { if (x > 0) return 1; }", "without returning"),
    ("-T ps_6_0 -spirv -no-warnings", "float main() : SV_Target {}", "without returning"),
    ("-T ps_6_0", "float main(float x : X) : SV_Target { float sum; sum += x; return sum; }", "`sum` is read before"),
    ("-T ps_6_0", "float main(float x : X) : SV_Target { float3 c; c.xy *= x; return c.x + x; }", "`c` is read before"),
    ("-T ps_6_0", "float main(float x : X) : SV_Target { float sum; for (int i = 0; i < 4; i++) sum += x * i; return sum; }", "`sum` is read before"),
    ("-T ps_6_0", "void add(inout float sum, float x) { sum += x; } float main(float x : X) : SV_Target { float s; add(s, x); return s; }", "`s` is read before"),
    ("-T ps_6_0", "struct S { float a, b; }; RWStructuredBuffer<S> o; void main() { S s; s.a = 1; o[0] = s; }", "never set"),
    ("-T ps_6_0", "RWBuffer<float4> o; void main() { float4 texel; texel.rgb = 1; o[0] = texel; }", "never set"),
    ("-T vs_6_0", "void main(out float4 at : SV_Position) {}", "not written in full"),
    ("-T ps_6_0", "float main(out float depth : SV_Depth) : SV_Target { return 1; }", "not written in full"),
    ("-T ps_6_0 -spirv", "Texture2D t; SamplerState s; float4 main() : SV_Target { int2 o; o.y = 1; return t.Sample(s, 0, o); }", "never set"),
    // The language.
    ("-T ps_6_0", "float main() : SV_Target { return 1.0f16; }", "-enable-16bit-types"),
    ("-T ps_6_0", "template<class T, int N> void f(vector<T, N> v) {} template<class T> void f<T, 4>(vector<T, 4> v) {} void main() {}", "partially specialized"),
    ("-T ps_6_0 -Od", "float2 pair; float main() : SV_Target { uint i = 2; return pair[i]; }", "out of range"),
    ("-T ps_6_0", "int main(int i : I) : SV_Target { switch (i) { case 0: int a = 1; case 1: return a; } return 0; }", "skips an initializer"),
    ("-T ps_6_0", "void main() { [loop] [unroll] for (int i = 0; i < 2; i++) {} }", "contradict"),
    ("-T ps_6_0", "float main(float x : X) : SV_Target { return (double)x % 2; }", "no doubles"),
    ("-T ps_6_0", "void f(int a = 1, int b) {} void main() {}", "needs one too"),
    ("-T ps_6_0 -spirv", "Texture2D<int> t; SamplerComparisonState s; float main() : SV_Target { return t.SampleCmp(s, 0, 0); }", "texture of floats"),
    // What a shader model lacks.
    ("-T ps_6_5 -spirv", "void main() { RayQuery<0x400> query; }", "opacity micromaps"),
    ("-T cs_6_5 -spirv", "[WaveSize(32)] [numthreads(1, 1, 1)] void main() {}", "6.6"),
    ("-T ps_6_7", "Texture2D t; SamplerComparisonState s; float main(float2 p : P) : SV_Target { return t.CalculateLevelOfDetail(s, p); }", "6.8"),
    ("-T ps_6_6", "RWTexture2DMS<float> t; float main() : SV_Target { return t[uint2(0, 0)]; }", "6.7"),
    // Stages.
    ("-T ps_6_0", "[numthreads(1, 1, 1)] void main() {}", "cannot have `[numthreads]`"),
    ("-T vs_6_0", "[earlydepthstencil] void main() {}", "cannot have `[earlydepthstencil]`"),
    ("-T vs_6_0 -spirv", "Texture2D t; SamplerState s; void main() { float4 unused = t.Sample(s, 0); }", "mip level"),
    ("-T vs_6_0 -spirv", "double4 main() : SV_Position { return 0; }", "`float4`"),
    ("-T ps_6_0 -spirv", "float main(linear int i : I) : SV_Target { return i; }", "cannot be interpolated"),
    ("-T ps_6_0 -spirv", "float main(float c : SV_InnerCoverage) : SV_Target { return c; }", "`uint`"),
    ("-T ps_6_1 -spirv", "float main(float v : V) : SV_Target { return GetAttributeAtVertex(v, 0); }", "nointerpolation"),
    ("-T ms_6_5", "struct P { uint a; }; [numthreads(1, 1, 1)] [outputtopology(\"line\")] void main(in payload P a, in payload P b) {}", "only one `payload`"),
    (
        "-T ms_6_5",
        "struct V { float4 at : SV_Position; }; struct P { linear float a : A; }; [numthreads(1, 1, 1)] [outputtopology(\"line\")]
        void main(out vertices V v[2], out indices uint2 i[1], out primitives P p[1]) { SetMeshOutputCounts(2, 1); v[0].at = 0; i[0] = 0; p[0].a = 0; }",
        "cannot be interpolated",
    ),
    (
        "-T hs_6_0",
        "struct F { float e[2] : SV_TessFactor; }; F factors() { return (F)1; }
        [domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(1)] [patchconstantfunc(\"factors\")]
        void main() { factors(); }",
        "cannot call each other",
    ),
    ("-T ps_6_0", "[shader(\"vertex\")] void main() {}", "marked as a vertex shader"),
    ("-T ps_6_1 -spirv", "void main(nointerpolation float3 w : SV_Barycentrics) {}", "nointerpolation"),
    ("-T ps_6_1 -spirv", "void main(float3 a : SV_Barycentrics0, float3 b : SV_Barycentrics1) {}", "noperspective"),
    (
        "-T ms_6_5 -spirv -fspv-target-env=vulkan1.2",
        "struct V { float4 at : SV_Position; }; [numthreads(1, 1, 1)] [outputtopology(\"line\")] void main(out vertices V v[2]) {}",
        "needs `indices`",
    ),
    // Rays.
    ("-T lib_6_3", "[shader(\"raygeneration\")] [RootSignature(\"UAV(u0)\")] void start() {}", "RootSignature"),
    ("-T lib_6_7", "struct P { int a; }; [shader(\"miss\")] void miss(inout P p) {}", "[raypayload]"),
    ("-T lib_6_7", "struct [raypayload] P { int a; }; [shader(\"miss\")] void miss(inout P p) {}", "every field"),
    ("-T lib_6_3 -spirv -fspv-target-env=vulkan1.2", "struct P { uint n; }; [shader(\"miss\")] void miss(inout P p) { InterlockedOr(p.n, 1); }", "threads share"),
    // Vulkan's attributes.
    ("-T vs_6_0 -spirv", "void main([[vk::location(0), vk::index(1)]] out float a : A) { a = 1; }", "vk::index"),
    ("-T vs_6_0 -spirv", "void main([[vk::builtin(\"DrawIndex\")]] float draw : D) {}", "is a `uint`"),
    ("-T ps_6_0 -spirv", "struct S { int a; }; vk::BufferPointer<S, 4> p; void main() { vk::reinterpret_pointer_cast<S, 16>(p); }", "reinterpret_pointer_cast"),
    ("-T ps_6_0 -spirv", "[[vk::image_format(\"r32i\")]] RWTexture1D<float> unused; void main() {}", "holds `int`"),
    (
        "-T ps_6_0 -spirv",
        "Texture2D t : register(t0); [[vk::combinedImageSampler]] SamplerState s : register(s0); float4 main() : SV_Target { return t.Sample(s, 0); }",
        "combinedImageSampler",
    ),
];

fn a_wrong_shader_is_refused_at_a_line() {
    for (flags, source, words) in ROWS {
        let printed = support::refusal(source, &format!("{flags} -fdiagnostics-format=clang"));
        let is_report = |line: &str| {
            line.starts_with("shader.hlsl:") && line.contains("error") && line.contains(words)
        };
        assert!(
            printed.lines().any(is_report),
            "expected `{words}` for\n{source}\n{printed}"
        );
    }
}

fn a_heap_needs_its_own_flag_where_flags_place_every_register() {
    let source = "SamplerState s : register(s0); float4 main() : SV_Target { Texture2D t = ResourceDescriptorHeap[0]; return t.Sample(s, 0); }";
    let flags = "-T ps_6_6 -spirv -fvk-bind-register s0 0 1 0";
    assert!(support::refusal(source, flags).contains("-fvk-bind-resource-heap"));
    support::compile(source, &format!("{flags} -fvk-bind-resource-heap 2 0"));
}

fn a_sum_that_is_never_started_is_a_warning_for_spirv() {
    let source = "float main(float x : X) : SV_Target { float sum; for (int i = 0; i < 4; i++) sum += x; return sum; }";
    assert!(
        support::compile(source, "-T ps_6_0 -spirv")
            .warnings
            .contains("`sum` is read before it is set")
    );
}

fn each_wrong_shader_is_refused_by_dxc() {
    for (flags, source, _) in ROWS {
        assert!(
            support::compile_with_dxc(source, flags).is_err(),
            "DXC takes this with {flags}:\n{source}"
        );
    }
}

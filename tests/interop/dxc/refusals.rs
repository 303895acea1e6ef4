//! hlslc refuses the wrong shaders that DXC refuses, even where it could make a module of them.
//! Each error points at a line, and its message names the cause.

use libtest_mimic::Trial;

use crate::support::{compile, compile_with_dxc, refusal};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(a_wrong_shader_is_refused_at_a_line),
        trial!(a_heap_needs_its_own_flag_where_flags_place_every_register),
        trial!(adding_to_an_unset_variable_is_only_a_warning_for_spirv),
        trial!(each_wrong_shader_is_refused_by_dxc, needs = ["dxc"]),
    ]
}

fn a_wrong_shader_is_refused_at_a_line() {
    for shader in all_wrong_shaders() {
        // In this format, an error is one line that starts with its place.
        let flags = format!("{} -fdiagnostics-format=clang", shader.flags);
        let diagnostics = refusal(shader.source, &flags);
        let mut errors = diagnostics
            .lines()
            .filter(|line| line.starts_with("shader.hlsl:") && line.contains("error"));
        assert!(
            errors.any(|line| line.contains(shader.message)),
            "expected `{}` for\n{}\n{diagnostics}",
            shader.message,
            shader.source
        );
    }
}

fn each_wrong_shader_is_refused_by_dxc() {
    for WrongShader { flags, source, .. } in all_wrong_shaders() {
        let result = compile_with_dxc(source, flags);
        assert!(result.is_err(), "DXC takes this with {flags}:\n{source}");
    }
}

fn a_heap_needs_its_own_flag_where_flags_place_every_register() {
    let source = "
        SamplerState s : register(s0);
        float4 main() : SV_Target {
            Texture2D t = ResourceDescriptorHeap[0];
            return t.Sample(s, 0);
        }";
    let flags = "-T ps_6_6 -spirv -fvk-bind-register s0 0 1 0";
    assert!(refusal(source, flags).contains("-fvk-bind-resource-heap"));
    compile(source, &format!("{flags} -fvk-bind-resource-heap 2 0"));
}

fn adding_to_an_unset_variable_is_only_a_warning_for_spirv() {
    let source = "
        float main(float x : X) : SV_Target {
            float sum;
            for (int i = 0; i < 4; i++) sum += x;
            return sum;
        }";
    let warnings = compile(source, "-T ps_6_0 -spirv").warnings;
    assert!(warnings.contains("`sum` is read before it is set"));
}

/// A shader that both compilers must refuse.
struct WrongShader {
    flags: &'static str,
    source: &'static str,
    /// A part of the message of hlslc's error.
    message: &'static str,
}

fn all_wrong_shaders() -> impl Iterator<Item = &'static WrongShader> {
    let tables = [
        MISSING_VALUES,
        LANGUAGE_RULES,
        TOO_NEW_FOR_THE_SHADER_MODEL,
        STAGE_RULES,
        RAY_TRACING_RULES,
        VULKAN_ATTRIBUTE_RULES,
    ];
    tables.into_iter().flatten()
}

/// Shaders that use or output a value that they never gave.
const MISSING_VALUES: &[WrongShader] = &[
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main(float x : X) : SV_Target { if (x > 0) return 1; }",
        message: "without returning",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv -no-warnings",
        source: "float main() : SV_Target {}",
        message: "without returning",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main(float x : X) : SV_Target { float sum; sum += x; return sum; }",
        message: "`sum` is read before",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main(float x : X) : SV_Target { float3 c; c.xy *= x; return c.x + x; }",
        message: "`c` is read before",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            float main(float x : X) : SV_Target {
                float sum;
                for (int i = 0; i < 4; i++) sum += x * i;
                return sum;
            }",
        message: "`sum` is read before",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            void add(inout float sum, float x) { sum += x; }
            float main(float x : X) : SV_Target { float s; add(s, x); return s; }",
        message: "`s` is read before",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            struct S { float a, b; };
            RWStructuredBuffer<S> o;
            void main() { S s; s.a = 1; o[0] = s; }",
        message: "never set",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            RWBuffer<float4> o;
            void main() { float4 texel; texel.rgb = 1; o[0] = texel; }",
        message: "never set",
    },
    WrongShader {
        flags: "-T vs_6_0",
        source: "void main(out float4 at : SV_Position) {}",
        message: "not written in full",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main(out float depth : SV_Depth) : SV_Target { return 1; }",
        message: "not written in full",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "
            Texture2D t;
            SamplerState s;
            float4 main() : SV_Target { int2 o; o.y = 1; return t.Sample(s, 0, o); }",
        message: "never set",
    },
];

const LANGUAGE_RULES: &[WrongShader] = &[
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main() : SV_Target { return 1.0f16; }",
        message: "-enable-16bit-types",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            template<class T, int N> void f(vector<T, N> v) {}
            template<class T> void f<T, 4>(vector<T, 4> v) {}
            void main() {}",
        message: "partially specialized",
    },
    WrongShader {
        flags: "-T ps_6_0 -Od",
        source: "
            float2 pair;
            float main() : SV_Target { uint i = 2; return pair[i]; }",
        message: "out of range",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            int main(int i : I) : SV_Target {
                switch (i) {
                    case 0: int a = 1;
                    case 1: return a;
                }
                return 0;
            }",
        message: "skips an initializer",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "void main() { [loop] [unroll] for (int i = 0; i < 2; i++) {} }",
        message: "contradict",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "float main(float x : X) : SV_Target { return (double)x % 2; }",
        message: "no doubles",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: "
            void f(int a = 1, int b) {}
            void main() {}",
        message: "needs one too",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "
            Texture2D<int> t;
            SamplerComparisonState s;
            float main() : SV_Target { return t.SampleCmp(s, 0, 0); }",
        message: "texture of floats",
    },
];

const TOO_NEW_FOR_THE_SHADER_MODEL: &[WrongShader] = &[
    WrongShader {
        flags: "-T ps_6_5 -spirv",
        source: "void main() { RayQuery<0x400> query; }",
        message: "ALLOW_OPACITY_MICROMAPS",
    },
    WrongShader {
        flags: "-T cs_6_5 -spirv",
        source: "[WaveSize(32)] [numthreads(1, 1, 1)] void main() {}",
        message: "6.6",
    },
    WrongShader {
        flags: "-T ps_6_7",
        source: "
            Texture2D t;
            SamplerComparisonState s;
            float main(float2 p : P) : SV_Target { return t.CalculateLevelOfDetail(s, p); }",
        message: "6.8",
    },
    WrongShader {
        flags: "-T ps_6_6",
        source: "
            RWTexture2DMS<float> t;
            float main() : SV_Target { return t[uint2(0, 0)]; }",
        message: "6.7",
    },
];

/// Shaders whose attributes, parameters or operations do not suit their stage.
const STAGE_RULES: &[WrongShader] = &[
    WrongShader {
        flags: "-T ps_6_0",
        source: "[numthreads(1, 1, 1)] void main() {}",
        message: "cannot have `[numthreads]`",
    },
    WrongShader {
        flags: "-T vs_6_0",
        source: "[earlydepthstencil] void main() {}",
        message: "cannot have `[earlydepthstencil]`",
    },
    WrongShader {
        flags: "-T vs_6_0 -spirv",
        source: "
            Texture2D t;
            SamplerState s;
            void main() { float4 unused = t.Sample(s, 0); }",
        message: "mip level",
    },
    WrongShader {
        flags: "-T vs_6_0 -spirv",
        source: "double4 main() : SV_Position { return 0; }",
        message: "`float4`",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "float main(linear int i : I) : SV_Target { return i; }",
        message: "cannot be interpolated",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "float main(float c : SV_InnerCoverage) : SV_Target { return c; }",
        message: "`uint`",
    },
    WrongShader {
        flags: "-T ps_6_1 -spirv",
        source: "float main(float v : V) : SV_Target { return GetAttributeAtVertex(v, 0); }",
        message: "nointerpolation",
    },
    WrongShader {
        flags: "-T ms_6_5",
        source: r#"
            struct P { uint a; };
            [numthreads(1, 1, 1)] [outputtopology("line")]
            void main(in payload P a, in payload P b) {}"#,
        message: "only one `payload`",
    },
    WrongShader {
        flags: "-T ms_6_5",
        source: r#"
            struct V { float4 at : SV_Position; };
            struct P { linear float a : A; };
            [numthreads(1, 1, 1)] [outputtopology("line")]
            void main(out vertices V v[2], out indices uint2 i[1], out primitives P p[1]) {
                SetMeshOutputCounts(2, 1);
                v[0].at = 0;
                i[0] = 0;
                p[0].a = 0;
            }"#,
        message: "cannot be interpolated",
    },
    WrongShader {
        flags: "-T hs_6_0",
        source: r#"
            struct F { float e[2] : SV_TessFactor; };
            F factors() { return (F)1; }
            [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
            [outputcontrolpoints(1)] [patchconstantfunc("factors")]
            void main() { factors(); }"#,
        message: "cannot call each other",
    },
    WrongShader {
        flags: "-T ps_6_0",
        source: r#"[shader("vertex")] void main() {}"#,
        message: "marked as a vertex shader",
    },
    WrongShader {
        flags: "-T ps_6_1 -spirv",
        source: "void main(nointerpolation float3 w : SV_Barycentrics) {}",
        message: "nointerpolation",
    },
    WrongShader {
        flags: "-T ps_6_1 -spirv",
        source: "void main(float3 a : SV_Barycentrics0, float3 b : SV_Barycentrics1) {}",
        message: "noperspective",
    },
    WrongShader {
        flags: "-T ms_6_5 -spirv -fspv-target-env=vulkan1.2",
        source: r#"
            struct V { float4 at : SV_Position; };
            [numthreads(1, 1, 1)] [outputtopology("line")]
            void main(out vertices V v[2]) {}"#,
        message: "needs `indices`",
    },
];

const RAY_TRACING_RULES: &[WrongShader] = &[
    WrongShader {
        flags: "-T lib_6_3",
        source: r#"[shader("raygeneration")] [RootSignature("UAV(u0)")] void start() {}"#,
        message: "RootSignature",
    },
    WrongShader {
        flags: "-T lib_6_7",
        source: r#"
            struct P { int a; };
            [shader("miss")] void miss(inout P p) {}"#,
        message: "[raypayload]",
    },
    WrongShader {
        flags: "-T lib_6_7",
        source: r#"
            struct [raypayload] P { int a; };
            [shader("miss")] void miss(inout P p) {}"#,
        message: "every field",
    },
    WrongShader {
        flags: "-T lib_6_3 -spirv -fspv-target-env=vulkan1.2",
        source: r#"
            struct P { uint n; };
            [shader("miss")] void miss(inout P p) { InterlockedOr(p.n, 1); }"#,
        message: "threads share",
    },
];

const VULKAN_ATTRIBUTE_RULES: &[WrongShader] = &[
    WrongShader {
        flags: "-T vs_6_0 -spirv",
        source: "void main([[vk::location(0), vk::index(1)]] out float a : A) { a = 1; }",
        message: "vk::index",
    },
    WrongShader {
        flags: "-T vs_6_0 -spirv",
        source: r#"void main([[vk::builtin("DrawIndex")]] float draw : D) {}"#,
        message: "is a `uint`",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "
            struct S { int a; };
            vk::BufferPointer<S, 4> p;
            void main() { vk::reinterpret_pointer_cast<S, 16>(p); }",
        message: "reinterpret_pointer_cast",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: r#"
            [[vk::image_format("r32i")]] RWTexture1D<float> unused;
            void main() {}"#,
        message: "holds `int`",
    },
    WrongShader {
        flags: "-T ps_6_0 -spirv",
        source: "
            Texture2D t : register(t0);
            [[vk::combinedImageSampler]] SamplerState s : register(s0);
            float4 main() : SV_Target { return t.Sample(s, 0); }",
        message: "combinedImageSampler",
    },
];

//! What the command infers when no flag says it: the target, the entry point, the stage, the
//! shader model and the version of Vulkan.
//!
//! Most tests compile a shader twice, with a short command line and with every flag spelt out, and
//! expect the same bytes.

use super::COMPILE_ERROR;
use crate::support::{Folder, PLAIN};

/// A vertex shader `place`, a pixel shader `shade`, and two functions that are no entry points.
const TWO_ENTRY_POINTS: &str = "
    struct V { float4 position : SV_Position; float2 uv : UV; };
    V shifted(V v) { v.uv += 1; return v; }
    float twice(float x) { return 2 * x; }
    V place(V v) { return shifted(v); }
    float4 shade(V v) : SV_Target { return v.uv.x; }";

/// Asserts that `short_flags`, which end with the name of the output, give the same bytes as
/// `full_flags`.
#[track_caller]
fn assert_inferred(source: &str, short_flags: &str, full_flags: &str) {
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.passes(&format!("a.hlsl {short_flags}"));
    let (_, output_name) = short_flags.rsplit_once(' ').unwrap();
    let inferred = folder.read(output_name);

    let expected = folder.compiled(&format!("a.hlsl -Fo out {full_flags}"));
    assert!(inferred == expected, "{source}");
}

/// Asserts that a shader whose entry point is `f` is compiled to DXIL with this profile.
#[track_caller]
fn assert_profile(profile: &str, source: &str) {
    assert_inferred(source, "-o a.dxil", &format!("-T {profile} -E f"));
}

#[test]
fn a_long_vector_needs_shader_model_6_9() {
    let source = "
        RWStructuredBuffer<vector<int, 5> > data;
        [numthreads(1, 1, 1)] void f() { data[0] *= data[1]; }";
    assert_profile("cs_6_9", source);
    assert_inferred(source, "-o a.spv", "-T cs_6_9 -E f -spirv");
}

#[test]
fn the_target_comes_from_the_extension() {
    assert_inferred(PLAIN, "-o a.spv", "-T ps_6_0 -spirv");
    assert_inferred(PLAIN, "-o a.dxil", "-T ps_6_0");
    assert_inferred(PLAIN, "-o A.CSO", "-T ps_6_0");
    assert_inferred(PLAIN, "-Fo a.spv", "-T ps_6_0 -spirv");
    assert_inferred(PLAIN, "-spirv -o a.bin", "-T ps_6_0 -spirv");
}

#[test]
fn nothing_is_inferred_for_a_command_line_that_dxc_takes() {
    assert_inferred(PLAIN, "-T ps_6_0 -Fo a.spv", "-T ps_6_0");
    Folder::with(&[("a.hlsl", TWO_ENTRY_POINTS)]).fails(
        "-T ps_6_0 a.hlsl -Fo out",
        COMPILE_ERROR,
        &["there is no entry point `main`"],
    );
}

#[test]
fn the_stage_comes_from_attributes_or_semantics() {
    assert_profile("cs_6_0", "[numthreads(1, 1, 1)] void f() {}");
    assert_profile("ps_6_0", r#"[shader("pixel")] void f() { discard; }"#);
    assert_profile(
        "vs_6_0",
        "float4 f(float4 p : P) : SV_Position { return p; }",
    );
    assert_profile(
        "vs_6_0",
        "void f(float4 p : P, out float4 q : Q) { q = p; }",
    );
    assert_profile(
        "ps_6_0",
        "struct B { float d : SV_Depth; };
        struct O : B {};
        O f() { return (O)0; }",
    );
    assert_profile("ps_6_0", "void f(float4 p : SV_Position) { clip(p.x); }");
    assert_profile(
        "gs_6_0",
        "struct V { float4 p : SV_Position; };
        [maxvertexcount(1)]
        void f(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
    );
}

#[test]
fn domain_and_hull_shaders_are_told_apart() {
    let declarations = "
        struct V { float4 p : SV_Position; };
        struct Factors { float edges[2] : SV_TessFactor; };
        Factors factors() { return (Factors)1; }";
    let domain_shader = r#"
        [domain("isoline")]
        V f(Factors k, OutputPatch<V, 2> p) { return p[0]; }"#;
    let hull_shader = r#"
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")]
        [outputcontrolpoints(2)] [patchconstantfunc("factors")]
        V f(InputPatch<V, 2> p) { return p[0]; }"#;
    assert_profile("ds_6_0", &format!("{declarations}{domain_shader}"));
    assert_profile("hs_6_0", &format!("{declarations}{hull_shader}"));
}

#[test]
fn mesh_and_amplification_shaders_are_told_from_compute_shaders() {
    assert_profile(
        "ms_6_5",
        r#"[outputtopology("line")] [numthreads(1, 1, 1)]
        void f() { SetMeshOutputCounts(0, 0); }"#,
    );
    assert_profile(
        "as_6_5",
        "struct P { int i; };
        void g() { P p = { 1 }; DispatchMesh(1, 1, 1, p); }
        [numthreads(1, 1, 1)] void f() { g(); }",
    );
}

#[test]
fn ray_tracing_shaders_make_a_library() {
    let source = r#"
        struct P { int i; };
        [shader("miss")] void a(inout P p) {}
        [shader("raygeneration")] void b() {}"#;
    assert_inferred(source, "-o a.dxil", "-T lib_6_3");
    let vulkan_flags = "-T lib_6_3 -spirv -fspv-target-env=vulkan1.2";
    assert_inferred(source, "-o a.spv", vulkan_flags);
}

#[test]
fn the_entry_point_is_main_or_the_only_one_that_fits() {
    let with_main = format!("{TWO_ENTRY_POINTS} {PLAIN}");
    assert_inferred(&with_main, "-o a.dxil", "-T ps_6_0");

    let source = TWO_ENTRY_POINTS;
    assert_inferred(source, "-E place -o a.dxil", "-T vs_6_0 -E place");
    assert_inferred(source, "-T vs_6_2 -o a.dxil", "-T vs_6_2 -E place");
}

#[test]
fn the_shader_model_and_the_vulkan_version_are_the_oldest_that_will_do() {
    let descriptor_heap = "
        [numthreads(1, 1, 1)]
        void main() {
            RWBuffer<uint> b = ResourceDescriptorHeap[0];
            b[0] = 1;
        }";
    assert_inferred(descriptor_heap, "-o a.dxil", "-T cs_6_6");

    assert_inferred(
        PLAIN,
        "-enable-16bit-types -o a.dxil",
        "-T ps_6_2 -enable-16bit-types",
    );
    assert_inferred(
        "float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }",
        "-o a.spv",
        "-T ps_6_0 -spirv -fspv-target-env=vulkan1.1",
    );
}

#[test]
fn a_shader_model_is_inferred_from_an_intrinsic_a_semantic_or_what_only_the_back_end_sees() {
    let intrinsic = "uint main(uint x : X) : SV_Target { return dot4add_u8packed(x, x, 0); }";
    assert_inferred(intrinsic, "-o a.dxil", "-T ps_6_4");

    let semantic = "uint main(uint view : SV_ViewID) : SV_Target { return view; }";
    assert_inferred(semantic, "-o a.dxil", "-T ps_6_1");

    let variable_offset = "
        Texture2D t;
        SamplerState s;
        float4 main(nointerpolation int2 at : AT) : SV_Target { return t.Sample(s, 0, at); }";
    assert_inferred(variable_offset, "-o a.dxil", "-T ps_6_7");
}

#[test]
fn a_shader_that_tests_the_profile_is_preprocessed_under_the_profile_that_is_chosen() {
    let source = "
        #if __SHADER_TARGET_MINOR < 3
        #error too old
        #endif
        uint2 main() : SV_Target { return uint2(__SHADER_TARGET_MINOR, __SHADER_TARGET_STAGE); }";
    assert_inferred(source, "-o a.dxil", "-T ps_6_3");
}

#[test]
fn an_inferred_stage_names_its_groupshared_variables_as_an_explicit_one_does() {
    let source = "
        namespace n { class C { uint x; }; }
        groupshared n::C cells[4];
        RWBuffer<uint> b;

        [numthreads(4, 1, 1)]
        void main(uint i : SV_GroupIndex) {
            cells[i].x = i;
            b[i] = cells[3 - i].x;
        }";
    assert_inferred(source, "-o a.dxil", "-T cs_6_0");
}

#[test]
fn an_ambiguity_lists_the_choices() {
    let folder = Folder::with(&[
        ("two", TWO_ENTRY_POINTS),
        ("legacy", "float4 main() : COLOR { return 1; }"),
    ]);
    folder.fails(
        "two -o a.spv",
        COMPILE_ERROR,
        &[
            "2 functions could be the entry point",
            "`-E place` compiles the vertex shader",
            "`-E shade` compiles the pixel shader",
        ],
    );
    folder.fails(
        "legacy -o a.spv",
        COMPILE_ERROR,
        &["which stage `main` is for", "-T vs_6_0", "-T ps_6_0"],
    );
}

#[test]
fn a_misspelt_or_missing_entry_point_is_an_error() {
    let folder = Folder::with(&[("two", TWO_ENTRY_POINTS), ("none", "void f() {}")]);
    let suggestion = "did you mean `shade`?";
    folder.fails("two -o a.spv -E shde", COMPILE_ERROR, &[suggestion]);
    folder.fails("none -o a.spv", COMPILE_ERROR, &["there is no entry point"]);
}

#[test]
fn each_diagnostic_comes_once_however_many_profiles_were_tried() {
    let source = "
        float4 main(float4 v : V, float no_semantic) : SV_Target {
            float2 truncated = v;
            return truncated.x + no_semantic;
        }";
    let folder = Folder::with(&[("a", source)]);

    let stderr = folder.run("a -T ps_6_0 -o a.dxil").stderr;
    assert_eq!(stderr.matches("warning[").count(), 1, "{stderr}");
    assert_eq!(stderr.matches("error[E0501]").count(), 1, "{stderr}");
    assert_eq!(folder.run("a -o a.dxil").stderr, stderr);
}

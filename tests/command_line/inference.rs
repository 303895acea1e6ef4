//! What is found from the shader when no flag says it. The expected bytes are those of the flags in full.

use crate::support::{Folder, PLAIN};

const BOTH: &str = "struct V { float4 position : SV_Position; float2 uv : UV; };
    V shifted(V v) { v.uv += 1; return v; }
    float twice(float x) { return 2 * x; }
    V place(V v) { return shifted(v); }
    float4 shade(V v) : SV_Target { return v.uv.x; }";

const PATCH: &str =
    "struct V { float4 p : SV_Position; }; struct Factors { float edges[2] : SV_TessFactor; };
    Factors factors() { return (Factors)1; }";
const HULL: &str = r#"[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(2)]
    [patchconstantfunc("factors")]"#;

#[track_caller]
fn assert_same(source: &str, short: &str, full: &str) {
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.passes(&format!("a.hlsl {short}"));
    assert!(
        folder.read(short.rsplit(' ').next().unwrap())
            == folder.compiled(&format!("a.hlsl -Fo out {full}")),
        "{source}"
    );
}

#[test]
fn the_target_comes_from_the_extension() {
    assert_same(PLAIN, "-o a.spv", "-T ps_6_0 -spirv");
    assert_same(PLAIN, "-o a.dxil", "-T ps_6_0");
    assert_same(PLAIN, "-o A.CSO", "-T ps_6_0");
    assert_same(PLAIN, "-Fo a.spv", "-T ps_6_0 -spirv");
    assert_same(PLAIN, "-spirv -o a.bin", "-T ps_6_0 -spirv");
}

#[test]
fn a_command_line_that_dxc_takes_means_what_it_means_to_dxc() {
    assert_same(PLAIN, "-T ps_6_0 -Fo a.spv", "-T ps_6_0");
    Folder::with(&[("a.hlsl", BOTH)]).fails(
        "-T ps_6_0 a.hlsl -Fo out",
        1,
        &["there is no entry point `main`"],
    );
}

#[test]
fn the_stage_comes_from_attributes_or_semantics() {
    let cases = [
        ("[numthreads(1, 1, 1)] void f() {}", "cs_6_0"),
        ("[shader(\"pixel\")] void f() { discard; }", "ps_6_0"),
        (
            "float4 f(float4 p : P) : SV_Position { return p; }",
            "vs_6_0",
        ),
        (
            "void f(float4 p : P, out float4 q : Q) { q = p; }",
            "vs_6_0",
        ),
        (
            "struct B { float d : SV_Depth; }; struct O : B {}; O f() { return (O)0; }",
            "ps_6_0",
        ),
        ("void f(float4 p : SV_Position) { clip(p.x); }", "ps_6_0"),
        (
            "struct V { float4 p : SV_Position; }; [maxvertexcount(1)] void f(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }",
            "gs_6_0",
        ),
        (
            &format!(
                "{PATCH} [domain(\"isoline\")] V f(Factors k, OutputPatch<V, 2> p) {{ return p[0]; }}"
            ),
            "ds_6_0",
        ),
        (
            &format!("{PATCH} {HULL} V f(InputPatch<V, 2> p) {{ return p[0]; }}"),
            "hs_6_0",
        ),
        (
            "[outputtopology(\"line\")] [numthreads(1, 1, 1)] void f() { SetMeshOutputCounts(0, 0); }",
            "ms_6_5",
        ),
        (
            "struct P { int i; }; void g() { P p = { 1 }; DispatchMesh(1, 1, 1, p); } [numthreads(1, 1, 1)] void f() { g(); }",
            "as_6_5",
        ),
    ];
    cases.iter().for_each(|(source, profile)| {
        assert_same(source, "-o a.dxil", &format!("-T {profile} -E f"))
    });
}

#[test]
fn ray_tracing_shaders_make_a_library() {
    let source = "struct P { int i; }; [shader(\"miss\")] void a(inout P p) {} [shader(\"raygeneration\")] void b() {}";
    assert_same(source, "-o a.dxil", "-T lib_6_3");
    assert_same(
        source,
        "-o a.spv",
        "-T lib_6_3 -spirv -fspv-target-env=vulkan1.2",
    );
}

#[test]
fn the_entry_point_is_main_or_the_only_one_that_fits() {
    assert_same(&format!("{BOTH} {PLAIN}"), "-o a.dxil", "-T ps_6_0");
    assert_same(BOTH, "-E place -o a.dxil", "-T vs_6_0 -E place");
    assert_same(BOTH, "-T vs_6_2 -o a.dxil", "-T vs_6_2 -E place");
}

#[test]
fn the_shader_model_and_vulkan_version_are_the_oldest_that_will_do() {
    let heap = "[numthreads(1, 1, 1)] void main() { RWBuffer<uint> b = ResourceDescriptorHeap[0]; b[0] = 1; }";
    assert_same(heap, "-o a.dxil", "-T cs_6_6");
    assert_same(
        PLAIN,
        "-enable-16bit-types -o a.dxil",
        "-T ps_6_2 -enable-16bit-types",
    );
    let wave = "float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }";
    assert_same(
        wave,
        "-o a.spv",
        "-T ps_6_0 -spirv -fspv-target-env=vulkan1.1",
    );
}

#[test]
fn an_ambiguity_lists_the_choices() {
    let folder = Folder::with(&[
        ("both", BOTH),
        ("old", "float4 main() : COLOR { return 1; }"),
        ("none", "void f() {}"),
    ]);
    let choices = [
        "`-E place` compiles the vertex shader",
        "`-E shade` compiles the pixel shader",
    ];
    folder.fails(
        "both -o a.spv",
        1,
        &[
            "2 functions could be the entry point",
            choices[0],
            choices[1],
        ],
    );
    folder.fails("both -o a.spv -E shde", 1, &["did you mean `shade`?"]);
    folder.fails(
        "old -o a.spv",
        1,
        &["which stage `main` is for", "-T vs_6_0", "-T ps_6_0"],
    );
    folder.fails("none -o a.spv", 1, &["there is no entry point"]);
}

#[test]
fn each_report_comes_once_however_many_profiles_were_tried() {
    let folder = Folder::with(&[(
        "a",
        "float4 main(float4 v : V, float w) : SV_Target { float2 t = v; return t.x + w; }",
    )]);
    let stderr = folder.run("a -T ps_6_0 -o a.dxil").stderr;
    assert!(
        stderr.matches("warning[").count() == 1 && stderr.matches("error[E0501]").count() == 1,
        "{stderr}"
    );
    assert_eq!(folder.run("a -o a.dxil").stderr, stderr);
}

#[test]
fn a_model_is_inferred_from_an_intrinsic_a_semantic_or_what_only_the_back_end_sees() {
    let intrinsic = "uint main(uint x : X) : SV_Target { return dot4add_u8packed(x, x, 0); }";
    assert_same(intrinsic, "-o a.dxil", "-T ps_6_4");
    let semantic = "uint main(uint view : SV_ViewID) : SV_Target { return view; }";
    assert_same(semantic, "-o a.dxil", "-T ps_6_1");
    let offset = "Texture2D t; SamplerState s;
        float4 main(nointerpolation int2 at : AT) : SV_Target { return t.Sample(s, 0, at); }";
    assert_same(offset, "-o a.dxil", "-T ps_6_7");
}

#[test]
fn a_shader_that_tests_the_profile_is_read_under_the_profile_that_is_chosen() {
    let source = "#if __SHADER_TARGET_MINOR < 3
        #error too old
        #endif
        uint2 main() : SV_Target { return uint2(__SHADER_TARGET_MINOR, __SHADER_TARGET_STAGE); }";
    assert_same(source, "-o a.dxil", "-T ps_6_3");
}

#[test]
fn an_inferred_stage_names_its_groupshared_variables_as_an_explicit_one_does() {
    let source = "namespace n { class C { uint x; }; } groupshared n::C cells[4]; RWBuffer<uint> b;
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { cells[i].x = i; b[i] = cells[3 - i].x; }";
    assert_same(source, "-o a.dxil", "-T cs_6_0");
}

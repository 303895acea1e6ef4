//! What the front end asks of each stage's entry point, and of a library.

use crate::support::{compile, emit, refusal};

const TYPES: &str =
    "struct V { float4 at : SV_Position; }; struct P { float x; }; RaytracingAccelerationStructure scene;
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };\n";
const HULL: &str = r#"[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("patch")] V main(InputPatch<V, 3> points) { return points[0]; }"#;
const MESH: &str = r#"[numthreads(1, 1, 1)] [outputtopology("triangle")]"#;
const BOTH: [&str; 2] = ["", "-spirv -fspv-target-env=vulkan1.3"];

#[track_caller]
fn refuses(profile: &str, source: &str, words: &str) {
    for target in BOTH {
        let report = refusal(
            &format!("{TYPES}{source}"),
            &format!("-T {profile} {target}"),
        );
        assert!(
            report.contains(words) && report.contains("shader.hlsl:"),
            "{report}"
        );
    }
}

#[test]
fn a_geometry_shader_needs_its_count_and_the_vertices_of_its_primitive() {
    refuses(
        "gs_6_0",
        "void main(point V v[1], inout PointStream<V> s) {}",
        "needs `[maxvertexcount(…)]`",
    );
    refuses(
        "gs_6_0",
        "[maxvertexcount(1)] void main(triangle V v[2]) {}",
        "the primitive's 3 vertices",
    );
    let streams = "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> a, inout LineStream<V> b) {}";
    refuses("gs_6_0", streams, "each must be a `PointStream`");
}

#[test]
fn a_stream_must_be_known_where_it_is_appended_to() {
    let source = "[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) {
        PointStream<V> chosen = a; if (v[0].at.x > 0) chosen = b; chosen.Append(v[0]); }";
    refuses("gs_6_0", source, "which of a geometry shader's streams");
}

#[test]
fn a_patch_function_sees_only_what_its_hull_shader_has() {
    refuses("hs_6_0", HULL, "no patch function `patch`");
    let longer = format!("Factors patch(InputPatch<V, 4> points) {{ return (Factors)1; }} {HULL}");
    refuses("hs_6_0", &longer, "length differs");
    let other = format!(
        "struct W {{ float w : W; }}; Factors patch(OutputPatch<W, 3> points) {{ return (Factors)1; }} {HULL}"
    );
    refuses(
        "hs_6_0",
        &other,
        "`W` is not among the hull shader's outputs",
    );
    let index =
        format!("Factors patch(uint i : SV_OutputControlPointID) {{ return (Factors)i; }} {HULL}");
    refuses("hs_6_0", &index, "cannot be an input of the patch function");
}

#[test]
fn a_vertex_that_is_chosen_at_run_time_is_loaded_alone() {
    let source = "float4 at(InputPatch<V, 3> points, uint i) { return points[i].at; }
        Factors patch(InputPatch<V, 3> points, uint i : SV_PrimitiveID) { return (Factors)at(points, i).x; }";
    let ir = emit(&format!("{TYPES}{source}{HULL}"), "ir", "-T hs_6_0");
    assert_eq!(
        ir.matches("load @SV_Position").count(),
        2,
        "one for each function: {ir}"
    );
    assert!(!ir.contains(" var "), "{ir}");
}

#[test]
fn a_mesh_shaders_outputs_agree_and_are_only_written() {
    refuses(
        "ms_6_5",
        &format!("{MESH} void main(out indices uint2 i[1]) {{}}"),
        "are a `uint3`",
    );
    let counts = format!(
        "struct Q {{ float q : Q; }}; {MESH} void main(out indices uint3 i[1], out primitives Q q[2]) {{}}"
    );
    refuses("ms_6_5", &counts, "the number of primitives differs");
    let read = format!(
        "{MESH} void main(out vertices V v[3], out indices uint3 i[1]) {{ SetMeshOutputCounts(3, 0); v[0].at = v[1].at; }}"
    );
    refuses("ms_6_5", &read, "can only be written");
    let misplaced = format!("{MESH} void main(out indices uint3 i[1], out primitives V v[1]) {{}}");
    refuses(
        "ms_6_5",
        &misplaced,
        "cannot be an output of each primitive",
    );
}

#[test]
fn each_function_of_ray_tracing_belongs_to_some_stages() {
    refuses(
        "lib_6_3",
        r#"[shader("miss")] void f(inout P p) { IgnoreHit(); }"#,
        "a miss shader cannot use",
    );
    refuses(
        "lib_6_3",
        r#"[shader("miss")] void f(inout P p) { p.x = InstanceID(); }"#,
        "the object that a ray meets",
    );
    let traces = r#"[shader("anyhit")] void f(inout P p, P a) { TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, p); }"#;
    refuses("lib_6_3", traces, "an anyhit shader cannot use `TraceRay`");
}

#[test]
fn a_payload_is_an_inout_struct() {
    refuses(
        "lib_6_3",
        r#"[shader("miss")] void f(P p) {}"#,
        "takes one `inout` payload",
    );
    refuses(
        "lib_6_3",
        r#"[shader("raygeneration")] void f() { float x; CallShader(0, x); }"#,
        "must be a struct",
    );
}

#[test]
fn a_query_is_no_number_and_lies_in_no_buffer() {
    refuses(
        "cs_6_5",
        "[numthreads(1, 1, 1)] void main() { RayQuery<0> q; uint n = (uint)q; }",
        "cannot cast",
    );
    refuses(
        "cs_6_5",
        "groupshared RayQuery<0> q; [numthreads(1, 1, 1)] void main() {}",
        "holds only numbers",
    );
}

#[test]
fn a_library_holds_its_shaders_and_its_exports_alone() {
    let source = r#"float hidden(float x) { return x; } export float shown(float x) { return hidden(x); }
        [shader("raygeneration")] void shader() {}"#;
    let functions = |flags: &str| {
        let ir = emit(source, "ir", &format!("-T lib_6_3 {flags}"));
        ["fn hidden", "fn shown", "fn shader", "fn renamed"].map(|name| ir.contains(name))
    };
    assert_eq!(functions(""), [false, true, true, false]);
    assert_eq!(
        functions("-default-linkage external"),
        [true, true, true, false]
    );
    assert_eq!(
        functions("-export-shaders-only"),
        [false, false, true, false]
    );
    assert_eq!(
        functions("-exports renamed=shown"),
        [false, false, false, true]
    );
    assert!(refusal(source, "-T lib_6_3 -exports hidden").contains("does not export"));
}

#[test]
fn clip_planes_become_distances_from_the_position() {
    let source = "float4 a, b[4]; [clipplanes(a, b[0], b[1], b[2], b[3])] float4 main(float4 at : AT) : SV_Position { return at; }";
    compile(source, "-T vs_6_0");
    let ir = emit(source, "ir", "-T vs_6_0");
    assert!(
        (0..5).all(|index| ir.contains(&format!("float = output SV_ClipDistance {index}"))),
        "{ir}"
    );
    assert_eq!(ir.matches(" = dot ").count(), 5, "{ir}");
    assert!(!emit(source, "ir", "-T vs_6_0 -spirv").contains("SV_ClipDistance"));
}

#[test]
fn flow_control_flags_give_a_hint_to_each_branch_that_has_none() {
    let source = "RWBuffer<int> o; [numthreads(1, 1, 1)] void main() { if (o[0]) o[1] = 1; [branch] if (o[2]) o[3] = 1; }";
    let hints = |flag: &str| {
        let ir = emit(source, "lowered", &format!("-T cs_6_0 {flag}"));
        ["if.flatten", "if.keep"].map(|hint| ir.matches(hint).count())
    };
    assert_eq!(
        [hints(""), hints("-Gfa"), hints("-Gfp")],
        [[0, 1], [1, 1], [0, 2]]
    );
}

#[test]
fn direct3d_9_semantics_and_writable_uniforms_need_backward_compatibility() {
    let old = "float4 tint; float4 main(float4 at : VPOS, out float z : DEPTH) : COLOR1 { tint.x = at.x; z = 1; return tint; }";
    compile(old, "-T ps_6_0 -HV 2016 -Gec");
    let ir = emit(old, "ir", "-T ps_6_0 -HV 2016 -Gec");
    for varying in [
        "input SV_Position 0",
        "output SV_Depth 0",
        "output SV_Target 1",
    ] {
        assert!(ir.contains(varying), "{ir}");
    }
    assert!(refusal(old, "-T ps_6_0 -HV 2016").contains("cannot assign"));
}

#[test]
fn two_shaders_of_a_library_cannot_share_a_name() {
    let source = r#"[shader("miss")] void f(inout P p) {} [shader("miss")] void f(inout V v) {}"#;
    refuses("lib_6_3", source, "two shaders are named `f`");
}

#[test]
fn a_field_in_an_array_of_structs_counts_up_from_its_own_semantic() {
    let source = "struct S { float a : A; float2 b[2] : B4; }; float4 main(S s[2]) : SV_Target { return s[1].a + s[1].b[1].y; }";
    let ir = emit(source, "ir", "-T ps_6_0 -spirv");
    assert!(
        ir.contains("float = input A 1") && ir.contains("float2[2] = input B 6"),
        "{ir}"
    );
    let ir = emit(source, "ir", "-T ps_6_0");
    assert!(
        ir.contains("float[2] = input A 0") && ir.contains("float2[2][2] = input B 4"),
        "{ir}"
    );
}

#[test]
fn among_overloads_the_patch_function_is_the_one_with_factors_at_any_depth() {
    let overloads = "struct Outer { Factors inner; }; Outer patch() { return (Outer)1; } float patch(int n) { return n; }";
    for target in BOTH {
        compile(
            &format!("{TYPES}{overloads}{HULL}"),
            &format!("-T hs_6_0 {target}"),
        );
    }
}

//! What the front end requires of each stage's entry point, and what it puts in a library.

use super::assert_contains;
use crate::support::{compile, emit, refusal};

/// The flags that select DXIL and SPIR-V.
const TARGETS: [&str; 2] = ["", "-spirv -fspv-target-env=vulkan1.3"];

/// The declarations that [`assert_refused`] and [`hull_shader`] put ahead of a shader.
const PRELUDE: &str = "
    struct V { float4 at : SV_Position; };
    struct P { float x; };
    struct Factors {
        float edges[3] : SV_TessFactor;
        float inside : SV_InsideTessFactor;
    };
    RaytracingAccelerationStructure scene;";

/// Asserts that both targets refuse a shader, with `words` and a place in the source.
#[track_caller]
fn assert_refused(profile: &str, source: &str, words: &str) {
    let source = format!("{PRELUDE}\n{source}");
    for target in TARGETS {
        let report = refusal(&source, &format!("-T {profile} {target}"));
        assert_contains(&report, words);
        assert_contains(&report, "shader.hlsl:");
    }
}

/// Returns a hull shader whose patch function is `patch`, which `declarations` should define.
fn hull_shader(declarations: &str) -> String {
    format!(
        r#"{declarations}
        [domain("tri")]
        [partitioning("integer")]
        [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)]
        [patchconstantfunc("patch")]
        V main(InputPatch<V, 3> points) {{ return points[0]; }}"#
    )
}

/// Returns a mesh shader that draws triangles. It may use `Q`, the outputs of a primitive.
fn mesh_shader(parameters: &str, body: &str) -> String {
    format!(
        r#"struct Q {{ float q : Q; }};
        [numthreads(1, 1, 1)]
        [outputtopology("triangle")]
        void main({parameters}) {{ {body} }}"#
    )
}

#[test]
fn a_geometry_shader_needs_a_maximum_vertex_count() {
    let source = "void main(point V v[1], inout PointStream<V> s) {}";
    assert_refused("gs_6_0", source, "needs `[maxvertexcount(…)]`");
}

#[test]
fn a_geometry_shader_takes_as_many_vertices_as_its_primitive_has() {
    let source = "[maxvertexcount(1)] void main(triangle V v[2]) {}";
    assert_refused("gs_6_0", source, "the primitive's 3 vertices");
}

#[test]
fn several_streams_must_all_be_of_points() {
    let source = "
        [maxvertexcount(1)]
        void main(point V v[1], inout PointStream<V> a, inout LineStream<V> b) {}";
    assert_refused("gs_6_0", source, "each must be a `PointStream`");
}

#[test]
fn a_stream_cannot_be_chosen_at_run_time() {
    let source = "
        [maxvertexcount(1)]
        void main(point V v[1], inout PointStream<V> a, inout PointStream<V> b) {
            PointStream<V> chosen = a;
            if (v[0].at.x > 0) chosen = b;
            chosen.Append(v[0]);
        }";
    assert_refused("gs_6_0", source, "which of a geometry shader's streams");
}

#[test]
fn a_patch_function_must_exist_and_take_only_what_its_hull_shader_has() {
    // The declarations ahead of the hull shader, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("", "no patch function `patch`"),
        ("Factors patch(InputPatch<V, 4> points) { return (Factors)1; }",
            "length differs"),
        ("struct W { float w : W; };
          Factors patch(OutputPatch<W, 3> points) { return (Factors)1; }",
            "`W` is not among the hull shader's outputs"),
        ("Factors patch(uint i : SV_OutputControlPointID) { return (Factors)i; }",
            "cannot be an input of the patch function"),
    ];
    for (declarations, words) in cases {
        assert_refused("hs_6_0", &hull_shader(declarations), words);
    }
}

#[test]
fn among_overloads_the_patch_function_is_the_one_with_factors_at_any_depth() {
    let source = hull_shader(&format!(
        "{PRELUDE}
        struct Outer {{ Factors inner; }};
        Outer patch() {{ return (Outer)1; }}
        float patch(int n) {{ return n; }}"
    ));
    for target in TARGETS {
        compile(&source, &format!("-T hs_6_0 {target}"));
    }
}

#[test]
fn a_control_point_that_is_indexed_at_run_time_is_loaded_alone() {
    let source = hull_shader(&format!(
        "{PRELUDE}
        float4 at(InputPatch<V, 3> points, uint i) {{ return points[i].at; }}
        Factors patch(InputPatch<V, 3> points, uint i : SV_PrimitiveID) {{
            return (Factors)at(points, i).x;
        }}"
    ));

    // `main` and `patch` have one load each, and neither copies the patch to a variable.
    let ir = emit(&source, "ir", "-T hs_6_0");
    assert_eq!(ir.matches("load @SV_Position").count(), 2, "{ir}");
    assert!(!ir.contains(" var "), "{ir}");
}

#[test]
fn a_mesh_shaders_outputs_must_agree_with_its_topology_and_with_each_other() {
    // The parameters, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("out indices uint2 i[1]", "are a `uint3`"),
        ("out indices uint3 i[1], out primitives Q q[2]", "the number of primitives differs"),
        ("out indices uint3 i[1], out primitives V v[1]", "cannot be an output of each primitive"),
    ];
    for (parameters, words) in cases {
        assert_refused("ms_6_5", &mesh_shader(parameters, ""), words);
    }
}

#[test]
fn a_mesh_shaders_outputs_cannot_be_read() {
    let source = mesh_shader(
        "out vertices V v[3], out indices uint3 i[1]",
        "SetMeshOutputCounts(3, 0);
        v[0].at = v[1].at;",
    );
    assert_refused("ms_6_5", &source, "can only be written");
}

#[test]
fn a_ray_tracing_intrinsic_is_refused_in_a_stage_that_lacks_it() {
    let ignores = r#"[shader("miss")] void f(inout P p) { IgnoreHit(); }"#;
    assert_refused("lib_6_3", ignores, "a miss shader cannot use");

    let reads_instance = r#"[shader("miss")] void f(inout P p) { p.x = InstanceID(); }"#;
    assert_refused("lib_6_3", reads_instance, "the object that a ray meets");

    let traces = r#"
        [shader("anyhit")]
        void f(inout P p, P a) { TraceRay(scene, 0, 1, 0, 0, 0, (RayDesc)0, p); }"#;
    assert_refused("lib_6_3", traces, "an anyhit shader cannot use `TraceRay`");
}

#[test]
fn a_payload_must_be_an_inout_struct() {
    let not_inout = r#"[shader("miss")] void f(P p) {}"#;
    assert_refused("lib_6_3", not_inout, "takes one `inout` payload");

    let not_struct = r#"[shader("raygeneration")] void f() { float x; CallShader(0, x); }"#;
    assert_refused("lib_6_3", not_struct, "must be a struct");
}

#[test]
fn a_ray_query_cannot_be_cast_to_a_number() {
    let source = "
        [numthreads(1, 1, 1)]
        void main() {
            RayQuery<0> q;
            uint n = (uint)q;
        }";
    assert_refused("cs_6_5", source, "cannot cast");
}

#[test]
fn a_ray_query_cannot_be_groupshared() {
    let source = "
        groupshared RayQuery<0> q;
        [numthreads(1, 1, 1)] void main() {}";
    assert_refused("cs_6_5", source, "holds only numbers");
}

#[test]
fn a_library_holds_only_its_shaders_and_its_exports() {
    let source = r#"
        float hidden(float x) { return x; }
        export float shown(float x) { return hidden(x); }
        [shader("raygeneration")] void shader() {}"#;

    // The flags, and the functions that the library holds.
    let cases: [(&str, &[&str]); 4] = [
        ("", &["shown", "shader"]),
        ("-default-linkage external", &["hidden", "shown", "shader"]),
        ("-export-shaders-only", &["shader"]),
        ("-exports renamed=shown", &["renamed"]),
    ];
    for (flags, expected) in cases {
        let ir = emit(source, "ir", &format!("-T lib_6_3 {flags}"));
        let mut functions = vec!["hidden", "shown", "shader", "renamed"];
        functions.retain(|name| ir.contains(&format!("fn {name}")));
        assert_eq!(functions, expected, "{flags}");
    }

    let report = refusal(source, "-T lib_6_3 -exports hidden");
    assert_contains(&report, "does not export");
}

#[test]
fn two_shaders_of_a_library_cannot_share_a_name() {
    let source = r#"
        [shader("miss")] void f(inout P p) {}
        [shader("miss")] void f(inout V v) {}"#;
    assert_refused("lib_6_3", source, "two shaders are named `f`");
}

#[test]
fn clip_planes_become_distances_from_the_position_only_in_dxil() {
    let source = "
        float4 a, b[4];

        [clipplanes(a, b[0], b[1], b[2], b[3])]
        float4 main(float4 at : AT) : SV_Position { return at; }";
    compile(source, "-T vs_6_0");

    let dxil_ir = emit(source, "ir", "-T vs_6_0");
    for index in 0..5 {
        assert_contains(&dxil_ir, &format!("float = output SV_ClipDistance {index}"));
    }
    assert_eq!(dxil_ir.matches(" = dot ").count(), 5, "{dxil_ir}");

    let spirv_ir = emit(source, "ir", "-T vs_6_0 -spirv");
    assert!(!spirv_ir.contains("SV_ClipDistance"), "{spirv_ir}");
}

#[test]
fn flow_control_flags_give_a_hint_to_each_branch_that_has_none() {
    let source = "
        RWBuffer<int> o;

        [numthreads(1, 1, 1)]
        void main() {
            if (o[0]) o[1] = 1;
            [branch] if (o[2]) o[3] = 1;
        }";
    // The flag, and how many branches are marked to be flattened and to be kept.
    for (flag, flattened, kept) in [("", 0, 1), ("-Gfa", 1, 1), ("-Gfp", 0, 2)] {
        let ir = emit(source, "lowered", &format!("-T cs_6_0 {flag}"));
        assert_eq!(ir.matches("if.flatten").count(), flattened, "{flag}");
        assert_eq!(ir.matches("if.keep").count(), kept, "{flag}");
    }
}

#[test]
fn direct3d_9_semantics_and_writable_uniforms_need_backward_compatibility() {
    let source = "
        float4 tint;

        float4 main(float4 at : VPOS, out float z : DEPTH) : COLOR1 {
            tint.x = at.x;
            z = 1;
            return tint;
        }";
    let compatible = "-T ps_6_0 -HV 2016 -Gec";
    compile(source, compatible);

    let ir = emit(source, "ir", compatible);
    assert_contains(&ir, "input SV_Position 0");
    assert_contains(&ir, "output SV_Depth 0");
    assert_contains(&ir, "output SV_Target 1");

    assert_contains(&refusal(source, "-T ps_6_0 -HV 2016"), "cannot assign");
}

#[test]
fn a_field_in_an_array_of_structs_counts_up_from_its_own_semantic() {
    let source = "
        struct S { float a : A; float2 b[2] : B4; };
        float4 main(S s[2]) : SV_Target { return s[1].a + s[1].b[1].y; }";

    // SPIR-V has an input for each field of each element.
    let spirv_ir = emit(source, "ir", "-T ps_6_0 -spirv");
    assert_contains(&spirv_ir, "float = input A 1");
    assert_contains(&spirv_ir, "float2[2] = input B 6");

    // DXIL has one array for each field.
    let dxil_ir = emit(source, "ir", "-T ps_6_0");
    assert_contains(&dxil_ir, "float[2] = input A 0");
    assert_contains(&dxil_ir, "float2[2][2] = input B 4");
}

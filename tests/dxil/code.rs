//! The shape of the scalar code.

use super::{assembly, lines};

fn compute(declarations: &str, body: &str, flags: &str) -> String {
    let source = format!(
        "{declarations}
        StructuredBuffer<int> In : register(t0);
        RWStructuredBuffer<int4> Out : register(u0);
        [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    );
    assembly(&source, &format!("-T cs_6_0 {flags}"))
}

/// The types of the groupshared globals, sorted.
fn shared_types(assembly: &str) -> Vec<&str> {
    let declared = assembly.lines().filter_map(|line| {
        line.split_once("addrspace(3) global ")?
            .1
            .split(", align")
            .next()
    });
    let mut types: Vec<&str> = declared.collect();
    types.sort_unstable();
    types
}

#[test]
fn elementwise_casts_make_no_alloca_and_ignore_majorness() {
    let body = "int2x2 m = int2x2(In[0], In[1], In[2], In[3]);
        Pair p = (Pair)m;
        Out[0] = (int4)m;
        Out[1] = (int4)(uint[4])(float2x2)p;
        Out[2] = (int4)(Pair)In[4];";
    for optimisation in ["-O3", "-Od"] {
        let pair = "struct Pair { int head; float tail[3]; };";
        let [rows, columns] =
            ["-Zpr", "-Zpc"].map(|order| compute(pair, body, &format!("{order} {optimisation}")));
        assert!(lines(&rows, "alloca").is_empty(), "{rows}");
        assert_eq!(rows, columns);
    }
}

#[test]
fn arrays_of_vectors_and_matrices_become_arrays_of_scalars() {
    let text = compute(
        "groupshared float3 v[5]; groupshared int2x3 m[2][4]; groupshared bool2 b[3];",
        "v[i] = i; m[i][i] = i; b[i] = i; GroupMemoryBarrierWithGroupSync(); Out[0] = v[In[0]].y + m[1][In[1]][1].z + b[1].y;",
        "",
    );
    assert_eq!(
        shared_types(&text),
        ["[15 x float]", "[48 x i32]", "[6 x i32]"]
    );
}

#[test]
fn a_struct_that_holds_an_array_keeps_the_arrays_own_indices() {
    let text = compute(
        "struct S { float4 first; int2 items[3]; }; groupshared S s;",
        "s.items[2].y = i; s.first.z = 1; Out[0] = s.items[i].x + s.first[i];",
        "",
    );
    assert_eq!(shared_types(&text), ["[4 x float]", "[6 x i32]"]);
    assert!(
        lines(&text, "store i32")[0].contains("i32 0, i32 5)"),
        "{text}"
    );
    assert!(
        lines(&text, "store float")[0].contains("i32 0, i32 2)"),
        "{text}"
    );
}

#[test]
fn an_array_of_structs_of_arrays_has_one_array_for_each_member() {
    let text = compute(
        "struct S { float3 a[2]; int b[5]; }; groupshared S s[4];",
        "s[3].a[1].y = 1; s[2].b[4] = i; Out[0] = s[i].a[0].x + s[i].b[0];",
        "",
    );
    assert_eq!(shared_types(&text), ["[20 x i32]", "[24 x float]"]);
    assert!(
        lines(&text, "store float")[0].contains(&format!("i32 0, i32 {})", (3 * 2 + 1) * 3 + 1)),
        "{text}"
    );
    assert!(
        lines(&text, "store i32")[0].contains(&format!("i32 0, i32 {})", 2 * 5 + 4)),
        "{text}"
    );
}

#[test]
fn the_type_of_the_storage_decides_its_arrays_and_not_the_access() {
    for access in [
        "a[i] = i;",
        "a[1].x = i;",
        "a[i][i] = i;",
        "a = (int2[3])i;",
    ] {
        assert_eq!(
            shared_types(&compute(
                "groupshared int2 a[3];",
                &format!("{access} Out[0] = a[In[0]].x;"),
                ""
            )),
            ["[6 x i32]"],
            "{access}"
        );
    }
}

#[test]
fn local_and_static_arrays_are_flattened_too() {
    let text = compute(
        "static int3 kept[2] = { 1, 2, 3, 4, 5, 6 }; static const float2 table[3] = { 1, 2, 3, 4, 5, 6 };",
        "int2 local[4] = (int2[4])In[0]; local[i] = 1; kept[i].x = 9; Out[0] = local[In[1]].x + kept[In[2]].y + table[i].y;",
        "",
    );
    assert_eq!(lines(&text, "alloca [8 x i32]").len(), 1, "{text}");
    assert!(
        text.contains("internal unnamed_addr constant [6 x float]") && text.contains("[6 x i32]"),
        "{text}"
    );
    assert!(!text.contains("x <"), "{text}");
}

#[test]
fn a_struct_round_a_loop_has_a_scalar_phi_for_each_lane_that_changes() {
    let text = compute(
        "struct S { int2 sum; float unused; int fixed; }; RWStructuredBuffer<S> Whole;",
        "S s = { 0, 0, 0, In[0] }; for (int k = 0; k < In[1]; k++) s.sum += int2(k, In[k]); Whole[0] = s;",
        "",
    );
    assert_eq!(
        (lines(&text, "phi").len(), lines(&text, "phi i32").len()),
        (3, 3),
        "{text}"
    );
}

#[test]
fn dead_lanes_are_not_computed() {
    let source = "float main(float4 a : A, float4 b : B) : SV_Target { return (sin(a) * b).z; }";
    let text = assembly(source, "-T ps_6_0");
    assert_eq!(
        ["loadInput", "; Sin", "fmul"].map(|what| lines(&text, what).len()),
        [2, 1, 1],
        "{text}"
    );
}

#[test]
fn members_of_one_register_share_a_load() {
    let text = compute(
        "cbuffer C { int a; int2 b; int c; int d; };",
        "Out[0] = int4(a, b, c) + d;",
        "",
    );
    assert_eq!(lines(&text, "cbufferLoadLegacy").len(), 2, "{text}");
}

#[test]
fn handles_are_annotated_from_shader_model_6_6() {
    let source = "Texture2D t[4] : register(t3, space2);
        float4 main(uint i : I) : SV_Target { return t[NonUniformResourceIndex(i)][uint2(0, 0)]; }";
    let (old, new) = (assembly(source, "-T ps_6_5"), assembly(source, "-T ps_6_6"));
    assert!(
        lines(&old, "@dx.op.createHandle(i32 57, i8 0, i32 0, i32 %")[0].contains("i1 true"),
        "{old}"
    );
    assert!(
        lines(&new, "%dx.types.ResBind { i32 3, i32 6, i32 2, i8 0 }")[0].contains("i1 true"),
        "{new}"
    );
    assert_eq!(
        lines(&new, "%dx.types.ResourceProperties { i32 2, i32 1033 }").len(),
        1,
        "{new}"
    );
}

#[test]
fn raw_buffers_use_the_ops_of_their_shader_model() {
    let source = "RWStructuredBuffer<double> b; [numthreads(1, 1, 1)] void main() { b[0] = b[1]; }";
    for (model, op) in [
        (0, "bufferLoad.i32"),
        (2, "rawBufferLoad.i32"),
        (3, "rawBufferLoad.f64"),
    ] {
        assert_eq!(
            lines(&assembly(source, &format!("-T cs_6_{model}")), op).len(),
            1,
            "{op}"
        );
    }
}

#[test]
fn a_break_after_a_wave_op_keeps_an_edge_into_its_loop() {
    let looping = |test: &str| {
        compute(
            "",
            &format!("for (int k = 0;; k++) if ({test} == In[i]) {{ Out[i] = k; break; }}"),
            "",
        )
    };
    assert!(looping("WaveReadLaneFirst(In[i])").contains("@dx.break.cond"));
    assert!(!looping("In[k]").contains("@dx.break.cond"));
}

#[test]
fn only_precise_arithmetic_lacks_the_fast_flag() {
    let source = "float2 main(float3 v : V) : SV_Target { precise float p = sqrt(v.x * v.y); return float2(p, v.y + v.z); }";
    let text = assembly(source, "-T ps_6_0");
    assert_eq!(
        ["fmul float", "fadd fast float", "!dx.precise"].map(|what| lines(&text, what).len()),
        [1; 3],
        "{text}"
    );
}

#[test]
fn branch_and_loop_attributes_reach_the_driver() {
    let text = compute(
        "",
        "[branch] if (i > 2) Out[0] = 1; [loop] for (int k = 0; k < In[0]; k++) Out[k] += 1;",
        "",
    );
    assert!(
        text.contains("!\"dx.controlflow.hints\", i32 1}")
            && text.contains("llvm.loop.unroll.disable"),
        "{text}"
    );
}

#[test]
fn a_return_from_nested_loops_leaves_each_through_one_block() {
    let body = "for (int a = 0; a < In[0]; a++) { for (int b = 0; b < In[1]; b++) { if (In[b] == a) return; Out[b] = a; } Out[a] += 1; }";
    let text = compute("", body, "");
    assert_eq!(lines(&text, "phi i1").len(), 1, "{text}");
}

#[test]
fn a_branch_that_does_little_becomes_a_select_unless_it_is_marked() {
    let source = |mark: &str| {
        format!(
            "float main(float2 v : V) : SV_Target {{ {mark} if (v.x > 0) v.y *= 3; return v.y; }}"
        )
    };
    let branches = |mark| lines(&assembly(&source(mark), "-T ps_6_0"), "br i1").len();
    assert_eq!([branches(""), branches("[branch]")], [0, 1]);
}

#[test]
fn flags_reach_the_metadata() {
    let source = "RWBuffer<float> named; [numthreads(1, 1, 1)] void main() { named[0] = 1; }";
    let text = |flags: &str| assembly(source, &format!("-T cs_6_7 {flags}"));
    let (no_aliasing, all_bound) = (1u64 << 33, 1 << 8);
    assert!(text("").contains(&format!("i32 0, i64 {no_aliasing},")));
    assert!(
        text("-all-resources-bound -res-may-alias").contains(&format!("i32 0, i64 {all_bound},"))
    );
    assert!(text("-denorm ftz").contains("\"fp32-denorm-mode\"=\"ftz\""));
}

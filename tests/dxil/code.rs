//! The instructions inside a DXIL function, and the hints that go with them.

use super::compute_shader;
use super::readers::Assembly;

#[test]
fn unused_components_are_not_computed() {
    let source = "float main(float4 a : A, float4 b : B) : SV_Target { return (sin(a) * b).z; }";
    let assembly = Assembly::of(source, "-T ps_6_0");
    assembly.assert_count("loadInput", 2);
    assembly.assert_count("; Sin", 1);
    assembly.assert_count("fmul", 1);
}

#[test]
fn members_in_one_register_of_a_constant_buffer_share_a_load() {
    // `a`, `b` and `c` fill the first register, and `d` starts the second.
    let declarations = "cbuffer C { int a; int2 b; int c; int d; };";
    let assembly = compute_shader(declarations, "Out[0] = int4(a, b, c) + d;", "");
    assembly.assert_count("cbufferLoadLegacy", 2);
}

#[test]
fn handles_are_annotated_from_shader_model_6_6() {
    const NON_UNIFORM: &str = "i1 true";
    let source = "
        Texture2D t[4] : register(t3, space2);

        float4 main(uint i : I) : SV_Target {
            return t[NonUniformResourceIndex(i)][uint2(0, 0)];
        }";

    // The operands are the opcode, the class (0 is SRV), the range's id and the register.
    Assembly::of(source, "-T ps_6_5").assert_first_has(
        "@dx.op.createHandle(i32 57, i8 0, i32 0, i32 %",
        NON_UNIFORM,
    );

    // A binding is the first and the last register, the space and the class.
    let assembly = Assembly::of(source, "-T ps_6_6");
    assembly.assert_first_has(
        "%dx.types.ResBind { i32 3, i32 6, i32 2, i8 0 }",
        NON_UNIFORM,
    );

    const TEXTURE_2D: u32 = 2;
    const COMPONENT_F32: u32 = 9;
    let four_floats = 4 << 8 | COMPONENT_F32;
    let properties =
        format!("%dx.types.ResourceProperties {{ i32 {TEXTURE_2D}, i32 {four_floats} }}");
    assembly.assert_count(&properties, 1);
}

#[test]
fn a_structured_buffer_is_loaded_with_the_operation_of_its_shader_model() {
    let source = "
        RWStructuredBuffer<double> b;
        [numthreads(1, 1, 1)] void main() { b[0] = b[1]; }";
    Assembly::of(source, "-T cs_6_0").assert_count("bufferLoad.i32", 1);
    Assembly::of(source, "-T cs_6_2").assert_count("rawBufferLoad.i32", 1);
    Assembly::of(source, "-T cs_6_3").assert_count("rawBufferLoad.f64", 1);
}

#[test]
fn a_break_after_a_wave_operation_keeps_an_edge_into_its_loop() {
    let search_for = |value: &str| {
        let body = format!(
            "for (int k = 0;; k++) {{
                if ({value} == In[i]) {{
                    Out[i] = k;
                    break;
                }}
            }}"
        );
        compute_shader("", &body, "")
    };
    search_for("WaveReadLaneFirst(In[i])").assert_has("@dx.break.cond");
    search_for("In[k]").assert_lacks("@dx.break.cond");
}

#[test]
fn only_precise_arithmetic_lacks_the_fast_flag() {
    let source = "
        float2 main(float3 v : V) : SV_Target {
            precise float p = sqrt(v.x * v.y);
            return float2(p, v.y + v.z);
        }";
    let assembly = Assembly::of(source, "-T ps_6_0");
    assembly.assert_count("fmul float", 1);
    assembly.assert_count("fadd fast float", 1);

    // The call for `sqrt` is marked with metadata instead.
    assembly.assert_count("!dx.precise", 1);
}

#[test]
fn branch_and_loop_attributes_reach_the_driver() {
    let body = "
        [branch] if (i > 2) Out[0] = 1;
        [loop] for (int k = 0; k < In[0]; k++) Out[k] += 1;";
    let assembly = compute_shader("", body, "");
    assembly.assert_has(r#"!"dx.controlflow.hints", i32 1}"#);
    assembly.assert_has("llvm.loop.unroll.disable");
}

#[test]
fn a_return_from_nested_loops_leaves_each_through_one_block() {
    let body = "
        for (int a = 0; a < In[0]; a++) {
            for (int b = 0; b < In[1]; b++) {
                if (In[b] == a) return;
                Out[b] = a;
            }
            Out[a] += 1;
        }";
    // The phi tells the inner loop's two exits apart.
    compute_shader("", body, "").assert_count("phi i1", 1);
}

#[test]
fn a_cheap_branch_becomes_a_select_unless_it_is_marked_as_a_branch() {
    // The attribute on the `if`, and the number of conditional branches.
    for (attribute, branches) in [("", 0), ("[branch]", 1)] {
        let source = format!(
            "float main(float2 v : V) : SV_Target {{
                {attribute} if (v.x > 0) v.y *= 3;
                return v.y;
            }}"
        );
        Assembly::of(&source, "-T ps_6_0").assert_count("br i1", branches);
    }
}

#[test]
fn command_line_flags_reach_the_metadata() {
    const SHADER_FLAGS_TAG: u32 = 0;
    const ALL_RESOURCES_BOUND: u64 = 1 << 8;
    const RESOURCES_MAY_NOT_ALIAS: u64 = 1 << 33;

    let source = "
        RWBuffer<float> named;
        [numthreads(1, 1, 1)] void main() { named[0] = 1; }";
    Assembly::of(source, "-T cs_6_7").assert_has(&format!(
        "i32 {SHADER_FLAGS_TAG}, i64 {RESOURCES_MAY_NOT_ALIAS},"
    ));
    Assembly::of(source, "-T cs_6_7 -all-resources-bound -res-may-alias").assert_has(&format!(
        "i32 {SHADER_FLAGS_TAG}, i64 {ALL_RESOURCES_BOUND},"
    ));
    Assembly::of(source, "-T cs_6_7 -denorm ftz").assert_has(r#""fp32-denorm-mode"="ftz""#);
}

#[test]
fn a_flag_that_stays_the_same_round_a_loop_takes_its_branch_and_its_resource_away() {
    let source = "
        Buffer<float> distances, clusters;
        struct Hit { float distance; bool is_clustered; };
        float main(uint count : COUNT) : SV_Target {
            Hit best = { 1e9, false };
            for (uint i = 0; i < count; i++) {
                Hit hit = { distances[i], CLUSTERED };
                for (uint j = 0; j < i; j++) if (distances[j] < best.distance) best = hit;
            }
            return best.is_clustered ? clusters[0] : best.distance;
        }";
    for (value, resources) in [("false", 1), ("true", 2), ("i>2", 2)] {
        let assembly = Assembly::of(source, &format!("-T ps_6_0 -D CLUSTERED={value}"));
        assembly.assert_count("@dx.op.createHandle(", resources);
    }
}

#[test]
fn an_integer_that_is_narrowed_and_widened_again_needs_no_narrow_type() {
    let source = "uint main(uint a : A) : SV_Target { return (min16uint)a; }";
    let assembly = Assembly::of(source, "-T ps_6_0");
    assembly.assert_has(", 65535");
    assembly.assert_count("to i16", 0);
}

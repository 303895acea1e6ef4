//! Where `[noinline]` gives a real call. The cases in `tests/cases/noinline` check the values.

use super::assert_contains;
use crate::support::{compile, emit, refusal};

const SPIRV: &str = "-T cs_6_6 -spirv -fspv-target-env=vulkan1.2";
const DXIL_LIBRARY: &str = "-T lib_6_6";

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<float> Out;
        {declarations}
        [shader(\"compute\")] [numthreads(2, 2, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    )
}

/// Compiles and validates the source, and counts the functions that were not inlined.
fn subroutine_count(source: &str, flags: &str) -> usize {
    compile(source, flags);
    let marker = if flags.contains("-spirv") {
        "DontInline"
    } else {
        "define internal"
    };
    emit(source, "asm", flags).matches(marker).count()
}

#[test]
fn a_function_stays_a_call_if_it_can_be_compiled_alone() {
    // The declarations, the statements, and how many functions stay.
    #[rustfmt::skip]
    let cases = [
        ("[noinline] float3 f(float2x3 m) { return m[1]; }",        "Out[0] = f(i).y + f(Out[1]).x;", 1),
        ("[noinline] void f(out float x) { x = Out[1]; }",          "float x; f(x); Out[0] = x;", 1),
        ("[noinline] float f(float x); float f(float x) { return ddx(x); }", "Out[0] = f(i);", 1),
        ("[noinline] float f() { return WaveGetLaneIndex(); }",     "Out[0] = f();", 1),
        ("[noinline] float g(float x) { return x * 0.1L; } [noinline] float f(float x) { return g(x); }", "Out[0] = f(i);", 2),
        ("static int n = 3; [noinline] void f() { [unroll] for (int k = 0; k < n; k++) Out[k]++; }", "f();", 1),
        ("[noinline] void f() { Out[0] = 1; }",                     "uint never = 0; if (never) f();", 0),
        ("[noinline] float f(out float x) { x = 1; return Out[1]; }", "float x; f(x);", 0),
        ("static int n; void g(out int x) { x = 1; } [noinline] void f() { g(n); }", "f(); Out[0] = n;", 1),
        ("[noinline] void f(RWStructuredBuffer<float> b) { b[0] = 1; }", "f(Out);", 0),
        ("groupshared int n; [noinline] void f(inout int x) { InterlockedAdd(x, 1); }", "f(n);", 0),
    ];
    for (declarations, body, count) in cases {
        for flags in [SPIRV, DXIL_LIBRARY] {
            let source = shader(declarations, body);
            assert_eq!(subroutine_count(&source, flags), count, "{source} {flags}");
        }
    }
}

#[test]
fn the_execution_cases_have_real_calls_with_any_options() {
    let cases = [
        (include_str!("../cases/noinline/parameters.hlsl"), 8),
        (include_str!("../cases/noinline/memory.hlsl"), 6),
    ];
    for (case, count) in cases {
        let source = case.replace("[numthreads", "[shader(\"compute\")] [numthreads");
        for flags in [
            SPIRV,
            DXIL_LIBRARY,
            "-T cs_6_0 -spirv -Od -fspv-debug=vulkan-with-source",
            "-T lib_6_3 -Od -Zi -Qembed_debug",
        ] {
            assert_eq!(subroutine_count(&source, flags), count, "{flags}");
        }
    }
}

#[test]
fn a_dxil_shader_that_is_no_library_has_no_calls() {
    let memory = include_str!("../cases/noinline/memory.hlsl");
    assert_eq!(subroutine_count(memory, "-T cs_6_0"), 0);
}

#[test]
fn a_library_shares_the_function_in_dxil_and_copies_it_for_each_shader_in_spirv() {
    let source = "
        RWStructuredBuffer<float> Out;
        static float total = 1;
        [noinline] void add(float x) { total += x; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void a() { add(Out[1]); Out[0] = total; }
        [shader(\"pixel\")] float b(float x : X) : SV_Target { add(x); return total; }";
    assert_eq!(subroutine_count(source, DXIL_LIBRARY), 1);
    assert_eq!(subroutine_count(source, "-T lib_6_6 -spirv"), 2);
    let with_debug_info = "-T lib_6_6 -spirv -fspv-debug=vulkan";
    assert_eq!(subroutine_count(source, with_debug_info), 2);

    // Each shader gives the shared static its first value.
    let listing = emit(source, "asm", DXIL_LIBRARY);
    assert_eq!(listing.matches("store float 1.0").count(), 2);
}

#[test]
fn a_deferred_discard_needs_the_function_inlined() {
    let source = "
        [noinline] float slope(float x) { return ddx(x); }
        float main(float x : X) : SV_Target { clip(x); return slope(x); }";
    assert_eq!(subroutine_count(source, "-T ps_6_0 -spirv"), 0);
    let demoting = "-T ps_6_0 -spirv -fspv-target-env=vulkan1.3";
    assert_eq!(subroutine_count(source, demoting), 1);
}

#[test]
fn the_function_is_checked_against_each_stage_that_calls_it() {
    let source = "
        [noinline] float slope(float x) { return ddx(x); }
        [shader(\"pixel\")] float a(float x : X) : SV_Target { return slope(x); }
        [shader(\"vertex\")] float4 b(float x : X) : SV_Position { return slope(x); }";
    for flags in [DXIL_LIBRARY, "-T lib_6_6 -spirv"] {
        assert_contains(
            &refusal(source, flags),
            "a vertex shader cannot use derivatives",
        );
    }
}

#[test]
fn a_compute_shader_needs_shader_model_6_6_for_derivatives_in_the_function() {
    let source = shader(
        "[noinline] float f(float x) { return ddx(x); }",
        "Out[0] = f(i);",
    );
    assert_contains(&refusal(&source, "-T lib_6_5"), "6.6");
    assert_eq!(subroutine_count(&source, DXIL_LIBRARY), 1);
}

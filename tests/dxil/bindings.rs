//! The registers that resources get.

use super::readers::{Assembly, PipelineState};

/// Compiles a pixel shader that returns `value`, and spells the binding of each resource.
///
/// `t3.0` is register `t3` in space 0, `t3-5.0` is a range, and `t3-.0` is an unbounded range.
#[track_caller]
fn bindings(declarations: &str, value: &str, flags: &str) -> Vec<String> {
    let source = format!(
        "{declarations}
        float4 main(uint i : I) : SV_Target {{ return {value}; }}"
    );
    let state = PipelineState::of(&source, &format!("-T ps_6_0 {flags}"));

    let mut spellings = Vec::new();
    for binding in state.resources() {
        let first = binding.first_register;
        let registers = match binding.last_register {
            u32::MAX => format!("{first}-"),
            last if last > first => format!("{first}-{last}"),
            _ => first.to_string(),
        };
        spellings.push(format!("{}{registers}.{}", binding.class, binding.space));
    }
    spellings
}

#[test]
fn explicit_registers_go_first_and_the_rest_take_the_lowest_gap_that_holds_them() {
    let declarations = "
        Buffer<float4> a[2];
        Buffer<float4> b : register(t1);
        Buffer<float4> c;
        Buffer<float4> d[];
        Buffer<float4> e : register(t6);
        Buffer<float4> f : register(space3);";
    let value = "a[i][0] + b[0] + c[0] + d[i][0] + e[0] + f[0]";
    assert_eq!(
        bindings(declarations, value, ""),
        ["t2-3.0", "t1.0", "t0.0", "t7-.0", "t6.0", "t0.3"]
    );
}

#[test]
fn an_unused_resource_frees_its_register_even_without_optimization() {
    let declarations = "Buffer<float4> unused : register(t0), dead, used;";
    // The swizzle drops the only component that comes from `dead`.
    let value = "float4(dead[0].x, used[0].xyz).yzwy";
    for flags in ["-O3", "-Od"] {
        assert_eq!(bindings(declarations, value, flags), ["t0.0"], "{flags}");
    }
}

#[test]
fn legacy_reservation_keeps_the_registers_of_unused_resources() {
    let declarations = "Buffer<float4> a[2] : register(t0), b[2] : register(t1), used;";
    let flags = "-flegacy-resource-reservation";
    assert_eq!(bindings(declarations, "used[0]", flags), ["t3.0"]);
}

#[test]
fn the_automatic_space_is_for_resources_that_name_no_register_and_no_space() {
    let declarations = "Buffer<float4> a, b : register(t0), c : register(space1);";
    assert_eq!(
        bindings(declarations, "a[0] + b[0] + c[0]", "-auto-binding-space 7"),
        ["t0.7", "t0.0", "t0.1"]
    );
}

#[test]
fn the_automatic_space_does_not_move_the_buffer_of_loose_globals() {
    let declarations = "
        float loose;
        cbuffer C { float c; };";
    assert_eq!(
        bindings(declarations, "loose + c", "-auto-binding-space 7"),
        ["b0.0", "b0.7"]
    );
}

#[test]
fn loose_globals_take_the_first_free_constant_buffer_wherever_they_are_declared() {
    let source = "
        cbuffer C { float c; };
        float loose;
        float main() : SV_Target { return c * loose; }";
    // Only the debug module keeps the names. The space and the register follow each name.
    let assembly = Assembly::of(source, "-T ps_6_0 -Zi -Qembed_debug");
    assembly.assert_has(r#"!"$Globals", i32 0, i32 0,"#);
    assembly.assert_has(r#"!"C", i32 0, i32 1,"#);
}

#[test]
fn an_array_of_any_rank_is_one_range() {
    assert_eq!(
        bindings("Buffer<float4> a[2][3], b;", "a[1][i][0] + b[0]", ""),
        ["t0-5.0", "t6.0"]
    );
}

#[test]
fn plain_resources_come_first_then_struct_members_then_cbuffer_members_in_reverse() {
    let declarations = "
        cbuffer C { Buffer<float4> a[100], b[70]; };
        struct S { Buffer<float4> m; };
        S s;
        Buffer<float4> c[2];";
    // The sizes of the ranges show that the order is `c`, `s.m`, `b`, `a`.
    assert_eq!(
        bindings(declarations, "a[i][0] + b[i][0] + s.m[0] + c[i][0]", ""),
        ["t0-1.0", "t2.0", "t3-72.0", "t73-172.0"]
    );
}

//! The registers that resources get.

use crate::support::container::{Container, words};

/// Each binding in the pipeline state, as `t3.0`, or `t3-5.0` for a range.
fn bindings(declarations: &str, value: &str, flags: &str) -> Vec<String> {
    let source =
        format!("{declarations}\nfloat4 main(uint i : I) : SV_Target {{ return {value}; }}");
    let state = words(Container::of(&source, &format!("-T ps_6_0 {flags}")).part("PSV0"));
    let records = state[16..].chunks(6).take(state[14] as usize);
    let spell = |record: &[u32]| {
        let last = match record[3] {
            u32::MAX => "-".into(),
            last if last > record[2] => format!("-{last}"),
            _ => String::new(),
        };
        format!(
            "{}{}{last}.{}",
            char::from(b"?sbtttuuuu"[record[0] as usize]),
            record[2],
            record[1]
        )
    };
    records.map(spell).collect()
}

#[test]
fn named_registers_go_first_and_the_rest_take_the_lowest_gap_that_holds_them() {
    let declarations =
        "Buffer<float4> a[2], b : register(t1), c, d[], e : register(t6), f : register(space3);";
    let value = "a[i][0] + b[0] + c[0] + d[i][0] + e[0] + f[0]";
    assert_eq!(
        bindings(declarations, value, ""),
        ["t2-3.0", "t1.0", "t0.0", "t7-.0", "t6.0", "t0.3"]
    );
}

#[test]
fn an_unused_resource_frees_its_register_even_without_optimisation() {
    let declarations = "Buffer<float4> unused : register(t0), dead, used;";
    for flags in ["-O3", "-Od"] {
        assert_eq!(
            bindings(declarations, "float4(dead[0].x, used[0].xyz).yzwy", flags),
            ["t0.0"]
        );
    }
}

#[test]
fn legacy_reservation_keeps_the_registers_of_unused_resources() {
    let declarations = "Buffer<float4> a[2] : register(t0), b[2] : register(t1), used;";
    assert_eq!(
        bindings(declarations, "used[0]", "-flegacy-resource-reservation"),
        ["t3.0"]
    );
}

#[test]
fn the_automatic_space_is_for_resources_that_name_nothing() {
    let declarations = "Buffer<float4> a, b : register(t0), c : register(space1);";
    assert_eq!(
        bindings(declarations, "a[0] + b[0] + c[0]", "-auto-binding-space 7"),
        ["t0.7", "t0.0", "t0.1"]
    );
    assert_eq!(
        bindings(
            "float g; cbuffer C { float c; };",
            "g + c",
            "-auto-binding-space 7"
        ),
        ["b0.0", "b0.7"]
    );
}

#[test]
fn loose_globals_take_the_first_free_constant_buffer_wherever_they_stand() {
    let text = super::assembly(
        "cbuffer C { float c; }; float loose; float main() : SV_Target { return c * loose; }",
        "-T ps_6_0 -Zi -Qembed_debug",
    );
    assert!(
        text.contains("!\"$Globals\", i32 0, i32 0,") && text.contains("!\"C\", i32 0, i32 1,"),
        "{text}"
    );
}

#[test]
fn an_array_of_any_rank_is_one_range() {
    assert_eq!(
        bindings("Buffer<float4> a[2][3], b;", "a[1][i][0] + b[0]", ""),
        ["t0-5.0", "t6.0"]
    );
}

#[test]
fn members_of_structs_follow_plain_resources_and_those_in_a_cbuffer_come_last_first() {
    let declarations = "cbuffer C { Buffer<float4> a[100], b[70]; }; struct S { Buffer<float4> m; }; S s; Buffer<float4> c[2];";
    let expected = ["t0-1.0", "t2.0", "t3-72.0", "t73-172.0"];
    assert_eq!(
        bindings(declarations, "a[i][0] + b[i][0] + s.m[0] + c[i][0]", ""),
        expected
    );
}

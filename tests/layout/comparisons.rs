//! `hlslc layout --compare` shows a buffer's layout under several configurations side by side, and
//! `--check` fails if a shader would read different bytes under them.
//!
//! A configuration names a set of rules (`dx`, `vk`, `vkdx`, `gl` or `scalar`), a default majorness
//! for matrices (`row` or `col`), or both.

use super::{assert_has, report, run};
use crate::support::Folder;

#[test]
fn a_comparison_marks_what_moves() {
    let source = "
        struct S { float2 a; float3 b; float2x3 m; };
        StructuredBuffer<S> s;";
    // A star marks a layout that is not the first column's. `c8` is a column-major matrix with a
    // stride of 8 bytes, and `r12` a row-major one with a stride of 12.
    let rows = [
        "type dx vk dx+row\n",
        "a float2 0 0 0\n",
        "b float3 8 16 * 8\n",
        "20 c8 32 c8 * 20 r12 *\n",
    ];
    assert_has(&report(source, "--compare dx,vk,row"), &rows);
}

#[test]
fn a_bare_comparison_has_every_configuration_wherever_the_flag_stands() {
    let folder = Folder::with(&[("a.hlsl", "float a;")]);
    let heading = "dx+col dx+row vk+col vk+row gl+col gl+row scalar+col scalar+row";
    for arguments in [
        "layout a.hlsl --compare",
        "layout --compare a.hlsl",
        "layout --compare -DX a.hlsl",
    ] {
        assert_has(&folder.run(arguments).stdout, &[heading]);
    }
}

#[test]
fn a_check_passes_when_only_unread_bytes_differ() {
    // The columns are a source, and configurations that agree on it.
    #[rustfmt::skip]
    let cases = [
        ("cbuffer C { float4 a; float b; };", "dx,vk,gl,scalar"),
        ("cbuffer C { float a[1]; };", "dx,scalar"),
        ("cbuffer C { row_major float4x4 m; };", "row,col"),
        ("StructuredBuffer<float3x1> v;", "row,col"),
        ("struct P { float4 a; }; [[vk::push_constant]] P p;", "dx,vk"),
    ];
    for (source, configurations) in cases {
        let text = report(source, &format!("--check {configurations}"));
        assert_has(&text, &[" agree on 1 buffer."]);
    }
}

#[test]
fn a_check_fails_when_only_a_matrixs_majorness_differs() {
    let text = failed_check("float4x4 m;", "row,col");
    assert_has(&text, &["`m` differs", "declare `m` as `row_major`"]);
}

#[test]
fn a_check_fails_when_only_an_arrays_stride_differs() {
    let text = failed_check("float a[2];", "dx,scalar");
    assert_has(&text, &["stride 16; scalar: offset 0, stride 4"]);
}

#[test]
fn a_check_fails_when_only_a_structured_buffers_stride_differs() {
    let text = failed_check("StructuredBuffer<float3> v;", "dx,vk");
    assert_has(&text, &["stride 12", "stride 16"]);
}

#[test]
fn a_check_sees_an_offset_that_only_vulkan_obeys() {
    let source = "
        struct S { float a; [[vk::offset(8)]] float b; };
        ConstantBuffer<S> s;";
    let text = failed_check(source, "dx,vkdx");
    assert_has(&text, &["`s.b` differs"]);
    assert_has(&text, &["`[[vk::offset]]` places `b` only in Vulkan"]);
}

#[test]
fn a_check_sees_a_member_that_only_one_target_declares() {
    let source = "
        cbuffer C {
            float a;
        #ifdef __spirv__
            float flip;
        #endif
        };";
    let text = failed_check(source, "dx,vk");
    assert_has(&text, &["`flip` differs. dx: absent"]);
}

#[test]
fn a_check_sees_that_direct3d_puts_push_constants_among_the_globals() {
    let source = "
        struct P { float a[2]; };
        [[vk::push_constant]] P p;";
    let text = failed_check(source, "dx,vk");
    assert_has(&text, &["`p.a` differs", "`$Globals`"]);
}

#[test]
fn following_the_advice_of_a_failed_check_makes_the_rules_agree() {
    let structured = |members: &str| format!("struct S {{ {members} }}; StructuredBuffer<S> s;");
    let constant = |members: &str| format!("cbuffer C {{ {members} }};");
    // The columns are a source that fails the check, the advice, and the source that follows it.
    let cases = [
        (
            structured("float2 a; float3 b; float c;"),
            "add 8 bytes of padding (2 `uint`s, not an array) before `b` in `S`",
            structured("float2 a; uint p, q; float3 b; float c;"),
        ),
        (
            structured("float3 a;"),
            "4 bytes of padding (1 `uint`) at the end of `S`",
            structured("float3 a; uint p;"),
        ),
        (
            structured("float3x3 m;"),
            "widen `m` to `float4x3`",
            structured("float4x3 m;"),
        ),
        (
            constant("float a[2]; float b;"),
            "widen `a` to `float4[2]`",
            constant("float4 a[2]; float b;"),
        ),
        (
            constant("float a[2]; float b;"),
            "in the order `b`, `a`",
            constant("float b; float a[2];"),
        ),
    ];
    for (before, advice, after) in cases {
        assert_has(&failed_check(&before, "dx,vk"), &[advice]);

        let output = run(&after, "--check dx,vk");
        assert_eq!(output.status, Some(0), "{after}\n{}", output.stdout);
    }
}

/// Runs `--check`, which must find that the configurations disagree, and returns what it prints.
#[track_caller]
fn failed_check(source: &str, configurations: &str) -> String {
    let output = run(source, &format!("--check {configurations}"));
    assert_eq!(
        output.status,
        Some(1),
        "{source}\n{}{}",
        output.stdout,
        output.stderr
    );
    output.stdout
}

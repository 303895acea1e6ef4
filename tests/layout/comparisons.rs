//! `--compare` and `--check`.

use super::{assert_has, report, run};
use crate::support::Folder;

#[track_caller]
fn disagreement(source: &str, list: &str) -> String {
    let output = run(source, &format!("--check {list}"));
    assert_eq!(
        output.status,
        Some(1),
        "{source}\n{}{}",
        output.stdout,
        output.stderr
    );
    output.stdout
}

#[test]
fn a_comparison_marks_what_moves() {
    let source = "struct S { float2 a; float3 b; float2x3 m; }; StructuredBuffer<S> s;";
    let text = report(source, "--compare dx,vk,row");
    assert_has(
        &text,
        &[
            "type dx vk dx+row\n",
            "a float2 0 0 0\n",
            "b float3 8 16 * 8\n",
            "20 c8 32 c8 * 20 r12 *\n",
        ],
    );
}

#[test]
fn a_bare_comparison_has_every_configuration_wherever_the_flag_stands() {
    let folder = Folder::with(&[("a.hlsl", "float a;")]);
    for arguments in [
        "layout a.hlsl --compare",
        "layout --compare a.hlsl",
        "layout --compare -DX a.hlsl",
    ] {
        assert_has(
            &folder.run(arguments).stdout,
            &["dx+col dx+row vk+col vk+row gl+col gl+row scalar+col scalar+row"],
        );
    }
}

#[test]
fn a_check_passes_when_only_unread_bytes_differ() {
    for (source, list) in [
        ("cbuffer C { float4 a; float b; };", "dx,vk,gl,scalar"),
        ("cbuffer C { float a[1]; };", "dx,scalar"),
        ("cbuffer C { row_major float4x4 m; };", "row,col"),
        ("StructuredBuffer<float3x1> v;", "row,col"),
        (
            "struct P { float4 a; }; [[vk::push_constant]] P p;",
            "dx,vk",
        ),
    ] {
        assert_has(
            &report(source, &format!("--check {list}")),
            &[" agree on 1 buffer."],
        );
    }
}

#[test]
fn a_check_fails_when_no_offset_moves_but_bytes_do() {
    assert_has(
        &disagreement("float4x4 m;", "row,col"),
        &["`m` differs", "declare `m` as `row_major`"],
    );
    assert_has(
        &disagreement("float a[2];", "dx,scalar"),
        &["stride 16; scalar: offset 0, stride 4"],
    );
    assert_has(
        &disagreement("StructuredBuffer<float3> v;", "dx,vk"),
        &["stride 12", "stride 16"],
    );
}

#[test]
fn a_check_sees_what_only_one_target_sees() {
    let pinned = "struct S { float a; [[vk::offset(8)]] float b; }; ConstantBuffer<S> s;";
    assert_has(
        &disagreement(pinned, "dx,vkdx"),
        &[
            "`s.b` differs",
            "`[[vk::offset]]` places `b` only in Vulkan",
        ],
    );
    let conditional = "cbuffer C { float a;\n#ifdef __spirv__\nfloat flip;\n#endif\n};";
    assert_has(
        &disagreement(conditional, "dx,vk"),
        &["`flip` differs. dx: absent"],
    );
    let pushed = "struct P { float a[2]; }; [[vk::push_constant]] P p;";
    assert_has(
        &disagreement(pushed, "dx,vk"),
        &["`p.a` differs", "`$Globals`"],
    );
}

#[test]
fn the_advice_makes_the_rules_agree() {
    let structured = |members: &str| format!("struct S {{ {members} }}; StructuredBuffer<S> s;");
    let constant = |members: &str| format!("cbuffer C {{ {members} }};");
    for (before, advice, after) in [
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
    ] {
        assert_has(&disagreement(&before, "dx,vk"), &[advice]);
        report(&after, "--check dx,vk");
    }
}

//! Root signatures: their bytes, their own rules, and their fit with a shader.

use super::assert_refused;
use crate::support;
use crate::support::container::{Container, words};

const APPEND: u32 = u32::MAX;

fn serialised(text: &str, minor: u8) -> Vec<u32> {
    let container = Container::of(
        &format!("#define RS \"{text}\""),
        &format!("-T rootsig_1_{minor} -E RS"),
    );
    assert_eq!(container.tags(), ["RTS0"]);
    words(container.part("RTS0"))
}

#[test]
fn parameters_are_listed_and_then_their_payloads() {
    let text = "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_hull_shader_root_access), \
        RootConstants(num32BitConstants = 4, b1, space = 2), \
        SRV(t3, visibility = SHADER_VISIBILITY_PIXEL, flags = DATA_STATIC), \
        DescriptorTable(UAV(u1, numDescriptors = 5, offset = 7), CBV(b0, numDescriptors = unbounded, space = 1))";
    let expected: [&[u32]; 7] = [
        &[2, 3, 24, 0, 140, 0x5],
        &[1, 0, 60, 3, 5, 72, 0, 0, 84],
        &[1, 2, 4],
        &[3, 0, 8],
        &[2, 92],
        &[1, 5, 1, 0, 0, 7],
        &[2, u32::MAX, 0, 1, 0, APPEND],
    ];
    assert_eq!(serialised(text, 1), expected.concat());
}

#[test]
fn version_1_0_has_no_flags_in_its_payloads() {
    let expected = [
        1, 2, 24, 0, 84, 0, 4, 0, 48, 0, 0, 56, 6, 0, 1, 64, 3, 1, 2, 0, APPEND,
    ];
    assert_eq!(
        serialised("UAV(u6), DescriptorTable(Sampler(s2))", 0),
        expected
    );
}

#[test]
fn a_static_sampler_has_direct3ds_defaults() {
    let defaults = [0x55, 1, 1, 1, 0, 16, 4, 2, 0, f32::MAX.to_bits(), 3, 0, 0];
    assert_eq!(serialised("StaticSampler(s3)", 1)[6..], defaults);
    let text = "StaticSampler(s0, filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, addressV = TEXTURE_ADDRESS_BORDER, \
        mipLODBias = -1.5f, maxLOD = 8, comparisonFunc = COMPARISON_GREATER_EQUAL)";
    let expected = [
        0x94,
        1,
        4,
        1,
        (-1.5f32).to_bits(),
        16,
        7,
        2,
        0,
        8f32.to_bits(),
        0,
        0,
        0,
    ];
    assert_eq!(serialised(text, 1)[6..], expected);
}

#[test]
fn the_macro_takes_the_place_of_the_attribute() {
    let source = "#define RS \"CBV(b7)\"\n[RootSignature(\"CBV(b1)\")] void main() {}";
    let register =
        |flags: &str| words(Container::of(source, &format!("-T ps_6_0 {flags}")).part("RTS0"))[9];
    assert_eq!([register(""), register("-rootsig-define RS")], [1, 7]);
    assert_eq!(
        words(Container::of(source, "-T ps_6_0 -force-rootsig-ver rootsig_1_0").part("RTS0"))[0],
        1
    );
    assert!(
        !Container::of(source, "-T ps_6_0 -Qstrip_rootsignature")
            .tags()
            .contains(&"RTS0")
    );
}

#[test]
fn each_attribute_has_its_own_literals() {
    let source = "#define BOTH(start) [RootSignature(start \"b1)\")] void first() {} \
        [RootSignature((start \"b2)\"))] void second() {}\nBOTH(\"CBV(\")";
    let register = |entry: &str| {
        words(Container::of(source, &format!("-T ps_6_0 -E {entry}")).part("RTS0"))[9]
    };
    assert_eq!([register("first"), register("second")], [1, 2]);
}

#[test]
fn a_fault_is_marked_at_its_word_in_its_own_literal() {
    let source = "#define RS \"CBV(b0),\" \\\n  \"SRV(t0, spaec = 1)\"";
    let printed = support::refusal(source, "-T rootsig_1_1 -E RS");
    assert!(
        printed.contains(&format!("│ {}----- ", " ".repeat(11))) && printed.contains("`space`"),
        "{printed}"
    );
}

#[test]
fn a_fault_in_the_attribute_is_marked_on_its_own_line() {
    let source = "[RootSignature(\"CBV(b0),\"\n  \"SRV(t0, spaec = 1)\")] // here\nvoid main() {}";
    assert_refused(source, "-T ps_6_0", ":12: ");
}

#[test]
fn a_root_signature_that_breaks_a_rule_is_refused() {
    let rows = [
        ("CBV(t0)", "a `b` register"),
        ("CBV(space = 1)", "needs a `b` register"),
        ("CBV(b0, space = 1, space = 2)", "twice"),
        ("RootConstants(b0)", "num32BitConstants"),
        ("CBV(b0", "ends here"),
        ("CBV(b0) é", "expected `,`"),
        (
            "CBV(b0), RootConstants(b0, num32BitConstants = 1, visibility = SHADER_VISIBILITY_PIXEL)",
            "`b0` in space 0 twice",
        ),
        (
            "DescriptorTable(SRV(t0, numDescriptors = 4), SRV(t3))",
            "`t3` in space 0 twice",
        ),
        ("DescriptorTable(SRV(t0), Sampler(s0))", "mix samplers"),
        (
            "DescriptorTable(SRV(t0, numDescriptors = 0))",
            "cannot be 0",
        ),
        (
            "DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))",
            "needs an `offset`",
        ),
        (
            "DescriptorTable(SRV(t4294967295, numDescriptors = 2))",
            "past the last register",
        ),
        ("SRV(t0, flags = DATA_STATIC | DATA_VOLATILE)", "only one"),
        ("SRV(t0, space = 4294967280)", "reserved"),
        ("StaticSampler(s0, maxAnisotropy = 17)", "maxAnisotropy"),
    ];
    for (text, message) in rows {
        assert_refused(
            &format!("#define RS \"{text}\" // here"),
            "-T rootsig_1_1 -E RS",
            message,
        );
    }
    assert_refused(
        "#define RS \"SRV(t0, flags = 0)\" // here",
        "-T rootsig_1_0 -E RS",
        "version 1.1",
    );
}

#[test]
fn stages_that_cannot_see_each_other_may_share_a_register() {
    let text = "CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)";
    assert_eq!(serialised(text, 1)[1], 2);
}

#[test]
fn every_resource_in_use_must_be_bound_for_its_stage() {
    let shader = |root: &str| {
        format!(
            "Texture2D t[2] : register(t1); // here
            Texture2D unused : register(t9);
            [RootSignature(\"{root}\")] float4 main(uint i : I) : SV_Target {{ return t[i][uint2(0, 0)]; }}"
        )
    };
    support::compile(
        &shader(
            "DescriptorTable(SRV(t0, numDescriptors = 3), visibility = SHADER_VISIBILITY_PIXEL)",
        ),
        "-T ps_6_0",
    );
    for (root, message) in [
        ("DescriptorTable(SRV(t1), SRV(t2))", "no range"),
        (
            "DescriptorTable(SRV(t1, numDescriptors = 2), visibility = SHADER_VISIBILITY_VERTEX)",
            "no range",
        ),
        (
            "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), DescriptorTable(SRV(t1, numDescriptors = 2))",
            "denies pixel",
        ),
    ] {
        assert_refused(&shader(root), "-T ps_6_0", message);
    }
}

#[test]
fn a_root_descriptor_carries_neither_a_format_nor_a_counter() {
    for (ty, statement, lacks) in [
        ("RWBuffer", "b[0] = 1", "format"),
        ("RWStructuredBuffer", "b.IncrementCounter()", "counter"),
    ] {
        let source = format!(
            "{ty}<uint> b; // here\n[RootSignature(\"UAV(u0)\")] void main() {{ {statement}; }}"
        );
        assert_refused(&source, "-T ps_6_0", lacks);
    }
}

#[test]
fn a_local_root_signature_can_stand_alone_but_not_in_a_shader() {
    let text = "\"RootFlags(LOCAL_ROOT_SIGNATURE)\"";
    let alone = Container::of(&format!("#define main {text}"), "-T rootsig_1_1");
    assert_eq!(words(alone.part("RTS0"))[5], 0x80);
    assert_refused(
        &format!("[RootSignature({text})] void main() {{}} // here"),
        "-T vs_6_0",
        "LOCAL_ROOT_SIGNATURE",
    );
}

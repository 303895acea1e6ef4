//! Root signatures: their serialized form, their own rules, and whether they fit a shader.
//!
//! The `RTS0` part is a sequence of words. Offsets count bytes from the start of the part.
//!
//! ```text
//! header:     version, number and offset of the parameters, the same of the static samplers, flags
//! parameters: type, visibility and the offset of the payload, for each
//! payloads:   what each parameter binds
//! samplers:   the fields of `D3D12_STATIC_SAMPLER_DESC`, for each
//! ```

use super::assert_refused;
use super::readers::numbers::{LOCAL_ROOT_SIGNATURE, ROOT_FLAGS_WORD};
use crate::support;
use crate::support::container::{Container, words};

// The indices of words in the part.
const VERSION_WORD: usize = 0;
const PARAMETER_COUNT_WORD: usize = 1;
const HEADER_WORDS: usize = 6;
/// The word that holds the register of a root descriptor, if that is the only parameter.
const ONLY_REGISTER_WORD: usize = HEADER_WORDS + 3;

// Values of `D3D_ROOT_SIGNATURE_VERSION`.
const VERSION_1_0: u32 = 1;
const VERSION_1_1: u32 = 2;

// Values of `D3D12_ROOT_PARAMETER_TYPE`.
const DESCRIPTOR_TABLE: u32 = 0;
const ROOT_CONSTANTS: u32 = 1;
const ROOT_SRV: u32 = 3;
const ROOT_UAV: u32 = 4;

// Values of `D3D12_SHADER_VISIBILITY`.
const VISIBILITY_ALL: u32 = 0;
const VISIBILITY_PIXEL: u32 = 5;

// Values of `D3D12_DESCRIPTOR_RANGE_TYPE`.
const UAV_RANGE: u32 = 1;
const CBV_RANGE: u32 = 2;
const SAMPLER_RANGE: u32 = 3;

/// The offset in its table of a range that follows the range before it.
const APPEND: u32 = u32::MAX;
/// The number of descriptors in an unbounded range.
const UNBOUNDED: u32 = u32::MAX;

/// Compiles a root signature by itself for a profile such as `rootsig_1_1`, and returns its words.
#[track_caller]
fn serialize(text: &str, profile: &str) -> Vec<u32> {
    let source = format!("#define RS \"{text}\"");
    let container = Container::of(&source, &format!("-T {profile} -E RS"));
    assert_eq!(container.tags(), ["RTS0"]);
    words(container.part("RTS0"))
}

/// Compiles a pixel shader, and returns the words of the root signature in its container.
#[track_caller]
fn embedded(source: &str, flags: &str) -> Vec<u32> {
    words(Container::of(source, &format!("-T ps_6_0 {flags}")).part("RTS0"))
}

#[test]
fn parameters_are_listed_and_then_their_payloads() {
    const ALLOW_INPUT_LAYOUT: u32 = 0x1;
    const DENY_HULL_ACCESS: u32 = 0x4;
    const DATA_STATIC: u32 = 0x8;

    let text = "\
        RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | deny_hull_shader_root_access), \
        RootConstants(num32BitConstants = 4, b1, space = 2), \
        SRV(t3, visibility = SHADER_VISIBILITY_PIXEL, flags = DATA_STATIC), \
        DescriptorTable(UAV(u1, numDescriptors = 5, offset = 7), \
                        CBV(b0, numDescriptors = unbounded, space = 1))";
    #[rustfmt::skip]
    let expected = [
        VERSION_1_1, 3, 24, 0, 140, ALLOW_INPUT_LAYOUT | DENY_HULL_ACCESS,
        ROOT_CONSTANTS, VISIBILITY_ALL, 60,
        ROOT_SRV, VISIBILITY_PIXEL, 72,
        DESCRIPTOR_TABLE, VISIBILITY_ALL, 84,
        // The constants: register, space and count.
        1, 2, 4,
        // The SRV: register, space and flags.
        3, 0, DATA_STATIC,
        // The table: the number and the offset of its ranges.
        2, 92,
        // The ranges: type, count, register, space, flags and offset in the table.
        UAV_RANGE, 5, 1, 0, 0, 7,
        CBV_RANGE, UNBOUNDED, 0, 1, 0, APPEND,
    ];
    assert_eq!(serialize(text, "rootsig_1_1"), expected);
}

#[test]
fn version_1_0_has_no_flags_in_its_payloads() {
    let text = "UAV(u6), DescriptorTable(Sampler(s2))";
    #[rustfmt::skip]
    let expected = [
        VERSION_1_0, 2, 24, 0, 84, 0,
        ROOT_UAV, VISIBILITY_ALL, 48,
        DESCRIPTOR_TABLE, VISIBILITY_ALL, 56,
        // The UAV: register and space.
        6, 0,
        // The table: the number and the offset of its ranges.
        1, 64,
        // The range: type, count, register, space and offset in the table.
        SAMPLER_RANGE, 1, 2, 0, APPEND,
    ];
    assert_eq!(serialize(text, "rootsig_1_0"), expected);
}

#[test]
fn a_static_sampler_has_direct3ds_defaults_for_what_it_does_not_set() {
    const ANISOTROPIC: u32 = 0x55;
    const COMPARISON_MIN_MAG_LINEAR_MIP_POINT: u32 = 0x94;
    const WRAP: u32 = 1;
    const BORDER: u32 = 4;
    const LESS_EQUAL: u32 = 4;
    const GREATER_EQUAL: u32 = 7;
    const OPAQUE_WHITE: u32 = 2;

    let plain = serialize("StaticSampler(s3)", "rootsig_1_1");
    let custom = serialize(
        "StaticSampler(s0, \
            filter = FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT, \
            addressV = TEXTURE_ADDRESS_BORDER, \
            mipLODBias = -1.5f, \
            maxLOD = 8, \
            comparisonFunc = COMPARISON_GREATER_EQUAL)",
        "rootsig_1_1",
    );

    // Each field in order, with its value in `plain` and in `custom`.
    #[rustfmt::skip]
    let fields = [
        ("filter",         ANISOTROPIC,        COMPARISON_MIN_MAG_LINEAR_MIP_POINT),
        ("addressU",       WRAP,               WRAP),
        ("addressV",       WRAP,               BORDER),
        ("addressW",       WRAP,               WRAP),
        ("mipLODBias",     0,                  (-1.5f32).to_bits()),
        ("maxAnisotropy",  16,                 16),
        ("comparisonFunc", LESS_EQUAL,         GREATER_EQUAL),
        ("borderColor",    OPAQUE_WHITE,       OPAQUE_WHITE),
        ("minLOD",         0,                  0),
        ("maxLOD",         f32::MAX.to_bits(), 8f32.to_bits()),
        ("register",       3,                  0),
        ("space",          0,                  0),
        ("visibility",     VISIBILITY_ALL,     VISIBILITY_ALL),
    ];
    assert_eq!(plain[HEADER_WORDS..], fields.map(|(_, value, _)| value));
    assert_eq!(custom[HEADER_WORDS..], fields.map(|(_, _, value)| value));
}

const MACRO_AND_ATTRIBUTE: &str = r#"
    #define RS "CBV(b7)"
    [RootSignature("CBV(b1)")] void main() {}"#;

#[test]
fn a_macro_named_on_the_command_line_replaces_the_attribute() {
    let from_attribute = embedded(MACRO_AND_ATTRIBUTE, "");
    assert_eq!(from_attribute[ONLY_REGISTER_WORD], 1);

    let from_macro = embedded(MACRO_AND_ATTRIBUTE, "-rootsig-define RS");
    assert_eq!(from_macro[ONLY_REGISTER_WORD], 7);
}

#[test]
fn the_version_of_a_shaders_root_signature_can_be_forced() {
    let root_signature = embedded(MACRO_AND_ATTRIBUTE, "-force-rootsig-ver rootsig_1_0");
    assert_eq!(root_signature[VERSION_WORD], VERSION_1_0);
}

#[test]
fn a_shaders_root_signature_can_be_stripped() {
    let container = Container::of(MACRO_AND_ATTRIBUTE, "-T ps_6_0 -Qstrip_rootsignature");
    assert!(!container.tags().contains(&"RTS0"));
}

#[test]
fn two_attributes_from_one_macro_expansion_each_have_their_own_literals() {
    let source = r#"
        #define BOTH(start) \
            [RootSignature(start "b1)")] void first() {} \
            [RootSignature((start "b2)"))] void second() {}
        BOTH("CBV(")"#;
    assert_eq!(embedded(source, "-E first")[ONLY_REGISTER_WORD], 1);
    assert_eq!(embedded(source, "-E second")[ONLY_REGISTER_WORD], 2);
}

#[test]
fn an_error_underlines_its_word_in_the_literal_that_holds_it() {
    let second_line = r#"  "SRV(t0, spaec = 1)""#;
    let source = format!("#define RS \"CBV(b0),\" \\\n{second_line}");
    let printed = support::refusal(&source, "-T rootsig_1_1 -E RS");

    let indent = " ".repeat(second_line.find("spaec").unwrap());
    assert!(printed.contains(&format!("│ {indent}----- ")), "{printed}");
    assert!(printed.contains("`space`"), "{printed}");
}

#[test]
fn an_error_in_the_attribute_is_reported_at_its_own_line_and_column() {
    let source = r#"
[RootSignature("CBV(b0),"
  "SRV(t0, spaec = 1)")] // here
void main() {}"#;
    // `spaec` starts in column 12.
    assert_refused(source, "-T ps_6_0", ":12: ");
}

#[test]
fn a_root_signature_that_breaks_a_rule_is_refused() {
    // The root signature, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("CBV(t0)",                                                "a `b` register"),
        ("CBV(space = 1)",                                         "needs a `b` register"),
        ("CBV(b0, space = 1, space = 2)",                          "twice"),
        ("RootConstants(b0)",                                      "num32BitConstants"),
        ("CBV(b0",                                                 "ends here"),
        ("CBV(b0) é",                                              "expected `,`"),
        ("CBV(b0), RootConstants(b0, num32BitConstants = 1, visibility = SHADER_VISIBILITY_PIXEL)",
                                                                   "`b0` in space 0 twice"),
        ("DescriptorTable(SRV(t0, numDescriptors = 4), SRV(t3))",  "`t3` in space 0 twice"),
        ("DescriptorTable(SRV(t0), Sampler(s0))",                  "mix samplers"),
        ("DescriptorTable(SRV(t0, numDescriptors = 0))",           "cannot be 0"),
        ("DescriptorTable(SRV(t0, numDescriptors = unbounded), UAV(u0))", "needs an `offset`"),
        ("DescriptorTable(SRV(t4294967295, numDescriptors = 2))",  "past the last register"),
        ("SRV(t0, flags = DATA_STATIC | DATA_VOLATILE)",           "only one"),
        ("SRV(t0, space = 4294967280)",                            "reserved"),
        ("StaticSampler(s0, maxAnisotropy = 17)",                  "maxAnisotropy"),
    ];
    for (text, words) in cases {
        let source = format!("#define RS \"{text}\" // here");
        assert_refused(&source, "-T rootsig_1_1 -E RS", words);
    }
}

#[test]
fn flags_on_a_descriptor_are_refused_in_version_1_0() {
    let source = r#"#define RS "SRV(t0, flags = 0)" // here"#;
    assert_refused(source, "-T rootsig_1_0 -E RS", "version 1.1");
}

#[test]
fn parameters_that_are_visible_to_different_stages_may_share_a_register() {
    let text = "\
        CBV(b0, visibility = SHADER_VISIBILITY_PIXEL), \
        CBV(b0, visibility = SHADER_VISIBILITY_VERTEX)";
    assert_eq!(serialize(text, "rootsig_1_1")[PARAMETER_COUNT_WORD], 2);
}

#[test]
fn every_resource_in_use_must_be_bound_for_its_stage() {
    let shader = |root_signature: &str| {
        format!(
            r#"Texture2D t[2] : register(t1); // here
            Texture2D unused : register(t9);

            [RootSignature("{root_signature}")]
            float4 main(uint i : I) : SV_Target {{ return t[i][uint2(0, 0)]; }}"#
        )
    };

    let fitting =
        "DescriptorTable(SRV(t0, numDescriptors = 3), visibility = SHADER_VISIBILITY_PIXEL)";
    support::compile(&shader(fitting), "-T ps_6_0");

    let split_range = "DescriptorTable(SRV(t1), SRV(t2))";
    assert_refused(&shader(split_range), "-T ps_6_0", "no range");

    let other_stage =
        "DescriptorTable(SRV(t1, numDescriptors = 2), visibility = SHADER_VISIBILITY_VERTEX)";
    assert_refused(&shader(other_stage), "-T ps_6_0", "no range");

    let denied =
        "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), DescriptorTable(SRV(t1, numDescriptors = 2))";
    assert_refused(&shader(denied), "-T ps_6_0", "denies pixel");
}

#[test]
fn a_root_descriptor_carries_neither_a_format_nor_a_counter() {
    // The type of the buffer, a use of it, and what a root descriptor lacks for that use.
    let cases = [
        ("RWBuffer", "b[0] = 1", "format"),
        ("RWStructuredBuffer", "b.IncrementCounter()", "counter"),
    ];
    for (ty, statement, missing) in cases {
        let source = format!(
            r#"{ty}<uint> b; // here
            [RootSignature("UAV(u0)")] void main() {{ {statement}; }}"#
        );
        assert_refused(&source, "-T ps_6_0", missing);
    }
}

#[test]
fn a_local_root_signature_can_stand_alone_but_not_in_a_shader() {
    // Without `-E`, the macro is named `main`.
    let alone = r#"#define main "RootFlags(LOCAL_ROOT_SIGNATURE)""#;
    let root_signature = words(Container::of(alone, "-T rootsig_1_1").part("RTS0"));
    assert_eq!(root_signature[ROOT_FLAGS_WORD], LOCAL_ROOT_SIGNATURE);

    let shader = r#"[RootSignature("RootFlags(LOCAL_ROOT_SIGNATURE)")] void main() {} // here"#;
    assert_refused(shader, "-T vs_6_0", "LOCAL_ROOT_SIGNATURE");
}

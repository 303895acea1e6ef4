//! What the type checker accepts, what it refuses, and what its diagnostics say.

use super::assert_contains;
use crate::support::{compile, emit, refusal};

const FLAGS: &str = "-T ps_6_0 -spirv";

/// Returns a pixel shader whose `body` may read and change the `float4 v` that it returns.
fn pixel_shader(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}
        float4 main(float4 v : V) : SV_Target {{
            {body}
            return v;
        }}"
    )
}

/// Asserts that a [`pixel_shader`] has exactly one error, and returns the diagnostics.
#[track_caller]
fn only_error(declarations: &str, body: &str) -> String {
    let report = refusal(&pixel_shader(declarations, body), FLAGS);
    assert_eq!(report.matches("error[").count(), 1, "{report}");
    report
}

#[test]
fn the_typed_tree_shows_each_conversion_and_its_type() {
    let tree = emit(&pixel_shader("", "int n = 2; v.xy *= n;"), "ast", FLAGS);
    let expected = concat!(
        "update by mul: float2\n",
        "    swizzle [0, 1]: float2\n",
        "      v: float4\n",
        "    cast: float2\n",
        "      n: int\n",
    );
    assert_contains(&tree, expected);
}

#[test]
fn a_function_that_is_never_called_is_still_checked() {
    let report = only_error("float unused() { return missing; }", "");
    assert_contains(&report, "`missing`");
}

#[test]
fn recursion_is_an_error_only_if_the_entry_point_reaches_it() {
    let cycle = "
        float odd(float x);
        float even(float x) { return odd(x); }
        float odd(float x) { return even(x); }";
    compile(&pixel_shader(cycle, ""), FLAGS);
    assert_contains(&only_error(cycle, "v = even(v.x);"), "`even` calls `odd`");
}

#[test]
fn a_name_that_caused_an_error_is_not_reported_again() {
    only_error("", "float3 a = colour; v.xyz = colour * a;");
    only_error("", "Unknown u; v = u.x + u.y;");
    only_error(
        "struct S { float color; };",
        "S s; s.colour = 1; v = s.colour;",
    );
    only_error("struct S { Unknown a; };", "S s; v = s.a;");
    only_error("float f(Unknown x) { return x; }", "v = f(1);");
    only_error("", "float3 = 1; v.xyz = normal;");
}

#[test]
fn a_failed_call_says_why_each_candidate_does_not_fit() {
    let declarations = "
        struct S {};
        void f(float a, float b) {}
        void f(S s) {}";
    let report = only_error(declarations, "f(v);");
    assert_contains(&report, "it takes 2 arguments, not 1");
    assert_contains(
        &report,
        "argument 1 is `float4`, which does not convert to `S`",
    );
}

#[test]
fn a_failed_cast_gives_both_element_counts() {
    let report = only_error("struct S { float3 a, b; };", "S s = (S)v;");
    assert_contains(&report, "`float4` has 4 elements and `S` has 6");
}

#[test]
fn a_vector_is_not_truncated_to_a_scalar_parameter_of_a_built_in_function() {
    const NO_MATCHING_CALL: &str = "E0410";
    let resources = "
        Texture2D t;
        SamplerState s;
        RWByteAddressBuffer b;
        RWBuffer<int> n;";
    let calls = [
        "WaveActiveAnyTrue(v > 0);",
        "refract(v, v, v.xy);",
        "InterlockedAdd(n[0], int2(1, 2));",
        "t.SampleLevel(s, v.xy, v.zw);",
        "b.Load(uint2(0, 4));",
        "b.InterlockedOr(0, uint2(1, 2));",
    ];
    for call in calls {
        assert_contains(&only_error(resources, call), NO_MATCHING_CALL);
    }
}

#[test]
fn the_coordinate_of_a_1d_texture_is_truncated_with_a_warning() {
    let source = pixel_shader(
        "Texture1D ramp; SamplerState s;",
        "v = ramp.Sample(s, v.xy);",
    );
    assert_contains(&compile(&source, FLAGS).warnings, "truncation");
}

#[test]
fn add_uint64_takes_whole_pairs_of_words() {
    for swizzle in ["x", "xyz"] {
        let body = format!("v.{swizzle} = AddUint64(asuint(v.{swizzle}), 1);");
        assert_contains(&only_error("", &body), "two lanes or four");
    }
}

#[test]
fn the_warning_for_a_truncating_product_shows_both_shapes() {
    let source = pixel_shader("float3x3 m;", "v.xyz = mul(m, v);");
    let warnings = compile(&source, FLAGS).warnings;
    assert_contains(&warnings, "`float3x3` by `float4`");
    assert_contains(&warnings, "`float3x3` by `float3`");
}

#[test]
fn an_error_in_a_body_suggests_what_was_probably_meant() {
    // The declarations, the body, and the suggestion.
    #[rustfmt::skip]
    let cases = [
        ("",                             "v = normalise(v);",         "`normalize`"),
        ("",                             "vec3 n = v.xyz;",           "`float3`"),
        ("",                             "v = fract(v);",             "`frac`"),
        ("",                             "v = texture(v);",           "Sample("),
        ("",                             "v.xy = v.st;",              "`xy`"),
        ("Texture2D t; SamplerState s;", "v = t.Sampel(s, v.xy);",    "`Sample`"),
        ("",                             "bool4 b = v > 0 && v < 1;", "and(a, b)"),
        ("struct S { float4 a; };",      "S s = v;",                  "`(S)`"),
        ("",                             "float16_t h;",              "-enable-16bit-types"),
    ];
    for (declarations, body, suggestion) in cases {
        assert_contains(&only_error(declarations, body), suggestion);
    }
}

#[test]
fn a_misspelled_semantic_or_entry_point_gets_a_suggestion() {
    let report = refusal("float4 main() : SV_Traget { return 1; }", FLAGS);
    assert_contains(&report, "`SV_Target`");

    let report = refusal("float4 Main() : SV_Target { return 1; }", FLAGS);
    assert_contains(&report, "`Main`");
}

#[test]
fn an_error_in_a_template_shows_the_uses_that_led_there() {
    let templates = "
        template <typename T> float inner(T x) { return x.size; }
        template <typename T> float outer(T x) { return inner(x); }";
    let report = only_error(templates, "v = outer(v);");
    assert_eq!(report.matches("in the template used here").count(), 2);
}

#[test]
fn endless_instantiation_stops_at_a_limit() {
    let function = "template <int N> float f() { return f<N + 1>(); }";
    let report = refusal(&pixel_shader(function, "v = f<0>();"), FLAGS);
    assert_contains(&report, "more than the limit");

    let structure = "template <int N> struct S { S<N + 1> next; };";
    let report = refusal(&pixel_shader(structure, "S<0> s;"), FLAGS);
    assert_contains(&report, "more than the limit");
}

#[test]
fn a_declaration_without_a_type_says_so() {
    let report = only_error(
        "struct Bone { row_major pose; };",
        "Bone bone; v = bone.pose[0];",
    );
    assert_contains(&report, "expected a type before `pose`");
}

#[test]
fn only_a_global_can_be_a_string() {
    compile(&pixel_shader(r#"string author = "someone";"#, ""), FLAGS);
    only_error("void log(string text) {}", "");
    only_error("", r#"string text = "local";"#);
}

#[test]
fn a_static_member_may_have_the_type_of_its_own_struct() {
    let declarations = "
        struct Color {
            float4 value;
            static const Color white;
        };
        const Color Color::white = { 1, 1, 1, 1 };";
    let from_member = compile(
        &pixel_shader(declarations, "v = Color::white.value;"),
        FLAGS,
    );
    let from_literal = compile(&pixel_shader("", "v = 1;"), FLAGS);
    assert_eq!(from_member.bytes, from_literal.bytes);
}

#[test]
fn an_unsupported_feature_is_refused_by_name() {
    let report = only_error("void f(BlendState blending);", "");
    assert_contains(&report, "FXC's effects");
}

#[test]
fn an_extension_attribute_is_obeyed_on_a_local_a_global_and_a_parameter() {
    let attribute = r#"[[vk::ext_extension("SPV_KHR_shader_clock")]]"#;
    let function = format!("float f({attribute} float x) {{ return x; }}");
    let sources = [
        pixel_shader("", &format!("{attribute} float y = 1;")),
        pixel_shader(&format!("{attribute} float y;"), ""),
        pixel_shader(&function, "v = f(v.x);"),
    ];
    for source in sources {
        let listing = compile(&source, FLAGS).disassembly();
        assert_contains(&listing, r#"OpExtension "SPV_KHR_shader_clock""#);
    }
}

#[test]
fn a_type_that_only_the_other_target_has_is_reported_as_such() {
    const ONLY_ON_OTHER_TARGET: &str = "error[E0507]";

    let vulkan_only = pixel_shader("SubpassInput t;", "");
    assert_contains(&refusal(&vulkan_only, "-T ps_6_5"), ONLY_ON_OTHER_TARGET);

    let direct3d_only = pixel_shader("FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> t;", "");
    assert_contains(
        &refusal(&direct3d_only, "-T ps_6_5 -spirv"),
        ONLY_ON_OTHER_TARGET,
    );
}

#[test]
fn interlocked_compare_store_takes_no_argument_for_the_original_value() {
    let body = "
        uint original;
        b.InterlockedCompareStore(0, 1, 2, original);";
    let report = only_error("RWByteAddressBuffer b;", body);
    assert_contains(&report, "InterlockedCompareStore");
}

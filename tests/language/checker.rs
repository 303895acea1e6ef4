//! What the checker accepts, refuses and says. Values are the execution cases' business.

use crate::support::{compile, emit, refusal};

const PIXEL: &str = "-T ps_6_0 -spirv";

fn pixel(declarations: &str, body: &str) -> String {
    format!("{declarations}\nfloat4 main(float4 v : V) : SV_Target {{\n{body}\nreturn v;\n}}\n")
}

#[track_caller]
fn only_error(declarations: &str, body: &str) -> String {
    let report = refusal(&pixel(declarations, body), PIXEL);
    assert_eq!(report.matches("error[").count(), 1, "{report}");
    report
}

#[test]
fn the_typed_tree_shows_each_conversion_and_its_type() {
    let tree = emit(&pixel("", "int n = 2; v.xy *= n;"), "ast", PIXEL);
    assert!(
        tree.contains(
            "update by mul: float2\n    swizzle [0, 1]: float2\n      v: float4\n    cast: float2\n      n: int\n"
        ),
        "{tree}"
    );
}

#[test]
fn a_function_that_is_never_called_is_still_checked() {
    assert!(only_error("float unused() { return missing; }", "").contains("`missing`"));
}

#[test]
fn recursion_is_an_error_only_where_the_entry_point_reaches() {
    let cycle = "float odd(float x); float even(float x) { return odd(x); } float odd(float x) { return even(x); }";
    compile(&pixel(cycle, ""), PIXEL);
    assert!(only_error(cycle, "v = even(v.x);").contains("`even` calls `odd`"));
}

#[test]
fn a_name_that_failed_is_not_reported_again() {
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
    let report = only_error(
        "struct S {}; void f(float a, float b) {} void f(S s) {}",
        "f(v);",
    );
    assert!(report.contains("it takes 2 arguments, not 1"), "{report}");
    assert!(
        report.contains("argument 1 is `float4`, which does not convert to `S`"),
        "{report}"
    );
}

#[test]
fn a_failed_cast_gives_both_element_counts() {
    assert!(
        only_error("struct S { float3 a, b; };", "S s = (S)v;")
            .contains("`float4` has 4 elements and `S` has 6")
    );
}

#[test]
fn a_built_in_cuts_no_vector_to_a_scalar_parameter() {
    let resources =
        "Texture2D t; Texture1D ramp; SamplerState s; RWByteAddressBuffer b; RWBuffer<int> n;";
    let calls = [
        "WaveActiveAnyTrue(v > 0)",
        "refract(v, v, v.xy)",
        "InterlockedAdd(n[0], int2(1, 2))",
        "t.SampleLevel(s, v.xy, v.zw)",
        "b.Load(uint2(0, 4))",
        "b.InterlockedOr(0, uint2(1, 2))",
    ];
    for call in calls {
        assert!(
            only_error(resources, &format!("{call};")).contains("E0410"),
            "{call}"
        );
    }
    let warnings = compile(&pixel(resources, "v = ramp.Sample(s, v.xy);"), PIXEL).warnings;
    assert!(warnings.contains("truncation"), "{warnings}");
}

#[test]
fn add_uint64_takes_whole_pairs_of_words() {
    for lanes in ["x", "xyz"] {
        let body = format!("v.{lanes} = AddUint64(asuint(v.{lanes}), 1);");
        assert!(
            only_error("", &body).contains("two lanes or four"),
            "{body}"
        );
    }
}

#[test]
fn a_truncating_product_shows_both_shapes() {
    let warnings = compile(&pixel("float3x3 m;", "v.xyz = mul(m, v);"), PIXEL).warnings;
    assert!(
        warnings.contains("`float3x3` by `float4`") && warnings.contains("`float3x3` by `float3`"),
        "{warnings}"
    );
}

#[test]
fn likely_meanings_are_suggested() {
    let rows = [
        ("", "v = normalise(v);", "`normalize`"),
        ("", "vec3 n = v.xyz;", "`float3`"),
        ("", "v = fract(v);", "`frac`"),
        ("", "v = texture(v);", "Sample("),
        ("", "v.xy = v.st;", "`xy`"),
        (
            "Texture2D t; SamplerState s;",
            "v = t.Sampel(s, v.xy);",
            "`Sample`",
        ),
        ("", "bool4 b = v > 0 && v < 1;", "and(a, b)"),
        ("struct S { float4 a; };", "S s = v;", "`(S)`"),
        ("", "float16_t h;", "-enable-16bit-types"),
    ];
    for (declarations, body, suggestion) in rows {
        let report = only_error(declarations, body);
        assert!(report.contains(suggestion), "{report}");
    }
    assert!(refusal("float4 main() : SV_Traget { return 1; }", PIXEL).contains("`SV_Target`"));
    assert!(refusal("float4 Main() : SV_Target { return 1; }", PIXEL).contains("`Main`"));
}

#[test]
fn an_error_in_a_template_shows_the_uses_that_led_there() {
    let templates = "template <typename T> float inner(T x) { return x.size; }\ntemplate <typename T> float outer(T x) { return inner(x); }";
    assert_eq!(
        only_error(templates, "v = outer(v);")
            .matches("in the template used here")
            .count(),
        2
    );
}

#[test]
fn templates_without_end_meet_a_limit() {
    let endless = [
        (
            "template <int N> float f() { return f<N + 1>(); }",
            "v = f<0>();",
        ),
        ("template <int N> struct S { S<N + 1> next; };", "S<0> s;"),
    ];
    for (declarations, body) in endless {
        assert!(refusal(&pixel(declarations, body), PIXEL).contains("more than the limit"));
    }
}

#[test]
fn a_declaration_without_a_type_says_so() {
    let report = only_error(
        "struct Bone { row_major pose; };",
        "Bone bone; v = bone.pose[0];",
    );
    assert!(report.contains("expected a type before `pose`"), "{report}");
}

#[test]
fn only_a_global_is_a_string() {
    compile(&pixel("string author = \"someone\";", ""), PIXEL);
    only_error("void log(string text) {}", "");
    only_error("", "string text = \"local\";");
}

#[test]
fn a_static_member_may_be_of_its_own_struct() {
    let color = "struct Color { float4 value; static const Color white; }; const Color Color::white = { 1, 1, 1, 1 };";
    assert_eq!(
        compile(&pixel(color, "v = Color::white.value;"), PIXEL).bytes,
        compile(&pixel("", "v = 1;"), PIXEL).bytes
    );
}

#[test]
fn what_is_not_built_is_refused_by_name() {
    assert!(only_error("", "EmptyNodeInput input;").contains("work graphs"));
    assert!(refusal("[shader(\"node\")] void f() {}", "-T lib_6_8").contains("work graphs"));
    assert!(only_error("BlendState blending;", "").contains("FXC's effects"));
}

#[test]
fn an_attribute_of_inline_spirv_is_obeyed_or_refused() {
    assert!(only_error("", "[[vk::ext_decorate(0)]] float y = 1;").contains("ext_decorate"));
    assert!(
        only_error("", "[[vk::ext_storage_class(6)]] float y = 1;").contains("ext_storage_class")
    );
    assert!(
        only_error("cbuffer C { [[vk::ext_decorate(0)]] float y; };", "")
            .contains("a decoration on a uniform")
    );
    let (extension, name) = (
        r#"[[vk::ext_extension("SPV_KHR_shader_clock")]]"#,
        b"SPV_KHR_shader_clock",
    );
    for source in [
        pixel("", &format!("{extension} float y = 1;")),
        pixel(&format!("{extension} float y;"), ""),
        pixel(
            &format!("float f({extension} float x) {{ return x; }}"),
            "v = f(v.x);",
        ),
    ] {
        assert!(
            compile(&source, PIXEL)
                .bytes
                .windows(name.len())
                .any(|bytes| bytes == name),
            "{source}"
        );
    }
}

#[test]
fn a_type_of_the_other_target_is_named_as_one() {
    let rows = [
        ("SubpassInput t;", "-T ps_6_5"),
        (
            "FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> t;",
            "-T ps_6_5 -spirv",
        ),
    ];
    for (declarations, flags) in rows {
        let report = refusal(&pixel(declarations, ""), flags);
        assert!(report.contains("error[E0507]"), "{report}");
    }
}

#[test]
fn a_comparing_store_gives_no_original() {
    let report = only_error(
        "RWByteAddressBuffer b;",
        "uint was; b.InterlockedCompareStore(0, 1, 2, was);",
    );
    assert!(report.contains("InterlockedCompareStore"), "{report}");
}

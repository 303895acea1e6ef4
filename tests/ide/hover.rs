//! Hover, and the inlay hints that show the same offsets.

use super::fixture::Fixture;

fn hover_with(source: &str, flags: &str) -> String {
    let fixture = Fixture::with(&[("main.hlsl", source)], flags);
    let hover = fixture.analysis.hover(&fixture.path, fixture.offset);
    hover.map(|hover| hover.markdown).unwrap_or_default()
}

/// Each case is a source and the texts that its hover must have.
fn assert_hovers(flags: &str, cases: &[(&str, &[&str])]) {
    let mut failures = Vec::new();
    for &(source, expected) in cases {
        let markdown = hover_with(source, flags);
        if !expected.iter().all(|text| markdown.contains(text)) {
            failures.push(format!("{source}\ngives\n{markdown}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[rustfmt::skip]
fn a_declared_name_shows_its_declaration_its_comment_and_its_value() {
    assert_hovers("", &[
        ("void f() { float3 tint = 1; $0tint.x = 2; }", &["```hlsl\nfloat3 tint\n```"]),
        ("// Lights a point.\n// It is slow.\n[noinline]\nfloat lit2(in float3 p, int n = 2) { return 0; }\nfloat g() { return li$0t2(0); }",
            &["float lit2(in float3 p, int n = 2)", "Lights a point.\nIt is slow."]),
        ("/** The prototype's. */\nint f();\nint f() { return 0; }\nint g() { return $0f(); }", &["The prototype's."]),
        ("int f(int a); int f(float2 b); int g() { return $0f(float2(1, 2)); }", &["int f(float2 b)"]),
        ("struct S { float range; // In metres.\n};\nfloat f(S s) { return s.$0range; }", &["float range", "In metres.", "In `struct S`."]),
        ("static const int N = 3 * 4; int f() { return $0N; }", &["static const int N = 12"]),
        ("static const float2 $0V = float2(1, 0.5) * 2;", &["= { 2.0, 1.0 }"]),
        ("enum E { A = 4, B }; int f() { return $0B; }", &["B = 5", "In `enum E`."]),
        ("typedef float3 Color; void f(Color $0c) {}", &["Color c", "Its type is `float3`."]),
        ("template <class T> struct Box { T item; }; int f(Box<int> b) { return b.$0item; }", &["T item", "Its type is `int`."]),
        ("template <class T> T unused(T value) { return $0value; }", &["T value"]),
        ("#define DECLARE(name) static uint name\nDECLARE(count); uint f() { return $0count; }", &["static uint count"]),
    ]);
}

#[test]
fn a_comment_belongs_only_to_the_declaration_next_to_it() {
    for source in [
        "// Far away.\n\nstatic int $0x;",
        "static int a; // Far away.\nstatic int $0x;",
        "// Far away.\nvoid f(int $0x) {}",
    ] {
        let markdown = hover_with(source, "");
        assert!(
            markdown.contains("int x") && !markdown.contains("Far"),
            "{markdown}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn a_macro_shows_its_definition_and_its_expansion() {
    assert_hovers("-D GAIN=7", &[
        ("#define N 3\n// Squares.\n#define SQUARE(x) ((x) * (x))\nstatic int a = $0SQUARE(N + 1) + 2;",
            &["#define SQUARE(x) ((x) * (x))", "Squares.", "```hlsl\n((3 + 1) * (3 + 1))\n```"]),
        ("#define N 1\n#undef N\n#define N 2\nstatic int a = $0N;", &["#define N 2"]),
        ("#ifdef $0GAIN\n#endif", &["#define GAIN 7"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_builtin_shows_its_signatures_and_a_sentence() {
    assert_hovers("", &[
        ("float f() { return $0lerp(1, 2, 0.5); }", &["T lerp(T x, T y, T s)", "Interpolates", "`T` stands for floats"]),
        ("TextureCube<float3> t; SamplerState s; float3 f() { return t.$0SampleLevel(s, 0, 0); }",
            &["float3 SampleLevel(SamplerState sampler, float3 location, float level, [out uint status])", "level of detail"]),
        ("void f() { RayQuery<0> q; q.$0Proceed(); }", &["bool Proceed()", "shader model 6.5"]),
        ("using namespace dx; void f() { $0MaybeReorderThread(1, 2); }",
            &["void MaybeReorderThread(uint coherenceHint, uint hintBits)", "shader model 6.9"]),
        ("bool f(dx::HitObject hit) { return hit.$0IsMiss(); }", &["bool IsMiss()"]),
        ("void f() { dx::HitObject::$0MakeNop(); }", &["dx::HitObject MakeNop()"]),
        ("float f(float4 v) { return v.$0zy.x; }", &["float2 zy"]),
        ("float f(RayDesc r) { return r.$0TMax; }", &["float TMax"]),
        ("static uint a = $0RAY_FLAG_CULL_OPAQUE;", &["= 64"]),
        ("float4 main() : $0SV_Target1 { return 0; }", &["SV_Target", "An output of these shaders: pixel."]),
        ("[$0numthreads(1, 1, 1)] void main() {}", &["[numthreads(uint, uint, uint)]"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_member_of_a_buffer_shows_its_layout_for_both_apis() {
    assert_hovers("", &[
        // Direct3D lets the next member use the end of an array's last register, and Vulkan does
        // not.
        ("cbuffer C { float a[2]; float $0b; };",
            &["Direct3D, in a constant buffer: offset 20, size 4", "Vulkan, in a constant buffer: offset 32, size 4"]),
        ("struct S { float a; row_major float2x4 m; }; StructuredBuffer<S> all; float f() { return all[0].$0m[0][0]; }",
            &["Direct3D, in a structured buffer: offset 4, size 32, row-major", "Vulkan, in a structured buffer: offset 16, size 32, row-major"]),
        ("struct S { float a; [[vk::offset(8)]] float $0b; }; ConstantBuffer<S> c;",
            &["Direct3D, in a constant buffer: offset 4,", "Vulkan, in a constant buffer: offset 8,"]),
        ("float a; float4x4 $0m;", &["Direct3D, in a constant buffer: offset 16, size 64, column-major"]),
    ]);
    assert_hovers("-spirv -fvk-use-dx-layout", &[
        ("cbuffer C { float a[2]; float $0b; };", &["Direct3D, in a constant buffer: offset 20", "Vulkan, in a constant buffer: offset 20"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_resource_shows_its_binding_for_both_apis() {
    assert_hovers("", &[
        ("[[vk::binding(5, 2)]] Texture2D $0t : register(t3, space1);", &["Direct3D: `register(t3, space1)`", "Vulkan: set 2, binding 5"]),
        ("cbuffer $0C : register(b2) { float a; };", &["`register(b2, space0)`", "Vulkan: set 0, binding 2"]),
        ("Texture2D unused; Texture2D $0t; float4 main() : SV_Target { return t[uint2(0, 0)]; }",
            &["`register(t0, space0)`", "Vulkan: set 0, binding 1"]),
        ("Texture2D $0t;", &["Direct3D: chosen when"]),
    ]);
    assert_hovers("-spirv -fvk-t-shift 100 0", &[
        ("Texture2D $0t : register(t3); float4 main() : SV_Target { return t[uint2(0, 0)]; }", &["Vulkan: set 0, binding 103"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn text_from_a_shader_is_never_markup() {
    assert_hovers("", &[
        ("// ![x](https://example.com/a.png) <img src=a>\n// # 1\n// 1. *b* `c`\nstatic int $0x;",
            &["\\!\\[x\\](https\\://example.com/a.png) \\<img src=a\\>\n\\# 1\n1\\. \\*b\\* \\`c\\`"]),
        ("#define $0M \"```\"", &["````hlsl\n#define M \"```\"\n````"]),
    ]);
}

#[test]
fn hints_give_offsets_and_padding_in_buffers_only() {
    let fixture = Fixture::new(
        "struct Plain { float a; }; struct Light { float2 at; float3 color; }; \
         cbuffer C { float a, b; Light light; }; StructuredBuffer<Light> lights;",
    );
    let mut text = fixture.files.0[0].1.clone();
    for hint in fixture.analysis.inlay_hints(&fixture.path).iter().rev() {
        text.insert_str(hint.offset, &format!("«{}»", hint.label));
    }
    let expected = "struct Plain { float a; }; struct Light { \
        float2 at;«constant buffer: offset 0, then 8 bytes of padding; structured buffer: offset 0» \
        float3 color;«constant buffer: offset 16; structured buffer: offset 8» }; \
        cbuffer C { float a,«offset 0» b;«offset 4, then 8 bytes of padding» Light light;«offset 16» }; \
        StructuredBuffer<Light> lights;";
    assert_eq!(text, expected);
}

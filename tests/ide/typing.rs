//! Completion and signature help, in code that is half typed.

use super::fixture::Fixture;

const DECLARATIONS: &str = "
struct Base { int id; };
struct Light : Base { float3 color; float range; float fade(float d); };
namespace Sky { static const int STEPS = 4; float3 tint(float3 ray); }
enum class Mode { Fast, Slow };
StructuredBuffer<Light> lights; ConstantBuffer<Light> sun; Texture2D image; SamplerState wrap;
Light nearest(float3 at); Light nearest(float3 at, float limit);
#define SUN sun
#define MIX(a, b) lerp(a, b, 0.5)
";

fn labels(fixture: &Fixture) -> Vec<String> {
    let completions = fixture
        .analysis
        .completions(&fixture.path, fixture.offset, &fixture.files);
    completions
        .items
        .into_iter()
        .map(|item| item.label)
        .collect()
}

/// Each case is the code after [`DECLARATIONS`], and words to offer or, after a `!`, not to offer.
fn assert_offers(cases: &[(&str, &str)]) {
    let mut failures = Vec::new();
    for &(source, expected) in cases {
        let offered = labels(&Fixture::new(&format!("{DECLARATIONS}{source}")));
        for word in expected.split(' ') {
            let is_offered = offered
                .iter()
                .any(|label| label == word.trim_start_matches('!'));
            if is_offered == word.starts_with('!') {
                failures.push(format!("{word} in {source}"));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[rustfmt::skip]
fn members_are_offered_after_a_dot() {
    const LIGHT: &str = "color range fade id !Light !lights !float";
    assert_offers(&[
        ("void f(Light l) { l.$0 }", LIGHT),
        ("void f(Light l) { float x = 2 * (1 + l.ra$0", LIGHT),
        ("void f() { if (lights[nearest(0).id].$0\n float y = 1; }", LIGHT),
        ("void f() { for (Light l; l.id < 4; ++l.id) max(1, l.$0 }", LIGHT),
        ("void f(Light l) { switch (1) { case 1: l.$0 } }", LIGHT),
        ("void f(Light l) { if (true) {} else (l).$0 }", LIGHT),
        ("void f(Light l) { float2 v = { 1, l.$0 }; }", LIGHT),
        ("void f() { MIX(1, SUN.$0 }", LIGHT),
        ("void f(ByteAddressBuffer b) { b.Load<Light>(0).$0 }", LIGHT),
        ("void f(Light l) {\n#if 0\n l.$0\n#endif\n}", LIGHT),
        ("template <class T> void f(T t) { t.$0 } void g(Light l) { f(l); }", LIGHT),
        ("struct S { void f() { this.$0 } int later; };", "later f"),
        ("void f() { sun.color.$0 }", "x z xyz rgb !w !xyzw"),
        ("void f(float2x3 m) { m.$0 }", "_m12 _23 !_m20 !x"),
        ("void f() { image.$0 }", "Sample SampleLevel GetDimensions !Append"),
        ("void f() { RayQuery<0> q; q.$0 }", "Proceed CommittedRayT !Sample"),
        ("void f(RayDesc r) { r.$0 }", "Origin TMax"),
        ("void f() { unknown.$0 }", "!color !lights"),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_names_in_scope_are_offered() {
    assert_offers(&[
        ("void f(int p) { int a; { int gone; } a = $0; int later; }\nstatic int after;\n#define LATER",
            "p a f lights Light Sky SUN lerp float4 Texture2D return !gone !later !after !LATER !STEPS !color"),
        ("#undef SUN\nvoid f() { $0", "MIX !SUN"),
        ("struct S { int a; void f() { $0 } int b; };", "a b"),
        ("struct S { Li$0", "Light float3"),
        ("cbuffer C { $0 };", "Light float3"),
        ("struct S {} $0", "Light"),
        ("void f() { using namespace Sky; $0 }", "STEPS tint"),
        ("template <class T> void unused(T p) { T a; $0 }", "T p a lights"),
        ("void f() { Sky::$0 }", "STEPS tint !lights !lerp !return"),
        ("static Mode m = Mode::$0", "Fast Slow !lights"),
        ("void f() { dx::$0 }", "HitObject MaybeReorderThread !lerp"),
        ("void f() { dx::HitObject::$0 }", "MakeNop TraceRay !lerp"),
        ("void f() { vk::$0 }", "RawBufferLoad !lerp"),
        ("void f() { // li$0\n }", "!lights"),
        ("void f() { float x = 1.$0 }", "!x !lights"),
    ]);
}

#[test]
#[rustfmt::skip]
fn semantics_attributes_and_directives_are_offered_where_they_stand() {
    assert_offers(&[
        ("struct V { float4 p : $0", "SV_Position TEXCOORD !lights"),
        ("float4 main(float2 uv : UV) : SV_$0", "SV_Target"),
        ("Texture2D t : $0", "register"),
        ("int f(bool b) { return b ? 1 : $0", "b !SV_Target"),
        ("struct D : $0", "Light !SV_Target"),
        ("[num$0", "numthreads vk::binding !lights"),
        ("[[vk::$0", "binding !numthreads"),
        ("void f() { [$0] for (;;) {} }", "unroll"),
        ("void f(int i) { lights[$0", "i !unroll"),
        ("[numthreads($0", "Sky !unroll"),
        ("#$0", "include define !lights"),
        ("#if $0\n#endif", "SUN !lights"),
    ]);
}

#[test]
fn the_nearest_names_come_first_and_replace_what_is_typed() {
    let fixture = Fixture::new("static int global; void f() { int local; lo$0 }");
    assert_eq!(labels(&fixture)[0], "local");
    let completions = fixture
        .analysis
        .completions(&fixture.path, fixture.offset, &fixture.files);
    assert_eq!(completions.range, fixture.offset - 2..fixture.offset);
    assert_eq!(completions.items[0].detail, "int local");
}

#[test]
fn files_and_folders_are_offered_in_an_include() {
    for (line, expected) in [
        (
            "#include \"$0",
            &["a.h", "engine.h", "lib", "main.hlsl"][..],
        ),
        ("#include \"lib/b$0\"", &["b.h"]),
        ("#include \"/Game/$0", &["b.h"]),
        ("#include <$0", &["engine.h"]),
        ("#include \"a.h\" $0", &[]),
    ] {
        let sources = [
            ("src/main.hlsl", line),
            ("src/a.h", ""),
            ("src/lib/b.h", ""),
            ("inc/engine.h", ""),
        ];
        assert_eq!(
            labels(&Fixture::with(
                &sources,
                "-I inc --virtual-dir /Game=src/lib"
            )),
            expected,
            "{line}"
        );
    }
}

#[test]
fn signature_help_marks_the_argument_that_is_being_typed() {
    #[rustfmt::skip]
    let cases = [
        ("nearest($0", "Light nearest(«float3 at»)"),
        ("nearest(float3(1, 2, 3), $0", "Light nearest(float3 at, «float limit»)"),
        ("nearest($00, 1);", "Light nearest(«float3 at», float limit)"),
        ("nearest(float3(1, $0", "Light nearest(«float3 at»)"),
        ("float x = 1 + lerp(0, sin(1), $0", "T lerp(T x, T y, «T s»)"),
        ("lerp(0, sin($0), 1);", "T sin(«T x»)"),
        ("lights[0].fade($0", "float fade(«float d»)"),
        ("Sky::tint($0", "float3 tint(«float3 ray»)"),
        ("MIX(1, $0", "MIX(a, «b»)"),
        ("image.SampleLevel(wrap, float2(0, 0), $0",
            "float4 SampleLevel(SamplerState sampler, float2 location, «float level», [int2 offset], [out uint status])"),
        ("if ($0", ""),
        ("sin(1); $0", ""),
    ];
    for (statement, expected) in cases {
        let fixture = Fixture::new(&format!("{DECLARATIONS}void f() {{ {statement} }}"));
        let mut marked = String::new();
        if let Some(help) = fixture
            .analysis
            .signature_help(&fixture.path, fixture.offset)
        {
            let signature = &help.signatures[help.active_signature];
            let range = signature.parameters[help.active_parameter].clone();
            marked = signature.label.clone();
            marked.replace_range(range.clone(), &format!("«{}»", &signature.label[range]));
        }
        assert_eq!(marked, expected, "{statement}");
    }
}

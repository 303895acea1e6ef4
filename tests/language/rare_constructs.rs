//! Constructs that DXC accepts and few shaders use, and the errors for what hlslc leaves out.

use super::assert_contains;
use crate::support::{Folder, compile, refusal};

const TARGETS: [&str; 2] = ["-T cs_6_6", "-T cs_6_6 -spirv"];

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<float> Out;
        {declarations}
        [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"
    )
}

fn warnings(declarations: &str, body: &str) -> String {
    compile(&shader(declarations, body), TARGETS[0]).warnings
}

#[test]
fn min_precision_types_stay_apart_from_16_bit_types() {
    let declarations = "
        int f(half x); int f(min16float x); int f(min10float x);
        _Static_assert(std::is_same<__decltype(min10float(1) + half(1)), half>::value, \"\");
        _Static_assert(std::is_same<__decltype(min12int(1) + min16int(1)), min16int>::value, \"\");
        _Static_assert(!std::is_same<min16uint, uint16_t>::value, \"\");
        _Static_assert(sizeof(min16float4) == 8, \"\");";
    let compiled = compile(&shader(declarations, ""), "-T cs_6_2 -enable-16bit-types");
    assert_contains(&compiled.warnings, "`min16float` is widened to `float16_t`");
}

#[test]
fn the_standard_traits_exist_in_every_version_whatever_the_macros() {
    let declarations = "
        #define T 1
        _Static_assert(std::is_same<int, int>::value && !std::false_type::value, \"\");";
    let source = shader(declarations, "");
    assert_eq!(compile(&source, "-T cs_6_0 -HV 2018").warnings, "");

    let folder = Folder::with(&[("a.hlsl", &source)]);
    assert!(!folder.passes("a.hlsl --emit tokens").contains("namespace"));
}

#[test]
fn a_dropped_nodiscard_result_gets_a_warning() {
    let declarations = "
        [[nodiscard]] int f();
        int f() { return 1; }
        template <class T> struct [[nodiscard(\"why\")]] Status { T code; };
        Status<int> g() { return (Status<int>)0; }";
    for body in ["f();", "(f());", "g();", "for (; i < 2; f()) i++;"] {
        assert_contains(&warnings(declarations, body), "-Wunused-result");
    }
    assert_eq!(warnings(declarations, "(void)f(); Out[0] = g().code;"), "");
}

#[test]
fn an_effect_object_is_ignored_and_cannot_be_used() {
    let declarations = "texture t; BlendState b { BlendEnable[0] = FALSE; }; BlendState c = b;";
    assert_contains(&warnings(declarations, ""), "-Weffects-syntax");
    let report = refusal(&shader(declarations, "Out[0] = b;"), TARGETS[0]);
    assert_contains(&report, "unknown name `b`");

    let own_type = "struct Texture { float x; }; Texture t;";
    assert_eq!(warnings(own_type, "Out[0] = t.x;"), "");
}

#[test]
fn rare_spellings_mean_the_same_as_the_usual_ones() {
    // A declaration, the usual way to write it, and a statement that uses it.
    #[rustfmt::skip]
    let cases = [
        ("shared cbuffer C { float c; }",         "cbuffer C { float c; }", "Out[0] = c;"),
        ("const typedef float F;",                "typedef const float F;", "F x = i; Out[0] = x;"),
        ("__inline int f() { return 2; }",        "int f() { return 2; }",  "Out[0] = f();"),
        ("enum [[nodiscard]] E { A = 3 };",       "enum E { A = 3 };",      "Out[0] = A;"),
        ("SamplerState s { Texture = <t>; };",    "SamplerState s;",        ""),
    ];
    for (rare, usual, body) in cases {
        let bytes = |declaration| compile(&shader(declaration, body), TARGETS[0]).bytes;
        assert_eq!(bytes(rare), bytes(usual), "{rare}");
    }
}

#[test]
fn a_heap_entry_in_a_list_takes_the_type_of_its_field() {
    let declarations = "struct S { float2 uv; Texture2D<float> image; SamplerState filter; };";
    let with_entries = |image: &str, filter: &str| {
        let body = format!(
            "S s = {{ 0, 1, {image} ResourceDescriptorHeap[i], {filter} SamplerDescriptorHeap[2] }};
            Out[0] = s.image.SampleLevel(s.filter, s.uv, 0);"
        );
        shader(declarations, &body)
    };
    for flags in TARGETS {
        let plain = compile(&with_entries("", ""), flags);
        let cast = compile(&with_entries("(Texture2D<float>)", "(SamplerState)"), flags);
        assert_eq!(plain.bytes, cast.bytes);
    }

    let into_number = shader("", "float2 v = { 1, ResourceDescriptorHeap[0] };");
    assert_contains(&refusal(&into_number, TARGETS[0]), "cannot convert");
}

#[test]
fn an_unset_variable_only_gets_a_warning_where_dxc_does_not_see_it() {
    for body in [
        "float sum; for (int k = 0; k < 64; k++) sum += Out[k]; Out[0] = sum;",
        "float sum; [loop] for (int k = 0; k < 4; k++) sum += Out[k]; Out[0] = sum;",
    ] {
        assert_contains(&warnings("", body), "-Wuninitialized");
    }
}

#[test]
fn what_dxc_drops_gets_a_warning() {
    let wrapper = "template <class T> struct W { T b; }; W<globallycoherent RWBuffer<int> > w;";
    assert_contains(&warnings(wrapper, ""), "in a template's argument");

    let float_count = "[unroll(2.0)] for (int k = 0; k < 4; k++) Out[k] = 1;";
    assert_contains(&warnings("", float_count), "this count is ignored");
}

#[test]
fn an_array_of_empty_vertices_may_have_any_length_in_spirv() {
    let source = "
        struct Empty {};
        struct Vertex { float4 position : SV_Position; };
        [maxvertexcount(1)] void main(line Empty e[4], inout PointStream<Vertex> s) {}";
    compile(source, "-T gs_6_0 -spirv");
    assert_contains(&refusal(source, "-T gs_6_0"), "2 vertices");
}

#[test]
fn what_is_left_out_or_misused_is_named() {
    // The declarations, the statements, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("", "Out[0] = GetGroupWaveIndex();",                        "shader model 6.10"),
        ("", "dx::IsDebuggerPresent();",                             "shader model 6.10"),
        ("", "RayQuery<0> q; q.CandidateClusterID();",               "shader model 6.10"),
        ("", "switch (i) { case 0: do { case 1: i++; } while (i); }", "inside a loop"),
        ("VertexShader v = compile vs_2_0 f();", "",                 "FXC's effects"),
        ("struct S { BlendState b; };", "",                          "FXC's effects"),
        ("struct [payload] P { int x; };", "",                       "`[raypayload]`"),
        ("[noinline] void f(groupshared int x) {}", "",              "groupshared memory"),
    ];
    for (declarations, body, words) in cases {
        assert_contains(&refusal(&shader(declarations, body), TARGETS[0]), words);
    }
}

#[test]
fn a_refused_intrinsic_is_an_error_only_where_it_is_reached() {
    let declarations = "
        SamplerState s;
        float legacy(sampler t, float2 uv) { return tex2D(t, uv).x + texCUBElod(t, uv.xyxy).w; }
        float stop() { abort(); return GetGroupWaveIndex(); }";
    for flags in TARGETS {
        compile(&shader(declarations, "if (false) abort();"), flags);
        let refusal = |body| refusal(&shader(declarations, body), flags);
        assert_contains(&refusal("Out[0] = legacy(s, i);"), "Direct3D 9 textures");
        assert_contains(&refusal("Out[0] = stop();"), "`abort`");
    }
}

#[test]
fn a_refused_intrinsic_does_not_compete_with_a_declared_function() {
    let declarations = "SamplerState s; float tex2D(SamplerState t, float2 uv) { return uv.x; }";
    compile(&shader(declarations, "Out[0] = tex2D(s, i);"), TARGETS[0]);
}

#[test]
fn rare_declarations_that_are_left_out_are_named() {
    // The declarations, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("uint f(uint x), g();",                             "a function in a list of declarations"),
        ("typedef uint F(uint);",                            "a `typedef` of a function's type"),
        ("uint typedef U;",                                  "`typedef` belongs before `uint`"),
        ("uint f() { return ({ uint a = 1; a + 1; }); }",    "statement expressions"),
        ("struct S { min16uint a : 4; };",                   "a bit-field of a min-precision type"),
        ("static uint none[0];",                             "an array of length 0"),
    ];
    for (declarations, words) in cases {
        assert_contains(&refusal(&shader(declarations, ""), TARGETS[1]), words);
    }
}

//! Tests that declarations and statements parse, and that the tree records what they say.

use bumpalo::Bump;

use super::parse_valid;
use crate::syntax::ast::{DeclKind, StmtKind};
use crate::target::Majorness;

#[test]
fn a_declared_name_may_stand_in_parentheses() {
    let text = "
        typedef int (T);
        static T (g);
        float (h)();
        float f(float (a)) { float (x); int ((y))[2], (z[3]) = {}; const uint (w) = 1; }";
    let arena = Bump::new();
    let parsed = parse_valid(text, &arena);

    let mut names = Vec::new();
    for statement in parsed.last_function_body() {
        let StmtKind::Decl(decl) = statement.kind else {
            panic!("the statement is not a declaration")
        };
        let DeclKind::Variables(_, declarators) = decl.kind else {
            panic!("the declaration is not of variables")
        };
        for declarator in declarators {
            names.push(parsed.sources.text(declarator.name.unwrap().span()));
        }
    }
    assert_eq!(names, ["x", "y", "z", "w"]);
}

#[test]
fn else_goes_with_the_nearest_if() {
    let arena = Bump::new();
    let parsed = parse_valid("void f() { if (a) for (;;) if (b) x; else y; }", &arena);

    let StmtKind::If { otherwise, .. } = parsed.last_function_body()[0].kind else {
        panic!("the statement is not an `if`")
    };
    assert!(otherwise.is_none());
}

#[test]
fn a_type_records_the_pack_matrix_in_force() {
    let text = "
        float2x2 a;
        #pragma pack_matrix(row_major)
        float2x2 b;
        #pragma pack_matrix(column_major)
        float2x2 c;";
    let arena = Bump::new();

    let mut layouts = Vec::new();
    for decl in parse_valid(text, &arena).declarations {
        if let DeclKind::Variables(ty, _) = decl.kind {
            layouts.push(ty.pack_matrix);
        }
    }
    assert_eq!(
        layouts,
        [None, Some(Majorness::Row), Some(Majorness::Column)]
    );
}

#[test]
fn attributes_belong_to_the_declaration_wherever_they_stand() {
    let arena = Bump::new();
    let parsed = parse_valid("[[a, b]] [c(1)] static [[d]] int x [[e]];", &arena);

    let attributes = parsed.declarations[0].attributes.iter();
    let texts: Vec<&str> = attributes
        .map(|attribute| parsed.sources.text(attribute.span))
        .collect();
    assert_eq!(texts, ["a", "b", "c(1)", "d", "e"]);
}

#[track_caller]
fn assert_parses(text: &str) {
    parse_valid(text, &Bump::new());
}

#[test]
fn qualified_names_parse_as_types_and_as_values() {
    assert_parses(
        "namespace N { struct T {}; }
         void f() { N::T x; ::N::T y = (N::T)-1; N::g(x); N::v = 1; if (c) (void)x; }",
    );
}

#[test]
fn template_arguments_may_hold_types_and_operators() {
    assert_parses("matrix<half, 2, N + 1> m; Texture2D<unorm float4> t; Buffer<struct S> b;");
    assert_parses("template<int N> struct F {}; F<(N > 1)> y; F<1 << 2> w; F<N < 3> u; F<> v;");
}

#[test]
fn a_misspelt_template_is_left_for_the_checker() {
    assert_parses("Textur2D<float4> u;");
}

#[test]
fn a_method_may_use_a_template_that_is_declared_later() {
    assert_parses("struct S { void f() { g<3>(1); } template<int N> void g(int) {} };");
}

#[test]
fn dependent_names_parse_after_typename_and_template() {
    assert_parses(
        "template<typename T, int N = 2>
         T f(T x) { typename T::U u; return x.template g<N>() + T::template h<1>(); }",
    );
    assert_parses(
        "template<int, int> struct A;
         template<class T, typename T::U n, class V = typename A<T, 1>::U>
         struct S { using typename T::U; A<1, 2> a; };",
    );
}

#[test]
fn the_name_of_an_operator_opens_no_bracket() {
    assert_parses(
        "template<> struct A<float, 2> {
             float operator()(int i) const; bool operator<(A o); A operator>>(int s);
         };",
    );
}

#[test]
fn modifiers_may_stand_alone_or_after_the_type() {
    assert_parses("unsigned v; float const w; int unsigned u;");
}

#[test]
fn some_modifiers_are_names_too() {
    assert_parses(
        "void f(sample float4 sample : T, out indices uint3 indices[3], in payload P payload) {
             precise float precise = sample.x;
         }",
    );
}

#[test]
fn a_colon_has_many_uses() {
    assert_parses(
        "struct S : A, B {
             uint a : 4; uint : 2; uint b : N + 1; float c : read(caller) : write(miss);
         };",
    );
    assert_parses("cbuffer C : register(b0, space1) { float4 a : packoffset(c0.y) = 1; }");
    assert_parses(
        "float4 f(float x : A = c ? 1 : 2) : SV_Target {
             switch (x) { case c ? 1 : 2: case N::k: default: return; }
         }",
    );
}

#[test]
fn square_brackets_are_attributes_or_subscripts() {
    assert_parses(
        "void f([[vk::location(0)]] float x) {
             a[b[0]] = 1;
             [unroll][[x]] for (;;) [branch] if (int y = 1) do ; while (0);
         }",
    );
    assert_parses("[] void f() { [[]] for (;;) [] ; }");
}

#[test]
fn the_syntax_of_the_effects_framework_is_ignored() {
    assert_parses(r#"float g <string UIName = "x"; int n = 1;> = 2;"#);
    assert_parses("SamplerState s { Filter = POINT; };");
    assert_parses("sampler s = sampler_state { Texture = <t>; };");
    assert_parses("technique11 T { pass P { SetPixelShader(compile ps_2_0 f()); } }");
}

#[test]
fn a_struct_may_be_named_with_its_keyword_in_an_expression() {
    assert_parses("void f() { int u = sizeof(struct S) + (class S)0; }");
}

#[test]
fn lists_may_be_empty_or_end_in_a_comma() {
    assert_parses("enum class E : uint { A = 1, B, }; int x[][2] = { { 1, 2 }, {}, };");
    assert_parses("tbuffer D {};");
}

#[test]
fn a_function_may_return_an_array_or_be_defined_outside_its_struct() {
    assert_parses("float f()[2]; int S::f() { return this.a; }");
}

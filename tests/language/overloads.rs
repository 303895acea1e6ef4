//! A name with many overloads, specializations or namespaces means what it would with few.

use crate::support::{compile, numbered, refusal};

const COMPUTE: &str = "-T cs_6_0 -spirv";

fn shader(declarations: &str, body: &str) -> String {
    format!("RWBuffer<uint> data; {declarations}\n[numthreads(1, 1, 1)] void main() {{ {body} }}")
}

/// Enough overloads of `f` that calls go through the index.
fn crowd() -> String {
    numbered(
        40,
        "struct S@ { uint a[3]; }; uint f(S@ s) { return 100 + @; }",
    )
}

#[track_caller]
fn gives(flags: &str, declarations: &str, locals: &str, expression: &str, value: u32) {
    let bytes = |declarations, body: String| {
        compile(&shader(declarations, &body), &format!("{COMPUTE} {flags}")).bytes
    };
    let (found, expected) = (
        format!("{locals} data[0] = {expression};"),
        format!("data[0] = {value};"),
    );
    assert!(
        bytes(declarations, found) == bytes("", expected),
        "`{expression}` is not {value}"
    );
}

#[test]
fn every_conversion_finds_its_overload_among_many() {
    let rows = [
        ("", "S7 v;", 107),
        ("struct D : S7 {}; struct E : D {};", "E v;", 107),
        (
            "struct D : S7 {}; struct E : D {}; uint f(D d) { return 1; }",
            "E v;",
            1,
        ),
        ("ConstantBuffer<S7> v;", "", 107),
        (
            "uint f(float x) { return 1; } uint f(int x) { return 2; }",
            "half v = 0;",
            1,
        ),
        ("enum E { v }; uint f(int2 x) { return 1; }", "", 1),
        (
            "enum E { v }; uint f(int x) { return 1; } uint f(E x) { return 2; }",
            "",
            2,
        ),
        (
            "enum E { e }; uint f(out E x) { x = e; return 1; }",
            "int v;",
            1,
        ),
        (
            "struct B { int b; }; struct D : B {}; uint f(out D d) { d.b = 0; return 1; }",
            "B v;",
            1,
        ),
        (
            "struct B { int b; }; uint f(out B b) { b.b = 0; return 1; }",
            "struct { int b; } v;",
            1,
        ),
        ("uint f(int a[2][2]) { return 1; }", "int v[4];", 1),
        ("uint f(int x, int y = 0) { return 1; }", "int v = 0;", 1),
        (
            "template<class T> uint f(T t) { return 1; }",
            "int v = 0;",
            1,
        ),
        ("template<class T> uint f(T t) { return 1; }", "S7 v;", 107),
        (
            "namespace N { struct T {}; uint f(T t) { return 1; } }",
            "N::T v;",
            1,
        ),
    ];
    for (declarations, locals, value) in rows {
        gives("", &(crowd() + declarations), locals, "f(v)", value);
    }
}

#[test]
fn before_2021_a_struct_finds_an_overload_for_one_like_it() {
    let declarations =
        crowd() + "struct A { float x; }; struct B { float y; }; uint f(A a) { return 1; }";
    gives("-HV 2018", &declarations, "B b; S7 s;", "f(b) + f(s)", 108);
}

#[test]
fn a_definition_joins_its_prototype_among_many() {
    gives(
        "",
        &(numbered(40, "struct S@; uint f(S@ s);") + &crowd()),
        "S7 s;",
        "f(s)",
        107,
    );
    assert!(
        refusal(
            &shader(&(crowd() + "uint f(S7 s) { return 0; }"), ""),
            COMPUTE
        )
        .contains("defined twice")
    );
}

#[test]
fn a_failed_call_lists_all_of_many_overloads() {
    assert_eq!(
        refusal(&shader(&crowd(), "f(1);"), COMPUTE)
            .matches("does not fit")
            .count(),
        40
    );
    let twins = crowd() + "uint f(S7 s, int more = 0) { return 0; }";
    assert!(refusal(&shader(&twins, "S7 s; f(s);"), COMPUTE).contains("equally well"));
}

/// If each use tried them all, these would pass the limits on candidates.
#[test]
fn a_use_tries_only_the_candidates_that_its_types_allow() {
    let calls = numbered(6000, "struct S@ {}; void f(S@ s, float x);")
        + &numbered(6000, "void g(S@ s) { f(s, 1); }");
    compile(&shader(&calls, ""), COMPUTE);
    let specializations = numbered(1100, "template<> struct T<@> { static const uint v = @; };");
    let declarations =
        format!("template<int N> struct T {{ static const uint v = 1; }}; {specializations}");
    gives(
        "",
        &declarations,
        &numbered(1100, "T<@> t@;"),
        "T<1000>::v + T<2000>::v",
        1001,
    );
}

#[test]
fn specializing_a_method_leaves_its_overloads_their_bodies() {
    let declarations =
        "template<class T> struct S { uint f(int x) { return 1; } uint f(float x) { return 2; } };
        template<> uint S<int>::f(int x) { return 30; }";
    gives("", declarations, "S<int> s;", "s.f(1) + s.f(1.5)", 32);
}

#[test]
fn a_lookup_sees_what_the_namespaces_have_gained_since_the_last() {
    let declarations = "namespace A { uint f(int x) { return 1; } } namespace B { uint f(bool x) { return 2; } }
        namespace Both { using namespace A; using namespace B; } using namespace Both;
        uint first() { return f(1); }
        namespace B { uint f(float x) { return 20; } }
        uint second() { return f(1.5); }
        namespace C { uint f(uint x) { return 300; } } namespace A { using namespace C; using namespace Both; }";
    gives("", declarations, "", "first() + second() + f(1u)", 321);
}

#[test]
fn only_the_namespaces_in_use_are_searched() {
    let namespaces = numbered(40, "namespace N@ { static const uint c = @, c@ = @; }");
    gives("", &namespaces, "using namespace N7;", "c + c7", 14);
    assert!(
        refusal(
            &shader(&namespaces, "using namespace N7; data[0] = c8;"),
            COMPUTE
        )
        .contains("unknown name `c8`")
    );
    assert!(
        refusal(&shader("struct S {}; using namespace S;", ""), COMPUTE)
            .contains("not a namespace")
    );
}

#[test]
fn a_namespace_in_use_hides_nothing_between_it_and_the_using() {
    let common = "namespace A { uint f(int x) { return 1; } static const uint c = 1; } uint f(float x) { return 20; }";
    gives("", common, "using namespace A;", "f(1) + f(1.5)", 21);
    let outside = "namespace N { using namespace A; uint g() { return f(1) + f(1.5); } }";
    gives("", &format!("{common} {outside}"), "", "N::g()", 21);
    let nearer =
        "namespace N { static const uint c = 300; uint g() { using namespace A; return c; } }";
    gives("", &format!("{common} {nearer}"), "", "N::g()", 300);
    let inside = "namespace N { namespace B { uint f(int x) { return 4; } } uint g() { using namespace B; return f(1.5); } }";
    gives("", &format!("{common} {inside}"), "", "N::g()", 4);
}

#[test]
fn the_specialization_that_leaves_least_open_wins_however_many_parameters_it_has() {
    let declarations = "template<class A, class B> struct S { static const uint v = 0; };
        template<class A> struct S<A, int> { static const uint v = 1; };
        template<class T, int N> struct S<vector<T, N>, int> { static const uint v = 2; };
        template<class T> struct S<vector<T, 4>, int> { static const uint v = 3; };
        template<> struct S<float2x2, int> { static const uint v = 4; };";
    for (first, value) in [
        ("float", 1),
        ("float3", 2),
        ("float4", 3),
        ("row_major float2x2", 4),
    ] {
        gives("", declarations, "", &format!("S<{first}, int>::v"), value);
    }
}

#[test]
fn a_templates_definition_joins_the_prototype_with_its_parameters() {
    let declarations = "template<class T> uint f(vector<T, 2> a); template<class T> uint f(vector<T, 3> a);
        template<class T> uint g(T a); template<class T> uint g(T a[2]) { return 100; }
        template<class U> uint f(vector<U, 3> a) { return 30; } template<class T> uint f(vector<T, 2> a) { return 2; }
        template<class T> uint g(T a) { return 400; } template<class U> uint g(U again);";
    gives(
        "",
        declarations,
        "",
        "f(int2(0, 0)) + f(int3(0, 0, 0)) + g(1)",
        432,
    );
}

#[test]
fn a_static_method_may_be_defined_outside_its_template() {
    let declarations = "template<int N> struct S { static uint f(); }; template<int N> uint S<N>::f() { return N; }";
    gives("", declarations, "", "S<4>::f()", 4);
}

#[test]
fn a_name_that_two_namespaces_in_sight_disagree_about_is_refused() {
    let used = "namespace A { static const uint c = 1; } using namespace A;";
    let rivals = [
        "namespace B { static const uint c = 2; } using namespace B;",
        "namespace B { uint c(); } using namespace B;",
        "namespace { static const uint c = 2; }",
        "static const uint c = 2;",
    ];
    for rival in rivals {
        let declarations = format!("{used} {rival}");
        assert!(
            refusal(&shader(&declarations, "data[0] = c;"), COMPUTE)
                .contains("`c` has two meanings"),
            "{rival}"
        );
        gives("", &declarations, "", "A::c", 1);
    }
    gives(
        "",
        &format!("{used} static const uint c = 2;"),
        "",
        "::c",
        2,
    );
    gives(
        "",
        &format!("{used} namespace B {{ using A::c; }} using namespace B;"),
        "",
        "c",
        1,
    );
    gives(
        "",
        "namespace A { typedef uint T; } typedef uint T; using namespace A;",
        "",
        "T(3)",
        3,
    );
}

#[test]
fn a_call_sees_the_functions_in_the_namespaces_of_its_arguments_types() {
    let types =
        "enum E { e }; namespace M { enum F { f }; struct S { int a; }; } struct D : M::S {};
                 template<class T> struct W { T t; }; typedef M::S Pair[2];";
    let rows = [
        ("float3", "", 2),
        ("float2x2", "", 2),
        ("E", "", 2),
        ("SamplerState", "", 2),
        ("StructuredBuffer<M::S>", "", 2),
        ("StructuredBuffer<M::S>", "M", 2),
        ("M::F", "M", 2),
        ("Pair", "M", 2),
        ("D", "M", 2),
        ("W<M::S>", "M", 2),
        ("uint", "", 1),
        ("float3", "M", 1),
        ("M::F", "", 1),
    ];
    for (ty, home, value) in rows {
        let function = format!("uint g({ty} v) {{ return 2; }}");
        let function = if home.is_empty() {
            function
        } else {
            format!("namespace {home} {{ {function} }}")
        };
        let hiding = "namespace N { uint g(float v) { return 1; }";
        let plain = format!("{types} {function} {hiding} uint h({ty} v) {{ return g(v); }} }}");
        let generic = format!(
            "{types} {hiding} template<class T> uint h(T v) {{ return g(v); }} }} {function}"
        );
        for declarations in [plain, generic] {
            gives("", &format!("{declarations} {ty} v;"), "", "N::h(v)", value);
        }
    }
    gives(
        "",
        "namespace M { struct S { int a; }; uint abs(S s) { return 5; } }",
        "M::S s;",
        "abs(s) + abs(-1)",
        6,
    );
}

#[test]
fn parentheses_a_method_or_a_local_prototype_keep_the_arguments_namespaces_out_of_sight() {
    let rows = [
        ("namespace", "return (g)(v);", 1),
        ("struct", "return g(v);", 1),
        (
            "namespace",
            "uint g(float v); uint g(float v); return g(v);",
            1,
        ),
        ("namespace", "{ uint g(float v); } return g(v);", 2),
        ("namespace", "using N::g; return g(v);", 2),
    ];
    for (keyword, body, value) in rows {
        let inner =
            format!("static uint g(float v) {{ return 1; }} static uint h(float3 v) {{ {body} }}");
        gives(
            "",
            &format!("uint g(float3 v) {{ return 2; }} {keyword} N {{ {inner} }};"),
            "",
            "N::h(0)",
            value,
        );
    }
    let base = "namespace M { struct S {}; } template<class T> struct W {}; struct D : W<M::S> {};
                namespace M { uint g(D d, int n) { return 2; } } uint g(D d, float n) { return 1; }";
    gives("", base, "D d;", "g(d, (int)1)", 1);
}

#[test]
fn a_qualified_name_stops_at_the_nearest_namespaces_that_have_it() {
    let spaces = "namespace Far { uint g(uint v) { return 1; } static const uint c = 1; }
                  namespace Near { using namespace Far; uint g(float v) { return 2; } static const uint c = 2; }
                  namespace Empty { using namespace Near; } namespace Both { using namespace Near; using namespace Far; }";
    gives(
        "",
        spaces,
        "",
        "Near::g(0u) * 1000 + Empty::g(0u) * 100 + Both::g(0u) * 10 + Empty::c",
        2212,
    );
    gives(
        "",
        &format!("{spaces} using namespace Empty;"),
        "",
        "::g(0u) * 10 + g(0u)",
        21,
    );
}

#[test]
fn a_leading_scope_prefers_a_declared_function_to_an_intrinsic() {
    gives(
        "",
        "uint max(uint a, uint b) { return 7; }",
        "",
        "::max(1u, 2u)",
        7,
    );
    gives(
        "",
        "struct S { int a; }; S max(S a, S b) { return a; }",
        "",
        "::max(1u, 2u)",
        2,
    );
}

#[test]
fn a_using_declaration_may_be_repeated_but_not_replace_a_name() {
    let space = "namespace A { static const uint c = 1; uint g() { return 20; } }";
    gives(
        "",
        &format!("{space} using A::c; using A::c; using A::g; using A::g;"),
        "",
        "c + g()",
        21,
    );
    let both = format!("{space} static const uint c = 2; using A::c;");
    assert!(refusal(&shader(&both, ""), COMPUTE).contains("`c` is defined twice"));
}

#[test]
fn an_inout_parameter_costs_both_conversions_and_wants_a_variable() {
    let rows = [
        ("inout int4", "uint", "int v = 0;", "v", 2),
        ("inout int", "inout bool", "uint64_t v = 0;", "v", 1),
        ("inout uint", "float", "", "1u", 2),
        ("out uint", "float", "const uint v = 0;", "v", 2),
        ("inout uint", "float", "uint v = 0;", "v", 1),
    ];
    for (first, second, locals, argument, value) in rows {
        let declarations =
            format!("uint g({first} p) {{ p = 0; return 1; }} uint g({second} p) {{ return 2; }}");
        gives("", &declarations, locals, &format!("g({argument})"), value);
    }
}

#[test]
fn an_enum_converts_to_every_number_alike_but_bool() {
    for (first, second, value) in [
        ("int3", "float", 2),
        ("float3", "bool", 1),
        ("float", "uint", 2),
        ("int", "uint", 1),
    ] {
        let declarations = format!(
            "enum E {{ e }}; uint g({first} p) {{ return 1; }} uint g({second} p) {{ return 2; }}"
        );
        gives("", &declarations, "", "g(e)", value);
    }
}

#[test]
fn a_template_whose_pattern_needs_a_conversion_is_the_last_resort() {
    let loose = "template<class T, int N> uint g(T a, vector<float, N> b) { return 1; }";
    let both = format!("{loose} template<class T> uint g(T a, int b) {{ return 2; }}");
    gives(
        "",
        &both,
        "int3 i = 0; float3 f = 0;",
        "g(i, i) * 10 + g(i, f)",
        21,
    );
    gives("", loose, "int3 i = 0;", "g(i, i)", 1);
}

#[test]
fn a_specialization_may_be_for_arrays_or_for_const() {
    let declarations = "template<class T> struct Z { static const uint c = 1; };
        template<class T, int N> struct Z<T[N]> { static const uint c = N * 10 + sizeof(T); };
        template<class T, int N> struct Z<T[N][2]> { static const uint c = N; };
        template<class T, class U> struct Same { static const uint c = 0; };
        template<class T> struct Same<const T, T> { static const uint c = 1; };";
    let rows = [
        ("Z<int>", 1),
        ("Z<float2[3]>", 38),
        ("Z<int[5][2]>", 5),
        ("Same<const int, int>", 1),
        ("Same<int, int>", 0),
    ];
    for (ty, value) in rows {
        gives("", declarations, "", &format!("{ty}::c"), value);
    }
}

#[test]
fn a_plain_name_passes_over_a_base_that_depends_on_the_templates_parameters() {
    let base = "static const uint c = 1; template<class T> struct B { T m; static const uint c = 2, d = 3; };";
    for (argument, name, value) in [
        ("T", "c", 1),
        ("int", "c", 2),
        ("T", "B<T>::c", 2),
        ("T", "this.c", 2),
        ("T", "d", 3),
    ] {
        let derived = format!(
            "template<class T> struct D : B<{argument}> {{ uint f() {{ return {name}; }} }};"
        );
        gives(
            "",
            &format!("{base} {derived}"),
            "D<int> v;",
            "v.f()",
            value,
        );
    }
}

#[test]
fn a_local_prototype_hides_overloads_only_in_its_block() {
    let declarations = "uint g(float v) { return 1; } uint g(uint v) { return 2; }
                        template<class T> uint f(T v) { return g(v); } uint h(float v) { uint g(uint v); return g(v); }";
    gives("", declarations, "", "h(0) * 10 + f(0u)", 22);
}

#[test]
fn a_template_sees_only_the_directives_and_the_names_that_came_before_it() {
    let spaces = "namespace A { static const uint c = 1; uint g(float v) { return 1; } }
                  namespace B { static const uint c = 2; uint g(uint v) { return 2; } }";
    let rows = [
        ("using namespace A;", "c", "using namespace B;", 1),
        ("using namespace A;", "c", "static const uint c = 3;", 1),
        ("using namespace A;", "::c", "static const uint c = 3;", 1),
        ("using namespace A;", "g(v)", "using namespace B;", 1),
        ("using namespace A; using namespace B;", "g(v)", "", 2),
        (
            "using namespace A; using namespace B;",
            "g(v)",
            "namespace C { using B::g; }",
            2,
        ),
        ("using A::g;", "g(v)", "using B::g;", 1),
        (
            "namespace C { using namespace A; } using namespace C;",
            "c",
            "namespace C { using namespace B; }",
            1,
        ),
        (
            "namespace C { using namespace A; }",
            "C::g(v)",
            "namespace C { using namespace B; }",
            1,
        ),
        (
            "namespace C { using namespace B; } using namespace C;",
            "c",
            "using namespace B; using namespace A;",
            2,
        ),
        (
            "namespace C {} using namespace C; using namespace A;",
            "c",
            "namespace C { static const uint c = 3; }",
            1,
        ),
    ];
    for (before, result, after, value) in rows {
        let declarations = format!(
            "{spaces} {before} template<class T> uint f(T v) {{ return {result}; }} {after}"
        );
        gives("", &declarations, "", "f(0u)", value);
    }
    let inner = "static const uint c = 1; namespace N { namespace In { static const uint c = 2; }
                 template<class T> uint f(T v) { return c; } using namespace In;
                 template<class T> uint h(T v) { return c; } }";
    gives(
        "",
        inner,
        "",
        "N::f(0) * 100 + N::h(0) * 10 + N::f(0u)",
        121,
    );

    let both = format!(
        "{spaces} using namespace A; using namespace B; template<class T> uint f(T v) {{ return c; }}"
    );
    assert!(refusal(&shader(&both, "data[0] = f(0);"), COMPUTE).contains("`c` has two meanings"));
}

#[test]
fn majorness_has_no_say_in_the_choice_of_a_functions_specialization() {
    for pragma in ["", "_Pragma(\"pack_matrix(row_major)\")"] {
        let declarations = format!(
            "{pragma} template<class T> uint f(T m) {{ return 1; }} template<> uint f<float2x2>(float2x2 m) {{ return 20; }}"
        );
        gives(
            "",
            &declarations,
            "float2x2 m = 0;",
            "f(m) + f<float2x2>(m) + f<column_major float2x2>(m)",
            60,
        );
    }
}

#[test]
fn a_global_name_is_not_the_template_parameter_that_it_resembles() {
    let declarations =
        "struct T { uint a; }; template <typename T> uint g(::T s, T v) { return s.a + v; }";
    gives("", declarations, "T s = { 3 };", "g(s, 4u)", 7);
}

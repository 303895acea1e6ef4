//! Which template or specialization a use chooses, and which names a template's body can see.

use super::{assert_refused, assert_value, assert_value_with_locals};
use crate::support::numbered;

/// If each use tried every specialization, this shader would exceed the limit on candidates.
#[test]
fn a_use_tries_only_the_specializations_that_its_arguments_allow() {
    const COUNT: usize = 1100;
    let primary = "template<int N> struct T { static const uint v = 1; };";
    let specializations = numbered(
        COUNT,
        "template<> struct T<@> { static const uint v = @; };\n",
    );
    let declarations = format!("{primary} {specializations}");

    let uses = numbered(COUNT, "T<@> t@;");
    assert_value_with_locals(&declarations, &uses, "T<1000>::v + T<2000>::v", 1000 + 1);
}

#[test]
fn specializing_a_method_leaves_its_overloads_their_bodies() {
    let declarations = "
        template<class T> struct S {
            uint f(int x) { return 1; }
            uint f(float x) { return 2; }
        };
        template<> uint S<int>::f(int x) { return 30; }";
    assert_value_with_locals(declarations, "S<int> s;", "s.f(1) + s.f(1.5)", 32);
}

#[test]
fn the_most_specific_specialization_wins_however_many_parameters_it_has() {
    let declarations = "
        template<class A, class B> struct S { static const uint v = 0; };
        template<class A> struct S<A, int> { static const uint v = 1; };
        template<class T, int N> struct S<vector<T, N>, int> { static const uint v = 2; };
        template<class T> struct S<vector<T, 4>, int> { static const uint v = 3; };
        template<> struct S<float2x2, int> { static const uint v = 4; };";
    assert_value(declarations, "S<float, int>::v", 1);
    assert_value(declarations, "S<float3, int>::v", 2);
    assert_value(declarations, "S<float4, int>::v", 3);
    assert_value(declarations, "S<row_major float2x2, int>::v", 4);
}

#[test]
fn a_specialization_may_be_for_arrays() {
    let declarations = "
        template<class T> struct Z { static const uint c = 1; };
        template<class T, int N> struct Z<T[N]> { static const uint c = N * 10 + sizeof(T); };
        template<class T, int N> struct Z<T[N][2]> { static const uint c = N; };";
    assert_value(declarations, "Z<int>::c", 1);
    assert_value(declarations, "Z<float2[3]>::c", 38);
    assert_value(declarations, "Z<int[5][2]>::c", 5);
}

#[test]
fn a_specialization_may_be_for_const() {
    let declarations = "
        template<class T, class U> struct Same { static const uint c = 0; };
        template<class T> struct Same<const T, T> { static const uint c = 1; };";
    assert_value(declarations, "Same<const int, int>::c", 1);
    assert_value(declarations, "Same<int, int>::c", 0);
}

#[test]
fn majorness_does_not_affect_the_choice_of_a_functions_specialization() {
    for pragma in ["", r#"_Pragma("pack_matrix(row_major)")"#] {
        let declarations = format!(
            "{pragma}
            template<class T> uint f(T m) {{ return 1; }}
            template<> uint f<float2x2>(float2x2 m) {{ return 20; }}"
        );
        let calls = "f(m) + f<float2x2>(m) + f<column_major float2x2>(m)";
        assert_value_with_locals(&declarations, "float2x2 m = 0;", calls, 3 * 20);
    }
}

#[test]
fn a_templates_definition_is_matched_with_the_prototype_that_has_its_parameters() {
    let declarations = "
        template<class T> uint f(vector<T, 2> a);
        template<class T> uint f(vector<T, 3> a);
        template<class T> uint g(T a);

        template<class T> uint g(T a[2]) { return 100; }
        template<class U> uint f(vector<U, 3> a) { return 30; }
        template<class T> uint f(vector<T, 2> a) { return 2; }
        template<class T> uint g(T a) { return 400; }
        template<class U> uint g(U again);";
    assert_value(declarations, "f(int2(0, 0)) + f(int3(0, 0, 0)) + g(1)", 432);
}

#[test]
fn a_static_method_may_be_defined_outside_its_template() {
    let declarations = "
        template<int N> struct S { static uint f(); };
        template<int N> uint S<N>::f() { return N; }";
    assert_value(declarations, "S<4>::f()", 4);
}

#[test]
fn a_template_that_can_be_deduced_only_with_a_conversion_is_the_last_resort() {
    let locals = "int3 i = 0; float3 f = 0;";
    let alone = "template<class T, int N> uint g(T a, vector<float, N> b) { return 1; }";
    assert_value_with_locals(alone, locals, "g(i, i)", 1);

    let with_rival = format!(
        "{alone}
        template<class T> uint g(T a, int b) {{ return 2; }}"
    );
    assert_value_with_locals(&with_rival, locals, "g(i, i) * 10 + g(i, f)", 21);
}

#[test]
fn an_unqualified_name_skips_a_base_that_depends_on_the_templates_parameters() {
    // The base's template argument, the expression that `f` returns, and its value.
    let cases = [
        ("T", "c", 1),
        ("int", "c", 2),
        ("T", "B<T>::c", 2),
        ("T", "this.c", 2),
        // The dependent base is searched after all when nothing else has the name.
        ("T", "d", 3),
    ];
    for (argument, expression, expected) in cases {
        let declarations = format!(
            "static const uint c = 1;
            template<class T> struct B {{
                T m;
                static const uint c = 2, d = 3;
            }};
            template<class T> struct D : B<{argument}> {{
                uint f() {{ return {expression}; }}
            }};"
        );
        assert_value_with_locals(&declarations, "D<int> v;", "v.f()", expected);
    }
}

/// Two namespaces that have the same names. Those of `A` give 1, and those of `B` give 2.
const A_AND_B: &str = "
    namespace A { static const uint c = 1; uint g(float v) { return 1; } }
    namespace B { static const uint c = 2; uint g(uint v) { return 2; } }";

#[test]
fn a_template_sees_only_the_directives_and_the_names_that_come_before_it() {
    // What precedes the template, what the template returns, what follows it, and the value.
    #[rustfmt::skip]
    let cases = [
        ("using namespace A;", "c",    "using namespace B;",       1),
        ("using namespace A;", "c",    "static const uint c = 3;", 1),
        ("using namespace A;", "::c",  "static const uint c = 3;", 1),
        ("using namespace A;", "g(v)", "using namespace B;",       1),
        ("using A::g;",        "g(v)", "using B::g;",              1),
        ("using namespace A; using namespace B;", "g(v)", "", 2),
        ("using namespace A; using namespace B;", "g(v)", "namespace C { using B::g; }", 2),
        ("namespace C { using namespace A; } using namespace C;", "c",
            "namespace C { using namespace B; }", 1),
        ("namespace C { using namespace A; }", "C::g(v)",
            "namespace C { using namespace B; }", 1),
        ("namespace C { using namespace B; } using namespace C;", "c",
            "using namespace B; using namespace A;", 2),
        ("namespace C {} using namespace C; using namespace A;", "c",
            "namespace C { static const uint c = 3; }", 1),
    ];
    for (before, result, after, expected) in cases {
        let declarations = format!(
            "{A_AND_B}
            {before}
            template<class T> uint f(T v) {{ return {result}; }}
            {after}"
        );
        assert_value(&declarations, "f(0u)", expected);
    }
}

#[test]
fn a_directive_between_two_templates_is_seen_only_by_the_second() {
    let declarations = "
        static const uint c = 1;
        namespace N {
            namespace In { static const uint c = 2; }
            template<class T> uint f(T v) { return c; }
            using namespace In;
            template<class T> uint h(T v) { return c; }
        }";
    assert_value(declarations, "N::f(0) * 100 + N::h(0) * 10 + N::f(0u)", 121);
}

#[test]
fn a_name_that_is_ambiguous_before_a_template_is_refused_inside_it() {
    let declarations = format!(
        "{A_AND_B}
        using namespace A;
        using namespace B;
        template<class T> uint f(T v) {{ return c; }}"
    );
    assert_refused(&declarations, "data[0] = f(0);", "`c` has two meanings");
}

#[test]
fn a_globally_qualified_name_is_not_the_template_parameter_of_the_same_name() {
    let declarations = "
        struct T { uint a; };
        template <typename T> uint g(::T s, T v) { return s.a + v; }";
    assert_value_with_locals(declarations, "T s = { 3 };", "g(s, 4u)", 7);
}

/// The body is checked at the end of the file, long after the static that calls it.
#[test]
fn a_static_that_a_body_instantiates_has_its_value_before_the_call() {
    let declarations = "
        uint four() { return 4; }
        template<class T> static const uint v = four();
        template<class T> uint get() { return v<T>; }
        static uint copy = get<int>();";
    assert_value(declarations, "copy", 4);
}

#[test]
fn overloads_may_differ_in_the_parameters_of_a_template_argument() {
    let declarations = "
        template<class T> struct One {};
        template<class T, int N> struct Two {};
        template<template<class> class X> uint f() { return 1; }
        template<template<class, int> class X> uint f() { return 2; }";
    assert_value(declarations, "f<One>() * 10 + f<Two>()", 12);
}

#[test]
fn unorm_has_no_say_in_the_choice_of_a_specialization() {
    let declarations = "
        template<class T> struct S { static const uint v = 0; };
        template<> struct S<float> { static const uint v = 1; };";
    assert_value(declarations, "S<unorm float>::v", 1);
}

#[test]
fn an_error_in_a_variable_template_is_no_substitution_failure() {
    let declarations = "
        template<class T> static const int v = T::missing;
        template<class T, int N = 0> struct S {};
        template<class T> struct S<T, v<T> > {};";
    assert_refused(declarations, "S<int> s;", "`int` has no members");
}

#[test]
fn a_variable_template_that_is_not_static_is_refused_where_it_is_used() {
    let declarations = "template<class T> const uint v = 5;";
    assert_value(declarations, "1", 1);
    assert_refused(declarations, "data[0] = v<int>;", "must be `static`");
}

#[test]
fn a_reference_parameter_takes_a_value_in_decltype() {
    let declarations = "
        template<class T> T declval();
        struct Accessor { uint get([[vk::ext_reference]] inout uint value) { return 0; } };
        template<class T, class = uint> struct Gets { static const uint v = 0; };
        template<class T> struct Gets<T, __decltype(declval<T>().get(declval<uint>()))> {
            static const uint v = 1;
        };";
    assert_value(declarations, "Gets<Accessor>::v", 1);
}

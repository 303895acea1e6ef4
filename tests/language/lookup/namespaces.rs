//! How names are found through namespaces, by the rules of C++: using-directives
//! (`using namespace A;`), using-declarations (`using A::c;`) and argument-dependent lookup.

use super::{assert_refused, assert_value, assert_value_with_locals};
use crate::support::numbered;

#[test]
fn a_lookup_sees_what_the_namespaces_have_gained_since_the_last_lookup() {
    let declarations = "
        namespace A { uint f(int x) { return 1; } }
        namespace B { uint f(bool x) { return 2; } }
        namespace Both { using namespace A; using namespace B; }
        using namespace Both;
        uint first() { return f(1); }

        namespace B { uint f(float x) { return 20; } }
        uint second() { return f(1.5); }

        namespace C { uint f(uint x) { return 300; } }
        namespace A { using namespace C; using namespace Both; }";
    assert_value(declarations, "first() + second() + f(1u)", 321);
}

#[test]
fn among_many_namespaces_only_those_in_use_are_searched() {
    let namespaces = numbered(40, "namespace N@ { static const uint c = @, c@ = @; }\n");
    assert_value_with_locals(&namespaces, "using namespace N7;", "c + c7", 14);
    assert_refused(
        &namespaces,
        "using namespace N7; data[0] = c8;",
        "unknown name `c8`",
    );
}

#[test]
fn a_using_directive_cannot_name_a_struct() {
    assert_refused("struct S {}; using namespace S;", "", "not a namespace");
}

/// The names that a directive brings in behave as members of the nearest namespace that encloses
/// both the directive and the namespace that it names.
#[test]
fn a_using_directive_adds_its_names_to_the_nearest_common_namespace() {
    let globals = "
        namespace A {
            uint f(int x) { return 1; }
            static const uint c = 1;
        }
        uint f(float x) { return 20; }";
    assert_value_with_locals(globals, "using namespace A;", "f(1) + f(1.5)", 21);

    // The contents of a namespace `N`, and the value of `N::g()`.
    #[rustfmt::skip]
    let cases = [
        // `A::f` joins the global `f`, and does not hide it.
        ("using namespace A;
          uint g() { return f(1) + f(1.5); }", 21),
        // `N::c` hides `A::c`.
        ("static const uint c = 300;
          uint g() { using namespace A; return c; }", 300),
        // `B::f` is added to `N`, and so hides the global `f`.
        ("namespace B { uint f(int x) { return 4; } }
          uint g() { using namespace B; return f(1.5); }", 4),
    ];
    for (contents, expected) in cases {
        let declarations = format!("{globals} namespace N {{ {contents} }}");
        assert_value(&declarations, "N::g()", expected);
    }
}

/// Makes `A::c`, which is 1, visible as `c`.
const USING_A: &str = "
    namespace A { static const uint c = 1; }
    using namespace A;";

#[test]
fn a_name_with_two_visible_meanings_is_refused_unless_it_is_qualified() {
    let second_meanings = [
        "namespace B { static const uint c = 2; } using namespace B;",
        "namespace B { uint c(); } using namespace B;",
        "namespace { static const uint c = 2; }",
        "static const uint c = 2;",
    ];
    for second_meaning in second_meanings {
        let declarations = format!("{USING_A} {second_meaning}");
        assert_refused(&declarations, "data[0] = c;", "`c` has two meanings");
        assert_value(&declarations, "A::c", 1);
    }
    assert_value(&format!("{USING_A} static const uint c = 2;"), "::c", 2);
}

#[test]
fn a_name_that_is_found_twice_with_one_meaning_is_not_ambiguous() {
    let same_variable = format!(
        "{USING_A}
        namespace B {{ using A::c; }}
        using namespace B;"
    );
    assert_value(&same_variable, "c", 1);

    let same_type = "
        namespace A { typedef uint T; }
        typedef uint T;
        using namespace A;";
    assert_value(same_type, "T(3)", 3);
}

#[test]
fn a_call_sees_the_functions_in_the_namespaces_of_its_arguments_types() {
    const HIDING: u32 = 1;
    const FOUND_BY_ARGUMENT: u32 = 2;

    let types = "
        enum E { e };
        namespace M {
            enum F { f };
            struct S { int a; };
        }
        struct D : M::S {};
        template<class T> struct W { T t; };
        typedef M::S Pair[2];";

    // The argument's type, the namespace that has an overload of `g` for it (`None` is the global
    // one), and the overload that is chosen.
    let cases = [
        ("float3", None, FOUND_BY_ARGUMENT),
        ("float2x2", None, FOUND_BY_ARGUMENT),
        ("E", None, FOUND_BY_ARGUMENT),
        ("SamplerState", None, FOUND_BY_ARGUMENT),
        ("StructuredBuffer<M::S>", None, FOUND_BY_ARGUMENT),
        ("StructuredBuffer<M::S>", Some("M"), FOUND_BY_ARGUMENT),
        ("M::F", Some("M"), FOUND_BY_ARGUMENT),
        ("Pair", Some("M"), FOUND_BY_ARGUMENT),
        ("D", Some("M"), FOUND_BY_ARGUMENT),
        ("W<M::S>", Some("M"), FOUND_BY_ARGUMENT),
        ("uint", None, HIDING),
        ("float3", Some("M"), HIDING),
        ("M::F", None, HIDING),
    ];
    for (ty, namespace, expected) in cases {
        let mut overload = format!("uint g({ty} v) {{ return {FOUND_BY_ARGUMENT}; }}");
        if let Some(namespace) = namespace {
            overload = format!("namespace {namespace} {{ {overload} }}");
        }

        // `N::g` hides the overload from ordinary lookup.
        let from_function = format!(
            "{types}
            {overload}
            namespace N {{
                uint g(float v) {{ return {HIDING}; }}
                uint h({ty} v) {{ return g(v); }}
            }}
            {ty} v;"
        );
        assert_value(&from_function, "N::h(v)", expected);

        // A template finds the overload even if that is declared later.
        let from_template = format!(
            "{types}
            namespace N {{
                uint g(float v) {{ return {HIDING}; }}
                template<class T> uint h(T v) {{ return g(v); }}
            }}
            {overload}
            {ty} v;"
        );
        assert_value(&from_template, "N::h(v)", expected);
    }
}

#[test]
fn a_function_found_by_its_argument_overloads_an_intrinsic() {
    let declarations = "
        namespace M {
            struct S { int a; };
            uint abs(S s) { return 5; }
        }";
    assert_value_with_locals(declarations, "M::S s;", "abs(s) + abs(-1)", 6);
}

#[test]
fn parentheses_a_method_or_a_local_prototype_turn_off_argument_dependent_lookup() {
    // What `N` is, the body of `h`, and the value. Only argument-dependent lookup gives 2.
    #[rustfmt::skip]
    let cases = [
        ("namespace", "return (g)(v);",                                 1),
        ("struct",    "return g(v);",                                   1),
        ("namespace", "uint g(float v); uint g(float v); return g(v);", 1),
        ("namespace", "{ uint g(float v); } return g(v);",              2),
        ("namespace", "using N::g; return g(v);",                       2),
    ];
    for (keyword, body, expected) in cases {
        let declarations = format!(
            "uint g(float3 v) {{ return 2; }}
            {keyword} N {{
                static uint g(float v) {{ return 1; }}
                static uint h(float3 v) {{ {body} }}
            }};"
        );
        assert_value(&declarations, "N::h(0)", expected);
    }
}

#[test]
fn argument_dependent_lookup_ignores_the_template_arguments_of_a_base() {
    let declarations = "
        namespace M { struct S {}; }
        template<class T> struct W {};
        struct D : W<M::S> {};

        namespace M { uint g(D d, int n) { return 2; } }
        uint g(D d, float n) { return 1; }";
    assert_value_with_locals(declarations, "D d;", "g(d, (int)1)", 1);
}

#[test]
fn a_qualified_name_stops_at_the_nearest_namespaces_that_have_it() {
    let namespaces = "
        namespace Far {
            uint g(uint v) { return 1; }
            static const uint c = 1;
        }
        namespace Near {
            using namespace Far;
            uint g(float v) { return 2; }
            static const uint c = 2;
        }
        namespace Empty { using namespace Near; }
        namespace Both { using namespace Near; using namespace Far; }";
    let digits = "Near::g(0u) * 1000 + Empty::g(0u) * 100 + Both::g(0u) * 10 + Empty::c";
    assert_value(namespaces, digits, 2212);

    // An unqualified name does not stop, and so finds the better overload in `Far`.
    let using_empty = format!("{namespaces} using namespace Empty;");
    assert_value(&using_empty, "::g(0u) * 10 + g(0u)", 21);
}

#[test]
fn a_using_declaration_may_be_repeated_but_may_not_replace_a_name() {
    let namespace = "
        namespace A {
            static const uint c = 1;
            uint g() { return 20; }
        }";
    let repeated = format!("{namespace} using A::c; using A::c; using A::g; using A::g;");
    assert_value(&repeated, "c + g()", 21);

    let replacing = format!("{namespace} static const uint c = 2; using A::c;");
    assert_refused(&replacing, "", "`c` is defined twice");
}

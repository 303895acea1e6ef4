//! Which overload a call chooses.
//!
//! The checker indexes a large set of overloads by their parameters' types. The first tests check
//! that a call means the same with that index as it would without.

use super::{FLAGS, assert_refused, assert_stores, assert_value, assert_value_with_locals, shader};
use crate::support::{compile, numbered, refusal};

/// Enough overloads that calls go through the index.
const MANY: usize = 40;

/// Declares the structs `S0`, `S1` and so on, each with an overload of `f` that returns 100 plus
/// the struct's number. `more` follows them.
fn many_overloads_and(more: &str) -> String {
    let overload = "struct S@ { uint a[3]; }; uint f(S@ s) { return 100 + @; }\n";
    numbered(MANY, overload) + more
}

#[test]
fn every_conversion_finds_its_overload_among_many() {
    // More declarations, the local variables, and the value of `f(v)`.
    #[rustfmt::skip]
    let cases = [
        // The exact type, a base, the nearest base, and the contents of a constant buffer.
        ("", "S7 v;", 107),
        ("struct D : S7 {}; struct E : D {};", "E v;", 107),
        ("struct D : S7 {}; struct E : D {}; uint f(D d) { return 1; }", "E v;", 1),
        ("ConstantBuffer<S7> v;", "", 107),
        // Numbers and enums.
        ("uint f(float x) { return 1; } uint f(int x) { return 2; }", "half v = 0;", 1),
        ("enum E { v }; uint f(int2 x) { return 1; }", "", 1),
        ("enum E { v }; uint f(int x) { return 1; } uint f(E x) { return 2; }", "", 2),
        // An `out` parameter is converted to its argument's type.
        ("enum E { e }; uint f(out E x) { x = e; return 1; }", "int v;", 1),
        ("struct B { int b; }; struct D : B {}; uint f(out D d) { d.b = 0; return 1; }", "B v;", 1),
        ("struct B { int b; }; uint f(out B b) { b.b = 0; return 1; }", "struct { int b; } v;", 1),
        // An array of another shape, and a default argument.
        ("uint f(int a[2][2]) { return 1; }", "int v[4];", 1),
        ("uint f(int x, int y = 0) { return 1; }", "int v = 0;", 1),
        // A template, which loses to a function that fits as well.
        ("template<class T> uint f(T t) { return 1; }", "int v = 0;", 1),
        ("template<class T> uint f(T t) { return 1; }", "S7 v;", 107),
        // A function in the namespace of the argument's type.
        ("namespace N { struct T {}; uint f(T t) { return 1; } }", "N::T v;", 1),
    ];
    for (more, locals, expected) in cases {
        assert_value_with_locals(&many_overloads_and(more), locals, "f(v)", expected);
    }
}

#[test]
fn before_hlsl_2021_a_struct_finds_the_overload_for_a_struct_with_the_same_members() {
    let declarations = many_overloads_and(
        "struct A { float x; };
        struct B { float y; };
        uint f(A a) { return 1; }",
    );
    let source = shader(&declarations, "B b; S7 s; data[0] = f(b) + f(s);");
    assert_stores(&source, &format!("{FLAGS} -HV 2018"), 1 + 107);
}

#[test]
fn a_definition_is_matched_with_its_prototype_among_many() {
    let prototypes = numbered(MANY, "struct S@; uint f(S@ s);\n");
    let declarations = prototypes + &many_overloads_and("");
    assert_value_with_locals(&declarations, "S7 s;", "f(s)", 107);
}

#[test]
fn a_second_definition_is_refused_among_many() {
    let declarations = many_overloads_and("uint f(S7 s) { return 0; }");
    assert_refused(&declarations, "", "defined twice");
}

#[test]
fn a_failed_call_lists_all_of_many_overloads() {
    let report = refusal(&shader(&many_overloads_and(""), "f(1);"), FLAGS);
    assert_eq!(report.matches("does not fit").count(), MANY);
}

#[test]
fn an_ambiguous_call_is_refused_among_many() {
    let declarations = many_overloads_and("uint f(S7 s, int more = 0) { return 0; }");
    assert_refused(&declarations, "S7 s; f(s);", "equally well");
}

/// If each call tried every overload, this shader would exceed the limit on candidates.
#[test]
fn a_call_tries_only_the_overloads_that_its_types_allow() {
    let overloads = numbered(6000, "struct S@ {}; void f(S@ s, float x);\n");
    let calls = numbered(6000, "void g(S@ s) { f(s, 1); }\n");
    compile(&shader(&(overloads + &calls), ""), FLAGS);
}

#[test]
fn an_inout_parameter_costs_both_conversions_and_needs_a_variable() {
    // The parameters of the overloads that return 1 and 2, the locals, the argument, and the value.
    #[rustfmt::skip]
    let cases = [
        ("inout int4", "uint",       "int v = 0;",        "v",  2),
        ("inout int",  "inout bool", "uint64_t v = 0;",   "v",  1),
        ("inout uint", "float",      "",                  "1u", 2),
        ("out uint",   "float",      "const uint v = 0;", "v",  2),
        ("inout uint", "float",      "uint v = 0;",       "v",  1),
    ];
    for (first, second, locals, argument, expected) in cases {
        let declarations = format!(
            "uint g({first} p) {{ p = 0; return 1; }}
            uint g({second} p) {{ return 2; }}"
        );
        assert_value_with_locals(&declarations, locals, &format!("g({argument})"), expected);
    }
}

#[test]
fn an_enum_argument_chooses_among_numeric_overloads_and_takes_bool_last() {
    // The parameters of the overloads that return 1 and 2, and the value of the call.
    let cases = [
        ("int3", "float", 2),
        ("float3", "bool", 1),
        ("float", "uint", 2),
        ("int", "uint", 1),
    ];
    for (first, second, expected) in cases {
        let declarations = format!(
            "enum E {{ e }};
            uint g({first} p) {{ return 1; }}
            uint g({second} p) {{ return 2; }}"
        );
        assert_value(&declarations, "g(e)", expected);
    }
}

#[test]
fn a_name_with_a_leading_scope_prefers_a_declared_function_to_an_intrinsic() {
    let fits = "uint max(uint a, uint b) { return 7; }";
    assert_value(fits, "::max(1u, 2u)", 7);

    let does_not_fit = "
        struct S { int a; };
        S max(S a, S b) { return a; }";
    assert_value(does_not_fit, "::max(1u, 2u)", 2);
}

#[test]
fn a_local_prototype_hides_overloads_only_in_its_block() {
    let declarations = "
        uint g(float v) { return 1; }
        uint g(uint v) { return 2; }
        template<class T> uint f(T v) { return g(v); }
        uint h(float v) {
            uint g(uint v);
            return g(v);
        }";
    assert_value(declarations, "h(0) * 10 + f(0.0f)", 21);
}

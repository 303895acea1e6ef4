//! The C++ that HLSL lacks gets an error that names the feature.

use super::assert_contains;
use crate::support::refusal;

/// The columns are declarations, statements, and the words after "HLSL has no".
#[rustfmt::skip]
const FEATURES: &[(&str, &str, &str)] = &[
    ("template<class... T> struct S {};", "", "variadic templates"),
    ("int f(...);", "", "variadic templates and no variadic functions"),
    ("template<class T> int f(const T& a);", "", "references"),
    ("template<class T> int f(T&& a);", "", "references"),
    ("template<class T> struct S {}; template<class T> struct S<T*> {};", "", "references and no pointers"),
    ("struct S { int x; S(int a) { x = a; } };", "", "constructors"),
    ("struct S { ~S() {} };", "", "destructors"),
    ("struct S { template<class T> operator T() { return 1; } };", "", "conversion operators"),
    ("struct S { int f() = delete; };", "", "deleted or defaulted functions"),
    ("struct S final { int x; };", "", "`final`"),
    ("struct S { friend struct T; };", "", "`friend`"),
    ("auto f() -> int { return 1; }", "", "trailing return types"),
    ("template<class T> concept C = true;", "", "concepts"),
    ("template<class T> requires true int f();", "", "`requires`"),
    ("namespace a {} namespace b = a;", "", "namespace aliases"),
    ("namespace a::b {}", "", "nested namespace definitions"),
    ("inline namespace a {}", "", "inline namespaces"),
    ("template<class T> struct S {}; extern template struct S<int>;", "", "`extern template`"),
    ("static_assert(true, \"\");", "", "`static_assert`"),
    ("", "int x = [](int a) { return a; }(1);", "lambdas"),
    ("", "int a[2] = { 1, 2 }; for (int x : a) {}", "range-based `for`"),
    ("", "int x{1};", "initialization with braces alone"),
    ("", "int x = static_cast<int>(1.5);", "`static_cast`"),
    ("", "int x; decltype(x) y;", "`decltype`"),
    ("", "bool b = __is_enum(int);", "`__is_enum`"),
];

#[test]
fn each_missing_feature_is_named() {
    for (declarations, statements, feature) in FEATURES {
        let source =
            format!("{declarations}\n[numthreads(1, 1, 1)] void main() {{ {statements} }}");
        let errors = refusal(&source, "-T cs_6_0 -spirv");
        assert_contains(&errors, &format!("HLSL has no {feature}"));
    }
}

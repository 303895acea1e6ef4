//! Rename. In a source, `«…»` marks each place that must change.

use hlslc::ide::{FileRange, RenameError};

use super::fixture::{Fixture, unmarked, without_cursor};

fn rename(fixture: &Fixture, new_name: &str) -> Result<Vec<FileRange>, RenameError> {
    fixture
        .analysis
        .rename(&fixture.path, fixture.offset, new_name)
}

#[test]
fn a_rename_changes_every_use_and_nothing_else() {
    for source in [
        "struct A { int «$0n»; int f() { return «n»; } }; struct B { int n; }; int g(A a, B b) { return a.«n» + b.n; }",
        "int f(int «$0x») { { int x = 1; } return «x»; } int g(int x) { return x; }",
        "int «f»(int); int f(bool); int «f»(int a) { return «$0f»(a); }",
        "#define «$0M»(x) x\n#ifdef «M»\nstatic int a = «M»(1);\n#else\n#define «M»(x) 0\n#endif",
        "int f(int «$0x») {\n#if 0\nreturn «x» + 1;\n#endif\nreturn «x»; }",
        "static int «$0g»; template <class T> T unused(T x) { return x + «g»; }",
        "void «$0edges»() {} [patchconstantfunc(\"«edges»\")] void hull() {}",
        // The new name may hide another that is not used there.
        "static int fresh; int f(int «$0x») { return «x»; }",
    ] {
        let fixture = Fixture::new(&unmarked(source));
        let places = rename(&fixture, "fresh").unwrap_or_else(|error| panic!("{source}: {error}"));
        assert_eq!(fixture.marked(&places), without_cursor(source));
    }
}

#[test]
fn a_rename_reaches_into_includes() {
    let sources = [
        ("main.hlsl", "#include \"a.h\"\nint g() { return $0f(); }"),
        ("a.h", "int f();"),
    ];
    let fixture = Fixture::with(&sources, "");
    let edited = fixture.edited(&rename(&fixture, "fresh").unwrap(), |_| "fresh".into());
    assert_eq!(
        edited,
        "#include \"a.h\"\nint g() { return fresh(); }\nint fresh();"
    );
}

#[test]
fn a_rename_that_would_change_the_program_is_refused() {
    #[rustfmt::skip]
    let cases = [
        ("void f() { int $0a; int b; }", "b", "Clash"),
        ("struct S { int $0a; int b; };", "b", "Clash"),
        ("static int b; int f(int $0a) { return a + b; }", "b", "Clash"),
        ("static int $0a; int f(int b) { return a; }", "b", "Clash"),
        ("int $0a(int x) { return 0; } int b(int x);", "b", "Clash"),
        ("int $0a(int x); int b(float x); int f() { return b(1); }", "b", "Clash"),
        ("float $0a(float x); float f() { return a(1); }", "sin", "Clash"),
        ("#define B 1\nstatic int $0a;", "B", "Clash"),
        ("#define $0A 1\n#if 0\nint b;\n#endif", "b", "Clash"),
        ("#define MAKE(n) static int n##_count;\nMAKE(light)\nint f() { return $0light_count; }", "b", "Pasted"),
        ("#define MAKE(n) static int n, n##_count;\nMAKE($0light)", "b", "Pasted"),
        ("#define $0AB 1\n#define JOIN(a, b) a##b\nstatic int x = JOIN(A, B);", "fresh", "Pasted"),
        ("#define GET x\nint f(int $0x) { return GET; } int g(int x) { return GET; }", "b", "Shared"),
        ("struct A { int $0n; }; struct B { int n; }; template <class T> int unused(T t) { return t.n; }", "b", "Unresolved"),
        ("int f(int $0a) {\n#if 1\nreturn a; }", "b", "Incomplete"),
        ("static int $0a;", "struct", "InvalidName"),
        ("static int $0a;", "float3", "InvalidName"),
        ("static int $0a;", "b c", "InvalidName"),
        ("static int $0a;", "", "InvalidName"),
        ("static float a = $0sin(1);", "b", "NotInSource"),
        ("static int a = $0__HLSL_VERSION;", "b", "NotInSource"),
        ("static int a = $01;", "b", "NoName"),
    ];
    for (source, new_name, expected) in cases {
        let outcome = format!("{:?}", rename(&Fixture::new(source), new_name));
        assert!(
            outcome.starts_with(&format!("Err({expected}")),
            "{source}: {outcome}"
        );
    }
}

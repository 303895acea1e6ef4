//! Definitions, references, highlights and the outline. In a source, `«…»` marks each expected
//! place.

use hlslc::ide::{DocumentSymbol, FileRange, ReferenceRole};

use super::fixture::{Fixture, unmarked, without_cursor};

fn assert_places(sources: &[&str], query: impl Fn(&Fixture) -> Vec<FileRange>) {
    let mut failures = Vec::new();
    for source in sources {
        let fixture = Fixture::new(&unmarked(source));
        let marked = fixture.marked(&query(&fixture));
        if marked != without_cursor(source) {
            failures.push(format!("{source}\ngives\n{marked}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

fn definition(fixture: &Fixture) -> Vec<FileRange> {
    Vec::from_iter(fixture.analysis.definition(&fixture.path, fixture.offset))
}

fn references(fixture: &Fixture) -> Vec<FileRange> {
    let references = fixture.analysis.references(&fixture.path, fixture.offset);
    references.into_iter().map(|found| found.place).collect()
}

#[test]
fn a_name_leads_to_its_definition() {
    let sources = [
        "static int x; int f(int «x») { { int x; } return $0x; }",
        "int f(); int g() { return f$0(); } int «f»() { return 1; }",
        "int f(int a) { return 0; } int «f»(float a) { return 1; } int g() { return $0f(1.5f); }",
        "struct S; struct «S» { int a; }; void f($0S s) {}",
        "struct B { int «a»; }; struct D : B { int f() { return $0a; } };",
        "namespace N { static const int «k» = 1; } using N::k; int f() { return $0k; }",
        "struct S { int f(); }; int S::«f»() { return 1; } int g(S s) { return s.$0f(); }",
        "template <class T> T «twice»(T x) { return x + x; } int f() { return $0twice(1); }",
        "cbuffer C { float «time»; }; float f() { return $0time; }",
        "#define A 1\n#undef A\n#define «A» 2\nstatic int x = $0A;",
        "#define MAKE(n) static int n##_count;\n«MAKE(light)»\nint f() { return $0light_count; }",
        "#line 70 \"other.hlsl\"\n// é\nstatic int \\\r\n «a\\\nb»; int f() { return \\\n $0ab; }",
        "int f(int «x») { int y = 1 +; return $0x; }",
        "int f(int «x») { return unknown($0x); }",
        "int f(int «x») { int y = $0x; if (y > (1 + * [",
        "struct S { int «a»; int f() { int y = $0a; for (int i = 0; i < ( ) ] ?",
        "#define M(a) a\nint f(int «x») { int y = $0x; M(1, ",
        "#if 1\nint f(int «x») { return $0x; }",
        "int f(int «x») { return $0x; } /* ",
        "float f() { return $0sin(1); }",
    ];
    assert_places(&sources, definition);
}

#[test]
fn references_are_those_of_one_thing() {
    let sources = [
        "struct A { int «$0n»; }; struct B { int n; }; int f(A a, B b, int n) { return a.«n» + b.n + n; }",
        "int «f»(int); int f(bool); int «$0f»(int a) { return «f»(a) + f(true); }",
        "namespace «N» { struct S {}; } namespace «N» { void f(«$0N»::S s); }",
        "struct S { static int «n»; }; int S::«n» = 1; int f() { return S::«$0n»; }",
        "enum E { «A», B = «A» }; int f() { return E::«$0A» + «A»; }",
        "#define «M» 1\n#if defined(«M») && «$0M»\n#define TWICE («M» + «M»)\n#else\nint x = «M»;\n#endif\n#undef «M»",
        "static int «g»;\n#define GET («g» + 1)\n#define OTHER(g) g\nint f() { return GET + GET + OTHER(«$0g»); }",
        "template <class «T»> «$0T» unused(«T» x) { «T» y = x; return y; } struct T {};",
        "static int «COLOR»; float4 f(float4 c : COLOR) { return «$0COLOR»; }",
        "float f(float length2) { return «$0abs»(length2) + «abs»(1) + sin(1); }",
    ];
    assert_places(&sources, references);
}

#[test]
fn places_are_found_across_includes() {
    let header = "#pragma once\nstruct Light { float range; };";
    let root = "#include \"lib/../lib/a.h\"\nfloat f(Light l) { return l.$0range; }";
    let fixture = Fixture::with(&[("main.hlsl", root), ("lib/a.h", header)], "");
    let marked = fixture.marked(&references(&fixture));
    assert_eq!(marked.matches("«range»").count(), 2, "{marked}");
    assert_eq!(
        fixture
            .analysis
            .highlights(&fixture.path, fixture.offset)
            .len(),
        1
    );

    let included = fixture
        .analysis
        .definition(&fixture.path, root.find("a.h").unwrap());
    assert_eq!(
        included,
        Some(FileRange {
            path: "lib/a.h".into(),
            range: 0..0
        })
    );
}

#[test]
fn highlights_tell_writes_from_reads() {
    use ReferenceRole::{Declaration, Read, Write};
    let fixture = Fixture::new(
        "void set(out float x); void f() { float2 $0v[2]; v[0].x = v[1].y; set(v[1].x); v[0]++; }",
    );
    let highlights = fixture.analysis.highlights(&fixture.path, fixture.offset);
    let roles: Vec<_> = highlights.iter().map(|found| found.role).collect();
    assert_eq!(roles, [Declaration, Write, Read, Write, Write]);
}

#[test]
fn the_outline_is_a_tree_without_locals() {
    fn show(symbols: &[DocumentSymbol]) -> String {
        let mut text = String::new();
        for symbol in symbols {
            assert!(
                symbol.range.start <= symbol.name_range.start
                    && symbol.name_range.end <= symbol.range.end
            );
            text += &format!(
                "{:?} {}({})",
                symbol.kind,
                symbol.name,
                show(&symbol.children)
            );
        }
        text
    }
    let fixture = Fixture::new(
        "#define N 1\nnamespace A { struct S { int a; int get(int p) { struct L { int l; }; return 0; } }; }
         cbuffer C { float t; }; enum E { X }; typedef struct { int b; } Pair; template <class T> void f(T x) {}",
    );
    assert_eq!(
        show(&fixture.analysis.document_symbols(&fixture.path)),
        "Macro N()Namespace A(Struct S(Field a()Method get()))ConstantBuffer C(Global t())\
         Enum E(Enumerator X())TypeAlias Pair(Field b())Function f()"
    );
}

//! Semantic tokens and folding ranges.

use hlslc::ide::SemanticTokenKind;

use super::fixture::Fixture;

/// Returns each token's text and kind. `+` marks a declaration, and `=` what is read-only.
fn tokens(fixture: &Fixture) -> String {
    let text = fixture.analysis.text(&fixture.path).unwrap();
    let mut shown = Vec::new();
    for token in fixture.analysis.semantic_tokens(&fixture.path) {
        let kind = match token.kind {
            SemanticTokenKind::Name(kind) => format!("{kind:?}"),
            SemanticTokenKind::Inactive => "Inactive".into(),
        };
        let declares = if token.is_declaration { "+" } else { "" };
        let is_readonly = if token.is_readonly { "=" } else { "" };
        shown.push(format!(
            "{}:{kind}{declares}{is_readonly}",
            &text[token.range]
        ));
    }
    shown.join(" ")
}

#[test]
fn each_name_is_coloured_by_what_it_stands_for() {
    let fixture = Fixture::new(
        "#define N 1\nstruct S { float2 a; }; Texture2D t : register(t0);
         [noinline] float f(S s) : DEPTH { const int k = N; return abs(s.a.x) + t.Load(k).r; }",
    );
    assert_eq!(
        tokens(&fixture),
        "N:Macro+ S:Struct+ float2:BuiltinType a:Field+ Texture2D:BuiltinType t:Global+ \
         noinline:Attribute float:BuiltinType f:Function+ S:Struct s:Parameter+ DEPTH:Semantic \
         int:BuiltinType k:Local+= N:Macro abs:Intrinsic s:Parameter a:Field x:Swizzle t:Global \
         Load:Method k:Local= r:Swizzle"
    );
}

#[test]
fn only_lines_that_every_inclusion_skips_are_inactive() {
    let fixture = Fixture::new("#if 0\r\nint a;\r\n\r\nint b;\r\n#else\r\nint c;\r\n#endif");
    assert_eq!(
        tokens(&fixture),
        "int a;:Inactive int b;:Inactive int:BuiltinType c:Global+"
    );

    let root = "#include \"a.h\"\n#define B\n#include \"a.h\"";
    let header = "$0#ifdef B\n;\n#else\n;;\n#endif\n#if 0\n;;;\n#endif";
    let fixture = Fixture::with(&[("main.hlsl", root), ("a.h", header)], "");
    assert_eq!(tokens(&fixture), "B:Macro ;;;:Inactive");
}

#[test]
fn blocks_comments_branches_regions_and_includes_fold() {
    let lines = [
        "#include \"a.h\"",
        "#include \"a.h\"",
        "// one",
        "// two",
        "#pragma region Lights",
        "#if 1",
        "void f() {",
        "#else",
        "void f(int a) {",
        "#endif",
        "  { }",
        "  return;",
        "}",
        "#pragma endregion",
    ];
    let text = lines.join("\n");
    let fixture = Fixture::with(&[("main.hlsl", &text), ("a.h", "")], "");
    let line_of = |offset: usize| text[..offset].matches('\n').count();

    let mut shown = Vec::new();
    for fold in fixture.analysis.folding_ranges(&fixture.path) {
        shown.push(format!(
            "{:?} {}-{}",
            fold.kind,
            line_of(fold.range.start),
            line_of(fold.range.end)
        ));
    }
    let expected = [
        "Includes 0-1",
        "Comment 2-3",
        "Region 4-12",
        "Conditional 5-6",
        "Block 6-11",
        "Conditional 7-8",
    ];
    assert_eq!(shown, expected);
}

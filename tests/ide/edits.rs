//! Diagnostics, as a file is edited.

use hlslc::Compiler;
use hlslc::ide::{Analysis, Diagnostic};

use super::fixture::{Fixture, Memory};
use crate::support::numbered;

#[test]
fn a_diagnostic_has_its_code_its_places_and_its_fix() {
    let header =
        "#line 9 \"elsewhere\"\nstatic float brightness;\nfloat f() { return \\\n brihgtness; }";
    let fixture = Fixture::with(&[("main.hlsl", "#include \"a.h\""), ("a.h", header)], "");
    let [diagnostic] = fixture.analysis.diagnostics() else {
        panic!("{:?}", fixture.analysis.diagnostics());
    };
    let fix = diagnostic.fix.clone().unwrap();
    let place = diagnostic.place.clone().unwrap();

    assert!(diagnostic.code.as_ref().unwrap().starts_with('E'));
    assert_eq!(fix.place, place);
    assert_eq!(fix.replacement, "brightness");
    assert!(fixture.marked(&[place]).contains("«brihgtness»"));
    assert!(
        fixture
            .marked(&[diagnostic.related[0].place.clone()])
            .contains("«brightness»")
    );
    assert!(
        fixture
            .marked(&diagnostic.included_from)
            .contains("«\"a.h\"»")
    );
}

#[test]
fn an_analysis_lists_the_files_that_it_read_and_those_that_it_sought() {
    let fixture = Fixture::with(
        &[("main.hlsl", "#include \"a.h\""), ("inc/a.h", "")],
        "-I inc",
    );
    assert!(fixture.analysis.files().eq(["main.hlsl", "inc/a.h"]));
    assert!(fixture.analysis.missing_files().eq(["a.h"]));
}

#[test]
fn a_compile_adds_diagnostics_only_where_there_is_an_entry_point() {
    let count = |source: &str, flags: &str| {
        let fixture = Fixture::with(&[("main.hlsl", source)], flags);
        assert_eq!(fixture.analysis.diagnostics(), []);
        fixture.analysis.compile_diagnostics().len()
    };
    assert_eq!(
        count("float4 main(float2 uv) : SV_Target { return 0; }", ""),
        1
    );
    assert_eq!(
        count(
            "float4 main(float2 uv) : SV_Target { return 0; }",
            "-T ps_6_0"
        ),
        1
    );
    for flags in [
        "",
        "-T ps_6_0",
        "-T ps_6_0 -E main",
        "-E main",
        "-T lib_6_6",
    ] {
        assert_eq!(
            count("float helper(float x) { return x; }", flags),
            0,
            "{flags}"
        );
    }
}

#[test]
fn each_keystroke_gets_the_answers_that_a_fresh_compiler_gives() {
    let header = numbered(
        40,
        "struct S$ { float a; }; float f$(S$ s) { int n = 1.5; return s.a * n; }\n",
    );
    let typed = "struct L { float3 c; };\nfloat4 main(S3 s) : SV_Target {\n  if (f3(s) > 1) { L l = (L)0; }\n  return 0;\n}\n";
    let answers = |analysis: Analysis| -> (Vec<Diagnostic>, _) {
        (
            analysis.diagnostics().to_vec(),
            analysis.semantic_tokens("main.hlsl".as_ref()),
        )
    };

    let kept = Compiler::new();
    for length in 0..=typed.len() {
        let root = format!(
            "#include \"a.h\"\n{}float after() {{ return 1; }}",
            &typed[..length]
        );
        let files = Memory(vec![
            ("main.hlsl".into(), root),
            ("a.h".into(), header.clone()),
        ]);
        let fresh = answers(files.analyse(&Compiler::new(), ""));
        assert_eq!(
            answers(files.analyse(&kept, "")),
            fresh,
            "{}",
            &typed[..length]
        );
    }
}

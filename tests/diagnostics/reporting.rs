//! How reports are chosen, ordered and shown.

use serde_json::{Value, json};

use crate::support::Folder;

fn shown(source: &str, flags: &str) -> String {
    Folder::with(&[("a", source)])
        .run(&format!("check a {flags}"))
        .stderr
}

/// `line severity` for each report.
fn summary(source: &str, flags: &str) -> Vec<String> {
    let summarise = |line: &str| {
        let report: Value = serde_json::from_str(line).unwrap();
        format!(
            "{} {}",
            report["primary"]["span"]["line"],
            report["severity"].as_str().unwrap()
        )
    };
    shown(source, &format!("{flags} -fdiagnostics-format=json"))
        .lines()
        .map(summarise)
        .collect()
}

#[test]
fn every_stages_errors_come_in_source_order() {
    let source = "float f() {\n  int a = missing;\n  int b = 1\n  return b + absent;\n}\n#error stop\nstatic int c = 09;";
    assert_eq!(
        summary(source, ""),
        ["2 error", "3 error", "4 error", "6 error", "7 error"]
    );
}

#[test]
fn a_headers_errors_come_where_it_is_included() {
    let folder = Folder::with(&[
        ("a", "#error 1\n#include \"h\"\n#error 3"),
        ("h", "\n\n\n\n#error 2"),
    ]);
    let expected = "a:1:1: error: 1 [E0114]\nh:5:1: error: 2 [E0114]\na:2:10: note: included from here\na:3:1: error: 3 [E0114]\n";
    assert_eq!(
        folder.run("check a -fdiagnostics-format=clang").stderr,
        expected
    );
}

#[test]
fn a_statement_that_is_given_up_causes_no_other_error() {
    assert_eq!(
        summary(
            "float f() {\n  float a = * / 2 3;\n  float b = a;\n  return b + absent;\n}",
            ""
        ),
        ["2 error", "4 error"]
    );
}

#[test]
fn reports_stop_at_the_error_limit() {
    let source = "#error\n".repeat(30);
    assert_eq!(summary(&source, "").len(), 21);
    assert_eq!(
        summary(&source, "-ferror-limit=2"),
        ["1 error", "2 error", "null note"]
    );
    assert_eq!(summary(&source, "-ferror-limit=0").len(), 30);
}

#[test]
fn flags_hide_and_promote_warnings() {
    // DXC has the first warning and lacks the second.
    let source = "#define A 1\n#define A 2\n// \\\nlost";
    let cases: [(&str, &[&str]); 6] = [
        ("-Wno-such-thing", &["2 warning", "3 warning"]),
        ("-WX", &["2 error", "3 warning"]),
        (
            "-WX -Wno-error=macro-redefined -Werror=comment",
            &["2 warning", "3 error"],
        ),
        ("-WX -Wno-macro-redefined", &["3 warning"]),
        ("-Wno-comment -Wcomment", &["2 warning", "3 warning"]),
        ("-WX -no-warnings", &[]),
    ];
    for (flags, expected) in cases {
        assert_eq!(summary(source, flags), expected, "{flags}");
    }
}

#[test]
fn a_pragma_holds_until_it_is_popped() {
    let source = "#pragma dxc diagnostic push\n#pragma dxc diagnostic ignored \"-W#warnings\"\n#warning\n\
        #pragma dxc diagnostic error \"-W#warnings\"\n#warning\n#pragma dxc diagnostic pop\n#warning";
    assert_eq!(summary(source, ""), ["5 error", "7 warning"]);
}

#[test]
fn a_place_in_a_macro_shows_the_chain_that_led_there() {
    let header = "#define HALF(x) ((x) * 0.5q)\n#define QUARTER(x) HALF(x) / 2\n\nstatic float q = QUARTER(1);";
    let folder = Folder::with(&[("a", "\n#include \"h\""), ("h", header)]);
    insta::assert_snapshot!(folder.run("check a").stderr);
}

#[test]
fn a_line_directive_renames_the_place() {
    let report = shown(
        "#line 70 \"graph.node\"\nstatic int a",
        "-fdiagnostics-format=msvc",
    );
    assert!(
        report.starts_with("graph.node(70,13): error: expected `;` after `a` [E0200]\n"),
        "{report}"
    );
}

#[test]
fn an_include_in_the_wrong_case_is_named() {
    let folder = Folder::with(&[("a", "#include \"lib/lihgt.h\""), ("Lib/Light.h", "")]);
    assert!(
        folder
            .run("check a")
            .stderr
            .contains("did you mean `Lib/Light.h`?")
    );
}

#[test]
fn json_has_spans_and_edits() {
    let report: Value =
        serde_json::from_str(&shown("/* é */ static int a", "-fdiagnostics-format=json")).unwrap();
    let span = json!({"file": "a", "line": 1, "column": 21, "end_line": 1, "end_column": 21});
    assert_eq!(
        (&report["version"], &report["code"]),
        (&json!(1), &json!("E0200"))
    );
    assert_eq!(report["edits"], json!([{"span": span, "replacement": ";"}]));
}

#[test]
fn the_caret_lines_up_under_tabs_and_wide_characters() {
    let report = shown("\t/* 影 */ static int a = 08;", "");
    let column = |mark: &str| {
        let line = report
            .lines()
            .skip(2)
            .find(|line| line.contains(mark))
            .unwrap();
        line[..line.find(mark).unwrap()]
            .replace('影', "..")
            .chars()
            .count()
    };
    assert_eq!(column("08"), column("^^"), "{report}");
}

#[test]
fn a_very_long_line_is_cut_round_the_error() {
    let report = shown(
        &format!("static int a = {0}08 + {0}1;", "1 + ".repeat(1000)),
        "",
    );
    assert!(
        report.contains("a:1:4016") && report.contains("+ 08 +") && report.len() < 1000,
        "{report}"
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    for format in ["rich", "clang", "msvc", "json"] {
        let report = shown(
            "#error \x1b[2J\x07\u{9b}\u{202e}\rx",
            &format!("-fdiagnostics-format={format}"),
        );
        assert!(
            report.contains("[2J")
                && !report.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}', '\r']),
            "{report:?}"
        );
    }
}

#[test]
fn colour_needs_a_terminal_or_the_flag() {
    assert!(!shown("#error", "").contains('\x1b'));
    assert!(shown("#error", "--color always").contains("\x1b["));
}

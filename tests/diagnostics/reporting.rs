//! Which diagnostics are reported, in what order, and how each format shows them.

use serde_json::{Value as Json, json};

use crate::command_line::{assert_contains, assert_starts_with};
use crate::support::Folder;

/// Returns what `hlslc check` prints for a source file, whose name is `a`.
fn check(source: &str, flags: &str) -> String {
    let folder = Folder::with(&[("a", source)]);
    folder.run(&format!("check a {flags}")).stderr
}

/// Returns the line and the severity of each diagnostic, such as `2 error`. The line is `null` for
/// a diagnostic without a location.
fn summary(source: &str, flags: &str) -> Vec<String> {
    let mut summary = Vec::new();
    for text in check(source, &format!("{flags} -fdiagnostics-format=json")).lines() {
        let diagnostic: Json = serde_json::from_str(text).unwrap();
        let line = &diagnostic["primary"]["span"]["line"];
        let severity = diagnostic["severity"].as_str().unwrap();
        summary.push(format!("{line} {severity}"));
    }
    summary
}

#[test]
fn the_errors_of_all_stages_come_in_source_order() {
    let source = "\
        float f() {
            int a = missing;
            int b = 1
            return b + absent;
        }
        #error stop
        static int c = 09;";
    assert_eq!(
        summary(source, ""),
        ["2 error", "3 error", "4 error", "6 error", "7 error"]
    );
}

#[test]
fn the_errors_of_a_header_come_where_it_is_included() {
    let folder = Folder::with(&[
        ("a", "#error 1\n#include \"h\"\n#error 3"),
        ("h", "\n\n\n\n#error 2"),
    ]);
    assert_eq!(
        folder.run("check a -fdiagnostics-format=clang").stderr,
        "a:1:1: error: 1 [E0114]\n\
         h:5:1: error: 2 [E0114]\n\
         a:2:10: note: included from here\n\
         a:3:1: error: 3 [E0114]\n"
    );
}

#[test]
fn a_declaration_that_cannot_be_parsed_causes_no_error_where_it_is_used() {
    let source = "\
        float f() {
            float a = * / 2 3;
            float b = a;
            return b + absent;
        }";
    assert_eq!(summary(source, ""), ["2 error", "4 error"]);
}

#[test]
fn diagnostics_stop_at_the_error_limit() {
    let source = "#error\n".repeat(30);
    // The default limit is 20 errors. A note follows the last one.
    assert_eq!(summary(&source, "").len(), 21);
    assert_eq!(
        summary(&source, "-ferror-limit=2"),
        ["1 error", "2 error", "null note"]
    );
    assert_eq!(summary(&source, "-ferror-limit=0").len(), 30);
}

#[test]
fn flags_hide_warnings_and_turn_them_into_errors() {
    // Line 2 gives `-Wmacro-redefined`, and line 3 gives `-Wcomment`. DXC has only the first, so
    // `-WX` leaves the second a warning.
    let source = r"#define A 1
        #define A 2
        // \
        lost";
    let with = |flags| summary(source, flags);

    assert_eq!(with("-Wno-such-thing"), ["2 warning", "3 warning"]);
    assert_eq!(with("-WX"), ["2 error", "3 warning"]);
    assert_eq!(
        with("-WX -Wno-error=macro-redefined -Werror=comment"),
        ["2 warning", "3 error"]
    );
    assert_eq!(with("-WX -Wno-macro-redefined"), ["3 warning"]);
    assert_eq!(with("-Wno-comment -Wcomment"), ["2 warning", "3 warning"]);
    assert!(with("-WX -no-warnings").is_empty());
}

#[test]
fn a_diagnostic_pragma_holds_until_it_is_popped() {
    let source = r#"#pragma dxc diagnostic push
        #pragma dxc diagnostic ignored "-W#warnings"
        #warning
        #pragma dxc diagnostic error "-W#warnings"
        #warning
        #pragma dxc diagnostic pop
        #warning"#;
    assert_eq!(summary(source, ""), ["5 error", "7 warning"]);
}

#[test]
fn an_error_in_a_macro_shows_the_chain_of_expansions() {
    let header = "\
        #define HALF(x) ((x) * 0.5q)\n\
        #define QUARTER(x) HALF(x) / 2\n\
        \n\
        static float q = QUARTER(1);";
    let folder = Folder::with(&[("a", "\n#include \"h\""), ("h", header)]);
    insta::assert_snapshot!(folder.run("check a").stderr);
}

#[test]
fn a_line_directive_changes_the_reported_file_and_line() {
    let source = "#line 70 \"graph.node\"\nstatic int a";
    assert_starts_with(
        &check(source, "-fdiagnostics-format=msvc"),
        "graph.node(70,13): error: expected `;` after `a` [E0200]\n",
    );
}

#[test]
fn a_misspelt_include_in_the_wrong_case_gets_a_suggestion() {
    let folder = Folder::with(&[("a", "#include \"lib/lihgt.h\""), ("Lib/Light.h", "")]);
    assert_contains(&folder.run("check a").stderr, "did you mean `Lib/Light.h`?");
}

#[test]
fn json_has_spans_and_edits() {
    // Columns count characters, and `é` has two bytes.
    let text = check("/* é */ static int a", "-fdiagnostics-format=json");
    let diagnostic: Json = serde_json::from_str(&text).unwrap();
    assert_eq!(diagnostic["version"], 1);
    assert_eq!(diagnostic["code"], "E0200");

    let span = json!({"file": "a", "line": 1, "column": 21, "end_line": 1, "end_column": 21});
    let edit = json!({"span": span, "replacement": ";"});
    assert_eq!(diagnostic["edits"], json!([edit]));
}

#[test]
fn the_caret_lines_up_under_tabs_and_wide_characters() {
    let report = check("\t/* 影 */ static int a = 08;", "");
    let column_of = |text: &str| {
        // The source is quoted after the message and the location.
        let mut quoted_lines = report.lines().skip(2);
        let (before, _) = quoted_lines.find_map(|line| line.split_once(text)).unwrap();
        // A terminal gives the wide character two columns.
        before.replace('影', "..").chars().count()
    };
    assert_eq!(column_of("08"), column_of("^^"), "{report}");
}

#[test]
fn a_very_long_line_is_quoted_only_round_the_error() {
    let terms = "1 + ".repeat(1000);
    let report = check(&format!("static int a = {terms}08 + {terms}1;"), "");
    assert_contains(&report, "a:1:4016");
    assert_contains(&report, "+ 08 +");
    assert!(report.len() < 1000, "{report}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let source = "#error \x1b[2J\x07\u{9b}\u{202e}\rx";
    let control_characters = ['\x1b', '\x07', '\u{9b}', '\u{202e}', '\r'];
    for format in ["rich", "clang", "msvc", "json"] {
        let report = check(source, &format!("-fdiagnostics-format={format}"));
        assert_contains(&report, "[2J");
        assert!(!report.contains(control_characters), "{report:?}");
    }
}

#[test]
fn colour_needs_a_terminal_or_the_flag() {
    assert!(!check("#error", "").contains('\x1b'));
    assert!(check("#error", "--color always").contains("\x1b["));
}

//! Positions in each encoding and with each line end, and names of files that need escapes.

use serde_json::json;

use super::editor::{Editor, list, range, summary};
use crate::support::Folder;

fn editor_in(encoding: &str, folder: Folder) -> Editor {
    let general = json!({"positionEncodings": ["unheard-of", encoding]});
    let editor = Editor::start(folder, "", json!({"general": general}));
    assert_eq!(editor.server["positionEncoding"], encoding);
    editor
}

#[test]
fn columns_count_the_units_of_the_agreed_encoding() {
    // The comment has one character of two bytes, and one of four.
    let source = "static int a; /*é😀*/ static int b = oops;";
    for (encoding, extra) in [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)] {
        let mut editor = editor_in(encoding, Folder::with(&[("a.hlsl", source)]));
        let unknown = range(0, 34 + extra, 38 + extra);
        assert_eq!(editor.open("a.hlsl")[0]["range"], unknown, "{encoding}");
        assert_eq!(editor.edit("a.hlsl", unknown, "a"), json!([]), "{encoding}");
        let definition = editor.query("definition", "a.hlsl", 0, 34 + extra);
        assert_eq!(definition["range"], range(0, 11, 12), "{encoding}");
    }
}

#[test]
fn every_kind_of_line_end_ends_a_line() {
    for end in ["\n", "\r\n", "\r"] {
        let source = [
            "#define A \\",
            "  1",
            "#line 70 \"other\"",
            "static int b = oops;",
        ]
        .join(end);
        let mut editor = Editor::with(&[("a.hlsl", &source)]);
        assert_eq!(
            editor.open("a.hlsl")[0]["range"],
            range(3, 15, 19),
            "{end:?}"
        );
        // A column beyond the line stops before the line's end.
        let shown = editor.edit("a.hlsl", range(1, 2, 99), "2");
        assert_eq!(shown[0]["range"], range(3, 15, 19), "{end:?}");
    }
}

#[test]
fn the_changes_of_one_edit_apply_in_order() {
    let mut editor = Editor::with(&[]);
    editor.open_with("new.hlsl", "");
    let two_lines =
        json!({"start": {"line": 0, "character": 7}, "end": {"line": 1, "character": 0}});
    let changes = json!([
        {"text": "static junk\nint a = 1;"},
        {"range": two_lines, "text": ""},
        {"range": range(9, 0, 0), "text": "\r\nstatic int b = a + c;"},
    ]);
    editor.change("new.hlsl", changes);
    assert_eq!(summary(&editor.diagnostics("new.hlsl")), ["1:E0300"]);
}

#[test]
fn a_byte_order_mark_counts_only_where_the_editor_sends_it() {
    let mut editor = Editor::with(&[("h.hlsli", "\u{feff}static int a;")]);
    let shown = editor.open_with(
        "a.hlsl",
        "\u{feff}#include \"h.hlsli\" x\nstatic int b = a;",
    );
    assert_eq!(list(&shown).len(), 1);
    assert_eq!(shown[0]["range"], range(0, 20, 21));
    assert_eq!(
        editor.query("definition", "a.hlsl", 1, 15)["range"],
        range(0, 11, 12)
    );
}

#[test]
fn a_file_that_is_not_utf_8_has_the_columns_that_an_editor_shows() {
    let utf_16 = "\u{feff}/*é*/static int a;".encode_utf16();
    let utf_16: Vec<u8> = utf_16.flat_map(u16::to_le_bytes).collect();
    for bytes in [&b"/*\xe9*/static int a;"[..], &utf_16] {
        for (encoding, column) in [("utf-8", 17), ("utf-16", 16)] {
            let folder = Folder::with(&[("a.hlsl", "#include \"h.hlsli\"\nstatic int b = a;")]);
            folder.write("h.hlsli", bytes);
            let definition = editor_in(encoding, folder).query("definition", "a.hlsl", 1, 15);
            assert_eq!(definition["range"], range(0, column, column + 1));
        }
    }
}

#[test]
fn names_with_spaces_and_percent_signs_survive_both_ways() {
    let mut editor = Editor::with(&[
        (
            "my shaders/a%20é.hlsl",
            "#include \"../100% #1.hlsli\"\nstatic int b = a;",
        ),
        ("100% #1.hlsli", "static int a;"),
    ]);
    assert_eq!(editor.open("my shaders/a%20é.hlsl"), json!([]));
    let definition = editor.query("definition", "my shaders/a%20é.hlsl", 1, 15);
    assert_eq!(definition["uri"], editor.uri("") + "100%25%20%231.hlsli");
}

#[test]
fn a_document_that_has_no_file_is_checked_too() {
    let mut editor = Editor::with(&[("h.hlsli", "static int a;")]);
    let text = "#include \"h.hlsli\"\nstatic int b = a + oops;";
    let item =
        json!({"uri": "untitled:Untitled-1", "languageId": "hlsl", "version": 1, "text": text});
    editor
        .client
        .notify("textDocument/didOpen", json!({"textDocument": item}));
    let published = editor
        .client
        .wait_for(|message| message["params"]["uri"] == item["uri"]);
    assert_eq!(summary(&published["params"]["diagnostics"]), ["1:E0300"]);
}

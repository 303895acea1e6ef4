//! When diagnostics are published, where they point, and through which file a header is checked.

use serde_json::json;

use super::editor::{Editor, range, summary};

const USES_HEADER: &str = "#include \"h.hlsli\"\nstatic int b = a;";

#[test]
fn a_diagnostic_has_its_code_its_related_place_and_a_fix_that_cures_it() {
    let mut editor = Editor::with(&[("a.hlsl", "static int color;\nstatic int b = colour;")]);
    let error = editor.open("a.hlsl")[0].take();
    assert_eq!(
        (&error["code"], &error["severity"]),
        (&json!("E0300"), &json!(1))
    );
    assert_eq!(
        error["relatedInformation"][0]["location"]["range"],
        range(0, 11, 16)
    );

    let mut params = editor.at("a.hlsl", 0, 0);
    params["range"] = range(0, 0, 0);
    assert_eq!(editor.result("codeAction", params.clone()), json!([]));
    params["range"] = range(1, 0, 0);
    let action = editor.result("codeAction", params)[0].take();
    let edit = &action["edit"]["changes"][editor.uri("a.hlsl")][0];
    let shown = editor.edit(
        "a.hlsl",
        edit["range"].clone(),
        edit["newText"].as_str().unwrap(),
    );
    assert_eq!(shown, json!([]));
}

#[test]
fn an_unsaved_header_counts_for_its_includers_until_it_is_closed() {
    let mut editor = Editor::with(&[("a.hlsl", USES_HEADER), ("h.hlsli", "static int a;")]);
    assert_eq!(editor.open("a.hlsl"), json!([]));
    editor.open("h.hlsli");
    editor.edit("h.hlsli", range(0, 11, 12), "renamed");
    assert_eq!(summary(&editor.diagnostics("a.hlsl")), ["1:E0300"]);
    editor
        .client
        .wait_for(|message| message["method"] == "workspace/semanticTokens/refresh");

    editor.close("h.hlsli");
    assert_eq!(editor.diagnostics("a.hlsl"), json!([]));
}

#[cfg(unix)]
#[test]
fn an_unsaved_header_counts_under_any_path_to_it() {
    let mut editor = Editor::with(&[("real/a.hlsl", USES_HEADER), ("real/h.hlsli", "")]);
    std::os::unix::fs::symlink("real", editor.folder.path("link")).unwrap();
    editor.open_with("link/h.hlsli", "static int a;");
    assert_eq!(editor.open("real/a.hlsl"), json!([]));
    let definition = editor.query("definition", "real/a.hlsl", 1, 15);
    assert_eq!(definition["uri"], editor.uri("link/h.hlsli"));
}

#[test]
fn the_errors_of_a_header_show_once_on_its_include_and_go_when_the_file_is_closed() {
    let header = "static int a = one;\nstatic int c = two;";
    let mut editor = Editor::with(&[("a.hlsl", USES_HEADER), ("h.hlsli", header)]);
    let shown = editor.open("a.hlsl");
    assert_eq!(summary(&shown), ["0:E0300"]);
    assert_eq!(shown[0]["range"], range(0, 9, 18));
    let related = json!([shown[0]["relatedInformation"][0]["location"]]);
    assert_eq!(editor.places(&related), ["h.hlsli:0:15"]);

    editor.close("a.hlsl");
    assert_eq!(editor.diagnostics("a.hlsl"), json!([]));
}

#[test]
fn a_file_that_appears_or_changes_on_the_disk_is_seen_without_a_notification() {
    let mut editor = Editor::with(&[("a.hlsl", USES_HEADER)]);
    assert_eq!(summary(&editor.open("a.hlsl")), ["0:E0110"]);
    editor.folder.write("h.hlsli", "static int other;");
    assert_eq!(summary(&editor.diagnostics("a.hlsl")), ["1:E0300"]);
    editor.folder.write("h.hlsli", "static int a;");
    assert_eq!(editor.diagnostics("a.hlsl"), json!([]));
}

#[test]
fn the_errors_of_an_entry_point_come_after_a_pause_and_then_stay() {
    let mut editor = Editor::with(&[("a.hlsl", "[numthreads(8, 8, 1)] void main() {}\n")]);
    assert_eq!(editor.open("a.hlsl"), json!([]));
    assert_eq!(editor.edit("a.hlsl", range(0, 12, 13), "800"), json!([]));
    assert_eq!(summary(&editor.diagnostics("a.hlsl")), ["0:E0503"]);
    assert_eq!(
        summary(&editor.edit("a.hlsl", range(1, 0, 0), "// More")),
        ["0:E0503"]
    );
}

#[test]
fn a_header_that_cannot_stand_alone_is_checked_as_its_includer_sees_it() {
    let header =
        "#ifndef COUNT\n#error define it\n#endif\nfloat shade(Light l) { return l.power * COUNT; }";
    let mut editor = Editor::with(&[
        (
            "broken.hlsl",
            "#include \"gone.h\"\n#define COUNT 1\n#include \"inc/shade.hlsli\"",
        ),
        (
            "lit.hlsl",
            "#define COUNT 2\nstruct Light { float power; };\n#include \"inc/all.h\"",
        ),
        ("inc/all.h", "#include \"shade.hlsli\""),
        ("inc/shade.hlsli", header),
    ]);
    assert_eq!(editor.open("inc/shade.hlsli"), json!([]));
    let definition = json!([editor.query("definition", "inc/shade.hlsli", 3, 33)]);
    assert_eq!(editor.places(&definition), ["lit.hlsl:1:21"]);
    let shown = editor.edit("inc/shade.hlsli", range(3, 32, 37), "watts");
    assert_eq!(summary(&shown), ["3:E0301"]);
}

#[test]
fn a_header_is_seen_through_the_includer_that_is_opened() {
    let shader = |ty: &str| format!("static {ty} value;\n#include \"h.hlsli\"");
    let mut editor = Editor::with(&[
        ("a.hlsl", &shader("float4")),
        ("b.hlsl", &shader("float2")),
        (
            "h.hlsli",
            "float f() { return value.x; }\nfloat4 g() { return value.w; }",
        ),
    ]);
    assert_eq!(editor.open("h.hlsli"), json!([]));
    editor.open("b.hlsl");
    assert_eq!(summary(&editor.diagnostics("h.hlsli")), ["1:E0405"]);
}

#[test]
fn an_includer_that_skips_a_mistake_does_not_hide_it() {
    let mut editor = Editor::with(&[
        ("a.hlsl", "#define FAST\n#include \"h.hlsli\""),
        ("h.hlsli", "#ifndef FAST\nstatic int a = oops;\n#endif"),
    ]);
    assert_eq!(summary(&editor.open("h.hlsli")), ["1:E0300"]);
}

//! References, rename and symbols across the files of a workspace, open or not.

use serde_json::{Value, json};

use super::editor::{Editor, list, range};

/// Two shaders that share a header, a header that cannot stand alone, and an unrelated shader.
fn project() -> Editor {
    Editor::with(&[
        ("lib/fog.hlsli", "float fog(float depth) { return depth; }"),
        ("lib/part.hlsli", "float part() { return fog(SCALE); }"),
        (
            "sky.hlsl",
            "#include \"lib/fog.hlsli\"\nfloat sky() { return fog(1); }",
        ),
        (
            "water/sea.hlsl",
            "#define SCALE 2\n#include \"../lib/fog.hlsli\"\n#include \"../lib/part.hlsli\"\nstatic int mist;",
        ),
        ("other.hlsl", "float fog(int unrelated) { return fog(0); }"),
    ])
}

fn rename(editor: &mut Editor, mut params: Value, new_name: &str) -> Value {
    params["newName"] = new_name.into();
    editor.client.request("textDocument/rename", params)
}

/// The start of each edit of a rename's reply, as `name:line:column`, in order.
fn edited_places(editor: &Editor, reply: &Value) -> Vec<String> {
    let mut places = Vec::new();
    let changes = reply["result"]["changes"].as_object();
    for (uri, edits) in changes.unwrap_or_else(|| panic!("{reply}")) {
        places.extend(
            list(edits)
                .iter()
                .map(|edit| editor.place(uri, &edit["range"])),
        );
    }
    places
}

#[test]
fn references_reach_the_files_that_are_not_open() {
    let mut editor = project();
    editor.open("sky.hlsl");
    editor.edit("sky.hlsl", range(1, 0, 0), "\n");
    let found = editor.query("references", "sky.hlsl", 2, 22);
    let expected = ["lib/fog.hlsli:0:6", "lib/part.hlsli:0:22", "sky.hlsl:2:21"];
    assert_eq!(editor.places(&found), expected);

    editor.folder.write(
        "new.hlsl",
        "#include \"lib/fog.hlsli\"\nstatic float a = fog(0);",
    );
    let mut params = editor.at("sky.hlsl", 2, 22);
    params["context"]["includeDeclaration"] = false.into();
    let found = editor.result("references", params);
    let expected = ["lib/part.hlsli:0:22", "new.hlsl:1:17", "sky.hlsl:2:21"];
    assert_eq!(editor.places(&found), expected);
}

#[test]
fn a_rename_edits_every_file_or_is_refused_for_a_clash_in_any() {
    let mut editor = project();
    editor.open("sky.hlsl");
    assert_eq!(
        editor.query("prepareRename", "sky.hlsl", 1, 22),
        range(1, 21, 24)
    );
    let at_fog = editor.at("sky.hlsl", 1, 22);

    let reply = rename(&mut editor, at_fog.clone(), "haze");
    let expected = ["lib/fog.hlsli:0:6", "lib/part.hlsli:0:22", "sky.hlsl:1:21"];
    assert_eq!(edited_places(&editor, &reply), expected);

    for (new_name, reason) in [("mist", "clash"), ("float", "cannot be a name")] {
        let reply = rename(&mut editor, at_fog.clone(), new_name);
        assert!(
            reply["error"]["message"].to_string().contains(reason),
            "{reply}"
        );
    }
}

#[test]
fn a_name_that_each_shader_declares_for_a_header_is_renamed_in_all() {
    let shader = "#define SIZE 2\n#include \"h.hlsli\"";
    let mut editor = Editor::with(&[
        ("a.hlsl", shader),
        ("b.hlsl", shader),
        ("h.hlsli", "static int items[SIZE];"),
    ]);
    let at_size = editor.at("a.hlsl", 0, 9);
    let reply = rename(&mut editor, at_size, "LENGTH");
    let expected = ["a.hlsl:0:8", "b.hlsl:0:8", "h.hlsli:0:17"];
    assert_eq!(edited_places(&editor, &reply), expected);
}

#[test]
fn the_workspaces_symbols_are_found_by_a_part_of_their_name() {
    let mut editor = project();
    let search = |editor: &mut Editor, query: &str| {
        let reply = editor
            .client
            .request("workspace/symbol", json!({"query": query}));
        let locations = list(&reply["result"])
            .iter()
            .map(|found| found["location"].clone());
        editor.places(&locations.collect())
    };
    assert_eq!(
        search(&mut editor, "FOG"),
        ["lib/fog.hlsli:0:6", "other.hlsl:0:6"]
    );
    assert_eq!(search(&mut editor, "mst"), ["water/sea.hlsl:3:11"]);
    assert_eq!(search(&mut editor, "part"), ["lib/part.hlsli:0:6"]);

    editor.open_with("other.hlsl", "static int cloud;");
    assert_eq!(search(&mut editor, "fog"), ["lib/fog.hlsli:0:6"]);
}

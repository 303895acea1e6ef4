//! Each request about one document, in the protocol's shapes.

use serde_json::{Value, json};

use super::editor::{Editor, list, range};

const SHADER: &str = "\
cbuffer Camera {
    float3 eye;
    float4x4 view;
};
Texture2D image; SamplerState linearly;
#if 0
skipped
#endif
float4 shade(float2 uv) {
    uv *= 2;
    return image.SampleLevel(linearly, uv, eye.x);
}
";

fn editor() -> Editor {
    let mut editor = Editor::with(&[("a.hlsl", SHADER), ("inc/h.hlsli", "")]);
    assert_eq!(editor.open("a.hlsl"), json!([]));
    editor
}

fn field<'v>(items: &'v Value, name: &str) -> Vec<&'v Value> {
    list(items).iter().map(|item| &item[name]).collect()
}

#[test]
fn hover_and_highlights_mark_the_name() {
    let mut editor = editor();
    let hover = editor.query("hover", "a.hlsl", 10, 44);
    assert_eq!(hover["range"], range(10, 43, 46));
    assert_eq!(hover["contents"]["kind"], "markdown");
    assert!(
        hover["contents"]["value"]
            .to_string()
            .contains("float3 eye")
    );

    // The kinds are text, write and read.
    let highlights = editor.query("documentHighlight", "a.hlsl", 9, 4);
    assert_eq!(field(&highlights, "kind"), [1, 3, 2]);
}

#[test]
fn the_outline_is_a_tree_and_blocks_fold() {
    let mut editor = editor();
    let symbols = editor.query("documentSymbol", "a.hlsl", 0, 0);
    assert_eq!(
        field(&symbols, "name"),
        ["Camera", "image", "linearly", "shade"]
    );
    assert_eq!(field(&symbols[0]["children"], "name"), ["eye", "view"]);
    assert_eq!(symbols[3]["selectionRange"], range(8, 7, 12));

    let folds = editor.query("foldingRange", "a.hlsl", 0, 0);
    assert_eq!(field(&folds, "startLine"), [0, 5, 8]);
}

#[test]
fn hints_are_given_for_the_range_that_is_asked_for() {
    let mut editor = editor();
    let mut params = editor.at("a.hlsl", 0, 0);
    params["range"] = range(2, 0, 99);
    let hints = editor.result("inlayHint", params);
    assert_eq!(list(&hints).len(), 1, "{hints}");
    assert!(hints[0]["label"].to_string().contains("16"), "{hints}");
}

#[test]
fn semantic_tokens_decode_to_the_names_and_the_inactive_lines() {
    let mut editor = editor();
    let data = editor.query("semanticTokens/full", "a.hlsl", 0, 0)["data"].take();
    let numbers: Vec<usize> = serde_json::from_value(data).unwrap();
    let types = &editor.server["semanticTokensProvider"]["legend"]["tokenTypes"];

    let lines: Vec<&str> = SHADER.lines().collect();
    let mut line = 0;
    let mut column = 0;
    let mut tokens = Vec::new();
    for &[lines_down, columns_on, length, kind, _modifiers] in numbers.as_chunks().0 {
        line += lines_down;
        column = if lines_down == 0 {
            column + columns_on
        } else {
            columns_on
        };
        tokens.push((
            &lines[line][column..][..length],
            types[kind].as_str().unwrap(),
        ));
    }
    for expected in [
        ("skipped", "comment"),
        ("shade", "function"),
        ("uv", "parameter"),
    ] {
        assert!(tokens.contains(&expected), "{tokens:?}");
    }
}

#[test]
fn half_typed_code_has_completions_and_a_signature() {
    let mut editor = editor();
    editor.edit("a.hlsl", range(9, 4, 99), "image.Sam");
    let items = editor.query("completion", "a.hlsl", 9, 13);
    let item = list(&items)
        .iter()
        .find(|item| item["label"] == "SampleLevel");
    assert_eq!(item.unwrap()["textEdit"]["range"], range(9, 10, 13));

    editor.edit("a.hlsl", range(9, 4, 99), "shade(");
    let help = editor.query("signatureHelp", "a.hlsl", 9, 10);
    let signature = &help["signatures"][0];
    let [start, end]: [usize; 2] =
        serde_json::from_value(signature["parameters"][0]["label"].clone()).unwrap();
    assert_eq!(
        &signature["label"].as_str().unwrap()[start..end],
        "float2 uv"
    );
    assert_eq!(help["activeParameter"], 0);
}

#[test]
fn a_trigger_character_that_is_an_operator_opens_no_list() {
    let mut editor = editor();
    for (line, opens_list) in [
        ("#include \"inc/", true),
        ("uv = uv /", false),
        ("uv[", false),
    ] {
        editor.edit("a.hlsl", range(9, 0, 99), line);
        let mut params = editor.at("a.hlsl", 9, line.len() as u32);
        params["context"] = json!({"triggerKind": 2, "triggerCharacter": &line[line.len() - 1..]});
        assert_eq!(
            editor.result("completion", params).is_array(),
            opens_list,
            "{line}"
        );
    }
}

//! `shadertoolsconfig.json`, the server's own flags, and what happens with neither.

use serde_json::json;

use super::editor::{Editor, full_capabilities, list, range, summary};
use crate::support::Folder;

const SETTINGS: &str = "shadertoolsconfig.json";

/// A shader that has an error unless the preprocessor finds `condition` true.
fn requiring(condition: &str) -> String {
    format!("#if !({condition})\n#error\n#endif\n")
}

#[test]
fn every_key_applies_in_a_file_as_people_save_it() {
    let settings = "\u{feff}// Ours.\r\n{\r\n\
        \"hlsl.preprocessorDefinitions\": {\"A\": \"1 + 1\", \"B\": 3, \"EMPTY\": \"\", \"F(x)\": \"x\"},\r\n\
        \"hlsl.additionalIncludeDirectories\": [\".\\\\lib\\\\inc\", /* and so on */],\r\n\
        \"hlsl.virtualDirectoryMappings\": {\"/Engine\": \"../engine\"},\r\n\
        \"hlslc.flags\": [\"-spirv\", \"-HV 2018\", \"-I\", \"more\"],\r\n\
        \"another.tool\": 1,\r\n}";
    let source = requiring("A == 2 && B == F(3) EMPTY && __spirv__ && __HLSL_VERSION == 2018")
        + "#include <one.h>\n#include \"/Engine/two.h\"\n#include <three.h>";
    let mut editor = Editor::with(&[
        ("game/shadertoolsconfig.json", settings),
        ("game/shaders/a.hlsl", &source),
        ("game/lib/inc/one.h", ""),
        ("engine/two.h", ""),
        ("game/more/three.h", ""),
    ]);
    assert_eq!(editor.open("game/shaders/a.hlsl"), json!([]));
    assert!(editor.client.unclaimed.is_empty());
}

#[test]
fn a_nearer_file_wins_and_root_ends_the_search() {
    let settings = |is_root: bool, definitions: &str| {
        format!(
            r#"{{"root": {is_root}, "hlsl.preprocessorDefinitions": {{{definitions}}},
                "hlsl.additionalIncludeDirectories": ["inc"]}}"#
        )
    };
    let source = "#include <h.h>\n".to_owned() + &requiring("NEAR && A == 2 && B && !defined C");
    let mut editor = Editor::with(&[
        (SETTINGS, &settings(false, r#""C": "1""#)),
        (
            "x/shadertoolsconfig.json",
            &settings(true, r#""A": "1", "B": "1""#),
        ),
        ("x/inc/h.h", "#define NEAR 0"),
        (
            "x/y/shadertoolsconfig.json",
            &settings(false, r#""A": "2""#),
        ),
        ("x/y/inc/h.h", "#define NEAR 1"),
        ("x/y/a.hlsl", &source),
    ]);
    assert_eq!(editor.open("x/y/a.hlsl"), json!([]));
}

#[test]
fn a_bad_setting_is_reported_in_its_file_and_the_others_still_apply() {
    for (property, marked, message) in [
        (r#""root": "yes""#, r#""yes""#, "expected `true` or `false`"),
        (
            r#""hlsl.additionalIncludeDirectories": "inc""#,
            r#""inc""#,
            "a list of folders",
        ),
        (
            r#""hlsl.additionalIncludeDirectories": ["gone"]"#,
            r#""gone""#,
            "there is no folder",
        ),
        (
            r#""hlsl.virtualDirectoryMappings": {"/E": 1}"#,
            "1",
            "expected a string",
        ),
        (
            r#""hlsl.preprocessorDefinitions": {"a b": ""}"#,
            r#""a b""#,
            "name of a macro",
        ),
        (
            r#""hlslc.flag": []"#,
            r#""hlslc.flag""#,
            "did you mean `hlslc.flags`",
        ),
        (
            r#""hlslc.flags": ["-Zi", "-spriv"]"#,
            r#""-spriv""#,
            "-spirv",
        ),
        (
            r#""hlslc.flags": ["-T", "ps_9_9"]"#,
            r#""-T""#,
            "there is no profile",
        ),
        (
            r#""hlslc.flags": "-Zpr -Zpc""#,
            r#""-Zpr -Zpc""#,
            "contradict",
        ),
    ] {
        let text = format!("{{\"hlsl.preprocessorDefinitions\": {{\"A\": \"1\"}},\n{property}}}");
        let mut editor = Editor::with(&[(SETTINGS, &text), ("a.hlsl", &requiring("A"))]);
        assert_eq!(editor.open("a.hlsl"), json!([]), "{property}");

        let shown = editor.diagnostics(SETTINGS);
        let start = property.rfind(marked).unwrap() as u32;
        assert_eq!(list(&shown).len(), 1, "{shown}");
        assert_eq!(
            shown[0]["range"],
            range(1, start, start + marked.len() as u32),
            "{shown}"
        );
        assert!(shown[0]["message"].to_string().contains(message), "{shown}");
    }
}

#[test]
fn settings_apply_as_they_are_typed_or_saved() {
    let broken = "{\"hlslc.flags\": [\"-DA\"]\n";
    let mut editor = Editor::with(&[(SETTINGS, broken), ("a.hlsl", &requiring("A"))]);
    assert_eq!(summary(&editor.open("a.hlsl")), ["1:E0114"]);
    assert_eq!(list(&editor.diagnostics(SETTINGS)).len(), 1);

    editor.open(SETTINGS);
    assert_eq!(editor.edit(SETTINGS, range(1, 0, 0), "}"), json!([]));
    assert_eq!(editor.diagnostics("a.hlsl"), json!([]));

    editor.close(SETTINGS);
    assert_eq!(summary(&editor.diagnostics("a.hlsl")), ["1:E0114"]);
    editor.folder.write(SETTINGS, broken.to_owned() + "}");
    assert_eq!(editor.diagnostics("a.hlsl"), json!([]));
}

#[test]
fn the_servers_own_flags_apply_to_every_file() {
    let source = requiring("A") + "#include <one.h>\n#include \"/E/two.h\"";
    let folder = Folder::with(&[("x/a.hlsl", &source), ("inc/one.h", ""), ("e/two.h", "")]);
    let flags = "-DA -I inc --virtual-dir /E=e";
    let mut editor = Editor::start(folder, flags, full_capabilities());
    assert_eq!(editor.open("x/a.hlsl"), json!([]));
}

#[test]
fn without_settings_the_includes_and_the_flags_are_guessed() {
    let source = "#include \"lib/h.h\"\nfloat16_t f(uint64_t at) { return vk::RawBufferLoad<float16_t>(at); }";
    let mut editor = Editor::with(&[("x/a.hlsl", source), ("lib/h.h", "")]);
    assert_eq!(editor.open("x/a.hlsl"), json!([]));
    editor.folder.write(SETTINGS, "{}");
    assert_eq!(summary(&editor.diagnostics("x/a.hlsl"))[0], "0:E0110");
}

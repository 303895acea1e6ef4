//! `--virtual-dir` maps the start of a header's name to a folder.

use crate::support::Folder;

fn engine() -> Folder {
    Folder::with(&[
        ("engine/Common.ush", "#include \"Near.ush\""),
        ("engine/Near.ush", "int near;"),
        ("engine/Generated/Material.ush", "int general;"),
        ("built/Material.ush", "int specific;"),
        (
            "a.hlsl",
            "#include \"/Engine/Common.ush\"\n#include </Engine/Generated/Material.ush>",
        ),
        ("other.hlsl", "#include \"/EngineCommon.ush\""),
    ])
}

#[test]
fn the_longest_name_that_matches_is_searched_first() {
    let folder = engine();
    let flags = "--virtual-dir /Engine/Generated/=built --virtual-dir /Engine=engine";
    folder.passes(&format!("a.hlsl -P -Fi out {flags}"));
    let text = folder.text("out");
    assert!(text.contains("near") && text.contains("specific"), "{text}");
}

#[test]
fn a_name_matches_only_whole_folders() {
    let arguments = "check other.hlsl --virtual-dir /Engine=engine";
    engine().fails(arguments, 1, &["cannot find `/EngineCommon.ush`"]);
}

#[test]
fn mistakes_in_a_mapping_are_explained() {
    let folder = engine();
    folder.fails(
        "check a.hlsl --virtual-dir /Engine=wrong",
        1,
        &["maps it to `wrong"],
    );
    folder.fails(
        "check a.hlsl --virtual-dir engine",
        2,
        &["a name, `=` and a folder"],
    );
}

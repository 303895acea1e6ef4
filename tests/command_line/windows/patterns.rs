//! Patterns such as `*.hlsl`, which the command expands because Windows' shells do not.

use crate::command_line::{COMPILE_ERROR, USAGE_ERROR};
use crate::support::{Folder, PLAIN};

/// Makes a folder that holds a valid shader under each of these names.
fn shaders(names: &[&str]) -> Folder {
    let files: Vec<_> = names.iter().map(|&name| (name, PLAIN)).collect();
    Folder::with(&files)
}

/// Compiles the shaders that `words` name, and returns the names of the outputs.
#[track_caller]
fn outputs_of(folder: &Folder, words: &str) -> Vec<String> {
    _ = std::fs::remove_dir_all(folder.path("out"));
    folder.passes(&format!("{words} --out-dir out"));
    folder.names_in("out")
}

#[test]
fn a_star_and_a_question_mark_match_files_in_any_letter_case() {
    let folder = shaders(&["a.hlsl", "B.HLSL", "Éé.hlsl", "c.hlsli", "d.hlsl/e.fx"]);
    assert_eq!(
        outputs_of(&folder, "*.hlsl"),
        ["B.dxil", "a.dxil", "Éé.dxil"]
    );
    assert_eq!(outputs_of(&folder, "?.hlsl"), ["B.dxil", "a.dxil"]);
    assert_eq!(outputs_of(&folder, "é**.hlsl"), ["Éé.dxil"]);
}

#[test]
fn a_pattern_may_have_wildcards_in_its_folders_and_start_at_any_root() {
    let folder = shaders(&["x/s/a.hlsl", "y/s/b.hlsl", "y/t/c.hlsl"]);
    let root = folder.path("");
    let root = root.display();
    for pattern in [
        r"*\s\*.hlsl".to_owned(),
        "./?/s/*".to_owned(),
        format!(r"{root}*\s\*.hlsl"),
        format!(r"\\?\{root}*\s\*.hlsl"),
    ] {
        assert_eq!(outputs_of(&folder, &pattern), ["a.dxil", "b.dxil"]);
    }
}

#[test]
fn brackets_are_part_of_a_name() {
    let folder = shaders(&["a1.hlsl", "a[1].hlsl"]);
    assert_eq!(outputs_of(&folder, "a[1].hlsl"), ["a[1].dxil"]);
    assert_eq!(outputs_of(&folder, "a[1].*"), ["a[1].dxil"]);
}

#[test]
fn an_output_is_never_expanded() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("a1.dxil", "old")]);
    folder.passes("-T ps_6_0 a.hlsl -Fo a[1].dxil");
    assert!(folder.read("a[1].dxil").starts_with(b"DXBC"));

    folder.fails(
        "-T ps_6_0 a.hlsl -Fo a?.dxil",
        COMPILE_ERROR,
        &["write `a?.dxil`"],
    );
    folder.fails("-P a?.dxil a.hlsl", COMPILE_ERROR, &["write `a?.dxil`"]);
    assert_eq!(folder.text("a1.dxil"), "old");
    assert_eq!(folder.names(), ["a.hlsl", "a1.dxil", "a[1].dxil"]);
}

#[test]
fn a_macro_is_never_expanded() {
    let folder = Folder::with(&[("a.hlsl", "X"), ("X=213", "")]);
    folder.passes("-P a.hlsl -D X=2*3 -Fi a.i");
    assert!(folder.text("a.i").replace(' ', "").contains("2*3"));
}

#[test]
fn a_pattern_that_matches_nothing_is_a_missing_file() {
    let folder = shaders(&["a.hlsl"]);
    folder.fails(
        "*.fx --out-dir out",
        COMPILE_ERROR,
        &["there is no file `*.fx`"],
    );
}

#[test]
fn a_pattern_before_the_last_shader_is_not_a_stray_word() {
    let folder = shaders(&["a.hlsl", "b.fx"]);
    folder.fails(
        "-T ps_6_0 *.hlsl b.fx",
        USAGE_ERROR,
        &["both `a.hlsl` and `b.fx`"],
    );
}

#[test]
fn the_subcommands_expand_their_files() {
    let folder = Folder::with(&[("a.hlsl", "cbuffer C { int x; };"), ("b.hlsl", "wrong")]);
    folder.fails("check *.hlsl", COMPILE_ERROR, &["b.hlsl:1"]);
    assert_eq!(folder.passes("layout a.*"), folder.passes("layout a.hlsl"));
    folder.fails("layout *.hlsl", COMPILE_ERROR, &["b.hlsl:1"]);
}

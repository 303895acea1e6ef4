//! An output never overwrites an input or another output, however their paths are spelt.

use std::fs;
use std::os::unix::fs::symlink;

use super::{COMPILE_ERROR, PROJECT_ARGS, PROJECT_SHADER, USAGE_ERROR, project};
use crate::support::{Folder, PLAIN};

#[test]
fn no_spelling_of_the_shaders_path_makes_it_an_output() {
    let folder = project();
    symlink("a.hlsl", folder.path("soft")).unwrap();
    symlink("..", folder.path("inc/up")).unwrap();
    fs::hard_link(folder.path("a.hlsl"), folder.path("hard")).unwrap();
    let absolute = folder.path("a.hlsl").display().to_string();
    let paths_of_shader = [
        "./a.hlsl",
        "inc/../a.hlsl",
        "inc/up/a.hlsl",
        "soft",
        "hard",
        &absolute,
    ];

    let error = "both the shader and an output";
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "--reflect", "-P -Fi"] {
        for path in paths_of_shader {
            let arguments = format!("{PROJECT_ARGS} {flag} {path}");
            folder.fails(&arguments, USAGE_ERROR, &[error]);
        }
    }
    folder.fails("-T ps_6_0 soft -Fo a.hlsl", USAGE_ERROR, &[error]);
    assert_eq!(folder.text("a.hlsl"), PROJECT_SHADER);
}

#[test]
fn an_included_file_is_never_replaced() {
    let folder = project();
    let original = folder.text("inc/tint.h");
    for flag in ["-Fo", "-Fh", "-Fe", "-MF", "-P -Fi"] {
        folder.fails(
            &format!("{PROJECT_ARGS} {flag} ./inc/tint.h"),
            COMPILE_ERROR,
            &["`inc/tint.h` is both an input and an output"],
        );
    }

    // Unlike the other outputs, the log is written after a failed compile too.
    folder.fails(
        &format!("{PROJECT_ARGS} -E none -Fe inc/tint.h"),
        COMPILE_ERROR,
        &["none", "both an input and an output"],
    );
    assert_eq!(folder.text("inc/tint.h"), original);
}

#[test]
fn a_response_file_is_never_replaced() {
    let folder = project();
    folder.write("flags", PROJECT_ARGS);
    folder.fails(
        "@flags -Fc ./flags",
        USAGE_ERROR,
        &["both a response file and an output"],
    );
}

#[test]
fn a_batch_replaces_nothing_that_another_of_its_compiles_reads() {
    let folder = Folder::with(&[
        ("a.hlsl", PLAIN),
        ("b.hlsl", &format!("#include \"a.h\"\n{PLAIN}")),
        ("a.h", "// mine"),
        ("a.txt", PLAIN),
    ]);

    // The header of `a.hlsl` would be `a.h`.
    folder.fails(
        "a.hlsl b.hlsl -Fh ./",
        COMPILE_ERROR,
        &["`a.h` is both an input and an output"],
    );
    // The assembly of `a.hlsl` would be `a.txt`.
    folder.fails(
        "a.hlsl a.txt -Fc ./",
        USAGE_ERROR,
        &["`a.txt` is both the shader and an output"],
    );
    assert_eq!(folder.text("a.h"), "// mine");
    assert_eq!(folder.text("a.txt"), PLAIN);
}

#[test]
fn two_outputs_may_not_share_a_file_under_any_spelling() {
    let folder = project();
    symlink("out", folder.path("dangling")).unwrap();
    symlink("..", folder.path("inc/up")).unwrap();

    // The project's own arguments have `-Fo out`.
    for flags in [
        "-Fh ./out",
        "-Fh inc/../out",
        "-Fh inc/up/out",
        "-Fh dangling",
        "-Fh new/ -Fc ./new/../new/a.h",
    ] {
        let arguments = format!("{PROJECT_ARGS} {flags}");
        folder.fails(&arguments, USAGE_ERROR, &["two flags would write"]);
    }
}

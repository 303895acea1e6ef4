//! Windows' paths: drives, shares, long paths, two separators, and names in any letter case.

use crate::command_line::{COMPILE_ERROR, USAGE_ERROR};
use crate::support::{Folder, PLAIN};

/// Makes a folder whose shader `src/a.hlsl` includes `inc/b.h` by a path with `..` in it.
fn project() -> Folder {
    let shader = format!("#include \"../inc/b.h\"\n{PLAIN}");
    Folder::with(&[("src/a.hlsl", &shader), ("inc/b.h", "")])
}

/// Returns the folder's path from its drive, ending in a backslash: `C:\Temp\x\`.
fn drive_path(folder: &Folder) -> String {
    folder.path("").display().to_string()
}

/// Returns the folder's path through the share that Windows has for each drive:
/// `\\localhost\C$\Temp\x\`.
fn share_path(folder: &Folder) -> String {
    format!(r"\\localhost\{}", drive_path(folder).replace(':', "$"))
}

/// Returns each way to write the folder's absolute path.
fn spellings(folder: &Folder) -> Vec<String> {
    let drive = drive_path(folder);
    let share = share_path(folder);
    vec![
        drive.replace('\\', "/"),
        share.replace('\\', "/"),
        format!(r"\\?\{drive}"),
        format!(r"\\.\{drive}"),
        format!(r"\\?\UNC\{}", &share[2..]),
        drive,
        share,
    ]
}

#[test]
fn any_absolute_path_names_a_shader_a_folder_or_an_output_among_flags_with_slashes() {
    let folder = project();
    folder.write("c.hlsl", "#include <a.hlsl>");
    let expected = folder.compiled("-T ps_6_0 src/a.hlsl -Fo out");
    for root in spellings(&folder) {
        let arguments = format!("/Tps_6_0 {root}c.hlsl /I{root}src /Fo{root}out");
        assert_eq!(folder.compiled(&arguments), expected, "{root}");
    }
}

#[test]
fn any_absolute_path_names_an_include() {
    let folder = Folder::with(&[("b.h", PLAIN)]);
    for root in spellings(&folder) {
        folder.write("a.hlsl", format!("#include \"{root}b.h\""));
        folder.passes("check a.hlsl");
    }
}

#[test]
fn a_path_may_have_only_a_drive_or_only_a_root() {
    let folder = project();
    folder.write("c.hlsl", "#include \"src/a.hlsl\"");
    let path = drive_path(&folder);
    let (drive, from_root) = path.split_at(2);
    folder.compiled(&format!("-T ps_6_0 {drive}c.hlsl -Fo {drive}out"));
    folder.compiled(&format!("-T ps_6_0 {from_root}c.hlsl -Fo {from_root}out"));

    // No profile has a backslash in it, so this is not `/T`.
    folder.fails(
        r"check /Terrain\a.hlsl",
        COMPILE_ERROR,
        &["there is no file"],
    );
}

#[test]
fn an_include_without_a_drive_is_sought_in_the_folders_and_then_from_the_root() {
    let folder = project();
    let from_root = &drive_path(&folder)[2..];
    let source = format!("#include </b.h>\n#include <{from_root}inc\\b.h>");
    folder.write("c.hlsl", source);
    // The backslash makes the include's path have them too. Wine takes `/users` for a Unix path.
    folder.passes(r"check .\c.hlsl -I inc");
}

#[test]
fn a_message_keeps_the_separator_of_the_command_line() {
    let folder = project();
    folder.write("inc/b.h", "#error here");
    let check = "check -fdiagnostics-format=msvc";
    folder.fails(
        &format!("{check} src/a.hlsl"),
        COMPILE_ERROR,
        &["src/../inc/b.h(1,"],
    );
    for root in [String::new(), drive_path(&folder), share_path(&folder)] {
        let place = format!(r"{root}src\..\inc\b.h(1,");
        folder.fails(
            &format!(r"{check} {root}src\a.hlsl"),
            COMPILE_ERROR,
            &[&place],
        );
    }
}

#[test]
fn a_depfile_has_slashes_and_no_prefix_for_long_paths() {
    let folder = Folder::with(&[("a.hlsl", "#include \"b.h\""), ("b.h", PLAIN)]);
    let drive = drive_path(&folder);
    let share = share_path(&folder);
    let drive_for_make = drive.replace('\\', "/");
    let share_for_make = share.replace('\\', "/").replace('$', "$$");
    for (root, expected) in [
        (format!(r"\\?\{drive}"), &drive_for_make),
        (format!(r"\\?\UNC\{}", &share[2..]), &share_for_make),
        (drive, &drive_for_make),
        (share, &share_for_make),
    ] {
        folder.passes(&format!("{root}a.hlsl -o {root}a.spv -MF a.d"));
        let rule = format!("{expected}a.spv: {expected}a.hlsl \\\n {expected}b.h\n");
        assert_eq!(folder.text("a.d"), rule);
    }
}

#[test]
fn debug_information_is_the_same_with_either_separator() {
    let folder = project();
    for target in ["-spirv", "-Qembed_debug"] {
        let flags = format!("-T ps_6_0 -Zi {target} -Fo out");
        let with_slashes = folder.compiled(&format!("{flags} src/a.hlsl -I ./inc"));
        let with_backslashes = folder.compiled(&format!(r"{flags} src\a.hlsl -I .\inc"));
        assert!(with_slashes == with_backslashes, "{target}");
    }
}

#[test]
fn pragma_once_knows_a_file_in_any_letter_case() {
    let source = r#"
        #include "Lib/Común.h"
        #include "lib\común.h"
        #include "LIB/../LIB/COMÚN.H"
    "#;
    let header = "#pragma once\nstruct Light { float power; };";
    let folder = Folder::with(&[("a.hlsl", source), ("Lib/Común.h", header)]);
    folder.passes("check A.HLSL");
}

#[test]
fn letter_case_is_never_blamed_for_a_missing_include() {
    let folder = Folder::with(&[("a.hlsl", "#include <COMMON.h>"), ("common.h", "")]);
    folder.fails("check a.hlsl", COMPILE_ERROR, &["use quotes"]);
}

#[test]
fn no_spelling_makes_an_input_an_output_or_two_outputs_one() {
    let folder = project();
    let compile = "-T ps_6_0 src/a.hlsl";
    let is_shader = ["both the shader and an output"];
    folder.fails(
        &format!(r"{compile} -Fo SRC\A.HLSL"),
        USAGE_ERROR,
        &is_shader,
    );
    folder.fails(
        &format!("{compile} -Fo src/a.hlsl."),
        USAGE_ERROR,
        &is_shader,
    );
    let long_form = format!(r"{compile} -Fo \\?\{}src\a.hlsl", drive_path(&folder));
    folder.fails(&long_form, USAGE_ERROR, &is_shader);

    folder.fails(
        &format!("{compile} -Fh INC/B.H"),
        COMPILE_ERROR,
        &["both an input"],
    );
    folder.fails(
        &format!("{compile} -Fo out -Fc OUT"),
        USAGE_ERROR,
        &["two flags"],
    );
}

#[test]
fn a_folder_is_passed_over_as_an_include_and_refused_as_an_output() {
    let folder = Folder::with(&[("a.hlsl", "#include \"b\""), ("b/c", ""), ("inc/b", PLAIN)]);
    folder.passes("check a.hlsl -I inc");
    folder.fails(
        "-T ps_6_0 a.hlsl -I inc -Fo b",
        COMPILE_ERROR,
        &["is a directory"],
    );
}

#[test]
fn a_path_may_be_longer_than_260_characters() {
    let deep = format!("{}/", "x".repeat(50)).repeat(6);
    let folder = Folder::with(&[
        (
            &format!("{deep}a.hlsl"),
            "#include \"b.h\"\n#include \"./B.h\"",
        ),
        (&format!("{deep}b.h"), &format!("#pragma once\n{PLAIN}")),
        (&format!("{deep}out/a.dxil"), "old"),
    ]);
    folder.passes(&format!("{deep}*.hlsl --out-dir {deep}out -MD"));
    assert!(
        folder
            .read(&format!("{deep}out/a.dxil"))
            .starts_with(b"DXBC")
    );
    assert_eq!(
        folder.names_in(&format!("{deep}out")),
        ["a.dxil", "a.dxil.d"]
    );
}

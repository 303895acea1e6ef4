//! How source files are read: their encodings, `#pragma once`, `-P`, and the macro that holds a
//! root signature.

use std::fs;

use super::{SHADER, USUAL, project};
use crate::support::{Folder, PLAIN};

#[test]
fn every_way_of_saving_a_file_gives_the_same_output() {
    let folder = project();
    let expected = folder.compiled(USUAL);
    let utf16: Vec<u8> = format!("\u{feff}{SHADER}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let (before, after) = SHADER.split_once("note").unwrap();
    let windows_1252 = [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat();
    let texts = [
        format!("\u{feff}{SHADER}"),
        SHADER.replace('\n', "\r\n"),
        SHADER.trim().replace("4 c", "4\u{a0}c"),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16, windows_1252])
    {
        folder.write("a.hlsl", &bytes);
        assert!(folder.compiled(USUAL) == expected, "{bytes:?}");
    }
}

#[test]
fn pragma_once_knows_a_file_by_any_path_but_tells_twins_apart() {
    let twin = "#pragma once\n#include \"name.h\"\n";
    let main = "#include \"x/h\"\n#include \"y/../x/h\"\n#include \"y\\h\"";
    let folder = Folder::with(&[
        ("a", main),
        ("x/h", twin),
        ("y/h", twin),
        ("x/name.h", "x"),
        ("y/name.h", "y"),
    ]);
    assert_eq!(
        folder.run("--emit tokens a").stdout,
        "x/name.h:1:1\tword\tx\ny/name.h:1:1\tword\ty\n"
    );
}

#[test]
fn preprocessed_text_compiles_to_the_same_output() {
    let folder = project();
    assert_eq!(folder.run("-P -D X=2 -I inc a.hlsl").status, Some(0));
    assert!(folder.compiled("-T ps_6_0 -E shade -Fo out a.i") == folder.compiled(USUAL));
    assert_eq!(
        folder.compiled("-P -Fi out -D X=2 -I inc a.hlsl"),
        fs::read(folder.path("a.i")).unwrap()
    );
}

#[test]
fn a_root_signature_comes_from_the_named_macro() {
    let folder = Folder::with(&[(
        "a.hlsl",
        &format!("#define RS \"CBV(b0),\" \\\n \"SRV(t0)\"\n{PLAIN}"),
    )]);
    let has_root = |flags: &str| {
        folder
            .compiled(&format!("{flags} a.hlsl -Fo out"))
            .windows(4)
            .any(|tag| tag == b"RTS0")
    };
    assert!(has_root("-T rootsig_1_1 -E RS") && has_root("-T ps_6_0 -rootsig-define RS"));
    assert!(!has_root("-T ps_6_0") && !has_root("-T ps_6_0 -rootsig-define OTHER"));
}

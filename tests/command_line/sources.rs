//! How source files are read: their encodings, `#pragma once`, `-P`, and the macro that holds a
//! root signature.

use super::{PROJECT_ARGS, PROJECT_SHADER, project};
use crate::support::{Folder, container};

#[test]
fn every_encoding_and_line_ending_gives_the_same_output() {
    let with_byte_order_mark = format!("\u{feff}{PROJECT_SHADER}");
    let utf16_units = with_byte_order_mark.encode_utf16();
    let utf16: Vec<u8> = utf16_units.flat_map(u16::to_le_bytes).collect();
    let (before, after) = PROJECT_SHADER.split_once("note").unwrap();
    let windows_1252 = [before.as_bytes(), b"caf\xe9", after.as_bytes()].concat();
    let crlf = PROJECT_SHADER.replace('\n', "\r\n");
    // This one also lacks the final newline.
    let no_break_space = PROJECT_SHADER.trim().replace("float4 c", "float4\u{a0}c");

    let folder = project();
    let expected = folder.compiled(PROJECT_ARGS);
    for (description, bytes) in [
        ("a byte order mark", with_byte_order_mark.into_bytes()),
        ("CRLF", crlf.into_bytes()),
        ("a no-break space", no_break_space.into_bytes()),
        ("UTF-16", utf16),
        ("Windows-1252", windows_1252),
    ] {
        folder.write("a.hlsl", bytes);
        assert!(folder.compiled(PROJECT_ARGS) == expected, "{description}");
    }
}

#[test]
fn pragma_once_knows_a_file_by_any_path_but_tells_files_with_the_same_text_apart() {
    let source = r#"
        #include "x/h"
        #include "y/../x/h"
        #include "y\h""#;
    let header = "#pragma once\n#include \"name.h\"\n";
    let folder = Folder::with(&[
        ("a", source),
        ("x/h", header),
        ("y/h", header),
        ("x/name.h", "x"),
        ("y/name.h", "y"),
    ]);
    assert_eq!(
        folder.run("--emit tokens a").stdout,
        "x/name.h:1:1\tword\tx\n\
         y/name.h:1:1\tword\ty\n"
    );
}

#[test]
fn preprocessed_text_compiles_to_the_same_output() {
    let folder = project();
    assert_eq!(folder.run("-P -D X=2 -I inc a.hlsl").status, Some(0));
    let from_preprocessed = folder.compiled("-T ps_6_0 -E shade -Fo out a.i");
    assert!(from_preprocessed == folder.compiled(PROJECT_ARGS));

    // `-Fi` gives the same text another name.
    let renamed = folder.compiled("-P -Fi out -D X=2 -I inc a.hlsl");
    assert_eq!(renamed, folder.read("a.i"));
}

#[test]
fn a_root_signature_comes_from_the_named_macro() {
    let source = r#"
        #define RS "CBV(b0)," \
                   "SRV(t0)"
        float4 main() : SV_Target { return 1; }"#;
    let folder = Folder::with(&[("a.hlsl", source)]);
    let has_root_signature = |flags: &str| {
        let binary = folder.compiled(&format!("{flags} a.hlsl -Fo out"));
        container::part(&binary, "RTS0").is_some()
    };

    assert!(has_root_signature("-T rootsig_1_1 -E RS"));
    assert!(has_root_signature("-T ps_6_0 -rootsig-define RS"));
    assert!(!has_root_signature("-T ps_6_0"));
    assert!(!has_root_signature("-T ps_6_0 -rootsig-define OTHER"));
}

//! The container parts and the PDB files that hold DXIL's debug information.
//!
//! | Part   | Contents                                             |
//! |--------|------------------------------------------------------|
//! | `ILDB` | The debug module                                     |
//! | `ILDN` | The name of the PDB                                  |
//! | `SRCI` | The source files and the command line                |
//! | `STAT` | The module for reflection                            |
//! | `HASH` | A word of flags, and the shader's digest of 16 bytes |

use std::ops::Range;

use super::SOURCE;
use super::pdb_reader::read_stream;
use crate::support::bitstream::bitcode_has;
use crate::support::container::{part, parts, usize_at, word};
use crate::support::{Folder, outputs};

/// The stream of a PDB that identifies it.
const INFO_STREAM: usize = 1;
/// The bytes of the info stream that hold the PDB's GUID.
const GUID: Range<usize> = 12..28;
/// The stream of a PDB that holds a container.
const CONTAINER_STREAM: usize = 5;

/// Returns a folder with a shader, a header that it includes, and a subfolder for PDBs.
fn project() -> Folder {
    Folder::with(&[
        ("a.hlsl", &format!("#include \"lib/b.h\"\n{SOURCE}")),
        ("lib/b.h", "#define A \\\n Z\n"),
        ("pdbs/old", ""),
    ])
}

/// Compiles a fresh [`project`] to the file `out`, and returns the file called `name`.
#[track_caller]
fn compile_and_read(flags: &str, name: &str) -> Vec<u8> {
    let [contents] = outputs(&project(), &format!("-T cs_6_0 -Fo out {flags}"), [name]);
    contents
}

fn tags(container: &[u8]) -> Vec<&str> {
    parts(container).into_iter().map(|(tag, _)| tag).collect()
}

#[track_caller]
fn assert_holds_text(bytes: &[u8], text: &str) {
    let contents = String::from_utf8_lossy(bytes);
    assert!(contents.contains(text), "{text:?} is missing");
}

#[test]
fn the_flags_choose_the_parts_as_in_dxc() {
    // The flags, and the parts between the pipeline state and the code.
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 6] = [
        ("",                                  &["STAT", "HASH"]),
        ("-Zi -Qembed_debug",                 &["ILDB", "STAT", "ILDN", "HASH"]),
        ("-Zi -Fd a.pdb",                     &["STAT", "ILDN", "HASH"]),
        ("-Zi -Fd a.pdb -Qembed_debug",       &["ILDB", "STAT", "ILDN", "HASH"]),
        ("-Zi -Qstrip_debug -Qstrip_reflect", &["ILDN", "HASH"]),
        ("-Zs",                               &["STAT", "ILDN", "HASH"]),
    ];
    for (flags, optional_parts) in cases {
        let container = compile_and_read(flags, "out");
        let expected = [&["SFI0", "ISG1", "OSG1", "PSV0"], optional_parts, &["DXIL"]].concat();
        assert_eq!(tags(&container), expected, "{flags}");
    }
}

#[test]
fn an_embedded_module_holds_the_sources_as_written_and_the_command_line() {
    let flags = "-T cs_6_0 -D B=2 -Zi -Qembed_debug -Fc out";
    let [assembly] = outputs(&project(), flags, ["out"]);

    // LLVM escapes a backslash as `\5C` and a line break as `\0A`.
    assert_holds_text(&assembly, r##"lib/b.h", !"#define A \5C\0A Z\0A"}"##);
    assert_holds_text(&assembly, r#"!{!"B=2"}"#);
    assert_holds_text(&assembly, r#"!"-T", !"cs_6_0""#);
}

#[test]
fn a_pdb_in_a_folder_is_named_by_the_hash_that_the_container_records() {
    let folder = project();
    let flags = "-T cs_6_0 -Zi -Fo out -Fd pdbs/ -Fsh hash";
    let [container, hash] = outputs(&folder, flags, ["out", "hash"]);
    assert_eq!(part(&container, "HASH").unwrap(), hash);

    let digest = &hash[4..];
    let name = format!(
        "{:032x}.pdb",
        u128::from_be_bytes(digest.try_into().unwrap())
    );

    // The part holds 16 bits of flags, the name's length, and the name padded with zeros.
    let mut name_part = vec![0, 0];
    name_part.extend((name.len() as u16).to_le_bytes());
    name_part.extend(name.as_bytes());
    name_part.extend([0; 4]);
    assert_eq!(part(&container, "ILDN").unwrap(), name_part);

    let pdb = folder.read(&format!("pdbs/{name}"));
    assert_eq!(&read_stream(&pdb, INFO_STREAM)[GUID], digest);
}

#[test]
fn a_pdb_holds_the_sources_once() {
    // The flags, the parts in the PDB, and whether the sources are in the debug module.
    #[rustfmt::skip]
    let cases: [(&str, &[&str], bool); 3] = [
        ("-Zi",                          &["ILDN", "HASH", "SRCI", "ILDB"], false),
        ("-Zi -Qsource_in_debug_module", &["ILDN", "HASH", "ILDB"],         true),
        ("-Zs",                          &["ILDN", "HASH", "SRCI", "STAT"], false),
    ];
    for (flags, expected_tags, are_in_module) in cases {
        let pdb = compile_and_read(&format!("-Fd a.pdb {flags}"), "a.pdb");
        let container = read_stream(&pdb, CONTAINER_STREAM);
        assert_eq!(tags(&container), expected_tags, "{flags}");

        if let Some(module) = part(&container, "ILDB") {
            assert_eq!(bitcode_has(module, "numthreads"), are_in_module, "{flags}");
        }
        if let Some(sources) = part(&container, "SRCI") {
            // The part starts with its own size.
            assert_eq!(usize_at(sources, 0), sources.len());
            assert_holds_text(sources, SOURCE);
            assert_holds_text(sources, "lib/b.h\0");
            assert_holds_text(sources, "\0T\0cs_6_0\0");
        }
    }
}

/// Returns the contents of the `HASH` part for [`SOURCE`] with a comment after it.
#[track_caller]
fn hash_with_comment(comment: &str, flag: &str) -> Vec<u8> {
    let folder = Folder::with(&[("a.hlsl", &format!("{SOURCE}{comment}"))]);
    let flags = format!("-T cs_6_0 -Zi -Qembed_debug -Fo out -Fsh hash {flag}");
    let [hash] = outputs(&folder, &flags, ["hash"]);
    hash
}

#[test]
fn a_comment_changes_the_hash_only_if_the_hash_covers_the_sources() {
    const INCLUDES_SOURCE: u32 = 1;

    let of_binary = hash_with_comment("", "-Zsb");
    assert_eq!(word(&of_binary, 0), 0);
    assert_eq!(hash_with_comment("// Later.", "-Zsb"), of_binary);

    let of_sources = hash_with_comment("", "-Zss");
    assert_eq!(word(&of_sources, 0), INCLUDES_SOURCE);
    assert_ne!(hash_with_comment("// Later.", "-Zss"), of_sources);
}

#[test]
fn the_same_project_in_two_folders_gives_the_same_bytes() {
    for flags in [
        "-Zi -Qembed_debug",
        "-spirv -Zi",
        "-spirv -fspv-debug=vulkan-with-source",
    ] {
        let first = compile_and_read(flags, "out");
        let second = compile_and_read(flags, "out");
        assert!(first == second, "{flags}");
    }
}

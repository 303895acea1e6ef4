//! The parts and the files that hold DXIL's debug information.

use super::SOURCE;
use crate::support::bitstream::bitcode_has;
use crate::support::container::{part, parts, usize_at};
use crate::support::{Folder, outputs};

fn folder() -> Folder {
    Folder::with(&[
        ("a.hlsl", &format!("#include \"lib/b.h\"\n{SOURCE}")),
        ("lib/b.h", "#define A \\\n Z\n"),
        ("pdbs/old", ""),
    ])
}

/// The tags of the parts between the description of a shader and its code.
fn extras(container: &[u8]) -> Vec<&str> {
    let tags = parts(container).into_iter().map(|part| part.0);
    tags.skip_while(|&tag| tag != "PSV0")
        .skip(1)
        .take_while(|&tag| tag != "DXIL")
        .collect()
}

/// A stream of a multi-stream file, found as its format says.
fn stream(file: &[u8], index: usize) -> Vec<u8> {
    assert!(file.starts_with(b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"));
    let block = usize_at(file, 32);
    assert_eq!(file.len(), block * usize_at(file, 40));
    let gather = |list: &[u8], size: usize| -> Vec<u8> {
        let blocks = (0..size.div_ceil(block))
            .flat_map(|at| &file[block * usize_at(list, 4 * at)..][..block]);
        blocks.take(size).copied().collect()
    };
    let directory = gather(&file[block * usize_at(file, 52)..], usize_at(file, 44));
    let size = |stream: usize| usize_at(&directory, 4 + 4 * stream);
    let earlier: usize = (0..index).map(|stream| size(stream).div_ceil(block)).sum();
    gather(
        &directory[4 * (1 + usize_at(&directory, 0) + earlier)..],
        size(index),
    )
}

fn has(bytes: &[u8], text: &str) -> bool {
    bytes
        .windows(text.len())
        .any(|window| window == text.as_bytes())
}

#[test]
fn the_flags_choose_the_parts_as_in_dxc() {
    for (flags, expected) in [
        ("", &["STAT", "HASH"][..]),
        ("-Zi -Qembed_debug", &["ILDB", "STAT", "ILDN", "HASH"]),
        ("-Zi -Fd a.pdb", &["STAT", "ILDN", "HASH"]),
        (
            "-Zi -Fd a.pdb -Qembed_debug",
            &["ILDB", "STAT", "ILDN", "HASH"],
        ),
        ("-Zi -Qstrip_debug -Qstrip_reflect", &["ILDN", "HASH"]),
        ("-Zs", &["STAT", "ILDN", "HASH"]),
    ] {
        let [container] = outputs(&folder(), &format!("-T cs_6_0 -Fo out {flags}"), ["out"]);
        assert_eq!(extras(&container), expected, "{flags}");
    }
}

#[test]
fn an_embedded_module_holds_every_source_as_it_was_written() {
    let [text] = outputs(
        &folder(),
        "-T cs_6_0 -D B=2 -Zi -Qembed_debug -Fc out",
        ["out"],
    );
    for expected in [
        r#"lib/b.h", !"#.to_owned() + r##""#define A \5C\0A Z\0A"}"##,
        r#"!{!"B=2"}"#.into(),
        r#"!"-T", !"cs_6_0""#.into(),
    ] {
        assert!(has(&text, &expected), "{expected}");
    }
}

#[test]
fn a_pdb_in_a_folder_is_named_by_the_hash_that_the_container_records() {
    let folder = folder();
    let [container, hash] = outputs(
        &folder,
        "-T cs_6_0 -Zi -Fo out -Fd pdbs/ -Fsh hash",
        ["out", "hash"],
    );
    assert_eq!(part(&container, "HASH"), Some(&hash[..]));
    let name = hash[4..]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect::<String>()
        + ".pdb";
    assert_eq!(
        part(&container, "ILDN"),
        Some(&[&[0, 0, 36, 0], name.as_bytes(), &[0; 4]].concat()[..])
    );
    let pdb = std::fs::read(folder.path(&format!("pdbs/{name}"))).unwrap();
    assert_eq!(stream(&pdb, 1)[12..28], hash[4..]);
}

#[test]
fn a_pdb_holds_the_sources_once() {
    for (flags, tags, is_in_module) in [
        ("-Zi", &["ILDN", "HASH", "SRCI", "ILDB"][..], false),
        (
            "-Zi -Qsource_in_debug_module",
            &["ILDN", "HASH", "ILDB"],
            true,
        ),
        ("-Zs", &["ILDN", "HASH", "SRCI", "STAT"], false),
    ] {
        let [pdb] = outputs(
            &folder(),
            &format!("-T cs_6_0 -Fo out -Fd a.pdb {flags}"),
            ["a.pdb"],
        );
        let container = stream(&pdb, 5);
        assert_eq!(
            parts(&container)
                .iter()
                .map(|part| part.0)
                .collect::<Vec<_>>(),
            tags
        );
        assert_eq!(
            part(&container, "ILDB").is_some_and(|module| bitcode_has(module, "numthreads")),
            is_in_module
        );
        if let Some(sources) = part(&container, "SRCI") {
            assert_eq!(usize_at(sources, 0), sources.len());
            assert!(
                has(sources, SOURCE) && has(sources, "lib/b.h\0") && has(sources, "\0T\0cs_6_0\0")
            );
        }
    }
}

#[test]
fn a_comment_changes_the_hash_only_when_it_is_to_cover_the_sources() {
    let hashes = |flags: &str| {
        ["", "// Later."].map(|comment| {
            let folder = Folder::with(&[("a.hlsl", &format!("{SOURCE}{comment}"))]);
            let [hash] = outputs(
                &folder,
                &format!("-T cs_6_0 -Zi -Qembed_debug -Fo out -Fsh hash {flags}"),
                ["hash"],
            );
            hash
        })
    };
    let ([first, second], [third, fourth]) = (hashes("-Zsb"), hashes("-Zss"));
    assert!(first == second && third != fourth);
    assert_eq!([usize_at(&first, 0), usize_at(&third, 0)], [0, 1]);
}

#[test]
fn two_checkouts_give_the_same_bytes() {
    for flags in [
        "-Zi -Qembed_debug",
        "-spirv -Zi",
        "-spirv -fspv-debug=vulkan-with-source",
    ] {
        let [first, second] = [folder(), folder()]
            .map(|folder| outputs(&folder, &format!("-T cs_6_0 -Fo out {flags}"), ["out"]));
        assert!(first == second, "{flags}");
    }
}

//! The comment tables that open a listing. Tools parse them, so they are pinned column for column.
//! The interop tests show that DXC prints the same text.

pub mod cases;

use std::fs;
use std::path::Path;

use hlslc::container::{Container, disassemble};

use self::cases::{CASES, RESOURCES, tables_of};
use crate::support::{compile, emit};

#[test]
fn the_tables_have_their_exact_form() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dxil/listing_tables");
    for case in CASES {
        let expected = fs::read_to_string(folder.join(case.name).with_extension("txt")).unwrap();
        let listing = disassemble(&compile(case.source, case.flags).bytes).unwrap();
        // The hash changes whenever the code does.
        let actual: Vec<&str> = tables_of(&listing)
            .lines()
            .filter(|line| !line.starts_with("; shader hash: "))
            .collect();
        assert_eq!(actual.join("\n") + "\n", expected, "{}", case.name);
    }
}

#[test]
fn the_hash_is_that_of_the_container() {
    for (flags, remark) in [("", ""), ("-Zi -Zss", " (includes source)")] {
        let bytes = compile(RESOURCES, &format!("-T ps_6_0 {flags}")).bytes;
        let container = Container::read(&bytes).unwrap();
        let mut line = "\n; shader hash: ".to_owned();
        for byte in &container.part(b"HASH").unwrap()[4..] {
            line += &format!("{byte:02x}");
        }
        let listing = container.disassemble().unwrap();
        assert!(listing.contains(&format!("{line}{remark}\n")), "{listing}");
    }
}

#[test]
fn the_listing_of_a_compile_is_the_disassembly_of_its_container() {
    for flags in ["", "-Qstrip_reflect", "-Zi -Qstrip_debug", "-Zs"] {
        let flags = format!("-T ps_6_0 {flags}");
        let stored = disassemble(&compile(RESOURCES, &flags).bytes).unwrap();
        assert_eq!(emit(RESOURCES, "asm", &flags), stored, "{flags}");
    }
}

#[test]
fn an_embedded_debug_module_stands_in_for_stripped_reflection() {
    let flags = "-T ps_6_0 -Qstrip_reflect -Zi -Qembed_debug";
    assert!(emit(RESOURCES, "asm", flags).contains("\n; cbuffer Scene\n"));
}

#[test]
fn a_name_cannot_end_its_comment_line() {
    let source = r#"TriangleHitGroup group = { "a\nb", "c\rd" };"#;
    let listing = emit(source, "asm", "-T lib_6_3");
    assert!(listing.contains(r#"Anyhit = "a\0Ab", Closesthit = "c\0Dd""#));

    let mut bytes = compile(RESOURCES, "-T ps_6_0").bytes;
    let semantic = bytes.windows(8).position(|text| text == b"TEXCOORD");
    bytes[semantic.unwrap()..][..8].copy_from_slice("a\nb\u{2028}\x1bc".as_bytes());
    let listing = disassemble(&bytes).unwrap();
    assert!(listing.contains(r"; a\0Ab\E2\80\A8\1Bc "), "{listing}");
    assert!(
        tables_of(&listing)
            .lines()
            .all(|line| line.starts_with(';'))
    );
}

#[test]
fn a_damaged_part_is_named() {
    for fourcc in ["ISG1", "OSG1", "PSV0"] {
        // Each of these parts starts with a count or a size, after the part's own code and size.
        let mut bytes = compile(RESOURCES, "-T ps_6_0").bytes;
        let part = bytes.windows(4).position(|code| code == fourcc.as_bytes());
        bytes[part.unwrap() + 8..][..4].fill(0xff);
        let error = disassemble(&bytes).unwrap_err().to_string();
        assert_eq!(error, format!("the `{fourcc}` part is damaged"));
    }
}

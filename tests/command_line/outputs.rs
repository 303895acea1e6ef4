//! What a compile writes beside its binary: assembly, C headers, logs, parts of the DXIL container
//! and PDB files.

use serde_json::Value as Json;

use super::{
    COMPILE_ERROR, PROJECT_ARGS, assert_contains, assert_starts_with, plain_folder, project,
};
use crate::support::container::part;
use crate::support::{Folder, PLAIN};

#[test]
fn the_assembly_is_printed_only_when_no_output_is_named() {
    let folder = plain_folder();
    // Each row has the flag of a target, and a text that is in that target's assembly.
    for (target_flag, expected) in [
        ("", "define void @main"),
        ("-spirv", "OpEntryPoint Fragment"),
    ] {
        let arguments = format!("-T ps_6_0 {target_flag} a.hlsl");
        let printed = folder.run(&arguments).stdout;
        assert_contains(&printed, expected);

        // `-Fc` writes the same text to a file, and does not change the binary.
        let binary = folder.compiled(&format!("{arguments} -Fo out -Fc text"));
        assert_eq!(folder.text("text"), printed);
        assert!(binary == folder.compiled(&format!("{arguments} -Fo out")));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_header_holds_the_binary_for_a_c_compiler() {
    let folder = project();
    for (flags, array_name) in [("", "g_shade"), ("-spirv -Vn sky", "sky")] {
        let binary = folder.compiled(&format!("{PROJECT_ARGS} -Fh a.h {flags}"));
        let program = format!(
            r#"#include <stdio.h>
            #include "a.h"
            int main() {{ fwrite({array_name}, 1, sizeof {array_name}, stdout); }}"#
        );
        folder.write("dump.c", program);
        folder.shell_passes("cc -Wall -Werror dump.c -o dump; ./dump > dumped");
        assert!(folder.read("dumped") == binary, "{flags}");
    }
}

#[test]
fn a_header_may_define_an_array_that_a_namespace_declares() {
    let folder = project();
    folder.compiled(&format!("{PROJECT_ARGS} -Fh a.h -Vn game::shaders::sky"));
    let header = folder.text("a.h");
    assert_contains(&header, "\nconst unsigned char game::shaders::sky[] = {");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn no_text_of_a_shader_becomes_code_in_a_generated_file() {
    // The file name and the comment hold the delimiters of C, JSON and SVG. `self` and `fn` are
    // keywords of Rust.
    let source = r#"
        #line 1 "*/ </text> \" \n#error <&>"
        // */ #endif
        struct S { float4x4 class_; float fn; };
        ConstantBuffer<S> self;
        float4 main() : SV_Target { return self.fn; }"#;
    let folder = Folder::with(&[("a.hlsl", source)]);
    folder.passes("-T ps_6_0 -Zi a.hlsl -Fh a.h --reflect a.json");

    // The C and the Rust compile.
    folder.shell_passes(
        "hlslc layout a.hlsl --emit c > b.h
         cc -fsyntax-only a.h b.h
         hlslc layout a.hlsl --emit rust > a.rs
         rustc --crate-type lib --emit metadata a.rs",
    );

    // The JSON parses.
    let reflection = folder.text("a.json");
    let layout = folder.passes("layout a.hlsl --emit json");
    for text in [reflection, layout] {
        let json: Json = serde_json::from_str(&text).unwrap();
        assert!(json.is_object(), "{text}");
    }

    // The SVG has no tag but those that the compiler writes.
    let svg = folder.passes("layout a.hlsl --emit svg");
    assert_contains(&svg, "ConstantBuffer&lt;S&gt;");
    let known_tags = ["svg ", "/svg>", "rect ", "text ", "/text>"];
    for tag in svg.split('<').skip(1) {
        let is_known = known_tags.iter().any(|known| tag.starts_with(known));
        assert!(is_known, "<{tag} is in\n{svg}");
    }
}

const UNKNOWN_NAME: &str = "float4 main() : SV_Target { return tint; }";

#[test]
fn diagnostics_go_without_colour_to_the_log_which_a_clean_compile_empties() {
    let folder = Folder::with(&[("bad", UNKNOWN_NAME), ("good", PLAIN)]);
    let output = folder.run("-T ps_6_0 bad -Fo out -Fe log --color always");
    assert_eq!(output.status, Some(COMPILE_ERROR));
    assert_eq!(output.stderr, "");
    assert_starts_with(&folder.text("log"), "error[E0300]: unknown name `tint`");

    folder.compiled("-T ps_6_0 good -Fo out -Fe log");
    assert_eq!(folder.text("log"), "");
}

#[test]
fn diagnostics_go_to_stderr_if_the_log_cannot_be_written() {
    Folder::with(&[("bad", UNKNOWN_NAME)]).fails(
        "-T ps_6_0 bad -Fo out -Fe none/log",
        COMPILE_ERROR,
        &["unknown name", "cannot write `none/log`"],
    );
}

#[test]
fn side_files_hold_the_parts_that_were_stripped() {
    let source = r#"
        cbuffer Tint { float4 tint; }
        [RootSignature("CBV(b0)")]
        float4 main() : SV_Target { return tint; }"#;
    let folder = Folder::with(&[("a.hlsl", source)]);
    let whole = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    let stripped = folder.compiled(
        "-T ps_6_0 a.hlsl -Fo out -Qstrip_rootsignature -Qstrip_reflect \
         -Frs root_signature -Fre reflection -Fsh hash",
    );
    assert_eq!(part(&stripped, "RTS0"), None);
    assert_eq!(part(&stripped, "STAT"), None);

    // The root signature's file is a container.
    let root_signature = folder.read("root_signature");
    assert!(part(&root_signature, "RTS0").unwrap() == part(&whole, "RTS0").unwrap());
    let extracted = folder.compiled("-T ps_6_0 a.hlsl -extractrootsignature -Fo out");
    assert!(extracted == root_signature);

    // The reflection's file is a bare part: its tag, its size and its contents.
    let reflection = folder.read("reflection");
    assert_eq!(&reflection[..4], b"STAT");
    assert!(&reflection[8..] == part(&whole, "STAT").unwrap());

    // The hash's file is only the contents of a part.
    assert_eq!(folder.read("hash"), part(&stripped, "HASH").unwrap());
}

#[test]
fn extracting_a_root_signature_that_is_not_there_is_an_error() {
    plain_folder().fails(
        "-T ps_6_0 a.hlsl -Fo out -extractrootsignature",
        COMPILE_ERROR,
        &["nothing for", "[RootSignature]"],
    );
}

#[test]
fn a_side_file_is_left_out_when_there_is_no_part_for_it() {
    let folder = plain_folder();
    folder.compiled("-T ps_6_0 a.hlsl -Fo out -Frs rs");
    folder.compiled("-T ps_6_0 a.hlsl -Fo out -spirv -Frs rs -Fsh sh");
    assert_eq!(folder.names(), ["a.hlsl", "out"]);
}

#[test]
fn a_pdb_in_a_folder_has_the_name_that_the_container_records() {
    let folder = plain_folder();
    for (flags, subfolder) in [("-Zi -Fd full/", "full"), ("-Zs -Fd small\\", "small")] {
        let container = folder.compiled(&format!("-T ps_6_0 a.hlsl -Fo out {flags}"));

        // The digest and the name each follow a header of four bytes.
        let digest = &part(&container, "HASH").unwrap()[4..];
        let recorded_name = &part(&container, "ILDN").unwrap()[4..];
        let hash: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(folder.names_in(subfolder), [format!("{hash}.pdb")]);
        assert!(recorded_name.starts_with(hash.as_bytes()));
    }
}

#[test]
fn debug_information_is_embedded_unless_it_is_stripped_or_sent_to_a_pdb() {
    let folder = plain_folder();
    for (flags, is_embedded) in [
        ("", true),
        ("-Qstrip_debug", false),
        ("-Fd a.pdb", false),
        ("-Fd a.pdb -Qembed_debug", true),
    ] {
        let container = folder.compiled(&format!("-T ps_6_0 a.hlsl -Fo out -Zi {flags}"));
        assert_eq!(part(&container, "ILDB").is_some(), is_embedded, "{flags}");
    }

    let pdb = folder.read("a.pdb");
    assert!(pdb.starts_with(b"Microsoft C/C++ MSF 7.00"));
}

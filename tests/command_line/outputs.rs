//! The files that a compile writes beside its binary.

use super::{USUAL, project};
use crate::support::{Folder, PLAIN};

const ROOTED: &str = "cbuffer Tint { float4 tint; }\n[RootSignature(\"CBV(b0)\")] float4 main() : SV_Target { return tint; }";

/// The contents of a part of a DXIL container.
fn part<'a>(container: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let word = |at: usize| u32::from_le_bytes(container[at..at + 4].try_into().unwrap()) as usize;
    let start = (0..word(28))
        .map(|index| word(32 + 4 * index))
        .find(|&at| &container[at..at + 4] == name.as_bytes())?;
    Some(&container[start + 8..][..word(start + 4)])
}

#[test]
fn a_header_holds_the_binary_for_a_c_compiler() {
    let folder = project();
    for (flags, name) in [("", "g_shade"), ("-spirv -Vn sky", "sky")] {
        let binary = folder.compiled(&format!("{USUAL} -Fh a.h {flags}"));
        let program = format!(
            "#include <stdio.h>\n#include \"a.h\"\nint main() {{ fwrite({name}, 1, sizeof {name}, stdout); }}"
        );
        folder.write("dump.c", program);
        folder.shell_passes("cc -Wall -Werror dump.c -o dump; ./dump > dumped");
        assert!(folder.read("dumped") == binary);
    }
}

#[test]
fn no_text_of_a_shader_becomes_code_in_what_is_written() {
    let hostile = "#line 1 \"*/ </text> \\\" \\n#error <&>\"\n// */ #endif\nstruct S { float4x4 class_; float fn; };\n\
        ConstantBuffer<S> self;\nfloat4 main() : SV_Target { return self.fn; }";
    let folder = Folder::with(&[("a.hlsl", hostile)]);
    folder.passes("-T ps_6_0 -Zi a.hlsl -Fh a.h --reflect a.json");
    folder.shell_passes(
        "hlslc layout a.hlsl --emit c > b.h; cc -fsyntax-only a.h b.h
         hlslc layout a.hlsl --emit rust > a.rs; rustc --crate-type lib --emit metadata a.rs",
    );
    for json in [
        folder.text("a.json"),
        folder.passes("layout a.hlsl --emit json"),
    ] {
        assert!(
            serde_json::from_str::<serde_json::Value>(&json)
                .unwrap()
                .is_object()
        );
    }
    let picture = folder.passes("layout a.hlsl --emit svg");
    let is_own = |tag: &str| {
        ["svg ", "/svg>", "rect ", "text ", "/text>"]
            .iter()
            .any(|own| tag.starts_with(own))
    };
    assert!(
        picture.contains("ConstantBuffer&lt;S&gt;") && picture.split('<').skip(1).all(is_own),
        "{picture}"
    );
}

#[test]
fn reports_go_to_their_file_which_a_clean_compile_empties() {
    let folder = Folder::with(&[
        ("bad", "float4 main() : SV_Target { return tint; }"),
        ("good", PLAIN),
    ]);
    let output = folder.run("-T ps_6_0 bad -Fo out -Fe log --color always");
    assert_eq!((output.status, output.stderr.as_str()), (Some(1), ""));
    assert!(
        folder
            .text("log")
            .starts_with("error[E0300]: unknown name `tint`")
    );
    folder.compiled("-T ps_6_0 good -Fo out -Fe log");
    assert_eq!(folder.text("log"), "");
    folder.fails(
        "-T ps_6_0 bad -Fo out -Fe none/log",
        1,
        &["unknown name", "cannot write `none/log`"],
    );
}

#[test]
fn side_files_hold_the_parts_that_were_stripped() {
    let folder = Folder::with(&[("a.hlsl", ROOTED), ("plain.hlsl", PLAIN)]);
    let whole = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    let stripped = folder.compiled(
        "-T ps_6_0 a.hlsl -Fo out -Qstrip_rootsignature -Qstrip_reflect -Frs rs -Fre re -Fsh sh",
    );
    assert!(
        ["RTS0", "STAT"]
            .iter()
            .all(|name| part(&stripped, name).is_none())
    );
    assert!(part(&folder.read("rs"), "RTS0").unwrap() == part(&whole, "RTS0").unwrap());
    // This one is a bare part: its name, its size and its contents.
    assert!(
        folder.read("re").starts_with(b"STAT")
            && &folder.read("re")[8..] == part(&whole, "STAT").unwrap()
    );
    assert_eq!(Some(&folder.read("sh")[..]), part(&stripped, "HASH"));
    assert!(folder.compiled("-T ps_6_0 a.hlsl -extractrootsignature -Fo out") == folder.read("rs"));
    folder.fails(
        "-T ps_6_0 plain.hlsl -Fo out -extractrootsignature",
        1,
        &["nothing for", "[RootSignature]"],
    );
}

#[test]
fn a_side_file_is_left_out_when_there_is_no_part_for_it() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    folder.compiled("-T ps_6_0 a.hlsl -Fo out -Frs rs");
    folder.compiled("-T ps_6_0 a.hlsl -Fo out -spirv -Frs rs -Fsh sh");
    assert_eq!(folder.names(), ["a.hlsl", "out"]);
}

#[test]
fn a_header_may_define_an_array_that_a_namespace_declares() {
    let folder = project();
    folder.compiled(&format!("{USUAL} -Fh a.h -Vn game::shaders::sky"));
    assert!(
        folder
            .text("a.h")
            .starts_with("const unsigned char game::shaders::sky[] = {")
    );
}

#[test]
fn a_depfile_alone_needs_only_the_preprocessor() {
    let folder = project();
    folder.passes("-T ps_6_0 -I inc a.hlsl -MD");
    assert_eq!(folder.text("a.d"), "a.hlsl: a.hlsl \\\n inc/tint.h\n");
}

#[test]
fn a_pdb_in_a_folder_has_the_name_that_the_container_records() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    for (flags, place) in [("-Zi -Fd full/", "full"), ("-Zs -Fd small\\", "small")] {
        let container = folder.compiled(&format!("-T ps_6_0 a.hlsl -Fo out {flags}"));
        let hash: String = part(&container, "HASH").unwrap()[4..]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(folder.names_in(place), [format!("{hash}.pdb")]);
        assert!(part(&container, "ILDN").unwrap()[4..].starts_with(hash.as_bytes()));
    }
}

#[test]
fn debug_information_is_embedded_unless_it_is_sent_elsewhere() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let cases = [
        ("", true),
        ("-Qstrip_debug", false),
        ("-Fd a.pdb", false),
        ("-Fd a.pdb -Qembed_debug", true),
    ];
    for (flags, is_embedded) in cases {
        let container = folder.compiled(&format!("-T ps_6_0 a.hlsl -Fo out -Zi {flags}"));
        assert_eq!(part(&container, "ILDB").is_some(), is_embedded, "{flags}");
    }
    assert!(
        folder
            .read("a.pdb")
            .starts_with(b"Microsoft C/C++ MSF 7.00")
    );
}

#[test]
fn dependencies_are_the_files_that_were_read() {
    let folder = project();
    assert_eq!(
        folder.passes("-M -I none -I inc a.hlsl"),
        "a.hlsl: a.hlsl \\\n inc/tint.h\n"
    );
    let rule = "out: a.hlsl \\\n inc/tint.h\n";
    assert_eq!(
        (
            folder.passes(&format!("-M {USUAL}")).as_str(),
            folder.path("out").exists()
        ),
        (rule, false)
    );
    for (flags, depfile) in [("-MD", "a.d"), ("-MF b.d", "b.d"), ("-MD -MF c.d", "c.d")] {
        assert!(folder.compiled(&format!("{USUAL} {flags}")) == folder.compiled(USUAL));
        assert_eq!(folder.text(depfile), rule);
    }
    folder.passes("a.hlsl -D X=1 -I inc -o a.spv -MD -MP");
    assert_eq!(
        folder.text("a.spv.d"),
        "a.spv: a.hlsl \\\n inc/tint.h\ninc/tint.h:\n"
    );
}

#[cfg(unix)]
#[test]
fn an_include_whose_name_would_be_a_recipe_is_kept_out_of_a_depfile() {
    let folder = Folder::with(&[
        ("a.hlsl", &format!("#include \"h;echo\"\n{PLAIN}")),
        ("h;echo", ""),
    ]);
    folder.fails(
        "a.hlsl -o a.spv -MD",
        1,
        &["a depfile cannot name `h;echo`"],
    );
    assert_eq!(folder.names(), ["a.hlsl", "h;echo"]);
}

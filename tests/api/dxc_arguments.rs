//! Compiles with the arguments of DXC's library, which must agree with the command.

use std::io;

use hlslc::dxc::{Arguments, OutputKind, Outputs};
use hlslc::{Compiler, ErrorKind};

use crate::command_line::{PROJECT_ARGS, PROJECT_SHADER, project};
use crate::support::PLAIN;

/// Compiles `source`, and also gives the paths that were asked for, with `/` as their separator.
/// Only the files whose names end in `found.h` exist, and they are empty.
fn compile(source: &str, words: &str) -> (Outputs, Vec<String>) {
    let mut asked = Vec::new();
    let arguments = Arguments::parse(words.split(' ')).unwrap();
    let outputs = Compiler::new().compile_dxc(source, arguments, |file| {
        asked.push(file.path.replace(std::path::MAIN_SEPARATOR, "/"));
        if file.path.ends_with("found.h") {
            Ok(Vec::new())
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    });
    (outputs, asked)
}

fn text(outputs: &Outputs, kind: OutputKind) -> String {
    let text = String::from_utf8_lossy(&outputs.get(kind).unwrap().bytes);
    text.replace(".\\", "./")
}

#[test]
fn every_named_output_has_the_commands_bytes() {
    let folder = project();
    for flags in [
        "-spirv",
        "-spirv -Zi",
        "-Fre reflection -Fsh hash -Qstrip_reflect",
        "-Zi -encoding utf8 -Fd a.pdb",
        "-Zs -Zss -Fd pdbs/",
    ] {
        let words = format!("{PROJECT_ARGS} {flags}");
        folder.passes(&words);
        let arguments = Arguments::parse(words.split(' ')).unwrap();
        let read = |file: hlslc::dxc::FileRequest| std::fs::read(folder.path(&file.path));
        for output in Compiler::new()
            .compile_dxc(PROJECT_SHADER, arguments, read)
            .list
        {
            let Some(mut name) = output.name else {
                continue;
            };
            if output.kind == OutputKind::Pdb && flags.ends_with('/') {
                name.insert_str(0, "pdbs/");
            }
            assert!(output.bytes == folder.read(&name), "{flags}: {name}");
        }
    }
}

#[test]
fn nothing_is_inferred() {
    let error = Arguments::parse(["a.hlsl"]).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Options);
    let (outputs, _) = compile("float4 shade() : SV_Target { return 1; }", "-T ps_6_0");
    assert_eq!(outputs.error, Some(ErrorKind::Shader));
}

#[test]
fn the_commands_own_flags_are_refused_unless_unknown_flags_are_ignored() {
    let error = Arguments::parse(["-Tps_6_0", "-Fh", "a.h"]).unwrap_err();
    assert!(error.to_string().contains("`-Fh` is a flag of the command"));
    let (outputs, _) = compile(PLAIN, "-Tps_6_0 -Fh a.h -nonsense -Qunused-arguments");
    assert_eq!(outputs.error, None);
}

#[test]
fn paths_are_spelled_as_dxc_hands_them_to_an_include_handler() {
    let (_, asked) = compile(
        "#include \"../found.h\"\n#include <x.h>",
        r"src/a.hlsl -P -I inc// -I ./here -I one\two -I C:/abs",
    );
    let expected = [
        "./src/../found.h",
        "./inc/x.h",
        "./here/x.h",
        "./one/two/x.h",
        "C:/abs/x.h",
    ];
    assert_eq!(asked, expected);

    let source = "#include \"found.h\"\n#include \"./b/found.h\"\n#include <found.h>";
    let (_, asked) = compile(source, "a.hlsl -P -I ./inc");
    assert_eq!(asked, ["./found.h", "././b/found.h", "./inc/found.h"]);
}

#[test]
fn the_last_plain_word_names_the_source() {
    for (words, name) in [
        ("-Tps_6_0", "hlsl.hlsl"),
        ("first.hlsl -Tps_6_0 last.hlsl /Gpp", "last.hlsl"),
        ("a.hlsl -P .", "a.hlsl"),
    ] {
        let (outputs, _) = compile("#error stop", words);
        let errors = text(&outputs, OutputKind::Errors);
        assert!(errors.starts_with(&format!("{name}:1:")), "{errors}");
    }
}

#[test]
fn dependencies_take_the_place_of_a_compile() {
    let source = "#include \"found.h\"\nnot HLSL";
    let (outputs, _) = compile(source, "a.hlsl -Tps_6_0 -MD -H -Fo a.dxil");
    assert_eq!(outputs.primary, Some(OutputKind::Dependencies));
    let rule = text(&outputs, OutputKind::Dependencies);
    assert_eq!(rule, "a.dxil: a.hlsl \\\n found.h\n");
    let remarks = text(&outputs, OutputKind::Remarks);
    assert_eq!(remarks, "Opening file [./found.h], stack top [0]\n");
}

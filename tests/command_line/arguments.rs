//! How the arguments are spelt, and what a wrong command line reports.

use std::fs;

use super::{USUAL, project};
use crate::support::{Folder, PLAIN};

#[test]
fn every_spelling_of_the_flags_gives_the_same_output() {
    let folder = project();
    folder.write(
        "flags",
        "# a comment\r\n-T ps_6_0 -E \"shade\"\r\n-D \"X=( 2 )\" -I inc -Fo out",
    );
    let (expected, absolute) = (
        folder.compiled(USUAL),
        folder.path("").display().to_string(),
    );
    for spelling in [
        "a.hlsl -Tps_6_0 -Eshade -DX=2 -Iinc -Foout",
        "/T ps_6_0 /E shade /D X=2 /I inc /Fo out /nologo /Zpc a.hlsl",
        "/Tps_6_0 /Eshade /DX=(4/2) /I./inc /Fo./out -HV2021 -- a.hlsl",
        "-T=vs_6_0 -T ps_6_0 -Od -O3 -E shade -D X=2 -I inc -Fo out a.hlsl",
        "@flags a.hlsl",
        &format!("-T ps_6_0 -E shade -D X=2 /I{absolute}inc /Fo {absolute}out {absolute}a.hlsl"),
    ] {
        assert!(folder.compiled(spelling) == expected, "{spelling}");
    }
}

#[test]
fn empty_words_and_underscores_in_flags_are_taken_as_dxc_takes_them() {
    let folder = project();
    let expected = folder.compiled(&format!("{USUAL} -all-resources-bound"));
    folder.shell_passes(&format!(
        "hlslc '' {USUAL} '' /all_resources_bound -Fo out2"
    ));
    assert!(folder.read("out2") == expected);
}

#[test]
fn a_flag_and_its_value_may_be_one_word_with_spaces_between() {
    let folder = project();
    let expected = folder.compiled(USUAL);
    folder.shell_passes(
        "hlslc '-T ps_6_0' '/E  shade' '-D X=( 2 )' '-HV 2021' '-I ' inc '-Fo with space' a.hlsl",
    );
    assert!(folder.read("with space") == expected);
}

#[test]
fn a_missing_absolute_path_is_a_missing_file_and_not_a_profile() {
    let output = project().run("-T ps_6_0 /Terrain/a.hlsl");
    assert!(
        output.stderr.contains("there is no file `/Terrain/a.hlsl`"),
        "{}",
        output.stderr
    );
}

#[test]
fn a_wrong_command_line_exits_with_2_and_says_what_was_meant() {
    let cases = [
        ("-T ps_6_0 -sprv a.hlsl", "did you mean `-spirv`?"),
        ("-T ps6.2 a.hlsl", "did you mean `ps_6_2`?"),
        (
            "-T ps_6_0 -fspv-target-env=vulkan11 a.hlsl",
            "did you mean `vulkan1.1`?",
        ),
        ("a.hlsl -T", "`-T` must be followed by PROFILE"),
        ("-T ps_6_0", "no shader is named"),
        (
            "-T ps_6_0 -Zpr -Zpc a.hlsl",
            "`-Zpr` and `-Zpc` contradict each other",
        ),
        (
            "-T ps_6_0 -enable-16bit-types a.hlsl",
            "needs shader model 6.2",
        ),
        (
            "-T ps_6_0 -fvk-t-shift one 0 a.hlsl",
            "`-fvk-t-shift` takes a number, not `one`",
        ),
        ("-T ps_6_0 -dumpbin a.hlsl", "does not support `-dumpbin`"),
        (
            "-T ps_6_0 -Zi -Zs a.hlsl",
            "`-Zi` and `-Zs` contradict each other",
        ),
        (
            "-T ps_6_0 -Qembed_debug a.hlsl",
            "`-Qembed_debug` needs `-Zi`",
        ),
        ("-T ps_6_0 -Fd a.pdb a.hlsl", "`-Fd` needs `-Zi` or `-Zs`"),
        (
            "-T ps_6_0 -spirv -Fre out a.hlsl",
            "`-Fre` writes a part of DXIL",
        ),
        (
            "-T ps_6_0 -Fh out -Vn a[]={0};b a.hlsl",
            "`-Vn` takes a C identifier",
        ),
        ("-T lib_6_3 -exports a,b a.hlsl", "`-exports` takes a list"),
        ("-T ps_6_0 a.hlsl b.hlsl -Fo out", "`--out-dir`"),
        (
            "-T ps_6_0 a.hlsl -Fo a.hlsl",
            "both the shader and an output",
        ),
        (
            "-T ps_6_0 a.hlsl -Fo out -Fh out",
            "two flags would write `out`",
        ),
        ("-P a.hlsl --out-dir out", "name its output with `-Fi`"),
        ("a.hlsl -o a.dxil -spirv", "is a name for DXIL"),
        ("a.hlsl -o a.out", "`.spv` for Vulkan, or `.dxil` or `.cso`"),
        (
            "a.hlsl --permute X=1,2",
            "there is no place for the outputs",
        ),
        ("a.hlsl -o a.spv --permute X", "a macro and its values"),
        (
            "a.hlsl -o a.spv --permute X=1 --permute X=2",
            "names `X` twice",
        ),
        ("completions csh", "bash, elvish, fish"),
        ("check a.hlsl -Fo out", "writes nothing"),
        ("explain E9999", "there is no error or warning `E9999`"),
    ];
    let folder = project();
    for (arguments, expected) in cases {
        let output = folder.run(arguments);
        assert!(
            output.status == Some(2) && output.stderr.contains(expected),
            "{arguments}: {}",
            output.stderr
        );
    }
}

#[test]
fn the_assembly_is_printed_only_when_no_output_is_named() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    for (target, word) in [
        ("", "define void @main"),
        ("-spirv", "OpEntryPoint Fragment"),
    ] {
        let printed = folder.run(&format!("-T ps_6_0 {target} a.hlsl")).stdout;
        assert!(printed.contains(word), "{printed}");
        let binary = folder.compiled(&format!("-T ps_6_0 {target} a.hlsl -Fo out -Fc text"));
        assert_eq!(fs::read_to_string(folder.path("text")).unwrap(), printed);
        assert!(binary == folder.compiled(&format!("-T ps_6_0 {target} a.hlsl -Fo out")));
    }
}

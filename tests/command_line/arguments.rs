//! How arguments may be spelt, and what a wrong command line reports.

use super::{PROJECT_ARGS, USAGE_ERROR, assert_contains, project};

#[test]
fn every_spelling_of_the_flags_gives_the_same_output() {
    let folder = project();
    let response_file = "# a comment\r\n-T ps_6_0 -E \"shade\"\r\n-D \"X=( 2 )\" -I inc -Fo out";
    folder.write("flags", response_file);
    let root = folder.path("").display().to_string();

    let expected = folder.compiled(PROJECT_ARGS);
    for arguments in [
        "a.hlsl -Tps_6_0 -Eshade -DX=2 -Iinc -Foout",
        "/T ps_6_0 /E shade /D X=2 /I inc /Fo out /nologo /Zpc a.hlsl",
        "/Tps_6_0 /Eshade /DX=(4/2) /I./inc /Fo./out -HV2021 -- a.hlsl",
        "-T=vs_6_0 -T ps_6_0 -Od -O3 -E shade -D X=2 -I inc -Fo out a.hlsl",
        "@flags a.hlsl",
        &format!("-T ps_6_0 -E shade -D X=2 /I{root}inc /Fo {root}out {root}a.hlsl"),
    ] {
        assert!(folder.compiled(arguments) == expected, "{arguments}");
    }
}

#[test]
fn empty_arguments_are_ignored_and_underscores_in_flags_are_dashes_as_in_dxc() {
    let folder = project();
    let expected = folder.compiled(&format!("{PROJECT_ARGS} -all-resources-bound"));
    let mut arguments = vec![""];
    arguments.extend(PROJECT_ARGS.split(' '));
    arguments.extend(["", "/all_resources_bound", "-Fo", "out2"]);
    folder.passes_with(arguments);
    assert!(folder.read("out2") == expected);
}

#[test]
fn a_flag_and_its_value_may_be_one_argument_with_spaces_between() {
    let folder = project();
    let expected = folder.compiled(PROJECT_ARGS);
    folder.passes_with([
        "-T ps_6_0",
        "/E  shade",
        "-D X=( 2 )",
        "-HV 2021",
        "-I ",
        "inc",
        "-Fo with space",
        "a.hlsl",
    ]);
    assert!(folder.read("with space") == expected);
}

#[test]
fn a_missing_absolute_path_is_a_missing_file_and_not_a_profile() {
    // The path could be read as the flag `/T` with a joined value.
    let output = project().run("-T ps_6_0 /Terrain/a.hlsl");
    assert_contains(&output.stderr, "there is no file `/Terrain/a.hlsl`");
}

/// Each row has the arguments, and a part of the error that they give.
#[rustfmt::skip]
const WRONG_COMMAND_LINES: &[(&str, &str)] = &[
    ("-T ps_6_0 -sprv a.hlsl",                      "did you mean `-spirv`?"),
    ("-T ps6.2 a.hlsl",                             "did you mean `ps_6_2`?"),
    ("-T ps_6_0 -fspv-target-env=vulkan11 a.hlsl",  "did you mean `vulkan1.1`?"),
    ("a.hlsl -T",                                   "`-T` must be followed by PROFILE"),
    ("-T ps_6_0",                                   "no shader is named"),
    ("-T ps_6_0 -Zpr -Zpc a.hlsl",                  "`-Zpr` and `-Zpc` contradict each other"),
    ("-T ps_6_0 -enable-16bit-types a.hlsl",        "needs shader model 6.2"),
    ("-T ps_6_0 -fvk-t-shift one 0 a.hlsl",         "`-fvk-t-shift` takes a number, not `one`"),
    ("-T ps_6_0 -link a.hlsl",                   "does not support `-link`"),
    ("-T ps_6_0 -Zi -Zs a.hlsl",                    "`-Zi` and `-Zs` contradict each other"),
    ("-T ps_6_0 -Qembed_debug a.hlsl",              "`-Qembed_debug` needs `-Zi`"),
    ("-T ps_6_0 -Fd a.pdb a.hlsl",                  "`-Fd` needs `-Zi` or `-Zs`"),
    ("-T ps_6_0 -spirv -Fre out a.hlsl",            "`-Fre` writes a part of DXIL"),
    ("-T ps_6_0 -Fh out -Vn a[]={0};b a.hlsl",      "`-Vn` takes a C identifier"),
    ("-T lib_6_3 -exports a,b a.hlsl",              "`-exports` takes a list"),
    ("-T ps_6_0 a.hlsl b.hlsl -Fo out",             "`--out-dir`"),
    ("-T ps_6_0 a.hlsl -Fo a.hlsl",                 "both the shader and an output"),
    ("-T ps_6_0 a.hlsl -Fo out -Fh out",            "two flags would write `out`"),
    ("-P a.hlsl --out-dir out",                     "with `-o` or `-Fi`"),
    ("a.hlsl -o a.dxil -spirv",                     "is a name for DXIL"),
    ("a.hlsl -o a.out",                             "`.spv` for Vulkan, or `.dxil` or `.cso`"),
    ("a.hlsl --permute X=1,2",                      "there is no place for the outputs"),
    ("a.hlsl -o a.spv --permute X",                 "a macro and its values"),
    ("a.hlsl -o a.spv --permute X=1 --permute X=2", "names `X` twice"),
    ("completions csh",                             "bash, elvish, fish"),
    ("check a.hlsl -Fo out",                        "writes nothing"),
    ("explain E9999",                               "there is no error or warning `E9999`"),
];

#[test]
fn a_wrong_command_line_is_a_usage_error_that_says_what_is_wrong() {
    let folder = project();
    for (arguments, error) in WRONG_COMMAND_LINES {
        folder.fails(arguments, USAGE_ERROR, &[error]);
    }
}

//! Odd command lines that DXC accepts, which must mean to `hlslc` what they mean to DXC.

use super::{PROJECT_ARGS, USAGE_ERROR, assert_contains, plain_folder, project};
use crate::support::{Folder, PLAIN};

#[test]
fn an_empty_value_is_the_same_as_leaving_the_flag_out() {
    let flags = "-E -HV -D -I -Fc -Fh -Fe -Fd -Fre -Frs -Fsh -Vn -MF -denorm -encoding
        -rootsig-define -auto-binding-space -default-linkage -force-rootsig-ver -validator-version
        -setprivate -exports";
    // The empty values also cancel this `-E` and this `-Fc`.
    let mut arguments = vec!["-T", "ps_6_0", "-E", "other", "-Fc", "text"];
    for flag in flags.split_whitespace() {
        arguments.extend([flag, ""]);
    }
    arguments.extend(["-W", "a.hlsl", "-Fo", "out2"]);

    let folder = plain_folder();
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    folder.passes_with(arguments);
    assert!(folder.read("out2") == expected);
    assert_eq!(folder.names(), ["a.hlsl", "out", "out2"]);
}

#[test]
fn a_value_may_be_in_capitals_or_joined_to_its_flag() {
    let folder = plain_folder();
    let expected = folder.compiled("-T ps_6_2 -denorm ftz a.hlsl -Fo out");
    assert!(expected != folder.compiled("-T ps_6_2 a.hlsl -Fo out"));

    for flags in [
        "-denorm FTZ -encoding UTF8 -fdiagnostics-format=MSVC",
        "-denormftz -force_rootsig_verrootsig_1_1",
    ] {
        let binary = folder.compiled(&format!("-T PS_6_2 {flags} a.hlsl -Fo out"));
        assert!(binary == expected, "{flags}");
    }
}

#[test]
fn a_backslash_separates_the_folders_of_an_include_path() {
    let folder = project();
    let with_backslashes = PROJECT_ARGS.replace("inc", r".\inc\..\inc\");
    assert!(folder.compiled(&with_backslashes) == folder.compiled(PROJECT_ARGS));
}

#[test]
fn the_argument_after_p_names_the_preprocessed_file_unless_it_looks_like_a_shader() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    for arguments in [
        "-P out a.hlsl",
        "a.hlsl /P out",
        "-Po out a.hlsl",
        "-Po -Fi out a.hlsl",
    ] {
        let preprocessed = String::from_utf8(folder.compiled(arguments)).unwrap();
        assert!(preprocessed.contains("SV_Target"), "{arguments}");
    }

    let error = "are named as the shader";
    folder.fails("-P a.hlsl b.hlsl", USAGE_ERROR, &[error]);
    assert_eq!(folder.text("a.hlsl"), PLAIN);
}

#[test]
fn a_stray_argument_is_only_a_warning_where_dxc_ignores_it() {
    let folder = plain_folder();
    let output = folder.run("-T ps_6_0 /Zrp -Zi true a.hlsl -Fo out");
    assert_eq!(output.status, Some(0));
    let stderr = output.stderr;
    assert_contains(&stderr, "warning: `/Zrp` is neither a flag nor a file");
    assert_contains(&stderr, "warning: `true`");

    // It is an error after the shader, and on a command line that DXC would not take.
    let error = "there is no flag `/Zrp`";
    folder.fails("-T ps_6_0 a.hlsl /Zrp -Fo out", USAGE_ERROR, &[error]);
    folder.fails("/Zrp a.hlsl -o a.spv", USAGE_ERROR, &[error]);
}

#[test]
fn unknown_flags_are_ignored_on_request() {
    plain_folder().compiled("-T ps_6_0 -fno-such-flag a.hlsl -Fo out -Qunused-arguments");
}

/// Asserts that two flags give different outputs, and that together, in either order, they give
/// the output of `stronger`.
#[track_caller]
fn assert_overrides(source: &str, common_flags: &str, stronger: &str, weaker: &str) {
    let folder = Folder::with(&[("a.hlsl", source)]);
    let compile = |flags: &str| folder.compiled(&format!("a.hlsl {common_flags} {flags} -Fo out"));

    let expected = compile(stronger);
    assert!(compile(weaker) != expected);
    assert!(compile(&format!("{stronger} {weaker}")) == expected);
    assert!(compile(&format!("{weaker} {stronger}")) == expected);
}

#[test]
fn of_two_conflicting_flags_that_dxc_allows_together_the_stronger_wins_in_either_order() {
    let buffer = "
        cbuffer C { float a[2]; float3 b; }
        float4 main() : SV_Target { return a[1] + b.x; }";
    assert_overrides(
        buffer,
        "-T ps_6_0 -spirv",
        "-fvk-use-dx-layout",
        "-fvk-use-scalar-layout",
    );
    assert_overrides(
        buffer,
        "-T ps_6_0",
        "-Qkeep_reflect_in_dxil",
        "-Qstrip_reflect",
    );

    let payload = r#"
        struct [raypayload] P { float x : read(caller) : write(miss); };
        [shader("miss")] void miss(inout P p) { p.x = 1; }"#;
    assert_overrides(
        payload,
        "-T lib_6_6 -w",
        "-disable-payload-qualifiers",
        "-enable-payload-qualifiers",
    );
}

#[test]
fn includes_are_listed_in_the_order_in_which_they_were_first_opened() {
    let source = r#"
        #include "z.h"
        #include <y.h>
        #include "z.h"
        float4 main() : SV_Target { return 1; }"#;
    let folder = Folder::with(&[("a.hlsl", source), ("z.h", ""), ("inc/y.h", "")]);
    assert_eq!(
        folder.passes("-T ps_6_0 -Vi -I none -I inc a.hlsl -Fo out"),
        "; Opening file [./z.h], stack top [0]\n\
         ; Opening file [./inc/y.h], stack top [1]\n"
    );
}

#[test]
fn a_profile_older_than_5_1_reserves_the_registers_of_unused_resources() {
    let source = "
        Buffer<float4> unused : register(t0), used;
        float4 main() : SV_Target { return used[0]; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    let compile = |flags: &str| folder.compiled(&format!("{flags} a.hlsl -Fo out"));

    let reserved = compile("-T ps_6_0 -flegacy-resource-reservation");
    let reused = compile("-T ps_6_0");
    assert!(reserved != reused);
    for flags in ["-T ps_4_0", "-T ps_4_1", "-T ps_5_0"] {
        assert!(compile(flags) == reserved, "{flags}");
    }
    for flags in ["-T ps_5_1", "-T ps_5_0 -T ps_6_0"] {
        assert!(compile(flags) == reused, "{flags}");
    }
}

#[test]
fn backward_compatibility_means_hlsl_2016() {
    let folder = Folder::with(&[("a.hlsl", "__HLSL_VERSION")]);
    let tokens = folder.passes("-Gec --emit tokens a.hlsl");
    assert!(tokens.ends_with("\t2016\n"), "{tokens}");
    folder.fails(
        "-T ps_6_0 -Gec -HV 2018 a.hlsl",
        USAGE_ERROR,
        &["`-Gec` means HLSL 2016"],
    );
}

//! How the subcommands read their own options, among DXC's flags.

use crate::support::{Folder, PLAIN};

fn folder() -> Folder {
    Folder::with(&[
        ("a.hlsl", "cbuffer Light { float3 colour; float range; };"),
        ("-b.hlsl", PLAIN),
    ])
}

#[test]
fn each_subcommand_has_its_own_help() {
    for (arguments, expected) in [
        ("check --help", "--watch"),
        ("layout -h", "--compare [<LIST>]"),
        ("explain /?", "Usage: hlslc explain [CODE]"),
        ("completions --help", "powershell"),
    ] {
        let help = folder().passes(arguments);
        assert!(help.contains(expected), "{arguments}: {help}");
    }
}

#[test]
fn an_option_takes_any_prefix_and_any_place_as_a_flag_does() {
    let folder = folder();
    let expected = folder.passes("layout a.hlsl --type Light --map -Zpr");
    for arguments in [
        "layout -type Light /map /Zpr a.hlsl",
        "-Zpr --type Light layout a.hlsl --map",
        "layout a.hlsl --type Other --type=Light -map -Zpr",
        "layout a.hlsl -Qunused-arguments -unheard-of --type Light --map -Zpr",
    ] {
        assert_eq!(folder.passes(arguments), expected, "{arguments}");
    }
}

#[test]
fn a_file_is_not_taken_for_an_optional_value_or_for_an_option() {
    let folder = folder();
    assert_eq!(
        folder.passes("layout --compare a.hlsl"),
        folder.passes("layout a.hlsl --compare")
    );
    folder.passes("check -- -b.hlsl");
}

#[test]
fn a_warning_is_explained_under_its_flag() {
    assert!(
        folder()
            .passes("explain -Wconversion")
            .starts_with("-Wconversion: ")
    );
}

#[test]
fn a_mistake_in_a_subcommands_options_is_a_diagnostic_with_exit_code_2() {
    for (arguments, expected) in [
        ("layout a.hlsl --mapp", "'--map'"),
        ("layout a.hlsl --map --check dx,vk", "cannot be used with"),
        ("layout a.hlsl -Zpt", "did you mean `-Zp"),
        ("check", "<FILE>"),
        (
            "check a.hlsl --map -fdiagnostics-format=json",
            r#""code":"E0003""#,
        ),
        (
            "a.hlsl -o a.spv --watch",
            "`--watch` goes with `hlslc check`",
        ),
        ("a.hlsl --map", "`--map` goes with `hlslc layout`"),
    ] {
        folder().fails(arguments, 2, &[expected]);
    }
}

//! How the subcommands read their own options, which may be mixed with DXC's flags.

use super::{USAGE_ERROR, assert_contains, assert_starts_with};
use crate::support::{Folder, PLAIN};

/// Makes a folder whose `a.hlsl` has a buffer for `hlslc layout` to describe.
fn folder_with_buffer() -> Folder {
    Folder::with(&[("a.hlsl", "cbuffer Light { float3 colour; float range; };")])
}

#[test]
fn each_subcommand_has_its_own_help() {
    // Each row has the arguments, and a part of the help that they print.
    for (arguments, expected) in [
        ("check --help", "--watch"),
        ("layout -h", "--compare [<LIST>]"),
        ("explain /?", "Usage: hlslc explain [CODE]"),
        ("completions --help", "powershell"),
    ] {
        assert_contains(&Folder::with(&[]).passes(arguments), expected);
    }
}

#[test]
fn an_option_takes_any_prefix_and_any_position_as_a_flag_does() {
    let folder = folder_with_buffer();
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
fn a_file_is_not_taken_for_an_optional_value() {
    let folder = folder_with_buffer();
    assert_eq!(
        folder.passes("layout --compare a.hlsl"),
        folder.passes("layout a.hlsl --compare")
    );
}

#[test]
fn a_file_after_two_dashes_is_not_taken_for_an_option() {
    Folder::with(&[("-b.hlsl", PLAIN)]).passes("check -- -b.hlsl");
}

#[test]
fn a_warning_is_explained_under_its_flag() {
    let explanation = Folder::with(&[]).passes("explain -Wconversion");
    assert_starts_with(&explanation, "-Wconversion: ");
}

/// Each row has the arguments, and a part of the error that they give.
#[rustfmt::skip]
const WRONG_OPTIONS: &[(&str, &str)] = &[
    ("layout a.hlsl --mapp",                         "'--map'"),
    ("layout a.hlsl --map --check dx,vk",            "cannot be used with"),
    ("layout a.hlsl -Zpt",                           "did you mean `-Zp"),
    ("check",                                        "<FILE>"),
    ("check a.hlsl --map -fdiagnostics-format=json", r#""code":"E0003""#),
    ("a.hlsl -o a.spv --watch",                      "`--watch` goes with `hlslc check`"),
    ("a.hlsl --map",                                 "`--map` goes with `hlslc layout`"),
];

#[test]
fn a_mistake_in_a_subcommands_options_is_a_usage_error() {
    let folder = folder_with_buffer();
    for (arguments, error) in WRONG_OPTIONS {
        folder.fails(arguments, USAGE_ERROR, &[error]);
    }
}

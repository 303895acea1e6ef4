//! `--help`, `--version` and the completion scripts for shells.

use super::{assert_contains, assert_starts_with};
use crate::support::{Folder, PLAIN};

#[test]
fn the_help_fits_a_screen_of_80_by_24() {
    let help = Folder::with(&[]).passes("--help");
    assert_contains(&help, "-T PROFILE");
    assert!(help.lines().count() <= 24, "{help}");
    for line in help.lines() {
        assert!(line.len() <= 80, "{line}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_examples_in_the_help_work() {
    let folder = Folder::with(&[
        ("post.hlsl", PLAIN),
        ("lit.hlsl", PLAIN),
        ("shaders/a.hlsl", PLAIN),
    ]);
    let help = folder.passes("--help");

    let mut commands = Vec::new();
    for line in help.lines() {
        // A command with `--watch` never ends.
        if line.starts_with("  hlslc") && !line.contains("--watch") {
            // Two spaces part a command from its description.
            commands.push(line.trim().split("  ").next().unwrap());
        }
    }
    assert!(commands.len() > 4, "{help}");
    folder.shell_passes(&commands.join("\n"));
}

#[test]
fn the_version_is_that_of_the_package() {
    let expected = format!("hlslc {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(Folder::with(&[]).passes("--version"), expected);
}

/// Returns what bash offers for the last word of a command line, with a space between the choices.
fn bash_completions(command_line: &str) -> String {
    let words: Vec<&str> = command_line.split(' ').collect();
    let last_index = words.len() - 1;
    let current = words[last_index];
    let previous = words[last_index - 1];
    Folder::with(&[]).shell_passes(&format!(
        r#"eval "$(hlslc completions bash)"
        COMP_WORDS=({command_line})
        COMP_CWORD={last_index}
        _hlslc hlslc '{current}' '{previous}'
        echo "${{COMPREPLY[*]}}""#
    ))
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn bash_completes_flags_subcommands_and_profiles() {
    assert_eq!(bash_completions("hlslc -spi"), "-spirv\n");
    assert_eq!(bash_completions("hlslc a.hlsl --out"), "--out-dir\n");
    assert_eq!(bash_completions("hlslc lay"), "layout\n");
    assert_starts_with(&bash_completions("hlslc -T ms_"), "ms_6_5 ms_6_6");
}

#[test]
fn other_shells_are_given_flags_with_one_dash() {
    // Each row has a shell, and the way in which its script declares `-spirv`.
    for (shell, declaration) in [
        ("zsh", "-spirv["),
        ("fish", " -o spirv "),
        ("powershell", "'-spirv'"),
        ("elvish", " -spirv "),
    ] {
        let script = Folder::with(&[]).passes(&format!("completions {shell}"));
        assert_contains(&script, declaration);
        assert!(!script.contains("--spirv"), "{script}");
    }
}

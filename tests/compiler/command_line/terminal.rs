//! Help, completions, colour and progress.

use super::{Folder, PLAIN};

#[test]
fn the_help_fits_a_screen_and_its_examples_work() {
    let folder = Folder::with(&[
        ("post.hlsl", PLAIN),
        ("lit.hlsl", PLAIN),
        ("shaders/a.hlsl", PLAIN),
    ]);
    let help = folder.passes("--help");
    assert!(
        help.contains("-T PROFILE")
            && help.lines().count() <= 24
            && help.lines().all(|line| line.len() <= 80)
    );
    let examples = help
        .lines()
        .filter(|line| line.starts_with("  hlslc") && !line.contains("--watch"));
    let script: Vec<_> = examples
        .map(|line| line.trim().split("  ").next().unwrap())
        .collect();
    assert!(script.len() > 4);
    folder.shell_passes(&script.join("\n"));
}

#[test]
fn the_version_is_the_packages() {
    assert_eq!(
        Folder::with(&[]).passes("--version"),
        concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n")
    );
}

#[test]
fn bash_completes_flags_as_dxc_spells_them_and_profiles() {
    let complete = |words: &str, last: &str, before: &str| {
        Folder::with(&[]).shell_passes(&format!(
            "eval \"$(hlslc completions bash)\"; COMP_WORDS=(hlslc {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _hlslc hlslc '{last}' '{before}'; echo \"${{COMPREPLY[*]}}\""
        ))
    };
    assert_eq!(complete("-spi", "-spi", "hlslc"), "-spirv\n");
    assert_eq!(complete("a.hlsl --out", "--out", "a.hlsl"), "--out-dir\n");
    assert_eq!(complete("lay", "lay", "hlslc"), "layout\n");
    assert!(complete("-T ms_", "ms_", "-T").starts_with("ms_6_5 ms_6_6"));
}

#[test]
fn other_shells_are_given_flags_with_one_dash() {
    for (shell, form) in [
        ("zsh", "-spirv["),
        ("fish", " -o spirv "),
        ("powershell", "'-spirv'"),
        ("elvish", " -spirv "),
    ] {
        let script = Folder::with(&[]).passes(&format!("completions {shell}"));
        assert!(
            script.contains(form) && !script.contains("--spirv"),
            "{script}"
        );
    }
}

/// What `command` shows on a terminal.
#[cfg(target_os = "linux")]
fn on_terminal(folder: &Folder, command: &str) -> String {
    folder.shell_passes(&format!(
        "unset CLICOLOR; TERM=xterm script -qc 'stty cols 60 rows 24; {command}' /dev/null"
    ))
}

#[cfg(target_os = "linux")]
#[test]
fn colour_is_for_a_terminal_without_no_color() {
    let folder = Folder::with(&[("a", "int a")]);
    for (command, is_coloured) in [
        ("hlslc check a", true),
        ("NO_COLOR=1 hlslc check a", false),
        ("NO_COLOR=1 hlslc check a --color always", true),
        ("hlslc check a --color never", false),
        ("hlslc check a 2>&1 | cat", false),
    ] {
        let shown = on_terminal(&folder, command);
        assert!(
            shown.contains("E0200") && shown.contains('\x1b') == is_coloured,
            "{command}: {shown}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_shows_its_progress_only_on_a_terminal() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    let shown = on_terminal(&folder, "hlslc a.hlsl b.hlsl --out-dir out");
    assert!(shown.contains(" 1/2"), "{shown}");
    assert_eq!(folder.passes("a.hlsl b.hlsl --out-dir out"), "");
}

//! `--help`, `--version` and the completion scripts for shells.

use crate::support::{Folder, PLAIN};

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

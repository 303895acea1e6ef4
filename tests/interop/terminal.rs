//! Colour and progress on a terminal, which util-linux's `script` provides.

use libtest_mimic::Trial;

use crate::support::{Folder, PLAIN};

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            colour_is_for_a_terminal_without_no_color,
            needs = ["script"]
        ),
        trial!(
            a_batch_shows_its_progress_only_on_a_terminal,
            needs = ["script"]
        ),
    ]
}

/// What `command` shows on a terminal.
fn on_terminal(folder: &Folder, command: &str) -> String {
    folder.shell_passes(&format!(
        "unset CLICOLOR; TERM=xterm script -qc 'stty cols 60 rows 24; {command}' /dev/null"
    ))
}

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

fn a_batch_shows_its_progress_only_on_a_terminal() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    let shown = on_terminal(&folder, "hlslc a.hlsl b.hlsl --out-dir out");
    assert!(shown.contains(" 1/2"), "{shown}");
    assert_eq!(folder.passes("a.hlsl b.hlsl --out-dir out"), "");
}

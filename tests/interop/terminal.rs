//! hlslc shows colour and progress on a terminal, and not in a pipe. util-linux's `script` provides
//! the terminal.

use libtest_mimic::Trial;

use crate::support::{Folder, PLAIN};

/// The character that starts an ANSI colour code.
const ESCAPE: char = '\x1b';

/// Lists the tests of this file, with the programs that each one needs.
pub fn tests() -> Vec<Trial> {
    vec![
        trial!(
            diagnostics_are_coloured_on_a_terminal_unless_colour_is_turned_off,
            needs = ["script"]
        ),
        trial!(
            a_batch_shows_its_progress_only_on_a_terminal,
            needs = ["script"]
        ),
    ]
}

fn diagnostics_are_coloured_on_a_terminal_unless_colour_is_turned_off() {
    // The missing semicolon is the syntax error E0200.
    let folder = Folder::with(&[("a", "int a")]);
    // The columns are a command, and whether its diagnostic is in colour.
    let cases = [
        ("hlslc check a", true),
        ("NO_COLOR=1 hlslc check a", false),
        ("NO_COLOR=1 hlslc check a --color always", true),
        ("hlslc check a --color never", false),
        ("hlslc check a 2>&1 | cat", false),
    ];
    for (command, is_coloured) in cases {
        let screen = run_on_terminal(&folder, command);
        assert!(screen.contains("E0200"), "{command}: {screen}");
        assert_eq!(screen.contains(ESCAPE), is_coloured, "{command}: {screen}");
    }
}

fn a_batch_shows_its_progress_only_on_a_terminal() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("b.hlsl", PLAIN)]);
    let screen = run_on_terminal(&folder, "hlslc a.hlsl b.hlsl --out-dir out");
    assert!(screen.contains(" 1/2"), "{screen}");

    assert_eq!(folder.passes("a.hlsl b.hlsl --out-dir out"), "");
}

/// Runs a shell command on a terminal of 60 columns and 24 rows, and returns all that it printed.
fn run_on_terminal(folder: &Folder, command: &str) -> String {
    folder.shell_passes(&format!(
        "unset CLICOLOR; TERM=xterm script -qc 'stty cols 60 rows 24; {command}' /dev/null"
    ))
}

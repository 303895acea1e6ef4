//! The devices `NUL` and `CON`, and what is printed when the output is not a console.

use std::os::windows::process::CommandExt;

use crate::command_line::COMPILE_ERROR;
use crate::support::{Folder, PLAIN};

/// Gives a new process a console of its own, which is not shown.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

#[test]
fn the_null_device_takes_any_number_of_outputs_under_any_of_its_names() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    for name in ["NUL", "nul", "NUL:", r".\nul", r"\\.\NUL"] {
        folder.passes(&format!("-T ps_6_0 a.hlsl -Fo {name} -Fc {name}"));
    }
    folder.passes("a.hlsl -o NUL --permute A=0,1");
    assert_eq!(folder.names(), ["a.hlsl"]);
}

#[test]
fn con_is_the_console_and_not_a_file() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let mut command = folder.command("-T ps_6_0 a.hlsl -Fc CON");
    let output = command.creation_flags(CREATE_NO_WINDOW).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success() && output.stdout.is_empty());
    assert_eq!(folder.names(), ["a.hlsl"]);
}

#[test]
fn a_pipe_gets_utf8_and_has_colour_only_when_that_is_asked_for() {
    let folder = Folder::with(&[("é.hlsl", "wrong")]);
    let plain = folder.run("check é.hlsl").stderr;
    assert!(plain.contains("┌─ é.hlsl") && !plain.contains(['\x1b', '\r']));
    folder.fails("check é.hlsl --color always", COMPILE_ERROR, &["\x1b["]);
}

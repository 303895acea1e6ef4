//! What is reported and what is left behind when a compile, the disk or the compiler itself fails.

use std::process::Stdio;

use super::{COMPILE_ERROR, INTERNAL_ERROR, assert_starts_with, plain_folder};
use crate::support::{Folder, PLAIN};

#[test]
fn a_failure_leaves_every_old_output_and_no_temporary_file() {
    let folder = Folder::with(&[("good", PLAIN), ("bad", "float4 main("), ("out", "old")]);
    for arguments in [
        "-T ps_6_0 bad -Fo out",
        "-T ps_6_0 good -Fo out -Fc missing/text",
    ] {
        assert_eq!(folder.run(arguments).status, Some(COMPILE_ERROR));
        assert_eq!(folder.text("out"), "old");
        assert_eq!(folder.names(), ["bad", "good", "out"]);
    }
}

#[test]
fn the_command_ends_quietly_when_the_reader_of_stdout_goes_away() {
    // The tokens are far more than a pipe can hold.
    let folder = Folder::with(&[("a", &"word ".repeat(100_000))]);
    let mut child = folder
        .command("--emit tokens a")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());

    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_output() {
    // A write past the limit on file sizes returns an error when the signal for that is ignored.
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    let output = folder.shell("trap '' XFSZ; ulimit -f 1; exec hlslc -T ps_6_0 a.hlsl -Fh out");

    assert_eq!(output.status, Some(COMPILE_ERROR), "{}", output.stderr);
    super::assert_contains(&output.stderr, "cannot write `out`");
    assert_eq!(folder.text("out"), "old");
    assert_eq!(folder.names(), ["a.hlsl", "out"]);
}

#[cfg(unix)]
#[test]
fn being_killed_in_the_middle_of_a_write_leaves_the_old_output() {
    // A write past the limit on file sizes raises a signal, which kills the process.
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    let output = folder.shell("ulimit -c 0 -f 1; exec hlslc -T ps_6_0 a.hlsl -Fh out");

    assert_eq!(output.status, None);
    assert_eq!(folder.text("out"), "old");
}

#[test]
fn a_missing_input_or_an_unwritable_folder_gives_a_plain_message() {
    let folder = plain_folder();
    for (arguments, error) in [
        ("b.hlsl -o b.spv", "there is no file `b.hlsl`"),
        (
            "a.hlsl -o none/a.spv",
            "cannot write `none/a.spv`: its folder does not exist",
        ),
        (
            "a.hlsl --out-dir a.hlsl/build",
            "cannot write the folder `a.hlsl/build`",
        ),
    ] {
        folder.fails(arguments, COMPILE_ERROR, &[error]);
    }
}

// In a build with debug assertions, defining `__HLSLC_FAULT` as 1 makes the compiler panic.

#[test]
#[cfg_attr(all(unix, not(debug_assertions)), ignore = "needs debug assertions")]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_internal_error_gives_a_command_that_reproduces_it() {
    // The file's name must be quoted in that command.
    let folder = Folder::with(&[("it's a.hlsl", PLAIN), ("out", "old")]);
    let first = folder.shell("hlslc -T ps_6_0 \"it's a.hlsl\" -Fo out -D __HLSLC_FAULT");
    assert_eq!(first.status, Some(INTERNAL_ERROR), "{}", first.stderr);
    assert_starts_with(&first.stderr, "internal error: hlslc");

    let (_, instructions) = first.stderr.split_once("To reproduce it:\n").unwrap();
    let again = folder.shell(instructions.lines().next().unwrap());
    assert_eq!(again.status, Some(INTERNAL_ERROR));
    assert_eq!(again.stderr.lines().next(), first.stderr.lines().next());
    assert_eq!(folder.text("out"), "old");
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions")]
fn a_batch_goes_on_after_an_internal_error() {
    let folder = plain_folder();
    folder.fails(
        "a.hlsl --out-dir out -j 1 --permute __HLSLC_FAULT=1,2",
        INTERNAL_ERROR,
        &["with __HLSLC_FAULT=1 failed"],
    );
    assert_eq!(folder.names_in("out"), ["a.__HLSLC_FAULT-2.dxil"]);
}

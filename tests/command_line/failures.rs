//! What is left behind when a compile, the disk or hlslc itself fails.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Folder, PLAIN};

#[test]
fn a_failure_leaves_every_old_output_and_no_draft() {
    let folder = Folder::with(&[("good", PLAIN), ("bad", "float4 main("), ("out", "old")]);
    for arguments in [
        "-T ps_6_0 bad -Fo out",
        "-T ps_6_0 good -Fo out -Fc missing/text",
    ] {
        assert_eq!(folder.run(arguments).status, Some(1));
        assert_eq!(fs::read(folder.path("out")).unwrap(), b"old");
        assert_eq!(folder.names(), ["bad", "good", "out"]);
    }
}

#[cfg(unix)]
#[test]
fn an_output_that_is_not_a_plain_file_stays_what_it_is() {
    use std::os::unix::fs::{FileTypeExt, symlink};
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("real", "old")]);
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    symlink("real", folder.path("link")).unwrap();
    assert_eq!(folder.run("-T ps_6_0 a.hlsl -Fo link").status, Some(0));
    assert!(folder.path("link").is_symlink() && fs::read(folder.path("real")).unwrap() == expected);

    let pipe = folder.path("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn(move || fs::read(pipe).unwrap());
    assert_eq!(folder.run("-T ps_6_0 a.hlsl -Fo pipe").status, Some(0));
    assert!(
        folder
            .path("pipe")
            .metadata()
            .unwrap()
            .file_type()
            .is_fifo()
            && reader.join().unwrap() == expected
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("a", &"word ".repeat(100_000))]);
    let mut child = folder
        .command("--emit tokens a")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// A limit on the size of files stops the write part of the way: by an error if its signal is ignored, else by death.
#[cfg(unix)]
#[test]
fn a_full_disk_or_death_in_the_middle_of_a_write_leaves_the_old_file() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    let full = folder.shell("trap '' XFSZ; ulimit -f 1; exec hlslc -T ps_6_0 a.hlsl -Fh out");
    assert!(
        full.status == Some(1) && full.stderr.contains("cannot write `out`"),
        "{}",
        full.stderr
    );
    assert_eq!(
        (folder.text("out"), folder.names().len()),
        ("old".into(), 2)
    );
    assert_eq!(
        folder
            .shell("ulimit -c 0 -f 1; exec hlslc -T ps_6_0 a.hlsl -Fh out")
            .status,
        None
    );
    assert_eq!(folder.text("out"), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn the_null_device_takes_any_output_and_stays() {
    use std::os::unix::fs::FileTypeExt;
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    folder.passes("-T ps_6_0 a.hlsl -Fo /dev/null -Fc /dev/null");
    folder.passes("a.hlsl -o /dev/null --permute A=0,1");
    assert!(
        fs::metadata("/dev/null")
            .unwrap()
            .file_type()
            .is_char_device()
    );
    assert_eq!(folder.names(), ["a.hlsl"]);
}

#[test]
fn a_missing_input_or_an_unwritable_folder_is_a_plain_message() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    folder.fails("b.hlsl -o b.spv", 1, &["there is no file `b.hlsl`"]);
    folder.fails(
        "a.hlsl -o none/a.spv",
        1,
        &["cannot write `none/a.spv`: its folder does not exist"],
    );
    folder.fails(
        "a.hlsl --out-dir a.hlsl/build",
        1,
        &["cannot write the folder `a.hlsl/build`"],
    );
}

/// Only a build with debug assertions has a way to ask for a fault.
#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions")]
fn an_internal_error_exits_with_70_and_gives_a_command_that_reproduces_it() {
    let folder = Folder::with(&[("it's a.hlsl", PLAIN), ("out", "old")]);
    let first = folder.shell("hlslc -T ps_6_0 \"it's a.hlsl\" -Fo out -D __HLSLC_FAULT");
    assert!(
        first.status == Some(70) && first.stderr.starts_with("internal error: hlslc"),
        "{}",
        first.stderr
    );
    let command = first
        .stderr
        .split_once("To reproduce it:\n")
        .unwrap()
        .1
        .lines()
        .next()
        .unwrap();
    let again = folder.shell(command);
    assert_eq!(
        (again.status, again.stderr.lines().next()),
        (Some(70), first.stderr.lines().next())
    );
    assert_eq!(folder.text("out"), "old");
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "needs debug assertions")]
fn a_batch_goes_on_after_an_internal_error() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    folder.fails(
        "a.hlsl --out-dir out -j 1 --permute __HLSLC_FAULT=1,2",
        70,
        &["with __HLSLC_FAULT=1 failed"],
    );
    assert_eq!(folder.names_in("out"), ["a.__HLSLC_FAULT-2.dxil"]);
}

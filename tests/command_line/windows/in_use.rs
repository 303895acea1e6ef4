//! Files that another program has open, or has made read-only.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::thread;
use std::time::Duration;

use crate::command_line::COMPILE_ERROR;
use crate::support::{Folder, PLAIN};

// What a program that opens a file lets others do with it meanwhile.
const SHARE_NOTHING: u32 = 0;
const SHARE_READ: u32 = 1;
const SHARE_WRITE: u32 = 2;

const COMPILE: &str = "-T ps_6_0 a.hlsl -Fo out -Fc listing";

fn with_old_outputs() -> Folder {
    Folder::with(&[("a.hlsl", PLAIN), ("listing", "old"), ("out", "old")])
}

/// Opens a file for reading, as an engine or a virus scanner would.
fn hold(folder: &Folder, name: &str, sharing: u32) -> File {
    let mut options = File::options();
    options.read(true).share_mode(sharing);
    options.open(folder.path(name)).unwrap()
}

#[track_caller]
fn assert_nothing_changed(folder: &Folder) {
    assert_eq!(folder.text("out"), "old");
    assert_eq!(folder.text("listing"), "old");
    assert_eq!(folder.names(), ["a.hlsl", "listing", "out"]);
}

#[test]
fn an_output_that_stays_open_is_an_error_and_no_output_changes() {
    // C's `fopen` shares reading and writing, and that still forbids a rename.
    for sharing in [SHARE_NOTHING, SHARE_READ, SHARE_READ | SHARE_WRITE] {
        let folder = with_old_outputs();
        let held = hold(&folder, "out", sharing);
        let message = "cannot write `out`: another program has it open";
        folder.fails(COMPILE, COMPILE_ERROR, &[message]);
        drop(held);
        assert_nothing_changed(&folder);
    }
}

#[test]
fn an_output_that_is_open_for_a_moment_is_waited_for() {
    let folder = with_old_outputs();
    let held = hold(&folder, "out", SHARE_READ | SHARE_WRITE);
    let mut compile = folder.command(COMPILE).spawn().unwrap();

    // With a draft for each of the two outputs in the folder, the command has reached the held one.
    while folder.names().len() < 5 {
        assert_eq!(compile.try_wait().unwrap(), None, "it did not wait");
        thread::sleep(Duration::from_millis(10));
    }
    thread::sleep(Duration::from_millis(200));
    drop(held);

    assert!(compile.wait().unwrap().success());
    assert!(folder.read("out").starts_with(b"DXBC"));
    assert_eq!(folder.names(), ["a.hlsl", "listing", "out"]);
}

#[test]
fn a_read_only_output_is_an_error_and_no_output_changes() {
    let folder = with_old_outputs();
    let writable = fs::metadata(folder.path("out")).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);

    fs::set_permissions(folder.path("out"), read_only).unwrap();
    folder.fails(
        COMPILE,
        COMPILE_ERROR,
        &["cannot write `out`: it is read-only"],
    );
    fs::set_permissions(folder.path("out"), writable).unwrap();
    assert_nothing_changed(&folder);
}

#[test]
fn an_include_that_is_not_shared_is_an_error_and_is_not_passed_over() {
    let folder = Folder::with(&[("a.hlsl", "#include \"b.h\""), ("b.h", ""), ("inc/b.h", "")]);
    let _held = hold(&folder, "b.h", SHARE_NOTHING);
    folder.fails(
        "check a.hlsl -I inc",
        COMPILE_ERROR,
        &["read `b.h`: resource busy"],
    );
}

//! How the command treats Unix's permissions, time stamps, links, pipes and devices. An output
//! that exists already stays the kind of file that its owner made it.

use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{fs, thread};

use super::{COMPILE_ERROR, PROJECT_ARGS, assert_contains, plain_folder, project};
use crate::support::{Folder, Output, PLAIN};

const ROOT_ID: u32 = 0;
const NOBODY_ID: u32 = 65534;

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

fn mode_of(folder: &Folder, name: &str) -> u32 {
    folder.path(name).metadata().unwrap().mode() & 0o777
}

/// Runs `hlslc` as a user to whom permissions apply. They do not apply to root, so a test that
/// runs as root starts the command as `nobody`.
fn run_unprivileged(folder: &Folder, arguments: &str) -> Output {
    set_mode(folder, "", 0o777);
    if folder.path("").metadata().unwrap().uid() != ROOT_ID {
        return folder.run(arguments);
    }

    // The build folder may be closed to other users.
    folder.shell_passes("cp \"$(command -v hlslc)\" .");
    let output = Command::new(folder.path("hlslc"))
        .args(arguments.split(' '))
        .current_dir(folder.path(""))
        .uid(NOBODY_ID)
        .gid(NOBODY_ID)
        .output()
        .unwrap();
    Output {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn a_read_only_output_is_not_replaced_and_neither_are_the_others() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old"), ("text", "old")]);
    set_mode(&folder, "out", 0o444);
    folder.fails(
        "-T ps_6_0 a.hlsl -Fo out -Fc text",
        COMPILE_ERROR,
        &["cannot write `out`: it is read-only"],
    );
    assert_eq!(folder.text("out"), "old");
    assert_eq!(folder.text("text"), "old");
    assert_eq!(folder.names(), ["a.hlsl", "out", "text"]);
}

#[test]
fn a_replaced_output_keeps_its_mode() {
    let folder = plain_folder();
    for mode in [0o600, 0o666, 0o755] {
        folder.write("out", "old");
        set_mode(&folder, "out", mode);
        folder.passes("-T ps_6_0 a.hlsl -Fo out");
        assert_eq!(mode_of(&folder, "out"), mode);
    }
}

#[test]
fn a_new_output_follows_the_umask() {
    let folder = plain_folder();
    folder.shell_passes("umask 027; hlslc -T ps_6_0 a.hlsl -Fo new");
    assert_eq!(mode_of(&folder, "new"), 0o640);
}

#[test]
fn an_output_whose_bytes_are_the_same_still_gets_a_new_time() {
    let folder = plain_folder();
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    folder.shell_passes(
        "touch -t 200001010000 out
         touch -t 200101010000 a.hlsl
         hlslc -T ps_6_0 a.hlsl -Fo out
         test out -nt a.hlsl",
    );
    assert!(folder.read("out") == expected);
}

#[test]
fn a_writable_output_in_a_read_only_folder_is_written_in_place() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("closed/out", "old")]);
    set_mode(&folder, "closed/out", 0o666);
    set_mode(&folder, "closed", 0o555);
    let output = run_unprivileged(&folder, "-T ps_6_0 a.hlsl -Fo closed/out");
    set_mode(&folder, "closed", 0o755);

    assert_eq!(output.stderr, "");
    assert_eq!(output.status, Some(0));
    assert!(folder.read("closed/out").starts_with(b"DXBC"));
}

#[test]
fn an_include_folder_that_cannot_be_searched_is_skipped_but_an_unreadable_file_is_an_error() {
    let folder = project();
    folder.write("closed/tint.h", "#error not this one");
    symlink("circle", folder.path("circle")).unwrap();
    let arguments = format!("-I closed -I circle {PROJECT_ARGS}");

    set_mode(&folder, "closed", 0);
    let output = run_unprivileged(&folder, &arguments);
    set_mode(&folder, "closed", 0o755);
    assert_eq!(output.stderr, "");
    assert_eq!(output.status, Some(0));

    set_mode(&folder, "closed/tint.h", 0);
    let output = run_unprivileged(&folder, &arguments);
    assert_ne!(output.status, Some(0));
    assert_contains(&output.stderr, "cannot read `closed/tint.h`");
}

#[test]
fn an_output_that_is_a_symbolic_link_stays_one() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("real", "old")]);
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    symlink("real", folder.path("link")).unwrap();

    folder.passes("-T ps_6_0 a.hlsl -Fo link");
    assert!(folder.path("link").is_symlink());
    assert!(folder.read("real") == expected);
}

#[test]
fn an_output_that_is_a_named_pipe_stays_one() {
    let folder = plain_folder();
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    folder.shell_passes("mkfifo pipe");
    let pipe = folder.path("pipe");
    let reader = thread::spawn(move || fs::read(pipe).unwrap());

    folder.passes("-T ps_6_0 a.hlsl -Fo pipe");
    let metadata = folder.path("pipe").metadata().unwrap();
    assert!(metadata.file_type().is_fifo());
    assert!(reader.join().unwrap() == expected);
}

#[cfg(target_os = "linux")]
#[test]
fn the_null_device_takes_any_number_of_outputs_and_stays_a_device() {
    let folder = plain_folder();
    folder.passes("-T ps_6_0 a.hlsl -Fo /dev/null -Fc /dev/null");
    folder.passes("a.hlsl -o /dev/null --permute A=0,1");

    let metadata = fs::metadata("/dev/null").unwrap();
    assert!(metadata.file_type().is_char_device());
    assert_eq!(folder.names(), ["a.hlsl"]);
}

#[test]
fn an_open_file_descriptor_is_written_where_the_shell_left_it() {
    let folder = plain_folder();
    symlink("/dev/stdout", folder.path("link")).unwrap();
    let assembly = folder.passes("-T ps_6_0 a.hlsl");

    // Each row has the path of a descriptor, and the operator that appends to that descriptor.
    for (path, append) in [
        ("/dev/fd/1", ">>"),
        ("/dev/stdout", ">>"),
        ("link", ">>"),
        ("/dev/stderr", "2>>"),
        ("/dev/fd/5", "5>>"),
    ] {
        folder.write("log", "before\n");
        folder.shell_passes(&format!("hlslc -T ps_6_0 a.hlsl -Fc {path} {append} log"));
        assert_eq!(folder.text("log"), format!("before\n{assembly}"), "{path}");
    }

    let script = "{ echo before; hlslc -T ps_6_0 a.hlsl -Fc /dev/stdout; echo after; } > log";
    folder.shell_passes(script);
    assert_eq!(folder.text("log"), format!("before\n{assembly}after\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_watcher_sees_the_output_arrive_by_one_rename() {
    use std::mem::MaybeUninit;

    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    let watcher = inotify::init(CreateFlags::NONBLOCK).unwrap();
    inotify::add_watch(&watcher, folder.path(""), WatchFlags::ALL_EVENTS).unwrap();
    folder.passes("-T ps_6_0 a.hlsl -Fo out");

    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut reader = inotify::Reader::new(&watcher, &mut buffer);
    let mut events_of_output = Vec::new();
    while let Ok(event) = reader.next() {
        if event.file_name() == Some(c"out") {
            events_of_output.push(event.events());
        }
    }
    assert_eq!(events_of_output, [ReadFlags::MOVED_TO]);
}

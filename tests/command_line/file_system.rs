//! No input is lost to an output, and an output stays what its owner made it.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{SHADER, USUAL, project};
use crate::support::{Folder, PLAIN};

fn set_mode(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

/// Runs hlslc as a user whom permissions bind, which root is not. Returns whether it succeeded, and what it reported.
fn run_unprivileged(folder: &Folder, arguments: &str) -> (bool, String) {
    const NOBODY: u32 = 65534;
    set_mode(folder, "", 0o777);
    let mut command = folder.command(arguments);
    if folder.path("").metadata().unwrap().uid() == 0 {
        // The build folder may be closed to other users.
        folder.shell_passes("cp \"$(command -v hlslc)\" .");
        command = Command::new(folder.path("hlslc"));
        command
            .args(arguments.split(' '))
            .current_dir(folder.path(""))
            .uid(NOBODY)
            .gid(NOBODY);
    }
    let output = command.output().unwrap();
    (
        output.status.success(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn no_spelling_of_the_shaders_path_makes_it_an_output() {
    let folder = project();
    symlink("a.hlsl", folder.path("soft")).unwrap();
    symlink("..", folder.path("inc/up")).unwrap();
    fs::hard_link(folder.path("a.hlsl"), folder.path("hard")).unwrap();
    let absolute = folder.path("a.hlsl").display().to_string();
    for flag in ["-Fo", "-Fc", "-Fh", "-Fe", "-MF", "--reflect", "-P -Fi"] {
        for path in [
            "./a.hlsl",
            "inc/../a.hlsl",
            "inc/up/a.hlsl",
            "soft",
            "hard",
            &absolute,
        ] {
            folder.fails(
                &format!("{USUAL} {flag} {path}"),
                2,
                &["both the shader and an output"],
            );
        }
    }
    folder.fails(
        "-T ps_6_0 soft -Fo a.hlsl",
        2,
        &["both the shader and an output"],
    );
    assert_eq!(folder.text("a.hlsl"), SHADER);
}

#[test]
fn an_include_or_a_response_file_is_never_replaced() {
    let folder = project();
    let include = folder.text("inc/tint.h");
    for flag in ["-Fo", "-Fh", "-Fe", "-MF", "-P -Fi"] {
        folder.fails(
            &format!("{USUAL} {flag} ./inc/tint.h"),
            1,
            &["`inc/tint.h` is both an input and an output"],
        );
    }
    // The log is written after a failed compile too.
    folder.fails(
        &format!("{USUAL} -E none -Fe inc/tint.h"),
        1,
        &["none", "both an input and an output"],
    );
    assert_eq!(folder.text("inc/tint.h"), include);
    folder.write("flags", USUAL);
    folder.fails(
        "@flags -Fc ./flags",
        2,
        &["both a response file and an output"],
    );
}

#[test]
fn a_batch_replaces_nothing_that_another_of_its_compiles_reads() {
    let user = format!("#include \"a.h\"\n{PLAIN}");
    let folder = Folder::with(&[
        ("a.hlsl", PLAIN),
        ("b.hlsl", &user),
        ("a.h", "// mine"),
        ("a.txt", PLAIN),
    ]);
    folder.fails(
        "a.hlsl b.hlsl -Fh ./",
        1,
        &["`a.h` is both an input and an output"],
    );
    folder.fails(
        "a.hlsl a.txt -Fc ./",
        2,
        &["`a.txt` is both the shader and an output"],
    );
    assert_eq!(
        [folder.text("a.h"), folder.text("a.txt")],
        ["// mine", PLAIN]
    );
}

#[test]
fn two_outputs_may_not_share_a_file_under_any_spelling() {
    let folder = project();
    symlink("out", folder.path("dangling")).unwrap();
    symlink("..", folder.path("inc/up")).unwrap();
    for path in ["./out", "inc/../out", "inc/up/out", "dangling"] {
        folder.fails(
            &format!("{USUAL} -Fh {path}"),
            2,
            &["two flags would write"],
        );
    }
    folder.fails(
        &format!("{USUAL} -Fh new/ -Fc ./new/../new/a.h"),
        2,
        &["two flags would write"],
    );
}

#[test]
fn a_read_only_output_is_not_replaced_and_neither_are_the_others() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old"), ("text", "old")]);
    set_mode(&folder, "out", 0o444);
    folder.fails(
        "-T ps_6_0 a.hlsl -Fo out -Fc text",
        1,
        &["cannot write `out`: it is read-only"],
    );
    assert_eq!([folder.text("out"), folder.text("text")], ["old", "old"]);
    assert_eq!(folder.names(), ["a.hlsl", "out", "text"]);
}

#[test]
fn an_output_keeps_its_mode() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    for mode in [0o600, 0o666, 0o755] {
        folder.write("out", "old");
        set_mode(&folder, "out", mode);
        folder.passes("-T ps_6_0 a.hlsl -Fo out");
        assert_eq!(folder.path("out").metadata().unwrap().mode() & 0o777, mode);
    }
    folder.shell_passes("umask 027; hlslc -T ps_6_0 a.hlsl -Fo new");
    assert_eq!(folder.path("new").metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn an_output_whose_bytes_are_the_same_still_gets_a_new_time() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let expected = folder.compiled("-T ps_6_0 a.hlsl -Fo out");
    folder.shell_passes("touch -t 200001010000 out; touch -t 200101010000 a.hlsl");
    folder.shell_passes("hlslc -T ps_6_0 a.hlsl -Fo out; test out -nt a.hlsl");
    assert!(folder.read("out") == expected);
}

#[test]
fn a_writable_output_in_a_closed_folder_is_written_in_place() {
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("closed/out", "old")]);
    set_mode(&folder, "closed/out", 0o666);
    set_mode(&folder, "closed", 0o555);
    let result = run_unprivileged(&folder, "-T ps_6_0 a.hlsl -Fo closed/out");
    set_mode(&folder, "closed", 0o755);
    assert_eq!(result, (true, String::new()));
    assert!(folder.read("closed/out").starts_with(b"DXBC"));
}

#[test]
fn a_folder_that_cannot_be_searched_is_passed_over_but_an_unreadable_include_is_an_error() {
    let folder = project();
    folder.write("closed/tint.h", "#error not this one");
    symlink("circle", folder.path("circle")).unwrap();
    let arguments = format!("-I closed -I circle {USUAL}");
    set_mode(&folder, "closed", 0);
    let result = run_unprivileged(&folder, &arguments);
    set_mode(&folder, "closed", 0o755);
    assert_eq!(result, (true, String::new()));
    set_mode(&folder, "closed/tint.h", 0);
    let (succeeded, report) = run_unprivileged(&folder, &arguments);
    assert!(
        !succeeded && report.contains("cannot read `closed/tint.h`"),
        "{report}"
    );
}

#[test]
fn an_open_descriptor_is_written_where_the_shell_left_it() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    symlink("/dev/stdout", folder.path("link")).unwrap();
    let assembly = folder.passes("-T ps_6_0 a.hlsl");
    for redirected in [
        "/dev/fd/1 >>",
        "/dev/stdout >>",
        "link >>",
        "/dev/stderr 2>>",
        "/dev/fd/5 5>>",
    ] {
        folder.shell_passes(&format!(
            "echo before > log; hlslc -T ps_6_0 a.hlsl -Fc {redirected} log"
        ));
        assert_eq!(
            folder.text("log"),
            format!("before\n{assembly}"),
            "{redirected}"
        );
    }
    folder
        .shell_passes("{ echo before; hlslc -T ps_6_0 a.hlsl -Fc /dev/stdout; echo after; } > log");
    assert_eq!(folder.text("log"), format!("before\n{assembly}after\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_watcher_sees_the_output_arrive_and_nothing_else() {
    use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
    let folder = Folder::with(&[("a.hlsl", PLAIN), ("out", "old")]);
    let watcher = inotify::init(CreateFlags::NONBLOCK).unwrap();
    inotify::add_watch(&watcher, folder.path(""), WatchFlags::ALL_EVENTS).unwrap();
    folder.passes("-T ps_6_0 a.hlsl -Fo out");
    let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
    let mut reader = inotify::Reader::new(&watcher, &mut buffer);
    let mut seen = Vec::new();
    while let Ok(event) = reader.next() {
        if event.file_name() == Some(c"out") {
            seen.push(event.events());
        }
    }
    assert_eq!(seen, [ReadFlags::MOVED_TO]);
}

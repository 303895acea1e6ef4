//! Builds the C program in `host/`, and runs its tests against the library.
#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

fn host() -> &'static Path {
    static HOST: OnceLock<PathBuf> = OnceLock::new();
    HOST.get_or_init(|| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/host");
        let files = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dxcompiler-host");
        run_silently(
            Command::new("cc")
                .args(files.filter(|path| path.extension() == Some("c".as_ref())))
                .args(["-g", "-Wall", "-Wextra", "-pthread", "-ldl", "-o"])
                .arg(&program),
        );
        program
    })
}

/// Runs a command in an empty folder. It must succeed, and print nothing.
fn run_silently(command: &mut Command) {
    let folder = tempfile::tempdir().unwrap();
    let output = command.current_dir(&folder).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    assert!(
        output.status.success() && printed.is_empty(),
        "{}\n{printed}",
        output.status
    );
}

#[test]
fn a_host_in_c_can_use_every_interface() {
    run_silently(Command::new(host()).arg(support::library()).arg("-memory"));
}

#[test]
fn ten_thousand_compiles_leave_memory_flat() {
    run_silently(Command::new(host()).arg(support::library()).arg("memory"));
}

#[test]
fn valgrind_finds_no_error_and_no_leak() {
    if Command::new("valgrind").arg("--version").output().is_err() {
        eprintln!("skipped: valgrind is not installed");
        return;
    }
    // The tests that are left out only repeat the others, and are slow under Valgrind.
    run_silently(
        Command::new("valgrind")
            .args(["--quiet", "--error-exitcode=1", "--leak-check=full"])
            .args(["--show-leak-kinds=all", "--errors-for-leak-kinds=all"])
            .arg(host())
            .arg(support::library())
            .args(["-memory", "-small_stack", "-threads"]),
    );
}

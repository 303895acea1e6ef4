//! Runs a program among the files of a test's folder.

use crate::support::{Folder, tools};

/// The path of this build of `hlslc`, for a test that runs it in the same way as another compiler.
pub const HLSLC: &str = env!("CARGO_BIN_EXE_hlslc");

/// Runs a program that must succeed, and returns its stdout. The arguments are split at spaces, and
/// no shell sees them.
#[track_caller]
pub fn run_in(folder: &Folder, program: &str, arguments: &str) -> String {
    let output = tools::outside_program(program)
        .args(arguments.split_whitespace())
        .current_dir(folder.path(""))
        .output()
        .unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
    assert!(
        output.status.success(),
        "{program} {arguments}:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).expect("the program prints UTF-8")
}

//! The `hlslc` command: its flags, the files that it reads and writes, and its exit codes.

mod arguments;
mod batches;
mod builtin_headers;
mod check;
mod containers;
mod depfiles;
mod documented_flags;
mod dxc_compatibility;
mod failures;
#[cfg(unix)]
mod file_system;
mod help;
mod inference;
mod jobs;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
#[cfg(unix)]
mod overwriting;
mod sources;
mod subcommands;
mod virtual_folders;
#[cfg(windows)]
mod windows;

use crate::support::{Folder, PLAIN};

/// The exit code for an error in a shader, or for a file that cannot be read or written.
const COMPILE_ERROR: i32 = 1;

/// The exit code for a wrong command line.
const USAGE_ERROR: i32 = 2;

/// The exit code for a failure of the compiler itself.
const INTERNAL_ERROR: i32 = 70;

/// A pixel shader that needs an include folder, a macro, and the name of its entry point.
pub const PROJECT_SHADER: &str = "\
#include <tint.h>
// note
float4 shade(float4 c : COLOR) : SV_Target { return c * TINT * X; }
";

/// The arguments that compile the shader of [`project`] to the file `out`.
pub const PROJECT_ARGS: &str = "-T ps_6_0 -E shade -D X=2 -I inc -Fo out a.hlsl";

/// Makes a folder that holds [`PROJECT_SHADER`] as `a.hlsl`, and the file that it includes.
pub fn project() -> Folder {
    Folder::with(&[
        ("a.hlsl", PROJECT_SHADER),
        ("inc/tint.h", "#define TINT \\\n 0.25\n"),
    ])
}

/// Makes a folder that holds only `a.hlsl`, a minimal pixel shader.
fn plain_folder() -> Folder {
    Folder::with(&[("a.hlsl", PLAIN)])
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in\n{text}");
}

#[track_caller]
pub fn assert_starts_with(text: &str, start: &str) {
    assert!(text.starts_with(start), "`{start}` does not open\n{text}");
}

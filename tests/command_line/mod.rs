//! The `hlslc` command: its flags, the files that it reads and writes, and its exit codes.

mod arguments;
mod batches;
mod check;
mod failures;
#[cfg(unix)]
mod files;
mod flags;
mod help;
mod inference;
#[cfg(target_os = "linux")]
mod memory;
mod outputs;
mod sources;
mod subcommands;

use crate::support::Folder;

/// A pixel shader that needs an include folder, a macro, and the name of its entry point.
pub const SHADER: &str = "\
#include <tint.h>
// note
float4 shade(float4 c : COLOR) : SV_Target { return c * TINT * X; }
";

/// The arguments that compile the shader of [`project`] to the file `out`.
pub const USUAL: &str = "-T ps_6_0 -E shade -D X=2 -I inc -Fo out a.hlsl";

/// Makes a folder that holds [`SHADER`] as `a.hlsl`, and the file that it includes.
pub fn project() -> Folder {
    Folder::with(&[
        ("a.hlsl", SHADER),
        ("inc/tint.h", "#define TINT \\\n 0.25\n"),
    ])
}

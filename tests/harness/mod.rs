//! What the tests share. They run the `hlslc` binary as a user would, and every module that it writes is validated.
//!
//! Flags are one string, split at spaces. `tests/run` installs the tools that this module calls.

mod case;
mod execute;
mod pipeline;
mod tools;
mod values;

use std::ffi::OsStr;
use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

pub use execute::{Outcome, execute, try_execute, try_execute_on_direct3d};

/// A module that passed validation.
pub struct Compiled {
    /// The output file.
    pub bytes: Vec<u8>,
    /// What was printed to stderr.
    pub warnings: String,
    folder: TempDir,
}

impl Compiled {
    /// The text of a SPIR-V module from `spirv-dis`: ids go by their names, and no line is indented.
    pub fn disassembly(&self) -> String {
        let mut command = tools::spirv_tool("spirv-dis");
        tools::run(
            command
                .args(["--no-indent", "--no-header"])
                .arg(self.folder.path().join(OUTPUT)),
        )
        .unwrap_or_else(|failure| panic!("{failure}"))
    }

    /// The text of a DXIL container from `dxc -dumpbin`.
    pub fn dxc_listing(&self) -> String {
        tools::run(
            Command::new("dxc")
                .arg("-dumpbin")
                .arg(self.folder.path().join(OUTPUT)),
        )
        .unwrap_or_else(|failure| panic!("{failure}"))
    }
}

const SOURCE: &str = "shader.hlsl";
const OUTPUT: &str = "shader.out";

fn run_compiler(compiler: &OsStr, source: &str, flags: &str) -> (Output, TempDir) {
    let mut folder = TempDir::new().expect("a temporary folder");
    folder.disable_cleanup(std::env::var_os("HLSLC_TEST_KEEP").is_some());
    fs::write(folder.path().join(SOURCE), source).expect("a temporary file");
    let mut command = Command::new(compiler);
    command
        .current_dir(&folder)
        .args(flags.split_whitespace())
        .arg(SOURCE);
    (command.output().expect("the compiler starts"), folder)
}

fn hlslc(source: &str, flags: &str) -> (Output, TempDir) {
    // Another compiler, such as dxc, can give a second opinion on a test.
    let compiler = std::env::var_os("HLSLC_TEST_COMPILER")
        .unwrap_or_else(|| env!("CARGO_BIN_EXE_hlslc").into());
    run_compiler(&compiler, source, flags)
}

/// What the `dxc` on PATH makes of a shader, or its errors. It validates its own output.
pub fn compile_with_dxc(source: &str, flags: &str) -> Result<Compiled, String> {
    let (output, folder) = run_compiler("dxc".as_ref(), source, &format!("{flags} -Fo {OUTPUT}"));
    if !output.status.success() {
        return Err(stderr(&output));
    }
    let bytes = fs::read(folder.path().join(OUTPUT)).expect("dxc wrote its output");
    Ok(Compiled {
        bytes,
        warnings: stderr(&output),
        folder,
    })
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

/// [`compile`], with the failure as a value.
pub fn try_compile(source: &str, flags: &str) -> Result<Compiled, String> {
    let (output, folder) = hlslc(source, &format!("{flags} -Fo {OUTPUT}"));
    if !output.status.success() {
        return Err(format!(
            "hlslc {flags}: {}\n{}",
            output.status,
            stderr(&output)
        ));
    }
    let path = folder.path().join(OUTPUT);
    tools::validate(&path, flags).map_err(|failure| format!("hlslc {flags}: {failure}"))?;
    Ok(Compiled {
        bytes: fs::read(path).expect("the output was validated"),
        warnings: stderr(&output),
        folder,
    })
}

/// Compiles and validates: SPIR-V with `spirv-val`, and DXIL with `dxv` where that is on PATH.
#[track_caller]
pub fn compile(source: &str, flags: &str) -> Compiled {
    match try_compile(source, flags) {
        Ok(compiled) => compiled,
        Err(failure) => panic!("{failure}"),
    }
}

/// What `--emit STAGE` prints.
#[track_caller]
pub fn emit(source: &str, stage: &str, flags: &str) -> String {
    let (output, _) = hlslc(source, &format!("{flags} --emit {stage}"));
    assert!(
        output.status.success(),
        "hlslc {flags} --emit {stage}: {}\n{}",
        output.status,
        stderr(&output)
    );
    String::from_utf8(output.stdout).expect("a stage is printed as UTF-8")
}

/// The diagnostics for a shader that must be refused, without a crash and without an output file.
#[track_caller]
pub fn refusal(source: &str, flags: &str) -> String {
    let (output, folder) = hlslc(source, &format!("{flags} -Fo {OUTPUT}"));
    let printed = stderr(&output);
    assert!(
        !output.status.success(),
        "hlslc {flags} accepted the shader"
    );
    assert!(
        output.status.code().is_some() && !printed.contains("panicked"),
        "hlslc {flags} crashed:\n{printed}"
    );
    assert!(
        !folder.path().join(OUTPUT).exists(),
        "hlslc {flags} failed, but wrote its output"
    );
    printed
}

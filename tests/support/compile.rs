//! Compiles one shader from a string, in a temporary folder, and validates the output.
//!
//! Two environment variables change how:
//!
//! - `HLSLC_TEST_COMPILER` names another compiler to run, such as a release build, or `dxc` for a
//!   second opinion on a test.
//! - `HLSLC_TEST_KEEP` leaves the temporary folders on the disk.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{env, fs};

use tempfile::TempDir;

use super::{tools, validate};

/// The name of the source file, which tests see in diagnostics.
const SOURCE_FILE: &str = "shader.hlsl";
const OUTPUT_FILE: &str = "shader.out";

/// A SPIR-V module or a DXIL container that passed validation.
pub struct Compiled {
    /// The contents of the output file.
    pub bytes: Vec<u8>,
    /// What the compiler printed to stderr.
    pub warnings: String,
    folder: TempDir,
}

impl Compiled {
    /// Returns the temporary folder of the compile, which lasts as long as `self`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Returns the path of the output file.
    pub fn path(&self) -> PathBuf {
        self.folder().join(OUTPUT_FILE)
    }

    /// Disassembles a SPIR-V module with `spirv-dis`. Ids go by their names, and no line is
    /// indented.
    pub fn disassembly(&self) -> String {
        let mut command = tools::spirv_tool("spirv-dis");
        command
            .args(["--no-indent", "--no-header"])
            .arg(self.path());
        tools::run(&mut command).unwrap_or_else(|failure| panic!("{failure}"))
    }

    /// Replaces a DXIL library with the shader that DXC's linker makes of it under these flags.
    pub fn link_with_dxc(self, flags: &str) -> Result<Compiled, String> {
        let mut command = tools::outside_program("dxc");
        command.current_dir(self.folder());
        command.args(["-link", OUTPUT_FILE, "-Fo", OUTPUT_FILE]);
        tools::run(command.args(flags.split_whitespace()))?;
        let bytes = fs::read(self.path()).expect("the linker wrote its output");
        Ok(Compiled { bytes, ..self })
    }

    /// Disassembles a DXIL container with `dxc -dumpbin`.
    pub fn dxc_listing(&self) -> String {
        let mut command = tools::outside_program("dxc");
        command.arg("-dumpbin").arg(self.path());
        tools::run(&mut command).unwrap_or_else(|failure| panic!("{failure}"))
    }
}

/// Compiles a shader and validates the output. Panics if either step fails.
#[track_caller]
pub fn compile(source: &str, flags: &str) -> Compiled {
    match try_compile(source, flags) {
        Ok(compiled) => compiled,
        Err(failure) => panic!("{failure}"),
    }
}

/// Does what [`compile`] does, but returns a failure as text.
pub fn try_compile(source: &str, flags: &str) -> Result<Compiled, String> {
    let run = run_hlslc(source, &format!("{flags} -Fo {OUTPUT_FILE}"));
    if !run.status.success() {
        return Err(format!("hlslc {flags}: {}\n{}", run.status, run.stderr));
    }
    validate(&run.output_path(), flags).map_err(|failure| format!("hlslc {flags}: {failure}"))?;
    Ok(run.into_compiled())
}

/// Compiles a shader with the `dxc` on PATH, or returns its errors. DXC validates its own output.
pub fn compile_with_dxc(source: &str, flags: &str) -> Result<Compiled, String> {
    let run = run_compiler(
        "dxc".as_ref(),
        source,
        &format!("{flags} -Fo {OUTPUT_FILE}"),
    );
    if !run.status.success() {
        return Err(run.stderr);
    }
    Ok(run.into_compiled())
}

/// Returns what `hlslc --emit STAGE` prints for a shader.
#[track_caller]
pub fn emit(source: &str, stage: &str, flags: &str) -> String {
    let run = run_hlslc(source, &format!("{flags} --emit {stage}"));
    assert!(
        run.status.success(),
        "hlslc {flags} --emit {stage}: {}\n{}",
        run.status,
        run.stderr
    );
    String::from_utf8(run.stdout).expect("a stage is printed as UTF-8")
}

/// Returns the diagnostics for a shader that must be refused. Panics if the compiler accepts the
/// shader, crashes, or leaves an output file.
#[track_caller]
pub fn refusal(source: &str, flags: &str) -> String {
    let run = run_hlslc(source, &format!("{flags} -Fo {OUTPUT_FILE}"));
    assert!(!run.status.success(), "hlslc {flags} accepted the shader");

    let has_crashed = run.status.code().is_none() || run.stderr.contains("panicked");
    assert!(!has_crashed, "hlslc {flags} crashed:\n{}", run.stderr);
    assert!(
        !run.output_path().exists(),
        "hlslc {flags} failed, but wrote its output"
    );
    run.stderr
}

/// A finished run of a compiler.
struct CompilerRun {
    status: ExitStatus,
    stdout: Vec<u8>,
    stderr: String,
    /// The folder that holds the source file and any output.
    folder: TempDir,
}

impl CompilerRun {
    fn output_path(&self) -> PathBuf {
        self.folder.path().join(OUTPUT_FILE)
    }

    fn into_compiled(self) -> Compiled {
        Compiled {
            bytes: fs::read(self.output_path()).expect("the compiler wrote its output"),
            warnings: self.stderr,
            folder: self.folder,
        }
    }
}

fn run_hlslc(source: &str, flags: &str) -> CompilerRun {
    match env::var_os("HLSLC_TEST_COMPILER") {
        Some(compiler) => run_compiler(&compiler, source, flags),
        None => run_compiler(env!("CARGO_BIN_EXE_hlslc").as_ref(), source, flags),
    }
}

fn run_compiler(compiler: &OsStr, source: &str, flags: &str) -> CompilerRun {
    let mut folder = TempDir::new().expect("a temporary folder can be made");
    folder.disable_cleanup(env::var_os("HLSLC_TEST_KEEP").is_some());
    fs::write(folder.path().join(SOURCE_FILE), source).expect("a temporary file can be written");

    let output = tools::outside_program(compiler)
        .current_dir(&folder)
        .args(flags.split_whitespace())
        .arg(SOURCE_FILE)
        .output()
        .expect("the compiler starts");
    CompilerRun {
        status: output.status,
        stdout: output.stdout,
        stderr: String::from_utf8_lossy(&output.stderr).into(),
        folder,
    }
}

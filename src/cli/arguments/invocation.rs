//! What the flags of a command line have said.

use std::path::PathBuf;

use crate::cli::compile::permute::Axis;
use crate::cli::outputs::Outputs;
use crate::cli::render::Style;
use crate::driver::{Report, Request};

/// The settings that the tables of flags fill in. All the compiles of one command share them, or
/// under `--jobs` those of one line.
#[derive(Clone, Default)]
pub struct Invocation {
    /// The flags that change a compile.
    pub request: Request,
    /// The files to write.
    pub outputs: Outputs,
    /// How diagnostics are shown.
    pub style: Style,
    /// Where `--emit` or `-P` stops the compile. Without one it goes on to the binary.
    pub last_stage: Option<LastStage>,
    /// Whether `-o` or `--out-dir` is given. DXC has neither, so the command line need not mean
    /// what it means to DXC, and the target and the entry point may be inferred.
    pub is_short_form: bool,
    /// Whether `-dumpbin` is given, so that the input is a compiled container.
    pub reads_container: bool,
    /// The file that `-P` writes, if it is named.
    pub preprocessed_path: Option<PathBuf>,
    /// Whether `-MD` is given.
    pub wants_depfile: bool,
    /// The files that `@` has named.
    pub response_files: Vec<PathBuf>,
    /// Warnings about the command line itself.
    pub warnings: Vec<Report>,
    /// The macros that `--permute` varies.
    pub axes: Vec<Axis>,
    /// Whether `--all-entries` is given.
    pub builds_all_entries: bool,
    /// The file that `--jobs` names.
    pub jobs_file: Option<PathBuf>,
    /// The line of that file that these settings are for, such as `jobs.txt:3`.
    pub job_line: Option<String>,
    /// The value of `-j`, where 0 means one thread for each core.
    pub threads: usize,
    /// The text to print in place of doing anything, which `--help` and `--version` set.
    pub answer: Option<String>,
}

/// The stage after which a compile stops, to give that stage as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastStage {
    Preprocessed,
    Tokens,
    Ast,
    /// The IR before any pass.
    Lowered,
    /// The IR after the passes.
    Ir,
    /// The compile is complete, so there is a binary beside the text.
    Assembly,
}

impl Invocation {
    /// Whether any flag asks for something that only a compile makes.
    pub fn names_output(&self) -> bool {
        self.last_stage.is_some()
            || self.reads_container
            || !self.outputs.is_empty()
            || self.wants_depfile
            || !self.axes.is_empty()
            || self.builds_all_entries
            || self.jobs_file.is_some()
    }
}

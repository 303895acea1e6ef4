//! What a compile gives back: its output, or an error, and diagnostics with either.

use std::fmt;

use crate::driver::{Outcome, Pdb, Report, Severity};
use crate::reflection::Reflection;

/// What a compile made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// A signed DXIL container, or SPIR-V in little-endian words.
    pub binary: Vec<u8>,
    /// Its bindings, layouts, inputs and outputs. A root signature alone has none of them.
    pub reflection: Reflection,
    /// The debug information of DXIL, under `-Zi` or `-Zs`.
    pub pdb: Option<Pdb>,
    /// The warnings, in source order.
    pub warnings: Vec<Diagnostic>,
}

/// Why a compile made nothing. It displays as its diagnostics, one after another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    /// Where the cause lies.
    pub kind: ErrorKind,
    /// At least one error, and any warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
}

/// Where the cause of an [`Error`] lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader has errors, or an include cannot be read.
    Shader,
    /// The [`Options`](super::Options) are wrong.
    Options,
    /// hlslc broke one of its own rules, or could not start its thread.
    Internal,
}

/// An error or a warning. It displays as `file:line:column: error: message`, with a line for each
/// note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops the compile.
    pub severity: Severity,
    /// An error's code such as `E0300`, or a warning's flag such as `-Wconversion`.
    pub code: Option<String>,
    /// What is wrong, in one line.
    pub message: String,
    /// Where, if it has a place in a file.
    pub location: Option<Location>,
    /// The diagnostic as it displays.
    text: String,
}

/// A range of a file. Lines and columns count from 1, columns in characters, and the end is
/// exclusive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's name, after any `#line`.
    pub file: String,
    /// The first line.
    pub line: usize,
    /// The first column.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last.
    pub end_column: usize,
}

impl Output {
    /// Turns what the driver gives into what the library gives.
    pub(super) fn from_outcome(outcome: Outcome) -> Result<Output, Error> {
        let diagnostics = outcome.reports.into_iter().map(Diagnostic::new).collect();
        let Some(product) = outcome.product else {
            return Err(Error {
                kind: ErrorKind::Shader,
                diagnostics,
            });
        };
        Ok(Output {
            binary: product.binary,
            reflection: product.reflection.unwrap_or_default(),
            pdb: product.pdb,
            warnings: diagnostics,
        })
    }
}

impl Error {
    /// The error for a mistake in the flags.
    pub(crate) fn in_options(diagnostic: crate::base::Diagnostic) -> Error {
        Error {
            kind: ErrorKind::Options,
            diagnostics: vec![Diagnostic::new(Report::unplaced(diagnostic))],
        }
    }

    /// The error for a panic, or for a thread that could not be started.
    pub(super) fn internal(cause: impl fmt::Display) -> Error {
        let report = Report {
            severity: Severity::Error,
            ..Report::note(format!("internal error: {cause}"))
        };
        Error {
            kind: ErrorKind::Internal,
            diagnostics: vec![Diagnostic::new(report)],
        }
    }
}

impl Diagnostic {
    fn new(report: Report) -> Diagnostic {
        let text = report.to_string();
        let location = report.location.map(|at| Location {
            file: at.file,
            line: at.line as usize,
            column: at.column,
            end_line: at.end_line as usize,
            end_column: at.end_column,
        });
        Diagnostic {
            severity: report.severity,
            code: report.code,
            message: report.message,
            location,
            text,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let texts = self
            .diagnostics
            .iter()
            .map(|diagnostic| diagnostic.text.as_str());
        f.write_str(texts.collect::<String>().trim_end())
    }
}

impl std::error::Error for Error {}

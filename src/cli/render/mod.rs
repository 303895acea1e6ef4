//! Shows reports in the format that the flags ask for: for people, for editors, or as JSON.

mod json;
mod rich;

use std::io::Write;

use anstream::{AutoStream, ColorChoice};

use crate::driver::Report;
use crate::driver::reports::text::{msvc_lines, vi_lines};

/// The values of `-fdiagnostics-format`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// With source lines and carets.
    #[default]
    Rich,
    /// `file:3:5: error: …`
    Clang,
    /// `file(3,5): error: …`
    Msvc,
    /// `file +3:5: error: …`
    Vi,
    Json,
}

/// How reports are shown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub format: Format,
    pub color: ColorChoice,
}

impl Style {
    /// Prints to standard error in one piece, so that parallel compiles do not mix their reports.
    pub fn show(self, reports: &[Report]) {
        if reports.is_empty() {
            return;
        }
        let mut stderr = AutoStream::new(std::io::stderr(), self.color);
        // The stream would strip the colours too, but in many small writes.
        let text = match stderr.current_choice() {
            ColorChoice::Never => self.plain_text(reports),
            _ => self.text(reports),
        };
        _ = stderr.write_all(text.as_bytes());
    }

    /// The reports without colours, as they go into a file.
    pub fn plain_text(self, reports: &[Report]) -> String {
        anstream::adapter::strip_str(&self.text(reports)).to_string()
    }

    fn text(self, reports: &[Report]) -> String {
        reports
            .iter()
            .map(|report| self.format.text(report))
            .collect()
    }
}

impl Format {
    fn text(self, report: &Report) -> String {
        match self {
            Format::Rich => rich::text(report),
            Format::Clang => report.to_string(),
            Format::Msvc => msvc_lines(report),
            Format::Vi => vi_lines(report),
            Format::Json => json::text(report),
        }
    }
}

//! Turns diagnostics into reports.
//!
//! A [`Diagnostic`] is what a stage says, and its spans mean something only while the compile's
//! sources exist. A [`Report`] is what the user sees. It has a severity, which the flags decide,
//! and files, lines and columns in place of spans, so it outlives the compile.

mod location;
pub mod text;
mod warnings;

use rustc_hash::FxHashSet;

pub use self::location::Location;
pub use self::warnings::WarningFlags;
use crate::base::{Diagnostic, DiagnosticKind, Requirement, SourceMap, Span};

/// How many of the nested macros that made a location are shown.
const MACROS_SHOWN: usize = 5;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is compiled.
    Error,
    /// The shader compiles, but may not do what was meant.
    Warning,
    /// A remark on the other diagnostics.
    Note,
}

/// An error, a warning or a note, ready to be shown.
#[derive(Clone, Debug)]
pub struct Report {
    pub severity: Severity,
    /// An error's code such as `E0200`, or a warning's flag. A note has none.
    pub code: Option<String>,
    pub message: String,
    pub location: Option<Location>,
    /// The macros that made the location, and other places that bear on it.
    pub related: Vec<Location>,
    /// The `#include` lines that lead to the location's file, from the innermost out.
    pub included_from: Vec<Location>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    /// A suggested fix: a range, and the text to put in its place.
    pub edit: Option<(Location, String)>,
    /// The newer target on which the error would not occur, if there is one.
    pub requirement: Option<Requirement>,
}

impl Report {
    fn new(severity: Severity, diagnostic: Diagnostic, sources: &SourceMap) -> Report {
        let span = diagnostic.primary.span;
        let code = match diagnostic.kind {
            DiagnosticKind::Error(code) => code.to_string(),
            DiagnosticKind::Warning(warning) => format!("-W{}", warning.name()),
        };
        let mut report = Report {
            severity,
            code: Some(code),
            location: Location::new(span, &diagnostic.primary.text, sources),
            included_from: include_chain(span, sources),
            notes: diagnostic.notes,
            requirement: diagnostic.requirement,
            ..Report::note(diagnostic.message)
        };

        let expansions = sources.expansions(span);
        for expansion in expansions.iter().take(MACROS_SHOWN) {
            let label = format!("in the macro `{}`", expansion.name);
            report
                .related
                .extend(Location::new(expansion.definition, &label, sources));
        }
        if expansions.len() > MACROS_SHOWN {
            let hidden = expansions.len() - MACROS_SHOWN;
            report
                .notes
                .push(format!("{hidden} outer macros are not shown"));
        }
        for label in &diagnostic.secondary {
            report
                .related
                .extend(Location::new(label.span, &label.text, sources));
        }

        if let Some(suggestion) = diagnostic.suggestion {
            // Text that a macro made has no one place where it could be edited.
            let is_editable = sources.site(suggestion.span) == sources.in_segments(suggestion.span);
            if is_editable && let Some(range) = Location::new(suggestion.span, "", sources) {
                report.edit = Some((range, suggestion.replacement));
            }
            report.help.push(suggestion.message);
        }
        report.help.extend(diagnostic.help);
        report
    }

    /// The report of an error that has no place in a shader, such as a wrong flag.
    pub fn unplaced(diagnostic: Diagnostic) -> Report {
        Report::new(Severity::Error, diagnostic, &SourceMap::default())
    }

    /// A note with only a message.
    pub fn note(message: String) -> Report {
        Report {
            severity: Severity::Note,
            code: None,
            message,
            location: None,
            related: Vec::new(),
            included_from: Vec::new(),
            notes: Vec::new(),
            help: Vec::new(),
            edit: None,
            requirement: None,
        }
    }
}

/// The `#include` lines that lead to `span`. A file that includes itself is listed once.
fn include_chain(span: Span, sources: &SourceMap) -> Vec<Location> {
    let mut chain: Vec<_> = sources
        .includes(span)
        .filter_map(|span| Location::new(span, "", sources))
        .collect();
    chain.dedup_by(|outer, inner| outer.file == inner.file && outer.line == inner.line);
    chain
}

/// Makes a report of each diagnostic, and stops after `error_limit` errors, which is
/// `usize::MAX` under `-ferror-limit=0`. A diagnostic that a
/// template or a macro has repeated at one place is reported once, as an error if any of them is.
pub fn resolve(
    graded: Vec<(Severity, Diagnostic)>,
    error_limit: usize,
    sources: &SourceMap,
) -> Vec<Report> {
    let key_of = |diagnostic: &Diagnostic| {
        let site = sources.site(diagnostic.primary.span);
        (site, diagnostic.message.clone())
    };
    let mut error_keys = FxHashSet::default();
    for (severity, diagnostic) in &graded {
        if *severity == Severity::Error {
            error_keys.insert(key_of(diagnostic));
        }
    }

    let mut reports = Vec::new();
    let mut seen = FxHashSet::default();
    let mut errors = 0;
    for (severity, diagnostic) in graded {
        let key = key_of(&diagnostic);
        let is_superseded = severity != Severity::Error && error_keys.contains(&key);
        if is_superseded || !seen.insert(key) {
            continue;
        }
        if severity == Severity::Error {
            errors += 1;
        }
        if errors > error_limit {
            let message =
                format!("stopped after {error_limit} errors; `-ferror-limit=0` shows them all");
            reports.push(Report::note(message));
            break;
        }
        reports.push(Report::new(severity, diagnostic, sources));
    }
    reports
}

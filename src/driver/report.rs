//! Diagnostics with their spans turned into files, lines and columns, so that they outlive the compile.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::{Diagnostic, DiagnosticKind, Point, SourceMap, Span};

/// How many bytes of a long line are kept on each side of a location, and of the location itself.
const CONTEXT: usize = 100;
/// How many of the macros that led to a location are shown.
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

/// A range of a file. Lines and columns count from 1, columns in characters, and the end is exclusive.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: usize,
    pub end_line: u32,
    pub end_column: usize,
    /// The first line, cut round the range if it is very long.
    pub excerpt: String,
    /// The bytes of `excerpt` that the range covers.
    pub marked: Range<usize>,
    /// What is said of the range. It may be empty.
    pub label: String,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub severity: Severity,
    /// `E0200`, or a warning's flag. A note has none.
    pub code: Option<String>,
    pub message: String,
    pub location: Option<Location>,
    /// The macros that made the location, and other places that bear on it.
    pub related: Vec<Location>,
    /// Innermost first.
    pub included_from: Vec<Location>,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    /// A range, and the text that would mend the fault in its place.
    pub edit: Option<(Location, String)>,
}

impl Location {
    fn new(span: Span, label: &str, sources: &SourceMap) -> Option<Location> {
        let site = sources.site(span);
        let (start, end) = (sources.point(site.start)?, sources.point(site.end)?);
        let line = start.file.line(start.index)?;
        let column = |point: Point| {
            let line = point.file.line(point.index).unwrap_or_default();
            line.get(..point.offset).unwrap_or(&line).chars().count() + 1
        };
        let floor = |offset| line.floor_char_boundary(offset);
        let marked = floor(start.offset)..floor(if end.index == start.index {
            end.offset
        } else {
            line.len()
        });
        let (from, to) = match line.len() {
            length if length <= 3 * CONTEXT => (0, length),
            _ => (
                floor(marked.start.saturating_sub(CONTEXT)),
                floor(marked.end.min(marked.start + CONTEXT) + CONTEXT),
            ),
        };
        let [before, after] =
            [from > 0, to < line.len()].map(|is_cut| if is_cut { "…" } else { "" });
        let shifted = |offset: usize| offset.min(to) - from + before.len();
        Some(Location {
            file: start.name.into(),
            line: start.line,
            column: column(start),
            end_line: end.line,
            end_column: column(end),
            excerpt: [before, &line[from..to], after].concat(),
            marked: shifted(marked.start)..shifted(marked.end),
            label: label.into(),
        })
    }
}

impl Report {
    pub fn new(severity: Severity, diagnostic: Diagnostic, sources: &SourceMap) -> Report {
        let Diagnostic {
            kind,
            message,
            primary,
            secondary,
            mut notes,
            help,
            suggestion,
            ..
        } = diagnostic;
        let expansions = sources.expansions(primary.span);
        if expansions.len() > MACROS_SHOWN {
            notes.push(format!(
                "{} outer macros are not shown",
                expansions.len() - MACROS_SHOWN
            ));
        }
        let macros = expansions
            .iter()
            .take(MACROS_SHOWN)
            .map(|step| (step.definition, format!("in the macro `{}`", step.name)));
        let related = macros.chain(secondary.into_iter().map(|label| (label.span, label.text)));
        // What a macro made has no one place where it could be edited.
        let editable = suggestion
            .as_ref()
            .filter(|suggestion| sources.site(suggestion.span) == suggestion.span);
        let mut included_from: Vec<_> = sources
            .includes(primary.span)
            .filter_map(|span| Location::new(span, "", sources))
            .collect();
        included_from
            .dedup_by(|outer, inner| (&outer.file, outer.line) == (&inner.file, inner.line));
        Report {
            severity,
            code: Some(match kind {
                DiagnosticKind::Error(code) => code.to_string(),
                DiagnosticKind::Warning(warning) => format!("-W{}", warning.name()),
            }),
            message,
            location: Location::new(primary.span, &primary.text, sources),
            related: related
                .filter_map(|(span, label)| Location::new(span, &label, sources))
                .collect(),
            included_from,
            notes,
            edit: editable.and_then(|edit| {
                Some((
                    Location::new(edit.span, "", sources)?,
                    edit.replacement.clone(),
                ))
            }),
            help: suggestion
                .map(|suggestion| suggestion.message)
                .into_iter()
                .chain(help)
                .collect(),
        }
    }

    /// An error that has no place in a shader.
    pub fn unplaced(diagnostic: Diagnostic) -> Report {
        Report::new(Severity::Error, diagnostic, &SourceMap::default())
    }

    pub fn note(message: String) -> Report {
        let (related, included_from, notes, help) = Default::default();
        Report {
            severity: Severity::Note,
            code: None,
            message,
            location: None,
            related,
            included_from,
            notes,
            help,
            edit: None,
        }
    }
}

/// Reports each diagnostic once, however often a template or a macro repeated it, up to `error_limit` errors.
pub fn resolve(
    graded: Vec<(Severity, Diagnostic)>,
    error_limit: usize,
    sources: &SourceMap,
) -> Vec<Report> {
    let (mut reports, mut seen, mut errors) = (Vec::new(), FxHashSet::default(), 0);
    for (severity, diagnostic) in graded {
        if !seen.insert((
            sources.site(diagnostic.primary.span),
            diagnostic.message.clone(),
        )) {
            continue;
        }
        errors += usize::from(severity == Severity::Error);
        if errors > error_limit {
            reports.push(Report::note(format!(
                "stopped after {error_limit} errors; `-ferror-limit=0` shows them all"
            )));
            break;
        }
        reports.push(Report::new(severity, diagnostic, sources));
    }
    reports
}

//! Reports as plain lines, in the form that editors and build tools match.

use std::fmt::{self, Write};

use super::{Location, Report, Severity};

/// The text without the characters that a terminal would obey, or that would reorder the line.
pub fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' | '\n' => c,
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => c,
    };
    text.chars().map(replace).collect()
}

pub fn printable_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

/// A line for the report and one for each note, in the form that editors and build tools match.
pub fn one_line(report: &Report, place: impl Fn(&Location) -> String) -> String {
    let mut text = String::new();
    let mut line = |at: Option<&Location>, severity: Severity, message: &str| {
        let line = format!(
            "{}: {}: {message}",
            at.map_or_else(|| "hlslc".into(), &place),
            severity.name()
        );
        _ = writeln!(text, "{}", printable_line(&line));
    };
    let here = report.location.as_ref();
    let label = here
        .filter(|at| !at.label.is_empty())
        .map_or(String::new(), |at| format!(": {}", at.label));
    let code = report
        .code
        .as_ref()
        .map_or(String::new(), |code| format!(" [{code}]"));
    line(
        here,
        report.severity,
        &format!("{}{label}{code}", report.message),
    );
    report
        .related
        .iter()
        .for_each(|at| line(Some(at), Severity::Note, &at.label));
    report
        .included_from
        .iter()
        .for_each(|at| line(Some(at), Severity::Note, "included from here"));
    report
        .notes
        .iter()
        .chain(&report.help)
        .for_each(|note| line(here, Severity::Note, note));
    text
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&one_line(self, |at| {
            format!("{}:{}:{}", at.file, at.line, at.column)
        }))
    }
}

//! Reports as plain lines, in the form that editors and build tools match:
//!
//! ```text
//! lit.hlsl:3:5: error: there is no variable `colour` [E0200]
//! lit.hlsl:3:5: note: did you mean `color`?
//! ```

use std::fmt;

use super::{Location, Report, Severity};

/// Replaces the characters that a terminal would obey, or that would reorder the line. A message
/// may quote a shader, and the shader must not be able to drive the terminal.
pub fn printable(text: &str) -> String {
    /// Unicode has a picture for each ASCII control character, starting here.
    const CONTROL_PICTURES: u32 = 0x2400;

    let replace = |character: char| match character {
        '\t' | '\n' => character,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character))
            .unwrap_or(char::REPLACEMENT_CHARACTER),
        // The other control characters, the line separators, and the bidirectional overrides.
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// As [`printable`], with each line break replaced by a space.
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

/// A line for the report and one for each of its notes. `spell_location` writes the start of a
/// line, which each editor wants in its own form.
pub fn plain_lines(report: &Report, spell_location: impl Fn(&Location) -> String) -> String {
    let mut text = String::new();
    let mut add_line = |location: Option<&Location>, severity: Severity, message: &str| {
        let place = match location {
            Some(location) => spell_location(location),
            None => "hlslc".into(),
        };
        text += &printable_line(&format!("{place}: {}: {message}", severity.name()));
        text.push('\n');
    };

    let primary = report.location.as_ref();
    let mut message = report.message.clone();
    if let Some(location) = primary
        && !location.label.is_empty()
    {
        message += &format!(": {}", location.label);
    }
    if let Some(code) = &report.code {
        message += &format!(" [{code}]");
    }
    add_line(primary, report.severity, &message);

    for location in &report.related {
        add_line(Some(location), Severity::Note, &location.label);
    }
    for location in &report.included_from {
        add_line(Some(location), Severity::Note, "included from here");
    }
    for note in report.notes.iter().chain(&report.help) {
        add_line(primary, Severity::Note, note);
    }
    text
}

/// The report in MSVC's form, `file(3,5): error: …`.
pub fn msvc_lines(report: &Report) -> String {
    plain_lines(report, |at| {
        format!("{}({},{})", at.file, at.line, at.column)
    })
}

/// The report in vi's form, `file +3:5: error: …`.
pub fn vi_lines(report: &Report) -> String {
    plain_lines(report, |at| {
        format!("{} +{}:{}", at.file, at.line, at.column)
    })
}

/// A report displays in Clang's form.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spell_location = |at: &Location| format!("{}:{}:{}", at.file, at.line, at.column);
        f.write_str(&plain_lines(self, spell_location))
    }
}

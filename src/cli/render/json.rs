//! A report as one line of JSON, for `-fdiagnostics-format=json`. Within a version, the format only
//! gains fields.

use serde_json::{Value, json};

use crate::driver::Report;
use crate::driver::reports::Location;
use crate::driver::reports::text::printable;

pub fn text(report: &Report) -> String {
    let mut edits = Vec::new();
    if let Some((location, replacement)) = &report.edit {
        edits.push(json!({"span": span(location), "replacement": replacement}));
    }
    let object = json!({
        "version": 1,
        "severity": report.severity.name(),
        "code": report.code,
        "message": report.message,
        "primary": report.location.as_ref().map(labelled_span),
        "related": report.related.iter().map(labelled_span).collect::<Vec<_>>(),
        "included_from": report.included_from.iter().map(span).collect::<Vec<_>>(),
        "notes": report.notes,
        "help": report.help,
        "edits": edits,
    });
    // JSON escapes the ASCII control characters, but not the others that a terminal would obey.
    printable(&object.to_string()) + "\n"
}

fn span(location: &Location) -> Value {
    json!({
        "file": location.file,
        "line": location.line,
        "column": location.column,
        "end_line": location.end_line,
        "end_column": location.end_column,
    })
}

fn labelled_span(location: &Location) -> Value {
    json!({"span": span(location), "label": location.label})
}

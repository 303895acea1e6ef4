//! Turns the compiler's diagnostics into those of one document, and sends them to the client.
//!
//! An analysis covers many files. A document shows what lies in its own text. An error in a file
//! that it includes is shown on the `#include`, once for each such line.

use std::ops::Range;
use std::path::Path;

use lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message,
    PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::capabilities::ClientCapabilities;
use super::documents::{Documents, Locator};
use super::settings::SettingsSource;
use super::transport;
use crate::Severity;
use crate::ide::{self, Analysis, FileRange};

/// How many diagnostics one document shows.
const MAX_SHOWN: usize = 500;

/// A diagnostic of a document, with the compiler's suggestion.
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub fix: Option<QuickFix>,
}

/// An edit that would cure a diagnostic.
pub struct QuickFix {
    pub title: String,
    pub location: Location,
    pub replacement: String,
}

/// Returns those of the analysis's `diagnostics` that the document at `path` shows.
pub fn findings(
    diagnostics: &[ide::Diagnostic],
    analysis: &Analysis,
    path: &Path,
    documents: &Documents,
    client: &ClientCapabilities,
) -> Vec<Finding> {
    let mut converter = Converter {
        locator: Locator::new(analysis, documents),
        path,
        is_root: analysis.files().next() == Some(path),
        marked_includes: FxHashSet::default(),
        has_related_information: client.has_related_information,
    };
    let shown = diagnostics
        .iter()
        .filter_map(|found| converter.convert(found));
    shown.take(MAX_SHOWN).collect()
}

/// Converts the diagnostics of an analysis for the document at `path`.
struct Converter<'a> {
    locator: Locator<'a>,
    path: &'a Path,
    /// Whether the document is the analysis's main file, and not a header that it includes.
    is_root: bool,
    /// The `#include` lines that already show an error.
    marked_includes: FxHashSet<Range<usize>>,
    has_related_information: bool,
}

impl Converter<'_> {
    fn convert(&mut self, found: &ide::Diagnostic) -> Option<Finding> {
        let range = self.choose_range(found)?;
        let mut message = describe(found);
        let mut related: Vec<(&FileRange, &str)> = Vec::new();
        if let Some(place) = &found.place
            && place.path != self.path
        {
            let line = self.locator.locate(place).range.start.line + 1;
            message = format!("in `{}`, line {line}: {message}", file_name(place));
            related.push((place, &found.message));
        }
        for other in &found.related {
            related.push((&other.place, &other.message));
        }
        if !self.is_root {
            let includes = found.included_from.iter();
            related.extend(includes.map(|place| (place, "included from here")));
        }

        let mut information = Vec::new();
        for (place, text) in related {
            let location = self.locator.locate(place);
            if self.has_related_information {
                information.push(DiagnosticRelatedInformation::new(location, text.into()));
            } else {
                let line = location.range.start.line + 1;
                message += &format!("\n{}:{line}: {text}", file_name(place));
            }
        }

        let range = self.locator.document(self.path).text.range(&range);
        let diagnostic = Diagnostic {
            code: found.code.clone().map(Code::String),
            related_information: Some(information).filter(|list| !list.is_empty()),
            ..plain(found.severity, range, message)
        };
        let fix = found.fix.as_ref().map(|fix| QuickFix {
            title: fix.title.clone(),
            location: self.locator.locate(&fix.place),
            replacement: fix.replacement.clone(),
        });
        Some(Finding { diagnostic, fix })
    }

    /// The bytes of the document at which a diagnostic is shown, if it is shown there.
    fn choose_range(&mut self, found: &ide::Diagnostic) -> Option<Range<usize>> {
        let Some(place) = &found.place else {
            return if self.is_root { Some(0..0) } else { None };
        };
        if place.path == self.path {
            return Some(place.range.clone());
        }
        if found.severity != Severity::Error {
            return None;
        }
        // The document may have caused the error, as by instantiating a template.
        let is_here = |place: &&FileRange| place.path == self.path;
        let include = found.included_from.iter().find(is_here)?;
        if let Some(cause) = found.related.iter().map(|other| &other.place).find(is_here) {
            return Some(cause.range.clone());
        }
        if !self.marked_includes.insert(include.range.clone()) {
            return None;
        }
        Some(include.range.clone())
    }
}

/// The message with its label, and then a line for each note and each piece of help.
fn describe(found: &ide::Diagnostic) -> String {
    let mut text = found.message.clone();
    if !found.label.is_empty() {
        text.extend([": ", &found.label]);
    }
    for line in found.notes.iter().chain(&found.help) {
        text.extend(["\n", line]);
    }
    text
}

fn file_name(place: &FileRange) -> std::ffi::os_str::Display<'_> {
    place.path.file_name().unwrap_or_default().display()
}

/// A diagnostic with no code and no related places.
pub fn plain(severity: Severity, range: lsp_types::Range, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(match severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        source: Some("hlslc".into()),
        message: Message::String(message),
        ..Diagnostic::default()
    }
}

/// The diagnostics of a settings file.
pub fn of_settings(source: &SettingsSource, documents: &Documents) -> PublishDiagnosticsParams {
    let document = documents.find_or_make(&source.path, &source.text);
    let mut diagnostics = Vec::new();
    for problem in &source.problems {
        let range = document.text.range(&problem.range);
        diagnostics.push(plain(problem.severity, range, problem.message.clone()));
    }
    PublishDiagnosticsParams::new(document.uri.clone(), document.version, diagnostics)
}

/// Sends diagnostics, unless the client has the same already.
#[derive(Default)]
pub struct Publisher {
    shown: FxHashMap<Uri, PublishDiagnosticsParams>,
}

impl Publisher {
    pub fn publish(&mut self, params: PublishDiagnosticsParams) {
        let is_known = match self.shown.get(&params.uri) {
            Some(shown) => *shown == params,
            None => params.version.is_none() && params.diagnostics.is_empty(),
        };
        if !is_known {
            self.shown.insert(params.uri.clone(), params.clone());
            transport::notify::<PublishDiagnosticsNotification>(params);
        }
    }

    /// Clears the diagnostics of each file that is not `still_used`.
    pub fn retain(&mut self, still_used: impl Fn(&Uri) -> bool) {
        for (uri, _) in self.shown.extract_if(|uri, _| !still_used(uri)) {
            let cleared = PublishDiagnosticsParams::new(uri, None, Vec::new());
            transport::notify::<PublishDiagnosticsNotification>(cleared);
        }
    }
}

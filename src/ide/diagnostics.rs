//! The errors and warnings of an analysis, with byte offsets in place of lines and columns.

use super::files::{FileReader, FileSet};
use super::{Analysis, Diagnostic, FileRange, Fix, RelatedPlace};
use crate::driver::reports::Location;
use crate::driver::{self, Caches, Outcome, Report, Severity};
use crate::sema::entry;
use crate::target::ProfileKind;

impl Analysis {
    /// The diagnostics of the preprocessor, the parser and the checker, in all files.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// All the diagnostics that a compile would give, which takes several times as long. For a file
    /// with no evident entry point, such as a header, they are [`Analysis::diagnostics`].
    pub fn compile_diagnostics(&self) -> Vec<Diagnostic> {
        match self.compile() {
            Some(outcome) => convert(&outcome.reports, &self.files),
            None => self.diagnostics.clone(),
        }
    }

    /// Compiles the file, unless it has errors already or it is not evident what to compile.
    pub(super) fn compile(&self) -> Option<Outcome> {
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        if self.diagnostics.iter().any(is_error) || !self.has_something_to_compile() {
            return None;
        }
        // In the shared caches, each edit would leave a product and checkpoints that no later one
        // has.
        let caches = Caches::default();
        let outcome = driver::compile(
            &self.settings.root,
            &mut self.settings.request.clone(),
            &FileReader::new(&self.files),
            &caches,
            driver::emit_binary,
        );
        outcome.ok()
    }

    /// Whether the file has the entry point that the flags name, or else one that can be inferred.
    fn has_something_to_compile(&self) -> bool {
        let Some(model) = self.snapshot.model() else {
            return false;
        };
        let request = &self.settings.request;
        let options = &self.settings.job.options;
        let symbols = &self.snapshot.symbols;
        if request.has("-T") {
            if driver::has_entry_point(&model.program, symbols, options) {
                return true;
            }
            if request.has("-E") || options.profile.kind == ProfileKind::Library {
                return false;
            }
        }
        let named = request.has("-E").then_some(options.entry.as_str());
        let candidates = entry::candidates(&model.program, symbols);
        entry::choose(&candidates, named, options.profile.stage()).is_ok()
    }
}

/// Converts the driver's reports, whose places lie in `files`.
pub(super) fn convert(reports: &[Report], files: &FileSet) -> Vec<Diagnostic> {
    let convert = |report| convert_report(report, files);
    reports.iter().map(convert).collect()
}

fn convert_report(report: &Report, files: &FileSet) -> Diagnostic {
    let place_of = |location: &Location| {
        let file = files.named(&location.source_name)?;
        Some(FileRange {
            path: files[file].path.clone(),
            range: location.source_bytes.clone(),
        })
    };

    let mut related = Vec::new();
    for location in &report.related {
        if let Some(place) = place_of(location) {
            let message = location.label.clone();
            related.push(RelatedPlace { place, message });
        }
    }

    // A report that suggests an edit has the suggestion's words as its first help.
    let mut fix = None;
    if let Some((location, replacement)) = &report.edit
        && let Some(place) = place_of(location)
    {
        fix = Some(Fix {
            title: report.help.first().cloned().unwrap_or_default(),
            place,
            replacement: replacement.clone(),
        });
    }

    let location = report.location.as_ref();
    Diagnostic {
        severity: report.severity,
        code: report.code.clone(),
        message: report.message.clone(),
        place: location.and_then(place_of),
        label: location.map(|at| at.label.clone()).unwrap_or_default(),
        related,
        included_from: report.included_from.iter().filter_map(place_of).collect(),
        notes: report.notes.clone(),
        help: report.help.clone(),
        fix,
    }
}

//! The front end as an editor runs it: one stage, whose result borrows nothing from the caches.

use std::path::Path;
use std::sync::Arc;

use super::Preprocessed;
use crate::base::files::FileSystem;
use crate::base::{Diagnostics, SourceMap, Symbols};
use crate::driver::caches::{Analysis, Caches, Input};
use crate::driver::{Job, Report};
use crate::sema::{CheckOptions, Model};
use crate::syntax;

/// A checked file with all that its names and spans refer to. It may be kept for any time.
pub struct Snapshot {
    pub symbols: Symbols,
    pub sources: SourceMap,
    /// The tokens before any repair of a syntax error, and the preprocessor's log.
    pub preprocessed: syntax::Preprocessed,
    /// The errors and warnings, in source order.
    pub reports: Vec<Report>,
    analysis: Arc<Analysis>,
}

impl Snapshot {
    /// Preprocesses, parses and checks the file at `path`, and logs what each name refers to.
    pub fn new(path: &Path, job: &Job, files: &dyn FileSystem, caches: &Caches) -> Snapshot {
        let mut options = job.options.clone();
        options.logs_names = true;
        let mut preprocessed = Preprocessed::new(path, &options, files, caches);
        preprocessed.number_tokens();

        let workspace = &mut *preprocessed.workspace;
        let analysis = Arc::new(workspace.editor_analyses.analyse(&mut Input {
            file: &mut preprocessed.output,
            sources: &preprocessed.sources,
            symbols: &mut workspace.symbols,
            options: CheckOptions::of(&options),
        }));

        let fingerprint = None;
        let checked = preprocessed.into_checked(Arc::clone(&analysis), fingerprint, &options);
        let outcome = checked.conclude(job, Some(()), Diagnostics::default());
        Snapshot {
            symbols: checked.symbols().clone(),
            sources: checked.preprocessed.sources,
            preprocessed: checked.preprocessed.output,
            reports: outcome.reports,
            analysis,
        }
    }

    /// Whether an error that could not be repaired has kept the rest of the file from being
    /// checked.
    pub fn is_cut_short(&self) -> bool {
        self.analysis.findings().is_cut_short
    }

    /// What the checker has learnt, errors or not. There is nothing if the file could not be
    /// parsed.
    pub fn model(&self) -> Option<&Model<'_>> {
        self.analysis.findings().model.as_ref()
    }
}

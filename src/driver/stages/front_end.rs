//! The stages that read a file: preprocessing, and then parsing and checking. None needs an entry
//! point.

use std::path::Path;
use std::sync::Arc;

use crate::base::files::FileSystem;
use crate::base::{Diagnostic, Diagnostics, Fingerprint, SourceMap, Span, Symbols};
use crate::driver::caches::{Analysis, Caches, Input, Lease, Reuse};
use crate::driver::{Job, Outcome, Severity, reports};
use crate::sema::{CheckOptions, Program};
use crate::target::Options;
use crate::{layout, syntax};

/// A file and its includes, as tokens. `'c` is the lifetime of the compiler's caches.
pub struct Preprocessed<'c> {
    /// The symbols, and what earlier compiles have left.
    pub(super) workspace: Lease<'c>,
    pub(super) sources: SourceMap,
    pub(super) output: syntax::Preprocessed,
    diagnostics: Diagnostics,
}

/// A file whose declarations and function bodies have been parsed and checked.
pub struct Checked<'c> {
    pub(super) preprocessed: Preprocessed<'c>,
    /// The trees and the model, which other compiles may share.
    pub(super) analysis: Arc<Analysis>,
    /// Two files with the same fingerprint have the same model. A file with an error in its
    /// directives or its syntax has none, and nor has the only compile of a process.
    pub(super) fingerprint: Option<Fingerprint>,
    /// The places where DXC would read other bytes than hlslc does.
    layout_warnings: Diagnostics,
}

impl<'c> Preprocessed<'c> {
    /// Reads the file at `path`, and all that it includes, from `files`.
    pub fn new(
        path: &Path,
        options: &Options,
        files: &dyn FileSystem,
        caches: &'c Caches,
    ) -> Preprocessed<'c> {
        // In a debug build, `-D __HLSLC_FAULT` lets a test see what a bug in the compiler does.
        let asks_for_panic =
            |(name, value): &(String, String)| name == "__HLSLC_FAULT" && value == "1";
        debug_assert!(
            !options.defines.iter().any(asks_for_panic),
            "a test has asked for a panic"
        );

        let mut lease = caches.lease();
        let workspace = &mut *lease;
        let mut sources = SourceMap::default();
        let mut diagnostics = Diagnostics::default();
        let output = syntax::preprocess(
            path,
            files,
            options,
            &mut workspace.symbols,
            &mut workspace.files,
            &mut sources,
            &mut diagnostics,
        );
        Preprocessed {
            workspace: lease,
            sources,
            output,
            diagnostics,
        }
    }

    /// Whether the whole file was read, with all that it includes.
    pub fn is_complete(&self) -> bool {
        !self.output.has_fatal_error && self.output.first_missing_include.is_none()
    }

    /// The tokens as source text, which `-P` writes.
    pub fn source_text(&self) -> String {
        self.output
            .to_source(&self.workspace.symbols, &self.sources)
    }

    /// Each token with its place, which `--emit tokens` prints.
    pub fn token_list(&self) -> String {
        self.output.to_list(&self.workspace.symbols, &self.sources)
    }

    /// Parses the tokens, resolves names and checks types.
    pub fn check(mut self, options: &Options) -> Checked<'c> {
        self.number_tokens();

        let may_be_shared = !self.workspace.caches.serves_one_compile;
        let workspace = &mut *self.workspace;
        let mut input = Input {
            file: &mut self.output,
            sources: &self.sources,
            symbols: &mut workspace.symbols,
            options: CheckOptions::of(options),
        };
        let (analysis, fingerprint) = if may_be_shared && self.diagnostics.error_count() == 0 {
            workspace.analyses.analyse(&mut input)
        } else {
            (Arc::new(Analysis::of_whole_file(&mut input)), None)
        };
        // The back end can use the tokens' memory.
        self.output.tokens = Vec::new();
        self.into_checked(analysis, fingerprint, options)
    }

    /// Completes the tokens, and gives them the spans that the parser needs, which only count them.
    pub(super) fn number_tokens(&mut self) {
        self.output.insert_built_in_declarations();
        let spans = self.output.tokens.iter_mut().map(|token| &mut token.span);
        self.sources.number_tokens(spans);
    }

    /// Makes the next stage from the `analysis` of these tokens.
    pub(super) fn into_checked(
        self,
        analysis: Arc<Analysis>,
        fingerprint: Option<Fingerprint>,
        options: &Options,
    ) -> Checked<'c> {
        let mut checked = Checked {
            preprocessed: self,
            analysis,
            fingerprint,
            layout_warnings: Diagnostics::default(),
        };
        if let Some(program) = checked.program() {
            let mut warnings = Diagnostics::default();
            layout::warn_of_differences(program, options, &mut warnings);
            checked.layout_warnings = warnings;
        }
        checked
    }

    /// Ends a compile. The diagnostics so far and the `later` ones become reports, and the product
    /// is dropped if any of them is an error. `-WX` makes errors of warnings.
    pub fn conclude<T>(&self, job: &Job, product: Option<T>, later: Vec<Diagnostic>) -> Outcome<T> {
        let mut diagnostics = self.diagnostics.as_slice().to_vec();
        diagnostics.extend(later);
        let graded = job
            .warnings
            .grade(diagnostics, &self.output.pragmas, &self.sources);
        let has_failed = graded
            .iter()
            .any(|(severity, _)| *severity == Severity::Error);
        assert!(
            has_failed || product.is_some(),
            "a stage stopped without reporting an error"
        );
        Outcome {
            product: if has_failed { None } else { product },
            reports: reports::resolve(graded, job.error_limit, &self.sources),
            paths: self.output.paths.clone(),
            reuse: Reuse::Made,
        }
    }
}

impl<'c> Checked<'c> {
    /// Runs the whole front end on a file.
    pub fn from_file(
        path: &Path,
        options: &Options,
        files: &dyn FileSystem,
        caches: &'c Caches,
    ) -> Checked<'c> {
        Preprocessed::new(path, options, files, caches).check(options)
    }

    /// The typed program, unless the file has errors.
    pub fn program(&self) -> Option<&Program<'_>> {
        let findings = self.analysis.findings();
        if self.has_syntax_errors() || findings.check_diagnostics.error_count() > 0 {
            return None;
        }
        findings.model.as_ref().map(|model| &model.program)
    }

    /// Whether the preprocessor or the parser has reported an error.
    pub fn has_syntax_errors(&self) -> bool {
        self.has_preprocessor_errors() || self.analysis.findings().has_syntax_error()
    }

    pub(super) fn has_preprocessor_errors(&self) -> bool {
        self.preprocessed.diagnostics.error_count() > 0
    }

    /// The names that the program's symbols stand for.
    pub fn symbols(&self) -> &Symbols {
        &self.preprocessed.workspace.symbols
    }

    /// The files that the program's spans point into.
    pub fn sources(&self) -> &SourceMap {
        &self.preprocessed.sources
    }

    /// The caches that this compile uses.
    pub fn caches(&self) -> &'c Caches {
        self.preprocessed.workspace.caches
    }

    /// Whether the file tests the profile through a macro such as `__SHADER_TARGET_MINOR`. If it
    /// does, this check holds only for the profile under which it was made.
    pub fn depends_on_profile(&self) -> bool {
        self.preprocessed.output.reads_profile
    }

    /// The text of the root signature, as the pieces of its string literal. The macro that
    /// `-rootsig-define` names takes the place of the entry point's `attribute`.
    pub(super) fn root_signature_text(
        &self,
        attribute: Option<Span>,
    ) -> Option<Vec<(String, Span)>> {
        if let Some(from_macro) = &self.preprocessed.output.root_signature {
            return Some(from_macro.clone());
        }
        let strings = &self.analysis.findings().parser.strings;
        let mut pieces = strings.pieces(attribute?, self.symbols());
        // An error points at some bytes inside a piece.
        for (_, span) in &mut pieces {
            *span = self.sources().in_segments(*span);
        }
        Some(pieces)
    }

    /// Ends a compile, as [`Preprocessed::conclude`] does. `later` is what the back end reported.
    pub fn conclude<T>(&self, job: &Job, product: Option<T>, later: Diagnostics) -> Outcome<T> {
        let findings = self.analysis.findings();
        let mut diagnostics = findings.syntax_diagnostics.as_slice().to_vec();
        for list in [&findings.check_diagnostics, &self.layout_warnings, &later] {
            for diagnostic in list.as_slice() {
                // A syntax error may be the cause of a later diagnostic, which is then not shown.
                let damage = &findings.damage;
                if !damage.explains(diagnostic, self.sources(), self.symbols()) {
                    diagnostics.push(diagnostic.clone());
                }
            }
        }
        self.preprocessed.conclude(job, product, diagnostics)
    }
}

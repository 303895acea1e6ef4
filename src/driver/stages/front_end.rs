//! The stages that read a file: preprocessing, parsing and checking. None needs an entry point.

use std::path::Path;

use bumpalo::Bump;

use crate::base::files::FileSystem;
use crate::base::{Diagnostic, Diagnostics, SourceMap, Span, Symbols};
use crate::driver::{Job, Outcome, Severity, reports};
use crate::sema::{self, Model, Program};
use crate::syntax::ast::Decl;
use crate::target::Options;
use crate::{layout, syntax};

/// A file and its includes, as tokens.
pub struct Preprocessed {
    pub(super) symbols: Symbols,
    pub(super) sources: SourceMap,
    pub(super) output: syntax::Preprocessed,
    /// What the preprocessor reported and, once it has run, the parser.
    diagnostics: Diagnostics,
}

/// A file as a syntax tree, which lives in the arena `'a`.
pub struct Parsed<'a> {
    preprocessed: Preprocessed,
    /// This is `None` if preprocessing was cut short.
    syntax: Option<syntax::Parsed<'a>>,
}

/// A file whose declarations and function bodies have been checked.
pub struct Checked<'a> {
    parsed: Parsed<'a>,
    /// This is `None` if the syntax errors left nothing worth checking.
    model: Option<Model<'a>>,
    /// What the checker reported.
    diagnostics: Diagnostics,
}

impl Preprocessed {
    /// Reads the file at `path`, and all that it includes, from `files`.
    pub fn new(path: &Path, options: &Options, files: &dyn FileSystem) -> Preprocessed {
        // In a debug build, `-D __HLSLC_FAULT` lets a test see what a bug in the compiler does.
        let asks_for_panic =
            |(name, value): &(String, String)| name == "__HLSLC_FAULT" && value == "1";
        debug_assert!(
            !options.defines.iter().any(asks_for_panic),
            "a test has asked for a panic"
        );

        let mut symbols = Symbols::default();
        let mut sources = SourceMap::default();
        let mut diagnostics = Diagnostics::default();
        let output = syntax::preprocess(
            path,
            files,
            options,
            &mut symbols,
            &mut sources,
            &mut diagnostics,
        );
        Preprocessed {
            symbols,
            sources,
            output,
            diagnostics,
        }
    }

    /// Whether the whole file was read. Some errors, such as a missing include, stop the reading.
    pub fn is_complete(&self) -> bool {
        !self.output.has_fatal_error
    }

    /// The tokens as source text, which `-P` writes.
    pub fn source_text(&self) -> String {
        self.output.to_source(&self.symbols, &self.sources)
    }

    /// Each token with its place, which `--emit tokens` prints.
    pub fn token_list(&self) -> String {
        self.output.to_list(&self.symbols, &self.sources)
    }

    /// Parses the tokens, and repairs what syntax errors it can.
    pub fn parse(mut self, arena: &Bump) -> Parsed<'_> {
        let mut syntax = None;
        if self.is_complete() {
            syntax = Some(syntax::parse(
                &mut self.output,
                arena,
                &mut self.symbols,
                &self.sources,
                &mut self.diagnostics,
            ));
        }
        Parsed {
            preprocessed: self,
            syntax,
        }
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
        }
    }
}

impl<'a> Parsed<'a> {
    /// The file's declarations, unless its errors have left nothing worth checking.
    pub fn declarations(&self) -> Option<&'a [&'a Decl<'a>]> {
        self.syntax.as_ref()?.declarations
    }

    /// Whether the preprocessor or the parser has reported an error.
    pub fn has_errors(&self) -> bool {
        self.preprocessed.diagnostics.error_count() > 0
    }

    /// Resolves names and checks types. It goes on after a repaired syntax error, so that one run
    /// reports as much as it can.
    pub fn check(mut self, options: &Options, arena: &'a Bump) -> Checked<'a> {
        let mut diagnostics = Diagnostics::default();
        let mut model = None;
        if let Some(declarations) = self.declarations() {
            let symbols = &mut self.preprocessed.symbols;
            model = Some(sema::analyze(
                arena,
                declarations,
                symbols,
                options,
                &mut diagnostics,
            ));
        }
        let mut checked = Checked {
            parsed: self,
            model,
            diagnostics,
        };
        if !checked.has_errors()
            && let Some(model) = &checked.model
        {
            // These are the places where DXC would read other bytes than hlslc does.
            layout::warn_of_differences(&model.program, options, &mut checked.diagnostics);
        }
        checked
    }

    /// Whether a syntax error may be the cause of a later diagnostic, which is then not shown.
    fn explains(&self, diagnostic: &Diagnostic) -> bool {
        let Preprocessed {
            sources, symbols, ..
        } = &self.preprocessed;
        let syntax = self.syntax.as_ref();
        syntax.is_some_and(|syntax| syntax.damage.explains(diagnostic, sources, symbols))
    }
}

impl<'a> Checked<'a> {
    /// Runs the whole front end on a file.
    pub fn from_file(
        path: &Path,
        options: &Options,
        files: &dyn FileSystem,
        arena: &'a Bump,
    ) -> Checked<'a> {
        Preprocessed::new(path, options, files)
            .parse(arena)
            .check(options, arena)
    }

    /// The typed program, unless the file has errors.
    pub fn program(&self) -> Option<&Program<'a>> {
        if self.has_errors() {
            return None;
        }
        self.model.as_ref().map(|model| &model.program)
    }

    /// The names that the program's symbols stand for.
    pub fn symbols(&self) -> &Symbols {
        &self.parsed.preprocessed.symbols
    }

    /// The files that the program's spans point into.
    pub fn sources(&self) -> &SourceMap {
        &self.parsed.preprocessed.sources
    }

    /// Whether the file tests the profile through a macro such as `__SHADER_TARGET_MINOR`. If it
    /// does, this check holds only for the profile under which it was made.
    pub fn depends_on_profile(&self) -> bool {
        self.parsed.preprocessed.output.reads_profile
    }

    /// The text of the root signature, as the pieces of its string literal. The macro that
    /// `-rootsig-define` names takes the place of the entry point's `attribute`.
    pub(super) fn root_signature_text(
        &self,
        attribute: Option<Span>,
    ) -> Option<Vec<(String, Span)>> {
        if let Some(from_macro) = &self.parsed.preprocessed.output.root_signature {
            return Some(from_macro.clone());
        }
        let strings = &self.parsed.syntax.as_ref()?.strings;
        Some(strings.pieces(attribute?, self.symbols()))
    }

    /// Ends a compile, as [`Preprocessed::conclude`] does. `later` is what the back end reported.
    pub fn conclude<T>(&self, job: &Job, product: Option<T>, later: Diagnostics) -> Outcome<T> {
        let mut diagnostics = self.diagnostics.as_slice().to_vec();
        diagnostics.extend(later.into_vec());
        diagnostics.retain(|diagnostic| !self.parsed.explains(diagnostic));
        self.parsed.preprocessed.conclude(job, product, diagnostics)
    }

    fn has_errors(&self) -> bool {
        self.parsed.has_errors() || self.diagnostics.error_count() > 0
    }
}

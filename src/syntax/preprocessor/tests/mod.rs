//! Tests of the preprocessor against C's rules and DXC's search order.
//!
//! This file has what the tests share.

mod directives;
mod expansion;
mod includes;
mod output;

use std::path::Path;

use super::{Preprocessed, preprocess};
use crate::base::files::Memory;
use crate::base::{Diagnostic, Diagnostics, SourceMap, Span, Symbols};
use crate::target::{Options, Profile, Target};

/// Everything that one run of the preprocessor produces.
struct PreprocessorRun {
    output: Preprocessed,
    symbols: Symbols,
    sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
}

fn default_options() -> Options {
    Options::new(Target::Spirv, Profile::parse("cs_6_2").unwrap())
}

/// Preprocesses the first of `files`, each of which is a path and a text.
fn preprocess_files(files: &[(&str, &str)], options: &Options) -> PreprocessorRun {
    let (main_path, _) = files[0];
    let mut symbols = Symbols::default();
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();

    let output = preprocess(
        Path::new(main_path),
        &Memory(files),
        options,
        &mut symbols,
        &mut Default::default(),
        &mut sources,
        &mut diagnostics,
    );
    PreprocessorRun {
        output,
        symbols,
        sources,
        diagnostics: diagnostics.into_vec(),
    }
}

/// Preprocesses `text` as a file named `a.hlsl`.
fn preprocess_text(text: &str) -> PreprocessorRun {
    preprocess_files(&[("a.hlsl", text)], &default_options())
}

/// Checks that `text` gives the same tokens as `expected`, whatever the white space is.
#[track_caller]
fn assert_expands_to(text: &str, expected: &str) {
    assert_eq!(
        preprocess_text(text).words(),
        preprocess_text(expected).words()
    );
}

impl PreprocessorRun {
    /// Checks that there are no diagnostics, and returns the tokens with a space between each two.
    #[track_caller]
    fn words(&self) -> String {
        assert!(self.diagnostics.is_empty(), "{:?}", self.diagnostics);
        let tokens = self.output.tokens.iter();
        let words: Vec<&str> = tokens.map(|token| token.spelling(&self.symbols)).collect();
        words.join(" ")
    }

    /// Returns each diagnostic as `line: message`.
    fn messages(&self) -> Vec<String> {
        let mut messages = Vec::new();
        for diagnostic in &self.diagnostics {
            let line = self.line_of(diagnostic.primary.span);
            messages.push(format!("{line}: {}", diagnostic.message));
        }
        messages
    }

    fn line_of(&self, span: Span) -> u32 {
        let site = self.sources.site(span);
        self.sources.point(site.start).unwrap().line
    }
}

//! Tests of the classifier, the grammar and the repair of syntax errors, which all start from text.
//!
//! This file has what the tests share.

mod declarations;
mod expressions;
mod limits;
mod syntax_errors;

use std::path::Path;

use bumpalo::Bump;

use super::ast::{Decl, DeclKind, Stmt};
use super::{parse, preprocess};
use crate::base::files::Memory;
use crate::base::{Diagnostic, Diagnostics, SourceMap, Symbols};
use crate::target::{Options, Profile, Target};

/// The result of parsing a test's text.
struct ParsedText<'a> {
    declarations: &'a [&'a Decl<'a>],
    sources: SourceMap,
    diagnostics: Vec<Diagnostic>,
}

/// Preprocesses and parses `text`, with the tree in `arena`.
fn parse_text<'a>(text: &str, arena: &'a Bump) -> ParsedText<'a> {
    let files = [("a", text)];
    let options = Options::new(Target::Dxil, Profile::parse("ps_6_0").unwrap());
    let mut symbols = Symbols::default();
    let mut sources = SourceMap::default();
    let mut diagnostics = Diagnostics::default();

    let mut input = preprocess(
        Path::new("a"),
        &Memory(&files),
        &options,
        &mut symbols,
        &mut Default::default(),
        &mut sources,
        &mut diagnostics,
    );
    let parsed = parse(&mut input, arena, &mut symbols, &sources, &mut diagnostics);
    ParsedText {
        declarations: parsed.declarations.unwrap_or_default(),
        sources,
        diagnostics: diagnostics.into_vec(),
    }
}

/// Like [`parse_text`], for text that must have no diagnostics.
#[track_caller]
fn parse_valid<'a>(text: &str, arena: &'a Bump) -> ParsedText<'a> {
    let parsed = parse_text(text, arena);
    assert!(
        parsed.diagnostics.is_empty(),
        "{text}: {:?}",
        parsed.diagnostics
    );
    parsed
}

/// Returns each diagnostic for `text` as `line:column: message`.
fn errors(text: &str) -> Vec<String> {
    let arena = Bump::new();
    let parsed = parse_text(text, &arena);

    let mut errors = Vec::new();
    for diagnostic in &parsed.diagnostics {
        let site = parsed.sources.site(diagnostic.primary.span);
        let point = parsed
            .sources
            .point(site.start)
            .expect("the diagnostic is in a file");
        let column = point.offset + 1;
        errors.push(format!("{}:{column}: {}", point.line, diagnostic.message));
    }
    errors
}

impl<'a> ParsedText<'a> {
    /// Returns the statements of the last declaration, which must be a function or a template of
    /// one.
    fn last_function_body(&self) -> &'a [&'a Stmt<'a>] {
        let mut last = *self.declarations.last().unwrap();
        while let DeclKind::Template(_, inner) = last.kind {
            last = inner;
        }
        let DeclKind::Function(function) = last.kind else {
            panic!("the last declaration is not a function")
        };
        function.body.unwrap().statements
    }
}

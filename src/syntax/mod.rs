//! The first half of the front end: from source text to an untyped syntax tree.
//!
//! ```text
//! text -> lexer -> preprocessor -> tokens -> classifier -> parser -> ast
//!                                     ^                      |
//!                                     +------- repair <------+ syntax error
//! ```
//!
//! [`preprocess`] runs the lexer and the preprocessor. [`parse`] runs the rest:
//!
//! 1. The classifier labels the tokens that C-like syntax leaves ambiguous, such as the `(` of a
//!    cast and the `<` of a template. After that, the grammar is LR(1) and needs no symbol table.
//! 2. The generated parser reads the tokens, and its actions call `builder` to make the tree.
//! 3. If the parser stops at a syntax error, `repair` reports it and edits the tokens so that the
//!    error is gone. Then both steps start again from the first token.
//!
//! A file can also be parsed in parts, from one of its [`checkpoints()`] to another, so that a
//! compile can go on from what an earlier one has done. [`PartParser`] does that, and repairs
//! only a file's last part.

pub mod ast;
mod builder;
mod checkpoints;
mod classifier;
pub mod keywords;
mod lexer;
mod literal;
mod parser;
mod preprocessor;
mod raw_tokens;
mod repair;
#[cfg(test)]
mod tests;
mod token;
mod truncation;

use std::ops::Range;

use bumpalo::Bump;

use self::ast::Decl;
use self::builder::PackMatrixPragma;
pub use self::checkpoints::{Checkpoint, SpellingHashes, checkpoints};
use self::classifier::{ClassifierState, NameTable};
pub use self::literal::StringPieces;
use self::parser::TranslationUnit;
pub use self::preprocessor::{
    FileCache, MacroDefinition, MacroExpansion, Pragma, PragmaEffect, Preprocessed, WarningControl,
    WarningLevel, directive_names, preprocess,
};
pub use self::raw_tokens::{RawToken, raw_tokens};
pub use self::repair::SyntaxDamage;
use self::repair::{AfterRepair, Repairer};
pub use self::token::{Token, TokenKind, spell};
use crate::base::{Diagnostics, SourceMap, Symbols};

/// The result of [`parse`].
pub struct Parsed<'a> {
    /// The declarations of the file, or `None` after an error that leaves nothing worth checking.
    pub declarations: Option<&'a [&'a Decl<'a>]>,
    /// The literals that were joined to make each string of the tree.
    pub strings: StringPieces,
    /// The parts of the source that syntax errors have made doubtful. The checker's diagnostics
    /// about those parts should be hidden.
    pub damage: SyntaxDamage,
}

/// Parses the preprocessor's output into a tree in `arena`, and reports each syntax error.
///
/// The tokens are taken out of `input`, because they are changed in place.
pub fn parse<'a>(
    input: &mut Preprocessed,
    arena: &'a Bump,
    symbols: &mut Symbols,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Parsed<'a> {
    let tokens = std::mem::take(&mut input.tokens);
    let pragmas = pack_matrix_pragmas(&input.pragmas);
    let mut repairer = Repairer::new(sources, SyntaxDamage::new(input, sources));

    let start = ResumePoint {
        index: 0,
        classifier: &ClassifierState::new(NameTable::default()),
    };
    let unit = parse_with_repairs(
        tokens,
        start,
        &pragmas,
        &mut repairer,
        arena,
        symbols,
        diagnostics,
    );
    Parsed::new(unit, repairer, diagnostics)
}

impl<'a> Parsed<'a> {
    /// Gathers the result of [`parse_with_repairs`], and reports the errors that did not stop it.
    fn new(
        unit: Option<TranslationUnit<'a>>,
        repairer: Repairer,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let Some(unit) = unit else {
            return Parsed {
                declarations: None,
                strings: StringPieces::default(),
                damage: repairer.damage,
            };
        };

        for error in unit.errors {
            diagnostics.push(error);
        }
        Parsed {
            declarations: Some(unit.declarations),
            strings: unit.strings,
            damage: repairer.damage,
        }
    }
}

/// A token between two declarations of the file, with what the classifier has learnt before it.
#[derive(Clone, Copy)]
struct ResumePoint<'c> {
    index: usize,
    classifier: &'c ClassifierState,
}

/// Classifies and parses the tokens from `start` on again and again, repairing one syntax error
/// each time, until they parse. Returns `None` if a limit is reached, if an error cannot be
/// repaired, or if a repair has changed a token before `start`.
fn parse_with_repairs<'a>(
    mut tokens: Vec<Token>,
    start: ResumePoint,
    pragmas: &[PackMatrixPragma],
    repairer: &mut Repairer,
    arena: &'a Bump,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Option<TranslationUnit<'a>> {
    loop {
        let mut classifier = start.classifier.clone();
        if let Err(error) = classifier.classify(&mut tokens, start.index, symbols) {
            diagnostics.push(*error);
            return None;
        }

        let unexpected = match parser::parse(&tokens, start.index, pragmas, arena, symbols) {
            Ok(unit) => return Some(unit),
            Err(unexpected) => unexpected,
        };
        match repairer.repair(
            &mut tokens,
            unexpected,
            &classifier.names,
            symbols,
            diagnostics,
        ) {
            AfterRepair::ParseAgain if repairer.first_edited_token >= start.index => {}
            _ => return None,
        }
    }
}

/// Parses a file part by part, and holds what it has learnt from the parts so far.
#[derive(Clone)]
pub struct PartParser {
    classifier: ClassifierState,
    /// The literals that were joined to make each string of those parts.
    pub strings: StringPieces,
}

impl Default for PartParser {
    fn default() -> PartParser {
        PartParser {
            classifier: ClassifierState::new(NameTable::default()),
            strings: StringPieces::default(),
        }
    }
}

impl PartParser {
    /// Parses the next part, which is a range of the tokens of `input`, and leaves those tokens as
    /// they were. The tree is the one that [`parse`] would make of them.
    ///
    /// Returns `None` if the part has an error, or does not end between two declarations. The
    /// parser is then of no more use.
    pub fn parse<'a>(
        &mut self,
        input: &mut Preprocessed,
        part: Range<usize>,
        arena: &'a Bump,
        symbols: &mut Symbols,
    ) -> Option<&'a [&'a Decl<'a>]> {
        let pragmas = pack_matrix_pragmas(&input.pragmas);
        let tokens = &mut input.tokens[..part.end];
        let unlabelled = tokens[part.start..].to_vec();

        let mut unit = None;
        if self
            .classifier
            .classify(tokens, part.start, symbols)
            .is_ok()
        {
            unit = parser::parse(tokens, part.start, &pragmas, arena, symbols).ok();
        }
        // The classifier looks back at the token before a part, and will find it unlabelled. Of the
        // tokens that end a declaration, only those of the effects framework get a label.
        let ends_plainly = tokens
            .last()
            .is_none_or(|last| last.kind != TokenKind::Dropped);
        tokens[part.start..].copy_from_slice(&unlabelled);

        let unit = unit.filter(|unit| unit.errors.is_empty() && ends_plainly)?;
        self.strings.append(&unit.strings);
        Some(unit.declarations)
    }

    /// Parses all the tokens of `input` from index `start` on, as [`parse`] would, and leaves them
    /// as they were. Returns `None` if a syntax error's repair lies in an earlier part.
    pub fn parse_rest<'a>(
        &self,
        input: &Preprocessed,
        start: usize,
        arena: &'a Bump,
        symbols: &mut Symbols,
        sources: &SourceMap,
        diagnostics: &mut Diagnostics,
    ) -> Option<Parsed<'a>> {
        let tokens = input.tokens.clone();
        let pragmas = pack_matrix_pragmas(&input.pragmas);
        let mut repairer = Repairer::new(sources, SyntaxDamage::new(input, sources));

        let start = ResumePoint {
            index: start,
            classifier: &self.classifier,
        };
        let unit = parse_with_repairs(
            tokens,
            start,
            &pragmas,
            &mut repairer,
            arena,
            symbols,
            diagnostics,
        );
        if repairer.first_edited_token < start.index {
            return None;
        }
        Some(Parsed::new(unit, repairer, diagnostics))
    }
}

/// Picks out each `#pragma pack_matrix`, which is the only pragma that affects the tree.
fn pack_matrix_pragmas(pragmas: &[Pragma]) -> Vec<PackMatrixPragma> {
    let mut found = Vec::new();
    for pragma in pragmas {
        if let PragmaEffect::PackMatrix(majorness) = pragma.effect {
            found.push(PackMatrixPragma {
                tokens_before: pragma.index,
                majorness,
            });
        }
    }
    found
}

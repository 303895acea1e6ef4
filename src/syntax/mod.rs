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
//! nothing.

pub mod ast;
mod builder;
mod checkpoints;
mod classifier;
mod keywords;
mod lexer;
mod literal;
mod parser;
mod preprocessor;
mod repair;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

use bumpalo::Bump;

use self::ast::Decl;
use self::builder::PackMatrixPragma;
pub use self::checkpoints::{Checkpoint, SpellingHashes, checkpoints};
use self::classifier::{ClassifierState, NameTable};
pub use self::literal::StringPieces;
use self::parser::TranslationUnit;
pub use self::preprocessor::{
    FileCache, Pragma, PragmaEffect, Preprocessed, WarningControl, WarningLevel, preprocess,
};
pub use self::repair::SyntaxDamage;
use self::repair::{AfterRepair, Repairer};
use self::token::{Token, TokenKind};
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
    let mut repairer = Repairer::new(sources, input.first_failed_directive);

    let unit = parse_with_repairs(tokens, &pragmas, &mut repairer, arena, symbols, diagnostics);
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

/// Classifies and parses the tokens again and again, repairing one syntax error each time, until
/// they parse. Returns `None` if a limit is reached or an error cannot be repaired.
fn parse_with_repairs<'a>(
    mut tokens: Vec<Token>,
    pragmas: &[PackMatrixPragma],
    repairer: &mut Repairer,
    arena: &'a Bump,
    symbols: &mut Symbols,
    diagnostics: &mut Diagnostics,
) -> Option<TranslationUnit<'a>> {
    loop {
        let mut classifier = ClassifierState::new(NameTable::default());
        if let Err(error) = classifier.classify(&mut tokens, 0, symbols) {
            diagnostics.push(*error);
            return None;
        }

        let unexpected = match parser::parse(&tokens, 0, pragmas, arena, symbols) {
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
            AfterRepair::ParseAgain => {}
            AfterRepair::Stop => return None,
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

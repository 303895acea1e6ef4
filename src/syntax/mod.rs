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

pub mod ast;
mod builder;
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

use bumpalo::Bump;

use self::ast::Decl;
use self::builder::PackMatrixPragma;
use self::classifier::NameTable;
pub use self::literal::StringPieces;
use self::parser::TranslationUnit;
pub use self::preprocessor::{
    Pragma, PragmaEffect, Preprocessed, WarningControl, WarningLevel, preprocess,
};
pub use self::repair::SyntaxDamage;
use self::repair::{AfterRepair, Repairer};
use self::token::Token;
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
        let mut names = NameTable::default();
        if let Err(error) = classifier::classify(&mut tokens, &mut names, symbols) {
            diagnostics.push(*error);
            return None;
        }

        let unexpected = match parser::parse(&tokens, pragmas, arena, symbols) {
            Ok(unit) => return Some(unit),
            Err(unexpected) => unexpected,
        };
        match repairer.repair(&mut tokens, unexpected, &names, symbols, diagnostics) {
            AfterRepair::ParseAgain => {}
            AfterRepair::Stop => return None,
        }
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

//! Runs the parser that LALRPOP generates from `grammar/hlsl.lalrpop`.
//!
//! The tokens must have been through the classifier, which labels keywords, casts and template
//! brackets. The grammar's actions call a [`TreeBuilder`] to make the syntax tree. The parser stops
//! at the first token that it cannot take, and leaves the diagnosis to the `repair` module.

use std::cell::Cell;

use bumpalo::Bump;
use lalrpop_util::ParseError;

use super::ast::Decl;
use super::builder::{PackMatrixPragma, TreeBuilder};
use super::literal::StringPieces;
use super::token::{Token, TokenKind};
use crate::base::{Diagnostic, Span, Symbols};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused, missing_docs)]
    grammar,
    "/hlsl.rs"
);

/// The result of parsing all the tokens.
pub struct TranslationUnit<'a> {
    pub declarations: &'a [&'a Decl<'a>],
    pub strings: StringPieces,
    /// The errors that did not stop the parser, such as a malformed number.
    pub errors: Vec<Diagnostic>,
}

/// The token at which the parser stopped.
pub struct UnexpectedToken {
    /// The token's index. If the tokens ended too early, this is the number of tokens.
    pub index: usize,
}

/// Parses the classified tokens from index `start` on into a syntax tree in `arena`.
pub fn parse<'a>(
    tokens: &[Token],
    start: usize,
    pack_matrix_pragmas: &[PackMatrixPragma],
    arena: &'a Bump,
    symbols: &mut Symbols,
) -> Result<TranslationUnit<'a>, UnexpectedToken> {
    let tokens_read = Cell::new(start);
    let mut builder = TreeBuilder::new(arena, symbols, pack_matrix_pragmas, &tokens_read);
    let input = ParserInput {
        tokens,
        tokens_read: &tokens_read,
        arena,
        second_angle: None,
    };

    match grammar::TranslationUnitParser::new().parse(&mut builder, input) {
        Ok(declarations) => Ok(TranslationUnit {
            declarations,
            strings: builder.strings,
            errors: builder.errors,
        }),
        Err(ParseError::UnrecognizedEof { .. }) => Err(UnexpectedToken {
            index: tokens.len(),
        }),
        // Otherwise the parser has stopped at the last token that it read.
        Err(_) => Err(UnexpectedToken {
            index: tokens_read.get() - 1,
        }),
    }
}

/// The tokens as the grammar wants them. Those that the classifier dropped are skipped, and a `>>`
/// that closes two template lists becomes two tokens.
struct ParserInput<'t> {
    tokens: &'t [Token],
    /// The index of the next token. The tree builder reads it too, to find the pragmas in force.
    tokens_read: &'t Cell<usize>,
    /// The home of the halves of a `>>`, since the parser takes tokens by reference.
    arena: &'t Bump,
    /// The second half of a `>>` whose first half was the last token.
    second_angle: Option<&'t Token>,
}

impl<'t> ParserInput<'t> {
    /// Splits the `>>` at `span`. Returns the first half, and keeps the second for the next call.
    #[cold]
    fn split_angles(&mut self, span: Span) -> &'t Token {
        let middle = span.end - 1;
        let first = Token::new(TokenKind::CloseAngle, Span::new(span.start, middle));
        let second = Token::new(TokenKind::CloseAngle, Span::new(middle, span.end));
        self.second_angle = Some(self.arena.alloc(second));
        self.arena.alloc(first)
    }
}

impl<'t> Iterator for ParserInput<'t> {
    type Item = &'t Token;

    #[inline]
    fn next(&mut self) -> Option<&'t Token> {
        if self.second_angle.is_some() {
            return self.second_angle.take();
        }
        loop {
            let index = self.tokens_read.get();
            let token = self.tokens.get(index)?;
            self.tokens_read.set(index + 1);
            match token.kind {
                TokenKind::Dropped => {}
                TokenKind::CloseTwoAngles => return Some(self.split_angles(token.span)),
                _ => return Some(token),
            }
        }
    }
}

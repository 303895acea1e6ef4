//! Runs the generated parser over classified tokens.

use std::cell::Cell;

use bumpalo::Bump;

use super::ast::Decl;
use super::builder::Builder;
use super::literal::Strings;
use super::token::{Kind, Token};
use crate::base::{Diagnostic, Span, Symbols};
use crate::target::Majorness;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused, missing_docs)]
    grammar,
    "/hlsl.rs"
);

pub struct Unit<'a> {
    pub declarations: &'a [&'a Decl<'a>],
    pub strings: Strings,
    /// The mistakes that did not stop the parser.
    pub faults: Vec<Diagnostic>,
}

/// An error is the index of the token that stopped the parser.
pub fn parse<'a>(
    tokens: &[Token],
    pack_matrix: &[(usize, Majorness)],
    arena: &'a Bump,
    symbols: &mut Symbols,
) -> Result<Unit<'a>, usize> {
    let cursor = Cell::new(0);
    let mut builder = Builder::new(arena, symbols, pack_matrix, &cursor);
    match grammar::UnitParser::new().parse(
        &mut builder,
        Feed {
            tokens,
            cursor: &cursor,
            arena,
            second_angle: None,
        },
    ) {
        Ok(declarations) => Ok(Unit {
            declarations,
            strings: builder.strings,
            faults: builder.faults,
        }),
        Err(lalrpop_util::ParseError::UnrecognizedEof { .. }) => Err(tokens.len()),
        Err(_) => Err(cursor.get() - 1),
    }
}

/// The tokens as the grammar wants them: without effects syntax, and with `>>` in two where it closes two lists.
struct Feed<'t> {
    tokens: &'t [Token],
    cursor: &'t Cell<usize>,
    arena: &'t Bump,
    second_angle: Option<&'t Token>,
}

impl<'t> Feed<'t> {
    /// Returns the first half.
    #[cold]
    fn split(&mut self, Span { start, end }: Span) -> &'t Token {
        self.second_angle = Some(
            self.arena
                .alloc(Token::new(Kind::CloseAngle, Span::new(end - 1, end))),
        );
        self.arena
            .alloc(Token::new(Kind::CloseAngle, Span::new(start, end - 1)))
    }
}

impl<'t> Iterator for Feed<'t> {
    type Item = &'t Token;

    #[inline]
    fn next(&mut self) -> Option<&'t Token> {
        if self.second_angle.is_some() {
            return self.second_angle.take();
        }
        loop {
            let token = self.tokens.get(self.cursor.get())?;
            self.cursor.set(self.cursor.get() + 1);
            match token.kind {
                Kind::Dropped => {}
                Kind::CloseTwoAngles => return Some(self.split(token.span)),
                _ => return Some(token),
            }
        }
    }
}

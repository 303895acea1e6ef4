//! A small change to the tokens.

use std::ops::Range;

use crate::base::{Span, Symbols};
use crate::syntax::ast::BinaryOp;
use crate::syntax::token::{Flags, Kind, Token};

/// What an edit puts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Token(Kind),
    /// A closing bracket and what follows it, such as `);`.
    Pair(Kind, Kind),
    Keyword(&'static str),
    Expression,
    Name,
    Type,
    Operator,
}

/// Each names a token by its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Insert(usize, Piece),
    Replace(usize, Piece),
    Delete(usize),
    /// With the next token.
    Swap(usize),
    /// The keyword is a name, here and wherever no word follows it.
    Rename(usize),
    /// Removes a statement. The piece is one that the parser would have taken at the fault.
    GiveUp(Range<usize>, Option<Piece>),
}

impl Piece {
    fn tokens(self, span: Span, symbols: &mut Symbols) -> Vec<Token> {
        let mut word = |text| {
            vec![Token {
                symbol: symbols.intern(text),
                ..Token::new(Kind::Ident, span)
            }]
        };
        match self {
            Piece::Token(kind) => vec![Token::new(kind, span)],
            Piece::Pair(first, second) => vec![Token::new(first, span), Token::new(second, span)],
            Piece::Keyword(keyword) => word(keyword),
            Piece::Expression => vec![Token::new(Kind::Invalid, span)],
            Piece::Name | Piece::Type => word("_"),
            Piece::Operator => vec![Token::new(Kind::Binary(BinaryOp::Mul), span)],
        }
    }
}

impl Edit {
    pub fn index(&self) -> usize {
        match *self {
            Edit::GiveUp(Range { start: index, .. }, _) => index,
            Edit::Insert(index, _) | Edit::Replace(index, _) => index,
            Edit::Delete(index) | Edit::Swap(index) | Edit::Rename(index) => index,
        }
    }

    /// The `window` of `tokens`, edited and unclassified.
    pub fn apply(
        &self,
        tokens: &[Token],
        window: Range<usize>,
        symbols: &mut Symbols,
    ) -> Vec<Token> {
        let mut edited: Vec<Token> = tokens[window.clone()]
            .iter()
            .map(|token| token.unclassified())
            .collect();
        let index = self.index() - window.start;
        match *self {
            Edit::Insert(at, piece) => {
                let position = at
                    .checked_sub(1)
                    .map_or(tokens[0].span.start, |previous| tokens[previous].span.end);
                edited.splice(
                    index..index,
                    piece.tokens(Span::new(position, position), symbols),
                );
            }
            Edit::Replace(_, piece) => {
                edited[index] = Token {
                    flags: edited[index].flags,
                    ..piece.tokens(edited[index].span, symbols)[0]
                };
            }
            Edit::Delete(_) => _ = edited.remove(index),
            Edit::Swap(_) => edited.swap(index, index + 1),
            Edit::Rename(_) => {
                let keyword = edited[index].symbol;
                for later in index..edited.len() {
                    let is_modifier = later > index
                        && edited
                            .get(later + 1)
                            .is_some_and(|next| next.kind == Kind::Ident);
                    if edited[later].kind == Kind::Ident
                        && edited[later].symbol == keyword
                        && !is_modifier
                    {
                        edited[later].flags |= Flags::NOT_KEYWORD;
                    }
                }
            }
            Edit::GiveUp(ref range, _) if range.is_empty() => {}
            Edit::GiveUp(ref range, _) => {
                let span = tokens[range.start].span.to(tokens[range.end - 1].span);
                edited.splice(
                    index..index + range.len(),
                    [Kind::Invalid, Kind::Semicolon].map(|kind| Token::new(kind, span)),
                );
            }
        }
        edited
    }
}

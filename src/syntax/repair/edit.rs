//! The small changes to a list of tokens that may repair a syntax error, and how to apply them.

use std::ops::Range;

use crate::base::{Span, Symbols};
use crate::syntax::ast::BinaryOp;
use crate::syntax::token::{Token, TokenFlags, TokenKind, kind_at};

/// One change to the tokens. Each `usize` is the index of a token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenEdit {
    /// Puts the fragment before the token.
    Insert(usize, Fragment),
    /// Puts the fragment, which must be one token long, in the token's place.
    Replace(usize, Fragment),
    Delete(usize),
    SwapWithNext(usize),
    /// Treats the keyword as an identifier: here, and wherever it appears later with no word after
    /// it.
    UseKeywordAsName(usize),
    /// Gives up on a statement, and replaces its tokens with `Invalid` and `;`.
    SkipStatement {
        statement: Range<usize>,
        /// Something that the parser would have accepted where it stopped, for the message.
        expected: Option<Fragment>,
    },
}

/// What an edit puts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fragment {
    Punctuation(TokenKind),
    /// A closing bracket and the punctuation after it, such as `);`.
    Pair(TokenKind, TokenKind),
    Keyword(&'static str),
    // The rest are placeholders, for where the right text cannot be known.
    Expression,
    Name,
    Type,
    Operator,
}

impl Fragment {
    pub const SEMICOLON: Fragment = Fragment::Punctuation(TokenKind::Semicolon);

    /// Returns the fragment's tokens as the preprocessor would make them, each with this span.
    fn tokens(self, span: Span, symbols: &mut Symbols) -> Vec<Token> {
        let mut word = |text| Token::with_symbol(TokenKind::Ident, symbols.intern(text), span);
        match self {
            Fragment::Punctuation(kind) => vec![Token::new(kind, span)],
            Fragment::Pair(first, second) => {
                vec![Token::new(first, span), Token::new(second, span)]
            }
            Fragment::Keyword(keyword) => vec![word(keyword)],
            // Any token that parses will do as a placeholder. `Invalid` parses as an expression.
            Fragment::Expression => vec![Token::new(TokenKind::Invalid, span)],
            Fragment::Name | Fragment::Type => vec![word("_")],
            Fragment::Operator => vec![Token::new(TokenKind::Binary(BinaryOp::Mul), span)],
        }
    }
}

impl TokenEdit {
    /// Makes the edit that puts punctuation before the token at `index`.
    pub fn insert_punctuation(index: usize, kind: TokenKind) -> TokenEdit {
        TokenEdit::Insert(index, Fragment::Punctuation(kind))
    }

    /// Returns the index of the first token that the edit affects.
    pub fn index(&self) -> usize {
        match self {
            TokenEdit::Insert(index, _)
            | TokenEdit::Replace(index, _)
            | TokenEdit::Delete(index)
            | TokenEdit::SwapWithNext(index)
            | TokenEdit::UseKeywordAsName(index) => *index,
            TokenEdit::SkipStatement { statement, .. } => statement.start,
        }
    }

    /// Returns a copy of `tokens[window]` with the edit applied, and without the classifier's
    /// labels. The window must contain the edit.
    pub fn apply(
        &self,
        tokens: &[Token],
        window: Range<usize>,
        symbols: &mut Symbols,
    ) -> Vec<Token> {
        let position = self.index() - window.start;
        let mut edited: Vec<Token> = tokens[window]
            .iter()
            .map(|token| token.unclassified())
            .collect();

        match self {
            TokenEdit::Insert(index, fragment) => {
                let span = insertion_point(tokens, *index);
                edited.splice(position..position, fragment.tokens(span, symbols));
            }
            TokenEdit::Replace(_, fragment) => {
                let replaced = edited[position];
                edited[position] = fragment.tokens(replaced.span, symbols)[0];
                edited[position].flags = replaced.flags;
            }
            TokenEdit::Delete(_) => {
                edited.remove(position);
            }
            TokenEdit::SwapWithNext(_) => edited.swap(position, position + 1),
            TokenEdit::UseKeywordAsName(_) => use_keyword_as_name(&mut edited[position..]),
            TokenEdit::SkipStatement { statement, .. } if statement.is_empty() => {}
            TokenEdit::SkipStatement { statement, .. } => {
                let span = tokens[statement.start]
                    .span
                    .to(tokens[statement.end - 1].span);
                let placeholder = [
                    Token::new(TokenKind::Invalid, span),
                    Token::new(TokenKind::Semicolon, span),
                ];
                edited.splice(position..position + statement.len(), placeholder);
            }
        }
        edited
    }
}

/// Returns the empty span of what is inserted before `index`: the end of the previous token.
fn insertion_point(tokens: &[Token], index: usize) -> Span {
    let position = if index == 0 {
        tokens[0].span.start
    } else {
        tokens[index - 1].span.end
    };
    Span::new(position, position)
}

/// Makes the first of `tokens`, which is a keyword, count as an identifier. Its later uses count as
/// identifiers too, so that they are not reported again, unless a word follows them. In that case
/// they are taken for real modifiers.
fn use_keyword_as_name(tokens: &mut [Token]) {
    let keyword = tokens[0].symbol;
    for index in 0..tokens.len() {
        let is_same_word =
            tokens[index].kind == TokenKind::Ident && tokens[index].symbol == keyword;
        let is_modifier = index > 0 && kind_at(tokens, index + 1) == TokenKind::Ident;
        if is_same_word && !is_modifier {
            tokens[index].flags |= TokenFlags::NOT_KEYWORD;
        }
    }
}

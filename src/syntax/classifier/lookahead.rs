//! Finds the bracket that matches an opening one, for the classifier's decisions that depend on
//! what comes after it.
//!
//! Each function takes the index of an opening bracket, and gives the index of the token after the
//! closing one.

use super::Classifier;
use crate::syntax::token::TokenKind;

/// How many tokens one search may look at. The bound keeps the classifier's time linear, whatever
/// the input is.
pub const MAX_LOOKAHEAD: usize = 256;

/// What the search for the `>` that matches a `<` has found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnglesEnd {
    /// The `>` is just before this index.
    Before(usize),
    /// The statement or an enclosing bracket ends first.
    Unclosed,
    /// The search has given up after [`MAX_LOOKAHEAD`] tokens.
    TooFar,
}

impl Classifier<'_> {
    /// Skips any number of `[…]` at `index`, which are attributes or array dimensions. A `[` that
    /// is not closed nearby is skipped by itself.
    pub(super) fn skip_attributes(&self, mut index: usize) -> usize {
        while self.kind(index) == TokenKind::OpenBracket {
            let end = self.end_of_brackets(index, MAX_LOOKAHEAD, |kind| match kind {
                TokenKind::OpenBracket => 1,
                TokenKind::CloseBracket => -1,
                _ => 0,
            });
            index = end.unwrap_or(index + 1);
        }
        index
    }

    /// Skips the `(…)` at `open`, in which casts may have been labelled already. A `(` that is not
    /// closed nearby is skipped by itself.
    pub(super) fn skip_parens(&self, open: usize) -> usize {
        let end = self.end_of_brackets(open, MAX_LOOKAHEAD, |kind| match kind {
            TokenKind::OpenParen | TokenKind::OpenCast => 1,
            TokenKind::CloseParen => -1,
            _ => 0,
        });
        end.unwrap_or(open + 1)
    }

    /// Returns the end of the `{…}` at `open`, however far away it is.
    pub(super) fn end_of_braces(&self, open: usize) -> Option<usize> {
        self.end_of_brackets(open, usize::MAX, |kind| match kind {
            TokenKind::OpenBrace => 1,
            TokenKind::CloseBrace => -1,
            _ => 0,
        })
    }

    /// Returns the end of the bracket at `open`, if it is within `max_tokens`. `depth_change` says
    /// how a token changes the depth of nesting.
    fn end_of_brackets(
        &self,
        open: usize,
        max_tokens: usize,
        depth_change: impl Fn(TokenKind) -> i32,
    ) -> Option<usize> {
        let mut depth = 0;
        for (offset, token) in self.tokens[open..].iter().take(max_tokens).enumerate() {
            depth += depth_change(token.kind);
            if depth == 0 {
                return Some(open + offset + 1);
            }
        }
        None
    }

    /// Searches for the end of the `<…>` at `open`. The tokens may or may not have been labelled
    /// as angle brackets yet.
    pub(super) fn find_end_of_angles(&self, open: usize) -> AnglesEnd {
        use TokenKind::*;

        // Inside parentheses or square brackets, `<` and `>` are not counted.
        let mut angles = 0;
        let mut other_brackets = 0;
        for index in open..open + MAX_LOOKAHEAD {
            match self.kind(index) {
                TokenKind::LESS | OpenAngle if other_brackets == 0 => angles += 1,
                TokenKind::GREATER | CloseAngle if other_brackets == 0 => angles -= 1,
                TokenKind::SHIFT_RIGHT | CloseTwoAngles if other_brackets == 0 => angles -= 2,
                OpenParen | OpenCast | OpenBracket => other_brackets += 1,
                CloseParen | CloseBracket if other_brackets > 0 => other_brackets -= 1,
                CloseParen | CloseBracket | Semicolon | OpenBrace | CloseBrace | End => {
                    return AnglesEnd::Unclosed;
                }
                _ => {}
            }
            if angles <= 0 {
                return AnglesEnd::Before(index + 1);
            }
        }
        AnglesEnd::TooFar
    }
}

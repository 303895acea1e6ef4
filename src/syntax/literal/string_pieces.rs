//! Remembers which string literals were joined to make each string of the syntax tree.
//!
//! As in C, `"RootFlags(0), " "CBV(b0)"` is one string made of two *pieces*. The tree holds only
//! the joined text. An error in a root signature must point into the piece that holds the mistake,
//! which may come from a macro, so the pieces are kept here.

use std::ops::Range;

use super::unquote;
use crate::base::{Span, Symbols};
use crate::syntax::token::Token;

/// The pieces of all the strings of one syntax tree.
#[derive(Clone, Default)]
pub struct StringPieces {
    /// The token of every piece, one string after another.
    tokens: Vec<Token>,
    strings: Vec<JoinedString>,
}

/// One string expression of the tree.
#[derive(Clone)]
struct JoinedString {
    /// The span of the expression, by which the string is looked up.
    span: Span,
    /// Where the string's pieces are in [`StringPieces::tokens`].
    pieces: Range<usize>,
}

impl StringPieces {
    /// Records that the string expression at `span` is made of `pieces`.
    pub(in crate::syntax) fn add(&mut self, span: Span, pieces: &[Token]) {
        let start = self.tokens.len();
        self.tokens.extend_from_slice(pieces);
        self.strings.push(JoinedString {
            span,
            pieces: start..self.tokens.len(),
        });
    }

    /// How much memory the list takes, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(&self.tokens[..]) + size_of_val(&self.strings[..])
    }

    /// Adds the strings of a later part of the same file.
    pub(in crate::syntax) fn append(&mut self, later: &StringPieces) {
        for string in &later.strings {
            self.add(string.span, &later.tokens[string.pieces.clone()]);
        }
    }

    /// Returns the unquoted text and the span of each piece of the string expression at `span`.
    /// The list is empty if there is no string there.
    pub fn pieces(&self, span: Span, symbols: &Symbols) -> Vec<(String, Span)> {
        let Some(string) = self.strings.iter().find(|string| string.span == span) else {
            return Vec::new();
        };
        self.tokens[string.pieces.clone()]
            .iter()
            .map(|piece| (unquote(&symbols[piece.symbol]).into_owned(), piece.span))
            .collect()
    }
}

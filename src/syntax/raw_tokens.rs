//! Splits a file into tokens as it is written, for an editor: no directive is obeyed, no macro is
//! expanded, and the comments stay.

use std::ops::Range;

use logos::Logos;

use super::lexer::{block_comment_length, line_length};
use super::token::TokenKind;

/// A token or a comment. A keyword is an identifier here.
#[derive(Clone, Copy, Debug)]
pub struct RawToken {
    pub kind: TokenKind,
    /// The offset of the token in the file's text.
    pub start: u32,
    pub end: u32,
    /// If the token is on the line of a directive, the index of that directive's `#`.
    pub directive: Option<u32>,
}

impl RawToken {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_comment(self) -> bool {
        matches!(self.kind, TokenKind::LineComment | TokenKind::BlockComment)
    }
}

/// Returns the tokens and the comments of `text`, whose spliced lines have been joined.
pub fn raw_tokens(text: &str) -> Vec<RawToken> {
    let mut tokens = Vec::new();
    let mut scanner = TokenKind::lexer(text);
    let mut at_line_start = true;
    let mut directive = None;
    while let Some(scanned) = scanner.next() {
        let kind = scanned.unwrap_or(TokenKind::Stray);
        let rest = scanner.remainder();
        match kind {
            TokenKind::Newline => {
                at_line_start = true;
                directive = None;
                continue;
            }
            TokenKind::LineComment => scanner.bump(line_length(rest)),
            TokenKind::BlockComment => {
                scanner.bump(block_comment_length(rest).unwrap_or(rest.len()));
            }
            TokenKind::Hash if at_line_start => {
                directive = Some(tokens.len() as u32);
                at_line_start = false;
            }
            _ => at_line_start = false,
        }
        tokens.push(RawToken {
            kind,
            start: scanner.span().start as u32,
            end: scanner.span().end as u32,
            directive,
        });
    }
    tokens
}

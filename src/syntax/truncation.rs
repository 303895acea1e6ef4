//! Cuts a file's tokens off before an error that cannot be repaired, so that an editor can still
//! ask about all that comes before it.
//!
//! ```text
//! float f(int n) { int a = n; if (a > (1 +       becomes       float f(int n) { int a = n; };
//! ```

use super::Preprocessed;
use super::token::{Token, TokenKind};
use crate::base::Span;

impl Preprocessed {
    /// Returns the statements and declarations that are complete before the token at `index`, with
    /// each open brace closed. Also returns how many of the file's own tokens are kept.
    pub fn truncated(&self, index: usize) -> (Preprocessed, usize) {
        use TokenKind::{CloseBrace, OpenBrace, Semicolon};

        let earlier = &self.tokens[..index.min(self.tokens.len())];
        let is_boundary = |token: &Token| matches!(token.kind, Semicolon | OpenBrace | CloseBrace);
        let kept = earlier
            .iter()
            .rposition(is_boundary)
            .map_or(0, |last| last + 1);
        let mut tokens = earlier[..kept].to_vec();

        let mut open_braces = 0usize;
        for token in &tokens {
            match token.kind {
                OpenBrace => open_braces += 1,
                CloseBrace => open_braces = open_braces.saturating_sub(1),
                _ => {}
            }
        }
        // A struct needs a `;` after its brace, and nothing else is harmed by one.
        let end = tokens.last().map_or(0, |last| last.span.end);
        let inserted = |kind| Token::new(kind, Span::new(end, end));
        tokens.push(inserted(Semicolon));
        for _ in 0..open_braces {
            tokens.extend([inserted(CloseBrace), inserted(Semicolon)]);
        }

        let truncated = Preprocessed {
            tokens,
            pragmas: self.pragmas.clone(),
            ..Preprocessed::default()
        };
        (truncated, kept)
    }
}

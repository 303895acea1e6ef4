//! Parses the operand of `#include` and `__has_include`: `"name"` or `<name>`.

use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::syntax::token::{Token, TokenKind, kind_at, spell};

/// The name of a file to include.
pub struct HeaderName {
    /// The text between the delimiters, with each backslash turned into a forward slash.
    pub text: String,
    pub delimiters: Delimiters,
    /// The span of the name with its delimiters.
    pub span: Span,
}

/// What encloses a header name, which decides where the file is sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delimiters {
    Quotes,
    AngleBrackets,
}

impl HeaderName {
    /// Parses the name at the start of `tokens`, whose macros have been expanded. Returns the name
    /// and the tokens after it. If there are no tokens, the error points at `keyword`.
    pub fn parse<'t>(
        tokens: &'t [Token],
        keyword: Span,
        symbols: &Symbols,
    ) -> Result<(HeaderName, &'t [Token])> {
        let last = match kind_at(tokens, 0) {
            TokenKind::String | TokenKind::HeaderName => Some(0),
            // From a macro or in `__has_include`, `<name>` arrives as several ordinary tokens.
            TokenKind::LESS => tokens
                .iter()
                .position(|token| token.kind == TokenKind::GREATER),
            _ => None,
        };
        let Some(last) = last else {
            let span = tokens.first().map_or(keyword, |first| first.span);
            let message = "expected a file's name in quotes";
            return Err(Diagnostic::error(Code::InvalidDirective, span, message).into());
        };

        // A backslash in a header name separates folders. It does not start an escape sequence.
        let written = spell(&tokens[..=last], symbols);
        let name = HeaderName {
            text: written[1..written.len() - 1].replace('\\', "/"),
            delimiters: if written.starts_with('<') {
                Delimiters::AngleBrackets
            } else {
                Delimiters::Quotes
            },
            span: tokens[0].span.to(tokens[last].span),
        };
        Ok((name, &tokens[last + 1..]))
    }
}

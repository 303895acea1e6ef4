//! Reads the values of literals from their spellings, for the parser and for `#if`.

mod numbers;
mod string_pieces;
mod strings;

pub use self::numbers::parse_number;
pub use self::string_pieces::StringPieces;
pub use self::strings::{parse_character, quote, unquote};
use crate::base::{Code, Diagnostic, Span};

/// Makes the error for a malformed literal.
fn invalid_literal(span: Span, message: String) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidLiteral, span, message).into()
}

/// Splits `text` into its leading digits of the given radix, and the rest.
fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    let first_other = text
        .bytes()
        .position(|byte| !char::from(byte).is_digit(radix));
    text.split_at(first_other.unwrap_or(text.len()))
}

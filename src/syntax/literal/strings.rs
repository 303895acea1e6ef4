//! Decodes string and character literals, with C's escape sequences, and writes strings.

use std::borrow::Cow;

use super::{invalid_literal, split_digits};
use crate::base::{Result, Span};

/// An octal escape sequence ends after this many digits. A hexadecimal one has no limit.
const MAX_OCTAL_DIGITS: usize = 3;

/// A character literal has one byte for each character, and must fit in an `int`.
const MAX_CHARACTERS: usize = 4;

/// Returns what lies between the quotes of a string or character literal, with its escape
/// sequences decoded. A sequence that stands for no character becomes U+FFFD.
pub fn unquote(quoted: &str) -> Cow<'_, str> {
    let mut rest = &quoted[1..quoted.len() - 1];
    let mut decoded = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        let (character, after) = decode_escape(escape);
        decoded.push_str(before);
        decoded.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        rest = after;
    }

    if decoded.is_empty() {
        Cow::Borrowed(rest)
    } else {
        Cow::Owned(decoded + rest)
    }
}

/// Decodes the escape sequence at the start of `text`, which follows a backslash. Returns the
/// character, if the sequence is valid, and the text after the sequence.
fn decode_escape(text: &str) -> (Option<char>, &str) {
    let mut characters = text.chars();
    match characters.next() {
        Some('0'..='7') => {
            let (digits, _) = split_digits(text, 8);
            let (digits, after) = text.split_at(digits.len().min(MAX_OCTAL_DIGITS));
            (character_with_code(digits, 8), after)
        }
        Some('x') => {
            let (digits, after) = split_digits(characters.as_str(), 16);
            (character_with_code(digits, 16), after)
        }
        Some(letter) => (Some(escaped_letter(letter)), characters.as_str()),
        None => (None, ""),
    }
}

fn character_with_code(digits: &str, radix: u32) -> Option<char> {
    let code = u32::from_str_radix(digits, radix).ok()?;
    char::from_u32(code)
}

/// Returns what a backslash and `letter` stand for. An unknown escape stands for its letter.
fn escaped_letter(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        other => other,
    }
}

/// Returns a string literal whose value is `text`.
pub fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{escaped}\"")
}

/// Returns the value of the character literal `text`, which includes its quotes.
///
/// One character alone is a signed byte, so `'\xff'` is -1. Several characters make one integer
/// with the first in its highest byte, so `'\x01\xff'` is 511.
pub fn parse_character(text: &str, span: Span) -> Result<i32> {
    let characters = unquote(text);
    let count = characters.chars().count();
    let are_bytes = characters
        .chars()
        .all(|character| u8::try_from(character).is_ok());
    if !(1..=MAX_CHARACTERS).contains(&count) || !are_bytes {
        let message = format!("{text} is not a character; a string goes in double quotes");
        return Err(invalid_literal(span, message));
    }

    let mut value = 0;
    for character in characters.chars() {
        value = (value << 8) | character as i32;
    }
    if count == 1 {
        value = i32::from(value as i8);
    }
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_decoded() {
        assert_eq!(unquote(r#""a\n\t\\\"\x41\1012\0""#), "a\n\t\\\"AA2\0");
        assert_eq!(unquote(r#""\a\b\v\f\r\q""#), "\x07\x08\x0b\x0c\rq");
    }
}

//! The values of numbers, characters and strings.

use std::borrow::Cow;
use std::ops::Range;

use super::ast::{FloatSuffix, Literal};
use super::token::Token;
use crate::base::{Code, Diagnostic, Result, Span, Symbols};

/// The adjacent literals that made each string of the tree, so that a root signature's errors can point into them.
#[derive(Default)]
pub struct Strings {
    pieces: Vec<Token>,
    /// The span of each string, and where its pieces are.
    wholes: Vec<(Span, Range<usize>)>,
}

impl Strings {
    pub(super) fn add(&mut self, span: Span, pieces: &[Token]) {
        self.wholes
            .push((span, self.pieces.len()..self.pieces.len() + pieces.len()));
        self.pieces.extend_from_slice(pieces);
    }

    /// Those of the string at `span`, each without its quotes.
    pub fn pieces(&self, span: Span, symbols: &Symbols) -> Vec<(String, Span)> {
        let range = self
            .wholes
            .iter()
            .find(|whole| whole.0 == span)
            .map_or(0..0, |whole| whole.1.clone());
        self.pieces[range]
            .iter()
            .map(|piece| (unquote(&symbols[piece.symbol]).into(), piece.span))
            .collect()
    }
}

fn invalid(span: Span, message: String) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidLiteral, span, message).into()
}

/// Splits `text` after its leading digits.
fn digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .position(|byte| !char::from(byte).is_digit(radix))
            .unwrap_or(text.len()),
    )
}

pub fn number(text: &str, span: Span) -> Result<Literal> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (whole, suffix) = digits(body, radix);
    match (radix, suffix.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => return decimal_float(text, span),
        (16, Some(b'.' | b'p' | b'P')) => {
            return hexadecimal_float(body)
                .ok_or_else(|| invalid(span, format!("`{text}` is not a number")));
        }
        _ => {}
    }
    let (unsigned, long) = match suffix {
        _ if whole.is_empty() => return Err(invalid(span, format!("`{text}` has no digits"))),
        "" => (false, 0),
        "u" | "U" => (true, 0),
        "l" | "L" | "ll" | "LL" => (false, suffix.len() as u8),
        _ if ["ul", "lu", "ull", "llu"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(suffix)) =>
        {
            (true, suffix.len() as u8 - 1)
        }
        _ => {
            let fault = invalid(span, format!("`{suffix}` is not a suffix of an integer"));
            return Err(match suffix {
                "f" | "F" | "h" | "H" if radix == 10 => fault
                    .suggest(
                        "a float needs a decimal point",
                        span,
                        format!("{whole}.0{suffix}"),
                    )
                    .into(),
                _ => fault,
            });
        }
    };
    let radix = if radix == 10 && whole.len() > 1 && whole.starts_with('0') {
        8
    } else {
        radix
    };
    match u64::from_str_radix(whole, radix) {
        Ok(value) => Ok(Literal::Int {
            value,
            unsigned,
            long,
            decimal: radix == 10,
        }),
        Err(_) if digits(whole, radix).1.is_empty() => {
            Err(invalid(span, format!("`{text}` does not fit in 64 bits")))
        }
        Err(_) => Err(invalid(
            span,
            format!("`{text}` starts with 0, so it is octal and cannot hold an 8 or a 9"),
        )),
    }
}

fn float_suffix(suffix: &str) -> Option<FloatSuffix> {
    match suffix {
        "" => Some(FloatSuffix::None),
        "f" | "F" | "f32" | "F32" => Some(FloatSuffix::Float),
        "h" | "H" => Some(FloatSuffix::Half),
        "f16" | "F16" => Some(FloatSuffix::Float16),
        "l" | "L" | "f64" | "F64" => Some(FloatSuffix::Double),
        _ => None,
    }
}

fn decimal_float(text: &str, span: Span) -> Result<Literal> {
    let length = text
        .bytes()
        .position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
    let (number, suffix) = text.split_at(length.unwrap_or(text.len()));
    let (number, suffix) = suffix
        .strip_prefix("#INF")
        .map_or((number, suffix), |suffix| ("inf", suffix));
    let kind = float_suffix(suffix)
        .ok_or_else(|| invalid(span, format!("`{suffix}` is not a suffix of a float")))?;
    // Reading a `float` as a `double` first would round it twice.
    let value = if kind == FloatSuffix::Float {
        number.parse::<f32>().map(f64::from)
    } else {
        number.parse()
    };
    value
        .map(|value| Literal::Float(value, kind))
        .map_err(|_| invalid(span, format!("`{text}` is not a number")))
}

fn hexadecimal_float(body: &str) -> Option<Literal> {
    let (mantissa, rest) = body.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let suffix = digits(rest.trim_start_matches(['+', '-']), 10).1;
    let exponent = rest[..rest.len() - suffix.len()]
        .parse::<i32>()
        .ok()?
        .checked_sub(4 * fraction.len() as i32)?;
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    // In two steps, because the smallest powers of two are not themselves normal.
    let value = mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    Some(Literal::Float(value, float_suffix(suffix)?))
}

/// What lies between the quotes of a string or a character, with its escapes read.
pub fn unquote(quoted: &str) -> Cow<'_, str> {
    let (mut rest, mut text) = (&quoted[1..quoted.len() - 1], String::new());
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        let mut after = escape.chars();
        let numeric = |digits: &str, radix| {
            u32::from_str_radix(digits, radix)
                .ok()
                .and_then(char::from_u32)
        };
        let (character, after) = match after.next() {
            Some('0'..='7') => {
                let (octal, after) = escape.split_at(digits(escape, 8).0.len().min(3));
                (numeric(octal, 8), after)
            }
            Some('x') => {
                let (hexadecimal, after) = digits(after.as_str(), 16);
                (numeric(hexadecimal, 16), after)
            }
            Some(letter) => {
                let control = "abtnvfr"
                    .find(letter)
                    .map(|index| char::from(7 + index as u8));
                (control.or(Some(letter)), after.as_str())
            }
            None => (None, ""),
        };
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        rest = after;
    }
    if text.is_empty() {
        rest.into()
    } else {
        (text + rest).into()
    }
}

/// A string literal that reads as `text`.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Several characters make one integer, the first in its highest byte. One alone is a signed byte.
pub fn character(text: &str, span: Span) -> Result<i32> {
    let characters = unquote(text);
    if !(1..=4).contains(&characters.chars().count())
        || characters.chars().any(|c| u32::from(c) > 0xff)
    {
        return Err(invalid(
            span,
            format!("{text} is not a character; a string goes in double quotes"),
        ));
    }
    let value = characters.chars().fold(0, |value, c| value << 8 | c as i32);
    Ok(if characters.chars().count() == 1 {
        (value as i8).into()
    } else {
        value
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match number(text, Span::NONE) {
            Ok(Literal::Int {
                value,
                unsigned,
                long,
                ..
            }) => {
                format!(
                    "{value}{}{}",
                    if unsigned { "u" } else { "" },
                    if long > 0 { "l" } else { "" }
                )
            }
            Ok(Literal::Float(value, suffix)) => format!("{value} {suffix:?}"),
            other => other.unwrap_err().message,
        }
    }

    #[test]
    fn integers_take_their_radix_from_the_prefix() {
        let read = [
            "0",
            "017",
            "0x1F",
            "0b101",
            "7U",
            "1ull",
            "2L",
            "18446744073709551615u",
        ]
        .map(read);
        assert_eq!(
            read,
            [
                "0",
                "15",
                "31",
                "5",
                "7u",
                "1ul",
                "2l",
                "18446744073709551615u"
            ]
        );
    }

    #[test]
    fn floats_keep_their_suffix() {
        let read = ["1.", ".5h", "1e3f", "2.5e-1L", "09.5", "1.#INF", "0x1.8p1f"].map(read);
        assert_eq!(
            read,
            [
                "1 None",
                "0.5 Half",
                "1000 Float",
                "0.25 Double",
                "9.5 None",
                "inf None",
                "3 Float"
            ]
        );
    }

    #[test]
    fn a_float_is_rounded_once() {
        // Just above the midpoint of 1 and the next float, but the nearest double is the midpoint itself.
        let Ok(Literal::Float(value, _)) = number("1.00000005960464477539062501f", Span::NONE)
        else {
            panic!()
        };
        assert_eq!(value as f32, 1f32.next_up());
    }

    #[test]
    fn a_malformed_number_says_what_is_wrong() {
        assert_eq!(read("1f"), "`f` is not a suffix of an integer");
        assert_eq!(read("1.0lf"), "`lf` is not a suffix of a float");
        assert_eq!(read("1e+"), "`1e+` is not a number");
        assert_eq!(read("0x"), "`0x` has no digits");
        assert_eq!(
            read("18446744073709551616"),
            "`18446744073709551616` does not fit in 64 bits"
        );
        assert!(read("08").contains("octal"));
    }

    #[test]
    fn escapes_are_read() {
        assert_eq!(unquote(r#""a\n\t\\\"\x41\1012\0""#), "a\n\t\\\"AA2\0");
    }
}

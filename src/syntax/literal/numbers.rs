//! Parses integer and floating-point literals.
//!
//! The lexer accepts anything that starts like a number, so this is also where a malformed number
//! is found. The forms are C's, with binary integers, HLSL's suffixes and `1.#INF`:
//!
//! ```text
//! 17  017  0x1F  0b101  7u  1ull      1.  .5h  1e3f  2.5L  1.0f16  1.#INF  0x1.8p1f
//! ```

use super::{invalid_literal, split_digits};
use crate::base::{Diagnostic, Result, Span};
use crate::syntax::ast::{FloatSuffix, Literal};

/// Returns the value of the number that `text` spells. An error points at `span`.
pub fn parse_number(text: &str, span: Span) -> Result<Literal> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let (digits, rest) = split_digits(body, radix);

    // A point or an exponent after the first digits makes the number a float.
    match (radix, rest.as_bytes().first()) {
        (10, Some(b'.' | b'e' | b'E')) => parse_decimal_float(text, span),
        (16, Some(b'.' | b'p' | b'P')) => {
            parse_hexadecimal_float(body).ok_or_else(|| not_a_number(text, span))
        }
        _ => {
            let integer = IntegerText {
                whole: text,
                radix,
                digits,
                suffix: rest,
            };
            parse_integer(integer, span)
        }
    }
}

/// The spelling of an integer, cut into its parts.
struct IntegerText<'t> {
    /// The whole spelling, for messages.
    whole: &'t str,
    /// The radix that the prefix gives. An octal integer has no prefix of letters, so it has 10.
    radix: u32,
    digits: &'t str,
    suffix: &'t str,
}

fn parse_integer(text: IntegerText, span: Span) -> Result<Literal> {
    let IntegerText { whole, digits, .. } = text;
    if digits.is_empty() {
        return Err(invalid_literal(span, format!("`{whole}` has no digits")));
    }
    let Some((unsigned, long)) = parse_integer_suffix(text.suffix) else {
        return Err(unknown_integer_suffix(&text, span));
    };

    let is_octal = text.radix == 10 && digits.len() > 1 && digits.starts_with('0');
    let radix = if is_octal { 8 } else { text.radix };
    let Ok(value) = u64::from_str_radix(digits, radix) else {
        let (_, invalid_digits) = split_digits(digits, radix);
        let message = if invalid_digits.is_empty() {
            format!("`{whole}` does not fit in 64 bits")
        } else {
            format!("`{whole}` starts with 0, so it is octal and cannot hold an 8 or a 9")
        };
        return Err(invalid_literal(span, message));
    };
    Ok(Literal::Int {
        value,
        unsigned,
        long,
        decimal: radix == 10,
    })
}

/// Returns whether the suffix has a `u`, and how many times it has an `l`.
fn parse_integer_suffix(suffix: &str) -> Option<(bool, u8)> {
    let is = |known: &str| known.eq_ignore_ascii_case(suffix);
    match suffix {
        "" => Some((false, 0)),
        "u" | "U" => Some((true, 0)),
        "l" | "L" => Some((false, 1)),
        "ll" | "LL" => Some((false, 2)),
        _ if is("ul") || is("lu") => Some((true, 1)),
        _ if is("ull") || is("llu") => Some((true, 2)),
        _ => None,
    }
}

/// Makes the error for an integer's unknown suffix. For `1f`, it suggests `1.0f`.
fn unknown_integer_suffix(text: &IntegerText, span: Span) -> Box<Diagnostic> {
    let IntegerText { digits, suffix, .. } = text;
    let error = invalid_literal(span, format!("`{suffix}` is not a suffix of an integer"));
    if text.radix == 10 && matches!(*suffix, "f" | "F" | "h" | "H") {
        let float = format!("{digits}.0{suffix}");
        return Box::new(error.suggest("a float needs a decimal point", span, float));
    }
    error
}

fn parse_float_suffix(suffix: &str) -> Option<FloatSuffix> {
    match suffix {
        "" => Some(FloatSuffix::None),
        "f" | "F" | "f32" | "F32" => Some(FloatSuffix::Float),
        "h" | "H" => Some(FloatSuffix::Half),
        "f16" | "F16" => Some(FloatSuffix::Float16),
        "l" | "L" | "f64" | "F64" => Some(FloatSuffix::Double),
        _ => None,
    }
}

fn parse_decimal_float(text: &str, span: Span) -> Result<Literal> {
    let suffix_start = text
        .bytes()
        .position(|byte| !matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-'));
    let (mut number, mut suffix_text) = text.split_at(suffix_start.unwrap_or(text.len()));
    if let Some(after_infinity) = suffix_text.strip_prefix("#INF") {
        number = "inf";
        suffix_text = after_infinity;
    }
    let Some(suffix) = parse_float_suffix(suffix_text) else {
        let message = format!("`{suffix_text}` is not a suffix of a float");
        return Err(invalid_literal(span, message));
    };

    // Reading a `float` as a `double` first would round it twice.
    let value = if suffix == FloatSuffix::Float {
        number.parse::<f32>().map(f64::from)
    } else {
        number.parse::<f64>()
    };
    match value {
        Ok(value) => Ok(Literal::Float(value, suffix)),
        Err(_) => Err(not_a_number(text, span)),
    }
}

/// Parses the text after the `0x` of a hexadecimal float, such as `1.8p-1f`.
fn parse_hexadecimal_float(body: &str) -> Option<Literal> {
    const BITS_PER_DIGIT: i32 = 4;

    let (mantissa, after_p) = body.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (_, suffix) = split_digits(after_p.trim_start_matches(['+', '-']), 10);
    let written_exponent: i32 = after_p[..after_p.len() - suffix.len()].parse().ok()?;

    // The digits are read as one integer, and the exponent makes up for the point.
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let exponent = written_exponent.checked_sub(BITS_PER_DIGIT * fraction.len() as i32)?;

    let value = libm::scalbn(mantissa, exponent);
    Some(Literal::Float(value, parse_float_suffix(suffix)?))
}

fn not_a_number(text: &str, span: Span) -> Box<Diagnostic> {
    invalid_literal(span, format!("`{text}` is not a number"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the number's value and suffix as text, or the message of its error.
    fn describe(text: &str) -> String {
        match parse_number(text, Span::NONE) {
            Ok(Literal::Int {
                value,
                unsigned,
                long,
                ..
            }) => {
                let unsigned = if unsigned { "u" } else { "" };
                format!("{value}{unsigned}{}", "l".repeat(long.into()))
            }
            Ok(Literal::Float(value, suffix)) => format!("{value} {suffix:?}"),
            Ok(Literal::Bool(_)) => unreachable!("a number is not a bool"),
            Err(error) => error.message,
        }
    }

    #[test]
    fn integers_take_their_radix_from_the_prefix() {
        assert_eq!(describe("0"), "0");
        assert_eq!(describe("017"), "15");
        assert_eq!(describe("0x1F"), "31");
        assert_eq!(describe("0b101"), "5");
    }

    #[test]
    fn integers_keep_their_suffix() {
        assert_eq!(describe("7U"), "7u");
        assert_eq!(describe("1ull"), "1ull");
        assert_eq!(describe("2L"), "2l");
        assert_eq!(describe("18446744073709551615u"), "18446744073709551615u");
    }

    #[test]
    fn floats_keep_their_suffix() {
        assert_eq!(describe("1."), "1 None");
        assert_eq!(describe(".5h"), "0.5 Half");
        assert_eq!(describe("1e3f"), "1000 Float");
        assert_eq!(describe("2.5e-1L"), "0.25 Double");
        assert_eq!(describe("09.5"), "9.5 None");
        assert_eq!(describe("1.#INF"), "inf None");
        assert_eq!(describe("0x1.8p1f"), "3 Float");
    }

    #[test]
    fn a_float_is_rounded_once() {
        // This is just above the midpoint of 1 and the next float, but the nearest double is the
        // midpoint itself.
        let literal = parse_number("1.00000005960464477539062501f", Span::NONE);
        let Ok(Literal::Float(value, _)) = literal else {
            panic!("expected a float, found {literal:?}")
        };
        assert_eq!(value as f32, 1f32.next_up());
    }

    #[test]
    fn a_malformed_number_says_what_is_wrong() {
        assert_eq!(describe("1f"), "`f` is not a suffix of an integer");
        assert_eq!(describe("1.0lf"), "`lf` is not a suffix of a float");
        assert_eq!(describe("1e+"), "`1e+` is not a number");
        assert_eq!(describe("0x"), "`0x` has no digits");
        assert_eq!(
            describe("18446744073709551616"),
            "`18446744073709551616` does not fit in 64 bits"
        );
        assert!(describe("08").contains("octal"));
    }
}

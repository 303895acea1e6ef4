//! Writes names, strings and numbers as LLVM's assembly spells them.

use std::fmt::{self, Display, Formatter, Write};

use crate::reader::bitcode::Type;

/// Displays bytes between quotes. A byte that is not printable ASCII is escaped, as in `\0A`.
pub struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_char('"')?;
        write_escaped(f, self.0, |byte| {
            matches!(byte, b' '..=b'~') && !matches!(byte, b'\\' | b'"')
        })?;
        f.write_char('"')
    }
}

/// Displays the name of a value, a type or a block, with quotes if it needs them.
pub struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let bytes = self.0.as_bytes();
        let starts_with_digit = bytes.first().is_some_and(u8::is_ascii_digit);
        if starts_with_digit || !bytes.iter().copied().all(is_name_character) {
            return Quoted(bytes).fmt(f);
        }
        f.write_str(self.0)
    }
}

/// Displays the name of named metadata or of a kind of attachment, after a `!`. It is never quoted.
pub struct MetadataName<'a>(pub &'a str);

impl Display for MetadataName<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_char('!')?;
        write_escaped(f, self.0.as_bytes(), |byte| {
            is_name_character(byte) || byte == b'$'
        })
    }
}

fn is_name_character(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

fn write_escaped(f: &mut Formatter, bytes: &[u8], is_plain: impl Fn(u8) -> bool) -> fmt::Result {
    for &byte in bytes {
        if is_plain(byte) {
            f.write_char(byte.into())?;
        } else {
            write!(f, "\\{byte:02X}")?;
        }
    }
    Ok(())
}

/// Writes the number that has these bits and this type. An integer is written as signed.
pub fn write_number(f: &mut Formatter, ty: &Type, bits: u64) -> fmt::Result {
    match *ty {
        Type::Integer(1) => write!(f, "{}", bits != 0),
        Type::Integer(width) => {
            let unused_bits = u64::BITS.saturating_sub(width);
            write!(f, "{}", (bits << unused_bits) as i64 >> unused_bits)
        }
        Type::Half => write!(f, "0xH{:04X}", bits as u16),
        Type::Float => write_double(f, widen(bits as u32)),
        _ => write_double(f, bits),
    }
}

/// Converts the bits of a `float` to those of a `double`. Unlike a cast, it never alters a NaN.
fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if !value.is_nan() {
        return f64::from(value).to_bits();
    }
    let sign = u64::from(bits >> 31) << 63;
    let payload = u64::from(bits & 0x7f_ffff) << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);
    sign | f64::INFINITY.to_bits() | payload
}

/// Writes a `double` as C's `%e` does if that is exact, and otherwise as its bits.
fn write_double(f: &mut Formatter, bits: u64) -> fmt::Result {
    let value = f64::from_bits(bits);
    let decimal = format!("{value:.6e}");
    if let Some((mantissa, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
        && decimal.parse() == Ok(value)
    {
        return write!(f, "{mantissa}e{exponent:+03}");
    }
    write!(f, "0x{bits:X}")
}

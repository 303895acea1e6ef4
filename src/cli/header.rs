//! The C header of `-Fh`. It holds only a name and numbers, so no text of a shader can become code.

use std::fmt::Write;

use crate::base::Result;
use crate::driver::flags::Given;

fn is_identifier_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The value of `-Vn`.
pub fn variable(with: &Given) -> Result<String> {
    match with.text(0)? {
        name if name.chars().all(is_identifier_part) && name.starts_with(|first: char| !first.is_ascii_digit()) => {
            Ok(name.into())
        }
        _ => Err(with.invalid(0, "a C identifier").into()),
    }
}

pub fn text(name: &str, binary: &[u8]) -> String {
    let mut text = format!("const unsigned char {}[] = {{", name.replace(|letter| !is_identifier_part(letter), "_"));
    for row in binary.chunks(12) {
        text.push_str("\n ");
        row.iter().for_each(|byte| _ = write!(text, " {byte:#04x},"));
    }
    text + "\n};\n"
}

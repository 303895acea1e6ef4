//! The C header of `-Fh`. It holds only a name and numbers, so no text of a shader can become code.

use std::fmt::Write;

use crate::base::Result;
use crate::driver::flags::FlagUse;

const BYTES_PER_LINE: usize = 12;

fn is_identifier_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_part) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// Reads the value of `-Vn`. In C++ it may be qualified, to define an array that a namespace or a
/// class has declared.
pub fn variable_name(flag: &FlagUse) -> Result<String> {
    let name = flag.text(0)?;
    let relative = name.strip_prefix("::").unwrap_or(name);
    if !relative.split("::").all(is_identifier) {
        let wanted = "a C identifier, or a qualified name such as `shaders::sky`";
        return Err(flag.invalid(0, wanted).into());
    }
    Ok(name.into())
}

/// The array's name. `variable` is the value of `-Vn`, and without it the entry point gives the
/// name. `suffix` tells one permutation from the others.
pub fn array_name(variable: Option<&str>, entry: &str, suffix: &str) -> String {
    let sanitised = |text: &str| text.replace(|letter| !is_identifier_part(letter), "_");
    match variable {
        Some(name) => format!("{name}{}", sanitised(suffix)),
        None => sanitised(&format!("g_{entry}{suffix}")),
    }
}

/// The header, which defines the array `name` with the bytes of `binary`.
pub fn text(name: &str, binary: &[u8]) -> String {
    let mut text = format!("const unsigned char {name}[] = {{");
    for line in binary.chunks(BYTES_PER_LINE) {
        text.push_str("\n ");
        for byte in line {
            _ = write!(text, " {byte:#04x},");
        }
    }
    text + "\n};\n"
}

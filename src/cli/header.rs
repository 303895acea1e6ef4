//! The C header of `-Fh`. It holds only a name and numbers, so no text of a shader can become code.

use std::fmt::Write;

use crate::base::Result;
use crate::driver::flags::Given;

fn is_identifier_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_part) && name.starts_with(|first: char| !first.is_ascii_digit())
}

/// The value of `-Vn`. In C++ it may be qualified, to define an array that a namespace or a class has declared.
pub fn variable(with: &Given) -> Result<String> {
    let name = with.text(0)?;
    if name
        .strip_prefix("::")
        .unwrap_or(name)
        .split("::")
        .all(is_identifier)
    {
        Ok(name.into())
    } else {
        Err(with
            .invalid(
                0,
                "a C identifier, or a qualified name such as `shaders::sky`",
            )
            .into())
    }
}

/// `variable` is the value of `-Vn`, and `suffix` tells one permutation from the others.
pub fn array_name(variable: Option<&str>, entry: &str, suffix: &str) -> String {
    let sanitised = |text: &str| text.replace(|letter| !is_identifier_part(letter), "_");
    match variable {
        Some(name) => format!("{name}{}", sanitised(suffix)),
        None => sanitised(&format!("g_{entry}{suffix}")),
    }
}

pub fn text(name: &str, binary: &[u8]) -> String {
    let mut text = format!("const unsigned char {name}[] = {{");
    for row in binary.chunks(12) {
        text.push_str("\n ");
        row.iter()
            .for_each(|byte| _ = write!(text, " {byte:#04x},"));
    }
    text + "\n};\n"
}

//! The C header of `-Fh`: the assembly between `#if 0` and `#endif`, where tools read it as they do
//! DXC's, and then the binary as an array.

use std::fmt::Write;

use crate::base::Result;
use crate::driver::flags::FlagUse;
use crate::driver::reports::text::printable;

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

/// The header, which shows the `assembly` and defines the array `name` with the bytes of `binary`.
pub fn text(name: &str, binary: &[u8], assembly: &str) -> String {
    let mut text = String::from("#if 0\n");
    for line in assembly.lines() {
        add_skipped_line(&mut text, line);
    }
    text += &format!("#endif\n\nconst unsigned char {name}[] = {{");
    for line in binary.chunks(BYTES_PER_LINE) {
        text.push_str("\n ");
        for byte in line {
            _ = write!(text, " {byte:#04x},");
        }
    }
    text + "\n};\n"
}

/// Adds a line that the C preprocessor must skip.
///
/// Even under `#if 0` it obeys `#endif`, and looks for comments, literals and spliced lines. The
/// assembly holds names and strings from the shader. So a line that has any character which could
/// start one of those becomes a comment, and no text of a shader can become code.
fn add_skipped_line(text: &mut String, line: &str) {
    let line = printable(line);
    // `%:` is another spelling of `#`, and `?` may start a trigraph.
    let is_directive = line.trim_start().starts_with('#') || line.contains("%:");
    let is_plain = !is_directive && line.is_ascii() && !line.contains(['"', '\'', '/', '\\', '?']);
    if is_plain {
        _ = writeln!(text, "{line}");
    } else if line.trim_end().ends_with(['\\', '/']) {
        // A backslash at the end, or its trigraph `??/`, would join the next line to the comment.
        _ = writeln!(text, "// {line} ;");
    } else {
        _ = writeln!(text, "// {line}");
    }
}

//! Tells a build system which files a shader depends on: as a rule for Make or Ninja, or as the
//! list that DXC prints under `-H`.
//!
//! Both take `tried`, which has every path that the compile read or looked for.

use std::path::{Path, PathBuf};

use crate::base::{Code, Diagnostic, Result, Span, files};
use crate::driver::reports::text::printable_line;

/// The files among `tried` that exist, apart from the shader itself.
fn includes<'p>(source: &Path, tried: &'p [PathBuf]) -> impl Iterator<Item = &'p PathBuf> {
    tried
        .iter()
        .filter(move |path| *path != source && path.is_file())
}

/// The contents of a depfile. With `empty_rules` each include is a target too, so that Make goes
/// on when the include has been removed:
///
/// ```text
/// lit.spv: lit.hlsl \
///  common.hlsli
/// common.hlsli:
/// ```
pub fn make_rule(
    target: &Path,
    source: &Path,
    tried: &[PathBuf],
    empty_rules: bool,
) -> Result<Vec<u8>> {
    let mut names = Vec::new();
    for include in includes(source, tried) {
        names.push(escaped(include)?);
    }
    names.sort();
    names.dedup();

    let mut text = escaped(target)?;
    text.extend(b": ");
    text.extend(escaped(source)?);
    for name in &names {
        text.extend(b" \\\n ");
        text.extend(name);
    }
    text.push(b'\n');
    if empty_rules {
        for name in &names {
            text.extend(name);
            text.extend(b":\n");
        }
    }
    Ok(text)
}

/// Spells a path so that Make and Ninja both read it as one name. It need not be Unicode.
fn escaped(path: &Path) -> Result<Vec<u8>> {
    let name = match path.to_str() {
        Some(name) => files::portable_name(name).into_bytes(),
        None => path.as_os_str().as_encoded_bytes().to_vec(),
    };
    let mut text = Vec::new();
    for (index, byte) in name.into_iter().enumerate() {
        match byte {
            // A drive's colon is followed by a slash, and both tools know it.
            b':' if cfg!(windows) && index == 1 => text.push(byte),
            b' ' | b'#' | b':' => text.extend([b'\\', byte]),
            b'$' => text.extend(b"$$"),
            // These end the list or start a recipe, and no escape is understood by both tools.
            0..b' ' | b'\x7f' | b';' | b'|' | b'\\' => {
                let message = format!("a depfile cannot name `{}`", path.display());
                let character = char::from(byte);
                let note =
                    format!("Make and Ninja do not both read {character:?} as a part of a name");
                let error = Diagnostic::error(Code::CannotWrite, Span::NONE, message);
                return Err(error.note(note).into());
            }
            _ => text.push(byte),
        }
    }
    Ok(text)
}

/// The text of `-H`. It has DXC's words, because build tools search it for dependencies.
pub fn include_list(source: &Path, tried: &[PathBuf]) -> String {
    let mut text = String::new();
    for (index, path) in includes(source, tried).enumerate() {
        let path = if path.starts_with(".") {
            path.clone()
        } else {
            files::join_like(path, Path::new("."), path)
        };
        let name = printable_line(&path.to_string_lossy());
        text += &format!("; Opening file [{name}], stack top [{index}]\n");
    }
    text
}

//! The rule that tells Make or Ninja which files an output depends on.

use std::path::{Path, PathBuf};

use crate::base::{Code, Diagnostic, Result, Span};

/// `tried` has every path that the compile read or looked for. With `empty_rules`, each include is a target too.
pub fn rule(target: &Path, source: &Path, tried: &[PathBuf], empty_rules: bool) -> Result<Vec<u8>> {
    let includes = tried
        .iter()
        .filter(|path| *path != source && path.is_file());
    let mut includes = includes
        .map(|path| escaped(path))
        .collect::<Result<Vec<_>>>()?;
    includes.sort();
    includes.dedup();
    let mut text = [&escaped(target)?[..], b": ", &escaped(source)?].concat();
    includes
        .iter()
        .for_each(|include| text.extend([b" \\\n ", &include[..]].concat()));
    text.push(b'\n');
    includes
        .iter()
        .filter(|_| empty_rules)
        .for_each(|include| text.extend([include, &b":\n"[..]].concat()));
    Ok(text)
}

fn escaped(path: &Path) -> Result<Vec<u8>> {
    let (name, mut text) = (path.as_os_str().as_encoded_bytes(), Vec::new());
    for (index, &byte) in name.iter().enumerate() {
        match byte {
            b'\\' if cfg!(windows) => text.push(b'/'),
            // A drive's colon is followed by a slash, and both tools know it.
            b':' if cfg!(windows) && index == 1 => text.push(byte),
            b' ' | b'#' | b':' => text.extend([b'\\', byte]),
            b'$' => text.extend(b"$$"),
            // These end the list or start a recipe, and no escape is understood by both tools.
            0..b' ' | b'\x7f' | b';' | b'|' | b'\\' => {
                let message = format!("a depfile cannot name `{}`", path.display());
                let note = format!(
                    "Make and Ninja do not both read {:?} as a part of a name",
                    char::from(byte)
                );
                return Err(Diagnostic::error(Code::CannotWrite, Span::NONE, message)
                    .note(note)
                    .into());
            }
            _ => text.push(byte),
        }
    }
    Ok(text)
}

//! Response files: the argument `@flags.rsp` stands for the words in that file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, SourceFile};
use crate::driver::flags::usage_error;

/// Replaces each `@file` with the words in it, and adds the file to `files_read`.
pub fn expand(arguments: Vec<OsString>, files_read: &mut Vec<PathBuf>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        let Some(path) = argument.to_str().and_then(|text| text.strip_prefix('@')) else {
            expanded.push(argument);
            continue;
        };
        let bytes = Disk
            .read(Path::new(path))
            .map_err(|error| usage_error(format!("cannot read `{path}`: {}", error.kind())))?;
        files_read.push(path.into());

        let file = SourceFile::decode(path.into(), &bytes);
        for line in file.text().lines() {
            let is_comment = line.trim_start().starts_with('#');
            if !is_comment {
                expanded.extend(split_line(line).into_iter().map(OsString::from));
            }
        }
    }
    Ok(expanded)
}

/// Splits a line at spaces, except in double quotes. Windows' paths are full of backslashes, so a
/// backslash escapes only a quote.
pub fn split_line(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    // This is `None` between words. An empty word, written `""`, is `Some`.
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    let mut characters = line.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_whitespace() && !is_quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match character {
            '"' => is_quoted = !is_quoted,
            '\\' => word.push(characters.next_if_eq(&'"').unwrap_or('\\')),
            _ => word.push(character),
        }
    }
    words.extend(word);
    words
}

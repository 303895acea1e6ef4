//! Reads the command line: expands response files, applies each flag, and finds the subcommand.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::invocation::{Command, Invocation};
use super::{completions, explain, flags, layout};
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, SourceFile};
use crate::driver::flags::{split, usage};

pub fn parse(arguments: Vec<OsString>, invocation: &mut Invocation) -> Result<Command> {
    let (used, words) = split(expand_response_files(arguments)?, &flags::all())?;
    // Flags apply in the order given, so that the last of two wins. Every one is tried, so that a mistake is shown in the
    // format asked for.
    used.into_iter().map(|given| flags::apply(invocation, given)).fold(Ok(()), Result::and)?;
    let mut words: Vec<PathBuf> = words.into_iter().map(PathBuf::from).collect();
    let subject = words.get(1).map(|word| word.to_string_lossy().into_owned());
    match (invocation.answer.take(), words.first().and_then(|word| word.to_str())) {
        (Some(answer), _) => Ok(Command::Print(answer)),
        (_, Some("check")) => invocation.check(words.split_off(1)),
        (_, Some("layout")) => layout::command(invocation, words.split_off(1)),
        (_, Some("explain")) => explain::explain(subject.as_deref()).map(Command::Print),
        (_, Some("completions")) => completions::script(subject.as_deref()).map(Command::Print),
        _ => invocation.compile(words),
    }
}

/// Replaces each `@file` with the words in it.
fn expand_response_files(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(path) => {
                let bytes = Disk
                    .read(Path::new(path))
                    .map_err(|error| usage(format!("cannot read `{path}`: {}", error.kind())))?;
                expanded.extend(
                    split_words(SourceFile::decode(path.into(), &bytes).text()).into_iter().map(OsString::from),
                );
            }
            None => expanded.push(argument),
        }
    }
    Ok(expanded)
}

/// Spaces part words, except in double quotes. A backslash is itself, except before a quote. `#` starts a comment line.
fn split_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut quoted, mut characters) = (None::<String>, false, line.chars().peekable());
        while let Some(character) = characters.next() {
            match character {
                _ if character.is_whitespace() && !quoted => words.extend(word.take()),
                '"' => (word, quoted) = (Some(word.unwrap_or_default()), !quoted),
                '\\' => word.get_or_insert_default().push(characters.next_if_eq(&'"').unwrap_or('\\')),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
    }
    words
}

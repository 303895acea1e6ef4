//! Reads the command line: expands response files, applies each flag, and finds the subcommand.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::invocation::{Command, Invocation};
use super::{completions, explain, flags, layout};
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, SourceFile};
use crate::driver::flags::{Arguments, Word, split, usage};
use crate::driver::{Goal, Report, Severity};

pub fn parse(arguments: Vec<OsString>, invocation: &mut Invocation) -> Result<Command> {
    let arguments = expand_response_files(arguments, &mut invocation.response_files)?;
    let Arguments { given, mut words } = split(arguments, &flags::all())?;
    // Flags apply in the order given, so that the last of two wins. Every one is tried, so that a mistake is shown in the
    // format asked for.
    given
        .into_iter()
        .map(|given| flags::apply(invocation, given))
        .fold(Ok(()), Result::and)?;
    let subject = words
        .get(1)
        .map(|word| word.text.to_string_lossy().into_owned());
    match (
        invocation.answer.take(),
        words.first().and_then(|word| word.text.to_str()),
    ) {
        (Some(answer), _) => Ok(Command::Print(answer)),
        (_, Some("check")) => invocation.check(paths(words.split_off(1))?),
        (_, Some("layout")) => layout::command(invocation, paths(words.split_off(1))?),
        (_, Some("explain")) => explain::explain(subject.as_deref()).map(Command::Print),
        (_, Some("completions")) => completions::script(subject.as_deref()).map(Command::Print),
        _ => {
            take_preprocessed_name(&mut words, invocation);
            drop_stray_words(&mut words, invocation);
            invocation.compile(paths(words)?)
        }
    }
}

fn paths(words: Vec<Word>) -> Result<Vec<PathBuf>> {
    let path = |word: Word| match word.unknown_flag {
        Some(error) => Err(error.into()),
        None => Ok(word.text.into()),
    };
    words.into_iter().map(path).collect()
}

/// Reads `-P out.i a.hlsl`, which is how FXC and older versions of DXC name the preprocessed file.
fn take_preprocessed_name(words: &mut Vec<Word>, invocation: &mut Invocation) {
    if words.len() < 2 || invocation.preprocessed_path.is_some() {
        return;
    }
    let Some(index) = words
        .iter()
        .position(|word| matches!(word.after_flag, Some("-P" | "-Po")))
    else {
        return;
    };
    // `-P *.hlsl` must not write one shader over another.
    let extension = Path::new(&words[index].text).extension();
    let alike = words
        .iter()
        .filter(|word| Path::new(&word.text).extension() == extension)
        .count();
    if words[index].unknown_flag.is_none() && (words[index].after_flag == Some("-Po") || alike == 1)
    {
        invocation.preprocessed_path = Some(words.remove(index).text.into());
    }
}

/// DXC compiles the last word that is not a flag, and passes over the others in silence. So scripts have gone on
/// passing FXC's flags, such as `/Gpp`. A word that names a file is kept, since it was surely meant to be compiled.
fn drop_stray_words(words: &mut Vec<Word>, invocation: &mut Invocation) {
    let has_job = invocation.request.has("-T") || invocation.goal == Some(Goal::Preprocessed);
    if !has_job || invocation.is_short_form {
        return;
    }
    let Some(last) = words.pop() else { return };
    let is_batch = invocation.outputs.has_folder();
    let is_stray = |word: &mut Word| {
        word.unknown_flag.is_some() || !is_batch && !Path::new(&word.text).exists()
    };
    if last.unknown_flag.is_none() {
        for word in words.extract_if(.., is_stray) {
            let message = format!(
                "`{}` is neither a flag nor a file, and is ignored",
                word.text.display()
            );
            let help = word
                .unknown_flag
                .and_then(|error| error.help)
                .into_iter()
                .collect();
            invocation.warnings.push(Report {
                severity: Severity::Warning,
                help,
                ..Report::note(message)
            });
        }
    }
    words.push(last);
}

/// Replaces each `@file` with the words in it, and adds the file to `files`.
fn expand_response_files(
    arguments: Vec<OsString>,
    files: &mut Vec<PathBuf>,
) -> Result<Vec<OsString>> {
    let mut expanded = Vec::with_capacity(arguments.len());
    for argument in arguments {
        match argument.to_str().and_then(|text| text.strip_prefix('@')) {
            Some(path) => {
                let bytes = Disk
                    .read(Path::new(path))
                    .map_err(|error| usage(format!("cannot read `{path}`: {}", error.kind())))?;
                files.push(path.into());
                expanded.extend(
                    split_words(SourceFile::decode(path.into(), &bytes).text())
                        .into_iter()
                        .map(OsString::from),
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
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        let (mut word, mut quoted, mut characters) =
            (None::<String>, false, line.chars().peekable());
        while let Some(character) = characters.next() {
            match character {
                _ if character.is_whitespace() && !quoted => words.extend(word.take()),
                '"' => (word, quoted) = (Some(word.unwrap_or_default()), !quoted),
                '\\' => word
                    .get_or_insert_default()
                    .push(characters.next_if_eq(&'"').unwrap_or('\\')),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
    }
    words
}

//! Reads the command line into a [`Command`].
//!
//! Two parsers share the work. DXC's flags have spellings that no library knows, so
//! `driver::flags` takes them out first, wherever they stand. If the words that are left name a
//! subcommand, clap parses them. Otherwise they are the shaders to compile, and clap's tree is
//! never built.

pub mod flags;
pub mod help;
mod invocation;
mod jobs;
pub mod patterns;
pub mod response_files;
pub mod subcommands;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use self::invocation::{Invocation, LastStage};
use super::{Command, compile};
use crate::base::Result;
use crate::driver::flags::{FlagUse, Word, split, usage_error};
use crate::driver::{Report, Severity};

/// Parses `arguments`. What the flags say is left in `invocation` even after an error, so that the
/// error is shown in the format that was asked for.
pub fn parse(arguments: Vec<OsString>, invocation: &mut Invocation) -> Result<Command> {
    let arguments = response_files::expand(arguments, &mut invocation.response_files)?;
    let mut arguments = split(arguments, &flags::all())?;

    if let Some(position) = subcommands::find(&arguments.words) {
        let line = subcommands::take_words(&mut arguments, position);
        apply_flags(arguments.flags, invocation)?;
        return match invocation.answer.take() {
            Some(answer) => Ok(Command::Print(answer)),
            None => subcommands::parse(line?, invocation),
        };
    }

    if arguments.ignores_unknown_flags() {
        arguments.words.retain(|word| word.unknown_flag.is_none());
    }
    let mut words = arguments.words;
    let applied = apply_flags(arguments.flags, invocation);
    if let Some(position) = words.iter().position(Word::is_unknown_dashed_flag) {
        return Err(subcommands::misplaced_option(words.remove(position)).into());
    }
    applied?;
    if let Some(answer) = invocation.answer.take() {
        return Ok(Command::Print(answer));
    }
    if let Some(path) = invocation.jobs_file.take() {
        if let Some(word) = words.first() {
            let message = format!("`{}` is named beside `--jobs`", word.text.display());
            return Err(usage_error(message)
                .help("give each shader a line of that file")
                .into());
        }
        return jobs::plan(&path, invocation);
    }
    take_preprocessed_name(&mut words, invocation);
    let mut words = expand_patterns(words);
    drop_stray_words(&mut words, invocation);
    compile::plan(paths(words)?, invocation)
}

/// Applies the flags in order, so that the last of two wins. It goes on after an error, since a
/// later flag may choose the format of the message, and then returns the first error.
fn apply_flags(given: Vec<FlagUse>, invocation: &mut Invocation) -> Result<()> {
    let mut result = Ok(());
    for flag in given {
        let applied = flags::apply(invocation, flag);
        result = result.and(applied);
    }
    result
}

/// The words as the names of files. One that looks like a flag is an error.
fn paths(words: Vec<Word>) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for word in words {
        if let Some(error) = word.unknown_flag {
            return Err(error.into());
        }
        paths.push(word.text.into());
    }
    Ok(paths)
}

/// Reads `-P out.i a.hlsl`, which is how FXC and older versions of DXC name the preprocessed file.
fn take_preprocessed_name(words: &mut Vec<Word>, invocation: &mut Invocation) {
    if words.len() < 2 || invocation.preprocessed_path.is_some() {
        return;
    }
    let follows_flag = |word: &Word| matches!(word.after_flag, Some("-P" | "-Po"));
    let Some(position) = words.iter().position(follows_flag) else {
        return;
    };
    let name = &words[position];

    // `-P *.hlsl` must not write one shader over another, so the extension has to be different.
    let extension = Path::new(&name.text).extension();
    let alike = words
        .iter()
        .filter(|word| Path::new(&word.text).extension() == extension);
    let is_output = name.after_flag == Some("-Po") || alike.count() == 1;
    if is_output && name.unknown_flag.is_none() {
        invocation.preprocessed_path = Some(words.remove(position).text.into());
    }
}

/// Replaces each word that is a pattern with the files that it matches.
fn expand_patterns(words: Vec<Word>) -> Vec<Word> {
    let mut expanded = Vec::with_capacity(words.len());
    for word in words {
        if word.unknown_flag.is_some() {
            expanded.push(word);
            continue;
        }
        for path in patterns::expand(Path::new(&word.text)) {
            expanded.push(Word {
                text: path.into(),
                after_flag: word.after_flag,
                unknown_flag: None,
            });
        }
    }
    expanded
}

/// Drops the words before the shader that are neither flags nor files, with a warning.
///
/// DXC compiles the last word that is not a flag, and passes over the others in silence. So scripts
/// have gone on passing FXC's flags, such as `/Gpp`. A word that names a file is kept, since it was
/// surely meant to be compiled.
fn drop_stray_words(words: &mut Vec<Word>, invocation: &mut Invocation) {
    let says_what_to_do =
        invocation.request.has("-T") || invocation.last_stage == Some(LastStage::Preprocessed);
    let is_for_dxc = says_what_to_do && !invocation.is_short_form;
    let ends_with_file = words.last().is_some_and(|word| word.unknown_flag.is_none());
    if !is_for_dxc || !ends_with_file {
        return;
    }

    // In a batch, a missing file is an error of its own.
    let is_batch = invocation.outputs.has_folder();
    let is_stray = |word: &mut Word| {
        word.unknown_flag.is_some() || (!is_batch && !Path::new(&word.text).exists())
    };
    let last = words.len() - 1;
    for word in words.extract_if(..last, is_stray) {
        let message = format!(
            "`{}` is neither a flag nor a file, and is ignored",
            word.text.display()
        );
        let mut warning = Report {
            severity: Severity::Warning,
            ..Report::note(message)
        };
        if let Some(error) = word.unknown_flag {
            warning.help.extend(error.help);
        }
        invocation.warnings.push(warning);
    }
}

//! Turns DXC's spellings into clap's, has clap parse them, and applies each flag.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::ValueParser;
use clap::{Arg, ArgAction};

use super::invocation::{Command, Invocation};
use super::{completions, explain, flags, layout};
use crate::base::files::{Disk, FileSystem};
use crate::base::{Result, SourceFile};
use crate::driver::flags::{Given, split, usage};

pub fn parse(arguments: Vec<OsString>, invocation: &mut Invocation) -> Result<Command> {
    let (used, words) = split(expand_response_files(arguments)?, &flags::all())?;
    let matches = parser(&used).try_get_matches_from(respell(&used, words));
    let matches = matches.map_err(|error| usage(error.kind().to_string()))?;
    // Flags apply in the order given, so that the last of two wins. Every one is tried, so that a mistake is shown in the
    // format asked for.
    let mut occurrences: Vec<_> =
        matches.ids().filter_map(|id| Some((id.as_str(), matches.get_raw_occurrences(id.as_str())?))).collect();
    let mut first_fault = Ok(());
    for &Given { flag, .. } in &used {
        let occurrence = occurrences.iter_mut().find(|(id, _)| *id == flag.name).and_then(|(_, rest)| rest.next());
        let values = occurrence.into_iter().flatten().map(OsString::from).collect();
        first_fault = first_fault.and(flags::apply(invocation, Given { flag, values }));
    }
    first_fault?;
    let mut words: Vec<PathBuf> = matches.get_raw("words").into_iter().flatten().map(PathBuf::from).collect();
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

/// A parser for only the flags that are used: building one for all would take longer than a small shader does.
fn parser(used: &[Given]) -> clap::Command {
    let repeated = |name| Arg::new(name).action(ArgAction::Append).value_parser(ValueParser::os_string());
    let mut flags: Vec<_> = used.iter().map(|given| given.flag).collect();
    flags.sort_by_key(|flag| flag.name);
    flags.dedup_by_key(|flag| flag.name);
    let arguments = flags.iter().map(|flag| {
        repeated(flag.name)
            .long(flag.bare_name())
            .num_args(flag.value_count())
            .allow_hyphen_values(flag.value_count() > 0)
    });
    clap::Command::new("hlslc").no_binary_name(true).disable_help_flag(true).args(arguments).arg(repeated("words"))
}

/// The arguments as clap spells them.
fn respell(used: &[Given], words: Vec<OsString>) -> impl Iterator<Item = OsString> {
    let flags = used
        .iter()
        .flat_map(|given| [format!("--{}", given.flag.bare_name()).into()].into_iter().chain(given.values.clone()));
    flags.chain(["--".into()]).chain(words)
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

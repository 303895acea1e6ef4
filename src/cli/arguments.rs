//! Turns DXC's spellings into clap's, has clap parse them, and applies each flag.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::ValueParser;
use clap::{Arg, ArgAction};

use super::flags::{self, Action, Flag, Values};
use super::invocation::{Command, Invocation, usage};
use super::{explain, layout};
use crate::base::files::{Disk, FileSystem};
use crate::base::{Diagnostic, Result, SourceFile, Span, closest};

/// The flags of which a command line may have only one.
const EXCLUSIVE: [&[&str]; 2] =
    [&["-Zpr", "-Zpc"], &["-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"]];

pub fn parse(arguments: Vec<OsString>, invocation: &mut Invocation) -> Result<Command> {
    let (used, spelt) = translate(expand_response_files(arguments)?)?;
    let matches = parser(&used).try_get_matches_from(spelt).map_err(|error| usage(error.kind().to_string()))?;
    // Flags apply in the order given, so that the last of two wins. Every one is tried, so that a mistake is shown in the
    // format asked for.
    let mut occurrences: Vec<_> =
        matches.ids().filter_map(|id| Some((id.as_str(), matches.get_raw_occurrences(id.as_str())?))).collect();
    let mut first_fault = Ok(());
    for flag in &used {
        let occurrence = occurrences.iter_mut().find(|(id, _)| *id == flag.name).and_then(|(_, rest)| rest.next());
        let values: Vec<&OsStr> = occurrence.into_iter().flatten().collect();
        first_fault = first_fault.and(match flag.action {
            Action::Set(set) => {
                set(invocation);
                Ok(())
            }
            Action::Read(read) => read(invocation, Values { flag: flag.name, values: &values }),
            Action::Nothing => Ok(()),
            Action::Refuse => Err(Diagnostic::unsupported(Span::NONE, format_args!("`{}`", flag.name)).into()),
        });
    }
    first_fault?;
    for group in EXCLUSIVE {
        if let [first, second, ..] =
            group.iter().filter(|&&name| used.iter().any(|flag| flag.name == name)).collect::<Vec<_>>()[..]
        {
            return Err(usage(format!("`{first}` and `{second}` contradict each other")).into());
        }
    }
    let mut words: Vec<PathBuf> = matches.get_raw("words").into_iter().flatten().map(PathBuf::from).collect();
    match (invocation.answer.take(), words.first().and_then(|word| word.to_str())) {
        (Some(answer), _) => Ok(Command::Print(answer)),
        (_, Some("check")) => invocation.check(words.split_off(1)),
        (_, Some("layout")) => layout::command(invocation, words.split_off(1)),
        (_, Some("explain")) => {
            explain::explain(words.get(1).map(|code| code.to_string_lossy()).as_deref()).map(Command::Print)
        }
        _ => invocation.compile(words),
    }
}

/// A parser for only the flags that are used: building one for all would take longer than a small shader does.
fn parser(used: &[&'static Flag]) -> clap::Command {
    let repeated = |name| Arg::new(name).action(ArgAction::Append).value_parser(ValueParser::os_string());
    let mut flags = used.to_vec();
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

/// Returns each flag that is used, in order, and the arguments as clap spells them.
fn translate(arguments: Vec<OsString>) -> Result<(Vec<&'static Flag>, Vec<OsString>)> {
    let (mut used, mut spelt, mut words) = (Vec::new(), Vec::new(), vec!["--".into()]);
    let mut arguments = arguments.into_iter().peekable();
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            words.extend(arguments.by_ref());
        } else if let Some((flag, joined)) = recognise(&argument)? {
            // A value in brackets may be left out. Then the next word is a flag or a file.
            let is_bare = |next: &OsString| !next.to_string_lossy().contains(['-', '/', '\\', '.']);
            let is_left_out = flag.values.starts_with('[') && !arguments.peek().is_some_and(is_bare);
            let joined = joined.or(is_left_out.then(OsString::new));
            let values: Vec<OsString> = joined.into_iter().chain(arguments.by_ref()).take(flag.value_count()).collect();
            if values.len() < flag.value_count() {
                return Err(usage(format!("`{}` must be followed by {}", flag.name, flag.values)).into());
            }
            spelt.push(format!("--{}", flag.bare_name()).into());
            spelt.extend(values);
            used.push(flag);
        } else {
            words.push(argument);
        }
    }
    spelt.append(&mut words);
    Ok((used, spelt))
}

/// The flag that `argument` names, with any value joined to it. `None` is a file.
fn recognise(argument: &OsStr) -> Result<Option<(&'static Flag, Option<OsString>)>> {
    let written = argument.to_string_lossy();
    let Some(text) = written.strip_prefix("--").or_else(|| written.strip_prefix(['-', '/'])) else { return Ok(None) };
    if let Some(flag) = flags::all().find(|flag| flag.bare_name() == text) {
        return Ok(Some((flag, None)));
    }
    let joined =
        flags::all().filter_map(|flag| Some((flag, flag.joined_value(text)?))).min_by_key(|(_, value)| value.len());
    if written.starts_with('/') {
        // `/Terrain/a.hlsl` is not `/T`, and `/Include/a.hlsl` is not `/I` if there is such a file.
        let is_path = |(flag, value): (&Flag, &str)| {
            let could_be_value = flag.takes_path() || !value.split('=').next().unwrap_or(value).contains('/');
            !could_be_value || (value.contains(['/', '.']) && Path::new(argument).is_file())
        };
        if joined.map_or(text.contains(['/', '.']), is_path) {
            return Ok(None);
        }
    }
    match joined {
        Some(_) if argument.to_str().is_none() => {
            Err(usage(format!("`{written}` is not Unicode")).help("put a space between the flag and its value").into())
        }
        Some((flag, value)) => Ok(Some((flag, Some(value.into())))),
        None => {
            let name = text.split('=').next().unwrap_or(text);
            let meant = closest(name, flags::all().map(Flag::bare_name));
            let advice = match flags::all().find(|flag| Some(flag.bare_name()) == meant) {
                Some(flag) => format!("did you mean `{}`?", flag.name),
                None => "`hlslc --flags` lists them all".into(),
            };
            Err(usage(format!("there is no flag `{written}`")).help(advice).into())
        }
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

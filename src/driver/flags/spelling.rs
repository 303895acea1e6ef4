//! Tells flags from files, in any of DXC's spellings.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Given, Usage, usage};
use crate::base::{Diagnostic, Result, closest};

/// DXC reads only the last use of each of these flags, and takes an empty value to mean that the flag was not given.
/// Scripts lean on that when they write `-Fd "$PDB"` with a variable that may be unset.
#[rustfmt::skip]
const CANCELLED_BY_EMPTY_VALUE: &[&str] = &[
    "-E", "-HV", "-Fo", "-Fc", "-Fh", "-Fe", "-Fd", "-Fre", "-Frs", "-Fsh", "-Fi", "-Vn", "-MF", "-auto-binding-space",
    "-binding-table-define", "-default-linkage", "-denorm", "-encoding", "-external", "-external-fn",
    "-force-rootsig-ver", "-fspv-entrypoint-name", "-getprivate", "-import-binding-table", "-rootsig-define",
    "-setprivate", "-setrootsignature", "-validator-version", "-verifyrootsignature",
];

/// The flags in lower case whose value DXC takes with nothing between, as in `-denormftz`.
const JOINED_IN_LOWER_CASE: &[&str] = &["-denorm", "-force-rootsig-ver"];

/// A command line, sorted into flags and other words. Both lists are in the order in which they were written.
pub struct Arguments {
    pub given: Vec<Given>,
    pub words: Vec<Word>,
}

/// An argument that is neither a known flag nor a flag's value: a file or a subcommand, if all is well.
pub struct Word {
    pub text: OsString,
    /// The name of the flag that stands directly before the word.
    pub after_flag: Option<&'static str>,
    /// The error to report if the word looks like an unknown flag, such as `/Gpp`. DXC takes such a word for a file.
    pub unknown_flag: Option<Diagnostic>,
}

enum Argument {
    /// A known flag, with the value that is joined to it.
    Flag(&'static Usage, Option<OsString>),
    UnknownFlag(Diagnostic),
    File,
}

/// Finds each use of one of the `known` flags, and the words that belong to none.
pub fn split(arguments: Vec<OsString>, known: &[&'static Usage]) -> Result<Arguments> {
    let mut given: Vec<Given> = Vec::new();
    let mut words = Vec::new();
    let mut previous_flag = None;
    let ignores_unknown_flags = arguments
        .iter()
        .any(|argument| argument == "-Qunused-arguments");
    let mut arguments = arguments.into_iter().peekable();
    while let Some(text) = arguments.next() {
        let after_flag = previous_flag.take();
        if text == "--" {
            words.extend(arguments.by_ref().map(|text| Word {
                text,
                after_flag: None,
                unknown_flag: None,
            }));
            break;
        }
        match recognise(&text, known)? {
            Argument::Flag(flag, joined) => {
                // A value in brackets may be left out. Then the next word is a flag or a file.
                let is_bare =
                    |next: &OsString| !next.to_string_lossy().contains(['-', '/', '\\', '.']);
                let is_left_out = flag.name == "-W"
                    || flag.values.starts_with('[') && !arguments.peek().is_some_and(is_bare);
                let joined = joined.or(is_left_out.then(OsString::new));
                let values: Vec<_> = joined
                    .into_iter()
                    .chain(arguments.by_ref())
                    .take(flag.value_count())
                    .collect();
                if values.len() < flag.value_count() {
                    return Err(usage(format!(
                        "`{}` must be followed by {}",
                        flag.name, flag.values
                    ))
                    .into());
                }
                if CANCELLED_BY_EMPTY_VALUE.contains(&flag.name) {
                    given.retain(|earlier| earlier.flag.name != flag.name);
                    if values[0].is_empty() {
                        continue;
                    }
                }
                previous_flag = Some(flag.name);
                given.push(Given { flag, values });
            }
            Argument::UnknownFlag(_) if ignores_unknown_flags => {}
            Argument::UnknownFlag(error) if text.as_encoded_bytes().starts_with(b"/") => {
                words.push(Word {
                    text,
                    after_flag,
                    unknown_flag: Some(error),
                });
            }
            Argument::UnknownFlag(error) => return Err(error.into()),
            // Scripts pass an empty word where they have no flag to give.
            Argument::File if text.is_empty() => {}
            Argument::File => words.push(Word {
                text,
                after_flag,
                unknown_flag: None,
            }),
        }
    }
    Ok(Arguments { given, words })
}

/// What follows the name of `flag` at the start of `text`. DXC spells some flags with underscores for their hyphens too.
fn after_name<'t>(flag: &Usage, text: &'t str) -> Option<&'t str> {
    let name = flag.bare_name();
    let (start, rest) = text.split_at_checked(name.len())?;
    let hyphenated = |byte: u8| if byte == b'_' { b'-' } else { byte };
    start
        .bytes()
        .map(hyphenated)
        .eq(name.bytes().map(hyphenated))
        .then_some(rest)
}

/// The value in `Tps_6_0`, `T ps_6_0`, `emit=ir` or `j4`. With no `=` or space before it, a value is joined only to the
/// flags for which DXC allows that, or if it is a number.
fn joined_value<'t>(flag: &Usage, text: &'t str) -> Option<&'t str> {
    let rest = after_name(flag, text).filter(|_| flag.value_count() == 1)?;
    if rest.starts_with(' ') {
        return Some(rest.trim_start_matches(' '));
    }
    let is_joined = flag.bare_name().starts_with(char::is_uppercase)
        || JOINED_IN_LOWER_CASE.contains(&flag.name)
        || rest.parse::<u32>().is_ok();
    rest.strip_prefix('=').or(is_joined.then_some(rest))
}

fn recognise(argument: &OsStr, known: &[&'static Usage]) -> Result<Argument> {
    let written = argument.to_string_lossy();
    let Some(text) = written
        .strip_prefix("--")
        .or_else(|| written.strip_prefix(['-', '/']))
    else {
        return Ok(Argument::File);
    };
    let flags = || known.iter().copied();
    let trimmed = text.trim_end_matches(' ');
    if let Some(flag) = flags().find(|flag| after_name(flag, trimmed) == Some("")) {
        return Ok(Argument::Flag(flag, None));
    }
    let joined = flags()
        .filter_map(|flag| Some((flag, joined_value(flag, text)?)))
        .min_by_key(|(_, rest)| rest.len());
    if written.starts_with('/') {
        // `/Terrain/a.hlsl` is not `/T`, and `/Include/a.hlsl` is not `/I` if there is such a file.
        let is_path = |(flag, value): (&Usage, &str)| {
            let could_be_value =
                flag.takes_path() || !value.split('=').next().unwrap_or(value).contains('/');
            !could_be_value || (value.contains(['/', '.']) && Path::new(argument).is_file())
        };
        if joined.map_or(text.contains(['/', '.']), is_path) {
            return Ok(Argument::File);
        }
    }
    match joined {
        Some(_) if argument.to_str().is_none() => Err(usage(format!("`{written}` is not Unicode"))
            .help("put a space between the flag and its value")
            .into()),
        Some((flag, value)) => Ok(Argument::Flag(flag, Some(value.into()))),
        None => {
            let name = text.split(['=', ' ']).next().unwrap_or(text);
            let meant = closest(name, flags().map(Usage::bare_name));
            let advice = match flags().find(|flag| Some(flag.bare_name()) == meant) {
                Some(flag) => format!("did you mean `{}`?", flag.name),
                None => "`hlslc --flags` lists them all".into(),
            };
            Ok(Argument::UnknownFlag(
                usage(format!("there is no flag `{written}`")).help(advice),
            ))
        }
    }
}

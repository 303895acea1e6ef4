//! Sorts a command line into flags and other words, in any of DXC's spellings.
//!
//! All of these say the same: `-T ps_6_0`, `/T ps_6_0`, `--T ps_6_0`, `-Tps_6_0`, `-T=ps_6_0`, and
//! the single word `"-T ps_6_0"`. The slash makes it hard, since `/Terrain/a.hlsl` is a file and
//! not `/T` with a value. No library for arguments knows these rules, so they are written here.

use std::ffi::{OsStr, OsString};
use std::iter::Peekable;
use std::path::{Path, is_separator};

use super::{FlagSpec, FlagUse, usage_error};
use crate::base::{Diagnostic, Result, closest};

/// DXC reads only the last use of each of these flags, and takes an empty value to mean that the
/// flag was not given. Scripts rely on that when they write `-Fd "$PDB"` with an unset variable.
#[rustfmt::skip]
const CANCELLED_BY_EMPTY_VALUE: &[&str] = &[
    "-E", "-HV", "-Fo", "-Fc", "-Fh", "-Fe", "-Fd", "-Fre", "-Frs", "-Fsh", "-Fi", "-Vn", "-MF",
    "-auto-binding-space", "-binding-table-define", "-default-linkage", "-denorm", "-encoding",
    "-external", "-external-fn", "-force-rootsig-ver", "-fspv-entrypoint-name", "-getprivate",
    "-import-binding-table", "-rootsig-define", "-setprivate", "-setrootsignature",
    "-validator-version", "-verifyrootsignature",
];

/// The flags in lower case whose value DXC takes with nothing between, as in `-denormftz`.
const JOINED_IN_LOWER_CASE: &[&str] = &["-denorm", "-force-rootsig-ver"];

/// A command line, sorted. Both lists are in the order in which they were written.
pub struct Arguments {
    pub flags: Vec<FlagUse>,
    pub words: Vec<Word>,
}

/// An argument that is neither a known flag nor a flag's value: a file, a subcommand, an option of
/// a subcommand, or a mistake.
pub struct Word {
    pub text: OsString,
    /// The name of the known flag that stands directly before the word.
    pub after_flag: Option<&'static str>,
    /// If the word looks like a flag, this is the error to report should nobody know it.
    pub unknown_flag: Option<Diagnostic>,
}

impl Word {
    /// Whether the word is an unknown flag that starts with a dash. DXC refuses those, and takes
    /// one that starts with a slash, such as `/Gpp`, for a file.
    pub fn is_unknown_dashed_flag(&self) -> bool {
        self.unknown_flag.is_some() && self.text.as_encoded_bytes().starts_with(b"-")
    }
}

impl Arguments {
    /// Whether `-Qunused-arguments` is given, which asks for unknown flags to be ignored.
    pub fn ignores_unknown_flags(&self) -> bool {
        self.flags
            .iter()
            .any(|flag| flag.spec.name == "-Qunused-arguments")
    }
}

/// What one argument is.
enum Argument {
    /// A known flag, with the value that is joined to it.
    Flag(&'static FlagSpec, Option<OsString>),
    UnknownFlag(Diagnostic),
    File,
}

/// Finds each use of one of the `known` flags, and the words that belong to none.
pub fn split(arguments: Vec<OsString>, known: &[&'static FlagSpec]) -> Result<Arguments> {
    let mut flags: Vec<FlagUse> = Vec::new();
    let mut words = Vec::new();
    let mut previous_flag = None;
    let mut arguments = arguments.into_iter().peekable();
    while let Some(text) = arguments.next() {
        let after_flag = previous_flag.take();
        if text == "--" {
            break;
        }
        match recognise(&text, known)? {
            Argument::Flag(spec, joined) => {
                let values = take_values(spec, joined, &mut arguments)?;
                if CANCELLED_BY_EMPTY_VALUE.contains(&spec.name) {
                    flags.retain(|earlier| earlier.spec.name != spec.name);
                    if values[0].is_empty() {
                        continue;
                    }
                }
                previous_flag = Some(spec.name);
                flags.push(FlagUse { spec, values });
            }
            Argument::UnknownFlag(error) => words.push(Word {
                text,
                after_flag,
                unknown_flag: Some(error),
            }),
            // Scripts pass an empty word where they have no flag to give.
            Argument::File if text.is_empty() => {}
            Argument::File => words.push(Word {
                text,
                after_flag,
                unknown_flag: None,
            }),
        }
    }
    // All that follows `--` is a file.
    for text in arguments {
        words.push(Word {
            text,
            after_flag: None,
            unknown_flag: None,
        });
    }
    Ok(Arguments { flags, words })
}

/// Whether a word is the value of a flag whose value may be left out, and not a flag or a file. It
/// is taken for a value if it has none of the characters that mark a flag or a path.
pub fn is_optional_value(word: &OsStr) -> bool {
    !word.to_string_lossy().contains(['-', '/', '\\', '.'])
}

/// Collects a flag's values: the one that is `joined` to it, and then the `following` words.
fn take_values(
    spec: &FlagSpec,
    joined: Option<OsString>,
    following: &mut Peekable<impl Iterator<Item = OsString>>,
) -> Result<Vec<OsString>> {
    let mut values = Vec::from_iter(joined);
    if values.is_empty() {
        let has_value = following.peek().is_some_and(|next| is_optional_value(next));
        // `-W` takes only a joined value, and a value in brackets, such as `[FILE]`, is optional. A
        // value that is left out counts as empty.
        if spec.name == "-W" || (spec.values.starts_with('[') && !has_value) {
            values.push(OsString::new());
        }
    }
    while values.len() < spec.value_count() {
        let Some(value) = following.next() else {
            return Err(usage_error(format!(
                "`{}` must be followed by {}",
                spec.name, spec.values
            ))
            .into());
        };
        values.push(value);
    }
    Ok(values)
}

/// Decides whether an argument is a flag, and which.
fn recognise(argument: &OsStr, known: &[&'static FlagSpec]) -> Result<Argument> {
    let written = argument.to_string_lossy();
    let Some(text) = written
        .strip_prefix("--")
        .or_else(|| written.strip_prefix(['-', '/']))
    else {
        return Ok(Argument::File);
    };

    let mut joined: Option<(&FlagSpec, &str)> = None;
    for &spec in known {
        let Some(rest) = after_name(spec, text) else {
            continue;
        };
        if rest.trim_end_matches(' ').is_empty() {
            return Ok(Argument::Flag(spec, None));
        }
        // The longest name, which leaves the shortest value, wins. So `-Frex` would be `-Fre x`
        // even if there were a flag `-Fr`.
        if let Some(value) = joined_value(spec, rest)
            && joined.is_none_or(|(_, best)| value.len() < best.len())
        {
            joined = Some((spec, value));
        }
    }
    if written.starts_with('/') && is_absolute_path(argument, text, joined) {
        return Ok(Argument::File);
    }
    match joined {
        // The joined value was cut from a lossy copy of the argument, so it would be wrong.
        Some(_) if argument.to_str().is_none() => {
            let error = usage_error(format!("`{written}` is not Unicode"));
            Err(error
                .help("put a space between the flag and its value")
                .into())
        }
        Some((spec, value)) => Ok(Argument::Flag(spec, Some(value.into()))),
        None => Ok(Argument::UnknownFlag(unknown_flag(&written, text, known))),
    }
}

/// Whether an argument that starts with a slash is a path. `text` is what follows the slash, and
/// `joined` is the flag and the value that it would otherwise be.
fn is_absolute_path(argument: &OsStr, text: &str, joined: Option<(&FlagSpec, &str)>) -> bool {
    let Some((spec, value)) = joined else {
        // No flag matches. `/src/a` and `/a.hlsl` are paths, and `/Gpp` is an unknown flag.
        return text.contains(['/', '.']);
    };
    // `/Terrain/a.hlsl` is not `/T`, because no profile has a slash. `/DROOT=a/b` is `/D`.
    let before_equals = value.split('=').next().unwrap_or(value);
    if !spec.takes_path() && before_equals.contains(is_separator) {
        return true;
    }
    // `/Include/a.hlsl` is not `/I` if there is such a file.
    value.contains(['/', '.']) && Path::new(argument).is_file()
}

/// What follows the flag's name at the start of `text`. An underscore matches a hyphen, because
/// DXC spells some flags both ways.
fn after_name<'t>(spec: &FlagSpec, text: &'t str) -> Option<&'t str> {
    let name = spec.bare_name();
    // Every argument is compared with every flag, and the last letter rules out nearly all.
    if text.as_bytes().get(name.len() - 1) != name.as_bytes().last() {
        return None;
    }
    let (start, rest) = text.split_at_checked(name.len())?;
    let hyphenated = |byte: u8| if byte == b'_' { b'-' } else { byte };
    let is_same = start
        .bytes()
        .map(hyphenated)
        .eq(name.bytes().map(hyphenated));
    is_same.then_some(rest)
}

/// The value in `Tps_6_0`, `T ps_6_0`, `emit=ir` or `j4`. `rest` is what follows the flag's name.
fn joined_value<'t>(spec: &FlagSpec, rest: &'t str) -> Option<&'t str> {
    if spec.value_count() != 1 {
        return None;
    }
    if rest.starts_with(' ') {
        return Some(rest.trim_start_matches(' '));
    }
    if let Some(value) = rest.strip_prefix('=') {
        return Some(value);
    }
    // With nothing between, DXC takes a value only for some flags. A number is never in doubt.
    let is_allowed = spec.bare_name().starts_with(char::is_uppercase)
        || JOINED_IN_LOWER_CASE.contains(&spec.name)
        || rest.parse::<u32>().is_ok();
    is_allowed.then_some(rest)
}

/// The error for an unknown flag. `text` is the argument as `written`, without its prefix.
fn unknown_flag(written: &str, text: &str, known: &[&FlagSpec]) -> Diagnostic {
    let name = text.split(['=', ' ']).next().unwrap_or(text);
    let meant = closest(name, known.iter().map(|spec| spec.bare_name()));
    let help = match known.iter().find(|spec| Some(spec.bare_name()) == meant) {
        Some(spec) => format!("did you mean `{}`?", spec.name),
        None => "`hlslc --flags` lists them all".into(),
    };
    usage_error(format!("there is no flag `{written}`")).help(help)
}

//! Tells flags from files, in any of DXC's spellings.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{Given, Usage, usage};
use crate::base::{Result, closest};

/// Returns each use of one of the `known` flags, in order, and the words that belong to none.
pub fn split(arguments: Vec<OsString>, known: &[&'static Usage]) -> Result<(Vec<Given>, Vec<OsString>)> {
    let (mut given, mut words) = (Vec::new(), Vec::new());
    let mut arguments = arguments.into_iter().peekable();
    while let Some(argument) = arguments.next() {
        if argument == "--" {
            words.extend(arguments.by_ref());
        } else if let Some((flag, joined)) = recognise(&argument, known)? {
            // A value in brackets may be left out. Then the next word is a flag or a file.
            let is_bare = |next: &OsString| !next.to_string_lossy().contains(['-', '/', '\\', '.']);
            let is_left_out = flag.values.starts_with('[') && !arguments.peek().is_some_and(is_bare);
            let joined = joined.or(is_left_out.then(OsString::new));
            let values: Vec<OsString> = joined.into_iter().chain(arguments.by_ref()).take(flag.value_count()).collect();
            if values.len() < flag.value_count() {
                return Err(usage(format!("`{}` must be followed by {}", flag.name, flag.values)).into());
            }
            given.push(Given { flag, values });
        } else if !argument.is_empty() {
            // Scripts pass an empty word where they have no flag to give.
            words.push(argument);
        }
    }
    Ok((given, words))
}

/// The value in `Tps_6_0`, `T ps_6_0`, `emit=ir` or `j4`. With no `=` or space before it, a value is joined only to DXC's
/// capitalised flags, or if it is a number.
fn joined_value<'t>(flag: &Usage, text: &'t str) -> Option<&'t str> {
    let rest = text.strip_prefix(flag.bare_name()).filter(|_| flag.value_count() == 1)?;
    if rest.starts_with(' ') {
        return Some(rest.trim_start_matches(' '));
    }
    let is_joined = flag.bare_name().starts_with(char::is_uppercase) || rest.parse::<u32>().is_ok();
    rest.strip_prefix('=').or(is_joined.then_some(rest))
}

/// The flag that `argument` names, with any value joined to it. `None` is a file.
fn recognise(argument: &OsStr, known: &[&'static Usage]) -> Result<Option<(&'static Usage, Option<OsString>)>> {
    let written = argument.to_string_lossy();
    let Some(text) = written.strip_prefix("--").or_else(|| written.strip_prefix(['-', '/'])) else { return Ok(None) };
    let flags = || known.iter().copied();
    if let Some(flag) = flags().find(|flag| flag.bare_name() == text.trim_end_matches(' ')) {
        return Ok(Some((flag, None)));
    }
    let joined = flags().filter_map(|flag| Some((flag, joined_value(flag, text)?))).min_by_key(|(_, rest)| rest.len());
    if written.starts_with('/') {
        // `/Terrain/a.hlsl` is not `/T`, and `/Include/a.hlsl` is not `/I` if there is such a file.
        let is_path = |(flag, value): (&Usage, &str)| {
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
            // DXC spells some flags with underscores too.
            let hyphenated = text.replace('_', "-");
            if let Some(flag) = flags().find(|flag| flag.bare_name().replace('_', "-") == hyphenated) {
                return Ok(Some((flag, None)));
            }
            let meant = closest(name, flags().map(Usage::bare_name));
            let advice = match flags().find(|flag| Some(flag.bare_name()) == meant) {
                Some(flag) => format!("did you mean `{}`?", flag.name),
                None => "`hlslc --flags` lists them all".into(),
            };
            Err(usage(format!("there is no flag `{written}`")).help(advice).into())
        }
    }
}

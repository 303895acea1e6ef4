//! The subcommands, as clap defines and parses them.
//!
//! A subcommand takes DXC's flags too, and its own options may be spelled as those are. In
//! `hlslc -I inc layout /map lit.hlsl`, the flag `-I inc` has been taken out by the time that this
//! module sees the words. It respells the rest as `hlslc layout --map lit.hlsl` for clap.

use std::ffi::{OsStr, OsString};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use super::{Invocation, patterns};
use crate::base::{Diagnostic, Result};
use crate::cli::check::CheckArguments;
use crate::cli::layout::{LayoutArguments, LayoutCommand};
use crate::cli::{Command, completions, explain, lsp};
use crate::driver::flags::{Arguments, FlagUse, Word, is_optional_value, usage_error};

/// The names of the variants of [`Subcommand`]. A plain compile compares its first word with these
/// in place of building clap's tree.
const NAMES: [&str; 5] = ["check", "layout", "lsp", "explain", "completions"];

const TAKES_COMPILE_FLAGS: &str =
    "It takes the flags of a compile too, such as -T, -D and -I. `hlslc --flags` lists them.";

#[derive(Parser)]
#[command(
    name = "hlslc",
    disable_help_subcommand = true,
    args_override_self = true
)]
pub enum Subcommand {
    /// Report the errors in shaders and headers, and write nothing
    #[command(after_help = TAKES_COMPILE_FLAGS)]
    Check(CheckArguments),
    /// Show where the members of a shader's buffers lie
    #[command(after_help = TAKES_COMPILE_FLAGS)]
    Layout(LayoutArguments),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    #[command(after_help = TAKES_COMPILE_FLAGS)]
    Lsp {
        // Some editors pass this to every server.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Explain an error or a warning, with examples
    Explain {
        /// An error's code such as E0200, or a warning's name. Without one, all are listed
        code: Option<String>,
    },
    /// Print a script that completes hlslc's arguments
    Completions {
        /// The shell that is to run the script
        #[arg(ignore_case = true)]
        shell: Shell,
    },
}

/// The position of the subcommand among the words, if there is one. It is the first word, apart
/// from its own options and their values, which may come before it.
pub fn find(words: &[Word]) -> Option<usize> {
    let mut follows_option = false;
    for (position, word) in words.iter().enumerate() {
        if NAMES.iter().any(|name| word.text == *name) {
            return Some(position);
        }
        // A subcommand's option is in no table of flags, so it was sorted as an unknown flag. The
        // next word may be its value, unless a known flag stood between the two.
        let is_option = word.unknown_flag.is_some();
        let may_be_value = follows_option && word.after_flag.is_none();
        if !is_option && !may_be_value {
            return None;
        }
        follows_option = is_option;
    }
    None
}

/// Takes from `arguments` all that belongs to the subcommand at `position`, and returns it as a
/// command line for clap.
pub fn take_words(arguments: &mut Arguments, position: usize) -> Result<Vec<OsString>> {
    let name = arguments.words.remove(position).text;
    let tree = Subcommand::command();
    let subcommand = tree
        .find_subcommand(&name)
        .expect("`NAMES` are subcommands");

    // Move to the line each known flag that means something else to this subcommand.
    let mut line = vec!["hlslc".into(), name];
    arguments
        .flags
        .retain(|flag| match respell_flag(flag, subcommand) {
            Some(word) => {
                line.push(word);
                false
            }
            None => true,
        });

    // Files whose names start with a dash come from after a `--`, and must follow one again.
    let mut dashed_files = Vec::new();
    let ignores_unknown_flags = arguments.ignores_unknown_flags();
    let mut words = arguments.words.drain(..).peekable();
    while let Some(word) = words.next() {
        let Some(error) = word.unknown_flag else {
            if word.text.as_encoded_bytes().starts_with(b"-") {
                dashed_files.push(word.text);
            } else {
                line.push(word.text);
            }
            continue;
        };
        if let Some(option) = find_option(&word.text, subcommand) {
            let has_value = words
                .peek()
                .is_some_and(|next| is_optional_value(&next.text));
            line.push(respell_option(&word.text, option, has_value));
        } else if ignores_unknown_flags {
            continue;
        } else if word.text.as_encoded_bytes().starts_with(b"--") {
            // clap reports this, and suggests the option that was meant.
            line.push(word.text);
        } else {
            return Err(error.into());
        }
    }
    if !dashed_files.is_empty() {
        line.push("--".into());
        line.extend(dashed_files);
    }
    Ok(line)
}

/// The word for clap, if a flag of the tables means something else to this subcommand.
fn respell_flag(flag: &FlagUse, subcommand: &clap::Command) -> Option<OsString> {
    match (subcommand.get_name(), flag.spec.name) {
        (_, "--help" | "-h" | "-?") => Some("--help".into()),
        ("layout", "--emit") => Some(format!("--emit={}", flag.values[0].display()).into()),
        // `hlslc explain -Wconversion` names the warning as a diagnostic does.
        ("explain", "-W") => Some(flag.values[0].clone()),
        _ => None,
    }
}

/// The option of `subcommand` that `word` names, under any of the prefixes `-`, `--` and `/`.
fn find_option<'c>(word: &OsStr, subcommand: &'c clap::Command) -> Option<&'c clap::Arg> {
    let written = word.to_str()?.trim_start_matches(['-', '/']);
    let name = written.split(['=', ' ']).next()?;
    subcommand
        .get_arguments()
        .find(|option| option.get_long() == Some(name))
}

/// Spells a use of `option` as clap wants it. `has_value` says whether the next word may be the
/// option's value, if that is optional: in `--compare lit.hlsl` it is not.
fn respell_option(word: &OsStr, option: &clap::Arg, has_value: bool) -> OsString {
    let name = option.get_long().expect("it was found by its long name");
    let is_value_optional = option
        .get_num_args()
        .is_some_and(|count| count.min_values() == 0);
    match word.to_string_lossy().trim_end().split_once(['=', ' ']) {
        Some((_, value)) => format!("--{name}={}", value.trim_start()).into(),
        // An explicit empty value keeps clap from taking the next word.
        None if is_value_optional && !has_value => format!("--{name}=").into(),
        None => format!("--{name}").into(),
    }
}

/// Has clap parse the command line that [`take_words`] made.
pub fn parse(line: Vec<OsString>, invocation: &Invocation) -> Result<Command> {
    let subcommand = match Subcommand::try_parse_from(line) {
        Ok(subcommand) => subcommand,
        Err(help) if help.kind() == ErrorKind::DisplayHelp => {
            return Ok(Command::Print(help.to_string()));
        }
        Err(error) => return Err(to_diagnostic(&error).into()),
    };
    Ok(match subcommand {
        Subcommand::Check(mut arguments) => {
            let words = arguments.files.iter();
            arguments.files = words.flat_map(|word| patterns::expand(word)).collect();
            arguments.validate(invocation)?;
            Command::Check(arguments)
        }
        Subcommand::Layout(mut arguments) => {
            let words = arguments.files.iter();
            arguments.files = words.flat_map(|word| patterns::expand(word)).collect();
            Command::Layout(LayoutCommand::new(arguments, invocation)?)
        }
        Subcommand::Lsp { .. } => {
            lsp::validate(invocation)?;
            Command::LanguageServer
        }
        Subcommand::Explain { code: Some(code) } => Command::Print(explain::entry(&code)?),
        Subcommand::Explain { code: None } => Command::Print(explain::list()),
        Subcommand::Completions { shell } => Command::Print(completions::script(shell)),
    })
}

/// Turns clap's error into a diagnostic, so that `-fdiagnostics-format` applies to it too. Its text
/// is a paragraph for the error, perhaps one with a tip, and then the usage.
fn to_diagnostic(error: &clap::Error) -> Diagnostic {
    let text = error.to_string();
    let mut paragraphs = text.split("\n\n").map(|paragraph| {
        let words: Vec<&str> = paragraph.split_whitespace().collect();
        words.join(" ")
    });
    let message = paragraphs.next().unwrap_or_default();
    let diagnostic = usage_error(message.trim_start_matches("error: "));
    match paragraphs.next() {
        Some(advice) => diagnostic.help(advice.trim_start_matches("tip: ")),
        None => diagnostic,
    }
}

/// The error for an unknown flag in a plain compile. It may be an option of a subcommand.
pub fn misplaced_option(word: Word) -> Diagnostic {
    for subcommand in Subcommand::command().get_subcommands() {
        if let Some(name) = find_option(&word.text, subcommand).and_then(clap::Arg::get_long) {
            return usage_error(format!(
                "`--{name}` goes with `hlslc {}`",
                subcommand.get_name()
            ));
        }
    }
    word.unknown_flag.expect("the word is an unknown flag")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_are_those_of_claps_tree() {
        let tree = Subcommand::command();
        let names: Vec<&str> = tree
            .get_subcommands()
            .map(clap::Command::get_name)
            .collect();
        assert_eq!(names, NAMES);
        tree.debug_assert();
    }
}

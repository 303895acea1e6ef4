//! `hlslc completions`: a script with which a shell completes subcommands, flags and profiles.
//!
//! clap makes the script from its tree of subcommands, to which the tables of flags are added here.
//! But clap knows a long name only with two dashes, and DXC's have one. So `-spirv` is declared as
//! `--onedash_spirv`, and that prefix is replaced in the finished script.

use clap::{Arg, ArgAction, CommandFactory, ValueHint};
use clap_complete::Shell;

use super::arguments::flags;
use super::arguments::subcommands::Subcommand;
use crate::driver::flags::{FlagSpec, table};
use crate::target::Profile;

const ONE_DASH: &str = "onedash_";

/// The script for `shell`.
pub fn script(shell: Shell) -> String {
    let compile_flags = table::SECTIONS.iter().flat_map(|(_, flags)| *flags);
    let compile_flags: Vec<Arg> = compile_flags.map(|flag| argument(&flag.spec)).collect();
    let command_flags = flags::SECTIONS.iter().flat_map(|(_, flags)| *flags);
    // `-?` would be a pattern to the shells.
    let command_flags = command_flags.filter(|flag| flag.spec.name != "-?");
    let files = Arg::new("FILE")
        .action(ArgAction::Append)
        .value_hint(ValueHint::FilePath);

    let mut command = Subcommand::command()
        .mut_subcommand("check", |check| check.args(&compile_flags))
        .mut_subcommand("layout", |layout| layout.args(&compile_flags))
        .disable_help_flag(true)
        .args(&compile_flags)
        .args(command_flags.map(|flag| argument(&flag.spec)))
        .arg(files);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "hlslc", &mut script);

    String::from_utf8_lossy(&script)
        .replace(&format!("--{ONE_DASH}"), "-")
        // fish declares an option of two dashes with `-l`, and a long one of one dash with `-o`.
        .replace(&format!("-l {ONE_DASH}"), "-o ")
        .replace(ONE_DASH, "")
}

/// Describes one of our flags to clap.
fn argument(spec: &FlagSpec) -> Arg {
    let long = match spec.name.strip_prefix("--") {
        Some(name) => name.to_owned(),
        None => format!("{ONE_DASH}{}", spec.bare_name()),
    };
    let argument = Arg::new(spec.name)
        .long(long)
        .help(spec.help.replace('`', ""));
    if spec.values.is_empty() {
        // `Count` declares a flag that takes no value and may be repeated.
        return argument.action(ArgAction::Count);
    }

    let argument = argument
        .action(ArgAction::Append)
        .num_args(spec.value_count());
    match spec.values {
        "FILE" => argument.value_hint(ValueHint::FilePath),
        "FOLDER" => argument.value_hint(ValueHint::DirPath),
        "PROFILE" if spec.name == "-T" => {
            let profiles: Vec<String> = Profile::all().map(|profile| profile.to_string()).collect();
            argument.value_parser(profiles)
        }
        _ => argument.value_hint(ValueHint::Other),
    }
}

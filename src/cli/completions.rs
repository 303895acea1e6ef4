//! `hlslc completions`: a shell's script, made from the tables of flags.

use clap::{Arg, ArgAction, ValueEnum, ValueHint};
use clap_complete::Shell;

use super::flags;
use crate::base::Result;
use crate::driver::flags::{Usage, usage};
use crate::target::Profile;

/// To clap a name of several letters has two dashes. This prefix marks those that have one, to be put right in the script.
const ONE_DASH: &str = "onedash_";

pub fn script(shell: Option<&str>) -> Result<String> {
    let shell = shell.and_then(|name| Shell::from_str(name, true).ok());
    let shell = shell.ok_or_else(|| {
        usage("`hlslc completions` takes `bash`, `zsh`, `fish`, `powershell` or `elvish`")
    })?;
    let flags = flags::sections()
        .into_iter()
        .flat_map(|(_, flags)| flags)
        .filter(|flag| flag.name != "-?");
    let [check, layout, explain, completions] =
        ["check", "layout", "explain", "completions"].map(clap::Command::new);
    let files = Arg::new("FILE")
        .action(ArgAction::Append)
        .value_hint(ValueHint::FilePath);
    let arguments: Vec<Arg> = flags.map(argument).chain([files]).collect();
    let with_arguments = |command: clap::Command| command.disable_help_flag(true).args(&arguments);
    let commands = [
        with_arguments(check),
        with_arguments(layout),
        explain,
        completions,
    ];
    let mut command = with_arguments(clap::Command::new("hlslc"))
        .disable_help_subcommand(true)
        .subcommands(commands);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "hlslc", &mut script);
    // The second form is fish's.
    let script = String::from_utf8_lossy(&script).replace(&format!("--{ONE_DASH}"), "-");
    Ok(script
        .replace(&format!("-l {ONE_DASH}"), "-o ")
        .replace(ONE_DASH, ""))
}

fn argument(flag: &Usage) -> Arg {
    let long = flag
        .name
        .strip_prefix("--")
        .map_or_else(|| [ONE_DASH, flag.bare_name()].concat(), String::from);
    let argument = Arg::new(flag.name)
        .long(&*long.leak())
        .help(flag.help.replace('`', ""));
    if flag.values.is_empty() {
        return argument.action(ArgAction::Count);
    }
    let argument = argument
        .action(ArgAction::Append)
        .num_args(flag.value_count());
    match flag.values {
        "FILE" => argument.value_hint(ValueHint::FilePath),
        "FOLDER" => argument.value_hint(ValueHint::DirPath),
        "PROFILE" if flag.name == "-T" => argument.value_parser(
            Profile::all()
                .map(|profile| &*profile.to_string().leak())
                .collect::<Vec<_>>(),
        ),
        _ => argument.value_hint(ValueHint::Other),
    }
}

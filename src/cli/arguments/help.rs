//! The texts of `--help`, `--flags` and `--version`, made from the tables of flags and from clap's
//! tree of subcommands.

use clap::CommandFactory;

use super::flags;
use super::subcommands::Subcommand;
use crate::driver::flags::{Flag, FlagSpec, table};

const EXAMPLES: &str = "\
hlslc compiles HLSL to DXIL or SPIR-V, and takes DXC's command line.

  hlslc post.hlsl -o post.spv                     for Vulkan; or post.dxil
  hlslc -T ps_6_0 -E main lit.hlsl -Fo lit.dxil   as with DXC
  hlslc shaders/*.hlsl --out-dir build            many at once
  hlslc lit.hlsl -o lit.spv --permute FOG=0,1     each value of a macro
  hlslc check lit.hlsl common.hlsli --watch       report errors as you edit
  hlslc layout lit.hlsl --compare dx,vk           offsets; --help has more
  hlslc lsp                                       the server for your editor
  hlslc explain E0200                             learn about an error
  hlslc completions bash                          or zsh, fish, powershell
";

/// The flags that `--help` lists. With the examples, they fill one screen.
const COMMON: [&str; 11] = [
    "-o",
    "--out-dir",
    "-spirv",
    "-T",
    "-E",
    "-D",
    "-I",
    "-Zi",
    "-MD",
    "--flags",
    "--version",
];

/// A titled list of flags, as `--flags` and the book show it.
pub struct Section {
    pub title: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// The flag with a word for each value, such as `-T PROFILE`.
    pub synopsis: String,
    /// What the flag does, in Markdown.
    pub help: String,
}

impl Section {
    fn of_flags<T>(title: &str, flags: &[Flag<T>]) -> Section {
        let rows = flags.iter().map(|flag| Row::of_flag(&flag.spec)).collect();
        Section {
            title: title.into(),
            rows,
        }
    }

    fn of_subcommand(subcommand: &clap::Command) -> Section {
        let title = format!("Options of `hlslc {}`", subcommand.get_name());
        let rows = subcommand
            .get_arguments()
            .filter_map(Row::of_option)
            .collect();
        Section { title, rows }
    }

    /// The section as plain text, in two columns, after an empty line.
    fn text(&self) -> String {
        let width = self
            .rows
            .iter()
            .map(|row| row.synopsis.len())
            .max()
            .unwrap_or(0);
        let mut text = format!("\n{}:\n", self.title);
        for Row { synopsis, help } in &self.rows {
            text += &format!("  {synopsis:width$}  {help}\n");
        }
        text.replace('`', "")
    }
}

impl Row {
    fn of_flag(spec: &FlagSpec) -> Row {
        Row {
            synopsis: [spec.name, spec.separator(), spec.values].concat(),
            help: spec.help.into(),
        }
    }

    /// The row of one of clap's arguments, unless it is positional.
    fn of_option(option: &clap::Arg) -> Option<Row> {
        let mut synopsis = format!("--{}", option.get_long()?);
        if option.get_action().takes_values() {
            let value = &option.get_value_names()?[0];
            let is_optional = option
                .get_num_args()
                .is_some_and(|count| count.min_values() == 0);
            if is_optional {
                synopsis += &format!(" [{value}]");
            } else {
                synopsis += &format!(" {value}");
            }
        }
        Some(Row {
            synopsis,
            help: option.get_help()?.to_string(),
        })
    }
}

/// Every flag that is accepted. What to compile comes first, and then what to do with the result.
pub fn sections() -> Vec<Section> {
    let mut of_compile = table::SECTIONS
        .iter()
        .map(|(title, flags)| Section::of_flags(title, flags));
    // Only the first section of the compile's flags goes here. The others go last.
    let mut sections = Vec::from_iter(of_compile.next());
    for (title, flags) in flags::SECTIONS {
        sections.push(Section::of_flags(title, flags));
    }
    for subcommand in Subcommand::command().get_subcommands() {
        let section = Section::of_subcommand(subcommand);
        if !section.rows.is_empty() {
            sections.push(section);
        }
    }
    sections.extend(of_compile);
    sections
}

/// Each reason for refusing a flag, with the names of the flags that it applies to.
pub fn refusals() -> Vec<(&'static str, Vec<&'static str>)> {
    let mut refusals = Vec::new();
    for group in table::REFUSED.chunk_by(|first, second| first.spec.help == second.spec.help) {
        let names = group.iter().map(|flag| flag.spec.name).collect();
        refusals.push((group[0].spec.help, names));
    }
    refusals
}

/// The text of `--help`.
pub fn summary() -> String {
    let all = flags::all();
    let row = |name| {
        let spec = all.iter().find(|spec| spec.name == name);
        Row::of_flag(spec.expect("a common flag is in a table"))
    };
    let common = Section {
        title: "Common flags".into(),
        rows: COMMON.map(row).into(),
    };
    format!("{EXAMPLES}{}", common.text())
}

/// The text of `--flags`.
pub fn every_flag() -> String {
    let mut text: String = sections().iter().map(Section::text).collect();
    text += "\nRefused:\n";
    for (reason, names) in refusals() {
        text += &format!("  {}: {}\n", reason.replace('`', ""), names.join(" "));
    }
    text.trim_start().into()
}

/// The text of `--version`.
pub fn version() -> String {
    format!("hlslc {}\n", env!("CARGO_PKG_VERSION"))
}

//! What a flag is, how its values are read, and the help that lists them. The flags themselves are in `table`.

mod table;

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::PathBuf;

use super::invocation::{Invocation, usage};
use crate::base::{Diagnostic, Result, Span};

pub struct Flag {
    /// As the help shows it. Any of `-`, `--` and `/` is taken for its dashes.
    pub name: &'static str,
    /// A word for each value.
    pub values: &'static str,
    pub action: Action,
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Action {
    Set(fn(&mut Invocation)),
    Read(fn(&mut Invocation, Values) -> Result<()>),
    /// Accepted. The help says why there is nothing for it to do.
    Nothing,
    /// One of DXC's whose job hlslc does not do.
    Refuse,
}

pub fn all() -> impl Iterator<Item = &'static Flag> {
    table::SECTIONS.iter().flat_map(|(_, flags)| *flags).chain(table::REFUSED)
}

impl Flag {
    pub fn bare_name(&self) -> &'static str {
        self.name.trim_start_matches('-')
    }

    pub fn value_count(&self) -> usize {
        self.values.split_whitespace().count()
    }

    pub fn takes_path(&self) -> bool {
        matches!(self.values, "FILE" | "FOLDER")
    }

    /// The value in `Tps_6_0` or `emit=ir`. Only DXC's capitalised flags are joined without an `=`.
    pub fn joined_value<'t>(&self, text: &'t str) -> Option<&'t str> {
        let rest = text.strip_prefix(self.bare_name()).filter(|_| self.value_count() == 1)?;
        rest.strip_prefix('=').or(self.bare_name().starts_with(char::is_uppercase).then_some(rest))
    }

    fn usage(&self) -> String {
        let separator = match self.value_count() {
            0 => "",
            _ if self.name == "-W" => "",
            1 if self.name.starts_with("-f") && !self.name.starts_with("-force") => "=",
            _ => " ",
        };
        [self.name, separator, self.values].concat()
    }
}

/// The values of one use of a flag.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub flag: &'static str,
    pub values: &'a [&'a OsStr],
}

impl<'a> Values<'a> {
    fn path(self) -> PathBuf {
        self.values[0].into()
    }

    fn text(self, index: usize) -> Result<&'a str> {
        self.values[index].to_str().ok_or_else(|| self.invalid(index, "Unicode text").into())
    }

    fn invalid(self, index: usize, wanted: &str) -> Diagnostic {
        usage(format!("`{}` takes {wanted}, not `{}`", self.flag, self.values[index].to_string_lossy()))
    }

    fn number(self, index: usize) -> Result<u32> {
        self.text(index)?.parse().map_err(|_| self.invalid(index, "a number").into())
    }

    fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let written = self.text(0)?;
        choices.iter().find(|(name, _)| *name == written).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<String> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
            let fault = self.invalid(0, &format!("one of {}", names.join(", ")));
            fault.did_you_mean(Span::NONE, written, choices.iter().map(|(name, _)| *name)).into()
        })
    }
}

const HELP: &str = "\
hlslc compiles HLSL to DXIL or SPIR-V, and takes DXC's command line.

  hlslc -T ps_6_0 -E main lit.hlsl -Fo lit.dxil          compile for Direct3D 12
  hlslc -T ps_6_0 -E main lit.hlsl -Fo lit.spv -spirv    compile for Vulkan
  hlslc check lit.hlsl common.hlsli --watch              report errors as you edit
  hlslc layout lit.hlsl --compare dx,vk                  see where buffers' members lie
  hlslc explain E0200                                    learn about an error
";

fn list(text: &mut String, title: &str, flags: &[Flag]) {
    let width = flags.iter().map(|flag| flag.usage().len()).max().unwrap_or(0);
    _ = writeln!(text, "\n{title}:");
    flags.iter().for_each(|flag| _ = writeln!(text, "  {:width$}  {}", flag.usage(), flag.help.replace('`', "")));
}

/// The text of `--help`, which has the first section only.
fn help() -> String {
    let mut text = HELP.to_owned();
    list(&mut text, table::SECTIONS[0].0, table::SECTIONS[0].1);
    text
}

fn refused() -> Vec<&'static str> {
    table::REFUSED.iter().map(|flag| flag.name).collect()
}

/// The text of `--flags`.
fn every_flag() -> String {
    let mut text = String::new();
    table::SECTIONS.iter().for_each(|(title, flags)| list(&mut text, title, flags));
    let lines: Vec<String> = refused().chunks(4).map(|names| names.join(" ")).collect();
    format!("{}\nRefused:\n  {}\n", text.trim_start(), lines.join("\n  "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_share_a_name() {
        let mut names: Vec<_> = all().map(Flag::bare_name).collect();
        names.sort();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn the_books_tables_are_the_parsers() {
        let mut text = String::new();
        for (title, flags) in table::SECTIONS {
            _ = writeln!(text, "### {title}\n\n| Flag | Meaning |\n|---|---|");
            flags.iter().for_each(|flag| _ = writeln!(text, "| `{}` | {} |", flag.usage(), flag.help));
            text.push('\n');
        }
        let introduction = "These flags of DXC's are refused by name, because hlslc does not do their job";
        _ = writeln!(text, "### Refused\n\n{introduction}:\n`{}`.", refused().join("`, `"));
        crate::cli::book::assert_section("command-line.md", "flags", &text);
    }
}

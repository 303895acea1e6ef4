//! What a flag is and how its values are read. `table` has the flags that change a compile; the command adds its own.

mod spelling;
pub mod table;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::spelling::{Arguments, Word, split};
use crate::base::{Code, Diagnostic, Result, Span};

/// How a flag is written and described.
pub struct Usage {
    /// As the help shows it. Any of `-`, `--` and `/` is taken for its dashes.
    pub name: &'static str,
    /// A word for each value.
    pub values: &'static str,
    pub help: &'static str,
}

pub struct Flag<T> {
    pub usage: Usage,
    pub apply: fn(&mut T, &Given) -> Result<()>,
}

/// A row is a name, the words for its values, its help, and what it does, if anything.
macro_rules! flags {
    ($to:ident, $with:ident: $($name:literal $($values:literal)? : $help:literal $(=> $effect:expr)?;)*) => {
        &[$(Flag {
            usage: Usage { name: $name, values: concat!($($values)?), help: $help },
            apply: |$to, $with| {
                _ = (&$to, $with);
                $($effect;)?
                Ok(())
            },
        },)*]
    };
}
pub(crate) use flags;

pub fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::CommandLine, Span::NONE, message)
}

impl Usage {
    pub fn bare_name(&self) -> &'static str {
        self.name.trim_start_matches('-')
    }

    pub fn value_count(&self) -> usize {
        self.values.split_whitespace().count()
    }

    pub fn takes_path(&self) -> bool {
        matches!(self.values, "FILE" | "FOLDER")
    }

    /// What stands between the name and the values where DXC spells it.
    pub fn separator(&self) -> &'static str {
        match self.value_count() {
            0 => "",
            _ if self.name == "-W" => "",
            1 if self.name.starts_with("-f")
                && !matches!(self.name, "-force-rootsig-ver" | "-fspv-max-id") =>
            {
                "="
            }
            _ => " ",
        }
    }
}

/// One use of a flag.
#[derive(Clone)]
pub struct Given {
    pub flag: &'static Usage,
    pub values: Vec<OsString>,
}

impl Given {
    pub fn path(&self) -> PathBuf {
        self.values[0].clone().into()
    }

    pub fn text(&self, index: usize) -> Result<&str> {
        self.values[index]
            .to_str()
            .ok_or_else(|| self.invalid(index, "Unicode text").into())
    }

    pub fn invalid(&self, index: usize, wanted: &str) -> Diagnostic {
        usage(format!(
            "`{}` takes {wanted}, not `{}`",
            self.flag.name,
            self.values[index].to_string_lossy()
        ))
    }

    pub fn number(&self, index: usize) -> Result<u32> {
        self.text(index)?
            .parse()
            .map_err(|_| self.invalid(index, "a number").into())
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let written = self.text(0)?;
        choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(written))
            .map(|(_, value)| *value)
            .ok_or_else(|| {
                let names: Vec<String> = choices
                    .iter()
                    .map(|(name, _)| format!("`{name}`"))
                    .collect();
                let fault = self.invalid(0, &format!("one of {}", names.join(", ")));
                fault
                    .did_you_mean(Span::NONE, written, choices.iter().map(|(name, _)| *name))
                    .into()
            })
    }

    /// The words that DXC would take for it.
    pub fn words(&self) -> Vec<String> {
        let values = self
            .values
            .iter()
            .map(|value| value.to_string_lossy().into_owned());
        match self.flag.separator() {
            " " => [self.flag.name.into()].into_iter().chain(values).collect(),
            separator => vec![[self.flag.name, separator, &values.collect::<String>()].concat()],
        }
    }
}

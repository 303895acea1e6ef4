//! DXC's command-line flags.
//!
//! A flag is one row of a table: its name, its help, and what it does. [`table`] has the flags that
//! change a compile, and the command has a table of its own for those that name outputs. [`split`]
//! finds the flags in a command line, in any of DXC's spellings. This file defines a row, and reads
//! the values of a flag that has been found.

mod spelling;
pub mod table;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

pub use self::spelling::{Arguments, Word, is_optional_value, split};
pub use self::values::include_folder;
use crate::base::{Code, Diagnostic, Result, Span};

/// How a flag is written and described.
pub struct FlagSpec {
    /// The name as the help shows it. Any of `-`, `--` and `/` is taken for its dashes.
    pub name: &'static str,
    /// A word for each of its values, such as `N SPACE`. A value in brackets may be left out.
    pub values: &'static str,
    pub help: &'static str,
}

/// A row of a table of flags that fill in a `T`.
pub struct Flag<T> {
    pub spec: FlagSpec,
    /// Obeys one use of the flag.
    pub apply: fn(&mut T, &FlagUse) -> Result<()>,
}

/// Makes a table of [`Flag`]s. It starts with names for the two parameters of [`Flag::apply`]. Each
/// row then has a name, the words for its values if any, its help, and its effect if any:
///
/// ```text
/// flags! { request, flag:
///     "-E" "NAME": "The entry point" => request.options.entry = flag.text(0)?.into();
///     "-nologo": "There is no banner";
/// }
/// ```
macro_rules! flags {
    ($target:ident, $flag:ident: $($name:literal $($values:literal)? : $help:literal $(=> $effect:expr)?;)*) => {
        &[$(Flag {
            spec: FlagSpec { name: $name, values: concat!($($values)?), help: $help },
            apply: |$target, $flag| {
                // A row need not use either parameter.
                _ = (&$target, $flag);
                $($effect;)?
                Ok(())
            },
        },)*]
    };
}
pub(crate) use flags;

/// An error in the command line.
pub fn usage_error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::CommandLine, Span::NONE, message)
}

impl FlagSpec {
    /// The name without its leading dashes.
    pub fn bare_name(&self) -> &'static str {
        self.name.strip_prefix("--").unwrap_or(&self.name[1..])
    }

    pub fn value_count(&self) -> usize {
        self.values.split_whitespace().count()
    }

    pub fn takes_path(&self) -> bool {
        matches!(self.values, "FILE" | "FOLDER")
    }

    /// What stands between the name and the values in DXC's own spelling: `-T ps_6_0`, but
    /// `-fspv-debug=line` and `-Wall`.
    pub fn separator(&self) -> &'static str {
        // DXC writes `=` after the `-f` flags that have one value, except for these two.
        let takes_equals = self.name.starts_with("-f")
            && !matches!(self.name, "-force-rootsig-ver" | "-fspv-max-id");
        match self.value_count() {
            0 => "",
            _ if self.name == "-W" => "",
            1 if takes_equals => "=",
            _ => " ",
        }
    }
}

/// One use of a flag on a command line, with its values.
#[derive(Clone)]
pub struct FlagUse {
    pub spec: &'static FlagSpec,
    pub values: Vec<OsString>,
}

impl FlagUse {
    /// The first value, as a path.
    pub fn path(&self) -> PathBuf {
        self.values[0].clone().into()
    }

    /// The value at `index`, which must be Unicode.
    pub fn text(&self, index: usize) -> Result<&str> {
        let text = self.values[index].to_str();
        text.ok_or_else(|| self.invalid(index, "Unicode text").into())
    }

    /// The value at `index`, as a decimal number.
    pub fn number(&self, index: usize) -> Result<u32> {
        let number = self.text(index)?.parse();
        number.map_err(|_| self.invalid(index, "a number").into())
    }

    /// Looks the first value up among `choices`, whatever its case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let written = self.text(0)?;
        for &(name, value) in choices {
            if name.eq_ignore_ascii_case(written) {
                return Ok(value);
            }
        }
        let names = choices.iter().map(|(name, _)| *name);
        let quoted: Vec<String> = names.clone().map(|name| format!("`{name}`")).collect();
        let error = self.invalid(0, &format!("one of {}", quoted.join(", ")));
        Err(error.did_you_mean(Span::NONE, written, names).into())
    }

    /// The error for a value at `index` that is not what is `wanted`.
    pub fn invalid(&self, index: usize, wanted: &str) -> Diagnostic {
        let written = self.values[index].display();
        usage_error(format!(
            "`{}` takes {wanted}, not `{written}`",
            self.spec.name
        ))
    }

    /// This use as the words that DXC would take for it.
    pub fn words(&self) -> Vec<String> {
        let mut words = vec![self.spec.name.to_owned()];
        for value in &self.values {
            match self.spec.separator() {
                " " => words.push(value.display().to_string()),
                separator => words[0] += &format!("{separator}{}", value.display()),
            }
        }
        words
    }
}

//! `--permute`: the macros that vary, and every combination of their values.

use std::fmt;

use crate::base::Result;
use crate::driver::flags::{Given, usage};

/// A slip of the pen can ask for more compiles than there is memory to list.
const MOST_COMPILES: usize = 1 << 20;

pub struct Axis(Vec<Setting>);

#[derive(Clone, PartialEq, Eq)]
pub struct Setting {
    name: String,
    /// Empty leaves the macro undefined.
    pub value: String,
}

impl Axis {
    pub fn parse(with: &Given, earlier: &[Axis]) -> Result<Axis> {
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let (name, values) = (with
            .text(0)?
            .split_once('=')
            .filter(|(name, _)| is_name(name)))
        .ok_or_else(|| with.invalid(0, "a macro and its values, such as `LIGHTS=1,2,4`"))?;
        if earlier.iter().any(|axis| axis.0[0].name == name) {
            return Err(usage(format!("`--permute` names `{name}` twice")).into());
        }
        Ok(Axis(
            values
                .split(',')
                .map(|value| Setting {
                    name: name.into(),
                    value: value.into(),
                })
                .collect(),
        ))
    }
}

impl Setting {
    /// Its part of a file's name, in characters that no shell, file system or build tool treats specially.
    pub fn suffix(&self) -> String {
        let is_special =
            |letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '+' | '.');
        format!(".{}-{}", self.name, self.value.replace(is_special, "_"))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// The last macro varies fastest. No axes give one empty combination.
pub fn combinations(axes: &[Axis], sources: usize) -> Result<Vec<Vec<Setting>>> {
    if axes
        .iter()
        .fold(sources, |count, axis| count.saturating_mul(axis.0.len()))
        > MOST_COMPILES
    {
        return Err(usage(format!("this asks for more than {MOST_COMPILES} compiles")).into());
    }
    let extend = |combinations: Vec<Vec<Setting>>, Axis(settings): &Axis| {
        let longer = |start: &Vec<_>, setting| [start, std::slice::from_ref(setting)].concat();
        combinations
            .iter()
            .flat_map(|start| settings.iter().map(move |setting| longer(start, setting)))
            .collect()
    };
    Ok(axes.iter().fold(vec![Vec::new()], extend))
}

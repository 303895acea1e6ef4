//! `--permute`: the macros that vary, and every combination of their values.
//!
//! `--permute FOG=0,1 --permute LIGHTS=1,4` has two axes, and gives four compiles. Each has one
//! setting from each axis, and its files have names such as `lit.FOG-0.LIGHTS-4.spv`.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::base::Result;
use crate::driver::flags::{FlagUse, usage_error};

/// A slip of the pen can ask for more compiles than there is memory to list.
const MOST_COMPILES: usize = 1 << 20;

/// One macro and the values that it takes.
#[derive(Clone)]
pub struct Axis {
    name: String,
    values: Vec<String>,
}

/// One macro and its value in one compile.
#[derive(Clone, PartialEq, Eq)]
pub struct Setting {
    name: String,
    /// An empty value leaves the macro undefined.
    pub value: String,
}

impl Axis {
    /// Reads `--permute NAME=A,B`. The macro must not be one of the `earlier` axes.
    pub fn parse(flag: &FlagUse, earlier: &[Axis]) -> Result<Axis> {
        let (name, values) = flag.text(0)?.split_once('=').unwrap_or_default();
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_name {
            return Err(flag
                .invalid(0, "a macro and its values, such as `LIGHTS=1,2,4`")
                .into());
        }
        if earlier.iter().any(|axis| axis.name == name) {
            return Err(usage_error(format!("`--permute` names `{name}` twice")).into());
        }
        Ok(Axis {
            name: name.into(),
            values: values.split(',').map(String::from).collect(),
        })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// What the settings add to a file's name, in three forms for when a name would be too long:
/// `.FOG-0.LIGHTS-4`, the values alone as `.0.4`, and a hash. None has a character that a shell, a
/// file system or a build tool treats specially.
pub fn suffixes(settings: &[Setting]) -> [String; 3] {
    let is_special = |letter: char| !letter.is_alphanumeric() && !matches!(letter, '-' | '+' | '.');
    let mut in_full = String::new();
    let mut values = String::new();
    for Setting { name, value } in settings {
        let value = value.replace(is_special, "_");
        in_full += &format!(".{name}-{value}");
        values += &format!(".{value}");
    }
    let hash = match settings {
        [] => String::new(),
        _ => format!(".{:016x}", xxh3_64(in_full.as_bytes())),
    };
    [in_full, values, hash]
}

/// Every combination of the axes' values, with the last macro varying fastest. No axes give one
/// empty combination. Each will be compiled for `shader_count` shaders, and the total has a limit.
pub fn combinations(axes: &[Axis], shader_count: usize) -> Result<Vec<Vec<Setting>>> {
    let mut compiles = shader_count;
    for axis in axes {
        compiles = compiles.saturating_mul(axis.values.len());
    }
    if compiles > MOST_COMPILES {
        return Err(
            usage_error(format!("this asks for more than {MOST_COMPILES} compiles")).into(),
        );
    }

    let mut combinations = vec![Vec::new()];
    for axis in axes {
        let mut longer = Vec::new();
        for start in &combinations {
            for value in &axis.values {
                let mut combination = start.clone();
                combination.push(Setting {
                    name: axis.name.clone(),
                    value: value.clone(),
                });
                longer.push(combination);
            }
        }
        combinations = longer;
    }
    Ok(combinations)
}

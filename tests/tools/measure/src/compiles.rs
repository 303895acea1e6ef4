//! Reads the options that both tools take, and lists the compiles to do in a folder of shaders.
//!
//! The list comes from a file of command lines, or else is guessed from the shaders' text.

use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Context, Result, bail};
use pico_args::Arguments;
use walkdir::WalkDir;

/// The part of `--help` for the options that both tools take.
pub const USAGE: &str = "\
  --list FILE       DXC's arguments for one compile on each line, with the shader last.
                    They run in FOLDER. Without a list, `main` in each .hlsl file is
                    compiled for both targets.
  --compiler PATH   hlslc, if it is not on PATH";

/// The columns are a word in lower case, and the profile of a shader that contains it. The first
/// row that matches counts.
const PROFILE_HINTS: [(&str, &str); 3] = [
    ("numthreads", "cs_6_6"),
    ("sv_target", "ps_6_6"),
    ("sv_position", "vs_6_6"),
];

/// The flags that select SPIR-V and DXIL for a guessed compile.
const TARGET_FLAGS: [&[&str]; 2] = [&["-spirv", "-fspv-target-env=vulkan1.3"], &[]];

/// The kind of code that a compile makes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Dxil,
    Spirv,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Target::Dxil => "DXIL",
            Target::Spirv => "SPIR-V",
        })
    }
}

/// One command line for a compiler.
pub struct Compile {
    /// The working directory.
    pub folder: PathBuf,
    /// The arguments as DXC takes them, with the shader's file last. They name no output file.
    pub arguments: Vec<String>,
}

impl Compile {
    pub fn target(&self) -> Target {
        if self.arguments.iter().any(|argument| argument == "-spirv") {
            Target::Spirv
        } else {
            Target::Dxil
        }
    }

    /// Returns the first two letters of the profile, such as `ps`.
    pub fn profile_prefix(&self) -> Option<&str> {
        self.value_of("-T")?.get(..2)
    }

    /// Returns the shader's file, relative to the folder.
    pub fn file(&self) -> &str {
        self.arguments.last().expect("no compile is empty")
    }

    /// Returns the name of the entry point.
    pub fn entry(&self) -> &str {
        self.value_of("-E").unwrap_or("main")
    }

    /// Returns a command that does this compile, for a compiler that takes DXC's flags.
    pub fn command(&self, compiler: &Path, output: &Path) -> Command {
        let mut command = Command::new(compiler);
        command
            .current_dir(&self.folder)
            .arg("-Fo")
            .arg(output)
            .args(&self.arguments);
        command
    }

    /// Returns the argument that follows a flag.
    fn value_of(&self, flag: &str) -> Option<&str> {
        let index = self
            .arguments
            .iter()
            .position(|argument| argument == flag)?;
        Some(self.arguments.get(index + 1)?)
    }
}

/// Takes an option that names a program, and returns a path that works from any folder. A bare name
/// stays as it is, to be looked up on PATH.
pub fn take_program(
    arguments: &mut Arguments,
    option: &'static str,
    default: &str,
) -> Result<PathBuf> {
    let Some(program): Option<PathBuf> = arguments.opt_value_from_str(option)? else {
        return Ok(default.into());
    };
    if program.components().count() > 1 {
        return Ok(path::absolute(program)?);
    }
    Ok(program)
}

/// Takes `--list` and the folder, which must be the only arguments left, and lists the compiles.
pub fn from_arguments(mut arguments: Arguments) -> Result<Vec<Compile>> {
    let list: Option<PathBuf> = arguments.opt_value_from_str("--list")?;
    let [folder] = &arguments.finish()[..] else {
        bail!("name one folder; `--help` shows the options")
    };
    let folder =
        fs::canonicalize(folder).with_context(|| format!("cannot open {}", folder.display()))?;

    match list {
        Some(list) => {
            read_list(&list, &folder).with_context(|| format!("cannot read {}", list.display()))
        }
        None => guess_compiles(&folder),
    }
}

/// Reads one compile from each line of a file that is not blank. Words are quoted as in a shell.
pub fn read_list(list: &Path, folder: &Path) -> Result<Vec<Compile>> {
    let mut compiles = Vec::new();
    for line in fs::read_to_string(list)?.lines() {
        let arguments = shlex::split(line).with_context(|| format!("an open quote in `{line}`"))?;
        if !arguments.is_empty() {
            compiles.push(Compile {
                folder: folder.into(),
                arguments,
            });
        }
    }
    Ok(compiles)
}

/// Lists a compile for each target of each `.hlsl` file whose profile can be guessed.
fn guess_compiles(folder: &Path) -> Result<Vec<Compile>> {
    let mut compiles = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension() != Some(OsStr::new("hlsl")) {
            continue;
        }
        let Some(profile) = guess_profile(&fs::read(&path)?) else {
            continue;
        };

        let file = path.strip_prefix(folder)?.to_string_lossy();
        for target_flags in TARGET_FLAGS {
            let arguments = [target_flags, &["-T", profile, &file]].concat();
            compiles.push(Compile {
                folder: folder.into(),
                arguments: arguments.into_iter().map(String::from).collect(),
            });
        }
    }
    Ok(compiles)
}

fn guess_profile(source: &[u8]) -> Option<&'static str> {
    let text = String::from_utf8_lossy(source).to_lowercase();
    let (_, profile) = PROFILE_HINTS.iter().find(|(word, _)| text.contains(word))?;
    Some(profile)
}

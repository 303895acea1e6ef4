//! The compiles that a folder of shaders stands for.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pico_args::Arguments;
use walkdir::WalkDir;

/// The options that [`from_arguments`] reads.
pub const USAGE: &str = "\
  --list FILE       DXC's arguments for one compile on each line, with the shader last. They run in FOLDER.
                    Without it, `main` in each .hlsl file is compiled for both targets.
  --compiler PATH   hlslc, if it is not on PATH";

/// The first of these words that a file holds gives its stage.
const STAGES: [(&str, &str); 3] = [
    ("numthreads", "cs_6_6"),
    ("sv_target", "ps_6_6"),
    ("sv_position", "vs_6_6"),
];

pub struct Compile {
    pub folder: PathBuf,
    /// As DXC takes them, with the shader last.
    pub arguments: Vec<String>,
}

impl Compile {
    /// What follows a flag such as `-T`.
    pub fn value(&self, flag: &str) -> Option<&str> {
        self.arguments
            .iter()
            .skip_while(|argument| *argument != flag)
            .nth(1)
            .map(String::as_str)
    }

    pub fn target(&self) -> &'static str {
        if self.arguments.iter().any(|argument| argument == "-spirv") {
            "SPIR-V"
        } else {
            "DXIL"
        }
    }

    pub fn file(&self) -> &str {
        self.arguments.last().expect("no compile is empty")
    }

    pub fn entry(&self) -> &str {
        self.value("-E").unwrap_or("main")
    }

    /// For a compiler that takes DXC's flags.
    pub fn command(&self, compiler: &Path, output: &Path) -> Command {
        let mut command = Command::new(compiler);
        command
            .current_dir(&self.folder)
            .arg("-Fo")
            .arg(output)
            .args(&self.arguments);
        command
    }
}

/// The program that a flag names, as it can be started from another folder.
pub fn program(arguments: &mut Arguments, flag: &'static str, default: &str) -> Result<PathBuf> {
    Ok(match arguments.opt_value_from_str::<_, PathBuf>(flag)? {
        Some(path) if path.components().count() > 1 => std::path::absolute(path)?,
        name => name.unwrap_or(default.into()),
    })
}

/// Takes `--list` and the folder, which must be all that is left.
pub fn from_arguments(mut arguments: Arguments) -> Result<Vec<Compile>> {
    let list: Option<PathBuf> = arguments.opt_value_from_str("--list")?;
    let [folder] = &arguments.finish()[..] else {
        anyhow::bail!("name one folder; `--help` shows the options")
    };
    let folder =
        fs::canonicalize(folder).with_context(|| format!("cannot open {}", folder.display()))?;
    let lines = match list {
        Some(list) => listed(&list).with_context(|| format!("cannot read {}", list.display()))?,
        None => guessed(&folder)?,
    };
    Ok(lines
        .into_iter()
        .map(|arguments| Compile {
            folder: folder.clone(),
            arguments,
        })
        .collect())
}

fn listed(list: &Path) -> Result<Vec<Vec<String>>> {
    let split = |line| shlex::split(line).with_context(|| format!("an open quote in `{line}`"));
    let text = fs::read_to_string(list)?;
    let lines: Vec<Vec<String>> = text.lines().map(split).collect::<Result<_>>()?;
    Ok(lines
        .into_iter()
        .filter(|words| !words.is_empty())
        .collect())
}

fn guessed(folder: &Path) -> Result<Vec<Vec<String>>> {
    let mut lines = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "hlsl") {
            continue;
        }
        let text = String::from_utf8_lossy(&fs::read(&path)?).to_lowercase();
        let Some((_, profile)) = STAGES.iter().find(|(word, _)| text.contains(word)) else {
            continue;
        };
        let file = path.strip_prefix(folder)?.to_string_lossy();
        for target in [&["-spirv", "-fspv-target-env=vulkan1.3"][..], &[]] {
            lines.push(
                [target, &["-T", profile, &file]]
                    .concat()
                    .into_iter()
                    .map(String::from)
                    .collect(),
            );
        }
    }
    Ok(lines)
}

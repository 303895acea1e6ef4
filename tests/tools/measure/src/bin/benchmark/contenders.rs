//! The programs that are timed, and how each is asked to do a compile that is written with DXC's flags.

use std::path::{Path, PathBuf};

use anyhow::Result;
use measure::compiles::{self, Compile};
use pico_args::Arguments;

/// A profile's prefix, and the names of its stage in glslang and in Slang.
const STAGES: [(&str, &str, &str); 6] = [
    ("vs", "vert", "vertex"),
    ("hs", "tesc", "hull"),
    ("ds", "tese", "domain"),
    ("gs", "geom", "geometry"),
    ("ps", "frag", "fragment"),
    ("cs", "comp", "compute"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A whole compile with DXC's flags.
    Compile,
    Glslang,
    Slang,
    /// No compile: the cost of being a process.
    Floor,
    /// hlslc, stopped early by these arguments.
    Phase(&'static str),
}

pub struct Contender {
    pub name: &'static str,
    pub program: PathBuf,
    pub role: Role,
}

/// hlslc comes first.
pub fn all(arguments: &mut Arguments) -> Result<Vec<Contender>> {
    let mut whole = |name, flag, default, role| {
        compiles::program(arguments, flag, default).map(|program| Contender {
            name,
            program,
            role,
        })
    };
    let mut all = vec![
        whole("hlslc", "--compiler", "hlslc", Role::Compile)?,
        whole("DXC", "--dxc", "dxc", Role::Compile)?,
        whole("glslang", "--glslang", "glslang", Role::Glslang)?,
        whole("Slang", "--slang", "slangc", Role::Slang)?,
        Contender {
            name: "An empty process",
            program: "true".into(),
            role: Role::Floor,
        },
    ];
    for (name, stop) in [
        ("Start-up", "--version"),
        ("Preprocessing", "-P"),
        ("Parsing and checking", "check"),
    ] {
        all.push(Contender {
            name,
            program: all[0].program.clone(),
            role: Role::Phase(stop),
        });
    }
    Ok(all)
}

impl Contender {
    /// `None` for a target or a stage that it is not asked to do. glslang has no DXIL, and Slang calls DXC for it.
    pub fn arguments(&self, compile: &Compile, output: &Path) -> Option<Vec<String>> {
        let (output, entry, file) = (output.to_str()?, compile.entry(), compile.file());
        let stage = || {
            let profile = compile
                .value("-T")
                .filter(|_| compile.target() == "SPIR-V")?;
            STAGES.iter().find(|row| profile.starts_with(row.0))
        };
        let (own, rest) = match self.role {
            Role::Compile => (vec!["-Fo", output], compile.arguments.clone()),
            Role::Glslang => {
                let mapping = ["--auto-map-bindings", "--auto-map-locations"];
                let own = [
                    "-D",
                    "-V",
                    "--target-env",
                    "vulkan1.2",
                    "-S",
                    stage()?.1,
                    "-e",
                    entry,
                    "-o",
                    output,
                    file,
                ];
                ([&mapping[..], &own].concat(), preprocessor_flags(compile))
            }
            Role::Slang => {
                // Slang optimises with spirv-opt, which its wheel lacks.
                let own = vec![
                    "-O0",
                    "-lang",
                    "hlsl",
                    file,
                    "-entry",
                    entry,
                    "-stage",
                    stage()?.2,
                    "-target",
                    "spirv",
                    "-o",
                    output,
                ];
                (own, preprocessor_flags(compile))
            }
            Role::Floor => (Vec::new(), Vec::new()),
            Role::Phase("--version") => (vec!["--version"], Vec::new()),
            Role::Phase("-P") => (vec!["-P", "-Fi", output], compile.arguments.clone()),
            Role::Phase(stop) => (vec![stop], compile.arguments.clone()),
        };
        Some(own.into_iter().map(String::from).chain(rest).collect())
    }
}

/// Each `-D` and `-I`, joined to its value.
fn preprocessor_flags(compile: &Compile) -> Vec<String> {
    let (mut flags, mut arguments) = (Vec::new(), compile.arguments.iter());
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "-D" | "-I" => flags.extend(arguments.next().map(|value| format!("{argument}{value}"))),
            _ if argument.starts_with("-D") || argument.starts_with("-I") => {
                flags.push(argument.clone())
            }
            _ => {}
        }
    }
    flags
}

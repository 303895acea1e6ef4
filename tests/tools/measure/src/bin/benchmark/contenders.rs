//! Lists the programs that the benchmark times, which it calls contenders. Rewrites a compile,
//! which is given in DXC's flags, as the command line of each.

use std::path::{Path, PathBuf};

use anyhow::Result;
use measure::compiles::{Compile, Target, take_program};
use pico_args::Arguments;

/// The index of hlslc among the contenders. Every ratio in the report is relative to it.
pub const HLSLC: usize = 0;

/// The columns are the prefix of a profile, and the names of its stage in glslang and in Slang.
const STAGES: [(&str, &str, &str); 6] = [
    ("vs", "vert", "vertex"),
    ("hs", "tesc", "hull"),
    ("ds", "tese", "domain"),
    ("gs", "geom", "geometry"),
    ("ps", "frag", "fragment"),
    ("cs", "comp", "compute"),
];

/// A program that is timed.
pub struct Contender {
    /// The name of its row in the report.
    pub name: &'static str,
    pub program: PathBuf,
    task: Task,
}

/// What a contender is asked to do.
#[derive(Clone, Copy)]
enum Task {
    /// A whole compile, by a compiler that takes DXC's flags.
    DxcCompile,
    GlslangCompile,
    SlangCompile,
    /// Nothing, which shows the cost of starting any process.
    Nothing,
    /// A run of hlslc that stops after a phase.
    StopAfter(Phase),
}

/// The phases after which hlslc can be stopped, in their order.
#[derive(Clone, Copy)]
enum Phase {
    StartUp,
    Preprocess,
    Check,
}

/// Takes the options that name the compilers, and lists all contenders.
pub fn from_arguments(arguments: &mut Arguments) -> Result<Vec<Contender>> {
    let hlslc = take_program(arguments, "--compiler", "hlslc")?;
    let dxc = take_program(arguments, "--dxc", "dxc")?;
    let glslang = take_program(arguments, "--glslang", "glslang")?;
    let slang = take_program(arguments, "--slang", "slangc")?;
    Ok(vec![
        Contender::new("hlslc", &hlslc, Task::DxcCompile),
        Contender::new("DXC", &dxc, Task::DxcCompile),
        Contender::new("glslang", &glslang, Task::GlslangCompile),
        Contender::new("Slang", &slang, Task::SlangCompile),
        Contender::new("An empty process", Path::new("true"), Task::Nothing),
        Contender::new("Start-up", &hlslc, Task::StopAfter(Phase::StartUp)),
        Contender::new("Preprocessing", &hlslc, Task::StopAfter(Phase::Preprocess)),
        Contender::new(
            "Parsing and checking",
            &hlslc,
            Task::StopAfter(Phase::Check),
        ),
    ])
}

impl Contender {
    fn new(name: &'static str, program: &Path, task: Task) -> Contender {
        Contender {
            name,
            program: program.into(),
            task,
        }
    }

    /// Returns whether this is a run of hlslc that stops early, to time its phases.
    pub fn is_phase(&self) -> bool {
        matches!(self.task, Task::StopAfter(_))
    }

    pub fn writes_module(&self) -> bool {
        matches!(
            self.task,
            Task::DxcCompile | Task::GlslangCompile | Task::SlangCompile
        )
    }

    /// Returns the contender's arguments for a compile, or `None` if it is not asked to do that
    /// target or that stage.
    pub fn arguments(&self, compile: &Compile, output: &Path) -> Option<Vec<String>> {
        let output = output.to_str()?;
        let dxc_arguments = &compile.arguments;
        Some(match self.task {
            Task::DxcCompile => join(&["-Fo", output], dxc_arguments),
            Task::GlslangCompile => glslang_arguments(compile, output)?,
            Task::SlangCompile => slang_arguments(compile, output)?,
            Task::Nothing => Vec::new(),
            Task::StopAfter(Phase::StartUp) => vec!["--version".into()],
            Task::StopAfter(Phase::Preprocess) => join(&["-P", "-Fi", output], dxc_arguments),
            Task::StopAfter(Phase::Check) => join(&["check"], dxc_arguments),
        })
    }
}

fn glslang_arguments(compile: &Compile, output: &str) -> Option<Vec<String>> {
    let (_, stage, _) = find_spirv_stage(compile)?;
    // `-D` alone says that the source is HLSL, and `-V` asks for SPIR-V for Vulkan.
    #[rustfmt::skip]
    let arguments = [
        "--auto-map-bindings", "--auto-map-locations", "-D", "-V",
        "--target-env", "vulkan1.2",
        "-S", stage,
        "-e", compile.entry(),
        "-o", output,
        compile.file(),
    ];
    Some(join(&arguments, &preprocessor_flags(compile)))
}

fn slang_arguments(compile: &Compile, output: &str) -> Option<Vec<String>> {
    let (_, _, stage) = find_spirv_stage(compile)?;
    // Slang optimises with spirv-opt, which its Python wheel lacks, so it runs at `-O0`.
    #[rustfmt::skip]
    let arguments = [
        "-O0",
        "-lang", "hlsl",
        compile.file(),
        "-entry", compile.entry(),
        "-stage", stage,
        "-target", "spirv",
        "-o", output,
    ];
    Some(join(&arguments, &preprocessor_flags(compile)))
}

/// Returns the row of [`STAGES`] for a compile to SPIR-V. glslang and Slang are not timed for DXIL,
/// because glslang has none, and Slang calls DXC for it.
fn find_spirv_stage(compile: &Compile) -> Option<(&'static str, &'static str, &'static str)> {
    if compile.target() != Target::Spirv {
        return None;
    }
    let wanted = compile.profile_prefix()?;
    STAGES.into_iter().find(|&(prefix, ..)| prefix == wanted)
}

/// Returns each `-D` and `-I` of a compile, joined to its value as in `-DNAME`.
fn preprocessor_flags(compile: &Compile) -> Vec<String> {
    let mut flags = Vec::new();
    let mut arguments = compile.arguments.iter();
    while let Some(argument) = arguments.next() {
        if argument == "-D" || argument == "-I" {
            if let Some(value) = arguments.next() {
                flags.push(format!("{argument}{value}"));
            }
        } else if argument.starts_with("-D") || argument.starts_with("-I") {
            flags.push(argument.clone());
        }
    }
    flags
}

fn join(first: &[&str], rest: &[String]) -> Vec<String> {
    let mut arguments: Vec<String> = first.iter().copied().map(String::from).collect();
    arguments.extend_from_slice(rest);
    arguments
}

//! What the flags have said, and the command that they add up to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::compile::Task;
use super::outputs::{Kind, Outputs};
use super::permute::{self, Axis};
use super::render::Style;
use super::{collisions, layout};
use crate::base::Result;
use crate::driver::flags::usage;
use crate::driver::{Goal, Job, Report, Request};
use crate::layout::Configuration;
use crate::target::{DebugLevel, Target};

pub enum Command {
    Print(String),
    Compile(Task),
    Batch(Vec<Task>),
    Check(Vec<PathBuf>, Box<Job>),
    Layout(PathBuf, Box<Job>, Vec<Configuration>),
}

#[derive(Default)]
pub struct Invocation {
    pub request: Request,
    pub outputs: Outputs,
    pub style: Style,
    /// From `--emit` or `-P`, until the command is known.
    pub goal: Option<Goal>,
    /// `-o` or `--out-dir`, which DXC does not have.
    pub is_short_form: bool,
    pub preprocessed_path: Option<PathBuf>,
    pub wants_depfile: bool,
    /// The files that `@` has named.
    pub response_files: Vec<PathBuf>,
    /// What is doubtful about the command line itself.
    pub warnings: Vec<Report>,
    pub axes: Vec<Axis>,
    /// 0 is one for each core.
    pub threads: usize,
    pub watch: bool,
    pub layout: layout::Request,
    /// The text of `--help` or `--version`.
    pub answer: Option<String>,
}

impl Invocation {
    /// Whether any flag asks for what only a compile makes.
    pub fn names_output(&self) -> bool {
        self.goal.is_some()
            || !self.outputs.is_empty()
            || self.wants_depfile
            || !self.axes.is_empty()
    }

    pub fn check(&self, files: Vec<PathBuf>) -> Result<Command> {
        self.layout.require_unused()?;
        if files.is_empty() {
            return Err(usage("`hlslc check` needs a file").into());
        }
        if self.names_output() {
            return Err(usage(
                "`hlslc check` writes nothing, so it takes no flag that names an output",
            )
            .into());
        }
        Ok(Command::Check(files, self.request.job(Goal::Check)?.into()))
    }

    pub fn compile(&mut self, files: Vec<PathBuf>) -> Result<Command> {
        self.layout.require_unused()?;
        let first = match &files[..] {
            _ if self.watch => return Err(usage("`--watch` goes with `hlslc check`").into()),
            [] => {
                return Err(usage("no shader is named")
                    .help("`hlslc --help` shows how to compile one")
                    .into());
            }
            [first, second, ..] if !self.outputs.has_folder() => {
                let message = format!(
                    "both `{}` and `{}` are named as the shader",
                    first.display(),
                    second.display()
                );
                return Err(usage(message)
                    .help("to compile several, name a folder with `--out-dir`")
                    .into());
            }
            [first, ..] => first,
        };
        if self.is_short_form && self.goal == Some(Goal::Preprocessed) {
            return Err(usage("`-P` makes no binary for `-o` or `--out-dir`")
                .help("name its output with `-Fi`")
                .into());
        }
        self.request.infers_entry = self.is_short_form;
        self.choose_target()?;
        self.choose_outputs(first)?;
        self.request.job(Goal::Check)?;
        if files.len() == 1 && self.axes.is_empty() {
            let task = Task::new(first.clone(), Vec::new(), self);
            collisions::check_command_line(std::slice::from_ref(&task), self)?;
            return Ok(Command::Compile(task));
        }
        if self.outputs.prints_text() {
            return Err(usage("there is no place for the outputs")
                .help("name a folder with `--out-dir`")
                .into());
        }
        let (combinations, mut tasks) =
            (permute::combinations(&self.axes, files.len())?, Vec::new());
        for file in files {
            tasks.extend(
                combinations
                    .iter()
                    .map(|settings| Task::new(file.clone(), settings.clone(), self)),
            );
        }
        collisions::check_command_line(&tasks, self)?;
        Ok(Command::Batch(tasks))
    }

    /// DXC pays no heed to an output's extension, so a command line that it would take has only `-spirv` to go by.
    fn choose_target(&mut self) -> Result<()> {
        let is_dxcs = !self.is_short_form && self.request.has("-T");
        let Some(path) = self.outputs.file(Kind::Binary).filter(|_| !is_dxcs) else {
            return Ok(());
        };
        let extension = path
            .extension()
            .and_then(OsStr::to_str)
            .map(str::to_lowercase);
        match (extension.as_deref(), self.request.options.target) {
            (Some("spv"), Target::Dxil) => self.request.set("-spirv", &[]),
            (Some("dxil" | "cso"), Target::Spirv) => Err(usage(format!(
                "`{}` is a name for DXIL, and `-spirv` asks for SPIR-V",
                path.display()
            ))
            .into()),
            (Some(other), Target::Dxil)
                if self.is_short_form && !matches!(other, "dxil" | "cso") =>
            {
                let fault = usage(format!(
                    "the extension of `{}` does not tell the target",
                    path.display()
                ));
                Err(fault.help("use `.spv` for Vulkan, or `.dxil` or `.cso` for Direct3D; `-Fo` takes any name").into())
            }
            _ => Ok(()),
        }
    }

    /// Settles which files are written, and how far the compile must go for them.
    fn choose_outputs(&mut self, source: &Path) -> Result<()> {
        let Invocation {
            request, outputs, ..
        } = self;
        if self.goal == Some(Goal::Preprocessed) {
            outputs.retain(|kind| matches!(kind, Kind::Reports | Kind::Depfile));
            outputs.name(
                Kind::Text,
                self.preprocessed_path
                    .take()
                    .unwrap_or_else(|| source.with_extension("i")),
            );
        }
        if self.wants_depfile && !outputs.has(Kind::Depfile) {
            outputs.depfile_beside_output =
                self.is_short_form || outputs.has_folder() || !self.axes.is_empty();
            outputs.name(Kind::Depfile, source.with_extension("d"));
        }
        if outputs.extracts_root_signature {
            let place = outputs
                .file(Kind::Binary)
                .ok_or_else(|| usage("`-extractrootsignature` needs `-Fo`"))?;
            outputs.name(Kind::RootSignature, place.to_owned());
            outputs.retain(|kind| kind != Kind::Binary);
        }
        if outputs.has(Kind::Depfile)
            && outputs
                .kinds()
                .all(|kind| !kind.needs_binary() && kind != Kind::Text)
        {
            // A build that asks for nothing else may be leaving out flags that only a compile needs, as DXC allows.
            outputs.only_dependencies = true;
        }
        let wants_text = outputs.prints_text() || outputs.has(Kind::Text);
        let goal = *self.goal.get_or_insert(if wants_text {
            Goal::Assembly
        } else {
            Goal::Binary
        });
        for kind in outputs.kinds() {
            let (flag, options) = (kind.flag(), &mut request.options);
            options.extras |= kind.extras();
            if kind.needs_binary() && !matches!(goal, Goal::Binary | Goal::Assembly) {
                let fault = usage(format!(
                    "this `--emit` stops before there is anything for `{flag}`"
                ));
                return Err(fault.help("`-Fc` saves the text").into());
            }
            if kind.needs_dxil() && options.target == Target::Spirv {
                return Err(usage(format!(
                    "`{flag}` writes a part of DXIL, and the target is SPIR-V"
                ))
                .into());
            }
            if kind == Kind::Pdb && options.debug.level == DebugLevel::None {
                return Err(usage("`-Fd` needs `-Zi` or `-Zs`").into());
            }
        }
        request.parts_debug |= outputs.has(Kind::Pdb);
        self.goal = Some(if outputs.only_dependencies {
            Goal::Preprocessed
        } else {
            goal
        });
        Ok(())
    }
}

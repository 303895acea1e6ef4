//! What the flags have said, and the command that they add up to.

use std::path::PathBuf;

use super::layout;
use super::render::Style;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::driver::{Goal, Job, WarningFlags};
use crate::layout::Configuration;
use crate::target::{DebugLevel, LanguageVersion, Options, Profile, ProfileKind, ShaderModel, SpirvDebug, Target};

pub enum Command {
    Print(String),
    Compile(PathBuf, Job),
    Check(Vec<PathBuf>, Job),
    Layout(PathBuf, Job, Vec<Configuration>),
}

pub struct Invocation {
    pub options: Options,
    pub has_profile: bool,
    pub warnings: WarningFlags,
    pub error_limit: usize,
    pub style: Style,
    /// From `--emit` or `-P`.
    pub goal: Option<Goal>,
    pub binary_path: Option<PathBuf>,
    pub text_path: Option<PathBuf>,
    pub preprocessed_path: Option<PathBuf>,
    pub strip_debug: bool,
    pub watch: bool,
    pub layout: layout::Request,
    /// The text of `--help` or `--version`.
    pub answer: Option<String>,
}

impl Default for Invocation {
    /// Without `-T`, a file is read as a library, which may use anything.
    fn default() -> Self {
        Invocation {
            options: Options::new(Target::Dxil, Profile { kind: ProfileKind::Library, model: ShaderModel::NEWEST }),
            has_profile: false,
            warnings: WarningFlags::default(),
            error_limit: 20,
            style: Style::default(),
            goal: None,
            binary_path: None,
            text_path: None,
            preprocessed_path: None,
            strip_debug: false,
            watch: false,
            layout: layout::Request::default(),
            answer: None,
        }
    }
}

pub fn usage(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::CommandLine, Span::NONE, message)
}

impl Invocation {
    pub fn job(&self, goal: Goal) -> Result<Job> {
        if goal != Goal::Layout {
            self.layout.require_unused()?;
        }
        let Options { native_16bit, profile, version, .. } = self.options;
        if native_16bit && (profile.model < ShaderModel(2) || version < LanguageVersion::V2018) {
            return Err(usage("`-enable-16bit-types` needs shader model 6.2 and `-HV 2018`, or later ones").into());
        }
        let mut options = self.options.clone();
        let debug = &mut options.debug;
        if debug.level == DebugLevel::Full {
            debug.embed |= !self.strip_debug;
            if debug.spirv.is_empty() {
                debug.spirv = SpirvDebug::all() - SpirvDebug::VULKAN;
            }
        }
        Ok(Job { options, warnings: self.warnings.clone(), goal, error_limit: self.error_limit })
    }

    pub fn check(&self, files: Vec<PathBuf>) -> Result<Command> {
        if files.is_empty() {
            return Err(usage("`hlslc check` needs a file").into());
        }
        if self.goal.is_some() || self.binary_path.is_some() || self.text_path.is_some() {
            return Err(usage("`hlslc check` writes nothing, so it takes no flag that names an output").into());
        }
        Ok(Command::Check(files, self.job(Goal::Check)?))
    }

    pub fn compile(&mut self, files: Vec<PathBuf>) -> Result<Command> {
        let file = match &files[..] {
            _ if self.watch => return Err(usage("`--watch` goes with `hlslc check`").into()),
            [file] => file.clone(),
            [] => return Err(usage("no shader is named").help("`hlslc --help` shows how to compile one").into()),
            [first, second, ..] => {
                let message = format!("both `{}` and `{}` are named as the shader", first.display(), second.display());
                return Err(usage(message).into());
            }
        };
        let wants_only_binary = self.binary_path.is_some() && self.text_path.is_none();
        let goal = self.goal.unwrap_or(if wants_only_binary { Goal::Binary } else { Goal::Assembly });
        if !self.has_profile && !matches!(goal, Goal::Preprocessed | Goal::Tokens | Goal::Ast) {
            return Err(usage("no profile is named")
                .help("name the stage and the shader model, as in `-T ps_6_0`")
                .into());
        }
        if goal == Goal::Preprocessed {
            self.binary_path = None;
            self.text_path = Some(self.preprocessed_path.take().unwrap_or_else(|| file.with_extension("i")));
        } else if self.binary_path.is_some() && !matches!(goal, Goal::Binary | Goal::Assembly) {
            return Err(usage("this `--emit` stops before there is anything for `-Fo`")
                .help("`-Fc` saves the text")
                .into());
        }
        Ok(Command::Compile(file, self.job(goal)?))
    }
}

//! The command's main job: compiling shaders to files.
//!
//! This file settles what the flags leave open, namely the target and the outputs, and makes a
//! [`Task`] for each shader and permutation. Every mistake in the command line is found here,
//! before anything is compiled.

pub mod batch;
mod collisions;
mod entries;
mod parallel;
pub mod permute;
mod task;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::task::{Task, write_unless_read};
use super::Command;
use super::arguments::{Invocation, LastStage};
use super::outputs::OutputKind;
use crate::base::Result;
use crate::driver::flags::usage_error;
use crate::target::{DebugLevel, Extras, Target};

/// The command that compiles `shaders`.
pub fn plan(shaders: Vec<PathBuf>, invocation: &mut Invocation) -> Result<Command> {
    let first = first_shader(&shaders, invocation)?;
    redirect_output_to_text(invocation);
    if invocation.is_short_form
        && invocation.last_stage == Some(LastStage::Preprocessed)
        && invocation.outputs.has(OutputKind::Binary)
    {
        let error = usage_error("`-P` makes no binary for `--out-dir`");
        return Err(error.help("name its output with `-o` or `-Fi`").into());
    }
    if invocation.reads_container
        && !matches!(invocation.last_stage, None | Some(LastStage::Assembly))
    {
        return Err(
            usage_error("`-dumpbin` reads no source, so it has no earlier stage to show").into(),
        );
    }
    invocation.outputs.verifies_root_signature = invocation.request.has("-verifyrootsignature");
    invocation.request.infers_entry = invocation.is_short_form;
    choose_target(invocation)?;
    add_implied_outputs(first, invocation)?;
    request_outputs(invocation)?;
    invocation.request.job()?;

    if invocation.builds_all_entries && (invocation.request.has("-E") || invocation.reads_container)
    {
        let flag = if invocation.reads_container {
            "-dumpbin"
        } else {
            "-E"
        };
        return Err(usage_error(format!("`--all-entries` does not go with `{flag}`")).into());
    }

    let is_batch =
        shaders.len() > 1 || !invocation.axes.is_empty() || invocation.builds_all_entries;
    if is_batch && invocation.outputs.prints_text() {
        let error = usage_error("there is no place for the outputs");
        return Err(error.help("name a folder with `--out-dir`").into());
    }
    let permutations = permute::combinations(&invocation.axes, shaders.len())?;
    let invocation = Arc::new(invocation.clone());
    let mut tasks = Vec::new();
    for shader in &shaders {
        for settings in &permutations {
            tasks.push(Task::new(
                shader.clone(),
                settings.clone(),
                None,
                Arc::clone(&invocation),
            ));
        }
    }
    check_planned(&tasks)?;
    Ok(if is_batch {
        Command::Batch(tasks)
    } else {
        Command::Compile(tasks.remove(0))
    })
}

/// Fails if the tasks would write over each other or over their inputs. Under `--all-entries` the
/// outputs have no names yet, so the batch checks that later.
pub fn check_planned(tasks: &[Task]) -> Result<()> {
    if tasks.iter().any(|task| task.invocation.builds_all_entries) {
        return Ok(());
    }
    collisions::check_batch(tasks)
}

/// The first of the shaders. There must be one, and only a folder has room for more.
fn first_shader<'s>(shaders: &'s [PathBuf], invocation: &Invocation) -> Result<&'s Path> {
    let error = match shaders {
        [] => usage_error("no shader is named").help("`hlslc --help` shows how to compile one"),
        [first, second, ..] if !invocation.outputs.has_folder() => {
            let message = format!(
                "both `{}` and `{}` are named as the shader",
                first.display(),
                second.display()
            );
            usage_error(message).help("to compile several, name a folder with `--out-dir`")
        }
        [first, ..] => return Ok(first),
    };
    Err(error.into())
}

/// Under `--emit` or `-P`, makes the file of `-o` the one for the text. The assembly is the
/// exception if that file is named as a binary is, since such a compile makes both.
fn redirect_output_to_text(invocation: &mut Invocation) {
    let outputs = &mut invocation.outputs;
    let (Some(stage), Some(path)) = (invocation.last_stage, outputs.file(OutputKind::Binary))
    else {
        return;
    };
    let path = path.to_owned();
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_binary = matches!(extension.to_str(), Some("spv" | "dxil" | "cso"));
    if !invocation.is_short_form || (is_binary && stage == LastStage::Assembly) {
        return;
    }

    outputs.retain(|kind| kind != OutputKind::Binary);
    if stage == LastStage::Preprocessed {
        invocation.preprocessed_path = Some(path);
    } else {
        outputs.name(OutputKind::Text, path);
    }
}

/// Takes the target from the binary's extension. DXC pays no heed to that, so a command line that
/// DXC would take has only `-spirv` to go by.
fn choose_target(invocation: &mut Invocation) -> Result<()> {
    if !invocation.is_short_form && invocation.request.has("-T") {
        return Ok(());
    }
    let Some(path) = invocation.outputs.file(OutputKind::Binary) else {
        return Ok(());
    };
    let Some(extension) = path.extension().and_then(OsStr::to_str) else {
        return Ok(());
    };
    let path = path.display();
    let error = match (
        extension.to_lowercase().as_str(),
        invocation.request.options.target,
    ) {
        ("spv", Target::Dxil) => return invocation.request.set("-spirv", &[]),
        ("dxil" | "cso", Target::Dxil) => return Ok(()),
        ("dxil" | "cso", Target::Spirv) => usage_error(format!(
            "`{path}` is a name for DXIL, and `-spirv` asks for SPIR-V"
        )),
        (_, Target::Dxil) if invocation.is_short_form => {
            let help =
                "use `.spv` for Vulkan, or `.dxil` or `.cso` for Direct3D; `-Fo` takes any name";
            usage_error(format!(
                "the extension of `{path}` does not tell the target"
            ))
            .help(help)
        }
        _ => return Ok(()),
    };
    Err(error.into())
}

/// Names the files that `-P`, `-MD` and `-extractrootsignature` ask for without naming them.
fn add_implied_outputs(shader: &Path, invocation: &mut Invocation) -> Result<()> {
    let outputs = &mut invocation.outputs;
    if invocation.last_stage == Some(LastStage::Preprocessed) {
        let path = invocation.preprocessed_path.take();
        outputs.retain(|kind| matches!(kind, OutputKind::Log | OutputKind::Depfile));
        outputs.name(
            OutputKind::Text,
            path.unwrap_or_else(|| shader.with_extension("i")),
        );
    }
    if invocation.wants_depfile && !outputs.has(OutputKind::Depfile) {
        outputs.depfile_beside_output = invocation.is_short_form
            || outputs.has_folder()
            || !invocation.axes.is_empty()
            || invocation.builds_all_entries
            || invocation.job_line.is_some();
        outputs.name(OutputKind::Depfile, shader.with_extension("d"));
    }
    if outputs.extracts_root_signature {
        let Some(path) = outputs.file(OutputKind::Binary) else {
            return Err(usage_error("`-extractrootsignature` needs `-Fo`").into());
        };
        outputs.name(OutputKind::RootSignature, path.to_owned());
        outputs.retain(|kind| kind != OutputKind::Binary);
    }

    // A build that asks only for a depfile may leave out flags that a compile needs, as DXC allows.
    let needs_compile = outputs
        .kinds()
        .any(|kind| kind.needs_binary() || kind == OutputKind::Text);
    if outputs.has(OutputKind::Depfile) && !needs_compile {
        outputs.only_dependencies = true;
    }
    Ok(())
}

/// Asks the compile for what each output needs, and fails if it cannot be made.
fn request_outputs(invocation: &mut Invocation) -> Result<()> {
    let Invocation {
        request,
        outputs,
        last_stage,
        reads_container,
        ..
    } = invocation;
    let options = &mut request.options;
    let makes_binary = matches!(last_stage, None | Some(LastStage::Assembly));
    for kind in outputs.kinds() {
        let flag = kind.flag();
        if kind.needs_binary() && !makes_binary {
            let error = usage_error(format!(
                "this `--emit` stops before there is anything for `{flag}`"
            ));
            return Err(error.help("`-Fc` saves the text").into());
        }
        if kind.needs_dxil() && options.target == Target::Spirv {
            return Err(usage_error(format!(
                "`{flag}` writes a part of DXIL, and the target is SPIR-V"
            ))
            .into());
        }
        if kind == OutputKind::Pdb && options.debug.level == DebugLevel::None && !*reads_container {
            return Err(usage_error("`-Fd` needs `-Zi` or `-Zs`").into());
        }
        options.extras |= kind.extras();
    }
    if outputs.prints_text() {
        options.extras |= Extras::ASSEMBLY;
    }
    request.separates_debug_info |= outputs.has(OutputKind::Pdb);
    if outputs.only_dependencies {
        *last_stage = Some(LastStage::Preprocessed);
    }
    Ok(())
}

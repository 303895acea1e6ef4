//! Keeps an output from replacing an input or another output, however their paths are spelled.
//!
//! The shaders and the outputs are compared before anything is compiled. The includes are known
//! only afterwards, so they are compared just before the files are written.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Task;
use crate::base::files::Disk;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::cli::outputs::OutputKind;
use crate::cli::outputs::destination::{Destination, canonical_path, file_id};
use crate::driver::flags::usage_error;
use crate::driver::{self, Caches};

/// Fails if one of the tasks would write over a file that the command line names.
pub fn check_batch(tasks: &[Task]) -> Result<()> {
    let outputs = tasks.iter().flat_map(|task| &task.outputs);
    let outputs: Vec<&Path> = outputs.map(|output| output.path.as_path()).collect();
    // One stored container may be edited in place. `Task` checks that only the binary replaces it.
    let may_replace_source = matches!(tasks, [only] if only.invocation.reads_container);
    if !may_replace_source
        && let Some(source) = replaced_input(&outputs, tasks.iter().map(|task| &task.source))
    {
        let message = format!("`{}` is both the shader and an output", source.display());
        return Err(usage_error(message).into());
    }
    let response_files = tasks
        .iter()
        .flat_map(|task| &task.invocation.response_files);
    if let Some(file) = replaced_input(
        &outputs,
        IndexSet::<_>::from_iter(response_files).into_iter(),
    ) {
        let message = format!("`{}` is both a response file and an output", file.display());
        return Err(usage_error(message).into());
    }
    if outputs.len() > 1 {
        check_outputs_differ(tasks)?;
    }
    Ok(())
}

/// Fails if two outputs, of one task or of two, are the same file.
fn check_outputs_differ(tasks: &[Task]) -> Result<()> {
    let mut writers: FxHashMap<PathBuf, &Task> = FxHashMap::default();
    let mut paths = CanonicalPaths::default();
    for task in tasks {
        for output in &task.outputs {
            // A PDB in a folder is named by its shader's hash, so two of one name are identical.
            if output.kind == OutputKind::Pdb && output.is_in_folder {
                continue;
            }
            let Some(path) = paths.of_output(&output.path) else {
                continue;
            };
            let writers = match writers.insert(path, task) {
                None => continue,
                Some(other) if std::ptr::eq(other, task) => "two flags".into(),
                Some(other) => format!("both {} and {}", other.title(), task.title()),
            };
            return Err(
                usage_error(format!("{writers} would write `{}`", output.path.display())).into(),
            );
        }
    }
    Ok(())
}

/// Gives one spelling for all the paths to a file. It remembers each folder, because a batch writes
/// many files into a few folders, and resolving one takes several system calls.
#[derive(Default)]
struct CanonicalPaths {
    folders: FxHashMap<PathBuf, PathBuf>,
}

impl CanonicalPaths {
    /// The result is `None` for a stream such as `/dev/null`, which any number of outputs may
    /// share.
    fn of_output(&mut self, path: &Path) -> Option<PathBuf> {
        let Destination::File { path, .. } = Destination::of(path) else {
            return None;
        };
        let folder = path.parent()?;
        let folder = self
            .folders
            .entry(folder.to_owned())
            .or_insert_with(|| canonical_path(folder));
        let mut canonical = folder.join(path.file_name()?);
        // The usual file systems of these two ignore case.
        if cfg!(any(windows, target_os = "macos")) {
            canonical.as_mut_os_string().make_ascii_lowercase();
        }
        Some(canonical)
    }
}

/// Fails if one of `outputs` is among the files that a compile has `read`.
pub fn check_includes(outputs: &[&Path], read: &[PathBuf]) -> Result<()> {
    let Some(input) = replaced_input(outputs, read.iter()) else {
        return Ok(());
    };
    let message = format!("`{}` is both an input and an output", input.display());
    let error = Diagnostic::error(Code::CannotWrite, Span::NONE, message);
    Err(error.help("give the output another name").into())
}

/// Fails if one task's header would replace another task's include.
///
/// In a batch, `-Fh ./` makes `a.h` from `a.hlsl`, and another shader may include a file of that
/// name. So when such a header exists already, every shader is preprocessed before any is compiled.
pub fn check_headers_of_batch(tasks: &[Task], caches: &Caches) -> Result<()> {
    let mut headers = Vec::new();
    for output in tasks.iter().flat_map(|task| &task.outputs) {
        if output.kind == OutputKind::Header && output.path.exists() {
            headers.push(output.path.as_path());
        }
    }
    if headers.is_empty() || tasks.iter().all(|task| task.source == tasks[0].source) {
        return Ok(());
    }
    let mut read = Vec::new();
    for task in tasks {
        let job = task.request()?.job()?;
        read.extend(driver::preprocess(&task.source, &job, &Disk, caches, |_| ()).paths);
    }
    check_includes(&headers, &read)
}

/// The first of `inputs` that is the same file as one of `outputs`.
fn replaced_input<'i>(
    outputs: &[&Path],
    mut inputs: impl ExactSizeIterator<Item = &'i PathBuf>,
) -> Option<&'i PathBuf> {
    // Each file costs a system call, so neither side is looked at if the other is empty.
    if inputs.len() == 0 {
        return None;
    }
    let existing: FxHashSet<_> = outputs.iter().filter_map(|path| file_id(path)).collect();
    if existing.is_empty() {
        return None;
    }
    inputs.find(|input| file_id(input).is_some_and(|id| existing.contains(&id)))
}

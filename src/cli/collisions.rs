//! Keeps an output from replacing an input or another output, however their paths are spelled.
//!
//! The shaders and the outputs are compared before anything is compiled. The includes are known only afterwards, so they
//! are compared just before the files are written.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::Task;
use super::destination::{Destination, canonical_path, file_id};
use super::invocation::Invocation;
use super::outputs::Kind;
use crate::base::files::Disk;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::driver::flags::usage;
use crate::driver::{Goal, Session};

/// Fails if one of the tasks would write over a file that the command line names.
pub fn check_command_line(tasks: &[Task], invocation: &Invocation) -> Result<()> {
    let outputs = || {
        tasks
            .iter()
            .flat_map(|task| &task.places)
            .map(|place| place.path.as_path())
    };
    if let Some(source) = replaced_input(outputs(), tasks.iter().map(|task| &task.source)) {
        return Err(usage(format!(
            "`{}` is both the shader and an output",
            source.display()
        ))
        .into());
    }
    if let Some(file) = replaced_input(outputs(), &invocation.response_files) {
        return Err(usage(format!(
            "`{}` is both a response file and an output",
            file.display()
        ))
        .into());
    }
    if outputs().count() > 1 {
        check_outputs_differ(tasks)?;
    }
    Ok(())
}

fn check_outputs_differ(tasks: &[Task]) -> Result<()> {
    let mut writers = FxHashMap::default();
    // A batch writes many files into a few folders, and resolving a folder takes several system calls.
    let mut folders: FxHashMap<PathBuf, PathBuf> = FxHashMap::default();
    for task in tasks {
        for place in &task.places {
            // A PDB in a folder is named by its shader's hash, so two of one name have the same contents.
            if place.kind == Kind::Pdb && place.is_in_folder {
                continue;
            }
            let Destination::File { path, .. } = Destination::of(&place.path) else {
                continue;
            };
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
                continue;
            };
            let mut key = folders
                .entry(folder.to_owned())
                .or_insert_with(|| canonical_path(folder))
                .join(name);
            if cfg!(any(windows, target_os = "macos")) {
                key.as_mut_os_string().make_ascii_lowercase();
            }
            if let Some(other) = writers.insert(key, task) {
                let who = if std::ptr::eq(other, task) {
                    "two flags".into()
                } else {
                    format!("both {} and {}", other.title(), task.title())
                };
                return Err(usage(format!("{who} would write `{}`", place.path.display())).into());
            }
        }
    }
    Ok(())
}

/// Fails if one of `outputs` is among the files that a compile has read.
pub fn check_includes<'p>(
    outputs: impl IntoIterator<Item = &'p Path>,
    read: &[PathBuf],
) -> Result<()> {
    match replaced_input(outputs, read) {
        Some(input) => {
            let message = format!("`{}` is both an input and an output", input.display());
            Err(Diagnostic::error(Code::CannotWrite, Span::NONE, message)
                .help("give the output another name")
                .into())
        }
        None => Ok(()),
    }
}

/// In a batch, `-Fh ./` makes `a.h` from `a.hlsl`, and another shader may include a file of that name. So when such a
/// header exists already, every shader is preprocessed before any is compiled.
pub fn check_headers_of_batch(tasks: &[Task], invocation: &Invocation) -> Result<()> {
    let places = tasks.iter().flat_map(|task| &task.places);
    let headers: Vec<&Path> = places
        .filter(|place| place.kind == Kind::Header && place.path.exists())
        .map(|place| place.path.as_path())
        .collect();
    if headers.is_empty() || tasks.iter().all(|task| task.source == tasks[0].source) {
        return Ok(());
    }
    let mut read = Vec::new();
    for task in tasks {
        let job = task.request(invocation)?.job(Goal::Preprocessed)?;
        read.extend(Session::default().compile(&task.source, &job, &Disk).paths);
    }
    check_includes(headers, &read)
}

/// The first of `inputs` that is the same file as one of `outputs`.
fn replaced_input<'o, 'i>(
    outputs: impl IntoIterator<Item = &'o Path>,
    inputs: impl IntoIterator<Item = &'i PathBuf>,
) -> Option<&'i PathBuf> {
    let mut inputs = inputs.into_iter().peekable();
    inputs.peek()?;
    let existing: FxHashSet<_> = outputs.into_iter().filter_map(file_id).collect();
    if existing.is_empty() {
        return None;
    }
    inputs.find(|input| file_id(input).is_some_and(|id| existing.contains(&id)))
}

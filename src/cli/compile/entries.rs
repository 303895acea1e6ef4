//! `--all-entries`: replaces each task with one for each entry point of its file.
//!
//! The entry points are known only once the file has been checked, and may differ among its
//! permutations. So this is a first round of the batch, before anything is written.

use std::sync::Arc;

use super::Task;
use super::parallel::Runner;
use crate::base::Result;
use crate::base::files::Disk;
use crate::driver::{self, Caches};
use crate::sema::entry::{self, FoundEntry};

/// Returns the tasks of the batch, in which each that asks for all entry points has been replaced.
pub fn expand(runner: &Runner) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    runner.run(entry_points, |task, found| {
        let found = found.unwrap_or_default();
        // If the file has an error or no entry point, an ordinary compile says so.
        if found.is_empty() {
            tasks.push(task.clone());
        }
        for entry in found {
            let invocation = Arc::clone(&task.invocation);
            let (source, settings) = (task.source.clone(), task.settings.clone());
            tasks.push(Task::new(source, settings, Some(entry), invocation));
        }
    })?;
    Ok(tasks)
}

/// The entry points that a task asks for. There are none unless it asks for all.
fn entry_points(task: &Task, caches: &Caches) -> Vec<FoundEntry> {
    let Ok(request) = task.request() else {
        return Vec::new();
    };
    let Ok(job) = request.job() else {
        return Vec::new();
    };
    let stage = job.options.profile.stage();
    // A library has all of its file's entry points already.
    let is_library = request.has("-T") && stage.is_none();
    if !task.invocation.builds_all_entries || is_library {
        return Vec::new();
    }
    let checked = driver::stages::Checked::from_file(&task.source, &job.options, &Disk, caches);
    match checked.program() {
        Some(program) => entry::choose_all(&entry::candidates(program, checked.symbols()), stage),
        None => Vec::new(),
    }
}

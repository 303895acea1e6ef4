//! `--all-entries`: replaces each task with one for each entry point of its file.
//!
//! The entry points are known only once the file has been checked, and may differ among its
//! permutations. So this is a first round of the batch, before anything is written.

use std::sync::Arc;

use super::Task;
use super::parallel::Runner;
use crate::base::Result;
use crate::base::files::Disk;
use crate::driver::Caches;
use crate::driver::stages::Checked;
use crate::sema::entry::{self, FoundEntry};

/// Returns the tasks of the batch, in which each that asks for all entry points has been replaced.
pub fn expand(runner: &Runner) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    runner.run(entry_points, |task, found| {
        let Ok(Some(found)) = found else {
            tasks.push(task.clone());
            return;
        };
        for entry in found {
            let invocation = Arc::clone(&task.invocation);
            let (source, settings) = (task.source.clone(), task.settings.clone());
            tasks.push(Task::new(source, settings, Some(entry), invocation));
        }
    })?;
    Ok(tasks)
}

/// The entry points that a task asks for, or `None` if it is to run as it is. That is also how a
/// file with an error, or with no entry point at all, gets its message.
fn entry_points(task: &Task, caches: &Caches) -> Option<Vec<FoundEntry>> {
    let request = task.request().ok()?;
    let options = request.job().ok()?.options;
    let stage = options.profile.stage();
    // A library has all of its file's entry points already.
    let is_library = request.has("-T") && stage.is_none();
    if !task.invocation.builds_all_entries || is_library {
        return None;
    }

    let checked = Checked::from_file(&task.source, &options, &Disk, caches);
    let candidates = entry::candidates(checked.program()?, checked.symbols());
    let entries = entry::choose_all(&candidates, stage);
    let has_any = !entries.is_empty() || !entry::choose_all(&candidates, None).is_empty();
    has_any.then_some(entries)
}

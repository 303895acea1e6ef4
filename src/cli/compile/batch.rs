//! Many compiles in one command: runs them, and shows their reports and a summary.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::parallel::{Runner, TaskResult};
use super::task::{Finished, Task};
use super::{collisions, entries};
use crate::Compiler;
use crate::base::Result;
use crate::cli::arguments::Invocation;
use crate::cli::outputs::write;
use crate::cli::render::Style;
use crate::cli::{Status, panics};
use crate::driver::reports::text::printable;
use crate::driver::{Report, Reuse};

/// Runs every task, even after one has failed.
pub fn run(mut tasks: Arc<[Task]>, invocation: &Invocation, compiler: &Compiler) -> Result<Status> {
    if tasks.iter().any(|task| task.invocation.builds_all_entries) {
        let runner = Runner {
            tasks: &tasks,
            compiler,
            threads: invocation.threads,
            bar: &ProgressBar::hidden(),
        };
        tasks = entries::expand(&runner)?.into();
        collisions::check_batch(&tasks)?;
    }

    let checked = compiler.workers.run({
        let tasks = Arc::clone(&tasks);
        let caches = Arc::clone(&compiler.caches);
        move || collisions::check_headers_of_batch(&tasks, &caches)
    });
    match checked {
        Ok(result) => result?,
        Err(error) => return Ok(panics::report(&error)),
    }

    let mut log = Log::new(tasks.len(), invocation.style);
    let runner = Runner {
        tasks: &tasks,
        compiler,
        threads: invocation.threads,
        bar: &log.bar.clone(),
    };
    runner.run(Task::run, |task, result| log.add(task, result))?;
    log.finish(tasks.len())
}

/// What a batch shows: a progress bar, the tasks' reports, and a summary.
struct Log<'t> {
    /// The bar is drawn only on a terminal.
    bar: ProgressBar,
    style: Style,
    /// The worst status so far.
    status: Status,
    failures: usize,
    /// How many tasks got the product of an equal one.
    spared: usize,
    /// The reports that have been shown for each source, which its other permutations would repeat.
    shown: FxHashSet<(&'t Path, String)>,
    /// The outputs of permutations, grouped by their source and the hash of their contents.
    identical_outputs: IndexMap<(&'t Path, u64), Vec<&'t Path>>,
}

impl<'t> Log<'t> {
    fn new(task_count: usize, style: Style) -> Self {
        let look = ProgressStyle::with_template("{wide_bar} {pos}/{len}")
            .expect("the template is well formed");
        Log {
            bar: ProgressBar::new(task_count as u64).with_style(look),
            style,
            status: Status::Success,
            failures: 0,
            spared: 0,
            shown: FxHashSet::default(),
            identical_outputs: IndexMap::new(),
        }
    }

    fn add(&mut self, task: &'t Task, result: TaskResult<Finished>) {
        let (mut reports, status) = match result {
            Ok(finished) => {
                if finished.has_succeeded && finished.reuse == Reuse::Reused {
                    self.spared += 1;
                }
                if finished.has_succeeded
                    && let Some(digest) = finished.digest
                {
                    let group = self.identical_outputs.entry((&task.source, digest));
                    group.or_default().push(task.main_output());
                }
                (
                    finished.reports,
                    Status::from_success(finished.has_succeeded),
                )
            }
            Err(error) => (Vec::new(), self.bar.suspend(|| panics::report(&error))),
        };
        self.status = self.status.max(status);

        reports.retain(|report| self.shown.insert((&task.source, report.to_string())));
        if status != Status::Success {
            self.failures += 1;
            reports.push(Report::note(format!("{} failed", task.title())));
        } else if !reports.is_empty() && !task.settings.is_empty() {
            reports.push(Report::note(format!("first seen in {}", task.title())));
        }
        if !reports.is_empty() {
            self.bar.suspend(|| task.invocation.style.show(&reports));
        }
    }

    /// Prints which permutations are identical, and how many tasks failed.
    fn finish(self, task_count: usize) -> Result<Status> {
        self.bar.finish_and_clear();
        let mut text = String::new();
        for outputs in self.identical_outputs.values() {
            if outputs.len() > 1 {
                let names: Vec<_> = outputs.iter().map(|path| path.to_string_lossy()).collect();
                text += &format!("identical: {}\n", names.join(" = "));
            }
        }
        if !self.identical_outputs.is_empty() {
            let built = task_count - self.failures;
            // Only permutations are compared, so each other task counts as distinct.
            let repeats = self.identical_outputs.values().map(|group| group.len() - 1);
            let distinct = built - repeats.sum::<usize>();
            let spared = self.spared;
            let compiles = if spared == 1 { "compile" } else { "compiles" };
            text += &format!("{built} built, {distinct} distinct, {spared} {compiles} spared\n");
        }
        write::print(printable(&text).as_bytes())?;

        if self.failures > 0 {
            let message = format!("{} of {task_count} compiles failed", self.failures);
            self.style.show(&[Report::note(message)]);
        }
        Ok(self.status)
    }
}

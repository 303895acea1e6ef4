//! Many compiles on all cores.
//!
//! A thread for each core takes the next task and runs it on a worker. The main thread shows the
//! results in the order of the command line, whichever finishes first, so the output of a batch is
//! the same on every run.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use rustc_hash::FxHashSet;

use super::collisions;
use super::task::{Finished, Task};
use crate::Compiler;
use crate::base::Result;
use crate::cli::arguments::Invocation;
use crate::cli::outputs::write;
use crate::cli::render::Style;
use crate::cli::{Status, panics};
use crate::driver::flags::usage_error;
use crate::driver::reports::text::printable;
use crate::driver::{Report, WorkerError};

type TaskResult = std::result::Result<Finished, WorkerError>;

/// Runs every task, even after one has failed.
pub fn run(tasks: Arc<[Task]>, invocation: Arc<Invocation>, compiler: &Compiler) -> Result<Status> {
    let checked = compiler.workers.run({
        let tasks = Arc::clone(&tasks);
        let invocation = Arc::clone(&invocation);
        let caches = Arc::clone(&compiler.caches);
        move || collisions::check_headers_of_batch(&tasks, &invocation, &caches)
    });
    match checked {
        Ok(result) => result?,
        Err(error) => return Ok(panics::report(&error)),
    }

    let next_task = AtomicUsize::new(0);
    let run_tasks = |results: mpsc::Sender<(usize, TaskResult)>| {
        loop {
            let index = next_task.fetch_add(1, Ordering::Relaxed);
            if index >= tasks.len() {
                return;
            }
            let tasks = Arc::clone(&tasks);
            let invocation = Arc::clone(&invocation);
            let caches = Arc::clone(&compiler.caches);
            let result = compiler
                .workers
                .run(move || tasks[index].run(&invocation, &caches));
            _ = results.send((index, result));
        }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..thread_count(&invocation).min(tasks.len()) {
            let sender = sender.clone();
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, || run_tasks(sender)) {
                // The threads that have started find no more to do.
                next_task.store(tasks.len(), Ordering::Relaxed);
                let error = usage_error(format!("cannot start threads: {error}"));
                return Err(error.help("ask for fewer with `-j`").into());
            }
        }
        drop(sender);
        show_in_order(&tasks, results, invocation.style)
    })
}

fn thread_count(invocation: &Invocation) -> usize {
    match invocation.threads {
        0 => thread::available_parallelism().map_or(1, NonZero::get),
        threads => threads,
    }
}

/// Shows each result as soon as all those before it have been shown.
fn show_in_order(
    tasks: &[Task],
    results: mpsc::Receiver<(usize, TaskResult)>,
    style: Style,
) -> Result<Status> {
    let mut log = Log::new(tasks.len(), style);
    let mut early_results = BTreeMap::new();
    let mut next_to_show = 0;
    for (index, result) in results {
        log.bar.inc(1);
        early_results.insert(index, result);
        while let Some(result) = early_results.remove(&next_to_show) {
            log.add(&tasks[next_to_show], result);
            next_to_show += 1;
        }
    }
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
            shown: FxHashSet::default(),
            identical_outputs: IndexMap::new(),
        }
    }

    fn add(&mut self, task: &'t Task, result: TaskResult) {
        let (mut reports, status) = match result {
            Ok(finished) => {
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
            self.bar.suspend(|| self.style.show(&reports));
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
            text += &format!("{built} built, {} distinct\n", self.identical_outputs.len());
        }
        write::print(printable(&text).as_bytes())?;

        if self.failures > 0 {
            let message = format!("{} of {task_count} compiles failed", self.failures);
            self.style.show(&[Report::note(message)]);
        }
        Ok(self.status)
    }
}

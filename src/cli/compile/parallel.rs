//! Runs a function on each task of a batch, on all cores.
//!
//! A thread for each core takes the next task and runs it on a worker. The results are handed on in
//! the order of the command line, whichever finishes first, so the output of a batch is the same on
//! every run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::{fs, thread};

use indicatif::ProgressBar;

use super::Task;
use crate::Compiler;
use crate::base::Result;
use crate::driver::flags::usage_error;
use crate::driver::{Caches, WorkerError};

/// What some work on a task gave, unless it panicked.
pub type TaskResult<T> = std::result::Result<T, WorkerError>;

/// The tasks of a batch, and what runs them.
pub struct Runner<'b> {
    pub tasks: &'b Arc<[Task]>,
    pub compiler: &'b Compiler,
    /// The value of `-j`, where 0 means one thread for each core.
    pub threads: usize,
    /// The bar that counts the tasks as they finish.
    pub bar: &'b ProgressBar,
}

impl<'b> Runner<'b> {
    /// Runs `work` on every task. `take` gets each result as soon as it has had all before it.
    pub fn run<T: Send + 'static>(
        &self,
        work: fn(&Task, &Caches) -> T,
        mut take: impl FnMut(&'b Task, TaskResult<T>),
    ) -> Result<()> {
        let order = largest_first(self.tasks);
        let started = AtomicUsize::new(0);
        let run_tasks = |results: mpsc::Sender<(usize, TaskResult<T>)>| {
            while let Some(&index) = order.get(started.fetch_add(1, Ordering::Relaxed)) {
                let tasks = Arc::clone(self.tasks);
                let caches = Arc::clone(&self.compiler.caches);
                let result = self
                    .compiler
                    .workers
                    .run(move || work(&tasks[index], &caches));
                _ = results.send((index, result));
            }
        };

        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..self.thread_count() {
                let sender = sender.clone();
                let spawned = thread::Builder::new().spawn_scoped(scope, || run_tasks(sender));
                if let Err(error) = spawned {
                    // The threads that have started find no more to do.
                    started.store(order.len(), Ordering::Relaxed);
                    let error = usage_error(format!("cannot start threads: {error}"));
                    return Err(error.help("ask for fewer with `-j`").into());
                }
            }
            drop(sender);

            let mut early_results = BTreeMap::new();
            let mut next = 0;
            for (index, result) in results {
                self.bar.inc(1);
                early_results.insert(index, result);
                while let Some(result) = early_results.remove(&next) {
                    take(&self.tasks[next], result);
                    next += 1;
                }
            }
            Ok(())
        })
    }

    fn thread_count(&self) -> usize {
        let wanted = match self.threads {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            threads => threads,
        };
        wanted.min(self.tasks.len())
    }
}

/// The indices of the tasks in the order in which to start them. The largest sources come first, so
/// that no core is left with a long compile at the end. The tasks of one source stay together,
/// where they find each other's work in the caches.
fn largest_first(tasks: &[Task]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..tasks.len());
    order.sort_by_cached_key(|&index| {
        let source = &tasks[index].source;
        let size = fs::metadata(source).map_or(0, |metadata| metadata.len());
        (Reverse(size), source)
    });
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_source_starts_first_and_its_tasks_stay_together() {
        let folder = tempfile::tempdir().unwrap();
        for (name, size) in [("small", 1), ("large", 9), ("also large", 9)] {
            fs::write(folder.path().join(name), " ".repeat(size)).unwrap();
        }
        let tasks = ["small", "large", "missing", "also large", "large"]
            .map(|name| Task::new(folder.path().join(name), Vec::new(), None, Arc::default()));
        assert_eq!(largest_first(&tasks), [3, 1, 4, 0, 2]);
    }
}

//! Many compiles on all cores. Their reports are shown in the order of the command line, whichever finishes first.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::mpsc;

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::iter::{ParallelBridge, ParallelIterator};
use rustc_hash::FxHashSet;

use super::compile::{Finished, Task};
use super::invocation::Invocation;
use super::render::Style;
use super::{Status, collisions, fault, write};
use crate::base::Result;
use crate::base::files::Disk;
use crate::driver::flags::usage;
use crate::driver::text::printable;
use crate::driver::{Report, Session};

pub fn run(tasks: &'static [Task], invocation: &'static Invocation) -> Result<Status> {
    collisions::check_headers_of_batch(tasks, invocation)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(invocation.threads.min(tasks.len()))
        .build();
    let pool = pool.map_err(|error| {
        usage(format!("cannot start threads: {error}")).help("ask for fewer with `-j`")
    })?;
    let (sender, results) = mpsc::channel();
    pool.spawn(move || {
        tasks
            .iter()
            .enumerate()
            .par_bridge()
            .for_each(|(index, task)| {
                _ = sender.send((
                    index,
                    fault::isolate(move || task.run(invocation, &mut Session::default(), &Disk)),
                ));
            })
    });
    let (mut log, mut waiting, mut next) =
        (Log::new(tasks.len(), invocation.style), BTreeMap::new(), 0);
    for (index, result) in results {
        log.bar.inc(1);
        waiting.insert(index, result);
        while let Some(result) = waiting.remove(&next) {
            log.add(&tasks[next], result);
            next += 1;
        }
    }
    log.finish(tasks.len())
}

struct Log<'t> {
    /// It draws only on a terminal.
    bar: ProgressBar,
    style: Style,
    status: Status,
    failures: usize,
    /// The reports that have been shown for each source, which its other permutations would repeat.
    shown: FxHashSet<(&'t Path, String)>,
    /// The outputs of each source, by their contents.
    alike: IndexMap<(&'t Path, u64), Vec<&'t Path>>,
}

impl<'t> Log<'t> {
    fn new(count: usize, style: Style) -> Self {
        let look = ProgressStyle::with_template("{wide_bar} {pos}/{len}")
            .expect("the template is well formed");
        let (bar, (shown, alike)) = (
            ProgressBar::new(count as u64).with_style(look),
            Default::default(),
        );
        Log {
            bar,
            style,
            status: Status::Success,
            failures: 0,
            shown,
            alike,
        }
    }

    fn add(&mut self, task: &'t Task, result: std::result::Result<Finished, String>) {
        let (mut reports, status) = match result {
            Ok(Finished {
                reports,
                succeeded: true,
                digest,
            }) => {
                digest.inspect(|&digest| {
                    self.alike
                        .entry((&task.source, digest))
                        .or_default()
                        .push(task.output())
                });
                (reports, Status::Success)
            }
            Ok(Finished { reports, .. }) => (reports, Status::Failure),
            Err(fault) => {
                self.bar.suspend(|| write::print_error(&fault));
                (Vec::new(), Status::Internal)
            }
        };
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
        self.status = self.status.max(status);
    }

    fn finish(self, count: usize) -> Result<Status> {
        self.bar.finish_and_clear();
        let mut text = String::new();
        for outputs in self.alike.values().filter(|outputs| outputs.len() > 1) {
            let names: Vec<_> = outputs.iter().map(|path| path.to_string_lossy()).collect();
            _ = writeln!(text, "identical: {}", names.join(" = "));
        }
        if !self.alike.is_empty() {
            _ = writeln!(
                text,
                "{} built, {} distinct",
                count - self.failures,
                self.alike.len()
            );
        }
        write::print(printable(&text).as_bytes())?;
        if self.failures > 0 {
            self.style.show(&[Report::note(format!(
                "{} of {count} compiles failed",
                self.failures
            ))]);
        }
        Ok(self.status)
    }
}

//! `hlslc check --watch`: checks each file again whenever something that it depends on changes.
//!
//! The files are polled. A check depends on paths that do not exist too, such as a missing include
//! in a folder that has yet to be made, and the systems' notifications cannot watch those.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::render::Style;
use crate::driver::{Outcome, Report};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A file's time comes from a coarse clock, so it can be this much earlier than the write.
const CLOCK_LAG: Duration = Duration::from_millis(50);

/// What changes when a file is saved.
#[derive(PartialEq, Eq)]
struct Stamp {
    modified: SystemTime,
    length: u64,
}

/// A path that a check read or looked for.
pub struct Dependency {
    pub path: PathBuf,
    /// The file as it was at the check, or `None` if there was none.
    stamp: Option<Stamp>,
}

/// Checks each file, and then again after each change, until the process is stopped.
pub fn watch(files: &[PathBuf], check: impl Fn(&Path) -> Outcome, style: Style) -> ! {
    let check_file = |file: &PathBuf| {
        let started = SystemTime::now() - CLOCK_LAG;
        let outcome = check(file);
        let verdict = if outcome.product.is_some() {
            "has no errors"
        } else {
            "has errors"
        };
        let dependencies = outcome
            .paths
            .into_iter()
            .map(|path| Dependency::new(path, started));
        let dependencies: Vec<Dependency> = dependencies.collect();
        let message = format!("`{}` {verdict}; watching for changes", file.display());
        style.show(&[Report::note(message)]);
        dependencies
    };

    let mut watched: Vec<Vec<Dependency>> = files.iter().map(check_file).collect();
    loop {
        std::thread::sleep(POLL_INTERVAL);
        for (file, dependencies) in files.iter().zip(&mut watched) {
            if dependencies.iter().any(Dependency::has_changed) {
                *dependencies = check_file(file);
            }
        }
    }
}

impl Dependency {
    /// Notes the state of `path` after a check that `started` at that time.
    fn new(path: PathBuf, started: SystemTime) -> Dependency {
        // A file that was saved during the check gets no stamp. The next poll then finds a
        // difference, and checks it again.
        let during_check = started..=SystemTime::now();
        let stamp = stamp(&path).filter(|stamp| !during_check.contains(&stamp.modified));
        Dependency { path, stamp }
    }

    /// Notes the state of a file that is about to be read.
    pub fn before_reading(path: PathBuf) -> Dependency {
        Dependency::new(path, SystemTime::now() - CLOCK_LAG)
    }

    pub fn has_changed(&self) -> bool {
        stamp(&self.path) != self.stamp
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        length: metadata.len(),
    })
}

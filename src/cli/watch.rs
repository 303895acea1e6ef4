//! `hlslc check --watch`.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::Status;
use super::render::Style;
use crate::driver::Report;

const INTERVAL: Duration = Duration::from_millis(100);

/// A file's time comes from a coarse clock, so it can be this much earlier than the write.
const CLOCK_LAG: Duration = Duration::from_millis(50);

/// What changes when a file is saved, made or removed.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Checks each file, and again whenever a path that its last check depended on changes.
pub fn watch(
    files: &[PathBuf],
    check: impl Fn(&Path) -> (Status, Vec<PathBuf>),
    style: Style,
) -> ! {
    let mut watched: Vec<Vec<(PathBuf, Stamp)>> = vec![Vec::new(); files.len()];
    loop {
        for (file, stamps) in files.iter().zip(&mut watched) {
            if !stamps.is_empty() && stamps.iter().all(|(path, last)| stamp(path) == *last) {
                continue;
            }
            let started = SystemTime::now() - CLOCK_LAG;
            let (status, paths) = check(file);
            // A file that was saved while it was being checked is checked again.
            let is_settled = |(modified, _): &(SystemTime, u64)| {
                !(started..=SystemTime::now()).contains(modified)
            };
            *stamps = paths
                .into_iter()
                .map(|path| (path.clone(), stamp(&path).filter(is_settled)))
                .collect();
            let verdict = if status == Status::Success {
                "has no errors"
            } else {
                "has errors"
            };
            style.show(&[Report::note(format!(
                "`{}` {verdict}; watching for changes",
                file.display()
            ))]);
        }
        std::thread::sleep(INTERVAL);
    }
}

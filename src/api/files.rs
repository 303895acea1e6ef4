//! The files of a compile through the library: a source in memory, and a callback for its includes.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::base::files::FileSystem;

/// A file system that holds the main source, and asks `include` for any other file.
pub struct CallerFiles<'a> {
    pub name: &'a Path,
    pub source: &'a [u8],
    pub include: &'a dyn Fn(PathBuf) -> io::Result<Vec<u8>>,
}

impl FileSystem for CallerFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.same_file(path, self.name) {
            Ok(self.source.into())
        } else {
            (self.include)(normalised(path))
        }
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        normalised(first) == normalised(second)
    }
}

/// Resolves `.` and `..` in the text of a path, so that `a/../b.h` is `b.h`. The caller's files
/// need not be on a disk, so no link is followed.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            // A `..` cancels the name before it. One that follows no name, as in `../a.h`, stays.
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

//! Where sources are read from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::limits;

pub trait FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether two paths with the same contents lead to one file, as `#pragma once` must know.
    fn same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    /// Whether a path that could not be read is known to lead to a file. It is not if its folder may not be searched.
    fn is_visible(&self, _path: &Path) -> bool {
        true
    }

    /// The names in a folder, to suggest one when an include is missing.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

pub struct Disk;

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // A device or a pipe may never end, so one byte past the limit is all that is read.
        let most = limits::FILE_SIZE.most + 1;
        let file = File::open(path)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(first), Ok(second)) if first == second)
    }

    fn is_visible(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = fs::read_dir(Path::new(".").join(folder))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }
}

/// Files by name, for tests.
#[cfg(test)]
pub struct Memory<'a>(pub &'a [(&'a str, &'a str)]);

#[cfg(test)]
impl FileSystem for Memory<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| Path::new(name) == path);
        found
            .map(|(_, text)| text.as_bytes().to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

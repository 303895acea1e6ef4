//! Where sources are read from: the disk, or whatever a caller of the library has.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::limits;

/// All that the preprocessor needs of files.
pub trait FileSystem {
    /// The file's bytes. `NotFound` makes the search for an include go on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Whether two paths with the same contents lead to one file, as `#pragma once` must know.
    fn same_file(&self, first: &Path, second: &Path) -> bool {
        first == second
    }

    /// Whether a path that could not be read is known to lead to a file. That is not known if its
    /// folder may not be searched.
    fn is_visible(&self, _path: &Path) -> bool {
        true
    }

    /// The names in a folder, to suggest one when an include is missing.
    fn list(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }
}

/// The system's files.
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
        match (fs::canonicalize(first), fs::canonicalize(second)) {
            (Ok(first), Ok(second)) => first == second,
            _ => false,
        }
    }

    fn is_visible(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        // An empty path stands for the current folder.
        let Ok(entries) = fs::read_dir(Path::new(".").join(folder)) else {
            return Vec::new();
        };
        entries
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .collect()
    }
}

/// Files for tests, each as its name and its text.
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

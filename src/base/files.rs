//! Where sources are read from, which is the disk or whatever a caller of the library has, and how
//! their paths are spelled.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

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
        let file = File::open(path).map_err(|error| clarify(error, path))?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        match (identity(first), identity(second)) {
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

/// A value that is equal for all the paths to one file, apart from hard links.
pub fn identity(path: &Path) -> io::Result<PathBuf> {
    let canonical = fs::canonicalize(path);
    if !cfg!(windows) {
        return canonical;
    }
    // Some RAM disks and network drives cannot resolve a path, and others leave its letter case as
    // it was written.
    let absolute = canonical.or_else(|_| path::absolute(path))?;
    Ok(absolute.to_string_lossy().to_lowercase().into())
}

/// Whether Windows has refused access to a file because another program has it open.
pub fn is_in_use(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    const USER_MAPPED_FILE: i32 = 1224;

    cfg!(windows)
        && matches!(
            error.raw_os_error(),
            Some(SHARING_VIOLATION | LOCK_VIOLATION | USER_MAPPED_FILE)
        )
}

/// Gives an error from opening `path` the kind that says what is wrong. Windows says "access
/// denied" for a folder, and Rust has no kind for Windows' files that are in use.
pub fn clarify(error: io::Error, path: &Path) -> io::Error {
    if is_in_use(&error) {
        io::ErrorKind::ResourceBusy.into()
    } else if cfg!(windows) && path.is_dir() {
        io::ErrorKind::IsADirectory.into()
    } else {
        error
    }
}

/// Joins two paths without mixing Windows' two separators. The result has backslashes only if
/// `folder` has one or `model` does, which is a path that the user wrote. So a command line with
/// slashes gives the same names on every system.
pub fn join_like(model: &Path, folder: &Path, name: &Path) -> PathBuf {
    let joined = folder.join(name);
    let has_backslash = |path: &Path| path.as_os_str().as_encoded_bytes().contains(&b'\\');
    if cfg!(windows)
        && let Some(text) = joined.to_str()
    {
        return if has_backslash(folder) || has_backslash(model) {
            text.replace('/', "\\").into()
        } else {
            text.replace('\\', "/").into()
        };
    }
    joined
}

/// Spells a path as an output records it. On Windows that is with slashes, and without the prefix
/// that marks a long path: `\\?\C:\game\a.hlsl` becomes `C:/game/a.hlsl`.
pub fn portable_name(path: &str) -> String {
    if !cfg!(windows) {
        return path.into();
    }
    let name = path.replace('\\', "/");
    if let Some(share) = name.strip_prefix("//?/UNC/") {
        return format!("//{share}");
    }
    match name.strip_prefix("//?/") {
        Some(on_drive) if on_drive.get(1..2) == Some(":") => on_drive.into(),
        _ => name,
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

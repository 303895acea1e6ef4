//! Finds the files of the repository.

use std::fs;
use std::path::{Path, PathBuf};

/// Returns the root folder of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns the sorted paths of all files with this extension in `folder`, at any depth.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files = Vec::new();
    for entry in entries {
        let path = entry.expect("the folder is readable").path();
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension() == Some(extension.as_ref()) {
            files.push(path);
        }
    }
    files.sort();
    files
}

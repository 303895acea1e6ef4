//! A virtual folder, which lets `#include "/Engine/Common.ush"` name a file without saying where
//! the engine is installed.

use std::path::PathBuf;

/// One use of `--virtual-dir NAME=FOLDER`.
#[derive(Clone, Debug, Hash)]
pub struct VirtualDir {
    /// The start of a header's name, with forward slashes and none at its end.
    pub name: String,
    pub folder: PathBuf,
}

impl VirtualDir {
    /// Returns the path that the header name `written` stands for, if it is in this folder.
    pub fn resolve(&self, written: &str) -> Option<PathBuf> {
        let rest = written.strip_prefix(&self.name)?.strip_prefix('/')?;
        Some(self.folder.join(rest.trim_start_matches('/')))
    }
}

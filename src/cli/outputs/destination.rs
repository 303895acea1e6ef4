//! Where the path of an output really leads, once links are followed.

use std::fs::{self, Metadata};
use std::path::{self, Component, Path, PathBuf, Prefix};

/// Linux gives up on a chain of links at this length too.
const MOST_LINKS: usize = 40;

/// What an output's path leads to, which decides how it is written.
pub enum Destination {
    /// This process's own standard output, under a name such as `/dev/stdout` or `/dev/fd/1`.
    StandardOutput,
    StandardError,
    /// A device, a pipe, or another descriptor that is already open. It is appended to, and never
    /// replaced.
    Stream(PathBuf),
    /// A plain file, under a path whose last part is not a link. `old` describes it if it exists
    /// already.
    File {
        path: PathBuf,
        old: Option<Metadata>,
    },
}

impl Destination {
    /// Follows the links of `path` one by one, so that a descriptor on the way is noticed.
    pub fn of(path: &Path) -> Destination {
        if cfg!(windows) && is_windows_device(path) {
            return Destination::Stream(path.to_owned());
        }
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if let Some(descriptor) = as_descriptor(&path) {
                return descriptor;
            }
            let Ok(metadata) = fs::symlink_metadata(&path) else {
                return Destination::File { path, old: None };
            };
            if metadata.is_file() {
                return Destination::File {
                    path,
                    old: Some(metadata),
                };
            }
            let Ok(target) = fs::read_link(&path) else {
                break;
            };
            // A relative target starts from the link's folder, and an absolute one replaces the
            // whole path.
            path.pop();
            path.push(target);
        }
        // A folder or a circle of links ends here too, and opening it gives the system's own error.
        Destination::Stream(path)
    }

    pub fn is_stream(&self) -> bool {
        !matches!(self, Destination::File { .. })
    }
}

/// Recognises `NUL`, `CON`, `\\.\pipe\name` and their like. The versions of Windows disagree on
/// names such as `out\NUL.txt`, so the system is asked: it expands a device's name to `\\.\NUL`.
fn is_windows_device(path: &Path) -> bool {
    let Ok(absolute) = path::absolute(path) else {
        return false;
    };
    let Some(Component::Prefix(prefix)) = absolute.components().next() else {
        return false;
    };
    // `\\.\C:\a.dxil` is a plain file on a drive.
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// Recognises `/dev/fd/N` and `/proc/PID/fd/N`. On Linux these are links to the file that a shell
/// has opened, and following one would replace the log that `>>` was meant to extend.
fn as_descriptor(path: &Path) -> Option<Destination> {
    let number: u32 = path.file_name()?.to_str()?.parse().ok()?;
    let folder = fs::canonicalize(path.parent()?).ok()?;
    let is_own = folder == Path::new("/dev/fd")
        || fs::canonicalize("/proc/self/fd").is_ok_and(|own| own == folder);
    match number {
        1 if is_own => Some(Destination::StandardOutput),
        2 if is_own => Some(Destination::StandardError),
        _ if is_own || (folder.starts_with("/proc") && folder.ends_with("fd")) => {
            Some(Destination::Stream(path.into()))
        }
        _ => None,
    }
}

/// One spelling for all the paths to a folder, which need not exist yet.
pub fn canonical_path(path: &Path) -> PathBuf {
    let mut canonical = PathBuf::new();
    for part in Path::new(".").join(path).components() {
        match part {
            Component::ParentDir => _ = canonical.pop(),
            _ => canonical.push(part),
        }
        // The part that exists is resolved before a `..` is applied to it, since it may be a link.
        if let Ok(resolved) = fs::canonicalize(&canonical) {
            canonical = resolved;
        }
    }
    canonical
}

/// A value that is equal for two paths when they lead to one file. It is `None` unless that is a
/// plain file.
#[cfg(unix)]
pub fn file_id(path: &Path) -> Option<(u64, u64)> {
    use std::os::unix::fs::MetadataExt;
    let metadata = fs::metadata(path).ok().filter(Metadata::is_file)?;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub fn file_id(path: &Path) -> Option<PathBuf> {
    if !path.is_file() {
        return None;
    }
    crate::base::files::identity(path).ok()
}

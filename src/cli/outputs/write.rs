//! Writes files whole or not at all, and text to a stream that may have been closed.
//!
//! A build must never find half a shader. So the outputs of a compile are written in two steps:
//!
//! 1. Each is *staged*: its bytes go into a temporary file, the draft, in the output's own folder.
//! 2. When all have been staged, each is *committed*: the draft is renamed to the output's name.
//!
//! A failure in the first step, such as a full disk, leaves every old output as it was.

use std::borrow::Cow;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use tempfile::TempPath;

use super::destination::Destination;
use super::in_use;
use crate::base::files::clarify;
use crate::base::{Code, Diagnostic, Result, Span};

/// The error for a failed write, without the system's error number.
fn cannot_write(what: impl std::fmt::Display, error: io::Error) -> Box<Diagnostic> {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        _ if error.get_ref().is_some() && error.kind() == io::ErrorKind::Other => error.to_string(),
        kind => kind.to_string(),
    };
    Diagnostic::error(
        Code::CannotWrite,
        Span::NONE,
        format!("cannot write {what}: {reason}"),
    )
    .into()
}

/// Writes to standard output. A reader that has seen enough and closed the pipe is no error.
pub fn print(text: &[u8]) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    print_to(io::stdout().lock(), text)
}

/// [`print()`], keeping the text's colour codes only where they are wanted.
pub fn print_coloured(text: &str, choice: ColorChoice) -> Result<()> {
    print_to(
        AutoStream::new(io::stdout().lock(), choice),
        text.as_bytes(),
    )
}

fn print_to(mut stdout: impl Write, text: &[u8]) -> Result<()> {
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(cannot_write("the output", error))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn print_error(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Makes a folder, and any missing ones above it.
pub fn folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path)
        .map_err(|error| cannot_write(format_args!("the folder `{}`", path.display()), error))
}

/// An output that is ready to be put in its place.
enum Staged {
    /// A temporary file that is to be renamed to the path.
    Draft(TempPath, PathBuf),
    /// The file holds these bytes already. Writing them again in place gives it a new time and
    /// tells any watcher, and cannot leave it half changed. On ext4 that is several times quicker
    /// than a rename, which flushes the new file.
    Unchanged(PathBuf),
    /// A stream, or a file that may be written in a folder that may not.
    Direct(Destination),
}

/// Writes each path with its bytes. No file is replaced until all have been staged.
pub fn files(files: &[(PathBuf, Cow<[u8]>)]) -> Result<()> {
    let failure = |path: &Path, error| cannot_write(format_args!("`{}`", path.display()), error);
    let mut outputs = Vec::new();
    for (name, bytes) in files {
        let staged = stage(name, bytes).map_err(|error| failure(name, error))?;
        outputs.push((name, bytes, staged));
    }
    // A direct write can still fail, so those come before any file is replaced.
    outputs.sort_by_key(|(_, _, staged)| !matches!(staged, Staged::Direct(_)));
    for (name, bytes, staged) in outputs {
        commit(staged, bytes).map_err(|error| failure(name, error))?;
    }
    Ok(())
}

/// Does all that can be done for one output without changing it.
fn stage(name: &Path, bytes: &[u8]) -> io::Result<Staged> {
    let (path, old) = match Destination::of(name) {
        Destination::File { path, old } => (path, old),
        stream => return Ok(Staged::Direct(stream)),
    };
    if let Some(old) = &old {
        require_writable(&path, old)?;
        if old.len() == bytes.len() as u64
            && !bytes.is_empty()
            && fs::read(&path).is_ok_and(|held| held == bytes)
        {
            return Ok(Staged::Unchanged(path));
        }
    }
    let folder = path.parent().unwrap_or(&path);
    let mut draft = match tempfile::Builder::new().make_in(folder, |name| File::create_new(name)) {
        Err(error) if old.is_some() && error.kind() == io::ErrorKind::PermissionDenied => {
            return Ok(Staged::Direct(Destination::File { path, old }));
        }
        result => result?,
    };
    if let Some(old) = &old {
        in_use::wait_until_replaceable(&path)?;
        inherit(draft.as_file(), old);
    }
    draft.write_all(bytes)?;
    Ok(Staged::Draft(draft.into_temp_path(), path))
}

/// Puts a staged output in its place.
fn commit(staged: Staged, bytes: &[u8]) -> io::Result<()> {
    match staged {
        // A watcher reports a plain rename as the file's arrival. An exchange of the two names
        // would be quicker, but is reported as the file moving away. `TempPath::persist` is not
        // used, because it fails for a long path on Windows.
        Staged::Draft(mut draft, path) => match in_use::replace(&draft, &path) {
            Ok(()) => {
                draft.disable_cleanup(true);
                Ok(())
            }
            // A file that is mounted by itself, as into a container, cannot be renamed over.
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => fs::write(path, bytes),
            Err(error) => Err(error),
        },
        Staged::Unchanged(path) => in_use::open_for_writing(&path)?.write_all(bytes),
        Staged::Direct(destination) => write_directly(destination, bytes),
    }
}

/// A rename asks only for the folder's permission, so the file's own has to be checked. Version
/// control systems such as Perforce protect a file by making it read-only.
fn require_writable(path: &Path, old: &Metadata) -> io::Result<()> {
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // Closing a file that was opened for writing tells a watcher on Linux that it has changed, so
    // there it is not opened.
    #[cfg(target_os = "linux")]
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?;
    #[cfg(not(target_os = "linux"))]
    in_use::open_for_writing(path)?;
    Ok(())
}

/// Gives the draft what it can of the old file's owner and mode. Only root may give a file away,
/// and some file systems have no modes, so a refusal is not an error.
fn inherit(draft: &File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(draft, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(draft, None, Some(old.gid())));
    }
    _ = draft.set_permissions(old.permissions());
}

fn write_directly(destination: Destination, bytes: &[u8]) -> io::Result<()> {
    let result = match destination {
        Destination::StandardOutput => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush()),
        Destination::StandardError => io::stderr().write_all(bytes),
        Destination::Stream(path) => open_stream(&path)?.write_all(bytes),
        Destination::File { path, .. } => fs::write(path, bytes),
    };
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Opens a device or a pipe. Windows' console can be opened for writing, but not for appending.
fn open_stream(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).append(!cfg!(windows));
    options.open(path).map_err(|error| clarify(error, path))
}

//! Waits for an output that another program has open.
//!
//! Windows refuses to replace such a file, unless the other program has agreed to share it. A virus
//! scanner, an indexer or an engine that reloads shaders holds one only for a moment, so a refused
//! step is tried again for a while. Other systems never refuse, and there each step runs once.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::base::files::is_in_use;

/// How long a refused step is tried for.
const PATIENCE: Duration = Duration::from_secs(2);
const PAUSE: Duration = Duration::from_millis(20);

/// Opens an existing file for writing, without changing it.
pub fn open_for_writing(path: &Path) -> io::Result<File> {
    retry(|| File::options().write(true).open(path), is_in_use)
}

/// Waits until no program's hold on an existing file forbids renaming another over it.
pub fn wait_until_replaceable(path: &Path) -> io::Result<()> {
    retry(|| open_for_deleting(path), is_in_use)
}

/// Renames `draft` to `path`, replacing any file that is there.
pub fn replace(draft: &Path, path: &Path) -> io::Result<()> {
    // Windows says "access denied" when the file to be replaced is open.
    let is_refusal = |error: &io::Error| {
        is_in_use(error) || (cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied)
    };
    retry(|| fs::rename(draft, path), is_refusal)
}

/// Runs `step` until it ends in anything but a refusal, or until [`PATIENCE`] has run out.
fn retry<T>(
    step: impl Fn() -> io::Result<T>,
    is_refusal: impl Fn(&io::Error) -> bool,
) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match step() {
            Err(error) if is_refusal(&error) => {}
            result => return result,
        }
        if start.elapsed() >= PATIENCE {
            return Err(io::Error::other("another program has it open"));
        }
        thread::sleep(PAUSE);
    }
}

/// Asks for the access that a rename needs to the file that it replaces. Nothing is deleted.
#[cfg(windows)]
fn open_for_deleting(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;

    /// Windows' access right of this name.
    const DELETE: u32 = 0x0001_0000;
    File::options().access_mode(DELETE).open(path)?;
    Ok(())
}

#[cfg(not(windows))]
fn open_for_deleting(_path: &Path) -> io::Result<()> {
    Ok(())
}

//! Writes files whole or not at all, and text to a stream that may have been closed.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use tempfile::TempPath;

use crate::base::{Code, Diagnostic, Result, Span};

fn cannot_write(what: impl std::fmt::Display, error: io::Error) -> Box<Diagnostic> {
    let reason = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        kind => kind.to_string(),
    };
    Diagnostic::error(Code::CannotWrite, Span::NONE, format!("cannot write {what}: {reason}")).into()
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
    print_to(AutoStream::new(io::stdout().lock(), choice), text.as_bytes())
}

fn print_to(mut stdout: impl Write, text: &[u8]) -> Result<()> {
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(cannot_write("the output", error)),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub fn print_error(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// Whether the path names a device, such as the one that discards all.
pub fn is_device(path: &Path) -> bool {
    if cfg!(windows) { path.as_os_str().eq_ignore_ascii_case("NUL") } else { path.parent() == Some(Path::new("/dev")) }
}

pub fn folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| cannot_write(format_args!("the folder `{}`", path.display()), error))
}

/// No file is replaced until all have been written beside their places.
pub fn files(files: &[(PathBuf, Cow<[u8]>)]) -> Result<()> {
    let failure = |path: &Path, error| cannot_write(format_args!("`{}`", path.display()), error);
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|error| failure(path, error)));
    for (draft, place) in staged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        replace(draft, &place).map_err(|error| failure(&place, error))?;
    }
    Ok(())
}

fn replace(draft: TempPath, place: &Path) -> io::Result<()> {
    // A rename over an old file makes ext4 write the new one to the disk at once, which takes as long as a small
    // compile. An exchange is as atomic, and dropping the draft then removes the old file.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*draft, CWD, place, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    draft.persist(place).map_err(|fault| fault.error)
}

/// Returns the draft and the file that it is to replace. A device or a pipe is written at once.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Option<(TempPath, PathBuf)>> {
    let place = match fs::symlink_metadata(path) {
        _ if is_device(path) => return fs::write(path, bytes).map(|()| None),
        Ok(link) if link.is_symlink() && path.is_file() => fs::canonicalize(path)?,
        Ok(other) if !other.is_file() => return fs::write(path, bytes).map(|()| None),
        _ => path.to_owned(),
    };
    let folder = place.parent().unwrap_or(&place);
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    draft.write_all(bytes)?;
    Ok(Some((draft.into_temp_path(), place)))
}

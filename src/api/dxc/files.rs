//! The files of a compile with DXC's arguments: a source in memory, and a callback that stands for
//! DXC's include handler.

use std::cell::RefCell;
use std::io;
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};

use super::Arguments;
use crate::api::files::normalised;
use crate::base::files::FileSystem;
use crate::driver::reports::text::printable_line;

/// The flags whose value is a file of binary data, which is read through the callback too.
const DATA_FLAGS: [&str; 2] = ["-setrootsignature", "-setprivate"];

/// A file that a compile asks its caller for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FileRequest {
    /// The path, spelled as DXC spells it for an include handler. An include's path has the
    /// system's separators, begins with `./` if it is relative, and keeps any `..`.
    pub path: String,
    /// Whether the file is an include. Otherwise it is binary data that a flag names.
    pub is_text: bool,
}

/// A file system that holds the main source, and asks `read` for any other file.
pub struct HandlerFiles<'a> {
    source_name: PathBuf,
    source: &'a [u8],
    read: &'a dyn Fn(FileRequest) -> io::Result<Vec<u8>>,
    /// The `-I` folders.
    include_dirs: Vec<PathBuf>,
    /// The values of the [`DATA_FLAGS`].
    data_files: Vec<PathBuf>,
    /// The includes that have been found, in order, as `read` was asked for them.
    includes: RefCell<Vec<String>>,
}

impl<'a> HandlerFiles<'a> {
    pub fn new(
        arguments: &Arguments,
        source: &'a [u8],
        read: &'a dyn Fn(FileRequest) -> io::Result<Vec<u8>>,
    ) -> HandlerFiles<'a> {
        let flags = arguments.request.flags.iter();
        let data_flags = flags.filter(|flag| DATA_FLAGS.contains(&flag.spec.name));
        HandlerFiles {
            source_name: arguments.source_name.clone().into(),
            source,
            read,
            include_dirs: arguments.request.options.include_dirs.clone(),
            data_files: data_flags.map(|flag| flag.path()).collect(),
            includes: RefCell::default(),
        }
    }

    /// Whether DXC would put `./` before a path that has one already. It does for
    /// `#include "./a.h"` in a source whose name has no folder, since it calls that folder `.`.
    fn repeats_current_folder(&self, path: &Path) -> bool {
        path.starts_with(".")
            && self.source_name.parent() == Some(Path::new(""))
            && !self.include_dirs.iter().any(|dir| path.starts_with(dir))
    }

    /// The text of `-H`, in DXC's words.
    pub fn include_list(&self) -> String {
        let mut text = String::new();
        for (index, path) in self.includes.borrow().iter().enumerate() {
            let path = printable_line(path);
            text += &format!("Opening file [{path}], stack top [{index}]\n");
        }
        text
    }

    /// The text of `-M`. As in DXC's library, no name is escaped.
    pub fn make_rule(&self, target: &str) -> String {
        let mut text = format!("{target}: {}", self.source_name.display());
        let current_folder = format!(".{MAIN_SEPARATOR}");
        for path in self.includes.borrow().iter() {
            text += " \\\n ";
            text += path.trim_start_matches(&current_folder);
        }
        text + "\n"
    }
}

impl FileSystem for HandlerFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.same_file(path, &self.source_name) {
            return Ok(self.source.into());
        }
        let written = path.to_string_lossy();
        if self.data_files.iter().any(|file| file == path) {
            return (self.read)(FileRequest {
                path: written.into(),
                is_text: false,
            });
        }
        let path = if self.repeats_current_folder(path) {
            spelled_for_handler(&format!("./{written}"))
        } else {
            spelled_for_handler(&written)
        };
        let bytes = (self.read)(FileRequest {
            path: path.clone(),
            is_text: true,
        })?;
        self.includes.borrow_mut().push(path);
        Ok(bytes)
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        let first = normalised(first).into_os_string();
        let second = normalised(second).into_os_string();
        first == second || (cfg!(windows) && first.eq_ignore_ascii_case(second))
    }
}

/// Spells a path as [`FileRequest::path`] says. Hosts look such paths up in tables of their own.
fn spelled_for_handler(path: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];

    // Separators at the start are kept, as in `\\server`. Any later run of them becomes one.
    let rest = path.trim_start_matches(SEPARATORS);
    let leading_separators = path.len() - rest.len();
    let mut spelled = MAIN_SEPARATOR_STR.repeat(leading_separators);
    for character in rest.chars() {
        if !SEPARATORS.contains(&character) {
            spelled.push(character);
        } else if !spelled.ends_with(MAIN_SEPARATOR) {
            spelled.push(MAIN_SEPARATOR);
        }
    }

    let is_anchored = match path.as_bytes() {
        [b'.', b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..] => true,
        // On Windows, DXC takes a path with one separator at its start as relative.
        _ if cfg!(windows) => leading_separators > 1,
        _ => leading_separators > 0,
    };
    if is_anchored {
        return spelled;
    }
    let relative = spelled.trim_start_matches(MAIN_SEPARATOR);
    format!(".{MAIN_SEPARATOR}{relative}")
}

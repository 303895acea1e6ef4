//! The files of an analysis: how they are asked for, and the copies that it keeps.
//!
//! A file has two texts. The *written* one is what the editor shows. The compiler reads another, in
//! which each line that ends in a backslash is joined to the next. The queries work on the
//! compiler's text, and convert offsets only on the way in and out.

use std::cell::RefCell;
use std::io;
use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::FileRange;
use crate::api::normalised;
use crate::base::files::FileSystem;
use crate::base::{Arena, Id, SourceFile};
use crate::syntax::{RawToken, raw_tokens};

/// Where an analysis gets its files from: an editor's buffers, and perhaps a disk behind them.
pub trait Files {
    /// The bytes of a file. `NotFound` makes the search for an include go on to the next folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The entries of a folder, to complete or to correct the name in an `#include`.
    fn list(&self, _folder: &Path) -> Vec<FolderEntry> {
        Vec::new()
    }
}

/// A file or a folder inside a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    /// The name, without the folder's path.
    pub name: String,
    /// Whether the entry is a folder.
    pub is_folder: bool,
}

pub(super) type FileId = Id<File>;

/// A file that has been read. All but its bytes are worked out when a query first needs them.
pub(super) struct File {
    pub path: PathBuf,
    bytes: Vec<u8>,
    written_text: OnceLock<String>,
    source: OnceLock<SourceFile>,
    tokens: OnceLock<Vec<RawToken>>,
}

impl File {
    pub fn written_text(&self) -> &str {
        let decode = || encoding_rs::UTF_8.decode(&self.bytes).0.into_owned();
        self.written_text.get_or_init(decode)
    }

    /// The compiler's text, with the conversions to and from the written one.
    pub fn source(&self) -> &SourceFile {
        let join_lines = || SourceFile::new(String::new(), self.written_text());
        self.source.get_or_init(join_lines)
    }

    /// The compiler's text.
    pub fn text(&self) -> &str {
        self.source().text()
    }

    /// The tokens and the comments of the compiler's text.
    pub fn tokens(&self) -> &[RawToken] {
        self.tokens.get_or_init(|| raw_tokens(self.text()))
    }

    /// Returns the last token or comment that starts before `offset`.
    pub fn token_before(&self, offset: usize) -> Option<RawToken> {
        self.tokens_before(offset).last().copied()
    }

    /// If `offset` is on the line of a directive, returns that line's tokens that start before it.
    pub fn directive_at(&self, offset: usize) -> Option<&[RawToken]> {
        let earlier = self.tokens_before(offset);
        let last = earlier.last()?;
        let gap = self
            .text()
            .get(last.range().end..offset)
            .unwrap_or_default();
        if gap.contains('\n') {
            return None;
        }
        Some(&earlier[last.directive? as usize..])
    }

    fn tokens_before(&self, offset: usize) -> &[RawToken] {
        let tokens = self.tokens();
        &tokens[..tokens.partition_point(|token| token.range().start < offset)]
    }

    /// Converts a range of the compiler's text to a place for the editor.
    pub fn written_place(&self, range: Range<usize>) -> FileRange {
        FileRange {
            path: self.path.clone(),
            range: self.source().written_range(range),
        }
    }
}

/// All the files that one analysis has asked for.
#[derive(Default)]
pub(super) struct FileSet {
    files: Arena<File>,
    by_path: FxHashMap<PathBuf, FileId>,
    /// The files by the names that the source map has for them. One file may have several.
    by_source_name: FxHashMap<String, FileId>,
    /// The paths that could not be read.
    pub missing: IndexSet<PathBuf>,
}

impl FileSet {
    pub fn ids(&self) -> impl Iterator<Item = FileId> {
        self.files.ids()
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(&normalised(path)).copied()
    }

    /// Finds the file that the source map calls `name`. The text of the `-D` flags is none.
    pub fn named(&self, name: &str) -> Option<FileId> {
        self.by_source_name.get(name).copied()
    }
}

impl Index<FileId> for FileSet {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}

impl Files for FileSet {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let id = self.find(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(self[id].bytes.clone())
    }
}

/// The preprocessor's file system. It asks the caller once for each file, and keeps a copy.
pub(super) struct FileReader<'f> {
    caller: &'f dyn Files,
    read_so_far: RefCell<FileSet>,
}

impl<'f> FileReader<'f> {
    pub fn new(caller: &'f dyn Files) -> Self {
        FileReader {
            caller,
            read_so_far: RefCell::default(),
        }
    }

    pub fn into_files(self) -> FileSet {
        self.read_so_far.into_inner()
    }
}

impl FileSystem for FileReader<'_> {
    fn read(&self, spelled: &Path) -> io::Result<Vec<u8>> {
        let set = &mut *self.read_so_far.borrow_mut();
        let path = normalised(spelled);
        let id = match set.by_path.get(&path) {
            Some(&id) => id,
            None => {
                let read = self.caller.read(&path);
                let bytes = read.inspect_err(|_| _ = set.missing.insert(path.clone()))?;
                let id = set.files.push(File {
                    path: path.clone(),
                    bytes,
                    written_text: OnceLock::new(),
                    source: OnceLock::new(),
                    tokens: OnceLock::new(),
                });
                set.by_path.insert(path, id);
                id
            }
        };
        set.by_source_name.insert(spelled.display().to_string(), id);
        Ok(set[id].bytes.clone())
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        normalised(first) == normalised(second)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let entries = self.caller.list(&normalised(folder));
        entries.into_iter().map(|entry| entry.name).collect()
    }
}

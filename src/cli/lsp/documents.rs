//! The documents that the editor has open, and a file system that shows them in place of the disk.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use encoding_rs::Encoding as FileEncoding;
use lsp_types::{Location, TextDocumentContentChangeEvent as Change, Uri};
use rustc_hash::FxHashMap;

use super::text::{Encoding, Text};
use super::uri;
use crate::base::files::{Disk, FileSystem};
use crate::cli::watch::Dependency;
use crate::ide::{Analysis, FileRange, Files, FolderEntry};

/// A file's text as the editor shows it.
#[derive(Clone)]
pub struct Document {
    /// The name under which the client knows the file.
    pub uri: Uri,
    pub path: PathBuf,
    /// The client's count of its edits. A file that is not open has none.
    pub version: Option<i32>,
    pub text: Text,
}

/// The open documents.
pub struct Documents {
    /// The documents, of which the last was opened or edited last.
    open: Vec<Rc<Document>>,
    encoding: Encoding,
}

impl Documents {
    pub fn new(encoding: Encoding) -> Documents {
        Documents {
            open: Vec::new(),
            encoding,
        }
    }

    /// The open documents, from the one that was touched last.
    pub fn iter(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.open.iter().rev()
    }

    /// The open document of the file at `path`, under whichever name it was opened.
    pub fn find(&self, path: &Path) -> Option<&Rc<Document>> {
        let exact = self.iter().find(|open| open.path == path);
        exact.or_else(|| self.iter().find(|open| is_same_file(&open.path, path)))
    }

    /// Returns the open document at `path`, or else makes one of the file's `content`.
    pub fn find_or_make(&self, path: &Path, content: &str) -> Rc<Document> {
        match self.find(path) {
            Some(open) => Rc::clone(open),
            None => Rc::new(Document {
                uri: uri::from_path(path),
                path: path.to_owned(),
                version: None,
                text: Text::new(content.to_owned(), self.encoding),
            }),
        }
    }

    pub fn open(&mut self, uri: Uri, version: i32, content: String) {
        let path = uri::to_path(&uri);
        self.close(&path);
        self.open.push(Rc::new(Document {
            uri,
            path,
            version: Some(version),
            text: Text::new(content, self.encoding),
        }));
    }

    /// Applies the changes in order, if the document is open.
    pub fn edit(&mut self, path: &Path, version: i32, changes: Vec<Change>) {
        let Some(mut shared) = self.close(path) else {
            return;
        };
        let document = Rc::make_mut(&mut shared);
        document.version = Some(version);
        for change in changes {
            match change {
                Change::TextDocumentContentChangePartial(part) => {
                    document.text.replace(Some(part.range), &part.text);
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    document.text.replace(None, &whole.text);
                }
            }
        }
        self.open.push(shared);
    }

    pub fn close(&mut self, path: &Path) -> Option<Rc<Document>> {
        let index = self.open.iter().position(|open| open.path == path)?;
        Some(self.open.remove(index))
    }
}

/// Whether two paths lead to one file, perhaps through a link to a folder or in other letter case.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // The names are compared first, since to ask the disk is slow.
    let (Some(first_name), Some(second_name)) = (first.file_name(), second.file_name()) else {
        return false;
    };
    first_name.eq_ignore_ascii_case(second_name)
        && (first == second || Disk.same_file(first, second))
}

/// The path by which `analysis` knows the file at `path`, if it has read that file.
pub fn path_in<'a>(analysis: &'a Analysis, path: &Path) -> Option<&'a Path> {
    analysis.files().find(|file| is_same_file(file, path))
}

/// The open documents over the disk. It notes each path that it is asked for.
pub struct Overlay<'d> {
    pub documents: &'d Documents,
    dependencies: RefCell<Vec<Dependency>>,
}

impl<'d> Overlay<'d> {
    pub fn new(documents: &'d Documents) -> Overlay<'d> {
        Overlay {
            documents,
            dependencies: RefCell::default(),
        }
    }

    /// Returns a file's text, in which each character has the offset that it has in its document.
    pub fn read_text(&self, path: &Path) -> io::Result<String> {
        let dependency = Dependency::before_reading(path.to_owned());
        self.dependencies.borrow_mut().push(dependency);

        if let Some(open) = self.documents.find(path) {
            // Some editors leave a byte-order mark in the text. Three spaces have as many bytes.
            let content = open.text.as_str();
            return Ok(match content.strip_prefix('\u{feff}') {
                Some(rest) => format!("   {rest}"),
                None => content.to_owned(),
            });
        }
        // To read a pipe or a device could take for ever, or take the client's messages.
        if !fs::metadata(path)?.is_file() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(decode(Disk.read(path)?))
    }

    /// The paths that have been read or looked for.
    pub fn into_dependencies(self) -> Vec<Dependency> {
        self.dependencies.into_inner()
    }
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_text(path).map(String::into_bytes)
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        let entry = |name: String| FolderEntry {
            is_folder: folder.join(&name).is_dir(),
            name,
        };
        Disk.list(folder).into_iter().map(entry).collect()
    }
}

/// Decodes a file as an editor would, so that both count the same columns. What has no byte-order
/// mark and is not UTF-8 is taken for Latin-1, which has one character for each byte.
fn decode(bytes: Vec<u8>) -> String {
    if let Some((encoding, _)) = FileEncoding::for_bom(&bytes) {
        return encoding.decode_with_bom_removal(&bytes).0.into_owned();
    }
    String::from_utf8(bytes)
        .unwrap_or_else(|error| encoding_rs::mem::decode_latin1(error.as_bytes()).into_owned())
}

/// Turns the places of one analysis into the protocol's locations.
pub struct Locator<'a> {
    analysis: &'a Analysis,
    documents: &'a Documents,
    known: FxHashMap<PathBuf, Rc<Document>>,
}

impl<'a> Locator<'a> {
    pub fn new(analysis: &'a Analysis, documents: &'a Documents) -> Locator<'a> {
        Locator {
            analysis,
            documents,
            known: FxHashMap::default(),
        }
    }

    /// The document of a file that the analysis has read.
    pub fn document(&mut self, path: &Path) -> &Document {
        self.known.entry(path.to_owned()).or_insert_with(|| {
            let content = self.analysis.text(path).unwrap_or_default();
            self.documents.find_or_make(path, content)
        })
    }

    pub fn locate(&mut self, place: &FileRange) -> Location {
        let document = self.document(&place.path);
        Location::new(document.uri.clone(), document.text.range(&place.range))
    }
}

//! Finds and loads the files that `#include` names, and knows which need not be read again.
//!
//! The search order is DXC's. `#include "name"` looks in the folder of the current file, then in
//! that of each file that led to it, and then in the `-I` folders. `#include <name>` looks only in
//! the `-I` folders, and then among the built-in headers. Before either, a name that starts with
//! that of a virtual folder is sought there. Each path is tried at most once in a run.
//!
//! A file is skipped if its include guard is defined, or if it has said `#pragma once`.

mod header_name;
mod not_found;

use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::header_name::Delimiters;
pub use self::header_name::HeaderName;
use super::builtin_headers::BuiltinHeader;
use super::file_cache::{CachedFile, FileCache, TokenRun};
use super::macros::MacroTable;
use crate::base::Symbols;
use crate::base::files::{self, FileSystem};
use crate::base::{Arena, Code, Diagnostic, Id, Result, SourceFile, Span, Symbol, limits};
use crate::syntax::lexer::Lexer;
use crate::target::{Options, VirtualDir};

/// A file that has been loaded from one path. It may be included any number of times.
pub struct LoadedFile {
    path: PathBuf,
    source: Arc<SourceFile>,
    cached: Option<Id<CachedFile>>,
    /// The macro of an `#ifndef` that encloses the whole file, once the file has been read.
    include_guard: Option<Symbol>,
}

impl LoadedFile {
    /// Returns a hash that two paths to one file have in common, and that other files seldom
    /// share. It covers only the length and the two ends of the text.
    fn fingerprint(&self) -> u64 {
        const BYTES_AT_EACH_END: usize = 128;

        let text = self.source.text().as_bytes();
        let length = text.len().min(BYTES_AT_EACH_END);
        FxBuildHasher.hash_one((text.len(), &text[..length], &text[text.len() - length..]))
    }
}

/// The files of one run of the preprocessor.
pub struct IncludeResolver<'a> {
    file_system: &'a dyn FileSystem,
    pub cache: &'a mut FileCache,
    /// The `-I` folders, in order.
    include_dirs: &'a [PathBuf],
    virtual_dirs: &'a [VirtualDir],
    files: Arena<LoadedFile>,
    /// Every path that has been tried, in order, with the file that was found there.
    tried_paths: IndexMap<PathBuf, Option<Id<LoadedFile>>, FxBuildHasher>,
    /// The built-in headers that have been loaded, by name. They have no path that a build could
    /// depend on.
    builtin_headers: FxHashMap<&'static str, Id<LoadedFile>>,
    /// The files that have said `#pragma once`, by their fingerprints.
    pragma_once_files: FxHashMap<u64, Vec<Id<LoadedFile>>>,
    /// The files that are being read, outermost first.
    include_stack: Vec<Id<LoadedFile>>,
    /// How many times an `#include` has led to a file being read.
    inclusions: u64,
}

impl<'a> IncludeResolver<'a> {
    pub fn new(
        file_system: &'a dyn FileSystem,
        cache: &'a mut FileCache,
        options: &'a Options,
    ) -> Self {
        IncludeResolver {
            file_system,
            cache,
            include_dirs: &options.include_dirs,
            virtual_dirs: &options.virtual_dirs,
            files: Arena::default(),
            tried_paths: IndexMap::default(),
            builtin_headers: FxHashMap::default(),
            pragma_once_files: FxHashMap::default(),
            include_stack: Vec::new(),
            inclusions: 0,
        }
    }

    /// Returns every path whose contents, or whose absence, the result depends on.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.tried_paths.into_keys().collect()
    }

    /// Adds a file whose text is already at hand.
    pub fn add(
        &mut self,
        path: PathBuf,
        source: Arc<SourceFile>,
        cached: Option<Id<CachedFile>>,
    ) -> Id<LoadedFile> {
        self.files.push(LoadedFile {
            path,
            source,
            cached,
            include_guard: None,
        })
    }

    pub fn source(&self, file: Id<LoadedFile>) -> Arc<SourceFile> {
        Arc::clone(&self.files[file].source)
    }

    /// Returns the tokens that `lexer` would give next in `file`, if the cache keeps them.
    pub fn run_at(
        &mut self,
        file: Id<LoadedFile>,
        lexer: &Lexer,
        symbols: &mut Symbols,
    ) -> Option<TokenRun> {
        self.cache.run_at(self.files[file].cached?, lexer, symbols)
    }

    /// Loads the file at `path`, or returns `None` if there is none. An error points at `span`.
    pub fn load(&mut self, path: &Path, span: Span) -> Result<Option<Id<LoadedFile>>> {
        if let Some(&known) = self.tried_paths.get(path) {
            return Ok(known);
        }
        self.tried_paths.insert(path.to_owned(), None);

        let bytes = match self.file_system.read(path) {
            Ok(bytes) => bytes,
            Err(error) if means_no_such_file(&error) => return Ok(None),
            Err(error) => {
                let message = format!("cannot read `{}`: {}", path.display(), error.kind());
                return Err(Diagnostic::error(Code::FileNotFound, span, message).into());
            }
        };
        if !limits::FILE_SIZE.allows(bytes.len() as u64) {
            let note = format!("in `{}`", path.display());
            return Err(limits::FILE_SIZE.exceeded(span).note(note).into());
        }

        let (cached, source) = self.cache.load(path, &bytes);
        let file = self.add(path.to_owned(), source, Some(cached));
        self.tried_paths.insert(path.to_owned(), Some(file));
        Ok(Some(file))
    }

    /// Searches for the file that `name` means in the current file, and loads it.
    pub fn find(&mut self, name: &HeaderName) -> Result<Option<Id<LoadedFile>>> {
        for virtual_dir in self.virtual_dirs {
            if let Some(path) = virtual_dir.resolve(&name.text)
                && let Some(file) = self.load(&path, name.span)?
            {
                return Ok(Some(file));
            }
        }

        let written = Path::new(&name.text);
        if written.is_absolute() {
            return self.load(written, name.span);
        }

        // On Windows `/lib/a.h` is not absolute, since it has no drive, and DXC seeks it under each
        // folder. The root of the current drive is tried last.
        let relative = Path::new(name.text.trim_start_matches('/'));
        for folder in self.search_path(name.delimiters) {
            let path = self.path_in(&folder, relative);
            match self.load(&path, name.span) {
                Ok(Some(file)) => return Ok(Some(file)),
                Ok(None) => {}
                // A folder that cannot be searched is passed over.
                Err(_) if !self.file_system.is_visible(&path) => {}
                // A file that is there but cannot be read is an error, since going on would
                // silently take another file of that name.
                Err(error) => return Err(error),
            }
        }
        if written.has_root() {
            return self.load(&self.path_in(Path::new(""), written), name.span);
        }
        if name.delimiters != Delimiters::Quotes
            && let Some(header) = BuiltinHeader::named(&name.text)
        {
            return Ok(Some(self.load_builtin(header)));
        }
        Ok(None)
    }

    fn load_builtin(&mut self, header: BuiltinHeader) -> Id<LoadedFile> {
        if let Some(&known) = self.builtin_headers.get(header.name) {
            return known;
        }
        let (cached, source) = self
            .cache
            .load(&header.shown_path(), header.text().as_bytes());
        // With an empty path, the header has no folder for other includes to be sought in.
        let file = self.add(PathBuf::new(), source, Some(cached));
        self.builtin_headers.insert(header.name, file);
        file
    }

    /// Returns the path of `name` in `folder`, with the separators that the main file's path has.
    fn path_in(&self, folder: &Path, name: &Path) -> PathBuf {
        match self.include_stack.first() {
            Some(&main) => files::join_like(&self.files[main].path, folder, name),
            None => files::join_like(folder, folder, name),
        }
    }

    /// Returns the folders in which a name with these delimiters is sought, in order.
    fn search_path(&self, delimiters: Delimiters) -> Vec<PathBuf> {
        let mut folders: Vec<&Path> = Vec::new();
        if delimiters == Delimiters::Quotes {
            for &file in self.include_stack.iter().rev() {
                if let Some(folder) = self.files[file].path.parent() {
                    folders.push(folder);
                }
            }
        }
        folders.extend(self.include_dirs.iter().map(PathBuf::as_path));
        folders.dedup();
        folders.into_iter().map(Path::to_owned).collect()
    }

    /// Checks that one more file may be included. An error points at `span`.
    pub fn count_inclusion(&mut self, span: Span) -> Result<()> {
        self.inclusions += 1;
        let counts = [
            (limits::INCLUDE_DEPTH, self.include_stack.len() as u64),
            (limits::INCLUDES, self.inclusions),
        ];
        for (limit, count) in counts {
            if !limit.allows(count) {
                let help = "a file that includes itself needs `#pragma once` or an include guard";
                return Err(limit.exceeded(span).help(help).into());
            }
        }
        Ok(())
    }

    /// Makes `file` the current file.
    pub fn enter(&mut self, file: Id<LoadedFile>) {
        self.include_stack.push(file);
    }

    /// Returns to the file that included the current one.
    pub fn leave(&mut self) {
        self.include_stack.pop();
    }

    /// Records that all of `file` lies inside an `#ifndef guard`.
    pub fn set_include_guard(&mut self, file: Id<LoadedFile>, guard: Symbol) {
        self.files[file].include_guard = Some(guard);
    }

    /// Obeys a `#pragma once` in `file`.
    pub fn mark_pragma_once(&mut self, file: Id<LoadedFile>) {
        let fingerprint = self.files[file].fingerprint();
        let alike = self.pragma_once_files.entry(fingerprint).or_default();
        alike.push(file);
    }

    /// Whether an `#include` of `file` would add nothing, because of a guard or a `#pragma once`.
    pub fn can_skip(&self, file: Id<LoadedFile>, macros: &MacroTable) -> bool {
        let guard = self.files[file].include_guard;
        guard.is_some_and(|guard| macros.is_defined(guard)) || self.has_pragma_once(file)
    }

    /// Whether `file` has said `#pragma once`, under this path or under another.
    fn has_pragma_once(&self, file: Id<LoadedFile>) -> bool {
        let Some(alike) = self.pragma_once_files.get(&self.files[file].fingerprint()) else {
            return false;
        };
        alike
            .iter()
            .any(|&other| other == file || self.are_same_file(other, file))
    }

    /// Whether two paths have led to one file. The file system is asked only if the texts match.
    fn are_same_file(&self, first: Id<LoadedFile>, second: Id<LoadedFile>) -> bool {
        let first = &self.files[first];
        let second = &self.files[second];
        first.source.text() == second.source.text()
            && self.file_system.same_file(&first.path, &second.path)
    }
}

/// Whether a read failed only because the path does not name a file.
fn means_no_such_file(error: &io::Error) -> bool {
    use io::ErrorKind::{InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
    matches!(
        error.kind(),
        NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput
    )
}

//! An index of the workspace's shaders, which says which files may include a given one.
//!
//! The index comes from a look at the text, with no preprocessor. It ignores `#if`, and matches an
//! `#include` by the file's name alone. So it errs towards too many includers, and an analysis of
//! each tells whether it really is one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use indexmap::IndexSet;
use lsp_types::Location;
use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::documents::{Documents, Overlay};
use super::settings;
use crate::cli::watch::Dependency;
use crate::ide::SymbolKind;

/// The extensions of the files that are taken for HLSL.
const SHADER_EXTENSIONS: &str = "hlsl hlsli hlslh hlslinc fx fxh vsh psh usf ush compute cginc";

/// The extensions that C++ has too. Such a file is indexed only if a shader includes it.
const SHARED_EXTENSIONS: &str = "h hpp inc inl";

/// The name that stands for any file, as in `#include MATERIAL_FILE`.
const ANY_NAME: &str = "*";

/// A walk of the folders is repeated only after this many times as long as it took. So a huge
/// workspace costs a small share of the time, and a small one is always up to date.
const REST_PER_WALK: u32 = 20;

/// The shaders of the workspace and the open documents.
#[derive(Default)]
pub struct WorkspaceIndex {
    files: BTreeMap<PathBuf, IndexedFile>,
    /// The files that the latest walk of the folders found.
    listing: Listing,
    /// The time from which the folders may be walked again.
    next_walk: Option<Instant>,
}

pub struct IndexedFile {
    /// The file's state on the disk when it was read.
    dependencies: Vec<Dependency>,
    /// The names that it includes, without their folders and in lower case.
    included_names: Vec<String>,
    /// Whether it is worth analysing by itself, which a header that is shared with C++ is not.
    is_shader: bool,
    /// What the file declares, once that has been asked for.
    pub symbols: Option<Vec<FlatSymbol>>,
}

/// A declaration, apart from those that it holds.
pub struct FlatSymbol {
    pub name: String,
    pub kind: SymbolKind,
    /// The name of the declaration that holds this one.
    pub container: Option<String>,
    pub location: Location,
}

#[derive(Default)]
struct Listing {
    shaders: Vec<PathBuf>,
    /// The files with one of the [`SHARED_EXTENSIONS`], by their names in lower case.
    shared_headers: FxHashMap<String, Vec<PathBuf>>,
}

impl WorkspaceIndex {
    /// Makes the next refresh walk the folders, however recently they were walked.
    pub fn expire(&mut self) {
        self.next_walk = None;
    }

    /// Drops what is known of a file whose document has changed.
    pub fn forget(&mut self, path: &Path) {
        self.files.remove(path);
    }

    /// Brings the index up to date. Only the files that have changed are read.
    pub fn refresh(&mut self, folders: &[PathBuf], documents: &Documents) {
        let started = Instant::now();
        if self.next_walk.is_none_or(|time| time <= started) {
            self.listing = Listing::of(folders, documents);
            self.next_walk = Some(Instant::now() + started.elapsed() * REST_PER_WALK);
        }

        let mut earlier = std::mem::take(&mut self.files);
        let mut pending = self.listing.shaders.clone();
        pending.extend(documents.iter().map(|open| open.path.clone()));
        while let Some(path) = pending.pop() {
            if self.files.contains_key(&path) || settings::is_settings_file(&path) {
                continue;
            }
            let file = match earlier.remove(&path) {
                Some(file) if !file.dependencies.iter().any(Dependency::has_changed) => file,
                _ => IndexedFile::read(&path, documents),
            };
            for name in &file.included_names {
                let headers = self.listing.shared_headers.get(name);
                pending.extend(headers.into_iter().flatten().cloned());
            }
            self.files.insert(path, file);
        }
    }

    pub fn file_mut(&mut self, path: &Path) -> Option<&mut IndexedFile> {
        self.files.get_mut(path)
    }

    pub fn files(&self) -> impl Iterator<Item = &IndexedFile> {
        self.files.values()
    }

    /// All the shaders. Those that nothing includes come first.
    pub fn shaders(&self) -> Vec<PathBuf> {
        let includers = self.direct_includers();
        self.outermost_first(self.files.keys(), &includers)
    }

    /// The shaders that may read any of `paths`, as their main file or through any chain of
    /// includes. Those that nothing includes come first, and of those the nearest.
    pub fn readers_of(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        let includers = self.direct_includers();
        let mut found = IndexSet::<PathBuf>::from_iter(paths);
        let mut visited = 0;
        while let Some(path) = found.get_index(visited) {
            let named = includers.get(lowercase_name(path).as_str());
            found.extend(named.into_iter().flatten().map(|&path| path.clone()));
            visited += 1;
            // The guesses are the last resort, and are added once.
            if visited == found.len() {
                let computed = includers.get(ANY_NAME);
                found.extend(computed.into_iter().flatten().map(|&path| path.clone()));
            }
        }
        self.outermost_first(found.iter(), &includers)
    }

    /// For each name, the files that include it themselves.
    fn direct_includers(&self) -> FxHashMap<&str, Vec<&PathBuf>> {
        let mut includers: FxHashMap<&str, Vec<&PathBuf>> = FxHashMap::default();
        for (path, file) in &self.files {
            for name in &file.included_names {
                includers.entry(name).or_default().push(path);
            }
        }
        includers
    }

    fn outermost_first<'p>(
        &self,
        paths: impl Iterator<Item = &'p PathBuf>,
        includers: &FxHashMap<&str, Vec<&PathBuf>>,
    ) -> Vec<PathBuf> {
        let is_shader = |path: &&PathBuf| self.files.get(*path).is_some_and(|file| file.is_shader);
        let mut shaders: Vec<PathBuf> = paths.filter(is_shader).cloned().collect();
        shaders.sort_by_cached_key(|path| includers.contains_key(lowercase_name(path).as_str()));
        shaders
    }
}

impl IndexedFile {
    fn read(path: &Path, documents: &Documents) -> IndexedFile {
        let overlay = Overlay::new(documents);
        let text = overlay.read_text(path).unwrap_or_default();
        IndexedFile {
            dependencies: overlay.into_dependencies(),
            included_names: text.split(['\n', '\r']).filter_map(included_name).collect(),
            is_shader: !has_extension(path, SHARED_EXTENSIONS),
            symbols: None,
        }
    }
}

impl Listing {
    /// Walks `folders`. For an open document outside them, it lists that document's own folder.
    fn of(folders: &[PathBuf], documents: &Documents) -> Listing {
        let mut walks: Vec<WalkDir> = folders.iter().map(WalkDir::new).collect();
        for open in documents.iter() {
            if !folders.iter().any(|folder| open.path.starts_with(folder))
                && let Some(folder) = open.path.parent()
            {
                walks.push(WalkDir::new(folder).max_depth(1));
            }
        }

        let mut listing = Listing::default();
        for walk in walks {
            let entries = walk.into_iter().filter_entry(is_worth_a_look);
            for path in entries.flatten().map(DirEntry::into_path) {
                if has_extension(&path, SHADER_EXTENSIONS) {
                    listing.shaders.push(path);
                } else if has_extension(&path, SHARED_EXTENSIONS) {
                    let alike = listing.shared_headers.entry(lowercase_name(&path));
                    alike.or_default().push(path);
                }
            }
        }
        listing
    }
}

fn is_worth_a_look(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules")
}

/// The name of the file that `line` includes, without its folder and in lower case.
fn included_name(line: &str) -> Option<String> {
    let directive = line.trim_start().strip_prefix('#')?.trim_start();
    let operand = directive.strip_prefix("include")?.trim_start();
    let Some(quoted) = operand.strip_prefix(['"', '<']) else {
        return Some(ANY_NAME.into());
    };
    let path = quoted.split(['"', '>']).next()?;
    Some(path.rsplit(['/', '\\']).next()?.to_lowercase())
}

fn lowercase_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().to_lowercase()
}

/// Whether the extension of `path` is among `extensions`, which are separated by spaces.
fn has_extension(path: &Path, extensions: &str) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut known = extensions.split(' ');
    known.any(|known| extension.eq_ignore_ascii_case(known))
}

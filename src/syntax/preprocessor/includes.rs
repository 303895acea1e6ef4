//! Finds and reads included files, and knows which of them need not be read again.

use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::expander::spell;
use crate::base::files::FileSystem;
use crate::base::{
    Arena, Code, Diagnostic, Id, Result, SourceFile, Span, Symbol, Symbols, closest, limits,
};
use crate::syntax::token::{Kind, Token};

pub struct Header {
    path: PathBuf,
    pub file: Arc<SourceFile>,
    /// The macro of an `#ifndef` round the whole file.
    pub guard: Option<Symbol>,
}

/// The headers that DXC holds inside itself, and what each is for.
const BUILT_INTO_DXC: &[(&str, &str)] = &[
    ("vk/spirv.h", "inline SPIR-V"),
    ("vk/opcode_selector.h", "inline SPIR-V"),
    ("vk/khr/cooperative_matrix.h", "cooperative matrices"),
    ("dx/linalg.h", "linear algebra in shader model 6.10"),
    ("vector_utils", "templates for long vectors"),
    ("enable_if", "templates"),
    ("type_traits", "templates"),
];

impl Header {
    /// What two paths to one file have in common, and other files seldom do. It reads only the ends of the text.
    fn fingerprint(&self) -> u64 {
        let text = self.file.text().as_bytes();
        let end = text.len().min(128);
        FxBuildHasher.hash_one((text.len(), &text[..end], &text[text.len() - end..]))
    }
}

/// The operand of `#include`.
pub struct HeaderName {
    /// With forward slashes.
    text: String,
    angled: bool,
    pub span: Span,
}

impl HeaderName {
    /// Reads the start of `tokens`, and returns the rest too. `after` is what the name should follow.
    pub fn read<'t>(
        tokens: &'t [Token],
        after: Span,
        symbols: &Symbols,
    ) -> Result<(HeaderName, &'t [Token])> {
        let last = match tokens.first().map(|first| first.kind) {
            Some(Kind::String | Kind::HeaderName) => Some(0),
            Some(Kind::LESS) => tokens.iter().position(|token| token.kind == Kind::GREATER),
            _ => None,
        };
        let Some(last) = last else {
            let span = tokens.first().map_or(after, |first| first.span);
            return Err(Diagnostic::error(
                Code::InvalidDirective,
                span,
                "expected a file's name in quotes",
            )
            .into());
        };
        let written = spell(&tokens[..=last], symbols);
        let text = written[1..written.len() - 1].replace('\\', "/");
        let span = tokens[0].span.to(tokens[last].span);
        Ok((
            HeaderName {
                text,
                angled: written.starts_with('<'),
                span,
            },
            &tokens[last + 1..],
        ))
    }
}

pub struct Includes<'a> {
    files: &'a dyn FileSystem,
    folders: &'a [PathBuf],
    pub headers: Arena<Header>,
    /// Every path that has been tried, in order.
    tried: IndexMap<PathBuf, Option<Id<Header>>, FxBuildHasher>,
    /// The files that have said `#pragma once`, by their fingerprints.
    spent: FxHashMap<u64, Vec<Id<Header>>>,
    /// The files being read, outermost first.
    pub open: Vec<Id<Header>>,
}

impl<'a> Includes<'a> {
    pub fn new(files: &'a dyn FileSystem, folders: &'a [PathBuf]) -> Includes<'a> {
        let (headers, tried, spent, open) = Default::default();
        Includes {
            files,
            folders,
            headers,
            tried,
            spent,
            open,
        }
    }

    /// Every path whose contents, or whose absence, the result depends on.
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.tried.into_keys().collect()
    }

    pub fn add(&mut self, path: PathBuf, file: SourceFile) -> Id<Header> {
        self.headers.push(Header {
            path,
            file: Arc::new(file),
            guard: None,
        })
    }

    /// Reads the file at `path`, if there is one.
    pub fn load(&mut self, path: &Path, span: Span) -> Result<Option<Id<Header>>> {
        use io::ErrorKind::{InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
        if let Some(&known) = self.tried.get(path) {
            return Ok(known);
        }
        self.tried.insert(path.to_owned(), None);
        let bytes = match self.files.read(path) {
            Ok(bytes) if limits::FILE_SIZE.allows(bytes.len() as u64) => bytes,
            Ok(_) => {
                return Err(limits::FILE_SIZE
                    .exceeded(span)
                    .note(format!("in `{}`", path.display()))
                    .into());
            }
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => {
                return Ok(None);
            }
            Err(error) if matches!(error.kind(), InvalidFilename | InvalidInput) => {
                return Ok(None);
            }
            Err(error) => {
                let message = format!("cannot read `{}`: {}", path.display(), error.kind());
                return Err(Diagnostic::error(Code::FileNotFound, span, message).into());
            }
        };
        let header = self.add(
            path.to_owned(),
            SourceFile::decode(path.display().to_string(), &bytes),
        );
        self.tried.insert(path.to_owned(), Some(header));
        Ok(Some(header))
    }

    /// A quoted name is sought beside each open file, innermost first, and then like an angled one in the `-I` folders.
    fn search_path(&self, angled: bool) -> Vec<PathBuf> {
        let open = self
            .open
            .iter()
            .rev()
            .filter(|_| !angled)
            .filter_map(|&open| self.headers[open].path.parent());
        let mut folders: Vec<&Path> = open
            .chain(self.folders.iter().map(PathBuf::as_path))
            .collect();
        folders.dedup();
        folders.into_iter().map(Path::to_owned).collect()
    }

    pub fn find(&mut self, name: &HeaderName) -> Result<Option<Id<Header>>> {
        if Path::new(&name.text).is_absolute() {
            return self.load(Path::new(&name.text), name.span);
        }
        for folder in self.search_path(name.angled) {
            let path = folder.join(&name.text);
            match self.load(&path, name.span) {
                Ok(None) => {}
                // A folder that cannot be searched is passed over. A file that is there but cannot be read is an error,
                // since going on would silently take another file of that name.
                Err(_) if !self.files.is_visible(&path) => {}
                found => return found,
            }
        }
        Ok(None)
    }

    /// Obeys a `#pragma once`.
    pub fn spend(&mut self, id: Id<Header>) {
        self.spent
            .entry(self.headers[id].fingerprint())
            .or_default()
            .push(id);
    }

    /// Whether the file has said `#pragma once`, under this path or another.
    pub fn is_spent(&self, id: Id<Header>) -> bool {
        let header = &self.headers[id];
        let is_alias = |other: &Header| {
            other.file.text() == header.file.text()
                && self.files.same_file(&other.path, &header.path)
        };
        let mut alike = self.spent.get(&header.fingerprint()).into_iter().flatten();
        alike.any(|&other| other == id || is_alias(&self.headers[other]))
    }

    pub fn not_found(&self, name: &HeaderName) -> Diagnostic {
        let fault = Diagnostic::error(
            Code::FileNotFound,
            name.span,
            format!("cannot find `{}`", name.text),
        );
        if let Some((_, purpose)) = BUILT_INTO_DXC
            .iter()
            .find(|(header, _)| *header == name.text)
        {
            return fault
                .note(format!(
                    "DXC has a built-in header of this name, for {purpose}, and hlslc has none"
                ))
                .help("name a folder that holds a copy with `-I`");
        }
        let nearby = self
            .search_path(false)
            .into_iter()
            .find_map(|folder| self.nearest(&folder, &name.text));
        match nearby {
            Some(found) => {
                let advice = if found == name.text {
                    "a name in angle brackets is sought only in `-I` folders; use quotes".into()
                } else if found.eq_ignore_ascii_case(&name.text) {
                    format!("letter case matters on this system: the file is `{found}`")
                } else {
                    format!("did you mean `{found}`?")
                };
                fault.suggest(advice, name.span, format!("\"{found}\""))
            }
            None => {
                let folders = self.search_path(name.angled).into_iter();
                let shown = |folder: PathBuf| match folder.as_os_str().is_empty() {
                    true => "`.`".into(),
                    false => format!("`{}`", folder.display()),
                };
                let folders: Vec<String> = folders.map(shown).collect();
                let fault = fault.help("name the folder that holds it with `-I`");
                if folders.is_empty() {
                    fault
                } else {
                    fault.note(format!("looked in {}", folders.join(", ")))
                }
            }
        }
    }

    /// The path under `folder` whose every part is, or is close to, that part of `written`.
    pub fn nearest(&self, folder: &Path, written: &str) -> Option<String> {
        let mut found = Vec::new();
        for part in written.split('/') {
            let names = self.files.list(&folder.join(found.join("/")));
            let exists = matches!(part, "" | "." | "..") || names.iter().any(|name| name == part);
            found.push(
                if exists {
                    part
                } else {
                    closest(part, names.iter().map(String::as_str))?
                }
                .to_owned(),
            );
        }
        Some(found.join("/"))
    }
}

//! Completes what belongs to the preprocessor: directives, macros and the names of files.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use crate::api::normalised;
use crate::base::{Span, Symbol};
use crate::ide::describe::Summary;
use crate::ide::files::{FileId, Files};
use crate::ide::{Analysis, SymbolKind};
use crate::syntax::{self, MacroDefinition, TokenKind};

impl Analysis {
    /// Lists the words that may start at `offset`, on the line of a directive.
    pub(super) fn complete_directive(&self, file: FileId, offset: usize) -> Vec<Summary> {
        let Some(line) = self.files[file].directive_at(offset) else {
            return Vec::new();
        };
        let text = self.files[file].text();
        let words: Vec<&str> = line.iter().map(|token| &text[token.range()]).collect();
        match words[1..] {
            [] => syntax::directive_names()
                .map(|name| Summary::new(name, SymbolKind::Keyword, ""))
                .collect(),
            ["if" | "elif", ..] | ["ifdef" | "ifndef" | "undef"] | ["define", _, ..] => {
                self.macros_at(file, offset)
            }
            _ => Vec::new(),
        }
    }

    /// Describes the macros that are defined when the preprocessor first comes to `offset`.
    pub(super) fn macros_at(&self, file: FileId, offset: usize) -> Vec<Summary> {
        let sources = &self.snapshot.sources;
        let log = &self.snapshot.preprocessed.log;
        let Some(start) =
            sources.start_of_file(|source| self.files.named(source.name()) == Some(file))
        else {
            return Vec::new();
        };
        let position = start + offset as u32;
        let cursor = sources.order(Span::new(position, position));

        let mut defined: IndexMap<Symbol, &MacroDefinition> = IndexMap::new();
        for definition in &log.definitions {
            if sources.order(definition.span) < cursor {
                defined.insert(definition.name, definition);
            }
        }
        for &(name, span) in &log.undefinitions {
            let undefinition = sources.order(span);
            if let Some(definition) = defined.get(&name)
                && (sources.order(definition.span)..cursor.clone()).contains(&undefinition)
            {
                defined.swap_remove(&name);
            }
        }
        defined
            .values()
            .map(|definition| self.describe_macro(definition))
            .collect()
    }

    /// If `offset` is in the name of an `#include`, lists the entries of the folder that the name
    /// has come to. Also returns the offset at which the name's last part starts.
    pub(super) fn complete_include(
        &self,
        file: FileId,
        offset: usize,
        files: &dyn Files,
    ) -> Option<(usize, Vec<Summary>)> {
        let text = self.files[file].text();
        let [_hash, directive, opener, ..] = self.files[file].directive_at(offset)? else {
            return None;
        };
        let is_quoted = text[opener.range()].starts_with('"');
        if &text[directive.range()] != "include" || !(is_quoted || opener.kind == TokenKind::LESS) {
            return None;
        }
        let typed = &text[opener.range().start + 1..offset];
        if typed.contains(['"', '>']) {
            return None;
        }

        let folder_length = typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        let typed_folder = typed[..folder_length].replace('\\', "/");
        let mut entries = Vec::new();
        for folder in self.include_folders(file, &typed_folder, is_quoted) {
            entries.extend(files.list(&normalised(&folder)));
        }
        entries.retain(|entry| !entry.name.starts_with('.'));
        entries.sort_by(|first, second| first.name.cmp(&second.name));

        let mut summaries = Vec::new();
        for entry in entries {
            let kind = if entry.is_folder {
                SymbolKind::Folder
            } else {
                SymbolKind::File
            };
            summaries.push(Summary::new(entry.name, kind, ""));
        }
        Some((offset - (typed.len() - folder_length), summaries))
    }

    /// Returns the folders that `typed_folder` may mean at the start of a header's name in `file`.
    fn include_folders(&self, file: FileId, typed_folder: &str, is_quoted: bool) -> Vec<PathBuf> {
        let options = &self.settings.job.options;
        let mut bases: Vec<&Path> = Vec::new();
        if is_quoted {
            bases.extend(self.files[file].path.parent());
            bases.extend(self.settings.root.parent());
        }
        bases.extend(options.include_dirs.iter().map(PathBuf::as_path));
        bases.dedup();

        let mut folders: Vec<PathBuf> = bases.iter().map(|base| base.join(typed_folder)).collect();
        for virtual_dir in &options.virtual_dirs {
            folders.extend(virtual_dir.resolve(typed_folder));
        }
        folders
    }
}

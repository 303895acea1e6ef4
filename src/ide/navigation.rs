//! Leads from a name to its definition and to its other uses.

use std::path::Path;

use super::files::FileId;
use super::index::{Evidence, Occurrence, Target};
use super::{Analysis, FileRange, Reference};
use crate::syntax::MacroDefinition;
use crate::syntax::ast::Ident;

impl Analysis {
    /// Finds the definition of the name at `offset`, or else its first declaration. For the name in
    /// an `#include`, it is the start of that file.
    pub fn definition(&self, path: &Path, offset: usize) -> Option<FileRange> {
        let (file, occurrence) = self.occurrence_at(path, offset)?;
        let name = match occurrence.target {
            Target::Declared(main) => self.index().declarations[main].name,
            Target::Macro(name) => {
                let span = self.macro_definition(file, occurrence)?.name_span;
                Ident { name, span }
            }
            Target::Include(included) => {
                let path = self.files[included].path.clone();
                return Some(FileRange { path, range: 0..0 });
            }
            _ => return None,
        };
        Some(self.written_place(&self.name_place(name)?.text))
    }

    /// Finds every declaration and use of the name at `offset`, in the order of
    /// [`Analysis::files`].
    pub fn references(&self, path: &Path, offset: usize) -> Vec<Reference> {
        self.references_in(self.files.ids(), path, offset)
    }

    /// Finds the [`Analysis::references`] that are in `path` itself.
    pub fn highlights(&self, path: &Path, offset: usize) -> Vec<Reference> {
        self.references_in(self.files.find(path).into_iter(), path, offset)
    }

    fn references_in(
        &self,
        files: impl Iterator<Item = FileId>,
        path: &Path,
        offset: usize,
    ) -> Vec<Reference> {
        let Some((origin_file, origin)) = self.occurrence_at(path, offset) else {
            return Vec::new();
        };
        // A word in a macro or a template may stand for several things.
        let at_origin = self
            .occurrences(origin_file)
            .iter()
            .filter(|other| other.range == origin.range);
        let targets: Vec<Target> = at_origin.map(|other| other.target).collect();
        let word = self.word(origin_file, origin);

        let mut references: Vec<Reference> = Vec::new();
        for file in files {
            for occurrence in self.occurrences(file) {
                let is_identified = matches!(
                    occurrence.target,
                    Target::Declared(_) | Target::Macro(_) | Target::Include(_)
                );
                if targets.contains(&occurrence.target)
                    && (is_identified || self.word(file, occurrence) == word)
                {
                    references.push(Reference {
                        place: self.files[file].written_place(occurrence.range.clone()),
                        role: occurrence.role,
                    });
                }
            }
        }
        references.dedup_by(|later, earlier| later.place == earlier.place);
        references
    }

    /// Returns the definition that an occurrence of a macro means. Where the macro was not
    /// expanded, that is taken to be the last one before it in its file, or else the first of all.
    pub(super) fn macro_definition(
        &self,
        file: FileId,
        occurrence: &Occurrence,
    ) -> Option<&MacroDefinition> {
        let log = &self.snapshot.preprocessed.log;
        let indices = self.index().macro_definitions(self.word(file, occurrence));
        let mut definitions = indices.iter().map(|&index| &log.definitions[index]);
        match occurrence.evidence {
            Evidence::Definition(index) => Some(&log.definitions[index]),
            Evidence::Expansion(index) => {
                definitions.find(|definition| definition.span == log.expansions[index].definition)
            }
            Evidence::Token(_) | Evidence::Text => {
                let is_before = |definition: &&MacroDefinition| {
                    let site = self.site(definition.span);
                    site.is_some_and(|site| {
                        site.file == file && site.range.start < occurrence.range.start
                    })
                };
                definitions.clone().rfind(is_before).or(definitions.next())
            }
        }
    }
}

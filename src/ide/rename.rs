//! Renames a declared name or a macro in all the files of an analysis.
//!
//! The rules of lookup are too many to repeat here, so a clash is found by trying:
//!
//! 1. Collect the occurrences. Refuse if one is pasted or stands for something else too, or if the
//!    same word stands unresolved in live code.
//! 2. Make the edits in a copy of the files, and analyse the copy.
//! 3. Refuse unless it has the same tokens but for the name, each of them refers to the same
//!    declaration as before, and there is no new error.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::files::{FileId, Files};
use super::index::declarations::Level;
use super::index::{Occurrence, Target};
use super::places::{TextRange, TokenIndex};
use super::{Analysis, FileRange, RenameError, SymbolKind};
use crate::driver::Severity;
use crate::ide::describe::builtins;
use crate::sema;
use crate::syntax::{TokenKind, keywords, raw_tokens};

impl Analysis {
    /// Returns the range of the name at `offset`, unless it cannot be renamed to anything.
    pub fn prepare_rename(&self, path: &Path, offset: usize) -> Result<Range<usize>, RenameError> {
        let (file, occurrence) = self
            .occurrence_at(path, offset)
            .ok_or(RenameError::NoName)?;
        self.places_to_rename(file, occurrence)?;
        Ok(self.files[file]
            .source()
            .written_range(occurrence.range.clone()))
    }

    /// Returns every range to replace with `new_name`, in order to rename the name at `offset`.
    pub fn rename(
        &self,
        path: &Path,
        offset: usize,
        new_name: &str,
    ) -> Result<Vec<FileRange>, RenameError> {
        let (file, occurrence) = self
            .occurrence_at(path, offset)
            .ok_or(RenameError::NoName)?;
        let places = self.places_to_rename(file, occurrence)?;
        let old_name = self.word(file, occurrence);
        if new_name != old_name {
            self.check_new_name(occurrence.target, new_name)?;
            let edited = EditedFiles {
                analysis: self,
                places: &places,
                new_name,
            };
            let renamed = Analysis::with_settings(self.settings.clone(), &edited);
            self.check_same_program(&renamed, old_name, new_name)?;
        }
        Ok(places
            .iter()
            .map(|place| self.written_place(place))
            .collect())
    }

    /// Step 1. The places are in order within each file.
    fn places_to_rename(
        &self,
        file: FileId,
        origin: &Occurrence,
    ) -> Result<Vec<TextRange>, RenameError> {
        let word = self.word(file, origin);
        self.check_declared_in_files(origin.target, word)?;
        if self.snapshot.is_cut_short() {
            return Err(RenameError::Incomplete);
        }

        let mut places = Vec::new();
        for file in self.files.ids() {
            let all = self.occurrences(file);
            for occurrence in all.iter().filter(|other| other.target == origin.target) {
                let range = occurrence.range.clone();
                let place = || self.files[file].written_place(range.clone());
                if occurrence.is_pasted {
                    return Err(RenameError::Pasted(place()));
                }
                let is_other_meaning =
                    |other: &Occurrence| other.range == range && other.target != origin.target;
                if starting_at(all, range.start).iter().any(is_other_meaning) {
                    return Err(RenameError::Shared(place()));
                }
                places.push(TextRange { file, range });
            }
            self.check_no_unresolved_use(file, origin.target, word)?;
        }
        Ok(places)
    }

    fn check_declared_in_files(&self, target: Target, word: &str) -> Result<(), RenameError> {
        let index = self.index();
        let is_in_files = match target {
            Target::Declared(main) => self.name_place(index.declarations[main].name).is_some(),
            Target::Macro(_) => {
                let definitions = &self.snapshot.preprocessed.log.definitions;
                let mut indices = index.macro_definitions(word).iter();
                indices.all(|&position| self.site(definitions[position].span).is_some())
            }
            Target::Builtin | Target::ScopedBuiltin(_) | Target::BuiltinMember(_) => false,
            _ => return Err(RenameError::NoName),
        };
        if is_in_files {
            Ok(())
        } else {
            Err(RenameError::NotInSource)
        }
    }

    /// Refuses if live code has `word` where it might mean `target`, and nothing is known of it.
    fn check_no_unresolved_use(
        &self,
        file: FileId,
        target: Target,
        word: &str,
    ) -> Result<(), RenameError> {
        let Target::Declared(main) = target else {
            return Ok(());
        };
        // Within a function or a template's header, a name can always be guessed.
        let declaration = &self.index().declarations[main];
        if declaration.surroundings.level == Level::Function
            || declaration.kind == SymbolKind::TypeParameter
        {
            return Ok(());
        }
        let is_member = matches!(
            self.index().kind_of(main, word),
            SymbolKind::Field | SymbolKind::Method
        );

        let text = self.files[file].text();
        let inactive = self.inactive_ranges(file);
        let mut follows_dot = false;
        for token in self.files[file].tokens() {
            let range = token.range();
            if text[range.clone()] == *word
                && follows_dot == is_member
                && token.directive.is_none()
                && !inactive.contains(range.start)
                && starting_at(self.occurrences(file), range.start).is_empty()
            {
                return Err(RenameError::Unresolved(
                    self.files[file].written_place(range),
                ));
            }
            follows_dot = token.kind == TokenKind::Dot;
        }
        Ok(())
    }

    fn check_new_name(&self, target: Target, name: &str) -> Result<(), RenameError> {
        let is_identifier = matches!(raw_tokens(name)[..], [token] if token.kind == TokenKind::Ident && token.range().len() == name.len());
        let native_16bit = true;
        let builtin = sema::find_builtin(name, native_16bit);
        if !is_identifier
            || keywords::all().any(|keyword| keyword == name)
            || builtin.map(builtins::kind_of) == Some(SymbolKind::BuiltinType)
        {
            return Err(RenameError::InvalidName(name.into()));
        }

        // A macro takes over its word everywhere, in skipped branches too, which step 3 cannot see.
        let has_word = |file: FileId| {
            let file = &self.files[file];
            file.tokens()
                .iter()
                .any(|token| file.text()[token.range()] == *name)
        };
        let is_taken = match target {
            Target::Macro(_) => builtin.is_some() || self.files.ids().any(has_word),
            _ => false,
        };
        if is_taken || !self.index().macro_definitions(name).is_empty() {
            return Err(RenameError::Clash(name.into()));
        }
        Ok(())
    }

    /// Step 3.
    fn check_same_program(
        &self,
        renamed: &Analysis,
        old_name: &str,
        new_name: &str,
    ) -> Result<(), RenameError> {
        let clash = || RenameError::Clash(new_name.into());
        let old_tokens = &self.snapshot.preprocessed.tokens;
        let new_tokens = &renamed.snapshot.preprocessed.tokens;
        for (old, new) in old_tokens.iter().zip(new_tokens) {
            let before = old.spelling(&self.snapshot.symbols);
            let after = new.spelling(&renamed.snapshot.symbols);
            // A string may hold the name, by `#` or in an attribute.
            if before == after
                || (before, after) == (old_name, new_name)
                || old.kind == TokenKind::String
            {
                continue;
            }
            return Err(match self.site(old.span) {
                Some(site) if after.contains(new_name) => {
                    RenameError::Pasted(self.written_place(&site))
                }
                _ => clash(),
            });
        }

        if old_tokens.len() != new_tokens.len()
            || renamed.error_count() > self.error_count()
            || renamed.meaning_of_tokens() != self.meaning_of_tokens()
        {
            return Err(clash());
        }
        Ok(())
    }

    fn error_count(&self) -> usize {
        let errors = self
            .diagnostics
            .iter()
            .filter(|found| found.severity == Severity::Error);
        errors.count()
    }

    /// Returns each use of a declared name and each declaration, with its main declaration. Two
    /// analyses whose syntax has the same shape number their tokens and declarations alike.
    fn meaning_of_tokens(&self) -> Vec<(Option<TokenIndex>, Target)> {
        let index = self.index();
        let mut meanings = Vec::new();
        for id in index.declarations.ids() {
            meanings.push((None, Target::Declared(index.links.main_declaration(id))));
        }
        for &(token, target) in &index.links.uses {
            if let Target::Declared(_) = target {
                meanings.push((Some(token), target));
            }
        }
        meanings
    }
}

/// Returns those of a file's sorted occurrences that start at `offset`.
fn starting_at(all: &[Occurrence], offset: usize) -> &[Occurrence] {
    let first = all.partition_point(|occurrence| occurrence.range.start < offset);
    let end = all.partition_point(|occurrence| occurrence.range.start <= offset);
    &all[first..end]
}

/// The files of an analysis, with `new_name` at each of the `places`.
struct EditedFiles<'a> {
    analysis: &'a Analysis,
    places: &'a [TextRange],
    new_name: &'a str,
}

impl Files for EditedFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let files = &self.analysis.files;
        let id = files.find(path).ok_or(io::ErrorKind::NotFound)?;
        let text = files[id].written_text();

        let mut edited = String::new();
        let mut copied = 0;
        for place in self.places.iter().filter(|place| place.file == id) {
            let range = files[id].source().written_range(place.range.clone());
            edited.push_str(&text[copied..range.start]);
            edited.push_str(self.new_name);
            copied = range.end;
        }
        edited.push_str(&text[copied..]);
        Ok(edited.into())
    }
}

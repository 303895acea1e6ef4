//! Says what each name in a file is, and which lines are skipped, so that an editor can colour
//! them.

use std::ops::Range;
use std::path::Path;

use super::describe::builtins;
use super::files::FileId;
use super::index::{Occurrence, Target, qualified_word};
use super::{Analysis, ReferenceRole, SemanticToken, SemanticTokenKind, SymbolKind};
use crate::sema;

impl Analysis {
    /// Returns the names and the inactive lines of a file, in order. None overlaps another.
    /// Keywords, literals and comments are left to the editor's own grammar.
    pub fn semantic_tokens(&self, path: &Path) -> Vec<SemanticToken> {
        let Some(file) = self.files.find(path) else {
            return Vec::new();
        };
        let source = self.files[file].source();
        let inactive = self.inactive_ranges(file);

        let mut tokens: Vec<SemanticToken> = Vec::new();
        for occurrence in self.occurrences(file) {
            let range = source.written_range(occurrence.range.clone());
            // A backslash may continue a name on the next line.
            let is_on_one_line = range.len() == occurrence.range.len();
            let is_new = tokens
                .last()
                .is_none_or(|last| last.range.end <= range.start);
            if is_on_one_line
                && is_new
                && !occurrence.is_pasted
                && !inactive.contains(occurrence.range.start)
            {
                tokens.extend(self.name_token(file, occurrence, range));
            }
        }

        let written_text = self.files[file].written_text();
        for range in inactive.0 {
            let range = source.written_range(range);
            let mut start = range.start;
            for line in written_text[range].split(['\n', '\r']) {
                if !line.trim().is_empty() {
                    tokens.push(SemanticToken::new(
                        start..start + line.len(),
                        SemanticTokenKind::Inactive,
                    ));
                }
                start += line.len() + 1;
            }
        }
        tokens.sort_by_key(|token| token.range.start);
        tokens
    }

    /// Makes the token for an occurrence, which the editor has at `range`.
    fn name_token(
        &self,
        file: FileId,
        occurrence: &Occurrence,
        range: Range<usize>,
    ) -> Option<SemanticToken> {
        let mut is_readonly = false;
        let kind = match occurrence.target {
            Target::Declared(main) => {
                is_readonly = self.index().declarations[main].is_const;
                self.index().kind_of(main, self.word(file, occurrence))
            }
            Target::Builtin => {
                let name = qualified_word(&self.files[file], occurrence.range.start);
                let builtin = sema::find_builtin(&name, self.settings.job.options.native_16bit)?;
                let kind = builtins::kind_of(builtin);
                is_readonly = kind == SymbolKind::Global;
                kind
            }
            Target::ScopedBuiltin(kind) => kind,
            Target::BuiltinMember(ty) if ty.is_numeric() => SymbolKind::Swizzle,
            Target::BuiltinMember(_) => {
                let after = self.files[file].text()[occurrence.range.end..].trim_start();
                if after.starts_with(['(', '<']) {
                    SymbolKind::Method
                } else {
                    SymbolKind::Field
                }
            }
            Target::Macro(_) => SymbolKind::Macro,
            Target::Semantic => SymbolKind::Semantic,
            Target::Attribute => SymbolKind::Attribute,
            Target::Annotation | Target::Include(_) => return None,
        };
        Some(SemanticToken {
            is_declaration: occurrence.role == ReferenceRole::Declaration,
            is_readonly,
            is_builtin: matches!(
                occurrence.target,
                Target::Builtin | Target::ScopedBuiltin(_) | Target::BuiltinMember(_)
            ),
            ..SemanticToken::new(range, SemanticTokenKind::Name(kind))
        })
    }
}

impl SemanticToken {
    fn new(range: Range<usize>, kind: SemanticTokenKind) -> SemanticToken {
        SemanticToken {
            range,
            kind,
            is_declaration: false,
            is_readonly: false,
            is_builtin: false,
        }
    }
}

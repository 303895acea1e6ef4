//! Converts between the compiler's spans, ranges of a file's text, and the editor's offsets.

use std::ops::Range;
use std::path::Path;

use super::files::FileId;
use super::{Analysis, FileRange};
use crate::base::{SourceMap, Span};
use crate::syntax::ast::Ident;
use crate::syntax::{self, TokenKind};

/// The index of one of the preprocessor's tokens. It identifies one use or declaration of a name,
/// even where a macro has made several from the same text.
pub(super) type TokenIndex = usize;

/// A range of the compiler's text of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct TextRange {
    pub file: FileId,
    pub range: Range<usize>,
}

/// Where a name is in the files.
#[derive(Clone, Debug)]
pub(super) struct NamePlace {
    /// The name's text, which may be in a `#define`. For a pasted name it is the use of the macro.
    pub text: TextRange,
    /// Whether `##` has made the name.
    pub is_pasted: bool,
}

impl Analysis {
    /// Converts a place from the editor to an offset in the compiler's text.
    pub(super) fn locate(&self, path: &Path, offset: usize) -> Option<(FileId, usize)> {
        let id = self.files.find(path)?;
        let file = &self.files[id];
        if !file.written_text().is_char_boundary(offset) {
            return None;
        }
        Some((id, file.source().offset_of_written(offset)))
    }

    /// Converts a range to a place for the editor.
    pub(super) fn written_place(&self, text: &TextRange) -> FileRange {
        self.files[text.file].written_place(text.range.clone())
    }

    /// Returns the text that `span` came from. For what a macro made, that is the macro's use.
    pub(super) fn site(&self, span: Span) -> Option<TextRange> {
        self.text_range(self.snapshot.sources.site(span))
    }

    /// Returns where a name is written.
    pub(super) fn name_place(&self, name: Ident) -> Option<NamePlace> {
        let sources = &self.snapshot.sources;
        if let Some(spelling) = sources.spelling(name.span)
            && sources.text(spelling) == &self.snapshot.symbols[name.name]
        {
            return Some(NamePlace {
                text: self.text_range(spelling)?,
                is_pasted: false,
            });
        }
        Some(NamePlace {
            text: self.site(name.span)?,
            is_pasted: true,
        })
    }

    /// Converts a span that lies in one inclusion of a file.
    fn text_range(&self, span: Span) -> Option<TextRange> {
        let (source, range) = self.snapshot.sources.file_range(span)?;
        let file = self.files.named(source.name())?;
        Some(TextRange { file, range })
    }

    /// Returns the token of a name in the syntax tree. There is none for a name that the parser or
    /// the checker has made up, such as that of an operator.
    pub(super) fn token_of(&self, name: Ident) -> Option<TokenIndex> {
        let index = first_token(name.span)?;
        let token = self.snapshot.preprocessed.tokens.get(index)?;
        let is_name = token.kind == TokenKind::Ident && token.symbol == name.name;
        if is_name { Some(index) } else { None }
    }

    /// Returns the tokens that a span of the syntax tree covers, as one line of text.
    pub(super) fn spell(&self, span: Span) -> String {
        let tokens = &self.snapshot.preprocessed.tokens;
        let covered = SourceMap::token_indices(span).and_then(|indices| tokens.get(indices));
        syntax::spell(covered.unwrap_or_default(), &self.snapshot.symbols)
    }

    /// Returns the ranges of a file that conditionals skip in each of its inclusions, in order.
    pub(super) fn inactive_ranges(&self, file: FileId) -> InactiveRanges {
        let sources = self.snapshot.sources.files();
        let inclusions = sources.filter(|source| self.files.named(source.name()) == Some(file));
        let inclusion_count = inclusions.count() as isize;

        // Sweep over the ends of the skipped ranges, and count how many cover each offset.
        let mut steps = Vec::new();
        for &span in &self.snapshot.preprocessed.log.skipped {
            if let Some(skipped) = self.text_range(span)
                && skipped.file == file
            {
                steps.push((skipped.range.start, 1));
                steps.push((skipped.range.end, -1));
            }
        }
        steps.sort();

        let mut ranges = Vec::new();
        let mut covering = 0;
        let mut previous = 0;
        for (offset, step) in steps {
            if covering == inclusion_count && previous < offset {
                ranges.push(previous..offset);
            }
            covering += step;
            previous = offset;
        }
        InactiveRanges(ranges)
    }
}

/// The parts of a file that the preprocessor skips, in order.
pub(super) struct InactiveRanges(pub Vec<Range<usize>>);

impl InactiveRanges {
    /// Returns the part that holds `offset`, if one does.
    pub fn find(&self, offset: usize) -> Option<&Range<usize>> {
        let next = self.0.partition_point(|range| range.end <= offset);
        self.0.get(next).filter(|range| range.contains(&offset))
    }

    pub fn contains(&self, offset: usize) -> bool {
        self.find(offset).is_some()
    }
}

/// Returns the first token that a span of the syntax tree covers.
pub(super) fn first_token(span: Span) -> Option<TokenIndex> {
    Some(SourceMap::token_indices(span)?.start)
}

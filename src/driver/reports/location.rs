//! Turns a span into a file, lines and columns, with the source line to quote.

use std::ops::Range;

use crate::base::{Point, SourceMap, Span};

/// How many bytes of a long line are kept on each side of a range, and of the range itself.
const CONTEXT: usize = 100;

/// A range of a file. Lines and columns count from 1, columns are counted in characters, and the
/// end is exclusive.
#[derive(Clone, Debug)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: usize,
    pub end_line: u32,
    pub end_column: usize,
    /// The range's first line, shortened if it is very long.
    pub excerpt: String,
    /// The bytes of `excerpt` that the range covers.
    pub marked: Range<usize>,
    /// The text to show beside the range. It may be empty.
    pub label: String,
    /// The name of the file that was read, whatever `#line` says.
    pub source_name: String,
    /// The range in that file as it was written, in bytes of UTF-8.
    pub source_bytes: Range<usize>,
}

impl Location {
    /// Locates `span`. Text that a macro made is located at the use of the macro. The result is
    /// `None` if the span lies in no file.
    pub(super) fn new(span: Span, label: &str, sources: &SourceMap) -> Option<Location> {
        let site = sources.site(span);
        let start = sources.point(site.start)?;
        let end = sources.point(site.end)?;
        let line = start.file.line(start.index)?;
        // A range that runs on to another line is marked to the end of its first line.
        let end_offset = if end.index == start.index {
            end.offset
        } else {
            line.len()
        };
        let marked = line.floor_char_boundary(start.offset)..line.floor_char_boundary(end_offset);
        let (excerpt, marked) = shorten(&line, marked);
        let (source, bytes) = sources.file_range(site)?;
        Some(Location {
            source_name: source.name().into(),
            source_bytes: source.written_range(bytes),
            file: start.name.into(),
            line: start.line,
            column: column(start),
            end_line: end.line,
            end_column: column(end),
            excerpt,
            marked,
            label: label.into(),
        })
    }
}

fn column(point: Point) -> usize {
    let line = point.file.line(point.index).unwrap_or_default();
    let before = line.get(..point.offset).unwrap_or(&line);
    before.chars().count() + 1
}

/// Cuts a long line down to the part round `marked`, with `…` for what is left out. Returns the
/// text, and where the marked bytes lie in it.
fn shorten(line: &str, marked: Range<usize>) -> (String, Range<usize>) {
    // An excerpt has three parts of at most `CONTEXT` bytes: before, in and after the range.
    if line.len() <= 3 * CONTEXT {
        return (line.into(), marked);
    }
    let from = line.floor_char_boundary(marked.start.saturating_sub(CONTEXT));
    let to = line.floor_char_boundary(marked.end.min(marked.start + CONTEXT) + CONTEXT);
    let before = if from > 0 { "…" } else { "" };
    let after = if to < line.len() { "…" } else { "" };
    let shifted = |offset: usize| offset.min(to) - from + before.len();
    let excerpt = [before, &line[from..to], after].concat();
    (excerpt, shifted(marked.start)..shifted(marked.end))
}

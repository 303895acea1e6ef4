//! Says where each position of a [`Span`] came from: a place in a file, or in a macro's expansion.
//!
//! A span is only two numbers, and a diagnostic must still show the file, the chain of includes and
//! the macros that led to it. As in Clang, all of that is encoded in one space of positions. Each
//! inclusion of a file and each expansion of a macro is given a *segment* of that space, as long as
//! its text, and the segment remembers the `#include` or the invocation that brought it in:
//!
//! ```text
//! #define TWICE(x) (x + x)      segment A: the file
//! int n = TWICE(4);             segment B: a copy of `TWICE(x) (x + x)`, brought in by `TWICE(4)`
//! ```
//!
//! The `+` that the parser sees has a position in B. Its offset in B finds the `+` of the
//! `#define`, and B's parent gives `TWICE(4)`, which is the span's *site*: the text of a file to
//! point at.
//!
//! The parser and all the later stages see other positions, which only count tokens. So two files
//! that begin with the same tokens have the same tree for them, wherever those tokens were written,
//! and one compile can take over the other's work. A span here may be of either kind.

use std::ops::Range;
use std::sync::Arc;

use super::{Result, SourceFile, Span, limits};

/// The positions from this one on count tokens. `limits::SOURCE_SIZE` keeps all segments below it.
const FIRST_TOKEN_POSITION: u32 = 1 << 31;

/// Each token has a position for the byte before it, for its start, for its last byte and for its
/// end. So a span can be moved by one byte, as it is for the second half of a `>>`.
const POSITIONS_PER_TOKEN: u32 = 4;

/// The segments of one compile.
#[derive(Debug, Default)]
pub struct SourceMap {
    /// The segments, in the order of their positions.
    segments: Vec<Segment>,
    inclusions: Vec<Inclusion>,
    /// The highest position that has been given out.
    last_position: u32,
    /// The place in the segments of each token that the preprocessor gave.
    token_places: Vec<Span>,
}

/// The positions from `start` up to the next segment. The end of its text has a position too.
#[derive(Debug)]
struct Segment {
    start: u32,
    /// The `#include` or the macro invocation that brought the text in. The main file has none.
    parent: Span,
    text: SegmentText,
}

#[derive(Clone, Copy, Debug)]
enum SegmentText {
    /// A file, as an index into `inclusions`.
    File(u32),
    /// A macro's definition, as the position of the macro's name in its `#define`.
    Macro(u32),
}

/// One inclusion of a file. A file that is included twice may obey other `#line`s each time.
#[derive(Debug)]
struct Inclusion {
    file: Arc<SourceFile>,
    line_directives: Vec<LineDirective>,
}

#[derive(Debug)]
struct LineDirective {
    /// The index of the first line that the directive applies to.
    first_index: usize,
    /// The number that this line gets.
    line: u32,
    /// The file's name from here on, if this or an earlier directive has given one.
    name: Option<Arc<str>>,
}

/// A place in a file.
#[derive(Clone, Copy, Debug)]
pub struct Point<'a> {
    pub file: &'a SourceFile,
    /// The file's name, after any `#line`.
    pub name: &'a str,
    /// The line's number, counted from 1 or from the last `#line`.
    pub line: u32,
    /// The line's index in `file`, counted from 0 whatever `#line` says.
    pub index: usize,
    /// The number of bytes from the start of the line.
    pub offset: usize,
}

/// One of the macros that made a span's text.
#[derive(Clone, Copy, Debug)]
pub struct Expansion<'a> {
    pub name: &'a str,
    /// The part of the `#define` that the span covers.
    pub definition: Span,
}

impl SourceMap {
    /// Gives a segment to one inclusion of a file, and returns its first position.
    pub fn add_file(&mut self, file: Arc<SourceFile>, included_at: Span) -> Result<u32> {
        let text = SegmentText::File(self.inclusions.len() as u32);
        let start = self.add_segment(file.text().len() as u32, included_at, text)?;
        self.inclusions.push(Inclusion {
            file,
            line_directives: Vec::new(),
        });
        Ok(start)
    }

    /// Gives a segment to one expansion of a macro. Returns the number to add to a position in its
    /// `definition` to get the position in this expansion.
    pub fn add_expansion(&mut self, definition: Span, invocation: Span) -> Result<u32> {
        let length = definition.end - definition.start;
        let start = self.add_segment(length, invocation, SegmentText::Macro(definition.start))?;
        Ok(start - definition.start)
    }

    fn add_segment(&mut self, length: u32, parent: Span, text: SegmentText) -> Result<u32> {
        // Position 0 is never given out, because it stands for `Span::NONE`.
        let start = self.last_position + 1;
        limits::SOURCE_SIZE.check(u64::from(start) + u64::from(length), parent)?;
        self.last_position = start + length;
        self.segments.push(Segment {
            start,
            parent,
            text,
        });
        Ok(start)
    }

    /// Takes the spans of all the preprocessor's tokens, and replaces each with one that depends
    /// only on the token's index.
    pub fn number_tokens<'t>(&mut self, spans: impl Iterator<Item = &'t mut Span>) {
        let mut first = FIRST_TOKEN_POSITION;
        let replace = |span: &mut Span| {
            let numbered = Span::new(first + 1, first + 3);
            first += POSITIONS_PER_TOKEN;
            std::mem::replace(span, numbered)
        };
        self.token_places = spans.map(replace).collect();
    }

    /// The same span in the positions of the segments, where its length is that of its text.
    pub fn in_segments(&self, span: Span) -> Span {
        let convert = |position: u32| {
            let Some(offset) = position.checked_sub(FIRST_TOKEN_POSITION) else {
                return position;
            };
            let place = self.token_places[(offset / POSITIONS_PER_TOKEN) as usize];
            match offset % POSITIONS_PER_TOKEN {
                0 => place.start.saturating_sub(1),
                1 => place.start,
                2 => place.end.saturating_sub(1),
                _ => place.end,
            }
        };
        Span::new(convert(span.start), convert(span.end))
    }

    /// Obeys a `#line` that ends at `position`. The next line gets the number `line`. Without a
    /// `name`, the file keeps the name that it had.
    pub fn renumber(&mut self, position: u32, line: u32, name: Option<&str>) {
        let Some((inclusion, offset)) = self.inclusion_at(position) else {
            return;
        };
        let Inclusion {
            file,
            line_directives,
        } = &mut self.inclusions[inclusion];
        let name = match name {
            Some(name) => Some(Arc::from(name)),
            None => line_directives
                .last()
                .and_then(|earlier| earlier.name.clone()),
        };
        let (index, _) = file.line_of(offset);
        line_directives.push(LineDirective {
            first_index: index + 1,
            line,
            name,
        });
    }

    /// The file of each inclusion, in order.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.inclusions.iter().map(|inclusion| &*inclusion.file)
    }

    /// The first position of the first inclusion whose file `is_wanted`.
    pub fn start_of_file(&self, is_wanted: impl Fn(&SourceFile) -> bool) -> Option<u32> {
        let is_first = |segment: &&Segment| match segment.text {
            SegmentText::File(inclusion) => is_wanted(&self.inclusions[inclusion as usize].file),
            SegmentText::Macro(_) => false,
        };
        Some(self.segments.iter().find(is_first)?.start)
    }

    /// The text of one file that `span` came from. For what a macro made, that is the outermost
    /// invocation.
    pub fn site(&self, span: Span) -> Span {
        self.trace_to_site(span, |_, _| ())
    }

    /// Where the text of `span` is written, which for a part of a macro's body is in the `#define`.
    /// The result is `None` unless the whole span lies in one file or in one body.
    pub fn spelling(&self, span: Span) -> Option<Span> {
        let span = self.in_segments(span);
        let segment = self.segment_at(span.start)?;
        if span.end < span.start || !self.is_in_one_segment(span) {
            return None;
        }
        let SegmentText::Macro(name) = segment.text else {
            return Some(span);
        };
        let in_definition = |position| position - segment.start + name;
        Some(Span::new(
            in_definition(span.start),
            in_definition(span.end),
        ))
    }

    /// The file that a [`site`](Self::site) or a [`spelling`](Self::spelling) lies in, and its
    /// range in that file's text.
    pub fn file_range(&self, span: Span) -> Option<(&SourceFile, Range<usize>)> {
        let (inclusion, start) = self.inclusion_at(span.start)?;
        let end = start + (span.end - span.start);
        let file = &self.inclusions[inclusion].file;
        Some((file, start as usize..end as usize))
    }

    /// The indices of the preprocessor's tokens that a span of the syntax tree covers.
    pub fn token_indices(span: Span) -> Option<Range<usize>> {
        let index = |position: u32| {
            let offset = position.checked_sub(FIRST_TOKEN_POSITION)?;
            Some((offset / POSITIONS_PER_TOKEN) as usize)
        };
        Some(index(span.start)?..index(span.end)? + 1)
    }

    /// The macros that made `span`, from the innermost out.
    pub fn expansions(&self, span: Span) -> Vec<Expansion<'_>> {
        let mut expansions = Vec::new();
        self.trace_to_site(span, |name_position, definition| {
            let text = self.text_from(name_position);
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
            let length = text.find(|c| !is_in_name(c)).unwrap_or(text.len());
            expansions.push(Expansion {
                name: &text[..length],
                definition,
            });
        });
        expansions
    }

    /// What was written at the site of `span`.
    pub fn text(&self, span: Span) -> &str {
        let site = self.site(span);
        let length = (site.end - site.start) as usize;
        self.text_from(site.start).get(..length).unwrap_or_default()
    }

    /// Where a position lies, if it is in a file. Both ends of a [`site`](Self::site) are.
    pub fn point(&self, position: u32) -> Option<Point<'_>> {
        let (inclusion, offset) = self.inclusion_at(position)?;
        let Inclusion {
            file,
            line_directives,
        } = &self.inclusions[inclusion];
        let (index, line_start) = file.line_of(offset);
        let mut point = Point {
            file,
            name: file.name(),
            line: index as u32 + 1,
            index,
            offset: (offset - line_start) as usize,
        };
        let in_force = line_directives.partition_point(|directive| directive.first_index <= index);
        if let Some(directive) = line_directives[..in_force].last() {
            point.line = directive.line + (index - directive.first_index) as u32;
            point.name = directive.name.as_deref().unwrap_or(point.name);
        }
        Some(point)
    }

    /// The `#include` lines that led to the site of `span`, from the innermost out.
    pub fn includes(&self, span: Span) -> impl Iterator<Item = Span> {
        let first = self.include_line(self.site(span));
        std::iter::successors(first, |&site| self.include_line(site))
    }

    /// A key that sorts spans in the order in which the preprocessor met them. It is the position
    /// of each `#include` from the main file in, and then the position of the site.
    pub fn order(&self, span: Span) -> Vec<u32> {
        let mut key = vec![self.site(span).start];
        key.extend(self.includes(span).map(|include| include.start));
        key.reverse();
        key
    }

    /// The `#include` of the file in which `site` lies.
    fn include_line(&self, site: Span) -> Option<Span> {
        let include = self.site(self.segment_at(site.start)?.parent);
        if include == Span::NONE {
            None
        } else {
            Some(include)
        }
    }

    /// Moves `span` outwards until both its ends are in one inclusion of a file. For each macro on
    /// the way, `visit_macro` gets the position of its name, and the span within its definition.
    fn trace_to_site(&self, span: Span, mut visit_macro: impl FnMut(u32, Span)) -> Span {
        let mut span = self.in_segments(span);
        loop {
            let (Some(first), Some(last)) =
                (self.segment_at(span.start), self.segment_at(span.end))
            else {
                return Span::NONE;
            };
            if first.start != last.start {
                span = self.leave_later_segment(span, first, last);
                continue;
            }
            // A macro may have put its arguments in another order.
            span = Span::new(span.start.min(span.end), span.start.max(span.end));
            let SegmentText::Macro(name) = first.text else {
                return span;
            };
            let in_definition = |position| position - first.start + name;
            visit_macro(
                name,
                Span::new(in_definition(span.start), in_definition(span.end)),
            );
            span = first.parent;
        }
    }

    /// Takes one step for a span that starts in the segment `first` and ends in another, `last`. A
    /// segment cannot have been brought in by a later one. So the end that lies in the later of the
    /// two is replaced by what brought that segment in.
    fn leave_later_segment(&self, span: Span, first: &Segment, last: &Segment) -> Span {
        let moves_start = first.start > last.start;
        let parent = if moves_start {
            first.parent
        } else {
            last.parent
        };
        let other_end = if moves_start { span.end } else { span.start };
        // A segment that nothing brought in has no parent to move to, so only the other end is
        // kept.
        if parent == Span::NONE {
            Span::new(other_end, other_end)
        } else if (parent.start..=parent.end).contains(&other_end) && self.is_in_one_segment(parent)
        {
            // The other end is in an argument of the same invocation.
            parent
        } else if moves_start {
            Span::new(parent.start, other_end)
        } else {
            Span::new(other_end, parent.end)
        }
    }

    fn is_in_one_segment(&self, span: Span) -> bool {
        let segment_start = |position| self.segment_at(position).map(|segment| segment.start);
        segment_start(span.start) == segment_start(span.end)
    }

    fn segment_at(&self, position: u32) -> Option<&Segment> {
        let count = self
            .segments
            .partition_point(|segment| segment.start <= position);
        self.segments[..count].last()
    }

    /// If `position` is in a file, the index of that inclusion and the offset in its text.
    fn inclusion_at(&self, position: u32) -> Option<(usize, u32)> {
        let segment = self.segment_at(position)?;
        match segment.text {
            SegmentText::File(inclusion) => Some((inclusion as usize, position - segment.start)),
            SegmentText::Macro(_) => None,
        }
    }

    /// The text from `position` to the end of its file. It is empty if the position is in no file.
    fn text_from(&self, position: u32) -> &str {
        let Some((inclusion, offset)) = self.inclusion_at(position) else {
            return "";
        };
        let text = self.inclusions[inclusion].file.text();
        text.get(offset as usize..).unwrap_or_default()
    }
}

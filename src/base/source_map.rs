//! What each position of a [`Span`] means: a place in an included file, or in one expansion of a macro.

use std::sync::Arc;

use super::{Result, SourceFile, Span, limits};

/// The positions from `start` up to the next stretch. Its text's end has a position too.
#[derive(Debug)]
struct Stretch {
    start: u32,
    /// The `#include` or the macro invocation that brought it in.
    parent: Span,
    owner: Owner,
}

#[derive(Clone, Copy, Debug)]
enum Owner {
    /// An index into `files`.
    File(u32),
    /// The position of the macro's name in its `#define`, which the stretch mirrors.
    Macro(u32),
}

/// A `#line` directive.
#[derive(Debug)]
struct Renumbering {
    /// The written line, from 0, that takes the new number.
    index: usize,
    line: u32,
    name: Option<Arc<str>>,
}

#[derive(Debug)]
struct Inclusion {
    file: Arc<SourceFile>,
    renumberings: Vec<Renumbering>,
}

/// A place in a file.
#[derive(Clone, Copy, Debug)]
pub struct Point<'a> {
    pub file: &'a SourceFile,
    /// The file's name and the line's number, after `#line`.
    pub name: &'a str,
    pub line: u32,
    /// The written line, from 0.
    pub index: usize,
    /// Bytes from the start of the line.
    pub offset: usize,
}

/// A macro through which a span came.
#[derive(Clone, Copy, Debug)]
pub struct Expansion<'a> {
    pub name: &'a str,
    /// The part of the `#define` that the span covers.
    pub definition: Span,
}

#[derive(Debug, Default)]
pub struct SourceMap {
    stretches: Vec<Stretch>,
    files: Vec<Inclusion>,
    last: u32,
}

impl SourceMap {
    /// Gives positions to one inclusion of a file, and returns the first.
    pub fn add_file(&mut self, file: Arc<SourceFile>, included_at: Span) -> Result<u32> {
        let start = self.allocate(
            file.text().len() as u32,
            included_at,
            Owner::File(self.files.len() as u32),
        )?;
        self.files.push(Inclusion {
            file,
            renumberings: Vec::new(),
        });
        Ok(start)
    }

    /// Gives positions to one expansion of a macro, and returns what to add to the positions of its `definition`.
    pub fn add_expansion(&mut self, definition: Span, invocation: Span) -> Result<u32> {
        let start = self.allocate(
            definition.end - definition.start,
            invocation,
            Owner::Macro(definition.start),
        )?;
        Ok(start - definition.start)
    }

    fn allocate(&mut self, length: u32, parent: Span, owner: Owner) -> Result<u32> {
        let start = self.last + 1;
        if !limits::SOURCE_SIZE.allows(u64::from(start) + u64::from(length)) {
            return Err(limits::SOURCE_SIZE.exceeded(parent).into());
        }
        self.last = start + length;
        self.stretches.push(Stretch {
            start,
            parent,
            owner,
        });
        Ok(start)
    }

    /// Obeys a `#line` that ends at `position`.
    pub fn renumber(&mut self, position: u32, line: u32, name: Option<&str>) {
        let Some((inclusion, offset)) = self.in_file(position) else {
            return;
        };
        let Inclusion { file, renumberings } = &mut self.files[inclusion];
        let name = name
            .map(Arc::from)
            .or_else(|| renumberings.last()?.name.clone());
        renumberings.push(Renumbering {
            index: file.line_of(offset).0 + 1,
            line,
            name,
        });
    }

    /// The file of each inclusion, in order.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|inclusion| &*inclusion.file)
    }

    fn stretch(&self, position: u32) -> Option<&Stretch> {
        self.stretches[..self
            .stretches
            .partition_point(|stretch| stretch.start <= position)]
            .last()
    }

    fn in_file(&self, position: u32) -> Option<(usize, u32)> {
        let stretch = self.stretch(position)?;
        let Owner::File(inclusion) = stretch.owner else {
            return None;
        };
        Some((inclusion as usize, position - stretch.start))
    }

    /// The text of one file that `span` came from: for what a macro made, the outermost invocation.
    pub fn site(&self, span: Span) -> Span {
        self.trace(span, |_, _| ())
    }

    /// The macros that made `span`, innermost first.
    pub fn expansions(&self, span: Span) -> Vec<Expansion<'_>> {
        let mut expansions = Vec::new();
        self.trace(span, |name, definition| {
            let text = self.text_from(name);
            let length = text
                .find(|c: char| !(c.is_alphanumeric() || c == '_'))
                .unwrap_or(text.len());
            expansions.push(Expansion {
                name: &text[..length],
                definition,
            });
        });
        expansions
    }

    fn trace(&self, mut span: Span, mut through: impl FnMut(u32, Span)) -> Span {
        loop {
            let (Some(first), Some(last)) = (self.stretch(span.start), self.stretch(span.end))
            else {
                return Span::NONE;
            };
            if first.start == last.start {
                // A macro may have put its arguments in another order.
                span = Span::new(span.start.min(span.end), span.start.max(span.end));
                let Owner::Macro(name) = first.owner else {
                    return span;
                };
                through(
                    name,
                    Span::new(
                        span.start - first.start + name,
                        span.end - first.start + name,
                    ),
                );
                span = first.parent;
                continue;
            }
            // The later stretch cannot hold the earlier, so it gives way to what brought it in.
            let (parent, other) = if first.start > last.start {
                (first.parent, span.end)
            } else {
                (last.parent, span.start)
            };
            span = match parent {
                Span::NONE => Span::new(other, other),
                _ if (parent.start..=parent.end).contains(&other)
                    && self.is_in_one_stretch(parent) =>
                {
                    parent
                }
                _ if first.start > last.start => Span::new(parent.start, other),
                _ => Span::new(other, parent.end),
            };
        }
    }

    fn is_in_one_stretch(&self, span: Span) -> bool {
        self.stretch(span.start).map(|stretch| stretch.start)
            == self.stretch(span.end).map(|stretch| stretch.start)
    }

    fn text_from(&self, position: u32) -> &str {
        let text = |(inclusion, offset): (usize, u32)| {
            self.files[inclusion].file.text().get(offset as usize..)
        };
        self.in_file(position).and_then(text).unwrap_or_default()
    }

    /// What was written at the site of `span`.
    pub fn text(&self, span: Span) -> &str {
        let site = self.site(span);
        self.text_from(site.start)
            .get(..(site.end - site.start) as usize)
            .unwrap_or_default()
    }

    /// Where a position lies, if it is in a file. Both ends of a [`site`](Self::site) are.
    pub fn point(&self, position: u32) -> Option<Point<'_>> {
        let (inclusion, offset) = self.in_file(position)?;
        let Inclusion { file, renumberings } = &self.files[inclusion];
        let (index, line_start) = file.line_of(offset);
        let renumbering =
            renumberings[..renumberings.partition_point(|earlier| earlier.index <= index)].last();
        Some(Point {
            file,
            name: renumbering
                .and_then(|renumbering| renumbering.name.as_deref())
                .unwrap_or(file.name()),
            line: renumbering.map_or(index as u32 + 1, |from| {
                from.line + (index - from.index) as u32
            }),
            index,
            offset: (offset - line_start) as usize,
        })
    }

    /// The `#include` lines that led to the site of `span`, innermost first.
    pub fn includes(&self, span: Span) -> impl Iterator<Item = Span> {
        let includer = |site: &Span| {
            Some(self.site(self.stretch(site.start)?.parent)).filter(|&at| at != Span::NONE)
        };
        std::iter::successors(Some(self.site(span)), includer).skip(1)
    }

    /// A key that sorts spans in the order in which the preprocessor met them.
    pub fn order(&self, span: Span) -> Vec<u32> {
        let mut key: Vec<u32> = [self.site(span)]
            .into_iter()
            .chain(self.includes(span))
            .map(|at| at.start)
            .collect();
        key.reverse();
        key
    }
}

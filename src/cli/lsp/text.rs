//! A document's text, with the conversions between byte offsets and the protocol's positions.
//!
//! A position is a line and a column, both from 0. A line ends at `\n`, `\r\n` or `\r`. What a
//! column counts is agreed with the client. In `"é😀x"`, the `x` is at column 6 in UTF-8, at 3 in
//! UTF-16 and at 2 in UTF-32.

use std::ops::Range;

use lsp_types::Position;

/// The unit in which columns are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub const ALL: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];

    /// The protocol's name for the encoding.
    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
            Encoding::Utf32 => "utf-32",
        }
    }

    /// How many columns `text` takes.
    pub fn width(self, text: &str) -> u32 {
        if text.is_ascii() {
            return text.len() as u32;
        }
        text.chars().map(|character| self.units(character)).sum()
    }

    fn units(self, character: char) -> u32 {
        match self {
            Encoding::Utf8 => character.len_utf8() as u32,
            Encoding::Utf16 => character.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }
}

/// A text with an index of its lines.
#[derive(Clone)]
pub struct Text {
    content: String,
    line_starts: Vec<usize>,
    encoding: Encoding,
}

impl Text {
    pub fn new(content: String, encoding: Encoding) -> Text {
        Text {
            line_starts: line_starts(&content),
            content,
            encoding,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// Replaces a range, or without one the whole text.
    pub fn replace(&mut self, range: Option<lsp_types::Range>, replacement: &str) {
        let bytes = match range {
            Some(range) => self.offsets(range),
            None => 0..self.content.len(),
        };
        self.content.replace_range(bytes, replacement);
        self.line_starts = line_starts(&self.content);
    }

    /// The offset of `position`. One that is beyond its line means the line's end, and one that is
    /// inside a character means that character's start.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.content.len();
        };
        let mut column = 0;
        for (index, character) in self.content[start..].char_indices() {
            column += self.encoding.units(character);
            if column > position.character || matches!(character, '\n' | '\r') {
                return start + index;
            }
        }
        self.content.len()
    }

    /// The bytes between the two ends of `range`, whichever comes first.
    pub fn offsets(&self, range: lsp_types::Range) -> Range<usize> {
        let start = self.offset(range.start);
        let end = self.offset(range.end);
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.content.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = &self.content[self.line_starts[line]..offset];
        // An offset between `\r` and `\n` is at the end of its line.
        let column = self.encoding.width(before.trim_end_matches('\r'));
        Position::new(line as u32, column)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }
}

fn line_starts(content: &str) -> Vec<usize> {
    let bytes = content.as_bytes();
    let mut starts = vec![0];
    for index in memchr::memchr2_iter(b'\n', b'\r', bytes) {
        if !bytes[index..].starts_with(b"\r\n") {
            starts.push(index + 1);
        }
    }
    starts
}

//! The text of one file, as the lexer reads it and as an editor shows it.
//!
//! The two differ at a *splice*, where a line ends in a backslash. C joins such a line to the next
//! before anything else happens, even in the middle of a word. That is done here, so no later stage
//! meets a splice. The places are remembered, so messages still count the lines as they were
//! written.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

/// A file's name and text. A *written line* is a line as an editor shows it, before any splice.
#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: String,
    splices: Vec<u32>,
    /// For each splice, how many written bytes it and those before it have removed.
    removed_bytes: Vec<u32>,
    /// The offset at which each written line starts. Most compiles never need this.
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The name of the file that the preprocessor makes up for the predefined macros.
    pub const PREDEFINED_MACROS: &str = "<built-in>";
    /// The name of the file that the preprocessor makes up for the macros of `-D`.
    pub const COMMAND_LINE: &str = "<command line>";

    /// Reads `bytes` as UTF-8, unless a byte-order mark says that they are UTF-16.
    pub fn decode(name: String, bytes: &[u8]) -> SourceFile {
        let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
        SourceFile::new(name, &text)
    }

    /// Makes a file of the text as it was `written`, and joins its spliced lines.
    pub fn new(name: String, written: &str) -> SourceFile {
        let written = replace_lone_returns(written);
        let mut text = String::with_capacity(written.len());
        let mut splices = Vec::new();
        let mut removed_bytes = Vec::new();
        let mut copied = 0;
        for backslash in memchr::memchr_iter(b'\\', written.as_bytes()) {
            // As in Clang, blanks may stand between the backslash and the end of the line.
            let after_blanks = written[backslash + 1..].trim_start_matches([' ', '\t', '\r']);
            if let Some(next_line) = after_blanks.strip_prefix('\n') {
                text.push_str(&written[copied..backslash]);
                splices.push(text.len() as u32);
                copied = written.len() - next_line.len();
                removed_bytes.push((copied - text.len()) as u32);
            }
        }
        text.push_str(&written[copied..]);
        SourceFile {
            name,
            text,
            splices,
            removed_bytes,
            line_starts: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the preprocessor has made this file up, to hold macros that no file defines.
    pub fn is_made_up(&self) -> bool {
        [Self::PREDEFINED_MACROS, Self::COMMAND_LINE].contains(&self.name())
    }

    /// The text without its splices. Every offset counts bytes of this.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The offsets at which two lines were joined.
    pub fn splices(&self) -> &[u32] {
        &self.splices
    }

    /// Where a range of the text lies in the file as it was written. A splice at either end of the
    /// range is left outside it.
    pub fn written_range(&self, range: Range<usize>) -> Range<usize> {
        let after_splices = |offset: usize, count: usize| match count.checked_sub(1) {
            Some(last) => offset + self.removed_bytes[last] as usize,
            None => offset,
        };
        let splices = &self.splices;
        let before_start = splices.partition_point(|&splice| splice as usize <= range.start);
        let before_end = splices.partition_point(|&splice| (splice as usize) < range.end);
        let start = after_splices(range.start, before_start);
        start..after_splices(range.end, before_end).max(start)
    }

    /// The offset in the text of the byte that was written at the offset `written`.
    pub fn offset_of_written(&self, written: usize) -> usize {
        let mut offset = written;
        for (&splice, &removed) in self.splices.iter().zip(&self.removed_bytes) {
            if offset <= splice as usize {
                break;
            }
            offset = written
                .saturating_sub(removed as usize)
                .max(splice as usize);
        }
        offset
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let mut starts = vec![0];
            for newline in memchr::memchr_iter(b'\n', self.text.as_bytes()) {
                starts.push(newline as u32 + 1);
            }
            starts.extend(&self.splices);
            starts.sort();
            starts
        })
    }

    /// The index of the written line that holds `offset`, and the offset at which that line starts.
    pub fn line_of(&self, offset: u32) -> (usize, u32) {
        let index = self.line_starts().partition_point(|&start| start <= offset) - 1;
        (index, self.line_starts()[index])
    }

    /// The written line at `index`, without its line end.
    pub fn line(&self, index: usize) -> Option<Cow<'_, str>> {
        let start = *self.line_starts().get(index)? as usize;
        let Some(&end) = self.line_starts().get(index + 1) else {
            return Some(self.text[start..].into());
        };
        let line = &self.text[start..end as usize];
        match line.strip_suffix('\n') {
            Some(line) => Some(line.trim_end_matches('\r').into()),
            // The line ended in a splice, whose backslash is put back.
            None => Some(format!("{line}\\").into()),
        }
    }
}

/// Replaces each carriage return that stands by itself with a line feed. It ends a line in editors
/// and in DXC. One before a line feed stays, and the lexer takes it for a blank.
fn replace_lone_returns(written: &str) -> Cow<'_, str> {
    let bytes = written.as_bytes();
    let mut text = Cow::from(written);
    if !has_lone_return(bytes) {
        return text;
    }
    for at in memchr::memchr_iter(b'\r', bytes) {
        // A file that has been converted to Windows' line ends twice has `\r\r\n`. That counts as
        // one line end.
        if !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            text.to_mut().replace_range(at..=at, "\n");
        }
    }
    text
}

/// Whether some carriage return has no line feed straight after it. This quick test spares most
/// files the search in [`replace_lone_returns`].
fn has_lone_return(bytes: &[u8]) -> bool {
    let Some(first) = memchr::memchr(b'\r', bytes) else {
        return false;
    };
    // This loop has no branch, so it is vectorised. For a file that Windows saved, that is faster
    // than stopping at the end of each line.
    let mut found = bytes.ends_with(b"\r");
    for (&byte, &next) in bytes[first..].iter().zip(&bytes[first + 1..]) {
        found |= (byte == b'\r') & (next != b'\n');
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spliced_lines_are_joined_for_the_lexer_and_kept_apart_for_the_reader() {
        let file = SourceFile::new("a".into(), "ab\\\r\ncd \\  \n\\\nef\r\ng\\h");
        assert_eq!(file.text(), "abcd ef\r\ng\\h");
        let lines: Vec<_> = (0..).map_while(|index| file.line(index)).collect();
        assert_eq!(lines, ["ab\\", "cd \\", "\\", "ef", "g\\h"]);
        assert_eq!(file.line_of(6), (3, 5));
    }

    #[test]
    fn a_carriage_return_ends_a_line_unless_a_line_feed_does() {
        assert_eq!(
            SourceFile::new("a".into(), "a\r\rb\\\rc\r\nd\r\r\n").text(),
            "a\n\nbc\r\nd\r\r\n"
        );
        assert_eq!(SourceFile::new("a".into(), "a\r\nb\r").text(), "a\r\nb\n");
    }

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        for bytes in [
            &b"\xef\xbb\xbfa\xc3\xa9"[..],
            b"\xff\xfea\0\xe9\0",
            b"\xfe\xff\0a\0\xe9",
            b"a\xc3\xa9",
        ] {
            assert_eq!(SourceFile::decode("a".into(), bytes).text(), "aé");
        }
    }
}

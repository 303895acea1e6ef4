//! The text of one file, as the lexer reads it and as an editor shows it.

use std::borrow::Cow;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct SourceFile {
    name: String,
    text: String,
    splices: Vec<u32>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn decode(name: String, bytes: &[u8]) -> SourceFile {
        SourceFile::new(name, &encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Joins each line that ends in a backslash to the next, so that no later stage meets a splice.
    pub fn new(name: String, written: &str) -> SourceFile {
        let written = &*with_line_feeds(written);
        let (mut text, mut splices, mut copied) =
            (String::with_capacity(written.len()), Vec::new(), 0);
        for backslash in memchr::memchr_iter(b'\\', written.as_bytes()) {
            if let Some(rest) = written[backslash + 1..]
                .trim_start_matches([' ', '\t', '\r'])
                .strip_prefix('\n')
            {
                text.push_str(&written[copied..backslash]);
                splices.push(text.len() as u32);
                copied = written.len() - rest.len();
            }
        }
        text.push_str(&written[copied..]);
        SourceFile {
            name,
            text,
            splices,
            line_starts: OnceLock::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text without its line splices. Every offset counts bytes of this.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The offsets at which two lines were joined.
    pub fn splices(&self) -> &[u32] {
        &self.splices
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_newlines =
                memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|newline| newline as u32 + 1);
            let mut starts: Vec<u32> = [0]
                .into_iter()
                .chain(after_newlines)
                .chain(self.splices.clone())
                .collect();
            starts.sort();
            starts
        })
    }

    /// The written line that holds `offset`, from 0, and the offset at which it starts.
    pub fn line_of(&self, offset: u32) -> (usize, u32) {
        let index = self.line_starts().partition_point(|&start| start <= offset) - 1;
        (index, self.line_starts()[index])
    }

    /// A written line without its line end.
    pub fn line(&self, index: usize) -> Option<Cow<'_, str>> {
        let start = *self.line_starts().get(index)? as usize;
        let Some(&end) = self.line_starts().get(index + 1) else {
            return Some(self.text[start..].into());
        };
        let line = &self.text[start..end as usize];
        Some(line.strip_suffix('\n').map_or_else(
            || format!("{line}\\").into(),
            |line| line.trim_end_matches('\r').into(),
        ))
    }
}

/// A carriage return by itself ends a line, as it does in editors and in DXC.
fn with_line_feeds(written: &str) -> Cow<'_, str> {
    let (mut text, bytes) = (Cow::from(written), written.as_bytes());
    // One sweep without a branch clears a file that Windows saved, sooner than a stop at each of its lines.
    let returns = &bytes[memchr::memchr(b'\r', bytes).unwrap_or(bytes.len())..];
    let pairs = returns.iter().zip(returns.get(1..).unwrap_or_default());
    if pairs.fold(!written.ends_with('\r'), |paired, (&this, &next)| {
        paired & ((this != b'\r') | (next == b'\n'))
    }) {
        return text;
    }
    for at in memchr::memchr_iter(b'\r', bytes) {
        if !matches!(bytes[at + 1..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            text.to_mut().replace_range(at..=at, "\n");
        }
    }
    text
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

//! A block of comment lines that stays a comment, whatever text is put into it.
//!
//! The names in the tables come from a shader or from a container that may be damaged. A line break
//! in one would let the rest of the name pass for code, or for another row of a table. So such
//! characters are written as LLVM writes them in a string: a line feed becomes `\0A`.

use std::fmt::Display;

use super::Result;
use crate::reader::ReadError;

/// Unicode's line and paragraph separators, which end a line but are not control characters.
const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

pub struct Comment {
    text: String,
    /// The greatest length of the text, in bytes.
    limit: usize,
}

impl Comment {
    pub fn with_limit(limit: usize) -> Comment {
        Comment {
            text: String::new(),
            limit,
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// Writes a semicolon, a space and `contents` as one line.
    pub fn line(&mut self, contents: impl Display) -> Result {
        self.indented_line(1, contents)
    }

    /// Writes a line that is only a semicolon.
    pub fn blank_line(&mut self) -> Result {
        self.indented_line(0, "")
    }

    /// Writes a title between two blank lines.
    pub fn title(&mut self, title: impl Display) -> Result {
        self.blank_line()?;
        self.line(title)?;
        self.blank_line()
    }

    /// Writes a line that has `indent` spaces between its semicolon and `contents`.
    pub fn indented_line(&mut self, indent: usize, contents: impl Display) -> Result {
        self.text.push(';');
        self.text.push_str(&" ".repeat(indent));
        for character in contents.to_string().chars() {
            if character.is_control() || SEPARATORS.contains(&character) {
                for byte in character.to_string().bytes() {
                    self.text.push_str(&format!("\\{byte:02X}"));
                }
            } else {
                self.text.push(character);
            }
        }
        self.text.push('\n');

        if self.text.len() > self.limit {
            return Err(ReadError::new("the tables would be too long"));
        }
        Ok(())
    }
}

/// Fills a column of `width` with `text` and spaces after it. As in DXC, the width is in bytes,
/// whereas Rust's formatting counts characters.
pub fn left_aligned(text: &str, width: usize) -> String {
    let padding = " ".repeat(width.saturating_sub(text.len()));
    format!("{text}{padding}")
}

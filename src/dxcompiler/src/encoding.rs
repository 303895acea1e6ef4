//! Code pages, and how text in each of them is decoded.

use std::borrow::Cow;

use crate::com::{HResult, Result, WideChar};

/// Windows' number for an encoding of text.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodePage(pub u32);

/// The byte-order marks. That of UTF-32 comes before that of UTF-16, which it begins with.
const BYTE_ORDER_MARKS: [(&[u8], CodePage); 5] = [
    (b"\xEF\xBB\xBF", CodePage::UTF8),
    (b"\xFF\xFE\0\0", CodePage::UTF32),
    (b"\0\0\xFE\xFF", CodePage::UTF32_BIG_ENDIAN),
    (b"\xFF\xFE", CodePage::UTF16),
    (b"\xFE\xFF", CodePage::UTF16_BIG_ENDIAN),
];

impl CodePage {
    /// `CP_ACP`, which hosts pass for binary data and for text whose encoding they do not know.
    pub const UNSPECIFIED: CodePage = CodePage(0);
    pub const UTF8: CodePage = CodePage(65001);
    const UTF16: CodePage = CodePage(1200);
    const UTF16_BIG_ENDIAN: CodePage = CodePage(1201);
    const UTF32: CodePage = CodePage(12000);
    const UTF32_BIG_ENDIAN: CodePage = CodePage(12001);
    /// The encoding of a [`WideChar`].
    pub const WIDE: CodePage = match size_of::<WideChar>() {
        2 => CodePage::UTF16,
        _ => CodePage::UTF32,
    };

    /// The bytes of the NUL that ends a string, for the two encodings that have string blobs.
    pub fn terminator(self) -> Option<&'static [u8]> {
        match self {
            CodePage::UTF8 => Some(&[0]),
            CodePage::WIDE => Some(&[0; size_of::<WideChar>()]),
            _ => None,
        }
    }

    /// Whether `bytes` are whole characters, of which the last is the
    /// [terminator](Self::terminator).
    pub fn is_terminated(self, bytes: &[u8]) -> bool {
        self.terminator()
            .is_some_and(|nul| bytes.len().is_multiple_of(nul.len()) && bytes.ends_with(nul))
    }

    /// Parts text from its byte-order mark, and gives the encoding that the mark stands for.
    fn strip_mark(self, bytes: &[u8]) -> (CodePage, &[u8]) {
        for (mark, marked) in BYTE_ORDER_MARKS {
            if let Some(text) = bytes.strip_prefix(mark)
                && (self == marked || self == CodePage::UNSPECIFIED)
            {
                return (marked, text);
            }
        }
        (self, bytes)
    }

    /// Leaves out the byte-order mark of text that is known to have this encoding. Bytes of no
    /// stated encoding may be binary, and stay whole.
    pub fn without_own_mark(self, bytes: &[u8]) -> &[u8] {
        match self {
            CodePage::UNSPECIFIED => bytes,
            _ => self.strip_mark(bytes).1,
        }
    }

    /// This encoding if it is stated, or else that of the text's byte-order mark, or else
    /// `default`.
    pub fn or(self, default: CodePage, bytes: &[u8]) -> CodePage {
        match self.strip_mark(bytes).0 {
            CodePage::UNSPECIFIED => default,
            known => known,
        }
    }

    /// Converts text to UTF-8, without its byte-order mark or the NULs at its end.
    ///
    /// Text of no stated encoding is taken as it is, as the command takes a file. So it may hold
    /// bytes that are not UTF-8, as old comments often do.
    pub fn decode(self, bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
        let (code_page, bytes) = self.strip_mark(bytes);
        let text = match code_page {
            CodePage::UNSPECIFIED | CodePage::UTF8 => return Ok(without_nuls(bytes).into()),
            CodePage::UTF16 => decode_utf16(bytes, u16::from_le_bytes),
            CodePage::UTF16_BIG_ENDIAN => decode_utf16(bytes, u16::from_be_bytes),
            CodePage::UTF32 => decode_utf32(bytes, u32::from_le_bytes),
            CodePage::UTF32_BIG_ENDIAN => decode_utf32(bytes, u32::from_be_bytes),
            CodePage(number) => decode_legacy(bytes, number),
        };
        let text = text.ok_or(HResult::DXC_E_STRING_ENCODING_FAILED)?;
        Ok(without_nuls(text.as_bytes()).to_vec().into())
    }
}

fn without_nuls(mut text: &[u8]) -> &[u8] {
    while let [rest @ .., 0] = text {
        text = rest;
    }
    text
}

fn decode_utf16(bytes: &[u8], read_unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    let characters = char::decode_utf16(units.iter().copied().map(read_unit));
    characters.map(|character| character.ok()).collect()
}

fn decode_utf32(bytes: &[u8], read_unit: fn([u8; 4]) -> u32) -> Option<String> {
    let (units, []) = bytes.as_chunks() else {
        return None;
    };
    let units = units.iter().copied().map(read_unit);
    units.map(char::from_u32).collect()
}

/// Decodes a code page from before Unicode, such as 1252 or 932.
fn decode_legacy(bytes: &[u8], number: u32) -> Option<String> {
    let encoding = codepage::to_encoding(u16::try_from(number).ok()?)?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes)?;
    Some(text.into_owned())
}

//! Reads little-endian numbers from bytes that may be too few.

/// A position in a slice of bytes. Each method returns `None` if it would read past the end.
#[derive(Clone, Copy, Debug)]
pub struct ByteReader<'a> {
    rest: &'a [u8],
}

impl<'a> ByteReader<'a> {
    pub fn new(bytes: &'a [u8]) -> ByteReader<'a> {
        ByteReader { rest: bytes }
    }

    /// A reader that starts `offset` bytes into `bytes`.
    pub fn at(bytes: &'a [u8], offset: u32) -> Option<ByteReader<'a>> {
        bytes.get(offset as usize..).map(ByteReader::new)
    }

    /// Takes the next `count` bytes.
    pub fn bytes(&mut self, count: u32) -> Option<&'a [u8]> {
        self.rest.split_off(..count as usize)
    }

    /// Takes the next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        Some(*first)
    }

    /// Takes the next 32-bit number.
    pub fn word(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }
}

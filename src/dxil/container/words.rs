//! Appends 32-bit words to the bytes of a part.

/// Lets a byte buffer take words.
pub trait WriteWords {
    /// Appends each word in little-endian order.
    fn write_words(&mut self, words: impl IntoIterator<Item = u32>);
}

impl WriteWords for Vec<u8> {
    fn write_words(&mut self, words: impl IntoIterator<Item = u32>) {
        words
            .into_iter()
            .for_each(|word| self.extend(word.to_le_bytes()));
    }
}

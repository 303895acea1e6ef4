//! Appends little-endian numbers, strings and padding to the bytes of a part.

/// Lets a byte buffer take the fields that the container's formats are made of.
pub trait WriteBinary {
    fn write_u16(&mut self, number: u16);

    /// Appends a 32-bit number.
    fn write_word(&mut self, word: u32);

    fn write_words(&mut self, words: impl IntoIterator<Item = u32>);

    /// Appends the text and a terminating zero.
    fn write_c_string(&mut self, text: &str);

    /// Appends zeros until the length is a multiple of four bytes.
    fn pad_to_word(&mut self);
}

impl WriteBinary for Vec<u8> {
    fn write_u16(&mut self, number: u16) {
        self.extend(number.to_le_bytes());
    }

    fn write_word(&mut self, word: u32) {
        self.extend(word.to_le_bytes());
    }

    fn write_words(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.write_word(word);
        }
    }

    fn write_c_string(&mut self, text: &str) {
        self.extend(text.as_bytes());
        self.push(0);
    }

    fn pad_to_word(&mut self) {
        self.resize(self.len().next_multiple_of(4), 0);
    }
}

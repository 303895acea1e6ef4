//! LLVM's bitstream: nested blocks of records, packed into 32-bit words.

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const UNABBREVIATED_RECORD: u32 = 3;

/// No abbreviations are defined, so the four built-in kinds of entry are all that need a number.
const ENTRY_WIDTH: u32 = 2;

/// A value below 1024 as one or two chunks of six bits, and their width.
fn chunks(value: u64) -> (u32, u32) {
    let (low, high) = (value as u32 & 31, value as u32 >> 5);
    let more = u32::from(high != 0);
    (low | more << 5 | high << 6, 6 << more)
}

pub struct Bitstream {
    words: Vec<[u8; 4]>,
    /// Bits that do not yet fill a word.
    pending: u64,
    pending_bits: u32,
    /// Where the length of each open block goes.
    lengths: Vec<usize>,
}

impl Bitstream {
    /// With room for a small module.
    pub fn new() -> Bitstream {
        Bitstream { words: Vec::with_capacity(512), pending: 0, pending_bits: 0, lengths: Vec::new() }
    }

    pub fn fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Chunks of `width` bits, each with a top bit that says whether another follows.
    fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.fixed(value as u32, width);
    }

    /// Writes each as [`Bitstream::variable`] does with six bits. Nearly all take one chunk or two, so they go in pairs.
    fn fields<T: Copy + Into<u64>>(&mut self, fields: &[T]) {
        let (pairs, last) = fields.as_chunks();
        for &[first, second] in pairs {
            let (first, second) = (first.into(), second.into());
            if first | second < 1 << 10 {
                let ((first, width), (second, more)) = (chunks(first), chunks(second));
                self.fixed(first | second << width, width + more);
            } else {
                self.variable(first, 6);
                self.variable(second, 6);
            }
        }
        last.iter().for_each(|&field| self.variable(field.into(), 6));
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    pub fn enter(&mut self, block: u32) {
        self.fixed(ENTER_BLOCK, ENTRY_WIDTH);
        self.variable(block.into(), 8);
        self.variable(ENTRY_WIDTH.into(), 4);
        self.align();
        self.lengths.push(self.words.len());
        self.words.push([0; 4]);
    }

    pub fn leave(&mut self) {
        self.fixed(END_BLOCK, ENTRY_WIDTH);
        self.align();
        let length = self.lengths.pop().expect("a block is open");
        self.words[length] = ((self.words.len() - length - 1) as u32).to_le_bytes();
    }

    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.start_record(code, fields.len());
        self.fields(fields);
    }

    /// A record that ends with one field for each byte of `text`.
    pub fn record_with_text(&mut self, code: u32, fields: &[u64], text: &str) {
        self.start_record(code, fields.len() + text.len());
        self.fields(fields);
        self.fields(text.as_bytes());
    }

    fn start_record(&mut self, code: u32, length: usize) {
        let (code, width) = chunks(code.into());
        self.fixed(UNABBREVIATED_RECORD | code << ENTRY_WIDTH, ENTRY_WIDTH + width);
        self.variable(length as u64, 6);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.words.into_flattened()
    }
}

//! LLVM's bitstream: nested blocks of records, packed into 32-bit words.

use super::codes::{block, code};

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED_RECORD: u32 = 3;
const FIRST_ABBREVIATION: u32 = 4;

/// How an abbreviation encodes one field of a record. A record's code counts as its first field.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// The field always has this value, and takes no bits.
    Literal(u32),
    /// The field takes exactly this many bits.
    Fixed(u32),
    /// The field has a variable bit rate: it is written in chunks of this many bits.
    Vbr(u32),
    /// A letter, a digit, `.` or `_`, in six bits.
    Char6,
    /// The number of fields that remain, and then each of them in the encoding that follows this one.
    Array,
}

/// A compact format for records, and the number that introduces a record in that format.
#[derive(Clone, Copy)]
pub struct Abbreviation {
    id: u32,
    encodings: [Encoding; 7],
    length: usize,
}

/// Returns the six-bit code of a character, if the character has one.
pub fn char6(character: u8) -> Option<u8> {
    match character {
        b'a'..=b'z' => Some(character - b'a'),
        b'A'..=b'Z' => Some(character - b'A' + 26),
        b'0'..=b'9' => Some(character - b'0' + 52),
        b'.' => Some(62),
        b'_' => Some(63),
        _ => None,
    }
}

/// What a block needs while it is open.
#[derive(Clone, Copy)]
struct OpenBlock {
    /// The bits of the number that starts each entry.
    entry_width: u32,
    next_abbreviation: u32,
    /// The index of the word that will hold the block's length.
    length_word: usize,
}

/// A value below 1024 as one or two chunks of six bits, and their width.
fn chunks(value: u64) -> (u32, u32) {
    let (low, high) = (value as u32 & 31, value as u32 >> 5);
    let more = u32::from(high != 0);
    (low | more << 5 | high << 6, 6 << more)
}

/// Writes blocks, abbreviations and records as a stream of bits.
pub struct BitstreamWriter {
    words: Vec<[u8; 4]>,
    /// Bits that do not yet fill a word.
    pending: u64,
    pending_bits: u32,
    current: OpenBlock,
    enclosing: Vec<OpenBlock>,
    /// How many abbreviations each kind of block inherits from the `BLOCKINFO` block.
    inherited: [u32; block::TYPES as usize + 1],
}

impl BitstreamWriter {
    /// Makes an empty stream with room for a small module.
    pub fn new() -> BitstreamWriter {
        BitstreamWriter {
            words: Vec::with_capacity(512),
            pending: 0,
            pending_bits: 0,
            current: OpenBlock {
                entry_width: 2,
                next_abbreviation: FIRST_ABBREVIATION,
                length_word: 0,
            },
            enclosing: Vec::new(),
            inherited: Default::default(),
        }
    }

    /// Writes `value` in exactly `width` bits.
    pub fn emit_fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Chunks of `width` bits, each with a top bit that says whether another follows.
    fn emit_vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.emit_fixed((value & (more - 1) | more) as u32, width);
            value >>= width - 1;
        }
        self.emit_fixed(value as u32, width);
    }

    /// Writes each as [`BitstreamWriter::emit_vbr`] does with six bits. Nearly all take one chunk or two, so they go in pairs.
    fn fields<T: Copy + Into<u64>>(&mut self, fields: &[T]) {
        let (pairs, last) = fields.as_chunks();
        for &[first, second] in pairs {
            let (first, second) = (first.into(), second.into());
            if first | second < 1 << 10 {
                let ((first, width), (second, more)) = (chunks(first), chunks(second));
                self.emit_fixed(first | second << width, width + more);
            } else {
                self.emit_vbr(first, 6);
                self.emit_vbr(second, 6);
            }
        }
        last.iter()
            .for_each(|&field| self.emit_vbr(field.into(), 6));
    }

    fn align(&mut self) {
        self.emit_fixed(0, (32 - self.pending_bits) % 32);
    }

    /// Opens a nested block, in which each entry starts with an abbreviation id of `entry_width`
    /// bits.
    pub fn enter_block(&mut self, block: u32, entry_width: u32) {
        self.emit_fixed(ENTER_BLOCK, self.current.entry_width);
        self.emit_vbr(block.into(), 8);
        self.emit_vbr(entry_width.into(), 4);
        self.align();
        self.enclosing.push(self.current);
        let next_abbreviation = FIRST_ABBREVIATION + self.inherited[block as usize];
        self.current = OpenBlock {
            entry_width,
            next_abbreviation,
            length_word: self.words.len(),
        };
        self.words.push([0; 4]);
    }

    /// Closes the innermost block, and fills in its length.
    pub fn exit_block(&mut self) {
        self.emit_fixed(END_BLOCK, self.current.entry_width);
        self.align();
        let length_word = self.current.length_word;
        self.words[length_word] = ((self.words.len() - length_word - 1) as u32).to_le_bytes();
        self.current = self.enclosing.pop().expect("a block is open");
    }

    /// Defines an abbreviation for the rest of the current block.
    pub fn define_abbreviation(&mut self, encodings: &[Encoding]) -> Abbreviation {
        self.current.next_abbreviation += 1;
        self.definition(self.current.next_abbreviation - 1, encodings)
    }

    /// Defines an abbreviation for every block of one kind. The current block must be `BLOCKINFO`, and the
    /// abbreviations of one kind of block must be defined one after another.
    pub fn define_block_info_abbreviation(
        &mut self,
        block: u32,
        encodings: &[Encoding],
    ) -> Abbreviation {
        let earlier = self.inherited[block as usize];
        if earlier == 0 {
            self.record(code::BLOCKINFO_SETBID, &[block.into()]);
        }
        self.inherited[block as usize] += 1;
        self.definition(FIRST_ABBREVIATION + earlier, encodings)
    }

    fn definition(&mut self, id: u32, encodings: &[Encoding]) -> Abbreviation {
        self.emit_fixed(DEFINE_ABBREVIATION, self.current.entry_width);
        self.emit_vbr(encodings.len() as u64, 5);
        for &encoding in encodings {
            let (kind, width) = match encoding {
                Encoding::Literal(value) => {
                    self.emit_fixed(1, 1);
                    self.emit_vbr(value.into(), 8);
                    continue;
                }
                Encoding::Fixed(width) => (1, Some(width)),
                Encoding::Vbr(width) => (2, Some(width)),
                Encoding::Array => (3, None),
                Encoding::Char6 => (4, None),
            };
            // The lowest bit says that this is no literal.
            self.emit_fixed(kind << 1, 4);
            if let Some(width) = width {
                self.emit_vbr(width.into(), 5);
            }
        }
        let mut abbreviation = Abbreviation {
            id,
            encodings: [Encoding::Array; 7],
            length: encodings.len(),
        };
        abbreviation.encodings[..encodings.len()].copy_from_slice(encodings);
        abbreviation
    }

    /// Writes a record in the format of an abbreviation.
    pub fn abbreviated_record(&mut self, abbreviation: &Abbreviation, code: u32, fields: &[u64]) {
        self.emit_fixed(abbreviation.id, self.current.entry_width);
        self.encode(abbreviation.encodings[0], code.into());
        let encodings = &abbreviation.encodings[1..abbreviation.length];
        for (position, &encoding) in encodings.iter().enumerate() {
            if let Encoding::Array = encoding {
                self.emit_vbr((fields.len() - position) as u64, 6);
                for &field in &fields[position..] {
                    self.encode(encodings[position + 1], field);
                }
                return;
            }
            self.encode(encoding, fields[position]);
        }
        debug_assert_eq!(
            fields.len(),
            encodings.len(),
            "a record has the fields of its abbreviation"
        );
    }

    #[inline]
    fn encode(&mut self, encoding: Encoding, field: u64) {
        match encoding {
            Encoding::Literal(value) => {
                debug_assert_eq!(field, u64::from(value), "a field has its literal's value")
            }
            Encoding::Fixed(width) => {
                debug_assert!(field >> width == 0, "a field fits its width");
                self.emit_fixed(field as u32, width);
            }
            Encoding::Vbr(width) => self.emit_vbr(field, width),
            Encoding::Char6 => {
                self.emit_fixed(char6(field as u8).expect("the text was checked").into(), 6)
            }
            Encoding::Array => unreachable!("an array holds no arrays"),
        }
    }

    /// Writes an unabbreviated record.
    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.start_record(code, fields.len());
        self.fields(fields);
    }

    /// Writes an unabbreviated record that ends with one field for each byte of `text`.
    pub fn record_with_text(&mut self, code: u32, fields: &[u64], text: &str) {
        self.start_record(code, fields.len() + text.len());
        self.fields(fields);
        self.fields(text.as_bytes());
    }

    fn start_record(&mut self, code: u32, length: usize) {
        let (code, width) = chunks(code.into());
        let entry_width = self.current.entry_width;
        self.emit_fixed(
            UNABBREVIATED_RECORD | code << entry_width,
            entry_width + width,
        );
        self.emit_vbr(length as u64, 6);
    }

    /// Returns the stream, in which every block must have been closed.
    pub fn into_bytes(self) -> Vec<u8> {
        self.words.into_flattened()
    }
}

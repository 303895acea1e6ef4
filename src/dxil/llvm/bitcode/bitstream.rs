//! LLVM's bitstream: the container format that bitcode is written in.
//!
//! A bitstream is a sequence of entries that are not aligned to bytes. Bits fill each 32-bit
//! little-endian word from its lowest bit up. Every entry starts with an abbreviation id, whose
//! width the enclosing block chooses:
//!
//! | Id | Entry |
//! |---|---|
//! | 0 | The end of the current block |
//! | 1 | The start of a nested block: its kind, the width of its ids, and its length in words |
//! | 2 | The definition of an abbreviation, which gets the next free id from 4 on |
//! | 3 | An unabbreviated record: its code, its number of fields, and the fields, all as VBR6 |
//! | 4 and up | A record in the format of the abbreviation with that id |
//!
//! VBR stands for variable bit rate. VBR6 writes a number in chunks of 6 bits, lowest first. Each
//! chunk has 5 bits of the number, and a top bit that says whether another chunk follows:
//!
//! ```text
//! 27 is 0_11011                 100 is 1_00100, then 0_00011
//! ```
//!
//! An abbreviation gives an [`Encoding`] for the code and for each field, so that a common record
//! takes fewer bits. With ids of 4 bits, the record with the code 8 and the fields 5 and 0 takes:
//!
//! ```text
//! unabbreviated                             id, 8, 2, 5, 0       4 + 4 * 6 bits
//! as [Literal(8), Fixed(3), Literal(0)]     id, 5                4 + 3 bits
//! ```
//!
//! An abbreviation lasts to the end of the block that defines it. The special `BLOCKINFO` block
//! defines abbreviations for other blocks: every later block of a given kind starts with them.

use super::codes::{block, code};

// The abbreviation ids that every block has.
const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const UNABBREVIATED_RECORD: u32 = 3;
/// The id of the first abbreviation that a block inherits or defines.
const FIRST_DEFINED_ID: u32 = 4;

/// The width of an abbreviation id outside all blocks.
const TOP_LEVEL_ID_WIDTH: u32 = 2;
/// The most encodings that any of the writer's abbreviations has.
const MAX_ENCODINGS: usize = 7;
/// The numbers below this fit in two chunks of VBR6.
const TWO_CHUNK_LIMIT: u64 = 1 << 10;

/// How an abbreviation encodes one field of a record. A record's code counts as its first field.
#[derive(Clone, Copy)]
pub enum Encoding {
    /// The field always has this value, and takes no bits.
    Literal(u32),
    /// The field takes exactly this many bits.
    Fixed(u32),
    /// The field has a variable bit rate: it is written in chunks of this many bits.
    Vbr(u32),
    /// The field is a letter, a digit, `.` or `_`, and takes six bits.
    Char6,
    /// All the remaining fields are written as their count, and then each in the encoding that
    /// follows this one.
    Array,
}

/// A compact format for records, and the id that introduces a record in that format.
#[derive(Clone, Copy)]
pub struct Abbreviation {
    id: u32,
    /// Only the first `encoding_count` of these are used.
    encodings: [Encoding; MAX_ENCODINGS],
    encoding_count: usize,
}

impl Abbreviation {
    fn new(id: u32, encodings: &[Encoding]) -> Abbreviation {
        let mut padded = [Encoding::Array; MAX_ENCODINGS];
        padded[..encodings.len()].copy_from_slice(encodings);
        Abbreviation {
            id,
            encodings: padded,
            encoding_count: encodings.len(),
        }
    }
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

/// The state of a block that has been entered and not yet left.
#[derive(Clone, Copy)]
struct OpenBlock {
    /// The width in bits of the abbreviation id that starts each entry.
    id_width: u32,
    /// The id that the block's next abbreviation will get.
    next_abbreviation_id: u32,
    /// The index of the word that will hold the block's length.
    length_word: usize,
}

/// Writes blocks, abbreviations and records as a stream of bits.
pub struct BitstreamWriter {
    /// The words that are complete.
    words: Vec<[u8; 4]>,
    /// The low `pending_width` bits of this are written, but do not fill a word yet.
    pending: u64,
    pending_width: u32,
    current: OpenBlock,
    /// The blocks around the current one, outermost first.
    enclosing: Vec<OpenBlock>,
    /// How many abbreviations each kind of block inherits from the `BLOCKINFO` block, by the id of
    /// the kind. `TYPES` has the highest id.
    inherited_counts: [u32; block::TYPES as usize + 1],
}

impl BitstreamWriter {
    /// Makes an empty stream with room for a small module.
    pub fn new() -> BitstreamWriter {
        BitstreamWriter {
            words: Vec::with_capacity(512),
            pending: 0,
            pending_width: 0,
            current: OpenBlock {
                id_width: TOP_LEVEL_ID_WIDTH,
                next_abbreviation_id: FIRST_DEFINED_ID,
                length_word: 0,
            },
            enclosing: Vec::new(),
            inherited_counts: Default::default(),
        }
    }

    /// Returns the stream, in which every block must have been closed.
    pub fn into_bytes(self) -> Vec<u8> {
        self.words.into_flattened()
    }

    /// Writes `value` in exactly `width` bits.
    pub fn emit_fixed(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_width;
        self.pending_width += width;
        if self.pending_width >= 32 {
            self.words.push((self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_width -= 32;
        }
    }

    /// Writes `value` with a variable bit rate, in chunks of `width` bits.
    #[inline]
    fn emit_vbr(&mut self, value: u64, width: u32) {
        if value >> (width - 1) == 0 {
            self.emit_fixed(value as u32, width);
        } else {
            self.emit_vbr_chunks(value, width);
        }
    }

    /// Does the work of [`Self::emit_vbr`] for a value that needs more than one chunk.
    fn emit_vbr_chunks(&mut self, mut value: u64, width: u32) {
        let continuation_bit = 1 << (width - 1);
        while value >= continuation_bit {
            let low_bits = value & (continuation_bit - 1);
            self.emit_fixed((low_bits | continuation_bit) as u32, width);
            value >>= width - 1;
        }
        self.emit_fixed(value as u32, width);
    }

    /// Writes zeros up to the end of the current word.
    fn align_to_word(&mut self) {
        self.emit_fixed(0, (32 - self.pending_width) % 32);
    }

    /// Opens a nested block, in which each entry starts with an abbreviation id of `id_width` bits.
    pub fn enter_block(&mut self, block: u32, id_width: u32) {
        self.emit_fixed(ENTER_BLOCK, self.current.id_width);
        self.emit_vbr(block.into(), 8);
        self.emit_vbr(id_width.into(), 4);
        self.align_to_word();

        // The length is not known until the block is closed.
        let length_word = self.words.len();
        self.words.push([0; 4]);

        self.enclosing.push(self.current);
        self.current = OpenBlock {
            id_width,
            next_abbreviation_id: FIRST_DEFINED_ID + self.inherited_counts[block as usize],
            length_word,
        };
    }

    /// Closes the innermost block, and fills in its length.
    pub fn exit_block(&mut self) {
        self.emit_fixed(END_BLOCK, self.current.id_width);
        self.align_to_word();

        let length_word = self.current.length_word;
        let length = self.words.len() - (length_word + 1);
        self.words[length_word] = (length as u32).to_le_bytes();
        self.current = self.enclosing.pop().expect("a block is open");
    }

    /// Defines an abbreviation for the rest of the current block.
    pub fn define_abbreviation(&mut self, encodings: &[Encoding]) -> Abbreviation {
        let id = self.current.next_abbreviation_id;
        self.current.next_abbreviation_id += 1;
        self.emit_definition(encodings);
        Abbreviation::new(id, encodings)
    }

    /// Defines an abbreviation for every block of one kind. The current block must be `BLOCKINFO`,
    /// and the abbreviations of one kind of block must be defined one after another.
    pub fn define_block_info_abbreviation(
        &mut self,
        block: u32,
        encodings: &[Encoding],
    ) -> Abbreviation {
        let earlier_count = self.inherited_counts[block as usize];
        if earlier_count == 0 {
            // This record says which kind of block the following definitions are for.
            self.record(code::BLOCKINFO_SETBID, &[block.into()]);
        }
        self.inherited_counts[block as usize] += 1;
        self.emit_definition(encodings);
        Abbreviation::new(FIRST_DEFINED_ID + earlier_count, encodings)
    }

    /// Writes the entry that defines an abbreviation. Each encoding starts with a bit that says
    /// whether it is a literal. A literal then has its value. Any other encoding has its number in
    /// three bits, and then its width if it takes one.
    fn emit_definition(&mut self, encodings: &[Encoding]) {
        self.emit_fixed(DEFINE_ABBREVIATION, self.current.id_width);
        self.emit_vbr(encodings.len() as u64, 5);
        for &encoding in encodings {
            let is_literal = matches!(encoding, Encoding::Literal(_));
            self.emit_fixed(is_literal.into(), 1);
            match encoding {
                Encoding::Literal(value) => self.emit_vbr(value.into(), 8),
                Encoding::Fixed(width) => {
                    self.emit_fixed(1, 3);
                    self.emit_vbr(width.into(), 5);
                }
                Encoding::Vbr(width) => {
                    self.emit_fixed(2, 3);
                    self.emit_vbr(width.into(), 5);
                }
                Encoding::Array => self.emit_fixed(3, 3),
                Encoding::Char6 => self.emit_fixed(4, 3),
            }
        }
    }

    /// Writes a record in the format of an abbreviation.
    pub fn abbreviated_record(&mut self, abbreviation: &Abbreviation, code: u32, fields: &[u64]) {
        self.emit_fixed(abbreviation.id, self.current.id_width);
        self.emit_encoded(abbreviation.encodings[0], code.into());

        let encodings = &abbreviation.encodings[1..abbreviation.encoding_count];
        for (position, &encoding) in encodings.iter().enumerate() {
            if let Encoding::Array = encoding {
                self.emit_array(encodings[position + 1], &fields[position..]);
                return;
            }
            self.emit_encoded(encoding, fields[position]);
        }
        debug_assert_eq!(
            fields.len(),
            encodings.len(),
            "a record has the fields of its abbreviation"
        );
    }

    /// Writes the number of `elements`, and then each of them in the same encoding.
    fn emit_array(&mut self, encoding: Encoding, mut elements: &[u64]) {
        self.emit_vbr(elements.len() as u64, 6);

        // Most arrays are text, which for speed is written a word at a time.
        if let Encoding::Fixed(8) = encoding {
            let (words, remainder) = elements.as_chunks::<4>();
            for word in words {
                self.emit_fixed(u32::from_le_bytes(word.map(|byte| byte as u8)), 32);
            }
            elements = remainder;
        }
        for &element in elements {
            self.emit_encoded(encoding, element);
        }
    }

    /// Writes one field of an abbreviated record.
    #[inline]
    fn emit_encoded(&mut self, encoding: Encoding, field: u64) {
        match encoding {
            Encoding::Literal(value) => {
                debug_assert_eq!(field, u64::from(value), "a field has its literal's value");
            }
            Encoding::Fixed(width) => {
                debug_assert!(field >> width == 0, "a field fits its width");
                self.emit_fixed(field as u32, width);
            }
            Encoding::Vbr(width) => self.emit_vbr(field, width),
            Encoding::Char6 => {
                let character = char6(field as u8).expect("the text was checked");
                self.emit_fixed(character.into(), 6);
            }
            Encoding::Array => unreachable!("an array holds no arrays"),
        }
    }

    /// Writes an unabbreviated record.
    pub fn record(&mut self, code: u32, fields: &[u64]) {
        self.emit_record_header(code, fields.len());
        self.emit_vbr6_fields(fields);
    }

    /// Writes an unabbreviated record that ends with one field for each byte of `text`.
    pub fn record_with_text(&mut self, code: u32, fields: &[u64], text: &str) {
        self.emit_record_header(code, fields.len() + text.len());
        self.emit_vbr6_fields(fields);
        self.emit_vbr6_fields(text.as_bytes());
    }

    /// Starts an unabbreviated record. For speed, its id and its code are written in one step.
    fn emit_record_header(&mut self, code: u32, field_count: usize) {
        let (code_bits, code_width) = short_vbr6(code.into());
        let id_width = self.current.id_width;
        let bits = UNABBREVIATED_RECORD | (code_bits << id_width);
        self.emit_fixed(bits, id_width + code_width);
        self.emit_vbr(field_count as u64, 6);
    }

    /// Writes each field as VBR6. Nearly all fields take one chunk or two, so for speed two such
    /// fields are written in one step.
    fn emit_vbr6_fields<T: Copy + Into<u64>>(&mut self, fields: &[T]) {
        let (pairs, remainder) = fields.as_chunks();
        for &[first, second] in pairs {
            let first: u64 = first.into();
            let second: u64 = second.into();
            if (first | second) < TWO_CHUNK_LIMIT {
                let (first_bits, first_width) = short_vbr6(first);
                let (second_bits, second_width) = short_vbr6(second);
                let bits = first_bits | (second_bits << first_width);
                self.emit_fixed(bits, first_width + second_width);
            } else {
                self.emit_vbr(first, 6);
                self.emit_vbr(second, 6);
            }
        }
        for &field in remainder {
            self.emit_vbr(field.into(), 6);
        }
    }
}

/// Encodes a value below [`TWO_CHUNK_LIMIT`] as VBR6, without a branch. Returns the bits and their
/// width, which is 6 or 12.
fn short_vbr6(value: u64) -> (u32, u32) {
    let low = value as u32 & 0b1_1111;
    let high = value as u32 >> 5;
    let continues = u32::from(high != 0);
    (low | (continues << 5) | (high << 6), 6 << continues)
}

//! Reads LLVM's bitstream format back into blocks and records. It shares no code with the
//! compiler's writer.
//!
//! A bitstream is a tree of blocks. A block is a list of entries, each of which starts with an id
//! that says whether it is a nested block, a record, the definition of an abbreviation, or the
//! end of the block. A record is a code and a list of numbers. An abbreviation gives a compact
//! encoding for each of those numbers, and a record that uses one starts with the abbreviation's
//! id.

use std::collections::HashMap;

// The ids that start the entries of a block.
const END_BLOCK: u64 = 0;
const ENTER_SUBBLOCK: u64 = 1;
const DEFINE_ABBREV: u64 = 2;
const UNABBREV_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The id of the block that defines abbreviations for other kinds of block.
const BLOCKINFO: u64 = 0;

/// The size of the header that precedes the bitcode in a container's part.
const PROGRAM_HEADER_SIZE: usize = 24;

/// The characters of the six-bit encoding, in the order of their values.
const CHAR6: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// A block and all that it holds.
#[derive(Debug)]
pub struct Block {
    /// The kind of block, such as 8 for a module.
    pub id: u64,
    /// The width in bits of the id that starts each entry.
    pub entry_width: u64,
    /// The records that lie directly in this block.
    pub records: Vec<Record>,
    /// The blocks that lie directly in this block.
    pub blocks: Vec<Block>,
}

/// A record of a block.
#[derive(Debug)]
pub struct Record {
    /// The kind of record, whose meaning depends on the block.
    pub code: u64,
    /// The numbers that follow the code.
    pub fields: Vec<u64>,
    /// Whether the record was written with an abbreviation.
    pub is_abbreviated: bool,
}

impl Record {
    /// Reads the fields from index `start` on as characters.
    pub fn text(&self, start: usize) -> String {
        self.fields[start..]
            .iter()
            .map(|&field| char::from(field as u8))
            .collect()
    }
}

impl Block {
    /// Reads the module in a `DXIL`, `ILDB` or `STAT` part of a container.
    pub fn module(part: &[u8]) -> Block {
        let bitcode = part[PROGRAM_HEADER_SIZE..]
            .strip_prefix(b"BC\xc0\xde")
            .expect("bitcode follows the program's header");
        let mut reader = BitstreamReader {
            bytes: bitcode,
            position: 0,
            inherited: HashMap::new(),
        };

        // Outside any block, an entry's id has two bits.
        assert_eq!(reader.fixed(2), ENTER_SUBBLOCK, "a block starts the stream");
        let module = reader.block();
        assert_eq!(
            reader.position,
            8 * bitcode.len(),
            "the module ends the stream"
        );
        module
    }

    /// Returns the nested blocks that have this id.
    pub fn children(&self, id: u64) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.id == id)
    }

    /// Returns the first nested block that has this id, which must be there.
    #[track_caller]
    pub fn child(&self, id: u64) -> &Block {
        self.children(id).next().expect("the block is there")
    }

    /// Returns the records that have this code.
    pub fn with_code(&self, code: u64) -> impl Iterator<Item = &Record> {
        self.records
            .iter()
            .filter(move |record| record.code == code)
    }

    /// Returns whether a record in this block, or in one inside it, spells `text`.
    pub fn has_text(&self, text: &str) -> bool {
        self.records
            .iter()
            .any(|record| record.text(0).contains(text))
            || self.blocks.iter().any(|block| block.has_text(text))
    }
}

/// Returns whether any record of the module in a container's part spells `text`.
pub fn bitcode_has(part: &[u8], text: &str) -> bool {
    Block::module(part).has_text(text)
}

/// How an abbreviation encodes one number of a record.
#[derive(Clone, Copy)]
enum Encoding {
    /// The number always has this value, and takes no bits.
    Literal(u64),
    /// The number has this many bits.
    Fixed(u64),
    /// The number is in variable-width chunks (VBR) of this many bits.
    Variable(u64),
    /// A count follows, and then that many numbers in the abbreviation's next encoding.
    Array,
    /// The number is a character of [`CHAR6`].
    Char6,
}

/// The encodings of a record's code and fields, in order.
type Abbreviation = Vec<Encoding>;

struct BitstreamReader<'a> {
    bytes: &'a [u8],
    /// The number of bits that have been read.
    position: usize,
    /// The abbreviations that the `BLOCKINFO` block has given to each kind of block.
    inherited: HashMap<u64, Vec<Abbreviation>>,
}

impl BitstreamReader<'_> {
    /// Reads a number of `width` bits, lowest bit first.
    fn fixed(&mut self, width: u64) -> u64 {
        let mut value = 0;
        for index in 0..width {
            let bit = (self.bytes[self.position / 8] >> (self.position % 8)) & 1;
            value |= u64::from(bit) << index;
            self.position += 1;
        }
        value
    }

    /// Reads a number in chunks of `width` bits. The top bit of a chunk says that another follows.
    fn variable(&mut self, width: u64) -> u64 {
        let low_bits = self.fixed(width - 1);
        if self.fixed(1) == 0 {
            return low_bits;
        }
        low_bits | (self.variable(width) << (width - 1))
    }

    fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Reads a block whose `ENTER_SUBBLOCK` id has just been read.
    fn block(&mut self) -> Block {
        let id = self.variable(8);
        let entry_width = self.variable(4);
        self.align_to_word();
        let word_count = self.fixed(32) as usize;
        let end = self.position + 32 * word_count;

        let mut abbreviations = self.inherited.get(&id).cloned().unwrap_or_default();
        let mut records: Vec<Record> = Vec::new();
        let mut blocks = Vec::new();
        loop {
            match self.fixed(entry_width) {
                END_BLOCK => break,
                ENTER_SUBBLOCK => blocks.push(self.block()),
                DEFINE_ABBREV if id == BLOCKINFO => {
                    // The last record (`SETBID`) names the kind of block that gets the
                    // abbreviation.
                    let owner = records.last().expect("a record names the block").fields[0];
                    let abbreviation = self.abbreviation();
                    self.inherited.entry(owner).or_default().push(abbreviation);
                }
                DEFINE_ABBREV => abbreviations.push(self.abbreviation()),
                UNABBREV_RECORD => records.push(self.unabbreviated_record()),
                entry => {
                    let abbreviation = &abbreviations[(entry - FIRST_ABBREVIATION) as usize];
                    records.push(self.abbreviated_record(abbreviation));
                }
            }
        }

        self.align_to_word();
        assert_eq!(
            self.position, end,
            "block {id} has the length that it states"
        );
        Block {
            id,
            entry_width,
            records,
            blocks,
        }
    }

    /// Reads the definition of an abbreviation.
    fn abbreviation(&mut self) -> Abbreviation {
        let count = self.variable(5);
        (0..count).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Encoding {
        let is_literal = self.fixed(1) == 1;
        if is_literal {
            return Encoding::Literal(self.variable(8));
        }
        match self.fixed(3) {
            1 => Encoding::Fixed(self.variable(5)),
            2 => Encoding::Variable(self.variable(5)),
            3 => Encoding::Array,
            4 => Encoding::Char6,
            other => panic!("DXC writes no encoding {other}"),
        }
    }

    fn unabbreviated_record(&mut self) -> Record {
        let code = self.variable(6);
        let count = self.variable(6);
        Record {
            code,
            fields: (0..count).map(|_| self.variable(6)).collect(),
            is_abbreviated: false,
        }
    }

    fn abbreviated_record(&mut self, encodings: &[Encoding]) -> Record {
        let mut numbers = Vec::new();
        for (index, &encoding) in encodings.iter().enumerate() {
            if let Encoding::Array = encoding {
                // An array ends the record, and the last encoding is that of its elements.
                for _ in 0..self.variable(6) {
                    numbers.push(self.number(encodings[index + 1]));
                }
                break;
            }
            numbers.push(self.number(encoding));
        }
        Record {
            code: numbers.remove(0),
            fields: numbers,
            is_abbreviated: true,
        }
    }

    fn number(&mut self, encoding: Encoding) -> u64 {
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => CHAR6[self.fixed(6) as usize].into(),
            Encoding::Array => panic!("an array holds no arrays"),
        }
    }
}

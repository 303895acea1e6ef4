//! Splits LLVM's bitstream into nested blocks of records. A record is a code and a list of numbers.
//!
//! `dxil::llvm::bitcode::bitstream` describes the format. Abbreviations, and the `BLOCKINFO` block
//! that defines them for other blocks, are dealt with here and never reach the caller.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Result, damaged, unsupported};
use crate::dxil::bitcode_codes::{block, code};

/// The first four bytes of all bitcode.
pub const MAGIC: &[u8; 4] = b"BC\xc0\xde";

// The abbreviation ids that every block has.
const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED_RECORD: u64 = 3;
/// The id of the first abbreviation that a block inherits or defines.
const FIRST_DEFINED_ID: u64 = 4;

/// The width of an abbreviation id outside all blocks.
const TOP_LEVEL_ID_WIDTH: u32 = 2;
/// The most bits that an id, a fixed field or one chunk of a variable field may have.
const MAX_WIDTH: u64 = 32;
const CHAR6_ALPHABET: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// What comes next in a block.
pub enum Entry {
    Record(Record),
    /// A nested block with this id has been entered. The caller must read it to its end, or call
    /// [`Bitstream::skip_block`].
    Block(u32),
}

/// A record, whose fields are taken one by one from the front.
pub struct Record {
    pub code: u32,
    fields: std::vec::IntoIter<u64>,
}

impl Record {
    /// Takes the next field, which must be there.
    pub fn field(&mut self) -> Result<u64> {
        let field = self.fields.next();
        field.ok_or_else(|| damaged("a record is too short"))
    }

    /// Takes the next field, or gives 0 if the record has ended.
    pub fn optional_field(&mut self) -> u64 {
        self.fields.next().unwrap_or(0)
    }

    /// Takes the next field, which must fit in 32 bits.
    pub fn word(&mut self) -> Result<u32> {
        narrow(self.field()?)
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.field()? != 0)
    }

    /// Takes a signed field, which has its sign in the lowest bit.
    pub fn signed_field(&mut self) -> Result<i64> {
        let field = self.field()?;
        let magnitude = (field >> 1) as i64;
        Ok(match field {
            1 => i64::MIN,
            _ if field & 1 == 1 => -magnitude,
            _ => magnitude,
        })
    }

    /// The number of fields that have not been taken.
    pub fn remaining(&self) -> usize {
        self.fields.len()
    }

    /// Takes all the remaining fields.
    pub fn rest(&mut self) -> Vec<u64> {
        self.fields.by_ref().collect()
    }

    /// Takes all the remaining fields, as one byte each.
    pub fn bytes(&mut self) -> Vec<u8> {
        self.fields.by_ref().map(|field| field as u8).collect()
    }

    /// Takes all the remaining fields, as the bytes of a name.
    pub fn text(&mut self) -> Result<String> {
        utf8(self.bytes())
    }

    /// Takes the bytes of a name, and the 0 that ends it.
    pub fn terminated_text(&mut self) -> Result<String> {
        let name = self.fields.by_ref().take_while(|&field| field != 0);
        utf8(name.map(|field| field as u8).collect())
    }
}

fn utf8(bytes: Vec<u8>) -> Result<String> {
    String::from_utf8(bytes).map_err(|_| damaged("a name is not UTF-8"))
}

fn narrow(number: u64) -> Result<u32> {
    u32::try_from(number).map_err(|_| damaged("a number is too large"))
}

/// How an abbreviation encodes one field.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    Char6,
    /// A length, and that many fields in the encoding that follows.
    Array,
}

type Abbreviation = Rc<[Encoding]>;

/// A block that has been entered and has not ended.
struct OpenBlock {
    id: u32,
    id_width: u32,
    /// The position of the first bit after the block, as its header gives it.
    end: u64,
    /// How many abbreviations `BLOCKINFO` had defined for the block when it was entered.
    inherited_count: usize,
    abbreviations: Vec<Abbreviation>,
}

/// A position in a bitstream.
pub struct Bitstream<'a> {
    bytes: &'a [u8],
    /// The position of the next bit.
    position: u64,
    open_blocks: Vec<OpenBlock>,
    /// The abbreviations that `BLOCKINFO` has defined, by the id of the blocks that they are for.
    inherited: BTreeMap<u32, Vec<Abbreviation>>,
    /// How many more fields may be read. A literal field takes no bits, so without this limit a
    /// small input could stand for any number of fields. Real bitcode has several bits for each.
    budget: u64,
}

impl<'a> Bitstream<'a> {
    /// Starts to read inside the module's block.
    pub fn enter_module(bytes: &'a [u8]) -> Result<Bitstream<'a>> {
        if !bytes.starts_with(MAGIC) {
            return Err(damaged("it does not start as bitcode does"));
        }
        let mut stream = Bitstream {
            bytes,
            position: 8 * MAGIC.len() as u64,
            open_blocks: Vec::new(),
            inherited: BTreeMap::new(),
            budget: (8 * bytes.len() as u64).min(u32::MAX.into()),
        };
        if stream.fixed(TOP_LEVEL_ID_WIDTH)? != ENTER_BLOCK
            || stream.enter_block()? != block::MODULE
        {
            return Err(damaged("it does not start with a module"));
        }
        Ok(stream)
    }

    /// Counts `amount` items, which take memory but no bits, against the size of the input.
    pub fn charge(&mut self, amount: u64) -> Result<()> {
        let budget = self.budget.checked_sub(amount);
        self.budget = budget.ok_or_else(|| damaged("it lists more than its size can hold"))?;
        Ok(())
    }

    /// Reads the next entry of the current block, or leaves the block and gives `None`.
    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        loop {
            match self.abbreviation_id()? {
                END_BLOCK => {
                    self.leave_block();
                    return Ok(None);
                }
                ENTER_BLOCK => match self.enter_block()? {
                    block::BLOCKINFO => self.read_block_info()?,
                    id => return Ok(Some(Entry::Block(id))),
                },
                DEFINE_ABBREVIATION => {
                    let abbreviation = self.read_abbreviation()?;
                    self.current_block().abbreviations.push(abbreviation);
                }
                id => return Ok(Some(Entry::Record(self.read_record(id)?))),
            }
        }
    }

    /// Is like [`Self::next_entry`], but skips nested blocks.
    pub fn next_record(&mut self) -> Result<Option<Record>> {
        while let Some(entry) = self.next_entry()? {
            match entry {
                Entry::Record(record) => return Ok(Some(record)),
                Entry::Block(_) => self.skip_block(),
            }
        }
        Ok(None)
    }

    /// Leaves the block that has just been entered, without reading it.
    pub fn skip_block(&mut self) {
        self.position = self.current_block().end;
        self.leave_block();
    }

    fn current_block(&mut self) -> &mut OpenBlock {
        let block = self.open_blocks.last_mut();
        block.expect("nothing is read after the module's block")
    }

    fn abbreviation_id(&mut self) -> Result<u64> {
        let width = self.current_block().id_width;
        self.fixed(width)
    }

    /// Reads the header of a block, and returns the block's id.
    fn enter_block(&mut self) -> Result<u32> {
        let id = narrow(self.vbr(8)?)?;
        let id_width = self.vbr(4)?;
        if !(2..=MAX_WIDTH).contains(&id_width) {
            return Err(damaged("a block has a wrong header"));
        }
        self.position = self.position.next_multiple_of(32);
        let length_in_words = self.fixed(32)?;
        self.open_blocks.push(OpenBlock {
            id,
            id_width: id_width as u32,
            end: self.position + 32 * length_in_words,
            inherited_count: self.inherited.get(&id).map_or(0, Vec::len),
            abbreviations: Vec::new(),
        });
        Ok(id)
    }

    fn leave_block(&mut self) {
        self.position = self.position.next_multiple_of(32);
        self.open_blocks.pop();
    }

    /// Reads a `BLOCKINFO` block. A record in it says which block the next abbreviations are for.
    fn read_block_info(&mut self) -> Result<()> {
        let mut target = None;
        loop {
            match (self.abbreviation_id()?, target) {
                (END_BLOCK, _) => {
                    self.leave_block();
                    return Ok(());
                }
                (DEFINE_ABBREVIATION, Some(target)) => {
                    let abbreviation = self.read_abbreviation()?;
                    self.inherited.entry(target).or_default().push(abbreviation);
                }
                (UNABBREVIATED_RECORD, _) => {
                    let mut record = self.read_record(UNABBREVIATED_RECORD)?;
                    if record.code == code::BLOCKINFO_SETBID {
                        target = Some(record.word()?);
                    }
                }
                _ => return Err(damaged("the block of abbreviations has a wrong entry")),
            }
        }
    }

    fn read_abbreviation(&mut self) -> Result<Abbreviation> {
        let count = self.vbr(5)?;
        let mut encodings = Vec::new();
        for _ in 0..count {
            encodings.push(self.read_encoding()?);
        }
        Ok(encodings.into())
    }

    fn read_encoding(&mut self) -> Result<Encoding> {
        let is_literal = self.fixed(1)? == 1;
        if is_literal {
            return Ok(Encoding::Literal(self.vbr(8)?));
        }
        let with_width = match self.fixed(3)? {
            1 => Encoding::Fixed,
            2 => Encoding::Vbr,
            3 => return Ok(Encoding::Array),
            4 => return Ok(Encoding::Char6),
            _ => return Err(unsupported("an unknown encoding of fields")),
        };
        match self.vbr(5)? {
            0 => Ok(Encoding::Literal(0)),
            width @ 1..=MAX_WIDTH => Ok(with_width(width as u32)),
            _ => Err(damaged("a field is too wide")),
        }
    }

    /// Reads a record whose abbreviation id has been read.
    fn read_record(&mut self, abbreviation_id: u64) -> Result<Record> {
        let mut fields = Vec::new();
        if abbreviation_id == UNABBREVIATED_RECORD {
            fields.push(self.vbr(6)?);
            self.read_array(Encoding::Vbr(6), &mut fields)?;
        } else {
            let abbreviation = self.abbreviation(abbreviation_id)?;
            self.charge(abbreviation.len() as u64)?;
            let (scalars, element) = match &*abbreviation {
                [scalars @ .., Encoding::Array, element] => (scalars, Some(*element)),
                scalars => (scalars, None),
            };
            fields.reserve(scalars.len());
            for &encoding in scalars {
                fields.push(self.scalar(encoding)?);
            }
            if let Some(element) = element {
                self.read_array(element, &mut fields)?;
            }
        }

        let mut record = Record {
            code: 0,
            fields: fields.into_iter(),
        };
        record.code = record.word()?;
        Ok(record)
    }

    /// Finds an abbreviation of the current block. Those that it inherits have the lower ids.
    fn abbreviation(&mut self, id: u64) -> Result<Abbreviation> {
        let index = (id - FIRST_DEFINED_ID) as usize;
        let block = self.current_block();
        let abbreviation = match index.checked_sub(block.inherited_count) {
            Some(own_index) => block.abbreviations.get(own_index),
            None => {
                let block_id = block.id;
                self.inherited[&block_id].get(index)
            }
        };
        let abbreviation = abbreviation.cloned();
        abbreviation.ok_or_else(|| damaged("a record has an unknown abbreviation"))
    }

    fn read_array(&mut self, element: Encoding, fields: &mut Vec<u64>) -> Result<()> {
        let length = self.vbr(6)?;
        self.charge(length)?;
        fields.reserve(length as usize);
        for _ in 0..length {
            fields.push(self.scalar(element)?);
        }
        Ok(())
    }

    fn scalar(&mut self, encoding: Encoding) -> Result<u64> {
        match encoding {
            Encoding::Literal(value) => Ok(value),
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Vbr(width) => self.vbr(width),
            Encoding::Char6 => Ok(CHAR6_ALPHABET[self.fixed(6)? as usize].into()),
            Encoding::Array => Err(damaged("an abbreviation has an array out of place")),
        }
    }

    /// Reads a number of at most [`MAX_WIDTH`] bits.
    fn fixed(&mut self, width: u32) -> Result<u64> {
        let end = self.position + u64::from(width);
        if end > 8 * self.bytes.len() as u64 {
            return Err(damaged("it is cut short"));
        }
        let rest = &self.bytes[(self.position / 8) as usize..];
        let window = match rest.first_chunk() {
            Some(window) => *window,
            None => {
                let mut window = [0; 8];
                window[..rest.len()].copy_from_slice(rest);
                window
            }
        };
        let bits = u64::from_le_bytes(window) >> (self.position % 8);
        self.position = end;
        Ok(bits & ((1 << width) - 1))
    }

    /// Reads a number in chunks of `width` bits, whose top bit says that another chunk follows.
    fn vbr(&mut self, width: u32) -> Result<u64> {
        let continues = 1 << (width - 1);
        let mut number = 0;
        let mut shift = 0;
        while shift < u64::BITS {
            let chunk = self.fixed(width)?;
            number |= (chunk & !continues) << shift;
            if chunk & continues == 0 {
                return Ok(number);
            }
            shift += width - 1;
        }
        Err(damaged("a number is too large"))
    }
}

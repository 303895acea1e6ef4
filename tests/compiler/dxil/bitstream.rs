//! Reads LLVM's bitstream back into blocks and records. It shares no code with the compiler's writer.

use std::collections::HashMap;

const CHAR6: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
const UNABBREVIATED: u64 = 3;

#[derive(Debug, Default)]
pub struct Block {
    pub id: u64,
    /// The bits of the number that starts each entry.
    pub entry_width: u64,
    pub records: Vec<Record>,
    pub blocks: Vec<Block>,
}

#[derive(Debug)]
pub struct Record {
    pub code: u64,
    pub fields: Vec<u64>,
    pub is_abbreviated: bool,
}

impl Record {
    /// The fields from `start` on, as characters.
    pub fn text(&self, start: usize) -> String {
        self.fields[start..]
            .iter()
            .map(|&field| char::from(field as u8))
            .collect()
    }
}

impl Block {
    /// The module in a `DXIL`, `ILDB` or `STAT` part.
    pub fn module(part: &[u8]) -> Block {
        let bitcode = part[24..]
            .strip_prefix(b"BC\xc0\xde")
            .expect("bitcode follows the program's header");
        let mut reader = Reader {
            bytes: bitcode,
            position: 0,
            inherited: HashMap::new(),
        };
        assert_eq!(reader.fixed(2), 1, "a block starts the stream");
        let module = reader.block();
        assert_eq!(
            reader.position,
            8 * bitcode.len(),
            "the module ends the stream"
        );
        module
    }

    pub fn children(&self, id: u64) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.id == id)
    }

    #[track_caller]
    pub fn child(&self, id: u64) -> &Block {
        self.children(id).next().expect("the block is there")
    }

    pub fn with_code(&self, code: u64) -> impl Iterator<Item = &Record> {
        self.records
            .iter()
            .filter(move |record| record.code == code)
    }

    /// Whether a record in this block, or in one inside it, spells `text`.
    pub fn has_text(&self, text: &str) -> bool {
        self.records
            .iter()
            .any(|record| record.text(0).contains(text))
            || self.blocks.iter().any(|block| block.has_text(text))
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Char6,
}

struct Reader<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// The abbreviations that `BLOCKINFO` gives to each kind of block.
    inherited: HashMap<u64, Vec<Vec<Encoding>>>,
}

impl Reader<'_> {
    fn fixed(&mut self, width: u64) -> u64 {
        let mut value = 0;
        for bit in 0..width {
            value |= u64::from(self.bytes[self.position / 8] >> (self.position % 8) & 1) << bit;
            self.position += 1;
        }
        value
    }

    fn variable(&mut self, width: u64) -> u64 {
        let low = self.fixed(width - 1);
        if self.fixed(1) == 1 {
            low | self.variable(width) << (width - 1)
        } else {
            low
        }
    }

    fn block(&mut self) -> Block {
        let mut block = Block {
            id: self.variable(8),
            entry_width: self.variable(4),
            ..Block::default()
        };
        self.position = self.position.next_multiple_of(32);
        let words = self.fixed(32) as usize;
        let end = self.position + 32 * words;
        let mut abbreviations = self.inherited.get(&block.id).cloned().unwrap_or_default();
        loop {
            match self.fixed(block.entry_width) {
                0 => break,
                1 => block.blocks.push(self.block()),
                2 if block.id == 0 => {
                    let target = block
                        .records
                        .last()
                        .expect("a record names the block")
                        .fields[0];
                    let abbreviation = self.abbreviation();
                    self.inherited.entry(target).or_default().push(abbreviation);
                }
                2 => abbreviations.push(self.abbreviation()),
                UNABBREVIATED => {
                    let code = self.variable(6);
                    let fields = (0..self.variable(6)).map(|_| self.variable(6)).collect();
                    block.records.push(Record {
                        code,
                        fields,
                        is_abbreviated: false,
                    });
                }
                id => block
                    .records
                    .push(self.abbreviated(&abbreviations[id as usize - 4])),
            }
        }
        self.position = self.position.next_multiple_of(32);
        assert_eq!(
            self.position, end,
            "block {} has the length that it states",
            block.id
        );
        block
    }

    fn abbreviation(&mut self) -> Vec<Encoding> {
        (0..self.variable(5)).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Encoding {
        if self.fixed(1) == 1 {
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

    fn abbreviated(&mut self, mut encodings: &[Encoding]) -> Record {
        let mut fields = Vec::new();
        while let Some(&encoding) = encodings.split_off_first() {
            if let Encoding::Array = encoding {
                for _ in 0..self.variable(6) {
                    fields.push(self.field(encodings[0]));
                }
                break;
            }
            fields.push(self.field(encoding));
        }
        Record {
            code: fields.remove(0),
            fields,
            is_abbreviated: true,
        }
    }

    fn field(&mut self, encoding: Encoding) -> u64 {
        match encoding {
            Encoding::Literal(value) => value,
            Encoding::Fixed(width) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Char6 => CHAR6[self.fixed(6) as usize].into(),
            Encoding::Array => panic!("an array holds no arrays"),
        }
    }
}

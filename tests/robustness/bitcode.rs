//! Bitcode that is very deep, cyclic or far smaller than its text ends in text or an error, even on
//! a small stack. No compiler writes such modules, so they are built here from their records.

use std::thread;

use hlslc::container::disassemble;

/// The stack of a host's thread may be as small as this.
const STACK_BYTES: usize = 256 << 10;
pub const DEPTH: u64 = 20_000;

// The ids of blocks.
const MODULE: u64 = 8;
pub const CONSTANTS: u64 = 11;
pub const METADATA: u64 = 15;
const TYPES: u64 = 17;

// The codes of records.
const GLOBAL_VARIABLE: u64 = 7;
const TYPE_INTEGER: u64 = 7;
pub const TYPE_ARRAY: u64 = 11;
pub const TYPE_STRUCT: u64 = 18;
pub const CONSTANT_INTEGER: u64 = 4;
const CONSTANT_BINARY: u64 = 10;
pub const METADATA_TUPLE: u64 = 3;
pub const METADATA_NAME: u64 = 4;
pub const METADATA_NAMED: u64 = 10;

#[test]
fn a_deep_type_is_printed() {
    let mut module = Bitcode::new();
    let arrays = (0..DEPTH).map(|element| vec![TYPE_ARRAY, 1, element]);
    module.types_after_i32(arrays);
    module.global(DEPTH, None);
    assert_eq!(
        module.text().unwrap().matches("[1 x ").count() as u64,
        DEPTH
    );
}

#[test]
fn a_type_that_contains_itself_is_refused() {
    let mut module = Bitcode::new();
    module.types_after_i32([vec![TYPE_ARRAY, 1, 1]]);
    assert!(module.text().unwrap_err().contains("does not define"));
}

#[test]
fn a_type_whose_text_doubles_at_each_level_is_refused() {
    let mut module = Bitcode::new();
    module.types_after_i32((0..64).map(|field| vec![TYPE_STRUCT, 0, field, field]));
    module.global(64, None);
    assert_eq!(module.text().unwrap_err(), "the assembly would be too long");
}

#[test]
fn a_deep_constant_is_printed() {
    // Value 0 is the global. Each sum adds the next value to the last one, which is a number.
    let mut module = Bitcode::new();
    module.types_after_i32([]);
    module.global(0, Some(1));
    let sums = (1..=DEPTH).map(|value| vec![CONSTANT_BINARY, 0, value + 1, DEPTH + 1]);
    module.block(CONSTANTS, sums.chain([vec![CONSTANT_INTEGER, 2]]));
    assert_eq!(
        module.text().unwrap().matches("add (").count() as u64,
        DEPTH
    );
}

#[test]
fn a_constant_that_contains_itself_is_refused() {
    let mut module = Bitcode::new();
    let sums = [
        vec![CONSTANT_BINARY, 0, 1, 1],
        vec![CONSTANT_BINARY, 0, 0, 0],
    ];
    module.block(CONSTANTS, sums);
    assert!(module.text().unwrap_err().contains("contains itself"));
}

#[test]
fn a_long_cycle_of_metadata_is_printed() {
    // An operand is the number of a node plus 1.
    let tuples = (0..DEPTH).map(|node| vec![METADATA_TUPLE, (node + 1) % DEPTH + 1]);
    let name = [vec![METADATA_NAME, b'a'.into()], vec![METADATA_NAMED, 0]];
    let mut module = Bitcode::new();
    module.block(METADATA, tuples.chain(name));
    let last_line = format!("!{} = !{{!0}}\n", DEPTH - 1);
    assert!(module.text().unwrap().ends_with(&last_line));
}

#[test]
fn a_record_that_claims_billions_of_fields_is_refused() {
    let mut module = Bitcode::new();
    module.start_record(GLOBAL_VARIABLE, 1 << 40);
    assert!(module.text().unwrap_err().contains("more than its size"));
}

/// A module that is being written, without abbreviations. Each entry starts with an id of 2 bits.
pub struct Bitcode {
    bits: Vec<bool>,
}

impl Bitcode {
    pub fn new() -> Bitcode {
        let mut module = Bitcode { bits: Vec::new() };
        module.fixed(u32::from_le_bytes(*b"BC\xc0\xde").into(), 32);
        module.enter_block(MODULE);
        module
    }

    /// Writes the table of types, in which `i32` is type 0.
    pub fn types_after_i32(&mut self, types: impl IntoIterator<Item = Vec<u64>>) {
        self.block(TYPES, [vec![TYPE_INTEGER, 32]].into_iter().chain(types));
    }

    fn global(&mut self, ty: u64, initializer: Option<u64>) {
        const HAS_CONTENT_TYPE: u64 = 2;
        let initializer = initializer.map_or(0, |value| value + 1);
        self.record(&[GLOBAL_VARIABLE, ty, HAS_CONTENT_TYPE, initializer, 0, 0, 0]);
    }

    /// Ends the module, and disassembles it on a thread with a small stack.
    pub fn text(mut self) -> Result<String, String> {
        self.end_block();
        let mut bytes = vec![0; self.bits.len() / 8];
        for (index, &bit) in self.bits.iter().enumerate() {
            bytes[index / 8] |= u8::from(bit) << (index % 8);
        }
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let thread = builder.spawn(move || disassemble(&bytes)).unwrap();
        thread.join().unwrap().map_err(|error| error.to_string())
    }

    pub fn block(&mut self, id: u64, records: impl IntoIterator<Item = Vec<u64>>) {
        self.enter_block(id);
        for record in records {
            self.record(&record);
        }
        self.end_block();
    }

    /// Writes the header of a block. Its length is left 0, because only skipping needs that.
    fn enter_block(&mut self, id: u64) {
        self.fixed(1, 2);
        self.vbr(id, 8);
        self.vbr(2, 4);
        self.align();
        self.fixed(0, 32);
    }

    fn end_block(&mut self) {
        self.fixed(0, 2);
        self.align();
    }

    /// Writes a record, which is given as its code and then its fields.
    fn record(&mut self, record: &[u64]) {
        self.start_record(record[0], record.len() as u64 - 1);
        for &field in &record[1..] {
            self.vbr(field, 6);
        }
    }

    fn start_record(&mut self, code: u64, field_count: u64) {
        self.fixed(3, 2);
        self.vbr(code, 6);
        self.vbr(field_count, 6);
    }

    fn align(&mut self) {
        self.bits
            .resize(self.bits.len().next_multiple_of(32), false);
    }

    fn fixed(&mut self, number: u64, width: u32) {
        self.bits
            .extend((0..width).map(|bit| number >> bit & 1 == 1));
    }

    /// Writes a number in chunks of `width` bits, whose top bit says that another follows.
    fn vbr(&mut self, mut number: u64, width: u32) {
        loop {
            self.fixed(number, width - 1);
            number >>= width - 1;
            self.bits.push(number != 0);
            if number == 0 {
                return;
            }
        }
    }
}

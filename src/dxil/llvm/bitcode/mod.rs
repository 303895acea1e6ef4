//! Writes a module as LLVM 3.7 bitcode.
//!
//! Bitcode is a stream of nested blocks. A block holds records, each of which is a code and a list
//! of integer fields. An abbreviation is a compact format that a record may be written in. Records
//! refer to types, values and metadata by the numbers that [`Numbering`] explains. A module is laid
//! out like this:
//!
//! ```text
//! MODULE
//!     BLOCKINFO                     abbreviations for the blocks below      (`abbreviations`)
//!     PARAMATTR_GROUP, PARAMATTR    the sets of function attributes         (`module`)
//!     TYPES                         a record for each type                  (`type_table`)
//!     a record for each global variable and each function                   (`module`)
//!     CONSTANTS                     the module's constants                  (`constants`)
//!     METADATA, METADATA            nodes; then the kinds of attachment     (`metadata`)
//!     VALUE_SYMTAB                  the names of globals and functions      (`module`)
//!     FUNCTION, ...                 the body of each defined function       (`function`)
//! ```
//!
//! Drivers and translation layers read DXIL with readers of their own, which have been tested on
//! DXC's output alone. So this writer leaves nothing to choice: it has the blocks, the
//! abbreviations and the order that DXC has.
//!
//! `bitstream` packs blocks and records into bits, and `codes` has their numbers. This file has the
//! [`BitcodeWriter`], through which the other files write their blocks.

mod abbreviations;
mod bitstream;
pub mod codes;
mod constants;
mod function;
mod instructions;
mod metadata;
mod module;
mod type_table;

use self::abbreviations::BlockInfoAbbreviations;
use self::bitstream::{Abbreviation, BitstreamWriter, char6};
use self::codes::{block, code};
use super::metadata::MdNode;
use super::module::{Module, Value};
use super::numbering::{FunctionBodies, Numbering};
use super::types::Type;

/// The first four bytes of all bitcode.
const MAGIC: u32 = u32::from_le_bytes(*b"BC\xc0\xde");
/// The version of the format in which an operand is its distance back from its instruction.
const RELATIVE_OPERANDS: u64 = 1;

impl Module {
    /// Returns the bitcode of the whole module.
    pub fn bitcode(&self) -> Vec<u8> {
        let numbering = Numbering::new(self, &self.named_metadata, FunctionBodies::Included);
        write_bitcode(self, &numbering)
    }

    /// Returns the bitcode of the module without the bodies of its functions, and with `named` in
    /// place of its named metadata.
    pub fn declarations_bitcode(&self, named: &[(&'static str, MdNode)]) -> Vec<u8> {
        let numbering = Numbering::new(self, named, FunctionBodies::Omitted);
        write_bitcode(self, &numbering)
    }
}

/// Writes the parts of `module` that `numbering` lists.
fn write_bitcode(module: &Module, numbering: &Numbering) -> Vec<u8> {
    let mut stream = BitstreamWriter::new();
    stream.emit_fixed(MAGIC, 32);
    stream.enter_block(block::MODULE, abbreviation_id_width(block::MODULE));
    stream.record(code::MODULE_VERSION, &[RELATIVE_OPERANDS]);
    let type_id_width = width_of(numbering.types.len() as u64);
    let abbreviations = BlockInfoAbbreviations::write(&mut stream, type_id_width);

    let mut writer = BitcodeWriter {
        module,
        numbering,
        abbreviations: &abbreviations,
        stream,
        fields: Vec::with_capacity(32),
        value_numbers: vec![0; module.value_count()],
        value_count: 0,
    };
    writer.write_module();
    writer.stream.exit_block();
    writer.stream.into_bytes()
}

/// The state of writing one module.
struct BitcodeWriter<'m> {
    module: &'m Module,
    numbering: &'m Numbering<'m>,
    abbreviations: &'m BlockInfoAbbreviations,
    stream: BitstreamWriter,
    /// The pending fields, with which the next record starts. A record of varying length is built
    /// up here, and writing the record empties the list.
    fields: Vec<u64>,
    /// The number of each value in the bitcode, by the value's index. Every function numbers its
    /// own values and constants after the module's.
    value_numbers: Vec<u32>,
    /// How many values have a number at this point in the stream.
    value_count: u32,
}

impl BitcodeWriter<'_> {
    /// Writes a nested block, whose entries `contents` writes.
    fn write_block(&mut self, block: u32, contents: impl FnOnce(&mut Self)) {
        self.stream.enter_block(block, abbreviation_id_width(block));
        contents(self);
        self.stream.exit_block();
    }

    /// Writes the pending fields as an unabbreviated record.
    fn finish_record(&mut self, code: u32) {
        self.stream.record(code, &self.fields);
        self.fields.clear();
    }

    /// Writes the pending fields and then `fields` as an unabbreviated record.
    fn record(&mut self, code: u32, fields: impl IntoIterator<Item = u64>) {
        self.fields.extend(fields);
        self.finish_record(code);
    }

    /// Writes the pending fields and then `fields` as a record, in the format of `abbreviation` if
    /// there is one.
    fn abbreviated_record<'a>(
        &mut self,
        abbreviation: impl Into<Option<&'a Abbreviation>>,
        code: u32,
        fields: impl IntoIterator<Item = u64>,
    ) {
        self.fields.extend(fields);
        match abbreviation.into() {
            Some(abbreviation) => self
                .stream
                .abbreviated_record(abbreviation, code, &self.fields),
            None => self.stream.record(code, &self.fields),
        }
        self.fields.clear();
    }

    /// Gives these values the next numbers.
    fn number_values(&mut self, values: impl IntoIterator<Item = Value>) {
        for value in values {
            self.value_numbers[value.index()] = self.value_count;
            self.value_count += 1;
        }
    }

    /// Returns the number of a value in the bitcode.
    fn value_id(&self, value: Value) -> u64 {
        self.value_numbers[value.index()].into()
    }

    /// Returns the number of a type in the bitcode.
    fn type_id(&self, ty: Type) -> u64 {
        self.numbering.type_numbers[ty].into()
    }

    /// Returns the number of a metadata node.
    fn node_id(&self, node: MdNode) -> u64 {
        self.numbering.node_numbers[node].into()
    }

    /// Returns the field for a node that may be null: 0 for null, or the node's number plus 1.
    fn nullable_node_id(&self, node: Option<MdNode>) -> u64 {
        match node {
            Some(node) => self.node_id(node) + 1,
            None => 0,
        }
    }

    /// Returns the number of a value's type.
    fn type_id_of(&self, value: Value) -> u64 {
        self.type_id(self.module[value].ty)
    }

    /// Returns the number of the type that a pointer value points to.
    fn pointee_type_id(&self, pointer: Value) -> u64 {
        self.type_id(self.module.pointee_type(pointer))
    }

    /// Returns the field for the alignment of what `pointer` points to. It is the base-2 logarithm
    /// of the bytes, plus 1.
    fn alignment_field(&self, pointer: Value) -> u64 {
        u64::from(self.module.pointee_alignment(pointer).ilog2()) + 1
    }
}

/// Returns the width in bits that DXC gives the abbreviation ids in a kind of block.
fn abbreviation_id_width(block: u32) -> u32 {
    match block {
        block::TYPES | block::CONSTANTS | block::VALUE_SYMTAB | block::FUNCTION => 4,
        _ => 3,
    }
}

/// Encodes a signed number with its sign in the lowest bit.
fn encode_signed(value: i64) -> u64 {
    (value.unsigned_abs() << 1) | u64::from(value < 0)
}

/// Returns the number of bits in a field that holds values up to `largest`.
fn width_of(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

/// Whether every character of `text` has a six-bit code.
fn is_char6(text: &str) -> bool {
    text.bytes().all(|character| char6(character).is_some())
}

/// Returns the bytes of `text` as the fields of a record.
fn characters(text: &str) -> impl Iterator<Item = u64> {
    text.bytes().map(u64::from)
}

//! Writes the `BLOCKINFO` block, which defines the abbreviations that all blocks of one kind share.
//!
//! An abbreviation is a compact format for a record: an encoding for the record's code, and then
//! one for each field. An abbreviation's id is its position among those for its kind of block. The
//! ones here are those in every module from DXC, in DXC's order, including two that this writer
//! never uses.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use super::bitstream::{Abbreviation, BitstreamWriter, Encoding};
use super::codes::{block, code};

/// The width of the abbreviation ids in the `BLOCKINFO` block itself.
const BLOCKINFO_ID_WIDTH: u32 = 2;

/// The abbreviations from the `BLOCKINFO` block that the writer uses.
pub struct BlockInfoAbbreviations {
    // The entries of the symbol table, by the bits that each character of the name needs.
    pub symbol_8_bits: Abbreviation,
    pub symbol_7_bits: Abbreviation,
    pub symbol_char6: Abbreviation,

    // The records in a block of constants.
    pub constant_type: Abbreviation,
    pub constant_integer: Abbreviation,
    pub constant_cast: Abbreviation,

    // The instructions in a function's block.
    pub load: Abbreviation,
    pub binary: Abbreviation,
    pub binary_with_flags: Abbreviation,
    pub cast: Abbreviation,
    pub return_void: Abbreviation,
    pub return_value: Abbreviation,
    pub unreachable: Abbreviation,
    pub gep: Abbreviation,
}

impl BlockInfoAbbreviations {
    /// Writes the block. `type_id_width` is the number of bits that the number of a type needs.
    pub fn write(stream: &mut BitstreamWriter, type_id_width: u32) -> BlockInfoAbbreviations {
        // The encodings of the fields, by what they hold.
        let ty = Fixed(type_id_width);
        let value = Vbr(8);
        let operand = Vbr(6);
        let opcode = Fixed(4);
        let fast_math = Fixed(7);
        let alignment = Vbr(4);
        let flag = Fixed(1);

        stream.enter_block(block::BLOCKINFO, BLOCKINFO_ID_WIDTH);

        let mut define = |encodings: &[Encoding]| {
            stream.define_block_info_abbreviation(block::VALUE_SYMTAB, encodings)
        };
        // As in LLVM, this one serves both kinds of entry, so its record code is a field of 3 bits.
        let symbol_8_bits = define(&[Fixed(3), value, Array, Fixed(8)]);
        let symbol_7_bits = define(&[Literal(code::VST_ENTRY), value, Array, Fixed(7)]);
        let symbol_char6 = define(&[Literal(code::VST_ENTRY), value, Array, Char6]);
        define(&[Literal(code::VST_BBENTRY), value, Array, Char6]);

        let mut define = |encodings: &[Encoding]| {
            stream.define_block_info_abbreviation(block::CONSTANTS, encodings)
        };
        let constant_type = define(&[Literal(code::CST_SETTYPE), ty]);
        let constant_integer = define(&[Literal(code::CST_INTEGER), Vbr(8)]);
        let constant_cast = define(&[Literal(code::CST_CE_CAST), opcode, ty, value]);
        define(&[Literal(code::CST_NULL)]);

        let mut define = |encodings: &[Encoding]| {
            stream.define_block_info_abbreviation(block::FUNCTION, encodings)
        };
        let binop = Literal(code::INST_BINOP);
        let load = define(&[Literal(code::INST_LOAD), operand, ty, alignment, flag]);
        let binary = define(&[binop, operand, operand, opcode]);
        let binary_with_flags = define(&[binop, operand, operand, opcode, fast_math]);
        let cast = define(&[Literal(code::INST_CAST), operand, ty, opcode]);
        let return_void = define(&[Literal(code::INST_RET)]);
        let return_value = define(&[Literal(code::INST_RET), operand]);
        let unreachable = define(&[Literal(code::INST_UNREACHABLE)]);
        let gep = define(&[Literal(code::INST_GEP), flag, ty, Array, operand]);

        stream.exit_block();
        BlockInfoAbbreviations {
            symbol_8_bits,
            symbol_7_bits,
            symbol_char6,
            constant_type,
            constant_integer,
            constant_cast,
            load,
            binary,
            binary_with_flags,
            cast,
            return_void,
            return_value,
            unreachable,
            gep,
        }
    }
}

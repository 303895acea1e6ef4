//! The `BLOCKINFO` block, which defines the abbreviations that all blocks of one kind share.
//!
//! They are the ones in every module from DXC, in its order, including those that no record here has a use for.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use super::bitstream::{Abbreviation, BitstreamWriter};
use super::codes::{block, code};

/// The abbreviations from the `BLOCKINFO` block that the writer uses.
pub struct BlockInfoAbbreviations {
    pub symbol_8_bits: Abbreviation,
    pub symbol_7_bits: Abbreviation,
    pub symbol_char6: Abbreviation,

    pub constant_type: Abbreviation,
    pub constant_integer: Abbreviation,
    pub constant_cast: Abbreviation,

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
    /// Writes the block. `type_width` is the number of bits in the index of a type.
    pub fn write(stream: &mut BitstreamWriter, type_width: u32) -> BlockInfoAbbreviations {
        let ty = Fixed(type_width);
        let operand = Vbr(6);
        stream.enter_block(block::BLOCKINFO, 2);

        let mut define =
            |encodings: &[_]| stream.define_block_info_abbreviation(block::VALUE_SYMTAB, encodings);
        let symbol_8_bits = define(&[Fixed(3), Vbr(8), Array, Fixed(8)]);
        let symbol_7_bits = define(&[Literal(code::VST_ENTRY), Vbr(8), Array, Fixed(7)]);
        let symbol_char6 = define(&[Literal(code::VST_ENTRY), Vbr(8), Array, Char6]);
        define(&[Literal(code::VST_BBENTRY), Vbr(8), Array, Char6]);

        let mut define =
            |encodings: &[_]| stream.define_block_info_abbreviation(block::CONSTANTS, encodings);
        let constant_type = define(&[Literal(code::CST_SETTYPE), ty]);
        let constant_integer = define(&[Literal(code::CST_INTEGER), Vbr(8)]);
        let constant_cast = define(&[Literal(code::CST_CE_CAST), Fixed(4), ty, Vbr(8)]);
        define(&[Literal(code::CST_NULL)]);

        let mut define =
            |encodings: &[_]| stream.define_block_info_abbreviation(block::FUNCTION, encodings);
        let abbreviations = BlockInfoAbbreviations {
            symbol_8_bits,
            symbol_7_bits,
            symbol_char6,
            constant_type,
            constant_integer,
            constant_cast,
            load: define(&[Literal(code::INST_LOAD), operand, ty, Vbr(4), Fixed(1)]),
            binary: define(&[Literal(code::INST_BINOP), operand, operand, Fixed(4)]),
            binary_with_flags: define(&[
                Literal(code::INST_BINOP),
                operand,
                operand,
                Fixed(4),
                Fixed(7),
            ]),
            cast: define(&[Literal(code::INST_CAST), operand, ty, Fixed(4)]),
            return_void: define(&[Literal(code::INST_RET)]),
            return_value: define(&[Literal(code::INST_RET), operand]),
            unreachable: define(&[Literal(code::INST_UNREACHABLE)]),
            gep: define(&[Literal(code::INST_GEP), Fixed(1), ty, Array, operand]),
        };
        stream.exit_block();
        abbreviations
    }
}

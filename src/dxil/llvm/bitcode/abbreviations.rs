//! The `BLOCKINFO` block, which defines the abbreviations that all blocks of one kind share.
//!
//! They are the ones in every module from DXC, in its order, including those that no record here has a use for.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal, Variable};
use super::bitstream::{Abbreviation, Bitstream};
use super::codes::{block, code};

pub struct SharedAbbreviations {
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
    pub element: Abbreviation,
}

impl SharedAbbreviations {
    /// Writes the block. `type_width` is the number of bits in the index of a type.
    pub fn write(stream: &mut Bitstream, type_width: u32) -> SharedAbbreviations {
        let ty = Fixed(type_width);
        let operand = Variable(6);
        stream.enter(block::BLOCK_INFO, 2);

        let mut define = |encodings: &[_]| stream.define_for(block::SYMBOLS, encodings);
        let symbol_8_bits = define(&[Fixed(3), Variable(8), Array, Fixed(8)]);
        let symbol_7_bits = define(&[Literal(code::SYMBOL), Variable(8), Array, Fixed(7)]);
        let symbol_char6 = define(&[Literal(code::SYMBOL), Variable(8), Array, Char6]);
        define(&[Literal(code::BLOCK_SYMBOL), Variable(8), Array, Char6]);

        let mut define = |encodings: &[_]| stream.define_for(block::CONSTANTS, encodings);
        let constant_type = define(&[Literal(code::CONSTANT_TYPE), ty]);
        let constant_integer = define(&[Literal(code::CONSTANT_INTEGER), Variable(8)]);
        let constant_cast = define(&[Literal(code::CONSTANT_CAST), Fixed(4), ty, Variable(8)]);
        define(&[Literal(code::CONSTANT_NULL)]);

        let mut define = |encodings: &[_]| stream.define_for(block::FUNCTION, encodings);
        let abbreviations = SharedAbbreviations {
            symbol_8_bits,
            symbol_7_bits,
            symbol_char6,
            constant_type,
            constant_integer,
            constant_cast,
            load: define(&[
                Literal(code::FUNCTION_LOAD),
                operand,
                ty,
                Variable(4),
                Fixed(1),
            ]),
            binary: define(&[Literal(code::FUNCTION_BINARY), operand, operand, Fixed(4)]),
            binary_with_flags: define(&[
                Literal(code::FUNCTION_BINARY),
                operand,
                operand,
                Fixed(4),
                Fixed(7),
            ]),
            cast: define(&[Literal(code::FUNCTION_CAST), operand, ty, Fixed(4)]),
            return_void: define(&[Literal(code::FUNCTION_RETURN)]),
            return_value: define(&[Literal(code::FUNCTION_RETURN), operand]),
            unreachable: define(&[Literal(code::FUNCTION_UNREACHABLE)]),
            element: define(&[
                Literal(code::FUNCTION_ELEMENT),
                Fixed(1),
                ty,
                Array,
                operand,
            ]),
        };
        stream.leave();
        abbreviations
    }
}

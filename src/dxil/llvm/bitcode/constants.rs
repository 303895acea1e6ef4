//! Writes the bitcode's blocks of constants: the module's own, and one in each function.
//!
//! Each record defines the constant with the next value number. A constant's record has no type:
//! a `SETTYPE` record gives the type of all the constants that follow it.
//!
//! ```text
//! SETTYPE [i32]
//! INTEGER [14]            i32 7, with its sign in the lowest bit
//! NULL []                 i32 0
//! SETTYPE [float]
//! FLOAT [0x3f800000]      float 1.0
//! ```
//!
//! Unlike an instruction, a constant refers to other values by their absolute numbers.
//!
//! A record is written as the fields that were pushed on `self.fields`, and then those that the
//! last call is given, if any.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal};
use super::bitstream::{Abbreviation, Encoding};
use super::codes::code;
use super::{BitcodeWriter, encode_signed, width_of};
use crate::dxil::llvm::instruction::{CastOp, ValueKind};
use crate::dxil::llvm::module::Value;
use crate::dxil::llvm::types::is_float;

impl BitcodeWriter<'_> {
    /// Writes the contents of the module's own block of constants.
    pub(super) fn write_module_constants(&mut self) {
        let value = Fixed(width_of(self.value_count.into()));
        let mut define = |encodings: &[Encoding]| self.stream.define_abbreviation(encodings);
        let aggregate = define(&[Literal(code::CST_AGGREGATE), Array, value]);
        // No constant here is written as a string, but DXC's modules have these abbreviations.
        define(&[Literal(code::CST_STRING), Array, Fixed(8)]);
        define(&[Literal(code::CST_CSTRING), Array, Fixed(7)]);
        define(&[Literal(code::CST_CSTRING), Array, Char6]);

        self.write_constants(&self.numbering.constants, Some(&aggregate));
    }

    /// Writes a record for each constant. Only the module's own block of constants has an
    /// abbreviation for aggregates.
    pub(super) fn write_constants(
        &mut self,
        constants: &[Value],
        aggregate_abbreviation: Option<&Abbreviation>,
    ) {
        let set_type = &self.abbreviations.constant_type;
        let mut current_type = None;
        for &constant in constants {
            let ty = self.module[constant].ty;
            if current_type != Some(ty) {
                current_type = Some(ty);
                self.abbreviated_record(set_type, code::CST_SETTYPE, [self.type_id(ty)]);
            }
            self.write_constant(constant, aggregate_abbreviation);
        }
    }

    fn write_constant(&mut self, constant: Value, aggregate_abbreviation: Option<&Abbreviation>) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        if module.is_null_value(constant) {
            self.record(code::CST_NULL, []);
            return;
        }

        let (kind, ty, operands) = module.value_key(constant);
        match kind {
            ValueKind::Scalar(bits) if is_float(ty) => self.record(code::CST_FLOAT, [bits]),
            ValueKind::Scalar(_) => {
                let integer = module.as_const_signed(constant);
                let field = encode_signed(integer.expect("the constant is a scalar"));
                let abbreviation = &abbreviations.constant_integer;
                self.abbreviated_record(abbreviation, code::CST_INTEGER, [field]);
            }
            // An array or a vector of plain numbers holds their bits.
            ValueKind::Aggregate if module.is_data_sequence(constant) => {
                let elements = operands.iter();
                let bits = elements.filter_map(|&element| module.as_const_bits(element));
                self.record(code::CST_DATA, bits);
            }
            // Any other aggregate holds the value numbers of its elements.
            ValueKind::Aggregate => {
                for &element in operands {
                    self.fields.push(self.value_id(element));
                }
                self.abbreviated_record(aggregate_abbreviation, code::CST_AGGREGATE, []);
            }
            ValueKind::ConstantBitcast => {
                let fields = [
                    CastOp::Bitcast as u64,
                    self.type_id_of(operands[0]),
                    self.value_id(operands[0]),
                ];
                self.abbreviated_record(&abbreviations.constant_cast, code::CST_CE_CAST, fields);
            }
            ValueKind::ConstantGep => {
                self.fields.push(self.pointee_type_id(operands[0]));
                for &operand in operands {
                    self.fields.push(self.type_id_of(operand));
                    self.fields.push(self.value_id(operand));
                }
                self.finish_record(code::CST_CE_INBOUNDS_GEP);
            }
            // Only `undef` is left, since globals and functions are never in a block of constants.
            _ => self.record(code::CST_UNDEF, []),
        }
    }
}

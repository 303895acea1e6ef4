//! Writes the blocks of constants: the module's own, and one in each function.

use super::bitstream::Abbreviation;
use super::bitstream::Encoding::{Array, Char6, Fixed, Literal};
use super::codes::code;
use super::{BitcodeWriter, encode_signed, width_of};
use crate::dxil::llvm::instruction::{CastOp, ValueKind};
use crate::dxil::llvm::module::Value;
use crate::dxil::llvm::types::is_float;

impl BitcodeWriter<'_> {
    /// Writes the contents of the module's own block of constants.
    pub(super) fn write_module_constants(&mut self) {
        let index = Fixed(width_of(self.value_count.into()));
        let aggregate =
            self.stream
                .define_abbreviation(&[Literal(code::CST_AGGREGATE), Array, index]);
        self.stream
            .define_abbreviation(&[Literal(code::CST_STRING), Array, Fixed(8)]);
        self.stream
            .define_abbreviation(&[Literal(code::CST_CSTRING), Array, Fixed(7)]);
        self.stream
            .define_abbreviation(&[Literal(code::CST_CSTRING), Array, Char6]);
        self.write_constants(&self.numbering.constants, Some(&aggregate));
    }

    /// Writes a record for each constant. Only the module's own block of constants has an
    /// abbreviation for aggregates.
    pub(super) fn write_constants(
        &mut self,
        constants: &[Value],
        aggregate: Option<&Abbreviation>,
    ) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        let mut current_type = None;
        for &constant in constants {
            let (kind, ty, operands) = module.value_key(constant);
            if current_type.replace(ty) != Some(ty) {
                self.abbreviated_record(
                    &abbreviations.constant_type,
                    code::CST_SETTYPE,
                    [self.type_id(ty)],
                );
            }
            match kind {
                _ if module.is_null_value(constant) => self.record(code::CST_NULL, []),
                ValueKind::Scalar(bits) if is_float(ty) => self.record(code::CST_FLOAT, [bits]),
                ValueKind::Scalar(_) => {
                    let value = module.as_const_signed(constant).map(encode_signed);
                    self.abbreviated_record(
                        &abbreviations.constant_integer,
                        code::CST_INTEGER,
                        value,
                    );
                }
                ValueKind::Aggregate if module.is_data_sequence(constant) => {
                    self.record(
                        code::CST_DATA,
                        operands
                            .iter()
                            .filter_map(|&element| module.as_const_bits(element)),
                    );
                }
                ValueKind::Aggregate => {
                    for &element in operands {
                        self.fields.push(self.value_id(element));
                    }
                    self.abbreviated_record(aggregate, code::CST_AGGREGATE, []);
                }
                ValueKind::ConstantBitcast => {
                    let fields = [
                        CastOp::Bitcast as u64,
                        self.type_id_of(operands[0]),
                        self.value_id(operands[0]),
                    ];
                    self.abbreviated_record(
                        &abbreviations.constant_cast,
                        code::CST_CE_CAST,
                        fields,
                    );
                }
                ValueKind::ConstantGep => {
                    self.fields.push(self.pointee_type_id(operands[0]));
                    for &operand in operands {
                        self.fields
                            .extend([self.type_id_of(operand), self.value_id(operand)]);
                    }
                    self.finish_record(code::CST_CE_INBOUNDS_GEP);
                }
                _ => self.record(code::CST_UNDEF, []),
            }
        }
    }
}

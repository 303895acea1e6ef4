//! Writes the module's block: its attributes, globals, function declarations and symbol table, and
//! the nested blocks in their order.

use super::bitstream::Encoding::{Fixed, Literal, Vbr};
use super::codes::{block, code};
use super::{BitcodeWriter, characters, encode_alignment, is_char6, width_of};
use crate::dxil::llvm::module::TRIPLE;

const INTERNAL_LINKAGE: u64 = 3;

impl BitcodeWriter<'_> {
    /// Writes the contents of the module's block, in DXC's order.
    pub(super) fn write_module(&mut self) {
        let numbering = self.numbering;
        self.number_values(numbering.globals.iter().map(|global| global.value));
        self.number_values(numbering.functions.iter().map(|function| function.value));
        self.number_values(numbering.constants.iter().copied());

        if !numbering.attributes.is_empty() {
            self.write_block(block::PARAMATTR_GROUP, BitcodeWriter::attribute_groups);
            self.write_block(block::PARAMATTR, |writer| {
                for group in 1..=numbering.attributes.len() as u64 {
                    writer.record(code::PARAMATTR_ENTRY, [group]);
                }
            });
        }
        self.write_block(block::TYPES, BitcodeWriter::write_types);
        self.stream
            .record_with_text(code::MODULE_TRIPLE, &[], TRIPLE);
        self.stream
            .record_with_text(code::MODULE_DATALAYOUT, &[], self.module.data_layout());
        self.globals();
        self.function_declarations();
        self.write_block(block::CONSTANTS, BitcodeWriter::write_module_constants);
        self.write_block(block::METADATA, BitcodeWriter::write_metadata);
        self.write_block(block::METADATA, BitcodeWriter::write_attachment_kinds);
        self.symbols();
        for function in numbering
            .functions
            .iter()
            .filter(|function| numbering.defines(function))
        {
            self.write_block(block::FUNCTION, |writer| writer.write_function(function));
        }
    }

    fn attribute_groups(&mut self) {
        const ON_THE_FUNCTION: u64 = u32::MAX as u64;
        const KNOWN: u64 = 0;
        const KEY: u64 = 3;
        const KEY_AND_VALUE: u64 = 4;
        for (group, attributes) in (1..).zip(&self.numbering.attributes) {
            self.fields.extend([group, ON_THE_FUNCTION]);
            self.fields.extend(
                attributes
                    .enum_attributes()
                    .flat_map(|(_, number)| [KNOWN, number]),
            );
            for (key, value) in attributes.string_attributes() {
                self.fields
                    .push(if value.is_some() { KEY_AND_VALUE } else { KEY });
                let texts = [key].into_iter().chain(value);
                self.fields.extend(
                    texts
                        .flat_map(|text| text.bytes().chain([0]))
                        .map(u64::from),
                );
            }
            self.finish_record(code::PARAMATTR_GROUP_ENTRY);
        }
    }

    fn globals(&mut self) {
        const EXPLICIT_TYPE: u64 = 2;
        let module = self.module;
        let globals = &self.numbering.globals;
        let Some(last_type) = globals
            .iter()
            .map(|global| self.pointee_type_id(global.value))
            .max()
        else {
            return;
        };
        let alignments = globals
            .iter()
            .map(|global| encode_alignment(module.pointee_alignment(global.value)));
        let plain = self.stream.define_abbreviation(&[
            Literal(code::MODULE_GLOBALVAR),
            Fixed(width_of(last_type)),
            Vbr(6),
            Vbr(6),
            Fixed(5),
            Fixed(width_of(alignments.max().unwrap_or(0))),
            Literal(0),
        ]);
        for global in globals {
            let flags = (module.address_space(global.value) as u64) << 2
                | EXPLICIT_TYPE
                | u64::from(global.constant);
            let initializer = global
                .initializer
                .map_or(0, |value| self.value_id(value) + 1);
            let linkage = if global.initializer.is_some() {
                INTERNAL_LINKAGE
            } else {
                0
            };
            let alignment = encode_alignment(module.pointee_alignment(global.value));
            let fields = [
                self.pointee_type_id(global.value),
                flags,
                initializer,
                linkage,
                alignment,
                0,
            ];
            if global.is_unnamed_addr() {
                // After the visibility and the thread-local mode comes `unnamed_addr`, and then three more fields.
                self.record(
                    code::MODULE_GLOBALVAR,
                    fields.into_iter().chain([0, 0, 1, 0, 0, 0]),
                );
            } else {
                self.abbreviated_record(&plain, code::MODULE_GLOBALVAR, fields);
            }
        }
    }

    fn function_declarations(&mut self) {
        let numbering = self.numbering;
        for function in &numbering.functions {
            let attributes = numbering
                .attribute_set(function)
                .map_or(0, |index| index as u64 + 1);
            let is_defined = numbering.defines(function);
            let linkage = if function.internal && is_defined {
                INTERNAL_LINKAGE
            } else {
                0
            };
            let fields = [
                self.pointee_type_id(function.value),
                0,
                (!is_defined).into(),
                linkage,
                attributes,
            ];
            self.record(code::MODULE_FUNCTION, fields.into_iter().chain([0; 10]));
        }
    }

    /// The names of the globals and the functions, in alphabetical order.
    fn symbols(&mut self) {
        let numbering = self.numbering;
        let abbreviations = self.abbreviations;
        let globals = numbering
            .globals
            .iter()
            .map(|global| (&global.name, global.value));
        let functions = numbering
            .functions
            .iter()
            .map(|function| (&function.name, function.value));
        let mut symbols: Vec<_> = globals.chain(functions).collect();
        if symbols.is_empty() {
            return;
        }
        symbols.sort_unstable();
        self.write_block(block::VALUE_SYMTAB, |writer| {
            for (name, value) in symbols {
                let abbreviation = if is_char6(name) {
                    &abbreviations.symbol_char6
                } else if name.is_ascii() {
                    &abbreviations.symbol_7_bits
                } else {
                    &abbreviations.symbol_8_bits
                };
                writer.fields.push(writer.value_id(value));
                writer.abbreviated_record(abbreviation, code::VST_ENTRY, characters(name));
            }
        });
    }
}

//! Writes the bitcode's outermost block: the module's attributes, global variables, function
//! declarations and symbol table, and the other nested blocks in their order.
//!
//! The record of a global or of a function has neither its name nor its body. Names are in the
//! symbol table, by value number. Bodies come last, in the order of their functions' records.
//!
//! A record is written as the fields that were pushed on `self.fields`, and then those that the
//! last call is given, if any.

use super::bitstream::Abbreviation;
use super::bitstream::Encoding::{Fixed, Literal, Vbr};
use super::codes::{block, code};
use super::{BitcodeWriter, characters, is_char6, width_of};
use crate::dxil::llvm::module::{Function, GlobalVariable, TRIPLE};

const EXTERNAL_LINKAGE: u64 = 0;
const INTERNAL_LINKAGE: u64 = 3;
const C_CALLING_CONVENTION: u64 = 0;
const NO_SECTION: u32 = 0;

/// A flag of a global's record, which says that the type field is that of the variable's contents,
/// and not that of the pointer to it.
const EXPLICIT_GLOBAL_TYPE: u64 = 1 << 1;
/// The fields at the end of a global's record, of which only the third, `unnamed_addr`, is set. The
/// first two are the visibility and the thread-local mode.
const UNNAMED_ADDR_FIELDS: [u64; 6] = [0, 0, 1, 0, 0, 0];
/// The fields at the end of a function's record, such as its alignment, section and visibility.
const UNUSED_FUNCTION_FIELDS: [u64; 10] = [0; 10];

/// Says that a group of attributes is for the function itself, and not for one of its parameters.
const FUNCTION_ATTRIBUTE_INDEX: u64 = u32::MAX as u64;
// The tags that start each attribute in a group.
const ENUM_ATTRIBUTE: u64 = 0;
const STRING_ATTRIBUTE: u64 = 3;
const STRING_ATTRIBUTE_WITH_VALUE: u64 = 4;

impl BitcodeWriter<'_> {
    /// Writes the contents of the module's block, in DXC's order.
    pub(super) fn write_module(&mut self) {
        let numbering = self.numbering;
        self.number_values(numbering.globals.iter().map(|global| global.value));
        self.number_values(numbering.functions.iter().map(|function| function.value));
        self.number_values(numbering.constants.iter().copied());

        if !numbering.attribute_sets.is_empty() {
            self.write_block(block::PARAMATTR_GROUP, Self::write_attribute_groups);
            self.write_block(block::PARAMATTR, Self::write_attribute_lists);
        }
        self.write_block(block::TYPES, Self::write_types);
        self.record(code::MODULE_TRIPLE, characters(TRIPLE));
        let data_layout = self.module.data_layout();
        self.record(code::MODULE_DATALAYOUT, characters(data_layout));

        self.write_globals();
        for function in &numbering.functions {
            self.write_function_declaration(function);
        }
        self.write_block(block::CONSTANTS, Self::write_module_constants);
        self.write_block(block::METADATA, Self::write_metadata);
        self.write_block(block::METADATA, Self::write_attachment_kinds);
        if !numbering.globals.is_empty() || !numbering.functions.is_empty() {
            self.write_block(block::VALUE_SYMTAB, Self::write_symbol_table);
        }

        for function in &numbering.functions {
            if numbering.defines(function) {
                self.write_block(block::FUNCTION, |writer| writer.write_function(function));
            }
        }
    }

    /// Writes each set of attributes as a group, numbered from 1.
    fn write_attribute_groups(&mut self) {
        for (group, set) in (1..).zip(&self.numbering.attribute_sets) {
            self.fields.extend([group, FUNCTION_ATTRIBUTE_INDEX]);
            for attribute in set.enum_attributes() {
                self.fields.extend([ENUM_ATTRIBUTE, attribute as u64]);
            }
            for attribute in set.string_attributes() {
                match attribute.value {
                    Some(value) => {
                        self.fields.push(STRING_ATTRIBUTE_WITH_VALUE);
                        self.push_null_terminated(attribute.key);
                        self.push_null_terminated(value);
                    }
                    None => {
                        self.fields.push(STRING_ATTRIBUTE);
                        self.push_null_terminated(attribute.key);
                    }
                }
            }
            self.finish_record(code::PARAMATTR_GROUP_ENTRY);
        }
    }

    fn push_null_terminated(&mut self, text: &str) {
        self.fields.extend(characters(text));
        self.fields.push(0);
    }

    /// Writes the lists of groups that functions refer to. A list could have a group for each
    /// parameter too. No parameter has attributes here, so list N holds only group N.
    fn write_attribute_lists(&mut self) {
        for group in 1..=self.numbering.attribute_sets.len() as u64 {
            self.record(code::PARAMATTR_ENTRY, [group]);
        }
    }

    /// Writes the records of the global variables, after an abbreviation that is fitted to them.
    fn write_globals(&mut self) {
        let globals = &self.numbering.globals;
        if globals.is_empty() {
            return;
        }

        let mut max_type_id = 0;
        let mut max_alignment = 0;
        for global in globals {
            max_type_id = max_type_id.max(self.pointee_type_id(global.value));
            max_alignment = max_alignment.max(self.alignment_field(global.value));
        }
        let abbreviation = self.stream.define_abbreviation(&[
            Literal(code::MODULE_GLOBALVAR),
            Fixed(width_of(max_type_id)),
            Vbr(6),   // The flags.
            Vbr(6),   // The initializer.
            Fixed(5), // The linkage.
            Fixed(width_of(max_alignment)),
            Literal(NO_SECTION),
        ]);

        for global in globals {
            self.write_global(global, &abbreviation);
        }
    }

    fn write_global(&mut self, global: &GlobalVariable, abbreviation: &Abbreviation) {
        let address_space = self.module.address_space(global.value) as u64;
        let flags = (address_space << 2) | EXPLICIT_GLOBAL_TYPE | u64::from(global.constant);
        // An initializer is written as its number plus 1, so that 0 can mean none.
        let (initializer, linkage) = match global.initializer {
            Some(constant) => (self.value_id(constant) + 1, INTERNAL_LINKAGE),
            None => (0, EXTERNAL_LINKAGE),
        };
        self.fields.extend([
            self.pointee_type_id(global.value),
            flags,
            initializer,
            linkage,
            self.alignment_field(global.value),
            NO_SECTION.into(),
        ]);

        if global.is_unnamed_addr() {
            self.record(code::MODULE_GLOBALVAR, UNNAMED_ADDR_FIELDS);
        } else {
            self.abbreviated_record(abbreviation, code::MODULE_GLOBALVAR, []);
        }
    }

    /// Writes the record that every function has, whether or not a body follows later.
    fn write_function_declaration(&mut self, function: &Function) {
        let has_body = self.numbering.defines(function);
        let linkage = if function.internal && has_body {
            INTERNAL_LINKAGE
        } else {
            EXTERNAL_LINKAGE
        };
        // The lists are numbered from 1, so that 0 can mean none.
        let attribute_list = match self.numbering.attribute_set_index(function) {
            Some(index) => index as u64 + 1,
            None => 0,
        };
        self.fields.extend([
            self.pointee_type_id(function.value),
            C_CALLING_CONVENTION,
            u64::from(!has_body),
            linkage,
            attribute_list,
        ]);
        self.record(code::MODULE_FUNCTION, UNUSED_FUNCTION_FIELDS);
    }

    /// Writes the names of the globals and the functions, in alphabetical order.
    fn write_symbol_table(&mut self) {
        let numbering = self.numbering;
        let abbreviations = self.abbreviations;

        let mut symbols = Vec::with_capacity(numbering.globals.len() + numbering.functions.len());
        for global in &numbering.globals {
            symbols.push((&global.name, global.value));
        }
        for function in &numbering.functions {
            symbols.push((&function.name, function.value));
        }
        symbols.sort_unstable();

        for (name, value) in symbols {
            let abbreviation = if is_char6(name) {
                &abbreviations.symbol_char6
            } else if name.is_ascii() {
                &abbreviations.symbol_7_bits
            } else {
                &abbreviations.symbol_8_bits
            };
            self.fields.push(self.value_id(value));
            self.abbreviated_record(abbreviation, code::VST_ENTRY, characters(name));
        }
    }
}

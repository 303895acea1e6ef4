//! Writes the table of the types that a module uses.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use super::codes::code;
use super::{BitcodeWriter, characters, is_char6, width_of};
use crate::dxil::llvm::types::{AddressSpace, TypeKind};

impl BitcodeWriter<'_> {
    /// Writes the contents of the type table's block.
    pub(super) fn write_types(&mut self) {
        let numbering = self.numbering;
        let index = Fixed(width_of(numbering.types.len() as u64));
        let pointer = self.stream.define_abbreviation(&[
            Literal(code::TYPE_POINTER),
            index,
            Literal(AddressSpace::Private as u32),
        ]);
        let function = self.stream.define_abbreviation(&[
            Literal(code::TYPE_FUNCTION),
            Fixed(1),
            Array,
            index,
        ]);
        let literal_struct = self.stream.define_abbreviation(&[
            Literal(code::TYPE_STRUCT_ANON),
            Fixed(1),
            Array,
            index,
        ]);
        let plain_name =
            self.stream
                .define_abbreviation(&[Literal(code::TYPE_STRUCT_NAME), Array, Char6]);
        let named_struct = self.stream.define_abbreviation(&[
            Literal(code::TYPE_STRUCT_NAMED),
            Fixed(1),
            Array,
            index,
        ]);
        let array = self
            .stream
            .define_abbreviation(&[Literal(code::TYPE_ARRAY), Vbr(8), index]);

        self.record(code::TYPE_NUMENTRY, [numbering.types.len() as u64]);
        for &ty in &numbering.types {
            let kind = &self.module.types[ty];
            // A record has the type's parts, and may have one number before them or after them.
            let (code, abbreviation, before, after) = match *kind {
                TypeKind::Void => (code::TYPE_VOID, None, None, None),
                TypeKind::Metadata => (code::TYPE_METADATA, None, None, None),
                TypeKind::Label => (code::TYPE_LABEL, None, None, None),
                TypeKind::Integer(bits) => (code::TYPE_INTEGER, None, Some(bits), None),
                TypeKind::Float(16) => (code::TYPE_HALF, None, None, None),
                TypeKind::Float(32) => (code::TYPE_FLOAT, None, None, None),
                TypeKind::Float(_) => (code::TYPE_DOUBLE, None, None, None),
                TypeKind::Pointer(_, AddressSpace::Private) => {
                    (code::TYPE_POINTER, Some(&pointer), None, Some(0))
                }
                TypeKind::Pointer(_, space) => (code::TYPE_POINTER, None, None, Some(space as u32)),
                TypeKind::Array(_, length) => (code::TYPE_ARRAY, Some(&array), Some(length), None),
                TypeKind::Vector(_, length) => (code::TYPE_VECTOR, None, Some(length), None),
                TypeKind::Struct(None, _) => {
                    (code::TYPE_STRUCT_ANON, Some(&literal_struct), Some(0), None)
                }
                TypeKind::Struct(Some(ref name), _) => {
                    self.abbreviated_record(
                        is_char6(name).then_some(&plain_name),
                        code::TYPE_STRUCT_NAME,
                        characters(name),
                    );
                    (code::TYPE_STRUCT_NAMED, Some(&named_struct), Some(0), None)
                }
                TypeKind::Function(_) => (code::TYPE_FUNCTION, Some(&function), Some(0), None),
            };
            let parts = kind
                .contained_types()
                .iter()
                .map(|&part| numbering.type_numbers[part]);
            self.abbreviated_record(
                abbreviation,
                code,
                before.into_iter().chain(parts).chain(after).map(u64::from),
            );
        }
    }
}

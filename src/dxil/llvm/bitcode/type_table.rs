//! Writes the bitcode's table of the types that a module uses.
//!
//! The table has one record for each type, and a type's number is the position of that record. A
//! type refers to the types that it contains by their numbers. The name of a struct is an extra
//! record before the struct's own, and takes no number:
//!
//! ```text
//! 0    INTEGER [8]                          i8
//! 1    POINTER [0, 0]                       i8*
//!      STRUCT_NAME "dx.types.Handle"
//! 2    STRUCT_NAMED [0, 1]                  %dx.types.Handle = type { i8* }
//! ```
//!
//! A record is written as the *pending* fields that were pushed on `self.fields`, and then those
//! that the last call is given, if any.

use super::bitstream::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use super::bitstream::{Abbreviation, BitstreamWriter, Encoding};
use super::codes::code;
use super::{BitcodeWriter, characters, is_char6, width_of};
use crate::dxil::llvm::types::{AddressSpace, Type, TypeKind};

/// The first field of a struct type, which says that its members have their usual padding.
const NOT_PACKED: u64 = 0;
/// The first field of a function type, which says that it has a fixed number of parameters.
const NOT_VARIADIC: u64 = 0;

/// The compact record formats that the type table defines for itself.
struct TypeAbbreviations {
    private_pointer: Abbreviation,
    function: Abbreviation,
    literal_struct: Abbreviation,
    char6_name: Abbreviation,
    named_struct: Abbreviation,
    array: Abbreviation,
}

impl TypeAbbreviations {
    /// Defines the abbreviations in DXC's order. `ty` is the encoding for the number of a type.
    fn define(stream: &mut BitstreamWriter, ty: Encoding) -> TypeAbbreviations {
        let flag = Fixed(1);
        let private = Literal(AddressSpace::Private as u32);
        let mut define = |encodings: &[Encoding]| stream.define_abbreviation(encodings);
        TypeAbbreviations {
            private_pointer: define(&[Literal(code::TYPE_POINTER), ty, private]),
            function: define(&[Literal(code::TYPE_FUNCTION), flag, Array, ty]),
            literal_struct: define(&[Literal(code::TYPE_STRUCT_ANON), flag, Array, ty]),
            char6_name: define(&[Literal(code::TYPE_STRUCT_NAME), Array, Char6]),
            named_struct: define(&[Literal(code::TYPE_STRUCT_NAMED), flag, Array, ty]),
            array: define(&[Literal(code::TYPE_ARRAY), Vbr(8), ty]),
        }
    }
}

impl BitcodeWriter<'_> {
    /// Writes the contents of the type table's block.
    pub(super) fn write_types(&mut self) {
        let types = &self.numbering.types;
        let type_count = types.len() as u64;
        let type_encoding = Fixed(width_of(type_count));
        let abbreviations = TypeAbbreviations::define(&mut self.stream, type_encoding);

        self.record(code::TYPE_NUMENTRY, [type_count]);
        for &ty in types {
            self.write_type(&self.module.types[ty], &abbreviations);
        }
    }

    fn write_type(&mut self, kind: &TypeKind, abbreviations: &TypeAbbreviations) {
        match kind {
            TypeKind::Void => self.record(code::TYPE_VOID, []),
            TypeKind::Metadata => self.record(code::TYPE_METADATA, []),
            TypeKind::Label => self.record(code::TYPE_LABEL, []),
            &TypeKind::Integer(bits) => self.record(code::TYPE_INTEGER, [bits.into()]),
            TypeKind::Float(16) => self.record(code::TYPE_HALF, []),
            TypeKind::Float(32) => self.record(code::TYPE_FLOAT, []),
            TypeKind::Float(_) => self.record(code::TYPE_DOUBLE, []),
            &TypeKind::Pointer(pointee, space) => {
                let abbreviation = match space {
                    AddressSpace::Private => Some(&abbreviations.private_pointer),
                    AddressSpace::GroupShared | AddressSpace::NodeRecord => None,
                };
                let fields = [self.type_id(pointee), space as u64];
                self.abbreviated_record(abbreviation, code::TYPE_POINTER, fields);
            }
            &TypeKind::Array(element, length) => {
                let fields = [length.into(), self.type_id(element)];
                self.abbreviated_record(&abbreviations.array, code::TYPE_ARRAY, fields);
            }
            &TypeKind::Vector(element, length) => {
                self.record(code::TYPE_VECTOR, [length.into(), self.type_id(element)]);
            }
            TypeKind::Struct(None, members) => {
                self.fields.push(NOT_PACKED);
                self.push_type_ids(members);
                self.abbreviated_record(&abbreviations.literal_struct, code::TYPE_STRUCT_ANON, []);
            }
            TypeKind::Struct(Some(name), members) => {
                if is_char6(name) {
                    let abbreviation = &abbreviations.char6_name;
                    self.abbreviated_record(abbreviation, code::TYPE_STRUCT_NAME, characters(name));
                } else {
                    self.record(code::TYPE_STRUCT_NAME, characters(name));
                }
                self.fields.push(NOT_PACKED);
                self.push_type_ids(members);
                self.abbreviated_record(&abbreviations.named_struct, code::TYPE_STRUCT_NAMED, []);
            }
            TypeKind::Function(signature) => {
                self.fields.push(NOT_VARIADIC);
                self.push_type_ids(signature);
                self.abbreviated_record(&abbreviations.function, code::TYPE_FUNCTION, []);
            }
        }
    }

    /// Adds the numbers of these types to the pending record.
    fn push_type_ids(&mut self, types: &[Type]) {
        for &ty in types {
            self.fields.push(self.type_id(ty));
        }
    }
}

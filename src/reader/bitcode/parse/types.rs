//! Reads the table of types. Each record but those of the count and of a name is the next type.

use super::{Parser, undefined_reference};
use crate::dxil::bitcode_codes::code;
use crate::reader::bitcode::bitstream::Record;
use crate::reader::bitcode::{Result, Type, TypeId, damaged, unsupported};

/// The widths of integer that LLVM allows.
const INTEGER_WIDTHS: std::ops::Range<u32> = 1..1 << 23;

impl Parser<'_> {
    pub(super) fn read_types(&mut self) -> Result<()> {
        if !self.module.types.is_empty() {
            return Err(damaged("it has two tables of types"));
        }
        let mut struct_name = String::new();
        while let Some(mut record) = self.stream.next_record()? {
            match record.code {
                code::TYPE_NUMENTRY => {}
                code::TYPE_STRUCT_NAME => struct_name = record.text()?,
                _ => {
                    let ty = self.read_type(record, &mut struct_name)?;
                    let id = self.module.types.push(ty.clone());
                    self.type_ids.insert(ty, id);
                    self.listed_type_count += 1;
                }
            }
        }
        Ok(())
    }

    /// Reads one type. A named struct takes `struct_name`.
    fn read_type(&self, mut record: Record, struct_name: &mut String) -> Result<Type> {
        let record = &mut record;
        Ok(match record.code {
            code::TYPE_VOID => Type::Void,
            code::TYPE_HALF => Type::Half,
            code::TYPE_FLOAT => Type::Float,
            code::TYPE_DOUBLE => Type::Double,
            code::TYPE_LABEL => Type::Label,
            code::TYPE_METADATA => Type::Metadata,
            code::TYPE_INTEGER => match record.word()? {
                width if INTEGER_WIDTHS.contains(&width) => Type::Integer(width),
                _ => return Err(damaged("an integer type has a wrong width")),
            },
            code::TYPE_POINTER => Type::Pointer {
                pointee: self.ty(record)?,
                address_space: record.word()?,
            },
            code::TYPE_ARRAY => Type::Array {
                length: record.field()?,
                element: self.ty(record)?,
            },
            code::TYPE_VECTOR => Type::Vector {
                length: record.field()?,
                element: self.ty(record)?,
            },
            code::TYPE_STRUCT_ANON => Type::Struct {
                name: None,
                is_packed: record.flag()?,
                fields: self.remaining_types(record)?,
            },
            code::TYPE_STRUCT_NAMED => Type::Struct {
                name: Some(std::mem::take(struct_name)),
                is_packed: record.flag()?,
                fields: self.remaining_types(record)?,
            },
            code::TYPE_OPAQUE => Type::Opaque {
                name: std::mem::take(struct_name),
            },
            code::TYPE_FUNCTION => Type::Function {
                is_variadic: record.flag()?,
                result: self.ty(record)?,
                parameters: self.remaining_types(record)?,
            },
            other => return Err(unsupported(&format!("a type with code {other}"))),
        })
    }

    /// Takes a field that is the number of a type. LLVM refers to a later type only in a recursive
    /// struct, which HLSL cannot express, so that is refused.
    pub(super) fn ty(&self, record: &mut Record) -> Result<TypeId> {
        let number = record.field()?;
        if number >= self.listed_type_count as u64 {
            return Err(undefined_reference());
        }
        Ok(TypeId::new(number as usize))
    }

    fn remaining_types(&self, record: &mut Record) -> Result<Vec<TypeId>> {
        (0..record.remaining()).map(|_| self.ty(record)).collect()
    }

    /// The id of a type that the bitcode implies, and need not list.
    pub(super) fn intern_type(&mut self, ty: Type) -> TypeId {
        let entry = self.type_ids.entry(ty);
        *entry.or_insert_with_key(|ty| self.module.types.push(ty.clone()))
    }

    pub(super) fn pointer_to(&mut self, pointee: TypeId, address_space: u32) -> TypeId {
        self.intern_type(Type::Pointer {
            pointee,
            address_space,
        })
    }
}

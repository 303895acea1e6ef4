//! The sizes and offsets that a module's data layout gives its LLVM types. A structured buffer is
//! laid out by these rules.
//!
//! They are LLVM's rules, but for vectors: in DXIL a vector is laid out as an array is.

use super::bitcode::{Module, Type, TypeId};
use crate::base::IdMap;

/// The size and the alignment of a pointer, in bytes.
const POINTER_BYTES: u64 = 4;

/// The layouts of all the types of a module. Sizes that overflow are held as `u32::MAX`.
pub struct TypeLayouts {
    layouts: IdMap<Type, TypeLayout>,
}

#[derive(Default)]
struct TypeLayout {
    /// The distance in bytes between the elements of an array of the type.
    size: u32,
    alignment: u64,
    field_offsets: Vec<u32>,
}

impl TypeLayouts {
    pub fn of(module: &Module) -> TypeLayouts {
        // Without native 16-bit types, the data layout aligns the narrow scalars to 32 bits.
        let widens_scalars = module.data_layout.contains("-i16:32");
        let mut table = TypeLayouts {
            layouts: IdMap::default(),
        };
        // A type refers only to those before it, whose layouts are known by then.
        for (id, ty) in module.types.iter() {
            table.layouts[id] = match ty {
                Type::Half if widens_scalars => TypeLayout::scalar(4),
                Type::Half => TypeLayout::scalar(2),
                Type::Float | Type::Integer(1) => TypeLayout::scalar(4),
                Type::Double => TypeLayout::scalar(8),
                Type::Integer(..32) if widens_scalars => TypeLayout::scalar(4),
                Type::Integer(bits) => TypeLayout::scalar(bits.div_ceil(8).max(1).into()),
                Type::Pointer { .. } => TypeLayout::scalar(POINTER_BYTES),
                Type::Array { element, length } | Type::Vector { element, length } => {
                    let element = &table.layouts[*element];
                    let size = length.saturating_mul(element.size.into());
                    TypeLayout::new(size, element.alignment)
                }
                Type::Struct {
                    fields, is_packed, ..
                } => table.struct_layout(fields, *is_packed),
                _ => TypeLayout::new(0, 1),
            };
        }
        table
    }

    /// The size of a type in bytes, with the padding at its end.
    pub fn size(&self, ty: TypeId) -> u32 {
        self.layouts[ty].size
    }

    /// The offset in bytes of each field of a struct.
    pub fn field_offsets(&self, ty: TypeId) -> &[u32] {
        &self.layouts[ty].field_offsets
    }

    fn struct_layout(&self, fields: &[TypeId], is_packed: bool) -> TypeLayout {
        let mut field_offsets = Vec::with_capacity(fields.len());
        let mut alignment = 1;
        let mut end = 0_u64;
        for &field in fields {
            let field = &self.layouts[field];
            if !is_packed {
                end = end.next_multiple_of(field.alignment);
                alignment = alignment.max(field.alignment);
            }
            field_offsets.push(saturate(end));
            end += u64::from(field.size);
        }
        TypeLayout {
            field_offsets,
            ..TypeLayout::new(end.next_multiple_of(alignment), alignment)
        }
    }
}

impl TypeLayout {
    fn new(size: u64, alignment: u64) -> TypeLayout {
        TypeLayout {
            size: saturate(size),
            alignment,
            field_offsets: Vec::new(),
        }
    }

    fn scalar(bytes: u64) -> TypeLayout {
        TypeLayout::new(bytes, bytes)
    }
}

fn saturate(bytes: u64) -> u32 {
    bytes.try_into().unwrap_or(u32::MAX)
}

//! Describes the IR's types to a debugger.
//!
//! A description has the shape of the SPIR-V type that the values have, because the debugger uses
//! it to take those values apart. So an `int2x3` is described as an array of two vectors.

use rspirv::spirv::Word;
use rustc_hash::FxHashMap;

use super::set::{DebugOp, DebugSet, FLAG_IS_PUBLIC, SourcePosition};
use crate::base::Span;
use crate::reflect::member_name;
use crate::spirv::types::shapes::{is_scalar_or_vector, is_spirv_matrix};
use crate::target::Majorness;
use crate::types::{Field, LayoutRule, Scalar, Ty, TyKind, Types};

/// The `Tag` of a `DebugTypeComposite` that is a struct.
const TAG_STRUCTURE: u32 = 1;

/// The `Encoding` of a `DebugTypeBasic`.
#[derive(Clone, Copy)]
enum Encoding {
    Boolean = 2,
    Float = 3,
    Signed = 4,
    Unsigned = 6,
}

/// The types that have been described.
pub struct DebugTypes<'a> {
    types: &'a Types,
    descriptions: FxHashMap<Ty, Word>,
}

impl<'a> DebugTypes<'a> {
    pub fn new(types: &'a Types) -> Self {
        DebugTypes {
            types,
            descriptions: FxHashMap::default(),
        }
    }

    /// The id of a type's description, which is added on first use.
    pub fn describe(&mut self, set: &mut DebugSet, ty: Ty) -> Word {
        if let Some(&known) = self.descriptions.get(&ty) {
            return known;
        }
        let id = match self.types.kind(ty) {
            TyKind::Void => set.void(),
            TyKind::Numeric(scalar, shape) if shape.count() == 1 => describe_scalar(set, scalar),
            TyKind::Numeric(scalar, shape) if is_scalar_or_vector(ty) => {
                let element = describe_scalar(set, scalar);
                let lanes = set.uint(shape.count().into());
                set.declare(DebugOp::TypeVector, &[element, lanes])
            }
            TyKind::Numeric(_, shape) if ty.is_long_vector() => {
                self.describe_array_or_matrix(set, ty, shape.count().into())
            }
            TyKind::Numeric(_, shape) => {
                let (rows, _) = shape.grid();
                self.describe_array_or_matrix(set, ty, rows.into())
            }
            TyKind::Array(_, Some(length)) => self.describe_array_or_matrix(set, ty, length),
            _ => self.describe_struct(set, ty),
        };
        self.descriptions.insert(ty, id);
        id
    }

    fn describe_array_or_matrix(&mut self, set: &mut DebugSet, ty: Ty, part_count: u32) -> Word {
        let part = self.describe(set, self.types.part(ty, 0));
        let part_count = set.uint(part_count);
        if is_spirv_matrix(ty) {
            // The parts are HLSL's rows, which are SPIR-V's columns.
            let is_column_major = set.constant_true();
            set.declare(DebugOp::TypeMatrix, &[part, part_count, is_column_major])
        } else {
            set.declare(DebugOp::TypeArray, &[part, part_count])
        }
    }

    /// Describes a struct. Any other type, such as a resource, becomes a struct without members.
    fn describe_struct(&mut self, set: &mut DebugSet, ty: Ty) -> Word {
        let types = self.types;
        let struct_id = types.as_struct(ty);
        let span = match struct_id {
            Some(id) => types[id].span,
            None => Span::NONE,
        };

        let tag = set.uint(TAG_STRUCTURE);
        let flags = set.uint(FLAG_IS_PUBLIC);
        let name = set.string(&types.name(ty));
        let SourcePosition { file, line, column } = set.position(span);
        let size = set.uint(self.size_in_bits(ty));
        let parent = set.compilation_unit();
        let linkage_name = name;
        let mut operands = vec![
            name,
            tag,
            file,
            line,
            column,
            parent,
            linkage_name,
            size,
            flags,
        ];

        if let Some(id) = struct_id {
            let layout = types.struct_layout(id, LayoutRule::Packed);
            for (field, &offset) in types[id].fields.iter().zip(&layout.offsets) {
                operands.push(self.describe_member(set, field, offset));
            }
        }
        set.declare(DebugOp::TypeComposite, &operands)
    }

    fn describe_member(&mut self, set: &mut DebugSet, field: &Field, byte_offset: u32) -> Word {
        let name = set.string(&member_name(field));
        let ty = self.describe(set, field.ty);
        let SourcePosition { file, line, column } = set.position(field.span);
        let size = set.uint(self.size_in_bits(field.ty));
        let offset = set.uint(byte_offset.saturating_mul(8));
        let flags = set.uint(FLAG_IS_PUBLIC);
        set.declare(
            DebugOp::TypeMember,
            &[name, ty, file, line, column, offset, size, flags],
        )
    }

    /// A value has no layout, so sizes and offsets are given as if it were tightly packed.
    fn size_in_bits(&self, ty: Ty) -> u32 {
        self.types
            .layout(ty, Majorness::Row, LayoutRule::Packed)
            .size
            .saturating_mul(8)
    }
}

fn describe_scalar(set: &mut DebugSet, scalar: Scalar) -> Word {
    let encoding = match scalar {
        Scalar::Bool => Encoding::Boolean,
        _ if scalar.is_float() => Encoding::Float,
        _ if scalar.is_signed() => Encoding::Signed,
        _ => Encoding::Unsigned,
    };
    let name = set.string(scalar.name());
    let size = set.uint(scalar.bits());
    let encoding = set.uint(encoding as u32);
    let no_flags = set.uint(0);
    set.declare(DebugOp::TypeBasic, &[name, size, encoding, no_flags])
}

//! Describes the types that buffers hold, with their offsets and strides, for the reflection
//! record.
//!
//! A [`Type`] refers to a struct by its index in one list, which becomes `Reflection::structs`. A
//! struct has different offsets under different layout rules, so it is listed once for each rule
//! that it is used with.

use rustc_hash::FxHashMap;

use super::field_members::members_of;
use super::record::{Member, Struct, Type};
use crate::target::Majorness;
use crate::types::{LayoutRule, StructId, Ty, Types};

/// Describes types, and collects the structs that the descriptions refer to.
pub(super) struct TypeDescriber<'a> {
    types: &'a Types,
    /// The structs described so far. Each comes after the structs that it contains.
    structs: Vec<Struct>,
    /// The index of each entry in `structs`.
    struct_indices: FxHashMap<(StructId, LayoutRule), usize>,
}

impl<'a> TypeDescriber<'a> {
    pub fn new(types: &'a Types) -> TypeDescriber<'a> {
        TypeDescriber {
            types,
            structs: Vec::new(),
            struct_indices: FxHashMap::default(),
        }
    }

    /// The list that each description's `structure` is an index into.
    pub fn into_structs(self) -> Vec<Struct> {
        self.structs
    }

    /// Describes `ty` as `rule` lays it out. `majorness` matters only for matrices.
    pub fn describe(&mut self, ty: Ty, majorness: Majorness, rule: LayoutRule) -> Type {
        let types = self.types;

        // The innermost dimension is the last, so its stride is the one that is kept.
        let mut lengths = Vec::new();
        let mut array_stride = None;
        for (array, length) in types.dimensions(ty) {
            lengths.push(length.unwrap_or(0));
            array_stride = Some(types.layout(array, majorness, rule).stride);
        }

        let element = types.innermost(ty);
        let matrix_stride = if element.is_matrix() {
            Some(types.layout(element, majorness, rule).stride)
        } else {
            None
        };
        let structure = types
            .as_struct(element)
            .map(|id| self.struct_index(id, rule));

        Type {
            name: types.name(element),
            lengths,
            size: types.layout(ty, majorness, rule).size,
            array_stride,
            matrix_stride,
            row_major: element.is_matrix() && majorness == Majorness::Row,
            structure,
        }
    }

    /// The index of a struct's description under `rule`. The description is added on first use.
    fn struct_index(&mut self, id: StructId, rule: LayoutRule) -> usize {
        if let Some(&index) = self.struct_indices.get(&(id, rule)) {
            return index;
        }

        let definition = &self.types[id];
        let layout = self.types.struct_layout(id, rule);
        let mut members = Vec::new();
        for (field, &offset) in definition.fields.iter().zip(&layout.offsets) {
            let ty = self.describe(field.ty, field.majorness, rule);
            for member in members_of(field) {
                members.push(Member {
                    name: member.name.to_owned(),
                    offset,
                    ty: ty.clone(),
                    bits: member.bits,
                });
            }
        }

        let index = self.structs.len();
        self.structs.push(Struct {
            name: definition.name.clone(),
            members,
        });
        self.struct_indices.insert((id, rule), index);
        index
    }
}

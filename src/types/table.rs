//! The type table, which interns types and answers questions about their structure.
//!
//! Arrays, structs, enums, resources, objects and inline SPIR-V types have an entry here. Numeric
//! types, `void`, `string`, the error type and references are encoded in their handles.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::LayoutCache;
use super::{
    Contents, EnumId, EnumType, Field, LinkName, Object, Resource, Scalar, Shape, SpirvType,
    StructId, StructType, Ty, TyKind,
};
use crate::base::{Arena, IdMap, Span};

/// The definitions behind the [`Ty`] handles of one program.
///
/// Index the table with a [`StructId`] or an [`EnumId`] to get a struct's or an enum's definition.
#[derive(Clone, Debug, Default)]
pub struct Types {
    /// The entries. A type's index in this set determines its handle.
    interned: IndexSet<TyKind, FxBuildHasher>,
    /// Each compile copies the table, and the copies share the structs that they do not change.
    structs: Arena<Arc<StructType>, StructType>,
    enums: Arena<EnumType>,
    /// The inline SPIR-V types as they were declared. [`TyKind::Spirv`] holds an index into this.
    spirv_types: IndexSet<SpirvType, FxBuildHasher>,
    /// The definition that `[[vk::ext_type_def]]` has given each `vk::ext_type<N>`, by its N.
    numbered_spirv_types: FxHashMap<u32, SpirvType>,
    /// A summary of each struct, computed when the struct is defined.
    pub(super) struct_contents: IdMap<StructType, Contents>,
    /// The struct layouts that have been computed so far.
    pub(super) layouts: LayoutCache,
    /// The enclosing scopes, such as `Outer::`, of each struct and uniform global that is not
    /// declared at the top level. The key is the span of the declaration.
    pub qualifiers: FxHashMap<Span, String>,
    /// What name mangling needs for each named struct and enum. Only a DXIL library fills this in.
    pub link_names: FxHashMap<Ty, LinkName>,
}

/// Making types.
impl Types {
    /// How many types have an entry.
    pub fn count(&self) -> usize {
        self.interned.len()
    }

    fn intern(&mut self, kind: TyKind) -> Ty {
        let (index, _) = self.interned.insert_full(kind);
        Ty::from_table_index(index)
    }

    /// The type of an array of `element`, which is unbounded if `length` is `None`.
    pub fn array(&mut self, element: Ty, length: Option<u32>) -> Ty {
        self.intern(TyKind::Array(element, length))
    }

    pub fn resource(&mut self, resource: Resource) -> Ty {
        self.intern(TyKind::Resource(resource))
    }

    pub fn object(&mut self, object: Object) -> Ty {
        self.intern(TyKind::Object(object))
    }

    pub fn declare_spirv_type(&mut self, definition: SpirvType) -> Ty {
        let (index, _) = self.spirv_types.insert_full(definition);
        self.intern(TyKind::Spirv(index as u32))
    }

    /// Defines `vk::ext_type<number>`. As in DXC, later definitions of the same number are ignored.
    pub fn define_numbered_spirv_type(&mut self, number: u32, definition: SpirvType) {
        self.numbered_spirv_types
            .entry(number)
            .or_insert(definition);
    }

    /// Adds a new struct, which has no fields until [`define_struct`](Self::define_struct).
    pub fn declare_struct(&mut self, name: String, span: Span) -> (StructId, Ty) {
        let id = self.structs.push(Arc::new(StructType {
            name,
            fields: Vec::new(),
            is_block: false,
            span,
        }));
        (id, self.intern(TyKind::Struct(id)))
    }

    /// Adds a new struct to hold the members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn declare_block(&mut self, name: String, span: Span) -> (StructId, Ty) {
        let (id, ty) = self.declare_struct(name, span);
        Arc::make_mut(&mut self.structs[id]).is_block = true;
        (id, ty)
    }

    /// Gives a declared struct its fields.
    pub fn define_struct(&mut self, id: StructId, fields: Vec<Field>) {
        self.struct_contents[id] = self.contents_of_fields(&fields);
        Arc::make_mut(&mut self.structs[id]).fields = fields;
    }

    pub fn rename_struct(&mut self, id: StructId, name: String) {
        Arc::make_mut(&mut self.structs[id]).name = name;
    }

    pub fn declare_enum(&mut self, definition: EnumType) -> Ty {
        let id = self.enums.push(definition);
        self.intern(TyKind::Enum(id))
    }

    /// Sets the integer types of an enum that names no underlying type. They depend on the values
    /// of its enumerators, so they are not known when the enum is declared.
    pub fn set_enum_types(&mut self, ty: Ty, underlying: Scalar, promoted: Scalar) {
        let TyKind::Enum(id) = self.kind(ty) else {
            unreachable!("only an enum has enumerators")
        };
        self.enums[id].underlying = underlying;
        self.enums[id].promoted = promoted;
    }
}

/// Asking what a type is.
impl Types {
    /// Unpacks a handle.
    pub fn kind(&self, ty: Ty) -> TyKind {
        if ty.is_numeric() {
            return TyKind::Numeric(ty.element(), ty.shape());
        }
        match ty {
            Ty::VOID => TyKind::Void,
            Ty::ERROR => TyKind::Error,
            Ty::STRING => TyKind::String,
            _ => match ty.referent() {
                Some(referent) => TyKind::Reference(referent),
                None => self.interned[ty.table_index()],
            },
        }
    }

    /// The table's entry for `ty`, or `None` if the type is encoded in its handle. This is quicker
    /// than [`kind`](Self::kind) when the type may be numeric, because it unpacks nothing.
    pub(super) fn entry(&self, ty: Ty) -> Option<&TyKind> {
        self.interned.get_index(ty.table_index())
    }

    pub fn as_struct(&self, ty: Ty) -> Option<StructId> {
        match *self.entry(ty)? {
            TyKind::Struct(id) => Some(id),
            _ => None,
        }
    }

    pub fn as_enum(&self, ty: Ty) -> Option<&EnumType> {
        match *self.entry(ty)? {
            TyKind::Enum(id) => Some(&self[id]),
            _ => None,
        }
    }

    pub fn as_resource(&self, ty: Ty) -> Option<Resource> {
        match *self.entry(ty)? {
            TyKind::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    pub fn as_object(&self, ty: Ty) -> Option<Object> {
        match *self.entry(ty)? {
            TyKind::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Whether `ty` is the struct that holds the members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn is_block(&self, ty: Ty) -> bool {
        self.as_struct(ty).is_some_and(|id| self[id].is_block)
    }

    /// The definition of the type `TyKind::Spirv(index)`. The result has a `number` only if the
    /// type is a `vk::ext_type` that has not been defined.
    pub fn spirv_type(&self, index: u32) -> &SpirvType {
        let declared = &self.spirv_types[index as usize];
        if let Some(number) = declared.number
            && let Some(definition) = self.numbered_spirv_types.get(&number)
        {
            return definition;
        }
        declared
    }

    /// Every type that has an entry, in the order in which each was first needed.
    pub fn entries(&self) -> impl Iterator<Item = Ty> + use<> {
        (0..self.interned.len()).map(Ty::from_table_index)
    }

    /// Every struct type, in the order of declaration.
    pub fn structs(&self) -> impl Iterator<Item = Ty> {
        self.interned
            .iter()
            .enumerate()
            .filter(|(_, kind)| matches!(kind, TyKind::Struct(_)))
            .map(|(index, _)| Ty::from_table_index(index))
    }
}

/// Looking inside arrays and other composites.
impl Types {
    /// Strips every array dimension from `ty`, so that `float[2][3]` gives `float`.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Some(&TyKind::Array(element, _)) = self.entry(ty) {
            ty = element;
        }
        ty
    }

    /// The array type and the length at each dimension of `ty`, outermost first. `float[2][3]`
    /// gives `(float[2][3], Some(2))` and `(float[3], Some(3))`. A type that is no array has none.
    pub fn dimensions(&self, mut ty: Ty) -> impl Iterator<Item = (Ty, Option<u32>)> {
        std::iter::from_fn(move || {
            let TyKind::Array(element, length) = *self.entry(ty)? else {
                return None;
            };
            let array = ty;
            ty = element;
            Some((array, length))
        })
    }

    /// The product of an array's lengths, or `None` if the array is unbounded. The result is 1 for
    /// a type that is not an array.
    pub fn flat_length(&self, ty: Ty) -> Option<u32> {
        let mut product = 1_u32;
        for (_, length) in self.dimensions(ty) {
            product = product.saturating_mul(length?);
        }
        Some(product)
    }

    /// The number of parts in a composite: a vector's lanes, a matrix's rows, an array's elements
    /// or a struct's fields. The result is `None` for an unbounded array and for other types.
    pub fn part_count(&self, ty: Ty) -> Option<u32> {
        match self.kind(ty) {
            TyKind::Numeric(_, Shape::Vector(lanes)) => Some(lanes.into()),
            TyKind::Numeric(_, Shape::Matrix(rows, _)) => Some(rows.into()),
            TyKind::Array(_, length) => length,
            TyKind::Struct(id) => Some(self[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of the part of a composite at `index`, which matters only for a struct. A row of a
    /// matrix with one column is a scalar.
    pub fn part(&self, ty: Ty, index: u32) -> Ty {
        match self.kind(ty) {
            TyKind::Numeric(scalar, Shape::Vector(_)) => Ty::scalar(scalar),
            TyKind::Numeric(scalar, Shape::Matrix(_, columns)) => Ty::vector(scalar, columns),
            TyKind::Array(element, _) => element,
            TyKind::Struct(id) => self[id].fields[index as usize].ty,
            other => unreachable!("only a composite has parts, not {other:?}"),
        }
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = StructType;

    fn index(&self, id: StructId) -> &StructType {
        &self.structs[id]
    }
}

impl std::ops::Index<EnumId> for Types {
    type Output = EnumType;

    fn index(&self, id: EnumId) -> &EnumType {
        &self.enums[id]
    }
}

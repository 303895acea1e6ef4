//! The type table. A numeric type is spelt in its handle's bits and needs no entry.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::layout::LayoutCache;
use super::{EnumId, EnumType, Field, Object, Resource, Scalar, SpirvType, StructId, StructType};
use crate::base::{Arena, IdMap};

/// Equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ty(u32);

// A numeric handle is `scalar | columns << 5 | rows << 8`. A vector has no rows, and a scalar has no columns either.
const NUMERIC_END: u32 = 1 << 11;
const FIRST_INTERNED: u32 = NUMERIC_END + 3;
const REFERENCE: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns, as in `float4x3`.
    Matrix(u8, u8),
}

impl Shape {
    /// A scalar for one lane, and a vector for more.
    pub const fn of_lanes(lanes: u8) -> Shape {
        if lanes == 1 {
            Shape::Scalar
        } else {
            Shape::Vector(lanes)
        }
    }

    /// Rows and columns. A vector is one row.
    pub const fn grid(self) -> (u8, u8) {
        match self {
            Shape::Scalar => (1, 1),
            Shape::Vector(length) => (1, length),
            Shape::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub const fn count(self) -> u8 {
        self.grid().0 * self.grid().1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TyKind {
    Void,
    /// Of what was already reported. Only in the checker.
    Error,
    /// Only in the checker.
    String,
    Numeric(Scalar, Shape),
    /// An unbounded array has no length.
    Array(Ty, Option<u32>),
    Struct(StructId),
    /// Only in the checker.
    Enum(EnumId),
    Resource(Resource),
    /// Only in the checker.
    Object(Object),
    /// Only for SPIR-V. [`Types::spirv_type`] gives its definition.
    Spirv(u32),

    /// Of a variable, a global or a by-reference parameter. Only in the IR.
    Reference(Ty),
}

impl Ty {
    pub const VOID: Ty = Ty(NUMERIC_END);
    pub const ERROR: Ty = Ty(NUMERIC_END + 1);
    pub const STRING: Ty = Ty(NUMERIC_END + 2);
    pub const BOOL: Ty = Ty::scalar(Scalar::Bool);
    pub const INT: Ty = Ty::scalar(Scalar::I32);
    pub const UINT: Ty = Ty::scalar(Scalar::U32);
    pub const FLOAT: Ty = Ty::scalar(Scalar::F32);

    pub const fn numeric(scalar: Scalar, shape: Shape) -> Ty {
        let (rows, columns) = match shape {
            Shape::Scalar => (0, 0),
            Shape::Vector(length) => (0, length),
            Shape::Matrix(rows, columns) => (rows, columns),
        };
        Ty(scalar as u32 | (columns as u32) << 5 | (rows as u32) << 8)
    }

    pub const fn scalar(scalar: Scalar) -> Ty {
        Ty::numeric(scalar, Shape::Scalar)
    }

    /// A scalar for one lane, and a vector for more.
    pub const fn vector(scalar: Scalar, lanes: u8) -> Ty {
        Ty::numeric(scalar, Shape::of_lanes(lanes))
    }

    pub const fn matrix(scalar: Scalar, rows: u8, columns: u8) -> Ty {
        Ty::numeric(scalar, Shape::Matrix(rows, columns))
    }

    pub const fn is_numeric(self) -> bool {
        self.0 < NUMERIC_END
    }

    pub const fn as_numeric(self) -> Option<(Scalar, Shape)> {
        if self.is_numeric() {
            Some((self.element(), self.shape()))
        } else {
            None
        }
    }

    /// Of a numeric type.
    pub const fn element(self) -> Scalar {
        debug_assert!(self.is_numeric());
        Scalar::from_index(self.0 & 31)
    }

    /// Of a numeric type.
    pub const fn shape(self) -> Shape {
        debug_assert!(self.is_numeric());
        match ((self.0 >> 8) as u8, (self.0 >> 5 & 7) as u8) {
            (0, 0) => Shape::Scalar,
            (0, length) => Shape::Vector(length),
            (rows, columns) => Shape::Matrix(rows, columns),
        }
    }

    /// The scalars in a numeric type.
    pub const fn lanes(self) -> u8 {
        debug_assert!(self.is_numeric());
        let (rows, columns) = ((self.0 >> 8) as u8, (self.0 >> 5 & 7) as u8);
        (rows + (rows == 0) as u8) * (columns + (columns == 0) as u8)
    }

    /// The same shape with another element.
    pub const fn with_element(self, scalar: Scalar) -> Ty {
        debug_assert!(self.is_numeric());
        Ty(self.0 & !31 | scalar as u32)
    }

    /// The type that a literal has when nothing asks for another. Any other type is itself.
    pub fn concrete(self) -> Ty {
        if self.is_numeric() && self.element().is_literal() {
            self.with_element(self.element().stored())
        } else {
            self
        }
    }

    pub const fn is_scalar(self) -> bool {
        self.0 < 32
    }

    pub const fn is_vector(self) -> bool {
        !self.is_scalar() && self.0 < 1 << 8
    }

    pub const fn is_matrix(self) -> bool {
        self.is_numeric() && self.0 >= 1 << 8
    }

    pub const fn reference(self) -> Ty {
        Ty(self.0 | REFERENCE)
    }

    pub const fn referent(self) -> Option<Ty> {
        if self.0 & REFERENCE != 0 {
            Some(Ty(self.0 & !REFERENCE))
        } else {
            None
        }
    }
}

impl std::fmt::Debug for Ty {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.as_numeric() {
            Some(numeric) => numeric.fmt(f),
            None => write!(f, "Ty({:#x})", self.0),
        }
    }
}

/// What a type holds at any depth. A struct's summary is made once, so that asking never walks a tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// Scalars and resources as they are stored, saturating. An unbounded array counts as one element.
    pub leaves: u64,
    /// The same as a cast counts them: each named bit-field is one, and its unit none.
    pub elements: u64,
    pub depth: u32,
    pub has_numbers: bool,
    pub has_resources: bool,
    /// Streams, patches, ray queries or types of SPIR-V's own, as they were declared.
    pub has_objects: bool,
    pub has_bit_fields: bool,
    pub has_vulkan_offsets: bool,
}

impl Contents {
    fn numbers(count: u64) -> Contents {
        Contents {
            leaves: count,
            elements: count,
            has_numbers: true,
            ..Contents::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Types {
    interned: IndexSet<TyKind, FxBuildHasher>,
    structs: Arena<StructType>,
    contents: IdMap<StructType, Contents>,
    enums: Arena<EnumType>,
    spirv_types: IndexSet<SpirvType, FxBuildHasher>,
    /// What `[[vk::ext_type_def]]` has said of each `vk::ext_type<N>`.
    numbered_spirv_types: rustc_hash::FxHashMap<u32, SpirvType>,
    pub(super) layouts: LayoutCache,
    /// Such as `Outer::`, by the span of a struct or of a uniform global that is not declared at the top level.
    pub qualifiers: rustc_hash::FxHashMap<crate::base::Span, String>,
    /// Of each struct and enum that has a name, in a DXIL library.
    pub link_names: rustc_hash::FxHashMap<Ty, super::LinkName>,
}

impl Types {
    pub fn kind(&self, ty: Ty) -> TyKind {
        match ty {
            _ if ty.is_numeric() => TyKind::Numeric(ty.element(), ty.shape()),
            Ty::VOID => TyKind::Void,
            Ty::ERROR => TyKind::Error,
            Ty::STRING => TyKind::String,
            _ => ty.referent().map_or_else(
                || self.interned[(ty.0 - FIRST_INTERNED) as usize],
                TyKind::Reference,
            ),
        }
    }

    /// The kind of a type that has an entry, which is quicker to ask of one that may be numeric.
    fn entry(&self, ty: Ty) -> Option<&TyKind> {
        self.interned
            .get_index(ty.0.wrapping_sub(FIRST_INTERNED) as usize)
    }

    fn intern(&mut self, kind: TyKind) -> Ty {
        Ty(self.interned.insert_full(kind).0 as u32 + FIRST_INTERNED)
    }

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
        let index = self.spirv_types.insert_full(definition).0;
        self.intern(TyKind::Spirv(index as u32))
    }

    /// As in DXC, the first definition of a number holds.
    pub fn define_numbered_spirv_type(&mut self, number: u32, definition: SpirvType) {
        self.numbered_spirv_types
            .entry(number)
            .or_insert(definition);
    }

    /// It has a `number` only if it is a `vk::ext_type` that has no definition.
    pub fn spirv_type(&self, index: u32) -> &SpirvType {
        let declared = &self.spirv_types[index as usize];
        declared
            .number
            .and_then(|number| self.numbered_spirv_types.get(&number))
            .unwrap_or(declared)
    }

    /// A struct that has no fields until `define_struct`.
    pub fn declare_struct(&mut self, name: String, span: crate::base::Span) -> (StructId, Ty) {
        let id = self.structs.push(StructType {
            name,
            fields: Vec::new(),
            is_block: false,
            span,
        });
        (id, self.intern(TyKind::Struct(id)))
    }

    /// [`declare_struct`](Self::declare_struct) for the members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub fn declare_block(&mut self, name: String, span: crate::base::Span) -> (StructId, Ty) {
        let (id, ty) = self.declare_struct(name, span);
        self.structs[id].is_block = true;
        (id, ty)
    }

    pub fn define_struct(&mut self, id: StructId, fields: Vec<Field>) {
        self.contents[id] = fields.iter().fold(Contents::default(), |sum, field| {
            let (part, is_unit) = (self.contents(field.ty), !field.bit_fields.is_empty());
            Contents {
                leaves: sum.leaves.saturating_add(part.leaves),
                elements: sum.elements.saturating_add(if is_unit {
                    field.members().count() as u64
                } else {
                    part.elements
                }),
                depth: sum.depth.max(part.depth + 1),
                has_numbers: sum.has_numbers || part.has_numbers,
                has_resources: sum.has_resources || part.has_resources,
                has_objects: sum.has_objects || self.contents(field.declared).has_objects,
                has_bit_fields: sum.has_bit_fields || part.has_bit_fields || is_unit,
                has_vulkan_offsets: sum.has_vulkan_offsets
                    || part.has_vulkan_offsets
                    || field.vulkan_offset.is_some(),
            }
        });
        self.structs[id].fields = fields;
    }

    /// Every struct, in the order of their declarations.
    pub fn structs(&self) -> impl Iterator<Item = Ty> {
        let handles = (FIRST_INTERNED..).map(Ty).zip(&self.interned);
        handles.filter_map(|(ty, kind)| matches!(kind, TyKind::Struct(_)).then_some(ty))
    }

    pub fn rename_struct(&mut self, id: StructId, name: String) {
        self.structs[id].name = name;
    }

    pub fn declare_enum(&mut self, definition: EnumType) -> Ty {
        let id = self.enums.push(definition);
        self.intern(TyKind::Enum(id))
    }

    /// Gives an enum with no base the types that its values need, once they are all known.
    pub fn settle_enum(&mut self, ty: Ty, underlying: Scalar, promoted: Scalar) {
        let TyKind::Enum(id) = self.kind(ty) else {
            unreachable!("only an enum has enumerators")
        };
        self.enums[id].underlying = underlying;
        self.enums[id].promoted = promoted;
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

    pub fn is_block(&self, ty: Ty) -> bool {
        self.as_struct(ty).is_some_and(|id| self[id].is_block)
    }

    pub fn as_resource(&self, ty: Ty) -> Option<Resource> {
        match *self.entry(ty)? {
            TyKind::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// Whether it is a struct that holds nothing but numbers.
    pub fn is_plain_struct(&self, ty: Ty) -> bool {
        self.as_struct(ty)
            .is_some_and(|id| !self.contents[id].has_resources && !self.contents[id].has_objects)
    }

    pub fn as_object(&self, ty: Ty) -> Option<Object> {
        match *self.entry(ty)? {
            TyKind::Object(object) => Some(object),
            _ => None,
        }
    }

    /// The type with every level of array taken off.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let Some(&TyKind::Array(element, _)) = self.entry(ty) {
            ty = element;
        }
        ty
    }

    /// Each level of array round a type, from the outermost, with its length.
    pub fn dimensions(&self, ty: Ty) -> impl Iterator<Item = (Ty, Option<u32>)> {
        let level = |ty| {
            if let TyKind::Array(_, length) = self.kind(ty) {
                Some((ty, length))
            } else {
                None
            }
        };
        std::iter::successors(level(ty), move |&(outer, _)| level(self.part(outer, 0)))
    }

    /// An array's elements in all dimensions, unless it is unbounded. Any other type has one.
    pub fn flat_length(&self, ty: Ty) -> Option<u32> {
        self.dimensions(ty)
            .try_fold(1u32, |all, (_, length)| Some(all.saturating_mul(length?)))
    }

    /// How many parts a composite has: a vector's lanes, a matrix's rows, an array's elements or a struct's fields.
    pub fn part_count(&self, ty: Ty) -> Option<u32> {
        match self.kind(ty) {
            TyKind::Numeric(_, Shape::Vector(count) | Shape::Matrix(count, _)) => {
                Some(count.into())
            }
            TyKind::Array(_, length) => length,
            TyKind::Struct(id) => Some(self[id].fields.len() as u32),
            _ => None,
        }
    }

    /// The type of a composite's part. Only a struct looks at `index`. A row of one column is a scalar.
    pub fn part(&self, ty: Ty, index: u32) -> Ty {
        match self.kind(ty) {
            TyKind::Numeric(scalar, Shape::Vector(_)) => Ty::scalar(scalar),
            TyKind::Numeric(scalar, Shape::Matrix(_, columns)) => Ty::vector(scalar, columns),
            TyKind::Array(element, _) => element,
            TyKind::Struct(id) => self[id].fields[index as usize].ty,
            other => unreachable!("only a composite has parts, not {other:?}"),
        }
    }

    #[inline]
    pub fn contents(&self, ty: Ty) -> Contents {
        match self.entry(ty) {
            _ if ty.is_numeric() => Contents::numbers(ty.lanes().into()),
            Some(kind) => self.contents_of_entry(kind),
            None => Contents::default(),
        }
    }

    fn contents_of_entry(&self, kind: &TyKind) -> Contents {
        match *kind {
            TyKind::Enum(_) | TyKind::Object(Object::Pointer(..)) => Contents::numbers(1),
            TyKind::Object(_) | TyKind::Spirv(_) => Contents {
                leaves: 1,
                elements: 1,
                has_objects: true,
                ..Contents::default()
            },
            TyKind::Resource(_) => Contents {
                leaves: 1,
                elements: 1,
                has_resources: true,
                ..Contents::default()
            },
            TyKind::Struct(id) => self.contents[id],
            TyKind::Array(element, length) => {
                let one = self.contents(element);
                let [leaves, elements] = [one.leaves, one.elements]
                    .map(|count| count.saturating_mul(length.unwrap_or(1).into()));
                Contents {
                    leaves,
                    elements,
                    depth: one.depth + 1,
                    ..one
                }
            }
            TyKind::Void
            | TyKind::Error
            | TyKind::String
            | TyKind::Numeric(..)
            | TyKind::Reference(_) => {
                unreachable!("{kind:?} is spelt in its handle")
            }
        }
    }

    /// The IR's type for one of the checker's. An enum becomes its integer and a vector of one a scalar; literal types,
    /// a 32-bit `half` and the packed types become plain ones. A struct already holds such fields.
    pub fn stored(&mut self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TyKind::Numeric(scalar, Shape::Vector(1)) => Ty::scalar(scalar.stored()),
            TyKind::Numeric(scalar, shape) => Ty::numeric(scalar.stored(), shape),
            TyKind::Enum(id) => Ty::scalar(self[id].underlying),
            TyKind::Array(element, length) => {
                let element = self.stored(element);
                self.array(element, length)
            }
            TyKind::Resource(resource) => {
                let element = match resource.dimension() {
                    Some(_) => self.texel(resource.element).unwrap_or(Ty::ERROR),
                    None => self.stored(resource.element),
                };
                self.resource(Resource {
                    element,
                    ..resource
                })
            }
            TyKind::Object(Object::Stream(..) | Object::RayQuery(_)) => Ty::UINT,
            TyKind::Object(Object::Pointer(..)) => Ty::scalar(Scalar::Address),
            TyKind::Object(Object::Patch { point, count, .. }) => {
                let point = self.stored(point);
                self.array(point, Some(count))
            }
            _ => ty,
        }
    }

    /// The scalar or vector that an image holds an element in, if the element is one to four scalars of one type.
    pub fn texel(&self, element: Ty) -> Option<Ty> {
        let lanes = self.contents(element).leaves;
        let scalar = (1..=4)
            .contains(&lanes)
            .then(|| self.sole_scalar(element))??;
        Some(Ty::vector(
            if scalar == Scalar::Bool {
                Scalar::U32
            } else {
                scalar
            },
            lanes as u8,
        ))
    }

    fn sole_scalar(&self, ty: Ty) -> Option<Scalar> {
        match self.kind(self.innermost(ty)) {
            TyKind::Numeric(scalar, _) => Some(scalar.stored()),
            TyKind::Enum(id) => Some(self[id].underlying),
            TyKind::Struct(id) => {
                let mut scalars = self[id]
                    .fields
                    .iter()
                    .map(|field| self.sole_scalar(field.ty));
                let first = scalars.next()??;
                scalars.all(|scalar| scalar == Some(first)).then_some(first)
            }
            _ => None,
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

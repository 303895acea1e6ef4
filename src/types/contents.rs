//! A summary of what a type contains at any depth: how many scalars, any resources, and so on.
//!
//! A struct's summary is computed once, when the struct is defined, so a query never has to walk a
//! tree of nested structs.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Field, Object, Ty, TyKind, Types};

/// What a type contains, counting through all its nested structs and arrays.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    /// The number of scalars, resources and objects as they are stored, so that an integer which
    /// holds bit-fields counts once. An unbounded array counts as one element. The sum saturates.
    pub leaves: u64,
    /// The same count as an elementwise cast sees it: each named bit-field counts once, and the
    /// integer that holds the bit-fields does not count.
    pub elements: u64,
    /// How many levels of structs and arrays are nested.
    pub depth: u32,
    /// Whether the type contains a numeric type, an enum or a buffer pointer.
    pub has_numbers: bool,
    pub has_resources: bool,
    /// Whether the type, as declared, contains a stream, a patch, a ray query or an inline SPIR-V
    /// type.
    pub has_objects: bool,
    /// Whether one of those objects is an input, an output or the records of a work graph's node.
    pub has_node_objects: bool,
    pub has_bit_fields: bool,
    pub has_long_vectors: bool,
    /// Whether some field has a `[[vk::offset]]`.
    pub has_vulkan_offsets: bool,
}

impl Contents {
    /// Whether the type contains something that no target can keep in memory.
    pub fn has_handles(self) -> bool {
        self.has_resources || self.has_node_objects
    }

    /// The contents of a type that consists of `count` scalars.
    fn numbers(count: u64) -> Contents {
        Contents {
            leaves: count,
            elements: count,
            has_numbers: true,
            ..Contents::default()
        }
    }
}

impl Types {
    /// Summarises what `ty` contains.
    #[inline]
    pub fn contents(&self, ty: Ty) -> Contents {
        if ty.is_numeric() {
            return Contents {
                has_long_vectors: ty.is_long_vector(),
                ..Contents::numbers(ty.lanes().into())
            };
        }
        match self.entry(ty) {
            Some(kind) => self.contents_of_entry(kind),
            None => Contents::default(),
        }
    }

    /// Whether `ty` is a struct that contains nothing but numbers.
    pub fn is_plain_struct(&self, ty: Ty) -> bool {
        let Some(id) = self.as_struct(ty) else {
            return false;
        };
        let contents = &self.struct_contents[id];
        !contents.has_resources && !contents.has_objects
    }

    /// Whether `ty` is an object that `is_wanted`, or has one as an element or a field at any
    /// depth.
    pub fn holds_object(&self, ty: Ty, is_wanted: fn(Object) -> bool) -> bool {
        // Each struct is searched once, however many fields have its type.
        let mut searched = FxHashSet::default();
        let mut pending = SmallVec::<[Ty; 4]>::from_slice(&[ty]);
        while let Some(part) = pending.pop() {
            if !self.contents(part).has_objects {
                continue;
            }
            match self.kind(part) {
                TyKind::Object(object) if is_wanted(object) => return true,
                TyKind::Array(element, Some(1..)) => pending.push(element),
                TyKind::Struct(id) if searched.insert(id) => {
                    pending.extend(self[id].fields.iter().map(|field| field.declared));
                }
                _ => {}
            }
        }
        false
    }

    /// Whether `ty` is a `dx::HitObject`, or has one at any depth.
    pub fn holds_hit_object(&self, ty: Ty) -> bool {
        self.holds_object(ty, |object| object == Object::Hit)
    }

    /// Summarises a type that has an entry in the table.
    fn contents_of_entry(&self, kind: &TyKind) -> Contents {
        match *kind {
            TyKind::Enum(_) | TyKind::Object(Object::Pointer(..)) => Contents::numbers(1),
            TyKind::Object(_) | TyKind::Spirv(_) => Contents {
                leaves: 1,
                elements: 1,
                has_objects: true,
                has_node_objects: matches!(kind, TyKind::Object(Object::Node(..))),
                ..Contents::default()
            },
            TyKind::Resource(_) => Contents {
                leaves: 1,
                elements: 1,
                has_resources: true,
                ..Contents::default()
            },
            TyKind::Struct(id) => self.struct_contents[id],
            TyKind::Array(element, length) => {
                let per_element = self.contents(element);
                let length = u64::from(length.unwrap_or(1));
                Contents {
                    leaves: per_element.leaves.saturating_mul(length),
                    elements: per_element.elements.saturating_mul(length),
                    depth: per_element.depth + 1,
                    ..per_element
                }
            }
            TyKind::Void
            | TyKind::Error
            | TyKind::String
            | TyKind::Numeric(..)
            | TyKind::Reference(_) => {
                unreachable!("{kind:?} is encoded in its handle, and has no entry")
            }
        }
    }

    /// Summarises a struct that has these fields.
    pub(super) fn contents_of_fields(&self, fields: &[Field]) -> Contents {
        let mut total = Contents::default();
        for field in fields {
            let part = self.contents(field.ty);
            let holds_bit_fields = !field.bit_fields.is_empty();
            let elements = if holds_bit_fields {
                field.named_bit_fields().count() as u64
            } else {
                part.elements
            };

            total.leaves = total.leaves.saturating_add(part.leaves);
            total.elements = total.elements.saturating_add(elements);
            total.depth = total.depth.max(part.depth + 1);
            total.has_numbers |= part.has_numbers;
            total.has_resources |= part.has_resources;
            total.has_node_objects |= part.has_node_objects;
            total.has_long_vectors |= part.has_long_vectors;
            // In `field.ty`, the IR's type, an object has become an integer or an array.
            total.has_objects |= self.contents(field.declared).has_objects;
            total.has_bit_fields |= part.has_bit_fields || holds_bit_fields;
            total.has_vulkan_offsets |= part.has_vulkan_offsets || field.vulkan_offset.is_some();
        }
        total
    }
}

//! Questions about a type that several checks ask: its name, whether it is a number, and what it
//! contains.

use super::Model;
use crate::types::{Coherence, Scalar, Ty, TyKind};

impl Model<'_> {
    /// Returns a type's name, as diagnostics spell it.
    #[cold]
    pub fn type_name(&self, ty: Ty) -> String {
        self.program.types.name(ty)
    }

    /// Returns the numeric type that a value of `ty` may be used as without a cast. An unscoped
    /// enum gives the integer that it promotes to, and an `enum class` gives none.
    pub fn as_numeric_type(&self, ty: Ty) -> Option<Ty> {
        if ty.is_numeric() {
            return Some(ty);
        }
        let enumeration = self.program.types.as_enum(ty)?;
        if enumeration.scoped {
            return None;
        }
        Some(Ty::scalar(enumeration.promoted))
    }

    /// Returns the scalar that encodes a value of a scalar or an enum type. Any other type has
    /// none.
    pub fn underlying_scalar(&self, ty: Ty) -> Option<Scalar> {
        if ty.is_scalar() {
            return Some(ty.element());
        }
        let enumeration = self.program.types.as_enum(ty)?;
        Some(enumeration.underlying)
    }

    /// Returns the type of each leaf of a value, in the order of an initializer list. The leaves
    /// are its scalars, enums and resources: `int, float, float` for `struct { int a; float2 b; }`.
    pub fn leaf_types(&self, ty: Ty) -> Vec<Ty> {
        let types = &self.program.types;
        if types.contents(ty).elements == 0 {
            return Vec::new();
        }

        match types.kind(ty) {
            TyKind::Numeric(scalar, shape) => vec![Ty::scalar(scalar); shape.count().into()],
            TyKind::Array(element, length) => {
                // An unbounded array counts as one element.
                let length = length.unwrap_or(1) as usize;
                self.leaf_types(element).repeat(length)
            }
            TyKind::Struct(id) => {
                let members = types[id].fields.iter().flat_map(|field| field.members());
                members.flat_map(|member| self.leaf_types(member)).collect()
            }
            _ => vec![ty],
        }
    }

    /// Whether a buffer or groupshared memory can hold the type. It cannot hold a resource or a
    /// built-in object, except for an inline SPIR-V type that has been given a size.
    pub fn is_storable(&self, ty: Ty) -> bool {
        let types = &self.program.types;
        let contents = types.contents(ty);

        match types.kind(types.innermost(ty)) {
            TyKind::Spirv(index) => types.spirv_type(index).extent.is_some(),
            TyKind::Struct(id) if contents.has_objects => {
                let fields = &types[id].fields;
                fields.iter().all(|field| self.is_storable(field.declared))
            }
            _ => !contents.has_resources && !contents.has_objects,
        }
    }

    /// Returns the coherence of the field with this index, if `record` is a struct.
    pub fn field_coherence(&self, record: Ty, field: u32) -> Coherence {
        if let Some(id) = self.program.types.as_struct(record)
            && let Some(specifiers) = self.program.field_specifiers[id].get(field as usize)
        {
            return specifiers.coherence();
        }
        Coherence::Plain
    }
}

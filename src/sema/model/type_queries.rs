//! Questions about a type that several checks ask.

use super::Model;
use crate::types::{Scalar, Ty, TyKind};

impl Model<'_> {
    /// Returns a type's name, as diagnostics spell it.
    #[cold]
    pub fn type_name(&self, ty: Ty) -> String {
        self.program.types.name(ty)
    }

    /// Returns the numeric type that a value of `ty` may be used as without a cast. An unscoped
    /// enum gives the integer that it promotes to.
    pub fn as_numeric_type(&self, ty: Ty) -> Option<Ty> {
        let unscoped = || self.program.types.as_enum(ty).filter(|it| !it.scoped);
        if ty.is_numeric() {
            Some(ty)
        } else {
            Some(Ty::scalar(unscoped()?.promoted))
        }
    }

    /// Returns the scalar that encodes a value of a scalar or an enum type. Any other type has
    /// none.
    pub fn underlying_scalar(&self, ty: Ty) -> Option<Scalar> {
        if ty.is_scalar() {
            Some(ty.element())
        } else {
            Some(self.program.types.as_enum(ty)?.underlying)
        }
    }

    /// Returns the type of each scalar, enum and resource in a value, in the order of an
    /// initializer list.
    pub fn leaf_types(&self, ty: Ty) -> Vec<Ty> {
        let types = &self.program.types;
        match types.kind(ty) {
            _ if types.contents(ty).elements == 0 => Vec::new(),
            TyKind::Numeric(scalar, shape) => vec![Ty::scalar(scalar); shape.count().into()],
            TyKind::Array(element, length) => self
                .leaf_types(element)
                .repeat(length.unwrap_or(1) as usize),
            TyKind::Struct(id) => types[id]
                .fields
                .iter()
                .flat_map(|field| field.members())
                .flat_map(|ty| self.leaf_types(ty))
                .collect(),
            _ => vec![ty],
        }
    }

    /// Whether a buffer or groupshared memory can hold the type.
    pub fn is_storable(&self, ty: Ty) -> bool {
        let (types, contents) = (&self.program.types, self.program.types.contents(ty));
        match types.kind(types.innermost(ty)) {
            TyKind::Spirv(index) => types.spirv_type(index).extent.is_some(),
            TyKind::Struct(id) if contents.has_objects => types[id]
                .fields
                .iter()
                .all(|field| self.is_storable(field.declared)),
            _ => !contents.has_resources && !contents.has_objects,
        }
    }

    /// Whether `record` is a struct whose field with this index is `globallycoherent`.
    pub fn is_coherent_field(&self, record: Ty, field: u32) -> bool {
        let specifiers = self
            .program
            .types
            .as_struct(record)
            .map_or(&[][..], |id| self.program.field_specifiers[id]);
        specifiers
            .get(field as usize)
            .is_some_and(|specifiers| specifiers.is_coherent())
    }
}

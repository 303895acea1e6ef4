//! Says which types convert to which, implicitly or by a cast, and what an implicit conversion
//! costs an overload.
//!
//! Structs and arrays are converted by their *leaves*: their scalars, enums and resources, in the
//! order of an initializer list. A cast needs at least as many leaves as its result has, or a
//! single scalar to copy to all of them.

use super::costs::{ConversionCost, TIE_BREAK, TRUNCATION, enum_cost, numeric_cost};
use super::numeric_rules::shape_converts;
use crate::sema::model::Model;
use crate::target::LanguageVersion;
use crate::types::{Resource, Ty, TyKind};

impl Model<'_> {
    /// Returns what an implicit conversion costs an overload, or `None` if there is no such
    /// conversion.
    pub fn conversion_cost(&self, from: Ty, to: Ty) -> Option<ConversionCost> {
        if from == to {
            return Some(0);
        }

        // A number converts to a number, and so does an unscoped enum.
        if to.is_numeric()
            && let Some(numeric) = self.as_numeric_type(from)
        {
            return if !shape_converts(numeric.shape(), to.shape()) {
                None
            } else if from.is_numeric() {
                Some(numeric_cost(from, to))
            } else {
                Some(enum_cost(numeric, to))
            };
        }
        self.non_numeric_cost(from, to)
    }

    /// Returns the cost of an implicit conversion between different resources, structs or arrays.
    fn non_numeric_cost(&self, from: Ty, to: Ty) -> Option<ConversionCost> {
        let types = &self.program.types;
        match (types.kind(from), types.kind(to)) {
            // An entry of a descriptor heap becomes any resource.
            (_, TyKind::Resource(_)) if Some(from) == self.builtins.heap_entry_type => Some(0),
            // A `ConstantBuffer<T>` stands for its `T`.
            (TyKind::Resource(buffer), TyKind::Struct(_)) if buffer.holds_constants() => {
                self.conversion_cost(buffer.element, to)
            }
            (TyKind::Resource(source), TyKind::Resource(target)) => {
                if as_stored(source) == as_stored(target) {
                    Some(TIE_BREAK)
                } else {
                    None
                }
            }
            // An array of resources may lose its length.
            (TyKind::Array(source, _), TyKind::Array(target, None))
                if types.as_resource(target).is_some() =>
            {
                Some(self.conversion_cost(source, target)? + TIE_BREAK)
            }
            // A nearer base is a better match than a further one.
            _ if let Some(levels) = self.base_distance(from, to) => {
                Some(TRUNCATION + ConversionCost::from(levels))
            }
            _ if self.converts_by_leaves(from, to) => Some(TIE_BREAK),
            _ => None,
        }
    }

    /// Whether one struct or array converts to another without a cast, because their leaves are
    /// stored alike.
    fn converts_by_leaves(&self, from: Ty, to: Ty) -> bool {
        let types = &self.program.types;
        let are_structs = types.as_struct(from).is_some() && types.as_struct(to).is_some();
        let is_allowed = self.is_structural(to) && (are_structs || self.is_structural(from));
        if !is_allowed || types.contents(from).elements != types.contents(to).elements {
            return false;
        }

        let stored_leaves = |ty| {
            let leaves = self.leaf_types(ty).into_iter();
            leaves.map(|leaf| match self.underlying_scalar(leaf) {
                Some(scalar) => Ty::scalar(scalar.stored()),
                None => leaf,
            })
        };
        stored_leaves(from).eq(stored_leaves(to))
    }

    /// Whether implicit conversions go by a type's leaves and not by its name. They do for an array
    /// with a length, for an anonymous struct, and before HLSL 2021 for any struct.
    fn is_structural(&self, ty: Ty) -> bool {
        match self.program.types.kind(ty) {
            TyKind::Array(_, length) => length.is_some(),
            TyKind::Struct(id) => {
                self.version < LanguageVersion::V2021 || self.records[id].is_anonymous
            }
            _ => false,
        }
    }

    /// Whether one leaf converts to another inside a cast or an initializer list.
    pub fn leaf_converts(&self, from: Ty, to: Ty) -> bool {
        let are_scalars_or_enums =
            self.underlying_scalar(from).is_some() && self.underlying_scalar(to).is_some();
        are_scalars_or_enums || self.conversion_cost(from, to).is_some()
    }

    /// Returns the reason why there is no cast between two types, or `None` if there is a cast.
    pub fn cast_error(&self, from: Ty, to: Ty) -> Option<String> {
        if to == Ty::VOID || self.conversion_cost(from, to).is_some() {
            return None;
        }

        let types = &self.program.types;
        let from = match types.as_resource(from) {
            Some(buffer) if buffer.holds_constants() => buffer.element,
            _ => from,
        };
        if !self.has_castable_leaves(from) || !self.has_castable_leaves(to) {
            return Some("only numbers, structs and arrays can be cast".into());
        }

        let source = types.contents(from);
        let target = types.contents(to);
        let has_too_few = source.elements < target.elements;

        // Every cast between numeric types is implicit too, so this one does not exist.
        if from.is_numeric() && to.is_numeric() {
            let mut reason = self.describe_element_counts(from, to);
            if !has_too_few {
                reason += ", but their shapes do not fit";
            }
            return Some(reason);
        }

        // A single number is copied to every leaf.
        let is_number = from.is_numeric() || self.underlying_scalar(from).is_some();
        if is_number && source.elements == 1 {
            if types.as_resource(to).is_some() {
                return Some("a number does not convert to a resource".into());
            }
            return None;
        }

        if has_too_few {
            return Some(self.describe_element_counts(from, to));
        }
        if source.has_resources || target.has_resources {
            return self.leaf_mismatch(from, to);
        }
        None
    }

    /// Whether a cast can take a value of this type apart into leaves, or make one from them.
    fn has_castable_leaves(&self, ty: Ty) -> bool {
        let types = &self.program.types;
        match types.kind(ty) {
            TyKind::Void | TyKind::String | TyKind::Array(_, None) => false,
            _ => !types.contents(ty).has_objects,
        }
    }

    fn describe_element_counts(&self, from: Ty, to: Ty) -> String {
        let types = &self.program.types;
        format!(
            "`{}` has {} elements and `{}` has {}",
            types.name(from),
            types.contents(from).elements,
            types.name(to),
            types.contents(to).elements
        )
    }

    /// Describes the first leaf of `from` that does not convert to its counterpart in `to`.
    fn leaf_mismatch(&self, from: Ty, to: Ty) -> Option<String> {
        for (source, target) in self.leaf_types(from).into_iter().zip(self.leaf_types(to)) {
            if !self.leaf_converts(source, target) {
                let given = self.type_name(source);
                let wanted = self.type_name(target);
                return Some(format!("`{given}` does not convert to `{wanted}`"));
            }
        }
        None
    }
}

/// Returns a resource type without what makes no difference to its reads and writes, so that
/// textures of `half`, `float` and `unorm float` compare equal.
fn as_stored(resource: Resource) -> Resource {
    let element = match resource.element.as_numeric() {
        Some((scalar, _)) => resource.element.with_element(scalar.stored()),
        None => resource.element,
    };
    Resource {
        element,
        norm: None,
        ..resource
    }
}

//! Which types convert to which, implicitly or by a cast, and what that costs an overload.

use super::numeric_rules::{
    ConversionCost, TIE_BREAK, TRUNCATION, enum_cost, numeric_cost, shape_converts,
};
use crate::sema::model::Model;
use crate::target::LanguageVersion;
use crate::types::{Resource, Scalar, Ty, TyKind};

impl Model<'_> {
    /// Returns what an implicit conversion costs an overload, or `None` if there is no such
    /// conversion.
    pub fn conversion_cost(&self, from: Ty, to: Ty) -> Option<ConversionCost> {
        if from == to {
            return Some(0);
        }
        if let (Some(number), true) = (self.as_numeric_type(from), to.is_numeric()) {
            let cost = || {
                if number == from {
                    numeric_cost(from, to)
                } else {
                    enum_cost(number, to)
                }
            };
            return shape_converts(number.shape(), to.shape()).then(cost);
        }
        let types = &self.program.types;
        match (types.kind(from), types.kind(to)) {
            (_, TyKind::Resource(_)) if Some(from) == self.builtins.heap_entry_type => Some(0),
            (TyKind::Resource(buffer), TyKind::Struct(_)) if buffer.holds_constants() => {
                self.conversion_cost(buffer.element, to)
            }
            (TyKind::Resource(from), TyKind::Resource(to)) => {
                self.are_interchangeable(from, to).then_some(TIE_BREAK)
            }
            (TyKind::Array(from, _), TyKind::Array(to, None))
                if types.as_resource(to).is_some() =>
            {
                self.conversion_cost(from, to).map(|cost| cost + TIE_BREAK)
            }
            _ => match self.base_distance(from, to) {
                Some(levels) => Some(TRUNCATION + ConversionCost::from(levels)),
                None => self.converts_flat(from, to).then_some(TIE_BREAK),
            },
        }
    }

    /// Resource types that are read and written alike, such as those of `half`, `float` and
    /// `unorm float`.
    fn are_interchangeable(&self, from: Resource, to: Resource) -> bool {
        let stored = |element: Ty| {
            element
                .as_numeric()
                .map_or(element, |(scalar, _)| element.with_element(scalar.stored()))
        };
        let essence = |resource: Resource| Resource {
            element: stored(resource.element),
            norm: None,
            ..resource
        };
        essence(from) == essence(to)
    }

    /// Aggregates with the same scalars convert without a cast: arrays always, and structs before
    /// HLSL 2021.
    fn converts_flat(&self, from: Ty, to: Ty) -> bool {
        let types = &self.program.types;
        let is_flexible = |ty| match types.kind(ty) {
            TyKind::Array(_, length) => length.is_some(),
            TyKind::Struct(id) => {
                self.version < LanguageVersion::V2021 || self.records[id].is_anonymous
            }
            _ => false,
        };
        let stored_leaves = |ty| {
            self.leaf_types(ty)
                .into_iter()
                .map(|leaf| self.underlying_scalar(leaf).map(Scalar::stored).ok_or(leaf))
        };
        let is_aggregate =
            is_flexible(from) || types.as_struct(from).is_some() && types.as_struct(to).is_some();
        is_aggregate
            && is_flexible(to)
            && types.contents(from).elements == types.contents(to).elements
            && stored_leaves(from).eq(stored_leaves(to))
    }

    /// Whether one scalar, enum or resource converts to another inside a cast or an initializer
    /// list.
    pub fn leaf_converts(&self, from: Ty, to: Ty) -> bool {
        self.underlying_scalar(from).is_some() && self.underlying_scalar(to).is_some()
            || self.conversion_cost(from, to).is_some()
    }

    /// Returns the reason why there is no cast between two types, or `None` if there is a cast.
    pub fn cast_error(&self, from: Ty, to: Ty) -> Option<String> {
        if to == Ty::VOID || self.conversion_cost(from, to).is_some() {
            return None;
        }
        let types = &self.program.types;
        let from = types
            .as_resource(from)
            .filter(|buffer| buffer.holds_constants())
            .map_or(from, |buffer| buffer.element);
        let (source, target) = (types.contents(from), types.contents(to));
        let counts = || {
            format!(
                "`{}` has {} elements and `{}` has {}",
                types.name(from),
                source.elements,
                types.name(to),
                target.elements
            )
        };
        let is_data = |ty| {
            !matches!(
                types.kind(ty),
                TyKind::Void | TyKind::String | TyKind::Array(_, None)
            )
        };
        if !is_data(from) || !is_data(to) || source.has_objects || target.has_objects {
            Some("only numbers, structs and arrays can be cast".into())
        } else if from.is_numeric() && to.is_numeric() {
            Some(if source.elements < target.elements {
                counts()
            } else {
                format!("{}, but their shapes do not fit", counts())
            })
        } else if source.elements == 1 && self.underlying_scalar(from).is_some()
            || from.is_numeric() && from.lanes() == 1
        {
            types
                .as_resource(to)
                .map(|_| "a number does not convert to a resource".into())
        } else if source.elements < target.elements {
            Some(counts())
        } else if source.has_resources || target.has_resources {
            let mut pairs = self.leaf_types(from).into_iter().zip(self.leaf_types(to));
            let (given, wanted) =
                pairs.find(|&(given, wanted)| !self.leaf_converts(given, wanted))?;
            Some(format!(
                "`{}` does not convert to `{}`",
                types.name(given),
                types.name(wanted)
            ))
        } else {
            None
        }
    }
}

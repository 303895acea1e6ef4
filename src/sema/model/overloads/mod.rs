//! Overload sets: the functions and function templates that share one name in one scope.
//!
//! This file stores the sets, and knows which overloads a template can see. `shortlist` narrows a
//! large set to the few overloads that could take a call's arguments. Overload resolution itself is
//! in `sema::calls`.
//!
//! A *point* is a place in the source, given as the number of templates that are declared before
//! it. A template sees the overloads whose point is not after its own.

mod shortlist;

pub use shortlist::ShortlistKind;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::scopes::DefinitionPoint;
use super::templates::TemplateId;
use super::tree::FunctionId;
use crate::base::Id;
use shortlist::OverloadIndex;

pub type OverloadSetId = Id<OverloadSet>;

/// The overloads that one call or one declaration is compared with.
pub type OverloadList = SmallVec<[Overload; 8]>;

/// Up to this many candidates are quicker to try than to index, and count toward no work limit.
pub const FEW_OVERLOADS: usize = 16;

/// One of the functions or function templates that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

impl Overload {
    /// Returns the template, if the overload is a function template.
    pub fn as_template(self) -> Option<TemplateId> {
        match self {
            Overload::Template(id) => Some(id),
            Overload::Function(_) => None,
        }
    }
}

/// The functions and function templates that one name refers to.
#[derive(Clone, Default)]
pub struct OverloadSet {
    /// The overloads, in the order of their declarations. The list only ever grows.
    pub all: SmallVec<[Overload; 2]>,
    /// Whether some overload is a member of a struct.
    pub has_members: bool,
    /// Whether some overload has a prototype in a function's block. As in C++, a call that finds
    /// such a set gets no argument-dependent lookup.
    pub has_local_prototypes: bool,
    /// The point at which each overload joined the set. An overload that is missing here joined at
    /// point 0, before any template.
    points: FxHashMap<Overload, DefinitionPoint>,
    /// The index by parameter type, which the first shortlist of a large set builds.
    index: Option<Box<OverloadIndex>>,
}

/// Counts the work of overload resolution over the whole file, for the work limits. A use with no
/// more than [`FEW_OVERLOADS`] candidates is not counted.
#[derive(Clone, Default)]
pub struct OverloadWork {
    /// How many candidates have been compared with a call or a declaration.
    pub functions: u64,
    /// How many templates and specializations have had their arguments deduced.
    pub templates: u64,
}

impl OverloadSet {
    /// Returns one set with the overloads of all `sets`, for a name that a lookup finds in several
    /// namespaces. An overload that is in several sets is visible from the earliest of its points.
    pub fn union<'s>(sets: impl Iterator<Item = &'s OverloadSet>) -> Self {
        let mut union = OverloadSet::default();
        for set in sets {
            union.has_members |= set.has_members;
            for &overload in &set.all {
                union.all.push(overload);

                let point = set.point_of(overload);
                let earliest = union.points.entry(overload).or_insert(point);
                *earliest = point.min(*earliest);
            }
        }
        union
    }

    /// Adds an overload that is declared at `point`.
    pub fn add(&mut self, overload: Overload, point: DefinitionPoint) {
        self.all.push(overload);
        if point > 0 {
            self.points.entry(overload).or_insert(point);
        }
    }

    /// Whether the set is too small to be indexed, so that every shortlist is the whole set.
    pub fn is_small(&self) -> bool {
        self.all.len() <= FEW_OVERLOADS
    }

    /// Whether the set has the overload. In an indexed set, only the overloads that were added
    /// since the last shortlist are searched one by one.
    pub fn contains(&self, overload: Overload) -> bool {
        match &self.index {
            Some(index) => {
                index.contains(overload) || self.all[index.indexed_count()..].contains(&overload)
            }
            None => self.all.contains(&overload),
        }
    }

    /// Whether a template that is defined at `definition_point` can see the overload in this set.
    pub fn is_visible_at(&self, overload: Overload, definition_point: DefinitionPoint) -> bool {
        self.point_of(overload) <= definition_point && self.contains(overload)
    }

    /// Returns the overloads that a template defined at `definition_point` can see. If it can see
    /// none, all the overloads are returned, since a later one is better than an error.
    pub fn visible_at(&self, definition_point: DefinitionPoint) -> Vec<Overload> {
        let mut visible = self.all.to_vec();
        visible.retain(|&overload| self.point_of(overload) <= definition_point);
        if visible.is_empty() {
            visible.extend_from_slice(&self.all);
        }
        visible
    }

    /// Returns the point at which an overload joined the set.
    fn point_of(&self, overload: Overload) -> DefinitionPoint {
        self.points.get(&overload).copied().unwrap_or(0)
    }
}

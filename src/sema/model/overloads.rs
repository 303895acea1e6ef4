//! The overloads of one name. Where they are many, an index by parameter type finds the few that a
//! call could choose.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Model;
use super::templates::TemplateId;
use super::tree::{Direction, FunctionId, Param};
use crate::base::Id;
use crate::target::LanguageVersion;
use crate::types::{Ty, TyKind};

pub type OverloadSetId = Id<OverloadSet>;

pub type OverloadList = SmallVec<[Overload; 8]>;

/// So many candidates are quicker to try than to index, and no limit counts them.
pub const FEW_OVERLOADS: usize = 16;

/// One of the functions or function templates that share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

impl Overload {
    pub fn as_template(self) -> Option<TemplateId> {
        if let Overload::Template(id) = self {
            Some(id)
        } else {
            None
        }
    }
}

/// The functions and function templates that one name refers to.
#[derive(Default)]
pub struct OverloadSet {
    /// In the order of their declarations.
    pub all: SmallVec<[Overload; 2]>,
    /// Some belong to a struct.
    pub has_members: bool,
    /// Some have a prototype in a block, so the arguments of a call bring no others into sight.
    pub has_local_prototypes: bool,
    /// The point at which each overload joined the set, if any template stood before it.
    times: FxHashMap<Overload, u32>,
    index: Option<Box<Index>>,
}

/// Lists of places in [`OverloadSet::all`].
#[derive(Default)]
struct Index {
    /// It covers so many, from the first.
    count: usize,
    known: FxHashSet<Overload>,
    /// These have no types until they are tried.
    templates: Vec<usize>,
    /// By a parameter's position and its key.
    keyed: FxHashMap<(usize, Ty), Vec<usize>>,
    /// By the position of a parameter that also takes arguments with other keys.
    lenient: FxHashMap<usize, Vec<usize>>,
}

/// Which functions a shortlist is sure to have. It may have others, and it has every template.
#[derive(Clone, Copy, PartialEq)]
pub enum ShortlistKind {
    /// Those that take the arguments at no cost.
    Exact,
    /// Those that take the arguments.
    Convertible,
    All,
}

/// How many candidates have been tried in the lists that are not short.
#[derive(Default)]
pub struct OverloadWork {
    /// The candidates that have been compared with a call or a declaration.
    pub functions: u64,
    /// The templates and specializations whose arguments have been deduced.
    pub templates: u64,
}

impl OverloadSet {
    /// Returns the overloads of all the sets, as a name that several namespaces declare has them.
    pub fn union<'s>(sets: impl Iterator<Item = &'s OverloadSet>) -> Self {
        let mut union = OverloadSet::default();
        for set in sets {
            union.has_members |= set.has_members;
            for &overload in &set.all {
                let time = set.time(overload);
                union.all.push(overload);
                union
                    .times
                    .entry(overload)
                    .and_modify(|known| *known = time.min(*known))
                    .or_insert(time);
            }
        }
        union
    }

    /// Adds an overload that is declared at the point `time`.
    pub fn add(&mut self, overload: Overload, time: u32) {
        self.all.push(overload);
        if time > 0 {
            self.times.entry(overload).or_insert(time);
        }
    }

    fn time(&self, overload: Overload) -> u32 {
        self.times.get(&overload).copied().unwrap_or(0)
    }

    /// Whether it had the overload by a template's point of definition.
    pub fn is_visible_at(&self, overload: Overload, definition_point: u32) -> bool {
        self.time(overload) <= definition_point && self.contains(overload)
    }

    /// Those that it had by a template's point of definition. Failing any, the later ones are
    /// better than none.
    pub fn visible_at(&self, definition_point: u32) -> Vec<Overload> {
        let early: Vec<_> = self
            .all
            .iter()
            .copied()
            .filter(|&overload| self.time(overload) <= definition_point)
            .collect();
        if early.is_empty() {
            self.all.to_vec()
        } else {
            early
        }
    }

    /// Whether every shortlist is the whole set.
    pub fn is_small(&self) -> bool {
        self.all.len() <= FEW_OVERLOADS
    }

    pub fn contains(&self, overload: Overload) -> bool {
        match &self.index {
            Some(index) => {
                index.known.contains(&overload) || self.all[index.count..].contains(&overload)
            }
            None => self.all.contains(&overload),
        }
    }
}

impl Model<'_> {
    /// Returns the overloads that are worth trying for arguments of these types, in the order of
    /// their declarations.
    pub fn shortlist_overloads(
        &mut self,
        set: OverloadSetId,
        types: impl Iterator<Item = Ty>,
        reach: ShortlistKind,
    ) -> OverloadList {
        if self.scopes.overloads[set].is_small() || reach == ShortlistKind::All {
            return self.scopes.overloads[set].all[..].into();
        }
        let index = self.updated_index(set);
        let lists_for = |(position, ty): (usize, Ty)| -> SmallVec<[&Vec<usize>; 2]> {
            let keys = std::iter::successors(Some(self.key(ty)), |&ty| self.base_of(ty));
            // A literal suits several types at no cost.
            let lenient = index
                .lenient
                .get(&position)
                .filter(|_| reach == ShortlistKind::Convertible || ty != ty.concrete());
            keys.filter_map(|key| index.keyed.get(&(position, key)))
                .chain(lenient)
                .collect()
        };
        // A function must take every argument, so the one that fewest take decides.
        let telling = types.enumerate().filter(|&(_, ty)| !self.is_wildcard(ty));
        let shortest = telling
            .map(lists_for)
            .min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
        let all = &self.scopes.overloads[set].all;
        let shortlist = shortest.map_or_else(
            || all[..].into(),
            |lists| {
                let mut places: Vec<usize> = lists
                    .into_iter()
                    .flatten()
                    .chain(&index.templates)
                    .copied()
                    .collect();
                places.sort();
                places.dedup();
                places.into_iter().map(|place| all[place]).collect()
            },
        );
        self.scopes.overloads[set].index = Some(index);
        shortlist
    }

    /// Returns the function templates in a set of overloads.
    pub fn templates_among(&mut self, set: OverloadSetId) -> Vec<TemplateId> {
        // No function takes `void`, which leaves only them.
        let overloads = self.shortlist_overloads(set, [Ty::VOID].into_iter(), ShortlistKind::Exact);
        overloads
            .into_iter()
            .filter_map(Overload::as_template)
            .collect()
    }

    /// Takes the index out of the set.
    fn updated_index(&mut self, set: OverloadSetId) -> Box<Index> {
        let mut index = self.scopes.overloads[set].index.take().unwrap_or_default();
        let all = &self.scopes.overloads[set].all;
        for (place, &overload) in all.iter().enumerate().skip(index.count) {
            index.known.insert(overload);
            let Overload::Function(id) = overload else {
                index.templates.push(place);
                continue;
            };
            for (position, param) in self.program.functions[id].params.iter().enumerate() {
                index
                    .keyed
                    .entry((position, self.key(param.ty)))
                    .or_default()
                    .push(place);
                if !self.is_strict(param) {
                    index.lenient.entry(position).or_default().push(place);
                }
            }
        }
        index.count = all.len();
        index
    }

    /// A buffer goes by its struct, since a constant buffer converts to that at no cost.
    fn key(&self, ty: Ty) -> Ty {
        let element = self
            .program
            .types
            .as_resource(ty)
            .map(|resource| resource.element);
        element
            .filter(|&element| self.program.types.as_struct(element).is_some())
            .unwrap_or(ty)
    }

    /// Whether it takes only wildcards, and arguments whose key is its own or derives from its own.
    fn is_strict(&self, param: &Param) -> bool {
        let is_in = param.direction == Direction::In;
        match self.program.types.kind(param.ty) {
            TyKind::Enum(_) => is_in,
            TyKind::Resource(_) => is_in && self.key(param.ty) != param.ty,
            TyKind::Struct(id) => {
                let record = &self.records[id];
                let is_nominal = self.version >= LanguageVersion::V2021 && !record.is_anonymous;
                is_nominal && (is_in || record.is_complete && record.base.is_none())
            }
            _ => false,
        }
    }

    /// A heap's entry suits any resource, and an unnamed struct takes the `out` value of any struct
    /// like it.
    fn is_wildcard(&self, ty: Ty) -> bool {
        Some(ty) == self.builtins.heap_entry_type
            || self
                .program
                .types
                .as_struct(ty)
                .is_some_and(|id| self.records[id].is_anonymous)
    }
}

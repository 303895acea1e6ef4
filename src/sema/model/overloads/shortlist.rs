//! Narrows a large overload set to a *shortlist*: the overloads that could take some arguments.
//!
//! A source may have one overload for each of thousands of structs. If every call and every new
//! declaration were compared with all of them, the time would be quadratic.
//!
//! ```text
//! void pack(uint slot, Light light);      // overload 0
//! void pack(uint slot, Decal decal);      // overload 1
//! void pack(uint slot, float value);      // overload 2
//! pack(i, decal);
//! ```
//!
//! 1. The index lists each function under the position and the *key* of each parameter. The key is
//!    the type, except that a buffer of structs goes by its struct. Above, `(0, uint)` lists all
//!    three overloads, and `(1, Decal)` lists only overload 1.
//! 2. Some parameters also take arguments with other keys, as `float` takes an `int`. They are
//!    called *lenient*, and are listed by their position too.
//! 3. Each argument selects the lists for its own key and for the keys of its bases. If conversions
//!    are wanted, it also selects the lenient list.
//! 4. A function must take every argument, so any one argument's lists are enough. The argument
//!    with the shortest lists is used: `decal` above.
//! 5. Every template is added, since its parameter types are unknown until it is tried.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Overload, OverloadList, OverloadSetId};
use crate::sema::model::Model;
use crate::sema::model::templates::TemplateId;
use crate::sema::model::tree::{Direction, Param};
use crate::target::LanguageVersion;
use crate::types::{Ty, TyKind};

/// Which functions a shortlist is sure to have. It may have others, and it has every template.
#[derive(Clone, Copy, PartialEq)]
pub enum ShortlistKind {
    /// The functions that take the arguments at no conversion cost.
    Exact,
    /// The functions that take the arguments, with any implicit conversions.
    Convertible,
    /// All the functions of the set.
    All,
}

/// The index of one overload set. An overload's *number* is its index in `OverloadSet::all`.
#[derive(Clone, Default)]
pub(super) struct OverloadIndex {
    /// How many of the set's first overloads are indexed. The next shortlist adds the rest.
    indexed_count: usize,
    /// The indexed overloads, for a quick test of membership.
    members: FxHashSet<Overload>,
    /// The numbers of the function templates.
    templates: Vec<usize>,
    /// For a position and a key, the numbers of the functions that have such a parameter.
    by_key: FxHashMap<(usize, Ty), Vec<usize>>,
    /// For a position, the numbers of the functions whose parameter there is lenient.
    lenient: FxHashMap<usize, Vec<usize>>,
}

impl OverloadIndex {
    pub(super) fn indexed_count(&self) -> usize {
        self.indexed_count
    }

    /// Whether the overload is among the indexed ones.
    pub(super) fn contains(&self, overload: Overload) -> bool {
        self.members.contains(&overload)
    }
}

/// The lists of overload numbers that one argument selects from an [`OverloadIndex`].
type SelectedLists<'i> = SmallVec<[&'i [usize]; 2]>;

impl Model<'_> {
    /// Returns the overloads of `set` that are worth trying for arguments of these types, in the
    /// order of their declarations.
    pub fn shortlist_overloads(
        &mut self,
        set: OverloadSetId,
        arg_types: impl Iterator<Item = Ty>,
        kind: ShortlistKind,
    ) -> OverloadList {
        if self.scopes.overloads[set].is_small() || kind == ShortlistKind::All {
            return OverloadList::from(&self.scopes.overloads[set].all[..]);
        }

        // The index is out of its set meanwhile, so that it can change while the model is read.
        let mut index = self.scopes.overloads[set].index.take().unwrap_or_default();
        let overloads = &self.scopes.overloads[set].all;
        self.index_new_overloads(&mut index, overloads);
        let shortlist = self.shortlist_from_index(&index, overloads, arg_types, kind);
        self.scopes.overloads[set].index = Some(index);
        shortlist
    }

    /// Returns the function templates in an overload set.
    pub fn templates_among(&mut self, set: OverloadSetId) -> Vec<TemplateId> {
        // No function takes `void`, so this shortlist of a large set has only the templates.
        let shortlist = self.shortlist_overloads(set, [Ty::VOID].into_iter(), ShortlistKind::Exact);
        shortlist
            .into_iter()
            .filter_map(Overload::as_template)
            .collect()
    }

    /// Adds to `index` the overloads that have joined its set since the last shortlist.
    fn index_new_overloads(&self, index: &mut OverloadIndex, overloads: &[Overload]) {
        for (number, &overload) in overloads.iter().enumerate().skip(index.indexed_count) {
            index.members.insert(overload);
            let Overload::Function(id) = overload else {
                index.templates.push(number);
                continue;
            };

            for (position, param) in self.program.functions[id].params.iter().enumerate() {
                let key = self.overload_key(param.ty);
                index
                    .by_key
                    .entry((position, key))
                    .or_default()
                    .push(number);
                if !self.takes_only_its_key(param) {
                    index.lenient.entry(position).or_default().push(number);
                }
            }
        }
        index.indexed_count = overloads.len();
    }

    /// Returns the templates, and the functions that the most selective argument could be passed
    /// to.
    fn shortlist_from_index(
        &self,
        index: &OverloadIndex,
        overloads: &[Overload],
        arg_types: impl Iterator<Item = Ty>,
        kind: ShortlistKind,
    ) -> OverloadList {
        let shortest = arg_types
            .enumerate()
            .filter(|&(_, ty)| !self.is_wildcard_argument(ty))
            .map(|(position, ty)| self.lists_for_argument(index, position, ty, kind))
            .min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
        let Some(lists) = shortest else {
            return OverloadList::from(overloads);
        };

        let mut numbers = lists.concat();
        numbers.extend(&index.templates);
        numbers.sort();
        numbers.dedup();
        numbers
            .into_iter()
            .map(|number| overloads[number])
            .collect()
    }

    /// Returns the lists of the functions that could take an argument of type `ty` at `position`.
    fn lists_for_argument<'i>(
        &self,
        index: &'i OverloadIndex,
        position: usize,
        ty: Ty,
        kind: ShortlistKind,
    ) -> SelectedLists<'i> {
        let mut lists = SelectedLists::new();
        for key in std::iter::successors(Some(self.overload_key(ty)), |&key| self.base_of(key)) {
            if let Some(list) = index.by_key.get(&(position, key)) {
                lists.push(list);
            }
        }

        // A literal suits several types at no cost, so even an exact match may have another key.
        let is_literal = ty != ty.concrete();
        if (kind == ShortlistKind::Convertible || is_literal)
            && let Some(list) = index.lenient.get(&position)
        {
            lists.push(list);
        }
        lists
    }

    /// Returns the key of a parameter's or an argument's type. A buffer of structs goes by its
    /// struct, because a `ConstantBuffer<S>` converts to `S` at no cost.
    fn overload_key(&self, ty: Ty) -> Ty {
        let types = &self.program.types;
        match types.as_resource(ty) {
            Some(resource) if types.as_struct(resource.element).is_some() => resource.element,
            _ => ty,
        }
    }

    /// Whether a parameter is not lenient: apart from wildcards, it takes only arguments whose key
    /// is its own key or derives from it.
    fn takes_only_its_key(&self, param: &Param) -> bool {
        let is_in = param.direction == Direction::In;
        match self.program.types.kind(param.ty) {
            TyKind::Enum(_) => is_in,
            TyKind::Resource(_) => is_in && self.overload_key(param.ty) != param.ty,
            TyKind::Struct(id) => {
                // An unnamed struct, or any struct before HLSL 2021, takes other structs that have
                // the same scalars. An `out` struct can be copied back to one of its bases.
                let record = &self.records[id];
                let is_nominal = self.version >= LanguageVersion::V2021 && !record.is_anonymous;
                let has_no_base = record.is_complete && record.base.is_none();
                is_nominal && (is_in || has_no_base)
            }
            _ => false,
        }
    }

    /// Whether an argument's type is a *wildcard*, which the index cannot narrow the set by. A
    /// descriptor heap's entry suits any resource, and an unnamed struct takes the `out` value of
    /// any struct with the same scalars.
    fn is_wildcard_argument(&self, ty: Ty) -> bool {
        if Some(ty) == self.builtins.heap_entry_type {
            return true;
        }
        let record = self.program.types.as_struct(ty);
        record.is_some_and(|id| self.records[id].is_anonymous)
    }
}

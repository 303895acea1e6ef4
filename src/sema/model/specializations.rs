//! The specializations of one struct or variable template.
//!
//! ```text
//! template <class T> struct Lanes<T[2]> { … };   // partial: each use must try to match it
//! template <> struct Lanes<float> { … };         // explicit: its arguments can be hashed
//! ```
//!
//! An explicit specialization is tried like a partial one the first time. That gives its arguments,
//! and from then on a hash table finds it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::templates::{TemplateArgument, TemplatePattern};
use super::terms::Term;

/// One explicit or partial specialization.
#[derive(Clone, Copy)]
pub struct Specialization<'a> {
    pub pattern: TemplatePattern<'a>,
    /// The arguments after its name as terms, once they have been needed.
    pub terms: Option<&'a [Term<'a>]>,
    /// Whether it is explicit, and has been entered in the hash table.
    is_hashed: bool,
}

/// The specializations of one template. Each is identified by its index in `all`.
#[derive(Clone, Default)]
pub struct Specializations<'a> {
    /// The specializations, in the order of their declarations.
    pub all: Vec<Specialization<'a>>,
    /// The indices of those that each use must try. Hashed ones are dropped at the next use.
    pub unhashed: Vec<usize>,
    /// The indices of the explicit specializations that have been tried, by their arguments.
    explicit: FxHashMap<&'a [TemplateArgument], SmallVec<[usize; 1]>>,
}

impl<'a> Specializations<'a> {
    /// Adds a newly declared specialization.
    pub fn push(&mut self, pattern: TemplatePattern<'a>) {
        self.unhashed.push(self.all.len());
        self.all.push(Specialization {
            pattern,
            terms: None,
            is_hashed: false,
        });
    }

    /// Returns the indices of the specializations that may match `args`, in ascending order.
    pub fn candidates(&mut self, args: &[TemplateArgument]) -> Vec<usize> {
        self.unhashed.retain(|&index| !self.all[index].is_hashed);

        let mut indices = self.unhashed.clone();
        if let Some(explicit) = self.explicit.get(args) {
            indices.extend(explicit);
        }
        indices.sort();
        indices
    }

    /// Notes the arguments that a specialization was found to have. An explicit one is hashed by
    /// them.
    pub fn note_arguments(&mut self, index: usize, args: &'a [TemplateArgument]) {
        let specialization = &mut self.all[index];
        if specialization.pattern.params.is_empty() && !specialization.is_hashed {
            specialization.is_hashed = true;
            self.explicit.entry(args).or_default().push(index);
        }
    }
}

//! Turns the shader's names into identifiers that are valid and unique in one scope of the host
//! language.
//!
//! ```text
//! $Globals      Globals       punctuation is dropped, or becomes `_` between words
//! Box<float>    Box_float
//! delete        delete_       a reserved word gets a `_`
//! Light         Light_2       a name that is taken gets a number
//! ```

use rustc_hash::FxHashSet;

/// A function that says whether the host language forbids a word as an identifier.
pub type IsReserved = fn(&str) -> bool;

/// The identifiers of one scope, such as the fields of a struct.
pub struct IdentifierScope {
    taken: FxHashSet<String>,
    is_reserved: IsReserved,
}

impl IdentifierScope {
    pub fn new(is_reserved: IsReserved) -> IdentifierScope {
        IdentifierScope {
            taken: FxHashSet::default(),
            is_reserved,
        }
    }

    pub fn is_taken(&self, identifier: &str) -> bool {
        self.taken.contains(identifier)
    }

    /// Returns the free identifier that is closest to `wanted`, and marks it as taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let words: Vec<&str> = wanted
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|word| !word.is_empty())
            .collect();
        let mut stem = words.join("_");
        if (self.is_reserved)(&stem) {
            stem.push('_');
        }

        let mut identifier = stem.clone();
        let mut number = 2_u32;
        while self.is_taken(&identifier) {
            identifier = format!("{stem}_{number}");
            number += 1;
        }
        self.taken.insert(identifier.clone());
        identifier
    }
}

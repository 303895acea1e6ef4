//! Keeps the names in an LLVM module unique.
//!
//! No two of a module's functions and external variables may have one name, and no two of its
//! structs may. In HLSL they can, if they are in different scopes. The later one then gets a
//! suffix, as in `struct.Light` and `struct.Light.3`.

use rustc_hash::FxHashSet;

/// The names that are taken in one of LLVM's namespaces.
#[derive(Clone, Default)]
pub struct UniqueNames {
    taken: FxHashSet<String>,
}

impl UniqueNames {
    /// Takes `name` and returns it, with a number appended if it was taken already.
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.taken.insert(name.clone()) {
            name = format!("{name}.{}", self.taken.len());
        }
        name
    }
}

//! Names that LLVM needs to differ: those of a module's functions and external variables, or of its structs.

use rustc_hash::FxHashSet;

/// The names that are taken in one of LLVM's namespaces.
#[derive(Clone, Default)]
pub struct UniqueNames(FxHashSet<String>);

impl UniqueNames {
    /// Takes `name` and returns it, with a number appended if it was taken already.
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name = format!("{name}.{}", self.0.len());
        }
        name
    }
}

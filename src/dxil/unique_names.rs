//! Names that LLVM needs to differ: those of a module's functions and external variables, or of its structs.

use rustc_hash::FxHashSet;

#[derive(Clone, Default)]
pub struct UniqueNames(FxHashSet<String>);

impl UniqueNames {
    /// `name`, with a number after it if it is taken.
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name = format!("{name}.{}", self.0.len());
        }
        name
    }
}

//! A directed graph over a function's values, for questions of reachability.
//!
//! The pass that builds a graph decides what an edge means, such as "is an operand of".

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::Value;

#[derive(Default)]
pub struct ValueGraph {
    successors: FxHashMap<Value, SmallVec<[Value; 2]>>,
}

impl ValueGraph {
    pub fn add_edge(&mut self, from: Value, to: Value) {
        self.successors.entry(from).or_default().push(to);
    }

    /// The values in `starts`, and every value that a path of edges leads to from one of them.
    pub fn reachable_from(&self, starts: Vec<Value>) -> FxHashSet<Value> {
        let mut reached = FxHashSet::default();
        let mut pending = starts;
        while let Some(value) = pending.pop() {
            if reached.insert(value)
                && let Some(successors) = self.successors.get(&value)
            {
                pending.extend(successors);
            }
        }
        reached
    }
}

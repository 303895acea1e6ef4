//! A tuple of metadata that pays for each tuple and string which is reached through it.
//!
//! Every accessor returns `None` if the operand is not what DXIL requires, or if the budget is
//! spent. So a reader is a function that returns an `Option`, and `None` means damage.

use crate::reader::bitcode::{Metadata, MetadataId, Module, Tuple, ValueId};
use crate::reader::work_budget::WorkBudget;

#[derive(Clone, Copy)]
pub struct Node<'a, 'b> {
    pub module: &'a Module,
    tuple: Tuple<'a>,
    budget: &'b WorkBudget,
}

impl<'a, 'b> Node<'a, 'b> {
    pub fn new(module: &'a Module, id: MetadataId, budget: &'b WorkBudget) -> Option<Self> {
        let tuple = module.tuple(id)?;
        budget.spend(1 + tuple.len())?;
        Some(Node {
            module,
            tuple,
            budget,
        })
    }

    /// The number of operands.
    pub fn len(self) -> usize {
        self.tuple.len()
    }

    pub fn node(self, index: usize) -> Option<Self> {
        Node::new(self.module, self.tuple.operand(index)?, self.budget)
    }

    /// An operand that is a tuple, or `Some(None)` if it is null.
    pub fn optional_node(self, index: usize) -> Option<Option<Self>> {
        if index < self.len() && self.tuple.operand(index).is_none() {
            return Some(None);
        }
        self.node(index).map(Some)
    }

    /// Reads each record in the list that an operand is. An empty list may be null.
    pub fn list<T>(self, index: usize, read: impl Fn(Self) -> Option<T>) -> Option<Vec<T>> {
        let Some(list) = self.optional_node(index)? else {
            return Some(Vec::new());
        };
        (0..list.len()).map(|row| read(list.node(row)?)).collect()
    }

    /// In a tuple of tags and values that alternate, lists each tag with the index of its value.
    pub fn tags(self) -> Option<Vec<(u32, usize)>> {
        if !self.len().is_multiple_of(2) {
            return None;
        }
        (1..self.len())
            .step_by(2)
            .map(|index| Some((self.word(index - 1)?, index)))
            .collect()
    }

    pub fn value(self, index: usize) -> Option<ValueId> {
        self.tuple.value(index)
    }

    pub fn integer(self, index: usize) -> Option<u64> {
        self.tuple.integer(index)
    }

    pub fn word(self, index: usize) -> Option<u32> {
        self.tuple.word(index)
    }

    pub fn flag(self, index: usize) -> Option<bool> {
        Some(self.integer(index)? != 0)
    }

    /// The first `N` operands, which must be words.
    pub fn words<const N: usize>(self) -> Option<[u32; N]> {
        let mut words = [0; N];
        for (index, word) in words.iter_mut().enumerate() {
            *word = self.word(index)?;
        }
        Some(words)
    }

    pub fn string(self, index: usize) -> Option<&'a str> {
        if let Metadata::String(bytes) = &self.module.metadata[self.tuple.operand(index)?] {
            self.budget.spend(bytes.len())?;
        }
        self.tuple.string(index)
    }
}

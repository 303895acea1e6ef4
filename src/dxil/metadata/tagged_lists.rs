//! The lists of optional properties that end DXIL's metadata records.
//!
//! Such a list is a flat tuple in which an `i32` tag comes before each value. Each kind of record
//! has its own tags. For a structured buffer, whose stride has the tag 1:
//!
//! ```text
//! !{i32 1, i32 16}
//! ```
//!
//! A list without properties is written as a null operand, and not as an empty tuple.

use crate::dxil::llvm::{MdNode, Module};

/// Collects the properties of one record, in the order in which they will be written.
#[derive(Default)]
pub(super) struct TaggedList {
    /// Each tag with its value.
    properties: Vec<(u32, MdNode)>,
}

impl TaggedList {
    pub fn push(&mut self, tag: u32, value: MdNode) {
        self.properties.push((tag, value));
    }

    /// Returns the list's tuple, or `None` if the list is empty.
    pub fn finish(self, module: &mut Module) -> Option<MdNode> {
        if self.properties.is_empty() {
            return None;
        }
        let mut operands = Vec::with_capacity(2 * self.properties.len());
        for (tag, value) in self.properties {
            operands.push(module.md_i32(tag));
            operands.push(value);
        }
        Some(module.md_tuple(operands))
    }
}

/// Returns a tuple of `operands`, or `None` if there are none or they are all null.
pub(super) fn optional_tuple(module: &mut Module, operands: &[Option<MdNode>]) -> Option<MdNode> {
    if operands.iter().all(Option::is_none) {
        return None;
    }
    Some(module.md_tuple(operands.iter().copied()))
}

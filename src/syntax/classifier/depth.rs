//! Bounds the depth of the syntax tree before it is built, so that the stages that recurse over the
//! tree cannot overflow their stack.
//!
//! A limit on nested brackets is not enough, because a tree also grows deep without any:
//!
//! ```text
//! a + b + c + …         - - - … x         if (a) x; else if (b) y; else …
//! ```
//!
//! A *chain* is one statement, or one item of a list, at one level of brackets. Each operator,
//! keyword or opening bracket in a chain may add a level to the tree, so those are counted. The
//! depth of a chain is at most that count plus the depth of the deepest bracket in it, and the
//! depth of a bracket is that of its deepest chain.

use super::Classifier;
use crate::base::{Result, limits};

/// An upper bound on the depth of what has been read so far inside one open bracket.
#[derive(Clone, Copy, Default)]
pub struct DepthEstimate {
    /// How many tokens of the current chain may deepen the tree.
    chain_length: u32,
    /// The greatest depth of a bracket that has closed in the current chain.
    deepest_bracket: u32,
    /// The greatest depth of a chain that has ended.
    deepest_chain: u32,
}

impl DepthEstimate {
    /// Ends the current statement or item, and starts the next.
    pub fn end_chain(&mut self) {
        self.deepest_chain = self.deepest_chain.max(self.current_chain());
        self.chain_length = 0;
        self.deepest_bracket = 0;
    }

    /// Accounts for a bracket in the current chain, which has closed with the estimate `inner`.
    pub fn add_closed_bracket(&mut self, mut inner: DepthEstimate) {
        inner.end_chain();
        self.deepest_bracket = self.deepest_bracket.max(inner.deepest_chain);
    }

    /// Returns the depth of the current chain so far.
    fn current_chain(self) -> u32 {
        self.chain_length + self.deepest_bracket
    }
}

impl Classifier<'_> {
    /// Counts the token at `index` as one more level of the current chain, and checks the limit.
    pub(super) fn lengthen_chain(&mut self, index: usize) -> Result<()> {
        self.frame.depth.chain_length += 1;
        if limits::CHAIN.allows(self.frame.depth.current_chain().into()) {
            return Ok(());
        }
        Err(limits::CHAIN.exceeded(self.tokens[index].span).into())
    }
}

//! The limit on how much the passes may grow one function.
//!
//! Inlining, unrolling and splitting can make a short shader exponentially large. Each of them pays
//! for its instructions as it goes, so such a shader ends in an error and not in exhausted memory.

use super::context::error_at;
use crate::base::{Result, limits};
use crate::ir::{Context, Loc};

/// Counts the instructions that have been added to one entry point, patch function or export.
#[derive(Default)]
pub struct ExpansionBudget {
    spent: u64,
}

impl ExpansionBudget {
    /// Counts more instructions, and gives an error at `loc` if the total is over the limit.
    pub fn spend(&mut self, cx: &Context, instructions: usize, loc: Loc) -> Result<()> {
        self.spent += instructions as u64;
        if limits::EXPANSION.allows(self.spent) {
            Ok(())
        } else {
            Err(error_at(cx, loc, limits::EXPANSION.exceeded(loc.span)))
        }
    }
}

//! Cleans up the scalar code that translation has made.
//!
//! The passes over the IR have done most of the optimization. These passes remove what only shows
//! once vectors are scalars: the components that nothing uses (`dead_code`, `narrow_loads`), and
//! the blocks and branches that have little or nothing left in them (`simplify_cfg`).
//!
//! `node_handles` then checks the handles of a work graph's nodes, which need that finished code.

mod dead_code;
mod narrow_loads;
mod node_handles;
mod simplify_cfg;

use self::dead_code::remove_dead_code;
use self::narrow_loads::narrow_raw_loads;
pub use self::node_handles::check_node_handles;
use super::builder::Builder;
use crate::target::Options;

/// Cleans up every function. Returns, for each value's index, whether the value is live.
pub fn optimize(b: &mut Builder, options: &Options) -> Vec<bool> {
    // Instructions are about to be removed, so the builder must not hand them out again.
    b.cse_clear();
    let mut live = remove_dead_code(&mut b.module);

    // Dead components can empty a branch, and a branch that goes can leave its condition dead.
    let has_branches = b
        .module
        .functions
        .iter()
        .any(|function| function.blocks.len() > 1);
    if has_branches {
        simplify_cfg::simplify_cfg(b, options.optimise);
        live = remove_dead_code(&mut b.module);
    }

    narrow_raw_loads(&mut b.module);
    live
}

//! Repeats the basic simplifications until none of them has anything left to do.
//!
//! Each simplification can uncover work for another. Here the array cannot be promoted until its
//! loop is unrolled, and the second loop cannot be unrolled until the array is promoted:
//!
//! ```text
//! int counts[3];
//! [unroll] for (int i = 0; i < 3; i++) counts[i] = i;
//! [unroll] for (int j = 0; j < counts[1]; j++) work();        ->      work();
//! ```
//!
//! 1. [Promote](promote) variables to SSA values.
//! 2. If that changed anything, or an earlier step asked for more, [partially
//!    evaluate](partial_eval) the function and go back to step 1.
//! 3. Remove [dead code](dead_code).

use super::partial_eval::{self, Callees, Settings};
use super::{dead_code, promote};
use crate::base::Result;
use crate::passes::context::PassContext;

/// Real shaders need two or three rounds. Whatever is left after this many is still correct.
const MAX_ROUNDS: usize = 16;

/// Simplifies the function, going on from where inlining or the last round left off.
pub fn run(pass: &mut PassContext) -> Result<()> {
    for _ in 0..MAX_ROUNDS {
        // Uninitialized variables have had their warnings before inlining.
        let diagnostics = None;
        let promoted_any = promote::run(pass.cx, pass.function, pass.capabilities, diagnostics)?;
        if !promoted_any && !pass.needs_simplifying {
            break;
        }
        evaluate(pass)?;
    }
    pass.needs_simplifying = false;
    dead_code::remove(pass);
    Ok(())
}

/// Simplifies the function again, for a pass that has just edited it.
pub fn resimplify(pass: &mut PassContext) -> Result<()> {
    pass.needs_simplifying = true;
    run(pass)
}

/// Cleans up after the last passes, if they changed anything. Nothing is promoted, because those
/// passes have put arrays in memory on purpose.
pub fn clean_up(pass: &mut PassContext) -> Result<()> {
    if pass.needs_simplifying {
        evaluate(pass)?;
        dead_code::remove(pass);
    }
    Ok(())
}

/// Replaces the function with its partially evaluated copy.
fn evaluate(pass: &mut PassContext) -> Result<()> {
    let settings = Settings {
        capabilities: pass.capabilities,
        fast_math: pass.options.optimise,
    };
    // Every call has been inlined already.
    let callees = Callees::default();
    let evaluated =
        partial_eval::run(pass.cx, pass.function, &callees, settings, &mut pass.budget)?;
    *pass.function = evaluated.function;
    pass.needs_simplifying = evaluated.needs_simplifying;
    pass.capped_loops.extend(evaluated.capped_loops);
    Ok(())
}

//! Repeats promotion, folding, pruning, unrolling and value numbering until they have nothing left to give each other.

use super::copy::{self, Policy};
use super::{Unit, dead_code, promote};
use crate::base::{Arena, Result};

/// Real shaders settle in two or three. Whatever is left after these is still correct.
const ROUNDS: usize = 16;

/// Goes on from where inlining, or the last round, left off.
pub fn run(unit: &mut Unit) -> Result<()> {
    for _ in 0..ROUNDS {
        if !promote::run(unit.cx, unit.function, unit.options.target, None)? && !unit.unsettled {
            break;
        }
        copy(unit)?;
    }
    unit.unsettled = false;
    dead_code::remove(unit);
    Ok(())
}

/// Starts again after an edit.
pub fn settle(unit: &mut Unit) -> Result<()> {
    unit.unsettled = true;
    run(unit)
}

/// Cleans up after the last edits, if there were any, and leaves in memory what is there.
pub fn finish(unit: &mut Unit) -> Result<()> {
    if unit.unsettled {
        copy(unit)?;
        dead_code::remove(unit);
    }
    Ok(())
}

fn copy(unit: &mut Unit) -> Result<()> {
    let policy = Policy::new(unit.options, unit.options.optimise);
    let copy = copy::run(
        unit.cx,
        &Arena::default(),
        unit.function,
        policy,
        &mut unit.budget,
    )?;
    *unit.function = copy.function;
    unit.unsettled = copy.unsettled;
    unit.capped_loops.extend(copy.capped_loops);
    Ok(())
}

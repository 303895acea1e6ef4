//! Repeats promotion, folding, pruning, unrolling and value numbering until they have nothing left to give each other.

use super::copy::{self, Arithmetic};
use super::{Unit, dead_code, promote};
use crate::base::{Arena, Result};

/// Real shaders settle in two or three. Whatever is left after these is still correct.
const ROUNDS: usize = 16;

pub fn settle(unit: &mut Unit) -> Result<()> {
    promote::run(unit.cx, unit.function, unit.options.target, None);
    for _ in 0..ROUNDS {
        let again = once(unit)?;
        if !promote::run(unit.cx, unit.function, unit.options.target, None) && !again {
            break;
        }
    }
    dead_code::remove(unit.cx, unit.function);
    Ok(())
}

/// Cleans up after an edit, and leaves in memory what is there.
pub fn tidy(unit: &mut Unit) -> Result<()> {
    once(unit)?;
    dead_code::remove(unit.cx, unit.function);
    Ok(())
}

/// Whether another round would find more.
fn once(unit: &mut Unit) -> Result<bool> {
    let arithmetic = if unit.options.optimise { Arithmetic::Relaxed } else { Arithmetic::Exact };
    let copy = copy::run(unit.cx, &Arena::default(), unit.function, arithmetic, &mut unit.budget)?;
    *unit.function = copy.function;
    Ok(copy.unsettled)
}

//! A limit on the work that reading one input may take.
//!
//! Stored formats share their pieces: any number of records may refer to one long string or list.
//! A reader that followed every reference could take quadratic time and memory. So it pays for each
//! byte and each item that it visits, from a budget that is proportional to the input's size.

use std::cell::Cell;

/// How often the average byte or item may be visited. Real shaders stay far below this.
const VISITS_PER_ITEM: usize = 64;

/// The work that any input may take, however small it is.
const BASIC_ALLOWANCE: usize = 1 << 18;

pub struct WorkBudget {
    remaining: Cell<usize>,
}

impl WorkBudget {
    /// The budget for an input with this many bytes or items.
    pub fn for_size(size: usize) -> WorkBudget {
        let allowance = size.saturating_mul(VISITS_PER_ITEM);
        WorkBudget {
            remaining: Cell::new(allowance.saturating_add(BASIC_ALLOWANCE)),
        }
    }

    /// Pays for visiting this many bytes or items. Returns `None` if too little is left.
    pub fn spend(&self, amount: usize) -> Option<()> {
        self.remaining
            .set(self.remaining.get().checked_sub(amount)?);
        Some(())
    }
}

//! Keeps the outputs of compiles, so that equal permutations go through the back end once.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::FxHashMap;

use crate::base::{Diagnostics, Fingerprint};
use crate::driver::Product;

/// The most memory that the products keep, in bytes. Beyond that, all of them are dropped.
const MOST_BYTES: usize = 16 << 20;

/// About how much memory an entry takes besides its product's buffers.
const ENTRY_BYTES: usize = 512;

/// What the back end gives: a product unless there is an error, and its diagnostics.
type BackEndResult = (Option<Product>, Diagnostics);

/// The place for one result. It holds `None` after a failure, which is not kept.
type Slot = Arc<OnceLock<Option<BackEndResult>>>;

/// Whether a compile's product was made for it, or was that of an equal compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    #[default]
    Made,
    Reused,
}

/// The results of the back end, by a fingerprint of all that it reads.
#[derive(Default)]
pub struct Products(Mutex<Table>);

#[derive(Default)]
struct Table {
    slots: FxHashMap<Fingerprint, Slot>,
    size: usize,
}

impl Products {
    /// Returns the result that is kept under `key`, or else that of `back_end`. If another thread
    /// is working on the same key, this waits for it.
    pub fn get_or_make(
        &self,
        key: Fingerprint,
        back_end: impl Fn() -> BackEndResult,
    ) -> (BackEndResult, Reuse) {
        let slot = Arc::clone(self.table().slots.entry(key).or_default());
        let mut made = None;
        let kept = slot.get_or_init(|| {
            let result = made.insert(back_end());
            let size = result.0.as_ref().map_or(0, Product::size);
            self.count(ENTRY_BYTES + size + result.1.size());
            // An error may point into a root signature's text, whose place is no part of the key.
            result.0.is_some().then(|| result.clone())
        });
        match (made, kept) {
            (Some(result), _) => (result, Reuse::Made),
            (None, Some(result)) => (result.clone(), Reuse::Reused),
            (None, None) => (back_end(), Reuse::Made),
        }
    }

    pub fn clear(&self) {
        *self.table() = Table::default();
    }

    /// Counts a new entry of this size against the bound.
    fn count(&self, size: usize) {
        let mut table = self.table();
        table.size += size;
        if table.size > MOST_BYTES {
            *table = Table::default();
        }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

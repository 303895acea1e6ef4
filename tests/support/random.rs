//! Seeded random choices for the tests that generate shaders. A seed gives the same choices on
//! every machine, so a failure can be repeated.

use std::env;
use std::ops::Range;

/// Random choices from the SplitMix64 generator, for any type that holds its 64 bits of state.
pub trait Random {
    /// Returns the generator's state, which starts as the seed.
    fn state(&mut self) -> &mut u64;

    /// Returns a number in `0..end`.
    fn below(&mut self, end: usize) -> usize {
        let state = self.state();
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);

        let mut bits = *state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        (bits % end as u64) as usize
    }

    /// Returns `true` about once in `count` calls.
    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// Returns one of the choices.
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Returns the items in a random order, by the Fisher-Yates shuffle.
    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in 1..items.len() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}

/// A bare seed is a generator too.
impl Random for u64 {
    fn state(&mut self) -> &mut u64 {
        self
    }
}

/// Returns the seeds that an environment variable asks for, as a count or as a range such as
/// `100..200`. Returns `default` if the variable is not set.
pub fn seeds(variable: &str, default: Range<u64>) -> Range<u64> {
    let Ok(text) = env::var(variable) else {
        return default;
    };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    match (start.parse(), end.parse()) {
        (Ok(start), Ok(end)) => start..end,
        _ => panic!("{variable} must be a count or a range"),
    }
}

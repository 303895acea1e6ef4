//! Generates the random numbers that fill a shader's inputs. A seed always gives the same numbers.

use std::ops::Range;

use half::f16;
use measure::job::Bytes;

use crate::interface::{Interface, WordType};

/// The number of seeds with which each shader runs.
pub const SEED_COUNT: usize = 4;

/// One row for each seed. The columns are the range of its floats and the range of its integers.
/// Integers are small, because most are counts, sizes and indices.
const RANGES: [(Range<f32>, Range<u32>); SEED_COUNT] = [
    (0.0..1.0, 0..4),
    (0.0..1.0, 8..32),
    (-1.0..2.0, 0..2),
    (0.0..4.0, 1..64),
];

/// The number of descriptors that an unbounded array gets.
pub const UNBOUNDED_ARRAY_LENGTH: u32 = 4;

/// A nudge moves a float up or down by at most half of this share: two parts in a million.
const NUDGE_SPAN: f32 = 4e-6;

/// The source of all the values for one run.
pub struct ValueGenerator {
    random: fastrand::Rng,
    /// The source of the nudges, if the floats of this run are nudged. It is separate from
    /// `random`, so that a nudged run starts from the same values as a plain one.
    nudges: Option<fastrand::Rng>,
    floats: Range<f32>,
    integers: Range<u32>,
    /// Whether buffers and textures of plain `uint`s get the bits of floats. Such resources often
    /// hold packed values, so every other seed does this.
    pub puts_floats_in_raw_data: bool,
}

impl ValueGenerator {
    /// `seed` must be less than [`SEED_COUNT`].
    pub fn new(interface: &Interface, seed: usize, nudge_seed: Option<u64>) -> ValueGenerator {
        let (floats, mut integers) = RANGES[seed].clone();

        // Any integer may be an index into an unbounded array, so none may be past its end.
        let mut bindings = interface.bindings.values();
        if bindings.any(|binding| binding.count.is_none()) {
            integers = integers.start.min(1)..integers.end.min(UNBOUNDED_ARRAY_LENGTH);
        }
        ValueGenerator {
            random: fastrand::Rng::with_seed(seed as u64),
            nudges: nudge_seed.map(fastrand::Rng::with_seed),
            floats,
            integers,
            puts_floats_in_raw_data: seed % 2 == 1,
        }
    }

    /// Returns one random word for each of these types.
    pub fn fill(&mut self, word_types: &[WordType]) -> Bytes {
        let mut bytes = Vec::new();
        for word_type in word_types {
            match word_type {
                WordType::Float => bytes.extend(self.float().to_le_bytes()),
                WordType::HalfPair => {
                    bytes.extend(f16::from_f32(self.float()).to_le_bytes());
                    bytes.extend(f16::from_f32(self.float()).to_le_bytes());
                }
                WordType::Signed | WordType::Unsigned => {
                    bytes.extend(self.random.u32(self.integers.clone()).to_le_bytes());
                }
            }
        }
        Bytes(bytes)
    }

    fn float(&mut self) -> f32 {
        let Range { start, end } = self.floats;
        let value = start + self.random.f32() * (end - start);
        match &mut self.nudges {
            Some(nudges) => value * (1.0 + (nudges.f32() - 0.5) * NUDGE_SPAN),
            None => value,
        }
    }
}

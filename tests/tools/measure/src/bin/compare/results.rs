//! Turns what the runner prints into a flat list of typed words, and compares words between runs.

use std::collections::BTreeMap;
use std::fmt;

use half::f16;
use measure::job::Bytes;

use crate::inputs::Inputs;
use crate::interface::WordType;

// How far apart two floats may be, as a share of the larger. Both compilers reorder arithmetic.
const FLOAT_TOLERANCE: f32 = 1e-3;
const HALF_TOLERANCE: f32 = 1e-2;

/// Floats that are nearer to zero than this get the tolerance of this value.
const LEAST_MAGNITUDE: f32 = 0.1;

/// One word that the shader could write, before and after a run.
#[derive(Clone, Copy)]
pub struct ResultWord {
    ty: WordType,
    before: u32,
    after: u32,
}

impl ResultWord {
    /// Returns whether the run changed the word. A store of the same value does not show.
    pub fn is_written(self) -> bool {
        self.before != self.after
    }

    pub fn is_identical(self, other: ResultWord) -> bool {
        self.after == other.after
    }

    /// Returns whether two results are within the tolerance of their type. Integers have none.
    pub fn is_near(self, other: ResultWord) -> bool {
        match self.ty {
            WordType::Float => are_near(self.float(), other.float(), FLOAT_TOLERANCE),
            WordType::HalfPair => {
                let [low, high] = self.halves();
                let [other_low, other_high] = other.halves();
                are_near(low, other_low, HALF_TOLERANCE)
                    && are_near(high, other_high, HALF_TOLERANCE)
            }
            WordType::Signed | WordType::Unsigned => self.is_identical(other),
        }
    }

    fn float(self) -> f32 {
        f32::from_bits(self.after)
    }

    fn halves(self) -> [f32; 2] {
        let low = f16::from_bits(self.after as u16);
        let high = f16::from_bits((self.after >> 16) as u16);
        [low.to_f32(), high.to_f32()]
    }
}

impl fmt::Display for ResultWord {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.ty {
            WordType::Float => write!(f, "{:?}", self.float()),
            WordType::HalfPair => write!(f, "{:?}", self.halves()),
            WordType::Signed | WordType::Unsigned => write!(f, "{:#x}", self.after),
        }
    }
}

/// Any NaN is near any other NaN, and an infinity is near only itself.
fn are_near(a: f32, b: f32, tolerance: f32) -> bool {
    if !a.is_finite() || !b.is_finite() {
        return a == b || (a.is_nan() && b.is_nan());
    }
    let magnitude = a.abs().max(b.abs()).max(LEAST_MAGNITUDE);
    (a - b).abs() <= tolerance * magnitude
}

/// Lists every word that the shader could write, one resource after another. `contents` is what the
/// runner printed: the bytes of each element of each resource.
pub fn collect_words(inputs: &Inputs, contents: &BTreeMap<String, Vec<Bytes>>) -> Vec<ResultWord> {
    let mut words = Vec::new();
    for (name, data) in &inputs.writable {
        let Some(elements) = contents.get(name) else {
            continue;
        };
        let initial_words = to_words(&data.initial_bytes);
        let final_words = elements.iter().flat_map(|element| to_words(element));
        for (&ty, (before, after)) in data.word_types.iter().zip(initial_words.zip(final_words)) {
            words.push(ResultWord { ty, before, after });
        }
    }
    words
}

fn to_words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    let (chunks, _) = bytes.as_chunks();
    chunks.iter().copied().map(u32::from_le_bytes)
}

/// Names the word at an index of the list that [`collect_words`] returns.
pub fn describe_index(inputs: &Inputs, mut index: usize) -> String {
    for (name, data) in &inputs.writable {
        if index < data.word_types.len() {
            return format!("word {index} of {name}");
        }
        index -= data.word_types.len();
    }
    unreachable!("the index is that of a word")
}

/// Returns whether any two runs wrote clearly different values to one word. If none did, the
/// shader's results do not depend on its inputs, and agreement shows little.
pub fn vary_between(runs: &[Vec<ResultWord>]) -> bool {
    for (index, later_run) in runs.iter().enumerate() {
        for earlier_run in &runs[..index] {
            for (&earlier, &later) in earlier_run.iter().zip(later_run) {
                if earlier.is_written() && later.is_written() && !earlier.is_near(later) {
                    return true;
                }
            }
        }
    }
    false
}

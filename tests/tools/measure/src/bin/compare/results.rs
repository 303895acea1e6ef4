//! The words that a run leaves, and how two runs differ.

use std::collections::BTreeMap;
use std::fmt;

use half::f16;
use measure::job::Bytes;

use crate::inputs::Inputs;
use crate::interface::Kind;

/// How far apart floats may be, as a share of the larger or of 0.1. Both compilers reorder arithmetic.
const TOLERANCE: f32 = 1e-3;
const HALF_TOLERANCE: f32 = 1e-2;

#[derive(Clone, Copy)]
pub struct Word {
    kind: Kind,
    before: u32,
    after: u32,
}

impl Word {
    pub fn is_written(self) -> bool {
        self.before != self.after
    }

    pub fn is_identical(self, other: Word) -> bool {
        self.after == other.after
    }

    pub fn is_near(self, other: Word) -> bool {
        let is_near = |a: f32, b: f32, tolerance: f32| {
            let is_finite = a.is_finite() && b.is_finite();
            a == b
                || a.is_nan() && b.is_nan()
                || is_finite && (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(0.1)
        };
        match self.kind {
            Kind::Float => is_near(
                f32::from_bits(self.after),
                f32::from_bits(other.after),
                TOLERANCE,
            ),
            Kind::Halves => self
                .halves()
                .into_iter()
                .zip(other.halves())
                .all(|(a, b)| is_near(a, b, HALF_TOLERANCE)),
            Kind::Signed | Kind::Unsigned => self.is_identical(other),
        }
    }

    fn halves(self) -> [f32; 2] {
        [0, 16].map(|shift| f16::from_bits((self.after >> shift) as u16).to_f32())
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            Kind::Float => write!(f, "{:?}", f32::from_bits(self.after)),
            Kind::Halves => write!(f, "{:?}", self.halves()),
            Kind::Signed | Kind::Unsigned => write!(f, "{:#x}", self.after),
        }
    }
}

/// Every word that the shader could write, one resource after another.
pub fn words(inputs: &Inputs, left: &BTreeMap<String, Vec<Bytes>>) -> Vec<Word> {
    let read = |bytes: &[u8]| {
        bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect::<Vec<_>>()
    };
    let mut words = Vec::new();
    for (name, writable) in &inputs.writable {
        let after = left
            .get(name)
            .into_iter()
            .flatten()
            .flat_map(|element| read(&element.0));
        let all = writable.kinds.iter().zip(read(&writable.before)).zip(after);
        words.extend(all.map(|((&kind, before), after)| Word {
            kind,
            before,
            after,
        }));
    }
    words
}

/// Names the word at that index of [`words`].
pub fn place(inputs: &Inputs, mut index: usize) -> String {
    for (name, writable) in &inputs.writable {
        match index.checked_sub(writable.kinds.len()) {
            Some(rest) => index = rest,
            None => return format!("word {index} of {name}"),
        }
    }
    unreachable!("the index is that of a word")
}

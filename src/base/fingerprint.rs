//! Hashes that are long enough to stand for the contents from which they were made.

use std::hash::Hash;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// A 128-bit hash, which the caches use as a key. Contents that differ by accident never share one
/// in practice. It is no defence against a source that was built to collide with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

impl Fingerprint {
    pub fn of(value: impl Hash) -> Fingerprint {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        Fingerprint(hasher.digest128())
    }

    pub fn of_bytes(bytes: &[u8]) -> Fingerprint {
        Fingerprint(xxh3_128(bytes))
    }

    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }
}

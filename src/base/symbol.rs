//! Interned text: identifiers and the spellings of literals.

use std::hash::BuildHasher;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Arena, Id};

/// Equal text has one symbol, so an `IdMap` keyed by symbols answers what a name means without hashing it again.
pub type Symbol = Id<Spelling>;

/// Where a symbol's text lies in the shared buffer.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    start: u32,
    end: u32,
}

#[derive(Default)]
pub struct Symbols {
    text: String,
    spellings: Arena<Spelling>,
    table: HashTable<(u64, Symbol)>,
}

/// The text itself if it fits in seven bytes, as most does, with its length above it. Otherwise a hash with the top bit set.
#[inline]
fn key(text: &[u8]) -> u64 {
    let length = text.len();
    let bytes = match (text.first_chunk(), text.last_chunk()) {
        _ if length > 7 => return FxBuildHasher.hash_one(text) | LONG,
        (Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
        }
        _ => text.iter().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
    };
    bytes | (length as u64) << 56
}

const LONG: u64 = 1 << 63;

impl Symbols {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let key = key(text.as_bytes());
        let is_it = |&(known, symbol): &(u64, Symbol)| known == key && (key & LONG == 0 || &self[symbol] == text);
        match self.table.find(FxBuildHasher.hash_one(key), is_it) {
            Some(&(_, symbol)) => symbol,
            None => self.add(key, text),
        }
    }

    #[inline(never)]
    fn add(&mut self, key: u64, text: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let symbol = self.spellings.push(Spelling { start, end: self.text.len() as u32 });
        self.table.insert_unique(FxBuildHasher.hash_one(key), (key, symbol), |(key, _)| FxBuildHasher.hash_one(key));
        symbol
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        let Spelling { start, end } = self.spellings[symbol];
        &self.text[start as usize..end as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_share_a_symbol_only_when_they_are_equal() {
        let spell = |length: usize, bits: usize| (0..length).map(|at| ['\0', 'a'][bits >> at & 1]).collect::<String>();
        let texts: Vec<String> =
            (0..11).flat_map(|length| (0..1 << length).map(move |bits| spell(length, bits))).collect();
        let mut symbols = Symbols::default();
        for (index, text) in texts.iter().enumerate().chain(texts.iter().enumerate()) {
            assert_eq!(symbols.intern(text).index(), index);
        }
    }
}

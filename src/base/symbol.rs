//! Interned text: identifiers and the spellings of literals.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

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

impl Spelling {
    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct Symbols {
    text: String,
    spellings: Arena<Spelling>,
    table: HashTable<(u64, Symbol)>,
}

/// The longest text that is its own key. The key of a longer one is a hash with the top bit set.
const SHORT: usize = 7;

/// The bytes of a short text, with its length above them.
#[inline]
fn short_key(text: &[u8]) -> u64 {
    let length = text.len();
    let bytes = match (text.first_chunk(), text.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first))
                | u64::from(u32::from_le_bytes(last)) << (8 * (length - 4))
        }
        _ if length == 0 => 0,
        _ => u64::from(u32::from_le_bytes([
            text[0],
            text[length / 2],
            text[length - 1],
            0,
        ])),
    };
    bytes | (length as u64) << 56
}

impl Default for Symbols {
    /// With room for the predefined macros and a small shader.
    fn default() -> Symbols {
        const FIRST: usize = 200;
        Symbols {
            text: String::with_capacity(8 * FIRST),
            spellings: Arena::with_capacity(FIRST),
            table: HashTable::with_capacity(FIRST),
        }
    }
}

impl Symbols {
    pub fn count(&self) -> usize {
        self.spellings.len()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        if text.len() > SHORT {
            return self.intern_long(text);
        }
        self.find_or_add(short_key(text.as_bytes()), text, |_, _| true)
    }

    #[inline(never)]
    fn intern_long(&mut self, text: &str) -> Symbol {
        let is_it = |this: &Self, symbol| {
            &this.text.as_bytes()[this.spellings[symbol].range()] == text.as_bytes()
        };
        self.find_or_add(
            FxBuildHasher.hash_one(text.as_bytes()) | 1 << 63,
            text,
            is_it,
        )
    }

    #[inline]
    fn find_or_add(
        &mut self,
        key: u64,
        text: &str,
        is_it: impl Fn(&Self, Symbol) -> bool,
    ) -> Symbol {
        match self
            .table
            .find(FxBuildHasher.hash_one(key), |&(known, symbol)| {
                known == key && is_it(self, symbol)
            }) {
            Some(&(_, symbol)) => symbol,
            None => self.add(key, text),
        }
    }

    #[inline(never)]
    fn add(&mut self, key: u64, text: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let symbol = self.spellings.push(Spelling {
            start,
            end: self.text.len() as u32,
        });
        self.table
            .insert_unique(FxBuildHasher.hash_one(key), (key, symbol), |(key, _)| {
                FxBuildHasher.hash_one(key)
            });
        symbol
    }
}

impl Index<Symbol> for Symbols {
    type Output = str;

    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.spellings[symbol].range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_share_a_symbol_only_when_they_are_equal() {
        let spell = |length: usize, bits: usize| {
            (0..length)
                .map(|at| ['\0', 'a'][bits >> at & 1])
                .collect::<String>()
        };
        let texts: Vec<String> = (0..11)
            .flat_map(|length| (0..1 << length).map(move |bits| spell(length, bits)))
            .collect();
        let mut symbols = Symbols::default();
        for (index, text) in texts.iter().enumerate().chain(texts.iter().enumerate()) {
            assert_eq!(symbols.intern(text).index(), index);
        }
    }
}

//! Interns text: each identifier, and the spelling of each literal, becomes a small number.
//!
//! The lexer interns every word of every header, so the lookup is made cheap. The table holds a
//! 64-bit *key* for each symbol. Most words have at most seven bytes, and such a word is packed
//! into its key, so comparing keys is comparing words. Only a longer word has a hash for its key,
//! and must then be compared with the stored text.

use std::hash::BuildHasher;
use std::ops::{Index, Range};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Arena, Id};

/// Equal texts have one symbol. Symbols are numbered from 0, so an `IdMap` with symbols for keys
/// finds what a name means without hashing it again.
pub type Symbol = Id<Spelling>;

/// Where a symbol's text lies in the buffer that all symbols share.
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

/// The symbols of one compile, and perhaps of those before it. So no output may depend on a
/// symbol's number. Indexing it with a symbol gives the text.
#[derive(Clone)]
pub struct Symbols {
    /// The texts of all the symbols, one after another.
    text: String,
    spellings: Arena<Spelling>,
    /// Each symbol with its key. The table hashes the key, even if that is a hash already.
    table: HashTable<(u64, Symbol)>,
}

/// The length of the longest text that is packed into its key.
const LONGEST_PACKED: usize = 7;

/// This bit is set in each key that is a hash, and in no packed key.
const HASHED: u64 = 1 << 63;

/// Packs a short text into the low seven bytes, with its length in the highest. It reads fixed
/// pieces that may overlap, which is faster than a copy of variable length.
#[inline]
fn packed_key(text: &[u8]) -> u64 {
    let length = text.len();
    let bytes = if let Some(&first_four) = text.first_chunk()
        && let Some(&last_four) = text.last_chunk()
    {
        let low = u64::from(u32::from_le_bytes(first_four));
        let high = u64::from(u32::from_le_bytes(last_four));
        // The last four bytes go to their own positions. Where the pieces overlap they hold the
        // same bytes, so the `|` changes nothing.
        low | high << (8 * (length - 4))
    } else if length > 0 {
        // The first, middle and last bytes are all that a text of up to three has.
        u64::from(u32::from_le_bytes([
            text[0],
            text[length / 2],
            text[length - 1],
            0,
        ]))
    } else {
        0
    };
    bytes | (length as u64) << 56
}

impl Default for Symbols {
    fn default() -> Symbols {
        /// This is enough for the predefined macros and a small shader.
        const INITIAL_COUNT: usize = 200;
        Symbols {
            text: String::with_capacity(8 * INITIAL_COUNT),
            spellings: Arena::with_capacity(INITIAL_COUNT),
            table: HashTable::with_capacity(INITIAL_COUNT),
        }
    }
}

impl Symbols {
    /// How many symbols there are.
    pub fn count(&self) -> usize {
        self.spellings.len()
    }

    /// About how much memory the table holds, in bytes.
    pub fn size(&self) -> usize {
        self.text.capacity() + self.count() * size_of::<Spelling>() + self.table.allocation_size()
    }

    /// Whether `text`, which must have at most seven bytes, has a symbol.
    pub fn has_short(&self, text: &str) -> bool {
        debug_assert!(text.len() <= LONGEST_PACKED);
        let key = packed_key(text.as_bytes());
        let is_match = |&(known, _): &(u64, Symbol)| known == key;
        self.table
            .find(FxBuildHasher.hash_one(key), is_match)
            .is_some()
    }

    /// The symbol of `text`, which is made if the text is new.
    pub fn intern(&mut self, text: &str) -> Symbol {
        if text.len() > LONGEST_PACKED {
            return self.intern_long(text);
        }
        let key = packed_key(text.as_bytes());
        match self
            .table
            .find(FxBuildHasher.hash_one(key), |&(known, _)| known == key)
        {
            Some(&(_, symbol)) => symbol,
            None => self.add(key, text),
        }
    }

    // This and `add` stay out of line, so that the usual path through `intern` needs few registers.
    #[inline(never)]
    fn intern_long(&mut self, text: &str) -> Symbol {
        let key = FxBuildHasher.hash_one(text.as_bytes()) | HASHED;
        let is_match = |&(known, symbol): &(u64, Symbol)| {
            known == key && &self.text.as_bytes()[self.spellings[symbol].range()] == text.as_bytes()
        };
        match self.table.find(FxBuildHasher.hash_one(key), is_match) {
            Some(&(_, symbol)) => symbol,
            None => self.add(key, text),
        }
    }

    /// Makes the symbol for a text that is not in the table yet.
    #[inline(never)]
    fn add(&mut self, key: u64, text: &str) -> Symbol {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let end = self.text.len() as u32;
        let symbol = self.spellings.push(Spelling { start, end });
        let hash = |(key, _): &(u64, Symbol)| FxBuildHasher.hash_one(key);
        let entry = (key, symbol);
        self.table.insert_unique(hash(&entry), entry, hash);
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
        // Every text of up to ten characters that are NUL or `a`, since a key is padded with zeros.
        let mut texts: Vec<String> = Vec::new();
        for length in 0..=10 {
            for bits in 0..1 << length {
                texts.push((0..length).map(|at| ['\0', 'a'][bits >> at & 1]).collect());
            }
        }
        let mut symbols = Symbols::default();
        for _round in 0..2 {
            for (index, text) in texts.iter().enumerate() {
                assert_eq!(symbols.intern(text).index(), index);
            }
        }
    }
}

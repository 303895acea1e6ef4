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
    table: HashTable<(Symbol, u32)>,
}

impl Symbols {
    pub fn intern(&mut self, text: &str) -> Symbol {
        // The table keeps half of each hash, so growing it reads no text.
        let spread = |half: u32| u64::from(half) << 32 | u64::from(half);
        let hash = FxBuildHasher.hash_one(text.as_bytes()) as u32;
        if let Some(&(symbol, _)) = self.table.find(spread(hash), |&(known, half)| half == hash && &self[known] == text)
        {
            return symbol;
        }
        let start = self.text.len() as u32;
        self.text.push_str(text);
        let symbol = self.spellings.push(Spelling { start, end: self.text.len() as u32 });
        self.table.insert_unique(spread(hash), (symbol, hash), |&(_, half)| spread(half));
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

//! Finds the places in a file's tokens at which another compile could resume, and fingerprints all
//! the tokens before each.
//!
//! An engine's shaders begin with the same headers, and so with the same tokens:
//!
//! ```text
//! sky.hlsl:   struct Camera {…};  float3 fog() {…}  float4 sky() {…}
//! sea.hlsl:   struct Camera {…};  float3 fog() {…}  float4 sea() {…}
//!                               ^ A               ^ B              ^ C and D
//! ```
//!
//! Both files have the checkpoints A and B, with equal fingerprints. A fingerprint covers what the
//! parser reads: the kind and the spelling of each token, and each `#pragma pack_matrix`. It does
//! not cover comments, macros, or the files in which the tokens were written.
//!
//! A checkpoint is meant to lie between two declarations of the file's own level. That is only
//! guessed here, from the braces. A wrong guess costs time and nothing else, because the tokens
//! before such a checkpoint do not parse.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64;

use super::token::{Token, TokenKind};
use super::{Preprocessed, pack_matrix_pragmas};
use crate::base::{Fingerprint, Symbol, Symbols};

/// The least number of tokens from one checkpoint to the next. To parse and check fewer takes less
/// time than to resume.
const SPACING: usize = 256;

/// A place between two tokens.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    pub tokens_before: usize,
    /// The fingerprint of all those tokens.
    pub fingerprint: Fingerprint,
}

/// A hash of the text of each symbol. Unlike a symbol's number, it is the same in every table of
/// symbols.
#[derive(Default)]
pub struct SpellingHashes(Vec<u64>);

impl SpellingHashes {
    /// Adds the hashes of the symbols that are new since the last call, and returns all of them.
    fn update(&mut self, symbols: &Symbols) -> &[u64] {
        for index in self.0.len()..symbols.count() {
            self.0.push(xxh3_64(symbols[Symbol::new(index)].as_bytes()));
        }
        &self.0
    }
}

/// Returns the checkpoints of a file in order. The last is at the end of the file. `context` goes
/// into every fingerprint, and stands for whatever else the reader of the tokens depends on.
pub fn checkpoints(
    file: &Preprocessed,
    context: Fingerprint,
    symbols: &Symbols,
    spellings: &mut SpellingHashes,
) -> Vec<Checkpoint> {
    let spellings = spellings.update(symbols);
    let pragmas = pack_matrix_pragmas(&file.pragmas);
    let mut pragmas = pragmas.iter().peekable();

    let mut checkpoints = Vec::new();
    let mut start = 0;
    let mut fingerprint = context;
    let mut words: Vec<[u8; 8]> = Vec::new();
    loop {
        let end = start + length_to_checkpoint(&file.tokens[start..]);

        // Each fingerprint is made of the one before it and of the tokens since.
        words.clear();
        words.extend(fingerprint.to_bytes().as_chunks().0);
        words.extend(file.tokens[start..end].iter().map(|token| {
            let kind = FxBuildHasher.hash_one(token.kind);
            (kind ^ spellings[token.symbol.index()]).to_le_bytes()
        }));
        fingerprint = Fingerprint::of_bytes(words.as_flattened());
        while let Some(pragma) = pragmas.next_if(|pragma| pragma.tokens_before < end) {
            fingerprint = Fingerprint::of((fingerprint, pragma));
        }

        checkpoints.push(Checkpoint {
            tokens_before: end,
            fingerprint,
        });
        if end == file.tokens.len() {
            return checkpoints;
        }
        start = end;
    }
}

/// Counts the tokens up to the next checkpoint. They must start between two declarations.
fn length_to_checkpoint(tokens: &[Token]) -> usize {
    let mut open_braces = 0isize;
    for (index, token) in tokens.iter().enumerate() {
        open_braces += isize::from(matches!(token.kind, TokenKind::OpenBrace));
        open_braces -= isize::from(matches!(token.kind, TokenKind::CloseBrace));
        if open_braces == 0 && index >= SPACING && ends_declaration(&tokens[index..]) {
            return index + 1;
        }
    }
    tokens.len()
}

/// Guesses whether the first of `tokens`, which is outside all braces, ends a declaration.
fn ends_declaration(tokens: &[Token]) -> bool {
    let [token, next, after_next, ..] = tokens else {
        return false;
    };
    let is_separator = |token: &Token| {
        matches!(
            token.kind,
            TokenKind::Semicolon | TokenKind::Comma | TokenKind::Equals
        )
    };
    match token.kind {
        // The effects framework has semicolons inside a declaration: `float x <int a = 1;>;`.
        TokenKind::Semicolon => next.starts_line(),
        // A function ends with its brace, but `struct S {…};` and `struct S {…} s;` go on.
        TokenKind::CloseBrace => !is_separator(next) && !is_separator(after_next),
        _ => false,
    }
}

//! Keeps files that have been decoded and lexed, for later compiles that read the same bytes.
//!
//! A file is still read each time, since it may have changed. What is saved is the decoding and the
//! lexing. Both depend on nothing but the bytes, so no macro can make an entry stale.
//!
//! The lexer cannot run ahead over a whole file, because a directive decides how its own line is
//! read and which lines are skipped. So tokens are kept in *runs*. A run holds what the lexer gives
//! from one position on, up to and including the next `#` or the end of the file.
//!
//! The file of predefined macros has only definitions, so for it the table of macros is kept.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::predefined::{MacroSettings, PredefinedMacros};
use crate::base::{Fingerprint, Id, SourceFile, Symbols};
use crate::syntax::lexer::{Lexer, LexerPosition};
use crate::syntax::token::Token;

/// Tokens whose spans are offsets in their file. Only the last is a `#` or the end of the file.
pub type TokenRun = Arc<[Token]>;

/// The latest contents of each path. The tokens belong to one table of symbols, so the cache must
/// always be used with that table.
#[derive(Default)]
pub struct FileCache {
    /// The key is a path as it was spelled, because messages show that.
    files: IndexMap<OsString, CachedFile, FxBuildHasher>,
    predefined: FxHashMap<MacroSettings, PredefinedMacros>,
    /// The memory of all that has ever been added, in bytes.
    size: usize,
    /// About how many tokens the latest compile has needed room for.
    pub(super) last_token_count: usize,
}

/// The contents of one path.
pub struct CachedFile {
    fingerprint: Fingerprint,
    source: Arc<SourceFile>,
    lexing: Lexing,
}

/// Whether a file's tokens are kept.
enum Lexing {
    /// Not yet, since most files that have been loaded once are never loaded again.
    LoadedOnce,
    Kept(FxHashMap<LexerPosition, TokenRun>),
    /// Never, since the lexer has a diagnostic for the file.
    HasDiagnostic,
}

impl FileCache {
    /// Returns the entry and the text of a file whose bytes have just been read.
    pub(super) fn load(&mut self, path: &Path, bytes: &[u8]) -> (Id<CachedFile>, Arc<SourceFile>) {
        let fingerprint = Fingerprint::of_bytes(bytes);
        if let Some((index, _, file)) = self.files.get_full_mut(path.as_os_str())
            && file.fingerprint == fingerprint
        {
            if let Lexing::LoadedOnce = file.lexing {
                file.lexing = Lexing::Kept(FxHashMap::default());
            }
            return (Id::new(index), Arc::clone(&file.source));
        }

        let source = Arc::new(SourceFile::decode(path.display().to_string(), bytes));
        self.size += size_of::<CachedFile>() + source.text().len();
        let file = CachedFile {
            fingerprint,
            source: Arc::clone(&source),
            lexing: Lexing::LoadedOnce,
        };
        let (index, _) = self.files.insert_full(path.into(), file);
        (Id::new(index), source)
    }

    /// Returns the run that starts where `lexer` stands in `file`, if the file's tokens are kept.
    pub(super) fn run_at(
        &mut self,
        file: Id<CachedFile>,
        lexer: &Lexer,
        symbols: &mut Symbols,
    ) -> Option<TokenRun> {
        let lexing = &mut self.files[file.index()].lexing;
        let Lexing::Kept(runs) = lexing else {
            return None;
        };
        if let Some(run) = runs.get(&lexer.position()) {
            return Some(Arc::clone(run));
        }
        let Some(tokens) = lexer.lex_ahead(symbols) else {
            *lexing = Lexing::HasDiagnostic;
            return None;
        };
        let run = TokenRun::from(tokens);
        self.size += size_of::<(LexerPosition, TokenRun)>() + size_of_val(&*run);
        runs.insert(lexer.position(), Arc::clone(&run));
        Some(run)
    }

    pub(super) fn predefined_macros(&self, settings: MacroSettings) -> Option<&PredefinedMacros> {
        self.predefined.get(&settings)
    }

    pub(super) fn keep_predefined_macros(
        &mut self,
        settings: MacroSettings,
        predefined: PredefinedMacros,
    ) {
        let size = predefined.source.text().len() + predefined.macros.size();
        if self.predefined.insert(settings, predefined).is_none() {
            self.size += size;
        }
    }

    /// An upper bound on the memory that the cache holds, in bytes.
    pub fn size(&self) -> usize {
        self.size
    }
}

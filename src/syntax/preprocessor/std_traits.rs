//! Supplies `std::is_same`, `std::true_type` and `std::false_type`, which DXC declares in every
//! shader.
//!
//! They are ordinary HLSL here. Their source is read only if the shader names one of them, and its
//! tokens go before the shader's when that is parsed. Preprocessed text does not show them.

use std::path::PathBuf;

use super::expander::Expander;
use super::includes::IncludeResolver;
use super::{Preprocessed, reader};
use crate::base::{Result, SourceFile, Span, Symbols};
use crate::syntax::token::{Token, TokenKind};

const SOURCE: &str = "\
namespace std {
struct true_type { static const bool value = true; };
struct false_type { static const bool value = false; };
template <typename T, typename U> struct is_same : false_type {};
template <typename T> struct is_same<T, T> : true_type {};
}
";

const NAMES: [&str; 3] = ["is_same", "true_type", "false_type"];

/// Whether `tokens` name one of the traits or have `using namespace std;`, and do not declare any
/// of the traits in a `std` of their own.
pub fn are_needed(tokens: &[Token], symbols: &Symbols) -> bool {
    // Most shaders never spell this word, and their tokens need no search.
    if !symbols.has_short("std") {
        return false;
    }

    let spells = |token: &Token, words: &[&str]| {
        token.kind == TokenKind::Ident && words.contains(&&symbols[token.symbol])
    };

    let mut is_named = false;
    let mut opens_namespace = false;
    for triple in tokens.windows(3) {
        let [before, middle, after] = [&triple[0], &triple[1], &triple[2]];
        if middle.kind == TokenKind::DoubleColon {
            is_named |= spells(before, &["std"]) && spells(after, &NAMES);
        } else if spells(middle, &["std"]) && spells(before, &["namespace"]) {
            is_named |= after.kind == TokenKind::Semicolon;
            opens_namespace |= after.kind == TokenKind::OpenBrace;
        }
    }

    let declares_trait = |pair: &[Token]| spells(&pair[0], &["struct"]) && spells(&pair[1], &NAMES);
    is_named && !(opens_namespace && tokens.windows(2).any(declares_trait))
}

/// Returns the tokens of the traits' declarations. `expander` must have none of the shader's
/// macros.
pub fn read(includes: &mut IncludeResolver, expander: &mut Expander) -> Result<Vec<Token>> {
    let source = SourceFile::new("<built-in>".into(), SOURCE);
    let file = includes.add(PathBuf::new(), source.into(), None);
    let mut output = Preprocessed::default();
    reader::read_file(file, Span::NONE, &mut output, includes, expander)?;
    Ok(output.tokens)
}

impl Preprocessed {
    /// Puts the built-in declarations that the shader needs before its own tokens.
    pub fn insert_built_in_declarations(&mut self) {
        if self.built_in_declarations.is_empty() {
            return;
        }
        for pragma in &mut self.pragmas {
            pragma.index += self.built_in_declarations.len();
        }
        self.tokens
            .splice(..0, self.built_in_declarations.drain(..));
    }
}

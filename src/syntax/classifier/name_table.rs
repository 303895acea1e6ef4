//! What the classifier knows about each word: whether it is a keyword, and whether it names a type,
//! a template or a variable.
//!
//! Both answers are stored by symbol. The spelling of a word is compared with the tables of
//! keywords and built-in names only once, when the word is first seen.

use super::builtin_names;
use crate::base::{IdMap, Spelling, Symbol, Symbols};
use crate::syntax::ast::Modifiers;
use crate::syntax::keywords;
use crate::syntax::token::TokenKind;

bitflags::bitflags! {
    /// What an identifier names at the classifier's current position. Most variables and all
    /// functions have no bit set, since nothing about them is ambiguous.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NameMeaning: u8 {
        const TYPE = 1;
        const TEMPLATE = 1 << 1;
        const ENUM = 1 << 2;
        /// A variable, a field or an enumerator whose name has other meanings too.
        const VALUE = 1 << 3;
        /// The name is declared in a function or as a template's parameter, so it shadows the
        /// members of every namespace and struct.
        const LOCAL = 1 << 4;
        /// A template's type parameter, whose members are not known.
        const PARAMETER = 1 << 5;
        /// A template that is a member of a struct.
        const MEMBER_TEMPLATE = 1 << 6;
    }
}

/// Whether a word is a keyword, as far as its spelling tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WordClass {
    /// The word has not been looked up yet.
    #[default]
    Unseen,
    Identifier,
    /// The word is always a token of this kind.
    Keyword(TokenKind),
    /// The word is one of the [`CONTEXTUAL_MODIFIERS`].
    ContextualModifier,
    /// The word is one of the [`NAME_LIKE_MODIFIERS`].
    NameLikeModifier,
    /// The word is `unsigned`, which is a modifier beside a type and means `uint` by itself.
    Unsigned,
}

/// The modifiers that are ordinary identifiers unless another word follows them.
const CONTEXTUAL_MODIFIERS: Modifiers = Modifiers::PRECISE
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER)
    .union(Modifiers::GLOBALLYCOHERENT)
    .union(Modifiers::REORDERCOHERENT)
    .union(Modifiers::INDICES)
    .union(Modifiers::VERTICES)
    .union(Modifiers::PRIMITIVES)
    .union(Modifiers::PAYLOAD);

/// The modifiers that are reserved, but that people often try to use as names. They count as
/// modifiers only where a type may follow. `INOUT` covers `in` and `out` too.
const NAME_LIKE_MODIFIERS: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEAR)
    .union(Modifiers::CENTROID)
    .union(Modifiers::SHARED)
    .union(Modifiers::INOUT);

/// The class and the current meaning of each word.
#[derive(Clone, Default)]
pub struct NameTable {
    classes: IdMap<Spelling, WordClass>,
    /// A word starts with its built-in meaning, which the classifier changes at each declaration.
    pub meanings: IdMap<Spelling, NameMeaning>,
}

impl NameTable {
    /// Returns the class of `word`, which is never `Unseen`. The first call for a word also gives
    /// it its built-in meaning.
    #[inline]
    pub(super) fn classify_word(&mut self, word: Symbol, symbols: &Symbols) -> WordClass {
        match self.classes[word] {
            WordClass::Unseen => self.add_word(word, &symbols[word]),
            class => class,
        }
    }

    /// Makes `meanings` say whether `word` is a built-in type or template, unless it already does.
    pub(super) fn enter_built_in_meaning(&mut self, word: Symbol, symbols: &Symbols) {
        self.classify_word(word, symbols);
    }

    /// Whether `word` has been seen before, and is not a keyword.
    #[inline]
    pub(super) fn is_known_identifier(&self, word: Symbol) -> bool {
        matches!(self.classes[word], WordClass::Identifier)
    }

    #[cold]
    fn add_word(&mut self, word: Symbol, text: &str) -> WordClass {
        let class = class_of(text);
        self.classes[word] = class;
        self.meanings[word] = builtin_names::meaning_of(text);
        class
    }
}

fn class_of(text: &str) -> WordClass {
    match keywords::modifier(text) {
        Some(Modifiers::UNSIGNED) => WordClass::Unsigned,
        Some(modifier) if CONTEXTUAL_MODIFIERS.contains(modifier) => WordClass::ContextualModifier,
        Some(modifier) if NAME_LIKE_MODIFIERS.contains(modifier) => WordClass::NameLikeModifier,
        Some(_) => WordClass::Keyword(TokenKind::Modifier),
        None => match keywords::keyword(text) {
            Some(kind) => WordClass::Keyword(kind),
            None => WordClass::Identifier,
        },
    }
}

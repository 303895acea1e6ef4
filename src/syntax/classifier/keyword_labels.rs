//! The classifier's first pass, which gives each keyword its own kind of token.
//!
//! The lexer makes every word an identifier, because the preprocessor treats all words alike. Most
//! keywords are known by their spelling alone, but a few modifiers depend on what follows them.
//!
//! A *contextual* modifier, such as `sample`, is a lawful name too. A *name-like* modifier, such as
//! `line`, is reserved, and gets a token of its own where it is misused as a name, so that the
//! error can say so. `unsigned` is a modifier beside a type, and is a type by itself.
//!
//! ```text
//! sample float4 c;   modifier          float4 sample;   identifier
//! line V v[2];       modifier          float line;      misplaced modifier, which is an error
//! unsigned int i;    modifier          unsigned i;      the identifier `uint`
//! ```

use super::builtin_names;
use super::name_table::{NameMeaning, NameTable, WordClass};
use crate::base::Symbols;
use crate::syntax::token::{Token, TokenFlags, TokenKind, kind_at};

/// Labels the keywords from index `start` on.
pub fn label_keywords(
    tokens: &mut [Token],
    start: usize,
    names: &mut NameTable,
    symbols: &mut Symbols,
) {
    for index in start..tokens.len() {
        let token = tokens[index];
        // `|` makes one branch that is seldom taken. `||` would make two that the CPU cannot
        // predict.
        if (token.kind != TokenKind::Ident) | names.is_known_identifier(token.symbol) {
            continue;
        }

        // The tokens after this one are not labelled yet, so any word there is still an `Ident`.
        let word_follows = || kind_at(tokens, index + 1) == TokenKind::Ident;
        let kind = match names.classify_word(token.symbol, symbols) {
            WordClass::Unseen => unreachable!("a word that is classified has been seen"),
            WordClass::Identifier => continue,
            // The repair of a syntax error has decided that this keyword was meant as a name.
            _ if token.flags.contains(TokenFlags::NOT_KEYWORD) => continue,
            WordClass::Keyword(kind) => kind,
            WordClass::ContextualModifier if word_follows() => TokenKind::Modifier,
            WordClass::ContextualModifier => continue,
            WordClass::NameLikeModifier if may_start_type(tokens, index + 1) => TokenKind::Modifier,
            WordClass::NameLikeModifier => TokenKind::MisplacedModifier,
            WordClass::Unsigned => {
                label_unsigned(tokens, index, names, symbols);
                continue;
            }
        };

        tokens[index].kind = kind;
    }
}

/// Whether the token at `index` could go on from a modifier to a type: a word, `::` or `[[`.
fn may_start_type(tokens: &[Token], index: usize) -> bool {
    match kind_at(tokens, index) {
        TokenKind::Ident | TokenKind::DoubleColon => true,
        TokenKind::OpenBracket => kind_at(tokens, index + 1) == TokenKind::OpenBracket,
        _ => false,
    }
}

/// Labels the `unsigned` at `index` as a modifier if it goes with the name of a type. Otherwise it
/// is the whole type, and becomes the identifier `uint`.
fn label_unsigned(
    tokens: &mut [Token],
    index: usize,
    names: &mut NameTable,
    symbols: &mut Symbols,
) {
    let is_word = |index: usize| kind_at(tokens, index) == TokenKind::Ident;

    // C allows the words in either order, so `int unsigned` is `unsigned int`.
    let follows_int =
        index > 0 && is_word(index - 1) && &symbols[tokens[index - 1].symbol] == "int";
    let mut precedes_type = false;
    if !follows_int && is_word(index + 1) {
        // The next word is a type if it is a built-in one, or if yet another word follows it.
        let next = builtin_names::meaning_of(&symbols[tokens[index + 1].symbol]);
        precedes_type = next.contains(NameMeaning::TYPE) || is_word(index + 2);
    }

    if follows_int || precedes_type {
        tokens[index].kind = TokenKind::Modifier;
    } else {
        let uint = symbols.intern("uint");
        names.enter_built_in_meaning(uint, symbols);
        tokens[index].symbol = uint;
    }
}

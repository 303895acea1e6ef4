//! Gives a meaning to the words of a file that the checker has not logged.
//!
//! Those are the built-in names, and the words in code that is never checked: a skipped branch of
//! an `#if`, a macro that is never expanded, a template that is never used, or a statement with a
//! syntax error. There are no types to go by, so a word gets a meaning only where that is evident:
//!
//! - A function, a block or a struct round the word declares it.
//! - Or only one thing has that name, among the members after a `.` and among the rest elsewhere.

use rustc_hash::FxHashSet;

use super::declarations::{DeclarationId, Level};
use super::{Index, Occurrence, ScopedDeclaration, Target};
use crate::builtins::descriptions;
use crate::ide::files::{File, FileId};
use crate::ide::{Analysis, ReferenceRole, SymbolKind};
use crate::sema::{self, BuiltinEntity};
use crate::syntax::{RawToken, TokenKind, keywords};

/// Returns an occurrence for each word of `file` that has none among `logged` and can be given one.
pub fn guess_occurrences(
    analysis: &Analysis,
    file: FileId,
    logged: &[Occurrence],
) -> Vec<Occurrence> {
    let guesser = Guesser {
        analysis,
        index: analysis.index(),
        file,
        tokens: analysis.files[file].tokens(),
        text: analysis.files[file].text(),
    };
    let inactive = analysis.inactive_ranges(file);
    let written = logged.iter().filter(|occurrence| !occurrence.is_pasted);
    let known: FxHashSet<usize> = written.map(|occurrence| occurrence.range.start).collect();

    let mut guessed = Vec::new();
    for (position, token) in guesser.tokens.iter().enumerate() {
        let range = token.range();
        if token.kind != TokenKind::Ident || known.contains(&range.start) {
            continue;
        }
        let target = match token.directive {
            Some(hash) => guesser.guess_in_directive(position, hash as usize),
            None if inactive.contains(range.start) => guesser.guess_macro_or_name(position),
            // If this word were a macro here, the preprocessor would have expanded it.
            None => guesser.guess_name(position),
        };
        if let Some(target) = target {
            let mut occurrence = Occurrence::of_text(range, target);
            if guesser.is_name_in_define(position) {
                occurrence.role = ReferenceRole::Declaration;
            }
            guessed.push(occurrence);
        }
    }

    for string in &guesser.index.function_strings {
        let inside_quotes = string.range.start + 1..string.range.end - 1;
        if string.file == file
            && let Some(name) = guesser.text.get(inside_quotes.clone())
            && let Some(function) = guesser.only_one(name, |found| found.scope.is_none())
        {
            guessed.push(Occurrence::of_text(
                inside_quotes,
                Target::Declared(function),
            ));
        }
    }
    guessed
}

/// Returns the word that starts at `offset` with the qualifiers before it, as in `vk::binding`.
pub fn qualified_word(file: &File, offset: usize) -> String {
    let tokens = file.tokens();
    let last = tokens.partition_point(|token| token.range().end <= offset);
    let mut first = last;
    while let [.., qualifier, colons] = tokens[..first]
        && qualifier.kind == TokenKind::Ident
        && colons.kind == TokenKind::DoubleColon
    {
        first -= 2;
    }
    let path = tokens.get(first..=last).unwrap_or_default();
    path.iter()
        .map(|token| &file.text()[token.range()])
        .collect()
}

/// Guesses in one file. Its methods refer to a word by its position in `tokens`.
struct Guesser<'a> {
    analysis: &'a Analysis,
    index: &'a Index,
    file: FileId,
    tokens: &'a [RawToken],
    text: &'a str,
}

impl Guesser<'_> {
    fn word(&self, position: usize) -> &str {
        self.tokens
            .get(position)
            .map_or("", |token| &self.text[token.range()])
    }

    fn word_before(&self, position: usize) -> &str {
        self.word(position.wrapping_sub(1))
    }

    fn is_name_in_define(&self, position: usize) -> bool {
        let hash = self.tokens[position].directive;
        hash.is_some_and(|hash| hash as usize + 2 == position)
            && self.word_before(position) == "define"
    }

    /// Guesses a word on the line of the directive whose `#` is at `hash`.
    fn guess_in_directive(&self, position: usize, hash: usize) -> Option<Target> {
        match self.word(hash + 1) {
            _ if position == hash + 1 => None,
            "if" | "ifdef" | "ifndef" | "elif" | "undef" => self.guess_macro(position),
            "define" if self.is_name_in_define(position) => self.guess_macro(position),
            "define" if !self.is_macro_parameter(position, hash + 2) => {
                self.guess_macro_or_name(position)
            }
            _ => None,
        }
    }

    /// Whether a word is a parameter of the macro whose `#define` has its name at `name`.
    fn is_macro_parameter(&self, position: usize, name: usize) -> bool {
        let Some([name, open, rest @ ..]) = self.tokens.get(name..=position) else {
            return false;
        };
        if open.kind != TokenKind::OpenParen || open.start != name.end {
            return false;
        }
        let mut parameters = rest
            .iter()
            .take_while(|token| token.kind != TokenKind::CloseParen);
        parameters.any(|parameter| &self.text[parameter.range()] == self.word(position))
    }

    fn guess_macro(&self, position: usize) -> Option<Target> {
        let &first = self.index.macro_definitions(self.word(position)).first()?;
        let definition = self.analysis.snapshot.preprocessed.log.definitions[first];
        Some(Target::Macro(definition.name))
    }

    fn guess_macro_or_name(&self, position: usize) -> Option<Target> {
        // An operand of `##` is only a part of a name.
        if self.word_before(position) == "##" || self.word(position + 1) == "##" {
            return None;
        }
        self.guess_macro(position)
            .or_else(|| self.guess_name(position))
    }

    fn guess_name(&self, position: usize) -> Option<Target> {
        let word = self.word(position);
        if keywords::keyword(word).is_some() {
            return None;
        }
        if self.word_before(position) == "." {
            return self.guess_member(word).map(Target::Declared);
        }

        let offset = self.tokens[position].range().start;
        let is_qualified = self.word_before(position) == "::";
        let native_16bit = self.analysis.settings.job.options.native_16bit;
        let builtin = if is_qualified {
            sema::find_builtin(
                &qualified_word(&self.analysis.files[self.file], offset),
                native_16bit,
            )
        } else {
            sema::find_builtin(word, native_16bit)
        };
        // A variable may have the name of an intrinsic, as `length` often has.
        match builtin {
            Some(BuiltinEntity::Intrinsics(_) | BuiltinEntity::Routine(_))
                if !matches!(self.word(position + 1), "(" | "<") => {}
            Some(_) => return Some(Target::Builtin),
            None if keywords::modifier(word).is_some() => return None,
            None => {}
        }

        let declared = if is_qualified {
            self.only_one(word, |found| self.level(found) != Level::Function)
        } else if self
            .index
            .namesakes(word)
            .iter()
            .any(|found| found.is_seen_from(self.file, offset))
        {
            self.innermost(word, offset)
        } else {
            self.only_one(word, |found| found.scope.is_none())
        };
        match declared {
            Some(id) => Some(Target::Declared(id)),
            None => builtin.map(|_| Target::Builtin),
        }
    }

    fn guess_member(&self, word: &str) -> Option<DeclarationId> {
        let is_made_of =
            |letters: &str| word.len() <= 4 && word.chars().all(|letter| letters.contains(letter));
        if is_made_of("xyzw") || is_made_of("rgba") || descriptions::method(word).is_some() {
            return None;
        }
        self.only_one(word, |found| self.level(found) == Level::Struct)
    }

    /// Returns what the smallest scope round `offset` declares as `word`, unless it is overloaded.
    fn innermost(&self, word: &str, offset: usize) -> Option<DeclarationId> {
        let namesakes = self.index.namesakes(word).iter();
        let visible = namesakes.filter(|found| found.is_seen_from(self.file, offset));
        // A scope that has declared the name by now goes before one that declares it later.
        let rank = |found: &&ScopedDeclaration| {
            (
                found.offset > offset,
                found.scope.as_ref().map(|scope| scope.range.len()),
            )
        };
        let nearest = visible.min_by_key(rank)?;
        self.only_one(word, |found| found.scope == nearest.scope)
    }

    /// Returns the thing called `word` that has a declaration which `fits`, if there is only one.
    fn only_one(
        &self,
        word: &str,
        fits: impl Fn(&ScopedDeclaration) -> bool,
    ) -> Option<DeclarationId> {
        let mut only = None;
        for found in self.index.namesakes(word) {
            // No code can name a `cbuffer`.
            if !fits(found) || self.index.declarations[found.id].kind == SymbolKind::ConstantBuffer
            {
                continue;
            }
            let main = self.index.links.main_declaration(found.id);
            if *only.get_or_insert(main) != main {
                return None;
            }
        }
        only
    }

    fn level(&self, found: &ScopedDeclaration) -> Level {
        self.index.declarations[found.id].surroundings.level
    }
}

//! From source text to the untyped syntax tree.

pub mod ast;
mod builder;
mod classifier;
mod lexer;
mod literal;
mod names;
mod parser;
mod preprocessor;
mod repair;
#[cfg(test)]
mod tests;
mod token;

use bumpalo::Bump;

use self::ast::Decl;
use self::literal::Strings;
use self::names::Names;
pub use self::preprocessor::{Effect, Level, Pragma, Preprocessed, WarningControl, preprocess};
pub use self::repair::Damage;
use self::repair::Repairer;
use crate::base::{Diagnostics, SourceMap, Symbols};

pub struct Parsed<'a> {
    /// `None` after an error that leaves nothing worth checking.
    pub declarations: Option<&'a [&'a Decl<'a>]>,
    pub strings: Strings,
    pub damage: Damage,
}

/// Parses the tokens, which it takes. Each syntax error is reported and mended, and then parsing starts again.
pub fn parse<'a>(
    input: &mut Preprocessed,
    arena: &'a Bump,
    symbols: &mut Symbols,
    sources: &SourceMap,
    diagnostics: &mut Diagnostics,
) -> Parsed<'a> {
    let mut tokens = std::mem::take(&mut input.tokens);
    let pack_matrix = input
        .pragmas
        .iter()
        .filter_map(|pragma| match pragma.effect {
            Effect::PackMatrix(majorness) => Some((pragma.index, majorness)),
            _ => None,
        });
    let pack_matrix: Vec<_> = pack_matrix.collect();
    let mut repairer = Repairer::new(sources, input.unreliable_from);
    let unit = loop {
        let mut names = Names::default();
        if let Err(fault) = classifier::classify(&mut tokens, &mut names, symbols) {
            diagnostics.push(*fault);
            break None;
        }
        match parser::parse(&tokens, &pack_matrix, arena, symbols) {
            Ok(parser::Unit {
                declarations,
                strings,
                faults,
            }) => {
                faults.into_iter().for_each(|fault| diagnostics.push(fault));
                break Some((declarations, strings));
            }
            Err(at) if repairer.mend(&mut tokens, at, &names, symbols, diagnostics) => {}
            Err(_) => break None,
        }
    };
    let (declarations, strings) = unit.unzip();
    Parsed {
        declarations,
        strings: strings.unwrap_or_default(),
        damage: repairer.damage,
    }
}

//! Recovers from a syntax error by finding the one-token edit that lets the parser go furthest.
//!
//! The edit is the diagnosis: an inserted `;` is a missing `;`. The grammar needs no error rules, so correct shaders pay
//! nothing for this. When no edit helps, the statement is given up.

mod braces;
mod candidates;
mod damage;
mod edit;
mod foreign;
mod outline;
mod report;

use bumpalo::Bump;

pub use self::damage::Damage;
use self::edit::{Edit, Piece};
use self::outline::Outline;
use super::names::Names;
use super::token::{Kind, Token};
use super::{classifier, parser};
use crate::base::{Diagnostics, SourceMap, Span, Symbols, limits};

/// How many tokens past the end of the faulty statement an edit must parse to be beyond doubt.
const CONFIRMATION: usize = 12;
/// How many more a trial is given, because the classifier looks ahead.
const MARGIN: usize = 24;

pub struct Repairer<'s> {
    sources: &'s SourceMap,
    pub damage: Damage,
    repairs: u64,
    /// The tokens that have been parsed again.
    work: u64,
    arena: Bump,
}

/// One syntax error.
struct Fault<'f> {
    outline: &'f Outline<'f>,
    /// The index of the token that the parser refused, which is one past the last at the end of the file.
    at: usize,
    names: &'f Names,
    sources: &'f SourceMap,
}

impl<'s> Repairer<'s> {
    pub fn new(sources: &'s SourceMap, unreliable_from: Option<Span>) -> Self {
        Repairer {
            sources,
            damage: Damage::new(unreliable_from, sources),
            repairs: 0,
            work: 0,
            arena: Bump::new(),
        }
    }

    /// Reports the error at token `at`, mends and unclassifies the tokens, and returns whether to parse them again.
    #[cold]
    pub fn mend(
        &mut self,
        tokens: &mut Vec<Token>,
        at: usize,
        names: &Names,
        symbols: &mut Symbols,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let at = tokens[..at]
            .iter()
            .filter(|token| token.kind != Kind::Dropped)
            .count();
        tokens.retain(|token| token.kind != Kind::Dropped);
        let fault = Fault {
            outline: &Outline::new(tokens),
            at,
            names,
            sources: self.sources,
        };
        let habit = foreign::habit(&fault, symbols);
        let edit = habit
            .is_none()
            .then(|| self.best_edit(&fault, symbols))
            .flatten()
            .unwrap_or_else(|| {
                let wanted = [
                    Piece::Expression,
                    Piece::Token(Kind::Semicolon),
                    Piece::Name,
                ];
                let wanted = wanted
                    .into_iter()
                    .find(|&piece| self.reach(&fault, &Edit::Insert(at, piece), symbols).1);
                Edit::GiveUp(fault.outline.statement(at), wanted)
            });
        let statement = fault.outline.statement(edit.index().min(at));
        let is_known = fault.outline.tokens[statement.start..tokens.len().min(at + 1)]
            .iter()
            .any(|token| token.kind == Kind::Invalid);
        let report = habit.unwrap_or_else(|| report::describe(&fault, &edit, symbols));
        if !is_known && !self.damage.is_unreliable(report.primary.span, self.sources) {
            diagnostics.push(report);
        }
        self.damage.record(&fault, &edit);
        // A statement that has already been given up is not the cause.
        let is_stuck = matches!(&edit, Edit::GiveUp(range, _) if range.is_empty() || is_known && range.len() <= 2);
        // Where the braces do not balance, no statement's end can be trusted.
        let is_lost = matches!(edit, Edit::GiveUp(..)) && fault.outline.unclosed_braces != 0;
        *tokens = edit.apply(tokens, 0..tokens.len(), symbols);
        self.repairs += 1;
        self.work += tokens.len() as u64;
        !is_stuck
            && !is_lost
            && limits::SYNTAX_ERRORS.allows(self.repairs)
            && limits::REPAIR_WORK.allows(self.work)
    }

    /// The first candidate that is beyond doubt, or else the first that gets the parser to another statement.
    fn best_edit(&mut self, fault: &Fault, symbols: &mut Symbols) -> Option<Edit> {
        let (outline, boundary) = (&fault.outline, fault.outline.next_boundary(fault.at));
        let mut passable = None;
        for edit in candidates::candidates(fault, symbols) {
            if !limits::REPAIR_WORK.allows(self.work) {
                break;
            }
            let Some(reached) = self.reach(fault, &edit, symbols).0 else {
                return Some(edit);
            };
            let ends_line = |index: usize| {
                outline
                    .tokens
                    .get(index)
                    .is_none_or(|token| token.starts_line())
            };
            let is_line_end = edit == Edit::Insert(fault.at, Piece::Token(Kind::Semicolon))
                && ends_line(fault.at);
            let removes_boundary = edit.index() == boundary && !matches!(edit, Edit::Insert(..));
            let boundary = if removes_boundary {
                outline.next_boundary(boundary + 1)
            } else {
                boundary
            };
            if reached > boundary + 1 || (is_line_end && reached > fault.at + 1) {
                passable.get_or_insert(edit);
            }
        }
        passable
    }

    /// Parses the tokens round the fault with `edit` made. Returns the index of the token that then stops the parser, if
    /// one near does, and whether the parser accepted the edit itself.
    fn reach(
        &mut self,
        fault: &Fault,
        edit: &Edit,
        symbols: &mut Symbols,
    ) -> (Option<usize>, bool) {
        let Fault { outline, at, .. } = fault;
        let horizon = outline.next_boundary(*at) + CONFIRMATION;
        let window = outline.item_start(edit.index().min(*at).saturating_sub(1))
            ..outline.tokens.len().min(horizon + MARGIN);
        let mut trial = edit.apply(outline.tokens, window.clone(), symbols);
        self.work += trial.len() as u64;
        self.arena.reset();
        let stop = match classifier::classify(&mut trial, &mut fault.names.clone(), symbols) {
            Ok(()) => parser::parse(&trial, &[], &self.arena, symbols).err(),
            Err(_) => Some(0),
        };
        let accepted = stop.is_none_or(|stop| window.start + stop > edit.index());
        // Counting from the end gives the index that the token had before the edit.
        let reached = stop.map(|stop| window.end.saturating_sub(trial.len() - stop));
        (reached.filter(|&reached| reached < horizon), accepted)
    }
}

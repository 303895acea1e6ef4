//! Which of the checker's reports may be the doing of a syntax error, and so are not shown.

use std::ops::RangeInclusive;

use super::Fault;
use super::edit::{Edit, Piece};
use crate::base::{Diagnostic, SourceMap, Span, Symbol, Symbols};
use crate::syntax::names::Meaning;
use crate::syntax::token::Kind;

/// A key of [`SourceMap::order`].
type Place = Vec<u32>;

#[derive(Default)]
pub struct Damage {
    statements: Vec<RangeInclusive<Place>>,
    /// The names in those statements, whose declarations may have been lost or changed.
    names: Vec<Symbol>,
    /// A directive that could not be obeyed.
    unreliable_from: Option<Place>,
    /// A mistake in something that any later line may depend on.
    doubtful_from: Option<Place>,
}

impl Damage {
    pub(super) fn new(unreliable_from: Option<Span>, sources: &SourceMap) -> Damage {
        Damage {
            unreliable_from: unreliable_from.map(|span| sources.order(span)),
            ..Damage::default()
        }
    }

    pub(super) fn is_unreliable(&self, span: Span, sources: &SourceMap) -> bool {
        self.unreliable_from
            .as_ref()
            .is_some_and(|start| sources.order(span) >= *start)
    }

    pub(super) fn record(&mut self, fault: &Fault, edit: &Edit) {
        let Fault {
            outline,
            at,
            names,
            sources,
        } = fault;
        let ends_line = outline
            .tokens
            .get(edit.index())
            .is_none_or(|next| next.starts_line());
        // A `;` at the end of a line and a respelt keyword leave what was meant.
        match *edit {
            Edit::Insert(_, Piece::Token(Kind::Semicolon)) if ends_line => return,
            Edit::Replace(_, Piece::Keyword(_)) | Edit::Rename(_) => return,
            _ => {}
        }
        let statement = outline.statement(edit.index().min(*at));
        let end = if matches!(edit, Edit::GiveUp(..)) {
            statement.end
        } else {
            outline.next_boundary(edit.index()) + 1
        };
        let tokens = &outline.tokens[statement.start..end.min(outline.tokens.len())];
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return;
        };
        // What is inserted before a statement lies at the end of the token before it.
        let before = outline
            .tokens
            .get(statement.start.wrapping_sub(1))
            .filter(|_| edit.index() == statement.start);
        let start = sources.order(before.map_or(first.span, |token| {
            Span::new(token.span.end, token.span.end)
        }));
        if !outline.is_in_function(statement.start) || outline.unclosed_braces != 0 {
            self.doubtful_from.get_or_insert_with(|| start.clone());
        }
        self.statements.push(start..=sources.order(last.span));
        let words = tokens
            .iter()
            .filter(|token| token.kind == Kind::Ident)
            .map(|word| word.symbol);
        self.names
            .extend(words.filter(|&name| !names.meanings[name].contains(Meaning::TYPE)));
    }

    pub fn explains(
        &self,
        diagnostic: &Diagnostic,
        sources: &SourceMap,
        symbols: &Symbols,
    ) -> bool {
        let span = diagnostic.primary.span;
        let place = sources.order(span);
        let is_after = |start: &Option<Place>| {
            start
                .as_ref()
                .is_some_and(|start| place >= *start || span == Span::NONE)
        };
        let is_damaged = |place: &Place| {
            self.statements
                .iter()
                .any(|statement| statement.contains(place))
        };
        let mut words = sources
            .text(span)
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        is_after(&self.unreliable_from)
            || is_after(&self.doubtful_from)
            || is_damaged(&place)
            || diagnostic
                .secondary
                .iter()
                .any(|label| is_damaged(&sources.order(label.span)))
            || words.any(|word| self.names.iter().any(|&name| &symbols[name] == word))
    }
}

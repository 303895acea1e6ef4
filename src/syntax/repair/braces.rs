//! Finds a missing or surplus brace by the indentation, since the parser may notice it only much later.

use super::Fault;
use super::edit::{Edit, Piece};
use crate::syntax::token::Kind;

/// An open `{`, with the indentation of its line and of its statement's first line. A `}` may line up with either.
#[derive(Clone, Copy)]
struct Open {
    index: usize,
    line: usize,
    statement: usize,
}

impl Fault<'_> {
    /// The width of the space before a token that starts a line.
    fn indentation(&self, index: usize) -> Option<usize> {
        let token = self
            .outline
            .tokens
            .get(index)
            .filter(|token| token.starts_line())?;
        let point = self.sources.point(self.sources.site(token.span).start)?;
        let line = point.file.line(point.index)?;
        Some(
            line.bytes()
                .take_while(u8::is_ascii_whitespace)
                .map(|space| if space == b'\t' { 4 } else { 1 })
                .sum(),
        )
    }

    /// Goes through the tokens from `start` to the fault. Returns the first `}` that does not line up with its `{`, or the
    /// fault itself, and the innermost brace that is open there.
    fn first_misfit(
        &self,
        start: usize,
        is_misfit: impl Fn(usize, Open) -> bool,
    ) -> (usize, Option<Open>) {
        let (mut open, mut line, mut statement) = (Vec::new(), 0, 0);
        for index in start..self.at {
            let indentation = self.indentation(index);
            line = indentation.unwrap_or(line);
            if matches!(
                self.outline.kind(index.wrapping_sub(1)),
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace
            ) {
                statement = line;
            }
            match self.outline.kind(index) {
                Kind::OpenBrace => open.push(Open {
                    index,
                    line,
                    statement: statement.min(line),
                }),
                Kind::CloseBrace => match (open.pop(), indentation) {
                    (Some(brace), Some(indentation)) if is_misfit(indentation, brace) => {
                        return (index, Some(brace));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        (self.at, open.pop())
    }

    /// The `}` belongs before the first line that is indented no more than the unclosed `{`.
    fn close_brace(&self) -> Vec<Edit> {
        let start = self.outline.item_start(self.at.saturating_sub(1));
        let (end, open) =
            self.first_misfit(start, |indentation, brace| indentation < brace.statement);
        let (Some(open), mut depth) = (open, 0) else {
            return Vec::new();
        };
        let is_outside = |&index: &usize| {
            let kind = self.outline.kind(index);
            let is_outside = depth == 0
                && !matches!(kind, Kind::Case | Kind::Default)
                && self
                    .indentation(index)
                    .is_some_and(|indentation| indentation <= open.statement);
            depth += i32::from(kind == Kind::OpenBrace) - i32::from(kind == Kind::CloseBrace);
            is_outside
        };
        // Where a block is not indented at all, the indentation tells nothing.
        let place = (open.index + 1..end)
            .find(is_outside)
            .filter(|&place| place > open.index + 1);
        let (place, brace) = (place.unwrap_or(end), Piece::Token(Kind::CloseBrace));
        // A struct's `;` may be there without its `}`, or be missing too.
        let lone_semicolon = (self.outline.clause_start(place.saturating_sub(1)) + 1 == place)
            .then(|| Edit::Insert(place - 1, brace));
        let both = Edit::Insert(place, Piece::Pair(Kind::CloseBrace, Kind::Semicolon));
        [Edit::Insert(place, brace)]
            .into_iter()
            .chain(lone_semicolon)
            .chain([both])
            .collect()
    }

    /// A `}` that is indented more than its `{` is one too many, or its own `{` belongs above the lines that it closes.
    fn open_brace(&self) -> Vec<Edit> {
        let item = self.outline.item_start(self.at.saturating_sub(1));
        let closer = (0..item)
            .rev()
            .find(|&index| self.outline.kind(index) == Kind::CloseBrace)
            .unwrap_or(item);
        let (misfit, _) = self
            .first_misfit(self.outline.item_start(closer), |indentation, brace| {
                indentation > brace.line
            });
        let Some(indentation) = self
            .indentation(misfit)
            .filter(|_| self.outline.kind(misfit) == Kind::CloseBrace)
        else {
            return Vec::new();
        };
        let lines = (0..misfit)
            .rev()
            .filter_map(|index| Some((index, self.indentation(index)?)));
        let first_inner = lines.take_while(|&(_, deeper)| deeper > indentation).last();
        let insertion =
            first_inner.map(|(index, _)| Edit::Insert(index, Piece::Token(Kind::OpenBrace)));
        insertion
            .into_iter()
            .chain([Edit::Delete(misfit)])
            .collect()
    }
}

/// The edits that would bring the file's braces nearer to balance.
pub fn candidates(fault: &Fault) -> Vec<Edit> {
    let Fault { outline, at, .. } = fault;
    let nearby = || (outline.clause_start(*at)..=*at).rev().take(8);
    let (missing, surplus, by_indentation) = match outline.unclosed_braces {
        0 => return Vec::new(),
        1.. => (Kind::CloseBrace, Kind::OpenBrace, fault.close_brace()),
        _ => (Kind::OpenBrace, Kind::CloseBrace, fault.open_brace()),
    };
    let insertions = nearby().map(|index| Edit::Insert(index, Piece::Token(missing)));
    let deletions = [*at, at.wrapping_sub(1)]
        .into_iter()
        .filter(|&index| outline.kind(index) == surplus)
        .map(Edit::Delete);
    by_indentation
        .into_iter()
        .chain(deletions)
        .chain(insertions)
        .collect()
}

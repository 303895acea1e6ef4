//! Where declarations, statements and brackets begin and end, found without parsing.

use std::ops::Range;

use crate::syntax::token::{Kind, Token};

/// No statement is sought further than this from a fault.
const REACH: usize = 2048;

pub struct Outline<'t> {
    /// Classified.
    pub tokens: &'t [Token],
    /// The first token of each declaration of the file.
    items: Vec<usize>,
    /// How many more `{` there are than `}`.
    pub unclosed_braces: isize,
}

impl<'t> Outline<'t> {
    pub fn new(tokens: &'t [Token]) -> Outline<'t> {
        let (mut items, mut depth, mut unclosed_braces, mut needs_semicolon) =
            (vec![0], 0usize, 0, false);
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::OpenBrace => (depth, unclosed_braces) = (depth + 1, unclosed_braces + 1),
                Kind::CloseBrace => {
                    (depth, unclosed_braces) = (depth.saturating_sub(1), unclosed_braces - 1)
                }
                Kind::Struct | Kind::Class | Kind::Interface | Kind::Enum | Kind::Equals
                    if depth == 0 =>
                {
                    needs_semicolon = true;
                }
                _ => {}
            }
            if depth == 0
                && (token.kind == Kind::Semicolon
                    || token.kind == Kind::CloseBrace && !needs_semicolon)
            {
                items.push(index + 1);
                needs_semicolon = false;
            }
        }
        Outline {
            tokens,
            items,
            unclosed_braces,
        }
    }

    /// `End` on either side of the tokens.
    pub fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub fn item_start(&self, index: usize) -> usize {
        self.items[self.items.partition_point(|&start| start <= index) - 1]
    }

    fn is_boundary(&self, index: usize) -> bool {
        matches!(
            self.kind(index),
            Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::End
        )
    }

    /// The first `;`, `{` or `}` from `index` on.
    pub fn next_boundary(&self, index: usize) -> usize {
        (index..index + REACH)
            .find(|&next| self.is_boundary(next))
            .unwrap_or(index + REACH)
    }

    /// The innermost bracket that is open before `index`. Only a `{` stays open past a statement's braces.
    pub fn opener(&self, index: usize) -> Option<usize> {
        let (mut braces, mut others, mut in_statement) = (0, 0, true);
        (self.item_start(index)..index).rev().find(|&earlier| {
            match self.kind(earlier) {
                Kind::CloseBrace => braces += 1,
                Kind::OpenBrace if braces == 0 => return true,
                Kind::OpenBrace => {
                    braces -= 1;
                    in_statement = false;
                }
                _ if braces > 0 || !in_statement => {}
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseAngle => others += 1,
                Kind::CloseTwoAngles => others += 2,
                Kind::OpenParen | Kind::OpenCast | Kind::OpenBracket | Kind::OpenAngle
                    if others == 0 =>
                {
                    return true;
                }
                Kind::OpenParen | Kind::OpenCast | Kind::OpenBracket | Kind::OpenAngle => {
                    others -= 1
                }
                _ => {}
            }
            false
        })
    }

    /// The `{` that are open before `index`, innermost first.
    pub fn open_braces(&self, index: usize) -> impl Iterator<Item = usize> {
        let mut depth = 0;
        (self.item_start(index.saturating_sub(1))..index)
            .rev()
            .filter(move |&earlier| {
                depth += i32::from(self.kind(earlier) == Kind::CloseBrace)
                    - i32::from(self.kind(earlier) == Kind::OpenBrace);
                let is_open = depth < 0;
                depth = depth.max(0);
                is_open
            })
    }

    /// The token after the last `;`, `{` or `}` before `index`.
    pub fn clause_start(&self, index: usize) -> usize {
        (0..index)
            .rev()
            .find(|&earlier| self.is_boundary(earlier))
            .map_or(0, |boundary| boundary + 1)
    }

    pub fn opens_initializer(&self, brace: usize) -> bool {
        let before = (0..brace)
            .rev()
            .map(|earlier| self.kind(earlier))
            .find(|&kind| kind != Kind::OpenBrace);
        matches!(before, Some(Kind::Equals | Kind::Comma))
    }

    /// The statement or declaration that holds `index`, with its blocks and its `else`.
    pub fn statement(&self, index: usize) -> Range<usize> {
        let in_list = |&brace: &usize| {
            self.opens_initializer(brace) || self.kind(self.clause_start(brace)) == Kind::Enum
        };
        let mut start = self.clause_start(
            self.open_braces(index)
                .take_while(in_list)
                .last()
                .unwrap_or(index),
        );
        // The header of a `for` has two semicolons.
        if let Some(open) = self
            .opener(start)
            .filter(|&open| self.kind(open.wrapping_sub(1)) == Kind::For)
        {
            start = self.clause_start(open);
        }
        start += usize::from(self.kind(start) == Kind::Else && start < index);
        let (mut braces, mut header) = (0, 0);
        for end in start..self.tokens.len() {
            let next = self.kind(end + 1);
            let ends = match self.kind(end) {
                Kind::For if braces == 0 => {
                    header = 2;
                    false
                }
                Kind::OpenBrace => {
                    (braces, header) = (braces + 1, 0);
                    false
                }
                Kind::CloseBrace if braces == 0 && end > start => return start..end,
                Kind::CloseBrace => {
                    braces = (braces - 1).max(0);
                    !matches!(next, Kind::Semicolon | Kind::Comma)
                }
                Kind::Semicolon if header > 0 => {
                    header -= 1;
                    false
                }
                kind => kind == Kind::Semicolon,
            };
            if ends && braces == 0 && next != Kind::Else && end >= index {
                return start..end + 1;
            }
        }
        start..self.tokens.len()
    }

    /// Whether `index` lies in the body of a function.
    pub fn is_in_function(&self, index: usize) -> bool {
        self.open_braces(index).any(|brace| {
            let header = &self.tokens[self.clause_start(brace)..brace];
            let is_record =
                |token: &Token| matches!(token.kind, Kind::Buffer | Kind::Struct | Kind::Namespace);
            !self.opens_initializer(brace)
                && header.iter().any(|token| token.kind == Kind::OpenParen)
                && !header.iter().any(is_record)
        })
    }
}

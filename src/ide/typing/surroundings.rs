//! Reads the tokens before the cursor, to find what the cursor is in. It counts brackets and does
//! not parse, so it works on code with any errors.

use std::ops::Range;

use crate::syntax::{RawToken, TokenKind, keywords};

/// Tokens of a file that are neither comments nor directives. A *position* is an index into them.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub text: &'a str,
    pub tokens: &'a [RawToken],
}

/// A bracket that is open at the cursor.
#[derive(Clone, Copy)]
pub struct OpenBracket {
    pub kind: BracketKind,
    pub position: usize,
    /// The position at which the statement with this bracket starts.
    pub statement_start: usize,
    /// How many commas stand in it so far, outside any inner brackets.
    pub commas: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BracketKind {
    Paren,
    /// The `[` of a subscript or a dimension.
    Subscript,
    /// A `[` of an attribute.
    Attribute,
    /// The `{` of an initializer or an enum.
    List,
    /// A `{` that holds statements or declarations.
    Block,
}

/// What is open after some code.
#[derive(Default)]
pub struct Surroundings {
    /// The open brackets, from the outermost in.
    pub brackets: Vec<OpenBracket>,
    /// The position at which the unfinished statement or declaration starts.
    pub statement_start: usize,
    /// The first clause of each `for` in that statement, with its `;`.
    pub loop_starts: Vec<Range<usize>>,
    /// The position of the latest `]` that has closed an attribute.
    attribute_end: Option<usize>,
}

impl Surroundings {
    pub fn after(code: Code) -> Surroundings {
        let mut open = Surroundings::default();
        for (position, token) in code.tokens.iter().enumerate() {
            match token.kind {
                TokenKind::OpenParen => open.push(BracketKind::Paren, position),
                TokenKind::OpenBracket => open.push(open.kind_of_square(code, position), position),
                TokenKind::OpenBrace => open.open_brace(code, position),
                TokenKind::CloseParen | TokenKind::CloseBracket => open.close_bracket(position),
                TokenKind::CloseBrace => open.close_brace(position),
                TokenKind::Semicolon => open.visit_semicolon(code, position),
                TokenKind::Comma if let Some(bracket) = open.brackets.last_mut() => {
                    bracket.commas += 1
                }
                _ => {}
            }
        }
        open
    }

    pub fn innermost(&self) -> Option<BracketKind> {
        Some(self.brackets.last()?.kind)
    }

    /// Returns the open blocks, from the outermost in.
    pub fn blocks(&self) -> impl Iterator<Item = &OpenBracket> {
        self.brackets
            .iter()
            .filter(|bracket| bracket.kind == BracketKind::Block)
    }

    fn push(&mut self, kind: BracketKind, position: usize) {
        self.brackets.push(OpenBracket {
            kind,
            position,
            statement_start: self.statement_start,
            commas: 0,
        });
    }

    /// A `[` opens a subscript if it follows an operand on the same line.
    fn kind_of_square(&self, code: Code, position: usize) -> BracketKind {
        let Some(previous) = position.checked_sub(1) else {
            return BracketKind::Attribute;
        };
        let gap = code.tokens[previous].range().end..code.tokens[position].range().start;
        let follows_operand = match code.kind(previous) {
            TokenKind::Ident => code.is_name(previous),
            TokenKind::CloseParen => true,
            TokenKind::CloseBracket => self.attribute_end != Some(previous),
            _ => false,
        };
        if follows_operand && !code.text[gap].contains('\n') {
            BracketKind::Subscript
        } else {
            BracketKind::Attribute
        }
    }

    fn open_brace(&mut self, code: Code, position: usize) {
        if self.innermost() == Some(BracketKind::List)
            || code.kind(position.wrapping_sub(1)) == TokenKind::Equals
            || matches!(
                [self.statement_start, self.statement_start + 1].map(|word| code.word(word)),
                ["enum", _] | ["typedef", "enum"]
            )
        {
            self.push(BracketKind::List, position);
            return;
        }
        self.leave_unclosed_brackets();
        self.push(BracketKind::Block, position);
        self.start_statement(position + 1);
    }

    fn close_bracket(&mut self, position: usize) {
        match self.innermost() {
            Some(BracketKind::Block | BracketKind::List) | None => return,
            Some(BracketKind::Attribute) => self.attribute_end = Some(position),
            Some(BracketKind::Paren | BracketKind::Subscript) => {}
        }
        self.brackets.pop();
    }

    fn close_brace(&mut self, position: usize) {
        while let Some(bracket) = self.brackets.pop() {
            match bracket.kind {
                BracketKind::List => return,
                BracketKind::Block => break,
                _ => {}
            }
        }
        self.start_statement(position + 1);
    }

    fn visit_semicolon(&mut self, code: Code, position: usize) {
        if let Some(paren) = self.brackets.last()
            && paren.kind == BracketKind::Paren
            && code.word(paren.position.wrapping_sub(1)) == "for"
        {
            let start = paren.position + 1;
            if self
                .loop_starts
                .last()
                .is_none_or(|clause| clause.start != start)
            {
                self.loop_starts.push(start..position + 1);
            }
            return;
        }
        self.leave_unclosed_brackets();
        self.start_statement(position + 1);
    }

    /// Forgets the brackets that an earlier statement has left open by mistake.
    fn leave_unclosed_brackets(&mut self) {
        while self
            .innermost()
            .is_some_and(|kind| kind != BracketKind::Block)
        {
            self.brackets.pop();
        }
    }

    fn start_statement(&mut self, position: usize) {
        self.statement_start = position;
        self.loop_starts.clear();
    }
}

impl<'a> Code<'a> {
    /// Returns the code before `position`.
    pub fn before(self, position: usize) -> Code<'a> {
        Code {
            tokens: &self.tokens[..position],
            ..self
        }
    }

    /// Returns the kind of a token, which is `End` on either side of the code.
    pub fn kind(self, position: usize) -> TokenKind {
        self.tokens
            .get(position)
            .map_or(TokenKind::End, |token| token.kind)
    }

    pub fn last_kind(self) -> TokenKind {
        self.kind(self.tokens.len().wrapping_sub(1))
    }

    /// Returns the text of a token, which is empty on either side of the code.
    pub fn word(self, position: usize) -> &'a str {
        self.tokens
            .get(position)
            .map_or("", |token| &self.text[token.range()])
    }

    /// Whether a token is an identifier and no keyword, or is `this`.
    pub fn is_name(self, position: usize) -> bool {
        self.kind(position) == TokenKind::Ident
            && matches!(
                keywords::keyword(self.word(position)),
                None | Some(TokenKind::This)
            )
    }

    /// Returns the text of some tokens, with `separator` between them.
    pub fn spell(self, positions: Range<usize>, separator: &str) -> String {
        let words: Vec<&str> = positions.map(|position| self.word(position)).collect();
        words.join(separator)
    }

    /// Returns the positions of all that qualifies a name which would follow this code. For
    /// `x + a[i].b.` they are those of `a[i].b.`, and for `x +` there are none.
    pub fn qualifier(self) -> Range<usize> {
        let end = self.tokens.len();
        let mut start = end;
        while matches!(
            self.kind(start.wrapping_sub(1)),
            TokenKind::Dot | TokenKind::DoubleColon
        ) {
            start = self.operand_start(start - 1);
        }
        start..end
    }

    /// Returns the start of the name, the literal or the parentheses that, with any calls and
    /// subscripts after them, end just before `end`.
    fn operand_start(self, end: usize) -> usize {
        let mut start = end;
        while let Some(open) = self.opening_bracket(start.wrapping_sub(1)) {
            // In `if (a) (b).x`, the first parentheses are not a function.
            if matches!(
                self.word(open.wrapping_sub(1)),
                "if" | "for" | "while" | "switch"
            ) {
                return start;
            }
            start = open;
        }
        if let Some(name) = self.name_ending_at(start) {
            return name;
        }
        let is_literal = self.kind(start.wrapping_sub(1)) == TokenKind::Number;
        start - usize::from(is_literal)
    }

    /// Returns the position of the name that, with any template arguments, ends just before `end`.
    pub fn name_ending_at(self, end: usize) -> Option<usize> {
        let mut open_lists = 0;
        for position in (0..end).rev() {
            match self.kind(position) {
                _ if open_lists == 0 && self.is_name(position) => return Some(position),
                TokenKind::GREATER => open_lists += 1,
                TokenKind::SHIFT_RIGHT => open_lists += 2,
                _ if open_lists == 0 => break,
                TokenKind::LESS => open_lists -= 1,
                TokenKind::Ident
                | TokenKind::Number
                | TokenKind::Comma
                | TokenKind::DoubleColon => {}
                _ => break,
            }
        }
        None
    }

    /// If the token at `close` is a `)` or a `]`, returns the position of its partner.
    fn opening_bracket(self, close: usize) -> Option<usize> {
        if !matches!(
            self.kind(close),
            TokenKind::CloseParen | TokenKind::CloseBracket
        ) {
            return None;
        }
        let mut depth = 0;
        for position in (0..=close).rev() {
            match self.kind(position) {
                TokenKind::CloseParen | TokenKind::CloseBracket => depth += 1,
                TokenKind::OpenParen | TokenKind::OpenBracket if depth == 1 => {
                    return Some(position);
                }
                TokenKind::OpenParen | TokenKind::OpenBracket => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// Returns the position of the `}` that closes the block which `position` lies in. So many
    /// `open_lists` are closed before it.
    pub fn block_end(self, position: usize, open_lists: usize) -> Option<usize> {
        let mut depth = open_lists;
        for later in position..self.tokens.len() {
            match self.kind(later) {
                TokenKind::OpenBrace => depth += 1,
                TokenKind::CloseBrace if depth == 0 => return Some(later),
                TokenKind::CloseBrace => depth -= 1,
                _ => {}
            }
        }
        None
    }
}

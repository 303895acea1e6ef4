//! Computes the condition of an `#if` or an `#elif`, once its macros have been expanded.
//!
//! This is a recursive descent parser that computes values as it goes, by C's rules:
//!
//! - All arithmetic is in 64 bits. It is unsigned if either operand is, so `-1 < 0u` is false.
//! - An identifier that is left after expansion is 0, except for `true`.
//! - `defined NAME` and `__has_include(…)` ask the rest of the preprocessor.
//! - An operand that `&&`, `||` or `?:` does not evaluate is still parsed, but it may divide by
//!   zero, as in `1 || 1 / 0`. The parameter `is_evaluated` is false in such an operand.

use crate::base::{Code, Diagnostic, Result, Span, Symbol, Symbols, limits};
use crate::syntax::ast::{BinaryOp, Literal};
use crate::syntax::literal;
use crate::syntax::token::{Token, TokenKind, kind_at};

/// What a condition may ask of the preprocessor.
pub trait ConditionQueries {
    /// Whether `name` is a macro.
    fn is_defined(&self, name: Symbol) -> bool;

    /// Whether `#include operand` would find a file. `span` is that of the word `__has_include`.
    fn has_include(&mut self, operand: &[Token], span: Span) -> Result<bool>;
}

/// Returns whether the condition in `tokens` is true. `keyword` is the `if` or `elif` before it.
pub fn evaluate(
    keyword: Token,
    tokens: &[Token],
    symbols: &Symbols,
    queries: &mut dyn ConditionQueries,
) -> Result<bool> {
    let mut evaluator = ConditionEvaluator {
        rest: tokens,
        previous: keyword,
        symbols,
        queries,
        depth: 0,
    };
    let is_evaluated = true;
    let value = evaluator.conditional_expression(is_evaluated)?;

    if let Some(extra) = evaluator.rest.first() {
        let message = format!("unexpected `{}` in the condition", extra.spelling(symbols));
        return Err(invalid(extra.span, message));
    }
    Ok(value.is_true())
}

/// A signed or unsigned integer of 64 bits.
#[derive(Clone, Copy)]
struct Integer {
    bits: u64,
    is_unsigned: bool,
}

impl Integer {
    fn signed(value: i64) -> Integer {
        Integer {
            bits: value as u64,
            is_unsigned: false,
        }
    }

    fn from_bool(value: bool) -> Integer {
        Integer::signed(value.into())
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }
}

/// The parser's position in a condition.
struct ConditionEvaluator<'a> {
    /// The tokens that have not been read yet.
    rest: &'a [Token],
    /// The token before `rest`. An error about something that is missing points at it.
    previous: Token,
    symbols: &'a Symbols,
    queries: &'a mut dyn ConditionQueries,
    /// How many parentheses, prefix operators and `?:` are open, for the limit on recursion.
    depth: u64,
}

impl ConditionEvaluator<'_> {
    /// Reads `a, b, …`, which may stand only in parentheses. The value is that of the last part.
    fn comma_expression(&mut self, is_evaluated: bool) -> Result<Integer> {
        let mut value = self.conditional_expression(is_evaluated)?;
        while self.eat(TokenKind::Comma) {
            value = self.conditional_expression(is_evaluated)?;
        }
        Ok(value)
    }

    /// Reads `test ? then : otherwise`, or `test` alone.
    fn conditional_expression(&mut self, is_evaluated: bool) -> Result<Integer> {
        const BELOW_EVERY_OPERATOR: u8 = 0;

        let test = self.binary_expression(BELOW_EVERY_OPERATOR, is_evaluated)?;
        if !self.eat(TokenKind::Question) {
            return Ok(test);
        }
        let then = self.nested(Self::conditional_expression, is_evaluated && test.is_true())?;
        self.expect(TokenKind::Colon, "`:`")?;
        let otherwise = self.nested(
            Self::conditional_expression,
            is_evaluated && !test.is_true(),
        )?;

        let chosen = if test.is_true() { then } else { otherwise };
        Ok(Integer {
            bits: chosen.bits,
            is_unsigned: then.is_unsigned || otherwise.is_unsigned,
        })
    }

    /// Reads operands and the binary operators between them, for as long as those have a higher
    /// precedence than `outer_precedence`.
    fn binary_expression(&mut self, outer_precedence: u8, is_evaluated: bool) -> Result<Integer> {
        let mut left = self.unary_expression(is_evaluated)?;
        while let TokenKind::Sign(op) | TokenKind::Binary(op) = self.peek()
            && op.precedence() > outer_precedence
        {
            let operator = self.advance();
            let short_circuits = match op {
                BinaryOp::And => !left.is_true(),
                BinaryOp::Or => left.is_true(),
                _ => false,
            };
            let right = self.binary_expression(op.precedence(), is_evaluated && !short_circuits)?;

            if is_evaluated && right.bits == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                return Err(invalid(operator.span, "the condition divides by zero"));
            }
            left = apply_binary(op, left, right);
        }
        Ok(left)
    }

    /// Reads an operand with any prefix operators.
    fn unary_expression(&mut self, is_evaluated: bool) -> Result<Integer> {
        match self.peek() {
            prefix @ (TokenKind::Sign(_) | TokenKind::Not | TokenKind::Complement) => {
                self.advance();
                let operand = self.nested(Self::unary_expression, is_evaluated)?;
                Ok(apply_prefix(prefix, operand))
            }
            TokenKind::OpenParen => {
                self.advance();
                let value = self.nested(Self::comma_expression, is_evaluated)?;
                self.expect(TokenKind::CloseParen, "`)`")?;
                Ok(value)
            }
            TokenKind::Number => self.number(),
            TokenKind::Character => {
                let token = self.advance();
                let value = literal::parse_character(&self.symbols[token.symbol], token.span)?;
                Ok(Integer::signed(value.into()))
            }
            TokenKind::Ident => self.identifier().map(Integer::from_bool),
            _ => Err(self.expected("an integer")),
        }
    }

    /// Reads a number. One that does not fit in a signed integer is unsigned even without a `u`.
    fn number(&mut self) -> Result<Integer> {
        let token = self.advance();
        match literal::parse_number(&self.symbols[token.symbol], token.span)? {
            Literal::Int {
                value, unsigned, ..
            } => Ok(Integer {
                bits: value,
                is_unsigned: unsigned || i64::try_from(value).is_err(),
            }),
            _ => {
                let message = "the preprocessor computes only with integers";
                Err(invalid(token.span, message))
            }
        }
    }

    /// Reads an identifier, with its operand if it is `defined` or `__has_include`.
    fn identifier(&mut self) -> Result<bool> {
        let name = self.advance();
        match &self.symbols[name.symbol] {
            "defined" => {
                let has_parens = self.eat(TokenKind::OpenParen);
                let operand = self.expect(TokenKind::Ident, "a macro's name")?;
                if has_parens {
                    self.expect(TokenKind::CloseParen, "`)`")?;
                }
                Ok(self.queries.is_defined(operand.symbol))
            }
            "__has_include" => {
                self.expect(TokenKind::OpenParen, "`(`")?;
                let after_paren = self.rest;
                while !self.rest.is_empty() && self.peek() != TokenKind::CloseParen {
                    self.advance();
                }
                let operand = &after_paren[..after_paren.len() - self.rest.len()];
                self.expect(TokenKind::CloseParen, "`)`")?;
                self.queries.has_include(operand, name.span)
            }
            text if self.peek() == TokenKind::OpenParen => {
                let message = format!("`{text}` is not a macro that takes arguments");
                Err(invalid(name.span, message))
            }
            text => Ok(text == "true"),
        }
    }

    /// Calls `read` one level deeper, within the limit on nesting.
    fn nested(
        &mut self,
        read: impl FnOnce(&mut Self, bool) -> Result<Integer>,
        is_evaluated: bool,
    ) -> Result<Integer> {
        self.depth += 1;
        limits::NESTING.check(self.depth, self.previous.span)?;
        let value = read(self, is_evaluated);
        self.depth -= 1;
        value
    }

    /// Returns the kind of the next token, or `End`.
    fn peek(&self) -> TokenKind {
        kind_at(self.rest, 0)
    }

    /// Reads the next token, which must exist.
    fn advance(&mut self) -> Token {
        self.previous = self.rest[0];
        self.rest = &self.rest[1..];
        self.previous
    }

    /// Reads the next token if it has this kind, and returns whether it did.
    fn eat(&mut self, kind: TokenKind) -> bool {
        let is_next = self.peek() == kind;
        if is_next {
            self.advance();
        }
        is_next
    }

    /// Reads a token of this kind, or fails with an error that calls it `description`.
    fn expect(&mut self, kind: TokenKind, description: &str) -> Result<Token> {
        if self.peek() != kind {
            return Err(self.expected(description));
        }
        Ok(self.advance())
    }

    fn expected(&self, description: &str) -> Box<Diagnostic> {
        let previous = self.previous.spelling(self.symbols);
        let message = format!("expected {description} after `{previous}`");
        invalid(self.previous.span, message)
    }
}

/// Applies the prefix operator `+`, `-`, `!` or `~`.
fn apply_prefix(operator: TokenKind, operand: Integer) -> Integer {
    match operator {
        // `+x` is `0 + x`, and `-x` is `0 - x`.
        TokenKind::Sign(op) => apply_binary(op, Integer::signed(0), operand),
        TokenKind::Not => Integer::from_bool(!operand.is_true()),
        TokenKind::Complement => Integer {
            bits: !operand.bits,
            ..operand
        },
        _ => unreachable!("{operator:?} is not a prefix operator"),
    }
}

/// Applies a binary operator. The result wraps round, and a division by zero gives 0.
fn apply_binary(op: BinaryOp, left: Integer, right: Integer) -> Integer {
    // A shift has the type of its left operand.
    let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);

    // In 128 bits, one set of operators serves both signed and unsigned values.
    let widen = |value: Integer| {
        if is_unsigned {
            i128::from(value.bits)
        } else {
            i128::from(value.bits as i64)
        }
    };
    // C leaves a shift undefined if its count is negative or at least 64. Here such a count is 64,
    // which shifts every bit out: the result is 0, or -1 for `>>` of a negative number.
    let shift_count = right.bits.min(u64::BITS.into());
    let left = widen(left);
    let right = widen(right);

    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.checked_div(right).unwrap_or(0),
        BinaryOp::Rem => left.checked_rem(right).unwrap_or(0),
        BinaryOp::Shl => left << shift_count,
        BinaryOp::Shr => left >> shift_count,
        BinaryOp::BitAnd => left & right,
        BinaryOp::BitOr => left | right,
        BinaryOp::BitXor => left ^ right,
        BinaryOp::Eq => return Integer::from_bool(left == right),
        BinaryOp::Ne => return Integer::from_bool(left != right),
        BinaryOp::Lt => return Integer::from_bool(left < right),
        BinaryOp::Le => return Integer::from_bool(left <= right),
        BinaryOp::Gt => return Integer::from_bool(left > right),
        BinaryOp::Ge => return Integer::from_bool(left >= right),
        BinaryOp::And => return Integer::from_bool(left != 0 && right != 0),
        BinaryOp::Or => return Integer::from_bool(left != 0 || right != 0),
    };
    Integer {
        bits: result as u64,
        is_unsigned,
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidCondition, span, message).into()
}

//! The value of an `#if`, once its macros are expanded.

use crate::base::{Code, Diagnostic, Result, Span, Symbol, Symbols, limits};
use crate::syntax::ast::{BinaryOp, Literal};
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};

/// What a condition may ask of the preprocessor.
pub trait Queries {
    fn is_defined(&self, name: Symbol) -> bool;

    fn has_include(&mut self, operand: &[Token], span: Span) -> Result<bool>;
}

/// All arithmetic is in 64 bits.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value {
            bits: truth.into(),
            unsigned: false,
        }
    }
}

struct Evaluator<'a> {
    rest: &'a [Token],
    /// The token before `rest`.
    previous: Token,
    symbols: &'a Symbols,
    queries: &'a mut dyn Queries,
    depth: u64,
}

pub fn evaluate(
    directive: Token,
    tokens: &[Token],
    symbols: &Symbols,
    queries: &mut dyn Queries,
) -> Result<bool> {
    let mut evaluator = Evaluator {
        rest: tokens,
        previous: directive,
        symbols,
        queries,
        depth: 0,
    };
    let value = evaluator.conditional(true)?;
    match evaluator.rest.first() {
        None => Ok(value.bits != 0),
        Some(extra) => Err(invalid(
            extra.span,
            format!("unexpected `{}` in the condition", extra.spelling(symbols)),
        )),
    }
}

fn invalid(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidCondition, span, message).into()
}

impl Evaluator<'_> {
    fn take_if(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<Token> {
        let (&first, rest) = self
            .rest
            .split_first()
            .filter(|(first, _)| wanted(first.kind))?;
        (self.previous, self.rest) = (first, rest);
        Some(first)
    }

    fn missing(&self, what: &str) -> Box<Diagnostic> {
        invalid(
            self.previous.span,
            format!(
                "expected {what} after `{}`",
                self.previous.spelling(self.symbols)
            ),
        )
    }

    fn expect(&mut self, kind: Kind, what: &str) -> Result<Token> {
        self.take_if(|next| next == kind)
            .ok_or_else(|| self.missing(what))
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Value>) -> Result<Value> {
        self.depth += 1;
        limits::NESTING.check(self.depth, self.previous.span)?;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn sequence(&mut self, live: bool) -> Result<Value> {
        let mut value = self.conditional(live)?;
        while self.take_if(|kind| kind == Kind::Comma).is_some() {
            value = self.conditional(live)?;
        }
        Ok(value)
    }

    /// `live` is false in an operand that `&&`, `||` or `?:` does not evaluate.
    fn conditional(&mut self, live: bool) -> Result<Value> {
        let test = self.binary(0, live)?;
        if self.take_if(|kind| kind == Kind::Question).is_none() {
            return Ok(test);
        }
        let then = self.nested(|this| this.conditional(live && test.bits != 0))?;
        self.expect(Kind::Colon, "`:`")?;
        let otherwise = self.nested(|this| this.conditional(live && test.bits == 0))?;
        let bits = if test.bits != 0 {
            then.bits
        } else {
            otherwise.bits
        };
        Ok(Value {
            bits,
            unsigned: then.unsigned || otherwise.unsigned,
        })
    }

    fn binary(&mut self, above: u8, live: bool) -> Result<Value> {
        let mut left = self.unary(live)?;
        let binds =
            |kind| matches!(kind, Kind::Sign(op) | Kind::Binary(op) if op.precedence() > above);
        while let Some(Token {
            kind: Kind::Sign(op) | Kind::Binary(op),
            span,
            ..
        }) = self.take_if(binds)
        {
            let decided = op
                == if left.bits == 0 {
                    BinaryOp::And
                } else {
                    BinaryOp::Or
                };
            let right = self.binary(op.precedence(), live && !decided)?;
            if live && right.bits == 0 && matches!(op, BinaryOp::Div | BinaryOp::Rem) {
                return Err(invalid(span, "the condition divides by zero"));
            }
            left = apply(op, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Result<Value> {
        use Kind::*;
        let starts = |kind| {
            matches!(
                kind,
                Sign(_) | Not | Complement | OpenParen | Number | Character | Ident
            )
        };
        let token = self
            .take_if(starts)
            .ok_or_else(|| self.missing("an integer"))?;
        let literal = match token.kind {
            Ident => return self.name(token).map(Value::from),
            Number => literal::number(&self.symbols[token.symbol], token.span)?,
            Character => {
                let value = literal::character(&self.symbols[token.symbol], token.span)?;
                return Ok(Value {
                    bits: value as u64,
                    unsigned: false,
                });
            }
            OpenParen => {
                let value = self.nested(|this| this.sequence(live))?;
                return self.expect(CloseParen, "`)`").map(|_| value);
            }
            prefix => {
                let value = self.nested(|this| this.unary(live))?;
                return Ok(match prefix {
                    Sign(op) => apply(op, false.into(), value),
                    Not => (value.bits == 0).into(),
                    _ => Value {
                        bits: !value.bits,
                        ..value
                    },
                });
            }
        };
        match literal {
            Literal::Int {
                value, unsigned, ..
            } => Ok(Value {
                bits: value,
                unsigned: unsigned || (value as i64) < 0,
            }),
            _ => Err(invalid(
                token.span,
                "the preprocessor computes only with integers",
            )),
        }
    }

    fn name(&mut self, name: Token) -> Result<bool> {
        match &self.symbols[name.symbol] {
            "defined" => {
                let parenthesised = self.take_if(|kind| kind == Kind::OpenParen).is_some();
                let operand = self.expect(Kind::Ident, "a macro's name")?;
                if parenthesised {
                    self.expect(Kind::CloseParen, "`)`")?;
                }
                Ok(self.queries.is_defined(operand.symbol))
            }
            "__has_include" => {
                self.expect(Kind::OpenParen, "`(`")?;
                let operand = self.rest;
                while self.take_if(|kind| kind != Kind::CloseParen).is_some() {}
                let operand = &operand[..operand.len() - self.rest.len()];
                self.expect(Kind::CloseParen, "`)`")?;
                self.queries.has_include(operand, name.span)
            }
            text if self
                .rest
                .first()
                .is_some_and(|next| next.kind == Kind::OpenParen) =>
            {
                Err(invalid(
                    name.span,
                    format!("`{text}` is not a macro that takes arguments"),
                ))
            }
            text => Ok(text == "true"),
        }
    }
}

fn apply(op: BinaryOp, left: Value, right: Value) -> Value {
    let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
    let unsigned = left.unsigned || (right.unsigned && !shifts);
    let widen = |value: Value| {
        if unsigned {
            i128::from(value.bits)
        } else {
            i128::from(value.bits as i64)
        }
    };
    let (a, b) = (widen(left), widen(right));
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::Div => a.checked_div(b).unwrap_or(0),
        BinaryOp::Rem => a.checked_rem(b).unwrap_or(0),
        BinaryOp::Shl => a << right.bits.min(64),
        BinaryOp::Shr => a >> right.bits.min(64),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Eq => return (a == b).into(),
        BinaryOp::Ne => return (a != b).into(),
        BinaryOp::Lt => return (a < b).into(),
        BinaryOp::Le => return (a <= b).into(),
        BinaryOp::Gt => return (a > b).into(),
        BinaryOp::Ge => return (a >= b).into(),
        BinaryOp::And => return (a != 0 && b != 0).into(),
        BinaryOp::Or => return (a != 0 || b != 0).into(),
    };
    Value {
        bits: result as u64,
        unsigned,
    }
}

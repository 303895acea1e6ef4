//! Builds expressions, placing infix operators by their precedence.

use super::{Builder, List, Suffixes};
use crate::base::Span;
use crate::syntax::ast::*;
use crate::syntax::literal;
use crate::syntax::token::{Kind, Token};

#[derive(Clone, Copy)]
pub enum Infix<'a> {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    /// `? middle :`
    Conditional(&'a Expr<'a>),
}

impl Infix<'_> {
    #[inline]
    pub fn of(token: &Token) -> Self {
        match token.kind {
            Kind::Binary(op) | Kind::Sign(op) => Infix::Binary(op),
            Kind::Compound(op) => Infix::Assign(Some(op)),
            _ => Infix::Assign(None),
        }
    }

    /// Assignments and `?:` share the lowest level, which groups from the right.
    #[inline]
    fn precedence(self) -> u8 {
        if let Infix::Binary(op) = self {
            op.precedence()
        } else {
            0
        }
    }
}

/// Where the operands of one expression start on the builder's stack.
pub struct Pending(usize);

impl<'a> Builder<'a, '_> {
    #[inline]
    pub fn expr(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span })
    }

    #[inline]
    pub fn first_operand(&mut self, operand: &'a Expr<'a>, infix: Infix<'a>) -> Pending {
        self.operands.push((operand, infix));
        Pending(self.operands.len() - 1)
    }

    pub fn next_operand(
        &mut self,
        pending: Pending,
        operand: &'a Expr<'a>,
        infix: Infix<'a>,
    ) -> Pending {
        let left = self.combine(&pending, operand, infix.precedence().max(1));
        self.operands.push((left, infix));
        pending
    }

    pub fn last_operand(&mut self, pending: Pending, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        self.combine(&pending, operand, 0)
    }

    /// Applies the waiting operators that have at least this precedence.
    fn combine(&mut self, pending: &Pending, mut right: &'a Expr<'a>, least: u8) -> &'a Expr<'a> {
        while self.operands.len() > pending.0
            && let Some((left, infix)) = self
                .operands
                .pop_if(|(_, infix)| infix.precedence() >= least)
        {
            let kind = match infix {
                Infix::Binary(op) => ExprKind::Binary(op, left, right),
                Infix::Assign(op) => ExprKind::Assign(op, left, right),
                Infix::Conditional(middle) => {
                    ExprKind::Conditional(self.alloc([left, middle, right]))
                }
            };
            right = self.expr(kind, left.span.to(right.span));
        }
        right
    }

    pub fn prefix(&self, operator: &Token, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let op = match operator.kind {
            Kind::Sign(BinaryOp::Add) => UnaryOp::Plus,
            Kind::Sign(_) => UnaryOp::Negate,
            Kind::Not => UnaryOp::Not,
            Kind::Complement => UnaryOp::Complement,
            Kind::Increment => UnaryOp::PreIncrement,
            _ => UnaryOp::PreDecrement,
        };
        self.expr(ExprKind::Unary(op, operand), operator.span.to(operand.span))
    }

    pub fn cast(
        &self,
        open: &Token,
        ty: &'a Type<'a>,
        suffixes: Option<&'a mut Suffixes<'a>>,
        operand: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        let cast = self.alloc(Cast {
            ty,
            dimensions: self.dimensions(suffixes.as_deref()),
            operand,
        });
        self.expr(ExprKind::Cast(cast), open.span.to(operand.span))
    }

    pub fn size_of(&self, keyword: &Token, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let inner = if let ExprKind::Paren(inner) = operand.kind {
            inner
        } else {
            operand
        };
        self.expr(ExprKind::SizeOf(inner), keyword.span.to(operand.span))
    }

    pub fn call(
        &self,
        callee: &'a Expr<'a>,
        arguments: List<'a, &'a Expr<'a>>,
        close: &Token,
    ) -> &'a Expr<'a> {
        let call = self.alloc(Call {
            callee,
            args: self.references(arguments),
        });
        self.expr(ExprKind::Call(call), callee.span.to(close.span))
    }

    pub fn list(&self, open: &Token, items: List<'a, &'a Expr<'a>>, close: &Token) -> &'a Expr<'a> {
        self.expr(
            ExprKind::List(self.references(items)),
            open.span.to(close.span),
        )
    }

    pub fn literal(&mut self, token: &Token) -> &'a Expr<'a> {
        let text = &self.symbols[token.symbol];
        let kind = match token.kind {
            Kind::Number => literal::number(text, token.span).map(ExprKind::Literal),
            Kind::Character => {
                literal::character(text, token.span).map(|value| self.integer(value, token.span))
            }
            _ => Ok(ExprKind::Literal(Literal::Bool(text == "true"))),
        };
        let kind = kind.unwrap_or_else(|fault| {
            self.faults.push(*fault);
            ExprKind::Error
        });
        self.expr(kind, token.span)
    }

    fn integer(&self, value: i32, span: Span) -> ExprKind<'a> {
        let magnitude = Literal::Int {
            value: value.unsigned_abs().into(),
            unsigned: false,
            long: 0,
            decimal: true,
        };
        let magnitude = ExprKind::Literal(magnitude);
        if value < 0 {
            ExprKind::Unary(UnaryOp::Negate, self.expr(magnitude, span))
        } else {
            magnitude
        }
    }

    pub fn string(&mut self, pieces: List<'a, &'a Token>) -> &'a Expr<'a> {
        let pieces = self.slice(pieces);
        let text: String = pieces
            .iter()
            .map(|piece| literal::unquote(&self.symbols[piece.symbol]))
            .collect();
        let span = pieces[0].span.to(pieces[pieces.len() - 1].span);
        self.strings.add(span, pieces);
        self.expr(ExprKind::String(self.arena.alloc_str(&text)), span)
    }
}

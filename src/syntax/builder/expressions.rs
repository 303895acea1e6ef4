//! Builds the operands of expressions for the grammar: literals, calls, casts and prefix operators.
//!
//! Infix operators are in `operators.rs`.

use super::{DeclaratorSuffixes, NodeList, TreeBuilder};
use crate::base::{Result, Span};
use crate::syntax::ast::{BinaryOp, Call, Cast, Expr, ExprKind, Literal, Type, UnaryOp};
use crate::syntax::literal;
use crate::syntax::token::{Token, TokenKind};

impl<'a> TreeBuilder<'a, '_> {
    #[inline]
    pub fn expr(&self, kind: ExprKind<'a>, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span })
    }

    /// Builds a prefix operator applied to `operand`.
    pub fn prefix_operation(&self, operator: &Token, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let op = match operator.kind {
            TokenKind::Sign(BinaryOp::Add) => UnaryOp::Plus,
            TokenKind::Sign(_) => UnaryOp::Negate,
            TokenKind::Not => UnaryOp::Not,
            TokenKind::Complement => UnaryOp::Complement,
            TokenKind::Increment => UnaryOp::PreIncrement,
            // The only other prefix operator in the grammar is `--`.
            _ => UnaryOp::PreDecrement,
        };
        self.expr(ExprKind::Unary(op, operand), operator.span.to(operand.span))
    }

    /// Builds `(ty[dimensions])operand`, where `open` is the `(`.
    pub fn cast(
        &self,
        open: &Token,
        ty: &'a Type<'a>,
        dimensions: Option<&'a mut DeclaratorSuffixes<'a>>,
        operand: &'a Expr<'a>,
    ) -> &'a Expr<'a> {
        let cast = self.alloc(Cast {
            ty,
            dimensions: self.dimensions(dimensions.as_deref()),
            operand,
        });
        self.expr(ExprKind::Cast(cast), open.span.to(operand.span))
    }

    /// Builds `sizeof operand`. The parentheses of `sizeof(x)` are left out of the tree.
    pub fn size_of(&self, keyword: &Token, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        let inner = match operand.kind {
            ExprKind::Paren(inner) => inner,
            _ => operand,
        };
        self.expr(ExprKind::SizeOf(inner), keyword.span.to(operand.span))
    }

    /// Builds `callee(arguments)`, where `close` is the `)`.
    pub fn call(
        &self,
        callee: &'a Expr<'a>,
        arguments: NodeList<'a, &'a Expr<'a>>,
        close: &Token,
    ) -> &'a Expr<'a> {
        let call = self.alloc(Call {
            callee,
            args: self.slice_of_refs(arguments),
        });
        self.expr(ExprKind::Call(call), callee.span.to(close.span))
    }

    /// Builds `{ items }`.
    pub fn initializer_list(
        &self,
        open: &Token,
        items: NodeList<'a, &'a Expr<'a>>,
        close: &Token,
    ) -> &'a Expr<'a> {
        let kind = ExprKind::List(self.slice_of_refs(items));
        self.expr(kind, open.span.to(close.span))
    }

    /// Builds a number, a character, `true` or `false`. A malformed literal is reported, and
    /// becomes an error node.
    pub fn literal(&mut self, token: &Token) -> &'a Expr<'a> {
        let text = &self.symbols[token.symbol];
        let parsed = match token.kind {
            TokenKind::Number => literal::parse_number(text, token.span).map(ExprKind::Literal),
            TokenKind::Character => self.character(text, token.span),
            // The grammar passes no other token but `true` or `false`.
            _ => Ok(ExprKind::Literal(Literal::Bool(text == "true"))),
        };
        let kind = match parsed {
            Ok(kind) => kind,
            Err(error) => {
                self.errors.push(*error);
                ExprKind::Error
            }
        };
        self.expr(kind, token.span)
    }

    /// Turns a character literal into the decimal integer that it stands for. An integer literal
    /// has no sign, so a negative value such as `'\xff'` becomes a negation.
    fn character(&self, text: &str, span: Span) -> Result<ExprKind<'a>> {
        let value = literal::parse_character(text, span)?;
        let magnitude = ExprKind::Literal(Literal::Int {
            value: value.unsigned_abs().into(),
            unsigned: false,
            long: 0,
            decimal: true,
        });
        if value < 0 {
            return Ok(ExprKind::Unary(UnaryOp::Negate, self.expr(magnitude, span)));
        }
        Ok(magnitude)
    }

    /// Builds one string from one or more adjacent string literals.
    pub fn string(&mut self, pieces: NodeList<'a, &'a Token>) -> &'a Expr<'a> {
        let pieces = self.slice_of_values(pieces);
        let span = pieces[0].span.to(pieces[pieces.len() - 1].span);
        self.strings.add(span, pieces);

        let text: String = pieces
            .iter()
            .map(|piece| literal::unquote(&self.symbols[piece.symbol]))
            .collect();
        self.expr(ExprKind::String(self.arena.alloc_str(&text)), span)
    }
}

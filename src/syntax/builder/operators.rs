//! Groups infix operators by their precedence, with the shunting-yard algorithm.
//!
//! A grammar with one rule for each level of precedence would reduce every operand a dozen times.
//! So the grammar reads a flat sequence of operands and operators, and this file builds the tree.
//!
//! Each operator waits on a stack with its left operand. Before a new operator is pushed, those on
//! top that bind at least as tightly are applied. For `a + b * c - d`:
//!
//! ```text
//! read     stack afterwards
//! a +      a +
//! b *      a +,  b *
//! c -      (a + (b * c)) -
//! d        empty, and the result is (a + (b * c)) - d
//! ```
//!
//! An expression in brackets is parsed while the operators of the outer one wait. Both use the same
//! stack, so each remembers where its own part begins.

use super::TreeBuilder;
use crate::syntax::ast::{BinaryOp, Expr, ExprKind};
use crate::syntax::token::{Token, TokenKind};

/// The precedence of assignments and of `?:`, which is below that of every [`BinaryOp`].
const ASSIGNMENT_PRECEDENCE: u8 = 0;

/// An operator that stands between two operands.
#[derive(Clone, Copy)]
pub enum InfixOperator<'a> {
    Binary(BinaryOp),
    /// `=`, or a compound assignment such as `+=`.
    Assign(Option<BinaryOp>),
    /// `? middle :`, which counts as one operator.
    Conditional(&'a Expr<'a>),
}

impl InfixOperator<'_> {
    /// Returns the operator of a token that is a binary operator or an assignment.
    #[inline]
    pub fn from_token(token: &Token) -> Self {
        match token.kind {
            TokenKind::Binary(op) | TokenKind::Sign(op) => InfixOperator::Binary(op),
            TokenKind::CompoundAssign(op) => InfixOperator::Assign(Some(op)),
            // The grammar passes no other token but a plain `=`.
            _ => InfixOperator::Assign(None),
        }
    }

    #[inline]
    fn precedence(self) -> u8 {
        match self {
            InfixOperator::Binary(op) => op.precedence(),
            InfixOperator::Assign(_) | InfixOperator::Conditional(_) => ASSIGNMENT_PRECEDENCE,
        }
    }
}

/// The height that the builder's operand stack had when an expression began.
pub struct OperandStackBase(usize);

impl<'a> TreeBuilder<'a, '_> {
    /// Begins an expression with its first operand and the operator after that.
    #[inline]
    pub fn first_operand(
        &mut self,
        operand: &'a Expr<'a>,
        operator: InfixOperator<'a>,
    ) -> OperandStackBase {
        let base = OperandStackBase(self.operand_stack.len());
        self.operand_stack.push((operand, operator));
        base
    }

    /// Continues an expression with another operand and the operator after that.
    pub fn next_operand(
        &mut self,
        base: OperandStackBase,
        operand: &'a Expr<'a>,
        operator: InfixOperator<'a>,
    ) -> OperandStackBase {
        // Assignments and `?:` group from the right, so they wait until the expression ends.
        let min_precedence = operator.precedence().max(ASSIGNMENT_PRECEDENCE + 1);
        let left = self.apply_waiting_operators(&base, operand, min_precedence);
        self.operand_stack.push((left, operator));
        base
    }

    /// Ends an expression with its last operand, and returns the whole tree.
    pub fn last_operand(&mut self, base: OperandStackBase, operand: &'a Expr<'a>) -> &'a Expr<'a> {
        self.apply_waiting_operators(&base, operand, ASSIGNMENT_PRECEDENCE)
    }

    /// Pops and applies the operators above `base` that have at least `min_precedence`. The topmost
    /// gets `right` as its right operand, and each of the others gets the result so far.
    fn apply_waiting_operators(
        &mut self,
        base: &OperandStackBase,
        mut right: &'a Expr<'a>,
        min_precedence: u8,
    ) -> &'a Expr<'a> {
        while self.operand_stack.len() > base.0
            && let Some((left, operator)) = self
                .operand_stack
                .pop_if(|(_, operator)| operator.precedence() >= min_precedence)
        {
            let kind = match operator {
                InfixOperator::Binary(op) => ExprKind::Binary(op, left, right),
                InfixOperator::Assign(op) => ExprKind::Assign(op, left, right),
                InfixOperator::Conditional(middle) => {
                    ExprKind::Conditional(self.alloc([left, middle, right]))
                }
            };
            right = self.expr(kind, left.span.to(right.span));
        }
        right
    }
}

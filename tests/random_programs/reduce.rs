//! Shrinks a program for as long as it still fails.

use super::tree::{Block, Expr, Op, Program, Statement};
use super::types::Scalar;

pub fn reduce(mut program: Program, still_fails: impl Fn(&Program) -> bool) -> Program {
    for in_expressions in [false, true, false] {
        let mut position = 0;
        loop {
            let (mut smaller, mut editor) = (
                program.clone(),
                Editor {
                    in_expressions,
                    skip: Some(position),
                },
            );
            editor.program(&mut smaller);
            match editor.skip {
                Some(_) => break,
                None if still_fails(&smaller) => program = smaller,
                None => position += 1,
            }
        }
    }
    program
}

/// Counts the edits that would make a program smaller, and makes one of them.
struct Editor {
    in_expressions: bool,
    /// The edits still to pass over. `None` once the edit is made.
    skip: Option<usize>,
}

impl Editor {
    fn is_next(&mut self) -> bool {
        let is_next = self.skip == Some(0);
        self.skip = self.skip.and_then(|skip| skip.checked_sub(1));
        is_next
    }

    fn program(&mut self, program: &mut Program) {
        self.block(&mut program.body);
        program
            .variables
            .iter_mut()
            .flat_map(|variable| &mut variable.initializer)
            .for_each(|value| self.expr(value));
        for function in program.functions.iter_mut().rev() {
            self.block(&mut function.body);
            function
                .result
                .iter_mut()
                .for_each(|result| self.expr(result));
        }
    }

    /// Uses come after declarations, so the last statement goes first.
    fn block(&mut self, block: &mut Block) {
        for index in (0..block.len()).rev() {
            if !self.in_expressions && self.is_next() {
                block.remove(index);
                return;
            }
            let (expr, blocks): (_, Vec<&mut Block>) = match &mut block[index] {
                Statement::Declare(_, value) | Statement::Return(value) => {
                    (value.as_mut(), Vec::new())
                }
                Statement::Evaluate(expr) => (Some(expr), Vec::new()),
                Statement::If {
                    condition, arms, ..
                } => (Some(condition), arms.iter_mut().collect()),
                Statement::Loop { bound, body, .. } => (Some(bound), vec![body]),
                Statement::Switch { selector, cases } => (
                    Some(selector),
                    cases.iter_mut().map(|case| &mut case.1).collect(),
                ),
                Statement::Observe(_) | Statement::Break | Statement::Continue => continue,
            };
            expr.into_iter().for_each(|expr| self.expr(expr));
            blocks.into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, expr: &mut Expr) {
        let is_constant = |expr: &Expr| matches!(expr.op, Op::Literal(_));
        if !self.in_expressions
            || is_constant(expr)
            || matches!(&expr.operands[..], [only] if is_constant(only))
        {
            return;
        }
        if self.is_next() {
            let scalar = expr
                .ty
                .as_numeric()
                .map_or(Scalar::Int, |(scalar, _)| scalar);
            *expr = Expr::literal(scalar, scalar.one()).cast(&expr.ty);
            return;
        }
        let (ty, writes) = (
            &expr.ty,
            matches!(expr.op, Op::Assign(_) | Op::Step { .. } | Op::Call(_)),
        );
        if let Some(inner) = expr
            .operands
            .iter()
            .find(|operand| operand.ty == *ty && !writes && self.is_next())
        {
            *expr = inner.clone();
            return;
        }
        for operand in &mut expr.operands {
            if writes && operand.root().is_some() {
                self.indices(operand)
            } else {
                self.expr(operand)
            }
        }
    }

    /// A place that may be written has to stay a place.
    fn indices(&mut self, place: &mut Expr) {
        if let [whole, index @ ..] = &mut place.operands[..] {
            self.indices(whole);
            index.iter_mut().for_each(|index| self.expr(index));
        }
    }
}

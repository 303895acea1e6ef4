//! Shrinks a failing program to a small one that still fails.
//!
//! There are three kinds of edit:
//!
//! ```text
//! v1 = a + b;  ->  (nothing)       remove a statement
//! v1 = a + b;  ->  v1 = 1;         replace an expression by the constant 1
//! v1 = a + b;  ->  v1 = a;         replace an expression by an operand of the same type
//! ```
//!
//! The possible edits are numbered in the order of a walk over the program. Each is tried in turn
//! on a copy, and the copy is kept if it still fails. An edit may leave the program undefined, or
//! remove a declaration that is in use. The caller must count such a program as not failing.

use super::scalar::Scalar;
use super::tree::{Block, Expr, Op, Program, Statement};
use super::types::Type;

/// Returns the smallest program found for which `still_fails` holds.
pub fn reduce(mut program: Program, still_fails: impl Fn(&Program) -> bool) -> Program {
    // Simpler expressions use fewer variables, so more statements can go afterwards.
    for phase in [Phase::Statements, Phase::Expressions, Phase::Statements] {
        let mut edit_number = 0;
        while let Some(smaller) = edited(&program, phase, edit_number) {
            // A kept edit changes the numbering, so the same number is then tried again.
            if still_fails(&smaller) {
                program = smaller;
            } else {
                edit_number += 1;
            }
        }
    }
    program
}

/// Returns a copy of the program with one edit made, or `None` if no edit has that number.
fn edited(program: &Program, phase: Phase, edit_number: usize) -> Option<Program> {
    let mut copy = program.clone();
    let mut editor = Editor {
        phase,
        wanted_edit: edit_number,
        edits_seen: 0,
    };
    editor.visit_program(&mut copy);
    if editor.edits_seen <= edit_number {
        return None;
    }
    Some(copy)
}

/// What a round of edits changes.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Statements,
    Expressions,
}

/// Walks a program, counts the possible edits, and makes the one that has the wanted number.
struct Editor {
    phase: Phase,
    wanted_edit: usize,
    edits_seen: usize,
}

impl Editor {
    /// Counts a possible edit, and returns whether it is the one to make.
    fn is_wanted_edit(&mut self) -> bool {
        let is_wanted = self.edits_seen == self.wanted_edit;
        self.edits_seen += 1;
        is_wanted
    }

    fn visit_program(&mut self, program: &mut Program) {
        self.visit_block(&mut program.body);
        for variable in &mut program.variables {
            if let Some(initializer) = &mut variable.initializer {
                self.visit_expr(initializer);
            }
        }
        for function in program.functions.iter_mut().rev() {
            self.visit_block(&mut function.body);
            if let Some(result) = &mut function.result {
                self.visit_expr(result);
            }
        }
    }

    fn visit_block(&mut self, block: &mut Block) {
        // Uses come after declarations, so the last statement is tried first.
        for index in (0..block.len()).rev() {
            if self.phase == Phase::Statements && self.is_wanted_edit() {
                block.remove(index);
                return;
            }
            self.visit_statement(&mut block[index]);
        }
    }

    fn visit_statement(&mut self, statement: &mut Statement) {
        match statement {
            Statement::Declare(_, Some(expr))
            | Statement::Return(Some(expr))
            | Statement::Evaluate(expr) => self.visit_expr(expr),
            Statement::If {
                condition,
                then,
                otherwise,
                ..
            } => {
                self.visit_expr(condition);
                self.visit_block(then);
                self.visit_block(otherwise);
            }
            Statement::Loop(statement) => {
                self.visit_expr(&mut statement.bound);
                self.visit_block(&mut statement.body);
            }
            Statement::Switch { selector, cases } => {
                self.visit_expr(selector);
                for case in cases {
                    self.visit_block(&mut case.body);
                }
            }
            Statement::Declare(_, None)
            | Statement::Return(None)
            | Statement::Observe(_)
            | Statement::Break
            | Statement::Continue => {}
        }
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        if self.phase != Phase::Expressions || is_minimal(expr) {
            return;
        }
        if self.is_wanted_edit() {
            *expr = constant_one(&expr.ty);
            return;
        }

        let may_write_operands = matches!(
            expr.op,
            Op::Assign | Op::CompoundAssign(_) | Op::Increment { .. } | Op::Call(_)
        );
        if !may_write_operands {
            for operand in &expr.operands {
                if operand.ty == expr.ty && self.is_wanted_edit() {
                    *expr = operand.clone();
                    return;
                }
            }
        }

        for operand in &mut expr.operands {
            // An operand that may be written must still name a variable afterwards.
            if may_write_operands && operand.root_variable().is_some() {
                self.visit_indices(operand);
            } else {
                self.visit_expr(operand);
            }
        }
    }

    /// Visits only the indices in an expression such as `v[i].m0[j]`.
    fn visit_indices(&mut self, place: &mut Expr) {
        if let [whole, indices @ ..] = &mut place.operands[..] {
            self.visit_indices(whole);
            for index in indices {
                self.visit_expr(index);
            }
        }
    }
}

/// Returns whether an expression is a literal, or has a literal as its only operand. What
/// [`constant_one`] makes is minimal, so it is not replaced again.
fn is_minimal(expr: &Expr) -> bool {
    expr.is_literal() || matches!(&expr.operands[..], [only] if only.is_literal())
}

/// Makes the literal 1, cast to `ty`.
fn constant_one(ty: &Type) -> Expr {
    let scalar = match *ty {
        Type::Numeric(scalar, _) => scalar,
        _ => Scalar::Int,
    };
    Expr::literal(scalar, scalar.one()).cast(ty)
}

//! Draws statements: declarations, branches, loops, switches, and the jumps out of them.
//!
//! A parameter named `depth` says how many more levels of branches, loops and switches may nest.

use super::{Generator, VisibleVariable};
use crate::random_programs::scalar::{Number, Scalar};
use crate::random_programs::tree::{
    BinaryOp, Block, ConstructSyntax, Expr, Loop, LoopSyntax, Op, Purity, Statement, Storage,
    SwitchCase, VariableId,
};
use crate::random_programs::types::{INT, Type, UINT};
use crate::support::random::Random;

// At one in this many positions of a block there is a conditional jump.
const JUMP_RARITY_IN_LOOP: usize = 3;
const JUMP_RARITY_IN_SWITCH: usize = 6;
const JUMP_RARITY_IN_BRANCH: usize = 12;

const LOOP_SYNTAXES: [LoopSyntax; 5] = [
    LoopSyntax::For,
    LoopSyntax::For,
    LoopSyntax::While,
    LoopSyntax::DoWhile,
    LoopSyntax::Endless,
];

/// A loop of more iterations than this never gets `[unroll]`.
const MAX_UNROLLED_ITERATIONS: usize = 3;

/// How many iterations a loop must have.
#[derive(Clone, Copy)]
enum Iterations {
    Exactly(usize),
    AtMost(usize),
}

impl Generator {
    /// Draws one statement, or a few that belong together.
    pub(super) fn statement(&mut self, depth: usize) -> Block {
        let may_have_effects = !self.function.is_pure();
        self.function.may_tick = may_have_effects;

        // Each range of `choice` below is the weight of one kind of statement. The high numbers
        // give plain assignments, which are left to the innermost blocks.
        let choice = self.below(if depth > 1 { 14 } else { 20 });
        if self.function.locals.is_empty() {
            return self.declaration();
        }

        let statement = match choice {
            0..3 if depth > 0 => self.if_statement(depth - 1),
            3..7 if depth > 0 => {
                let iterations = Iterations::AtMost(1 + self.below(4));
                self.loop_statement(iterations, |generator, _| {
                    generator.block(depth - 1, JUMP_RARITY_IN_LOOP)
                })
            }
            7..9 if depth > 0 => self.switch_statement(depth - 1),
            9..11 if may_have_effects && let Some(call) = self.call(None, Purity::Impure) => {
                Statement::Evaluate(call)
            }
            11..13 if may_have_effects && let Some(store) = self.byte_address_store() => {
                Statement::Evaluate(store)
            }
            13..15 if depth > 0 => return self.declaration(),
            15 if may_have_effects => {
                let local = self.pick(&self.function.locals.clone());
                self.observation(local.id)
            }
            _ => match self.update() {
                Some(update) => Statement::Evaluate(update),
                None => return self.declaration(),
            },
        };
        vec![statement]
    }

    /// Draws the declaration of a local, with any statements that it takes to give it a value.
    pub(super) fn declaration(&mut self) -> Block {
        let ty = self.any_type();
        let id = self.add_variable(&ty, Storage::Local);
        let is_indexable = !ty.is_scalar() && !matches!(ty, Type::Struct(_));

        let block = match self.below(8) {
            0..2 if is_indexable => vec![Statement::Declare(id, None), self.fill_in_loop(id)],
            2 => vec![Statement::Declare(id, None), self.assign_in_both_arms(id)],
            choice => {
                let initializer = match choice {
                    3 => self.construct(&ty, ConstructSyntax::InitializerList, 1),
                    4 => self.expr_with_effects(&ty, 1),
                    _ => self.convertible_expr(&ty, 2),
                };
                vec![Statement::Declare(id, Some(initializer))]
            }
        };
        self.function.add_local(id);
        block
    }

    /// Draws a loop that assigns each element of an array, a vector or a matrix.
    fn fill_in_loop(&mut self, id: VariableId) -> Statement {
        let whole = self.variable_expr(id);
        let parts = whole.ty.parts();
        self.loop_statement(Iterations::Exactly(parts.len()), |generator, counter| {
            let element = Expr::new(&parts[0], Op::Index, [whole, counter]);
            vec![generator.assignment_to(element)]
        })
    }

    /// Draws an `if` whose arms both assign a variable.
    fn assign_in_both_arms(&mut self, id: VariableId) -> Statement {
        Statement::If {
            attribute: "",
            condition: self.condition(),
            then: vec![self.assignment_to(self.variable_expr(id))],
            otherwise: vec![self.assignment_to(self.variable_expr(id))],
        }
    }

    fn assignment_to(&mut self, place: Expr) -> Statement {
        let value = self.convertible_expr(&place.ty, 1);
        Statement::Evaluate(place.assign(value))
    }

    /// Draws a scope of one or two statements. Before and after each, a conditional jump comes one
    /// time in `jump_rarity`.
    fn block(&mut self, depth: usize, jump_rarity: usize) -> Block {
        let outer_local_count = self.function.locals.len();
        let statement_count = self.pick(&[1, 1, 2]);

        let mut block = Block::new();
        for position in 0..=statement_count {
            if self.one_in(jump_rarity) {
                block.push(Statement::If {
                    attribute: "",
                    condition: self.condition(),
                    then: self.jump(),
                    otherwise: Block::new(),
                });
            }
            if position < statement_count {
                block.extend(self.statement(depth));
            }
        }

        // The block's locals are observed as they go out of scope.
        let block_locals = self.function.locals.split_off(outer_local_count);
        if !self.function.is_pure() {
            for local in block_locals {
                block.push(self.observation(local.id));
            }
        }
        block
    }

    /// Draws a `break`, a `continue` or a `return`. In the program's body it may give nothing.
    fn jump(&mut self) -> Block {
        match self.below(5) {
            0..2 if self.function.may_break => return vec![Statement::Break],
            0..4 if self.function.may_continue => return vec![Statement::Continue],
            _ => {}
        }

        // A return from the program's body keeps its variables out of the hash, so it is rare.
        if self.function.call_depth == 0 && !self.one_in(4) {
            if self.function.may_break {
                return vec![Statement::Break];
            }
            return Block::new();
        }

        let result_type = self.function.result_type.clone();
        let value = result_type.map(|ty| self.convertible_expr(&ty, 1));
        vec![Statement::Return(value)]
    }

    fn if_statement(&mut self, depth: usize) -> Statement {
        let attribute = self.pick(&["", "", "", "[branch] ", "[flatten] "]);
        let condition = self.condition();
        let mut then = self.block(depth, JUMP_RARITY_IN_BRANCH);
        let mut otherwise = Block::new();
        if self.one_in(2) {
            otherwise = self.block(0, JUMP_RARITY_IN_BRANCH);
        }

        for arm in [&mut then, &mut otherwise] {
            if self.one_in(3) {
                arm.extend(self.jump());
            }
        }
        Statement::If {
            attribute,
            condition,
            then,
            otherwise,
        }
    }

    /// Draws a loop. `draw_body` is given the expression that names the loop's counter.
    fn loop_statement(
        &mut self,
        iterations: Iterations,
        draw_body: impl FnOnce(&mut Generator, Expr) -> Block,
    ) -> Statement {
        let syntax = self.pick(&LOOP_SYNTAXES);
        let (max_iterations, has_constant_bound) = match iterations {
            Iterations::Exactly(count) => (count, true),
            Iterations::AtMost(count) => (count, self.one_in(2)),
        };
        let attribute = if has_constant_bound && max_iterations <= MAX_UNROLLED_ITERATIONS {
            self.pick(&["", "[loop] ", "[unroll] ", "[unroll] "])
        } else {
            self.pick(&["", "[loop] "])
        };
        let bound = if has_constant_bound {
            Expr::literal(Scalar::Uint, max_iterations as Number)
        } else {
            self.uint_below(max_iterations + 1, 0)
        };

        let counter = self.add_variable(&UINT, Storage::Local);
        let outer_context = self.function.clone();
        self.function.locals.push(VisibleVariable {
            id: counter,
            is_writable: false,
            bound: Some(max_iterations),
        });
        self.function.may_break = true;
        self.function.may_continue = true;
        let body = draw_body(self, self.variable_expr(counter));
        self.function = outer_context;

        Statement::Loop(Loop {
            attribute,
            syntax,
            counter,
            bound,
            body,
        })
    }

    /// Draws a switch on a value in `0..4` or in `-2..2`, with two to four labels in any order.
    fn switch_statement(&mut self, depth: usize) -> Statement {
        let lowest = self.pick(&[0, 0, -2]);
        let mut selector = self.uint_below(4, 0);
        if lowest < 0 {
            selector = selector.cast(&INT).with_literal(BinaryOp::Subtract, 2);
        }

        // The label `None` is `default`.
        let mut labels = self.shuffled((lowest..lowest + 4).map(Some).chain([None]));
        labels.truncate(2 + self.below(3));

        // One case gets a whole block. Each of the others gets one assignment at most.
        let label_with_block = self.pick(&labels);
        let outer_may_break = self.function.may_break;
        self.function.may_break = true;

        let mut cases = Vec::new();
        for label in labels {
            let wants_assignment = !self.one_in(3);
            let mut body = Block::new();
            if label == label_with_block {
                body = self.block(depth, JUMP_RARITY_IN_SWITCH);
            } else if wants_assignment && let Some(update) = self.update() {
                body.push(Statement::Evaluate(update));
            }

            // At least half of the cases fall through.
            match self.below(6) {
                0..2 => body.push(Statement::Break),
                2 => body.extend(self.jump()),
                _ => {}
            }
            cases.push(SwitchCase { label, body });
        }

        self.function.may_break = outer_may_break;
        Statement::Switch { selector, cases }
    }
}

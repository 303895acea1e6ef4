//! Draws declarations, branches, loops, switches and the jumps out of them.

use super::super::tree::{Block, Expr, LoopForm, Op, Statement, Storage};
use super::super::types::{Number, Scalar, Shape, Type, UINT};
use super::{Generator, Visible};
use crate::support::random::Random;

impl Generator {
    /// One statement, or a few that belong together. `depth` more constructs may nest in it.
    pub fn statement(&mut self, depth: usize) -> Block {
        let is_pure = self.frame.is_pure;
        self.frame.may_tick = !is_pure;
        let evaluate = |expr| vec![Statement::Evaluate(expr)];
        // Plain assignments end the list, and are left to the innermost blocks.
        match (
            self.below(if depth > 1 { 14 } else { 20 }),
            depth.checked_sub(1),
        ) {
            _ if self.frame.locals.is_empty() => self.declaration(),
            (0..3, Some(inner)) => vec![self.branch(inner)],
            (3..7, Some(inner)) => {
                let most = 1 + self.below(4);
                vec![self.repeat(most, false, |generator, _| generator.block(inner, 3))]
            }
            (7..9, Some(inner)) => vec![self.switch(inner)],
            (9..11, _) if !is_pure && let Some(call) = self.call(None, false) => evaluate(call),
            (11..13, _) if !is_pure && let Some(store) = self.byte_store() => evaluate(store),
            (13..15, Some(_)) => self.declaration(),
            (15, _) if !is_pure => {
                let local = self.pick(&self.frame.locals.clone());
                vec![self.observe(local.id)]
            }
            _ => self.update().map_or_else(|| self.declaration(), evaluate),
        }
    }

    pub fn declaration(&mut self) -> Block {
        let ty = self.ty();
        let id = self.variable(&ty, Storage::Local);
        let (name, unset) = (self.name(id), Statement::Declare(id, None));
        let set = |generator: &mut Generator, place: Expr| {
            let value = generator.convertible(&place.ty, 1);
            vec![Statement::Evaluate(place.assign(value))]
        };
        let block = match (self.below(8), &ty) {
            (0..2, Type::Array(..) | Type::Numeric(_, Shape::Vector(_) | Shape::Matrix(..))) => {
                let parts = ty.parts();
                let each = |generator: &mut Generator, at| {
                    set(generator, Expr::new(&parts[0], Op::Index, [name, at]))
                };
                vec![unset, self.repeat(parts.len(), true, each)]
            }
            (2, _) => {
                let (condition, arms) =
                    (self.condition(), [set(self, name.clone()), set(self, name)]);
                vec![
                    unset,
                    Statement::If {
                        hint: "",
                        condition,
                        arms,
                    },
                ]
            }
            (3, _) => vec![Statement::Declare(id, Some(self.construct(&ty, true, 1)))],
            (4, _) => vec![Statement::Declare(id, Some(self.effect(&ty, 1)))],
            _ => vec![Statement::Declare(id, Some(self.convertible(&ty, 2)))],
        };
        self.frame.locals.push(Visible {
            id,
            is_writable: true,
            bound: None,
        });
        block
    }

    /// A statement or two. One time in `rarity` a jump that depends on a condition comes among them.
    fn block(&mut self, depth: usize, rarity: usize) -> Block {
        let (outer, count) = (self.frame.locals.len(), self.pick(&[1, 1, 2]));
        let mut block = Block::new();
        for position in 0..=count {
            if self.one_in(rarity) {
                let (condition, arms) = (
                    self.condition(),
                    [self.jump().into_iter().collect(), Block::new()],
                );
                block.push(Statement::If {
                    hint: "",
                    condition,
                    arms,
                });
            }
            if position < count {
                block.extend(self.statement(depth));
            }
        }
        for local in self.frame.locals.split_off(outer) {
            if !self.frame.is_pure {
                block.push(self.observe(local.id));
            }
        }
        block
    }

    fn jump(&mut self) -> Option<Statement> {
        match self.below(5) {
            0..2 if self.frame.may_break => Some(Statement::Break),
            0..4 if self.frame.may_continue => Some(Statement::Continue),
            // A return from the program's body hides its variables from the hash, so it is rare.
            _ if self.frame.calls == 0 && !self.one_in(4) => {
                self.frame.may_break.then_some(Statement::Break)
            }
            _ => Some(Statement::Return(
                self.frame.result.clone().map(|ty| self.convertible(&ty, 1)),
            )),
        }
    }

    fn branch(&mut self, depth: usize) -> Statement {
        let (hint, condition) = (
            self.pick(&["", "", "", "[branch] ", "[flatten] "]),
            self.condition(),
        );
        let mut arms = [
            self.block(depth, 12),
            if self.one_in(2) {
                self.block(0, 12)
            } else {
                Block::new()
            },
        ];
        for arm in &mut arms {
            if self.one_in(3) {
                arm.extend(self.jump());
            }
        }
        Statement::If {
            hint,
            condition,
            arms,
        }
    }

    /// A loop of `most` trips, or unless `is_exact` perhaps of fewer. `body` is given its counter.
    fn repeat(
        &mut self,
        most: usize,
        is_exact: bool,
        body: impl FnOnce(&mut Generator, Expr) -> Block,
    ) -> Statement {
        let form = self.pick(&[
            LoopForm::For,
            LoopForm::For,
            LoopForm::While,
            LoopForm::DoWhile,
            LoopForm::Endless,
        ]);
        let (hint, bound) = if is_exact || self.one_in(2) {
            let hints = ["", "[loop] ", "[unroll] ", "[unroll] "];
            (
                self.pick(&hints[..if most > 3 { 2 } else { 4 }]),
                Expr::literal(Scalar::Uint, most as Number),
            )
        } else {
            (self.pick(&["", "[loop] "]), self.bounded(most + 1, 0))
        };
        let (counter, outer) = (self.variable(&UINT, Storage::Local), self.frame.clone());
        self.frame.locals.push(Visible {
            id: counter,
            is_writable: false,
            bound: Some(most),
        });
        (self.frame.may_break, self.frame.may_continue) = (true, true);
        let body = body(self, self.name(counter));
        self.frame = outer;
        Statement::Loop {
            hint,
            form,
            counter,
            bound,
            body,
        }
    }

    fn switch(&mut self, depth: usize) -> Statement {
        let lowest = self.pick(&[0, 0, -2]);
        let mut selector = self.bounded(4, 0);
        if lowest < 0 {
            selector = selector
                .cast(&Type::Numeric(Scalar::Int, Shape::Scalar))
                .with("-", 2);
        }
        let mut labels = self.shuffled((lowest..lowest + 4).map(Some).chain([None]));
        labels.truncate(2 + self.below(3));
        let could_break = std::mem::replace(&mut self.frame.may_break, true);
        let nested = self.pick(&labels);
        let cases = labels.into_iter().map(|label| {
            let mut body = match self.below(3) {
                _ if label == nested => self.block(depth, 6),
                0 => Block::new(),
                _ => self.update().map(Statement::Evaluate).into_iter().collect(),
            };
            body.extend(match self.below(6) {
                0..2 => Some(Statement::Break),
                2 => self.jump(),
                _ => None,
            });
            (label, body)
        });
        let cases = cases.collect();
        self.frame.may_break = could_break;
        Statement::Switch { selector, cases }
    }
}

//! Draws accesses to parts of variables and of values: members, indices and swizzles.
//!
//! A *place* is a variable or a part of one, such as `v3.m1[i].zx`. A parameter named `depth` says
//! how many levels of operators may nest inside an index.

use super::{Generator, TICKS};
use crate::random_programs::scalar::{Number, Scalar};
use crate::random_programs::tree::{BinaryOp, Expr, Op, Statement, Storage, VariableId};
use crate::random_programs::types::{INT, Shape, Type, UINT};
use crate::support::random::Random;

/// A read adds a new global only while the program has fewer than this.
const MAX_GLOBALS: usize = 4;

/// How a part will be used. A swizzle that is written must not name a lane twice.
#[derive(Clone, Copy)]
enum Access {
    Read,
    Write,
}

impl Generator {
    /// Draws a place that can be assigned to, outside the variables in `excluded`. Returns `None`
    /// if no other variable is writable.
    pub(super) fn writable_place(&mut self, excluded: &[VariableId]) -> Option<Expr> {
        let mut candidates = self.function.locals.clone();
        if !self.function.is_pure() {
            candidates.extend(&self.globals);
        }
        candidates.retain(|variable| variable.is_writable && !excluded.contains(&variable.id));
        if candidates.is_empty() {
            return None;
        }

        let chosen = self.pick(&candidates);
        let mut place = self.variable_expr(chosen.id);
        while !place.ty.is_scalar() && !self.one_in(3) {
            place = self.part(place, Access::Write, 1);
        }
        Some(place)
    }

    /// Draws a store of a whole element to the writable byte-address buffer, if there is one.
    pub(super) fn byte_address_store(&mut self) -> Option<Expr> {
        let storage = Storage::ByteAddress { writable: true };
        let mut variables = self.program.variables.iter();
        let id = variables.position(|variable| variable.storage == storage)?;

        let place = self.variable_expr(id);
        let value = self.expr(&place.ty, 1);
        Some(place.assign(value))
    }

    /// Draws a read of some variable or of a part of one, cast to `ty`.
    pub(super) fn read(&mut self, ty: &Type, depth: usize) -> Expr {
        // The input buffer is listed twice. Reading it often keeps the program from folding away.
        let mut visible = self.function.locals.clone();
        visible.extend(&self.globals);
        visible.push(self.globals[0]);

        let mut same_type = Vec::new();
        let mut large_enough = Vec::new();
        for variable in visible {
            let variable_type = &self.program.variables[variable.id].ty;
            if variable_type == ty {
                same_type.push(variable.id);
            } else if variable_type.leaf_count() >= ty.leaf_count() {
                large_enough.push(variable.id);
            }
        }

        // Make up to four tries, each of which is skipped one time in three.
        for candidates in [&large_enough, &same_type, &large_enough, &large_enough] {
            if candidates.is_empty() || self.one_in(3) {
                continue;
            }
            let id = self.pick(candidates);
            let part = self.narrow(self.variable_expr(id), ty, depth);
            if part.ty.can_cast_to(ty) {
                return part.cast(ty);
            }
        }

        // No variable was found. Add a constant for a large type, or else cast from a scalar.
        if ty.leaf_count() > 4 && self.globals.len() < MAX_GLOBALS {
            let storage = self.pick(&[Storage::ConstantBuffer, Storage::StaticConst]);
            let id = self.add_global(ty, storage);
            return self.variable_expr(id);
        }
        let scalar_type = Type::Numeric(ty.leaves()[0], Shape::Scalar);
        self.read(&scalar_type, depth).cast(ty)
    }

    /// Descends into `whole` in search of a part that can be cast to `ty`. The caller must check
    /// whether the search succeeded.
    pub(super) fn narrow(&mut self, mut whole: Expr, ty: &Type, depth: usize) -> Expr {
        // At each part that would do, the descent stops one time in `stop_rarity`.
        let stop_rarity = if ty.leaf_count() > 1 { 2 } else { 8 };
        while whole.ty != *ty && !whole.ty.is_scalar() {
            if whole.ty.can_cast_to(ty) && self.one_in(stop_rarity) {
                break;
            }
            if let Type::Numeric(_, Shape::Vector(lanes @ ..=4)) = *ty
                && whole.ty.is_numeric()
                && !whole.ty.has_long_vectors()
                && self.one_in(2)
            {
                return self.swizzle(whole, lanes, Access::Read);
            }

            let part = self.part(whole.clone(), Access::Read, depth);
            if part.ty.leaf_count() < ty.leaf_count() {
                break;
            }
            whole = part;
        }
        whole
    }

    /// Draws a statement that mixes a variable into the program's hash. Sometimes it takes only a
    /// part, so that the rest of the variable is dead.
    pub(super) fn observation(&mut self, id: VariableId) -> Statement {
        // The place is printed once for each of its scalars, so it must have no side effect.
        self.function.may_tick = false;

        let mut place = self.variable_expr(id);
        while !place.ty.is_scalar() && self.one_in(5) {
            place = self.part(place, Access::Read, 0);
        }
        Statement::Observe(place)
    }

    /// Draws a member, an element or a swizzle of anything but a scalar.
    fn part(&mut self, whole: Expr, access: Access, depth: usize) -> Expr {
        let parts = whole.ty.parts();
        match whole.ty {
            Type::Struct(_) => {
                let index = self.below(parts.len());
                Expr::new(&parts[index], Op::Member(index), [whole])
            }
            Type::Numeric(_, shape) if !whole.ty.has_long_vectors() && self.one_in(2) => {
                let lane_count = 1 + self.below(shape.leaf_count().min(4));
                self.swizzle(whole, lane_count, access)
            }
            _ => {
                let index = self.index(parts.len(), depth);
                Expr::new(&parts[0], Op::Index, [whole, index])
            }
        }
    }

    fn swizzle(&mut self, whole: Expr, lane_count: usize, access: Access) -> Expr {
        let distinct = self.shuffled(0..whole.ty.leaf_count());
        let mut lanes = [0; 4];
        for (position, lane) in lanes[..lane_count].iter_mut().enumerate() {
            *lane = match access {
                Access::Write => distinct[position],
                Access::Read => self.pick(&distinct),
            };
        }

        let shape = match lane_count {
            1 => Shape::Scalar,
            _ => Shape::Vector(lane_count),
        };
        let ty = Type::Numeric(whole.ty.scalar(), shape);
        Expr::new(&ty, Op::Swizzle(lanes), [whole])
    }

    /// Draws an index below `length`: a loop's counter, a computed value, `ticks++ % length`, or
    /// a literal.
    fn index(&mut self, length: usize, depth: usize) -> Expr {
        let mut locals = self.function.locals.iter().copied();
        let counter = locals.rfind(|local| local.bound.is_some_and(|bound| bound <= length));

        match self.below(8) {
            0..4 if let Some(counter) = counter => self.variable_expr(counter.id),
            0..3 if depth > 0 => self.uint_below(length, depth - 1),
            3 if self.function.may_tick => {
                self.function.may_tick = false;
                let increment = Op::Increment {
                    operator: BinaryOp::Add,
                    is_prefix: false,
                };
                let tick = Expr::new(&UINT, increment, [self.variable_expr(TICKS)]);
                tick.with_literal(BinaryOp::Remainder, length)
            }
            _ => Expr::literal(Scalar::Uint, self.below(length) as Number),
        }
    }

    /// Draws a `uint` expression that is below `end`, and that is seldom a constant.
    pub(super) fn uint_below(&mut self, end: usize, depth: usize) -> Expr {
        let signed = if self.one_in(3) {
            self.expr(&INT, depth)
        } else {
            self.read(&INT, depth)
        };
        let value = signed.cast(&UINT);
        if end.is_power_of_two() {
            value.with_literal(BinaryOp::BitAnd, end - 1)
        } else {
            value.with_literal(BinaryOp::Remainder, end)
        }
    }
}

//! Draws parts of variables and of values: members, indices and swizzles.

use super::super::tree::{Expr, Op, Statement, Storage, VariableId};
use super::super::types::{Number, Scalar, Shape, Type, UINT};
use super::{Generator, TICKS, Visible};
use crate::support::random::Random;

const MOST_GLOBALS: usize = 4;

impl Generator {
    fn index(&mut self, length: usize, depth: usize) -> Expr {
        let counter = self
            .frame
            .locals
            .iter()
            .rfind(|local| local.bound.is_some_and(|bound| bound <= length))
            .copied();
        match (self.below(8), counter) {
            (0..4, Some(counter)) => self.name(counter.id),
            (0..3, _) if depth > 0 => self.bounded(length, depth - 1),
            (3, _) if std::mem::take(&mut self.frame.may_tick) => Expr::new(
                &UINT,
                Op::Step {
                    operator: "+",
                    is_prefix: false,
                },
                [self.name(TICKS)],
            )
            .with("%", length),
            _ => Expr::literal(Scalar::Uint, self.below(length) as Number),
        }
    }

    /// A `uint` below `end` that is seldom a constant.
    pub fn bounded(&mut self, end: usize, depth: usize) -> Expr {
        let ty = Type::Numeric(Scalar::Int, Shape::Scalar);
        let value = if self.one_in(3) {
            self.expr(&ty, depth)
        } else {
            self.read(&ty, depth)
        }
        .cast(&UINT);
        if end.is_power_of_two() {
            value.with("&", end - 1)
        } else {
            value.with("%", end)
        }
    }

    /// One that can be written names no lane twice.
    pub fn swizzle(&mut self, whole: Expr, count: usize, is_written: bool) -> Expr {
        let (mut lanes, distinct) = ([0; 4], self.shuffled(0..whole.ty.count()));
        (0..count).for_each(|at| {
            lanes[at] = if is_written {
                distinct[at]
            } else {
                self.pick(&distinct)
            }
        });
        let shape = if count == 1 {
            Shape::Scalar
        } else {
            Shape::Vector(count)
        };
        Expr::new(
            &Type::Numeric(whole.ty.scalar(), shape),
            Op::Swizzle(lanes),
            [whole],
        )
    }

    /// One step into anything but a scalar.
    pub fn part(&mut self, whole: Expr, is_written: bool, depth: usize) -> Expr {
        let parts = whole.ty.parts();
        match whole.ty {
            Type::Struct(_) => {
                let index = self.below(parts.len());
                Expr::new(&parts[index], Op::Member(index), [whole])
            }
            Type::Numeric(_, shape) if self.one_in(2) => {
                let count = 1 + self.below(shape.count().min(4));
                self.swizzle(whole, count, is_written)
            }
            _ => Expr::new(
                &parts[0],
                Op::Index,
                [whole, self.index(parts.len(), depth)],
            ),
        }
    }

    /// Something that can be assigned to, outside the variables `taken`.
    pub fn place(&mut self, taken: &[VariableId]) -> Option<Expr> {
        let globals = if self.frame.is_pure {
            &[][..]
        } else {
            &self.globals
        };
        let all = self.frame.locals.iter().chain(globals);
        let free: Vec<_> = all
            .filter(|visible| visible.is_writable && !taken.contains(&visible.id))
            .copied()
            .collect();
        let chosen = (!free.is_empty()).then(|| self.pick(&free))?;
        let mut place = self.name(chosen.id);
        while !place.ty.parts().is_empty() && !self.one_in(3) {
            place = self.part(place, true, 1);
        }
        Some(place)
    }

    /// A store of a whole element to a byte-address buffer, if the program has one.
    pub fn byte_store(&mut self) -> Option<Expr> {
        let id = self
            .program
            .variables
            .iter()
            .position(|v| v.storage == Storage::ByteAddress { writable: true })?;
        let place = self.name(id);
        let value = self.expr(&place.ty, 1);
        Some(place.assign(value))
    }

    /// A part of some variable, cast to `ty`.
    pub fn read(&mut self, ty: &Type, depth: usize) -> Expr {
        // The first global is the input. Reading it often keeps the program from folding away.
        let visible: Vec<_> = self
            .frame
            .locals
            .iter()
            .chain(&self.globals)
            .chain(&self.globals[..1])
            .copied()
            .collect();
        let (same, other): (Vec<Visible>, _) = visible
            .iter()
            .partition(|visible| self.name(visible.id).ty == *ty);
        let large: Vec<_> = other
            .into_iter()
            .filter(|visible| self.name(visible.id).ty.count() >= ty.count())
            .collect();
        for candidates in [&large, &same, &large, &large] {
            if !candidates.is_empty() && !self.one_in(3) {
                let chosen = self.pick(candidates);
                let found = self.narrow(self.name(chosen.id), ty, depth);
                if found.ty.cast_sources(ty).is_some() {
                    return found.cast(ty);
                }
            }
        }
        match ty {
            _ if ty.count() > 4 && self.globals.len() < MOST_GLOBALS => {
                let storage = self.pick(&[Storage::ConstantBuffer, Storage::StaticConst]);
                self.global(ty, storage)
            }
            _ => self
                .read(&Type::Numeric(ty.leaves()[0], Shape::Scalar), depth)
                .cast(ty),
        }
    }

    /// Goes into `whole` until it finds something like `ty`.
    pub fn narrow(&mut self, mut whole: Expr, ty: &Type, depth: usize) -> Expr {
        while whole.ty != *ty && !whole.ty.parts().is_empty() {
            match (whole.ty.as_numeric(), ty.as_numeric()) {
                _ if whole.ty.cast_sources(ty).is_some()
                    && self.one_in(if ty.count() > 1 { 2 } else { 8 }) =>
                {
                    break;
                }
                (Some(_), Some((_, Shape::Vector(lanes)))) if self.one_in(2) => {
                    return self.swizzle(whole, lanes, false);
                }
                _ => match self.part(whole.clone(), false, depth) {
                    part if part.ty.count() < ty.count() => break,
                    part => whole = part,
                },
            }
        }
        whole
    }

    /// Sometimes only a part, so that the rest is dead.
    pub fn observe(&mut self, id: VariableId) -> Statement {
        let mut place = self.name(id);
        self.frame.may_tick = false;
        while !place.ty.parts().is_empty() && self.one_in(5) {
            place = self.part(place, false, 0);
        }
        Statement::Observe(place)
    }
}

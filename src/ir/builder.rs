//! Appends instructions to a function, folding them as it goes.

use super::{
    Binary, Block, BlockId, Compare, Context, Def, Flags, Function, Inst, InstId, Loc, Local, Math,
    Op, Value, fold,
};
use crate::base::IdRange;
use crate::types::{Scalar, Ty};

pub struct Builder<'a> {
    pub cx: &'a mut Context,
    pub function: &'a mut Function,
    /// Where instructions go.
    pub block: BlockId,
    /// What they are stamped with.
    pub loc: Loc,
    pub flags: Flags,
}

impl<'a> Builder<'a> {
    pub fn new(cx: &'a mut Context, function: &'a mut Function) -> Builder<'a> {
        let (block, loc) = (function.body, function.span.into());
        Builder {
            cx,
            function,
            block,
            loc,
            flags: Flags::empty(),
        }
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// Appends a call, which has no result if `ty` is `void`.
    pub fn call(&mut self, op: Op, args: &[Value], ty: Ty) -> InstId {
        self.append(op, args, &[ty][..usize::from(ty != Ty::VOID)])
    }

    /// Appends an instruction as it is.
    pub fn append(&mut self, op: Op, args: &[Value], results: &[Ty]) -> InstId {
        let id = self.function.insts.next_id();
        let results = self.function.locals.extend(results.iter().map(|&ty| Local {
            ty,
            def: Def::Result(id),
        }));
        let (flags, loc) = (self.flags, self.loc);
        self.function.insts.push(Inst {
            op,
            args: super::Args::from_slice(args),
            results,
            blocks: IdRange::EMPTY,
            flags,
            loc,
        });
        self.function.blocks[self.block].insts.push(id);
        id
    }

    /// The value of an op with one result, which may need no instruction.
    pub fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        fold::fold(self, op, args, ty).unwrap_or_else(|| {
            let id = self.append(op, args, &[ty]);
            self.function.insts[id].result()
        })
    }

    /// Takes back the newest instruction, which has one result that nothing uses.
    pub fn retract(&mut self) {
        self.function.blocks[self.block].insts.pop();
        self.function.insts.pop();
        self.function.locals.pop();
    }

    /// Appends an op without results, or a terminator.
    pub fn perform(&mut self, op: Op, args: &[Value]) {
        let direct = fold::through_access(self.function, op, args);
        self.append(op, direct.as_deref().unwrap_or(args), &[]);
    }

    /// Appends a construct with so many empty blocks. The caller moves `block` into each and back.
    pub fn open(
        &mut self,
        op: Op,
        args: &[Value],
        results: &[Ty],
        blocks: usize,
    ) -> (InstId, IdRange<Block>) {
        let id = self.append(op, args, results);
        let blocks = self
            .function
            .blocks
            .extend((0..blocks).map(|_| Block::default()));
        self.function.insts[id].blocks = blocks;
        (id, blocks)
    }

    pub fn is_terminated(&self) -> bool {
        self.function.blocks[self.block]
            .insts
            .last()
            .is_some_and(|&last| self.function.insts[last].op.is_terminator())
    }

    pub fn uint(&mut self, number: u32) -> Value {
        self.cx.constants.scalar(Scalar::U32, number.into())
    }

    /// `number` in every lane of a scalar or vector type of any element.
    pub fn int(&mut self, ty: Ty, number: i64) -> Value {
        let scalar = self
            .cx
            .constants
            .scalar(ty.element(), ty.element().encode_int(number));
        self.splat(scalar, ty.lanes())
    }

    /// `number` in every lane of a float scalar or vector type.
    pub fn float(&mut self, ty: Ty, number: f64) -> Value {
        let scalar = self
            .cx
            .constants
            .scalar(ty.element(), ty.element().encode_float(number));
        self.splat(scalar, ty.lanes())
    }

    /// A vector of these scalars, or the only one.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        match lanes {
            [only] => *only,
            _ => self.emit(
                Op::Construct,
                lanes,
                Ty::vector(self.ty(lanes[0]).element(), lanes.len() as u8),
            ),
        }
    }

    pub fn splat(&mut self, scalar: Value, lanes: u8) -> Value {
        self.vector(&[scalar; 4][..lanes.into()])
    }

    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let (ty, index) = (
            self.cx.types.part(self.ty(composite), index),
            self.uint(index),
        );
        self.emit(Op::Extract, &[composite, index], ty)
    }

    pub fn extract_at(&mut self, composite: Value, index: Value) -> Value {
        self.emit(
            Op::Extract,
            &[composite, index],
            self.cx.part_type(self.ty(composite), index),
        )
    }

    /// `whole` with the part at `path` replaced.
    pub fn insert_at(&mut self, whole: Value, path: &[Value], mut part: Value) -> Value {
        let Some((&index, deeper)) = path.split_first() else {
            return part;
        };
        if !deeper.is_empty() {
            let inner = self.extract_at(whole, index);
            part = self.insert_at(inner, deeper, part);
        }
        self.emit(Op::Insert, &[whole, index, part], self.ty(whole))
    }

    /// A lane of a vector. A scalar is its own only lane.
    pub fn lane(&mut self, vector: Value, index: u8) -> Value {
        if self.ty(vector).is_scalar() {
            vector
        } else {
            self.extract(vector, index.into())
        }
    }

    /// Any one to four lanes of a scalar or a vector.
    pub fn swizzle(&mut self, vector: Value, lanes: &[u8]) -> Value {
        let ty = self.ty(vector);
        if ty.is_scalar() || lanes.len() == 1 {
            let lane = self.lane(vector, lanes[0]);
            return self.splat(lane, lanes.len() as u8);
        }
        let mut positions = [0; 4];
        positions[..lanes.len()].copy_from_slice(lanes);
        self.emit(
            Op::Swizzle(positions),
            &[vector],
            Ty::vector(ty.element(), lanes.len() as u8),
        )
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), &[left, right], self.ty(left))
    }

    pub fn compare(&mut self, op: Compare, left: Value, right: Value) -> Value {
        self.emit(
            Op::Compare(op),
            &[left, right],
            self.ty(left).with_element(Scalar::Bool),
        )
    }

    /// A function whose result has the type of its first operand.
    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        self.emit(Op::Math(op), args, self.ty(args[0]))
    }

    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        self.emit(
            Op::Select,
            &[condition, when_true, when_false],
            self.ty(when_true),
        )
    }

    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        self.recast(Op::Convert, value, to)
    }

    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        self.recast(Op::Bitcast, value, to)
    }

    fn recast(&mut self, op: Op, value: Value, to: Scalar) -> Value {
        let from = self.ty(value);
        if from.element() == to {
            value
        } else {
            self.emit(op, &[value], from.with_element(to))
        }
    }

    pub fn load(&mut self, place: &[Value]) -> Value {
        self.emit(Op::Load, place, self.cx.place_type(self.function, place))
    }

    pub fn store(&mut self, value: Value, place: &[Value]) {
        let args: super::Args = [value].iter().chain(place).copied().collect();
        self.perform(Op::Store, &args);
    }
}

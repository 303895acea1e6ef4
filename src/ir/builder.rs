//! The builder, which appends instructions to a function and folds them as it goes.
//!
//! A method that returns a [`Value`] first tries the rules in [`fold`], so it may return a constant
//! or an existing value, and append nothing:
//!
//! ```text
//! let pair = b.vector(&[x, y]);       appends      %0: float2 = construct %x, %y
//! let first = b.extract(pair, 0);     appends nothing, and returns x
//! ```
//!
//! A method that returns an [`InstId`] appends its instruction unchanged.

use super::{
    Args, Binary, Block, BlockId, Compare, Context, Def, Flags, Function, Inst, InstId, Loc, Local,
    Math, Op, Value, fold,
};
use crate::base::IdRange;
use crate::types::{Scalar, Ty};

/// A cursor at the end of one block. The caller moves it by setting the public fields.
pub struct Builder<'a> {
    pub cx: &'a mut Context,
    pub function: &'a mut Function,
    /// The block to which instructions are appended.
    pub block: BlockId,
    /// The source location that each new instruction gets.
    pub loc: Loc,
    /// The flags that each new instruction gets.
    pub flags: Flags,
}

impl<'a> Builder<'a> {
    /// A builder at the end of the function's body.
    pub fn new(cx: &'a mut Context, function: &'a mut Function) -> Builder<'a> {
        Builder {
            block: function.body,
            loc: function.span.into(),
            flags: Flags::empty(),
            cx,
            function,
        }
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.cx.type_of(self.function, value)
    }

    /// Whether the current block already ends in a terminator.
    pub fn is_terminated(&self) -> bool {
        match self.function.blocks[self.block].insts.last() {
            Some(&last) => self.function.insts[last].op.is_terminator(),
            None => false,
        }
    }

    // Instructions of any op.

    /// Appends an instruction with results of these types, without folding it.
    pub fn append(&mut self, op: Op, args: &[Value], result_types: &[Ty]) -> InstId {
        let id = self.function.insts.next_id();
        let def = Def::Result(id);
        let locals = result_types.iter().map(|&ty| Local { ty, def });
        let results = self.function.locals.extend(locals);

        self.function.insts.push(Inst {
            op,
            args: Args::from_slice(args),
            results,
            blocks: IdRange::EMPTY,
            flags: self.flags,
            loc: self.loc,
        });
        self.function.blocks[self.block].insts.push(id);
        id
    }

    /// Returns the value of an op that has one result, of type `ty`. An instruction is appended
    /// only if the op cannot be folded.
    pub fn emit(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        if let Some(folded) = fold::fold(self, op, args, ty) {
            return folded;
        }
        let id = self.append(op, args, &[ty]);
        self.function.insts[id].result()
    }

    /// Appends an op that has no results, such as a store or a terminator.
    pub fn perform(&mut self, op: Op, args: &[Value]) {
        match fold::expand_access(self.function, op, args) {
            Some(expanded_args) => self.append(op, &expanded_args, &[]),
            None => self.append(op, args, &[]),
        };
    }

    /// Appends a call, or an op like one. It has one result, unless `return_ty` is `void`.
    pub fn call(&mut self, op: Op, args: &[Value], return_ty: Ty) -> InstId {
        if return_ty == Ty::VOID {
            self.append(op, args, &[])
        } else {
            self.append(op, args, &[return_ty])
        }
    }

    /// Appends an `if`, a `loop`, a `switch` or a `scope` that owns `block_count` empty blocks.
    ///
    /// The builder stays where it is. To fill a block, the caller sets [`Builder::block`] to it,
    /// and afterwards sets it back.
    pub fn open(
        &mut self,
        op: Op,
        args: &[Value],
        result_types: &[Ty],
        block_count: usize,
    ) -> (InstId, IdRange<Block>) {
        let id = self.append(op, args, result_types);
        let empty_blocks = (0..block_count).map(|_| Block::default());
        let blocks = self.function.blocks.extend(empty_blocks);
        self.function.insts[id].blocks = blocks;
        (id, blocks)
    }

    /// Removes the instruction that was appended last. It must have exactly one result, which
    /// nothing uses.
    pub fn retract(&mut self) {
        self.function.blocks[self.block].insts.pop();
        self.function.insts.pop();
        self.function.locals.pop();
    }

    // Constants.

    pub fn uint(&mut self, number: u32) -> Value {
        self.cx.constants.scalar(Scalar::U32, number.into())
    }

    /// The constant with `number` in every component. `ty` is a scalar or a vector type, whose
    /// elements need not be integers.
    pub fn int(&mut self, ty: Ty, number: i64) -> Value {
        self.splat_constant(ty, ty.element().encode_int(number))
    }

    /// The constant with `number` in every component. `ty` is a float scalar or vector type.
    pub fn float(&mut self, ty: Ty, number: f64) -> Value {
        self.splat_constant(ty, ty.element().encode_float(number))
    }

    fn splat_constant(&mut self, ty: Ty, bits: u64) -> Value {
        let scalar = self.cx.constants.scalar(ty.element(), bits);
        self.splat(scalar, ty.lanes())
    }

    // Composites.

    /// The vector of these scalars. A single scalar is returned as it is.
    pub fn vector(&mut self, components: &[Value]) -> Value {
        if let [scalar] = components {
            return *scalar;
        }
        let element = self.ty(components[0]).element();
        let ty = Ty::vector(element, components.len() as u16);
        self.emit(Op::Construct, components, ty)
    }

    /// The vector of `length` copies of a scalar. For a length of 1, it is the scalar.
    pub fn splat(&mut self, scalar: Value, length: u16) -> Value {
        self.vector(&Args::from_elem(scalar, length.into()))
    }

    /// The part of a composite at a constant index.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.cx.types.part(self.ty(composite), index);
        let index = self.uint(index);
        self.emit(Op::Extract, &[composite, index], ty)
    }

    /// The part of a composite at an index that may be known only at run time.
    pub fn extract_at(&mut self, composite: Value, index: Value) -> Value {
        let ty = self.cx.part_type(self.ty(composite), index);
        self.emit(Op::Extract, &[composite, index], ty)
    }

    /// A copy of `whole` in which `part` replaces the nested part at the indices `path`. With an
    /// empty path, the result is `part`.
    pub fn insert_at(&mut self, whole: Value, path: &[Value], mut part: Value) -> Value {
        let Some((&index, inner_path)) = path.split_first() else {
            return part;
        };
        if !inner_path.is_empty() {
            let inner = self.extract_at(whole, index);
            part = self.insert_at(inner, inner_path, part);
        }
        self.emit(Op::Insert, &[whole, index, part], self.ty(whole))
    }

    /// One component of a vector. Given a scalar, it returns the scalar.
    pub fn lane(&mut self, vector: Value, index: u16) -> Value {
        if self.ty(vector).is_scalar() {
            vector
        } else {
            self.extract(vector, index.into())
        }
    }

    /// Some components of a scalar or a vector, picked by their indices.
    pub fn swizzle(&mut self, vector: Value, indices: &[u16]) -> Value {
        let vector_ty = self.ty(vector);
        let length = indices.len() as u16;

        // The op `Swizzle` only makes a vector from a vector, and neither may be long.
        if vector_ty.is_scalar() || vector_ty.is_long_vector() || length == 1 {
            let components: Args = indices
                .iter()
                .map(|&index| self.lane(vector, index))
                .collect();
            return self.vector(&components);
        }

        let mut padded_indices = [0; 4];
        for (padded, &index) in padded_indices.iter_mut().zip(indices) {
            *padded = index as u8;
        }
        let ty = Ty::vector(vector_ty.element(), length);
        self.emit(Op::Swizzle(padded_indices), &[vector], ty)
    }

    // Arithmetic.

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), &[left, right], self.ty(left))
    }

    pub fn compare(&mut self, op: Compare, left: Value, right: Value) -> Value {
        let ty = self.ty(left).with_element(Scalar::Bool);
        self.emit(Op::Compare(op), &[left, right], ty)
    }

    /// Applies a function whose result has the type of its first operand. For any other, such as
    /// `Dot`, use [`Builder::emit`].
    pub fn math(&mut self, op: Math, args: &[Value]) -> Value {
        self.emit(Op::Math(op), args, self.ty(args[0]))
    }

    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        let ty = self.ty(when_true);
        self.emit(Op::Select, &[condition, when_true, when_false], ty)
    }

    /// Converts the number in each component of a scalar or a vector to the type `to`.
    pub fn convert(&mut self, value: Value, to: Scalar) -> Value {
        self.cast_elements(Op::Convert, value, to)
    }

    /// Reinterprets the bits of each component of a scalar or a vector as the type `to`.
    pub fn bitcast(&mut self, value: Value, to: Scalar) -> Value {
        self.cast_elements(Op::Bitcast, value, to)
    }

    fn cast_elements(&mut self, op: Op, value: Value, to: Scalar) -> Value {
        let from = self.ty(value);
        if from.element() == to {
            value
        } else {
            self.emit(op, &[value], from.with_element(to))
        }
    }

    // Memory. A place is a reference or a buffer, followed by indices.

    pub fn load(&mut self, place: &[Value]) -> Value {
        let ty = self.cx.place_type(self.function, place);
        self.emit(Op::Load, place, ty)
    }

    pub fn store(&mut self, value: Value, place: &[Value]) {
        let mut args = Args::from_slice(&[value]);
        args.extend_from_slice(place);
        self.perform(Op::Store, &args);
    }
}

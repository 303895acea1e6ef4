//! Computes the values of constant expressions, such as an array's length or a `static const`.
//!
//! A value of any type is a flat list of its scalars, called its *leaves*, in the order of an
//! initializer list. So a field or an element is a range of that list:
//!
//! ```text
//! struct S { int a; float2 b; };
//! static const S table[2] = { 1, 2, 3, 4, 5, 6 };    6 leaves
//! table[1].b                                         2 leaves, from leaf 1 * 3 + 1 on
//! ```
//!
//! The arithmetic is the IR's own, so a value computed here is the one that the passes would fold.
//! Nothing here reports an error. An expression that is not constant gives `None`.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::model::Model;
use crate::builtins::signature::{Elements, Step};
use crate::ir::{Binary, Op, eval};
use crate::sema::tree::{Call, Callee, Expr, ExprKind, Leaf, Leaves, LocalId, Storage};
use crate::types::{Scalar, Shape, Ty};

/// Larger values are left for the passes to fold, so that `(Huge)0` costs nothing here.
const MOST_LEAVES: u64 = 1 << 18;

/// Computes the values of constant expressions. It only reads the model.
pub struct ConstantEvaluator<'m> {
    model: &'m Model<'m>,
    /// The values of the current function's `const` locals.
    constant_locals: &'m FxHashMap<LocalId, Leaves>,
}

impl<'m> ConstantEvaluator<'m> {
    pub fn new(model: &'m Model<'m>, constant_locals: &'m FxHashMap<LocalId, Leaves>) -> Self {
        ConstantEvaluator {
            model,
            constant_locals,
        }
    }

    /// Returns the leaves of an expression's value, if that is known at compile time.
    pub fn evaluate(&self, expr: &Expr) -> Option<Leaves> {
        let contents = self.model.program.types.contents(expr.ty);
        if contents.has_resources || contents.elements > MOST_LEAVES {
            return None;
        }

        match expr.kind {
            ExprKind::Constant(bits) => self.evaluate_constant(bits, expr.ty),
            ExprKind::Local(id) => self.constant_locals.get(&id).cloned(),
            ExprKind::Global(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                self.evaluate_range(expr, 0, contents.elements as usize)
            }
            ExprKind::Swizzle(whole, lanes) => self.evaluate_swizzle(whole, lanes),
            ExprKind::Cast(operand) => self.evaluate_cast(operand, expr.ty),
            ExprKind::Construct(items) => self.evaluate_construct(items, expr.ty),
            ExprKind::Apply(op, operands) => {
                self.evaluate_elementwise(op, operands.iter().copied(), expr.ty)
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => match self.evaluate_scalar(test)? {
                0 => self.evaluate(otherwise),
                _ => self.evaluate(then),
            },
            ExprKind::Call(call) => self.evaluate_call(call, expr.ty),
            _ => None,
        }
    }

    /// Returns the bits of an expression's first leaf, if its value is known at compile time.
    pub fn evaluate_scalar(&self, expr: &Expr) -> Option<u64> {
        let leaves = self.evaluate(expr)?;
        let &(_, bits) = leaves.first()?;
        Some(bits)
    }

    fn evaluate_constant(&self, bits: u64, ty: Ty) -> Option<Leaves> {
        let scalar = self.model.underlying_scalar(ty)?;
        Some(smallvec![(scalar, bits)])
    }

    /// Returns `count` leaves of `expr`, from leaf `start` on. It follows fields and subscripts to
    /// the variable, so that reading one element of a global table does not copy the table.
    fn evaluate_range(&self, expr: &Expr, start: usize, count: usize) -> Option<Leaves> {
        let range = start..start + count;
        match expr.kind {
            ExprKind::Global(id) => match self.model.program.globals[id].storage {
                Storage::Constant(leaves) => Some(leaves[range].into()),
                _ => None,
            },
            ExprKind::Field(whole, field) => {
                let offset = self.leaves_before_field(whole.ty, field as usize)?;
                self.evaluate_range(whole, offset + start, count)
            }
            ExprKind::Index(whole, index) => {
                // A buffer, a patch and an unbounded array have no count, and are never constant.
                let length = self.model.program.types.part_count(whole.ty)?;
                let index = self.evaluate_scalar(index)?;
                if index >= length.into() {
                    return None;
                }
                let offset = index as usize * self.leaf_count(expr.ty);
                self.evaluate_range(whole, offset + start, count)
            }
            _ => {
                let leaves = self.evaluate(expr)?;
                Some(leaves.get(range)?.into())
            }
        }
    }

    /// Returns the position of a field's first leaf in the struct `owner`, if it has that field.
    fn leaves_before_field(&self, owner: Ty, field: usize) -> Option<usize> {
        let types = &self.model.program.types;
        let fields = &types[types.as_struct(owner)?].fields;
        if field >= fields.len() {
            return None;
        }

        let earlier_members = fields[..field].iter().flat_map(|field| field.members());
        Some(earlier_members.map(|ty| self.leaf_count(ty)).sum())
    }

    fn leaf_count(&self, ty: Ty) -> usize {
        self.model.program.types.contents(ty).elements as usize
    }

    fn evaluate_swizzle(&self, whole: &Expr, lanes: &[u16]) -> Option<Leaves> {
        let whole = self.evaluate(whole)?;
        Some(lanes.iter().map(|&lane| whole[usize::from(lane)]).collect())
    }

    fn evaluate_cast(&self, operand: &Expr, to: Ty) -> Option<Leaves> {
        let leaves = self.evaluate(operand)?;
        self.cast_leaves(&leaves, operand.ty, to)
    }

    /// Casts the `leaves` of a value of type `from` to the type `to`.
    fn cast_leaves(&self, leaves: &[Leaf], from: Ty, to: Ty) -> Option<Leaves> {
        if to == Ty::VOID {
            return None;
        }

        // One scalar is copied to every leaf.
        if let [only] = *leaves {
            return self.convert_leaves(std::iter::repeat(only), to);
        }

        // A smaller matrix is the top left corner of a larger one.
        if let Some((_, Shape::Matrix(_, columns))) = from.as_numeric()
            && let Some((_, Shape::Matrix(_, kept_columns))) = to.as_numeric()
        {
            let rows = leaves.chunks(columns.into());
            let corner = rows.flat_map(|row| &row[..kept_columns.into()]);
            return self.convert_leaves(corner.copied(), to);
        }

        self.convert_leaves(leaves.iter().copied(), to)
    }

    fn evaluate_construct(&self, items: &[&Expr], ty: Ty) -> Option<Leaves> {
        let mut leaves = Leaves::new();
        for item in items {
            leaves.extend(self.evaluate(item)?);
        }
        self.convert_leaves(leaves.into_iter(), ty)
    }

    /// Makes a value of type `to` from as many of `leaves` as it needs, and converts each one.
    fn convert_leaves(&self, leaves: impl Iterator<Item = Leaf>, to: Ty) -> Option<Leaves> {
        let mut converted = Leaves::new();
        if let Some((scalar, shape)) = to.as_numeric() {
            for leaf in leaves.take(shape.count().into()) {
                converted.push(convert_leaf(leaf, scalar)?);
            }
            return Some(converted);
        }

        // A bit-field would have to be cut to its width, which lowering does.
        if self.model.program.types.contents(to).has_bit_fields {
            return None;
        }
        for (leaf, leaf_type) in leaves.zip(self.model.leaf_types(to)) {
            let scalar = self.model.underlying_scalar(leaf_type)?;
            converted.push(convert_leaf(leaf, scalar)?);
        }
        Some(converted)
    }

    /// Evaluates a call that gives a `ty`. Only two kinds of intrinsic can be constant.
    fn evaluate_call(&self, call: &Call, ty: Ty) -> Option<Leaves> {
        let Callee::Intrinsic(intrinsic, _) = call.callee else {
            return None;
        };

        // The first kind is a single elementwise op, such as `abs`, `min` or `select`.
        if let [Step::Op(op @ (Op::Math(_) | Op::Select))] = *intrinsic.steps
            && call.args.iter().all(|arg| arg.ty.shape() == ty.shape())
        {
            // A call on literals has a literal's type, but it works on 32 bits.
            let operands = call.args.iter().map(|arg| arg.expr);
            let leaves = self.evaluate_elementwise(op, operands, ty.concrete())?;
            return self.convert_leaves(leaves.into_iter(), ty);
        }

        // The second is a bit cast such as `asuint`, whose argument already has the right width.
        if let Elements::Width(_) = intrinsic.elements {
            let mut leaves = self.evaluate(call.args[0].expr)?;
            for (scalar, _) in &mut leaves {
                *scalar = ty.element();
            }
            return Some(leaves);
        }
        None
    }

    /// Applies `op` to each lane of the operands, which have the shape of the result's type `ty`.
    fn evaluate_elementwise<'e>(
        &self,
        op: Op,
        operands: impl Iterator<Item = &'e Expr<'e>>,
        ty: Ty,
    ) -> Option<Leaves> {
        let mut values: SmallVec<[Leaves; 3]> = SmallVec::new();
        for operand in operands {
            values.push(self.evaluate(operand)?);
        }
        fold_each_lane(op, &values, ty)
    }
}

fn fold_each_lane(op: Op, operands: &[Leaves], ty: Ty) -> Option<Leaves> {
    let scalar = ty.element();
    let mut result = Leaves::new();
    for lane in 0..usize::from(ty.lanes()) {
        let inputs: Leaves = operands.iter().map(|operand| operand[lane]).collect();
        result.push((scalar, fold_scalar_op(op, &inputs, scalar)?));
    }
    Some(result)
}

/// Applies an elementwise op to one scalar of each operand, and returns the bits of the result.
pub fn fold_scalar_op(op: Op, operands: &[Leaf], result: Scalar) -> Option<u64> {
    let mut bits: SmallVec<[u64; 3]> = operands.iter().map(|&(_, bits)| bits).collect();
    match op {
        Op::Select => return Some(if bits[0] != 0 { bits[1] } else { bits[2] }),
        // HLSL takes a shift's count modulo the width of the type.
        Op::Binary(Binary::Shl | Binary::Shr) => bits[1] &= u64::from(result.precision()) - 1,
        _ => {}
    }

    let (operand_type, _) = operands[0];
    eval::scalar(op, operand_type, result, &bits)
}

/// Converts one constant scalar to another scalar type.
pub fn convert_leaf((from, bits): Leaf, to: Scalar) -> Option<Leaf> {
    if from == to {
        return Some((to, bits));
    }
    let converted = eval::scalar(Op::Convert, from, to, &[bits])?;
    Some((to, converted))
}

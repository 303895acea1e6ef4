//! Computes constant expressions, with the IR's own arithmetic.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::model::Model;
use crate::builtins::signature::{Elements, Intrinsic, Step};
use crate::ir::{Binary, Op, eval};
use crate::sema::tree::{Callee, Expr, ExprKind, Leaf, Leaves, LocalId, Storage};
use crate::types::{Scalar, Shape, Ty, TyKind};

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
}

/// Larger values are left for the passes to fold, so that `(Huge)0` costs nothing here.
const MOST_LEAVES: u64 = 1 << 18;

/// An elementwise op on one lane, as HLSL means it.
pub fn fold_scalar_op(op: Op, operands: &[Leaf], result: Scalar) -> Option<u64> {
    let mut bits: SmallVec<[u64; 3]> = operands.iter().map(|operand| operand.1).collect();
    if matches!(op, Op::Binary(Binary::Shl | Binary::Shr)) {
        bits[1] &= u64::from(result.precision()) - 1;
    }
    match op {
        Op::Select => Some(if bits[0] != 0 { bits[1] } else { bits[2] }),
        _ => eval::scalar(op, operands[0].0, result, &bits),
    }
}

/// Converts one constant scalar to another scalar type.
pub fn convert_leaf((from, bits): Leaf, to: Scalar) -> Option<Leaf> {
    Some((
        to,
        if from == to {
            bits
        } else {
            eval::scalar(Op::Convert, from, to, &[bits])?
        },
    ))
}

impl ConstantEvaluator<'_> {
    /// Returns the scalars of an expression's value, if that is known at compile time.
    pub fn evaluate(&self, expr: &Expr) -> Option<Leaves> {
        let contents = self.model.program.types.contents(expr.ty);
        if contents.has_resources || contents.elements > MOST_LEAVES {
            return None;
        }
        match expr.kind {
            ExprKind::Constant(bits) => {
                Some(smallvec![(self.model.underlying_scalar(expr.ty)?, bits)])
            }
            ExprKind::Local(id) => self.constant_locals.get(&id).cloned(),
            ExprKind::Global(_) | ExprKind::Field(..) | ExprKind::Index(..) => {
                self.evaluate_part(expr, 0, contents.elements as usize)
            }
            ExprKind::Swizzle(whole, lanes) => {
                let whole = self.evaluate(whole)?;
                Some(lanes.iter().map(|&lane| whole[usize::from(lane)]).collect())
            }
            ExprKind::Cast(source) => {
                self.evaluate_cast(self.evaluate(source)?, source.ty, expr.ty)
            }
            ExprKind::Construct(items) => {
                let mut leaves = Leaves::new();
                for item in items {
                    leaves.extend(self.evaluate(item)?);
                }
                self.converted_leaves(leaves.into_iter(), expr.ty)
            }
            ExprKind::Apply(op, operands) => {
                self.evaluate_lanes(op, operands.iter().copied(), expr.ty)
            }
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => self.evaluate(if self.evaluate(test)?[0].1 != 0 {
                then
            } else {
                otherwise
            }),
            ExprKind::Call(call) => match call.callee {
                Callee::Intrinsic(
                    &Intrinsic {
                        steps: &[Step::Op(op @ (Op::Math(_) | Op::Select))],
                        ..
                    },
                    _,
                ) if call
                    .args
                    .iter()
                    .all(|arg| arg.ty.shape() == expr.ty.shape()) =>
                {
                    // A call on literals has a literal's type, but it works on 32 bits.
                    let leaves = self.evaluate_lanes(
                        op,
                        call.args.iter().map(|arg| arg.expr),
                        expr.ty.concrete(),
                    )?;
                    self.converted_leaves(leaves.into_iter(), expr.ty)
                }
                // `asuint` and its kin keep the bits of an argument that has been converted to
                // their width.
                Callee::Intrinsic(
                    &Intrinsic {
                        elements: Elements::Width(_),
                        ..
                    },
                    _,
                ) => {
                    let leaves = self.evaluate(call.args[0].expr)?;
                    Some(
                        leaves
                            .into_iter()
                            .map(|(_, bits)| (expr.ty.element(), bits))
                            .collect(),
                    )
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// So many leaves from `start` on, found without copying the table that they are in.
    fn evaluate_part(&self, expr: &Expr, start: usize, count: usize) -> Option<Leaves> {
        let types = &self.model.program.types;
        let size = |ty| types.contents(ty).elements as usize;
        match expr.kind {
            ExprKind::Global(id) => match self.model.program.globals[id].storage {
                Storage::Constant(leaves) => Some(leaves[start..start + count].into()),
                _ => None,
            },
            ExprKind::Field(whole, field) => {
                let fields = types[types.as_struct(whole.ty)?]
                    .fields
                    .get(..=field as usize)?;
                let before: usize = fields[..field as usize]
                    .iter()
                    .flat_map(|field| field.members())
                    .map(size)
                    .sum();
                self.evaluate_part(whole, start + before, count)
            }
            ExprKind::Index(whole, index)
                if !matches!(types.kind(whole.ty), TyKind::Resource(_)) =>
            {
                let index = self.evaluate(index)?[0].1;
                (index < types.part_count(whole.ty)?.into()).then_some(())?;
                self.evaluate_part(whole, start + index as usize * size(expr.ty), count)
            }
            ExprKind::Index(..) => None,
            _ => Some(self.evaluate(expr)?.get(start..start + count)?.into()),
        }
    }

    fn converted_leaves(&self, leaves: impl Iterator<Item = Leaf>, to: Ty) -> Option<Leaves> {
        if let Some((scalar, shape)) = to.as_numeric() {
            return leaves
                .take(shape.count().into())
                .map(|leaf| convert_leaf(leaf, scalar))
                .collect();
        }
        // A bit-field would have to be cut to its width, which lowering does.
        if self.model.program.types.contents(to).has_bit_fields {
            return None;
        }
        leaves
            .zip(self.model.leaf_types(to))
            .map(|(leaf, ty)| convert_leaf(leaf, self.model.underlying_scalar(ty)?))
            .collect()
    }

    fn evaluate_cast(&self, leaves: Leaves, from: Ty, to: Ty) -> Option<Leaves> {
        match (from.as_numeric(), to.as_numeric()) {
            _ if to == Ty::VOID => None,
            _ if leaves.len() == 1 => self.converted_leaves(std::iter::repeat(leaves[0]), to),
            (Some((_, Shape::Matrix(_, columns))), Some((_, Shape::Matrix(_, kept)))) => self
                .converted_leaves(
                    leaves
                        .chunks(columns.into())
                        .flat_map(|row| row[..kept.into()].iter().copied()),
                    to,
                ),
            _ => self.converted_leaves(leaves.into_iter(), to),
        }
    }

    fn evaluate_lanes<'e>(
        &self,
        op: Op,
        operands: impl Iterator<Item = &'e Expr<'e>>,
        ty: Ty,
    ) -> Option<Leaves> {
        let operands: SmallVec<[Leaves; 3]> = operands
            .map(|operand| self.evaluate(operand))
            .collect::<Option<_>>()?;
        let lane = |lane: usize| {
            let inputs: Leaves = operands.iter().map(|operand| operand[lane]).collect();
            Some((ty.element(), fold_scalar_op(op, &inputs, ty.element())?))
        };
        (0..ty.lanes().into()).map(lane).collect()
    }

    /// Returns the bits of an expression's first scalar, if its value is known at compile time.
    pub fn evaluate_scalar(&self, expr: &Expr) -> Option<u64> {
        Some(self.evaluate(expr)?.first()?.1)
    }
}

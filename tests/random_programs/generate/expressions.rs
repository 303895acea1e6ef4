//! Draws an expression of a given type.
//!
//! Side effects occur only where HLSL fixes the order of evaluation: in a whole statement, and in
//! the operands of `&&`, `||`, `?:` and the comma. A parameter named `depth` says how many more
//! levels of operators may nest. Where an operator has several operands, often only the first gets
//! that depth and the others get 0, which keeps an expression short enough to read in a failure.
//!
//! Each choice draws a number and matches it against ranges, whose lengths are the weights. An arm
//! may also ask for a kind of type. If the type does not suit, the number falls to a later arm, so
//! the ranges may overlap. In a list from which `pick` draws, an item is repeated to weigh it more.
//! The weights are not tuned: they only make each construct appear within a few programs.

use std::mem;

use super::Generator;
use crate::random_programs::scalar::Scalar;
use crate::random_programs::tree::{BinaryOp, ConstructSyntax, Expr, Op, Purity, UnaryOp};
use crate::random_programs::types::{BOOL, Shape, Type};
use crate::support::random::Random;

/// The arithmetic operators that values of type `scalar` have.
fn arithmetic_operators(scalar: Scalar) -> Vec<BinaryOp> {
    use BinaryOp::*;

    let mut operators = vec![Add, Subtract, Multiply, Add, Divide];
    if scalar != Scalar::Double {
        operators.push(Remainder);
    }
    if !scalar.is_float() {
        operators.extend([BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight]);
    }
    operators
}

/// The operators whose operands may differ in scalar type, and may be swapped.
const MIXING_OPERATORS: [BinaryOp; 3] = [BinaryOp::Add, BinaryOp::Subtract, BinaryOp::Multiply];

const COMPARISONS: [BinaryOp; 8] = [
    BinaryOp::Equal,
    BinaryOp::NotEqual,
    BinaryOp::Less,
    BinaryOp::Less,
    BinaryOp::LessOrEqual,
    BinaryOp::Greater,
    BinaryOp::Greater,
    BinaryOp::GreaterOrEqual,
];

/// Where an arithmetic operator stands.
#[derive(PartialEq)]
enum OperatorContext {
    /// `a + b`. The right operand must not raise the type of the result above that of the left.
    Expression,
    /// `a += b`. The result is converted back, so the right operand may have any scalar type.
    CompoundAssignment,
}

impl Generator {
    /// Draws an expression that has no side effect, with one exception. An index may increment the
    /// counter `ticks`, whose final value shows whether an operand was evaluated twice.
    pub(super) fn expr(&mut self, ty: &Type, depth: usize) -> Expr {
        if depth == 0 {
            return self.literal_or_read(ty);
        }
        let operand_depth = depth - 1;

        match (self.below(20), ty) {
            (0, _) if let Some(call) = self.call(Some(ty), Purity::Pure) => call,
            (1, Type::Numeric(..)) => {
                let condition = self.expr(&BOOL, operand_depth);
                let if_true = self.expr(ty, operand_depth);
                let if_false = self.expr(ty, operand_depth);
                Expr::new(ty, Op::Conditional, [condition, if_true, if_false])
            }
            // A part of a value of another type.
            (2..5, _) => {
                let whole_type = self.any_type();
                let whole = self.expr(&whole_type, operand_depth);
                let part = self.narrow(whole, ty, operand_depth);
                if part.ty.can_cast_to(ty) {
                    part.cast(ty)
                } else {
                    self.read(ty, depth)
                }
            }
            (5..7, Type::Numeric(_, shape)) if shape.leaf_count() > 1 => {
                self.construct(ty, ConstructSyntax::Constructor, operand_depth)
            }
            (5..15, &Type::Numeric(Scalar::Bool, shape)) => self.predicate(shape, operand_depth),
            (7..10, Type::Numeric(..)) => self.intrinsic_or_unary(ty, operand_depth),
            (10..15, Type::Numeric(..)) => self.arithmetic(ty, operand_depth),
            (15, Type::Numeric(scalar, Shape::Scalar)) if !scalar.is_float() => {
                // The program has an enum of three values, and this is `condition ? e0 : e2` or
                // `condition ? e1 : e2`. Half of the time the result is stored in a bit-field and
                // read back, which tests whether an enum's sign is extended.
                let op = Op::Enumerator {
                    choices: [self.below(2), 2],
                    through_bit_field: self.one_in(2),
                };
                Expr::new(ty, op, [self.predicate(Shape::Scalar, 0)])
            }
            _ => self.read(ty, depth),
        }
    }

    /// Draws an expression without operators.
    pub(super) fn literal_or_read(&mut self, ty: &Type) -> Expr {
        if self.one_in(5) {
            let scalar = ty.leaves()[0];
            Expr::literal(scalar, self.number(scalar)).cast(ty)
        } else {
            self.read(ty, 0)
        }
    }

    /// Draws an expression for a position where HLSL converts to `ty` by itself. An outermost cast
    /// becomes implicit if it is from a scalar, between vectors, or between matrices.
    pub(super) fn convertible_expr(&mut self, ty: &Type, depth: usize) -> Expr {
        let mut value = self.expr(ty, depth);
        if let Op::Cast { is_implicit } = &mut value.op
            && let Type::Numeric(_, from) = &value.operands[0].ty
            && let Type::Numeric(_, to) = ty
        {
            *is_implicit =
                *from == Shape::Scalar || mem::discriminant(from) == mem::discriminant(to);
        }
        value
    }

    /// Draws a constructor or an initializer list. Its operands have as many scalars as `ty`, but
    /// need not line up with the parts of `ty`.
    pub(super) fn construct(&mut self, ty: &Type, syntax: ConstructSyntax, depth: usize) -> Expr {
        let mut operands = Vec::new();
        let mut missing = ty.leaf_count();
        while missing > 0 {
            let operand_type = match syntax {
                ConstructSyntax::Constructor => self.numeric_type(),
                ConstructSyntax::InitializerList => self.any_type(),
            };
            if operand_type.leaf_count() <= missing {
                missing -= operand_type.leaf_count();
                let operand_depth = if operands.is_empty() { depth } else { 0 };
                operands.push(self.expr(&operand_type, operand_depth));
            }
        }
        Expr::new(ty, Op::Construct(syntax), operands)
    }

    fn arithmetic(&mut self, ty: &Type, depth: usize) -> Expr {
        let (operator, right) = self.operator_and_operand(ty, OperatorContext::Expression, depth);
        let mut operands = [self.expr(ty, depth), right];
        if MIXING_OPERATORS.contains(&operator) && self.one_in(2) {
            operands.reverse();
        }
        Expr::new(ty, Op::Binary(operator), operands)
    }

    /// Draws an arithmetic operator and its right operand, for a left operand of `left_type`.
    fn operator_and_operand(
        &mut self,
        left_type: &Type,
        context: OperatorContext,
        depth: usize,
    ) -> (BinaryOp, Expr) {
        let scalar = left_type.scalar();
        let other_scalar = self.scalar();
        let operator = self.pick(&arithmetic_operators(scalar));

        // The right operand may have another scalar type, and may be a scalar beside a vector.
        let keeps_type = context == OperatorContext::CompoundAssignment
            || other_scalar.common_type(scalar) == scalar;
        let is_mixed = MIXING_OPERATORS.contains(&operator) && keeps_type && self.one_in(2);
        let right_scalar = if is_mixed { other_scalar } else { scalar };
        let right_shape = if self.one_in(3) {
            Shape::Scalar
        } else {
            left_type.shape()
        };
        let right_type = Type::Numeric(right_scalar, right_shape);

        let right = match operator {
            // Division by a power of two is exact. The generator keeps floats in fixed point, so
            // `one` is the scale of its numbers.
            BinaryOp::Divide | BinaryOp::Remainder if scalar.is_float() => {
                Expr::literal(scalar, scalar.one() * self.pick(&[1, 2, -2, 4]))
            }
            // An odd divisor is never zero.
            BinaryOp::Divide | BinaryOp::Remainder => {
                let divisor = self.expr(&right_type, depth);
                divisor.with_literal(BinaryOp::BitOr, 1)
            }
            _ => self.expr(&right_type, depth),
        };
        (operator, right)
    }

    /// Draws a comparison or a logical operation, whose result is bools of this shape.
    fn predicate(&mut self, shape: Shape, depth: usize) -> Expr {
        let ty = Type::Numeric(Scalar::Bool, shape);
        match (self.below(8), shape) {
            (0, _) => Expr::new(&ty, Op::Unary(UnaryOp::Not), [self.expr(&ty, depth)]),
            (1, Shape::Scalar) => {
                let op = self.pick(&[Op::LogicalOr, Op::LogicalAnd]);
                let left = self.predicate(shape, depth);
                let right = self.predicate(shape, 0);
                Expr::new(&ty, op, [left, right])
            }
            (2, Shape::Scalar) => {
                let operand_shape = self.numeric_type().shape();
                let op = Op::Unary(self.pick(&[UnaryOp::Any, UnaryOp::All]));
                Expr::new(&ty, op, [self.predicate(operand_shape, 0)])
            }
            _ => {
                let left_scalar = self.scalar();
                let other_scalar = self.scalar();
                let is_mixed = self.one_in(3);
                let right_scalar = if is_mixed { other_scalar } else { left_scalar };

                let op = Op::Binary(self.pick(&COMPARISONS));
                let left = self.read(&Type::Numeric(left_scalar, shape), depth);
                let right = self.expr(&Type::Numeric(right_scalar, shape), 0);
                Expr::new(&ty, op, [left, right])
            }
        }
    }

    /// Draws the condition of an `if`.
    pub(super) fn condition(&mut self) -> Expr {
        match self.below(8) {
            0 => self.expr_with_effects(&BOOL, 1),
            1 => self.convertible_expr(&BOOL, 1),
            _ => self.predicate(Shape::Scalar, 0),
        }
    }

    /// Draws a call of an intrinsic, or a prefix operator, with a result of a numeric type.
    fn intrinsic_or_unary(&mut self, ty: &Type, depth: usize) -> Expr {
        use Shape::{Matrix, Vector};

        let scalar = ty.scalar();
        let shape = ty.shape();
        // The dimension over which `dot` or `mul` sums.
        let summed = 2 + self.below(3);
        // DXC's linker, which lets long vectors run as DXIL, gets their float `dot` wrong.
        let has_long_dot = self.has_long_vectors && !scalar.is_float();
        let dot_lanes = if has_long_dot { summed + 2 } else { summed };

        let (op, operand_shapes) = match (self.below(9), shape) {
            // `dot`, `mul` and `floor` take no doubles.
            (0..4, _) if scalar == Scalar::Double => (Op::Unary(UnaryOp::Negate), vec![shape]),
            (0..3, Shape::Scalar) => (Op::Dot, vec![Vector(dot_lanes); 2]),
            (0, Vector(lanes @ 2..=4)) => (Op::Mul, vec![Vector(summed), Matrix(summed, lanes)]),
            (1..3, Vector(lanes @ 2..=4)) => (Op::Mul, vec![Matrix(lanes, summed), Vector(summed)]),
            (0, Matrix(rows @ 2.., columns @ 2..)) => {
                (Op::Mul, vec![Matrix(rows, 2), Matrix(2, columns)])
            }
            (1..3, Matrix(rows, columns)) => {
                (Op::Unary(UnaryOp::Transpose), vec![Matrix(columns, rows)])
            }
            (3, _) if scalar.is_float() => (Op::Unary(UnaryOp::Floor), vec![shape]),
            (3, _) => (Op::Unary(UnaryOp::Complement), vec![shape]),
            (4, _) if !scalar.is_unsigned() => (Op::Unary(UnaryOp::Abs), vec![shape]),
            (5, _) => (Op::Unary(UnaryOp::Negate), vec![shape]),
            (6, _) => {
                let condition = self.predicate(shape, 0);
                let if_true = self.expr(ty, depth);
                let if_false = self.literal_or_read(ty);
                return Expr::new(ty, Op::Select, [condition, if_true, if_false]);
            }
            (7, _) => {
                let op = self.min_or_max();
                let limit = Expr::literal(scalar, self.number(scalar));
                return Expr::new(ty, op, [self.expr(ty, depth), limit]);
            }
            _ => (self.min_or_max(), vec![shape, shape]),
        };

        let mut operands = Vec::new();
        for operand_shape in operand_shapes {
            operands.push(self.expr(&Type::Numeric(scalar, operand_shape), depth));
        }
        Expr::new(ty, op, operands)
    }

    fn min_or_max(&mut self) -> Op {
        Op::Binary(self.pick(&[BinaryOp::Min, BinaryOp::Max]))
    }

    /// Draws an assignment, a compound assignment or an increment, of any type. Returns `None` if
    /// no variable is writable.
    pub(super) fn update(&mut self) -> Option<Expr> {
        let place = self.writable_place(&[])?;
        let ty = place.ty.clone();
        let has_arithmetic = ty.is_numeric() && ty.scalar() != Scalar::Bool;

        Some(match self.below(8) {
            0 if has_arithmetic => {
                let op = Op::Increment {
                    operator: self.pick(&[BinaryOp::Add, BinaryOp::Subtract]),
                    is_prefix: self.one_in(2),
                };
                Expr::new(&ty, op, [place])
            }
            1..4 if has_arithmetic => {
                let (operator, operand) =
                    self.operator_and_operand(&ty, OperatorContext::CompoundAssignment, 1);
                Expr::new(&ty, Op::CompoundAssign(operator), [place, operand])
            }
            _ => {
                let depth = 1 + self.below(2);
                let mut value = self.convertible_expr(&ty, depth);
                // `v = v` is lawful but tests nothing, so a value that may be the place itself is
                // drawn once more.
                if value.op == place.op {
                    value = self.convertible_expr(&ty, depth);
                }
                place.assign(value)
            }
        })
    }

    /// Draws an expression that may write variables. It must not become an operand of an operator
    /// whose order of evaluation is unspecified.
    pub(super) fn expr_with_effects(&mut self, ty: &Type, depth: usize) -> Expr {
        match self.below(6) {
            0..3 if depth > 0 && *ty == BOOL => {
                let op = self.pick(&[Op::LogicalOr, Op::LogicalAnd]);
                let left = self.predicate(Shape::Scalar, 0);
                let right = self.expr_with_effects(ty, depth - 1);
                Expr::new(ty, op, [left, right])
            }
            0 if depth > 0 && ty.is_numeric() => {
                let condition = self.predicate(Shape::Scalar, 0);
                let if_true = self.expr_with_effects(ty, depth - 1);
                let if_false = self.expr_with_effects(ty, depth - 1);
                Expr::new(ty, Op::Conditional, [condition, if_true, if_false])
            }
            1..4 if let Some(update) = self.update() => {
                if update.ty.can_cast_to(ty) {
                    update.cast(ty)
                } else {
                    Expr::new(ty, Op::Comma, [update, self.literal_or_read(ty)])
                }
            }
            _ => match self.call(Some(ty), self.function.purity) {
                Some(call) => call,
                None => self.expr(ty, 1),
            },
        }
    }
}

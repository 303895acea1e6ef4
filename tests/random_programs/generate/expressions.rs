//! Draws an expression of a given type. Effects occur only where the language orders them.

use super::super::tree::{
    Direction, Expr, Function, FunctionId, Op, Spelling, Statement, Storage, VariableId,
};
use super::super::types::{BOOL, Scalar, Shape, Type};
use super::{Frame, Generator, Visible};
use crate::support::random::Random;

/// The most calls that may be under way at once.
pub const CALL_DEPTH: usize = 2;

const MOST_FUNCTIONS: usize = 3;

impl Generator {
    /// Without effects, but for `ticks++`.
    pub fn expr(&mut self, ty: &Type, depth: usize) -> Expr {
        let Some(inner) = depth.checked_sub(1) else {
            return self.leaf(ty);
        };
        match (self.below(20), ty.as_numeric()) {
            (0, _) if let Some(call) = self.call(Some(ty), true) => call,
            (1, Some(_)) => Expr::new(
                ty,
                Op::Conditional,
                [
                    self.expr(&BOOL, inner),
                    self.expr(ty, inner),
                    self.expr(ty, inner),
                ],
            ),
            (2..5, _) => {
                let whole = self.ty();
                let whole = self.expr(&whole, inner);
                let part = self.narrow(whole, ty, inner);
                if part.ty.cast_sources(ty).is_some() {
                    part.cast(ty)
                } else {
                    self.read(ty, depth)
                }
            }
            (5..7, Some((_, shape))) if shape.count() > 1 => self.construct(ty, false, inner),
            (5..15, Some((Scalar::Bool, shape))) => self.test(shape, inner),
            (7..10, Some((scalar, shape))) => self.intrinsic(scalar, shape, inner),
            (10..15, Some(_)) => {
                let (operator, other) = self.operation(ty, inner, false);
                let mut operands = [self.expr(ty, inner), other];
                if ["+", "-", "*"].contains(&operator) && self.one_in(2) {
                    operands.reverse();
                }
                Expr::new(ty, Op::Binary(operator), operands)
            }
            (15, Some((scalar, Shape::Scalar))) if !scalar.is_float() => {
                let op = Op::Enumerator {
                    choices: [self.below(2), 2],
                    through_field: self.one_in(2),
                };
                Expr::new(ty, op, [self.test(Shape::Scalar, 0)])
            }
            _ => self.read(ty, depth),
        }
    }

    fn leaf(&mut self, ty: &Type) -> Expr {
        let scalar = ty.leaves()[0];
        if self.one_in(5) {
            Expr::literal(scalar, self.number(scalar)).cast(ty)
        } else {
            self.read(ty, 0)
        }
    }

    /// For a place where the language converts to `ty` unasked.
    pub fn convertible(&mut self, ty: &Type, depth: usize) -> Expr {
        let mut value = self.expr(ty, depth);
        if let Op::Cast { is_implicit } = &mut value.op
            && let (Some((_, from)), Some((_, to))) =
                (value.operands[0].ty.as_numeric(), ty.as_numeric())
        {
            *is_implicit = from == Shape::Scalar
                || std::mem::discriminant(&from) == std::mem::discriminant(&to);
        }
        value
    }

    /// A constructor or a list, from pieces that need not line up with the parts of `ty`.
    pub fn construct(&mut self, ty: &Type, is_list: bool, depth: usize) -> Expr {
        let (mut pieces, mut missing) = (Vec::new(), ty.count());
        while missing > 0 {
            let piece = if is_list { self.ty() } else { self.numeric() };
            if piece.count() <= missing {
                missing -= piece.count();
                pieces.push(self.expr(&piece, if pieces.is_empty() { depth } else { 0 }));
            }
        }
        Expr::new(ty, Op::Construct { is_list }, pieces)
    }

    /// An operator and a right operand for a left one of type `ty`. Only an assignment's may be of a higher type.
    fn operation(&mut self, ty: &Type, depth: usize, assigns: bool) -> (&'static str, Expr) {
        let (scalar, other) = (ty.scalar(), self.scalar());
        let all = ["+", "-", "*", "+", "/", "%", "&", "|", "^", "<<", ">>"];
        let operator = self.pick(if scalar.is_float() {
            &all[..if scalar == Scalar::Double { 5 } else { 6 }]
        } else {
            &all
        });
        let mixes = ["+", "-", "*"].contains(&operator)
            && (assigns || other.meet(scalar) == scalar)
            && self.one_in(2);
        let shape = if self.one_in(3) {
            Shape::Scalar
        } else {
            ty.shape()
        };
        let right = Type::Numeric(if mixes { other } else { scalar }, shape);
        let operand = match operator {
            "/" | "%" if scalar.is_float() => {
                Expr::literal(scalar, scalar.one() * self.pick(&[1, 2, -2, 4]))
            }
            "/" | "%" => self.expr(&right, depth).with("|", 1),
            _ => self.expr(&right, depth),
        };
        (operator, operand)
    }

    fn test(&mut self, shape: Shape, depth: usize) -> Expr {
        let ty = Type::Numeric(Scalar::Bool, shape);
        match (self.below(8), shape) {
            (0, _) => Expr::new(&ty, Op::Unary("!"), [self.expr(&ty, depth)]),
            (1, Shape::Scalar) => {
                let op = Op::ShortCircuit {
                    stops_at: self.one_in(2),
                };
                Expr::new(&ty, op, [self.test(shape, depth), self.test(shape, 0)])
            }
            (2, Shape::Scalar) => {
                let lanes = self.numeric().shape();
                Expr::new(
                    &ty,
                    Op::Unary(self.pick(&["any", "all"])),
                    [self.test(lanes, 0)],
                )
            }
            _ => {
                let [left, right] =
                    [self.scalar(), self.scalar()].map(|scalar| Type::Numeric(scalar, shape));
                let right = if self.one_in(3) { right } else { left.clone() };
                let op = Op::Binary(self.pick(&["==", "!=", "<", "<", "<=", ">", ">", ">="]));
                Expr::new(&ty, op, [self.read(&left, depth), self.expr(&right, 0)])
            }
        }
    }

    pub fn condition(&mut self) -> Expr {
        match self.below(8) {
            0 => self.effect(&BOOL, 1),
            1 => self.convertible(&BOOL, 1),
            _ => self.test(Shape::Scalar, 0),
        }
    }

    fn intrinsic(&mut self, scalar: Scalar, shape: Shape, depth: usize) -> Expr {
        use Shape::{Matrix, Vector};
        let (ty, inner) = (Type::Numeric(scalar, shape), 1 + self.below(3));
        let (op, shapes) = match (self.below(9), shape) {
            // `dot`, `mul` and `floor` take no doubles.
            (0..4, _) if scalar == Scalar::Double => (Op::Unary("-"), vec![shape]),
            (0..3, Shape::Scalar) => (Op::Product("dot"), vec![Vector(inner + 1); 2]),
            (0, Vector(lanes @ 2..)) => (
                Op::Product("mul"),
                vec![Vector(inner + 1), Matrix(inner + 1, lanes)],
            ),
            (1..3, Vector(lanes @ 2..)) => (
                Op::Product("mul"),
                vec![Matrix(lanes, inner + 1), Vector(inner + 1)],
            ),
            (0, Matrix(rows @ 2.., columns @ 2..)) => (
                Op::Product("mul"),
                vec![Matrix(rows, 2), Matrix(2, columns)],
            ),
            (1..3, Matrix(rows, columns)) => (Op::Unary("transpose"), vec![Matrix(columns, rows)]),
            (3, _) => (
                Op::Unary(if scalar.is_float() { "floor" } else { "~" }),
                vec![shape],
            ),
            (4, _) if !scalar.is_unsigned() => (Op::Unary("abs"), vec![shape]),
            (5, _) => (Op::Unary("-"), vec![shape]),
            (6, _) => {
                return Expr::new(
                    &ty,
                    Op::Select,
                    [self.test(shape, 0), self.expr(&ty, depth), self.leaf(&ty)],
                );
            }
            (7, _) => {
                let (op, bound) = (
                    Op::Binary(self.pick(&["min", "max"])),
                    Expr::literal(scalar, self.number(scalar)),
                );
                return Expr::new(&ty, op, [self.expr(&ty, depth), bound]);
            }
            _ => (Op::Binary(self.pick(&["min", "max"])), vec![shape; 2]),
        };
        let operands = shapes
            .into_iter()
            .map(|shape| self.expr(&Type::Numeric(scalar, shape), depth));
        Expr::new(&ty, op, operands.collect::<Vec<_>>())
    }

    /// An assignment, a compound assignment or an increment of any type.
    pub fn update(&mut self) -> Option<Expr> {
        let place = self.place(&[])?;
        let (ty, counts) = (
            place.ty.clone(),
            place
                .ty
                .as_numeric()
                .is_some_and(|(scalar, _)| scalar != Scalar::Bool),
        );
        Some(match self.below(8) {
            0 if counts => Expr::new(
                &ty,
                Op::Step {
                    operator: self.pick(&["+", "-"]),
                    is_prefix: self.one_in(2),
                },
                [place],
            ),
            1..4 if counts => {
                let (operator, operand) = self.operation(&ty, 1, true);
                Expr::new(&ty, Op::Assign(Some(operator)), [place, operand])
            }
            _ => {
                let (depth, itself) = (1 + self.below(2), place.op);
                let value = Some(self.convertible(&ty, depth)).filter(|value| value.op != itself);
                place.assign(value.unwrap_or_else(|| self.convertible(&ty, depth)))
            }
        })
    }

    /// A whole expression that may write variables.
    pub fn effect(&mut self, ty: &Type, depth: usize) -> Expr {
        match (self.below(6), depth.checked_sub(1)) {
            (0..3, Some(inner)) if *ty == BOOL => {
                let op = Op::ShortCircuit {
                    stops_at: self.one_in(2),
                };
                Expr::new(
                    ty,
                    op,
                    [self.test(Shape::Scalar, 0), self.effect(ty, inner)],
                )
            }
            (0, Some(inner)) if ty.as_numeric().is_some() => {
                let operands = [
                    self.test(Shape::Scalar, 0),
                    self.effect(ty, inner),
                    self.effect(ty, inner),
                ];
                Expr::new(ty, Op::Conditional, operands)
            }
            (1..4, _) if let Some(update) = self.update() => match update.ty.cast_sources(ty) {
                Some(_) => update.cast(ty),
                None => Expr::new(ty, Op::Comma, [update, self.leaf(ty)]),
            },
            _ => self
                .call(Some(ty), self.frame.is_pure)
                .unwrap_or_else(|| self.expr(ty, 1)),
        }
    }

    /// Calls a new function, or one that is there already. `out` and `inout` arguments lie in different variables.
    pub fn call(&mut self, result: Option<&Type>, is_pure: bool) -> Option<Expr> {
        let suits = |f: &Function| {
            f.result.as_ref().map(|value| &value.ty) == result && (f.is_pure || !is_pure)
        };
        let known = self.program.functions.iter().rposition(suits);
        let id = match known {
            Some(id) if !self.one_in(3) => id,
            _ if self.frame.calls == CALL_DEPTH
                || self.program.functions.len() >= MOST_FUNCTIONS =>
            {
                known?
            }
            _ => self.function(result, is_pure),
        };
        let (mut arguments, mut taken) = (Vec::new(), Vec::new());
        for (direction, parameter) in self.program.functions[id].parameters.clone() {
            let ty = self.name(parameter).ty;
            if direction == Direction::In {
                arguments.push(self.convertible(&ty, 1));
                continue;
            }
            let converts = |other: &Type| {
                ty.as_numeric()
                    .zip(other.as_numeric())
                    .is_some_and(|(a, b)| a.1 == b.1)
            };
            let suits =
                |place: &Expr| !place.is_bit_field() && (place.ty == ty || converts(&place.ty));
            let place = (0..20).find_map(|_| self.place(&taken).filter(suits))?;
            taken.extend(place.root());
            arguments.push(place);
        }
        Some(Expr::new(result.unwrap_or(&BOOL), Op::Call(id), arguments))
    }

    fn function(&mut self, result: Option<&Type>, is_pure: bool) -> FunctionId {
        let (mut signature, mut taken) = (vec![(Direction::In, self.ty())], Vec::new());
        for _ in 0..if is_pure { 0 } else { 1 + self.below(2) } {
            let Some(place) = self.place(&taken) else {
                break;
            };
            taken.extend(place.root());
            signature.push((
                self.pick(&[Direction::Out, Direction::InOut, Direction::InOut]),
                place.ty,
            ));
        }
        let frame = Frame {
            result: result.cloned(),
            is_pure,
            calls: self.frame.calls + 1,
            ..Frame::default()
        };
        let caller = std::mem::replace(&mut self.frame, frame);
        let (mut parameters, mut body) = (Vec::new(), Vec::new());
        for (direction, ty) in self.shuffled(signature) {
            let id = self.variable(&ty, Storage::Local);
            if direction == Direction::Out {
                body.push(Statement::Evaluate(self.name(id).assign(self.leaf(&ty))));
            }
            self.frame.locals.push(Visible {
                id,
                is_writable: true,
                bound: None,
            });
            parameters.push((direction, id));
        }
        let depth = CALL_DEPTH - self.frame.calls;
        body.extend(self.statement(depth));
        body.extend(self.statement(0));
        let result = result.map(|ty| self.convertible(ty, 1));
        self.frame = caller;
        let spelling = self.spelling(&parameters);
        self.program.functions.push(Function {
            spelling,
            parameters,
            body,
            result,
            is_pure,
        });
        self.program.functions.len() - 1
    }

    fn spelling(&mut self, parameters: &[(Direction, VariableId)]) -> Spelling {
        let mut choices = vec![Spelling::Plain, Spelling::Specialized];
        for &(direction, id) in parameters {
            match (direction, &self.program.variables[id].ty) {
                (Direction::InOut, Type::Struct(_)) => choices.extend([Spelling::Method(id); 4]),
                (Direction::In, Type::Numeric(..) | Type::Struct(_)) => {
                    choices.push(Spelling::Template(id))
                }
                _ => {}
            }
        }
        self.pick(&choices)
    }
}

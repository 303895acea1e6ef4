//! What a program means. A value is the list of its leaves, and a place is a list of positions in a variable.

use super::tree::{
    Direction, Expr, FunctionId, GROUPS, LoopForm, Op, Program, Statement, VariableId,
};
use super::types::{Defined, FLOAT_ONE, Number, Scalar, Shape, Type, Undefined};

pub const HASH_FACTOR: u32 = 1_000_003;

/// A program that runs more statements is given up.
const FUEL: u32 = 2000;

type Value = Vec<Number>;
type Place = (VariableId, Vec<usize>);

enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

/// One thread group's run.
pub struct Machine<'a> {
    program: &'a Program,
    /// There is no recursion, so a local has one home too.
    variables: Vec<Vec<Option<Number>>>,
    /// The variables that hold an `out` or `inout` argument of a call under way. Whether the callee has a copy depends
    /// on the target, so it must not also name them.
    lent: Vec<VariableId>,
    fuel: u32,
    pub hash: u32,
}

/// The state in which each group ends.
pub fn run(program: &Program) -> Defined<Vec<Machine<'_>>> {
    let run_group = |group: usize| {
        let variables = program
            .variables
            .iter()
            .map(|variable| match &variable.initial[..] {
                [] => vec![None; variable.ty.count()],
                values => values[group % values.len()]
                    .iter()
                    .copied()
                    .map(Some)
                    .collect(),
            });
        let mut machine = Machine {
            program,
            variables: variables.collect(),
            lent: Vec::new(),
            fuel: FUEL,
            hash: 0,
        };
        for (id, variable) in program.variables.iter().enumerate() {
            if let Some(initializer) = &variable.initializer {
                machine.variables[id] = machine.value(initializer)?.into_iter().map(Some).collect();
            }
        }
        machine.block(&program.body).map(|_| machine)
    };
    (0..GROUPS).map(run_group).collect()
}

fn arithmetic(operator: &str, scalar: Scalar, a: Number, b: Number) -> Defined<Number> {
    let count = b & (8 * scalar.bytes() as Number - 1);
    let exact_quotient = |a: Number, b: Number| {
        if b != 0 && a % b == 0 {
            Ok(a / b)
        } else {
            Err(Undefined)
        }
    };
    scalar.fit(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => exact_quotient(a.wrapping_mul(b), scalar.one())?,
        "/" if scalar.is_float() => exact_quotient(a * FLOAT_ONE, b)?,
        "/" => a.checked_div(b).ok_or(Undefined)?,
        "%" if scalar.is_float() => a.checked_rem(b).ok_or(Undefined)?,
        "%" => a - b * arithmetic("/", scalar, a, b)?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => scalar.wrap(a << count),
        ">>" => a >> count,
        "min" => a.min(b),
        "max" => a.max(b),
        _ => return Ok(compare(operator, a, b).into()),
    })
}

fn compare(operator: &str, a: Number, b: Number) -> bool {
    match operator {
        "==" => a == b,
        "!=" => a != b,
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        ">=" => a >= b,
        _ => unreachable!("`{operator}` is not generated"),
    }
}

/// Returns the type in which the operands met, too.
fn binary(
    operator: &str,
    left: (&Type, &[Number]),
    right: (&Type, &[Number]),
) -> Defined<(Scalar, Value)> {
    let common = left.0.scalar().meet(right.0.scalar());
    let lane = |(ty, value): (&Type, &[Number]), at: usize| {
        ty.scalar().convert(value[at % value.len()], common)
    };
    let lanes = (0..left.1.len().max(right.1.len()))
        .map(|at| arithmetic(operator, common, lane(left, at)?, lane(right, at)?));
    Ok((common, lanes.collect::<Defined<_>>()?))
}

fn unary(operator: &str, ty: &Type, value: Value) -> Defined<Value> {
    let scalar = ty.scalar();
    let each = |lane: fn(Number) -> Number| {
        value
            .iter()
            .map(|&number| scalar.fit(lane(number)))
            .collect()
    };
    match (operator, ty.shape()) {
        ("-", _) => each(|number| -number),
        ("~", _) => each(|number| !number),
        ("!", _) => each(|number| (number == 0).into()),
        ("abs", _) => each(Number::abs),
        ("floor", _) => each(|number| number - number.rem_euclid(FLOAT_ONE)),
        ("any", _) => Ok(vec![value.iter().any(|&number| number != 0).into()]),
        ("all", _) => Ok(vec![value.iter().all(|&number| number != 0).into()]),
        ("transpose", Shape::Matrix(rows, columns)) => Ok((0..value.len())
            .map(|at| value[at % rows * columns + at / rows])
            .collect()),
        _ => unreachable!("`{operator}` is not generated"),
    }
}

/// A vector is a row on the left, and a column on the right.
fn product(left: &Type, a: &[Number], b: &[Number]) -> Defined<Value> {
    let inner = if let Shape::Matrix(_, columns) = left.shape() {
        columns
    } else {
        a.len()
    };
    let (scalar, columns) = (left.scalar(), b.len() / inner);
    let entry = |at: usize| {
        let term = |k: usize| {
            arithmetic(
                "*",
                scalar,
                a[at / columns * inner + k],
                b[k * columns + at % columns],
            )
        };
        let terms = (0..inner).map(term).collect::<Defined<Value>>()?;
        // The terms may be added in any order.
        scalar.fit(terms.iter().map(|term| term.abs()).sum())?;
        scalar.fit(terms.iter().sum())
    };
    (0..a.len() / inner * columns).map(entry).collect()
}

fn convert(leaves: impl IntoIterator<Item = (Scalar, Number)>, to: &Type) -> Defined<Value> {
    let converted = leaves
        .into_iter()
        .zip(to.leaves())
        .map(|((from, number), to)| from.convert(number, to));
    Ok(to.truncate(converted.collect::<Defined<_>>()?))
}

/// A scalar fills whole words of bit-fields, and is read from a whole word. Any other cast goes leaf by leaf.
fn cast(value: &[Number], from: &Type, to: &Type) -> Defined<Value> {
    if let Some((_, Shape::Scalar)) = to.as_numeric() {
        return convert(from.words(value), to);
    }
    if let Some((scalar, Shape::Scalar)) = from.as_numeric() {
        let leaves = to.leaves().into_iter().zip(to.bit_fields());
        let shifted = leaves.map(|(leaf, field)| {
            Ok(scalar.convert(value[0], leaf)? >> field.map_or(0, |it| it.offset))
        });
        return Ok(to.truncate(shifted.collect::<Defined<_>>()?));
    }
    let (sources, leaves) = (
        from.cast_sources(to)
            .expect("the generator checked the cast"),
        from.leaves(),
    );
    convert(sources.into_iter().map(|at| (leaves[at], value[at])), to)
}

impl Machine<'_> {
    pub fn value_of(&self, id: VariableId) -> Value {
        self.variables[id]
            .iter()
            .map(|leaf| leaf.expect("a buffer starts with contents"))
            .collect()
    }

    fn read(&self, (id, positions): &Place) -> Defined<Value> {
        positions
            .iter()
            .map(|&at| self.variables[*id][at].ok_or(Undefined))
            .collect()
    }

    fn write(&mut self, (id, positions): &Place, value: &[Number]) {
        let ty = &self.program.variables[*id].ty;
        let (leaves, fields) = (ty.leaves(), ty.bit_fields());
        for (&at, &number) in positions.iter().zip(value) {
            self.variables[*id][at] =
                Some(fields[at].map_or(number, |field| field.truncate(leaves[at], number)));
        }
    }

    fn whole(&self, id: VariableId) -> Place {
        (id, (0..self.variables[id].len()).collect())
    }

    /// The leaves of its first operand that a member, an index or a swizzle picks.
    fn picked(&mut self, part: &Expr) -> Defined<Vec<usize>> {
        let (whole, count) = (&part.operands[0].ty, part.ty.count());
        let start = match part.op {
            Op::Swizzle(lanes) => return Ok(lanes[..count].into()),
            Op::Member(index) => whole.parts()[..index].iter().map(Type::count).sum(),
            _ => self
                .number(&part.operands[1])?
                .saturating_mul(count as Number) as usize,
        };
        if start < whole.count() {
            Ok((start..start + count).collect())
        } else {
            Err(Undefined)
        }
    }

    fn place(&mut self, expr: &Expr) -> Defined<Place> {
        if let Op::Variable(id) = expr.op {
            return if self.lent.contains(&id) {
                Err(Undefined)
            } else {
                Ok(self.whole(id))
            };
        }
        let (id, positions) = self.place(&expr.operands[0])?;
        Ok((
            id,
            self.picked(expr)?
                .into_iter()
                .map(|at| positions[at])
                .collect(),
        ))
    }

    fn number(&mut self, expr: &Expr) -> Defined<Number> {
        Ok(self.value(expr)?[0])
    }

    fn value(&mut self, expr: &Expr) -> Defined<Value> {
        let Expr { ty, operands, .. } = expr;
        match expr.op {
            Op::Literal(number) => Ok(vec![number]),
            Op::Enumerator { choices, .. } => {
                let chosen = choices[usize::from(self.number(&operands[0])? == 0)];
                convert([(Scalar::Int64, self.program.enumerators[chosen])], ty)
            }
            Op::Variable(_) | Op::Member(_) | Op::Index | Op::Swizzle(_)
                if expr.root().is_some() =>
            {
                let place = self.place(expr)?;
                self.read(&place)
            }
            Op::Variable(_) | Op::Member(_) | Op::Index | Op::Swizzle(_) => {
                let whole = self.value(&operands[0])?;
                Ok(self.picked(expr)?.into_iter().map(|at| whole[at]).collect())
            }
            Op::Unary(operator) => unary(operator, &operands[0].ty, self.value(&operands[0])?),
            Op::Binary(operator) => {
                let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
                Ok(binary(
                    operator,
                    (&operands[0].ty, &left),
                    (&operands[1].ty, &right),
                )?
                .1)
            }
            Op::Product(_) => product(
                &operands[0].ty,
                &self.value(&operands[0])?,
                &self.value(&operands[1])?,
            ),
            Op::Assign(operator) => {
                let (mut value, place) = (self.value(&operands[1])?, self.place(&operands[0])?);
                if let Some(operator) = operator {
                    let (common, result) = binary(
                        operator,
                        (ty, &self.read(&place)?),
                        (&operands[1].ty, &value),
                    )?;
                    value = convert(result.into_iter().map(|number| (common, number)), ty)?;
                }
                self.write(&place, &value);
                self.read(&place)
            }
            Op::Step {
                operator,
                is_prefix,
            } => {
                let place = self.place(&operands[0])?;
                let old = self.read(&place)?;
                let (_, new) = binary(operator, (ty, &old), (ty, &[ty.scalar().one()]))?;
                self.write(&place, &new);
                if is_prefix {
                    self.read(&place)
                } else {
                    Ok(old)
                }
            }
            Op::ShortCircuit { stops_at } => match self.value(&operands[0])? {
                first if first == [stops_at.into()] => Ok(first),
                _ => self.value(&operands[1]),
            },
            Op::Conditional => {
                let chosen = if self.number(&operands[0])? != 0 {
                    1
                } else {
                    2
                };
                self.value(&operands[chosen])
            }
            Op::Comma => self
                .value(&operands[0])
                .and_then(|_| self.value(&operands[1])),
            Op::Select => {
                let all = operands
                    .iter()
                    .map(|operand| self.value(operand))
                    .collect::<Defined<Vec<_>>>()?;
                Ok((0..ty.count())
                    .map(|at| all[if all[0][at] != 0 { 1 } else { 2 }][at])
                    .collect())
            }
            Op::Cast { .. } => cast(&self.value(&operands[0])?, &operands[0].ty, ty),
            Op::Construct { .. } => {
                let mut leaves = Vec::new();
                for operand in operands {
                    leaves.extend(operand.ty.leaves().into_iter().zip(self.value(operand)?));
                }
                convert(leaves, ty)
            }
            Op::Call(id) => self.call(id, operands),
        }
    }

    /// Arguments are copied in before the body runs, and copied out after it.
    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Defined<Value> {
        let Program {
            functions,
            variables,
            ..
        } = self.program;
        let function = &functions[id];
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (&(direction, parameter), argument) in function.parameters.iter().zip(arguments) {
            if direction == Direction::In {
                inputs.push((parameter, self.value(argument)?));
                continue;
            }
            let place = self.place(argument)?;
            if direction == Direction::InOut {
                inputs.push((
                    parameter,
                    cast(&self.read(&place)?, &argument.ty, &variables[parameter].ty)?,
                ));
            }
            outputs.push((parameter, place, &argument.ty));
        }
        function
            .parameters
            .iter()
            .for_each(|&(_, parameter)| self.variables[parameter].fill(None));
        inputs
            .iter()
            .for_each(|(parameter, value)| self.write(&self.whole(*parameter), value));
        let lent_before = self.lent.len();
        self.lent
            .extend(outputs.iter().map(|(_, (variable, _), _)| *variable));
        let result = match (self.block(&function.body)?, &function.result) {
            (Flow::Return(value), _) => value,
            (_, Some(result)) => self.value(result)?,
            (_, None) => Vec::new(),
        };
        self.lent.truncate(lent_before);
        for (parameter, place, ty) in outputs {
            let value = cast(
                &self.read(&self.whole(parameter))?,
                &variables[parameter].ty,
                ty,
            )?;
            self.write(&place, &value);
        }
        Ok(result)
    }

    fn block(&mut self, block: &[Statement]) -> Defined<Flow> {
        for statement in block {
            self.fuel = self.fuel.checked_sub(1).ok_or(Undefined)?;
            match self.statement(statement)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, statement: &Statement) -> Defined<Flow> {
        match statement {
            Statement::Declare(id, None) => self.variables[*id].fill(None),
            Statement::Declare(id, Some(value)) => {
                self.variables[*id] = self.value(value)?.into_iter().map(Some).collect()
            }
            Statement::Evaluate(expr) => drop(self.value(expr)?),
            Statement::Observe(place) => {
                for (scalar, number) in place.ty.leaves().into_iter().zip(self.value(place)?) {
                    let high = if matches!(scalar, Scalar::Int64 | Scalar::Uint64) {
                        number >> 32
                    } else {
                        0
                    };
                    self.hash = self
                        .hash
                        .wrapping_mul(HASH_FACTOR)
                        .wrapping_add((number + high * 7) as u32);
                }
            }
            Statement::If {
                condition, arms, ..
            } => {
                let chosen = usize::from(self.number(condition)? == 0);
                return self.block(&arms[chosen]);
            }
            Statement::Loop {
                form,
                counter,
                bound,
                body,
                ..
            } => {
                for trip in 0.. {
                    self.fuel = self.fuel.checked_sub(1).ok_or(Undefined)?;
                    self.variables[*counter] = vec![Some(trip)];
                    if (trip > 0 || *form != LoopForm::DoWhile) && trip >= self.number(bound)? {
                        break;
                    }
                    match self.block(body)? {
                        Flow::Break => break,
                        Flow::Next | Flow::Continue => {}
                        leaves @ Flow::Return(_) => return Ok(leaves),
                    }
                }
            }
            Statement::Switch { selector, cases } => {
                let labels = [Some(self.number(selector)?), None];
                let first = labels
                    .iter()
                    .find_map(|&label| cases.iter().position(|case| case.0 == label));
                for (_, body) in &cases[first.unwrap_or(cases.len())..] {
                    match self.block(body)? {
                        Flow::Next => {}
                        Flow::Break => break,
                        jump => return Ok(jump),
                    }
                }
            }
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return(None) => return Ok(Flow::Return(Vec::new())),
            Statement::Return(Some(value)) => return self.value(value).map(Flow::Return),
        }
        Ok(Flow::Next)
    }
}

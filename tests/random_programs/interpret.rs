//! Runs a random program by walking its tree, to find the results that the compiled shader must
//! give. It also tells the generator and the reducer whether a program is [`Undefined`].
//!
//! A value is the flat list of its scalars, which are called its *leaves*. So a *place*, such as
//! `v.m1[2].yx`, comes down to a variable and some indices into that variable's leaves.

use super::operations::{self, Operand};
use super::scalar::{Defined, Number, Scalar, Undefined};
use super::tree::{
    BinaryOp, Direction, Expr, FunctionId, GROUP_COUNT, Loop, LoopSyntax, Op, Program, Statement,
    SwitchCase, VariableId,
};
use super::types::Value;

/// Observing a leaf multiplies the hash by this factor, and then adds the leaf.
pub const HASH_FACTOR: u32 = 1_000_003;

/// The high half of a 64-bit integer is multiplied by this factor before it is added to the hash.
pub const HIGH_HALF_FACTOR: Number = 7;

/// A program that runs more statements and loop iterations than this counts as undefined.
const MAX_STEPS: u32 = 2000;

/// Runs a program in each thread group, and returns the state in which each group ends.
pub fn run(program: &Program) -> Defined<Vec<GroupState<'_>>> {
    let mut final_states = Vec::new();
    for group in 0..GROUP_COUNT {
        let mut state = GroupState::new(program, group);
        for (id, variable) in program.variables.iter().enumerate() {
            if let Some(initializer) = &variable.initializer {
                state.initialize(id, initializer)?;
            }
        }
        state.run_block(&program.body)?;
        final_states.push(state);
    }
    Ok(final_states)
}

/// The state of one thread group's run.
pub struct GroupState<'a> {
    program: &'a Program,
    /// The leaves of each variable, which are `None` until they are written. Programs have no
    /// recursion, so one entry is enough for a local too.
    variables: Vec<Vec<Option<Number>>>,
    /// The variables that hold an `out` or `inout` argument of a call in progress. Whether the
    /// callee works on a copy depends on the target, so the callee must not also name them.
    borrowed_variables: Vec<VariableId>,
    steps_left: u32,
    /// The hash of everything that the program has observed.
    pub hash: u32,
}

/// A place whose indices have been evaluated.
struct ResolvedPlace {
    variable: VariableId,
    /// Indices into the leaves of the variable.
    leaves: Vec<usize>,
}

/// How a statement ends.
enum Flow {
    Next,
    Break,
    Continue,
    /// The value is empty in a `void` function.
    Return(Value),
}

impl<'a> GroupState<'a> {
    fn new(program: &'a Program, group: usize) -> GroupState<'a> {
        let mut variables = Vec::new();
        for variable in &program.variables {
            variables.push(match &variable.initial_values[..] {
                [] => vec![None; variable.ty.leaf_count()],
                [shared] => shared.iter().copied().map(Some).collect(),
                per_group => per_group[group].iter().copied().map(Some).collect(),
            });
        }
        GroupState {
            program,
            variables,
            borrowed_variables: Vec::new(),
            steps_left: MAX_STEPS,
            hash: 0,
        }
    }

    /// Returns the value of a variable that is the element of a buffer.
    pub fn buffer_element(&self, id: VariableId) -> Value {
        self.read(&self.whole_variable(id))
            .expect("a buffer starts with contents")
    }

    fn take_step(&mut self) -> Defined<()> {
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Undefined)?;
        Ok(())
    }

    fn run_block(&mut self, block: &[Statement]) -> Defined<Flow> {
        for statement in block {
            self.take_step()?;
            match self.run_statement(statement)? {
                Flow::Next => {}
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn run_statement(&mut self, statement: &Statement) -> Defined<Flow> {
        match statement {
            Statement::Declare(id, None) => self.variables[*id].fill(None),
            Statement::Declare(id, Some(initializer)) => self.initialize(*id, initializer)?,
            Statement::Evaluate(expr) => _ = self.evaluate(expr)?,
            Statement::Observe(place) => self.observe(place)?,
            Statement::If {
                condition,
                then,
                otherwise,
                ..
            } => {
                let is_taken = self.is_true(condition)?;
                return self.run_block(if is_taken { then } else { otherwise });
            }
            Statement::Loop(statement) => return self.run_loop(statement),
            Statement::Switch { selector, cases } => return self.run_switch(selector, cases),
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Return(None) => return Ok(Flow::Return(Vec::new())),
            Statement::Return(Some(value)) => return Ok(Flow::Return(self.evaluate(value)?)),
        }
        Ok(Flow::Next)
    }

    fn initialize(&mut self, id: VariableId, initializer: &Expr) -> Defined<()> {
        let value = self.evaluate(initializer)?;
        self.variables[id] = value.into_iter().map(Some).collect();
        Ok(())
    }

    /// Mixes each leaf of a place into the hash, as the printed shader's `SEE` macros do.
    fn observe(&mut self, place: &Expr) -> Defined<()> {
        let value = self.evaluate(place)?;
        for (scalar, mut number) in place.ty.leaves().into_iter().zip(value) {
            if scalar.is_64_bit_integer() {
                number += (number >> 32) * HIGH_HALF_FACTOR;
            }
            let scaled = self.hash.wrapping_mul(HASH_FACTOR);
            self.hash = scaled.wrapping_add(number as u32);
        }
        Ok(())
    }

    fn run_loop(&mut self, statement: &Loop) -> Defined<Flow> {
        for iteration in 0.. {
            self.take_step()?;
            self.variables[statement.counter] = vec![Some(iteration)];

            let tests_bound = iteration > 0 || statement.syntax != LoopSyntax::DoWhile;
            if tests_bound && iteration >= self.evaluate_scalar(&statement.bound)? {
                break;
            }
            match self.run_block(&statement.body)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => break,
                Flow::Return(value) => return Ok(Flow::Return(value)),
            }
        }
        Ok(Flow::Next)
    }

    fn run_switch(&mut self, selector: &Expr, cases: &[SwitchCase]) -> Defined<Flow> {
        let selected = self.evaluate_scalar(selector)?;
        let matching = cases.iter().position(|case| case.label == Some(selected));
        let default = cases.iter().position(|case| case.label.is_none());
        let Some(first) = matching.or(default) else {
            return Ok(Flow::Next);
        };

        for case in &cases[first..] {
            match self.run_block(&case.body)? {
                Flow::Next => {}
                Flow::Break => break,
                jump => return Ok(jump),
            }
        }
        Ok(Flow::Next)
    }

    fn evaluate(&mut self, expr: &Expr) -> Defined<Value> {
        let operands = &expr.operands;
        match expr.op {
            Op::Literal(number) => Ok(vec![number]),
            Op::Variable(_) | Op::Member(_) | Op::Index | Op::Swizzle(_) => {
                self.evaluate_access(expr)
            }
            Op::Unary(operator) => operations::unary(operator, &self.operand(&operands[0])?),
            Op::Binary(operator) => {
                let left = self.operand(&operands[0])?;
                let right = self.operand(&operands[1])?;
                operations::binary(operator, &left, &right)
            }
            Op::LogicalAnd => {
                let result = self.is_true(&operands[0])? && self.is_true(&operands[1])?;
                Ok(vec![Number::from(result)])
            }
            Op::LogicalOr => {
                let result = self.is_true(&operands[0])? || self.is_true(&operands[1])?;
                Ok(vec![Number::from(result)])
            }
            Op::Conditional => {
                let chosen = if self.is_true(&operands[0])? { 1 } else { 2 };
                self.evaluate(&operands[chosen])
            }
            Op::Comma => {
                self.evaluate(&operands[0])?;
                self.evaluate(&operands[1])
            }
            Op::Select => self.evaluate_select(operands),
            Op::Dot | Op::Mul => {
                let left = self.operand(&operands[0])?;
                let right = self.operand(&operands[1])?;
                operations::matrix_product(&left, &right)
            }
            Op::Assign => {
                let value = self.evaluate(&operands[1])?;
                let place = self.resolve(&operands[0])?;
                // The result is read back, because a bit-field may not keep the whole value.
                self.write(&place, &value);
                self.read(&place)
            }
            Op::CompoundAssign(operator) => self.compound_assign(operator, expr),
            Op::Increment {
                operator,
                is_prefix,
            } => {
                let (old, new) = self.increment(operator, &operands[0])?;
                Ok(if is_prefix { new } else { old })
            }
            Op::Cast { .. } => {
                let value = self.evaluate(&operands[0])?;
                operations::cast(&value, &operands[0].ty, &expr.ty)
            }
            Op::Construct(_) => {
                let mut leaves = Vec::new();
                for operand in operands {
                    let value = self.evaluate(operand)?;
                    leaves.extend(operand.ty.leaves().into_iter().zip(value));
                }
                operations::convert_leaves(leaves, &expr.ty)
            }
            Op::Call(id) => self.call(id, operands),
            Op::Enumerator { choices, .. } => {
                let chosen = if self.is_true(&operands[0])? { 0 } else { 1 };
                let number = self.program.enumerators[choices[chosen]];
                operations::convert_leaves([(Scalar::Int64, number)], &expr.ty)
            }
        }
    }

    /// Evaluates an expression, and pairs the value with its type.
    fn operand<'e>(&mut self, expr: &'e Expr) -> Defined<Operand<'e>> {
        Ok(Operand {
            ty: &expr.ty,
            value: self.evaluate(expr)?,
        })
    }

    fn evaluate_scalar(&mut self, expr: &Expr) -> Defined<Number> {
        Ok(self.evaluate(expr)?[0])
    }

    fn is_true(&mut self, condition: &Expr) -> Defined<bool> {
        Ok(self.evaluate_scalar(condition)? != 0)
    }

    /// Evaluates a variable, a member, an index or a swizzle.
    fn evaluate_access(&mut self, expr: &Expr) -> Defined<Value> {
        // Of a variable only the selected leaves are read, since the rest may be uninitialized.
        if expr.root_variable().is_some() {
            let place = self.resolve(expr)?;
            return self.read(&place);
        }
        let whole = self.evaluate(&expr.operands[0])?;
        let selected = self.selected_leaves(expr)?;
        Ok(selected.iter().map(|&leaf| whole[leaf]).collect())
    }

    fn evaluate_select(&mut self, operands: &[Expr]) -> Defined<Value> {
        let conditions = self.evaluate(&operands[0])?;
        let if_true = self.evaluate(&operands[1])?;
        let mut result = self.evaluate(&operands[2])?;
        for (lane, condition) in conditions.into_iter().enumerate() {
            if condition != 0 {
                result[lane] = if_true[lane];
            }
        }
        Ok(result)
    }

    /// Evaluates `a += b` or the like, in the common type of the operands.
    fn compound_assign(&mut self, operator: BinaryOp, expr: &Expr) -> Defined<Value> {
        let right = self.operand(&expr.operands[1])?;
        let place = self.resolve(&expr.operands[0])?;
        let left = Operand {
            ty: &expr.ty,
            value: self.read(&place)?,
        };

        let common = left.ty.scalar().common_type(right.ty.scalar());
        let result = operations::binary(operator, &left, &right)?;
        let leaves = result.into_iter().map(|number| (common, number));
        self.write(&place, &operations::convert_leaves(leaves, &expr.ty)?);
        self.read(&place)
    }

    /// Adds 1 to a place, or subtracts 1. Returns the old value and the new one.
    fn increment(&mut self, operator: BinaryOp, target: &Expr) -> Defined<(Value, Value)> {
        let place = self.resolve(target)?;
        let old = Operand {
            ty: &target.ty,
            value: self.read(&place)?,
        };
        let one = Operand {
            ty: &target.ty,
            value: vec![target.ty.scalar().one()],
        };
        self.write(&place, &operations::binary(operator, &old, &one)?);
        Ok((old.value, self.read(&place)?))
    }

    /// Calls a function. Arguments are copied in before the body runs, and copied out after it.
    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Defined<Value> {
        let function = &self.program.functions[id];
        let variables = &self.program.variables;

        // An argument may call the same function, so no parameter is set until all are evaluated.
        let mut inputs = Vec::new();
        let mut outputs = Vec::new();
        for (&(direction, parameter), argument) in function.parameters.iter().zip(arguments) {
            if direction == Direction::In {
                inputs.push((parameter, self.evaluate(argument)?));
                continue;
            }
            let place = self.resolve(argument)?;
            if direction == Direction::InOut {
                let value = self.read(&place)?;
                let converted = operations::cast(&value, &argument.ty, &variables[parameter].ty)?;
                inputs.push((parameter, converted));
            }
            outputs.push(OutArgument {
                parameter,
                argument,
                place,
            });
        }

        // Copy in.
        for &(_, parameter) in &function.parameters {
            self.variables[parameter].fill(None);
        }
        for (parameter, value) in inputs {
            self.write(&self.whole_variable(parameter), &value);
        }

        // Run the body.
        let borrowed_by_callers = self.borrowed_variables.len();
        for output in &outputs {
            self.borrowed_variables.push(output.place.variable);
        }
        let result = match (self.run_block(&function.body)?, &function.result) {
            (Flow::Return(value), _) => value,
            (_, Some(result)) => self.evaluate(result)?,
            (_, None) => Vec::new(),
        };
        self.borrowed_variables.truncate(borrowed_by_callers);

        // Copy out.
        for output in outputs {
            let value = self.read(&self.whole_variable(output.parameter))?;
            let parameter_type = &variables[output.parameter].ty;
            let converted = operations::cast(&value, parameter_type, &output.argument.ty)?;
            self.write(&output.place, &converted);
        }
        Ok(result)
    }

    /// Evaluates the indices in a place.
    fn resolve(&mut self, place: &Expr) -> Defined<ResolvedPlace> {
        if let Op::Variable(id) = place.op {
            if self.borrowed_variables.contains(&id) {
                return Err(Undefined);
            }
            return Ok(self.whole_variable(id));
        }

        let whole = self.resolve(&place.operands[0])?;
        let selected = self.selected_leaves(place)?;
        Ok(ResolvedPlace {
            variable: whole.variable,
            leaves: selected.iter().map(|&leaf| whole.leaves[leaf]).collect(),
        })
    }

    fn whole_variable(&self, id: VariableId) -> ResolvedPlace {
        ResolvedPlace {
            variable: id,
            leaves: (0..self.variables[id].len()).collect(),
        }
    }

    /// Returns which leaves of its first operand a member, an index or a swizzle selects.
    fn selected_leaves(&mut self, part: &Expr) -> Defined<Vec<usize>> {
        let whole = &part.operands[0].ty;
        let count = part.ty.leaf_count();
        let start = match part.op {
            Op::Swizzle(lanes) => return Ok(lanes[..count].to_vec()),
            Op::Member(index) => {
                let earlier_members = &whole.parts()[..index];
                earlier_members.iter().map(|ty| ty.leaf_count()).sum()
            }
            _ => {
                // This is `Op::Index`. A negative index becomes huge, and fails the test below.
                let index = self.evaluate_scalar(&part.operands[1])?;
                index.saturating_mul(count as Number) as usize
            }
        };
        if start >= whole.leaf_count() {
            return Err(Undefined);
        }
        Ok((start..start + count).collect())
    }

    fn read(&self, place: &ResolvedPlace) -> Defined<Value> {
        let stored = &self.variables[place.variable];
        let leaves = place.leaves.iter();
        leaves.map(|&leaf| stored[leaf].ok_or(Undefined)).collect()
    }

    /// Writes a value to a place. A bit-field keeps only the bits for which it has room.
    fn write(&mut self, place: &ResolvedPlace, value: &[Number]) {
        let ty = &self.program.variables[place.variable].ty;
        let scalars = ty.leaves();
        let fields = ty.bit_fields();
        for (&leaf, &number) in place.leaves.iter().zip(value) {
            self.variables[place.variable][leaf] = Some(match fields[leaf] {
                Some(field) => scalars[leaf].wrap_to_width(number, field.width),
                None => number,
            });
        }
    }
}

/// An `out` or `inout` argument of a call in progress.
struct OutArgument<'a> {
    parameter: VariableId,
    argument: &'a Expr,
    /// The place that the argument named when the call began.
    place: ResolvedPlace,
}

//! Draws calls, and makes the functions that they call.
//!
//! A function is made when a call wants one. It joins the program only once its body is complete,
//! so no function can call itself. The number passed to `convertible_expr` or `statement` is how
//! deep its result may nest.

use std::mem;

use super::{FunctionContext, Generator, MAX_ATTEMPTS};
use crate::random_programs::tree::{
    Block, Direction, Expr, Function, FunctionId, FunctionSyntax, Op, Purity, Statement, Storage,
    VariableId,
};
use crate::random_programs::types::{BOOL, Type};
use crate::support::random::Random;

/// No new function is made for a call in a function that is this many calls deep.
pub const MAX_CALL_DEPTH: usize = 2;

/// No new function is begun once the program has this many.
const MAX_FUNCTIONS: usize = 3;

impl Generator {
    /// Draws a call of a new or an existing function. `result_type` is `None` for `void`. If
    /// `purity` is `Impure`, a pure function will do too.
    ///
    /// Returns `None` if there is no such function, or no place for an `out` argument.
    pub(super) fn call(&mut self, result_type: Option<&Type>, purity: Purity) -> Option<Expr> {
        let id = self.callee(result_type, purity)?;

        // The `out` and `inout` arguments lie in different variables, so that they cannot alias.
        let mut written_variables = Vec::new();
        let mut arguments = Vec::new();
        for (direction, parameter) in self.program.functions[id].parameters.clone() {
            let ty = self.program.variables[parameter].ty.clone();
            if direction == Direction::In {
                arguments.push(self.convertible_expr(&ty, 1));
            } else {
                let place = self.out_argument(&ty, &written_variables)?;
                written_variables.push(place.root_variable().expect("a place has a variable"));
                arguments.push(place);
            }
        }

        // There is no type for `void`. Such a call is a whole statement, so any type will do.
        let ty = result_type.unwrap_or(&BOOL);
        Some(Expr::new(ty, Op::Call(id), arguments))
    }

    /// Chooses the latest function that suits a call, or makes a new one.
    fn callee(&mut self, result_type: Option<&Type>, purity: Purity) -> Option<FunctionId> {
        let existing = self.program.functions.iter().rposition(|function| {
            let returned_type = function.result.as_ref().map(|result| &result.ty);
            let is_pure_enough = function.purity == Purity::Pure || purity == Purity::Impure;
            returned_type == result_type && is_pure_enough
        });
        if existing.is_some() && !self.one_in(3) {
            return existing;
        }

        let is_at_limit = self.function.call_depth == MAX_CALL_DEPTH
            || self.program.functions.len() >= MAX_FUNCTIONS;
        if is_at_limit {
            return existing;
        }
        Some(self.add_function(result_type, purity))
    }

    /// Draws an argument for an `out` or `inout` parameter, outside the variables in `excluded`.
    /// It may differ from the parameter in its scalar type, and it is never a bit-field.
    fn out_argument(&mut self, ty: &Type, excluded: &[VariableId]) -> Option<Expr> {
        for _ in 0..MAX_ATTEMPTS {
            let place = self.writable_place(excluded)?;
            let has_same_shape =
                ty.is_numeric() && place.ty.is_numeric() && ty.shape() == place.ty.shape();
            if !place.is_bit_field() && (place.ty == *ty || has_same_shape) {
                return Some(place);
            }
        }
        None
    }

    /// Adds a function with random parameters and a body of two statements.
    fn add_function(&mut self, result_type: Option<&Type>, purity: Purity) -> FunctionId {
        let signature = self.signature(purity);
        let context = FunctionContext {
            result_type: result_type.cloned(),
            purity,
            call_depth: self.function.call_depth + 1,
            ..FunctionContext::default()
        };
        let caller_context = mem::replace(&mut self.function, context);

        let mut parameters = Vec::new();
        let mut body = Block::new();
        for (direction, ty) in signature {
            let id = self.add_variable(&ty, Storage::Local);
            // An `out` parameter is assigned at once, so that any later statement may read it.
            if direction == Direction::Out {
                let value = self.literal_or_read(&ty);
                body.push(Statement::Evaluate(self.variable_expr(id).assign(value)));
            }
            self.function.add_local(id);
            parameters.push((direction, id));
        }

        body.extend(self.statement(MAX_CALL_DEPTH - self.function.call_depth));
        body.extend(self.statement(0));
        let result = result_type.map(|ty| self.convertible_expr(ty, 1));
        self.function = caller_context;

        let syntax = self.function_syntax(&parameters);
        self.program.functions.push(Function {
            syntax,
            parameters,
            body,
            result,
            purity,
        });
        self.program.functions.len() - 1
    }

    /// Draws the directions and the types of a new function's parameters: one input, and for an
    /// impure function up to two outputs.
    fn signature(&mut self, purity: Purity) -> Vec<(Direction, Type)> {
        let mut signature = vec![(Direction::In, self.any_type())];
        let output_count = match purity {
            Purity::Pure => 0,
            Purity::Impure => 1 + self.below(2),
        };

        // The outputs take their types from places of the caller, which can then be the arguments.
        let mut used_variables = Vec::new();
        for _ in 0..output_count {
            let Some(place) = self.writable_place(&used_variables) else {
                break;
            };
            used_variables.push(place.root_variable().expect("a place has a variable"));
            let direction = self.pick(&[Direction::Out, Direction::InOut, Direction::InOut]);
            signature.push((direction, place.ty));
        }
        self.shuffled(signature)
    }

    /// Draws one of the ways in which a function with these parameters can be declared.
    fn function_syntax(&mut self, parameters: &[(Direction, VariableId)]) -> FunctionSyntax {
        let mut choices = vec![FunctionSyntax::Plain, FunctionSyntax::Specialized];
        for &(direction, id) in parameters {
            match (direction, &self.program.variables[id].ty) {
                (Direction::InOut, Type::Struct(_)) => {
                    // Listing the choice four times makes it that much more likely.
                    choices.extend([FunctionSyntax::Method(id); 4]);
                }
                (Direction::In, Type::Numeric(..) | Type::Struct(_)) => {
                    choices.push(FunctionSyntax::Template(id));
                }
                _ => {}
            }
        }
        self.pick(&choices)
    }
}

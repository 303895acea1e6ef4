//! Lowers calls, with a file for each kind of callee.
//!
//! HLSL passes `out` and `inout` arguments by *copy-in, copy-out*. The callee works on a variable
//! of its own, whose value is converted and written to the argument after the call. This file has
//! the parts of that which the kinds of call share.

mod functions;
mod image_methods;
mod inline_spirv;
mod intrinsics;
mod known_instructions;
mod methods;
mod pipeline;

use smallvec::SmallVec;

use super::access_paths::AccessPath;
use super::cast::cast;
use super::function_lowerer::FunctionLowerer;
use crate::base::Span;
use crate::ir::{Args, Value};
use crate::sema::tree::{Argument, Call, Callee, Direction, Expr};
use crate::types::Ty;

/// An argument that is written when the call is over.
struct OutputArgument<'a> {
    path: AccessPath,
    expr: &'a Expr<'a>,
    /// The checker's type for the parameter, which may differ from that of the argument.
    param_type: Ty,
}

type OutputArguments<'a> = SmallVec<[OutputArgument<'a>; 2]>;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// Lowers a call whose result has the IR type `ty`.
    pub fn call(&mut self, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        match call.callee {
            Callee::Function(id) => self.declared_function_call(id, call, ty, span),
            Callee::Intrinsic(row, majorness) => {
                self.intrinsic_call(row, majorness, call, ty, span)
            }
            Callee::Method(row, majorness) => self.method_call(row, majorness, call, ty, span),
            Callee::Routine(row) => self.pipeline_call(row, call, ty, span),
            Callee::Refused(row) => unreachable!("the checker has refused `{}`", row.name),
        }
    }

    /// Evaluates the arguments of an intrinsic or a method, in order. Returns the values of the
    /// `in` arguments, and the paths of the others.
    fn builtin_arguments(&mut self, arguments: &[Argument<'a>]) -> (Args, OutputArguments<'a>) {
        let mut inputs = Args::new();
        let mut outputs = OutputArguments::new();
        for argument in arguments {
            if argument.direction == Direction::In {
                inputs.push(self.value(argument.expr));
            } else {
                outputs.push(self.output_argument(argument));
            }
        }
        (inputs, outputs)
    }

    fn output_argument(&mut self, argument: &Argument<'a>) -> OutputArgument<'a> {
        OutputArgument {
            path: self.access_path(argument.expr),
            expr: argument.expr,
            param_type: argument.ty,
        }
    }

    /// Converts what a callee gave to the argument's own type, and writes it to the argument.
    fn copy_out(&mut self, value: Value, output: &OutputArgument) {
        let ty = self.ir_type(output.expr.ty);
        let value = cast(&mut self.b, value, ty);
        self.write(&output.path, value);
    }
}

/// The value operands of an atomic op. For a compare-exchange HLSL gives the comparand first, and
/// the IR takes the new value first.
fn atomic_operands(arguments: &[Value]) -> impl Iterator<Item = Value> {
    arguments.iter().rev().copied()
}

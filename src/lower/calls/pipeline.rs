//! Lowers calls of the built-in functions and methods that drive the pipeline, such as `TraceRay`,
//! `DispatchMesh`, a stream's `Append` and a ray query's `Proceed`.
//!
//! Each has a row, a [`Routine`], with one fixed signature. Nearly all become one IR op on the
//! object and the arguments. A ray's payload goes into the op as a value and comes back as its
//! result, so the passes see no memory, and each back end finds its own.

use super::OutputArguments;
use crate::base::Span;
use crate::builtins::routines::{Action, Param, Routine};
use crate::builtins::tessellation;
use crate::ir::{Args, Barrier, Emit, GlobalKind, Math, Op, Value};
use crate::lower::function_lowerer::FunctionLowerer;
use crate::sema::tree::{Call, Expr};
use crate::types::{Scalar, Ty};

/// A `RayDesc` has an origin, a least distance, a direction and a greatest distance.
const RAY_DESC_FIELDS: u32 = 4;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub(super) fn pipeline_call(
        &mut self,
        row: &Routine,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let (operands, outputs) = self.pipeline_operands(row, call);
        self.set_location(span);
        match row.action {
            Action::Op(op) if ty != Ty::VOID => return self.b.emit(op, &operands, ty),
            Action::Op(op) => match outputs.first() {
                None => {
                    self.b.append(op, &operands, &[]);
                }
                // The only output of an op is a payload, which is also its last operand.
                Some(payload) => {
                    let payload_type = self.b.ty(operands[operands.len() - 1]);
                    let inst = self.b.append(op, &operands, &[payload_type]);
                    let new_payload = self.b.function.insts[inst].result();
                    self.copy_out(new_payload, payload);
                }
            },
            // Such as `ObjectToWorld4x3`. The op gives the 3x4 matrix.
            Action::Transposed(op) => {
                let matrix = self.b.emit(op, &operands, Ty::matrix(Scalar::F32, 3, 4));
                return self.b.emit(Op::Math(Math::Transpose), &[matrix], ty);
            }
            // Such as `ProcessTriTessFactorsAvg`, which is expanded into arithmetic.
            Action::Factors(factors) => {
                let partitioning = self.module.checked.partitioning;
                let partitioning = partitioning.expect("the checker found one partitioning");
                let values = tessellation::process(&mut self.b, factors, &operands, partitioning);
                for (value, output) in values.into_iter().zip(&outputs) {
                    self.copy_out(value, output);
                }
            }
        }
        self.void()
    }

    /// Evaluates the object and the arguments. Returns the op's operands, and the arguments that
    /// are written after it.
    fn pipeline_operands(&mut self, row: &Routine, call: &Call<'a>) -> (Args, OutputArguments<'a>) {
        let mut operands = Args::new();
        let mut outputs = OutputArguments::new();
        if let Some(object) = call.object {
            operands.push(self.value(object));
        }
        for (&param, argument) in row.params.iter().zip(call.args) {
            match param {
                Param::Out(_) => outputs.push(self.output_argument(argument)),
                Param::Payload => {
                    let payload = self.output_argument(argument);
                    operands.push(self.read(&payload.path));
                    outputs.push(payload);
                }
                Param::Ray => {
                    let ray = self.value(argument.expr);
                    for field in 0..RAY_DESC_FIELDS {
                        operands.push(self.b.extract(ray, field));
                    }
                }
                // `Data` is a struct of any type, which the op only reads.
                Param::Data if matches!(row.action, Action::Op(Op::Emit(Emit::DispatchMesh))) => {
                    operands.push(self.mesh_payload(argument.expr));
                }
                _ => operands.push(self.value(argument.expr)),
            }
        }
        (operands, outputs)
    }

    /// The payload of `DispatchMesh`. A whole groupshared variable is passed by reference, and
    /// anything else by value.
    fn mesh_payload(&mut self, payload: &Expr<'a>) -> Value {
        let path = self.access_path(payload);
        if let Some(place) = path.as_ir_place()
            && let Some(global) = place[0].as_global()
            && matches!(self.b.cx.globals[global].kind, GlobalKind::GroupShared)
        {
            if path.indices.is_empty() {
                return global.into();
            }
            // A part of such a variable is copied, once the whole group has finished writing it.
            self.b
                .perform(Op::Barrier(Barrier::SYNC | Barrier::GROUP_MEMORY), &[]);
        }
        self.read(&path)
    }
}

//! Lowers calls of the built-in functions and methods that drive the pipeline, such as `TraceRay`,
//! `DispatchMesh`, a stream's `Append` and a ray query's `Proceed`.
//!
//! Each has a row, a [`Routine`], with one fixed signature. Nearly all become one IR op on the
//! object and the arguments. A ray's payload goes into the op as a value and comes back as its
//! result, so the passes see no memory, and each back end finds its own.

use super::{OutputArgument, OutputArguments};
use crate::base::Span;
use crate::builtins::routines::{Action, Param, Receiver, Routine};
use crate::builtins::tessellation;
use crate::ir::{Args, Barrier, Emit, GlobalKind, Math, Op, Value};
use crate::lower::access_paths::{AccessPath, PathRoot};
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
        let mut object = None;
        if let Some(written) = call.object {
            object = Some(self.access_path(written));
            self.set_location(written.span);
        }
        let (operands, outputs) = self.pipeline_operands(row, call, object.as_ref());
        self.set_location(span);
        match row.action {
            Action::Op(op) => match outputs.first() {
                Some(output) => return self.op_with_output(op, &operands, ty, output),
                None if ty != Ty::VOID => return self.b.emit(op, &operands, ty),
                None => {
                    self.b.append(op, &operands, &[]);
                }
            },
            // A change to a temporary object is lost.
            Action::Update(op) => {
                let object = object.expect("a method has an object");
                if !matches!(object.root, PathRoot::Value(_)) {
                    let updated = self.b.emit(op, &operands, object.ty);
                    self.write(&object, updated);
                }
            }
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

    /// Appends an op whose last result is the new value of `output`, which is a payload or a hit's
    /// attributes. Returns the result before that one, which has the type `ty` unless it is `void`.
    fn op_with_output(
        &mut self,
        op: Op,
        operands: &[Value],
        ty: Ty,
        output: &OutputArgument<'a>,
    ) -> Value {
        let output_type = self.ir_type(output.param_type);
        if ty == Ty::VOID {
            let inst = self.b.append(op, operands, &[output_type]);
            self.copy_out(self.b.function.insts[inst].result(), output);
            return self.void();
        }
        let inst = self.b.append(op, operands, &[ty, output_type]);
        let results = self.b.function.insts[inst].results;
        self.copy_out(results.at(1).into(), output);
        results.at(0).into()
    }

    /// Reads the object and evaluates the arguments. Returns the op's operands, and the arguments
    /// that are written after it.
    fn pipeline_operands(
        &mut self,
        row: &Routine,
        call: &Call<'a>,
        object: Option<&AccessPath>,
    ) -> (Args, OutputArguments<'a>) {
        let mut operands = Args::new();
        let mut outputs = OutputArguments::new();
        // An argument may change a hit object, which is a value. Any other object is a handle.
        let reads_object_last = row.receiver == Receiver::HitObject;
        if let Some(path) = object
            && !reads_object_last
        {
            operands.push(self.read(path));
        }
        for (&param, argument) in row.params.iter().zip(call.args) {
            match param {
                Param::Out(_) | Param::OutData => outputs.push(self.output_argument(argument)),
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
        if let Some(path) = object
            && reads_object_last
        {
            operands.insert(0, self.read(path));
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

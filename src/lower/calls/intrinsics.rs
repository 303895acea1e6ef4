//! Lowers calls of intrinsic functions, such as `dot`, `sincos` and `InterlockedAdd`.
//!
//! An intrinsic's row in [`crate::builtins`] lists its *steps*. Most rows have a step for the
//! result and one for each `out` parameter, and each of those computes a value from the `in`
//! arguments, with one IR op or with an expansion into several. The other rows have a single step
//! of a special kind, such as an atomic or a barrier.
//!
//! An *expansion* is a function that writes an intrinsic out as simpler ops. Most steps take a
//! matrix one row at a time, and only a `Whole` step takes it whole.

use smallvec::smallvec;

use super::{OutputArgument, atomic_operands};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::barriers;
use crate::builtins::signature::{Intrinsic, Step};
use crate::ir::availability::FLOAT_CLASSES;
use crate::ir::{Args, Atomic, Direct3d, Op, Value};
use crate::lower::access_paths::PathRoot;
use crate::lower::byte_addresses::ByteAddress;
use crate::lower::expressions::row_by_row;
use crate::lower::function_lowerer::FunctionLowerer;
use crate::sema::tree::{Call, ExprKind};
use crate::target::{Majorness, Target};
use crate::types::Ty;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `majorness` is that of a matrix which the intrinsic loads or stores.
    pub(super) fn intrinsic_call(
        &mut self,
        row: &Intrinsic,
        majorness: Majorness,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let (inputs, outputs) = self.builtin_arguments(call.args);
        self.set_location(span);
        match *row.steps {
            [Step::Perform(perform)] => perform(&mut self.b, &inputs),
            [Step::Barrier] if self.module.rules.has_direct3d_ops => {
                self.b.perform(Op::Direct3d(Direct3d::Barrier), &inputs);
            }
            // SPIR-V gets one of the older barriers, which orders at least as much.
            [Step::Barrier] => self.widened_barrier(&inputs, span),
            [Step::Atomic(op)] => self.atomic(op, &inputs, &outputs),
            // A SPIR-V execution mode.
            [Step::Mode(op)] => self.b.perform(Op::Vulkan(op), &inputs),
            [Step::Print] => {
                let ExprKind::Text(format) = call.args[0].expr.kind else {
                    unreachable!("the format of `printf` is a literal")
                };
                let format = self.b.cx.names.push(format.into());
                self.b.perform(Op::Print(format), &inputs[1..]);
            }
            [Step::AddressLoad] => return self.device_load(&inputs, majorness, ty, span),
            [Step::AddressStore] => self.device_store(&inputs, majorness, span),
            _ => return self.compute_results(row, &inputs, &outputs, ty),
        }
        self.void()
    }

    /// Lowers `Barrier` for a target that has only the older barriers. Which of those it becomes is
    /// decided here, so its flags cannot wait for inlining to make them constants.
    fn widened_barrier(&mut self, inputs: &[Value], span: Span) {
        let is_unknown = |&input: &Value| {
            self.b.ty(input).is_numeric() && self.b.cx.constants.bits(input).is_none()
        };
        if inputs.iter().any(is_unknown) {
            let message = "for SPIR-V, the flags of `Barrier` must be constants";
            let error = Diagnostic::error(Code::NotConstant, span, message);
            self.module.diagnostics.push(error);
        } else {
            barriers::widened(&mut self.b, inputs);
        }
    }

    /// Runs the step for the result, if there is one, and then the step for each output.
    fn compute_results(
        &mut self,
        row: &Intrinsic,
        inputs: &[Value],
        outputs: &[OutputArgument],
        ty: Ty,
    ) -> Value {
        let mut steps = row.steps.iter().copied();
        let mut result = None;
        if row.result.is_some() {
            result = steps.next().map(|step| self.compute_step(step, inputs, ty));
        }
        for (step, output) in steps.zip(outputs) {
            let output_type = self.ir_type(output.param_type);
            let value = self.compute_step(step, inputs, output_type);
            self.copy_out(value, output);
        }
        result.unwrap_or_else(|| self.void())
    }

    fn compute_step(&mut self, step: Step, inputs: &[Value], ty: Ty) -> Value {
        let b = &mut self.b;
        match step {
            Step::Op(op) => row_by_row(b, inputs, ty, |b, args, ty| b.emit(op, args, ty)),
            Step::Each(expansion) => row_by_row(b, inputs, ty, expansion),
            Step::Whole(expansion) => expansion(b, inputs, ty),
            Step::ByTarget { dxil, spirv } => {
                let expansion = match self.module.options.target {
                    Target::Dxil => dxil,
                    Target::Spirv => spirv,
                };
                row_by_row(b, inputs, ty, expansion)
            }
            // An op that only DXIL has, with its expansion for SPIR-V.
            Step::Native(op, expansion) => {
                // With constant inputs the expansion is better, because it folds.
                let is_constant = inputs.iter().all(|input| input.as_constant().is_some());
                let is_too_new = matches!(op, Direct3d::IsFinite | Direct3d::IsNormal)
                    && self.module.options.profile.model < FLOAT_CLASSES.model;
                if self.module.rules.has_direct3d_ops && !is_constant && !is_too_new {
                    row_by_row(b, inputs, ty, |b, args, ty| {
                        b.emit(Op::Direct3d(op), args, ty)
                    })
                } else {
                    row_by_row(b, inputs, ty, expansion)
                }
            }
            _ => unreachable!("a step that computes no value is its row's only step"),
        }
    }

    /// `InterlockedAdd(destination, value, original)` and its kin. The first of `outputs` is the
    /// destination, and the second, if there is one, gets the original value.
    fn atomic(&mut self, op: Atomic, inputs: &[Value], outputs: &[OutputArgument]) {
        let destination = &outputs[0].path;
        let ty = self.b.ty(inputs[0]);
        let original = if let PathRoot::Texel(texel) = destination.root
            && texel.level_or_sample.is_none()
        {
            let mut args: Args = smallvec![texel.image, texel.coordinate];
            args.extend(atomic_operands(inputs));
            self.b.emit(Op::ImageAtomic(op), &args, ty)
        } else if let PathRoot::Address(address) = destination.root
            && destination.is_whole()
        {
            let mut args: Args = smallvec![address.byte(&mut self.b)];
            args.extend(atomic_operands(inputs));
            self.b.emit(Op::AddressAtomic(op), &args, ty)
        } else if let Some(place) = destination.as_ir_place() {
            let args: Args = atomic_operands(inputs).chain(place).collect();
            self.b.emit(Op::Atomic(op), &args, ty)
        } else {
            let feature = "an atomic on one sample of a texel, or on a swizzle behind a pointer";
            let error = Diagnostic::unsupported(outputs[0].expr.span, feature);
            self.module.diagnostics.push(error);
            return;
        };
        if let Some(output) = outputs.get(1) {
            self.copy_out(original, output);
        }
    }

    /// `vk::RawBufferLoad<T>(address, alignment)`.
    fn device_load(&mut self, inputs: &[Value], majorness: Majorness, ty: Ty, span: Span) -> Value {
        if !self.check_elementwise_limit(ty, span) {
            return self.undefined(ty);
        }
        let options = self.module.options;
        let address = ByteAddress::on_device(&self.b, inputs[0], inputs[1], majorness, options);
        address.load(&mut self.b, ty)
    }

    /// `vk::RawBufferStore(address, value, alignment)`.
    fn device_store(&mut self, inputs: &[Value], majorness: Majorness, span: Span) {
        let value = inputs[1];
        if self.check_elementwise_limit(self.b.ty(value), span) {
            let options = self.module.options;
            let address = ByteAddress::on_device(&self.b, inputs[0], inputs[2], majorness, options);
            address.store(&mut self.b, value);
        }
    }
}

//! Checks the intrinsics whose arguments the patterns of the intrinsic table cannot describe.
//!
//! | Intrinsic | What is irregular |
//! |---|---|
//! | `Barrier` | It takes flags, or a resource in place of the first flags |
//! | `printf` | It takes a string and any number of values |
//! | `vk::ext_execution_mode`, `vk::ext_execution_mode_id` | They take any number of constants |
//! | `vk::static_pointer_cast`, `vk::reinterpret_pointer_cast` | They are templates |
//! | `vk::RawBufferLoad`, `vk::RawBufferStore` | They are templates, with an optional alignment |

use smallvec::smallvec;

use super::mismatch::{CallMismatch, check_argument_count};
use super::{CallSite, ParamType, ParamTypes};
use crate::base::{Code, Span};
use crate::builtins::signature::{Intrinsic, Step};
use crate::ir::{Vulkan, barrier_flags};
use crate::sema::context::CheckResult;
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::model::{BuiltinTemplate, ObjectTemplate};
use crate::sema::tree::{Callee, Expr, ExprKind, Storage};
use crate::types::{Object, Resource, Scalar, Ty};

/// For each parameter of `Barrier`: all the flags that it takes, and their names for the error.
const BARRIER_FLAGS: [(u32, &str); 2] = [
    (
        barrier_flags::ALL_MEMORY,
        "`UAV_MEMORY`, `GROUP_SHARED_MEMORY`, `NODE_INPUT_MEMORY` and `NODE_OUTPUT_MEMORY`",
    ),
    (
        barrier_flags::ALL_SEMANTICS,
        "`GROUP_SYNC`, `GROUP_SCOPE`, `DEVICE_SCOPE` or `REORDER_SCOPE`",
    ),
];

/// The alignment in bytes of a `vk::RawBufferLoad` or a `vk::RawBufferStore` that gives none.
const DEFAULT_RAW_ALIGNMENT: u64 = 4;

/// The alignment of a `vk::BufferPointer` that is aligned as its pointee is by nature.
const NATURAL_ALIGNMENT: u32 = 0;

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of an irregular intrinsic, and builds its node. It returns `None` for a call
    /// that is to be matched against the row's patterns as usual.
    pub(super) fn check_special_intrinsic(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<Option<&'a Expr<'a>>> {
        let call = match *row.steps {
            [Step::Barrier] => return self.check_barrier(row, site),
            [Step::Print] => self.check_printf(row, site)?,
            // Without arguments, the usual matching reports that the mode is missing.
            [Step::Mode(op)] if !site.args.is_empty() => {
                self.check_execution_mode(row, op, site)?
            }
            [Step::PointerCast { .. }] => self.check_pointer_cast(row, site)?,
            [Step::AddressLoad | Step::AddressStore] => self.check_address_access(row, site)?,
            _ => return Ok(None),
        };
        Ok(Some(call))
    }

    /// Checks the flags of `Barrier`. It also builds the call, if the first argument is flags, a
    /// writable resource or a node's records. Any other call is left for its row to refuse.
    fn check_barrier(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<Option<&'a Expr<'a>>> {
        for (&arg, (known_flags, names)) in site.args.iter().zip(BARRIER_FLAGS) {
            if arg.ty.is_scalar()
                && let Some(flags) = self.evaluator().evaluate_scalar(arg)
                && flags & !u64::from(known_flags) != 0
            {
                let message = format!("`Barrier` takes a combination of {names} here");
                return self.cx.error(Code::InvalidOperand, arg.span, message);
            }
        }

        let &[memory, semantics] = site.args else {
            return Ok(None);
        };
        let types = self.types();
        let is_writable_resource = types
            .as_resource(memory.ty)
            .is_some_and(Resource::is_writable);
        let is_records = types
            .as_node_object(memory.ty)
            .is_some_and(|(object, _)| object.record_scope().is_some());
        let memory = if is_writable_resource || is_records {
            memory
        } else if self.cx.model.underlying_scalar(memory.ty).is_some() {
            self.barrier_flags(memory)?
        } else {
            return Ok(None);
        };

        self.body.synchronises = true;
        let args = [memory, self.barrier_flags(semantics)?];
        let params = [ParamType::input(memory.ty), ParamType::input(Ty::UINT)];
        let call = self.build_intrinsic_call(row, &params, Ty::VOID, site.with_args(&args))?;
        Ok(Some(call))
    }

    /// Returns an argument of `Barrier` as a `uint`, which is folded if it is a constant already.
    /// As in DXC, it may also become one later, when the calls have been inlined.
    fn barrier_flags(&mut self, flags: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        if self.evaluator().evaluate_scalar(flags).is_some() {
            return self.fold_to_uint(flags, "this argument");
        }
        self.cx.convert_implicitly(flags, Ty::UINT)
    }

    /// Checks `printf`, which takes a string literal and then any scalars and vectors.
    fn check_printf(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let Some(params) = self.printf_params(site.args) else {
            let reason = "it takes a string literal, and then scalars and vectors";
            let mismatch = CallMismatch::Other(reason.into());
            return Err(self.report_builtin_mismatch(site, row.named_signature(), mismatch));
        };
        self.build_intrinsic_call(row, &params, Ty::VOID, site)
    }

    /// Returns a parameter for each argument of `printf`, or `None` if one is not allowed.
    fn printf_params(&self, args: &[&Expr]) -> Option<ParamTypes> {
        let (format, values) = args.split_first()?;
        if !matches!(format.kind, ExprKind::Text(_)) {
            return None;
        }

        let mut params: ParamTypes = smallvec![ParamType::input(Ty::STRING)];
        for value in values {
            let ty = self.cx.model.as_numeric_type(value.ty)?;
            if ty.is_matrix() {
                return None;
            }
            params.push(ParamType::input(ty.concrete()));
        }
        Some(params)
    }

    /// Checks an intrinsic that sets a SPIR-V execution mode. Its arguments are the mode and then
    /// the mode's operands, and all are constants.
    fn check_execution_mode(
        &mut self,
        row: &'static Intrinsic,
        op: Vulkan,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let mut args = ExprList::new();
        let mut params = ParamTypes::new();
        for (index, &arg) in site.args.iter().enumerate() {
            // The operands of `OpExecutionModeId` are ids of constants, which keep their types. The
            // mode itself and the operands of `OpExecutionMode` are literal words.
            let is_id = op == Vulkan::ExecutionModeId && index > 0;
            let constant = if is_id {
                self.fold_to_constant_id(arg)?
            } else {
                self.fold_to_scalar(arg)?
            };
            let ty = if is_id { constant.ty } else { Ty::UINT };
            args.push(constant);
            params.push(ParamType::input(ty));
        }
        self.build_intrinsic_call(row, &params, Ty::VOID, site.with_args(&args))
    }

    /// Checks an operand of inline SPIR-V that is the id of a constant. It is a scalar whose value
    /// is known, or a specialization constant.
    pub fn fold_to_constant_id(&mut self, arg: &'a Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        if let ExprKind::Global(id) = arg.kind
            && let Storage::Specialization { .. } = self.cx.model.program.globals[id].storage
        {
            return Ok(arg);
        }
        self.fold_to_scalar(arg)
    }

    /// Checks a cast such as `vk::static_pointer_cast<T, alignment>(pointer)`. Its template
    /// arguments are those of the `vk::BufferPointer` that it gives.
    fn check_pointer_cast(
        &mut self,
        row: &Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let template = BuiltinTemplate::Object(ObjectTemplate::Pointer);
        let written = site.name.args.unwrap_or(&[]);
        let target = self
            .declarations()
            .resolve_builtin_template(template, written, site.span)?;

        match self.pointer_cast_operand(row, site.args, target.ty) {
            Ok(pointer) => Ok(self
                .cx
                .rvalue(ExprKind::Cast(pointer), target.ty, site.span)),
            Err(mismatch) => {
                Err(self.report_builtin_mismatch(site, row.named_signature(), mismatch))
            }
        }
    }

    /// Returns the one argument of a pointer cast, or why it cannot be cast to `target`.
    fn pointer_cast_operand(
        &self,
        row: &Intrinsic,
        args: &[&'a Expr<'a>],
        target: Ty,
    ) -> Result<&'a Expr<'a>, CallMismatch> {
        let not_one_pointer = || Err(CallMismatch::Other("it takes one buffer pointer".into()));
        let &[pointer] = args else {
            return not_one_pointer();
        };
        let Some(Object::Pointer(from, from_alignment)) = self.types().as_object(pointer.ty) else {
            return not_one_pointer();
        };
        let Some(Object::Pointer(to, to_alignment)) = self.types().as_object(target) else {
            return not_one_pointer();
        };

        if from_alignment != NATURAL_ALIGNMENT && to_alignment > from_alignment {
            let reason = "a cast cannot promise a greater alignment";
            return Err(CallMismatch::Other(reason.into()));
        }

        // A static cast can only go to the same type or to a base.
        let is_static = matches!(row.steps, [Step::PointerCast { is_checked: true }]);
        if is_static && !self.cx.model.is_or_derives_from(from, to) {
            let from = self.cx.model.type_name(from);
            let to = self.cx.model.type_name(to);
            return Err(CallMismatch::Other(format!(
                "`{to}` is not a base of `{from}`"
            )));
        }
        Ok(pointer)
    }

    /// Checks `vk::RawBufferLoad<T>(address, alignment)` or
    /// `vk::RawBufferStore<T>(address, value, alignment)`. The source may leave out `T` and the
    /// alignment, but the node always has the alignment as its last argument.
    fn check_address_access(
        &mut self,
        row: &'static Intrinsic,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let is_store = matches!(row.steps, [Step::AddressStore]);
        // The address is required, and for a store the value too.
        let required = if is_store { 2 } else { 1 };
        if let Err(mismatch) = check_argument_count(site.args.len(), required, required + 1) {
            return Err(self.report_builtin_mismatch(site, row.named_signature(), mismatch));
        }

        let value_type = match self.explicit_type_argument(site)? {
            Some(explicit) => explicit,
            None if is_store => site.args[1].ty.concrete().into(),
            None => Ty::UINT.into(),
        };
        self.declarations()
            .require_addressable(value_type.ty, site.span)?;

        let alignment = self.check_raw_alignment(site.args.get(required).copied(), site.span)?;
        let mut args = ExprList::from(&site.args[..required]);
        args.push(alignment);

        let mut params: ParamTypes = smallvec![ParamType::input(Ty::scalar(Scalar::U64))];
        if is_store {
            params.push(ParamType::input(value_type.ty));
        }
        params.push(ParamType::input(Ty::UINT));

        let (majorness, _) = self.cx.majorness_of(value_type);
        let callee = Callee::Intrinsic(row, majorness);
        let result = if is_store { Ty::VOID } else { value_type.ty };
        self.build_call(callee, &params, result, site.with_args(&args))
    }

    /// Returns the alignment of a load or a store by address as a `uint` constant. `given` is the
    /// argument, if the call at `call_span` has one.
    fn check_raw_alignment(
        &mut self,
        given: Option<&'a Expr<'a>>,
        call_span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let Some(given) = given else {
            return Ok(self
                .cx
                .constant_expr(Scalar::U32, DEFAULT_RAW_ALIGNMENT, call_span));
        };

        let alignment = self.fold_to_uint(given, "an alignment")?;
        if !matches!(alignment.kind, ExprKind::Constant(bytes) if bytes.is_power_of_two()) {
            let mut message = String::from("an alignment must be a power of two");
            if let ExprKind::Constant(bytes) = alignment.kind {
                message += &format!(", not {bytes}");
            }
            return self.cx.error(Code::InvalidOperand, alignment.span, message);
        }
        Ok(alignment)
    }
}

//! Checks the call of a declared function or method, once its overload has been chosen.

use smallvec::SmallVec;

use super::{CallSite, ParamTypes};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::Attribute;
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::expressions::ExprChecker;
use crate::sema::tree::{Callee, CheckedAttribute, Expr, ExprKind, FunctionId, Param, Storage};
use crate::types::{SpirvOperand, SpirvType, TyKind};

fn is_variable(kind: ExprKind) -> bool {
    matches!(
        kind,
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Contents(_)
    )
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks the object and the arguments of a call of function `id`, fills in the default
    /// arguments, and builds the node.
    pub(super) fn check_chosen_call(
        &mut self,
        id: FunctionId,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        let function = self.cx.model.program.functions[id];
        let object = match (function.this, site.object) {
            (None, _) => None,
            (Some(owner), Some(object)) => Some(self.cx.base_subobject(object, owner)),
            (Some(owner), None)
                if self
                    .body
                    .this
                    .is_some_and(|object| self.cx.model.is_or_derives_from(object.ty, owner)) =>
            {
                let this = self.use_this(site.span)?;
                Some(self.cx.base_subobject(this, owner))
            }
            _ => {
                return self.cx.error(
                    Code::NeedsObject,
                    site.span,
                    format!(
                        "the method `{}` needs an object",
                        &self.cx.symbols[function.name.name]
                    ),
                );
            }
        };
        let object = object.map(|object| self.receiver(object, function.is_const));
        let defaults = function.params[site.args.len()..]
            .iter()
            .filter_map(|param| param.default);
        let mut args: SmallVec<[&Expr; 8]> = site.args.iter().copied().chain(defaults).collect();
        for (arg, param) in args.iter_mut().zip(function.params) {
            *arg = self.cx.with_coherence(arg, param.specifiers.is_coherent());
            if param.specifiers.attributes.has(Attribute::Literal) {
                *arg = self.fold_to_scalar(arg)?;
            } else if param.is_shared() && !(arg.ty == param.ty && self.is_groupshared(arg)) {
                let message = format!(
                    "this parameter takes a `{}` in groupshared memory",
                    self.cx.model.type_name(param.ty)
                );
                return self.cx.fail(
                    Diagnostic::error(Code::TypeMismatch, arg.span, message)
                        .related(param.span, "declared here"),
                );
            } else if param.specifiers.attributes.has(Attribute::Reference) {
                if !arg.outwards().any(|part| is_variable(part.kind)) {
                    let message = "a `[[vk::ext_reference]]` parameter takes a variable or a part of one, not a value";
                    return self.cx.fail(
                        Diagnostic::error(Code::NotAssignable, arg.span, message)
                            .related(param.span, "declared here"),
                    );
                }
                self.note_write(arg);
                self.body.synchronises = true;
            }
        }
        if let Some(given) = function
            .specifiers
            .attributes
            .get(Attribute::TypeDefinition)
        {
            self.define_numbered_type(given, function.params, &args)?;
        }
        let params: ParamTypes = function
            .params
            .iter()
            .map(|param| (param.ty, param.direction))
            .collect();
        self.body.calls.push((id, site.span));
        self.body.side_effect_count += 1;
        self.queue_body(id, site.span);
        let call = self.build_call(
            Callee::Function(id),
            &params,
            reject_error_type(function.result)?,
            CallSite {
                object,
                args: &args,
                ..site
            },
        )?;
        Ok(site
            .object
            .filter(|_| object.is_none())
            .map_or(call, |unused| self.cx.after_evaluating(unused, call)))
    }

    /// The object of a method call. DXC lets any method change a `const` variable, where C++ would
    /// refuse the call.
    fn receiver(&mut self, object: &'a Expr<'a>, is_const_method: bool) -> &'a Expr<'a> {
        let is_variable_or_part = |part: &Expr| match part.kind {
            ExprKind::Field(..) | ExprKind::Local(_) | ExprKind::This => true,
            ExprKind::Index(whole, _) => {
                matches!(self.types().kind(whole.ty), TyKind::Array(..))
            }
            ExprKind::Global(id) => {
                matches!(
                    self.cx.model.program.globals[id].storage,
                    Storage::Static { .. }
                )
            }
            _ => false,
        };
        let mut object = object;
        if !object.assignable && object.outwards().all(is_variable_or_part) {
            object = self.cx.bump.alloc(Expr {
                assignable: true,
                ..*object
            });
        }
        if !is_const_method
            && let Some(&Expr {
                kind: ExprKind::Local(id),
                ..
            }) = object.outwards().last()
        {
            self.body.constant_locals.remove(&id);
        }
        self.note_write(object);
        object
    }

    fn is_groupshared(&self, place: &'a Expr<'a>) -> bool {
        let is_whole = !matches!(
            place.kind,
            ExprKind::BitField { .. } | ExprKind::Swizzle(_, [_, _, ..])
        );
        is_whole
            && place.outwards().any(|part| match part.kind {
                ExprKind::Global(id) => {
                    matches!(
                        self.cx.model.program.globals[id].storage,
                        Storage::GroupShared
                    )
                }
                ExprKind::Local(id) => self.body.groupshared_params.contains(&id),
                _ => false,
            })
    }

    /// Notes that a function is called, so that its body is checked if it has waited for a call.
    fn queue_body(&mut self, id: FunctionId, span: Span) {
        let function = &self.cx.model.program.functions[id];
        if function.definition.is_none()
            && !function.is_free
            && !self.body.is_unevaluated
            && let Ok(instantiation) = self.cx.new_instantiation(span)
        {
            self.cx.queued_bodies.push((id, instantiation));
        }
    }

    /// Defines `vk::ext_type<N>` from a call of a function with `[[vk::ext_type_def(N, opcode)]]`.
    /// The call's arguments are the operands of the instruction that declares the type.
    fn define_numbered_type(
        &mut self,
        given: &CheckedAttribute,
        params: &[Param],
        args: &[&'a Expr<'a>],
    ) -> CheckResult<()> {
        let mut operands = Vec::new();
        for (param, &arg) in params.iter().zip(args) {
            if let TyKind::Spirv(index) = self.types().kind(param.ty) {
                if let Some(number) = self.types().spirv_type(index).number {
                    return self.cx.fail(SpirvType::undefined(number, arg.span));
                }
                operands.push(SpirvOperand::Type(param.ty));
                continue;
            }
            let converted = self.cx.convert_implicitly(arg, param.ty)?;
            let constant = self.fold_to_scalar(converted)?;
            let ExprKind::Constant(bits) = constant.kind else {
                unreachable!("it was just folded")
            };
            let scalar = self.cx.model.program.types.stored(constant.ty).element();
            if param.specifiers.attributes.has(Attribute::Literal) {
                operands.push(SpirvOperand::Literal(scalar, bits));
            } else {
                operands.push(SpirvOperand::Constant(scalar, bits));
            }
        }
        let Ok(opcode) = u16::try_from(given.integers[1]) else {
            return self
                .cx
                .error(Code::InvalidAttribute, given.span, "an opcode has 16 bits");
        };
        let definition = SpirvType {
            opcode: opcode.into(),
            operands,
            ..SpirvType::default()
        };
        self.cx
            .model
            .program
            .types
            .define_numbered_spirv_type(given.integers[0], definition);
        Ok(())
    }
}

//! Checks the call of a declared function or method, once overload resolution has chosen it.
//!
//! The arguments are already known to convert. What is left is to find the object of a method, fill
//! in the default arguments, check the parameters that ask for more than a type, and record the
//! call in the state of the calling function.

use super::{CallSite, ParamType, ParamTypes};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::Attribute;
use crate::sema::context::{CheckResult, reject_error_type};
use crate::sema::expressions::{ExprChecker, ExprList};
use crate::sema::model::QueuedBody;
use crate::sema::tree::{Callee, Direction, Expr, ExprKind, Function, FunctionId, Param, Storage};
use crate::types::{Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a call of function `id`, and builds its node.
    pub(super) fn check_chosen_call(
        &mut self,
        id: FunctionId,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        if site.args.is_empty() {
            self.define_matrix_length(id, site)?;
        }
        let function = self.cx.model.program.functions[id];
        let mut object = self.find_call_object(&function, site)?;
        if let Some(object) = &mut object {
            *object = self.prepare_call_object(object, function.is_const);
        }

        let mut args = ExprList::from(site.args);
        let omitted_params = &function.params[site.args.len()..];
        args.extend(omitted_params.iter().filter_map(|param| param.default));
        for (arg, param) in args.iter_mut().zip(function.params) {
            // DXC pairs a method's arguments with the wrong parameters, and so misses this warning.
            if object.is_none() {
                self.cx
                    .warn_of_coherence_change(arg, param.specifiers.coherence());
            }
            // DXC does not check that an argument of a method is writable, so the method may change
            // a `const` variable as it may its object.
            if param.direction == Direction::InOut && !arg.assignable && function.is_method {
                *arg = self.allow_change_of_const(arg);
            }
            *arg = self.apply_param_specifiers(arg, param)?;
        }

        let attributes = function.specifiers.attributes;
        // A call of a `[[vk::ext_type_def]]` function defines the type `vk::ext_type<N>`.
        if let Some(attribute) = attributes.get(Attribute::TypeDefinition) {
            self.define_numbered_type(attribute, function.params, &args)?;
        }

        if attributes.has(Attribute::Instruction)
            && let Some(text) = args.iter().find(|arg| arg.ty == Ty::STRING)
        {
            let message = "a string cannot be an operand of an inline SPIR-V instruction";
            return self.cx.error(Code::TypeMismatch, text.span, message);
        }

        self.body.calls.push((id, site.span));
        self.body.side_effect_count += 1;
        self.queue_called_body(id, site.span);

        let params: ParamTypes = function.params.iter().map(ParamType::from).collect();
        let result = reject_error_type(function.result)?;
        // A signature only names its types.
        self.declarations().instantiate_struct(result, site.span)?;
        let complete_site = CallSite {
            object,
            args: &args,
            ..site
        };
        let mut call = self.build_call(Callee::Function(id), &params, result, complete_site)?;
        if function.returns_reference && self.body.is_unevaluated {
            call = self
                .cx
                .lvalue(call.kind, result, site.span, !function.returns_const);
        }

        // In `make().f()` with a static `f`, the object is not passed and is still evaluated.
        match site.object {
            Some(unused) if object.is_none() => Ok(self.cx.after_evaluating(unused, call)),
            _ => Ok(call),
        }
    }

    /// Returns the object that a method gets as `this`, or `None` for a function that takes none.
    /// It is the object before the dot, or else the object of the calling method.
    fn find_call_object(
        &mut self,
        function: &Function,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<Option<&'a Expr<'a>>> {
        let Some(owner) = function.this else {
            return Ok(None);
        };

        let object = if let Some(object) = site.object {
            object
        } else if let Some(this) = self.body.this
            && self.cx.model.is_or_derives_from(this.ty, owner)
        {
            self.use_this(site.span)?
        } else {
            let name = &self.cx.symbols[function.name.name];
            let message = format!("the method `{name}` needs an object");
            return self.cx.error(Code::NeedsObject, site.span, message);
        };
        Ok(Some(self.cx.base_subobject(object, owner)))
    }

    /// Returns the object of a call in the form in which a method may change it, and notes that it
    /// may be changed.
    pub(super) fn prepare_call_object(
        &mut self,
        mut object: &'a Expr<'a>,
        is_const_method: bool,
    ) -> &'a Expr<'a> {
        // DXC lets any method change a `const` variable, where C++ would refuse the call.
        if !object.assignable && self.is_in_private_variable(object) {
            object = self.cx.bump.alloc(Expr {
                assignable: true,
                ..*object
            });
        }

        // So after this call, the value of a `const` local is no longer known.
        if !is_const_method
            && let Some(variable) = object.outwards().last()
            && let ExprKind::Local(id) = variable.kind
        {
            self.body.constant_locals.remove(&id);
        }

        self.note_write(object);
        object
    }

    /// Returns an `inout` argument that is a `const` private variable as one that can be assigned
    /// to, and forgets its value. Any other argument is returned as it is.
    fn allow_change_of_const(&mut self, arg: &'a Expr<'a>) -> &'a Expr<'a> {
        if !self.is_in_private_variable(arg) {
            return arg;
        }
        if let Some(ExprKind::Local(id)) = arg.outwards().last().map(|variable| variable.kind) {
            self.body.constant_locals.remove(&id);
        }
        self.cx.lvalue(arg.kind, arg.ty, arg.span, true)
    }

    /// Whether an expression is a local, a `static` or `this`, or is reached from one through
    /// fields and array elements.
    fn is_in_private_variable(&self, expr: &'a Expr<'a>) -> bool {
        let program = &self.cx.model.program;
        expr.outwards().all(|part| match part.kind {
            ExprKind::Field(..) | ExprKind::Local(_) | ExprKind::This => true,
            ExprKind::Index(whole, _) => matches!(program.types.kind(whole.ty), TyKind::Array(..)),
            ExprKind::Global(id) => matches!(program.globals[id].storage, Storage::Static { .. }),
            _ => false,
        })
    }

    /// Checks an argument against the keywords and attributes of its parameter, and returns the
    /// argument to pass.
    fn apply_param_specifiers(
        &mut self,
        arg: &'a Expr<'a>,
        param: &Param,
    ) -> CheckResult<&'a Expr<'a>> {
        // An entry of a descriptor heap takes its coherence from the parameter.
        let arg = self.cx.with_coherence(arg, param.specifiers.coherence());
        let attributes = param.specifiers.attributes;

        // A `[[vk::ext_literal]]` argument becomes a literal operand of a SPIR-V instruction.
        if attributes.has(Attribute::Literal) {
            return self.fold_to_scalar(arg);
        }

        if self.misses_groupshared_param(arg, param) {
            let type_name = self.cx.model.type_name(param.ty);
            let message = format!("this parameter takes a `{type_name}` in groupshared memory");
            let diagnostic = Diagnostic::error(Code::TypeMismatch, arg.span, message);
            return self
                .cx
                .fail(diagnostic.related(param.span, "declared here"));
        }

        // A `[[vk::ext_reference]]` argument is passed as a pointer. The instruction may write
        // through it, and is treated like an atomic. In `__decltype` nothing is passed.
        if attributes.has(Attribute::Reference) && !self.body.is_unevaluated {
            if !is_in_variable(arg) {
                let message = "a `[[vk::ext_reference]]` parameter takes a variable or a part of \
                               one, not a value";
                let diagnostic = Diagnostic::error(Code::NotAssignable, arg.span, message);
                return self
                    .cx
                    .fail(diagnostic.related(param.span, "declared here"));
            }
            self.note_write(arg);
            self.body.synchronises = true;
        }
        Ok(arg)
    }

    /// Whether `param` is `groupshared` and cannot take `arg`. Such a parameter is the argument
    /// itself, so no conversion is possible.
    pub(super) fn misses_groupshared_param(&self, arg: &'a Expr<'a>, param: &Param) -> bool {
        param.is_shared() && !(arg.ty == param.ty && self.is_groupshared_lvalue(arg))
    }

    /// Whether an expression is a `groupshared` variable or parameter, or a part of one that has an
    /// address. A bit-field and a swizzle of several components have none.
    fn is_groupshared_lvalue(&self, expr: &'a Expr<'a>) -> bool {
        if let ExprKind::BitField { .. } | ExprKind::Swizzle(_, [_, _, ..]) = expr.kind {
            return false;
        }
        let globals = &self.cx.model.program.globals;
        expr.outwards().any(|part| match part.kind {
            ExprKind::Global(id) => matches!(globals[id].storage, Storage::GroupShared),
            ExprKind::Local(id) => self.body.groupshared_params.contains(&id),
            _ => false,
        })
    }

    /// Queues the body of a called function to be checked at the end of the file, if it may
    /// have been waiting for a call. Only a member or a template's instance waits, and a *free*
    /// function is neither. A call inside `sizeof` is unevaluated, and needs no body.
    fn queue_called_body(&mut self, id: FunctionId, span: Span) {
        let function = &self.cx.model.program.functions[id];
        if function.definition.is_some() || function.is_free || self.body.is_unevaluated {
            return;
        }
        if self.cx.model.templates.queued_functions.insert(id)
            && let Ok(instantiation) = self.cx.new_instantiation(span)
        {
            let model = &mut self.cx.model;
            model.templates.queued_bodies.push(QueuedBody {
                function: id,
                instantiation,
                next_global: model.program.globals.next_id(),
            });
        }
    }
}

/// Whether an expression is a variable, the contents of a buffer or a pointer, or a part of those.
fn is_in_variable<'a>(expr: &'a Expr<'a>) -> bool {
    expr.outwards().any(|part| {
        matches!(
            part.kind,
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This | ExprKind::Contents(_)
        )
    })
}

//! Lowers calls of the functions that the source declares.
//!
//! An `out` or `inout` parameter takes a reference. By the language's rules, that is a reference to
//! a temporary variable, which is copied from the argument before the call and back to it after:
//!
//! ```text
//! bump(values[i]);        %copy = var;  store (load values[i]), %copy
//!                         call bump(%copy)
//!                         store (load %copy), values[i]
//! ```
//!
//! DXC often passes the argument itself instead, and shaders depend on that. An atomic in the
//! callee, for one, must act on the shared memory and not on a copy. hlslc follows DXC on each
//! target.
//!
//! Two kinds of function have no body: an import from another library, and a function that stands
//! for one SPIR-V instruction, which [`super::inline_spirv`] lowers.

use smallvec::SmallVec;

use super::{OutputArgument, OutputArguments};
use crate::base::Span;
use crate::builtins::attributes::Attribute;
use crate::ir::{Args, ImportId, InstId, Op, Value};
use crate::lower::access_paths::AccessPath;
use crate::lower::cast::cast;
use crate::lower::function_lowerer::FunctionLowerer;
use crate::lower::spirv_attributes;
use crate::sema::tree::{
    Argument, Call, Direction, Expr, ExprKind, FunctionId, LocalId, Param, Storage,
};
use crate::types::Ty;

/// Each temporary variable that must be copied back after a call, with its argument.
pub(super) type CopyBacks<'a> = SmallVec<[(Value, OutputArgument<'a>); 2]>;

/// The memory that an argument is a part of, as far as it decides who else can see the argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ArgumentMemory {
    /// A local variable, which only the calling function can name.
    Local(LocalId),
    /// A buffer or groupshared memory, which other threads can see.
    Shared,
    /// One of a node's records, which lies in an object of this type.
    Record(Ty),
    /// Anything else, such as a static variable or a temporary value.
    Other,
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub(super) fn declared_function_call(
        &mut self,
        id: FunctionId,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let function = &self.module.program.functions[id];
        let attributes = function.specifiers.attributes;
        if attributes.has(Attribute::TypeDefinition) {
            // The checker has defined the type of `[[vk::ext_type_def]]`. What is left of the call
            // is the capabilities and extensions that the type needs.
            spirv_attributes::require_for_function(self.b.cx, function);
            self.undefined(ty)
        } else if let Some(instruction) = attributes.get(Attribute::Instruction) {
            self.spirv_instruction_call(function, instruction, call, ty, span)
        } else if let Some(index) = self.module.checked.imports.get_index_of(&id) {
            self.import_call(ImportId::new(index), call, ty, span)
        } else {
            self.ordinary_call(id, call, ty, span)
        }
    }

    fn ordinary_call(&mut self, id: FunctionId, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        let mut args = Args::new();
        let mut copy_backs = CopyBacks::new();
        if let Some(object) = call.object {
            args.push(self.object_reference(object, &mut copy_backs));
        }
        for (argument, param) in call
            .args
            .iter()
            .zip(self.module.program.functions[id].params)
        {
            if argument.direction == Direction::In {
                // To pass a structured buffer also reserves a binding for its counter.
                args.push(self.copied_value(argument.expr));
            } else {
                args.push(self.argument_reference(id, call, argument, param, &mut copy_backs));
            }
        }

        let callee = self.module.function_id(id);
        let inst = self.at(span).call(Op::Call(callee), &args, ty);
        self.finish_call(inst, &copy_backs)
    }

    /// The reference that a method gets as `this`.
    fn object_reference(&mut self, object: &'a Expr<'a>, copy_backs: &mut CopyBacks<'a>) -> Value {
        let path = self.access_path(object);
        // A `precise` object is copied, because the flag goes on the store that copies it back.
        if object.assignable
            && !path.is_precise
            && let Some(reference) = self.reference_to(&path)
        {
            return reference;
        }

        let copy = self.copy_in(&path, object.ty, Direction::InOut);
        if object.assignable && path.is_precise {
            let output = OutputArgument {
                path,
                expr: object,
                param_type: object.ty,
            };
            copy_backs.push((copy, output));
        }
        copy
    }

    /// The reference that is passed for an `out` or `inout` argument of `call`.
    fn argument_reference(
        &mut self,
        callee: FunctionId,
        call: &Call<'a>,
        argument: &Argument<'a>,
        param: &Param,
        copy_backs: &mut CopyBacks<'a>,
    ) -> Value {
        // As in DXC, to pass a structured buffer reserves a binding for its counter.
        self.reserve_counter(argument.expr);
        let output = self.output_argument(argument);
        let param_type = self.ir_type(argument.ty);
        self.set_location(argument.expr.span);

        // A `groupshared` parameter is always the argument itself. Any other `precise` argument is
        // copied, because the flag goes on the store that copies it back.
        let avoids_copy = param.is_shared()
            || !output.path.is_precise && self.dxc_avoids_copy(callee, call, argument);
        if avoids_copy && let Some(reference) = self.reference_to(&output.path) {
            return reference;
        }
        self.pass_copy(output, param_type, argument.direction, copy_backs)
    }

    /// Whether DXC gives the callee the argument itself. In SPIR-V it always does. In DXIL it does
    /// for a local that no other argument names, and for shared memory if the callee synchronises.
    fn dxc_avoids_copy(
        &mut self,
        callee: FunctionId,
        call: &Call<'a>,
        argument: &Argument<'a>,
    ) -> bool {
        let expr = argument.expr;
        if argument.ty != expr.ty {
            return false;
        }
        // A resource is passed as a value until the passes trace it to its global.
        let is_plain_memory = expr.assignable && !self.b.cx.types.contents(expr.ty).has_resources;
        if self.module.rules.passes_arguments_by_reference && is_plain_memory {
            return true;
        }

        let memory = self.argument_memory(expr);
        match memory {
            ArgumentMemory::Local(_) => {
                let references_to_local = call.args.iter().filter(|other| {
                    other.direction != Direction::In && self.argument_memory(other.expr) == memory
                });
                references_to_local.count() == 1
            }
            // DXC copies back only what the callee has changed. Other threads may be writing the
            // rest of the record, so a whole copy is made only if the callee has a second way to
            // it.
            ArgumentMemory::Record(records) => {
                let ways_to_record = call.args.iter().filter(|other| match other.direction {
                    _ if other.ty == records => true,
                    Direction::In => false,
                    _ => self.argument_memory(other.expr) == memory,
                });
                ways_to_record.count() == 1 || self.synchronises(callee)
            }
            ArgumentMemory::Shared => self.synchronises(callee),
            ArgumentMemory::Other => false,
        }
    }

    fn argument_memory(&self, expr: &'a Expr<'a>) -> ArgumentMemory {
        let globals = &self.module.program.globals;
        // For `a[i].x` this visits `a[i].x`, then `a[i]`, and then `a`.
        for part in expr.outwards() {
            match part.kind {
                ExprKind::Index(records, _)
                    if self.b.cx.types.as_node_object(records.ty).is_some() =>
                {
                    return ArgumentMemory::Record(records.ty);
                }
                ExprKind::Index(buffer, _) if self.b.cx.types.as_resource(buffer.ty).is_some() => {
                    return ArgumentMemory::Shared;
                }
                ExprKind::Global(id) if matches!(globals[id].storage, Storage::GroupShared) => {
                    return ArgumentMemory::Shared;
                }
                ExprKind::Local(id) if self.groupshared_params.contains(&id) => {
                    return ArgumentMemory::Shared;
                }
                ExprKind::Local(id) => return ArgumentMemory::Local(id),
                _ => {}
            }
        }
        ArgumentMemory::Other
    }

    /// Whether a function, or one that it calls at any depth, has an atomic or a barrier. The
    /// checker has refused recursion, so the search ends.
    fn synchronises(&mut self, id: FunctionId) -> bool {
        if let Some(cached) = self.module.synchronises[id] {
            return cached;
        }
        let Some(definition) = self.module.program.functions[id].definition else {
            return false;
        };
        let answer = definition.synchronises
            || definition
                .calls
                .iter()
                .any(|&(callee, _)| self.synchronises(callee));
        self.module.synchronises[id] = Some(answer);
        answer
    }

    /// A reference to what `path` names, if that is a whole object in memory.
    pub(super) fn reference_to(&mut self, path: &AccessPath) -> Option<Value> {
        let place = path.as_ir_place()?;
        let reference_type = self.b.cx.place_type(self.b.function, &place).reference();
        // A place is a root and then its indices. A whole variable needs no `Access`.
        let root = place[0];
        if self.b.ty(root) == reference_type {
            return Some(root);
        }
        Some(self.b.emit(Op::Access, &place, reference_type))
    }

    /// Returns a reference to a copy of the argument, and arranges for it to be copied back if the
    /// argument can be written.
    pub(super) fn pass_copy(
        &mut self,
        output: OutputArgument<'a>,
        param_type: Ty,
        direction: Direction,
        copy_backs: &mut CopyBacks<'a>,
    ) -> Value {
        let copy = self.copy_in(&output.path, param_type, direction);
        if output.expr.assignable {
            copy_backs.push((copy, output));
        }
        copy
    }

    /// Creates a temporary variable, which starts with the argument's value unless it is `out`.
    fn copy_in(&mut self, path: &AccessPath, ty: Ty, direction: Direction) -> Value {
        let name = None;
        let copy = self.new_variable(name, ty);
        if direction != Direction::Out {
            let value = self.read(path);
            let value = cast(&mut self.b, value, ty);
            self.b.store(value, &[copy]);
        }
        copy
    }

    /// Copies each temporary variable back to its argument, and returns the result of `call`.
    pub(super) fn finish_call(&mut self, call: InstId, copy_backs: &CopyBacks) -> Value {
        for (copy, output) in copy_backs {
            let value = self.b.load(&[*copy]);
            self.copy_out(value, output);
        }
        match self.b.function.insts[call].results.iter().next() {
            Some(result) => result.into(),
            None => self.void(),
        }
    }

    /// Calls a function of another library. The op takes the `in` and `inout` arguments as values.
    /// Its results are the function's own, and then the `out` and `inout` arguments.
    fn import_call(&mut self, import: ImportId, call: &Call<'a>, ty: Ty, span: Span) -> Value {
        let mut args = Args::new();
        let mut outputs = OutputArguments::new();
        let mut result_types = Vec::new();
        if ty != Ty::VOID {
            result_types.push(ty);
        }
        for argument in call.args {
            let path = self.access_path(argument.expr);
            let param_type = self.ir_type(argument.ty);
            if argument.direction != Direction::Out {
                let value = self.read(&path);
                args.push(cast(&mut self.b, value, param_type));
            }
            if argument.direction != Direction::In {
                result_types.push(param_type);
                outputs.push(OutputArgument {
                    path,
                    expr: argument.expr,
                    param_type: argument.ty,
                });
            }
        }

        let inst = self
            .at(span)
            .append(Op::Import(import), &args, &result_types);
        let mut results = self.b.function.insts[inst].results.iter().map(Value::from);
        let own_result = if ty == Ty::VOID { None } else { results.next() };
        for (value, output) in results.zip(&outputs) {
            self.copy_out(value, output);
        }
        own_result.unwrap_or_else(|| self.void())
    }
}

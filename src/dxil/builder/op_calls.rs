//! The builder's methods for calls of DXIL ops.
//!
//! An op is a call of an external function whose first argument is the opcode. Ops of one *class*
//! share a function, and the *overload* is the type that ends the function's name:
//!
//! ```text
//! %1 = call float @dx.op.unary.f32(i32 13, float %0)     ; Sin: class `unary`, overload `float`
//! %2 = call float @dx.op.unary.f32(i32 12, float %0)     ; Cos
//! ```
//!
//! Each function is declared at its first call, with the types of that call's arguments.

use smallvec::SmallVec;

use super::Builder;
use crate::base::Code;
use crate::dxil::llvm::types::{AddressSpace, I1, I8, I32, Type, TypeKind};
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::ops::{Effect, Op};
use crate::dxil::shader_kind;

impl Builder {
    /// Returns `%dx.types.Handle`, the type of a resource handle.
    pub fn handle_type(&mut self) -> Type {
        if let Some(ty) = self.handle_type {
            return ty;
        }
        let byte_pointer = self.module.types.pointer(I8, AddressSpace::Private);
        let ty = self.dx_struct_type("Handle", &[byte_pointer]);
        self.handle_type = Some(ty);
        ty
    }

    /// Returns the struct type `%dx.types.NAME`, such as ops take and return.
    pub fn dx_struct_type(&mut self, name: &str, members: &[Type]) -> Type {
        self.module
            .types
            .named_struct(format!("dx.types.{name}"), members.into())
    }

    /// Calls a DXIL op. `overload` is `VOID` when the op has only one form.
    pub fn call_op(&mut self, op: Op, overload: Type, result: Type, arguments: &[Value]) -> Value {
        self.call_op_returning(op, overload, arguments, |_| result)
    }

    /// Calls a DXIL op whose overload and result have the type of its first argument.
    pub fn call_op_same_type(&mut self, op: Op, arguments: &[Value]) -> Value {
        let ty = self.ty(arguments[0]);
        self.call_op(op, ty, ty, arguments)
    }

    /// Calls a DXIL op that tests its one argument, and returns an `i1` for each component.
    pub fn call_op_predicate(&mut self, op: Op, argument: Value) -> Value {
        self.call_op_giving(op, I1, argument)
    }

    /// Calls a DXIL op that returns one `scalar` for each component of its one argument.
    pub fn call_op_giving(&mut self, op: Op, scalar: Type, argument: Value) -> Value {
        let overload = self.ty(argument);
        let result = self.module.types.shaped_like(overload, scalar);
        self.call_op(op, overload, result, &[argument])
    }

    /// Calls a DXIL op that reads a resource. Its result is a `%dx.types.ResRet`, which holds four
    /// components of type `component`, or one if that is a vector, and then a status.
    pub fn call_op_res_ret(&mut self, op: Op, component: Type, arguments: &[Value]) -> Value {
        self.call_op_returning(op, component, arguments, |b| {
            let name = format!("ResRet{}", b.suffix_of(component));
            if b.is_native_vector_type(component) {
                return b.dx_struct_type(&name, &[component, I32]);
            }
            b.dx_struct_type(&name, &[component, component, component, component, I32])
        })
    }

    /// Returns the suffix for an overload that is a scalar or a vector, such as `.v8f32`.
    fn suffix_of(&self, overload: Type) -> String {
        match self.module.types.as_vector(overload) {
            Some((element, length)) => {
                let element_name = overload_suffix(element).trim_start_matches('.');
                format!(".v{length}{element_name}")
            }
            None => overload_suffix(overload).into(),
        }
    }

    /// Calls a DXIL op whose result type is costly to look up, as a named struct is. `result_type`
    /// runs only when the function is first declared.
    pub fn call_op_returning(
        &mut self,
        op: Op,
        overload: Type,
        arguments: &[Value],
        result_type: impl FnOnce(&mut Builder) -> Type,
    ) -> Value {
        let mut operands = SmallVec::<[Value; 20]>::new();
        operands.push(self.module.const_i32(op as u32));
        operands.extend_from_slice(arguments);

        let callee = match self.callees.get(&(op.class(), overload)) {
            Some(&callee) => callee,
            None => {
                let result = result_type(self);
                self.declare_op_function(op, overload, result, &operands)
            }
        };

        let kind = ValueKind::CallOp(op, callee);
        let ty = self.result_type(callee);
        let call = match op.effect() {
            Effect::Pure | Effect::ReadsConstants => self.append_pure(kind, ty, &operands),
            _ => self.append(kind, ty, &operands),
        };
        self.check_available(op, call);
        call
    }

    /// Declares the function for an op's class and overload, and returns the function's index.
    fn declare_op_function(
        &mut self,
        op: Op,
        overload: Type,
        result: Type,
        operands: &[Value],
    ) -> u32 {
        let mut signature = Vec::with_capacity(1 + operands.len());
        signature.push(result);
        signature.extend(operands.iter().map(|&operand| self.ty(operand)));

        let name = match &self.module.types[overload] {
            TypeKind::Struct(Some(name), _) => format!("dx.op.{}.{name}", op.class()),
            _ => ["dx.op.", op.class(), &self.suffix_of(overload)].concat(),
        };
        let callee = self.module.add_function(name, signature, op.attributes());
        self.callees.insert((op.class(), overload), callee);
        callee
    }

    /// Defers an error on `call` if the current stage or shader model lacks the op.
    fn check_available(&mut self, op: Op, call: Value) {
        let first_model = op.first_model(self.stage);
        if first_model.is_some_and(|first_model| first_model <= self.model) {
            return;
        }

        let shader = shader_kind::description(self.stage);
        let operation = if op.takes_derivatives() {
            "an operation that takes derivatives"
        } else {
            "this operation"
        };
        match first_model {
            Some(model) => self.require_model(call, model, &format!("in {shader}, {operation}")),
            None => {
                let message = format!("{shader} cannot use {operation}");
                self.defer_error(call, Code::DxilUnavailable, message);
            }
        }
    }
}

/// Returns the suffix, such as `.f32`, that an overload adds to a function's or a struct's name.
pub fn overload_suffix(overload: Type) -> &'static str {
    // Every type table starts with `void` and the scalar types, in this order.
    const SUFFIXES: [&str; 9] = [
        "", ".i1", ".i8", ".i16", ".i32", ".i64", ".f16", ".f32", ".f64",
    ];
    SUFFIXES[overload.index()]
}

//! The builder's methods for calls of DXIL ops. Each `dx.op` function is declared at its first
//! call.

use smallvec::SmallVec;

use super::Builder;
use crate::base::Code;
use crate::dxil::llvm::types::{self, AddressSpace, I1, I32, Type, TypeKind};
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::ops::{Effect, Op};
use crate::dxil::shader_kind;

impl Builder {
    /// Returns `%dx.types.Handle`, the type of a resource handle.
    pub fn handle_type(&mut self) -> Type {
        self.handle_type.unwrap_or_else(|| {
            let byte_pointer = self.module.types.pointer(types::I8, AddressSpace::Private);
            let ty = self.dx_struct_type("Handle", &[byte_pointer]);
            *self.handle_type.insert(ty)
        })
    }

    /// Returns the struct type `%dx.types.NAME`, such as ops take and return.
    pub fn dx_struct_type(&mut self, name: &str, members: &[Type]) -> Type {
        self.module
            .types
            .named_struct(format!("dx.types.{name}"), members.into())
    }

    /// Returns `%dx.types.ResRet`, the result of reading a resource: four components and a status.
    pub fn res_ret_type(&mut self, element: Type) -> Type {
        self.dx_struct_type(
            &format!("ResRet{}", overload_suffix(element)),
            &[element, element, element, element, I32],
        )
    }

    /// Calls a DXIL op. `overload` is the type that ends the function's name, and is `VOID` when
    /// the op has one form. `result` gives the result type, and runs only when the function is
    /// first declared.
    pub fn call_op_returning(
        &mut self,
        op: Op,
        overload: Type,
        arguments: &[Value],
        result: impl FnOnce(&mut Builder) -> Type,
    ) -> Value {
        let mut operands = SmallVec::<[Value; 20]>::new();
        operands.push(self.module.const_i32(op as u32));
        operands.extend_from_slice(arguments);
        let callee = self
            .callees
            .get(&(op.class(), overload))
            .copied()
            .unwrap_or_else(|| {
                let signature = [result(self)]
                    .into_iter()
                    .chain(operands.iter().map(|&operand| self.ty(operand)))
                    .collect();
                let name = match &self.module.types[overload] {
                    TypeKind::Struct(Some(name), _) => format!("dx.op.{}.{name}", op.class()),
                    _ => format!("dx.op.{}{}", op.class(), overload_suffix(overload)),
                };
                let callee = self.module.add_function(name, signature, op.attributes());
                self.callees.insert((op.class(), overload), callee);
                callee
            });
        let ty = self.result_type(callee);
        let call = match op.effect() {
            Effect::Pure | Effect::ReadsConstants => {
                self.append_pure(ValueKind::CallOp(op, callee), ty, &operands)
            }
            _ => self.append(ValueKind::CallOp(op, callee), ty, &operands),
        };
        self.check_available(op, call);
        call
    }

    /// Calls a DXIL op whose result type is at hand. See [`Builder::call_op_returning`].
    pub fn call_op(&mut self, op: Op, overload: Type, result: Type, arguments: &[Value]) -> Value {
        self.call_op_returning(op, overload, arguments, |_| result)
    }

    /// Calls a DXIL op whose overload and result have the type of its first argument.
    pub fn call_op_same_type(&mut self, op: Op, arguments: &[Value]) -> Value {
        self.call_op(op, self.ty(arguments[0]), self.ty(arguments[0]), arguments)
    }

    /// Calls a DXIL op that tests its one argument and returns an `i1`.
    pub fn call_op_predicate(&mut self, op: Op, argument: Value) -> Value {
        self.call_op(op, self.ty(argument), I1, &[argument])
    }

    fn check_available(&mut self, op: Op, call: Value) {
        let first = op.first_model(self.stage);
        if first.is_some_and(|first| first <= self.model) {
            return;
        }
        let what = if op.takes_derivatives() {
            "an operation that takes derivatives"
        } else {
            "this operation"
        };
        match first {
            Some(first) => self.require_model(
                call,
                first.0,
                &format!("in {}, {what}", shader_kind::description(self.stage)),
            ),
            None => self.defer_error(
                call,
                Code::DxilUnavailable,
                format!("{} cannot use {what}", shader_kind::description(self.stage)),
            ),
        }
    }
}

/// Returns the suffix, such as `.f32`, that an overload adds to a function's or a struct's name.
pub fn overload_suffix(overload: Type) -> &'static str {
    [
        "", ".i1", ".i8", ".i16", ".i32", ".i64", ".f16", ".f32", ".f64",
    ][overload.index()]
}

//! Marks the values that are declared `precise` but are never stored to a `precise` variable.
//!
//! The passes spread `precise` backwards from each store that has the flag, to all that the stored
//! value is computed from. Two kinds of value have no such store:
//!
//! ```text
//! precise float f() { return a * b + c; }                   a function's result
//! struct S { precise float x; };  S s = { a * b + c };      a member made by a list or a cast
//! ```
//!
//! Such a value is stored to a variable of its own, which goes once the flag has been spread.

use super::function_lowerer::FunctionLowerer;
use crate::ir::Value;
use crate::sema::tree::Specifiers;
use crate::syntax::ast::Modifiers;
use crate::types::Ty;

impl FunctionLowerer<'_, '_, '_> {
    /// Makes all that `value` is computed from `precise`. Returns the value, loaded back.
    pub fn mark_precise(&mut self, value: Value) -> Value {
        let name = None;
        let is_precise = true;
        let variable = self.new_variable(name, self.b.ty(value));
        self.store(value, &[variable], is_precise);
        self.b.load(&[variable])
    }

    /// Marks each `precise` member, at any depth, of a struct or an array that was just built.
    pub fn mark_precise_members(&mut self, value: Value) {
        let ty = self.b.ty(value);
        if value.as_constant().is_some() || !self.has_precise_members(ty) {
            return;
        }
        for index in 0..self.b.cx.types.part_count(ty).unwrap_or(0) {
            let part = self.b.extract(value, index);
            if self.is_precise_field(ty, index) {
                // The store alone marks what `part` is computed from, so the result is not needed.
                self.mark_precise(part);
            } else {
                self.mark_precise_members(part);
            }
        }
    }

    /// Whether `ty` is a struct whose field number `index` is declared `precise`.
    pub fn is_precise_field(&self, ty: Ty, index: u32) -> bool {
        let Some(id) = self.b.cx.types.as_struct(ty) else {
            return false;
        };
        let field_specifiers = self.module.program.field_specifiers[id];
        field_specifiers.get(index as usize).is_some_and(is_precise)
    }

    /// Whether `ty` is a struct, or an array of structs, with a `precise` member at any depth.
    fn has_precise_members(&mut self, ty: Ty) -> bool {
        let types = &self.b.cx.types;
        let Some(id) = types.as_struct(types.innermost(ty)) else {
            return false;
        };
        if let Some(cached) = self.module.has_precise_members[id] {
            return cached;
        }
        let program = self.module.program;
        let mut fields = program.types[id].fields.iter();
        let answer = program.field_specifiers[id].iter().any(is_precise)
            || fields.any(|field| self.has_precise_members(field.ty));
        self.module.has_precise_members[id] = Some(answer);
        answer
    }
}

fn is_precise(specifiers: &Specifiers) -> bool {
    specifiers.modifiers.contains(Modifiers::PRECISE)
}

//! Marks the values that are declared `precise` without being stored to something that is.
//!
//! The passes spread `precise` backwards from a store that has the flag. A function's result has no store, and nor has a
//! member of a struct that is made whole by a list or a cast. Such a value is stored to a variable of its own, which
//! goes once the flag has been spread.

use super::body::Body;
use crate::ir::Value;
use crate::syntax::ast::Modifiers;
use crate::types::Ty;

impl Body<'_, '_, '_> {
    /// Makes everything that `value` is computed from `precise`.
    pub fn keep_precise(&mut self, value: Value) -> Value {
        let kept = self.variable(None, self.b.ty(value));
        self.store(value, &[kept], true);
        self.b.load(&[kept])
    }

    /// Does so for each `precise` member, at any depth, of a value that was just made.
    pub fn keep_precise_members(&mut self, value: Value) {
        let ty = self.b.ty(value);
        if value.as_constant().is_some() || !self.has_precise_members(ty) {
            return;
        }
        let specifiers = self
            .b
            .cx
            .types
            .as_struct(ty)
            .map_or(&[][..], |id| self.linker.program.field_specifiers[id]);
        for index in 0..self.b.cx.types.part_count(ty).unwrap_or(0) {
            let part = self.b.extract(value, index);
            if specifiers
                .get(index as usize)
                .is_some_and(|specifiers| specifiers.modifiers.contains(Modifiers::PRECISE))
            {
                self.keep_precise(part);
            } else {
                self.keep_precise_members(part);
            }
        }
    }

    fn has_precise_members(&mut self, ty: Ty) -> bool {
        let types = &self.b.cx.types;
        let Some(id) = types.as_struct(types.innermost(ty)) else {
            return false;
        };
        if let Some(known) = self.linker.has_precise_members[id] {
            return known;
        }
        let fields: Vec<Ty> = types[id].fields.iter().map(|field| field.ty).collect();
        let has_own = self.linker.program.field_specifiers[id]
            .iter()
            .any(|specifiers| specifiers.modifiers.contains(Modifiers::PRECISE));
        let answer = has_own
            || fields
                .into_iter()
                .any(|field| self.has_precise_members(field));
        *self.linker.has_precise_members[id].insert(answer)
    }
}

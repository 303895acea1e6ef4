//! Defines the structs that the language provides, such as `RayDesc`, when they are first named.

use crate::base::Span;
use crate::builtins::constants;
use crate::sema::context::CheckContext;
use crate::sema::model::{DeclaredName, Entity, GLOBAL_SCOPE, StructMember};
use crate::sema::tree::Specifiers;
use crate::types::{Field, Ty};

impl CheckContext<'_, '_> {
    /// Returns the type of a built-in struct, which is defined the first time that it is named.
    pub fn builtin_struct(&mut self, row: &'static constants::Struct) -> Ty {
        if let Some(&ty) = self.model.builtins.structs.get(row.name) {
            return ty;
        }
        let ty = self.define_builtin_struct(row.name, row.fields, Span::NONE);
        *self.model.builtins.structs.entry(row.name).or_insert(ty)
    }

    /// Defines a struct with these fields, without declaring its name in any scope.
    pub(super) fn define_builtin_struct(
        &mut self,
        name: &str,
        fields: &[(&str, Ty)],
        span: Span,
    ) -> Ty {
        let ((id, owner), scope) = (
            self.model.program.types.declare_struct(name.into(), span),
            self.model.scopes.create(GLOBAL_SCOPE),
        );
        self.model.scopes[scope].record = Some(owner);
        for (&(name, ty), field) in fields.iter().zip(0..) {
            let entity = Entity::Member(self.bump.alloc(StructMember {
                owner,
                field,
                ty,
                bits: None,
                is_const: false,
                inner: None,
            }));
            self.model.scopes.declare_in(
                scope,
                self.symbols.intern(name),
                DeclaredName { entity, span },
            );
        }
        self.model.program.types.define_struct(
            id,
            fields
                .iter()
                .map(|&(name, ty)| Field::new(name, ty, span))
                .collect(),
        );
        self.model.program.field_specifiers[id] = self
            .bump
            .alloc_slice_fill_copy(fields.len(), Specifiers::default());
        (
            self.model.records[id].scope,
            self.model.records[id].is_complete,
        ) = (Some(scope), true);
        owner
    }
}

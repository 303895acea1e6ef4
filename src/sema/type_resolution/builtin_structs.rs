//! Defines the structs that the language provides, such as `RayDesc`, when they are first named.

use crate::base::Span;
use crate::builtins::constants;
use crate::sema::context::CheckContext;
use crate::sema::model::{DeclaredName, Entity, GLOBAL_SCOPE, StructMember};
use crate::sema::tree::Specifiers;
use crate::types::{Field, Ty};

impl CheckContext<'_, '_> {
    /// Returns the type of a built-in struct, which is defined the first time that it is named.
    pub fn builtin_struct(&mut self, row: &'static constants::BuiltinStruct) -> Ty {
        if let Some(&ty) = self.model.builtins.structs.get(row.name) {
            return ty;
        }
        let ty = self.define_builtin_struct(row.name, row.fields, Span::NONE);
        self.model.builtins.structs.insert(row.name, ty);
        ty
    }

    /// Defines a struct from the name and the type of each member. The struct's own name is not
    /// declared in any scope.
    pub(super) fn define_builtin_struct(
        &mut self,
        name: &str,
        members: &[(&str, Ty)],
        span: Span,
    ) -> Ty {
        let model = &mut self.model;
        let (id, owner) = model.program.types.declare_struct(name.into(), span);
        let scope = model.scopes.create(GLOBAL_SCOPE);
        model.scopes[scope].record = Some(owner);

        // Give each member a field, and declare its name in the struct's scope.
        let mut fields = Vec::with_capacity(members.len());
        for &(member_name, ty) in members {
            let member = self.bump.alloc(StructMember {
                owner,
                field: fields.len() as u32,
                ty,
                bits: None,
                is_const: false,
                inner: None,
            });
            let declared = DeclaredName {
                entity: Entity::Member(member),
                span,
            };
            model
                .scopes
                .declare_in(scope, self.symbols.intern(member_name), declared);
            fields.push(Field::new(member_name, ty, span));
        }

        let specifiers = self
            .bump
            .alloc_slice_fill_copy(members.len(), Specifiers::default());
        model.program.types.define_struct(id, fields);
        model.program.field_specifiers[id] = specifiers;
        model.records[id].scope = Some(scope);
        model.records[id].is_complete = true;
        owner
    }
}

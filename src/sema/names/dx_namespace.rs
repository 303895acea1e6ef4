//! Declares the built-in namespace `dx`, when the source first names it.
//!
//! The other built-in names are in no scope. These are, because `using namespace dx` must bring
//! them into sight, and a shader may add names of its own:
//!
//! ```text
//! dx::MaybeReorderThread(…)      a function in the namespace
//! dx::HitObject                  a type in the namespace
//! dx::HitObject::MakeNop()       a function in the scope of that type
//! ```

use crate::base::{Span, Symbol};
use crate::builtins::routines::{self, Receiver};
use crate::sema::context::CheckContext;
use crate::sema::model::{DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, ScopeId};
use crate::types::Object;

impl<'a> CheckContext<'a, '_> {
    /// Declares the namespace and its members if `name` is `dx`, unless the global namespace has a
    /// namespace or a type of that name already.
    pub fn declare_dx_namespace_if_named(&mut self, name: Symbol) {
        let scopes = &mut self.model.scopes;
        if &self.symbols[name] != "dx"
            || scopes
                .declared_in(GLOBAL_SCOPE, name, LookupFilter::TypeOrNamespace)
                .is_some()
        {
            return;
        }

        let namespace = scopes.create(GLOBAL_SCOPE);
        scopes[namespace].name = Some(name);
        scopes[namespace].is_namespace = true;
        let hit_object_scope = scopes.create(namespace);
        self.model.builtins.hit_object_scope = Some(hit_object_scope);

        let hit_object = self.model.program.types.object(Object::Hit);
        self.declare_builtin(GLOBAL_SCOPE, "dx", Entity::Namespace(namespace));
        self.declare_builtin(namespace, "HitObject", Entity::Type(hit_object.into()));
        for row in routines::TABLE {
            let scope = match row.receiver {
                Receiver::DxNamespace => namespace,
                Receiver::HitObjectType | Receiver::HitObject => hit_object_scope,
                _ => continue,
            };
            self.declare_builtin(scope, row.name, Entity::Routine(row));
        }
    }

    fn declare_builtin(&mut self, scope: ScopeId, name: &str, entity: Entity<'a>) {
        let name = self.symbols.intern(name);
        let span = Span::NONE;
        let declared = DeclaredName { entity, span };
        self.model.scopes.declare_in(scope, name, declared);
    }
}

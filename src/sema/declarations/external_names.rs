//! Records the namespaces and structs that enclose a declaration, for the names that it has outside
//! the compiler.
//!
//! The back ends cannot see scopes, but two of their outputs spell them out. A DXIL library mangles
//! the types of a function's parameters into the function's name, and Direct3D's reflection
//! qualifies names, as in `Lighting::Light`.

use super::DeclChecker;
use crate::base::Span;
use crate::sema::model::ScopeId;
use crate::types::{LinkArgument, LinkName, LinkScope, Ty};

impl DeclChecker<'_, '_, '_> {
    /// Records what name mangling needs to know of a type that is declared in `parent`, unless that
    /// is recorded already. `arguments` are the template arguments of an instance, and `is_class`
    /// says whether the type's keyword is `class`.
    pub fn note_link_name(
        &mut self,
        ty: Ty,
        name: String,
        arguments: Option<Vec<LinkArgument>>,
        parent: ScopeId,
        is_class: bool,
    ) {
        let mut scopes = Vec::new();
        let mut next = Some(parent);
        while let Some(id) = next {
            let scope = &self.cx.model.scopes[id];
            if let Some(record) = scope.record {
                scopes.push(LinkScope::Struct(record));
            } else if let Some(namespace) = scope.name {
                scopes.push(LinkScope::Namespace(self.cx.symbols[namespace].into()));
            }
            next = scope.parent;
        }

        let link_name = LinkName {
            name,
            arguments,
            scopes,
            is_class,
        };
        let link_names = &mut self.cx.model.program.types.link_names;
        link_names.entry(ty).or_insert(link_name);
    }

    /// Records the prefix, such as `Outer::Inner::`, that reflection and name mangling give a
    /// declaration in `parent`. A declaration outside all namespaces and structs has no entry.
    pub(super) fn note_reflection_qualifier(&mut self, parent: ScopeId, declaration: Span) {
        let types = &mut self.cx.model.program.types;

        let mut qualifier = String::new();
        let mut next = Some(parent);
        while let Some(id) = next {
            let scope = &self.cx.model.scopes[id];
            if let Some(namespace) = scope.name {
                qualifier.insert_str(0, &format!("{}::", &self.cx.symbols[namespace]));
            } else if let Some(record) = scope.record {
                qualifier.insert_str(0, &format!("{}::", types.name(record)));
            }
            next = scope.parent;
        }

        // The instances of a template share one span, and the latest instance counts.
        if qualifier.is_empty() {
            types.qualifiers.remove(&declaration);
        } else {
            types.qualifiers.insert(declaration, qualifier);
        }
    }
}

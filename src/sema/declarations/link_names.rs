//! Notes how each struct and enum is named to a linker. Only a DXIL library needs that.

use super::DeclChecker;
use crate::sema::model::ScopeId;
use crate::types::{LinkArgument, LinkName, LinkScope, Ty};

impl DeclChecker<'_, '_, '_> {
    /// Whether the output is a library whose functions have their parameters' types in their names.
    pub fn needs_link_names(&self) -> bool {
        self.cx.target_rules.mangles_library_names && self.cx.options.profile.stage().is_none()
    }

    /// Notes how a linker names a type that is declared in `parent`. `arguments` are those of a
    /// template's instance.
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
        while let Some(scope) = next.map(|id| &self.cx.model.scopes[id]) {
            if let Some(record) = scope.record {
                scopes.push(LinkScope::Struct(record));
            } else if let Some(namespace) = scope.name {
                scopes.push(LinkScope::Namespace(self.cx.symbols[namespace].into()));
            }
            next = scope.parent;
        }
        self.cx
            .model
            .program
            .types
            .link_names
            .entry(ty)
            .or_insert(LinkName {
                name,
                arguments,
                scopes,
                is_class,
            });
    }
}

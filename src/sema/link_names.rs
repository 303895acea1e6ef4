//! Notes how each struct and enum is named to a linker. Only a DXIL library needs that.

use super::Checker;
use super::scopes::ScopeId;
use crate::target::Target;
use crate::types::{LinkArgument, LinkName, LinkScope, Ty};

impl Checker<'_, '_> {
    pub(super) fn needs_link_names(&self) -> bool {
        self.options.target == Target::Dxil && self.options.profile.stage().is_none()
    }

    /// Notes a type that is declared in `parent`. `arguments` are those of a template's instance.
    pub(super) fn note_link_name(
        &mut self,
        ty: Ty,
        name: String,
        arguments: Option<Vec<LinkArgument>>,
        parent: ScopeId,
        is_class: bool,
    ) {
        let mut scopes = Vec::new();
        let mut next = Some(parent);
        while let Some(scope) = next.map(|id| &self.scopes[id]) {
            if let Some(record) = scope.record {
                scopes.push(LinkScope::Struct(record));
            } else if let Some(namespace) = scope.name {
                scopes.push(LinkScope::Namespace(self.symbols[namespace].into()));
            }
            next = scope.parent;
        }
        self.program.types.link_names.entry(ty).or_insert(LinkName {
            name,
            arguments,
            scopes,
            is_class,
        });
    }
}

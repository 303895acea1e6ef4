//! Checks `namespace`, and the two forms of `using` that bring a namespace's names into scope.

use rustc_hash::FxHashSet;

use super::DeclChecker;
use crate::base::Code;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, Overload, OverloadSetId, ScopeId};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, Ident};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks `namespace name { members }`.
    pub(super) fn check_namespace(&mut self, name: Option<Ident>, members: &[&'a ast::Decl<'a>]) {
        let scope = self.open_namespace(name);
        self.in_scope(scope, |this| this.check_namespace_members(members));
    }

    /// Returns the scope of the namespace with this name in the current scope. The namespace is
    /// declared if it is new.
    fn open_namespace(&mut self, name: Option<Ident>) -> ScopeId {
        if let Some(name) = name {
            self.cx.declare_dx_namespace_if_named(name.name);
        }
        let parent = self.cx.position.scope;
        let scopes = &mut self.cx.model.scopes;
        if let Some(name) = name
            && let Some(earlier) =
                scopes.declared_in(parent, name.name, LookupFilter::TypeOrNamespace)
            && let Entity::Namespace(reopened) = earlier.entity
        {
            return reopened;
        }

        let scope = scopes.create(parent);
        scopes[scope].name = name.map(|name| name.name);
        scopes[scope].is_namespace = true;
        match name {
            Some(name) => self.cx.declare_name(name, Entity::Namespace(scope)),
            // The members of an unnamed namespace are visible in the enclosing scope.
            None => scopes.import(parent, scope),
        }
        scope
    }

    /// Checks `using namespace path;`, which makes all of a namespace's names visible.
    pub(super) fn check_using_directive(&mut self, path: &ast::Path<'a>) -> CheckResult<()> {
        let namespace = self.resolve_scope(path)?;
        if !self.cx.model.scopes[namespace].is_namespace {
            let message = "this is a type, not a namespace";
            return self.cx.error(Code::NotAScope, path.span(), message);
        }

        // In a function the directive ends with its block. So the import goes into a new scope,
        // which is left when the block closes.
        if self.cx.in_function() {
            self.cx.position.scope = self.cx.model.scopes.create(self.cx.position.scope);
        }
        self.cx
            .model
            .scopes
            .import(self.cx.position.scope, namespace);
        Ok(())
    }

    /// Checks `using N::name;`, which declares one name of another scope in the current one.
    pub(super) fn check_using_declaration(&mut self, path: &ast::Path<'a>) -> CheckResult<()> {
        let name = path.ident;
        match self.resolve_path(path, LookupFilter::Anything)? {
            Resolution::Declared(Entity::Functions(set)) => self.import_overloads(name, set),
            Resolution::Declared(entity) => {
                let declared = DeclaredName {
                    entity,
                    span: name.span,
                };
                if let Some(earlier) = self.cx.bind_name(name.name, declared)
                    && !earlier.entity.agrees_with(entity)
                {
                    return Err(self.cx.report_redefinition(name, earlier));
                }
            }
            // A built-in name is in no scope, so nothing is declared for it.
            Resolution::Builtin(_) => {}
        }
        Ok(())
    }

    /// Adds the methods of a base's set `inherited` to the current struct's overloads of `name`. As
    /// in C++, a method of the struct hides one with the same parameters.
    pub(super) fn import_inherited_methods(&mut self, name: Ident, inherited: OverloadSetId) {
        for overload in self.cx.model.scopes.overloads[inherited].all.clone() {
            let is_hidden = match overload {
                Overload::Function(id) => {
                    let function = self.cx.model.program.functions[id];
                    !matches!(self.find_redeclared_function(&function), Ok(None))
                }
                Overload::Template(id) => {
                    let pattern = self.cx.model.templates[id].declared;
                    !matches!(
                        self.find_earlier_template(name, pattern, |_| true),
                        Ok(None)
                    )
                }
            };
            if !is_hidden {
                self.cx.add_overload(name, overload);
            }
        }
    }

    /// Adds the functions of the set `imported` to the current scope's overloads of `name`, except
    /// for the functions that are there already.
    fn import_overloads(&mut self, name: Ident, imported: OverloadSetId) {
        let sets = &self.cx.model.scopes.overloads;
        let mut present = FxHashSet::default();
        if let Some(existing) = self.innermost_overload_set(name) {
            present.extend(sets[existing].all.iter().copied());
        }

        // Inside a template, only the overloads that precede the template are imported.
        for overload in sets[imported].visible_at(self.cx.definition_point()) {
            if present.insert(overload) {
                self.cx.add_overload(name, overload);
            }
        }
    }
}

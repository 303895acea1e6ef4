//! Resolves a name or a path to what it refers to, or reports why it cannot.
//!
//! A path is a list of segments. All but the last make up its *qualifier*, which is itself a path
//! and must name a scope. So a path is resolved from the left:
//!
//! ```text
//! N::S<4>::x    1. `N` is sought from the current position, and is a namespace.
//!               2. `S` is sought in `N`. It is a template, so `S<4>` is instantiated.
//!               3. `x` is sought among the members of that instance.
//! ```

use super::Resolution;
use crate::base::{Code, Diagnostic, Span, Symbol, limits};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, NameMeaning, ScopeId, TemplatedDecl,
};
use crate::syntax::ast::{Ident, Path};
use crate::types::{Object, Ty, TyKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves a name without a qualifier, and reports one that is unknown or ambiguous.
    pub fn resolve_name(
        &mut self,
        ident: Ident,
        filter: LookupFilter,
    ) -> CheckResult<Resolution<'a>> {
        let found = self.cx.lookup_unqualified(ident.name, filter);
        if let Some(entity) = self.check_lookup(ident, found)? {
            return Ok(Resolution::Declared(entity));
        }
        if let Some(builtin) = self.cx.lookup_unqualified_builtin(ident.name) {
            return Ok(Resolution::Builtin(builtin));
        }

        // A member of a `cbuffer` in a namespace is found even without the namespace's name.
        let buffers = &self.cx.model.buffers;
        if let Some(member) = buffers.member_in_namespace(ident.name, filter) {
            return Ok(Resolution::Declared(member));
        }
        self.cx.log_candidates(ident, None);
        Err(self.report_unknown_name(ident, filter))
    }

    /// Returns the entity that a lookup of `ident` has `found`, if any. It fails if the name is
    /// ambiguous, if its declaration had an error, or if lookups have searched too many namespaces.
    #[inline]
    fn check_lookup(
        &mut self,
        ident: Ident,
        found: Option<DeclaredName<'a>>,
    ) -> CheckResult<Option<Entity<'a>>> {
        if self.cx.model.scopes.is_over_search_limit() {
            return Err(self.report_search_limit(ident.span));
        }
        let Some(declared) = found else {
            return Ok(None);
        };

        self.cx.log_name(ident, NameMeaning::Refers(declared));
        match declared.entity {
            Entity::Invalid => Err(ErrorReported),
            Entity::Ambiguous(second) => Err(self.report_ambiguity(ident, declared.span, second)),
            entity => Ok(Some(entity)),
        }
    }

    /// Stops the search of the namespaces that `using` imports, and reports why the first time.
    #[cold]
    fn report_search_limit(&mut self, span: Span) -> ErrorReported {
        let was_searching = self.cx.model.scopes.stop_searching_imports();
        if was_searching {
            self.cx.report(limits::NAMESPACES_SEARCHED.exceeded(span));
        }
        ErrorReported
    }

    /// Reports that `ident` may mean the declaration at `first` or the one at `second`.
    #[cold]
    fn report_ambiguity(&mut self, ident: Ident, first: Span, second: Span) -> ErrorReported {
        let message = format!("`{}` has two meanings here", &self.cx.symbols[ident.name]);
        let error = Diagnostic::error(Code::AmbiguousName, ident.span, message)
            .related(first, "one")
            .related(second, "the other")
            .help("write its namespace before it");
        self.cx.report(error)
    }

    /// Resolves a path to what its last segment names. The caller applies that segment's template
    /// arguments, unless it is a variable template.
    pub fn resolve_path(
        &mut self,
        path: &Path<'a>,
        filter: LookupFilter,
    ) -> CheckResult<Resolution<'a>> {
        if let Some(ident) = path.as_plain() {
            return self.resolve_name(ident, filter);
        }
        let resolution = self.resolve_last_segment(path, filter)?;

        if filter == LookupFilter::Anything
            && let Resolution::Declared(Entity::Template(id)) = resolution
            && let TemplatedDecl::Variable(..) = self.cx.model.templates[id].declared.templated
            && let Some(args) = path.args()
        {
            let instance = self.instantiate_variable(id, args, path.span())?;
            return Ok(Resolution::Declared(instance));
        }
        Ok(resolution)
    }

    /// Resolves a path's qualifier, and then its last name, without that name's template arguments.
    fn resolve_last_segment(
        &mut self,
        path: &Path<'a>,
        mut filter: LookupFilter,
    ) -> CheckResult<Resolution<'a>> {
        let ident = path.ident;

        // A header may add to `vk`, so its built-in names come after the declared ones.
        if let [qualifier] = path.qualifiers()
            && &self.cx.symbols[qualifier.ident.name] == "vk"
            && !self.hides_vulkan_builtin(qualifier.ident.name, ident.name)
        {
            return self.resolve_vulkan_builtin(path);
        }

        if path.args().is_some() {
            filter = LookupFilter::Template;
        }
        let Some(scope) = self.resolve_qualifier(path)? else {
            return self.resolve_name(ident, filter);
        };

        let found = self.cx.lookup_qualified(scope, ident.name, filter);
        if let Some(entity) = self.check_lookup(ident, found)? {
            return Ok(Resolution::Declared(entity));
        }
        if scope == GLOBAL_SCOPE
            && let Some(builtin) = self.cx.lookup_builtin(ident.name)
        {
            return Ok(Resolution::Builtin(builtin));
        }
        self.cx.log_candidates(ident, Some(scope));
        Err(self.cx.report_unknown_qualified_name(path, scope))
    }

    /// Whether the source declares `name` in a namespace `vk`, or declares `vk` as a type.
    fn hides_vulkan_builtin(&mut self, vk: Symbol, name: Symbol) -> bool {
        let cx = &mut *self.cx;
        let Some(declared) = cx.lookup_unqualified(vk, LookupFilter::TypeOrNamespace) else {
            return false;
        };
        let Entity::Namespace(scope) = declared.entity else {
            return true;
        };
        let member = cx.lookup_qualified(scope, name, LookupFilter::Anything);
        member.is_some()
    }

    /// Resolves `vk::name` among the built-in names. An unknown one is reported as unsupported.
    fn resolve_vulkan_builtin(&mut self, path: &Path<'a>) -> CheckResult<Resolution<'a>> {
        let name = path.ident.name;
        if let Some(builtin) = self.cx.lookup_vulkan_builtin(name) {
            return Ok(Resolution::Builtin(builtin));
        }
        let feature = format!("`vk::{}`", &self.cx.symbols[name]);
        self.cx.fail(Diagnostic::unsupported(path.span(), feature))
    }

    /// Returns the scope that all but the last segment of a path name, or `None` if the path has no
    /// `::`.
    pub fn resolve_qualifier(&mut self, path: &Path<'a>) -> CheckResult<Option<ScopeId>> {
        match path.outer(self.cx.bump) {
            Some(qualifier) => Ok(Some(self.resolve_scope(&qualifier)?)),
            None if path.rest().global => Ok(Some(GLOBAL_SCOPE)),
            None => Ok(None),
        }
    }

    /// Returns the scope of the namespace, the struct or the enum that a whole path names.
    pub fn resolve_scope(&mut self, path: &Path<'a>) -> CheckResult<ScopeId> {
        self.cx.declare_dx_namespace_if_named(path.ident.name);
        let resolution = self.resolve_path(path, LookupFilter::TypeOrNamespace)?;
        if let Resolution::Declared(Entity::Namespace(scope)) = resolution {
            return Ok(scope);
        }

        let qualified = self.resolution_as_type(resolution, path.last())?;
        if qualified.is_reference {
            self.cx
                .refuse_in_substitution(path.span(), "a reference before `::`")?;
        }
        let ty = qualified.ty;
        match self.types().kind(ty) {
            TyKind::Struct(_) => self.struct_scope(ty, path.span()),
            TyKind::Enum(_) => Ok(self.cx.model.enum_scopes[&ty]),
            TyKind::Object(Object::Hit) => {
                let scope = self.cx.model.builtins.hit_object_scope;
                Ok(scope.expect("the type is declared with its scope"))
            }
            _ => {
                let name = self.cx.model.type_name(ty);
                let message = format!("`{name}` has no members to name with `::`");
                self.cx.error(Code::NotAScope, path.span(), message)
            }
        }
    }

    /// Returns the scope of a struct's members, and instantiates the struct if need be. It fails if
    /// the definition has not begun.
    pub fn struct_scope(&mut self, ty: Ty, span: Span) -> CheckResult<ScopeId> {
        self.instantiate_struct(ty, span)?;
        if let Some(id) = self.types().as_struct(ty)
            && let Some(scope) = self.cx.model.records[id].scope
        {
            return Ok(scope);
        }

        // A struct without a scope is incomplete, and this reports it.
        self.require_complete(ty, span)?;
        Err(ErrorReported)
    }
}

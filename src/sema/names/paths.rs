//! Resolves a name or a path such as `N::S<4>::x` to what it refers to, or reports why it cannot.

use super::Resolution;
use crate::base::{Code, Diagnostic, Span, limits};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, ScopeId, TemplatedDecl,
};
use crate::syntax::ast::{Ident, Path};
use crate::types::{Ty, TyKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Resolves a name without a qualifier, and reports one that is unknown or ambiguous.
    pub fn resolve_name(
        &mut self,
        ident: Ident,
        filter: LookupFilter,
    ) -> CheckResult<Resolution<'a>> {
        let found = self.cx.lookup_unqualified(ident.name, filter);
        let resolution = self.accept(ident, found)?.or_else(|| {
            self.cx
                .lookup_unqualified_builtin(ident.name)
                .map(Resolution::Builtin)
        });
        let resolution = resolution.or_else(|| {
            self.cx
                .model
                .buffers
                .member_in_namespace(ident.name, filter)
                .map(Resolution::Declared)
        });
        resolution.ok_or_else(|| self.report_unknown_name(ident, filter))
    }

    /// What a search of the scopes has found, unless it cannot be used.
    #[inline]
    fn accept(
        &mut self,
        ident: Ident,
        found: Option<DeclaredName<'a>>,
    ) -> CheckResult<Option<Resolution<'a>>> {
        match found {
            _ if self.cx.model.scopes.is_over_search_limit() => {
                match self.cx.model.scopes.stop_searching_imports() {
                    true => self
                        .cx
                        .fail(limits::NAMESPACES_SEARCHED.exceeded(ident.span)),
                    false => Err(ErrorReported),
                }
            }
            Some(DeclaredName {
                entity: Entity::Invalid,
                ..
            }) => Err(ErrorReported),
            Some(DeclaredName {
                entity: Entity::Ambiguous(rival),
                span,
            }) => Err(self.ambiguous_name(ident, [span, rival])),
            _ => Ok(found.map(|declared| Resolution::Declared(declared.entity))),
        }
    }

    #[cold]
    fn ambiguous_name(&mut self, ident: Ident, [first, second]: [Span; 2]) -> ErrorReported {
        let message = format!("`{}` has two meanings here", &self.cx.symbols[ident.name]);
        let fault = Diagnostic::error(Code::AmbiguousName, ident.span, message);
        self.cx.report(
            fault
                .related(first, "one")
                .related(second, "the other")
                .help("write its namespace before it"),
        )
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
        match (self.last_segment(path, filter)?, path.args()) {
            (Resolution::Declared(Entity::Template(id)), Some(args))
                if filter == LookupFilter::Anything
                    && matches!(
                        self.cx.model.templates[id].declared.templated,
                        TemplatedDecl::Variable(..)
                    ) =>
            {
                self.instantiate_variable(id, args, path.span())
                    .map(Resolution::Declared)
            }
            (resolution, _) => Ok(resolution),
        }
    }

    fn last_segment(
        &mut self,
        path: &Path<'a>,
        filter: LookupFilter,
    ) -> CheckResult<Resolution<'a>> {
        let ident = path.ident;
        // A header may add to `vk`, so the built-in names come after the declared ones.
        if let [only] = path.qualifiers()
            && &self.cx.symbols[only.ident.name] == "vk"
        {
            let declared = match self
                .cx
                .lookup_unqualified(only.ident.name, LookupFilter::TypeOrNamespace)
                .map(|found| found.entity)
            {
                Some(Entity::Namespace(scope)) => self
                    .cx
                    .lookup_qualified(scope, ident.name, LookupFilter::Anything)
                    .is_some(),
                other => other.is_some(),
            };
            if !declared {
                return match self.cx.lookup_vulkan_builtin(ident.name) {
                    Some(builtin) => Ok(Resolution::Builtin(builtin)),
                    None => self.cx.fail(Diagnostic::unsupported(
                        path.span(),
                        format_args!("`vk::{}`", &self.cx.symbols[ident.name]),
                    )),
                };
            }
        }
        let narrowed = if path.args().is_some() {
            LookupFilter::Template
        } else {
            filter
        };
        let Some(scope) = self.resolve_qualifier(path)? else {
            return self.resolve_name(ident, narrowed);
        };
        let found = self.cx.lookup_qualified(scope, ident.name, narrowed);
        match self.accept(ident, found)? {
            Some(resolution) => Ok(resolution),
            None => match self
                .cx
                .lookup_builtin(ident.name)
                .filter(|_| scope == GLOBAL_SCOPE)
            {
                Some(builtin) => Ok(Resolution::Builtin(builtin)),
                None => Err(self.cx.report_unknown_qualified_name(path, scope)),
            },
        }
    }

    /// Returns the scope that all but the last segment of a path name, or `None` if the path has no
    /// `::`.
    pub fn resolve_qualifier(&mut self, path: &Path<'a>) -> CheckResult<Option<ScopeId>> {
        let Some(outer) = path.outer(self.cx.bump) else {
            return Ok(path.rest().global.then_some(GLOBAL_SCOPE));
        };
        self.resolve_scope(&outer).map(Some)
    }

    /// Returns the scope of the namespace, the struct or the enum that a whole path names.
    pub fn resolve_scope(&mut self, path: &Path<'a>) -> CheckResult<ScopeId> {
        let resolution = self.resolve_path(path, LookupFilter::TypeOrNamespace)?;
        if let Resolution::Declared(Entity::Namespace(scope)) = resolution {
            return Ok(scope);
        }
        let ty = self.resolution_as_type(resolution, path.last())?.ty;
        match self.types().kind(ty) {
            TyKind::Struct(_) => self.struct_scope(ty, path.span()),
            TyKind::Enum(_) => Ok(self.cx.model.enum_scopes[&ty]),
            _ => self.cx.error(
                Code::NotAScope,
                path.span(),
                format!(
                    "`{}` has no members to name with `::`",
                    self.cx.model.type_name(ty)
                ),
            ),
        }
    }

    /// Returns the scope of a struct's members, and instantiates the struct if need be. It fails if
    /// the definition has not begun.
    pub fn struct_scope(&mut self, ty: Ty, span: Span) -> CheckResult<ScopeId> {
        self.instantiate_struct(ty, span)?;
        match self
            .types()
            .as_struct(ty)
            .and_then(|id| self.cx.model.records[id].scope)
        {
            Some(scope) => Ok(scope),
            None => self.require_complete(ty, span).and(Err(ErrorReported)),
        }
    }
}

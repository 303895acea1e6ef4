//! Sends each kind of declaration to its check, and handles namespaces, aliases and assertions.

use rustc_hash::FxHashSet;

use super::DeclChecker;
use super::locals::LocalSite;
use super::rules::DeclarationKind;
use crate::base::{Code, Span};
use crate::builtins::attributes::Sites;
use crate::sema::bodies::Statements;
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::model::{DeclaredName, Entity, LookupFilter};
use crate::sema::names::Resolution;
use crate::sema::tree::ExprKind;
use crate::syntax::ast::{self, DeclKind, Ident};
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the declarations of a file, a namespace or a `cbuffer`. After each, it checks the
    /// bodies that the declaration has queued.
    pub fn check_namespace_members(&mut self, members: &[&'a ast::Decl<'a>]) {
        for member in members {
            // Each error is reported where it is found, and the next declaration is checked all the
            // same.
            let _: CheckResult<()> = self.check_declaration(member);
            self.check_queued_bodies();
        }
    }

    /// Checks a declaration in a function. The statements that initialize its variables are
    /// appended to `out`.
    pub fn check_local_declaration(
        &mut self,
        declaration: &'a ast::Decl<'a>,
        site: &mut LocalSite,
        out: &mut Statements<'a>,
    ) -> CheckResult<()> {
        match declaration.kind {
            DeclKind::Variables(written, declarators) => {
                self.check_local_attributes(declaration.attributes);
                self.declare_local_variables(written, declarators, site, out)
            }
            DeclKind::Function(function) => {
                self.declare_local_prototype(function, declaration.attributes)
            }
            _ => self.check_declaration(declaration),
        }
    }

    /// Checks a declaration of any kind, and enters it in the current scope.
    pub(super) fn check_declaration(&mut self, declaration: &'a ast::Decl<'a>) -> CheckResult<()> {
        let span = declaration.span;
        match declaration.kind {
            DeclKind::Variables(written, declarators)
                if let Some(outcome) = self.try_declare_subobjects(written, declarators) =>
            {
                outcome
            }
            DeclKind::Variables(written, declarators) => {
                let attributes = self.check_attributes(declaration.attributes, Sites::GLOBAL);
                self.declare_global_variables(written, declarators, attributes)
            }
            DeclKind::Typedef(written, declarators) => {
                self.typedef(written, declarators, declaration.attributes)
            }
            DeclKind::Function(function) => {
                let id = self.declare_function(function, declaration.attributes)?;
                self.check_pending_body(id);
                Ok(())
            }
            DeclKind::Buffer(buffer) => self.declare_buffer_block(buffer, declaration.attributes),
            DeclKind::Namespace(name, members) => self.namespace(name, members),
            DeclKind::Template(params, inner) => {
                self.check_template_declaration(params, inner, declaration.attributes, span)
            }
            // A template is instantiated where it is used, so asking for an instance changes
            // nothing.
            DeclKind::Instantiation | DeclKind::Empty => Ok(()),
            DeclKind::UsingNamespace(path) => {
                let (import, importer) = (self.resolve_scope(path)?, self.cx.position.scope);
                if !self.cx.model.scopes[import].is_namespace {
                    return self.cx.error(
                        Code::NotAScope,
                        path.span(),
                        "this is a type, not a namespace",
                    );
                }
                if self.cx.in_function() {
                    self.cx.position.scope = self.cx.model.scopes.create(importer);
                }
                self.cx.model.scopes.import(self.cx.position.scope, import);
                Ok(())
            }
            DeclKind::Using(path) => self.using(path),
            DeclKind::StaticAssert(args) => self.static_assertion(args, span),
            DeclKind::Conversion => self.cx.error(
                Code::InvalidDeclaration,
                span,
                "HLSL has no conversion operators",
            ),
            DeclKind::Error => Err(ErrorReported),
        }
    }

    fn namespace(&mut self, name: Option<Ident>, members: &[&'a ast::Decl<'a>]) -> CheckResult<()> {
        let parent = self.cx.position.scope;
        let scope = match name.and_then(|name| {
            self.cx
                .model
                .scopes
                .declared_in(parent, name.name, LookupFilter::TypeOrNamespace)
        }) {
            Some(DeclaredName {
                entity: Entity::Namespace(reopened),
                ..
            }) => reopened,
            _ => {
                let scope = self.cx.model.scopes.create(parent);
                (
                    self.cx.model.scopes[scope].name,
                    self.cx.model.scopes[scope].is_namespace,
                ) = (name.map(|name| name.name), true);
                match name {
                    Some(name) => self.cx.declare_name(name, Entity::Namespace(scope)),
                    None => self.cx.model.scopes.import(parent, scope),
                }
                scope
            }
        };
        self.in_scope(scope, |this| this.check_namespace_members(members));
        Ok(())
    }

    fn using(&mut self, path: &ast::Path<'a>) -> CheckResult<()> {
        let ident = path.ident;
        match self.resolve_path(path, LookupFilter::Anything)? {
            Resolution::Declared(Entity::Functions(set)) => {
                let here = self
                    .cx
                    .lookup_innermost(ident.name, LookupFilter::Template)
                    .and_then(DeclaredName::functions);
                let mut known: FxHashSet<_> = here
                    .iter()
                    .flat_map(|&here| self.cx.model.scopes.overloads[here].all.clone())
                    .collect();
                for overload in
                    self.cx.model.scopes.overloads[set].visible_at(self.cx.definition_point())
                {
                    if known.insert(overload) {
                        self.cx.add_overload(ident, overload);
                    }
                }
            }
            Resolution::Declared(entity) => {
                let earlier = self.cx.bind_name(
                    ident.name,
                    DeclaredName {
                        entity,
                        span: ident.span,
                    },
                );
                if let Some(earlier) = earlier.filter(|earlier| !earlier.entity.agrees_with(entity))
                {
                    return Err(self.cx.report_redefinition(ident, earlier));
                }
            }
            Resolution::Builtin(_) => {}
        }
        Ok(())
    }

    fn typedef(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &[ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        self.validate_specifiers(written, DeclarationKind::Typedef);
        let base = self.resolve_type_lazily(written);
        base.inspect(|base| self.check_type_attributes(base.ty, attributes, Sites::OTHER))
            .ok();
        for declarator in declarators {
            let name = self
                .cx
                .require_plain_name(declarator.name.ok_or(ErrorReported)?)?;
            let aliased = base
                .and_then(|base| self.apply_dimensions(base, declarator.dimensions))
                .unwrap_or(Ty::ERROR.into());
            self.name_anonymous_struct(aliased.ty, name);
            let earlier = self
                .cx
                .lookup_innermost(name.name, LookupFilter::TypeOrNamespace);
            if !matches!(earlier, Some(DeclaredName { entity: Entity::Type(same), .. }) if same.ty == aliased.ty)
            {
                self.cx.declare_name(name, Entity::Type(aliased));
            }
        }
        base.map(drop)
    }

    fn static_assertion(&mut self, args: &[&'a ast::Expr<'a>], span: Span) -> CheckResult<()> {
        let (test, message) = match args {
            [test] => (test, String::new()),
            [test, message]
                if let ExprKind::Text(text) =
                    self.expressions().check_expression(message)?.kind =>
            {
                (test, format!(": {text}"))
            }
            _ => {
                return self.cx.error(
                    Code::StaticAssertion,
                    span,
                    "`_Static_assert` takes a condition and a string",
                );
            }
        };
        match self
            .expressions()
            .check_constant_integer(test, "an asserted condition")?
        {
            0 => self.cx.error(
                Code::StaticAssertion,
                test.span,
                format!("static assertion failed{message}"),
            ),
            _ => Ok(()),
        }
    }
}

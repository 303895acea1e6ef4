//! Sends each kind of declaration to its check, and handles namespaces, aliases and assertions.

use rustc_hash::FxHashSet;

use super::names::Meaning;
use super::rules::Declaration;
use super::scopes::{Declared, Entity, Wanted};
use super::statements::Statements;
use super::tree::ExprKind;
use super::{Checked, Checker, Reported};
use crate::base::{Code, Span};
use crate::builtins::attributes::Sites;
use crate::syntax::ast::{self, DeclKind, Ident};
use crate::types::Ty;

impl<'a> Checker<'a, '_> {
    pub(super) fn namespace_members(&mut self, members: &[&'a ast::Decl<'a>]) {
        for member in members {
            // Each error is reported where it is found, and the next declaration is checked all the same.
            let _: Checked<()> = self.declaration(member);
            self.check_wanted_bodies();
        }
    }

    pub(super) fn local_declaration(
        &mut self,
        declaration: &'a ast::Decl<'a>,
        out: &mut Statements<'a>,
    ) -> Checked<()> {
        match declaration.kind {
            DeclKind::Variables(written, declarators) => {
                self.local_attributes(declaration.attributes);
                self.local_variables(written, declarators, out)
            }
            DeclKind::Function(function) => self.local_prototype(function, declaration.attributes),
            _ => self.declaration(declaration),
        }
    }

    pub(super) fn declaration(&mut self, declaration: &'a ast::Decl<'a>) -> Checked<()> {
        let span = declaration.span;
        match declaration.kind {
            DeclKind::Variables(written, declarators)
                if let Some(outcome) = self.subobjects(written, declarators) =>
            {
                outcome
            }
            DeclKind::Variables(written, declarators) => {
                let attributes = self.attributes(declaration.attributes, Sites::GLOBAL);
                self.global_variables(written, declarators, attributes)
            }
            DeclKind::Typedef(written, declarators) => {
                self.typedef(written, declarators, declaration.attributes)
            }
            DeclKind::Function(function) => {
                let id = self.declare_function(function, declaration.attributes)?;
                self.define_function(id);
                Ok(())
            }
            DeclKind::Buffer(buffer) => self.buffer_block(buffer, declaration.attributes),
            DeclKind::Namespace(name, members) => self.namespace(name, members),
            DeclKind::Template(params, inner) => {
                self.template(params, inner, declaration.attributes, span)
            }
            // A template is instantiated where it is used, so asking for an instance changes nothing.
            DeclKind::Instantiation | DeclKind::Empty => Ok(()),
            DeclKind::UsingNamespace(path) => {
                let (import, importer) = (self.scope_named(path)?, self.scopes.position.scope);
                if !self.scopes[import].is_namespace {
                    return self.error(
                        Code::NotAScope,
                        path.span(),
                        "this is a type, not a namespace",
                    );
                }
                if self.scopes.in_function() {
                    self.scopes.position.scope = self.scopes.create(importer);
                }
                self.scopes.import(self.scopes.position.scope, import);
                Ok(())
            }
            DeclKind::Using(path) => self.using(path),
            DeclKind::StaticAssert(args) => self.static_assertion(args, span),
            DeclKind::Conversion => self.error(
                Code::InvalidDeclaration,
                span,
                "HLSL has no conversion operators",
            ),
            DeclKind::Error => Err(Reported),
        }
    }

    fn namespace(&mut self, name: Option<Ident>, members: &[&'a ast::Decl<'a>]) -> Checked<()> {
        let parent = self.scopes.position.scope;
        let scope = match name
            .and_then(|name| self.scopes.own(parent, name.name, Wanted::TypeOrNamespace))
        {
            Some(Declared {
                entity: Entity::Namespace(reopened),
                ..
            }) => reopened,
            _ => {
                let scope = self.scopes.create(parent);
                (self.scopes[scope].name, self.scopes[scope].is_namespace) =
                    (name.map(|name| name.name), true);
                match name {
                    Some(name) => self.declare(name, Entity::Namespace(scope)),
                    None => self.scopes.import(parent, scope),
                }
                scope
            }
        };
        self.in_scope(scope, |this| this.namespace_members(members));
        Ok(())
    }

    fn using(&mut self, path: &ast::Path<'a>) -> Checked<()> {
        let ident = path.ident;
        match self.path(path, Wanted::Anything)? {
            Meaning::Declared(Entity::Functions(set)) => {
                let here = self
                    .scopes
                    .here(ident.name, Wanted::Template)
                    .and_then(Declared::functions);
                let mut known: FxHashSet<_> = here
                    .iter()
                    .flat_map(|&here| self.scopes.overloads[here].all.clone())
                    .collect();
                for overload in self.scopes.overloads[set].as_of(self.scopes.horizon()) {
                    if known.insert(overload) {
                        self.add_overload(ident, overload);
                    }
                }
            }
            Meaning::Declared(entity) => {
                let earlier = self.scopes.declare(
                    ident.name,
                    Declared {
                        entity,
                        span: ident.span,
                    },
                );
                if let Some(earlier) = earlier.filter(|earlier| !earlier.entity.agrees_with(entity))
                {
                    return Err(self.redefinition(ident, earlier));
                }
            }
            Meaning::Builtin(_) => {}
        }
        Ok(())
    }

    fn typedef(
        &mut self,
        written: &ast::Type<'a>,
        declarators: &[ast::Declarator<'a>],
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<()> {
        self.check_specifiers(written, Declaration::Typedef);
        let base = self.resolve_type_lazily(written);
        base.inspect(|base| self.type_attributes(base.ty, attributes, Sites::OTHER))
            .ok();
        for declarator in declarators {
            let name = self.plain_name(declarator.name.ok_or(Reported)?)?;
            let aliased = base
                .and_then(|base| self.with_dimensions(base, declarator.dimensions))
                .unwrap_or(Ty::ERROR.into());
            self.name_anonymous(aliased.ty, name);
            let earlier = self.scopes.here(name.name, Wanted::TypeOrNamespace);
            if !matches!(earlier, Some(Declared { entity: Entity::Type(same), .. }) if same.ty == aliased.ty)
            {
                self.declare(name, Entity::Type(aliased));
            }
        }
        base.map(drop)
    }

    fn static_assertion(&mut self, args: &[&'a ast::Expr<'a>], span: Span) -> Checked<()> {
        let (test, message) = match args {
            [test] => (test, String::new()),
            [test, message] if let ExprKind::Text(text) = self.expression(message)?.kind => {
                (test, format!(": {text}"))
            }
            _ => {
                return self.error(
                    Code::StaticAssertion,
                    span,
                    "`_Static_assert` takes a condition and a string",
                );
            }
        };
        match self.constant_integer(test, "an asserted condition")? {
            0 => self.error(
                Code::StaticAssertion,
                test.span,
                format!("static assertion failed{message}"),
            ),
            _ => Ok(()),
        }
    }
}

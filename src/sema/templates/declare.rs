//! Tells what a declaration that starts with `template <…>` declares, and enters it in the model.
//!
//! Each `template <…>` is a *header*. What the declaration means depends on its headers and on the
//! form of the declared name:
//!
//! ```text
//! template <class T> struct Box { … };               a new template, or a redeclaration
//! template <class T> struct Box<T[2]> { … };         a specialization of a struct or a variable
//! template <> int f<int>(int x) { … }                an explicit specialization of a function
//! template <> int Box<int>::count = 1;               a static or a struct of one instance
//! template <class U> void Plain::put(U u) { … }      the definition of a member template
//! template <class T> T Box<T>::get() { … }           an out-of-line member of a struct template
//!
//! template <class T> template <class U> void Box<T>::put(U u) { … }    both of the last two
//! template <> template <class U> void Box<int>::put(U u) { … }         for one instance only
//! ```
//!
//! A template's own syntax, its *pattern*, is only stored here. It is checked when an instance is
//! made. A *site* is the surroundings of a declaration: its scope, and any earlier headers.

use super::redeclarations::are_same_kind_of_template;
use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    Entity, LookupFilter, PendingStruct, ScopeId, TemplatePattern, TemplateSite, TemplatedDecl,
};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, DeclKind, TemplateParam, TypeKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the declaration `template <params> inner`. `outer_attributes` are the attributes that
    /// stand before the keyword.
    pub fn check_template_declaration(
        &mut self,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> CheckResult<()> {
        // `std::is_same` is declared in every version.
        let is_in_std =
            matches!(self.cx.namespace_names()[..], [only] if &self.cx.symbols[only] == "std");
        if !is_in_std {
            self.cx.require_2021("templates", span)?;
        }
        let site = TemplateSite {
            scope: self.cx.position.scope,
            definition_point: self.cx.definition_point(),
            headers: &[],
            is_specialization: false,
            attributes: outer_attributes,
        };
        let result = self.check_template_header(site, params, inner, span);

        // What is declared from here on comes after this template's point of definition.
        self.cx.model.scopes.template_count += 1;
        result
    }

    /// Checks one header, `template <params>`, and the declaration `inner` after it, which may
    /// start with another header. `site` has the headers before this one.
    pub(super) fn check_template_header(
        &mut self,
        site: TemplateSite<'a>,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        span: Span,
    ) -> CheckResult<()> {
        let (templated, name) = self.find_templated_decl(inner, site.attributes, span)?;
        // The scope where the declaration is written, with the earlier headers' parameters in
        // sight.
        let lexical_scope = self.bind_headers(site, site.scope, span)?;
        let mut pattern = TemplatePattern {
            params,
            templated,
            scope: lexical_scope,
            definition_point: site.definition_point,
        };

        // In `template <class T> T Box<T>::get()`, the header belongs to the struct template.
        if !params.is_empty()
            && let Some(owner) = self.dependent_owner(pattern, name)
        {
            return self.in_scope(lexical_scope, |this| {
                this.add_out_of_line_member(&owner, site, pattern, inner)
            });
        }

        // Any other header that is not the last must be the `template <>` of one instance.
        if let DeclKind::Template(next_params, next_inner) = inner.kind {
            if !params.is_empty() {
                let message =
                    "no struct in the declared name has the parameters of this `template`";
                return self.cx.error(Code::TemplateArguments, span, message);
            }
            let site = TemplateSite {
                is_specialization: true,
                ..site
            };
            return self.check_template_header(site, next_params, next_inner, span);
        }

        // A qualified name is declared in the scope that it names, and its pattern sees that scope.
        let qualifier = self.in_scope(lexical_scope, |this| this.resolve_qualifier(name))?;
        let owner = qualifier.unwrap_or(site.scope);
        pattern.scope = self.bind_headers(site, owner, span)?;
        self.in_scope(owner, |this| {
            this.declare_templated(site, pattern, name, qualifier)
        })
    }

    /// Declares what follows the last header, in the current scope. `qualifier` is that same scope
    /// if `name` is qualified.
    fn declare_templated(
        &mut self,
        site: TemplateSite<'a>,
        pattern: TemplatePattern<'a>,
        name: &ast::Path<'a>,
        qualifier: Option<ScopeId>,
    ) -> CheckResult<()> {
        if pattern.templated.specialization_args().is_some() {
            return self.add_specialization(name, qualifier, pattern);
        }

        let has_empty_header = pattern.params.is_empty();
        match (pattern.templated, qualifier) {
            (TemplatedDecl::Function(function, attributes), _) if has_empty_header => {
                self.specialize_function(function, attributes)
            }
            (TemplatedDecl::Function(..), _) if name.args().is_some() => {
                let message =
                    "a function template cannot be partially specialized; overload it instead";
                self.cx.error(Code::TemplateArguments, name.span(), message)
            }
            (TemplatedDecl::Variable(ty, declarator), Some(owner)) if has_empty_header => {
                // A later definition for all instances must leave this one alone.
                let specialized = &mut self.cx.model.templates.specialized_statics;
                specialized.insert((owner, name.ident.name));
                self.define_static_of_instance(ty, declarator, owner)
            }
            (TemplatedDecl::Struct(written), Some(owner)) if has_empty_header => {
                let id = self.find_unchecked_nested_struct(owner, name)?;
                self.cx.model.records[id].pending =
                    Some(PendingStruct::out_of_line(written, owner));
                Ok(())
            }
            (_, Some(_)) => self.define_member_template(name.ident, pattern, site),
            (_, None) => self.declare_template(name.ident, pattern),
        }
    }

    /// Returns what follows the last header of a declaration, and its name. It refuses the kinds of
    /// declaration that cannot be templates.
    fn find_templated_decl(
        &mut self,
        mut declaration: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> CheckResult<(TemplatedDecl<'a>, &'a ast::Path<'a>)> {
        while let DeclKind::Template(_, inner) = declaration.kind {
            declaration = inner;
        }

        match declaration.kind {
            DeclKind::Function(function) => {
                // Attributes may stand after the headers or before them.
                let mut attributes = declaration.attributes;
                if attributes.is_empty() {
                    attributes = outer_attributes;
                }
                Ok((
                    TemplatedDecl::Function(function, attributes),
                    &function.name,
                ))
            }
            // A struct's declaration is parsed as a declaration of no variables.
            DeclKind::Variables(ty, [])
                if let TypeKind::Struct(record) = ty.kind
                    && let Some(name) = &record.name =>
            {
                Ok((TemplatedDecl::Struct(record), name))
            }
            DeclKind::Typedef(ty, [declarator])
                if let Some(name) = declarator.name
                    && name.as_plain().is_some() =>
            {
                Ok((TemplatedDecl::Alias(ty, declarator.dimensions), name))
            }
            DeclKind::Variables(ty, _) if self.is_concept(ty) => {
                let error = Diagnostic::error(Code::ForeignSyntax, ty.span, "HLSL has no concepts");
                self.cx
                    .fail(error.help("write a `static const bool` template"))
            }
            DeclKind::Variables(ty, [declarator]) if let Some(name) = declarator.name => {
                Ok((TemplatedDecl::Variable(ty, declarator), name))
            }
            DeclKind::Error => Err(ErrorReported),
            _ => {
                let feature =
                    "templates of anything but a function, a struct, an alias or a static";
                self.cx.fail(Diagnostic::unsupported(span, feature))
            }
        }
    }

    /// Whether a declaration's type is C++'s keyword `concept`.
    fn is_concept(&mut self, ty: &ast::Type<'a>) -> bool {
        ty.plain_name().is_some_and(|name| {
            &self.cx.symbols[name.name] == "concept" && !self.is_known_type_name(name)
        })
    }

    /// Adds an explicit or partial specialization to the struct or variable template `name`.
    fn add_specialization(
        &mut self,
        name: &ast::Path<'a>,
        qualifier: Option<ScopeId>,
        pattern: TemplatePattern<'a>,
    ) -> CheckResult<()> {
        let filter = LookupFilter::Template;
        let entity = match qualifier {
            Some(owner) => {
                let found = self.cx.lookup_qualified(owner, name.ident.name, filter);
                found.map(|found| found.entity)
            }
            None => match self.resolve_name(name.ident, filter)? {
                Resolution::Declared(entity) => Some(entity),
                Resolution::Builtin(_) => None,
            },
        };
        let Some(Entity::Template(id)) = entity else {
            let message = "this is not a struct template";
            return self.cx.error(Code::TemplateArguments, name.span(), message);
        };

        let primary = &mut self.cx.model.templates[id];
        if !are_same_kind_of_template(primary.declared, pattern) {
            let message = "this specializes another kind of template";
            return self.cx.error(Code::TemplateArguments, name.span(), message);
        }
        primary.specializations.push(pattern);
        Ok(())
    }
}

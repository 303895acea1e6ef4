//! Enters a `template <…>` declaration in the model: a new template, a redeclaration, a
//! specialization, or the definition of a member.

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    Entity, LookupFilter, Overload, ScopeId, Template, TemplateId, TemplatePattern, TemplateSite,
    TemplatedDecl,
};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, DeclKind, Ident, TemplateParam, TypeKind};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks a declaration that starts with `template <params>`.
    pub fn check_template_declaration(
        &mut self,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> CheckResult<()> {
        self.cx.require_2021("templates", span)?;
        let site = TemplateSite {
            scope: self.cx.position.scope,
            definition_point: self.cx.definition_point(),
            headers: &[],
            is_specialization: false,
            attributes: outer_attributes,
        };
        let outcome = self.check_template_header(site, params, inner, span);
        self.cx.model.scopes.template_count += 1;
        outcome
    }

    /// What follows the last `template <…>` of a declaration, and its name.
    fn subject(
        &mut self,
        mut declaration: &'a ast::Decl<'a>,
        outer_attributes: &'a [ast::Attribute<'a>],
        span: Span,
    ) -> CheckResult<(TemplatedDecl<'a>, &'a ast::Path<'a>)> {
        while let DeclKind::Template(_, inner) = declaration.kind {
            declaration = inner;
        }
        let attributes = if declaration.attributes.is_empty() {
            outer_attributes
        } else {
            declaration.attributes
        };
        match declaration.kind {
            DeclKind::Function(function) => Ok((
                TemplatedDecl::Function(function, attributes),
                &function.name,
            )),
            DeclKind::Variables(
                ast::Type {
                    kind:
                        TypeKind::Struct(
                            record @ ast::Struct {
                                name: Some(name), ..
                            },
                        ),
                    ..
                },
                [],
            ) => Ok((TemplatedDecl::Struct(record), name)),
            DeclKind::Typedef(
                ty,
                [
                    ast::Declarator {
                        name: Some(name),
                        dimensions,
                        ..
                    },
                ],
            ) if name.as_plain().is_some() => Ok((TemplatedDecl::Alias(ty, dimensions), *name)),
            DeclKind::Variables(
                ty,
                [
                    declarator @ ast::Declarator {
                        name: Some(name), ..
                    },
                ],
            ) if name.as_plain().is_none() || ty.modifiers.contains(ast::Modifiers::STATIC) => {
                Ok((TemplatedDecl::Variable(ty, declarator), *name))
            }
            DeclKind::Error => Err(ErrorReported),
            _ => self.cx.fail(Diagnostic::unsupported(
                span,
                "templates of anything but a function, a struct, an alias or a static",
            )),
        }
    }

    /// Handles one `template <params>` and the declaration after it, which may start with another.
    pub(super) fn check_template_header(
        &mut self,
        site: TemplateSite<'a>,
        params: &'a [TemplateParam<'a>],
        inner: &'a ast::Decl<'a>,
        span: Span,
    ) -> CheckResult<()> {
        let (templated, path) = self.subject(inner, site.attributes, span)?;
        let lexical = self.bind_headers(site, site.scope, span)?;
        let pattern = TemplatePattern {
            params,
            templated,
            scope: lexical,
            definition_point: site.definition_point,
        };
        if !params.is_empty()
            && let Some(owner) = self.dependent_owner(pattern, path)
        {
            return self.in_scope(lexical, |this| {
                this.add_out_of_line_member(&owner, site, pattern, inner)
            });
        }
        if let DeclKind::Template(inner_params, innermost) = inner.kind {
            if !params.is_empty() {
                let message =
                    "no struct in the declared name has the parameters of this `template`";
                return self.cx.error(Code::TemplateArguments, span, message);
            }
            return self.check_template_header(
                TemplateSite {
                    is_specialization: true,
                    ..site
                },
                inner_params,
                innermost,
                span,
            );
        }
        let qualifier = self.in_scope(lexical, |this| this.resolve_qualifier(path))?;
        let owner = qualifier.unwrap_or(site.scope);
        let pattern = TemplatePattern {
            scope: self.bind_headers(site, owner, span)?,
            ..pattern
        };
        self.in_scope(owner, |this| match templated {
            _ if templated.specialization_args().is_some() => {
                this.add_specialization(path, qualifier, pattern)
            }
            TemplatedDecl::Function(function, attributes) if params.is_empty() => {
                this.specialize_function(function, attributes)
            }
            TemplatedDecl::Function(..) if path.args().is_some() => {
                let message =
                    "a function template cannot be partially specialized; overload it instead";
                this.cx.error(Code::TemplateArguments, path.span(), message)
            }
            TemplatedDecl::Variable(ty, declarator) if params.is_empty() && qualifier.is_some() => {
                this.cx
                    .model
                    .templates
                    .specialized_statics
                    .insert((owner, path.ident.name));
                this.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
                    this.define_static_member(variable, owner)
                })
            }
            _ if qualifier.is_some() => {
                this.define_member_template(path, pattern, site.is_specialization)
            }
            _ => this.declare_template(path.ident, pattern),
        })
    }

    fn add_specialization(
        &mut self,
        path: &ast::Path<'a>,
        qualifier: Option<ScopeId>,
        pattern: TemplatePattern<'a>,
    ) -> CheckResult<()> {
        let resolution = match qualifier {
            Some(owner) => self
                .cx
                .lookup_qualified(owner, path.ident.name, LookupFilter::Template)
                .map(|found| found.entity),
            None if let Resolution::Declared(entity) =
                self.resolve_name(path.ident, LookupFilter::Template)? =>
            {
                Some(entity)
            }
            None => None,
        };
        let Some(Entity::Template(id)) = resolution else {
            return self.cx.error(
                Code::TemplateArguments,
                path.span(),
                "this is not a struct template",
            );
        };
        if std::mem::discriminant(&pattern.templated)
            != std::mem::discriminant(&self.cx.model.templates[id].declared.templated)
        {
            return self.cx.error(
                Code::TemplateArguments,
                path.span(),
                "this specializes another kind of template",
            );
        }
        self.cx.model.templates[id].specializations.push(pattern);
        Ok(())
    }

    /// The template of the current scope that `pattern` declares again, among those that are
    /// `eligible`.
    fn earlier_template(
        &mut self,
        name: Ident,
        pattern: TemplatePattern<'a>,
        eligible: impl Fn(&Template) -> bool,
    ) -> CheckResult<Option<TemplateId>> {
        match self
            .cx
            .lookup_innermost(name.name, LookupFilter::Template)
            .map(|earlier| earlier.entity)
        {
            Some(Entity::Template(id)) => {
                let earlier = &self.cx.model.templates[id];
                let is_same_kind = std::mem::discriminant(&earlier.declared.templated)
                    == std::mem::discriminant(&pattern.templated)
                    && earlier.declared.params.len() == pattern.params.len();
                Ok((is_same_kind && eligible(earlier)).then_some(id))
            }
            Some(Entity::Functions(set)) => {
                let mut templates = self.cx.model.templates_among(set);
                self.cx.count_comparisons(templates.len(), name.span)?;
                templates.retain(|&id| eligible(&self.cx.model.templates[id]));
                self.cx.count_deductions(templates.len(), name.span)?;
                Ok(templates
                    .into_iter()
                    .find(|&id| self.redeclares_template(id, pattern)))
            }
            _ => Ok(None),
        }
    }

    /// Gives its body to a template that the current struct or namespace has declared.
    fn define_member_template(
        &mut self,
        path: &ast::Path<'a>,
        pattern: TemplatePattern<'a>,
        is_specialization: bool,
    ) -> CheckResult<()> {
        let Some(id) = self.earlier_template(path.ident, pattern, |_| true)? else {
            let message = format!(
                "no earlier template `{}` has this signature",
                &self.cx.symbols[path.ident.name]
            );
            return self
                .cx
                .error(Code::InvalidDeclaration, path.ident.span, message);
        };
        let template = &mut self.cx.model.templates[id];
        if is_specialization || template.defined.is_none() {
            template.defined = pattern.templated.has_body().then_some(pattern);
        }
        Ok(())
    }

    fn declare_template(&mut self, name: Ident, pattern: TemplatePattern<'a>) -> CheckResult<()> {
        let defined = pattern.templated.has_body().then_some(pattern);
        let is_eligible = |earlier: &Template| earlier.defined.is_none() || defined.is_none();
        if let Some(id) = self.earlier_template(name, pattern, is_eligible)? {
            let template = &mut self.cx.model.templates[id];
            template.defined = template.defined.or(defined);
            let count_defaults = |it: TemplatePattern| {
                it.params
                    .iter()
                    .filter(|param| param.default.is_some())
                    .count()
            };
            if count_defaults(template.declared) == 0 && count_defaults(pattern) > 0 {
                template.declared = pattern;
            }
            return Ok(());
        }
        let template = Template {
            name,
            declared: pattern,
            defined,
            specializations: Default::default(),
            signature: None,
        };
        let id = self.cx.model.templates.push(template);
        match pattern.templated {
            TemplatedDecl::Function(..) => _ = self.cx.add_overload(name, Overload::Template(id)),
            _ => self.cx.declare_name(name, Entity::Template(id)),
        }
        Ok(())
    }
}

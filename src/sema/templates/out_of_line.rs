//! Members of struct templates that are defined outside their struct.
//!
//! ```text
//! template <class T> struct Lanes       { int count(); };
//! template <class T> struct Lanes<T[2]> { int count(); };
//!
//! template <class T> int Lanes<T>::count()    { return 1; }    // of the primary template
//! template <class T> int Lanes<T[2]>::count() { return 2; }    // of the partial specialization
//! ```
//!
//! 1. The arguments after the struct's name say whether the member belongs to the primary template
//!    or to one of its partial specializations. The definition is stored with that one.
//! 2. The definition is *replayed* for each instance of it, whether the instance is made before or
//!    after. A replay binds the parameters of the first `template <…>` header to the instance's
//!    arguments.
//! 3. What is left after that header is an ordinary definition of a member. Or it starts with
//!    another header, and is declared like any other member template.

use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker, ErrorReported};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{
    Entity, LookupFilter, OutOfLineDefinition, PendingBody, PendingStruct, ScopeId,
    TemplateArgument, TemplateId, TemplatePattern, TemplateSite, TemplatedDecl, Term,
};
use crate::sema::names::Resolution;
use crate::syntax::ast::{self, DeclKind};
use crate::types::StructId;

/// The two scopes in which one replay defines a member.
#[derive(Clone, Copy)]
struct ReplayScopes {
    /// The scope of the struct instance that has the member.
    owner: ScopeId,
    /// A scope inside `owner` that binds the headers' parameters, by the names that the definition
    /// gives them. The definition is checked there.
    definition: ScopeId,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the outermost qualifier of a declared name that depends on the pattern's parameters.
    /// For `Box<T>::Inner::get` that is `Box<T>`.
    pub(super) fn dependent_owner(
        &mut self,
        pattern: TemplatePattern<'a>,
        name: &ast::Path<'a>,
    ) -> Option<ast::Path<'a>> {
        let bump = self.cx.bump;
        let qualifiers = std::iter::successors(name.outer(bump), |path| path.outer(bump));
        let innermost_first: Vec<ast::Path> = qualifiers.collect();
        innermost_first
            .into_iter()
            .rev()
            .find(|owner| owner.args().is_some() && self.is_dependent_path(pattern, owner))
    }

    /// Stores the definition of a member of the struct template `owner`, and replays it for the
    /// instances so far. `declaration` is what follows the header of `pattern`.
    pub(super) fn add_out_of_line_member(
        &mut self,
        owner: &ast::Path<'a>,
        site: TemplateSite<'a>,
        pattern: TemplatePattern<'a>,
        declaration: &'a ast::Decl<'a>,
    ) -> CheckResult<()> {
        let resolution = self.resolve_path(owner, LookupFilter::Template)?;
        let Resolution::Declared(Entity::Template(id)) = resolution else {
            let message = "this is not a struct template";
            return self
                .cx
                .error(Code::TemplateArguments, owner.span(), message);
        };
        let specialization = self.find_owning_specialization(id, owner, pattern)?;

        let definition = OutOfLineDefinition {
            site,
            pattern,
            declaration,
        };
        let table = &mut self.cx.model.templates.out_of_line_members;
        let members = table.entry((id, specialization)).or_default();
        members.definitions.push(definition);

        // A replay may make more instances, and each of those replays the definition by itself.
        for args in members.instances.clone() {
            self.replay_definition(definition, args)?;
        }
        Ok(())
    }

    /// Replays the definitions so far for a new instance of template `id`, and notes the instance
    /// for those to come. If the instance was made from a `specialization`, `args` are the
    /// arguments of that specialization's own parameters.
    pub(super) fn define_out_of_line_members(
        &mut self,
        id: TemplateId,
        specialization: Option<usize>,
        args: &'a [TemplateArgument],
    ) -> CheckResult<()> {
        let table = &mut self.cx.model.templates.out_of_line_members;
        let members = table.entry((id, specialization)).or_default();
        members.instances.push(args);

        for definition in members.definitions.clone() {
            self.replay_definition(definition, args)?;
        }
        Ok(())
    }

    /// Returns a scope inside `parent` in which the parameters of the site's earlier headers name
    /// their arguments. Outside a replay there are no such headers, and this is `parent` itself.
    pub(super) fn bind_headers(
        &mut self,
        site: TemplateSite<'a>,
        parent: ScopeId,
        span: Span,
    ) -> CheckResult<ScopeId> {
        let mut scope = parent;
        for &(params, args) in site.headers {
            let scopes = &mut self.cx.model.scopes;
            scope = scopes.create_for_parameters(scope, site.definition_point);
            for (param, &arg) in params.iter().zip(args) {
                self.in_scope(scope, |this| this.bind_param(param, Some(arg), span))?;
            }
        }
        Ok(scope)
    }

    /// Defines a static data member of the struct instance whose scope is `owner`.
    pub(super) fn define_static_of_instance(
        &mut self,
        ty: &ast::Type<'a>,
        declarator: &'a ast::Declarator<'a>,
        owner: ScopeId,
    ) -> CheckResult<()> {
        self.for_each_variable(ty, std::slice::from_ref(declarator), |this, variable| {
            this.define_static_member(variable, owner)
        })
    }

    /// Returns the index of the partial specialization of template `id` that `owner` names, or
    /// `None` if it names the primary template. It fails if `owner` names neither.
    fn find_owning_specialization(
        &mut self,
        id: TemplateId,
        owner: &ast::Path<'a>,
        pattern: TemplatePattern<'a>,
    ) -> CheckResult<Option<usize>> {
        let terms = self.argument_terms(id, pattern, owner.args().unwrap_or(&[]));
        if lists_params_in_order(terms, pattern.params.len()) {
            return Ok(None);
        }
        if let Some(index) = self.find_partial_specialization(id, terms, owner.span())? {
            return Ok(Some(index));
        }
        let message =
            "neither the template nor any of its partial specializations has these arguments";
        self.cx
            .error(Code::TemplateArguments, owner.span(), message)
    }

    /// Defines one member of one instance. `args` are the arguments of the definition's header.
    fn replay_definition(
        &mut self,
        definition: OutOfLineDefinition<'a>,
        args: &'a [TemplateArgument],
    ) -> CheckResult<()> {
        let OutOfLineDefinition {
            mut site,
            pattern,
            declaration,
        } = definition;
        let span = declaration.span;

        let headers = [site.headers, &[(pattern.params, args)]].concat();
        site.headers = self.cx.bump.alloc_slice_copy(&headers);
        if let DeclKind::Template(params, inner) = declaration.kind {
            return self.check_template_header(site, params, inner, span);
        }

        // With all the headers bound, the qualifier names the instance.
        let name = pattern.templated.name().ok_or(ErrorReported)?;
        let lexical_scope = self.bind_headers(site, site.scope, span)?;
        let qualifier = self.in_scope(lexical_scope, |this| this.resolve_qualifier(name))?;
        let owner = qualifier.ok_or(ErrorReported)?;
        let scopes = ReplayScopes {
            owner,
            definition: self.bind_headers(site, owner, span)?,
        };

        match pattern.templated {
            TemplatedDecl::Function(written, attributes) => {
                self.replay_method(written, attributes, scopes)
            }
            TemplatedDecl::Variable(ty, declarator) => {
                // A `template <>` definition for this instance takes precedence.
                let specialized = &self.cx.model.templates.specialized_statics;
                if specialized.contains(&(owner, name.ident.name)) {
                    return Ok(());
                }
                self.in_scope(scopes.definition, |this| {
                    this.define_static_of_instance(ty, declarator, owner)
                })
            }
            TemplatedDecl::Struct(written) => self.replay_nested_struct(written, name, scopes),
            TemplatedDecl::Alias(..) => unreachable!("an alias has a plain name"),
        }
    }

    /// Gives a method of an instance its body, which is checked only if the method is called.
    fn replay_method(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
        scopes: ReplayScopes,
    ) -> CheckResult<()> {
        let signature = self.in_scope(scopes.definition, |this| {
            this.check_function_signature(written, attributes)
        });
        let must_exist = true;
        let id = self.in_scope(scopes.owner, |this| {
            this.redeclare_or_add(signature, must_exist)
        })?;

        // A `template <>` definition for this instance takes precedence.
        if self.cx.model.templates.specialized_methods.contains(&id) {
            return Ok(());
        }
        let scope = scopes.definition;
        self.attach_body(id, PendingBody { written, scope })
    }

    /// Defines a nested struct that an instance has declared and not defined.
    fn replay_nested_struct(
        &mut self,
        written: &'a ast::Struct<'a>,
        name: &ast::Path<'a>,
        scopes: ReplayScopes,
    ) -> CheckResult<()> {
        let id = self.find_unchecked_nested_struct(scopes.owner, name)?;
        // A `template <>` definition for this instance takes precedence.
        let parent = scopes.definition;
        let pending = &mut self.cx.model.records[id].pending;
        pending.get_or_insert(PendingStruct::out_of_line(written, parent));
        Ok(())
    }

    /// Returns the struct `name` that the instance with the scope `owner` has declared. It fails if
    /// the struct already has its members.
    pub(super) fn find_unchecked_nested_struct(
        &mut self,
        owner: ScopeId,
        name: &ast::Path<'a>,
    ) -> CheckResult<StructId> {
        let filter = LookupFilter::TypeOrNamespace;
        let found = self
            .cx
            .model
            .scopes
            .declared_in(owner, name.ident.name, filter);
        if let Some(declared) = found
            && let Entity::Type(qualified) = declared.entity
        {
            return match self.types().as_struct(qualified.ty) {
                Some(id) if self.cx.model.records[id].scope.is_none() => Ok(id),
                _ => Err(self.cx.report_redefinition(name.ident, declared)),
            };
        }
        Err(self.cx.report_unknown_qualified_name(name, owner))
    }
}

/// Whether the terms are exactly a header's own `param_count` parameters, in their order. That is
/// how a member's definition names the primary template.
fn lists_params_in_order(terms: &[Term], param_count: usize) -> bool {
    let is_in_place = |(position, term): (usize, &Term)| match *term {
        Term::Param(index) => index == position,
        _ => false,
    };
    terms.len() == param_count && terms.iter().enumerate().all(is_in_place)
}

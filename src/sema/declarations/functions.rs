//! Declares functions and methods, and joins a definition to its prototype.

use smallvec::SmallVec;

use super::DeclChecker;
use super::rules::DeclarationKind;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Sites;
use crate::sema::bodies::check_function_body;
use crate::sema::context::{CheckResult, Checker};
use crate::sema::model::{
    DeclaredName, Entity, GLOBAL_SCOPE, LookupFilter, Overload, OverloadList, PendingBody,
    ShortlistKind,
};
use crate::sema::tree::{Direction, Expr, ExprKind, Function, FunctionId, Param};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::Ty;

const UNOVERLOADABLE: [&str; 3] = ["operator=", "operator++", "operator--"];

/// Whether two functions have the same parameter types, the same `in` parameters and the same
/// `const`, so that one declares the other again.
pub fn has_same_params(first: &Function, second: &Function) -> bool {
    let key = |param: &Param| (param.ty, param.direction == Direction::In);
    first.is_const == second.is_const
        && first
            .params
            .iter()
            .map(key)
            .eq(second.params.iter().map(key))
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares a function in the current scope, or in the one that qualifies its name. Its body is
    /// left pending.
    pub(super) fn declare_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<FunctionId> {
        let qualifier = self.resolve_qualifier(&written.name)?;
        let outer = self
            .cx
            .enter_scope(qualifier.unwrap_or(self.cx.position.scope));
        let function = self.check_function_signature(written, attributes);
        let id = self.redeclare_or_add(function, qualifier.is_some());
        let scope = self.cx.position.scope;
        self.cx.leave_scope(outer);
        self.attach_body(id?, PendingBody { written, scope })?;
        id
    }

    /// Declares a prototype in a block. As in C++, it declares a function of the namespace, and
    /// hides the others of its name.
    pub(super) fn declare_local_prototype(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        let id = self.in_scope(self.cx.current_namespace(), |this| {
            this.declare_function(written, attributes)
        })?;
        let (name, overload) = (written.name.ident, Overload::Function(id));
        let known = self
            .cx
            .lookup_innermost(name.name, LookupFilter::Template)
            .and_then(DeclaredName::functions);
        let known = known.filter(|&set| self.cx.model.scopes.overloads[set].contains(overload));
        let set = known.unwrap_or_else(|| self.cx.add_overload(name, overload));
        self.cx.model.scopes.overloads[set].has_local_prototypes = true;
        Ok(())
    }

    /// Keeps the function's body, if it has one, to be checked later. It fails if the function has
    /// a body already.
    pub fn attach_body(&mut self, id: FunctionId, source: PendingBody<'a>) -> CheckResult<()> {
        if source.written.body.is_none() {
            return Ok(());
        }
        let (function, name) = (
            &mut self.cx.model.program.functions[id],
            source.written.name.ident,
        );
        if function.definition.is_some()
            || self.cx.model.pending_bodies.insert(id, source).is_some()
        {
            let earlier = DeclaredName {
                entity: Entity::Namespace(source.scope),
                span: function.name.span,
            };
            return Err(self.cx.report_redefinition(name, earlier));
        }
        function.name = name;
        Ok(())
    }

    /// Checks a function's pending body now, unless it lies in a template's instance and so waits
    /// for a call.
    pub(super) fn check_pending_body(&mut self, id: FunctionId) {
        if self
            .cx
            .model
            .pending_bodies
            .get(&id)
            .is_some_and(|source| !self.cx.model.scopes[source.scope].is_instance)
        {
            let source = self
                .cx
                .model
                .pending_bodies
                .remove(&id)
                .expect("the source was just found");
            check_function_body(self.cx, id, source);
        }
    }

    /// Checks all of a function but its body. A type that has an error becomes the error type, so
    /// that the body can still be checked.
    pub fn check_function_signature(
        &mut self,
        written: &ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Function<'a> {
        let (name, modifiers) = (written.name.ident, written.result.modifiers);
        self.validate_specifiers(written.result, DeclarationKind::Function);
        let result = self
            .resolve_type(written.result)
            .and_then(|result| self.apply_dimensions(result, written.result_dimensions));
        let result = result.unwrap_or(Ty::ERROR.into());
        let (attributes, annotations) = (
            self.check_attributes(attributes, Sites::FUNCTION),
            self.check_annotations(written.annotations),
        );
        let mut params: SmallVec<[Param; 8]> = written
            .params
            .iter()
            .map(|param| self.param(param))
            .collect();
        if matches!(
            params[..],
            [Param {
                name: None,
                ty: Ty::VOID,
                ..
            }]
        ) {
            params.clear();
        }
        for param in &params {
            self.validate_param_direction(param);
        }
        let owner = self.cx.enclosing_struct();
        if self.cx.symbols[name.name]
            .strip_prefix("operator")
            .is_some_and(|rest| {
                rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_')
            })
        {
            self.check_operator(name, owner.is_some());
        }
        Function {
            name,
            params: self.cx.bump.alloc_slice_copy(&params),
            result: result.ty,
            specifiers: self.make_specifiers(annotations.semantic, modifiers, result, attributes),
            this: owner.filter(|_| !modifiers.contains(Modifiers::STATIC)),
            is_const: written.is_const,
            is_free: owner.is_none() && !self.cx.in_template_instance(),
            is_in_namespace: self.cx.position.scope != GLOBAL_SCOPE,
            namespaces: self.cx.bump.alloc_slice_copy(&self.cx.namespace_names()),
            definition: None,
        }
    }

    fn check_operator(&mut self, name: Ident, is_member: bool) {
        let spelling = self.cx.symbols[name.name].to_owned();
        if self
            .cx
            .require_2021("overloaded operators", name.span)
            .is_ok()
            && (!is_member || UNOVERLOADABLE.contains(&&*spelling))
        {
            let rule = if is_member {
                "cannot be overloaded"
            } else {
                "can be overloaded only as a member of a struct"
            };
            self.cx.report(Diagnostic::error(
                Code::InvalidDeclaration,
                name.span,
                format!("`{spelling}` {rule}"),
            ));
        }
    }

    fn param(&mut self, written: &ast::Param<'a>) -> Param<'a> {
        let (declarator, modifiers) = (&written.declarator, written.ty.modifiers);
        self.validate_specifiers(written.ty, DeclarationKind::Parameter);
        let qualified = self
            .resolve_type(written.ty)
            .and_then(|base| self.apply_dimensions(base, declarator.dimensions));
        let qualified = qualified.unwrap_or(Ty::ERROR.into());
        let direction = match modifiers & Modifiers::INOUT {
            _ if modifiers.contains(Modifiers::GROUPSHARED) => Direction::InOut,
            Modifiers::INOUT => Direction::InOut,
            Modifiers::OUT => Direction::Out,
            _ => Direction::In,
        };
        let (attributes, annotations) = (
            self.check_attributes(written.attributes, Sites::PARAMETER),
            self.check_annotations(declarator.annotations),
        );
        let name = declarator.name.map(|path| path.ident);
        Param {
            name: name.map(|name| name.name),
            ty: qualified.ty,
            direction,
            is_const: qualified.is_const,
            default: declarator
                .init
                .and_then(|init| self.default_argument(init, qualified.ty)),
            specifiers: self.make_specifiers(
                annotations.semantic,
                modifiers,
                qualified,
                attributes,
            ),
            span: name.map_or(written.ty.span, |name| name.span),
        }
    }

    /// In a template's instance, a default that does not suit the type is only a default that no
    /// call can use.
    fn default_argument(&mut self, written: &ast::Expr<'a>, ty: Ty) -> Option<&'a Expr<'a>> {
        if self.cx.in_template_instance() {
            return self
                .tentatively(|this| this.expressions().check_initializer(written, ty))
                .ok();
        }
        Some(
            self.expressions()
                .check_initializer(written, ty)
                .unwrap_or(self.cx.rvalue(ExprKind::Text(""), ty, written.span)),
        )
    }

    /// Returns the overloads of the current scope that a function with these parameters might
    /// declare again. They include every template.
    pub fn redeclaration_candidates(
        &mut self,
        name: Ident,
        params: &[Param],
    ) -> CheckResult<OverloadList> {
        let set = self
            .cx
            .lookup_innermost(name.name, LookupFilter::Template)
            .and_then(DeclaredName::functions);
        let types = params.iter().map(|param| param.ty);
        let overloads = set.map_or_else(OverloadList::new, |set| {
            self.cx
                .model
                .shortlist_overloads(set, types, ShortlistKind::Exact)
        });
        self.cx
            .count_comparisons(overloads.len(), name.span)
            .map(|()| overloads)
    }

    /// Merges a function into the current scope's earlier declaration with the same parameters. If
    /// there is none, it is a new overload, or an error if it `must_exist`.
    pub fn redeclare_or_add(
        &mut self,
        function: Function<'a>,
        must_exist: bool,
    ) -> CheckResult<FunctionId> {
        let earlier = self
            .redeclaration_candidates(function.name, function.params)?
            .into_iter()
            .find_map(|overload| match overload {
                Overload::Function(id)
                    if has_same_params(&self.cx.model.program.functions[id], &function) =>
                {
                    Some(id)
                }
                _ => None,
            });
        match earlier {
            Some(id) => self.merge_redeclaration(id, function).map(|()| id),
            None if must_exist => {
                let message = format!(
                    "no earlier declaration of `{}` has these parameters",
                    &self.cx.symbols[function.name.name]
                );
                self.cx
                    .error(Code::InvalidDeclaration, function.name.span, message)
            }
            None => {
                let id = self.cx.model.program.functions.push(function);
                self.cx.add_overload(function.name, Overload::Function(id));
                Ok(id)
            }
        }
    }

    /// Merges a later declaration into function `id`. Default arguments and attributes may stand on
    /// either.
    pub fn merge_redeclaration(&mut self, id: FunctionId, later: Function<'a>) -> CheckResult<()> {
        let earlier = self.cx.model.program.functions[id];
        if earlier.result != later.result && ![earlier.result, later.result].contains(&Ty::ERROR) {
            let message = format!(
                "`{}` was declared to return `{}`",
                &self.cx.symbols[later.name.name],
                self.cx.model.type_name(earlier.result)
            );
            let diagnostic = Diagnostic::error(Code::Redefinition, later.name.span, message)
                .related(earlier.name.span, "declared here");
            return self
                .cx
                .fail(diagnostic.note("overloads must differ in their parameters"));
        }
        if earlier.definition.is_none() && !self.cx.model.pending_bodies.contains_key(&id) {
            let merge = |(new, old): (&Param<'a>, &Param<'a>)| Param {
                default: new.default.or(old.default),
                ..*new
            };
            let function = &mut self.cx.model.program.functions[id];
            function.params = self
                .cx
                .bump
                .alloc_slice_fill_iter(later.params.iter().zip(earlier.params).map(merge));
            function.specifiers = later.specifiers;
            function.specifiers.modifiers |=
                earlier.specifiers.modifiers & (Modifiers::EXPORT | Modifiers::STATIC);
            function.specifiers.semantic =
                later.specifiers.semantic.or(earlier.specifiers.semantic);
            function.specifiers.attributes.0 = self.cx.bump.alloc_slice_copy(
                &[
                    later.specifiers.attributes.0,
                    earlier.specifiers.attributes.0,
                ]
                .concat(),
            );
        }
        Ok(())
    }

    /// Whether a parameter's type, as it is written, depends on a template's parameters.
    pub fn has_dependent_type(&mut self, param: &ast::Param<'a>) -> bool {
        let resolve = |this: &mut Self| {
            this.resolve_type(param.ty)
                .and_then(|ty| this.apply_dimensions(ty, param.declarator.dimensions))
        };
        self.tracking_dependence(|this| this.tentatively(resolve)).1
    }
}

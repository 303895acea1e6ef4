//! Declares functions and methods, joins a definition to its prototype, and checks bodies.

use smallvec::SmallVec;

use super::overloads::{Overload, OverloadSet, Overloads, OverloadsId, Reach};
use super::rules::Declaration;
use super::scopes::{Declared, Entity, GLOBAL_SCOPE, ScopeId, Wanted};
use super::statements::Body;
use super::tree::{Definition, Direction, Expr, ExprKind, Function, FunctionId, Local, Param};
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::Sites;
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::types::{Ty, TyKind};

/// A body that is not checked yet.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub written: &'a ast::Function<'a>,
    pub scope: ScopeId,
}

const UNOVERLOADABLE: [&str; 3] = ["operator=", "operator++", "operator--"];

impl<'a> Checker<'a, '_> {
    /// Declares a function in the current scope, or in the one that qualifies its name.
    pub(super) fn declare_function(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<FunctionId> {
        let qualifier = self.qualifier(&written.name)?;
        let outer = self
            .scopes
            .enter(qualifier.unwrap_or(self.scopes.position.scope));
        let function = self.function_signature(written, attributes);
        let id = self.join_or_add(function, qualifier.is_some());
        let scope = self.scopes.position.scope;
        self.scopes.restore(outer);
        self.attach_body(id?, Source { written, scope })?;
        id
    }

    /// A prototype in a block declares a function of the namespace, and hides the others of its name, as in C++.
    pub(super) fn local_prototype(
        &mut self,
        written: &'a ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Checked<()> {
        let id = self.in_scope(self.scopes.namespace(), |this| {
            this.declare_function(written, attributes)
        })?;
        let (name, overload) = (written.name.ident, Overload::Function(id));
        let known = self
            .scopes
            .here(name.name, Wanted::Template)
            .and_then(Declared::functions);
        let known = known.filter(|&set| self.scopes.overloads[set].contains(overload));
        let set = known.unwrap_or_else(|| self.add_overload(name, overload));
        self.scopes.overloads[set].has_local_prototypes = true;
        Ok(())
    }

    pub(super) fn attach_body(&mut self, id: FunctionId, source: Source<'a>) -> Checked<()> {
        if source.written.body.is_none() {
            return Ok(());
        }
        let (function, name) = (&mut self.program.functions[id], source.written.name.ident);
        if function.definition.is_some() || self.templates.sources.insert(id, source).is_some() {
            let earlier = Declared {
                entity: Entity::Namespace(source.scope),
                span: function.name.span,
            };
            return Err(self.redefinition(name, earlier));
        }
        function.name = name;
        Ok(())
    }

    /// Checks a body now, unless it lies in a template's instance and so waits for a call.
    pub(super) fn define_function(&mut self, id: FunctionId) {
        if self
            .templates
            .sources
            .get(&id)
            .is_some_and(|source| !self.scopes[source.scope].is_instance)
        {
            let source = self
                .templates
                .sources
                .remove(&id)
                .expect("the source was just found");
            self.check_body(id, source);
        }
    }

    /// A type that has an error becomes the error type, so that the body can still be checked.
    pub(super) fn function_signature(
        &mut self,
        written: &ast::Function<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> Function<'a> {
        let (name, modifiers) = (written.name.ident, written.result.modifiers);
        self.check_specifiers(written.result, Declaration::Function);
        let result = self
            .resolve_type(written.result)
            .and_then(|result| self.with_dimensions(result, written.result_dimensions));
        let result = result.unwrap_or(Ty::ERROR.into());
        let (attributes, annotations) = (
            self.attributes(attributes, Sites::FUNCTION),
            self.annotations(written.annotations),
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
            self.check_direction(param);
        }
        let owner = self.scopes.owner();
        if self.symbols[name.name]
            .strip_prefix("operator")
            .is_some_and(|rest| {
                rest.starts_with(|first: char| first.is_ascii_punctuation() && first != '_')
            })
        {
            self.check_operator(name, owner.is_some());
        }
        Function {
            name,
            params: self.bump.alloc_slice_copy(&params),
            result: result.ty,
            specifiers: self.specifiers(annotations.semantic, modifiers, result, attributes),
            this: owner.filter(|_| !modifiers.contains(Modifiers::STATIC)),
            is_const: written.is_const,
            is_free: owner.is_none() && !self.scopes[self.scopes.position.scope].is_instance,
            is_in_namespace: self.scopes.position.scope != GLOBAL_SCOPE,
            namespaces: self.bump.alloc_slice_copy(&self.scopes.namespaces()),
            definition: None,
        }
    }

    fn check_operator(&mut self, name: Ident, is_member: bool) {
        let spelling = self.symbols[name.name].to_owned();
        if self.require_2021("overloaded operators", name.span).is_ok()
            && (!is_member || UNOVERLOADABLE.contains(&&*spelling))
        {
            let rule = if is_member {
                "cannot be overloaded"
            } else {
                "can be overloaded only as a member of a struct"
            };
            self.report(Diagnostic::error(
                Code::InvalidDeclaration,
                name.span,
                format!("`{spelling}` {rule}"),
            ));
        }
    }

    fn param(&mut self, written: &ast::Param<'a>) -> Param<'a> {
        let (declarator, modifiers) = (&written.declarator, written.ty.modifiers);
        self.check_specifiers(written.ty, Declaration::Parameter);
        let qualified = self
            .resolve_type(written.ty)
            .and_then(|base| self.with_dimensions(base, declarator.dimensions));
        let qualified = qualified.unwrap_or(Ty::ERROR.into());
        let direction = match modifiers & Modifiers::INOUT {
            _ if modifiers.contains(Modifiers::GROUPSHARED) => Direction::InOut,
            Modifiers::INOUT => Direction::InOut,
            Modifiers::OUT => Direction::Out,
            _ => Direction::In,
        };
        let (attributes, annotations) = (
            self.attributes(written.attributes, Sites::PARAMETER),
            self.annotations(declarator.annotations),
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
            specifiers: self.specifiers(annotations.semantic, modifiers, qualified, attributes),
            span: name.map_or(written.ty.span, |name| name.span),
        }
    }

    /// In a template's instance, a default that does not suit the type is only a default that no call can use.
    fn default_argument(&mut self, written: &ast::Expr<'a>, ty: Ty) -> Option<&'a Expr<'a>> {
        if self.scopes[self.scopes.position.scope].is_instance {
            return self.trial(|this| this.initializer(written, ty)).ok();
        }
        Some(self.initializer(written, ty).unwrap_or(self.value(
            ExprKind::Text(""),
            ty,
            written.span,
        )))
    }

    pub(super) fn add_overload(&mut self, name: Ident, overload: Overload) -> OverloadsId {
        let is_member = match overload {
            Overload::Function(id) => !self.program.functions[id].is_free,
            Overload::Template(id) => self.scopes[self.templates[id].declared.scope]
                .record
                .is_some(),
        };
        let set = self
            .scopes
            .here(name.name, Wanted::Template)
            .and_then(Declared::functions)
            .unwrap_or_else(|| {
                let set = self.scopes.overloads.push(OverloadSet::default());
                self.declare(name, Entity::Functions(set));
                set
            });
        self.scopes.add_overload(name.name, set, overload);
        self.scopes.overloads[set].has_members |= is_member;
        set
    }

    /// Of the overloads that the current scope itself has under a name: the templates, and any with these parameters.
    pub(super) fn own_overloads(&mut self, name: Ident, params: &[Param]) -> Checked<Overloads> {
        let set = self
            .scopes
            .here(name.name, Wanted::Template)
            .and_then(Declared::functions);
        let types = params.iter().map(|param| param.ty);
        let overloads = set.map_or_else(Overloads::new, |set| {
            self.shortlist(set, types, Reach::Exact)
        });
        self.count_comparisons(overloads.len(), name.span)
            .map(|()| overloads)
    }

    pub(super) fn join_or_add(
        &mut self,
        function: Function<'a>,
        must_exist: bool,
    ) -> Checked<FunctionId> {
        let earlier = self
            .own_overloads(function.name, function.params)?
            .into_iter()
            .find_map(|overload| match overload {
                Overload::Function(id)
                    if has_same_params(&self.program.functions[id], &function) =>
                {
                    Some(id)
                }
                _ => None,
            });
        match earlier {
            Some(id) => self.join(id, function).map(|()| id),
            None if must_exist => {
                let message = format!(
                    "no earlier declaration of `{}` has these parameters",
                    &self.symbols[function.name.name]
                );
                self.error(Code::InvalidDeclaration, function.name.span, message)
            }
            None => {
                let id = self.program.functions.push(function);
                self.add_overload(function.name, Overload::Function(id));
                Ok(id)
            }
        }
    }

    /// Merges a later declaration into an earlier one. Defaults and attributes may stand on either.
    pub(super) fn join(&mut self, id: FunctionId, later: Function<'a>) -> Checked<()> {
        let earlier = self.program.functions[id];
        if earlier.result != later.result && ![earlier.result, later.result].contains(&Ty::ERROR) {
            let message = format!(
                "`{}` was declared to return `{}`",
                &self.symbols[later.name.name],
                self.type_name(earlier.result)
            );
            let diagnostic = Diagnostic::error(Code::Redefinition, later.name.span, message)
                .related(earlier.name.span, "declared here");
            return self.fail(diagnostic.note("overloads must differ in their parameters"));
        }
        if earlier.definition.is_none() && !self.templates.sources.contains_key(&id) {
            let merge = |(new, old): (&Param<'a>, &Param<'a>)| Param {
                default: new.default.or(old.default),
                ..*new
            };
            let function = &mut self.program.functions[id];
            function.params = self
                .bump
                .alloc_slice_fill_iter(later.params.iter().zip(earlier.params).map(merge));
            function.specifiers = later.specifiers;
            function.specifiers.modifiers |=
                earlier.specifiers.modifiers & (Modifiers::EXPORT | Modifiers::STATIC);
            function.specifiers.semantic =
                later.specifiers.semantic.or(earlier.specifiers.semantic);
            function.specifiers.attributes.0 = self.bump.alloc_slice_copy(
                &[
                    later.specifiers.attributes.0,
                    earlier.specifiers.attributes.0,
                ]
                .concat(),
            );
        }
        Ok(())
    }

    pub(super) fn check_body(&mut self, id: FunctionId, source: Source<'a>) {
        let (function, Some(block)) = (self.program.functions[id], source.written.body) else {
            return;
        };
        // A default that does not suit a template's instance has been dropped, so what is written counts too.
        let mut defaults =
            function
                .params
                .iter()
                .zip(source.written.params)
                .map(|(param, written)| {
                    (
                        param.span,
                        param.default.is_some() || written.declarator.init.is_some(),
                    )
                });
        if defaults.any(|(_, has_default)| has_default)
            && let Some((span, _)) = defaults.find(|(_, has_default)| !has_default)
        {
            self.report(Diagnostic::error(
                Code::InvalidDeclaration,
                span,
                "a parameter after one with a default needs one too",
            ));
        }
        let this = function.this.map(|owner| (owner, function.is_const));
        let outer_body = std::mem::take(&mut self.body);
        (self.body.result, self.body.this) = (Some(function.result), this);
        self.body.has_coherent_result = function.specifiers.is_coherent();
        let (outer, outside) = (self.scopes.enter(source.scope), self.scopes.open_block());
        if function.result != Ty::VOID
            && self
                .require_complete(function.result, source.written.result.span)
                .is_err()
        {
            self.body.result = Some(Ty::ERROR);
        }
        let locals: SmallVec<[Local; 8]> = function
            .params
            .iter()
            .map(|param| self.param_local(param))
            .collect();
        let params = self.program.locals.extend(locals);
        for ((param, written), local) in function
            .params
            .iter()
            .zip(source.written.params)
            .zip(params.iter())
        {
            if self.scopes[source.scope].is_instance && self.names_dependent_type(written) {
                self.body.dependent.insert(local);
            }
            if let Some(name) = written.declarator.name {
                self.declare(name.ident, Entity::Local(local));
            }
            self.body
                .references
                .extend((param.direction != Direction::In).then_some(local));
            self.body.shared.extend(param.is_shared().then_some(local));
        }
        let mut statements = Vec::new();
        self.statements(block.statements, &mut statements);
        self.scopes.close_block(outside);
        self.scopes.restore(outer);
        let Body {
            synchronises,
            has_errors,
            ..
        } = self.body;
        let statements = self.bump.alloc_slice_copy(&statements);
        let calls = self.bump.alloc_slice_copy(&self.body.calls);
        let definition = Definition {
            params,
            statements,
            calls,
            synchronises,
        };
        if !has_errors {
            self.check_whole_body(&function, definition, source.written);
        }
        self.body = outer_body;
        for (param, local) in function
            .params
            .iter()
            .zip(params.iter())
            .filter(|_| !has_errors)
        {
            // A mesh shader that makes nothing has nothing to write.
            if let (Direction::Out, Some(name), false) = (
                param.direction,
                param.name,
                self.program.locals[local].is_written,
            ) && !param
                .specifiers
                .modifiers
                .intersects(Modifiers::VERTICES | Modifiers::PRIMITIVES | Modifiers::INDICES)
            {
                let message = format!(
                    "the `out` parameter `{}` is never written",
                    &self.symbols[name]
                );
                self.report(
                    Diagnostic::warning(Warning::UnwrittenOut, param.span, message)
                        .help("write it, or make it `inout`"),
                );
            }
        }
        self.program.functions[id].definition = Some(definition);
    }

    fn names_dependent_type(&mut self, param: &ast::Param<'a>) -> bool {
        let resolve = |this: &mut Self| {
            this.resolve_type(param.ty)
                .and_then(|ty| this.with_dimensions(ty, param.declarator.dimensions))
        };
        self.noting_dependence(|this| this.trial(resolve)).1
    }

    fn param_local(&mut self, param: &Param) -> Local {
        let types = &self.program.types;
        let is_resource_table = matches!(types.kind(param.ty), TyKind::Array(_, None))
            && types.as_resource(types.innermost(param.ty)).is_some();
        let is_usable = is_resource_table || self.require_complete(param.ty, param.span).is_ok();
        let (ty, precise) = (
            if is_usable { param.ty } else { Ty::ERROR },
            param.specifiers.modifiers.contains(Modifiers::PRECISE),
        );
        Local {
            name: param.name,
            ty,
            is_const: param.is_const,
            is_written: false,
            is_coherent: param.specifiers.is_coherent(),
            precise,
            span: param.span,
            scope: None,
        }
    }
}

pub fn has_same_params(first: &Function, second: &Function) -> bool {
    let key = |param: &Param| (param.ty, param.direction == Direction::In);
    first.is_const == second.is_const
        && first
            .params
            .iter()
            .map(key)
            .eq(second.params.iter().map(key))
}

//! Checks `object.member`: a field or a static member of a struct, or the `Length` of a patch or an
//! array. Swizzles are in `swizzles`, and calls of methods are in `sema::calls`.

use super::ExprChecker;
use crate::base::{Code, Span};
use crate::builtins::methods;
use crate::sema::context::{CheckResult, Checker, ErrorReported, reject_error_type};
use crate::sema::model::{Entity, LookupFilter, NameMeaning, ScopeId, StructMember};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{Ident, Path};
use crate::target::LanguageVersion;
use crate::types::{Object, Scalar, Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `object.name`, where it is not called.
    pub fn check_member_access(
        &mut self,
        object: &'a Expr<'a>,
        name: &Path<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        self.cx
            .log_name(name.ident, NameMeaning::MemberOf(object.ty));
        if object.ty.is_scalar() && self.cx.position.dependent_uses > 0 {
            self.cx
                .refuse_in_substitution(span, "a swizzle of a scalar")?;
        }
        if object.ty.is_numeric() {
            return self.check_swizzle(object, name.ident, span);
        }

        let object = self.cx.deref_constant_buffer(object);
        if self.types().as_struct(object.ty).is_none() {
            return self.check_builtin_member(object.ty, name.ident, span);
        }

        match self.resolve_struct_member(object.ty, name)? {
            Entity::Member(member) => self.access_field(object, member, span),
            entity => {
                let value = self.resolution_as_value(Resolution::Declared(entity), name.ident)?;
                Ok(self.cx.after_evaluating(object, value))
            }
        }
    }

    /// Checks a member of a type that is neither numeric nor a struct. Only `Length` is a value.
    fn check_builtin_member(
        &mut self,
        object: Ty,
        ident: Ident,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let name = &self.cx.symbols[ident.name];
        let arrays_have_length = !self.cx.is_at_least(LanguageVersion::V2017);

        match self.types().kind(object) {
            TyKind::Object(Object::Patch { count, .. }) if name == "Length" => {
                Ok(self.cx.constant_expr(Scalar::U32, count.into(), span))
            }
            TyKind::Array(_, Some(length)) if name == "Length" && arrays_have_length => {
                Ok(self.cx.constant_expr(Scalar::U32, length.into(), span))
            }
            TyKind::Resource(resource) if methods::of(resource).any(|row| row.name == name) => {
                let message = format!("`{name}` is a method, so it must be called");
                self.cx.error(Code::NotAValue, ident.span, message)
            }
            _ => {
                let owner = self.cx.model.type_name(object);
                let member_scope = None;
                Err(self.cx.report_unknown_member(&owner, ident, member_scope))
            }
        }
    }

    /// Returns the member of the struct `object` that has this name. One of the struct's bases may
    /// qualify the name, as in `object.Base::member`.
    pub fn resolve_struct_member(
        &mut self,
        object: Ty,
        name: &Path<'a>,
    ) -> CheckResult<Entity<'a>> {
        let ident = name.ident;
        let own_scope = self.declarations().struct_scope(object, name.span())?;
        let qualifier = self.resolve_member_qualifier(own_scope, name)?;
        let scope = qualifier.unwrap_or(own_scope);

        // A qualifier may also name a namespace or an unrelated struct, which is an error.
        let model = &self.cx.model;
        let is_own_or_base = model.scopes[scope]
            .record
            .is_some_and(|owner| model.is_or_derives_from(object, owner));
        let found = self
            .cx
            .lookup_qualified(scope, ident.name, LookupFilter::Anything);
        if is_own_or_base && let Some(declared) = found {
            self.cx.log_name(ident, NameMeaning::Refers(declared));
            return Ok(declared.entity);
        }
        self.cx.log_candidates(ident, Some(scope));

        // The name may be that of a member whose declaration had an error.
        if self.cx.model.has_invalid_members(object) {
            return Err(ErrorReported);
        }
        let owner = self.cx.model.type_name(object);
        let members = if is_own_or_base {
            Some(own_scope)
        } else {
            None
        };
        Err(self.cx.report_unknown_member(&owner, ident, members))
    }

    /// Returns the scope of `Base` in `object.Base::member`, or `None` if there is no qualifier. As
    /// in C++, `Base` is sought in the object's struct first, and then where the access stands.
    fn resolve_member_qualifier(
        &mut self,
        struct_scope: ScopeId,
        name: &Path<'a>,
    ) -> CheckResult<Option<ScopeId>> {
        let resolve = |this: &mut Self| this.declarations().resolve_qualifier(name);
        match self.tentatively(|this| this.in_scope(struct_scope, resolve)) {
            Ok(scope) => Ok(scope),
            Err(_) => resolve(self),
        }
    }

    /// Returns the expression for a field of `object`, through any bases and anonymous structs.
    pub(super) fn access_field(
        &mut self,
        object: &'a Expr<'a>,
        member: &StructMember,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let object = self.cx.base_subobject(object, member.owner);
        let ty = reject_error_type(member.ty)?;
        let field = ExprKind::Field(object, member.field);
        let assignable = object.assignable && !member.is_const;
        if ty.is_matrix() && object.outwards().any(Expr::is_raw_load) {
            self.cx.model.program.takes_matrix_from_raw_load = true;
        }

        if let Some(inner) = member.inner {
            let anonymous_struct = self.cx.lvalue(field, ty, span, assignable);
            return self.access_field(anonymous_struct, inner, span);
        }

        if let Some((offset, width)) = member.bits {
            // The stored field is the integer that holds this bit-field and its neighbours.
            let unit_type = self.types().part(member.owner, member.field);
            let bit_field = ExprKind::BitField {
                unit: self.cx.lvalue(field, unit_type, span, assignable),
                offset,
                width,
            };
            return Ok(self.cx.lvalue(bit_field, ty, span, assignable));
        }

        Ok(self.cx.lvalue(field, ty, span, assignable))
    }
}

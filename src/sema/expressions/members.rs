//! Checks `object.member`.

use super::ExprChecker;
use crate::base::{Code, Span};
use crate::builtins::methods;
use crate::sema::context::{CheckResult, Checker, ErrorReported, reject_error_type};
use crate::sema::model::{DeclaredName, Entity, LookupFilter, StructMember};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::Path;
use crate::target::LanguageVersion;
use crate::types::{Object, Scalar, Ty, TyKind};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Returns what a struct declares under a name, which one of its bases may qualify.
    pub fn resolve_struct_member(
        &mut self,
        object: Ty,
        name: &Path<'a>,
    ) -> CheckResult<Entity<'a>> {
        let ident = name.ident;
        let own_scope = self.declarations().struct_scope(object, name.span())?;
        // As in C++, the base in `object.Base::member` is sought in the object's struct, and then
        // where the access stands.
        let scope = match self.tentatively(|this| {
            this.in_scope(own_scope, |this| {
                this.declarations().resolve_qualifier(name)
            })
        }) {
            Ok(scope) => scope,
            Err(_) => self.declarations().resolve_qualifier(name)?,
        };
        let scope = scope.unwrap_or(own_scope);
        let is_own = self.cx.model.scopes[scope]
            .record
            .is_some_and(|owner| self.cx.model.is_or_derives_from(object, owner));
        match self
            .cx
            .lookup_qualified(scope, ident.name, LookupFilter::Anything)
            .filter(|_| is_own)
        {
            Some(DeclaredName { entity, .. }) => Ok(entity),
            None if self.cx.model.has_invalid_members(object) => Err(ErrorReported),
            None => Err(self.cx.report_unknown_member(
                &self.cx.model.type_name(object),
                ident,
                Some(own_scope).filter(|_| is_own),
            )),
        }
    }

    /// Checks `object.name`, where it is not called.
    pub fn check_member_access(
        &mut self,
        object: &'a Expr<'a>,
        name: &Path<'a>,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let ident = name.ident;
        if object.ty.is_numeric() {
            return self.check_swizzle(object, ident, span);
        }
        let object = self.cx.deref_constant_buffer(object);
        match self.types().kind(object.ty) {
            TyKind::Struct(_) => match self.resolve_struct_member(object.ty, name)? {
                Entity::Member(member) => self.access_field(object, member, span),
                other => self
                    .resolution_as_value(Resolution::Declared(other), ident)
                    .map(|it| self.cx.after_evaluating(object, it)),
            },
            TyKind::Resource(resource)
                if methods::of(resource)
                    .any(|method| method.name == &self.cx.symbols[ident.name]) =>
            {
                self.cx.error(
                    Code::NotAValue,
                    ident.span,
                    format!(
                        "`{}` is a method, so it must be called",
                        &self.cx.symbols[ident.name]
                    ),
                )
            }
            TyKind::Object(Object::Patch { count, .. })
                if &self.cx.symbols[ident.name] == "Length" =>
            {
                Ok(self.cx.constant_expr(Scalar::U32, count.into(), span))
            }
            TyKind::Array(_, Some(length))
                if &self.cx.symbols[ident.name] == "Length"
                    && !self.cx.is_at_least(LanguageVersion::V2017) =>
            {
                Ok(self.cx.constant_expr(Scalar::U32, length.into(), span))
            }
            _ => {
                Err(self
                    .cx
                    .report_unknown_member(&self.cx.model.type_name(object.ty), ident, None))
            }
        }
    }

    /// Returns the expression for a field of `object`, through any bases and anonymous structs.
    pub(super) fn access_field(
        &mut self,
        object: &'a Expr<'a>,
        member: &StructMember,
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let (object, ty) = (
            self.cx.base_subobject(object, member.owner),
            reject_error_type(member.ty)?,
        );
        let (field, assignable) = (
            ExprKind::Field(object, member.field),
            object.assignable && !member.is_const,
        );
        if let Some(inner) = member.inner {
            return self.access_field(self.cx.lvalue(field, ty, span, assignable), inner, span);
        }
        let Some((offset, width)) = member.bits else {
            return Ok(self.cx.lvalue(field, ty, span, assignable));
        };
        let unit = self.cx.lvalue(
            field,
            self.types().part(member.owner, member.field),
            span,
            assignable,
        );
        Ok(self.cx.lvalue(
            ExprKind::BitField {
                unit,
                offset,
                width,
            },
            ty,
            span,
            assignable,
        ))
    }
}

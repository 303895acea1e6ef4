//! Finds what a call names, and sends it to the check for that kind of callee.

use super::{CallSite, CalleeSyntax};
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{BuiltinEntity, Entity, LookupFilter};
use crate::sema::names::Resolution;
use crate::sema::tree::Expr;
use crate::syntax::ast::{self, Ident, Segment};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `callee(arguments)`: a function, a method, a constructor or an `operator()`.
    pub fn check_call(
        &mut self,
        callee: &ast::Expr<'a>,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let ast::ExprKind::Member(object, name) = callee.kind {
            let (object, args) = (
                self.check_expression(object),
                self.check_expressions(written),
            );
            let (object, args) = (self.cx.deref_constant_buffer(object?), args?);
            let site = CallSite {
                name: name.last(),
                callee_syntax: CalleeSyntax::Plain,
                is_dependent: true,
                object: Some(object),
                args: &args,
                written,
                span,
            };
            if let Some(resource) = self.types().as_resource(object.ty) {
                return self.check_resource_method_call(resource, site);
            }
            if let Some(builtin) = self.types().as_object(object.ty) {
                return self.check_object_method_call(builtin, site);
            }
            if self.types().as_struct(object.ty).is_none() {
                return Err(self.cx.report_unknown_member(
                    &self.cx.model.type_name(object.ty),
                    name.ident,
                    None,
                ));
            }
            return match self.resolve_struct_member(object.ty, name)? {
                Entity::Functions(set) => self.resolve_overloaded_call(set, site),
                _ => {
                    let member = self.check_member_access(object, name, callee.span)?;
                    self.call_value(member, &args, span)
                }
            };
        }
        if let ast::ExprKind::Name(name) = callee.kind
            && self
                .cx
                .try_resolve_name(name, LookupFilter::Anything)
                .is_none()
        {
            return self.call_by_arguments(
                Ident {
                    name,
                    span: callee.span,
                },
                written,
                span,
            );
        }
        let named = self.resolve_if_name(callee);
        if let Ok(Some((resolution, name))) = named
            && resolution.is_type()
        {
            let to = self.declarations().resolution_as_type(resolution, name)?;
            let made = self.check_constructor(
                to.ty,
                written,
                matches!(resolution, Resolution::Builtin(_)),
                span,
            )?;
            return Ok(self.cx.with_coherence(made, to.is_coherent));
        }
        let (args, is_dependent) = self.tracking_dependence(|this| this.check_expressions(written));
        let (named, args) = (named?, args?);
        let callee_syntax = match callee.kind {
            ast::ExprKind::Path(path) if !path.qualifiers().is_empty() => CalleeSyntax::Qualified,
            ast::ExprKind::Path(path) if path.rest().global => CalleeSyntax::Global,
            ast::ExprKind::Paren(_) => CalleeSyntax::Qualified,
            _ => CalleeSyntax::Plain,
        };
        let site = |name| CallSite {
            name,
            callee_syntax,
            is_dependent,
            object: None,
            args: &args,
            written,
            span,
        };
        match named {
            Some((Resolution::Builtin(BuiltinEntity::Intrinsics(rows)), name)) => {
                match self.argument_dependent_sets(site(name))?.first() {
                    Some(&set) => self.resolve_overloaded_call(set, site(name)),
                    None => self.check_intrinsic_call(rows, site(name)),
                }
            }
            Some((Resolution::Builtin(BuiltinEntity::Routine(row)), name)) => {
                self.check_routine_call(row, site(name))
            }
            Some((Resolution::Declared(Entity::Functions(set)), name)) => {
                self.resolve_overloaded_call(set, site(name))
            }
            _ => {
                let value = self.check_expression(callee)?;
                self.call_value(value, &args, span)
            }
        }
    }

    /// A function that is not in sight may still be in the namespace of an argument's type.
    fn call_by_arguments(
        &mut self,
        ident: Ident,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let args = self.check_expressions(written);
        let site = CallSite {
            name: Segment { ident, args: None },
            callee_syntax: CalleeSyntax::Plain,
            is_dependent: true,
            object: None,
            args: args.as_deref().unwrap_or(&[]),
            written,
            span,
        };
        match self.argument_dependent_sets(site)?.first() {
            Some(&set) => self.resolve_overloaded_call(set, site),
            None => Err(self
                .declarations()
                .report_unknown_name(ident, LookupFilter::Anything)),
        }
    }

    fn call_value(
        &mut self,
        value: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        self.try_overloaded_operator("()", value, args, span)
            .unwrap_or_else(|| {
                self.cx.error(
                    Code::NotCallable,
                    value.span,
                    format!(
                        "this is a `{}`, which cannot be called",
                        self.cx.model.type_name(value.ty)
                    ),
                )
            })
    }

    /// Checks a call of the object's `operator` with this spelling. It returns `None` if the
    /// object's type has no such operator.
    pub fn try_overloaded_operator(
        &mut self,
        spelling: &str,
        object: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Option<CheckResult<&'a Expr<'a>>> {
        let scope = self.cx.model.records[self.types().as_struct(object.ty)?].scope?;
        let ident = Ident {
            name: self.cx.symbols.intern(&format!("operator{spelling}")),
            span,
        };
        let Entity::Functions(set) = self
            .cx
            .lookup_qualified(scope, ident.name, LookupFilter::Anything)?
            .entity
        else {
            return None;
        };
        Some(self.resolve_overloaded_call(
            set,
            CallSite {
                name: Segment { ident, args: None },
                callee_syntax: CalleeSyntax::Plain,
                is_dependent: true,
                object: Some(object),
                args,
                written: &[],
                span,
            },
        ))
    }
}

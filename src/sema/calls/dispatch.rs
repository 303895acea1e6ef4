//! Finds what a call names, and sends it to the check for that kind of callee.
//!
//! The parser gives one node for all that looks like `callee(arguments)`:
//!
//! ```text
//! image.Load(at)     a method of a resource, of a built-in object or of a struct
//! float3(1, 2, 3)    a constructor, because the name is a type
//! shade(light)       a declared function, an intrinsic or a pipeline function
//! functor(x)         the `operator()` of a value
//! ```

use super::{CallSite, CalleeSyntax};
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, Checker};
use crate::sema::expressions::ExprChecker;
use crate::sema::model::{BuiltinEntity, Entity, LookupFilter, NameMeaning};
use crate::sema::names::Resolution;
use crate::sema::tree::Expr;
use crate::syntax::ast::{self, Ident, Segment};

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks `callee(written)`: a function, a method, a constructor or an `operator()`.
    pub fn check_call(
        &mut self,
        callee: &ast::Expr<'a>,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let ast::ExprKind::Member(object, name) = callee.kind {
            // The object and the arguments both report their errors before the call fails.
            let object = self.check_expression(object);
            let args = self.check_expressions(written);
            let object = self.cx.deref_constant_buffer(object?);
            self.cx
                .log_name(name.ident, NameMeaning::MemberOf(object.ty));
            let args = args?;
            // `name` is a path, as in `object.Base::f`, whose last segment names the method.
            let site = unqualified_call(name.last(), Some(object), &args, written, span);
            return self.check_method_call(object, name, callee.span, site);
        }

        if let ast::ExprKind::Name(name) = callee.kind {
            let resolution = self.cx.try_resolve_name(name, LookupFilter::Anything);
            if resolution.is_none() {
                let ident = Ident {
                    name,
                    span: callee.span,
                };
                return self.check_call_of_unknown_name(ident, written, span);
            }
        }

        let named = self.resolve_if_name(callee);
        if let Ok(Some((resolution, name))) = named
            && resolution.is_type()
        {
            return self.check_constructor_call(resolution, name, written, span);
        }

        // The arguments report their errors even if the callee had one.
        let (args, is_dependent) = self.tracking_dependence(|this| this.check_expressions(written));
        let named = named?;
        let args = args?;

        let Some((resolution, name)) = named else {
            return self.check_call_of_expression(callee, &args, span);
        };
        let site = CallSite {
            name,
            callee_syntax: syntax_of(callee),
            is_dependent,
            object: None,
            args: &args,
            written,
            span,
        };
        self.check_call_of_name(resolution, callee, site)
    }

    /// Checks a call of the object's `operator` with this spelling, such as `"+"`. It returns
    /// `None` if the object's type has no such operator.
    pub fn try_overloaded_operator(
        &mut self,
        spelling: &str,
        object: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> Option<CheckResult<&'a Expr<'a>>> {
        let record = self.types().as_struct(object.ty)?;
        let scope = self.cx.model.records[record].scope?;
        let name = self.cx.symbols.intern(&format!("operator{spelling}"));
        let found = self
            .cx
            .lookup_qualified(scope, name, LookupFilter::Anything)?;
        let set = found.functions()?;

        let ident = Ident { name, span };
        let name = Segment { ident, args: None };
        let written_args = &[];
        let site = unqualified_call(name, Some(object), args, written_args, span);
        Some(self.resolve_overloaded_call(set, site))
    }

    /// Checks `object.name(…)`. `callee_span` covers the object and the name.
    fn check_method_call(
        &mut self,
        object: &'a Expr<'a>,
        name: &'a ast::Path<'a>,
        callee_span: Span,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some(resource) = self.types().as_resource(object.ty) {
            return self.check_resource_method_call(resource, site);
        }
        if let Some((node_object, record)) = self.types().as_node_object(object.ty) {
            return self.check_node_method_call(node_object, record, site);
        }
        if let Some(builtin) = self.types().as_object(object.ty) {
            return self.check_object_method_call(builtin, site);
        }
        if self.types().as_struct(object.ty).is_none() {
            let type_name = self.cx.model.type_name(object.ty);
            return Err(self.cx.report_unknown_member(&type_name, name.ident, None));
        }

        if let Entity::Functions(set) = self.resolve_struct_member(object.ty, name)? {
            return self.resolve_overloaded_call(set, site);
        }
        let member = self.check_member_access(object, name, callee_span)?;
        self.check_call_of_value(member, site.args, site.span)
    }

    /// Checks a call whose name is not in sight. Argument-dependent lookup may still find it, in
    /// the namespace of an argument's type.
    fn check_call_of_unknown_name(
        &mut self,
        ident: Ident,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        // If an argument has an error, nothing is found, and the name is reported too.
        let args = self.check_expressions(written);
        let args = args.as_deref().unwrap_or(&[]);

        let name = Segment { ident, args: None };
        let site = unqualified_call(name, None, args, written, span);
        if let Some(&set) = self.argument_dependent_sets(site)?.first() {
            return self.resolve_overloaded_call(set, site);
        }
        if args.len() == written.len()
            && let Some(call) = self.try_refused_function(site)
        {
            return call;
        }
        Err(self
            .declarations()
            .report_unknown_name(ident, LookupFilter::Anything))
    }

    /// Checks `T(…)`, where the name `T` has been resolved to a type.
    fn check_constructor_call(
        &mut self,
        resolution: Resolution<'a>,
        name: Segment<'a>,
        written: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let target = self.declarations().resolution_as_type(resolution, name)?;
        let is_builtin_name = matches!(resolution, Resolution::Builtin(_));
        let value = self.check_constructor(target.ty, written, is_builtin_name, span)?;
        Ok(self.cx.cast_coherence(value, target.coherence))
    }

    /// Checks a call whose callee is a name that has been resolved, and is not a type.
    fn check_call_of_name(
        &mut self,
        resolution: Resolution<'a>,
        callee: &ast::Expr<'a>,
        site: CallSite<'_, 'a>,
    ) -> CheckResult<&'a Expr<'a>> {
        match resolution {
            Resolution::Declared(Entity::Functions(set)) => self.resolve_overloaded_call(set, site),
            Resolution::Builtin(BuiltinEntity::Intrinsics(rows)) => {
                // An argument's namespace may have a function with the intrinsic's name. Overload
                // resolution then chooses between the two.
                match self.argument_dependent_sets(site)?.first() {
                    Some(&set) => self.resolve_overloaded_call(set, site),
                    None => self.check_intrinsic_call(rows, site),
                }
            }
            Resolution::Builtin(BuiltinEntity::Routine(row)) => self.check_routine_call(row, site),
            Resolution::Declared(Entity::Routine(row)) => self.check_scoped_routine_call(row, site),
            _ => self.check_call_of_expression(callee, site.args, site.span),
        }
    }

    /// Checks a call whose callee names no function, and so must give a value that can be called.
    fn check_call_of_expression(
        &mut self,
        callee: &ast::Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        let value = self.check_expression(callee)?;
        self.check_call_of_value(value, args, span)
    }

    /// Checks a call of a value, which must be a struct with an `operator()`.
    fn check_call_of_value(
        &mut self,
        value: &'a Expr<'a>,
        args: &[&'a Expr<'a>],
        span: Span,
    ) -> CheckResult<&'a Expr<'a>> {
        if let Some(call) = self.try_overloaded_operator("()", value, args, span) {
            return call;
        }
        let type_name = self.cx.model.type_name(value.ty);
        let message = format!("this is a `{type_name}`, which cannot be called");
        self.cx.error(Code::NotCallable, value.span, message)
    }
}

/// Returns the site of a call with a plain name. Its arguments are assumed to be *dependent* on a
/// template's parameters, which lets a call in a template find functions that are declared later.
fn unqualified_call<'s, 'a>(
    name: Segment<'a>,
    object: Option<&'a Expr<'a>>,
    args: &'s [&'a Expr<'a>],
    written: &'s [&'a ast::Expr<'a>],
    span: Span,
) -> CallSite<'s, 'a> {
    CallSite {
        name,
        callee_syntax: CalleeSyntax::Plain,
        is_dependent: true,
        object,
        args,
        written,
        span,
    }
}

/// Returns how a callee writes its function's name.
fn syntax_of(callee: &ast::Expr) -> CalleeSyntax {
    match callee.kind {
        ast::ExprKind::Path(path) if !path.qualifiers().is_empty() => CalleeSyntax::Qualified,
        ast::ExprKind::Path(path) if path.rest().global => CalleeSyntax::Global,
        // As in C++, `(f)(x)` turns argument-dependent lookup off, just as a qualifier does.
        ast::ExprKind::Paren(_) => CalleeSyntax::Qualified,
        _ => CalleeSyntax::Plain,
    }
}

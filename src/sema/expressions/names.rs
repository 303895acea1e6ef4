//! Checks an expression that is a name, a path such as `N::x`, or `this`.
//!
//! `sema::names` finds what the name refers to, and this file makes a node of that. The parser
//! cannot tell a type's name from a variable's, so some expressions turn out here to be types, as
//! in `sizeof(T)` or `Row<T>`.

use super::ExprChecker;
use crate::base::{Code, Span, Symbol};
use crate::sema::context::{CheckResult, ErrorReported, reject_error_type};
use crate::sema::model::{BuiltinEntity, Entity, LookupFilter, QualifiedType, StructMember};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind, LocalId};
use crate::syntax::ast::{self, Ident, Path, Segment};
use crate::types::Scalar;

/// What an expression means where either a type or a value may stand.
pub enum TypeOrValue<'a> {
    Type(QualifiedType),
    Value(&'a Expr<'a>),
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Checks a name without a qualifier, which must be a value.
    pub(super) fn check_name(&mut self, name: Symbol, span: Span) -> CheckResult<&'a Expr<'a>> {
        // Most names are local variables, which need no search of the scopes.
        if let Some(id) = self.cx.lookup_local(name) {
            return self.use_local(id, span);
        }

        let ident = Ident { name, span };
        let mut declarations = self.declarations();
        let resolution = declarations.resolve_name(ident, LookupFilter::Anything)?;
        self.resolution_as_value(resolution, ident)
    }

    /// Checks a path, which must be a value.
    pub(super) fn check_path(&mut self, path: &Path<'a>, span: Span) -> CheckResult<&'a Expr<'a>> {
        let mut declarations = self.declarations();
        let resolution = declarations.resolve_path(path, LookupFilter::Anything)?;
        self.resolution_as_value(resolution, Ident { span, ..path.ident })
    }

    /// Resolves an expression that is only a name or a path, perhaps in parentheses, and returns
    /// its last segment too. Any other expression gives `None`.
    pub fn resolve_if_name(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> CheckResult<Option<(Resolution<'a>, Segment<'a>)>> {
        let written = without_parentheses(written);
        let mut declarations = self.declarations();

        match written.kind {
            ast::ExprKind::Name(name) => {
                let span = written.span;
                let ident = Ident { name, span };
                let resolution = declarations.resolve_name(ident, LookupFilter::Anything)?;
                Ok(Some((resolution, Segment { ident, args: None })))
            }
            ast::ExprKind::Path(path) => {
                let resolution = declarations.resolve_path(path, LookupFilter::Anything)?;
                Ok(Some((resolution, path.last())))
            }
            _ => Ok(None),
        }
    }

    /// Returns the type that an expression names, if it is only a name or a path and names one.
    pub(super) fn resolve_if_type(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> CheckResult<Option<QualifiedType>> {
        match self.resolve_if_name(written)? {
            Some((resolution, segment)) if resolution.is_type() => {
                let mut declarations = self.declarations();
                Ok(Some(declarations.resolution_as_type(resolution, segment)?))
            }
            _ => Ok(None),
        }
    }

    /// Checks an expression where a type may stand too, as in a template argument or in `sizeof`.
    pub fn check_type_or_value(&mut self, written: &ast::Expr<'a>) -> CheckResult<TypeOrValue<'a>> {
        let written = without_parentheses(written);
        if let Some(named) = self.check_named_type_or_value(written)? {
            return Ok(named);
        }
        Ok(TypeOrValue::Value(self.check_expression(written)?))
    }

    /// Checks the expressions that may be a type: a name, a path, and an array of a named type. Any
    /// other expression gives `None`.
    fn check_named_type_or_value(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> CheckResult<Option<TypeOrValue<'a>>> {
        if let ast::ExprKind::Index(..) = written.kind {
            let array = self.resolve_if_array_type(written)?;
            return Ok(array.map(TypeOrValue::Type));
        }
        let Some((resolution, segment)) = self.resolve_if_name(written)? else {
            return Ok(None);
        };

        if resolution.is_type() {
            let mut declarations = self.declarations();
            let qualified = declarations.resolution_as_type(resolution, segment)?;
            Ok(Some(TypeOrValue::Type(qualified)))
        } else {
            let value = self.resolution_as_value(resolution, segment.ident)?;
            Ok(Some(TypeOrValue::Value(value)))
        }
    }

    /// Returns the array type for `T[2][3]`, which parses as two subscripts, if `T` is a type.
    fn resolve_if_array_type(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> CheckResult<Option<QualifiedType>> {
        // The outermost subscript is the last dimension.
        let mut dimensions = Vec::new();
        let mut root = written;
        while let ast::ExprKind::Index(whole, length) = root.kind {
            dimensions.push(ast::Dimension {
                length: Some(length),
                span: length.span,
            });
            root = whole;
        }
        dimensions.reverse();

        let Some(element) = self.resolve_if_type(root)? else {
            return Ok(None);
        };
        let array = self.declarations().apply_dimensions(element, &dimensions)?;
        Ok(Some(array))
    }

    /// Returns the expression for a resolved name. It fails if the name is not a value.
    pub fn resolution_as_value(
        &mut self,
        resolution: Resolution<'a>,
        ident: Ident,
    ) -> CheckResult<&'a Expr<'a>> {
        let span = ident.span;
        match resolution {
            Resolution::Declared(Entity::Local(id)) => self.use_local(id, span),
            Resolution::Declared(Entity::Global(id)) => {
                let global = &self.cx.model.program.globals[id];
                let kind = ExprKind::Global(id);
                Ok(self.cx.lvalue(kind, global.ty, span, !global.is_const))
            }
            Resolution::Declared(Entity::Alias(expr)) => Ok(self.cx.copy_with_span(expr, span)),
            Resolution::Declared(Entity::Member(member)) => self.use_field_of_this(member, ident),
            Resolution::Builtin(BuiltinEntity::Constant(number)) => {
                Ok(self.cx.constant_expr(Scalar::U32, number.into(), span))
            }
            Resolution::Declared(Entity::Invalid | Entity::Ambiguous(_)) => Err(ErrorReported),
            _ => self.report_not_a_value(resolution, ident),
        }
    }

    #[cold]
    fn report_not_a_value<T>(&mut self, resolution: Resolution, ident: Ident) -> CheckResult<T> {
        let what = match resolution {
            Resolution::Declared(Entity::Functions(_) | Entity::Routine(_))
            | Resolution::Builtin(BuiltinEntity::Intrinsics(_) | BuiltinEntity::Routine(_)) => {
                "a function, so it must be called"
            }
            Resolution::Declared(Entity::Namespace(_)) => "a namespace, not a value",
            Resolution::Builtin(BuiltinEntity::Heap) => "a descriptor heap, so it must be indexed",
            _ => "a type, not a value",
        };
        let message = format!("`{}` is {what}", &self.cx.symbols[ident.name]);
        self.cx.error(Code::NotAValue, ident.span, message)
    }

    /// Returns the expression for a field that is named without an object, which means `this`.
    fn use_field_of_this(
        &mut self,
        member: &StructMember,
        ident: Ident,
    ) -> CheckResult<&'a Expr<'a>> {
        let span = ident.span;
        if let Some(this) = self.body.this
            && self.cx.model.is_or_derives_from(this.ty, member.owner)
        {
            let object = self.use_this(span)?;
            return self.access_field(object, member, span);
        }

        // `sizeof(S::x)` needs only the field's type, so the object can be made up.
        if self.body.is_unevaluated {
            self.cx
                .refuse_in_substitution(span, "a field without an object")?;
            let object = self.cx.rvalue(ExprKind::This, member.owner, span);
            return self.access_field(object, member, span);
        }

        let name = &self.cx.symbols[ident.name];
        let message = format!("the member `{name}` needs an object");
        self.cx.error(Code::NeedsObject, span, message)
    }

    /// Returns the expression for a use of a local variable.
    fn use_local(&mut self, id: LocalId, span: Span) -> CheckResult<&'a Expr<'a>> {
        if self.body.dependent_locals.contains(&id) {
            self.cx.position.dependent_uses += 1;
        }

        let local = &self.cx.model.program.locals[id];
        let ty = reject_error_type(local.ty)?;
        let assignable = !local.is_const;
        Ok(self.cx.lvalue(ExprKind::Local(id), ty, span, assignable))
    }

    /// Returns the expression for `this`, written or implied. It fails outside a method that has an
    /// object.
    pub fn use_this(&mut self, span: Span) -> CheckResult<&'a Expr<'a>> {
        // In a template, the type of `this` depends on the template's parameters.
        if self.cx.in_template_instance() {
            self.cx.position.dependent_uses += 1;
        }

        let Some(this) = self.body.this else {
            let message = "`this` exists only in a method that is not static";
            return self.cx.error(Code::NeedsObject, span, message);
        };
        let assignable = !this.is_const;
        Ok(self.cx.lvalue(ExprKind::This, this.ty, span, assignable))
    }
}

pub(super) fn without_parentheses<'e, 'a>(mut written: &'e ast::Expr<'a>) -> &'e ast::Expr<'a> {
    while let ast::ExprKind::Paren(inner) = written.kind {
        written = inner;
    }
    written
}

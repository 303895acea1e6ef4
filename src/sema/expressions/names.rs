//! Checks an expression that is a name, a path or `this`. Some places allow a type there too.

use super::{ExprChecker, ThisObject};
use crate::base::{Code, Span};
use crate::sema::context::{CheckResult, ErrorReported, reject_error_type};
use crate::sema::model::{BuiltinEntity, Entity, LookupFilter, QualifiedType};
use crate::sema::names::Resolution;
use crate::sema::tree::{Expr, ExprKind, LocalId};
use crate::syntax::ast::{self, Ident, Segment};
use crate::types::Scalar;

/// What a name or a path means where either a type or a value may stand.
pub enum TypeOrValue<'a> {
    Type(QualifiedType),
    Value(&'a Expr<'a>),
}

impl<'a> ExprChecker<'a, '_, '_> {
    /// Resolves an expression that is only a name or a path, and returns its last segment too. Any
    /// other expression gives `None`.
    pub fn resolve_if_name(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> CheckResult<Option<(Resolution<'a>, Segment<'a>)>> {
        match written.kind {
            ast::ExprKind::Name(name) => {
                let ident = Ident {
                    name,
                    span: written.span,
                };
                Ok(Some((
                    self.declarations()
                        .resolve_name(ident, LookupFilter::Anything)?,
                    Segment { ident, args: None },
                )))
            }
            ast::ExprKind::Path(path) => Ok(Some((
                self.declarations()
                    .resolve_path(path, LookupFilter::Anything)?,
                path.last(),
            ))),
            ast::ExprKind::Paren(inner) => self.resolve_if_name(inner),
            _ => Ok(None),
        }
    }

    /// Checks an expression where a type may stand too, as in a template argument or in `sizeof`.
    pub fn check_type_or_value(&mut self, written: &ast::Expr<'a>) -> CheckResult<TypeOrValue<'a>> {
        if let ast::ExprKind::Paren(inner) = written.kind {
            return self.check_type_or_value(inner);
        }
        match (self.resolve_if_name(written)?, written.kind) {
            (Some((resolution, segment)), _) if resolution.is_type() => self
                .declarations()
                .resolution_as_type(resolution, segment)
                .map(TypeOrValue::Type),
            (Some((resolution, segment)), _) => self
                .resolution_as_value(resolution, segment.ident)
                .map(TypeOrValue::Value),
            (None, ast::ExprKind::Index(..)) => self.array_type_or_value(written),
            (None, _) => self.check_expression(written).map(TypeOrValue::Value),
        }
    }

    /// `T[2][3]` reads as two subscripts until `T` turns out to be a type.
    fn array_type_or_value(&mut self, written: &ast::Expr<'a>) -> CheckResult<TypeOrValue<'a>> {
        let (mut root, mut dimensions) = (written, Vec::new());
        while let ast::ExprKind::Index(whole, length) = root.kind {
            dimensions.insert(
                0,
                ast::Dimension {
                    length: Some(length),
                    span: length.span,
                },
            );
            root = whole;
        }
        match self.resolve_if_name(root)? {
            Some((resolution, segment)) if resolution.is_type() => {
                let element = self
                    .declarations()
                    .resolution_as_type(resolution, segment)?;
                self.declarations()
                    .apply_dimensions(element, &dimensions)
                    .map(TypeOrValue::Type)
            }
            _ => self.check_expression(written).map(TypeOrValue::Value),
        }
    }

    /// Returns the expression for a resolved name. It fails if the name is not a value.
    pub fn resolution_as_value(
        &mut self,
        resolution: Resolution<'a>,
        ident: Ident,
    ) -> CheckResult<&'a Expr<'a>> {
        let span = ident.span;
        let what = match resolution {
            Resolution::Declared(Entity::Local(id)) => return self.use_local(id, span),
            Resolution::Declared(Entity::Global(id)) => {
                let global = &self.cx.model.program.globals[id];
                return Ok(self
                    .cx
                    .lvalue(ExprKind::Global(id), global.ty, span, !global.is_const));
            }
            Resolution::Declared(Entity::Alias(expr)) => {
                return Ok(self.cx.bump.alloc(Expr { span, ..*expr }));
            }
            Resolution::Declared(Entity::Member(member)) => {
                if self
                    .body
                    .this
                    .is_none_or(|object| !self.cx.model.is_or_derives_from(object.ty, member.owner))
                {
                    if self.body.is_unevaluated {
                        let object = self.cx.rvalue(ExprKind::This, member.owner, span);
                        return self.access_field(object, member, span);
                    }
                    let message = format!(
                        "the member `{}` needs an object",
                        &self.cx.symbols[ident.name]
                    );
                    return self.cx.error(Code::NeedsObject, span, message);
                }
                let this = self.use_this(span)?;
                return self.access_field(this, member, span);
            }
            Resolution::Builtin(BuiltinEntity::Constant(number)) => {
                return Ok(self.cx.constant_expr(Scalar::U32, number.into(), span));
            }
            Resolution::Declared(Entity::Invalid | Entity::Ambiguous(_)) => {
                return Err(ErrorReported);
            }
            Resolution::Declared(Entity::Functions(_))
            | Resolution::Builtin(BuiltinEntity::Intrinsics(_) | BuiltinEntity::Routine(_)) => {
                "a function, so it must be called"
            }
            Resolution::Declared(Entity::Namespace(_)) => "a namespace, not a value",
            Resolution::Builtin(BuiltinEntity::Heap) => "a descriptor heap, so it must be indexed",
            _ => "a type, not a value",
        };
        self.cx.error(
            Code::NotAValue,
            span,
            format!("`{}` is {what}", &self.cx.symbols[ident.name]),
        )
    }

    /// Returns the expression for a use of a local variable.
    pub(super) fn use_local(&mut self, id: LocalId, span: Span) -> CheckResult<&'a Expr<'a>> {
        let local = &self.cx.model.program.locals[id];
        self.cx.position.dependent_uses += u32::from(self.body.dependent_locals.contains(&id));
        Ok(self.cx.lvalue(
            ExprKind::Local(id),
            reject_error_type(local.ty)?,
            span,
            !local.is_const,
        ))
    }

    /// Returns the expression for `this`, written or implied. It fails outside a method that has an
    /// object.
    pub fn use_this(&mut self, span: Span) -> CheckResult<&'a Expr<'a>> {
        self.cx.position.dependent_uses += u32::from(self.cx.in_template_instance());
        match self.body.this {
            Some(ThisObject { ty, is_const }) => {
                Ok(self.cx.lvalue(ExprKind::This, ty, span, !is_const))
            }
            None => self.cx.error(
                Code::NeedsObject,
                span,
                "`this` exists only in a method that is not static",
            ),
        }
    }
}

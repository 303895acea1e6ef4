//! Checks an expression: literals, names and `sizeof` here, and the other kinds in files of their own.

use super::names::{Builtin, Meaning};
use super::scopes::{Entity, Wanted};
use super::tree::{Expr, ExprKind, LocalId};
use super::type_syntax::Qualified;
use super::{Checked, Checker, Reported, known};
use crate::base::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, FloatSuffix, Ident, Literal, Segment};
use crate::target::{LanguageVersion, Majorness};
use crate::types::{LayoutRule, Scalar, Ty};

/// What a name or a path means where either a type or a value may stand.
pub enum TypeOrValue<'a> {
    Type(Qualified),
    Value(&'a Expr<'a>),
}

impl Meaning<'_> {
    pub fn is_type(self) -> bool {
        matches!(
            self,
            Meaning::Declared(Entity::Type(_) | Entity::Template(_) | Entity::BuiltinTemplate(_))
                | Meaning::Builtin(
                    Builtin::Type(_) | Builtin::Generic(_) | Builtin::Struct(_) | Builtin::Decltype
                )
        )
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn expression(&mut self, written: &ast::Expr<'a>) -> Checked<&'a Expr<'a>> {
        let span = written.span;
        match written.kind {
            ast::ExprKind::Literal(literal) => Ok(self.literal(literal, span)),
            ast::ExprKind::Name(name) if let Some(id) = self.scopes.local(name) => {
                self.local(id, span)
            }
            ast::ExprKind::Name(name) => {
                let meaning = self.name(Ident { name, span }, Wanted::Anything)?;
                self.meaning_as_value(meaning, Ident { name, span })
            }
            ast::ExprKind::Path(path) => {
                let meaning = self.path(path, Wanted::Anything)?;
                self.meaning_as_value(meaning, Ident { span, ..path.ident })
            }
            ast::ExprKind::This => self.this(span),
            ast::ExprKind::Paren(inner) => self.expression(inner),
            ast::ExprKind::Unary(op, operand) => self.unary(op, operand, span),
            ast::ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expression(left), self.expression(right));
                self.binary(op, left?, right?, span)
            }
            ast::ExprKind::Assign(op, target, value) => self.assignment(op, target, value, span),
            ast::ExprKind::Conditional(&[test, then, otherwise]) => {
                let (test, then, otherwise) = (
                    self.expression(test),
                    self.expression(then),
                    self.expression(otherwise),
                );
                self.conditional(test?, then?, otherwise?, span)
            }
            ast::ExprKind::Comma(first, second) => {
                let (first, second) = (self.expression(first), self.expression(second)?);
                Ok(self.value(ExprKind::Sequence(first?, second), second.ty, span))
            }
            ast::ExprKind::String(text) => Ok(self.value(ExprKind::Text(text), Ty::STRING, span)),
            ast::ExprKind::Call(&ast::Call { callee, args }) => self.call(callee, args, span),
            ast::ExprKind::Index(whole, index) => self.subscript(whole, index, span),
            ast::ExprKind::Member(object, name) => {
                let object = self.expression(object)?;
                self.member_access(object, name, span)
            }
            ast::ExprKind::Cast(cast) => {
                let to = self
                    .resolve_type(cast.ty)
                    .and_then(|element| self.with_dimensions(element, cast.dimensions));
                let (operand, to) = (self.expression(cast.operand)?, to?);
                self.cast(self.with_coherence(operand, to.is_coherent), to.ty, span)
            }
            ast::ExprKind::SizeOf(operand) => {
                match self.unevaluated(|this| this.type_or_value(operand))? {
                    TypeOrValue::Type(qualified) => self.size_of(qualified.ty, span),
                    TypeOrValue::Value(value) => self.size_of(value.ty, span),
                }
            }
            ast::ExprKind::SizeOfType(written) => {
                let qualified = self.resolve_type(written)?;
                self.size_of(qualified.ty, span)
            }
            ast::ExprKind::List(_) => self.error(
                Code::InvalidInitializer,
                span,
                "a list can only initialize a variable",
            ),
            ast::ExprKind::Error => Err(Reported),
        }
    }

    /// The meaning and the last segment of an expression that is only a name or a path.
    pub(super) fn named(
        &mut self,
        written: &ast::Expr<'a>,
    ) -> Checked<Option<(Meaning<'a>, Segment<'a>)>> {
        match written.kind {
            ast::ExprKind::Name(name) => {
                let ident = Ident {
                    name,
                    span: written.span,
                };
                Ok(Some((
                    self.name(ident, Wanted::Anything)?,
                    Segment { ident, args: None },
                )))
            }
            ast::ExprKind::Path(path) => {
                Ok(Some((self.path(path, Wanted::Anything)?, path.last())))
            }
            ast::ExprKind::Paren(inner) => self.named(inner),
            _ => Ok(None),
        }
    }

    pub(super) fn type_or_value(&mut self, written: &ast::Expr<'a>) -> Checked<TypeOrValue<'a>> {
        if let ast::ExprKind::Paren(inner) = written.kind {
            return self.type_or_value(inner);
        }
        match (self.named(written)?, written.kind) {
            (Some((meaning, segment)), _) if meaning.is_type() => self
                .meaning_as_type(meaning, segment)
                .map(TypeOrValue::Type),
            (Some((meaning, segment)), _) => self
                .meaning_as_value(meaning, segment.ident)
                .map(TypeOrValue::Value),
            (None, ast::ExprKind::Index(..)) => self.array_type_or_value(written),
            (None, _) => self.expression(written).map(TypeOrValue::Value),
        }
    }

    /// `T[2][3]` reads as two subscripts until `T` turns out to be a type.
    fn array_type_or_value(&mut self, written: &ast::Expr<'a>) -> Checked<TypeOrValue<'a>> {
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
        match self.named(root)? {
            Some((meaning, segment)) if meaning.is_type() => {
                let element = self.meaning_as_type(meaning, segment)?;
                self.with_dimensions(element, &dimensions)
                    .map(TypeOrValue::Type)
            }
            _ => self.expression(written).map(TypeOrValue::Value),
        }
    }

    pub(super) fn meaning_as_value(
        &mut self,
        meaning: Meaning<'a>,
        ident: Ident,
    ) -> Checked<&'a Expr<'a>> {
        let span = ident.span;
        let what = match meaning {
            Meaning::Declared(Entity::Local(id)) => return self.local(id, span),
            Meaning::Declared(Entity::Global(id)) => {
                let global = &self.program.globals[id];
                return Ok(self.place(ExprKind::Global(id), global.ty, span, !global.is_const));
            }
            Meaning::Declared(Entity::Alias(expr)) => {
                return Ok(self.bump.alloc(Expr { span, ..*expr }));
            }
            Meaning::Declared(Entity::Member(member)) => {
                if self
                    .body
                    .this
                    .is_none_or(|(this, _)| !self.is_or_derives_from(this, member.owner))
                {
                    if self.body.is_unevaluated {
                        let object = self.value(ExprKind::This, member.owner, span);
                        return self.field(object, member, span);
                    }
                    let message =
                        format!("the member `{}` needs an object", &self.symbols[ident.name]);
                    return self.error(Code::NeedsObject, span, message);
                }
                let this = self.this(span)?;
                return self.field(this, member, span);
            }
            Meaning::Builtin(Builtin::Constant(number)) => {
                return Ok(self.constant(Scalar::U32, number.into(), span));
            }
            Meaning::Declared(Entity::Invalid | Entity::Ambiguous(_)) => return Err(Reported),
            Meaning::Declared(Entity::Functions(_))
            | Meaning::Builtin(Builtin::Intrinsics(_) | Builtin::Routine(_)) => {
                "a function, so it must be called"
            }
            Meaning::Declared(Entity::Namespace(_)) => "a namespace, not a value",
            Meaning::Builtin(Builtin::Heap) => "a descriptor heap, so it must be indexed",
            _ => "a type, not a value",
        };
        self.error(
            Code::NotAValue,
            span,
            format!("`{}` is {what}", &self.symbols[ident.name]),
        )
    }

    fn local(&mut self, id: LocalId, span: Span) -> Checked<&'a Expr<'a>> {
        let local = &self.program.locals[id];
        self.scopes.position.dependent_uses += u32::from(self.body.dependent.contains(&id));
        Ok(self.place(ExprKind::Local(id), known(local.ty)?, span, !local.is_const))
    }

    pub(super) fn this(&mut self, span: Span) -> Checked<&'a Expr<'a>> {
        self.scopes.position.dependent_uses +=
            u32::from(self.scopes[self.scopes.position.scope].is_instance);
        match self.body.this {
            Some((ty, is_const)) => Ok(self.place(ExprKind::This, ty, span, !is_const)),
            None => self.error(
                Code::NeedsObject,
                span,
                "`this` exists only in a method that is not static",
            ),
        }
    }

    pub(super) fn constant(&self, scalar: Scalar, bits: u64, span: Span) -> &'a Expr<'a> {
        self.value(ExprKind::Constant(bits), Ty::scalar(scalar), span)
    }

    fn literal(&mut self, literal: Literal, span: Span) -> &'a Expr<'a> {
        let adapts = !self.is_at_least(LanguageVersion::V202x);
        match literal {
            Literal::Bool(truth) => self.constant(Scalar::Bool, truth.into(), span),
            Literal::Int {
                value,
                unsigned: false,
                long: 0,
                ..
            } if adapts => self.constant(Scalar::LiteralInt, value, span),
            Literal::Int {
                value,
                unsigned,
                long,
                decimal,
            } => {
                let is_wide = long > u8::from(adapts);
                // As in C, the first type that holds the number. Only a suffix makes a decimal unsigned.
                let fits = |scalar: &Scalar| {
                    let has_sign = if scalar.is_signed() {
                        !unsigned
                    } else {
                        unsigned || !decimal
                    };
                    has_sign
                        && (!is_wide || scalar.bits() == 64)
                        && value.leading_zeros()
                            >= 64 - scalar.bits() + u32::from(scalar.is_signed())
                };
                self.constant(
                    [Scalar::I32, Scalar::U32, Scalar::I64]
                        .into_iter()
                        .find(fits)
                        .unwrap_or(Scalar::U64),
                    value,
                    span,
                )
            }
            Literal::Float(number, suffix) => {
                let scalar = match suffix {
                    FloatSuffix::None if adapts => Scalar::LiteralFloat,
                    FloatSuffix::Half | FloatSuffix::Float16 if self.options.native_16bit => {
                        Scalar::F16
                    }
                    FloatSuffix::Float16 => {
                        let message = "the suffix `f16` needs `-enable-16bit-types`";
                        self.report(Diagnostic::error(Code::InvalidLiteral, span, message));
                        Scalar::F32
                    }
                    FloatSuffix::None | FloatSuffix::Half | FloatSuffix::Float => Scalar::F32,
                    FloatSuffix::Double => Scalar::F64,
                };
                self.constant(scalar, scalar.encode_float(number), span)
            }
        }
    }

    fn size_of(&mut self, ty: Ty, span: Span) -> Checked<&'a Expr<'a>> {
        self.require_complete(ty, span)?;
        if !self.is_storable(ty) {
            let message = format!("`{}` has no size", self.type_name(ty));
            return self.fail(
                Diagnostic::error(Code::InvalidOperand, span, message)
                    .note("only numbers, and structs and arrays of them, have one"),
            );
        }
        let mut size = self
            .program
            .types
            .layout(ty, Majorness::default(), LayoutRule::Packed)
            .size;
        // As in DXC, a min-precision scalar counts two bytes by itself or in an array, though it takes four in a buffer.
        let innermost = self.program.types.innermost(ty);
        if innermost.is_scalar() && innermost.element().is_min_precision() {
            size /= 2;
        }
        Ok(self.constant(Scalar::U32, size.into(), span))
    }
}

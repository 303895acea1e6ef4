//! Enums and their enumerators.

use super::DeclChecker;
use crate::base::{Code, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::{DeclaredName, Entity, LookupFilter};
use crate::sema::tree::{ExprKind, Leaf};
use crate::syntax::ast;
use crate::types::{EnumType, Scalar, Ty, TyKind};

/// The types that an enum with no base may get, from the narrowest.
const CANDIDATES: [Scalar; 4] = [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64];

fn number_of((scalar, bits): Leaf) -> i128 {
    if scalar.is_signed() {
        scalar.decode_int(bits).into()
    } else {
        bits.into()
    }
}

fn holds(scalar: Scalar, number: i128) -> bool {
    number_of((scalar, scalar.encode_int(number as i64))) == number
}

/// The first of the candidates that holds all the numbers. If none does, the largest numbers wrap.
fn narrowest(mut candidates: impl Iterator<Item = Scalar>, numbers: &[i128]) -> Scalar {
    candidates
        .find(|&scalar| numbers.iter().all(|&number| holds(scalar, number)))
        .unwrap_or(Scalar::I64)
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the type of `enum E`, with or without enumerators, and declares or defines the enum
    /// as need be.
    pub fn resolve_enum_specifier(
        &mut self,
        written: &ast::Enum<'a>,
        span: Span,
    ) -> CheckResult<Ty> {
        let name = written.name.as_ref().map(|path| path.ident);
        let earlier = name.and_then(|name| match written.enumerators {
            Some(_) => self
                .cx
                .lookup_innermost(name.name, LookupFilter::TypeOrNamespace),
            None => self
                .cx
                .lookup_unqualified(name.name, LookupFilter::TypeOrNamespace),
        });
        let (ty, is_new) = match earlier {
            Some(DeclaredName {
                entity: Entity::Type(known),
                ..
            }) if matches!(self.types().kind(known.ty), TyKind::Enum(_)) => (known.ty, false),
            _ => (self.declare_enum(written, span)?, true),
        };
        let Some(enumerators) = written.enumerators else {
            return Ok(ty);
        };
        let is_fixed = written.underlying.is_some() || written.scoped || !is_new;
        let numbers = self.enumerator_values(
            enumerators,
            self.cx.model.underlying_scalar(ty).filter(|_| is_fixed),
        );
        if !is_fixed {
            // As in C++, the values are stored without a sign unless one needs it, but they compute
            // as `int` if they fit.
            let needs_sign = numbers.iter().any(|&number| number < 0);
            let underlying = narrowest(
                CANDIDATES
                    .into_iter()
                    .filter(|it| it.is_signed() == needs_sign),
                &numbers,
            );
            self.cx.model.program.types.settle_enum(
                ty,
                underlying,
                narrowest(CANDIDATES.into_iter(), &numbers),
            );
        }
        let scope = self.cx.model.enum_scopes[&ty];
        let scalar = self
            .cx
            .model
            .underlying_scalar(ty)
            .expect("an enum is a scalar");
        for (&(name, _), number) in enumerators.iter().zip(numbers) {
            let entity = Entity::Alias(self.cx.rvalue(
                ExprKind::Constant(scalar.encode_int(number as i64)),
                ty,
                name.span,
            ));
            match self.cx.model.scopes.declare_in(
                scope,
                name.name,
                DeclaredName {
                    entity,
                    span: name.span,
                },
            ) {
                Some(earlier) => _ = self.cx.report_redefinition(name, earlier),
                None if written.scoped => {}
                None => self.cx.declare_name(name, entity),
            }
        }
        Ok(ty)
    }

    /// Until the list ends an enumerator is a number, so that later ones can compute with it. Its
    /// type is the `fixed` one, or else that of its value.
    fn enumerator_values(
        &mut self,
        enumerators: &[(ast::Ident, Option<&ast::Expr<'a>>)],
        fixed: Option<Scalar>,
    ) -> Vec<i128> {
        let outer = self.cx.open_block();
        let mut numbers = Vec::new();
        let mut next = (Scalar::I32, 0);
        for &(name, value) in enumerators {
            let (scalar, number) = value
                .and_then(|value| self.written_enumerator(value).ok())
                .unwrap_or(next);
            let own_type = || narrowest([scalar].into_iter().chain(CANDIDATES), &[number]);
            let scalar = fixed.unwrap_or_else(own_type);
            let bits = scalar.encode_int(number as i64);
            let entity = Entity::Alias(self.cx.constant_expr(scalar, bits, name.span));
            self.cx.bind_name(
                name.name,
                DeclaredName {
                    entity,
                    span: name.span,
                },
            );
            let number = number_of((scalar, bits));
            numbers.push(number);
            next = (scalar, number + 1);
        }
        self.cx.close_block(outer);
        numbers
    }

    fn written_enumerator(&mut self, written: &ast::Expr<'a>) -> CheckResult<(Scalar, i128)> {
        let value = self.expressions().check_expression(written)?;
        let number = self
            .expressions()
            .require_constant_integer(value, "an enumerator")?;
        let scalar = self
            .cx
            .model
            .underlying_scalar(value.ty)
            .unwrap_or(Scalar::I64);
        Ok((scalar, number_of((scalar, scalar.encode_int(number)))))
    }

    fn declare_enum(&mut self, written: &ast::Enum<'a>, span: Span) -> CheckResult<Ty> {
        let underlying = match written
            .underlying
            .map(|underlying| self.resolve_type(underlying))
            .transpose()?
        {
            None => Scalar::I32,
            Some(given) if given.ty.is_scalar() && !given.ty.element().is_float() => {
                given.ty.element().stored()
            }
            Some(given) => {
                return self.cx.error(
                    Code::InvalidDeclaration,
                    span,
                    format!(
                        "an enum is an integer, not `{}`",
                        self.cx.model.type_name(given.ty)
                    ),
                );
            }
        };
        let ident = written.name.as_ref().map(|path| path.ident);
        let name = ident
            .map_or("(unnamed enum)", |ident| &self.cx.symbols[ident.name])
            .into();
        let ty = self.cx.model.program.types.declare_enum(EnumType {
            name,
            underlying,
            promoted: underlying,
            scoped: written.scoped,
        });
        if let Some(ident) = ident.filter(|_| self.needs_link_names()) {
            self.note_link_name(
                ty,
                self.cx.symbols[ident.name].into(),
                None,
                self.cx.position.scope,
                false,
            );
        }
        self.cx
            .model
            .enum_scopes
            .insert(ty, self.cx.model.scopes.create(self.cx.position.scope));
        if let Some(ident) = ident {
            self.cx.declare_name(ident, Entity::Type(ty.into()));
        }
        Ok(ty)
    }
}

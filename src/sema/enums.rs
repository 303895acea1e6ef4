//! Enums and their enumerators.

use super::scopes::{Declared, Entity, Wanted};
use super::tree::ExprKind;
use super::{Checked, Checker};
use crate::base::{Code, Span};
use crate::syntax::ast;
use crate::types::{EnumType, Scalar, Ty, TyKind};

impl<'a> Checker<'a, '_> {
    pub(super) fn enum_type(&mut self, written: &ast::Enum<'a>, span: Span) -> Checked<Ty> {
        let name = written.name.as_ref().map(|path| path.ident);
        let earlier = name.and_then(|name| match written.enumerators {
            Some(_) => self.scopes.here(name.name, Wanted::TypeOrNamespace),
            None => self.scopes.lookup(name.name, Wanted::TypeOrNamespace),
        });
        let ty = match earlier {
            Some(Declared { entity: Entity::Type(known), .. })
                if matches!(self.program.types.kind(known.ty), TyKind::Enum(_)) =>
            {
                known.ty
            }
            _ => self.declare_enum(written, span)?,
        };
        let (scope, scalar) = (self.builtins.enum_scopes[&ty], self.constant_scalar(ty).expect("an enum is a scalar"));
        let (mut next, mut enumerators) = (0, Vec::new());
        // Until the list ends an enumerator is a number, so that later ones can compute with it.
        let outer = self.scopes.open_block();
        for &(name, value) in written.enumerators.unwrap_or(&[]) {
            let number = value.and_then(|value| self.constant_integer(value, "an enumerator").ok()).unwrap_or(next);
            let bits = scalar.encode_int(number);
            self.scopes.declare(
                name.name,
                Declared { entity: Entity::Alias(self.constant(scalar, bits, name.span)), span: name.span },
            );
            enumerators.push((name, bits));
            next = number.wrapping_add(1);
        }
        self.scopes.close_block(outer);
        for (name, bits) in enumerators {
            let entity = Entity::Alias(self.value(ExprKind::Constant(bits), ty, name.span));
            match self.scopes.declare_in(scope, name.name, Declared { entity, span: name.span }) {
                Some(earlier) => _ = self.redefinition(name, earlier),
                None if written.scoped => {}
                None => self.declare(name, entity),
            }
        }
        Ok(ty)
    }

    fn declare_enum(&mut self, written: &ast::Enum<'a>, span: Span) -> Checked<Ty> {
        let underlying = match written.underlying.map(|underlying| self.resolve_type(underlying)).transpose()? {
            None => Scalar::I32,
            Some(given) if given.ty.is_scalar() && !given.ty.element().is_float() => given.ty.element().stored(),
            Some(given) => {
                return self.error(
                    Code::InvalidDeclaration,
                    span,
                    format!("an enum is an integer, not `{}`", self.type_name(given.ty)),
                );
            }
        };
        let ident = written.name.as_ref().map(|path| path.ident);
        let name = ident.map_or("(unnamed enum)", |ident| &self.symbols[ident.name]).into();
        let ty = self.program.types.declare_enum(EnumType { name, underlying, scoped: written.scoped });
        self.builtins.enum_scopes.insert(ty, self.scopes.create(self.scopes.position.scope));
        if let Some(ident) = ident {
            self.declare(ident, Entity::Type(ty.into()));
        }
        Ok(ty)
    }
}

//! Declares enums, and works out the values of their enumerators.
//!
//! An enum's underlying type is *fixed* if the source gives it, or if the enum is scoped or was
//! declared earlier. Otherwise, as in C++, the type follows from the values:
//!
//! ```text
//! enum A { X, Y = X + 2 };       stored as uint, and promoted to int in arithmetic
//! enum B { Z = -1 };             stored as int
//! enum C { W = 0x100000000 };    stored as uint64_t, and promoted to int64_t
//! ```
//!
//! So a definition takes three steps: evaluate the enumerators as plain integers, choose the type,
//! and declare each enumerator as a constant of the enum. Values are held as `i128` meanwhile,
//! which has room for both `int64_t` and `uint64_t`.

use super::DeclChecker;
use crate::base::{Code, Span};
use crate::sema::context::CheckResult;
use crate::sema::model::{DeclaredName, Entity, LookupFilter};
use crate::sema::tree::ExprKind;
use crate::syntax::ast::{self, Ident};
use crate::types::{EnumType, Scalar, Ty, TyKind};

/// The types that an enum may get when its type is not fixed, from the narrowest.
const CANDIDATE_TYPES: [Scalar; 4] = [Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64];

/// An enumerator's name, and the expression after its `=`.
type Enumerator<'a> = (Ident, Option<&'a ast::Expr<'a>>);

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the type of `enum E`, with or without enumerators, and declares or defines the enum
    /// as need be.
    pub fn resolve_enum_specifier(
        &mut self,
        written: &ast::Enum<'a>,
        span: Span,
    ) -> CheckResult<Ty> {
        let earlier = self.find_earlier_enum(written);
        let ty = match earlier {
            Some(ty) => ty,
            None => self.declare_enum(written, span)?,
        };
        let Some(enumerators) = written.enumerators else {
            return Ok(ty);
        };

        let is_fixed = written.underlying.is_some() || written.scoped || earlier.is_some();
        let fixed_type = if is_fixed {
            self.cx.model.underlying_scalar(ty)
        } else {
            None
        };
        let values = self.evaluate_enumerators(enumerators, fixed_type);
        if !is_fixed {
            self.choose_enum_types(ty, &values);
        }

        for (&(name, _), value) in enumerators.iter().zip(values) {
            self.declare_enumerator(written, ty, name, value);
        }
        Ok(ty)
    }

    /// Returns the enum that `written` names, if it has been declared. A definition looks only in
    /// the innermost block or scope, so it hides an outer enum of the same name.
    fn find_earlier_enum(&mut self, written: &ast::Enum<'a>) -> Option<Ty> {
        let name = written.name?.ident.name;
        let earlier = if written.enumerators.is_some() {
            self.cx
                .lookup_innermost(name, LookupFilter::TypeOrNamespace)?
        } else {
            self.cx
                .lookup_unqualified(name, LookupFilter::TypeOrNamespace)?
        };

        if let Entity::Type(known) = earlier.entity
            && let TyKind::Enum(_) = self.types().kind(known.ty)
        {
            return Some(known.ty);
        }
        None
    }

    /// Declares a new enum, with an empty scope for its enumerators.
    fn declare_enum(&mut self, written: &ast::Enum<'a>, span: Span) -> CheckResult<Ty> {
        let underlying = match written.underlying {
            Some(underlying) => self.resolve_underlying_type(underlying, span)?,
            // `choose_enum_types` replaces this, unless the type is fixed.
            None => Scalar::I32,
        };
        let spelling = match written.name {
            Some(path) => &self.cx.symbols[path.ident.name],
            None => "(unnamed enum)",
        };
        let ty = self.cx.model.program.types.declare_enum(EnumType {
            name: spelling.into(),
            underlying,
            promoted: underlying,
            scoped: written.scoped,
        });

        let parent = self.cx.position.scope;
        let scope = self.cx.model.scopes.create(parent);
        self.cx.model.enum_scopes.insert(ty, scope);

        if let Some(path) = written.name {
            if self.cx.options.mangles_names {
                let name = self.cx.symbols[path.ident.name].into();
                let is_class = false;
                let template_args = None;
                self.note_link_name(ty, name, template_args, parent, is_class);
            }
            self.cx.declare_name(path.ident, Entity::Type(ty.into()));
        }
        Ok(ty)
    }

    /// Resolves the `T` of `enum E : T`.
    fn resolve_underlying_type(
        &mut self,
        written: &ast::Type<'a>,
        span: Span,
    ) -> CheckResult<Scalar> {
        let ty = self.resolve_type(written)?.ty;
        if !ty.is_scalar() || ty.element().is_float() {
            let type_name = self.cx.model.type_name(ty);
            let message = format!("an enum is an integer, not `{type_name}`");
            return self.cx.error(Code::InvalidDeclaration, span, message);
        }
        Ok(ty.element().stored())
    }

    /// Returns the value of each enumerator.
    ///
    /// Until the list ends, an enumerator is an integer constant in a temporary block, so that
    /// later enumerators can compute with it. Its type is `fixed_type`, or else that of its value.
    fn evaluate_enumerators(
        &mut self,
        enumerators: &[Enumerator<'a>],
        fixed_type: Option<Scalar>,
    ) -> Vec<i128> {
        let outer = self.cx.open_block();
        let mut values = Vec::new();
        let mut scalar = Scalar::I32;
        let mut value = 0;
        for &(name, written) in enumerators {
            // Without a valid `= value`, the enumerator is one more than the previous one.
            if let Some(written) = written
                && let Ok(given) = self.evaluate_enumerator(written)
            {
                (scalar, value) = given;
            }

            // Widen the type if it is free and the value does not fit. Otherwise the value wraps.
            scalar = match fixed_type {
                Some(fixed) => fixed,
                None if can_hold(scalar, value) => scalar,
                None => first_to_hold(CANDIDATE_TYPES, &[value]),
            };
            let bits = scalar.encode_int(value as i64);
            value = decode(scalar, bits);

            let entity = Entity::Alias(self.cx.constant_expr(scalar, bits, name.span));
            self.cx.bind_name(
                name.name,
                DeclaredName {
                    entity,
                    span: name.span,
                },
            );
            values.push(value);
            value += 1;
        }
        self.cx.close_block(outer);
        values
    }

    /// Returns the type and the value of the expression after an enumerator's `=`.
    fn evaluate_enumerator(&mut self, written: &ast::Expr<'a>) -> CheckResult<(Scalar, i128)> {
        let expr = self.expressions().check_expression(written)?;
        let value = self
            .expressions()
            .require_constant_integer(expr, "an enumerator")?;
        let scalar = self
            .cx
            .model
            .underlying_scalar(expr.ty)
            .unwrap_or(Scalar::I64);
        Ok((scalar, decode(scalar, scalar.encode_int(value))))
    }

    /// Sets the types of an enum from its values. As in C++, the values are stored without a sign
    /// unless one is negative, but they are promoted to `int` if they fit.
    fn choose_enum_types(&mut self, ty: Ty, values: &[i128]) {
        let underlying = if values.iter().any(|&value| value < 0) {
            first_to_hold([Scalar::I32, Scalar::I64], values)
        } else {
            first_to_hold([Scalar::U32, Scalar::U64], values)
        };
        let promoted = first_to_hold(CANDIDATE_TYPES, values);
        self.cx
            .model
            .program
            .types
            .set_enum_types(ty, underlying, promoted);
    }

    /// Declares an enumerator in the scope of its enum `ty`. Unless the enum is scoped, the
    /// enumerator is declared in the current scope too.
    fn declare_enumerator(&mut self, written: &ast::Enum, ty: Ty, name: Ident, value: i128) {
        let scalar = self
            .cx
            .model
            .underlying_scalar(ty)
            .expect("an enum is a scalar");
        let constant = ExprKind::Constant(scalar.encode_int(value as i64));
        let entity = Entity::Alias(self.cx.rvalue(constant, ty, name.span));
        let declared = DeclaredName {
            entity,
            span: name.span,
        };

        let scope = self.cx.model.enum_scopes[&ty];
        if let Some(earlier) = self.cx.model.scopes.declare_in(scope, name.name, declared) {
            self.cx.report_redefinition(name, earlier);
        } else if !written.scoped {
            self.cx.declare_name(name, entity);
        }
    }
}

/// Returns the integer that `bits` encode in the type `scalar`.
fn decode(scalar: Scalar, bits: u64) -> i128 {
    if scalar.is_signed() {
        scalar.decode_int(bits).into()
    } else {
        bits.into()
    }
}

/// Whether `value` is in the range of the type `scalar`.
fn can_hold(scalar: Scalar, value: i128) -> bool {
    decode(scalar, scalar.encode_int(value as i64)) == value
}

/// Returns the first of the candidates that can hold all the values. If none can, the result is
/// `int64_t`, and the largest values wrap.
fn first_to_hold(candidates: impl IntoIterator<Item = Scalar>, values: &[i128]) -> Scalar {
    for scalar in candidates {
        if values.iter().all(|&value| can_hold(scalar, value)) {
            return scalar;
        }
    }
    Scalar::I64
}

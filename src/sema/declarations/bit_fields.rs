//! Checks bit-fields, and packs them into integers.
//!
//! A *unit* is an integer field of the struct that holds consecutive bit-fields, from its lowest
//! bit up. A bit-field joins the last unit if its type has the unit's size and there is room:
//!
//! ```text
//! uint a : 20;       unit 0, bits 0 to 19
//! int b : 8;         unit 0, bits 20 to 27
//! uint c : 8;        unit 1, because unit 0 has only 4 bits left
//! uint : 0;          fills the rest of unit 1
//! uint d : 1;        unit 2
//! uint64_t e : 1;    unit 3, because its type has another size
//! ```

use super::DeclChecker;
use super::fields::StructFields;
use crate::base::{Code, Diagnostic};
use crate::sema::context::CheckResult;
use crate::sema::tree::Specifiers;
use crate::syntax::ast;
use crate::types::{BitField, Field, Scalar, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Adds `field` to a struct as a bit-field of this `width`. Returns the offset and the width of
    /// its bits in the struct's last field.
    pub(super) fn add_bit_field(
        &mut self,
        field: Field,
        specifiers: Specifiers<'a>,
        width: &ast::Expr<'a>,
        storage: &mut StructFields<'a>,
    ) -> CheckResult<(u8, u8)> {
        self.cx.require_2021("bit-fields", width.span)?;
        let scalar = self.require_bit_field_scalar(&field)?;
        let width = self.check_bit_field_width(width, &field, scalar)?;
        let bit_field = |offset, width| BitField {
            name: field.name.clone(),
            declared: field.declared,
            offset,
            width,
            span: field.span,
        };

        // Use the last unit if possible.
        if let Some(unit) = storage.fields.last_mut()
            && let Some(previous) = unit.bit_fields.last()
            && unit.ty.element().bits() == scalar.bits()
        {
            let offset = previous.offset + previous.width;
            let free_bits = scalar.bits() as u8 - offset;
            if width <= free_bits {
                // A width of zero closes the unit, by padding it to its end.
                let taken_bits = if width == 0 { free_bits } else { width };
                unit.bit_fields.push(bit_field(offset, taken_bits));
                return Ok((offset, width));
            }
        }

        // A width of zero after a unit of another size is refused, because there DXC's `sizeof`,
        // its DXIL and its SPIR-V each give a different layout.
        if width == 0
            && storage
                .fields
                .last()
                .is_some_and(|last| !last.bit_fields.is_empty())
        {
            let what = "a bit-field of width 0 whose type has another size than the one before it";
            let error = Diagnostic::unsupported(field.span, what);
            return self
                .cx
                .fail(error.help("give it the type of the bit-field before it"));
        }

        // Otherwise start a new unit, which takes the name and the specifiers of this bit-field.
        if width > 0 {
            let ty = Ty::scalar(scalar.integer(scalar.is_signed()));
            let bit_fields = vec![bit_field(0, width)];
            let unit = Field {
                ty,
                declared: ty,
                bit_fields,
                ..field
            };
            storage.push(unit, specifiers);
        }
        Ok((0, width))
    }

    /// Returns the scalar type of a bit-field, which cannot be a float or have minimum precision.
    fn require_bit_field_scalar(&mut self, field: &Field) -> CheckResult<Scalar> {
        match self.cx.model.underlying_scalar(field.ty) {
            Some(scalar) if !scalar.is_float() && !scalar.is_min_precision() => Ok(scalar),
            Some(scalar) if !scalar.is_float() => {
                let feature = "a bit-field of a min-precision type";
                let error = Diagnostic::unsupported(field.span, feature);
                self.cx.fail(error.help("make it an `int` or a `uint`"))
            }
            _ => {
                let type_name = self.cx.model.type_name(field.declared);
                let message = format!("a bit-field is an integer, not `{type_name}`");
                self.cx.error(Code::InvalidBitField, field.span, message)
            }
        }
    }

    /// Evaluates the width of a bit-field. Only a bit-field without a name may have no bits.
    fn check_bit_field_width(
        &mut self,
        written: &ast::Expr<'a>,
        field: &Field,
        scalar: Scalar,
    ) -> CheckResult<u8> {
        let width = self
            .expressions()
            .check_constant_integer(written, "a bit-field's width")?;
        let least = if field.name.is_empty() { 0 } else { 1 };
        let most = i64::from(scalar.bits());
        if width < least || width > most {
            let message =
                format!("the width of this bit-field must be from 1 to {most}, not {width}");
            return self.cx.error(Code::InvalidBitField, written.span, message);
        }
        Ok(width as u8)
    }
}

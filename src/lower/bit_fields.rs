//! Reads and writes bit-fields with shifts and masks.
//!
//! The IR has no bit-fields. A struct has one integer field, the *unit*, for each run of bit-fields
//! that are stored together.

use crate::ir::{Binary, Builder, Value};
use crate::types::{BitField, Ty};

/// Where a bit-field lies in its unit.
#[derive(Clone, Copy)]
pub struct BitRange {
    /// The number of the lowest bit.
    pub offset: u8,
    pub width: u8,
}

impl BitRange {
    pub fn of(field: &BitField) -> BitRange {
        BitRange {
            offset: field.offset,
            width: field.width,
        }
    }

    /// The value of the bit-field as a `ty`. It is sign-extended if `ty` is signed.
    pub fn extract(self, b: &mut Builder, unit: Value, ty: Ty) -> Value {
        // The unit takes the field's sign, which decides whether the right shift is arithmetic.
        let unit = b.convert(unit, b.ty(unit).element().integer(ty.element().is_signed()));
        let unit_type = b.ty(unit);

        // Shift the field to the top of the unit, and then to the bottom.
        let other_bits = i64::from(unit_type.element().bits()) - i64::from(self.width);
        let left_count = b.int(unit_type, other_bits - i64::from(self.offset));
        let right_count = b.int(unit_type, other_bits);
        let at_top = b.binary(Binary::Shl, unit, left_count);
        let extended = b.binary(Binary::Shr, at_top, right_count);
        b.convert(extended, ty.element())
    }

    /// The unit with the bit-field replaced by the low bits of `value`.
    pub fn insert(self, b: &mut Builder, unit: Value, value: Value) -> Value {
        let unit_type = b.ty(unit);
        let mask = ((u64::MAX >> (64 - self.width)) << self.offset) as i64;
        let offset = b.int(unit_type, self.offset.into());
        let field_mask = b.int(unit_type, mask);
        let others_mask = b.int(unit_type, !mask);

        let value = b.convert(value, unit_type.element());
        let shifted = b.binary(Binary::Shl, value, offset);
        let field_bits = b.binary(Binary::And, shifted, field_mask);
        let other_bits = b.binary(Binary::And, unit, others_mask);
        b.binary(Binary::Or, other_bits, field_bits)
    }
}

/// The named bit-fields in part `index` of a composite type, or `None` if that part is not a unit.
pub fn in_part(b: &Builder, composite: Ty, index: u32) -> Option<Vec<BitField>> {
    let types = &b.cx.types;
    let field = &types[types.as_struct(composite)?].fields[index as usize];
    if field.bit_fields.is_empty() {
        return None;
    }
    Some(field.named_bit_fields().cloned().collect())
}

/// Builds a unit, taking one of `scalars` for each of `fields`. Its other bits are zero.
pub fn pack(
    b: &mut Builder,
    unit_type: Ty,
    fields: &[BitField],
    scalars: &mut impl Iterator<Item = Value>,
) -> Value {
    let mut unit = b.int(unit_type, 0);
    for (field, scalar) in fields.iter().zip(scalars) {
        let field_type = b.cx.types.stored(field.declared);
        let value = b.convert(scalar, field_type.element());
        unit = BitRange::of(field).insert(b, unit, value);
    }
    unit
}

//! Lists the source-level members that one stored field of a struct holds.
//!
//! Most fields are a single member. Adjacent bit-fields, though, are stored in one integer field:
//!
//! ```text
//! struct S { uint kind : 4; uint count : 12; };
//!
//! one field, which holds `kind` in bits 0..4 and `count` in bits 4..16
//! ```

use std::ops::Range;

use crate::types::Field;

/// A member as the source declares it.
pub(super) struct FieldMember<'a> {
    pub name: &'a str,
    /// The bits of the field that the member takes, if the member is a bit-field.
    pub bits: Option<Range<u32>>,
}

/// The members that `field` holds: the field itself, or each of its named bit-fields.
pub(super) fn members_of(field: &Field) -> Vec<FieldMember<'_>> {
    if field.bit_fields.is_empty() {
        return vec![FieldMember {
            name: &field.name,
            bits: None,
        }];
    }

    let mut members = Vec::new();
    for bit_field in field.named_bit_fields() {
        let start = u32::from(bit_field.offset);
        members.push(FieldMember {
            name: &bit_field.name,
            bits: Some(start..start + u32::from(bit_field.width)),
        });
    }
    members
}

/// The name under which a debugger shows `field`. A field that holds bit-fields is shown as one
/// integer with all their names, such as `kind_count`.
pub fn member_name(field: &Field) -> String {
    if field.bit_fields.is_empty() {
        return field.name.clone();
    }
    let names: Vec<&str> = field.named_bit_fields().map(|bits| &*bits.name).collect();
    names.join("_")
}

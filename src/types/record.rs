//! The definitions of structs and enums, as far as they affect how values are stored.
//!
//! Methods, static members and scopes are not here. The checker keeps those.

use super::{Scalar, Ty};
use crate::base::{Id, Span};
use crate::target::Majorness;

pub type StructId = Id<StructType>;
pub type EnumId = Id<EnumType>;

/// The definition of a struct or a class.
#[derive(Clone, Debug, Default)]
pub struct StructType {
    pub name: String,
    /// The fields in the order of declaration. A base class is stored as the first field.
    pub fields: Vec<Field>,
    /// Whether the compiler made this struct to hold the members of a `cbuffer`, a `tbuffer` or
    /// `$Globals`.
    pub is_block: bool,
    pub span: Span,
}

/// One unit of storage in a struct: a data member, a base class, or an integer that holds adjacent
/// bit-fields.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The field's type in the IR.
    pub ty: Ty,
    /// The field's type as it was written. Unlike `ty`, it may be an enum, a `half` or a `float1`.
    pub declared: Ty,
    /// Whether a matrix is stored by rows or by columns, if the field is a matrix or an array of
    /// matrices.
    pub majorness: Majorness,
    pub majorness_source: MajornessSource,
    /// The byte offset that `packoffset` or `register(cN)` gives the field.
    pub pack_offset: Option<u32>,
    /// The byte offset that `[[vk::offset]]` gives the field. It is recorded only when compiling
    /// for Vulkan.
    pub vulkan_offset: Option<u32>,
    /// Whether the field holds the struct's base class.
    pub is_base: bool,
    /// The bit-fields that are packed into this field. The list is empty for an ordinary field.
    pub bit_fields: Vec<BitField>,
    pub span: Span,
}

impl Field {
    /// Makes an ordinary field, with the default majorness and no explicit offset.
    pub fn new(name: impl Into<String>, ty: Ty, span: Span) -> Field {
        Field {
            name: name.into(),
            ty,
            declared: ty,
            majorness: Majorness::default(),
            majorness_source: MajornessSource::Flag,
            pack_offset: None,
            vulkan_offset: None,
            is_base: false,
            bit_fields: Vec::new(),
            span,
        }
    }

    /// The field's bit-fields, without the unnamed ones, which are only padding.
    pub fn named_bit_fields(&self) -> impl Iterator<Item = &BitField> {
        self.bit_fields.iter().filter(|bits| !bits.name.is_empty())
    }

    /// The declared type of each source-level member that the field holds. An ordinary field holds
    /// one member, itself. Any other holds its named bit-fields.
    pub fn members(&self) -> impl Iterator<Item = Ty> {
        let own_type = if self.bit_fields.is_empty() {
            Some(self.declared)
        } else {
            None
        };
        let bit_field_types = self.named_bit_fields().map(|bits| bits.declared);
        own_type.into_iter().chain(bit_field_types)
    }
}

/// What made a matrix row-major or column-major.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MajornessSource {
    /// `row_major` or `column_major`.
    Keyword,
    /// `#pragma pack_matrix`.
    Pragma,
    /// `-Zpr`, `-Zpc`, or the default when neither is given.
    Flag,
}

/// A member such as `uint kind : 4`, which takes some of the bits of a [`Field`].
#[derive(Clone, Debug)]
pub struct BitField {
    /// The member's name. It is empty for a bit-field that is only padding.
    pub name: String,
    /// The member's type as it was written.
    pub declared: Ty,
    /// The position of the member's lowest bit in the field.
    pub offset: u8,
    /// The number of bits.
    pub width: u8,
    pub span: Span,
}

/// The definition of an enum, without its enumerators.
#[derive(Clone, Debug)]
pub struct EnumType {
    pub name: String,
    /// The integer type in which a value is stored.
    pub underlying: Scalar,
    /// The integer type that a value has in arithmetic. An enum with no declared underlying type
    /// and no negative value is stored as `uint`, but is promoted to `int`.
    pub promoted: Scalar,
    /// Whether this is an `enum class`, which does not convert to a number implicitly.
    pub scoped: bool,
}

//! Structs and enums as they are stored. Methods and scopes are the checker's business.

use super::{Scalar, Ty};
use crate::base::{Id, Span};
use crate::target::Majorness;

pub type StructId = Id<StructType>;
pub type EnumId = Id<EnumType>;

#[derive(Clone, Debug, Default)]
pub struct StructType {
    pub name: String,
    /// A base is the first field.
    pub fields: Vec<Field>,
    /// It holds the members of a `cbuffer`, a `tbuffer` or `$Globals`.
    pub is_block: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    /// The IR's type for it.
    pub ty: Ty,
    /// The type as written, which may be an enum, a `half` or a `float1`.
    pub declared: Ty,
    /// Of a matrix or an array of them.
    pub majorness: Majorness,
    pub majorness_source: MajornessSource,
    /// `packoffset` or `register(cN)`, in bytes.
    pub pack_offset: Option<u32>,
    /// `[[vk::offset]]`. It is kept only when compiling for Vulkan.
    pub vulkan_offset: Option<u32>,
    pub is_base: bool,
    /// Not empty when the field is the integer that holds these.
    pub bit_fields: Vec<BitField>,
    pub span: Span,
}

impl Field {
    /// Its bit-fields, without those that are only padding.
    pub fn named_bit_fields(&self) -> impl Iterator<Item = &BitField> {
        self.bit_fields.iter().filter(|bits| !bits.name.is_empty())
    }

    /// The declared type of each member that it holds: itself, or its named bit-fields.
    pub fn members(&self) -> impl Iterator<Item = Ty> {
        let named = self.named_bit_fields().map(|bits| bits.declared);
        self.bit_fields
            .is_empty()
            .then_some(self.declared)
            .into_iter()
            .chain(named)
    }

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
}

/// What decided a matrix's majorness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MajornessSource {
    Keyword,
    Pragma,
    /// `-Zpr`, `-Zpc`, or their default.
    Flag,
}

#[derive(Clone, Debug)]
pub struct BitField {
    /// Empty for padding.
    pub name: String,
    pub declared: Ty,
    pub offset: u8,
    pub width: u8,
}

#[derive(Clone, Debug)]
pub struct EnumType {
    pub name: String,
    /// What a value is stored as.
    pub underlying: Scalar,
    /// What a value is in arithmetic. An enum with no base and no negative value is stored as `uint`, but is an `int` here.
    pub promoted: Scalar,
    /// `enum class`: no implicit conversion to a number.
    pub scoped: bool,
}

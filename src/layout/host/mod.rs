//! `hlslc layout --emit c` and `--emit rust`: structs for the host program (the application) that
//! have exactly the same bytes as the shader's buffers.
//!
//! This file defines a description of such structs that both languages can express. It has only
//! scalars, arrays and other structs, and all its padding is explicit.
//!
//! - `builder` makes that description from a buffer inventory.
//! - `identifiers` chooses names that are unique and valid in the host language.
//! - `c` and `rust` print the description.
//!
//! `check` goes the other way, for `--check-host`: it compares the user's C++ structs with the
//! buffers.

mod builder;
mod c;
mod check;
mod identifiers;
mod rust;

use indexmap::IndexMap;

pub use self::c::c;
pub use self::check::HostCheck;
pub use self::rust::rust;
use super::inventory::BufferInventory;
use crate::types::Scalar;

/// The host structs and their names. Each struct comes after those that it contains.
type HostStructs = IndexMap<HostStruct, String>;

/// A struct for the host. One struct of the shader has a host struct for each layout that it gets.
#[derive(PartialEq, Eq, Hash)]
struct HostStruct {
    /// The name of the struct or the buffer in the shader.
    shader_name: String,
    /// The fields in the order of memory. With the padding among them, they cover every byte.
    fields: Vec<HostField>,
    size: u64,
    align: u64,
    /// Whether the host has to be told to use `align`, which is less than the struct's widest
    /// scalar would give it. This happens when `size` is not a multiple of that scalar's size.
    is_packed: bool,
}

impl HostStruct {
    /// The fields that are not padding.
    fn data_fields(&self) -> impl Iterator<Item = &HostField> {
        self.fields
            .iter()
            .filter(|field| field.ty.element != HostElement::Padding)
    }
}

#[derive(PartialEq, Eq, Hash)]
struct HostField {
    name: String,
    ty: HostType,
    /// The offset in bytes from the start of the struct.
    offset: u64,
    /// What the field is in the shader, such as `column_major float4x4`. Padding has no comment.
    comment: Option<String>,
}

impl HostField {
    /// The comment as it ends the field's line, in either language.
    fn trailing_comment(&self) -> String {
        match &self.comment {
            Some(comment) => format!(" // {comment}"),
            None => String::new(),
        }
    }
}

/// The type of a field: an element, or an array of them with any number of dimensions.
#[derive(PartialEq, Eq, Hash)]
struct HostType {
    element: HostElement,
    /// The length of each array dimension, outermost first.
    lengths: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum HostElement {
    Scalar(Scalar),
    /// One byte of padding.
    Padding,
    /// The struct at this index in the [`HostStructs`].
    Struct(usize),
}

/// The kind of number in which the host holds a shader's scalar, at the same width.
enum HostNumber {
    Float,
    Signed,
    Unsigned,
}

impl HostNumber {
    /// A `bool` and a 16-bit float are held as unsigned integers.
    fn of(scalar: Scalar) -> HostNumber {
        if scalar.is_float() && scalar.bits() > 16 {
            HostNumber::Float
        } else if scalar.is_signed() {
            HostNumber::Signed
        } else {
            HostNumber::Unsigned
        }
    }
}

/// The comment that starts the output in either language.
fn preamble(inventory: &BufferInventory) -> String {
    format!(
        "// Written by `hlslc layout` for the rules `{}`.\n",
        inventory.configuration
    )
}

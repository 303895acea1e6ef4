//! The lists of optional properties that end DXIL's metadata records. In them a tag comes before
//! each value.

use crate::dxil::llvm::{MdNode, Module};

/// The tags in lists of optional properties.
pub(super) mod tag {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_TYPE: u32 = 2;
    pub const ATOMICS_64: u32 = 3;
    pub const STREAM: u32 = 0;
    pub const INDEXED_COLUMNS: u32 = 2;
    pub const USED_COLUMNS: u32 = 3;
    pub const SHADER_FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const DEFAULT_SPACE: u32 = 5;
    pub const PAYLOAD_BYTES: u32 = 6;
    pub const ATTRIBUTE_BYTES: u32 = 7;
    pub const KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const WAVE_SIZE_RANGE: u32 = 23;
    pub const PAYLOADS: u32 = 0;
    pub const ACCESS: u32 = 0;
}

/// Returns a tuple of `operands`, or `None` if they are all null.
pub(super) fn optional_tuple(
    module: &mut Module,
    operands: impl IntoIterator<Item = Option<MdNode>>,
) -> Option<MdNode> {
    let operands: Vec<_> = operands.into_iter().collect();
    operands
        .iter()
        .any(Option::is_some)
        .then(|| module.md_tuple(operands))
}

/// Returns a tuple in which each tag that has a value is followed by that value, or `None` if no
/// tag has one.
pub(super) fn tagged_list(module: &mut Module, pairs: &[(u32, Option<MdNode>)]) -> Option<MdNode> {
    let present = pairs.iter().filter(|(_, value)| value.is_some());
    let operands: Vec<_> = present
        .flat_map(|&(tag, value)| [Some(module.md_i32(tag)), value])
        .collect();
    optional_tuple(module, operands)
}

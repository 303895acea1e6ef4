//! The metadata for an entry point's signatures: a list of inputs, a list of outputs, and a list of
//! patch constants or primitives.
//!
//! Each list has a record for each element:
//!
//! ```text
//! !{i32 ID, name, i8 component type, i8 semantic kind, semantic indices, i8 interpolation mode,
//!   i32 rows, i8 columns, i32 start row, i8 start column, properties}
//! ```
//!
//! The ID is the element's position in its list, by which ops refer to it. The properties are a
//! list in which a tag comes before each value.

use super::tagged_lists::{TaggedList, optional_tuple};
use crate::dxil::interface::signature::{
    SignatureElement, SignatureKind, Signatures, semantic_info,
};
use crate::dxil::interface::{ProgramInfo, component_type};
use crate::dxil::llvm::types::I8;
use crate::dxil::llvm::{MdNode, Module};

/// The start row and column of an element that is not packed, which are both -1.
const NOT_PACKED: (u32, u8) = (u32::MAX, u8::MAX);

/// The tags of an element's properties. A property that is 0 is left out.
pub mod tag {
    pub const OUTPUT_STREAM: u32 = 0;
    pub const DYNAMIC_INDEX_MASK: u32 = 2;
    pub const USAGE_MASK: u32 = 3;
}

/// Returns the tuple of the three lists, in which an empty list is null. Returns `None` if all
/// three are empty.
pub(super) fn signature_lists(
    module: &mut Module,
    program: &ProgramInfo,
    signatures: &Signatures,
) -> Option<MdNode> {
    let lists = SignatureKind::ALL.map(|kind| {
        let mut records = Vec::new();
        for (id, element) in (0..).zip(&signatures[kind].elements) {
            records.push(Some(element_record(module, program, id, element)));
        }
        optional_tuple(module, &records)
    });
    optional_tuple(module, &lists)
}

fn element_record(
    module: &mut Module,
    program: &ProgramInfo,
    id: u32,
    element: &SignatureElement,
) -> MdNode {
    let mut properties = TaggedList::default();
    if element.stream != 0 {
        properties.push(tag::OUTPUT_STREAM, module.md_i32(element.stream.into()));
    }
    if element.dynamic_index_mask != 0 {
        let mask = module.md_i32(element.dynamic_index_mask.into());
        properties.push(tag::DYNAMIC_INDEX_MASK, mask);
    }
    // The usage mask is new in validator 1.5.
    if element.usage_mask != 0 && program.validator_minor >= 5 {
        properties.push(tag::USAGE_MASK, module.md_i32(element.usage_mask.into()));
    }

    let component_type = component_type(element.scalar, element.norm);
    let semantic_kind = semantic_info(element.system_value).semantic_kind;
    let (start_row, start_column) = element.start.unwrap_or(NOT_PACKED);
    let fields = [
        Some(module.md_i32(id)),
        Some(module.md_string(&element.name)),
        Some(module.md_scalar(I8, component_type.into())),
        Some(module.md_scalar(I8, semantic_kind.into())),
        Some(module.md_i32_tuple(element.semantic_indices.iter().copied())),
        Some(module.md_scalar(I8, element.interpolation_mode() as u64)),
        Some(module.md_i32(element.rows())),
        Some(module.md_scalar(I8, element.columns.into())),
        Some(module.md_i32(start_row)),
        Some(module.md_scalar(I8, start_column.into())),
        properties.finish(module),
    ];
    module.md_tuple(fields)
}

//! Reads an entry point's signatures, which are three lists of elements.
//!
//! ```text
//! !{ID, name, component type, semantic kind, semantic indices, interpolation mode,
//!   rows, columns, start row, start column, properties}
//! ```

use super::node::Node;
use crate::dxil::metadata::signatures::tag;

/// The start row of an element that is in no register.
const NOT_PACKED: u32 = u32::MAX;

/// The number of components in a register.
const REGISTER_COLUMNS: u32 = 4;

/// The name of each system value, in the order of DXIL's `SemanticKind`, which gives the first the
/// number 1.
#[rustfmt::skip]
const SYSTEM_VALUE_NAMES: [&str; 32] = [
    "SV_VertexID", "SV_InstanceID", "SV_Position", "SV_RenderTargetArrayIndex",
    "SV_ViewportArrayIndex", "SV_ClipDistance", "SV_CullDistance", "SV_OutputControlPointID",
    "SV_DomainLocation", "SV_PrimitiveID", "SV_GSInstanceID", "SV_SampleIndex", "SV_IsFrontFace",
    "SV_Coverage", "SV_InnerCoverage", "SV_Target", "SV_Depth", "SV_DepthLessEqual",
    "SV_DepthGreaterEqual", "SV_StencilRef", "SV_DispatchThreadID", "SV_GroupID", "SV_GroupIndex",
    "SV_GroupThreadID", "SV_TessFactor", "SV_InsideTessFactor", "SV_ViewID", "SV_Barycentrics",
    "SV_ShadingRate", "SV_CullPrimitive", "SV_StartVertexLocation", "SV_StartInstanceLocation",
];

#[derive(Debug, Default)]
pub struct StoredSignatures<'a> {
    pub inputs: Vec<ElementRecord<'a>>,
    pub outputs: Vec<ElementRecord<'a>>,
    /// The patch constants of a hull or a domain shader, or the primitives of a mesh shader.
    pub patch_constants: Vec<ElementRecord<'a>>,
}

/// One element of a signature. An array or a matrix is one element with several rows.
#[derive(Debug)]
pub struct ElementRecord<'a> {
    /// The semantic without its index. A system value has its usual spelling, as in `SV_Position`.
    pub name: &'a str,
    pub is_system_value: bool,
    /// The index of each row's semantic.
    pub semantic_indices: Vec<u32>,
    /// DXIL's `ComponentType`.
    pub component_type: u32,
    /// DXIL's `InterpolationMode`.
    pub interpolation_mode: u32,
    /// The number of components in a row, from 1 to 4.
    pub columns: u32,
    /// The first register, unless the element is in none.
    pub start_row: Option<u32>,
    /// The first component in the register, or 0 if the element is in none.
    pub start_column: u32,
    /// The output stream of a geometry shader.
    pub stream: u32,
    /// A bit for each component that the code indexes dynamically, counted from `start_column`.
    pub dynamic_index_mask: u32,
    /// A bit for each component that the code reads or writes, counted from `start_column`.
    pub usage_mask: u32,
}

impl ElementRecord<'_> {
    /// A bit for each component of its registers that the element takes.
    pub fn mask(&self) -> u8 {
        ((1 << self.columns) - 1) << self.start_column
    }
}

/// `lists` is `None` if all three signatures are empty.
pub(super) fn read_signatures<'a>(lists: Option<Node<'a, '_>>) -> Option<StoredSignatures<'a>> {
    let Some(lists) = lists else {
        return Some(StoredSignatures::default());
    };
    Some(StoredSignatures {
        inputs: lists.list(0, read_element)?,
        outputs: lists.list(1, read_element)?,
        patch_constants: lists.list(2, read_element)?,
    })
}

fn read_element<'a>(record: Node<'a, '_>) -> Option<ElementRecord<'a>> {
    let semantic_kind = record.word(3)? as usize;
    let system_value = SYSTEM_VALUE_NAMES.get(semantic_kind.wrapping_sub(1));
    let indices = record.node(4)?;
    let mut element = ElementRecord {
        name: system_value.copied().or(record.string(1))?,
        is_system_value: semantic_kind != 0,
        semantic_indices: (0..indices.len())
            .map(|row| indices.word(row))
            .collect::<Option<_>>()?,
        component_type: record.word(2)?,
        interpolation_mode: record.word(5)?,
        columns: record.word(7)?,
        start_row: None,
        start_column: 0,
        stream: 0,
        dynamic_index_mask: 0,
        usage_mask: 0,
    };
    if element.is_system_value && element.semantic_indices.is_empty() {
        element.semantic_indices.push(0);
    }

    let start_row = record.word(8)?;
    if start_row != NOT_PACKED {
        element.start_row = Some(start_row);
        element.start_column = record.word(9)?;
    }
    if element.columns == 0 || element.start_column.checked_add(element.columns)? > REGISTER_COLUMNS
    {
        return None;
    }

    if let Some(properties) = record.optional_node(10)? {
        for (tag, index) in properties.tags()? {
            match tag {
                tag::OUTPUT_STREAM => element.stream = properties.word(index)?,
                tag::DYNAMIC_INDEX_MASK => element.dynamic_index_mask = properties.word(index)?,
                tag::USAGE_MASK => element.usage_mask = properties.word(index)?,
                _ => {}
            }
        }
    }
    Some(element)
}

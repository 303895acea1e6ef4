//! The properties of a node shader in its entry point's record. Each is a list in which a tag comes
//! before each value:
//!
//! ```text
//! node:       !{i32 13, i32 launch, i32 15, !{!"name", i32 index}, ..., i32 21, !{outputs...}}
//! output:     !{i32 1, i32 flags, i32 2, record, i32 3, i32 max records, ...}
//! record:     !{i32 0, i32 size, i32 1, !{i32 offset, i32 type, i32 count}, i32 2, i32 alignment}
//! ```
//!
//! The tags are written in DXC's order, which is not that of their numbers.

use super::tagged_lists::TaggedList;
use crate::dxil::interface::node_props;
use crate::dxil::llvm::types::I1;
use crate::dxil::llvm::{MdNode, Module};
use crate::ir::{NodeId, NodeParameter, NodeRecord, NodeShader};

/// The tags among an entry point's properties.
pub(super) mod node_tag {
    pub const LAUNCH_TYPE: u32 = 13;
    pub const IS_PROGRAM_ENTRY: u32 = 14;
    pub const ID: u32 = 15;
    pub const LOCAL_ROOT_INDEX: u32 = 16;
    pub const SHARE_INPUT_OF: u32 = 17;
    pub const DISPATCH_GRID: u32 = 18;
    pub const MAX_RECURSION_DEPTH: u32 = 19;
    pub const INPUTS: u32 = 20;
    pub const OUTPUTS: u32 = 21;
    pub const MAX_DISPATCH_GRID: u32 = 22;
}

mod parameter_tag {
    pub const OUTPUT_ID: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD_TYPE: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const MAX_RECORDS_SHARED_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOW_SPARSE_NODES: u32 = 6;
}

mod record_tag {
    pub const SIZE: u32 = 0;
    pub const DISPATCH_GRID: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// The local root index of a node that has none, which is -1.
const NO_LOCAL_ROOT_INDEX: u32 = u32::MAX;

/// Adds the properties that only a node has, apart from its launch type.
pub(super) fn add_node_properties(
    module: &mut Module,
    properties: &mut TaggedList,
    node: &NodeShader,
) {
    if node.is_program_entry {
        properties.push(node_tag::IS_PROGRAM_ENTRY, module.md_scalar(I1, 1));
    }
    add_id(module, properties, node_tag::ID, &node.id);
    let local_root_index = node.local_root_index.unwrap_or(NO_LOCAL_ROOT_INDEX);
    properties.push(node_tag::LOCAL_ROOT_INDEX, module.md_i32(local_root_index));
    if let Some(other) = &node.shares_input_of {
        add_id(module, properties, node_tag::SHARE_INPUT_OF, other);
    }
    if let Some(grid) = node.dispatch_grid {
        properties.push(node_tag::DISPATCH_GRID, module.md_i32_tuple(grid));
    }
    if let Some(grid) = node.max_dispatch_grid {
        properties.push(node_tag::MAX_DISPATCH_GRID, module.md_i32_tuple(grid));
    }
    if node.max_recursion_depth != 0 {
        properties.push(
            node_tag::MAX_RECURSION_DEPTH,
            module.md_i32(node.max_recursion_depth),
        );
    }

    for (tag, parameters) in [
        (node_tag::INPUTS, node.input.as_slice()),
        (node_tag::OUTPUTS, &node.outputs),
    ] {
        let lists: Vec<_> = parameters
            .iter()
            .map(|parameter| parameter_list(module, parameter))
            .collect();
        if !lists.is_empty() {
            properties.push(tag, module.md_tuple(lists));
        }
    }
}

/// Adds the name and the index of a node, unless the name is empty.
fn add_id(module: &mut Module, list: &mut TaggedList, tag: u32, id: &NodeId) {
    if !id.name.is_empty() {
        let operands = [module.md_string(&id.name), module.md_i32(id.index)];
        list.push(tag, module.md_tuple(operands));
    }
}

/// Describes an input or an output.
fn parameter_list(module: &mut Module, parameter: &NodeParameter) -> Option<MdNode> {
    let mut list = TaggedList::default();
    list.push(
        parameter_tag::FLAGS,
        module.md_i32(node_props::parameter_flags(parameter)),
    );
    if let Some(record) = parameter.record
        && let Some(record) = record_list(module, record)
    {
        list.push(parameter_tag::RECORD_TYPE, record);
    }
    if parameter.object.is_output() || parameter.max_records != 0 {
        list.push(
            parameter_tag::MAX_RECORDS,
            module.md_i32(parameter.max_records),
        );
    }
    if parameter.array_size != 0 {
        list.push(
            parameter_tag::ARRAY_SIZE,
            module.md_i32(parameter.array_size),
        );
    }
    if let Some(position) = parameter.shares_max_records_with {
        list.push(
            parameter_tag::MAX_RECORDS_SHARED_WITH,
            module.md_i32(position),
        );
    }
    if parameter.allows_sparse_nodes {
        list.push(parameter_tag::ALLOW_SPARSE_NODES, module.md_scalar(I1, 1));
    }
    if let Some(target) = &parameter.target {
        add_id(module, &mut list, parameter_tag::OUTPUT_ID, target);
    }
    list.finish(module)
}

fn record_list(module: &mut Module, record: NodeRecord) -> Option<MdNode> {
    let mut list = TaggedList::default();
    list.push(record_tag::SIZE, module.md_i32(record.size));
    if let Some(grid) = record.dispatch_grid {
        let field = [
            grid.offset,
            node_props::grid_component_type(grid),
            grid.count,
        ];
        list.push(record_tag::DISPATCH_GRID, module.md_i32_tuple(field));
    }
    list.push(record_tag::ALIGNMENT, module.md_i32(record.alignment));
    list.finish(module)
}

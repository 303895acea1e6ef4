//! Describes the node shaders of a work graph for the reflection record.

use super::buffer_types::TypeDescriber;
use super::record::{DispatchGridField, Node, NodeId, NodeParameter};
use crate::ir;
use crate::target::Majorness;
use crate::types::LayoutRule;

/// Describes a node's settings. The structs of its records are added to `types`.
pub(super) fn describe_node(node: &ir::NodeShader, types: &mut TypeDescriber) -> Node {
    let mut describe = |parameter| describe_parameter(parameter, types);
    Node {
        launch: node.launch.name().into(),
        id: describe_id(&node.id),
        is_program_entry: node.is_program_entry,
        local_root_arguments_table_index: node.local_root_index,
        shares_input_of: node.shares_input_of.as_ref().map(describe_id),
        dispatch_grid: node.dispatch_grid,
        max_dispatch_grid: node.max_dispatch_grid,
        max_recursion_depth: node.max_recursion_depth,
        input: node.input.as_ref().map(&mut describe),
        outputs: node.outputs.iter().map(describe).collect(),
    }
}

fn describe_id(id: &ir::NodeId) -> NodeId {
    NodeId {
        name: id.name.clone(),
        index: id.index,
    }
}

fn describe_parameter(parameter: &ir::NodeParameter, types: &mut TypeDescriber) -> NodeParameter {
    let mut described = NodeParameter {
        kind: parameter.object.name().into(),
        record: None,
        dispatch_grid: None,
        tracks_input_sharing: false,
        globally_coherent: parameter.is_coherent,
        max_records: parameter.max_records,
        target: parameter.target.as_ref().map(describe_id),
        shares_max_records_with: parameter.shares_max_records_with,
        array_size: parameter.array_size,
        allows_sparse_nodes: parameter.allows_sparse_nodes,
    };
    if let Some(record) = parameter.record {
        described.record =
            Some(types.describe(record.ty, Majorness::default(), LayoutRule::Packed));
        described.tracks_input_sharing = record.tracks_sharing;
        described.dispatch_grid = record.dispatch_grid.map(|field| DispatchGridField {
            offset: field.offset,
            component_size: field.component.bytes(),
            components: field.count,
        });
    }
    described
}

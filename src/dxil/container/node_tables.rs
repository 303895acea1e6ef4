//! The five tables of a library's `RDAT` part that describe its node shaders.
//!
//! A function's record refers to a `NodeShaderInfo`, and the rest hangs from that. An attribute is
//! a record of two words, its kind and its value:
//!
//! ```text
//! NodeShaderInfo -> NodeShaderFuncAttrib...               -> NodeID
//!                -> IONode... -> NodeShaderIOAttrib...    -> NodeID
//! ```
//!
//! Equal records are stored once. The validator writes the part again and compares the bytes, so
//! the records, the strings and the arrays are added in the validator's order.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::runtime_data::{Record, RecordWriter, SectionType};
use crate::dxil::interface::{EntryInfo, node_props};
use crate::ir::{NodeId, NodeParameter, NodeRecord, NodeShader};

/// DXC's `NodeFuncAttribKind`.
mod function_attribute {
    pub const ID: u32 = 1;
    pub const NUM_THREADS: u32 = 2;
    pub const SHARE_INPUT_OF: u32 = 3;
    pub const DISPATCH_GRID: u32 = 4;
    pub const MAX_RECURSION_DEPTH: u32 = 5;
    pub const LOCAL_ROOT_INDEX: u32 = 6;
    pub const MAX_DISPATCH_GRID: u32 = 7;
}

/// DXC's `NodeAttribKind`.
mod io_attribute {
    pub const OUTPUT_ID: u32 = 1;
    pub const MAX_RECORDS: u32 = 2;
    pub const MAX_RECORDS_SHARED_WITH: u32 = 3;
    pub const RECORD_SIZE: u32 = 4;
    pub const RECORD_DISPATCH_GRID: u32 = 5;
    pub const OUTPUT_ARRAY_SIZE: u32 = 6;
    pub const ALLOW_SPARSE_NODES: u32 = 7;
    pub const RECORD_ALIGNMENT: u32 = 8;
}

/// The kind and the value of an attribute.
type NodeAttribute = [u32; 2];

/// A table that stores equal records once.
#[derive(Default)]
struct UniqueRecords(IndexSet<Record, FxBuildHasher>);

impl UniqueRecords {
    /// Returns the row of a record, and appends the record if it is new.
    fn add(&mut self, words: &[u32]) -> u32 {
        self.0.insert_full(words.to_vec()).0 as u32
    }

    fn add_each(&mut self, attributes: &[NodeAttribute]) -> Vec<u32> {
        attributes
            .iter()
            .map(|attribute| self.add(attribute))
            .collect()
    }
}

#[derive(Default)]
pub(super) struct NodeTables {
    ids: UniqueRecords,
    function_attributes: UniqueRecords,
    io_attributes: UniqueRecords,
    inputs_and_outputs: UniqueRecords,
    shaders: UniqueRecords,
}

impl NodeTables {
    /// Returns the records of each table, in the order of the part's sections.
    pub fn into_sections(self) -> [(SectionType, Vec<Record>); 5] {
        let tables = [
            (SectionType::NodeIdTable, self.ids),
            (
                SectionType::NodeFunctionAttributeTable,
                self.function_attributes,
            ),
            (SectionType::NodeIoAttributeTable, self.io_attributes),
            (SectionType::IoNodeTable, self.inputs_and_outputs),
            (SectionType::NodeShaderTable, self.shaders),
        ];
        tables.map(|(section, table)| (section, table.0.into_iter().collect()))
    }
}

impl RecordWriter<'_> {
    /// Adds the `NodeShaderInfo` of `entry`, whose settings are `node`, and returns its row.
    pub(super) fn add_node_shader(&mut self, entry: &EntryInfo, node: &NodeShader) -> u32 {
        let attributes = self.function_attributes(entry, node);
        let attributes = self.nodes.function_attributes.add_each(&attributes);
        let attributes = self.add_array(&attributes);
        let inputs = self.add_parameters(node.input.as_slice());
        let outputs = self.add_parameters(&node.outputs);

        let launch = node_props::launch_type(node.launch);
        let record = [launch, entry.groupshared_bytes, attributes, outputs, inputs];
        self.nodes.shaders.add(&record)
    }

    fn function_attributes(&mut self, entry: &EntryInfo, node: &NodeShader) -> Vec<NodeAttribute> {
        use function_attribute::*;

        let mut attributes = Vec::new();
        if !node.id.name.is_empty() {
            attributes.push([ID, self.add_node_id(&node.id)]);
        }
        if let Some(threads) = entry.num_threads() {
            attributes.push([NUM_THREADS, self.add_array(&threads)]);
        }
        if let Some(index) = node.local_root_index {
            attributes.push([LOCAL_ROOT_INDEX, index]);
        }
        if let Some(other) = &node.shares_input_of
            && !other.name.is_empty()
        {
            attributes.push([SHARE_INPUT_OF, self.add_node_id(other)]);
        }
        if let Some(grid) = node.dispatch_grid {
            attributes.push([DISPATCH_GRID, self.add_array(&grid)]);
        }
        if node.max_recursion_depth != 0 {
            attributes.push([MAX_RECURSION_DEPTH, node.max_recursion_depth]);
        }
        if let Some(grid) = node.max_dispatch_grid {
            attributes.push([MAX_DISPATCH_GRID, self.add_array(&grid)]);
        }
        attributes
    }

    fn add_node_id(&mut self, id: &NodeId) -> u32 {
        // The validator reads the ids from the metadata, which leaves out one that has no name.
        let index = if id.name.is_empty() { 0 } else { id.index };
        let name = self.add_string(&id.name);
        self.nodes.ids.add(&[name, index])
    }

    /// Adds an `IONode` for each of a node's inputs or outputs, and returns the array of their
    /// rows.
    fn add_parameters(&mut self, parameters: &[NodeParameter]) -> u32 {
        let mut rows = Vec::new();
        for parameter in parameters {
            let attributes = self.io_attributes(parameter);
            let attributes = self.nodes.io_attributes.add_each(&attributes);
            let record = [
                node_props::parameter_flags(parameter),
                self.add_array(&attributes),
            ];
            rows.push(self.nodes.inputs_and_outputs.add(&record));
        }
        self.add_array(&rows)
    }

    fn io_attributes(&mut self, parameter: &NodeParameter) -> Vec<NodeAttribute> {
        use io_attribute::*;

        let mut attributes = Vec::new();
        if let Some(target) = &parameter.target {
            attributes.push([OUTPUT_ID, self.add_node_id(target)]);
            attributes.push([OUTPUT_ARRAY_SIZE, parameter.array_size]);
        }
        if parameter.max_records != 0 {
            attributes.push([MAX_RECORDS, parameter.max_records]);
        }
        if let Some(position) = parameter.shares_max_records_with {
            attributes.push([MAX_RECORDS_SHARED_WITH, position]);
        }
        if parameter.allows_sparse_nodes {
            attributes.push([ALLOW_SPARSE_NODES, 1]);
        }
        if let Some(record) = parameter.record {
            add_record_attributes(&mut attributes, record);
        }
        attributes
    }
}

fn add_record_attributes(attributes: &mut Vec<NodeAttribute>, record: NodeRecord) {
    use io_attribute::*;

    attributes.push([RECORD_SIZE, record.size]);
    if let Some(grid) = record.dispatch_grid {
        // The offset has the low 16 bits, the count the next two, and the type the rest.
        let component_type = node_props::grid_component_type(grid);
        let field = (grid.offset & 0xffff) | (grid.count << 16) | (component_type << 18);
        attributes.push([RECORD_DISPATCH_GRID, field]);
    }
    attributes.push([RECORD_ALIGNMENT, record.alignment]);
}

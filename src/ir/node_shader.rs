//! What a node shader tells the work graph about itself: how it is launched, what it receives and
//! where it sends records. It all comes from the entry point's attributes and parameters.

use super::named_enum::named_enum;
use crate::types::{NodeObject, Scalar, Ty};

/// The settings of a node shader.
#[derive(Clone, Debug)]
pub struct NodeShader {
    pub launch: Launch,
    /// The arguments of `[NodeID]`, or else the function's name.
    pub id: NodeId,
    /// Whether the node has `[NodeIsProgramEntry]`, so that the application may send it records.
    pub is_program_entry: bool,
    /// The argument of `[NodeLocalRootArgumentsTableIndex]`.
    pub local_root_index: Option<u32>,
    /// The arguments of `[NodeShareInputOf]`.
    pub shares_input_of: Option<NodeId>,
    /// The arguments of `[NodeDispatchGrid]`. A broadcasting node has this or the next.
    pub dispatch_grid: Option<[u32; 3]>,
    /// The arguments of `[NodeMaxDispatchGrid]`.
    pub max_dispatch_grid: Option<[u32; 3]>,
    /// The argument of `[NodeMaxRecursionDepth]`, or 0.
    pub max_recursion_depth: u32,
    pub input: Option<NodeParameter>,
    /// The outputs, in the order of the parameters.
    pub outputs: Vec<NodeParameter>,
}

named_enum! {
    /// How records turn into threads, named as in `[NodeLaunch]`.
    listed enum Launch {
        /// Each record launches a grid of thread groups.
        Broadcasting = "broadcasting",
        /// One thread group receives several records.
        Coalescing = "coalescing",
        /// Each record launches one thread, which belongs to no group.
        Thread = "thread",
    }
}

/// The name by which the nodes of a graph refer to each other. Nodes of one name form an array.
#[derive(Clone, Debug)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// The input or an output of a node.
#[derive(Clone, Debug)]
pub struct NodeParameter {
    pub object: NodeObject,
    /// An empty input or output has no record.
    pub record: Option<NodeRecord>,
    /// The argument of `[MaxRecords]`, or 0.
    pub max_records: u32,
    /// Whether an input is `globallycoherent`.
    pub is_coherent: bool,

    // The rest is only for outputs.
    /// The node that receives the records: the arguments of `[NodeID]`, or else the parameter's
    /// name.
    pub target: Option<NodeId>,
    /// The position of the output that `[MaxRecordsSharedWith]` names.
    pub shares_max_records_with: Option<u32>,
    /// The argument of `[NodeArraySize]`, or 0. It is `u32::MAX` for an unbounded array.
    pub array_size: u32,
    /// Whether the graph may lack the nodes that the output leads to.
    pub allows_sparse_nodes: bool,
}

/// The type of a record, with its measurements in bytes.
#[derive(Clone, Copy, Debug)]
pub struct NodeRecord {
    pub ty: Ty,
    pub size: u32,
    pub alignment: u32,
    pub dispatch_grid: Option<DispatchGridField>,
    /// Whether the struct has `[NodeTrackRWInputSharing]`.
    pub tracks_sharing: bool,
}

/// The field of a record that has `SV_DispatchGrid`, and says how many thread groups to launch.
#[derive(Clone, Copy, Debug)]
pub struct DispatchGridField {
    /// The field's offset in bytes from the start of the record.
    pub offset: u32,
    /// `uint` or `uint16_t`.
    pub component: Scalar,
    /// The number of components, from 1 to 3.
    pub count: u32,
}

//! The objects through which a node of a work graph receives and sends records.
//!
//! A *record* is a struct of numbers that one node passes to another. A node's parameters are its
//! input and its outputs, and an output allocates the records that the node fills in:
//!
//! ```text
//! void split(ThreadNodeInputRecord<Tile> input, NodeOutput<Tile> output) {
//!     ThreadNodeOutputRecords<Tile> tiles = output.GetThreadNodeOutputRecords(4);
//! ```

use super::{Object, Ty, Types};

/// The threads that share a set of records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RecordScope {
    Thread,
    Group,
    /// All the thread groups that one record has launched.
    Dispatch,
}

/// One of the built-in types of work graphs, without its record type. [`NAMES`] has their names.
///
/// An *empty* input or output passes a count of records that have no contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeObject {
    InputRecords {
        scope: RecordScope,
        is_writable: bool,
    },
    EmptyInput,
    /// An edge to another node, or to an array of nodes.
    Output {
        is_array: bool,
    },
    EmptyOutput {
        is_array: bool,
    },
    /// The records that an output has allocated.
    OutputRecords(RecordScope),
}

#[rustfmt::skip]
const NAMES: [(&str, NodeObject); 13] = {
    use NodeObject::*;
    use RecordScope::*;
    [
        ("DispatchNodeInputRecord",   InputRecords { scope: Dispatch, is_writable: false }),
        ("RWDispatchNodeInputRecord", InputRecords { scope: Dispatch, is_writable: true }),
        ("GroupNodeInputRecords",     InputRecords { scope: Group, is_writable: false }),
        ("RWGroupNodeInputRecords",   InputRecords { scope: Group, is_writable: true }),
        ("ThreadNodeInputRecord",     InputRecords { scope: Thread, is_writable: false }),
        ("RWThreadNodeInputRecord",   InputRecords { scope: Thread, is_writable: true }),
        ("EmptyNodeInput",            EmptyInput),
        ("NodeOutput",                Output { is_array: false }),
        ("NodeOutputArray",           Output { is_array: true }),
        ("EmptyNodeOutput",           EmptyOutput { is_array: false }),
        ("EmptyNodeOutputArray",      EmptyOutput { is_array: true }),
        ("GroupNodeOutputRecords",    OutputRecords(Group)),
        ("ThreadNodeOutputRecords",   OutputRecords(Thread)),
    ]
};

impl NodeObject {
    /// `RWDispatchNodeInputRecord`, the only record that several thread groups can write.
    pub const SHARED_INPUT: NodeObject = NodeObject::InputRecords {
        scope: RecordScope::Dispatch,
        is_writable: true,
    };

    pub fn all() -> impl Iterator<Item = NodeObject> {
        NAMES.iter().map(|&(_, object)| object)
    }

    pub fn named(name: &str) -> Option<NodeObject> {
        let &(_, object) = NAMES.iter().find(|(known, _)| *known == name)?;
        Some(object)
    }

    pub fn name(self) -> &'static str {
        let row = NAMES.iter().find(|(_, object)| *object == self);
        row.expect("every node object has a name").0
    }

    pub fn is_input(self) -> bool {
        matches!(self, Self::InputRecords { .. } | Self::EmptyInput)
    }

    /// Whether the object is an output or an array of outputs, and not the records of one.
    pub fn is_output(self) -> bool {
        matches!(self, Self::Output { .. } | Self::EmptyOutput { .. })
    }

    /// Whether the object has no record type, and so is not a template.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::EmptyInput | Self::EmptyOutput { .. })
    }

    /// The type of one output, if the object is an array of outputs.
    pub fn array_element(self) -> Option<NodeObject> {
        match self {
            Self::Output { is_array: true } => Some(Self::Output { is_array: false }),
            Self::EmptyOutput { is_array: true } => Some(Self::EmptyOutput { is_array: false }),
            _ => None,
        }
    }

    /// The threads that share the object's records, if it holds any that a shader can access.
    pub fn record_scope(self) -> Option<RecordScope> {
        match self {
            Self::InputRecords { scope, .. } | Self::OutputRecords(scope) => Some(scope),
            _ => None,
        }
    }

    /// Whether the object holds any number of records, of which an index picks one.
    pub fn has_indexed_records(self) -> bool {
        match self {
            Self::InputRecords { scope, .. } => scope == RecordScope::Group,
            Self::OutputRecords(_) => true,
            _ => false,
        }
    }

    pub fn has_writable_records(self) -> bool {
        match self {
            Self::InputRecords { is_writable, .. } => is_writable,
            Self::OutputRecords(_) => true,
            _ => false,
        }
    }
}

impl Types {
    /// The object and its record type, if `ty` is one of the types of work graphs.
    pub fn as_node_object(&self, ty: Ty) -> Option<(NodeObject, Ty)> {
        match self.as_object(ty)? {
            Object::Node(object, record) => Some((object, record)),
            _ => None,
        }
    }
}

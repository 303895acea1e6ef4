//! The table of the built-in functions of work graphs: the methods of a node's input, outputs and
//! records, and `GetRemainingRecursionLevels`. Each is a [`Routine`] that becomes one op.
//!
//! `Get` has no row, because it names a record and computes nothing.

use super::routines::{self, Action, Param, Receiver, Routine};
use crate::ir::availability::WORK_GRAPHS;
use crate::ir::{Node, Op};
use crate::types::{NodeObject, RecordScope, Ty};

const COUNT: &[Param] = &[Param::In(Ty::UINT)];

/// The result of a method that gives another node object, whose record type is that of the method's
/// own object.
const NODE_OBJECT: Ty = Ty::ERROR;

const fn method(name: &'static str, params: &'static [Param], result: Ty, op: Node) -> Routine {
    Routine {
        result,
        ..routines::row(
            name,
            Receiver::Node,
            params,
            Op::Node(op),
            WORK_GRAPHS.model.0,
        )
    }
}

pub static REMAINING_RECURSION: Routine = Routine {
    receiver: Receiver::None,
    ..method(
        "GetRemainingRecursionLevels",
        &[],
        Ty::UINT,
        Node::RemainingRecursion,
    )
};

/// The subscript of an array of outputs.
pub static INDEX_OUTPUT: Routine = method("operator[]", COUNT, NODE_OBJECT, Node::IndexOutput);

const IS_VALID: Routine = method("IsValid", &[], Ty::BOOL, Node::IsValid);

static GROUP_INPUT: [Routine; 1] = [method("Count", &[], Ty::UINT, Node::InputCount)];

static SHARED_INPUT: [Routine; 1] = [method(
    "FinishedCrossGroupSharing",
    &[],
    Ty::BOOL,
    Node::FinishSharing,
)];

#[rustfmt::skip]
static OUTPUT: [Routine; 3] = [
    method("GetThreadNodeOutputRecords", COUNT, NODE_OBJECT, Node::ThreadRecords),
    method("GetGroupNodeOutputRecords", COUNT, NODE_OBJECT, Node::GroupRecords),
    IS_VALID,
];

#[rustfmt::skip]
static EMPTY_OUTPUT: [Routine; 3] = [
    method("ThreadIncrementOutputCount", COUNT, Ty::VOID, Node::ThreadIncrement),
    method("GroupIncrementOutputCount", COUNT, Ty::VOID, Node::GroupIncrement),
    IS_VALID,
];

static OUTPUT_RECORDS: [Routine; 1] = [method("OutputComplete", &[], Ty::VOID, Node::Complete)];

/// The kind of records that a method gives, if it allocates any.
pub fn allocated_records(row: &Routine) -> Option<NodeObject> {
    let scope = match row.action {
        Action::Op(Op::Node(Node::ThreadRecords)) => RecordScope::Thread,
        Action::Op(Op::Node(Node::GroupRecords)) => RecordScope::Group,
        _ => return None,
    };
    Some(NodeObject::OutputRecords(scope))
}

/// The methods of an object, apart from `Get`.
pub fn methods(object: NodeObject) -> &'static [Routine] {
    match object {
        NodeObject::EmptyInput
        | NodeObject::InputRecords {
            scope: RecordScope::Group,
            ..
        } => &GROUP_INPUT,
        NodeObject::SHARED_INPUT => &SHARED_INPUT,
        NodeObject::Output { is_array: false } => &OUTPUT,
        NodeObject::EmptyOutput { is_array: false } => &EMPTY_OUTPUT,
        NodeObject::OutputRecords(_) => &OUTPUT_RECORDS,
        _ => &[],
    }
}

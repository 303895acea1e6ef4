//! The value that each promoted variable has at the point that promotion's walk has reached.
//!
//! Promotion turns variables into SSA values. Its [`Plan`] divides a variable into *nodes* (the
//! whole, its fields and its elements), and each node has one current value.
//!
//! The blocks of a *construct*, such as the two arms of an `if`, must all start from the values
//! before it. Copying the whole table for each would make a branch cost as much as there are
//! variables. So there is one table and an *undo log*: the first change to a node inside a block
//! saves its old value, and the end of the block puts the old values back. A branch then costs only
//! what it assigns.

use super::plan::{NodeId, Plan};
use crate::ir::{Builder, Value};

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The node's value, or the reference to its variable if it stays in memory. It is `None` while
    /// the node is undefined.
    value: Option<Value>,
    /// The depth of the innermost open block that has saved this node in the undo log, or 0 if none
    /// has.
    saved_at_depth: u32,
}

pub struct CurrentValues<'a> {
    plan: &'a Plan,
    /// A slot for each node of the plan.
    slots: Vec<Slot>,
    /// The nodes that the open blocks have changed, each with its slot as it was before.
    undo_log: Vec<(NodeId, Slot)>,
    /// The number of constructs round the current point.
    depth: u32,
}

/// A length of the undo log, which marks the start of a construct.
#[derive(Clone, Copy)]
pub struct Checkpoint(usize);

impl<'a> CurrentValues<'a> {
    /// A table in which every node is undefined.
    pub fn new(plan: &'a Plan) -> Self {
        CurrentValues {
            plan,
            slots: vec![Slot::default(); plan.nodes.len()],
            undo_log: Vec::new(),
            depth: 0,
        }
    }

    /// The node's value, unless nothing has set it.
    pub fn get(&self, node: NodeId) -> Option<Value> {
        self.slots[node].value
    }

    /// The node's value, which is the undefined constant if nothing has set it.
    pub fn get_or_undefined(&self, b: &mut Builder, node: NodeId) -> Value {
        match self.get(node) {
            Some(value) => value,
            None => b.cx.constants.undefined(self.plan.nodes[node].ty),
        }
    }

    /// Gives the node a new value, until the end of the current block.
    pub fn set(&mut self, node: NodeId, value: Value) {
        // A variable that is declared in the current block has no value outside it to restore.
        let slot = &mut self.slots[node];
        if self.plan.nodes[node].depth < self.depth && slot.saved_at_depth != self.depth {
            self.undo_log.push((node, *slot));
            slot.saved_at_depth = self.depth;
        }
        slot.value = Some(value);
    }

    /// Records the variable of a node that stays in memory. That never changes, so unlike `set`
    /// this saves nothing in the undo log.
    pub fn set_variable(&mut self, node: NodeId, variable: Value) {
        self.slots[node].value = Some(variable);
    }

    /// Goes into a construct, and returns the state that each of its blocks starts from.
    pub fn enter_construct(&mut self) -> Checkpoint {
        self.depth += 1;
        Checkpoint(self.undo_log.len())
    }

    pub fn leave_construct(&mut self) {
        self.depth -= 1;
    }

    /// The nodes that have been set since `checkpoint`. A node may come more than once.
    pub fn changed_since(&self, checkpoint: Checkpoint) -> impl Iterator<Item = NodeId> {
        self.undo_log[checkpoint.0..].iter().map(|&(node, _)| node)
    }

    /// Undoes the changes of the current block. `checkpoint` is that of the block's construct.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        for (node, slot) in self.undo_log.drain(checkpoint.0..) {
            self.slots[node] = slot;
        }
    }
}

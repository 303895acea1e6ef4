//! Adds the phis that promoted variables need where control flow joins.
//!
//! Promotion turns variables into SSA values. Its [`Plan`] divides a variable into *nodes*: the
//! whole, its fields and its elements. The IR's control flow is made of *constructs* (`if`, `loop`,
//! `switch` and `scope`), so a node's phi is either a block's parameter or a construct's result:
//!
//! ```text
//! %after: int = loop ^0 0 (%sum: int) {       %sum: a parameter, because the loop stores to it
//!   if ^1 %done { exit ^0 %sum }              %after: a result, because an exit has changed it
//!   else { exit ^1 }
//!   %next: int = add %sum, %x
//!   repeat %next
//! }
//! ```
//!
//! 1. When a loop opens, or a switch with a `fallthrough`, look ahead for the nodes that it stores
//!    to. Its blocks *carry* those nodes as parameters.
//! 2. At each exit, record the nodes that have changed since its construct opened.
//! 3. When a construct closes, give it a result for each node that some exit has changed, and give
//!    every exit an operand for each of those results.

use std::ops::Range;

use smallvec::SmallVec;

use super::current_values::{Checkpoint, CurrentValues};
use super::plan::{NodeId, Plan, Storage};
use crate::ir::{Builder, InstId, Op, Value};
use crate::passes::editor::Editor;

/// A construct that promotion's walk is inside.
struct OpenConstruct {
    id: InstId,
    /// The values from which each of its blocks starts.
    start: Checkpoint,
    /// The nodes that its blocks take as parameters.
    carried: Vec<NodeId>,
    /// Each exit so far, with its range of [`PhiInserter::exit_values`].
    exits: SmallVec<[(InstId, Range<u32>); 2]>,
}

pub struct PhiInserter<'a> {
    plan: &'a Plan,
    /// The open constructs, from the outermost inwards.
    open: Vec<OpenConstruct>,
    /// The nodes that had changed at each exit, with their values there.
    exit_values: Vec<(NodeId, Value)>,
    /// Each node's position in the list of carried or merged nodes that is being gathered, to find
    /// duplicates in constant time. An entry counts only if the list does have that node there, so
    /// the table never needs clearing.
    list_positions: Vec<u32>,
}

impl<'a> PhiInserter<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        PhiInserter {
            plan,
            open: Vec::new(),
            exit_values: Vec::new(),
            list_positions: vec![0; plan.nodes.len()],
        }
    }

    /// The innermost open construct, and the nodes that its blocks take as parameters.
    pub fn carried_nodes(&self) -> Option<(InstId, &[NodeId])> {
        let construct = self.open.last()?;
        Some((construct.id, &construct.carried))
    }

    /// The innermost open construct, if the walk has passed at most one exit from it. In a loop
    /// that exit is the loop's test, so the first iteration is taken to reach the current point.
    /// The check for uninitialized variables needs to know that.
    pub fn construct_before_second_exit(&self) -> Option<InstId> {
        match self.open.last() {
            Some(construct) if construct.exits.len() <= 1 => Some(construct.id),
            _ => None,
        }
    }

    /// Opens a construct, and passes it the first value of each node that it carries.
    pub fn open(&mut self, b: &mut Builder, values: &mut CurrentValues, id: InstId) {
        let carried = self.find_carried_nodes(b, id);
        append_operands(b, values, id, &carried);
        self.open.push(OpenConstruct {
            id,
            start: values.enter_construct(),
            carried,
            exits: SmallVec::new(),
        });
    }

    /// Handles the terminator of a block, and then undoes the block's changes to `values`.
    pub fn end_block(&mut self, b: &mut Builder, values: &mut CurrentValues, terminator: InstId) {
        let Some(innermost) = self.open.last() else {
            return;
        };
        let start = innermost.start;
        match b.function.insts[terminator].op {
            Op::Repeat | Op::Fallthrough => {
                append_operands(b, values, terminator, &innermost.carried);
            }
            Op::Exit(target) => self.record_exit(values, terminator, target),
            _ => {}
        }
        values.restore(start);
    }

    /// Closes the innermost construct. Returns the nodes that it has changed, for which it now has
    /// results after its old ones.
    pub fn close(&mut self, editor: &mut Editor, values: &mut CurrentValues) -> Vec<NodeId> {
        let construct = self.open.pop().expect("the construct was opened");
        values.leave_construct();

        // `values` is back to what it was before the construct. A node needs a phi if some exit
        // has another value for it.
        let mut merged = Vec::new();
        for (_, range) in &construct.exits {
            for index in range.clone() {
                let (node, value) = self.exit_values[index as usize];
                if values.get(node) != Some(value) {
                    self.add_once(&mut merged, node);
                }
            }
        }
        if merged.is_empty() {
            return merged;
        }

        // Each exit gives the values from before the construct, except where it has newer ones.
        let b = &mut editor.b;
        let old_results = b.function.insts[construct.id].results;
        for (exit, range) in construct.exits {
            append_operands(b, values, exit, &merged);
            for index in range {
                let (node, value) = self.exit_values[index as usize];
                if let Some(position) = self.position_in(&merged, node) {
                    b.function.insts[exit].args[old_results.len() + position] = value;
                }
            }
        }

        // Results have consecutive ids, so adding some means making the old ones anew too.
        let old_types = b.function.result_types(&b.function.insts[construct.id]);
        let new_types = merged.iter().map(|&node| self.plan.nodes[node].ty);
        let types = old_types.into_iter().chain(new_types);
        let results = b.function.set_results(construct.id, types);
        for (old, new) in old_results.iter().zip(results.iter()) {
            editor.replace(old, new.into());
        }
        merged
    }

    /// The nodes from outside a construct that it stores to, if one of its blocks can run after
    /// another or after itself.
    fn find_carried_nodes(&mut self, b: &Builder, construct: InstId) -> Vec<NodeId> {
        let function = &*b.function;
        let blocks = function.insts[construct].blocks;
        let mut carried = Vec::new();
        let has_onward_edge = blocks
            .iter()
            .any(|block| matches!(function.terminator(block).op, Op::Repeat | Op::Fallthrough));
        if !has_onward_edge {
            return carried;
        }

        let plan = self.plan;
        let depth = self.open.len() as u32;
        for block in blocks.iter() {
            function.walk(block, &mut |_, inst| {
                // A store's address follows its value. A node that is deeper than the construct is
                // declared inside it.
                if inst.op == Op::Store
                    && let Some((node, _)) = plan.locate(b.cx, &inst.args[1..])
                    && plan.nodes[node].depth <= depth
                {
                    self.add_value_nodes(&mut carried, node);
                }
            });
        }
        carried
    }

    /// Records the values at `exit` of the nodes from outside `target` that have changed inside it.
    fn record_exit(&mut self, values: &CurrentValues, exit: InstId, target: InstId) {
        let depth = self.open.iter().rposition(|open| open.id == target);
        let depth = depth.expect("the target of an exit is open");
        let construct = &mut self.open[depth];

        let first = self.exit_values.len() as u32;
        for node in values.changed_since(construct.start) {
            if self.plan.nodes[node].depth as usize <= depth
                && let Some(value) = values.get(node)
            {
                self.exit_values.push((node, value));
            }
        }
        let end = self.exit_values.len() as u32;
        construct.exits.push((exit, first..end));
    }

    /// Adds to `list` each node under `node` that is an SSA value.
    fn add_value_nodes(&mut self, list: &mut Vec<NodeId>, node: NodeId) {
        match self.plan.nodes[node].storage {
            Storage::Value => self.add_once(list, node),
            Storage::Split => {
                for child in self.plan.children(node) {
                    self.add_value_nodes(list, child);
                }
            }
            Storage::Memory => {}
        }
    }

    /// Adds a node to the list that is being gathered, unless the list has it already.
    fn add_once(&mut self, list: &mut Vec<NodeId>, node: NodeId) {
        if self.position_in(list, node).is_none() {
            self.list_positions[node] = list.len() as u32;
            list.push(node);
        }
    }

    /// The position of a node in the list that was gathered last.
    fn position_in(&self, list: &[NodeId], node: NodeId) -> Option<usize> {
        let position = self.list_positions[node] as usize;
        if list.get(position) == Some(&node) {
            Some(position)
        } else {
            None
        }
    }
}

/// Gives an instruction one more operand for the current value of each of `nodes`.
fn append_operands(b: &mut Builder, values: &CurrentValues, id: InstId, nodes: &[NodeId]) {
    for &node in nodes {
        let value = values.get_or_undefined(b, node);
        b.function.insts[id].args.push(value);
    }
}

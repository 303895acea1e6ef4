//! Tells a debugger each value that a variable takes, as the variable is promoted to SSA values.
//!
//! Before promotion, one debug value gives a reference to the variable. Afterwards there
//! is no memory to refer to, so each store and each phi needs a debug value of its own:
//!
//! ```text
//! %v: &int = var count
//! debug_value "count" %v
//! store 1, %v             ->      debug_value "count" 1
//! store %x, %v                    debug_value "count" %x
//! ```
//!
//! Promotion splits a variable into a tree of nodes. [`PromotedVariables`] remembers which part of
//! which source variable each node is, and promotion calls it whenever a node changes.

use rustc_hash::FxHashMap;

use super::source_variable::{SourceVariable, is_constant_path};
use crate::ir::{Builder, Inst, NameId, Value};
use crate::passes::simplify::promote::{NodeId, Plan};

/// The nodes of a promotion plan that a debugger knows. It is empty without debug information.
#[derive(Default)]
pub struct PromotedVariables {
    variables: FxHashMap<NodeId, SourceVariable>,
}

impl PromotedVariables {
    /// Starts to track the variable whose tree begins at `root`, and each of its parts.
    /// `debug_value` is the instruction that refers to the variable, and `name` is in its op.
    pub fn track(
        &mut self,
        b: &mut Builder,
        plan: &Plan,
        root: NodeId,
        debug_value: &Inst,
        name: NameId,
    ) {
        let mut pending = vec![(root, SourceVariable::described_by(debug_value, name))];
        while let Some((node, variable)) = pending.pop() {
            for (child, index) in plan.children(node).zip(0..) {
                pending.push((child, variable.part(b.uint(index))));
            }
            self.variables.insert(node, variable);
        }
    }

    /// Reports that a node now has this value. If `value` is a reference, the node lives there.
    pub fn describe(&self, b: &mut Builder, node: NodeId, value: Value) {
        if let Some(variable) = self.variables.get(&node) {
            variable.emit_debug_value(b, value, &[]);
        }
    }

    /// Reports that a store of `stored` to the part at `path` has given a node the value `whole`.
    pub fn describe_partial_store(
        &self,
        b: &mut Builder,
        node: NodeId,
        whole: Value,
        path: &[Value],
        stored: Value,
    ) {
        let Some(variable) = self.variables.get(&node) else {
            return;
        };
        if is_constant_path(b.cx, b.ty(whole), path) {
            variable.emit_debug_value(b, stored, path);
        } else {
            variable.emit_debug_value(b, whole, &[]);
        }
    }
}

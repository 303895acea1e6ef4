//! Decides how far promotion splits each variable, and which of its parts must stay in memory.
//!
//! Promotion turns local variables into SSA values. To it, a variable is a tree of [`Node`]s. The
//! tree grows only along the paths that the code takes, so a part that is never touched costs
//! nothing.
//!
//! ```text
//! struct S { float a; float b[8]; Big c; } s;         s       split
//! s.a = 1;                                            s.a     one SSA value
//! s.b[i] = 2;                                         s.b     in memory, for its run-time index
//!                                                     s.c     one SSA value, with no children
//! ```
//!
//! 1. Visit every load and store, to grow the trees and record how each node is accessed.
//! 2. Choose each node's [`Storage`].
//! 3. Put back in memory the nodes whose phis would [cost too much](phi_budget).
//!
//! An *address* is a variable or a buffer, followed by indices. A *construct* is an `if`, a `loop`,
//! a `switch` or a `scope`. The `leaves` of a type are the number of its scalars.

use std::ops::Range;

use super::phi_budget::{self, FunctionSize};
use crate::base::{IdMap, Result};
use crate::ir::{BlockId, Context, Flags, Function, Inst, Local, LocalId, Op, Value};
use crate::passes::Capabilities;
use crate::passes::analysis::is_groupshared;
use crate::types::{Ty, TyKind};

/// An array of more scalars than this is never split. Every index into it counts as a run-time one.
const MAX_SPLIT_ARRAY_SCALARS: u64 = 1024;

/// A struct of up to this many scalars stays one value if it is copied out whole, since it would
/// otherwise be rebuilt for that store. It must be small, because each read of a field may search
/// through the inserts into it.
const MAX_WHOLE_STRUCT_SCALARS: u64 = 64;

/// A position in [`Plan::nodes`].
pub type NodeId = usize;

/// Where a node's contents are kept after promotion.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// In one SSA value.
    Value,
    /// In its children, each of which has a storage of its own.
    Split,
    /// In a variable.
    Memory,
}

/// How a node is accessed at indices that pick no one child, from the mildest to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DynamicIndexing {
    Never,
    Read,
    Written,
}

/// A variable, or a field or an element of one.
pub struct Node {
    pub ty: Ty,
    pub storage: Storage,
    /// The number of constructs round the variable's declaration.
    pub depth: u32,
    /// The ids of the node's fields or elements. It is empty if none is accessed by itself.
    children: Range<u32>,
    dynamic_indexing: DynamicIndexing,
    /// The number of stores to the whole node. A store in a deeper construct than the declaration
    /// may not run, and counts twice. So only a count above 1 can call for a phi.
    whole_stores: u8,
    /// Whether a store goes to one of the node's descendants.
    has_partial_store: bool,
    /// Whether the node is copied in one piece to a buffer or to groupshared memory.
    is_copied_out_whole: bool,
    /// Whether something other than a plain load or store refers to the variable.
    escapes: bool,
}

/// What promotion will do with each of a function's variables.
#[derive(Default)]
pub struct Plan {
    pub nodes: Vec<Node>,
    /// The root of the tree of each `var`.
    roots: IdMap<Local, Option<u32>>,
}

impl Plan {
    /// The plan for a function, or `None` if every variable stays as it is.
    pub fn of(
        cx: &Context,
        function: &Function,
        capabilities: Capabilities,
    ) -> Result<Option<Plan>> {
        let mut planner = Planner {
            cx,
            function,
            stores_whole_structs: capabilities.stores_whole_structs,
            plan: Plan::default(),
            variables: Vec::new(),
            size: FunctionSize::default(),
        };
        let body_depth = 0;
        planner.survey_block(function.body, body_depth);
        let variables = std::mem::take(&mut planner.variables);
        for &root in &variables {
            let ancestor_stores = 0;
            planner.choose_storage(root, ancestor_stores);
        }

        let mut plan = planner.plan;
        phi_budget::enforce(&mut plan, cx, function, planner.size)?;

        let is_promoted = |&root: &NodeId| plan.nodes[root].storage != Storage::Memory;
        if variables.iter().any(is_promoted) {
            Ok(Some(plan))
        } else {
            Ok(None)
        }
    }

    /// The root node of `variable`, unless the whole variable stays in memory as it is.
    pub fn root(&self, variable: Value) -> Option<NodeId> {
        self.tree_of(variable)
            .filter(|&root| self.nodes[root].storage != Storage::Memory)
    }

    /// Follows an address down through split nodes. Returns the node where that stops, and the
    /// indices that are left. Returns `None` if the address is not in a promoted variable.
    pub fn locate<'p>(&self, cx: &Context, address: &'p [Value]) -> Option<(NodeId, &'p [Value])> {
        let mut node = self.root(address[0])?;
        let mut path = &address[1..];
        while self.nodes[node].storage == Storage::Split
            && let Some((&index, rest)) = path.split_first()
        {
            let index = cx.constants.bits(index);
            let index = index.expect("only constants index a node that is split");
            node = self.children(node).start + index as usize;
            path = rest;
        }
        Some((node, path))
    }

    pub fn children(&self, node: NodeId) -> Range<NodeId> {
        let children = &self.nodes[node].children;
        children.start as usize..children.end as usize
    }

    /// The root node of any local variable. Unlike `root`, this does not look at its storage.
    fn tree_of(&self, variable: Value) -> Option<NodeId> {
        let root = self.roots[variable.as_local()?]?;
        Some(root as usize)
    }

    fn add_node(&mut self, ty: Ty, depth: u32) {
        self.nodes.push(Node {
            ty,
            storage: Storage::Value,
            depth,
            children: 0..0,
            dynamic_indexing: DynamicIndexing::Never,
            whole_stores: 0,
            has_partial_store: false,
            is_copied_out_whole: false,
            escapes: false,
        });
    }

    /// Whether the node, or any node that it is split into, stays in memory.
    fn uses_memory(&self, node: NodeId) -> bool {
        match self.nodes[node].storage {
            Storage::Value => false,
            Storage::Split => self.children(node).any(|child| self.uses_memory(child)),
            Storage::Memory => true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Load,
    /// A store with this many constructs round it.
    Store {
        depth: u32,
    },
}

/// Builds a [`Plan`].
struct Planner<'a> {
    cx: &'a Context,
    function: &'a Function,
    /// See [`Capabilities::stores_whole_structs`].
    stores_whole_structs: bool,
    plan: Plan,
    /// The root node of each variable.
    variables: Vec<NodeId>,
    size: FunctionSize,
}

impl Planner<'_> {
    /// Records the variables and accesses under a block that has `depth` constructs round it.
    fn survey_block(&mut self, block: BlockId, depth: u32) {
        let function = self.function;
        self.size.blocks += 1;
        self.size.instructions += function.blocks[block].insts.len() as u64;
        self.size.phi_inputs += function.terminator(block).args.len() as u64;

        for &id in &function.blocks[block].insts {
            let inst = &function.insts[id];
            match inst.op {
                Op::Var(_) => self.add_variable(inst.results.at(0), depth),
                Op::Load => {
                    self.record_access(&inst.args, Access::Load);
                }
                // A later pass spreads `precise` from the store to the arithmetic that feeds it, so
                // the store must last until then.
                Op::Store if inst.flags.contains(Flags::PRECISE) => self.record_escapes(inst),
                Op::Store => self.record_store(inst, depth),
                Op::Access | Op::Atomic(_) | Op::Call(_) | Op::Inline(_) => {
                    self.record_escapes(inst);
                }
                _ => {
                    for inner in inst.blocks.iter() {
                        self.survey_block(inner, depth + 1);
                    }
                }
            }
        }
    }

    fn add_variable(&mut self, variable: LocalId, depth: u32) {
        let root = self.plan.nodes.len();
        let ty = self.function.locals[variable].ty.referent();
        self.plan
            .add_node(ty.expect("a variable is a reference"), depth);
        self.plan.roots[variable] = Some(root as u32);
        self.variables.push(root);
    }

    /// Keeps in memory each variable that is an operand of `inst`.
    fn record_escapes(&mut self, inst: &Inst) {
        for &arg in &inst.args {
            if let Some(root) = self.plan.tree_of(arg) {
                self.plan.nodes[root].escapes = true;
            }
        }
    }

    fn record_store(&mut self, store: &Inst, depth: u32) {
        let value = store.args[0];
        let address = &store.args[1..];
        self.record_access(address, Access::Store { depth });

        // Note a copy such as `buffer[i] = local`, if the target can make it in one store.
        if self.stores_whole_structs
            && self.is_buffer_or_groupshared(address[0])
            && let Some(source) = self.function.operands_of(value, Op::Load)
            && let Some(node) = self.record_access(source, Access::Load)
        {
            self.plan.nodes[node].is_copied_out_whole = true;
        }
    }

    fn is_buffer_or_groupshared(&self, root: Value) -> bool {
        // An address starts with a reference, unless it starts with a buffer.
        is_groupshared(self.cx, root) || self.cx.type_of(self.function, root).referent().is_none()
    }

    /// Follows an address into a variable's tree, growing the tree on the way. Returns the node at
    /// the address, if the address is exactly one node.
    fn record_access(&mut self, address: &[Value], access: Access) -> Option<NodeId> {
        let mut node = self.plan.tree_of(address[0])?;
        for &index in &address[1..] {
            node = self.descend(node, index, access)?;
        }

        if let Access::Store { depth } = access {
            let node = &mut self.plan.nodes[node];
            let weight = if depth == node.depth { 1 } else { 2 };
            node.whole_stores = node.whole_stores.saturating_add(weight);
        }
        Some(node)
    }

    /// The child of `node` that `index` picks, if the node can be split there.
    fn descend(&mut self, node: NodeId, index: Value, access: Access) -> Option<NodeId> {
        let types = &self.cx.types;
        let Node { ty, depth, .. } = self.plan.nodes[node];
        let child_count = match types.kind(ty) {
            // A long vector is never split, but run-time indices put it in memory like an array.
            TyKind::Numeric(..) if ty.is_long_vector() && index.as_constant().is_none() => 0,
            // Any other vector or a matrix is one value, however it is indexed.
            TyKind::Numeric(..) => return None,
            TyKind::Array(..) if types.contents(ty).leaves > MAX_SPLIT_ARRAY_SCALARS => 0,
            _ => types.part_count(ty).unwrap_or(0),
        };

        let index = match self.cx.constants.bits(index) {
            Some(index) if index < u64::from(child_count) => index as usize,
            // The index is known only at run time, or is out of range, or the array is too large.
            _ => {
                let indexing = match access {
                    Access::Load => DynamicIndexing::Read,
                    Access::Store { .. } => DynamicIndexing::Written,
                };
                let node = &mut self.plan.nodes[node];
                node.dynamic_indexing = node.dynamic_indexing.max(indexing);
                return None;
            }
        };

        if self.plan.nodes[node].children.is_empty() {
            let first = self.plan.nodes.len() as u32;
            for child in 0..child_count {
                self.plan.add_node(types.part(ty, child), depth);
            }
            self.plan.nodes[node].children = first..first + child_count;
        }
        self.plan.nodes[node].has_partial_store |= access != Access::Load;
        Some(self.plan.children(node).start + index)
    }

    /// Chooses the storage of a node and of its descendants. `ancestor_stores` counts the stores to
    /// the whole of any node above it.
    fn choose_storage(&mut self, id: NodeId, ancestor_stores: u8) {
        let node = &self.plan.nodes[id];
        let stores = node.whole_stores.saturating_add(ancestor_stores);
        let storage = match node.dynamic_indexing {
            _ if node.escapes => Storage::Memory,
            DynamicIndexing::Never => self.split_or_keep_whole(id, stores),
            // No target can keep a resource in memory.
            _ if self.cx.types.contents(node.ty).has_handles() => Storage::Value,
            // An array that is set once may prove to be a constant table, or a copy of something
            // that can be indexed.
            DynamicIndexing::Read if stores <= 1 && !node.has_partial_store => Storage::Value,
            _ => Storage::Memory,
        };

        self.plan.nodes[id].storage = storage;
        if storage == Storage::Value && stores > 1 {
            self.size.reassigned_nodes += 1;
        }
    }

    /// The storage of a node that only constants index.
    fn split_or_keep_whole(&mut self, id: NodeId, stores: u8) -> Storage {
        let children = self.plan.children(id);
        for child in children.clone() {
            self.choose_storage(child, stores);
        }

        let node = &self.plan.nodes[id];
        let is_better_whole = node.is_copied_out_whole
            && self.cx.types.contents(node.ty).leaves <= MAX_WHOLE_STRUCT_SCALARS;
        let is_better_split = node.has_partial_store && !is_better_whole;
        if is_better_split
            || children
                .into_iter()
                .any(|child| self.plan.uses_memory(child))
        {
            Storage::Split
        } else {
            Storage::Value
        }
    }
}

//! Promotes local variables to SSA values, splitting structs and arrays as needed. Other compilers
//! call this `mem2reg` and scalar replacement of aggregates.
//!
//! ```text
//! %v: &int = var v
//! store 1, %v
//! if ^0 %c {                              %r: int = if ^0 %c {
//!   store 2, %v                   ->        exit ^0 2
//!   exit ^0                               } else { exit ^0 1 }
//! } else { exit ^0 }
//! %r: int = load %v
//! ```
//!
//! 1. Make a [`Plan`]. It divides each variable into a tree of *nodes*, and says which nodes become
//!    values and which stay in memory.
//! 2. Walk the function with the [current value](current_values) of each node. A store sets that
//!    value, and a load is replaced by it.
//! 3. Where control flow joins, give the *construct* (the `if`, `loop`, `switch` or `scope`) [phis]
//!    for the nodes that it changes.
//!
//! An *address* is a variable followed by a *path* of indices, which is empty for the whole. It is
//! all the operands of a load, and those after the value in a store.
//!
//! The same walk finds reads of uninitialized variables, and emits *debug values*: instructions
//! that tell a debugger what a variable holds.

mod current_values;
mod phi_budget;
mod phis;
mod plan;

use self::current_values::CurrentValues;
use self::phis::PhiInserter;
use self::plan::Storage;
pub use self::plan::{NodeId, Plan};
use crate::base::{Diagnostics, Result};
use crate::ir::{Args, BlockId, Builder, Context, Function, InstId, NameId, Op, Value};
use crate::passes::Capabilities;
use crate::passes::check::uninitialized::{OperandSlot, UninitializedCheck};
use crate::passes::debug::promoted_variables::PromotedVariables;
use crate::passes::debug::reference_parameters;
use crate::passes::editor::{Action, Editor, Visitor, edit};

/// Promotes what it can of the function's variables, and returns whether anything changed.
///
/// Given `diagnostics`, it warns of variables that are read before they are set. That is wanted
/// only for a function as it was written, and not for the reads that inlining and unrolling reveal.
pub fn run(
    cx: &mut Context,
    function: &mut Function,
    capabilities: Capabilities,
    diagnostics: Option<&mut Diagnostics>,
) -> Result<bool> {
    if cx.debug.is_some() {
        reference_parameters::describe(cx, function);
    }
    let Some(plan) = Plan::of(cx, function, capabilities)? else {
        return Ok(false);
    };

    let rejects_arithmetic = capabilities.rejects_uninitialized_arithmetic;
    let mut promoter = Promoter {
        plan: &plan,
        values: CurrentValues::new(&plan),
        phis: PhiInserter::new(&plan),
        uninitialized: UninitializedCheck::new(diagnostics, rejects_arithmetic),
        debug: PromotedVariables::default(),
    };
    edit(cx, function, &mut promoter);
    if let Some(check) = promoter.uninitialized {
        check.mark_operands(&mut Builder::new(cx, function));
    }
    Ok(true)
}

struct Promoter<'a> {
    plan: &'a Plan,
    values: CurrentValues<'a>,
    phis: PhiInserter<'a>,
    uninitialized: Option<UninitializedCheck<'a>>,
    debug: PromotedVariables,
}

impl Visitor for Promoter<'_> {
    /// Gives the block a parameter for each node that its loop or switch *carries*: each that may
    /// have changed by the next iteration, or by the case that is fallen into.
    fn enter_block(&mut self, editor: &mut Editor, block: BlockId) {
        let Some((construct, carried)) = self.phis.carried_nodes() else {
            return;
        };
        for (position, &node) in carried.iter().enumerate() {
            let param = editor.b.function.add_param(block, self.plan.nodes[node].ty);

            let inst = editor.inst(construct);
            if let Some(check) = &mut self.uninitialized
                && matches!(inst.op, Op::Loop(_))
                && self.values.get(node).is_none()
            {
                // The node is unset before the loop. The first values of the carried nodes are the
                // loop's last operands.
                let loop_operand = OperandSlot {
                    user: construct,
                    position: inst.args.len() - carried.len() + position,
                };
                check.note_undefined_loop_param(param, loop_operand);
            }

            self.values.set(node, param);
            self.debug.describe(&mut editor.b, node, param);
        }
    }

    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let inst = editor.inst(id);
        match inst.op {
            Op::Var(name) => return self.visit_declaration(editor, id, name),
            Op::DebugValue(name) => return self.visit_debug_value(editor, id, name),
            Op::Load if self.plan.root(inst.args[0]).is_some() => {
                self.replace_load(editor, id);
                return Action::Remove;
            }
            Op::Store if self.plan.root(inst.args[1]).is_some() => {
                self.replace_store(editor, id);
                return Action::Remove;
            }
            Op::If(_) | Op::Loop(_) | Op::Switch(_) | Op::Scope => {
                self.phis.open(&mut editor.b, &mut self.values, id);
            }
            op if op.is_terminator() => self.phis.end_block(&mut editor.b, &mut self.values, id),
            _ => {}
        }

        if let Some(check) = &mut self.uninitialized {
            check.check_use(&editor.b, id, self.phis.construct_before_second_exit());
        }
        Action::Keep
    }

    /// After a construct, each node that it has changed takes the value of a new result.
    fn after_inst(&mut self, editor: &mut Editor, id: InstId) {
        if editor.inst(id).blocks.is_empty() {
            return;
        }
        let merged = self.phis.close(editor, &mut self.values);
        let results = editor.inst(id).results;
        let new_results = results.iter().skip(results.len() - merged.len());
        for (node, result) in merged.into_iter().zip(new_results) {
            self.values.set(node, result.into());
            self.debug.describe(&mut editor.b, node, result.into());
        }
    }
}

impl Promoter<'_> {
    fn visit_declaration(&mut self, editor: &mut Editor, id: InstId, name: NameId) -> Action {
        let Some(root) = self.plan.root(editor.inst(id).result()) else {
            return Action::Keep;
        };
        self.declare_memory_nodes(&mut editor.b, root, name);
        Action::Remove
    }

    /// Replaces the debug value of a reference to a promoted variable with those of its parts.
    fn visit_debug_value(&mut self, editor: &mut Editor, id: InstId, name: NameId) -> Action {
        let Some(root) = self.plan.root(editor.inst(id).args[0]) else {
            return Action::Keep;
        };
        let debug_value = editor.inst(id).clone();
        let b = &mut editor.b;
        self.debug.track(b, self.plan, root, &debug_value, name);
        self.describe_memory_nodes(b, root);
        Action::Remove
    }

    fn replace_load(&mut self, editor: &mut Editor, id: InstId) {
        let address = Args::from_slice(&editor.inst(id).args);
        let located = self.plan.locate(editor.b.cx, &address);
        let (node, path) = located.expect("the variable is promoted");
        let value = self.read(&mut editor.b, node, path);
        if let Some(check) = &mut self.uninitialized {
            check.note_load(&editor.b, id, value);
        }
        editor.replace_results(id, &[value]);
    }

    fn replace_store(&mut self, editor: &mut Editor, id: InstId) {
        let args = Args::from_slice(&editor.inst(id).args);
        let located = self.plan.locate(editor.b.cx, &args[1..]);
        let (node, path) = located.expect("the variable is promoted");
        self.write(&mut editor.b, node, path, args[0]);
    }

    /// Gives each node under `node` that stays in memory a variable of its own.
    fn declare_memory_nodes(&mut self, b: &mut Builder, node: NodeId, name: NameId) {
        match self.plan.nodes[node].storage {
            Storage::Value => {}
            Storage::Split => {
                for child in self.plan.children(node) {
                    self.declare_memory_nodes(b, child, name);
                }
            }
            Storage::Memory => {
                let ty = self.plan.nodes[node].ty.reference();
                let variable = b.emit(Op::Var(name), &[], ty);
                self.values.set_variable(node, variable);
            }
        }
    }

    /// Tells a debugger where each node under `node` that stays in memory lives.
    fn describe_memory_nodes(&self, b: &mut Builder, node: NodeId) {
        match self.plan.nodes[node].storage {
            Storage::Value => {}
            Storage::Split => {
                for child in self.plan.children(node) {
                    self.describe_memory_nodes(b, child);
                }
            }
            Storage::Memory => {
                let variable = self.values.get_or_undefined(b, node);
                self.debug.describe(b, node, variable);
            }
        }
    }

    /// The current value of the part of `node` at `path`. For a split node the path is empty,
    /// because [`Plan::locate`] has followed any index down to a child.
    fn read(&self, b: &mut Builder, node: NodeId, path: &[Value]) -> Value {
        match self.plan.nodes[node].storage {
            Storage::Value => {
                let mut value = self.values.get_or_undefined(b, node);
                for &index in path {
                    value = b.extract_at(value, index);
                }
                value
            }
            Storage::Split => {
                let children = self.plan.children(node);
                let parts: Args = children.map(|child| self.read(b, child, &[])).collect();
                b.emit(Op::Construct, &parts, self.plan.nodes[node].ty)
            }
            Storage::Memory => {
                let address = self.address(b, node, path);
                b.load(&address)
            }
        }
    }

    /// Assigns `value` to the part of `node` at `path`, which is again empty for a split node.
    fn write(&mut self, b: &mut Builder, node: NodeId, path: &[Value], value: Value) {
        match self.plan.nodes[node].storage {
            Storage::Value if path.is_empty() => {
                self.values.set(node, value);
                self.debug.describe(b, node, value);
            }
            Storage::Value => {
                let old = self.values.get_or_undefined(b, node);
                let new = b.insert_at(old, path, value);
                self.values.set(node, new);
                self.debug.describe_partial_store(b, node, new, path, value);
            }
            Storage::Split => {
                for (child, index) in self.plan.children(node).zip(0..) {
                    let part = b.extract(value, index);
                    self.write(b, child, &[], part);
                }
            }
            Storage::Memory => {
                let address = self.address(b, node, path);
                b.store(value, &address);
            }
        }
    }

    /// The address of the part at `path` of a node that stays in memory.
    fn address(&self, b: &mut Builder, node: NodeId, path: &[Value]) -> Args {
        let mut address = Args::new();
        address.push(self.values.get_or_undefined(b, node));
        address.extend_from_slice(path);
        address
    }
}

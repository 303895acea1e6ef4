//! Tells a debugger each value that an `out` or `inout` parameter takes.
//!
//! Such a parameter is a reference, and is never promoted itself: inlining makes it the caller's
//! variable. So wherever the parameter may have changed, this adds a debug value of what
//! was stored, or of a new load. The load is later promoted with the caller's variable.
//!
//! ```text
//! fn f(%p: &int) {                fn f(%p: &int) {
//!   debug_value "p" %p              %0: int = load %p
//!                                   debug_value "p" %0
//!   store 1, %p           ->        store 1, %p
//!                                   debug_value "p" 1
//!   call g %p                       call g %p
//!                                   %1: int = load %p
//!                                   debug_value "p" %1
//! ```
//!
//! A construct that changes a parameter is followed by a load too, and each iteration of such a
//! loop starts with one.

use super::source_variable::{SourceVariable, is_constant_path};
use crate::ir::{BlockId, Builder, Context, Function, Inst, Op, Value};

/// Adds debug values for the function's reference parameters, if it has any.
pub fn describe(cx: &mut Context, function: &mut Function) {
    let body = function.body;
    let has_reference_parameter = function.blocks[body]
        .params
        .iter()
        .any(|&param| function.locals[param].ty.referent().is_some());
    if has_reference_parameter {
        let mut tracker = ParameterTracker {
            b: Builder::new(cx, function),
            parameters: Vec::new(),
        };
        tracker.rewrite_block(body);
    }
}

/// A set of tracked parameters, with a bit for each. Only as many as fit are described.
type ParameterSet = u64;
const MAX_PARAMETERS: usize = ParameterSet::BITS as usize;

struct TrackedParameter {
    reference: Value,
    variable: SourceVariable,
}

struct ParameterTracker<'a> {
    b: Builder<'a>,
    /// The parameters whose debug values the walk has met.
    parameters: Vec<TrackedParameter>,
}

impl ParameterTracker<'_> {
    /// Adds debug values to a block, and returns the parameters that it may change.
    fn rewrite_block(&mut self, block: BlockId) -> ParameterSet {
        let mut changed_in_block = 0;
        for id in std::mem::take(&mut self.b.function.blocks[block].insts) {
            let inst = self.b.function.insts[id].clone();

            // The debug value of the reference gives way to one of the parameter's first value.
            if let Op::DebugValue(name) = inst.op
                && self.is_reference_parameter(inst.args[0])
            {
                self.parameters.push(TrackedParameter {
                    reference: inst.args[0],
                    variable: SourceVariable::described_by(&inst, name),
                });
                self.b.block = block;
                self.reload(self.referenced_by(&inst.args[..1]));
                continue;
            }

            let mut changed = 0;
            match inst.op {
                Op::Loop(_) => changed = self.rewrite_loop_body(inst.blocks.at(0)),
                Op::Store | Op::Call(_) | Op::Import(_) => changed = self.referenced_by(&inst.args),
                _ => {
                    for inner in inst.blocks.iter() {
                        changed |= self.rewrite_block(inner);
                    }
                }
            }
            changed_in_block |= changed;

            self.b.block = block;
            self.b.function.blocks[block].insts.push(id);
            self.describe_changes(&inst, changed);
        }
        changed_in_block
    }

    /// The same for a loop. What it changes has a new value at the start of each iteration.
    fn rewrite_loop_body(&mut self, body: BlockId) -> ParameterSet {
        let changed = self.rewrite_block(body);
        // The builder is still in the body. With the body emptied, the loads land at its start.
        let insts = std::mem::take(&mut self.b.function.blocks[body].insts);
        self.reload(changed);
        self.b.function.blocks[body].insts.extend(insts);
        changed
    }

    /// Appends the debug values for the parameters that `inst` has changed.
    fn describe_changes(&mut self, inst: &Inst, changed: ParameterSet) {
        if changed == 0 {
            return;
        }
        if inst.op == Op::Store {
            // A store's operands are the value, the reference, and then the indices.
            let path = &inst.args[2..];
            let root_ty = self.b.cx.place_type(self.b.function, &inst.args[1..2]);
            if is_constant_path(self.b.cx, root_ty, path) {
                // A store changes one parameter, so this is the position of the set's only bit.
                let parameter = &self.parameters[changed.ilog2() as usize];
                parameter
                    .variable
                    .emit_debug_value(&mut self.b, inst.args[0], path);
                return;
            }
        }
        self.reload(changed);
    }

    /// Appends a load and a debug value for each parameter in the set.
    fn reload(&mut self, set: ParameterSet) {
        for (position, parameter) in self.parameters.iter().take(MAX_PARAMETERS).enumerate() {
            if set & (1 << position) != 0 {
                self.b.loc = parameter.variable.declared_at();
                let value = self.b.load(&[parameter.reference]);
                parameter.variable.emit_debug_value(&mut self.b, value, &[]);
            }
        }
    }

    /// The tracked parameters that any of `operands` refers to, whole or in part.
    fn referenced_by(&self, operands: &[Value]) -> ParameterSet {
        let mut set = 0;
        for &operand in operands {
            let root = match self.b.function.operands_of(operand, Op::Access) {
                Some(place) => place[0],
                None => operand,
            };
            let mut tracked = self.parameters.iter().take(MAX_PARAMETERS);
            if let Some(position) = tracked.position(|parameter| parameter.reference == root) {
                set |= 1 << position;
            }
        }
        set
    }

    fn is_reference_parameter(&self, value: Value) -> bool {
        self.b.ty(value).referent().is_some() && self.b.function.producer(value).is_none()
    }
}

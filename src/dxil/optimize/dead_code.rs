//! Removes the scalar instructions whose results nothing needs.
//!
//! Translation computes every component of a vector, although the code may use only some:
//!
//! ```text
//! float2 c = a * b;       %0 = fmul %a.x, %b.x
//!                         %1 = fmul %a.y, %b.y        dead
//! return c.x;             storeOutput(..., %0)
//! ```
//!
//! 1. Replace each trivial phi, which has only one distinct input, by that input.
//! 2. Mark the roots as live: the operands of terminators, and the instructions with side effects.
//! 3. Mark whatever a live value uses. A store to a private variable is not a root, and becomes
//!    live only when something live reads that variable.
//! 4. Remove the instructions and phis that are not marked.
//!
//! A replaced instruction is first turned into an alias of its replacement, here and in other
//! passes. This pass rewrites every use of an alias, so that none is left afterwards.

use crate::base::IdMap;
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{Block, IncomingEdges, Module, Value, ValueData, ValueKind, ValueList};
use crate::dxil::ops::{Effect, Op};

/// Removes the dead instructions and phis of every function. Returns, for each value's index,
/// whether the value is live.
pub fn remove_dead_code(module: &mut Module) -> Vec<bool> {
    replace_trivial_phis(module);
    let live = find_live_values(module);

    let blocks: Vec<Block> = module.blocks_in_order().collect();
    for &block in &blocks {
        let body = &mut module.blocks[block].body;
        body.retain(|instruction| live[instruction.index()]);
        update_terminator(module, block, &live);
    }
    // Phis go last, because updating an edge needs the old phis of its target.
    for &block in &blocks {
        remove_dead_phis(module, block, &live);
    }
    module.resolve_operand_aliases();
    live
}

/// Replaces each phi whose only inputs are itself and one other value by that value. Such a phi
/// appears when a loop carries a component of a vector without changing it.
fn replace_trivial_phis(module: &mut Module) {
    // Inner loops come later, and replacing their phis can make those of outer loops trivial.
    for (phi, inputs) in phis_with_inputs(module).into_iter().rev() {
        if let Some(input) = only_other_input(module, phi, &inputs) {
            module.redefine(phi, ValueKind::Alias, &[input]);
        }
    }
}

/// Returns every phi of the module in order, each with its inputs.
fn phis_with_inputs(module: &Module) -> Vec<(Value, ValueList)> {
    let mut phis = Vec::new();
    let has_phis = |block| !module.blocks[block].phis.is_empty();
    if !module.blocks_in_order().any(has_phis) {
        return phis;
    }

    let incoming = module.incoming_edges();
    for block in module.blocks_in_order() {
        for (position, &phi) in module.blocks[block].phis.iter().enumerate() {
            let edges = incoming[block].iter();
            let inputs = edges.map(|(_, edge)| edge.phi_inputs[position]).collect();
            phis.push((phi, inputs));
        }
    }
    phis
}

/// Returns the one value other than `phi` that is among its inputs, if there is exactly one.
fn only_other_input(module: &Module, phi: Value, inputs: &[Value]) -> Option<Value> {
    let mut only = None;
    for &input in inputs {
        let input = module.resolve_alias(input);
        if input == phi || only == Some(input) {
            continue;
        }
        if only.is_some() {
            return None;
        }
        only = Some(input);
    }
    only
}

/// Returns, for each value's index, whether a root needs the value.
fn find_live_values(module: &Module) -> Vec<bool> {
    let mut liveness = Liveness {
        module,
        live: vec![false; module.value_count()],
        worklist: Vec::with_capacity(module.value_count()),
        unread_stores: IdMap::default(),
    };
    liveness.mark_roots();
    liveness.propagate(&module.incoming_edges());
    liveness.live
}

/// The state of the search for live values.
struct Liveness<'m> {
    module: &'m Module,
    /// Whether each value is known to be live, by its index.
    live: Vec<bool>,
    /// The live values whose own operands have not been marked yet.
    worklist: Vec<Value>,
    /// The stores to each private variable that nothing live has been found to read.
    unread_stores: IdMap<ValueData, Vec<Value>>,
}

impl Liveness<'_> {
    /// Marks a value as live, or the value behind it if it is an alias.
    fn mark(&mut self, value: Value) {
        let value = self.module.resolve_alias(value);
        if !self.live[value.index()] {
            self.live[value.index()] = true;
            self.worklist.push(value);
        }
    }

    /// Marks the roots, and sets the stores to private variables aside.
    fn mark_roots(&mut self) {
        let module = self.module;
        for block in module.blocks_in_order() {
            if let Some(operand) = module.blocks[block].terminator.operand {
                self.mark(operand);
            }
            for &instruction in &module.blocks[block].body {
                if let Some(variable) = stored_private_variable(module, instruction) {
                    self.unread_stores[variable].push(instruction);
                } else if has_side_effects(module[instruction].kind) {
                    self.mark(instruction);
                }
            }
        }
    }

    /// Marks everything that the values in the worklist need, directly or not.
    fn propagate(&mut self, incoming: &IncomingEdges) {
        let module = self.module;
        while let Some(value) = self.worklist.pop() {
            let (kind, _, operands) = module.value_key(value);
            for &operand in operands {
                self.mark(operand);
            }

            if let ValueKind::Phi(block, position) = kind {
                for (_, edge) in &incoming[block] {
                    self.mark(edge.phi_inputs[position as usize]);
                }
            } else if reads_through_pointers(kind) {
                for &operand in operands {
                    let variable = module.underlying_object(operand);
                    for store in std::mem::take(&mut self.unread_stores[variable]) {
                        self.mark(store);
                    }
                }
            }
        }
    }
}

/// Returns the variable that `instruction` stores to, if it is a store and only this module can
/// read the variable. Other threads can read groupshared memory, and a caller can read what a
/// parameter points to.
fn stored_private_variable(module: &Module, instruction: Value) -> Option<Value> {
    if !matches!(module[instruction].kind, ValueKind::Store) {
        return None;
    }
    let pointer = module.operands(instruction)[0];
    if module.address_space(pointer) != AddressSpace::Private {
        return None;
    }
    let variable = module.underlying_object(pointer);
    match module[variable].kind {
        ValueKind::Parameter(_) => None,
        _ => Some(variable),
    }
}

/// Whether an instruction must stay even if nothing uses its result.
fn has_side_effects(kind: ValueKind) -> bool {
    match kind {
        ValueKind::CallOp(op, _) => {
            matches!(op.effect(), Effect::Writes | Effect::Barrier | Effect::Ends)
        }
        ValueKind::Store
        | ValueKind::AtomicRmw(_)
        | ValueKind::CmpXchg
        | ValueKind::CallFunction(_) => true,
        _ => false,
    }
}

/// Whether an instruction can read the private memory that its operands point to.
fn reads_through_pointers(kind: ValueKind) -> bool {
    match kind {
        ValueKind::Load | ValueKind::CallFunction(_) => true,
        // These ops hand a payload or hit attributes to another shader.
        ValueKind::CallOp(op, _) => matches!(
            op,
            Op::TraceRay
                | Op::CallShader
                | Op::ReportHit
                | Op::DispatchMesh
                | Op::HitTraceRay
                | Op::HitInvoke
                | Op::HitFromQueryWithAttributes
        ),
        _ => false,
    }
}

/// Drops the inputs of dead phis from the edges that leave `block`, and resolves the aliases that
/// its terminator uses.
fn update_terminator(module: &mut Module, block: Block, live: &[bool]) {
    let mut terminator = std::mem::take(&mut module.blocks[block].terminator);
    if let Some(operand) = &mut terminator.operand {
        *operand = module.resolve_alias(*operand);
    }
    for edge in &mut terminator.edges {
        // An edge has one input for each phi of its target, in the same order.
        let mut phis = module.blocks[edge.target].phis.iter();
        edge.phi_inputs
            .retain(|_| phis.next().is_some_and(|phi| live[phi.index()]));
        for input in &mut edge.phi_inputs {
            *input = module.resolve_alias(*input);
        }
    }
    module.blocks[block].terminator = terminator;
}

/// Removes the dead phis of a block, and tells the others their new positions.
fn remove_dead_phis(module: &mut Module, block: Block, live: &[bool]) {
    let mut phis = std::mem::take(&mut module.blocks[block].phis);
    phis.retain(|phi| live[phi.index()]);
    for (position, &phi) in (0..).zip(&phis) {
        module[phi].kind = ValueKind::Phi(block, position);
    }
    module.blocks[block].phis = phis;
}

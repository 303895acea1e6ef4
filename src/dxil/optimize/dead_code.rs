//! Removes the scalar instructions whose results nothing uses: dead lanes, and what only they needed.

use crate::base::IdMap;
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{IncomingEdges, Module, Value, ValueData, ValueKind, ValueList};
use crate::dxil::ops::{Effect, Op};

/// Removes the dead instructions and phis of every function. Returns, for each value's index,
/// whether the value is live.
pub fn remove_dead_code(module: &mut Module) -> Vec<bool> {
    forward_trivial_phis(module);
    let live = mark(module);
    for block in module.blocks_in_order().collect::<Vec<_>>() {
        module.blocks[block]
            .body
            .retain(|value| live[value.index()]);
        let mut terminator = std::mem::take(&mut module.blocks[block].terminator);
        terminator.operand = terminator
            .operand
            .map(|operand| module.resolve_alias(operand));
        for edge in &mut terminator.edges {
            let mut phis = module.blocks[edge.target].phis.iter();
            edge.phi_inputs
                .retain(|_| phis.next().is_some_and(|phi| live[phi.index()]));
            edge.phi_inputs
                .iter_mut()
                .for_each(|input| *input = module.resolve_alias(*input));
        }
        module.blocks[block].terminator = terminator;
    }
    for block in module.blocks_in_order().collect::<Vec<_>>() {
        let mut phis = std::mem::take(&mut module.blocks[block].phis);
        phis.retain(|phi| live[phi.index()]);
        (0..)
            .zip(&phis)
            .for_each(|(position, &phi)| module[phi].kind = ValueKind::Phi(block, position));
        module.blocks[block].phis = phis;
    }
    module.resolve_operand_aliases();
    live
}

/// A phi whose inputs are itself and one other value is that value, as when a loop carries a lane without changing it.
fn forward_trivial_phis(module: &mut Module) {
    let inputs: Vec<(Value, ValueList)> = {
        let incoming = module.incoming_edges();
        let phis = module.blocks_in_order().flat_map(|block| {
            module.blocks[block]
                .phis
                .iter()
                .enumerate()
                .map(move |phi| (block, phi))
        });
        phis.map(|(block, (at, &phi))| {
            (
                phi,
                incoming[block]
                    .iter()
                    .map(|(_, edge)| edge.phi_inputs[at])
                    .collect(),
            )
        })
        .collect()
    };
    // Inner loops come later, and what they settle can settle the loops round them.
    for (phi, inputs) in inputs.into_iter().rev() {
        let mut others = inputs
            .into_iter()
            .map(|input| module.resolve_alias(input))
            .filter(|&input| input != phi);
        if let Some(only) = others
            .next()
            .filter(|&first| others.all(|other| other == first))
        {
            module.redefine(phi, ValueKind::Alias, &[only]);
        }
    }
}

struct Marker<'m> {
    module: &'m Module,
    incoming: IncomingEdges<'m>,
    live: Vec<bool>,
    pending: Vec<Value>,
    /// The stores to each private variable that nothing live reads, so far.
    stores: IdMap<ValueData, Vec<Value>>,
}

impl Marker<'_> {
    fn reach(&mut self, value: Value) {
        let value = self.module.resolve_alias(value);
        if !std::mem::replace(&mut self.live[value.index()], true) {
            self.pending.push(value);
        }
    }

    fn drain(&mut self) {
        let module = self.module;
        while let Some(value) = self.pending.pop() {
            module
                .operands(value)
                .iter()
                .for_each(|&operand| self.reach(operand));
            match module[value].kind {
                ValueKind::Phi(block, position) => {
                    for edge in 0..self.incoming[block].len() {
                        self.reach(self.incoming[block][edge].1.phi_inputs[position as usize]);
                    }
                }
                ValueKind::Load
                | ValueKind::CallOp(
                    Op::TraceRay | Op::CallShader | Op::ReportHit | Op::DispatchMesh,
                    _,
                )
                | ValueKind::CallFunction(_) => {
                    for variable in module
                        .operands(value)
                        .iter()
                        .map(|&operand| module.underlying_object(operand))
                    {
                        std::mem::take(&mut self.stores[variable])
                            .into_iter()
                            .for_each(|store| self.reach(store));
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether only this module can read what a pointer points to.
fn is_private(module: &Module, pointer: Value) -> bool {
    module.address_space(pointer) == AddressSpace::Private
        && !matches!(
            module[module.underlying_object(pointer)].kind,
            ValueKind::Parameter(_)
        )
}

fn mark(module: &Module) -> Vec<bool> {
    let (live, incoming) = (vec![false; module.value_count()], module.incoming_edges());
    let mut marker = Marker {
        module,
        incoming,
        live,
        pending: Vec::new(),
        stores: IdMap::default(),
    };
    for block in module.blocks_in_order().map(|block| &module.blocks[block]) {
        block
            .terminator
            .operand
            .into_iter()
            .for_each(|operand| marker.reach(operand));
        for &instruction in &block.body {
            match (module[instruction].kind, module.operands(instruction)) {
                (ValueKind::Store, &[pointer, _]) if is_private(module, pointer) => {
                    marker.stores[module.underlying_object(pointer)].push(instruction);
                }
                (ValueKind::CallOp(op, _), _)
                    if !matches!(op.effect(), Effect::Writes | Effect::Barrier | Effect::Ends) => {}
                (
                    ValueKind::Store
                    | ValueKind::AtomicRmw(_)
                    | ValueKind::CmpXchg
                    | ValueKind::CallOp(..)
                    | ValueKind::CallFunction(_),
                    _,
                ) => marker.reach(instruction),
                _ => {}
            }
        }
    }
    marker.drain();
    marker.live
}

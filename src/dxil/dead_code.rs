//! Removes the scalar instructions whose results nothing uses: dead lanes, and what only they needed.

use super::llvm::{AddressSpace, Definition, Incoming, Kind, Module, Value, ValueList};
use super::ops::{Effect, Op};
use crate::base::IdMap;

/// Returns which values are live.
pub fn remove(module: &mut Module) -> Vec<bool> {
    forward_trivial_phis(module);
    let live = mark(module);
    for block in module.placed_blocks().collect::<Vec<_>>() {
        module.blocks[block]
            .body
            .retain(|value| live[value.index()]);
        let mut terminator = std::mem::take(&mut module.blocks[block].terminator);
        terminator.operand = terminator.operand.map(|operand| module.resolve(operand));
        for edge in &mut terminator.edges {
            let mut phis = module.blocks[edge.target].phis.iter();
            edge.inputs
                .retain(|_| phis.next().is_some_and(|phi| live[phi.index()]));
            edge.inputs
                .iter_mut()
                .for_each(|input| *input = module.resolve(*input));
        }
        module.blocks[block].terminator = terminator;
    }
    for block in module.placed_blocks().collect::<Vec<_>>() {
        let mut phis = std::mem::take(&mut module.blocks[block].phis);
        phis.retain(|phi| live[phi.index()]);
        (0..)
            .zip(&phis)
            .for_each(|(position, &phi)| module[phi].kind = Kind::Phi(block, position));
        module.blocks[block].phis = phis;
    }
    module.resolve_operands();
    live
}

/// A phi whose inputs are itself and one other value is that value, as when a loop carries a lane without changing it.
fn forward_trivial_phis(module: &mut Module) {
    let inputs: Vec<(Value, ValueList)> = {
        let incoming = module.incoming();
        let phis = module.placed_blocks().flat_map(|block| {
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
                    .map(|(_, edge)| edge.inputs[at])
                    .collect(),
            )
        })
        .collect()
    };
    // Inner loops come later, and what they settle can settle the loops round them.
    for (phi, inputs) in inputs.into_iter().rev() {
        let mut others = inputs
            .into_iter()
            .map(|input| module.resolve(input))
            .filter(|&input| input != phi);
        if let Some(only) = others
            .next()
            .filter(|&first| others.all(|other| other == first))
        {
            module.redefine(phi, Kind::Alias, &[only]);
        }
    }
}

struct Marker<'m> {
    module: &'m Module,
    incoming: Incoming<'m>,
    live: Vec<bool>,
    pending: Vec<Value>,
    /// The stores to each private variable that nothing live reads, so far.
    stores: IdMap<Definition, Vec<Value>>,
}

impl Marker<'_> {
    fn reach(&mut self, value: Value) {
        let value = self.module.resolve(value);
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
                Kind::Phi(block, position) => {
                    for edge in 0..self.incoming[block].len() {
                        self.reach(self.incoming[block][edge].1.inputs[position as usize]);
                    }
                }
                Kind::Load
                | Kind::Call(Op::TraceRay | Op::CallShader | Op::ReportHit | Op::DispatchMesh, _)
                | Kind::CallFunction(_) => {
                    for variable in module
                        .operands(value)
                        .iter()
                        .map(|&operand| module.variable(operand))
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
        && !matches!(module[module.variable(pointer)].kind, Kind::Parameter(_))
}

fn mark(module: &Module) -> Vec<bool> {
    let (live, incoming) = (vec![false; module.value_count()], module.incoming());
    let mut marker = Marker {
        module,
        incoming,
        live,
        pending: Vec::new(),
        stores: IdMap::default(),
    };
    for block in module.placed_blocks().map(|block| &module.blocks[block]) {
        block
            .terminator
            .operand
            .into_iter()
            .for_each(|operand| marker.reach(operand));
        for &instruction in &block.body {
            match (module[instruction].kind, module.operands(instruction)) {
                (Kind::Store, &[pointer, _]) if is_private(module, pointer) => {
                    marker.stores[module.variable(pointer)].push(instruction);
                }
                (Kind::Call(op, _), _)
                    if !matches!(op.effect(), Effect::Writes | Effect::Barrier | Effect::Ends) => {}
                (
                    Kind::Store
                    | Kind::Atomic(_)
                    | Kind::CompareExchange
                    | Kind::Call(..)
                    | Kind::CallFunction(_),
                    _,
                ) => marker.reach(instruction),
                _ => {}
            }
        }
    }
    marker.drain();
    marker.live
}

/// Narrows each raw buffer load to the lanes up to the last that is used.
pub fn narrow_loads(module: &mut Module) {
    const MASK: usize = 4;
    let mut widths: IdMap<Definition, u8> = IdMap::default();
    for instruction in module.instructions().rev().collect::<Vec<_>>() {
        match module[instruction].kind {
            Kind::Extract(member) => {
                let width = &mut widths[module.operands(instruction)[0]];
                // The status follows the four lanes, and needs one of them loaded.
                *width = (member % 4 + 1).max(*width);
            }
            Kind::Call(Op::RawBufferLoad, _) => {
                module.operands_mut(instruction)[MASK] =
                    module.byte((1 << widths[instruction]) - 1);
            }
            _ => {}
        }
    }
}

//! Which inputs each output depends on. Direct3D uses this to tell what differs among the views of a multi-view draw.

use std::collections::BinaryHeap;

use super::llvm::{Block, BlockData, Definition, Function, Incoming, Kind, Module, Value};
use super::ops::Op;
use super::signature::{Access, Side, Signatures};
use crate::base::IdMap;

/// A bit for each component of the output signature.
type Outputs = u128;

#[derive(Debug, Default)]
pub struct Dependence {
    /// What depends on `SV_ViewID`, if the shader reads it.
    pub on_view: Option<Outputs>,
    /// What depends on each component of the input signature.
    pub on_inputs: Vec<Outputs>,
}

/// The first so many `components` of a set, as 32-bit words.
pub fn words(outputs: Outputs, components: u32) -> impl Iterator<Item = u32> {
    (0..components.div_ceil(32)).map(move |word| (outputs >> (32 * word)) as u32)
}

/// The components that an access may touch.
fn components(signatures: &Signatures, access: &Access) -> impl Iterator<Item = u32> + use<> {
    let element = &signatures[access.side].elements[access.element];
    let (rows, column) = (access.row.map_or(0..element.rows, |row| row..row + 1), access.column);
    element
        .start
        .into_iter()
        .flat_map(move |start| rows.clone().map(move |row| (start.0 + row) * 4 + u32::from(start.1 + column)))
}

/// The blocks that lead to `last`, each before those that it was reached from, walking backwards.
fn backward_order(incoming: &Incoming, last: Block) -> Vec<Block> {
    let (mut order, mut path, mut seen) = (Vec::new(), vec![(last, 0)], IdMap::<BlockData, bool>::default());
    while let Some((block, next)) = path.pop() {
        seen[block] = true;
        let Some(&(from, _)) = incoming[block].get(next) else {
            order.push(block);
            continue;
        };
        path.push((block, next + 1));
        path.extend((!seen[from]).then_some((from, 0)));
    }
    order.reverse();
    order
}

/// For each block, the blocks whose branches decide whether it runs. Post-dominators are found as Cooper, Harvey and
/// Kennedy find dominators.
fn controllers(module: &Module, function: &Function, incoming: &Incoming) -> IdMap<BlockData, Vec<Block>> {
    let edges = |block: Block| &module.blocks[block].terminator.edges;
    let last = function.blocks.iter().find(|&&block| edges(block).is_empty()).expect("a function has one return");
    let (order, mut positions) = (backward_order(incoming, *last), IdMap::<BlockData, usize>::default());
    order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
    let successors = |at: usize| edges(order[at]).iter().map(|edge| positions[edge.target]);

    const UNKNOWN: usize = usize::MAX;
    let (mut post_dominators, mut changed) = (vec![UNKNOWN; order.len()], true);
    post_dominators[0] = 0;
    while std::mem::take(&mut changed) {
        for at in 1..order.len() {
            let meet = |mut x: usize, mut y: usize| {
                while x != y {
                    (x, y) = (post_dominators[x.max(y)], x.min(y));
                }
                x
            };
            let met = successors(at).filter(|&next| post_dominators[next] != UNKNOWN).reduce(meet).unwrap_or(UNKNOWN);
            changed |= std::mem::replace(&mut post_dominators[at], met) != met;
        }
    }

    let mut controllers: IdMap<BlockData, Vec<Block>> = IdMap::default();
    for (at, &block) in order.iter().enumerate() {
        for mut next in successors(at) {
            while next != post_dominators[at] && controllers[order[next]].last() != Some(&block) {
                controllers[order[next]].push(block);
                next = post_dominators[next];
            }
        }
    }
    controllers
}

#[derive(Clone, Copy)]
enum Node {
    Value(Value),
    /// That the block runs.
    Block(Block),
}

/// Spreads sets of outputs backwards, to everything that they depend on.
struct Spread<'m> {
    module: &'m Module,
    incoming: Incoming<'m>,
    controllers: IdMap<BlockData, Vec<Block>>,
    homes: IdMap<Definition, Option<Block>>,
    /// The writes to each variable.
    writes: IdMap<Definition, Vec<Value>>,
    values: IdMap<Definition, Outputs>,
    blocks: IdMap<BlockData, Outputs>,
    /// The newest value goes first, so that in straight code each is visited once.
    pending: BinaryHeap<Value>,
}

impl Spread<'_> {
    fn reach(&mut self, node: Node, outputs: Outputs) {
        match node {
            Node::Value(value) if outputs & !self.values[value] != 0 => {
                self.values[value] |= outputs;
                self.pending.push(value);
            }
            Node::Block(block) if outputs & !self.blocks[block] != 0 => {
                let mut blocks = vec![block];
                while let Some(block) = blocks.pop() {
                    self.blocks[block] |= outputs;
                    for position in 0..self.controllers[block].len() {
                        let controller = self.controllers[block][position];
                        self.reach_condition(controller, outputs);
                        blocks.extend((outputs & !self.blocks[controller] != 0).then_some(controller));
                    }
                }
            }
            _ => {}
        }
    }

    fn reach_condition(&mut self, block: Block, outputs: Outputs) {
        if let Some(condition) = self.module.blocks[block].terminator.operand {
            self.reach(Node::Value(condition), outputs);
        }
    }

    fn drain(&mut self) {
        while let Some(value) = self.pending.pop() {
            if self.pending.peek() == Some(&value) {
                continue;
            }
            let outputs = self.values[value];
            self.module.operands(value).iter().for_each(|&operand| self.reach(Node::Value(operand), outputs));
            self.homes[value].into_iter().for_each(|home| self.reach(Node::Block(home), outputs));
            for position in 0..self.writes[value].len() {
                self.reach(Node::Value(self.writes[value][position]), outputs);
            }
            if let Kind::Phi(block, position) = self.module[value].kind {
                for (from, edge) in self.incoming[block].clone() {
                    self.reach(Node::Value(edge.inputs[position as usize]), outputs);
                    self.reach(Node::Block(from), outputs);
                    self.reach_condition(from, outputs);
                }
            }
        }
    }
}

impl Dependence {
    pub fn of(module: &Module, function: &Function, signatures: &Signatures) -> Dependence {
        let is_view = |&instruction: &Value| matches!(module[instruction].kind, Kind::Call(Op::ViewID, _));
        let mut on_inputs = vec![0; signatures[Side::Input].scalars() as usize];
        if signatures[Side::Output].scalars() == 0 {
            return Dependence { on_view: module.instructions().find(is_view).map(|_| 0), on_inputs };
        }
        let incoming = module.incoming();
        let mut spread = Spread {
            module,
            controllers: controllers(module, function, &incoming),
            incoming,
            homes: IdMap::default(),
            writes: IdMap::default(),
            values: IdMap::default(),
            blocks: IdMap::default(),
            pending: BinaryHeap::new(),
        };
        let mut reads = Vec::new();
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                spread.homes[instruction] = Some(block);
                match (module[instruction].kind, Access::of(module, instruction)) {
                    (Kind::Store | Kind::Atomic(_) | Kind::CompareExchange, _) => {
                        spread.writes[module.variable(module.operands(instruction)[0])].push(instruction);
                    }
                    (_, Some(access)) if access.side == Side::Input => reads.push((instruction, access)),
                    (_, Some(access)) => {
                        spread.reach(Node::Value(instruction), components(signatures, &access).map(|at| 1 << at).sum());
                    }
                    _ => {}
                }
            }
        }
        spread.drain();
        for (read, access) in reads {
            components(signatures, &access).for_each(|component| on_inputs[component as usize] |= spread.values[read]);
        }
        let on_view = module.instructions().filter(is_view).map(|read| spread.values[read]).reduce(|x, y| x | y);
        Dependence { on_view, on_inputs }
    }
}

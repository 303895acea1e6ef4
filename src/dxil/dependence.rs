//! Which inputs each output depends on. Direct3D uses this to tell what differs among the views of a multi-view draw.

use std::collections::BinaryHeap;

use super::Entry;
use super::llvm::{Block, BlockData, Definition, Function, Incoming, Kind, Module, Value};
use super::ops::Op;
use super::signature::{Access, STREAMS, Side, Signatures};
use crate::base::IdMap;
use crate::target::Stage;

/// A bit for each component of one stream, or of the patch constants or primitives.
type Outputs = u128;

/// What one set of outputs depends on.
#[derive(Debug)]
pub struct Table {
    /// How many components there are in the set.
    pub outputs: u32,
    on_view: Outputs,
    /// What depends on each component of each signature, by [`Side`].
    on: [Vec<Outputs>; 3],
}

impl Table {
    fn words(&self, set: Outputs) -> impl Iterator<Item = u32> + use<> {
        (0..self.outputs.div_ceil(32)).map(move |word| (set >> (32 * word)) as u32)
    }

    /// The outputs that depend on `SV_ViewID`, as 32-bit words.
    pub fn on_view(&self) -> impl Iterator<Item = u32> {
        self.words(self.on_view)
    }

    /// The same for each component of a signature, as if it had a multiple of `unit` components.
    pub fn on(&self, side: Side, unit: usize) -> impl Iterator<Item = u32> {
        let sets = &self.on[side as usize];
        let padded = sets
            .iter()
            .copied()
            .chain(std::iter::repeat(0))
            .take(sets.len().next_multiple_of(unit));
        padded.flat_map(|set| self.words(set))
    }
}

#[derive(Debug)]
pub struct Dependence {
    /// Four in a geometry shader, and otherwise one.
    pub streams: Vec<Table>,
    /// Of a hull shader's patch constants, or a mesh shader's primitives.
    pub patch: Option<Table>,
}

/// The components that an access may touch.
fn components(signatures: &Signatures, access: &Access) -> impl Iterator<Item = u32> + use<> {
    let element = signatures.element(access);
    let (rows, column) = (
        access.row.map_or(0..element.rows(), |row| row..row + 1),
        access.column,
    );
    element.start.into_iter().flat_map(move |start| {
        rows.clone()
            .map(move |row| (start.0 + row) * 4 + u32::from(start.1 + column))
    })
}

/// The blocks that lead to `last`, each before those that it was reached from, walking backwards.
fn backward_order(incoming: &Incoming, last: Block) -> Vec<Block> {
    let (mut order, mut path, mut seen) = (
        Vec::new(),
        vec![(last, 0)],
        IdMap::<BlockData, bool>::default(),
    );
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
fn controllers(
    module: &Module,
    function: &Function,
    incoming: &Incoming,
) -> IdMap<BlockData, Vec<Block>> {
    let edges = |block: Block| &module.blocks[block].terminator.edges;
    let last = function
        .blocks
        .iter()
        .find(|&&block| edges(block).is_empty())
        .expect("a function has one return");
    let (order, mut positions) = (
        backward_order(incoming, *last),
        IdMap::<BlockData, usize>::default(),
    );
    order
        .iter()
        .enumerate()
        .for_each(|(position, &block)| positions[block] = position);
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
            let met = successors(at)
                .filter(|&next| post_dominators[next] != UNKNOWN)
                .reduce(meet)
                .unwrap_or(UNKNOWN);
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
    incoming: &'m Incoming<'m>,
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
            Node::Value(value) if self.module.bits(value).is_some() => {}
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
                        blocks.extend(
                            (outputs & !self.blocks[controller] != 0).then_some(controller),
                        );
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
            self.module
                .operands(value)
                .iter()
                .for_each(|&operand| self.reach(Node::Value(operand), outputs));
            self.homes[value]
                .into_iter()
                .for_each(|home| self.reach(Node::Block(home), outputs));
            for position in 0..self.writes[value].len() {
                self.reach(Node::Value(self.writes[value][position]), outputs);
            }
            if let Kind::Phi(block, position) = self.module[value].kind {
                for &(from, edge) in &self.incoming[block] {
                    self.reach(Node::Value(edge.inputs[position as usize]), outputs);
                    self.reach(Node::Block(from), outputs);
                    self.reach_condition(from, outputs);
                }
            }
        }
    }
}

impl Table {
    /// Of what `function` writes to one stream of one signature.
    fn of(
        module: &Module,
        function: &Function,
        signatures: &Signatures,
        side: Side,
        stream: u8,
    ) -> Table {
        let on = Side::ALL.map(|side| vec![0; signatures[side].scalars(0) as usize]);
        let mut table = Table {
            outputs: signatures[side].scalars(stream),
            on_view: 0,
            on,
        };
        if table.outputs == 0 {
            return table;
        }
        let incoming = &module.incoming();
        let mut spread = Spread {
            module,
            controllers: controllers(module, function, incoming),
            incoming,
            homes: IdMap::default(),
            writes: IdMap::default(),
            values: IdMap::default(),
            blocks: IdMap::default(),
            pending: BinaryHeap::new(),
        };
        let (mut reads, mut views) = (Vec::new(), Vec::new());
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                spread.homes[instruction] = Some(block);
                match (module[instruction].kind, Access::of(module, instruction)) {
                    (Kind::Store | Kind::Atomic(_) | Kind::CompareExchange, _) => {
                        spread.writes[module.variable(module.operands(instruction)[0])]
                            .push(instruction);
                    }
                    (Kind::Call(Op::TraceRayInline | Op::CommitProceduralHit, _), _) => {
                        spread.writes[module.operands(instruction)[1]].push(instruction);
                    }
                    (Kind::Call(Op::ViewID, _), _) => views.push(instruction),
                    (_, Some(access)) if !access.writes => reads.push((instruction, access)),
                    (_, Some(access))
                        if (access.side, signatures.element(&access).stream) == (side, stream) =>
                    {
                        spread.reach(
                            Node::Value(instruction),
                            components(signatures, &access).map(|at| 1 << at).sum(),
                        );
                    }
                    _ => {}
                }
            }
        }
        spread.drain();
        for (read, access) in reads {
            let sets = &mut table.on[access.side as usize];
            components(signatures, &access)
                .for_each(|component| sets[component as usize] |= spread.values[read]);
        }
        table.on_view = views
            .into_iter()
            .fold(0, |set, read| set | spread.values[read]);
        table
    }

    /// Patch constants that depend on a control point depend on all that it does.
    fn look_through(&mut self, points: &Table) {
        let [on_inputs, on_points, _] = &mut self.on;
        let through = |set: Outputs| {
            (0..)
                .zip(&*on_points)
                .filter(|(at, _)| set >> at & 1 != 0)
                .fold(0, |all, (_, each)| all | each)
        };
        self.on_view |= through(points.on_view);
        on_inputs
            .iter_mut()
            .zip(&points.on[Side::Input as usize])
            .for_each(|(own, &set)| *own |= through(set));
    }
}

impl Dependence {
    pub fn of(module: &Module, entry: &Entry) -> Dependence {
        let (stage, signatures) = (entry.point.stage, &entry.signatures);
        let table = |function: u32, side, stream| {
            Table::of(
                module,
                &module.functions[function as usize],
                signatures,
                side,
                stream,
            )
        };
        let streams = 0..if stage == Stage::Geometry { STREAMS } else { 1 };
        let streams: Vec<Table> = streams
            .map(|stream| table(entry.function, Side::Output, stream))
            .collect();
        let patch = matches!(stage, Stage::Hull | Stage::Mesh).then(|| {
            let mut patch = table(
                entry.patch_function.unwrap_or(entry.function),
                Side::Patch,
                0,
            );
            patch.look_through(&streams[0]);
            patch
        });
        Dependence { streams, patch }
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.streams.iter().chain(&self.patch)
    }
}

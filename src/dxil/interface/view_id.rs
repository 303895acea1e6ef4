//! Which inputs each output depends on. Direct3D uses this to tell what differs among the views of a multi-view draw.

use std::collections::BinaryHeap;

use super::control_dependence::control_dependences;
use super::program::EntryInfo;
use super::signature::{MAX_STREAMS, SignatureAccess, SignatureKind, Signatures};
use crate::base::IdMap;
use crate::dxil::llvm::{
    Block, BlockData, Function, IncomingEdges, Module, Value, ValueData, ValueKind,
};
use crate::dxil::ops::Op;
use crate::target::Stage;

/// A bit for each component of one stream, or of the patch constants or primitives.
type Outputs = u128;

/// What one set of outputs depends on. The set is one stream, or the patch constants or primitives.
#[derive(Debug)]
pub struct OutputDependencies {
    /// How many components there are in the set of outputs.
    pub output_components: u32,
    on_view: Outputs,
    /// What depends on each component of each signature, by [`SignatureKind`].
    on: [Vec<Outputs>; 3],
}

impl OutputDependencies {
    fn words(&self, set: Outputs) -> impl Iterator<Item = u32> + use<> {
        (0..self.output_components.div_ceil(32)).map(move |word| (set >> (32 * word)) as u32)
    }

    /// Returns the mask of the outputs that depend on `SV_ViewID`, as 32-bit words.
    pub fn on_view_id(&self) -> impl Iterator<Item = u32> {
        self.words(self.on_view)
    }

    /// Returns, for each component of a signature, the mask of the outputs that depend on it, as
    /// 32-bit words. The signature is padded to a multiple of `unit` components.
    pub fn on_signature(
        &self,
        signature_kind: SignatureKind,
        unit: usize,
    ) -> impl Iterator<Item = u32> {
        let sets = &self.on[signature_kind as usize];
        let padded = sets
            .iter()
            .copied()
            .chain(std::iter::repeat(0))
            .take(sets.len().next_multiple_of(unit));
        padded.flat_map(|set| self.words(set))
    }
}

/// Which inputs each output of a shader depends on: the contents of `dx.viewIdState`.
#[derive(Debug)]
pub struct ViewIdState {
    /// The dependencies of each output stream. A geometry shader has four streams, and other stages
    /// have one.
    pub streams: Vec<OutputDependencies>,
    /// The dependencies of a hull shader's patch constants, or of a mesh shader's primitives.
    pub patch_or_primitive: Option<OutputDependencies>,
}

/// The components that an access may touch.
fn components(
    signatures: &Signatures,
    access: &SignatureAccess,
) -> impl Iterator<Item = u32> + use<> {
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

#[derive(Clone, Copy)]
enum Node {
    Value(Value),
    /// That the block runs.
    Block(Block),
}

/// Spreads sets of outputs backwards, to everything that they depend on.
struct Spread<'m> {
    module: &'m Module,
    incoming: &'m IncomingEdges<'m>,
    controllers: IdMap<BlockData, Vec<Block>>,
    homes: IdMap<ValueData, Option<Block>>,
    /// The writes to each variable.
    writes: IdMap<ValueData, Vec<Value>>,
    values: IdMap<ValueData, Outputs>,
    blocks: IdMap<BlockData, Outputs>,
    /// The newest value goes first, so that in straight code each is visited once.
    pending: BinaryHeap<Value>,
}

impl Spread<'_> {
    fn reach(&mut self, node: Node, outputs: Outputs) {
        match node {
            Node::Value(value) if self.module.as_const_bits(value).is_some() => {}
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
            if let ValueKind::Phi(block, position) = self.module[value].kind {
                for &(from, edge) in &self.incoming[block] {
                    self.reach(Node::Value(edge.phi_inputs[position as usize]), outputs);
                    self.reach(Node::Block(from), outputs);
                    self.reach_condition(from, outputs);
                }
            }
        }
    }
}

impl OutputDependencies {
    /// Of what `function` writes to one stream of one signature.
    fn of(
        module: &Module,
        function: &Function,
        signatures: &Signatures,
        signature_kind: SignatureKind,
        stream: u8,
    ) -> OutputDependencies {
        let on = SignatureKind::ALL
            .map(|signature_kind| vec![0; signatures[signature_kind].component_count(0) as usize]);
        let mut table = OutputDependencies {
            output_components: signatures[signature_kind].component_count(stream),
            on_view: 0,
            on,
        };
        if table.output_components == 0 {
            return table;
        }
        let incoming = &module.incoming_edges();
        let mut spread = Spread {
            module,
            controllers: control_dependences(module, function, incoming),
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
                match (
                    module[instruction].kind,
                    SignatureAccess::of(module, instruction),
                ) {
                    (ValueKind::Store | ValueKind::AtomicRmw(_) | ValueKind::CmpXchg, _) => {
                        spread.writes[module.underlying_object(module.operands(instruction)[0])]
                            .push(instruction);
                    }
                    (ValueKind::CallOp(Op::TraceRayInline | Op::CommitProceduralHit, _), _) => {
                        spread.writes[module.operands(instruction)[1]].push(instruction);
                    }
                    (ValueKind::CallOp(Op::ViewID, _), _) => views.push(instruction),
                    (_, Some(access)) if !access.writes => reads.push((instruction, access)),
                    (_, Some(access))
                        if (access.signature_kind, signatures.element(&access).stream)
                            == (signature_kind, stream) =>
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
            let sets = &mut table.on[access.signature_kind as usize];
            components(signatures, &access)
                .for_each(|component| sets[component as usize] |= spread.values[read]);
        }
        table.on_view = views
            .into_iter()
            .fold(0, |set, read| set | spread.values[read]);
        table
    }

    /// Patch constants that depend on a control point depend on all that it does.
    fn look_through(&mut self, points: &OutputDependencies) {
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
            .zip(&points.on[SignatureKind::Input as usize])
            .for_each(|(own, &set)| *own |= through(set));
    }
}

impl ViewIdState {
    /// Analyses the finished code of a shader.
    pub fn of(module: &Module, entry: &EntryInfo) -> ViewIdState {
        let (stage, signatures) = (entry.source.stage, &entry.signatures);
        let table = |function: u32, signature_kind, stream| {
            OutputDependencies::of(
                module,
                &module.functions[function as usize],
                signatures,
                signature_kind,
                stream,
            )
        };
        let streams = 0..if stage == Stage::Geometry {
            MAX_STREAMS
        } else {
            1
        };
        let streams: Vec<OutputDependencies> = streams
            .map(|stream| table(entry.function, SignatureKind::Output, stream))
            .collect();
        let patch = matches!(stage, Stage::Hull | Stage::Mesh).then(|| {
            let mut patch = table(
                entry.patch_constant_function.unwrap_or(entry.function),
                SignatureKind::PatchConstOrPrim,
                0,
            );
            patch.look_through(&streams[0]);
            patch
        });
        ViewIdState {
            streams,
            patch_or_primitive: patch,
        }
    }

    /// Returns the dependencies of every set of outputs, with the streams first.
    pub fn output_sets(&self) -> impl Iterator<Item = &OutputDependencies> {
        self.streams.iter().chain(&self.patch_or_primitive)
    }
}

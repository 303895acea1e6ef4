//! Finds which inputs each output of a shader depends on.
//!
//! Direct3D uses this *view ID state* to tell which outputs differ among the views of a multi-view
//! draw. Every shader has it, because a dependence on `SV_ViewID` can pass through several stages.
//! Inputs and outputs are tracked by signature component, numbered `4 * row + column`.
//!
//! ```text
//! output.a = input.x * 2;                       a depends on x
//! output.b = 0;
//! if (view_id == 1) output.b = input.y;         b depends on y and on SV_ViewID
//! ```
//!
//! The outputs are analysed in groups: one stream, or the patch constants or primitives.
//!
//! 1. Mark each instruction that stores an output of the group with the components that it writes.
//! 2. Propagate the marks backwards until nothing changes. A value passes its marks to its
//!    operands, to the branches that decide whether it is computed, and, if it is a variable, to
//!    every store into it.
//! 3. The marks that arrive at each load of an input are the outputs that depend on that input.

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

/// A set of the components of one group of outputs, with a bit for each.
type OutputMask = u128;

/// Which inputs each output of a shader depends on: the contents of `dx.viewIdState`.
#[derive(Debug)]
pub struct ViewIdState {
    /// The dependencies of each output stream. A geometry shader has four streams, and other stages
    /// have one.
    pub streams: Vec<OutputDependencies>,
    /// The dependencies of a hull shader's patch constants, or of a mesh shader's primitives.
    pub patch_or_primitive: Option<OutputDependencies>,
}

impl ViewIdState {
    /// Analyses the finished code of a shader.
    pub fn of(module: &Module, entry: &EntryInfo) -> ViewIdState {
        let stage = entry.source.stage;
        let analyse = |function: u32, kind: SignatureKind, stream: u8| {
            let function = &module.functions[function as usize];
            OutputDependencies::of(module, function, &entry.signatures, kind, stream)
        };

        let stream_count = match stage {
            Stage::Geometry => MAX_STREAMS,
            _ => 1,
        };
        let streams: Vec<OutputDependencies> = (0..stream_count)
            .map(|stream| analyse(entry.function, SignatureKind::Output, stream))
            .collect();

        let mut patch_or_primitive = None;
        if matches!(stage, Stage::Hull | Stage::Mesh) {
            let function = entry.patch_constant_function.unwrap_or(entry.function);
            let stream = 0;
            let mut dependencies = analyse(function, SignatureKind::PatchConstOrPrim, stream);
            // This changes nothing in a mesh shader, which does not read its outputs.
            dependencies.inherit_from_control_points(&streams[0]);
            patch_or_primitive = Some(dependencies);
        }
        ViewIdState {
            streams,
            patch_or_primitive,
        }
    }

    /// Returns the dependencies of every group of outputs, with the streams first.
    pub fn output_groups(&self) -> impl Iterator<Item = &OutputDependencies> {
        self.streams.iter().chain(&self.patch_or_primitive)
    }
}

/// What one group of outputs depends on.
#[derive(Debug)]
pub struct OutputDependencies {
    /// How many components there are in the group of outputs.
    pub output_components: u32,
    /// The outputs that depend on `SV_ViewID`.
    view_id_dependents: OutputMask,
    /// The outputs that depend on each component that the shader can read. The array is indexed by
    /// [`SignatureKind`], and each vector by the component.
    dependents: [Vec<OutputMask>; 3],
}

impl OutputDependencies {
    /// Returns the mask of the outputs that depend on `SV_ViewID`, as 32-bit words.
    pub fn view_id_mask(&self) -> impl Iterator<Item = u32> {
        self.mask_words(self.view_id_dependents)
    }

    /// Returns, for each component of a signature, the mask of the outputs that depend on it, as
    /// 32-bit words.
    pub fn table(&self, kind: SignatureKind) -> impl Iterator<Item = u32> {
        let masks = &self.dependents[kind as usize];
        masks.iter().flat_map(|&mask| self.mask_words(mask))
    }

    /// Returns [`Self::table`], followed by empty masks for the rest of the signature's last row.
    pub fn table_in_whole_rows(&self, kind: SignatureKind) -> impl Iterator<Item = u32> {
        let components = self.dependents[kind as usize].len();
        let padding = components..components.next_multiple_of(4);
        self.table(kind)
            .chain(padding.flat_map(|_| self.mask_words(0)))
    }

    /// Splits a mask into as many words as the group's components need, with the lowest first.
    fn mask_words(&self, mask: OutputMask) -> impl Iterator<Item = u32> + use<> {
        let word_count = self.output_components.div_ceil(32);
        (0..word_count).map(move |word| (mask >> (32 * word)) as u32)
    }

    /// Analyses what `function` writes to one stream of the signature `output_kind`.
    fn of(
        module: &Module,
        function: &Function,
        signatures: &Signatures,
        output_kind: SignatureKind,
        stream: u8,
    ) -> OutputDependencies {
        let mut result = OutputDependencies {
            output_components: signatures[output_kind].component_count(stream),
            view_id_dependents: 0,
            dependents: SignatureKind::ALL
                .map(|kind| vec![0; signatures[kind].component_count(0) as usize]),
        };
        if result.output_components == 0 {
            return result;
        }

        // Mark the stores of the outputs, and collect the loads.
        let incoming = module.incoming_edges();
        let mut propagation = Propagation::new(module, function, &incoming);
        let mut signature_loads = Vec::new();
        let mut view_id_loads = Vec::new();
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                propagation.add_instruction(instruction, block);
                if let ValueKind::CallOp(Op::ViewID, _) = module[instruction].kind {
                    view_id_loads.push(instruction);
                }

                let Some(access) = SignatureAccess::of(module, instruction) else {
                    continue;
                };
                if !access.writes {
                    signature_loads.push((instruction, access));
                } else if access.signature_kind == output_kind
                    && signatures.element(&access).stream == stream
                {
                    let mut written: OutputMask = 0;
                    for component in accessed_components(signatures, &access) {
                        written |= 1 << component;
                    }
                    propagation.mark_value(instruction, written);
                }
            }
        }

        propagation.run();

        // Read off the marks that have reached the loads.
        for (load, access) in signature_loads {
            let dependents = &mut result.dependents[access.signature_kind as usize];
            for component in accessed_components(signatures, &access) {
                dependents[component as usize] |= propagation.value_marks[load];
            }
        }
        for load in view_id_loads {
            result.view_id_dependents |= propagation.value_marks[load];
        }
        result
    }

    /// Makes each patch constant that is computed from an output control point depend on all that
    /// the control point depends on.
    fn inherit_from_control_points(&mut self, control_points: &OutputDependencies) {
        // These are the patch constants that depend on the input and on the output signature.
        let [input_dependents, point_dependents, _] = &mut self.dependents;
        let constants_computed_from = |points: OutputMask| {
            let mut constants = 0;
            for (component, dependents) in point_dependents.iter().enumerate() {
                if points & (1 << component) != 0 {
                    constants |= dependents;
                }
            }
            constants
        };

        self.view_id_dependents |= constants_computed_from(control_points.view_id_dependents);
        let points_by_input = &control_points.dependents[SignatureKind::Input as usize];
        for (constants, &points) in input_dependents.iter_mut().zip(points_by_input) {
            *constants |= constants_computed_from(points);
        }
    }
}

/// Returns the components that an access may touch. An access with a dynamic index may touch every
/// row of its element, and an element that is not packed has no components.
fn accessed_components(
    signatures: &Signatures,
    access: &SignatureAccess,
) -> impl Iterator<Item = u32> + use<> {
    let element = signatures.element(access);
    let (start_row, start_column) = element.start.unwrap_or_default();
    let rows = match access.row {
        _ if element.start.is_none() => 0..0,
        Some(row) => row..row + 1,
        None => 0..element.rows(),
    };
    let column = u32::from(start_column + access.column);
    rows.map(move |row| 4 * (start_row + row) + column)
}

/// The worklist algorithm that carries marks backwards through one function. The *marks* of a value
/// or a block are the outputs that depend on it.
struct Propagation<'m> {
    module: &'m Module,
    incoming: &'m IncomingEdges<'m>,
    /// For each block, the blocks whose branches decide whether it runs.
    controlling_blocks: IdMap<BlockData, Vec<Block>>,
    /// The block that holds each instruction.
    parent_blocks: IdMap<ValueData, Option<Block>>,
    /// The instructions that write to each variable or ray query.
    writers: IdMap<ValueData, Vec<Value>>,

    value_marks: IdMap<ValueData, OutputMask>,
    /// The outputs that depend on whether each block runs.
    block_marks: IdMap<BlockData, OutputMask>,
    /// The values whose marks have grown. The newest value is taken first, so that in straight-line
    /// code each value is visited once.
    worklist: BinaryHeap<Value>,
}

impl<'m> Propagation<'m> {
    fn new(module: &'m Module, function: &Function, incoming: &'m IncomingEdges<'m>) -> Self {
        Propagation {
            module,
            incoming,
            controlling_blocks: control_dependences(module, function, incoming),
            parent_blocks: IdMap::with_capacity(module.value_count()),
            writers: IdMap::default(),
            value_marks: IdMap::with_capacity(module.value_count()),
            block_marks: IdMap::with_capacity(module.blocks.len()),
            worklist: BinaryHeap::with_capacity(module.value_count()),
        }
    }

    /// Records an instruction's block, and the variable or ray query that it writes to.
    fn add_instruction(&mut self, instruction: Value, block: Block) {
        let module = self.module;
        self.parent_blocks[instruction] = Some(block);

        let written = match module[instruction].kind {
            ValueKind::Store | ValueKind::AtomicRmw(_) | ValueKind::CmpXchg => {
                module.underlying_object(module.operands(instruction)[0])
            }
            // The ray query follows the opcode.
            ValueKind::CallOp(Op::TraceRayInline | Op::CommitProceduralHit, _) => {
                module.operands(instruction)[1]
            }
            _ => return,
        };
        self.writers[written].push(instruction);
    }

    /// Passes the marks on until no value gains any more.
    fn run(&mut self) {
        while let Some(value) = self.worklist.pop() {
            if self.worklist.peek() == Some(&value) {
                // The value was queued more than once, and its last copy will do the work.
                continue;
            }
            let outputs = self.value_marks[value];

            for &operand in self.module.operands(value) {
                self.mark_value(operand, outputs);
            }
            if let Some(block) = self.parent_blocks[value] {
                self.mark_block(block, outputs);
            }
            for index in 0..self.writers[value].len() {
                self.mark_value(self.writers[value][index], outputs);
            }
            // A phi depends on its incoming values, and on which edge is taken.
            if let ValueKind::Phi(block, position) = self.module[value].kind {
                for &(predecessor, edge) in &self.incoming[block] {
                    self.mark_value(edge.phi_inputs[position as usize], outputs);
                    self.mark_block(predecessor, outputs);
                    self.mark_branch_condition(predecessor, outputs);
                }
            }
        }
    }

    /// Notes that `outputs` depend on a value, and queues the value if that is new.
    fn mark_value(&mut self, value: Value, outputs: OutputMask) {
        let is_constant = self.module.as_const_bits(value).is_some();
        if !is_constant && !includes(self.value_marks[value], outputs) {
            self.value_marks[value] |= outputs;
            self.worklist.push(value);
        }
    }

    /// Notes that `outputs` depend on whether a block runs, and so on every branch that controls
    /// the block, directly or through other blocks.
    fn mark_block(&mut self, block: Block, outputs: OutputMask) {
        if includes(self.block_marks[block], outputs) {
            return;
        }
        let mut pending = vec![block];
        while let Some(block) = pending.pop() {
            self.block_marks[block] |= outputs;
            for index in 0..self.controlling_blocks[block].len() {
                let controller = self.controlling_blocks[block][index];
                self.mark_branch_condition(controller, outputs);
                if !includes(self.block_marks[controller], outputs) {
                    pending.push(controller);
                }
            }
        }
    }

    fn mark_branch_condition(&mut self, block: Block, outputs: OutputMask) {
        if let Some(condition) = self.module.blocks[block].terminator.operand {
            self.mark_value(condition, outputs);
        }
    }
}

/// Whether `marks` already has all of `outputs`.
fn includes(marks: OutputMask, outputs: OutputMask) -> bool {
    marks & outputs == outputs
}

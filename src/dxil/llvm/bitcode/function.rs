//! Writes the block of one function: its constants, its instructions, and the metadata that they carry.

use super::codes::{block, code};
use super::metadata::BUILT_IN_ATTACHMENTS;
use super::{BitcodeWriter, encode_alignment, encode_signed};
use crate::dxil::llvm::debug_metadata::DebugLocation;
use crate::dxil::llvm::instruction::{Block, Terminator, ValueKind};
use crate::dxil::llvm::metadata::{AttachmentKind, MdNode};
use crate::dxil::llvm::module::{Function, Value, ValueData};
use crate::dxil::llvm::types::{VOID, is_float};

const ALL_FAST_MATH_FLAGS: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const CROSS_THREAD: u64 = 1;
const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;

impl BitcodeWriter<'_> {
    /// Writes the contents of a function's block.
    pub(super) fn write_function(&mut self, function: &Function) {
        let module = self.module;
        let locals = &self.numbering.function_locals[&function.value];
        let module_values = self.value_count;
        self.number_values(function.parameters.iter().copied());
        self.number_values(locals.constants.iter().copied());
        let mut next_value = u64::from(self.value_count);
        let instructions = function
            .blocks
            .iter()
            .flat_map(|&block| module.blocks[block].instructions());
        self.number_values(instructions.filter(|&instruction| module[instruction].ty != VOID));

        self.record(code::FUNC_DECLAREBLOCKS, [function.blocks.len() as u64]);
        if !locals.constants.is_empty() {
            self.write_block(block::CONSTANTS, |writer| {
                writer.write_constants(&locals.constants, None)
            });
        }
        if !locals.nodes.is_empty() {
            self.write_block(block::METADATA, |writer| {
                for value in locals
                    .nodes
                    .iter()
                    .filter_map(|&node| module.function_local_value(node))
                {
                    writer.write_value_node(value);
                }
            });
        }
        let mut last_location = None;
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                self.instruction(instruction, next_value);
                self.location(
                    module.debug_locations.instructions[instruction],
                    &mut last_location,
                );
                next_value += u64::from(module[instruction].ty != VOID);
            }
            self.terminator(&module.blocks[block].terminator, next_value);
            self.location(
                module.debug_locations.terminators[block],
                &mut last_location,
            );
        }
        if !locals.attachments.is_empty() {
            self.write_block(block::METADATA_ATTACHMENT, |writer| {
                for &(position, kind, node) in &locals.attachments {
                    writer.attachment(position, kind, node);
                }
            });
        }
        self.value_count = module_values;
    }

    fn attachment(&mut self, position: u32, kind: AttachmentKind, node: MdNode) {
        let numbering = self.numbering;
        let index = numbering
            .attachments
            .iter()
            .position(|&used| used == kind)
            .expect("each kind in use is listed");
        let kind = (BUILT_IN_ATTACHMENTS.len() + index) as u64;
        self.record(
            code::METADATA_ATTACHMENT,
            [position.into(), kind, numbering.node_numbers[node].into()],
        );
    }

    /// Writes the source location of the instruction that was just written.
    fn location(&mut self, location: Option<DebugLocation>, last: &mut Option<DebugLocation>) {
        let Some(
            own @ DebugLocation {
                line,
                column,
                scope,
                inlined_at,
            },
        ) = location
        else {
            return;
        };
        if last.replace(own) == location {
            return self.record(code::FUNC_DEBUG_LOC_AGAIN, []);
        }
        let optional =
            |node: Option<MdNode>| node.map_or(0, |node| self.numbering.node_numbers[node] + 1);
        let fields = [line, column, optional(Some(scope)), optional(inlined_at)];
        self.record(code::FUNC_DEBUG_LOC, fields.map(u64::from));
    }

    fn block_number(&self, block: Block) -> u64 {
        self.numbering.block_numbers[block].into()
    }

    /// Adds operands to the record, each as its distance back from `next_value`. Only a phi refers forwards, so none
    /// of these needs its type spelled out.
    fn operands(&mut self, operands: &[Value], next_value: u64) {
        for &operand in operands {
            let distance = match self.module[operand].kind {
                ValueKind::Metadata(node) => (next_value as u32)
                    .wrapping_sub(self.numbering.node_numbers[node])
                    .into(),
                _ => next_value - self.value_id(operand),
            };
            self.fields.push(distance);
        }
    }

    fn instruction(&mut self, instruction: Value, next_value: u64) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        let ValueData {
            kind, ty, precise, ..
        } = module[instruction];
        let operands = module.operands(instruction);

        // The operands come first in most records. These are the others.
        match kind {
            ValueKind::Phi(block, position) => {
                self.fields.push(self.type_id(ty));
                for &(from, edge) in &self.numbering.incoming[block] {
                    let distance = next_value as i64
                        - self.value_id(edge.phi_inputs[position as usize]) as i64;
                    self.fields
                        .extend([encode_signed(distance), self.block_number(from)]);
                }
            }
            ValueKind::Alloca => {
                self.fields.extend([
                    self.pointee_type_id(instruction),
                    self.type_id_of(operands[0]),
                    self.value_id(operands[0]),
                ]);
            }
            ValueKind::Select => {
                self.operands(&[operands[1], operands[2], operands[0]], next_value)
            }
            ValueKind::GetElementPtr => {
                self.fields.extend([
                    module.is_in_bounds(instruction).into(),
                    self.pointee_type_id(operands[0]),
                ]);
                self.operands(operands, next_value);
            }
            ValueKind::CallOp(_, callee) | ValueKind::CallFunction(callee) => {
                let callee = module.functions[callee as usize].value;
                self.fields.extend([
                    0,
                    EXPLICIT_CALL_TYPE,
                    self.pointee_type_id(callee),
                    next_value - self.value_id(callee),
                ]);
                self.operands(operands, next_value);
            }
            _ => self.operands(operands, next_value),
        }

        let is_fast = || is_float(module[operands[0]].ty) && !precise;
        let alignment_behind = |pointer| encode_alignment(module.pointee_alignment(pointer));
        match kind {
            ValueKind::Binary(op) if is_fast() => {
                let fields = [op as u64, ALL_FAST_MATH_FLAGS];
                self.abbreviated_record(&abbreviations.binary_with_flags, code::INST_BINOP, fields);
            }
            ValueKind::Binary(op) => {
                self.abbreviated_record(&abbreviations.binary, code::INST_BINOP, [op as u64])
            }
            ValueKind::Compare(op) if is_fast() => {
                self.record(code::INST_CMP2, [op as u64, ALL_FAST_MATH_FLAGS])
            }
            ValueKind::Compare(op) => self.record(code::INST_CMP2, [op as u64]),
            ValueKind::Cast(op) => self.abbreviated_record(
                &abbreviations.cast,
                code::INST_CAST,
                [self.type_id(ty), op as u64],
            ),
            ValueKind::Select => self.finish_record(code::INST_VSELECT),
            ValueKind::ExtractValue(member) => self.record(code::INST_EXTRACTVAL, [member.into()]),
            ValueKind::ExtractElement => self.finish_record(code::INST_EXTRACTELT),
            ValueKind::InsertElement => self.finish_record(code::INST_INSERTELT),
            ValueKind::Phi(..) => self.finish_record(code::INST_PHI),
            ValueKind::Alloca => self.record(
                code::INST_ALLOCA,
                [alignment_behind(instruction) | EXPLICIT_ALLOCA_TYPE],
            ),
            ValueKind::GetElementPtr => {
                self.abbreviated_record(&abbreviations.gep, code::INST_GEP, [])
            }
            ValueKind::Load => {
                let fields = [self.type_id(ty), alignment_behind(operands[0]), 0];
                self.abbreviated_record(&abbreviations.load, code::INST_LOAD, fields);
            }
            ValueKind::Store => self.record(code::INST_STORE, [alignment_behind(operands[0]), 0]),
            ValueKind::AtomicRmw(op) => {
                self.record(
                    code::INST_ATOMICRMW,
                    [op as u64, 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD],
                );
            }
            ValueKind::CmpXchg => {
                let ordering = [
                    0,
                    SEQUENTIALLY_CONSISTENT,
                    CROSS_THREAD,
                    SEQUENTIALLY_CONSISTENT,
                    0,
                ];
                self.record(code::INST_CMPXCHG, ordering);
            }
            ValueKind::CallOp(..) | ValueKind::CallFunction(_) => {
                self.finish_record(code::INST_CALL)
            }
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    fn terminator(&mut self, terminator: &Terminator, next_value: u64) {
        let abbreviations = self.abbreviations;
        let operand = terminator
            .operand
            .map(|value| next_value - self.value_id(value));
        match (&terminator.edges[..], &terminator.cases[..]) {
            _ if terminator.unreachable => {
                self.abbreviated_record(&abbreviations.unreachable, code::INST_UNREACHABLE, [])
            }
            ([], _) if operand.is_none() => {
                self.abbreviated_record(&abbreviations.return_void, code::INST_RET, [])
            }
            ([], _) => {
                self.abbreviated_record(&abbreviations.return_value, code::INST_RET, operand)
            }
            (edges, []) => {
                for edge in edges {
                    self.fields.push(self.block_number(edge.target));
                }
                self.record(code::INST_BR, operand);
            }
            ([default, edges @ ..], cases) => {
                self.fields.push(self.type_id_of(cases[0]));
                self.fields.extend(operand);
                self.fields.push(self.block_number(default.target));
                for (&case, edge) in cases.iter().zip(edges) {
                    self.fields
                        .extend([self.value_id(case), self.block_number(edge.target)]);
                }
                self.finish_record(code::INST_SWITCH);
            }
        }
    }
}

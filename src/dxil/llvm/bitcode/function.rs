//! Writes the block of one function: its constants, its instructions, and the metadata that they carry.

use super::codes::{block, code};
use super::{BUILT_IN_ATTACHMENTS, Writer, alignment, signed};
use crate::dxil::llvm::debug::Location;
use crate::dxil::llvm::types::{VOID, is_float};
use crate::dxil::llvm::{Attachment, Block, Definition, Function, Kind, Node, Terminator, Value};

const ALL_FAST_MATH_FLAGS: u64 = 31;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const CROSS_THREAD: u64 = 1;
const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &Function) {
        let module = self.module;
        let locals = &self.numbering.locals[&function.value];
        let module_values = self.value_count;
        self.number_values(function.parameters.iter().copied());
        self.number_values(locals.constants.iter().copied());
        let mut next_value = u64::from(self.value_count);
        let instructions = function
            .blocks
            .iter()
            .flat_map(|&block| module.blocks[block].instructions());
        self.number_values(instructions.filter(|&instruction| module[instruction].ty != VOID));

        self.record(code::FUNCTION_BLOCK_COUNT, [function.blocks.len() as u64]);
        if !locals.constants.is_empty() {
            self.block(block::CONSTANTS, |writer| {
                writer.constants(&locals.constants, None)
            });
        }
        if !locals.nodes.is_empty() {
            self.block(block::METADATA, |writer| {
                for value in locals
                    .nodes
                    .iter()
                    .filter_map(|&node| module.local_value(node))
                {
                    writer.value_node(value);
                }
            });
        }
        let mut last_location = None;
        for &block in &function.blocks {
            for instruction in module.blocks[block].instructions() {
                self.instruction(instruction, next_value);
                self.location(
                    module.locations.instructions[instruction],
                    &mut last_location,
                );
                next_value += u64::from(module[instruction].ty != VOID);
            }
            self.terminator(&module.blocks[block].terminator, next_value);
            self.location(module.locations.terminators[block], &mut last_location);
        }
        if !locals.attachments.is_empty() {
            self.block(block::ATTACHMENTS, |writer| {
                for &(position, kind, node) in &locals.attachments {
                    writer.attachment(position, kind, node);
                }
            });
        }
        self.value_count = module_values;
    }

    fn attachment(&mut self, position: u32, kind: Attachment, node: Node) {
        let numbering = self.numbering;
        let index = numbering
            .attachments
            .iter()
            .position(|&used| used == kind)
            .expect("each kind in use is listed");
        let kind = (BUILT_IN_ATTACHMENTS.len() + index) as u64;
        self.record(
            code::ATTACHMENT,
            [position.into(), kind, numbering.node_numbers[node].into()],
        );
    }

    /// Writes the source location of the instruction that was just written.
    fn location(&mut self, location: Option<Location>, last: &mut Option<Location>) {
        let Some(
            own @ Location {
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
            return self.record(code::FUNCTION_SAME_LOCATION, []);
        }
        let optional =
            |node: Option<Node>| node.map_or(0, |node| self.numbering.node_numbers[node] + 1);
        let fields = [line, column, optional(Some(scope)), optional(inlined_at)];
        self.record(code::FUNCTION_LOCATION, fields.map(u64::from));
    }

    fn block_number(&self, block: Block) -> u64 {
        self.numbering.block_numbers[block].into()
    }

    /// Adds operands to the record, each as its distance back from `next_value`. Only a phi refers forwards, so none
    /// of these needs its type spelled out.
    fn operands(&mut self, operands: &[Value], next_value: u64) {
        for &operand in operands {
            let distance = match self.module[operand].kind {
                Kind::Metadata(node) => (next_value as u32)
                    .wrapping_sub(self.numbering.node_numbers[node])
                    .into(),
                _ => next_value - self.value(operand),
            };
            self.fields.push(distance);
        }
    }

    fn instruction(&mut self, instruction: Value, next_value: u64) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        let Definition {
            kind, ty, precise, ..
        } = module[instruction];
        let operands = module.operands(instruction);

        // The operands come first in most records. These are the others.
        match kind {
            Kind::Phi(block, position) => {
                self.fields.push(self.ty(ty));
                for &(from, edge) in &self.numbering.incoming[block] {
                    let distance =
                        next_value as i64 - self.value(edge.inputs[position as usize]) as i64;
                    self.fields
                        .extend([signed(distance), self.block_number(from)]);
                }
            }
            Kind::Alloca => {
                self.fields.extend([
                    self.pointee(instruction),
                    self.type_of(operands[0]),
                    self.value(operands[0]),
                ]);
            }
            Kind::Select => self.operands(&[operands[1], operands[2], operands[0]], next_value),
            Kind::Element => {
                self.fields.extend([
                    module.is_in_bounds(instruction).into(),
                    self.pointee(operands[0]),
                ]);
                self.operands(operands, next_value);
            }
            Kind::Call(_, callee) | Kind::CallFunction(callee) => {
                let callee = module.functions[callee as usize].value;
                self.fields.extend([
                    0,
                    EXPLICIT_CALL_TYPE,
                    self.pointee(callee),
                    next_value - self.value(callee),
                ]);
                self.operands(operands, next_value);
            }
            _ => self.operands(operands, next_value),
        }

        let is_fast = || is_float(module[operands[0]].ty) && !precise;
        let alignment_behind = |pointer| alignment(module.alignment_behind(pointer));
        match kind {
            Kind::Binary(op) if is_fast() => {
                let fields = [op as u64, ALL_FAST_MATH_FLAGS];
                self.abbreviated(
                    &abbreviations.binary_with_flags,
                    code::FUNCTION_BINARY,
                    fields,
                );
            }
            Kind::Binary(op) => {
                self.abbreviated(&abbreviations.binary, code::FUNCTION_BINARY, [op as u64])
            }
            Kind::Compare(op) if is_fast() => {
                self.record(code::FUNCTION_COMPARE, [op as u64, ALL_FAST_MATH_FLAGS])
            }
            Kind::Compare(op) => self.record(code::FUNCTION_COMPARE, [op as u64]),
            Kind::Cast(op) => self.abbreviated(
                &abbreviations.cast,
                code::FUNCTION_CAST,
                [self.ty(ty), op as u64],
            ),
            Kind::Select => self.finish_record(code::FUNCTION_SELECT),
            Kind::Extract(member) => self.record(code::FUNCTION_EXTRACT, [member.into()]),
            Kind::ExtractLane => self.finish_record(code::FUNCTION_EXTRACT_LANE),
            Kind::InsertLane => self.finish_record(code::FUNCTION_INSERT_LANE),
            Kind::Phi(..) => self.finish_record(code::FUNCTION_PHI),
            Kind::Alloca => self.record(
                code::FUNCTION_ALLOCA,
                [alignment_behind(instruction) | EXPLICIT_ALLOCA_TYPE],
            ),
            Kind::Element => self.abbreviated(&abbreviations.element, code::FUNCTION_ELEMENT, []),
            Kind::Load => {
                let fields = [self.ty(ty), alignment_behind(operands[0]), 0];
                self.abbreviated(&abbreviations.load, code::FUNCTION_LOAD, fields);
            }
            Kind::Store => self.record(code::FUNCTION_STORE, [alignment_behind(operands[0]), 0]),
            Kind::Atomic(op) => {
                self.record(
                    code::FUNCTION_ATOMIC,
                    [op as u64, 0, SEQUENTIALLY_CONSISTENT, CROSS_THREAD],
                );
            }
            Kind::CompareExchange => {
                let ordering = [
                    0,
                    SEQUENTIALLY_CONSISTENT,
                    CROSS_THREAD,
                    SEQUENTIALLY_CONSISTENT,
                    0,
                ];
                self.record(code::FUNCTION_COMPARE_EXCHANGE, ordering);
            }
            Kind::Call(..) | Kind::CallFunction(_) => self.finish_record(code::FUNCTION_CALL),
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    fn terminator(&mut self, terminator: &Terminator, next_value: u64) {
        let abbreviations = self.abbreviations;
        let operand = terminator
            .operand
            .map(|value| next_value - self.value(value));
        match (&terminator.edges[..], &terminator.cases[..]) {
            _ if terminator.unreachable => {
                self.abbreviated(&abbreviations.unreachable, code::FUNCTION_UNREACHABLE, [])
            }
            ([], _) if operand.is_none() => {
                self.abbreviated(&abbreviations.return_void, code::FUNCTION_RETURN, [])
            }
            ([], _) => {
                self.abbreviated(&abbreviations.return_value, code::FUNCTION_RETURN, operand)
            }
            (edges, []) => {
                for edge in edges {
                    self.fields.push(self.block_number(edge.target));
                }
                self.record(code::FUNCTION_BRANCH, operand);
            }
            ([default, edges @ ..], cases) => {
                self.fields.push(self.type_of(cases[0]));
                self.fields.extend(operand);
                self.fields.push(self.block_number(default.target));
                for (&case, edge) in cases.iter().zip(edges) {
                    self.fields
                        .extend([self.value(case), self.block_number(edge.target)]);
                }
                self.finish_record(code::FUNCTION_SWITCH);
            }
        }
    }
}

//! Writes the bitcode record of each kind of instruction.
//!
//! A record does not name its result. Each instruction that has a result takes the next value
//! number, which is `next_value` throughout this file. Most operands are relative: they are written
//! as their distance back from `next_value`, which keeps the fields small.
//!
//! ```text
//! value 20:   %a = load i32, ...
//! value 21:   %b = add i32 %a, %a         INST_BINOP [1, 1, add]
//! value 22:   %c = mul i32 %a, %b         INST_BINOP [2, 1, mul]
//! ```
//!
//! An operand that is defined later would need its type written too. That never happens here,
//! because every block comes after its dominator. Only a phi refers forwards, and its record has a
//! type and signed distances for that.
//!
//! The comments in brackets list the fields of each record. A record is written as the *pending*
//! fields that were pushed on `self.fields`, and then those that the last call is given, if any.

use super::codes::code;
use super::{BitcodeWriter, encode_signed};
use crate::dxil::llvm::instruction::{Block, Terminator, ValueKind};
use crate::dxil::llvm::module::Value;
use crate::dxil::llvm::types::{Type, is_float};

/// The five fast-math flags, which together are `fast` in assembly.
const ALL_FAST_MATH_FLAGS: u64 = 0b1_1111;
const NOT_VOLATILE: u64 = 0;
/// Says that a `cmpxchg` cannot fail spuriously.
const NOT_WEAK: u64 = 0;
/// The memory ordering `seq_cst` of an atomic instruction.
const SEQUENTIALLY_CONSISTENT: u64 = 6;
/// The scope of an atomic instruction that synchronizes with other threads.
const CROSS_THREAD: u64 = 1;
const NO_CALL_ATTRIBUTES: u64 = 0;
/// A flag beside a call's calling convention, which says that the function's type follows.
const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
/// A flag beside an `alloca`'s alignment, which says that its type field is the allocated type and
/// not the pointer.
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;

impl BitcodeWriter<'_> {
    /// Writes the record of an instruction that is not a terminator.
    pub(super) fn write_instruction(&mut self, instruction: Value, next_value: u64) {
        let module = self.module;
        let abbreviations = self.abbreviations;
        let (kind, ty, operands) = module.value_key(instruction);
        let is_fast = || {
            is_float(module.types.element(module[operands[0]].ty)) && !module[instruction].precise
        };

        match kind {
            // [left, right, operator, optional fast-math flags]
            ValueKind::Binary(op) => {
                self.push_relative(operands, next_value);
                self.fields.push(op as u64);
                if is_fast() {
                    let abbreviation = &abbreviations.binary_with_flags;
                    self.abbreviated_record(abbreviation, code::INST_BINOP, [ALL_FAST_MATH_FLAGS]);
                } else {
                    self.abbreviated_record(&abbreviations.binary, code::INST_BINOP, []);
                }
            }
            // [left, right, predicate, optional fast-math flags]
            ValueKind::Compare(predicate) => {
                self.push_relative(operands, next_value);
                self.fields.push(predicate as u64);
                if is_fast() {
                    self.fields.push(ALL_FAST_MATH_FLAGS);
                }
                self.finish_record(code::INST_CMP2);
            }
            // [value, result type, operator]
            ValueKind::Cast(op) => {
                self.push_relative(operands, next_value);
                let fields = [self.type_id(ty), op as u64];
                self.abbreviated_record(&abbreviations.cast, code::INST_CAST, fields);
            }
            // [value if true, value if false, condition]
            ValueKind::Select => {
                self.push_relative(&[operands[1], operands[2], operands[0]], next_value);
                self.finish_record(code::INST_VSELECT);
            }
            // [struct, member]
            ValueKind::ExtractValue(member) => {
                self.push_relative(operands, next_value);
                self.record(code::INST_EXTRACTVAL, [member.into()]);
            }
            // [vector, index]
            ValueKind::ExtractElement => {
                self.push_relative(operands, next_value);
                self.finish_record(code::INST_EXTRACTELT);
            }
            // [vector, scalar, index]
            ValueKind::InsertElement => {
                self.push_relative(operands, next_value);
                self.finish_record(code::INST_INSERTELT);
            }
            // [vector, vector, mask]
            ValueKind::ShuffleVector => {
                self.push_relative(operands, next_value);
                self.finish_record(code::INST_SHUFFLEVEC);
            }
            ValueKind::Phi(block, position) => self.write_phi(ty, block, position, next_value),
            // [allocated type, type of the count, count (not relative), alignment]
            ValueKind::Alloca => {
                let fields = [
                    self.pointee_type_id(instruction),
                    self.type_id_of(operands[0]),
                    self.value_id(operands[0]),
                    self.alignment_field(instruction) | EXPLICIT_ALLOCA_TYPE,
                ];
                self.record(code::INST_ALLOCA, fields);
            }
            // [inbounds, pointee type, pointer, indices...]
            ValueKind::GetElementPtr => {
                self.fields.push(module.is_in_bounds(instruction).into());
                self.fields.push(self.pointee_type_id(operands[0]));
                self.push_relative(operands, next_value);
                self.abbreviated_record(&abbreviations.gep, code::INST_GEP, []);
            }
            // [pointer, result type, alignment, volatile]
            ValueKind::Load => {
                self.push_relative(operands, next_value);
                let alignment = self.alignment_field(operands[0]);
                let fields = [self.type_id(ty), alignment, NOT_VOLATILE];
                self.abbreviated_record(&abbreviations.load, code::INST_LOAD, fields);
            }
            // [pointer, value, alignment, volatile]
            ValueKind::Store => {
                self.push_relative(operands, next_value);
                let alignment = self.alignment_field(operands[0]);
                self.record(code::INST_STORE, [alignment, NOT_VOLATILE]);
            }
            // [pointer, value, operator, volatile, ordering, scope]
            ValueKind::AtomicRmw(op) => {
                self.push_relative(operands, next_value);
                self.fields.push(op as u64);
                let fields = [NOT_VOLATILE, SEQUENTIALLY_CONSISTENT, CROSS_THREAD];
                self.record(code::INST_ATOMICRMW, fields);
            }
            // [pointer, expected, new, volatile, ordering, scope, ordering on failure, weak]
            ValueKind::CmpXchg => {
                self.push_relative(operands, next_value);
                let fields = [
                    NOT_VOLATILE,
                    SEQUENTIALLY_CONSISTENT,
                    CROSS_THREAD,
                    SEQUENTIALLY_CONSISTENT,
                    NOT_WEAK,
                ];
                self.record(code::INST_CMPXCHG, fields);
            }
            // [attributes, calling convention, function type, callee, arguments...]
            ValueKind::CallOp(_, callee) | ValueKind::CallFunction(callee) => {
                let callee = module.functions[callee as usize].value;
                self.fields.extend([
                    NO_CALL_ATTRIBUTES,
                    EXPLICIT_CALL_TYPE,
                    self.pointee_type_id(callee),
                    self.relative_id(callee, next_value),
                ]);
                self.push_relative(operands, next_value);
                self.finish_record(code::INST_CALL);
            }
            _ => unreachable!("a finished block holds only instructions, not {kind:?}"),
        }
    }

    /// Writes the phi at `position` in `block`: [type, (signed distance, predecessor)...].
    fn write_phi(&mut self, ty: Type, block: Block, position: u32, next_value: u64) {
        self.fields.push(self.type_id(ty));
        for &(predecessor, edge) in &self.numbering.incoming[block] {
            let input = edge.phi_inputs[position as usize];
            let distance = next_value as i64 - self.value_id(input) as i64;
            self.fields.push(encode_signed(distance));
            self.fields.push(self.block_id(predecessor));
        }
        self.finish_record(code::INST_PHI);
    }

    /// Writes the record of the instruction that ends a basic block.
    pub(super) fn write_terminator(&mut self, terminator: &Terminator, next_value: u64) {
        let abbreviations = self.abbreviations;
        if terminator.unreachable {
            self.abbreviated_record(&abbreviations.unreachable, code::INST_UNREACHABLE, []);
            return;
        }

        let operand = terminator.operand.as_slice();
        match (&terminator.edges[..], &terminator.cases[..]) {
            // A return: [optional result]
            ([], _) => {
                let abbreviation = match terminator.operand {
                    Some(_) => &abbreviations.return_value,
                    None => &abbreviations.return_void,
                };
                self.push_relative(operand, next_value);
                self.abbreviated_record(abbreviation, code::INST_RET, []);
            }
            // A branch: [target], or [target if true, target if false, condition]
            (edges, []) => {
                for edge in edges {
                    self.fields.push(self.block_id(edge.target));
                }
                self.push_relative(operand, next_value);
                self.finish_record(code::INST_BR);
            }
            // A switch: [type, selector, default target, (case (not relative), target)...]
            ([default, case_edges @ ..], cases) => {
                self.fields.push(self.type_id_of(cases[0]));
                self.push_relative(operand, next_value);
                self.fields.push(self.block_id(default.target));
                for (&case, edge) in cases.iter().zip(case_edges) {
                    self.fields.push(self.value_id(case));
                    self.fields.push(self.block_id(edge.target));
                }
                self.finish_record(code::INST_SWITCH);
            }
        }
    }

    /// Adds operands to the pending record, each as its distance back from `next_value`.
    fn push_relative(&mut self, operands: &[Value], next_value: u64) {
        for &operand in operands {
            self.fields.push(self.relative_id(operand, next_value));
        }
    }

    fn relative_id(&self, operand: Value, next_value: u64) -> u64 {
        match self.module[operand].kind {
            // Metadata is numbered apart from values, yet its number is subtracted all the same. So
            // the distance can be negative, and wraps round in 32 bits.
            ValueKind::Metadata(node) => {
                let node_number = self.numbering.node_numbers[node];
                (next_value as u32).wrapping_sub(node_number).into()
            }
            _ => next_value - self.value_id(operand),
        }
    }

    /// Returns the number of a basic block, which is its position in its function.
    fn block_id(&self, block: Block) -> u64 {
        self.numbering.block_numbers[block].into()
    }
}

//! Finds in the code which constants and which rows of signatures are used.
//!
//! The metadata says so from validator 1.5 on, and in every `STAT` part. This file serves the
//! `DXIL` part of an older shader, and is as rough as DXC is there. A variable is used if a load
//! can reach it with all that is dynamic in the load's index taken as 0:
//!
//! ```text
//! %row = add i32 %i, 2
//! %values = call @dx.op.cbufferLoadLegacy(..., %handle, i32 %row)
//! %y = extractvalue %values, 1                                       uses the byte 2 * 16 + 4
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reflector;
use super::description::{Buffer, Shader};
use super::shader::Direction;
use super::types::REGISTER_BYTES;
use crate::reader::ReadError;
use crate::reader::bitcode::{Constant, Instruction, Operation, ValueId};

// The opcodes of DXIL operations.
const LOAD_INPUT: u64 = 4;
const STORE_OUTPUT: u64 = 5;
const CREATE_HANDLE: u64 = 57;
const CBUFFER_LOAD: u64 = 58;
const CBUFFER_LOAD_LEGACY: u64 = 59;
const LOAD_PATCH_CONSTANT: u64 = 104;
const STORE_PATCH_CONSTANT: u64 = 106;
const CREATE_HANDLE_FOR_LIB: u64 = 160;

/// The number of constant buffers in DXIL's `ResourceClass`.
const CBUFFER_CLASS: u64 = 2;

/// How many operations deep an index or a pointer is followed.
const MAX_DEPTH: u32 = 32;

/// The phis and the `extractvalue`s that use each value.
type Users<'a> = FxHashMap<ValueId, Vec<&'a Instruction>>;

impl<'a> Reflector<'a> {
    /// Marks as used each row of a signature that the entry point's own function accesses. As in
    /// DXC, the ID of an element is taken for the index of a row.
    pub(super) fn mark_used_parameters(&self, shader: &mut Shader) {
        let module = self.module;
        let Some(function) = self.metadata.main_record().function else {
            return;
        };
        for id in module.functions[function].instructions() {
            let instruction = &module.instructions[id];
            let (parameters, direction) = match module.dxil_opcode(instruction) {
                Some(LOAD_INPUT) => (&mut shader.inputs, Direction::Input),
                Some(STORE_OUTPUT) => (&mut shader.outputs, Direction::Output),
                Some(LOAD_PATCH_CONSTANT | STORE_PATCH_CONSTANT) => {
                    (&mut shader.patch_constants, Direction::Output)
                }
                _ => continue,
            };
            if let Some(element) = self.integer_operand(instruction, 1)
                && let Some(parameter) = parameters.get_mut(element as usize)
            {
                parameter.read_write_mask = direction.read_write_mask(parameter.mask);
            }
        }
    }

    /// Marks as unused each variable of a constant buffer that no load reaches.
    pub(super) fn clear_unused_constants(&self, buffers: &mut [Buffer]) -> Result<(), ReadError> {
        let instructions = || self.module.instructions.iter().map(|(_, code)| code);
        // A shader's module without handles has no code to go by.
        if self.metadata.profile.stage.is_some()
            && !instructions().any(|code| self.module.dxil_opcode(code) == Some(CREATE_HANDLE))
        {
            return Ok(());
        }

        let constant_buffers = &self.metadata.resources.constant_buffers;
        let by_symbol: FxHashMap<ValueId, usize> = (constant_buffers.iter().enumerate())
            .map(|(index, buffer)| (buffer.symbol, index))
            .collect();
        let users = self.users_of_aggregates();
        let mut used_offsets = vec![Vec::new(); constant_buffers.len()];
        for instruction in instructions() {
            let opcode = self.module.dxil_opcode(instruction);
            if let Some(CBUFFER_LOAD | CBUFFER_LOAD_LEGACY) = opcode
                && let &[_, handle, index, ..] = instruction.operands.as_slice()
                && let Some(buffer) = self.constant_buffer_of(handle, &by_symbol)
                && let Some(offsets) = used_offsets.get_mut(buffer)
            {
                let index = self.constant_part(index, MAX_DEPTH)?;
                if opcode == Some(CBUFFER_LOAD) {
                    offsets.push(index);
                } else if let Some(values) = instruction.result {
                    let start = index.wrapping_mul(REGISTER_BYTES);
                    self.add_extracted_offsets(values, start, &users, offsets)?;
                }
            }
        }

        // The constant buffers come first among the buffers.
        for (buffer, mut offsets) in buffers.iter_mut().zip(used_offsets) {
            offsets.sort_unstable();
            for variable in &mut buffer.variables {
                let first = offsets.partition_point(|&offset| offset < variable.offset);
                variable.is_used = offsets
                    .get(first)
                    .is_some_and(|offset| offset - variable.offset < variable.size);
            }
        }
        Ok(())
    }

    fn integer_operand(&self, instruction: &Instruction, index: usize) -> Option<u64> {
        self.module.integer(*instruction.operands.get(index)?)
    }

    fn users_of_aggregates(&self) -> Users<'a> {
        let mut users = Users::default();
        for (_, instruction) in self.module.instructions.iter() {
            if let Operation::Phi { .. } | Operation::ExtractValue { .. } = instruction.operation {
                for &operand in &instruction.operands {
                    users.entry(operand).or_default().push(instruction);
                }
            }
        }
        users
    }

    /// The index of the constant buffer that a handle is for.
    fn constant_buffer_of(
        &self,
        handle: ValueId,
        by_symbol: &FxHashMap<ValueId, usize>,
    ) -> Option<usize> {
        let module = self.module;
        let creation = module.definition(handle)?;
        match module.dxil_opcode(creation)? {
            CREATE_HANDLE if self.integer_operand(creation, 1)? == CBUFFER_CLASS => {
                self.integer_operand(creation, 2)?.try_into().ok()
            }
            // The operand is loaded from the buffer's global variable, or from an element of it.
            CREATE_HANDLE_FOR_LIB => {
                let mut value = *creation.operands.get(1)?;
                for _ in 0..MAX_DEPTH {
                    if let Some(&index) = by_symbol.get(&value) {
                        return Some(index);
                    }
                    value = match module.constant(value) {
                        Some(Constant::Expression { operands, .. }) => *operands.first()?,
                        _ => *module.definition(value)?.operands.first()?,
                    };
                }
                None
            }
            _ => None,
        }
    }

    /// Evaluates an index, with all that is not a constant, a sum or an `or` taken as 0.
    fn constant_part(&self, index: ValueId, depth: u32) -> Result<u32, ReadError> {
        self.spend(1)?;
        if let Some(constant) = self.module.integer(index) {
            return Ok(constant as u32);
        }
        if depth > 0
            && let Some(instruction) = self.module.definition(index)
            && let Operation::Binary { opcode, .. } = instruction.operation
            && let "add" | "or" = opcode
            && let &[left, right] = instruction.operands.as_slice()
        {
            let left = self.constant_part(left, depth - 1)?;
            let right = self.constant_part(right, depth - 1)?;
            return Ok(match opcode {
                "add" => left.wrapping_add(right),
                _ => left | right,
            });
        }
        Ok(0)
    }

    /// Adds the offset of each component that is taken from the register `values`, which starts at
    /// the byte `start`. The register is followed through phis.
    fn add_extracted_offsets(
        &self,
        values: ValueId,
        start: u32,
        users: &Users,
        offsets: &mut Vec<u32>,
    ) -> Result<(), ReadError> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![values];
        while let Some(value) = pending.pop() {
            for user in users.get(&value).into_iter().flatten() {
                self.spend(1)?;
                let Some(result) = user.result else {
                    continue;
                };
                if let Operation::ExtractValue { indices } = &user.operation {
                    let component = indices.first().copied().unwrap_or(0) as u32;
                    let bytes = self.layouts.size(self.module.values[result].ty);
                    offsets.push(start.wrapping_add(component.wrapping_mul(bytes)));
                } else if seen.insert(result) {
                    pending.push(result);
                }
            }
        }
        Ok(())
    }
}
